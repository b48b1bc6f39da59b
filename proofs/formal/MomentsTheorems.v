(** * Propositions 4.7 and 5.1, and Lemma 5.3 *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions MomentsDefinitions OrthogonalPolynomials Moments OrthonormalPolynomials.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** Proposition 4.7, with the constant C of (35). It needs no bound on the rank. *)
Theorem proposition_4_7 (R : realFieldType) (m : nat -> R) d l (T : tensor R d l) :
  nondegenerate m l -> symmetric_tensor T ->
  0 < moment_constant m l /\ moment_constant m l ^+ d * norm_squared T <= second_moment m T.
Proof. by move=> law symmetric; split; [apply: moment_constant_gt0 | apply: second_moment_ge_power]. Qed.

(** Beyond the paper: the same with a constant B that does not depend on d. *)
Theorem proposition_4_7_dimension_free (R : realFieldType) (m : nat -> R) d l (T : tensor R d l) :
  nondegenerate m l -> symmetric_tensor T ->
  0 < dimension_free_constant m l /\ dimension_free_constant m l * norm_squared T <= second_moment m T.
Proof. by move=> law symmetric; split; [apply: dimension_free_gt0 | apply: second_moment_ge_dimension_free]. Qed.

(** Proposition 5.1 (a): P_0 = 1, P_n has degree n and a positive leading coefficient, and the P_n are orthonormal. *)
Theorem proposition_5_1_a (R : rcfType) (m : nat -> R) l k n (P := orthonormal_polynomial m) :
  nondegenerate m l -> (k <= l)%N -> (n <= l)%N ->
  [/\ P 0%N = 1, size (P n) = n.+1, 0 < lead_coef (P n) & expectation m (P k * P n) = (k == n)%:R].
Proof.
by move=> law kl nl; have [? ?] := orthonormal_degree law nl; rewrite /P (orthonormal_first law) (orthonormality law).
Qed.

(** The end of (a): D_0, …, D_l > 0 exactly when E[Q(X)²] > 0 for every nonzero Q of degree at most l. *)
Theorem proposition_5_1_a_positive (R : realFieldType) (m : nat -> R) l : m 0%N = 1 ->
  nondegenerate m l <-> forall Q : {poly R}, Q != 0 -> (size Q <= l.+1)%N -> 0 < expectation m (Q * Q).
Proof. by move=> total; split; [apply: nondegenerate_definite | apply: definite_nondegenerate]. Qed.

(** Proposition 5.1 (b): E[X^n·P_n] = √(D_n / D_(n-1)), and E[X^k·P_n] = 0 for k < n. *)
Theorem proposition_5_1_b (R : rcfType) (m : nat -> R) n (P := orthonormal_polynomial m) : nondegenerate m n ->
  expectation m ('X^n * P n) = Num.sqrt (hankel m n.+1 / hankel m n) /\
  forall k, (k < n)%N -> expectation m ('X^k * P n) = 0.
Proof. by move=> law; split=> [|k]; [apply: (orthonormal_pairing law) | apply: orthonormal_pairing_lower]. Qed.

(** Proposition 5.1 (c): the products P_α are orthonormal for independent coordinates. *)
Theorem proposition_5_1_c (R : rcfType) (m : nat -> R) d l (alpha alpha' : 'I_d -> nat) :
  nondegenerate m l -> (forall j, alpha j <= l)%N -> (forall j, alpha' j <= l)%N ->
  joint_expectation m (fun j => orthonormal_polynomial m (alpha j) * orthonormal_polynomial m (alpha' j))
  = [forall j, alpha j == alpha' j]%:R.
Proof. by move=> law; apply: products_orthonormal. Qed.

(** Lemma 5.3: E[X_I·P_α(X)] = 1{β_I = α}·∏ √(D_(α_j) / D_(α_j - 1)) when |α| = l. *)
Theorem lemma_5_3 (R : rcfType) (m : nat -> R) d l (I : indices d l) (alpha : 'I_d -> nat) :
  nondegenerate m l -> (\sum_j alpha j)%N = l ->
  joint_expectation m (fun j => 'X^(exponent I j) * orthonormal_polynomial m (alpha j))
  = [forall j, exponent I j == alpha j]%:R * \prod_j Num.sqrt (hankel m (alpha j).+1 / hankel m (alpha j)).
Proof. by move=> law total; rewrite monomial_against_product // inE. Qed.
