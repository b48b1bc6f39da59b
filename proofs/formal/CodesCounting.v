(** * Greedy choice of a code

    Two sign vectors that differ in m places have the inner product d - 2m. Call them close if they differ in at most
    k places, or agree in at most k. A largest set with no close pair leaves no vector uncovered, so it is large.
    Everything here is counting; Codes.v estimates the count. *)

From mathcomp Require Import all_ssreflect all_algebra zify.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.

(** If each point rules out at most b points, greedy choice finds a share 1/b of them. *)
Lemma greedy_choice (T : finType) (close : rel T) b :
  reflexive close -> symmetric close -> (forall v, #|[set w | close v w]| <= b) ->
  exists2 C : {set T}, {in C &, forall v w, close v w -> v = w} & #|T| <= #|C| * b.
Proof.
move=> refl sym few.
pose spread (C : {set T}) := [forall v in C, forall w in C, close v w ==> (v == w)].
have spreadP (C : {set T}) : reflect {in C &, forall v w, close v w -> v = w} (spread C).
  apply: (iffP forall_inP) => [apart v w /apart/forall_inP from_v /from_v/implyP same /same/eqP // | apart v vC].
  by apply/forall_inP => w wC; apply/implyP => /(apart v w vC wC) ->.
have [|C /maxsetP [/spreadP apart largest] _] := @maxset_exists _ spread set0.
  by apply/spreadP => v w; rewrite inE.
have covered w : [exists v in C, close v w].
  apply: contraT => /exists_inPn far; suff wC : w \in C by have := far w wC; rewrite refl.
  rewrite -(largest (w |: C)) ?setU11 ?subsetUr //; apply/spreadP.
  move=> u v /setU1P [-> | uC] /setU1P [-> | vC] //; last exact: apart.
    by rewrite sym (negbTE (far v vC)).
  by rewrite (negbTE (far u uC)).
exists C => //; apply: (@leq_trans (\sum_w \sum_(v in C | close v w) 1)).
  rewrite -sum1_card; apply: leq_sum => w _.
  by have /existsP [v covers] := covered w; rewrite (bigD1 v).
rewrite (exchange_big_dep (mem C)) /= => [|w v _ /andP [] //].
by rewrite -sum_nat_const; apply: leq_sum => v ->; rewrite sum1dep_card few.
Qed.

(** The number of ways to choose at most k places out of d. *)
Definition ball_size d k := \sum_(i < k.+1) 'C(d, i).

Lemma ball_size_no_places k : ball_size 0 k = 1.
Proof. by rewrite /ball_size big_ord_recl big1. Qed.

Lemma ball_size_centre d : ball_size d 0 = 1.
Proof. by rewrite /ball_size big_ord1 bin0. Qed.

Lemma ball_size_pascal d k : ball_size d.+1 k.+1 = ball_size d k.+1 + ball_size d k.
Proof. by rewrite /ball_size big_ord_recl [in RHS]big_ord_recl -addnA -big_split !bin0. Qed.

Lemma card_small_sets d k : #|[set A : {set 'I_d} | #|A| <= k]| = ball_size d k.
Proof.
rewrite -sum1dep_card (partition_big (fun A : {set 'I_d} => inord #|A| : 'I_k.+1) xpredT) //=.
apply: eq_bigr => i _; rewrite -[d in 'C(d, _)]card_ord -card_draws -sum1dep_card; apply: eq_bigl => A.
apply/andP/eqP => [[small /eqP <-] | ->]; first by rewrite inordK.
by rewrite inord_val -ltnS.
Qed.

Section Cube.
Variables d k : nat.
Implicit Types v w : signs d.

Definition differences v w := [set j | v j != w j].

Lemma differencesC v w : differences v w = differences w v.
Proof. by apply/setP => j; rewrite !inE eq_sym. Qed.

Lemma differences_inj v : injective (differences v).
Proof.
move=> w w' /setP same; apply/ffunP => j; have := same j.
by rewrite !inE; case: (v j) (w j) (w' j) => [] [] [].
Qed.

Lemma sign_dot_differences v w : sign_dot v w = (#|~: differences v w|%:Z - #|differences v w|%:Z)%R.
Proof.
rewrite -!natz -!sumr_const -sumrN /sign_dot (bigID (mem (differences v w))) addrC /=.
by congr (_ + _)%R; apply: eq_big => j; rewrite ?inE //; case: (v j) (w j) => [] [].
Qed.

Definition close_signs v w := (#|differences v w| <= k) || (#|~: differences v w| <= k).

Lemma few_close_signs v : #|[set w | close_signs v w]| <= 2 * ball_size d k.
Proof.
have few (f : signs d -> {set 'I_d}) : injective f -> #|[set w | #|f w| <= k]| <= ball_size d k.
  move=> inj; rewrite -card_small_sets -(card_imset _ inj); apply: subset_leq_card.
  by apply/subsetP => A /imsetP [w]; rewrite !inE => small ->.
rewrite mul2n -addnn.
apply: leq_trans (leq_add (few _ (@differences_inj v)) (few _ (inj_comp (@setC_inj _) (@differences_inj v)))).
rewrite -cardsUI; apply: leq_trans (leq_addr _ _); apply: subset_leq_card.
by apply/subsetP => w; rewrite !inE.
Qed.

(** The Gilbert–Varshamov bound, on both sides. *)
Lemma greedy_code : exists2 C : {set signs d}, is_code (d - 2 * k.+1) C & 2 ^ d <= #|C| * (2 * ball_size d k).
Proof.
have [v | v w | C apart large] := greedy_choice _ _ few_close_signs.
- by rewrite /close_signs (@eq_card0 _ (mem (differences v v))) // => j; rewrite !inE eqxx.
- by rewrite /close_signs differencesC.
exists C; last by rewrite card_ffun card_bool card_ord in large.
move=> v w vC wC /eqP distinct; have /negP : ~ close_signs v w by move/(apart v w vC wC).
have := cardsC (differences v w); rewrite sign_dot_differences card_ord /close_signs.
by move: #|differences v w| #|~: differences v w| => differ agree; lia.
Qed.

End Cube.

Lemma subset_of_size (T : finType) (C : {set T}) n : n <= #|C| -> exists2 S : {set T}, S \subset C & #|S| = n.
Proof. by rewrite -bin_gt0 -cards_draws => /card_gt0P [S]; rewrite inE => /andP [sub /eqP size]; exists S. Qed.

(** C(n, r) ≥ (n/r)^r, since each factor (n - i)/(r - i) is at least n/r. *)
Lemma binomial_at_least_power n r : r <= n -> n ^ r <= 'C(n, r) * r ^ r.
Proof.
move=> enough; rewrite -(leq_pmul2r (fact_gt0 r)) mulnAC bin_ffact -ffactnn !ffact_prod.
have power m : m ^ r = \prod_(i < r) m by rewrite prod_nat_const card_ord.
rewrite !power -!big_split; apply: leq_prod => i _ /=.
by rewrite mulnBr mulnBl leq_sub2l // mulnC leq_mul.
Qed.
