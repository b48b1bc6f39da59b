From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics TensorsDefinitions Tensors SymmetricBasis Underdetermined.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** Section 1.1: a network of width r is the measurement of a symmetric tensor of symmetric rank at most r. *)
Theorem section_1_1 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) :
  exists T : tensor R d l, [/\ symmetric_tensor T, rank_at_most r T & forall x, network l a w x = measurement T x].
Proof. exact: network_is_tensor. Qed.

(** Theorem 2.3(b): on any design with N < N* rows, some tensor of finite symmetric rank fits every row and has a
    population risk of at least M. *)
Theorem theorem_2_3_b (R : realFieldType) d l N r (m : nat -> R) (X : 'I_N -> vector R d) (teacher : tensor R d l) M :
  nondegenerate m l -> (N < entry_count d l)%N -> rank_at_most r teacher ->
  exists T, [/\ exists s, rank_at_most s T, forall i, measurement T (X i) = measurement teacher (X i)
              & M <= second_moment m (T - teacher)].
Proof. by move=> law few /rank_symmetric; apply: risk_unbounded. Qed.

(** Definition 4.2: the CP rank is at most the symmetric rank, and so ζ_S(r) lies inside ζ_CP(r). *)
Theorem definition_4_2 (R : realFieldType) d l r (T : tensor R d l) : (0 < l)%N ->
  (rank_at_most r T -> cp_rank_at_most r T) /\ (unit_of_rank r T -> unit_of_cp_rank r T).
Proof. by split; [apply: rank_cp | apply: unit_of_rank_cp]. Qed.

(** Proposition 8.1, as corrected: the symmetrised products with rising indices are symmetric, are independent, span
    the symmetric tensors with the coefficients N_α·T_α, and number N*. *)
Theorem proposition_8_1 (R : realFieldType) d l :
  [/\ forall I : indices d l, symmetric_tensor (symmetrised R I),
      forall c : indices d l -> R, symmetrised_sum c = 0 -> forall I, rising I -> c I = 0,
      forall T : tensor R d l, symmetric_tensor T -> T = symmetrised_sum (fun I => (orbit_size I)%:R * T I)
    & #|[set I : indices d l | rising I]| = entry_count d l].
Proof. exact: symmetrised_basis. Qed.

(** The end of Section 8.2: every symmetric tensor has symmetric rank at most (2d)^l. *)
Theorem section_8_2_rank (R : realFieldType) d l (T : tensor R d l) :
  symmetric_tensor T -> rank_at_most ((2 * d) ^ l) T.
Proof. exact: symmetric_rank_bound. Qed.
