From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics TensorsDefinitions Tensors SymmetricBasis Underdetermined.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** (1) is a definition. Two tensors give the same label exactly when their difference measures 0. *)
Lemma display_1 (R : realFieldType) d l (S T X : tensor R d l) : inner S X = inner T X <-> inner (S - T) X = 0.
Proof. exact: same_inner_difference. Qed.

(** (2) is a definition. The symmetric rank of a difference is at most the sum of the two ranks. *)
Lemma display_2 (R : realFieldType) d l r s (S T : tensor R d l) :
  rank_at_most r S -> rank_at_most s T -> rank_at_most (r + s) (S - T).
Proof. exact: rank_subadditive. Qed.

(** (3) is a definition. Each neuron measures the power of its weight vector. *)
Lemma display_3 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) x :
  network l a w x = \sum_k a k * measurement (power l (w k)) x.
Proof. exact: network_by_powers. Qed.

(** (4), as corrected: the label, multiplied out, is the measurement of the tensor (5). *)
Lemma display_4 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) x :
  let multiplied_out := \sum_(I : indices d l) \sum_k a k * \prod_(i <- I) w k i * \prod_(i <- I) x i in
  network l a w x = multiplied_out /\ multiplied_out = measurement (power_sum l a w) x.
Proof. by rewrite /= -measurement_multiplied_out measurement_power_sum. Qed.

(** (5) is symmetric, and has symmetric rank at most r. *)
Lemma display_5 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) :
  symmetric_tensor (power_sum l a w) /\ rank_at_most r (power_sum l a w).
Proof. exact: power_sum_has_rank. Qed.

(** (9) is a definition. The set contains ζ_S(r). *)
Lemma display_9 (R : realFieldType) d l r (T : tensor R d l) : (0 < l)%N -> unit_of_rank r T -> unit_of_cp_rank r T.
Proof. exact: unit_of_rank_cp. Qed.

(** (47): T(t) fits each row on which D measures 0, and its population risk is t² times the second moment of D. *)
Lemma display_47 (R : realFieldType) d l (m : nat -> R) (teacher D : tensor R d l) t :
  let T := [ffun I => teacher I + t * D I] in
  (forall x, measurement D x = 0 -> measurement T x = measurement teacher x)
  /\ second_moment m (T - teacher) = t ^+ 2 * second_moment m D.
Proof. by split=> [x unseen|]; rewrite ?risk_on_line // measurement_on_line unseen mulr0 addr0. Qed.

(** (48) is a definition. It is 1/N_α on the rearrangements of I and 0 elsewhere, and is a sum of 2^l powers. *)
Lemma display_48 (R : realFieldType) d l (I : indices d l) :
  (forall J, symmetrised R I J = if perm_eq I J then (orbit_size I)%:R^-1 else 0)
  /\ rank_at_most (2 ^ l) (symmetrised R I).
Proof. by split; [apply: symmetrised_entry | apply: symmetrised_rank]. Qed.
