(** * The displays (22) to (35) *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics MomentsDefinitions OrthogonalPolynomials MultiIndices Moments.
From Verify Require Import OrthonormalPolynomials.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** (22) and (25): a tensor of rank at most r has the entries T_I, and X^(⊗l) has the entries X_I. *)
Lemma display_22_25 (R : realFieldType) d l r (T : tensor R d l) (x : vector R d) : rank_at_most r T ->
  exists (a : 'I_r -> R) (v : 'I_r -> vector R d), T = power_sum l a v /\
  forall I, T I = \sum_k a k * \prod_(t < l) v k (tnth I t) /\ power l x I = \prod_(t < l) x (tnth I t).
Proof.
move=> [a [v ->]]; exists a, v; split=> // I; rewrite !ffunE big_tuple; split=> //.
by apply: eq_bigr => k _; rewrite ffunE big_tuple.
Qed.

(** (23): a measurement is Σ Θ_α·P_α. The sum is finite, since Θ_α = 0 once some α_j exceeds l. *)
Lemma display_23 (R : rcfType) (m : nat -> R) d l (T : tensor R d l) (x : vector R d) : nondegenerate m l ->
  measurement T x = \sum_(a : multi_index d l)
    orthonormal_coefficient m T (val \o a) * \prod_j (orthonormal_polynomial m (a j)).[x j] /\
  forall alpha j, (l < alpha j)%N -> orthonormal_coefficient m T alpha = 0.
Proof. by move=> law; split; [apply: measurement_expansion | apply: coefficient_beyond]. Qed.

(** (24): the second moment is Σ Θ_α², and so at least the part with |α| = l. *)
Lemma display_24 (R : rcfType) (m : nat -> R) d l (T : tensor R d l) : nondegenerate m l ->
  second_moment m T = \sum_(a : multi_index d l) orthonormal_coefficient m T (val \o a) ^+ 2 /\
  \sum_(a : multi_index d l | (\sum_j a j == l)%N) orthonormal_coefficient m T (val \o a) ^+ 2 <= second_moment m T.
Proof. by move=> law; split; [apply: second_moment_coefficients | apply: top_coefficients_below]. Qed.

(** (26): the measurement of (22), which is Σ λ_k·⟨v_k, X⟩^l, is Σ T_I·X_I with the T_I and X_I of (25). *)
Lemma display_26 (R : realFieldType) d l r (a : 'I_r -> R) (v : 'I_r -> vector R d) (x : vector R d) :
  measurement (power_sum l a v) x = \sum_k a k * dot (v k) x ^+ l /\
  measurement (power_sum l a v) x = \sum_(I : indices d l) (\sum_k a k * \prod_(i <- I) v k i) * \prod_(i <- I) x i.
Proof.
split; first exact: measurement_power_sum.
by apply: eq_bigr => I _; rewrite !ffunE; under eq_bigr do rewrite ffunE.
Qed.

(** (27): β_j counts the places k with i_k = j. The β_j sum to l, and X_I = ∏ X_j^(β_j). *)
Lemma display_27 (R : realFieldType) d l (I : indices d l) (x : vector R d) :
  [/\ forall j, exponent I j = #|[pred k | tnth I k == j]|, (\sum_j exponent I j)%N = l
    & power l x I = \prod_j x j ^+ exponent I j].
Proof.
split=> [j||]; [|exact: exponents_total | by rewrite ffunE monomial_by_exponents].
by rewrite /exponent -sum1_count big_tuple sum1_card.
Qed.

(** (28): an entry depends only on β_I. *)
Lemma display_28 (R : realFieldType) d l r (a : 'I_r -> R) (v : 'I_r -> vector R d) (I I' : indices d l) :
  exponent I =1 exponent I' ->
  power_sum l a v I = \sum_k a k * \prod_j v k j ^+ exponent I j /\ power_sum l a v I = power_sum l a v I'.
Proof.
move=> /same_exponentP same; split; last by apply: (@rank_symmetric _ _ _ r) same; exists a, v.
by rewrite ffunE; apply: eq_bigr => k _; rewrite ffunE monomial_by_exponents.
Qed.

(** (29): the expectation of X_I·P_α(X), multiplied out, factors over the coordinates. *)
Lemma display_29 (R : rcfType) (m : nat -> R) d l (I : indices d l) (alpha : 'I_d -> nat) :
  joint_expectation m (fun j => 'X^(exponent I j) * orthonormal_polynomial m (alpha j))
  = \prod_j expectation m ('X^(exponent I j) * orthonormal_polynomial m (alpha j)).
Proof. exact: joint_expectation_factors. Qed.

(** (30): N_α = l! / ∏ α_j! indices have β_I = α, and the division is exact. This is [orbit_size]. *)
Lemma display_30 d l (alpha : 'I_d -> nat) :
  (\sum_j alpha j = l -> #|indices_with l alpha| * \prod_j (alpha j)`! = l`!)%N /\
  forall I : indices d l, orbit_size I = #|indices_with l (exponent I)|.
Proof. by split; [apply: card_indices_with | apply: orbit_size_card]. Qed.

(** (31) to (33): Θ_α for |α| = l. The first line is how Θ_α is defined here. *)
Lemma display_31_33 (R : rcfType) (m : nat -> R) d l (T : tensor R d l) (alpha : 'I_d -> nat)
    (Theta := orthonormal_coefficient m T alpha) (roots := \prod_j Num.sqrt (hankel_ratio m (alpha j))) :
  nondegenerate m l -> symmetric_tensor T -> (\sum_j alpha j)%N = l ->
  [/\ Theta = \sum_I T I * joint_expectation m (fun j => 'X^(exponent I j) * orthonormal_polynomial m (alpha j)),
      Theta = \sum_(I in indices_with l alpha) roots * T I
    & Theta = #|indices_with l alpha|%:R * roots * entry_at T alpha].
Proof. by move=> law symmetric total; split; [| apply: coefficient_group | apply: coefficient_top]. Qed.

(** (34), both inequalities, and the formula for ‖T‖² with which it is combined. *)
Lemma display_34 (R : realFieldType) (m : nat -> R) d l (T : tensor R d l)
    (top := fun a : multi_index d l => (\sum_j a j == l)%N)
    (N := fun a : multi_index d l => #|indices_with l (val \o a)|%:R : R)
    (middle := \sum_(a | top a) N a ^+ 2 * (\prod_j hankel_ratio m (a j)) * entry_at T (val \o a) ^+ 2) :
  nondegenerate m l -> symmetric_tensor T ->
  [/\ middle <= second_moment m T,
      moment_constant m l ^+ d * (\sum_(a | top a) N a ^+ 2 * entry_at T (val \o a) ^+ 2) <= middle
    & norm_squared T = \sum_(a | top a) N a * entry_at T (val \o a) ^+ 2].
Proof.
by move=> law symmetric; split; [apply: top_terms_below | apply: power_below_top_terms | apply: norm_by_exponents].
Qed.

(** (35): C is positive and at most each D_n / D_(n-1), so that Ξ = C^d is at most their products. *)
Lemma display_35 (R : realFieldType) (m : nat -> R) d l : nondegenerate m l ->
  [/\ 0 < moment_constant m l, forall n, (n <= l)%N -> moment_constant m l <= hankel m n.+1 / hankel m n
    & forall a : multi_index d l, moment_constant m l ^+ d <= \prod_j hankel_ratio m (a j)].
Proof.
by move=> law; split; [apply: moment_constant_gt0 | apply: moment_constant_le | apply: power_le_ratio_product].
Qed.
