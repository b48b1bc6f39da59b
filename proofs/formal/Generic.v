(** * Recovery from a generic design

    By GenericZeros.v, a nonzero symmetric tensor with fewer than N parameters measures zero on N rows only if their
    entries are algebraically dependent. Up to a common factor, a sum of s powers has s·d - 1 parameters, and any
    symmetric tensor has N* - 1. Apply this to the difference of two tensors that fit the same labels. *)

From mathcomp Require Import all_ssreflect all_algebra zify.
From Verify Require Import Definitions Basics Transcendence GenericZeros.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** Counting parameters, up to a common factor *)

Section Parameters.
Variable R : realFieldType.
Implicit Types (S : seq R) (c z : R).

(** z lies in c·Q[S]. *)
Definition generated_times S c z := exists2 y, generated S y & z = c * y.

Lemma generated_times_subset S S' c z : generated_times S c z -> {subset S <= S'} -> generated_times S' c z.
Proof. by move=> [y Sy ->] sub; exists y => //; apply: generated_subset sub. Qed.

(** Dividing by a nonzero member of a family saves one parameter. *)
Lemma parameters_of_family (I : finType) (A : {set I}) (f : I -> R) :
  exists c S, (size S <= #|A|.-1)%N /\ forall i, i \in A -> generated_times S c (f i).
Proof.
case: (pickP [pred i in A | f i != 0]) => [k /andP[kA fk] | zero]; last first.
  exists 0, [::]; split=> // i iA; exists 0; first exact: (generated_nat _ 0).
  by move: (zero i); rewrite /= iA mulr0 => /eqP.
exists (f k), [seq f i / f k | i in A :\ k]; split=> [|i iA]; first by rewrite size_image (cardsD1 k A) kA.
exists (f i / f k); last by rewrite mulrC divfK.
have [-> | ik] := eqVneq i k; first by rewrite divff //; apply: (generated_nat _ 1).
by apply/generated_mem/imageP; exists i; rewrite // !inE ik.
Qed.

Variables d l : nat.
Implicit Type T : tensor R d l.

(** The entries of T are, up to a common factor, polynomials over Q in fewer than n numbers. *)
Definition fewer_parameters n T := exists c S, (size S < n)%N /\ forall I, generated_times S c (T I).

Lemma measurement_rescaled T c x : measurement [ffun I => T I / c] x = measurement T x / c.
Proof. by rewrite mulr_suml; apply: eq_bigr => I _; rewrite ffunE mulrAC. Qed.

Lemma dependent_of_parameters n N (X : 'I_N -> vector R d) T :
  symmetric_tensor T -> T != 0 -> fewer_parameters n T -> (n <= N)%N ->
  (forall i, measurement T (X i) = 0) -> algebraically_dependent X.
Proof.
move=> symmetric nonzero [c [S [few ST]]] enough zero.
have c_neq0 : c != 0.
  by have [I] := nonzero_entry nonzero; have [y _ ->] := ST I; rewrite mulf_eq0 => /norP[].
have [u Tu] := measurement_nonzero symmetric nonzero.
apply: (@dependent_of_zeros _ _ _ [ffun I => T I / c] u _ S _ _ _ (leq_trans few enough)) => [|I|i].
- by rewrite measurement_rescaled mulf_neq0 ?invr_eq0.
- by rewrite ffunE; have [y Sy ->] := ST I; rewrite mulrC mulKf.
- by rewrite measurement_rescaled zero mul0r.
Qed.

Lemma power_generated S c (v : vector R d) I :
  (forall j, generated_times S c (v j)) -> generated_times S (c ^+ l) (power l v I).
Proof.
move=> Sv; rewrite ffunE -[in c ^+ l](size_tuple I); elim: (tval I) => [|j J [y Sy prodE]].
  by exists 1; [apply: (generated_nat _ 1) | rewrite big_nil mulr1].
rewrite big_cons prodE; have [z Sz ->] := Sv j.
by exists (z * y); [apply: generated_mul | rewrite /= exprS mulrACA].
Qed.

(** Each of the s vectors needs d - 1 numbers once its scale joins its weight, and the weights need s - 1. *)
Lemma parameters_of_rank s T : (0 < d)%N -> (0 < s)%N -> rank_at_most s T -> fewer_parameters (s * d) T.
Proof.
move=> d_gt0 s_gt0 [a [v ->]].
have [scale /fin_all_exists[Sv vectors]] := fin_all_exists (fun k => parameters_of_family setT (v k)).
have [c [Sa [few weights]]] := parameters_of_family setT (fun k => a k * scale k ^+ l).
pose S := Sa ++ flatten [seq Sv k | k <- enum 'I_s]; exists c, S; split=> [|I].
  have : (size (flatten [seq Sv k | k <- enum 'I_s]) <= \sum_(k < s) d.-1)%N.
    rewrite size_flatten sumnE 2!big_map big_enum; apply: leq_sum => k _.
    by have [] := vectors k; rewrite cardsT card_ord.
  move: few; rewrite size_cat sum_nat_const cardsT card_ord -(prednK d_gt0) mulnS /=.
  by move: (size _) (size _) (_ * _)%N s_gt0 => x y z; clear; lia.
rewrite ffunE; apply: big_ind => [| _ _ [y Sy ->] [z Sz ->] | k _].
- by exists 0; [apply: (generated_nat _ 0) | rewrite mulr0].
- by exists (y + z); [apply: generated_add | rewrite mulrDr].
have [j | y Sy ->] := @power_generated S (scale k) (v k) I.
  apply: generated_times_subset (proj2 (vectors k) j (in_setT j)) _ => z zS.
  by rewrite mem_cat; apply/orP; right; apply/flatten_mapP; exists k; rewrite ?mem_enum.
rewrite mulrA; have [z Sz ->] := weights k (in_setT k); exists (z * y); last by rewrite mulrA.
by apply: generated_mul Sy; apply: generated_subset Sz _ => w wS; rewrite mem_cat wS.
Qed.

End Parameters.

(** A symmetric tensor is known from its entries at the N* sorted indices. *)
Lemma parameters_of_symmetric (R : realFieldType) d l (T : tensor R d l) :
  (0 < d)%N -> symmetric_tensor T -> fewer_parameters (entry_count d l) T.
Proof.
case: d T => // d T _ symmetric.
have [c [S [few ST]]] := parameters_of_family [set I : indices d.+1 l | sorted leq (map val I)] T.
exists c, S; split=> [|I].
  rewrite card_sorted_tuples in few.
  by rewrite /entry_count addSn subn1 /= addnC (leq_ltn_trans few) // ltn_predL bin_gt0 leq_addr.
rewrite (symmetric I (sort_tuple (relpre val leq) I)); last by rewrite perm_sym perm_sort.
by apply: ST; rewrite inE sorted_map; apply: sort_sorted => i j; apply: leq_total.
Qed.

(** ** The difference of two tensors that fit measures zero *)

Section Recovery.
Variables (R : realFieldType) (d l : nat).
Implicit Types teacher T : tensor R d l.

Lemma difference_rank_at_most r s T T' : rank_at_most r T -> rank_at_most s T' -> rank_at_most (r + s) (T - T').
Proof.
move=> [a [v ->]] [b [w ->]].
exists (fun k => match split k with inl i => a i | inr i => - b i end).
exists (fun k => match split k with inl i => v i | inr i => w i end).
apply/ffunP => I; rewrite !ffunE big_split_ord -sumrN; congr (_ + _); apply: eq_bigr => i _.
  by rewrite (unsplitK (inl i)).
by rewrite (unsplitK (inr i)) mulNr.
Qed.

Lemma rank_bound_raised r s T : (r <= s)%N -> rank_at_most r T -> rank_at_most s T.
Proof.
move=> /subnKC <- low; rewrite -[T]subr0; apply: difference_rank_at_most low _.
exists (fun=> 0), (fun _ _ => 0); apply/ffunP => I.
by rewrite !ffunE big1 // => k _; rewrite mul0r.
Qed.

Lemma dimension_of_nonzero T : (0 < l)%N -> T != 0 -> (0 < d)%N.
Proof. by move=> l_gt0 /nonzero_entry[I _]; apply: leq_ltn_trans (ltn_ord (tnth I (Ordinal l_gt0))). Qed.

Lemma rank_of_nonzero s T : rank_at_most s T -> T != 0 -> (0 < s)%N.
Proof. by case: s => // -[a [v ->]] /nonzero_entry[I]; rewrite ffunE big_ord0 eqxx. Qed.

Lemma unit_tensor_nonzero T : norm_squared T = 1 -> T != 0.
Proof.
apply: contra_eq_neq => ->; rewrite /norm_squared /inner big1 1?eq_sym ?oner_eq0 // => I _.
by rewrite ffunE mul0r.
Qed.

Variables (N : nat) (X : 'I_N -> vector R d).

Lemma fits_iff_difference teacher T : fits_labels X teacher T <-> forall i, measurement (T - teacher) (X i) = 0.
Proof.
split=> same i; last by apply: subr0_eq; rewrite -innerBl; apply: same.
by rewrite /measurement innerBl; apply/eqP; rewrite subr_eq0; apply/eqP/same.
Qed.

Lemma zero_risk_iff_fits teacher T : empirical_risk X teacher T = 0 <-> fits_labels X teacher T.
Proof.
split=> [/eqP + i | fits]; last by rewrite /empirical_risk big1 ?mulr0 // => i _; rewrite fits subrr expr0n.
rewrite mulf_eq0 invr_eq0 pnatr_eq0 eqn0Ngt (leq_ltn_trans _ (ltn_ord i)) //= => /eqP/psumr_eq0P squares.
by apply/esym/subr0_eq/eqP; rewrite -sqrf_eq0 squares // => k _; apply: sqr_ge0.
Qed.

(** The teacher fits, so the least rank is at most its rank. *)
Lemma minimiser_rank r teacher T :
  (0 < r)%N -> rank_at_most r teacher -> minimises_rank X teacher T -> rank_at_most r T.
Proof. by move=> r_gt0 low [_ least]; apply: least low. Qed.

(** The paper's T_Δ, where n is the norm of the difference. *)
Lemma normalised_difference r teacher T n :
  rank_at_most r teacher -> rank_at_most r T -> fits_labels X teacher T -> T != teacher ->
  n ^+ 2 = norm_squared (T - teacher) ->
  let D := [ffun I => (T - teacher) I / n] in unit_of_rank (2 * r) D /\ forall i, measurement D (X i) = 0.
Proof.
move=> low_teacher low /fits_iff_difference zero differ norm D.
split=> [|i]; last by rewrite measurement_rescaled zero mul0r.
split.
  rewrite mul2n -addnn /D; have [a [v ->]] := difference_rank_at_most low low_teacher.
  exists (fun k => a k / n), v; apply/ffunP => I; rewrite !ffunE mulr_suml.
  by apply: eq_bigr => k _; rewrite mulrAC.
have n_neq0 : n ^+ 2 != 0 by rewrite norm; apply: contra_neq differ => /norm_squared_eq0/subr0_eq.
rewrite -(divff n_neq0) {1}norm mulr_suml; apply: eq_bigr => I _.
by rewrite ffunE mulf_div.
Qed.

Hypothesis l_gt0 : (0 < l)%N.

Lemma dependent_of_low_rank s T : (s * d <= N)%N -> rank_at_most s T -> T != 0 ->
  (forall i, measurement T (X i) = 0) -> algebraically_dependent X.
Proof.
move=> enough low nonzero; apply: (dependent_of_parameters (rank_symmetric low) nonzero _ enough).
exact: parameters_of_rank (dimension_of_nonzero l_gt0 nonzero) (rank_of_nonzero low nonzero) low.
Qed.

Lemma dependent_of_two_fits r teacher T : (2 * r * d <= N)%N -> rank_at_most r teacher -> rank_at_most r T ->
  fits_labels X teacher T -> T != teacher -> algebraically_dependent X.
Proof.
rewrite mul2n -addnn -subr_eq0 => enough low_teacher low /fits_iff_difference zero differ.
exact: dependent_of_low_rank enough (difference_rank_at_most low low_teacher) differ zero.
Qed.

Lemma dependent_of_lower_fit r s teacher T : (2 * r * d <= N)%N -> rank_at_most r teacher ->
  fits_labels X teacher T -> rank_at_most s T -> ~ rank_at_most s teacher -> algebraically_dependent X.
Proof.
move=> enough low_teacher fits low higher.
have [le | /ltnW ge] := leqP s r; last by case: higher; apply: rank_bound_raised low_teacher.
apply: dependent_of_two_fits enough low_teacher (rank_bound_raised le low) fits _.
by apply/eqP => same; apply: higher; rewrite -same.
Qed.

Lemma dependent_of_two_networks r (a b : 'I_r -> R) (v w : 'I_r -> vector R d) x : (2 * r * d <= N)%N ->
  (forall i, network l b w (X i) = network l a v (X i)) -> network l b w x != network l a v x ->
  algebraically_dependent X.
Proof.
move=> enough agree differ; apply: (@dependent_of_two_fits r (power_sum l a v) (power_sum l b w) enough).
- by exists a, v.
- by exists b, w.
- by move=> i; rewrite !measurement_power_sum.
- by apply: contra_neq differ => same; rewrite -!measurement_power_sum same.
Qed.

Lemma dependent_of_symmetric_fits teacher T : (entry_count d l <= N)%N ->
  symmetric_tensor teacher -> symmetric_tensor T -> fits_labels X teacher T -> T != teacher ->
  algebraically_dependent X.
Proof.
rewrite -subr_eq0 => enough symmetric_teacher symmetric_T /fits_iff_difference zero differ.
have symmetric : symmetric_tensor (T - teacher).
  by move=> I J same; rewrite !ffunE (symmetric_teacher I J same) (symmetric_T I J same).
apply: (dependent_of_parameters symmetric differ _ enough zero).
exact: parameters_of_symmetric (dimension_of_nonzero l_gt0 differ) symmetric.
Qed.

End Recovery.
