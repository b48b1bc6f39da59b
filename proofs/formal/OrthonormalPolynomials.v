(** * The paper's orthonormal polynomials (Proposition 5.1 and Lemma 5.3)

    Over a real closed field P_n = p_n / √h_n, where p_n is the monic orthogonal polynomial. So each statement here is
    one about the p_n, divided by square roots. *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions MomentsDefinitions OrthogonalPolynomials MultiIndices Moments.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Orthonormal.
Variables (R : rcfType) (m : nat -> R) (l : nat).
Local Notation E := (expectation m).
Local Notation h := (hankel_ratio m).
Local Notation P := (orthonormal_polynomial m).

(** ** One variable *)

Lemma orthonormal_pairing_lower k n : (k < n)%N -> E ('X^k * P n) = 0.
Proof. by move=> kn; rewrite -scalerAr expectationZ hankel_polynomial_pairing ?ltn_eqF ?mulr0 // ltnW. Qed.

Hypothesis law : nondegenerate m l.

Lemma ratio_root_gt0 n : (n <= l)%N -> 0 < Num.sqrt (h n).
Proof. by move=> nl; rewrite sqrtr_gt0 (hankel_ratio_gt0 law). Qed.

Lemma ratio_root_squared n : (n <= l)%N -> Num.sqrt (h n) ^+ 2 = h n.
Proof. by move=> nl; rewrite sqr_sqrtr // ltW // (hankel_ratio_gt0 law). Qed.

(** √(D_n·D_(n-1)) = √h_n·D_(n-1). *)
Lemma orthonormal_monic n : (n <= l)%N -> P n = (Num.sqrt (h n))^-1 *: monic_orthogonal m n.
Proof.
move=> nl; rewrite scalerA -invfM; congr (_^-1 *: _).
have -> : hankel m n.+1 * hankel m n = h n * hankel m n ^+ 2 by rewrite expr2 mulrA divfK ?(hankel_neq0 law).
by rewrite sqrtrM ?ltW ?(hankel_ratio_gt0 law) // sqrtr_sqr gtr0_norm // (hankel_gt0 law) // leqW.
Qed.

Lemma orthonormal_degree n : (n <= l)%N -> size (P n) = n.+1 /\ 0 < lead_coef (P n).
Proof.
move=> nl; have top : 0 < (P n)`_n.
  by rewrite orthonormal_monic // coefZ monic_orthogonal_top ?(hankel_neq0 law) // mulr1 invr_gt0 ratio_root_gt0.
suff degree : size (P n) = n.+1 by rewrite lead_coefE degree.
apply/anti_leq; rewrite (leq_trans (size_scale_leq _ _) (size_hankel_polynomial m n)) /= ltnNge.
by apply: contraL top => /(nth_default 0)->; rewrite ltxx.
Qed.

Lemma orthonormal_first : P 0 = 1.
Proof.
rewrite orthonormal_monic // (hankel_ratio0 law) sqrtr1 invr1 scale1r.
by rewrite (size1_polyC (size_monic_orthogonal m 0)) monic_orthogonal_top ?(hankel_neq0 law).
Qed.

Lemma orthonormal_pairing n : (n <= l)%N -> E ('X^n * P n) = Num.sqrt (h n).
Proof.
move=> nl; rewrite orthonormal_monic // -scalerAr expectationZ monic_pairing // eqxx mulr1n.
by rewrite -{2}(ratio_root_squared nl) mulKf // lt0r_neq0 // ratio_root_gt0.
Qed.

Lemma orthonormality k n : (k <= l)%N -> (n <= l)%N -> E (P k * P n) = (k == n)%:R.
Proof.
move=> kl nl; rewrite (orthonormal_monic kl) (orthonormal_monic nl) -scalerAl -scalerAr 2!expectationZ.
rewrite monic_orthogonality ?(hankel_neq0 law) //; case: eqP => [-> | _]; last by rewrite !mulr0.
by rewrite mulrA -invfM -expr2 ratio_root_squared // mulVf // lt0r_neq0 // (hankel_ratio_gt0 law).
Qed.

Lemma orthonormal_expansion (q : {poly R}) : (size q <= l.+1)%N -> q = \sum_(k < l.+1) E (q * P k) *: P k.
Proof.
move=> /(monic_expansion law) {1}->; apply: eq_bigr => k _; have kl := leq_ord k.
rewrite (orthonormal_monic kl) -(scalerAr (Num.sqrt _)^-1) expectationZ [RHS]scalerA.
by rewrite mulrAC -invfM -expr2 ratio_root_squared // mulrC.
Qed.

(** ** Products over d coordinates *)

Variable d : nat.
Implicit Types (T : tensor R d l) (alpha : 'I_d -> nat).
Local Notation Theta := (orthonormal_coefficient m).

Lemma products_orthonormal alpha alpha' : (forall j, alpha j <= l)%N -> (forall j, alpha' j <= l)%N ->
  joint_expectation m (fun j => P (alpha j) * P (alpha' j)) = [forall j, alpha j == alpha' j]%:R.
Proof.
move=> small small'; rewrite joint_expectation_factors; under eq_bigr do rewrite orthonormality //.
have [/forallP same | /forallPn[j /negbTE differ]] := boolP [forall j, alpha j == alpha' j].
  by apply: big1 => j _; rewrite same.
by rewrite (bigD1 j) //= differ mul0r.
Qed.

Lemma monomial_against_product (I : indices d l) alpha : (\sum_j alpha j)%N = l ->
  joint_expectation m (fun j => 'X^(exponent I j) * P (alpha j))
  = (I \in indices_with l alpha)%:R * \prod_j Num.sqrt (h (alpha j)).
Proof.
move=> total; rewrite joint_expectation_factors.
have [/indices_withP same | /(some_exponent_lower total)[j lower]] := boolP (I \in _).
  by rewrite mul1r; apply: eq_bigr => j _; rewrite same orthonormal_pairing // part_at_most.
by rewrite (bigD1 j) //= orthonormal_pairing_lower ?mul0r.
Qed.

(** ** The coefficients Θ_α *)

Lemma coefficient_beyond T alpha j : (l < alpha j)%N -> Theta T alpha = 0.
Proof.
move=> large; apply: big1 => I _; rewrite joint_expectation_factors (bigD1 j) //=.
by rewrite orthonormal_pairing_lower ?mul0r ?mulr0 // (leq_ltn_trans (exponent_at_most I j)).
Qed.

(** Expand each power x_j^(β_j) in the P_k, and multiply out. *)
Lemma measurement_expansion T x :
  measurement T x = \sum_(a : multi_index d l) Theta T (val \o a) * \prod_j (P (a j)).[x j].
Proof.
under [RHS]eq_bigr do rewrite mulr_suml.
rewrite exchange_big; apply: eq_bigr => I _; rewrite ffunE monomial_by_exponents.
have small j : (size ('X^(exponent I j) : {poly R}) <= l.+1)%N by rewrite size_polyXn ltnS exponent_at_most.
under eq_bigr => j _ do rewrite -hornerXn (orthonormal_expansion (small j)) horner_sum.
rewrite bigA_distr_bigA mulr_sumr; apply: eq_bigr => a _.
rewrite -mulrA joint_expectation_factors -big_split; congr (_ * _).
by apply: eq_bigr => j _; rewrite hornerZ.
Qed.

Lemma coefficient_monic T (a : multi_index d l) :
  Theta T (val \o a) = tensor_pairing m T (val \o a) / \prod_j Num.sqrt (h (a j)).
Proof.
rewrite mulr_suml; apply: eq_bigr => I _.
rewrite joint_expectation_factors -mulrA -prodf_div; congr (_ * _); apply: eq_bigr => j _.
by rewrite orthonormal_monic ?leq_ord // -scalerAr expectationZ mulrC.
Qed.

Lemma second_moment_coefficients T : second_moment m T = \sum_(a : multi_index d l) Theta T (val \o a) ^+ 2.
Proof.
rewrite (second_moment_squares law); apply: eq_bigr => a _.
rewrite coefficient_monic expr_div_n -prodrXl; congr (_ / _).
by apply: eq_bigr => j _; rewrite ratio_root_squared ?leq_ord.
Qed.

Lemma top_coefficients_below T :
  \sum_(a : multi_index d l | (\sum_j a j == l)%N) Theta T (val \o a) ^+ 2 <= second_moment m T.
Proof.
rewrite second_moment_coefficients big_mkcond; apply: ler_sum => a _.
by case: ifP; rewrite ?lexx ?sqr_ge0.
Qed.

Lemma coefficient_group T alpha : (\sum_j alpha j)%N = l ->
  Theta T alpha = \sum_(I in indices_with l alpha) (\prod_j Num.sqrt (h (alpha j))) * T I.
Proof.
move=> total; rewrite [RHS]big_mkcond; apply: eq_bigr => I _ /=.
by rewrite monomial_against_product // mulrC; case: ifP; rewrite ?mul1r ?mul0r.
Qed.

Lemma coefficient_top T alpha : symmetric_tensor T -> (\sum_j alpha j)%N = l ->
  Theta T alpha = #|indices_with l alpha|%:R * (\prod_j Num.sqrt (h (alpha j))) * entry_at T alpha.
Proof. by move=> symmetric total; rewrite coefficient_group // (sum_over_group _ ( *%R _)) // mulrA. Qed.

End Orthonormal.
