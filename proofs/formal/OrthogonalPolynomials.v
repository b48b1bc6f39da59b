(** * The orthogonal polynomials of a list of moments

    Taking E[X^k·_] of the determinant D_n(x) turns its last row into the moments m_k, …, m_(k+n). For k < n that
    repeats a row, and for k = n it gives D_n. Everything else follows from this. No square root is taken here: we use
    the monic polynomials p_n = D_n(x) / D_(n-1), whose squared norms are h_n = D_n / D_(n-1). *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Orthogonal.
Variables (R : realFieldType) (m : nat -> R).
Implicit Types p q : {poly R}.
Local Notation E := (expectation m).
Local Notation h := (hankel_ratio m).

(** ** The expectation is linear, and factors over independent coordinates *)

Lemma expectation_widen n p : (size p <= n)%N -> E p = \sum_(i < n) p`_i * m i.
Proof.
move=> small; rewrite /expectation (big_ord_widen n (fun i => p`_i * m i)) // big_mkcond.
by apply: eq_bigr => i _; case: ltnP => // large; rewrite nth_default ?mul0r.
Qed.

Lemma expectation0 : E 0 = 0.
Proof. by rewrite /expectation size_poly0 big_ord0. Qed.

Lemma expectationD p q : E (p + q) = E p + E q.
Proof.
rewrite (expectation_widen (size_add p q)) (expectation_widen (leq_maxl (size p) (size q))).
rewrite (expectation_widen (leq_maxr (size p) (size q))) -big_split.
by apply: eq_bigr => i _; rewrite coefD mulrDl.
Qed.

Lemma expectationZ c p : E (c *: p) = c * E p.
Proof.
rewrite (expectation_widen (size_scale_leq c p)) mulr_sumr.
by apply: eq_bigr => i _; rewrite coefZ mulrA.
Qed.

Lemma expectation_combination n (c : 'I_n -> R) (f : 'I_n -> {poly R}) q :
  E ((\sum_k c k *: f k) * q) = \sum_k c k * E (f k * q).
Proof.
rewrite mulr_suml (big_morph E expectationD expectation0).
by apply: eq_bigr => k _; rewrite -scalerAl expectationZ.
Qed.

Lemma expectationXn n : E 'X^n = m n.
Proof.
rewrite /expectation size_polyXn big_ord_recr /= coefXn eqxx mul1r big1 ?add0r // => i _.
by rewrite coefXn ltn_eqF ?mul0r.
Qed.

Lemma joint_expectation_factors d (f : 'I_d -> {poly R}) : joint_expectation m f = \prod_j E (f j).
Proof.
have small j : (size (f j) <= (\max_i size (f i)).+1)%N by apply/leqW/(leq_bigmax j).
under [RHS]eq_bigr => j _ do rewrite (expectation_widen (small j)).
by rewrite bigA_distr_bigA; apply: eq_bigr => b _; rewrite big_split.
Qed.

(** ** The determinant D_n(x) *)

Local Notation H n := (\matrix_(i < n, j < n) m (i + j)%N).

Lemma hankel0 : hankel m 0 = 1.
Proof. exact: det_mx00. Qed.

Lemma hankel1 : hankel m 1 = m 0%N.
Proof. by rewrite /hankel det_mx11 mxE. Qed.

(** Expand along the last row. *)
Lemma hankel_polynomialE n : hankel_polynomial m n = \sum_j cofactor (H n.+1) ord_max j *: 'X^j.
Proof.
rewrite /hankel_polynomial (expand_det_row _ ord_max); apply: eq_bigr => j _.
rewrite mxE ltnn mulrC -mul_polyC -cofactor_map_mx; congr (_ * \det _ * _).
by apply/matrixP => i k; rewrite !mxE lift_max ltn_ord.
Qed.

Lemma size_hankel_polynomial n : (size (hankel_polynomial m n) <= n.+1)%N.
Proof.
rewrite hankel_polynomialE; apply: leq_trans (size_sum _ _ _) _; apply/bigmax_leqP => j _.
by rewrite (leq_trans (size_scale_leq _ _)) // size_polyXn.
Qed.

Lemma hankel_polynomial_top n : (hankel_polynomial m n)`_n = hankel m n.
Proof.
rewrite hankel_polynomialE coef_sum big_ord_recr big1 /= => [|j _]; last first.
  by rewrite coefZ coefXn gtn_eqF ?mulr0.
rewrite add0r coefZ coefXn eqxx mulr1 /cofactor -signr_odd oddD addbb mul1r.
by congr (\det _); apply/matrixP => i j; rewrite !mxE !lift_max.
Qed.

(** This is an entry of H·adj(H) = det(H)·I. *)
Lemma hankel_polynomial_pairing k n : (k <= n)%N -> E ('X^k * hankel_polynomial m n) = hankel m n.+1 *+ (k == n).
Proof.
rewrite -ltnS => kn; have /matrixP/(_ (Ordinal kn) ord_max) := mul_mx_adj (H n.+1).
rewrite !mxE => <-; rewrite mulrC hankel_polynomialE expectation_combination.
by apply: eq_bigr => j _; rewrite !mxE -exprD expectationXn addnC mulrC.
Qed.

(** ** The monic polynomials p_n *)

Definition monic_orthogonal n := (hankel m n)^-1 *: hankel_polynomial m n.
Local Notation P := monic_orthogonal.

Lemma size_monic_orthogonal n : (size (P n) <= n.+1)%N.
Proof. exact: leq_trans (size_scale_leq _ _) (size_hankel_polynomial n). Qed.

Lemma monic_orthogonal_top n : hankel m n != 0 -> (P n)`_n = 1.
Proof. by move=> nonzero; rewrite coefZ hankel_polynomial_top mulVf. Qed.

Lemma monic_pairing k n : (k <= n)%N -> E ('X^k * P n) = h n *+ (k == n).
Proof. by move=> kn; rewrite -scalerAr expectationZ hankel_polynomial_pairing // mulrnAr mulrC. Qed.

(** Against p_n, a polynomial of degree at most n shows only its coefficient of x^n. *)
Lemma pairing_reads_top n q : (size q <= n.+1)%N -> E (q * P n) = q`_n * h n.
Proof.
move=> small; have {1}-> : q = \poly_(i < n.+1) q`_i.
  by apply/polyP => i; rewrite coef_poly; case: ltnP => // /(leq_trans small)/(nth_default 0).
rewrite poly_def expectation_combination big_ord_recr big1 /= => [|i _].
  by rewrite add0r monic_pairing // eqxx.
by rewrite monic_pairing ?ltn_eqF ?mulr0 // ltnW.
Qed.

Lemma monic_orthogonality k n : hankel m n != 0 -> E (P k * P n) = h n *+ (k == n).
Proof.
have lower i j : (i < j)%N -> E (P i * P j) = 0.
  move=> /(leq_trans (size_monic_orthogonal i)) small.
  by rewrite pairing_reads_top ?nth_default ?mul0r // leqW.
move=> nonzero; case: (ltngtP k n) => [kn | nk | ->]; [exact: lower | by rewrite mulrC lower |].
by rewrite pairing_reads_top ?size_monic_orthogonal // monic_orthogonal_top ?mul1r.
Qed.

(** If squares have positive expectations then D_n > 0, by induction, since D_n / D_(n-1) = E[p_n²]. *)
Lemma definite_nondegenerate l :
  m 0%N = 1 -> (forall p, p != 0 -> (size p <= l.+1)%N -> 0 < E (p * p)) -> nondegenerate m l.
Proof.
move=> total definite; split=> //; elim=> [_ | n IH nl]; first by rewrite hankel1 total ltr01.
have positive := IH (ltnW nl); have nonzero := lt0r_neq0 positive.
have : 0 < E (P n.+1 * P n.+1).
  apply: definite; last exact: leq_trans (size_monic_orthogonal _) _.
  by apply: contra_eq_neq (monic_orthogonal_top nonzero) => ->; rewrite coef0 eq_sym oner_neq0.
by rewrite monic_orthogonality // eqxx mulr1n pmulr_lgt0 // invr_gt0.
Qed.

(** ** Expansion in p_0, …, p_l, which is all that we need of Proposition 5.2 *)

Variable l : nat.
Hypothesis law : nondegenerate m l.

Lemma hankel_gt0 n : (n <= l.+1)%N -> 0 < hankel m n.
Proof. by case: n => [_ | n /law.2 //]; rewrite hankel0 ltr01. Qed.

Lemma hankel_neq0 n : (n <= l)%N -> hankel m n != 0.
Proof. by move=> /leqW/hankel_gt0/lt0r_neq0. Qed.

Lemma hankel_ratio_gt0 n : (n <= l)%N -> 0 < h n.
Proof. by move=> nl; rewrite divr_gt0 // hankel_gt0 // leqW. Qed.

Lemma hankel_ratio0 : h 0 = 1.
Proof. by rewrite /hankel_ratio hankel0 hankel1 law.1 divr1. Qed.

(** A nonzero polynomial is not orthogonal to the p_n of its own degree. *)
Lemma pairing_neq0 q : q != 0 -> (size q <= l.+1)%N -> exists k : 'I_l.+1, E (q * P k) != 0.
Proof.
move=> nonzero; rewrite (polySpred nonzero) => small; exists (Ordinal small).
rewrite pairing_reads_top ?leqSpred // mulf_neq0 ?lead_coef_eq0 //.
exact/lt0r_neq0/hankel_ratio_gt0.
Qed.

(** The difference of the two sides is orthogonal to every p_k. *)
Lemma monic_expansion q : (size q <= l.+1)%N -> q = \sum_(k < l.+1) (E (q * P k) / h k) *: P k.
Proof.
move=> small; set s := \sum_k _; apply/eqP; rewrite -subr_eq0; apply: contraT => /pairing_neq0[|k].
  rewrite (leq_trans (size_add _ _)) // size_opp geq_max small (leq_trans (size_sum _ _ _)) //.
  apply/bigmax_leqP => k _; apply: leq_trans (size_scale_leq _ _) _.
  exact: leq_trans (size_monic_orthogonal k) _.
have kl := leq_ord k; rewrite mulrBl expectationD -scaleN1r expectationZ expectation_combination.
under eq_bigr do rewrite (monic_orthogonality _ (hankel_neq0 kl)) val_eqE.
rewrite (bigD1 k) //= big1 => [|i /negbTE->]; last exact: mulr0.
by rewrite eqxx addr0 divfK ?mulN1r ?subrr ?eqxx // lt0r_neq0 ?hankel_ratio_gt0.
Qed.

Lemma monic_parseval p q : (size p <= l.+1)%N -> E (p * q) = \sum_(k < l.+1) E (p * P k) * E (q * P k) / h k.
Proof.
move=> /monic_expansion {1}->; rewrite expectation_combination.
by apply: eq_bigr => k _; rewrite mulrAC (mulrC q).
Qed.

Lemma nondegenerate_definite p : p != 0 -> (size p <= l.+1)%N -> 0 < E (p * p).
Proof.
move=> nonzero small; have [k seen] := pairing_neq0 nonzero small.
have positive (i : 'I_l.+1) := hankel_ratio_gt0 (leq_ord i).
rewrite monic_parseval // (bigD1 k) //= ltr_paddr //.
  by apply: sumr_ge0 => i _; rewrite divr_ge0 ?(ltW (positive i)) // -expr2 sqr_ge0.
by rewrite divr_gt0 // -expr2 exprn_even_gt0.
Qed.

End Orthogonal.
