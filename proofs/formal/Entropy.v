(** * Entropies of finite laws, for the displays of Section 7

    Every inequality here is Gibbs' inequality: H(f | g) is at most the mean of -ln q(f, g), for any weights q(a, b)
    whose sum over a is at most 1. It follows from ln x ≤ x - 1. Equal weights give (42), the law of f gives (44), and
    the weight ½ on an estimator's guess gives Fano's inequality (43). *)

From Coq Require Import Reals Lra.
From mathcomp Require Import all_ssreflect.
From Verify Require Import Definitions Codes.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Local Open Scope R_scope.

Local Notation "\total_ ( i <- s | P ) F" := (\big[Rplus/0]_(i <- s | P) F)
  (at level 41, F at level 41, i, s at level 50).
Local Notation "\total_ ( i <- s ) F" := (\big[Rplus/0]_(i <- s) F) (at level 41, F at level 41, i, s at level 50).
Local Notation "\total_ i F" := (\big[Rplus/0]_i F) (at level 41, F at level 41, i at level 0).

(** ** Finite sums of real numbers *)

Section RealSums.
Variables (I : Type) (P : pred I).
Implicit Types (s : seq I) (F G : I -> R).

Lemma real_sum_add s F G : \total_(i <- s) (F i + G i) = \total_(i <- s) F i + \total_(i <- s) G i.
Proof. by elim/big_rec3: _ => *; lra. Qed.

Lemma real_sum_scale s F c : \total_(i <- s | P i) (F i * c) = (\total_(i <- s | P i) F i) * c.
Proof. by elim/big_rec2: _ => [|i x y _ ->]; ring. Qed.

Lemma real_sum_le s F G : (forall i, P i -> F i <= G i) -> \total_(i <- s | P i) F i <= \total_(i <- s | P i) G i.
Proof. by move=> below; elim/big_rec2: _ => [|i x y /below]; lra. Qed.

Lemma real_sum_ge0 s F : (forall i, P i -> 0 <= F i) -> 0 <= \total_(i <- s | P i) F i.
Proof. by move=> above; elim/big_rec: _ => [|i x /above]; lra. Qed.

Lemma real_sum_const s c : \total_(i <- s) c = INR (size s) * c.
Proof. by rewrite big_const_seq count_predT; elim: (size s) => [/= | n IH]; rewrite ?S_INR ?iterS ?IH; ring. Qed.

Lemma real_sum_if s F : \total_(i <- s | P i) F i = \total_(i <- s) (if P i then F i else 0).
Proof. by elim: s => [|i s IH]; rewrite ?big_nil // 2!big_cons IH; case: (P i); lra. Qed.

End RealSums.

Lemma real_sum_exchange I J (s : seq I) (t : seq J) F :
  \total_(i <- s) \total_(j <- t) F i j = \total_(j <- t) \total_(i <- s) F i j.
Proof.
elim: s => [|i s IH]; first by under [RHS]eq_bigr do rewrite big_nil; rewrite big_nil real_sum_const; ring.
by under [RHS]eq_bigr do rewrite big_cons; rewrite big_cons real_sum_add IH.
Qed.

Lemma real_sum_single (I : eqType) (s : seq I) F a : uniq s ->
  \total_(i <- s) (if a == i then F i else 0) = if a \in s then F a else 0.
Proof.
elim: s => [|i s IH] /=; first by rewrite big_nil.
move=> /andP[fresh /IH]; rewrite big_cons inE => ->.
by case: eqP => [-> | _] /=; rewrite ?(negbTE fresh); ring.
Qed.

(** Group the terms by the value of f. *)
Lemma real_sum_by_value (W : finType) (A : eqType) (f : W -> A) s F : uniq s -> (forall w, f w \in s) ->
  \total_w F w = \total_(a <- s) \big[Rplus/0]_(w | f w == a) F w.
Proof.
move=> distinct values; under [RHS]eq_bigr do rewrite real_sum_if.
by rewrite real_sum_exchange; apply: eq_bigr => w _; rewrite (real_sum_single (fun=> F w)) ?values.
Qed.

Definition values_of (W : finType) (A : eqType) (f : W -> A) := undup (codom f).

Lemma in_values_of (W : finType) (A : eqType) (f : W -> A) w : f w \in values_of f.
Proof. by rewrite mem_undup codom_f. Qed.

Lemma ln_of_quotient x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. by move=> x_gt0 y_gt0; rewrite ln_mult ?ln_Rinv //; apply: Rinv_0_lt_compat. Qed.

Section Law.
Variables (W : finType) (p : W -> R).
Hypothesis law : finite_law p.
Implicit Types A B D : eqType.

Local Notation joint f g := (fun w => (f w, g w)).

(** ** Chances and means *)

Lemma chance_ge0 A (f : W -> A) a : 0 <= chance p f a.
Proof. by apply: real_sum_ge0 => w _; apply/Rlt_le/law.1. Qed.

Lemma chance_gt0 A (f : W -> A) w : 0 < chance p f (f w).
Proof.
apply: Rlt_le_trans (law.1 w) _; have := real_sum_single p w (index_enum_uniq W).
rewrite mem_index_enum -real_sum_if => <-; rewrite /chance real_sum_if [X in _ <= X]real_sum_if.
by apply: real_sum_le => v _; case: eqP => [<- | _]; rewrite ?eqxx; last case: eqP; have := law.1 v; try lra.
Qed.

Lemma chances_sum_to_one A (f : W -> A) : \total_(a <- values_of f) chance p f a = 1.
Proof. by rewrite -law.2 (real_sum_by_value p (undup_uniq _) (in_values_of f)). Qed.

Lemma mean_of_constant c : \total_w (p w * c) = c.
Proof. by rewrite real_sum_scale law.2 Rmult_1_l. Qed.

(** Dividing by the chance of a value leaves each value with a total mass of at most 1. *)
Lemma mass_of_a_value A (f : W -> A) a c : 0 <= c -> c / chance p f a * chance p f a <= c.
Proof.
move=> c_ge0; have [-> | nonzero] := Req_dec (chance p f a) 0; first lra.
by right; field.
Qed.

(** ** The chain rule *)

Lemma entropy_given_as_difference A B (f : W -> A) (g : W -> B) :
  entropy_given p f g = entropy p (joint f g) - entropy p g.
Proof.
suff : entropy_given p f g + entropy p g = entropy p (joint f g) by lra.
rewrite -real_sum_add; apply: eq_bigr => w _.
by rewrite ln_of_quotient; [ring | apply: (chance_gt0 (joint f g)) | apply: chance_gt0].
Qed.

(** Entropy depends only on which outcomes a variable tells apart. *)
Lemma same_entropy A B (f : W -> A) (g : W -> B) : (forall v w, (f v == f w) = (g v == g w)) ->
  entropy p f = entropy p g.
Proof. by move=> same; apply: eq_bigr => w _; congr (_ * - ln _); apply: eq_bigl. Qed.

Lemma entropy_chain_rule A B D (f : W -> A) (g : W -> B) (h : W -> D) :
  entropy_given p (joint f g) h = entropy_given p f (joint g h) + entropy_given p g h.
Proof.
have telescope a b c : a - b + (b - c) = a - c by ring.
rewrite 3!entropy_given_as_difference telescope; congr (_ - _); apply: same_entropy => v w.
by rewrite !xpair_eqE andbA.
Qed.

Lemma entropy_given_swap A B D (f : W -> A) (g : W -> B) (h : W -> D) :
  entropy_given p (joint f g) h = entropy_given p (joint g f) h.
Proof.
rewrite 2!entropy_given_as_difference; congr (_ - _); apply: same_entropy => v w.
by rewrite !xpair_eqE (andbC (f v == _)).
Qed.

Lemma entropy_of_determined A B (f : W -> A) (g : W -> B) : (forall v w, g v = g w -> f v = f w) ->
  entropy_given p f g = 0.
Proof.
move=> determined; rewrite entropy_given_as_difference; apply/Rminus_diag_eq/same_entropy => v w.
by rewrite xpair_eqE; apply: andb_idl => /eqP/determined ->.
Qed.

Lemma entropy_given_independent A B (f : W -> A) (g : W -> B) :
  (forall a b, chance p (joint f g) (a, b) = chance p f a * chance p g b) -> entropy_given p f g = entropy p f.
Proof.
move=> independent; apply: eq_bigr => w _; rewrite independent; congr (_ * - ln _).
by field; have := chance_gt0 g w; lra.
Qed.

Lemma entropy_of_uniform A (f : W -> A) n : (forall w, chance p f (f w) = / n) -> entropy p f = ln n.
Proof.
move=> uniform; rewrite -[RHS]mean_of_constant; apply: eq_bigr => w _.
have := chance_gt0 f w; rewrite uniform => /Rinv_0_lt_compat; rewrite Rinv_inv => n_gt0.
by rewrite ln_Rinv // Ropp_involutive.
Qed.

(** ** Gibbs' inequality *)

Section Gibbs.
Variables (A B : eqType) (f : W -> A) (g : W -> B) (s : seq A) (q : A -> B -> R).
Hypotheses (distinct : uniq s) (values : forall w, f w \in s).
Hypotheses (q_ge0 : forall a b, 0 <= q a b) (q_gt0 : forall w, 0 < q (f w) (g w)).
Hypothesis q_total : forall b, \total_(a <- s) q a b <= 1.

Let ratio a b := q a b * chance p g b / chance p (joint f g) (a, b).

(** Sum first over the outcomes with given values of f and g, then over the values of f, then over those of g. *)
Lemma mean_ratio_at_most_one : \total_w (p w * ratio (f w) (g w)) <= 1.
Proof.
rewrite (real_sum_by_value _ (undup_uniq _) (in_values_of g)) -(chances_sum_to_one g).
apply: real_sum_le => b _; rewrite real_sum_if (real_sum_by_value _ distinct values).
apply: (Rle_trans _ (\total_(a <- s) (q a b * chance p g b))); last first.
  by rewrite real_sum_scale; have := q_total b; have := chance_ge0 g b; nra.
apply: real_sum_le => a _.
apply: Rle_trans (mass_of_a_value (joint f g) (a, b) (Rmult_le_pos _ _ (q_ge0 a b) (chance_ge0 g b))).
rewrite -/(ratio a b) Rmult_comm -real_sum_scale real_sum_if [X in _ <= X]real_sum_if; right.
by apply: eq_bigr => w _; rewrite xpair_eqE; case: eqP => //= ->; case: eqP => // ->.
Qed.

Lemma gibbs_inequality : entropy_given p f g <= \total_w (p w * - ln (q (f w) (g w))).
Proof.
suff : entropy_given p f g + \total_w p w <=
       \total_w (p w * - ln (q (f w) (g w))) + \total_w (p w * ratio (f w) (g w)).
  by rewrite law.2; have := mean_ratio_at_most_one; lra.
rewrite -2!real_sum_add; apply: real_sum_le => w _; rewrite /ratio.
move: (law.1 w) (q_gt0 w) (chance_gt0 g w) (chance_gt0 (joint f g) w).
move: (q _ _) (chance p g _) (chance p (joint f g) _) => x y z p_gt0 x_gt0 y_gt0 z_gt0.
have xy_gt0 : 0 < x * y by nra.
have := exp_ineq1_le (ln (x * y / z)); rewrite exp_ln; last exact: Rdiv_lt_0_compat.
by rewrite !ln_of_quotient // ln_mult //; nra.
Qed.

End Gibbs.

Lemma conditioning_reduces_entropy A B (f : W -> A) (g : W -> B) : entropy_given p f g <= entropy p f.
Proof.
apply: (@gibbs_inequality _ _ f g _ (fun a _ => chance p f a) (undup_uniq _) (in_values_of f)) => [a _ | w | _].
- exact: chance_ge0.
- exact: chance_gt0.
- by right; apply: chances_sum_to_one.
Qed.

(** A law has an outcome, so a variable has a value. *)
Lemma some_value A (f : W -> A) s : (forall w, f w \in s) -> 1 <= INR (size s).
Proof.
case: s => [none | a s _]; last exact: INR_at_least_one.
by have := law.2; rewrite big_pred0 => [|w]; [lra | have := none w].
Qed.

Lemma entropy_at_most_log_count A (f : W -> A) s : (forall w, f w \in s) -> entropy p f <= ln (INR (size s)).
Proof.
move=> values; have n_ge1 := some_value values; set n := INR _ in n_ge1 *.
have share : 0 < / n by apply: Rinv_0_lt_compat; lra.
have -> : entropy p f = entropy_given p f (fun=> tt).
  symmetry; apply: entropy_given_independent => a [].
  by rewrite [X in _ * X]law.2 Rmult_1_r; apply: eq_bigl => w; rewrite xpair_eqE andbT.
rewrite -[ln n]Ropp_involutive -ln_Rinv -1?[X in _ <= X]mean_of_constant; last lra.
apply: (@gibbs_inequality _ _ f _ _ (fun _ _ => / n) (undup_uniq s)) => [w | _ _ | // | _]; rewrite ?mem_undup //.
  exact: Rlt_le.
have /INR_leq := size_undup s; rewrite real_sum_const -/n -(Rinv_r n); nra.
Qed.

(** Fano's inequality: give the guess the weight ½ + 1/2n, and each other value 1/2n. *)
Lemma fano_inequality A B (f : W -> A) (g : W -> B) (guess : B -> A) s : uniq s -> (forall w, f w \in s) ->
  entropy_given p f g - ln 2 <= chance p (fun w => guess (g w) != f w) true * ln (INR (size s)).
Proof.
move=> distinct values; have n_ge1 := some_value values; set n := INR _ in n_ge1 *.
have share : 0 < / (2 * n) by apply: Rinv_0_lt_compat; lra.
pose q a b := (if guess b == a then / 2 else 0) + / (2 * n).
have q_gt0 a b : 0 < q a b by rewrite /q; case: eqP; lra.
have q_total b : \total_(a <- s) q a b <= 1.
  rewrite real_sum_add (real_sum_single (fun=> / 2)) // real_sum_const -/n.
  by rewrite [n * _](_ : _ = / 2); [case: ifP; lra | field; lra].
have := gibbs_inequality (g := g) distinct values (fun a b => Rlt_le _ _ (q_gt0 a b)) (fun w => q_gt0 _ _) q_total.
suff : \total_w (p w * - ln (q (f w) (g w))) <= ln 2 + chance p (fun w => guess (g w) != f w) true * ln n by lra.
rewrite -[ln 2]mean_of_constant -real_sum_scale [X in _ + X]real_sum_if -real_sum_add.
apply: real_sum_le => w _; rewrite /q; have p_gt0 := law.1 w; case: (guess _ =P _) => _ /=.
  have : ln (/ 2) <= ln (/ 2 + / (2 * n)) by apply: ln_monotone; lra.
  by rewrite ln_Rinv; nra.
by rewrite Rplus_0_l ln_Rinv ?ln_mult; lra.
Qed.

Lemma error_at_least_fano A B (f : W -> A) (g : W -> B) (guess : B -> A) s :
  uniq s -> (2 <= size s)%N -> (forall w, f w \in s) ->
  (entropy_given p f g - ln 2) / ln (INR (size s)) <= chance p (fun w => guess (g w) != f w) true.
Proof.
move=> distinct /INR_leq; rewrite INR_two => /(ln_monotone Rlt_0_2) two values; have ln2 := ln_two_bounds.
apply: (Rmult_le_reg_r (ln (INR (size s)))); first lra.
by rewrite Rmult_assoc Rinv_l ?Rmult_1_r; [apply: fano_inequality | lra].
Qed.

End Law.
