(** * Examples for the moments: the exponential law, and the tensor (1, 2)^(⊗2) *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From Verify Require Import Definitions Basics OrthogonalPolynomials MultiIndices Moments.
From Verify Require Import OrthonormalPolynomials Theorems.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section ExponentialLaw.
Local Notation factorials R := (fun n : nat => n`!%:R : R).
Local Notation square R := (power 2 (fun j : 'I_2 => j.+1%:R : R)).
Local Notation ones := (fun _ : 'I_2 => 1%N).
Local Notation mixed := ([tuple ord0; ord_max] : indices 2 2).

Lemma square_symmetric (R : realFieldType) : symmetric_tensor (square R).
Proof. by move=> I J same; rewrite !ffunE (perm_big _ same). Qed.

Lemma ones_total : (\sum_j ones j = 2)%N.
Proof. by rewrite sum1_card card_ord. Qed.

Lemma exponential_ratios (R : realFieldType) (h := hankel_ratio (factorials R)) :
  [/\ h 0%N = 1, h 1%N = 1 & h 2%N = 4%:R].
Proof. by have [D0 D1 D2] := exponential_hankel R; rewrite /h /hankel_ratio hankel0 D0 D1 D2 !divr1. Qed.

(** ** The hypotheses can be met *)

Example proposition_4_7_example (R : realFieldType) :
  moment_constant (factorials R) 2 ^+ 2 * norm_squared (square R) <= second_moment (factorials R) (square R).
Proof. by case: (proposition_4_7 (exponential_nondegenerate R) (@square_symmetric R)). Qed.

Example proposition_4_7_dimension_free_example (R : realFieldType) :
  dimension_free_constant (factorials R) 2 * norm_squared (square R) <= second_moment (factorials R) (square R).
Proof. by case: (proposition_4_7_dimension_free (exponential_nondegenerate R) (@square_symmetric R)). Qed.

Example proposition_5_1_a_example (R : rcfType) (P := orthonormal_polynomial (factorials R)) :
  expectation (factorials R) (P 2%N * P 2%N) = 1.
Proof. by case: (proposition_5_1_a (exponential_nondegenerate R) (leqnn 2) (leqnn 2)). Qed.

Example proposition_5_1_a_positive_example (R : realFieldType) : 0 < expectation (factorials R) ('X * 'X).
Proof.
apply: (@proposition_5_1_a_positive R (factorials R) 2 erefl).1; rewrite ?polyX_eq0 ?size_polyX //.
exact: exponential_nondegenerate.
Qed.

Example proposition_5_1_b_example (R : rcfType) :
  expectation (factorials R) ('X^2 * orthonormal_polynomial (factorials R) 2) = Num.sqrt 4%:R.
Proof.
by have [-> _] := proposition_5_1_b (exponential_nondegenerate R); have [_ _ <-] := exponential_ratios R.
Qed.

Example proposition_5_1_c_example (R : rcfType) (P := orthonormal_polynomial (factorials R)) :
  joint_expectation (factorials R) (fun j => P (ones j) * P (ones j)) = 1.
Proof.
rewrite (@proposition_5_1_c _ _ _ _ ones ones (exponential_nondegenerate R)) //.
by case: forallP => // [[]].
Qed.

Lemma mixed_exponents : mixed \in indices_with 2 ones.
Proof. by apply/indices_withP => [[[|[|j]] small]]. Qed.

Example lemma_5_3_example (R : rcfType) (P := orthonormal_polynomial (factorials R)) :
  joint_expectation (factorials R) (fun j => 'X^(exponent mixed j) * P (ones j)) = 1.
Proof.
rewrite (lemma_5_3 _ (exponential_nondegenerate R) ones_total); have := mixed_exponents; rewrite inE => ->.
by have [-> -> _] := exponential_hankel R; rewrite divr1 sqrtr1 big1_eq mulr1.
Qed.

(** ** Values of the definitions *)

Example pin_exponent : exponent ([tuple ord0; ord_max; ord0] : indices 2 3) ord0 = 2%N.
Proof. by []. Qed.

Example pin_orbit_size : orbit_size ([tuple ord0; ord_max; ord0] : indices 2 3) = 3%N.
Proof.
have := card_indices_with (exponents_total ([tuple ord0; ord_max; ord0] : indices 2 3)).
by rewrite -orbit_size_card 2!big_ord_recl big_ord0 => /eqP; rewrite (eqn_pmul2r (m := 2) (n2 := 3)) // => /eqP.
Qed.

Example pin_indices_with : #|indices_with 2 ones| = 2%N.
Proof. by rewrite -[RHS](card_indices_with ones_total) big1_eq muln1. Qed.

Example pin_entry_at (R : realFieldType) : entry_at (square R) ones = 2%:R.
Proof. by rewrite (entry_atE (@square_symmetric R) mixed_exponents) ffunE !big_cons big_nil mulr1 mul1r. Qed.

Example pin_hankel (R : realFieldType) : hankel (factorials R) 3 = 4%:R.
Proof. by case: (exponential_hankel R). Qed.

Example pin_hankel_ratio (R : realFieldType) : hankel_ratio (factorials R) 2 = 4%:R.
Proof. by case: (exponential_ratios R). Qed.

(** The exponential law is nondegenerate; the point mass at 1, whose moments are all 1, is not. *)
Example pin_nondegenerate (R : realFieldType) : nondegenerate (factorials R) 2 /\ ~ nondegenerate (fun _ => 1 : R) 1.
Proof. by split=> [|[_ /(_ 1%N isT)]]; [apply: exponential_nondegenerate | rewrite hankel2 subrr ltxx]. Qed.

Example pin_second_moment (R : realFieldType) : second_moment (factorials R) (square R) = 744%:R.
Proof.
have pairs (F : indices 2 2 -> nat) :
    (\sum_I F I = F [tuple ord0; ord0] + F mixed + (F [tuple ord_max; ord0] + F [tuple ord_max; ord_max]))%N.
  rewrite !(big_indexS, big_index0, big_ord_recl, big_ord0) /= !addn0.
  by congr (F _ + F _ + (F _ + F _))%N; apply/eqP.
pose entry (I : indices 2 2) := foldr (fun j : 'I_2 => muln j.+1) 1%N I.
pose moment (I J : indices 2 2) j := (exponent I j + exponent J j)`!.
have entryE I : square R I = (entry I)%:R by rewrite ffunE -natr_prod unlock.
transitivity (\sum_I \sum_J (entry I * entry J * (moment I J ord0 * moment I J ord_max))%:R : R).
  apply: eq_bigr => I _; apply: eq_bigr => J _.
  by rewrite 2!entryE big_ord_recr big_ord1 3!natrM (_ : widen_ord _ _ = ord0) //; apply/eqP.
by under eq_bigr do rewrite -natr_sum; rewrite -natr_sum !pairs; congr (_%:R).
Qed.

Example pin_expectation (R : realFieldType) : expectation (factorials R) ('X^3 + 'X^2) = 8%:R.
Proof. by rewrite expectationD !expectationXn -natrD. Qed.

Example pin_joint_expectation (R : realFieldType) :
  joint_expectation (factorials R) (fun j : 'I_2 => 'X^(j.+2)) = 12%:R.
Proof. by rewrite joint_expectation_factors 2!big_ord_recl big_ord0 !expectationXn mulr1 -natrM. Qed.

Example pin_hankel_polynomial (R : realFieldType) : (hankel_polynomial (factorials R) 2)`_1 = - 4%:R.
Proof.
rewrite hankel_polynomialE coef_sum 3!big_ord_recl big_ord0 !coefZ !coefXn /= !mulr0 add0r !addr0 /cofactor.
rewrite (expand_det_row _ ord0) 2!big_ord_recl big_ord0 /cofactor 2!det_mx11 !mxE.
by rewrite /= /bump /= !(add0n, addSn) !factS fact0; ring.
Qed.

Example pin_orthonormal_polynomial (R : rcfType) : (orthonormal_polynomial (factorials R) 2)`_1 = - 2%:R.
Proof.
rewrite coefZ pin_hankel_polynomial; have [_ -> ->] := exponential_hankel R.
by rewrite mulr1 (natrX _ 2 2) sqrtr_sqr normr_nat expr2 mulrN mulKf // pnatr_eq0.
Qed.

Example pin_orthonormal_coefficient (R : rcfType) : orthonormal_coefficient (factorials R) (square R) ones = 4%:R.
Proof.
rewrite (coefficient_top (exponential_nondegenerate R) (@square_symmetric R) ones_total).
have [_ -> _] := exponential_ratios R.
by rewrite pin_indices_with pin_entry_at sqrtr1 big1_eq mulr1 -natrM.
Qed.

Example pin_moment_constant (R : realFieldType) : moment_constant (factorials R) 2 = 1%:R / 4%:R.
Proof.
rewrite /moment_constant !big_ord_recl !big_ord0; have [-> -> ->] := exponential_hankel R.
have le : 1 <= 4%:R :> R by rewrite ler1n.
by rewrite (min_r le) !minxx (max_l le) !(max_r le).
Qed.

(** The partition 1 + 1 gives 2, and the partition 2 gives 4. *)
Example pin_dimension_free_constant (R : realFieldType) : dimension_free_constant (factorials R) 2 = 2%:R.
Proof.
have [h0 h1 h2] := exponential_ratios R; apply/le_anti/andP; split.
  have := dimension_free_le (exponential_nondegenerate R) ones_total.
  by rewrite pin_indices_with /ratio_product h1 big1_eq mulr1.
apply: (big_ind (fun x => 2%:R <= x)) => [|x y|p _]; [by rewrite h2 ler_nat | by rewrite le_minr => -> |].
rewrite ler_pmulr ?ltr0n //; apply: (big_ind (fun x => 1 <= x)) => [|x y|k _]; [exact: lexx | exact: mulr_ege1 |].
rewrite ler_pdivl_mulr ?ltr0n ?fact_gt0 // mul1r.
by case: (p k) => [[|[|[|n]]] small] //=; rewrite ?h0 ?h1 ?h2 ?lexx ?ler_nat.
Qed.

End ExponentialLaw.
