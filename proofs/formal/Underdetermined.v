(** * Theorem 2.3(b): fewer than N* rows leave the population risk unbounded

    Some nonzero symmetric tensor measures 0 on every row. Adding a multiple of it to the teacher keeps the fit, and
    the population risk grows with the square of the multiple. *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics Tensors SymmetricBasis Moments.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** Rank and nullity: fewer linear equations than unknowns have a nonzero solution. *)
Lemma more_unknowns_than_equations (R : fieldType) (K : finType) (A : {set K}) N (F : K -> 'I_N -> R) :
  (N < #|A|)%N -> exists2 c : K -> R, (exists2 k, k \in A & c k != 0) & forall i, \sum_(k in A) c k * F k i = 0.
Proof.
move=> few; pose M := \matrix_(k < #|A|, i < N) F (enum_val k) i.
have /rowV0Pn [u /sub_kermxP solves /rV0Pn [k0 nonzero]] : kermx M != 0.
  by rewrite -mxrank_eq0 mxrank_ker -lt0n subn_gt0 (leq_ltn_trans (rank_leq_col M)).
exists (fun k => u 0 (enum_rank_in (enum_valP k0) k)) => [|i].
  by exists (enum_val k0); rewrite ?enum_valK_in ?enum_valP.
transitivity ((u *m M) 0 i); last by rewrite solves mxE.
by rewrite big_enum_val mxE; apply: eq_bigr => k _; rewrite enum_valK_in mxE.
Qed.

Section Underdetermined.
Variables (R : realFieldType) (d l : nat).
Implicit Types (S T D : tensor R d l) (x : vector R d) (m : nat -> R).

Lemma measurement_symmetrised_sum (c : indices d l -> R) x :
  measurement (symmetrised_sum c) x = \sum_(I in [set I | rising I]) c I * measurement (symmetrised R I) x.
Proof.
rewrite /measurement /inner; under eq_bigr do rewrite ffunE mulr_suml.
rewrite exchange_big; apply: eq_big => [I | I _]; first by rewrite inE.
by rewrite mulr_sumr; apply: eq_bigr => J _; rewrite mulrA.
Qed.

Lemma unseen_tensor N (X : 'I_N -> vector R d) :
  (N < entry_count d l)%N -> exists D, [/\ symmetric_tensor D, D != 0 & forall i, measurement D (X i) = 0].
Proof.
rewrite -card_rising => /(more_unknowns_than_equations (fun I i => measurement (symmetrised R I) (X i))).
move=> [c [I]]; rewrite inE => risingI nonzero solves; exists (symmetrised_sum c); split=> [||i].
- exact: symmetrised_sum_symmetric.
- by apply: contra nonzero => /eqP /symmetrised_independent ->.
- by rewrite measurement_symmetrised_sum solves.
Qed.

(** The line (47). *)
Local Notation line T t D := [ffun I => T I + t * D I].

Lemma measurement_on_line T t D x : measurement (line T t D) x = measurement T x + t * measurement D x.
Proof. by rewrite mulr_sumr -big_split; apply: eq_bigr => I _; rewrite ffunE mulrDl mulrA. Qed.

Lemma risk_on_line m T t D : second_moment m (line T t D - T) = t ^+ 2 * second_moment m D.
Proof.
have entry I : (line T t D - T) I = t * D I by rewrite !ffunE addrC addKr.
rewrite mulr_sumr; apply: eq_bigr => I _; rewrite mulr_sumr; apply: eq_bigr => J _.
by rewrite !entry (mulrACA t (D I)) [RHS]mulrA.
Qed.

Lemma large_multiple (M s : R) : 0 < s -> exists t, M <= t ^+ 2 * s.
Proof.
move=> s_gt0; exists (1 + `|M / s|); rewrite -ler_pdivr_mulr //.
apply: le_trans (ler_norm _) (le_trans _ (ler_eexpr _ _)) => //; first by rewrite ler_addr.
by rewrite ler_addl.
Qed.

Lemma risk_unbounded m N (X : 'I_N -> vector R d) teacher M :
  nondegenerate m l -> (N < entry_count d l)%N -> symmetric_tensor teacher ->
  exists T, [/\ exists s, rank_at_most s T, forall i, measurement T (X i) = measurement teacher (X i)
              & M <= second_moment m (T - teacher)].
Proof.
move=> law /(unseen_tensor X) [D [symD nonzero unseen]] sym.
have [t large] := large_multiple M (second_moment_gt0 law symD nonzero).
exists (line teacher t D); split=> [|i|]; last by rewrite risk_on_line.
  exists ((2 * d) ^ l)%N; apply: symmetric_rank_bound => I J same.
  by rewrite !ffunE (sym _ _ same) (symD _ _ same).
by rewrite measurement_on_line unseen mulr0 addr0.
Qed.

End Underdetermined.
