(** * The geometry of the packing in Proposition 2.4

    The inner product of two sums of powers is the sum of the l-th powers of the cosines. In T_S - T_S' the shared
    vectors cancel and k remain on each side. Then 2k terms of the squared norm are 1, and the other 4k² - 2k are at
    most ε^l in size. So the distance is at least 1 once 2r·ε^l ≤ 1. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From Verify Require Import Definitions Basics.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** Sums of powers of any vectors *)

Section SumsOfPowers.
Variables (R : realFieldType) (d l : nat) (K : finType) (u : K -> vector R d).
Implicit Types (A B : {set K}) (S T : tensor R d l).

Local Notation total A := (\sum_(i in A) power l (u i)).
Let within A := \sum_(i in A) \sum_(j in A | j != i) dot (u i) (u j) ^+ l.
Let between A B := \sum_(i in A) \sum_(j in B) dot (u i) (u j) ^+ l.

Lemma norm_squared_of_difference S T : norm_squared (S - T) = norm_squared S - 2%:R * inner S T + norm_squared T.
Proof. by rewrite /norm_squared innerBl (innerC S) (innerC T) 2!innerBl (innerC T S); ring. Qed.

Lemma inner_total A T : inner (total A) T = \sum_(i in A) inner (power l (u i)) T.
Proof. by rewrite exchange_big; apply: eq_bigr => I _; rewrite sum_ffunE mulr_suml. Qed.

Lemma inner_of_totals A B : inner (total A) (total B) = between A B.
Proof.
rewrite inner_total; apply: eq_bigr => i _; rewrite innerC inner_total.
by apply: eq_bigr => j _; rewrite innerC inner_power.
Qed.

(** Split off the diagonal. *)
Lemma norm_squared_of_total A : norm_squared (total A) = \sum_(i in A) dot (u i) (u i) ^+ l + within A.
Proof. by rewrite /norm_squared inner_of_totals -big_split; apply: eq_bigr => i iA; rewrite (bigD1 i). Qed.

Lemma shared_powers_cancel A B : total A - total B = total (A :\: B) - total (B :\: A).
Proof. by rewrite (big_setID B) [total B](big_setID A) /= setIC opprD addrACA subrr add0r. Qed.

(** The same three facts, entry by entry. *)
Local Notation entry A I := (\sum_(i in A) \prod_(j <- I) u i j).

Lemma entry_of_total A (I : indices d l) : (total A) I = entry A I.
Proof. by rewrite sum_ffunE; apply: eq_bigr => i _; rewrite ffunE. Qed.

Lemma products_of_entries A B : \sum_(I : indices d l) entry A I * entry B I = between A B.
Proof. by rewrite -inner_of_totals; apply: eq_bigr => I _; rewrite 2!entry_of_total. Qed.

Lemma squares_of_entries A : \sum_(I : indices d l) entry A I ^+ 2 = \sum_(i in A) dot (u i) (u i) ^+ l + within A.
Proof. by rewrite -norm_squared_of_total; apply: eq_bigr => I _; rewrite entry_of_total. Qed.

Lemma distance_by_entries A B : norm_squared (total A - total B) = \sum_(I : indices d l)
  (entry (A :\: B) I ^+ 2 - 2%:R * entry (A :\: B) I * entry (B :\: A) I + entry (B :\: A) I ^+ 2).
Proof.
rewrite shared_powers_cancel; apply: eq_bigr => I _; rewrite 2!ffunE 2!entry_of_total.
by move: (entry _ I) (entry (B :\: A) I) => a b; ring.
Qed.

Lemma total_has_rank A : rank_at_most #|A| (total A).
Proof.
exists (fun _ => 1), (fun k => u (enum_val k)); apply/ffunP => I.
by rewrite sum_ffunE [RHS]ffunE big_enum_val; apply: eq_bigr => k _; rewrite mul1r.
Qed.

(** From here on the vectors have length 1. *)
Hypothesis unit_length : forall i, dot (u i) (u i) = 1.

Lemma norm_squared_of_unit_total A : norm_squared (total A) = #|A|%:R + within A.
Proof.
rewrite norm_squared_of_total -sumr_const; congr (_ + _).
by apply: eq_bigr => i _; rewrite unit_length expr1n.
Qed.

Lemma distance_by_cosines A B k : #|A| = k -> #|B| = k ->
  norm_squared (total A - total B) = 2%:R * k%:R + within A + within B - 2%:R * between A B.
Proof.
move=> cardA cardB; rewrite norm_squared_of_difference 2!norm_squared_of_unit_total inner_of_totals cardA cardB.
by move: (within A) (within B) (between A B) => a b c; ring.
Qed.

(** And distinct vectors of C have a cosine of size at most ε. *)
Variables (C : {set K}) (eps : R).
Hypothesis small_cosines : forall i j, i \in C -> j \in C -> i != j -> `|dot (u i) (u j)| <= eps.

Lemma power_of_cosine_small i j : i \in C -> j \in C -> i != j -> `|dot (u i) (u j) ^+ l| <= eps ^+ l.
Proof.
move=> iC jC /(small_cosines iC jC) small.
by rewrite normrX ler_expn2r ?nnegrE // (le_trans _ small).
Qed.

Lemma within_small A : A \subset C -> `|within A| <= #|A|%:R * ((#|A|%:R - 1) * eps ^+ l).
Proof.
move=> /subsetP AC; rewrite mulr_natl -sumr_const.
apply: le_trans (ler_norm_sum _ _ _) (ler_sum _ _) => i iA.
rewrite mulrBl mul1r mulr_natl -sumr_const [X in X - _](bigD1 i) //= addrC addKr.
apply: le_trans (ler_norm_sum _ _ _) (ler_sum _ _) => j /andP[jA distinct].
by apply: power_of_cosine_small; rewrite 1?eq_sym ?AC.
Qed.

Lemma between_small A B : A \subset C -> B \subset C -> [disjoint A & B] ->
  between A B <= #|A|%:R * (#|B|%:R * eps ^+ l).
Proof.
move=> /subsetP AC /subsetP BC apart; rewrite 2!mulr_natl -2!sumr_const.
apply: ler_sum => i iA; apply: ler_sum => j jB.
apply: le_trans (ler_norm _) (power_of_cosine_small (AC _ iA) (BC _ jB) _).
by apply: contraTneq jB => <-; rewrite (disjointFr apart iA).
Qed.

Lemma distance_of_disjoint_totals A B k : A \subset C -> B \subset C -> [disjoint A & B] -> #|A| = k -> #|B| = k ->
  2%:R * k%:R - (4%:R * k%:R ^+ 2 - 2%:R * k%:R) * eps ^+ l <= norm_squared (total A - total B).
Proof.
move=> AC BC apart cardA cardB; rewrite (distance_by_cosines cardA cardB).
move: (within_small AC) (within_small BC) (between_small AC BC apart); rewrite cardA cardB.
move: (within A) (within B) (between A B) (eps ^+ l) => a b c m /ler_normlP[+ _] /ler_normlP[+ _].
rewrite 2!(ler_oppl _ (_ * _)) => low_a low_b /(ler_wpmul2l (ler0n _ 2)) high_c.
apply: le_trans (ler_sub (ler_add (ler_add (lexx _) low_a) low_b) high_c).
by rewrite le_eqVlt; apply/predU1l; ring.
Qed.

(** Two subsets of the same size differ by the same number k of vectors on each side. *)
Lemma distance_of_totals A B k : A \subset C -> B \subset C -> #|A| = #|B| -> #|A :\: B| = k ->
  2%:R * k%:R - (4%:R * k%:R ^+ 2 - 2%:R * k%:R) * eps ^+ l <= norm_squared (total A - total B).
Proof.
move=> AC BC same_size cardAB; rewrite shared_powers_cancel; apply: distance_of_disjoint_totals => //.
- exact: subset_trans (subsetDl _ _) AC.
- exact: subset_trans (subsetDl _ _) BC.
- by apply/pred0P => i; rewrite !inE; case: (i \in A); rewrite ?andbF.
- by rewrite -cardAB 2!cardsD setIC same_size.
Qed.

(** The bound is 2k - (2k - 1)·(2k·ε^l), with 1 ≤ k ≤ r. *)
Lemma totals_are_apart A B r : 0 <= eps -> 2%:R * r%:R * eps ^+ l <= 1 ->
  A \subset C -> B \subset C -> #|A| = r -> #|B| = r -> A != B -> 1 <= norm_squared (total A - total B).
Proof.
move=> eps_ge0 eps_small AC BC cardA cardB distinct.
apply: le_trans (distance_of_totals AC BC _ erefl); last by rewrite cardA.
have k_gt0 : (0 < #|A :\: B|)%N.
  by rewrite card_gt0 setD_eq0; apply: contra distinct => AB; rewrite eqEcard AB cardA cardB /=.
have k_le_r : (#|A :\: B| <= r)%N by rewrite -cardA subset_leq_card ?subsetDl.
move: #|_| (eps ^+ l) (exprn_ge0 l eps_ge0) k_gt0 k_le_r eps_small => k m m_ge0 k_gt0 k_le_r m_small.
rewrite -subr_ge0 (_ : _ - 1 = (2%:R * k%:R - 1) * (1 - 2%:R * k%:R * m)); last by ring.
apply: mulr_ge0; rewrite subr_ge0; first by rewrite -natrM ler1n muln_gt0.
by apply: le_trans m_small; rewrite ler_wpmul2r // ler_wpmul2l ?ler0n ?ler_nat.
Qed.

End SumsOfPowers.

(** ** Sums of powers of sign vectors *)

(** The tensor T_S of Section 6: the sum of the powers of the unit vectors v/√d, over the v in S. *)
Definition unit_signs (R : rcfType) d (v : signs d) : vector R d := fun j => (-1) ^+ v j / Num.sqrt d%:R.
Definition packing_tensor (R : rcfType) d l (S : {set signs d}) : tensor R d l :=
  \sum_(v in S) power l (unit_signs R v).

(** The subsets of r members of the code C. The paper's Ψ is the set of their tensors. *)
Definition subsets_of_size d r (C : {set signs d}) := [set S : {set signs d} | S \subset C & #|S| == r].

Section SignVectors.
Variables (R : rcfType) (d l : nat).
Hypothesis d_gt0 : (0 < d)%N.
Implicit Types (v w : signs d) (S C : {set signs d}).

Lemma root_of_dimension_neq0 : Num.sqrt d%:R != 0 :> R.
Proof. by rewrite gt_eqF // sqrtr_gt0 ltr0n. Qed.

Lemma cosine_of_signs v w : dot (unit_signs R v) (unit_signs R w) = (sign_dot v w)%:~R / d%:R.
Proof.
rewrite rmorph_sum mulr_suml; apply: eq_bigr => j _.
by rewrite mulf_div -expr2 sqr_sqrtr ?ler0n // rmorphM 2!rmorph_sign.
Qed.

Lemma unit_signs_length v : dot (unit_signs R v) (unit_signs R v) = 1.
Proof.
rewrite cosine_of_signs /sign_dot; under eq_bigr do rewrite -expr2 sqrr_sign.
by rewrite sumr_const card_ord rmorph_nat divff // pnatr_eq0 -lt0n.
Qed.

Lemma cosine_of_signs_le t v w : (`|sign_dot v w| <= t)%N -> `|dot (unit_signs R v) (unit_signs R w)| <= t%:R / d%:R.
Proof.
by move=> small; rewrite cosine_of_signs normf_div normr_nat ler_wpmul2r ?invr_ge0 ?ler0n // -intr_norm -abszE ler_nat.
Qed.

Lemma sign_dot_at_most_dimension v w : (`|sign_dot v w| <= d)%N.
Proof.
rewrite -lez_nat abszE; apply: le_trans (ler_norm_sum _ _ _) _.
by under eq_bigr do rewrite normrMsign normr_sign; rewrite sumr_const card_ord natz.
Qed.

(** Each of the r² cosines is at most 1 in size. *)
Lemma packing_norm S : norm_squared (packing_tensor R l S) <= #|S|%:R ^+ 2.
Proof.
rewrite /norm_squared inner_of_totals expr2 mulr_natl -sumr_const.
apply: ler_sum => v _; rewrite -sumr_const; apply: ler_sum => w _.
apply: le_trans (ler_norm _) _; rewrite normrX exprn_ile1 //.
by have := cosine_of_signs_le (sign_dot_at_most_dimension v w); rewrite divff // pnatr_eq0 -lt0n.
Qed.

(** An entry of √d^l·T_S is a sum of signs. *)
Lemma packing_entry S (I : indices d l) :
  Num.sqrt d%:R ^+ l * packing_tensor R l S I = (\sum_(v in S) \prod_(i <- I) (-1) ^+ v i)%:~R.
Proof.
rewrite sum_ffunE mulr_sumr rmorph_sum; apply: eq_bigr => v _.
rewrite ffunE rmorph_prod -[l in _ ^+ l]card_ord -prodr_const 2!big_tuple -big_split.
by apply: eq_bigr => k _; rewrite /= mulrC divfK ?root_of_dimension_neq0 // rmorph_sign.
Qed.

Lemma packing_distance t r C S S' : is_code t C -> (2 * r * t ^ l <= d ^ l)%N ->
  S \in subsets_of_size r C -> S' \in subsets_of_size r C -> S != S' ->
  1 <= norm_squared (packing_tensor R l S - packing_tensor R l S').
Proof.
move=> code t_small /setIdP[SC /eqP cardS] /setIdP[S'C /eqP cardS'].
apply: (totals_are_apart unit_signs_length (eps := t%:R / d%:R)) SC S'C cardS cardS'.
- by move=> v w vC wC distinct; apply/cosine_of_signs_le/code.
- by rewrite divr_ge0 ?ler0n.
- by rewrite expr_div_n mulrA ler_pdivr_mulr ?exprn_gt0 ?ltr0n // mul1r -2!natrX -2!natrM ler_nat.
Qed.

(** So distinct subsets have distinct tensors, and Ψ has as many members as there are subsets. *)
Lemma packing_injective t r C : is_code t C -> (2 * r * t ^ l <= d ^ l)%N ->
  {in subsets_of_size r C &, injective (packing_tensor R l)}.
Proof.
move=> code t_small S S' S_in S'_in same; apply/eqP/contraT => /(packing_distance code t_small S_in S'_in).
by rewrite same /norm_squared innerBl subrr ler10.
Qed.

Lemma card_subsets_of_size r C : #|subsets_of_size r C| = 'C(#|C|, r).
Proof. exact: cards_draws. Qed.

Theorem packing_geometry t r C : is_code t C -> (2 * r * t ^ l <= d ^ l)%N ->
  forall S, S \in subsets_of_size r C ->
  [/\ rank_at_most r (packing_tensor R l S),
      norm_squared (packing_tensor R l S) <= r%:R ^+ 2,
      forall I, exists z : int, Num.sqrt d%:R ^+ l * packing_tensor R l S I = z%:~R
    & forall S', S' \in subsets_of_size r C -> S != S' ->
        1 <= norm_squared (packing_tensor R l S - packing_tensor R l S')].
Proof.
move=> code t_small S S_in; have /setIdP[_ /eqP cardS] := S_in; split.
- by rewrite -cardS; apply: total_has_rank.
- by rewrite -cardS; apply: packing_norm.
- by move=> I; eexists; apply: packing_entry.
- by move=> S'; apply: packing_distance code t_small S_in.
Qed.

End SignVectors.
