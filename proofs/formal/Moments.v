(** * The second moment of a measurement (Proposition 4.7)

    Expand f = ⟨T, X^(⊗l)⟩ in the products p_α of the monic orthogonal polynomials. Then E[f²] is a sum of squares, and
    we keep the terms with |α| = l. Such a p_α is orthogonal to every monomial of f but its own, so its term is
    N_α²·h_α·T_α², where h_α = ∏ h_(α_j). As ‖T‖² = Σ N_α·T_α², any constant below all the N_α·h_α will do.
    No square root is taken, so this holds over every ordered field. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From Verify Require Import Definitions Basics OrthogonalPolynomials MultiIndices.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Extremes.
Variables (R : realFieldType) (J : finType) (P : pred J) (F : J -> R) (start : R).

Lemma minimum_le j : P j -> \big[Num.min/start]_(i | P i) F i <= F j.
Proof.
move=> Pj; elim: (index_enum J) (mem_index_enum j) => // i s IH; rewrite inE big_cons.
case/predU1P => [<- | /IH below]; first by rewrite Pj le_minl lexx.
by case: ifP; rewrite // le_minl below orbT.
Qed.

Lemma minimum_gt0 : 0 < start -> (forall j, P j -> 0 < F j) -> 0 < \big[Num.min/start]_(i | P i) F i.
Proof. by move=> ? ?; apply: (big_ind (fun x => 0 < x)) => // x y; rewrite lt_minr => ->. Qed.

Lemma maximum_ge_start : start <= \big[Num.max/start]_i F i.
Proof. by elim/big_rec: _ => // i x _ above; rewrite le_maxr above orbT. Qed.

End Extremes.

Section SecondMoment.
Variables (R : realFieldType) (m : nat -> R) (d l : nat).
Implicit Types (T : tensor R d l) (alpha : 'I_d -> nat).
Local Notation h := (hankel_ratio m).
Local Notation N alpha := (#|indices_with l alpha|%:R : R).

(** E[X_I·p_α(X)], E[f·p_α(X)], and h_α = E[p_α(X)²]. *)
Definition monomial_pairing (I : indices d l) alpha :=
  \prod_j expectation m ('X^(exponent I j) * monic_orthogonal m (alpha j)).
Definition tensor_pairing T alpha := \sum_I T I * monomial_pairing I alpha.
Definition ratio_product alpha := \prod_j h (alpha j).

(** ** The terms of top degree *)

(** Lemma 5.3 without its square roots: unless β_I = α, some β_j is below α_j, and that factor is 0. *)
Lemma monomial_pairing_top I alpha : (\sum_j alpha j)%N = l ->
  monomial_pairing I alpha = (I \in indices_with l alpha)%:R * ratio_product alpha.
Proof.
move=> total; have [/indices_withP same | /(some_exponent_lower total)[j lower]] := boolP (I \in _).
  by rewrite mul1r; apply: eq_bigr => j _; rewrite same monic_pairing // eqxx.
by rewrite /monomial_pairing (bigD1 j) //= monic_pairing ?ltn_eqF ?mul0r // ltnW.
Qed.

Lemma tensor_pairing_group T alpha : (\sum_j alpha j)%N = l ->
  tensor_pairing T alpha = \sum_(I in indices_with l alpha) ratio_product alpha * T I.
Proof.
move=> total; rewrite big_mkcond; apply: eq_bigr => I _ /=.
by rewrite monomial_pairing_top // mulrC; case: ifP; rewrite ?mul1r ?mul0r.
Qed.

Hypothesis law : nondegenerate m l.

Lemma ratio_product_gt0 (a : multi_index d l) : 0 < ratio_product (val \o a).
Proof. by apply: prodr_gt0 => j _; apply/(hankel_ratio_gt0 law)/leq_ord. Qed.

Lemma top_term T (a : multi_index d l) : symmetric_tensor T -> (\sum_j a j)%N = l ->
  tensor_pairing T (val \o a) ^+ 2 / ratio_product (val \o a)
  = N (val \o a) ^+ 2 * ratio_product (val \o a) * entry_at T (val \o a) ^+ 2.
Proof.
move=> symmetric total; rewrite tensor_pairing_group // (sum_over_group _ ( *%R _)) //.
move: (ratio_product _) (lt0r_neq0 (ratio_product_gt0 a)) (N _) (entry_at _ _) => w nonzero n t.
by field.
Qed.

(** ** The second moment is a sum of squares *)

(** Parseval's identity in each coordinate, multiplied out. *)
Lemma monomial_parseval (I J : indices d l) : \prod_j m (exponent I j + exponent J j)%N =
  \sum_(a : multi_index d l) monomial_pairing I (val \o a) * monomial_pairing J (val \o a) / ratio_product (val \o a).
Proof.
have small j : (size ('X^(exponent I j) : {poly R}) <= l.+1)%N by rewrite size_polyXn ltnS exponent_at_most.
under eq_bigr => j _ do rewrite -(expectationXn m) exprD (monic_parseval law _ (small j)).
by rewrite bigA_distr_bigA; apply: eq_bigr => a _; rewrite 2!big_split /= prodfV.
Qed.

Lemma second_moment_squares T :
  second_moment m T = \sum_(a : multi_index d l) tensor_pairing T (val \o a) ^+ 2 / ratio_product (val \o a).
Proof.
under [RHS]eq_bigr do rewrite expr2 {1}/tensor_pairing 2!mulr_suml.
rewrite [RHS]exchange_big; apply: eq_bigr => I _ /=.
under [RHS]eq_bigr do rewrite mulr_sumr mulr_suml.
rewrite [RHS]exchange_big; apply: eq_bigr => J _ /=.
rewrite monomial_parseval mulr_sumr; apply: eq_bigr => a _.
by rewrite mulrA mulrACA.
Qed.

Lemma top_terms_below T : symmetric_tensor T ->
  \sum_(a : multi_index d l | (\sum_j a j == l)%N)
    N (val \o a) ^+ 2 * ratio_product (val \o a) * entry_at T (val \o a) ^+ 2 <= second_moment m T.
Proof.
move=> symmetric; rewrite second_moment_squares big_mkcond; apply: ler_sum => a _ /=.
case: eqP => [total | _]; first by rewrite top_term.
by rewrite divr_ge0 ?sqr_ge0 // ltW ?ratio_product_gt0.
Qed.

Lemma second_moment_at_least c T : symmetric_tensor T ->
  (forall a : multi_index d l, (\sum_j a j)%N = l -> c <= N (val \o a) * ratio_product (val \o a)) ->
  c * norm_squared T <= second_moment m T.
Proof.
move=> symmetric below; apply: le_trans (top_terms_below symmetric).
rewrite norm_by_exponents // mulr_sumr; apply: ler_sum => a /eqP total.
by rewrite mulrA ler_wpmul2r ?sqr_ge0 // expr2 mulrAC ler_wpmul2r ?ler0n ?below.
Qed.

(** ** The paper's constant C^d *)

Local Notation C := (moment_constant m l).

Lemma moment_constant_gt0 : 0 < C.
Proof.
apply: divr_gt0; last exact: lt_le_trans ltr01 (maximum_ge_start _ _).
by apply: minimum_gt0 => [|i _]; apply: (hankel_gt0 law).
Qed.

(** The numerator of C is at most D_n, and its denominator is at least D_(n-1), also when that is D_(-1) = 1. *)
Lemma moment_constant_le n : (n <= l)%N -> C <= h n.
Proof.
rewrite -ltnS => nl; rewrite /moment_constant; set top := \big[Num.max/1]_(i < _) _.
have top_gt0 : 0 < top by apply: lt_le_trans ltr01 (maximum_ge_start _ _).
apply: ler_pmul.
- by apply/ltW/minimum_gt0 => [|i _]; apply: (hankel_gt0 law).
- by rewrite invr_ge0 ltW.
- exact: (minimum_le _ _ (j := Ordinal nl)).
rewrite lef_pinv ?posrE ?(hankel_gt0 law (ltnW nl)) //.
case: n nl => [_ | n /ltnW nl]; first by rewrite hankel0 maximum_ge_start.
exact: (term_le_largest _ (Ordinal nl)).
Qed.

Lemma power_le_ratio_product (a : multi_index d l) : C ^+ d <= ratio_product (val \o a).
Proof.
rewrite -[X in C ^+ X]card_ord -prodr_const; apply: ler_prod => j _.
by rewrite (ltW moment_constant_gt0) moment_constant_le ?leq_ord.
Qed.

Lemma second_moment_ge_power T : symmetric_tensor T -> C ^+ d * norm_squared T <= second_moment m T.
Proof.
move=> symmetric; apply: second_moment_at_least => // a total; apply: le_trans (power_le_ratio_product a) _.
by rewrite ler_pmull ?ratio_product_gt0 // ler1n indices_with_gt0.
Qed.

Lemma power_below_top_terms T :
  C ^+ d * (\sum_(a : multi_index d l | (\sum_j a j == l)%N) N (val \o a) ^+ 2 * entry_at T (val \o a) ^+ 2) <=
  \sum_(a : multi_index d l | (\sum_j a j == l)%N)
    N (val \o a) ^+ 2 * ratio_product (val \o a) * entry_at T (val \o a) ^+ 2.
Proof.
rewrite mulr_sumr; apply: ler_sum => a _.
by rewrite mulrA ler_wpmul2r ?sqr_ge0 // mulrC ler_wpmul2l ?sqr_ge0 ?power_le_ratio_product.
Qed.

(** ** The constant B, which does not depend on d *)

Local Notation B := (dimension_free_constant m l).

Lemma dimension_free_gt0 : 0 < B.
Proof.
apply: minimum_gt0 => [|p _]; first exact: (hankel_ratio_gt0 law).
rewrite mulr_gt0 ?ltr0n ?fact_gt0 //; apply: prodr_gt0 => k _.
by rewrite divr_gt0 ?ltr0n ?fact_gt0 ?(hankel_ratio_gt0 law) ?leq_ord.
Qed.

(** N_α·h_α = l!·∏ h_(α_j) / α_j!, and a coordinate with α_j = 0 contributes the factor 1. *)
Lemma dimension_free_le alpha : (\sum_j alpha j)%N = l -> B <= N alpha * ratio_product alpha.
Proof.
move=> total; have [p same] := parts_fit total.
apply: le_trans (minimum_le _ _ (j := p) _) _; first by rewrite /= (same _ _ _ id) ?total.
rewrite (same _ _ _ (fun n => h n / n`!%:R)) /=; last by rewrite (hankel_ratio0 law) divr1.
rewrite prodf_div -natr_prod -(card_indices_with total) natrM mulrACA divff ?mulr1 //.
by rewrite pnatr_eq0 -lt0n prodn_gt0 // => j; apply: fact_gt0.
Qed.

Lemma second_moment_ge_dimension_free T : symmetric_tensor T -> B * norm_squared T <= second_moment m T.
Proof. by move=> symmetric; apply: second_moment_at_least => // a; apply: dimension_free_le. Qed.

End SecondMoment.

Lemma second_moment_gt0 (R : realFieldType) (m : nat -> R) d l (T : tensor R d l) :
  nondegenerate m l -> symmetric_tensor T -> T != 0 -> 0 < second_moment m T.
Proof.
move=> law symmetric nonzero; apply: lt_le_trans (second_moment_ge_power law symmetric).
rewrite mulr_gt0 ?exprn_gt0 ?moment_constant_gt0 // lt_def norm_squared_ge0 andbT.
by apply: contra_neq nonzero; apply: norm_squared_eq0.
Qed.

(** ** An instance: the exponential law, whose moments are n! *)

Section Exponential.
Variable R : realFieldType.

Lemma hankel2 (m : nat -> R) : hankel m 2 = m 0%N * m 2%N - m 1%N * m 1%N.
Proof.
rewrite /hankel (expand_det_row _ ord0) 2!big_ord_recl big_ord0 /cofactor 2!det_mx11 !mxE.
by rewrite /= /bump /= !(add0n, addn0, add1n); ring.
Qed.

Lemma hankel3 (m : nat -> R) : hankel m 3 =
  m 0%N * (m 2%N * m 4%N - m 3%N * m 3%N) - m 1%N * (m 1%N * m 4%N - m 3%N * m 2%N)
  + m 2%N * (m 1%N * m 3%N - m 2%N * m 2%N).
Proof.
rewrite /hankel (expand_det_row _ ord0) 3!big_ord_recl big_ord0 /cofactor.
rewrite !(expand_det_row (n := 2) _ ord0) !big_ord_recl !big_ord0 /cofactor !det_mx11 !mxE.
by rewrite /= /bump /= !(add0n, addn0, addSn); ring.
Qed.

Lemma exponential_hankel (m := fun n => n`!%:R : R) : [/\ hankel m 1 = 1, hankel m 2 = 1 & hankel m 3 = 4%:R].
Proof. by rewrite hankel1 hankel2 hankel3 /m !factS fact0; split=> //; ring. Qed.

End Exponential.

Lemma exponential_nondegenerate (R : realFieldType) : nondegenerate (fun n => n`!%:R : R) 2.
Proof.
have [D0 D1 D2] := exponential_hankel R.
by split=> // [[|[|[|n]]]] // _; rewrite ?D0 ?D1 ?D2 ?ltr01 ?ltr0n.
Qed.
