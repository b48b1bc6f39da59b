(** ** Recovery

    "With probability one" is stated as: if recovery fails, then the design is algebraically dependent. *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics GenericDefinitions Generic.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** Theorem 2.1, from 2rd rows: every solution of (7) is the teacher, for all teachers of rank at most r at once. *)
Theorem theorem_2_1 (R : realFieldType) d l r N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  (0 < l)%N -> (0 < r)%N -> (2 * r * d <= N)%N -> rank_at_most r teacher ->
  minimises_rank X teacher T -> T != teacher -> algebraically_dependent X.
Proof.
move=> l_gt0 r_gt0 enough low solves.
exact: (dependent_of_two_fits l_gt0 enough low (minimiser_rank r_gt0 low solves) (proj1 solves)).
Qed.

(** Theorem 2.1, existence: the teacher does solve (7), as no tensor that fits has a lower rank. *)
Theorem theorem_2_1_existence (R : realFieldType) d l r s N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  (0 < l)%N -> (2 * r * d <= N)%N -> rank_at_most r teacher ->
  fits_labels X teacher T -> rank_at_most s T -> ~ rank_at_most s teacher -> algebraically_dependent X.
Proof. by move=> l_gt0; apply: dependent_of_lower_fit. Qed.

(** Theorem 2.2, from 2rd rows: two networks of width at most r that agree on the rows agree at every x. *)
Theorem theorem_2_2 (R : realFieldType) d l r N (X : 'I_N -> vector R d)
    (a b : 'I_r -> R) (v w : 'I_r -> vector R d) (x : vector R d) :
  (0 < l)%N -> (2 * r * d <= N)%N -> (forall i, network l b w (X i) = network l a v (X i)) ->
  network l b w x != network l a v x -> algebraically_dependent X.
Proof. by move=> l_gt0; apply: dependent_of_two_networks. Qed.

(** Theorem 2.3(a): from N* rows, the teacher is the only symmetric tensor with zero empirical risk. *)
Theorem theorem_2_3_a (R : realFieldType) d l N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  (0 < l)%N -> (entry_count d l <= N)%N -> symmetric_tensor teacher -> symmetric_tensor T ->
  empirical_risk X teacher T = 0 -> T != teacher -> algebraically_dependent X.
Proof. by move=> l_gt0 enough ? ? /zero_risk_iff_fits; apply: dependent_of_symmetric_fits. Qed.

(** Proposition 3.1, from 2rd rows: no unit tensor of rank at most 2r measures zero on all of them. *)
Theorem proposition_3_1 (R : realFieldType) d l r N (X : 'I_N -> vector R d) (T : tensor R d l) :
  (0 < l)%N -> (2 * r * d <= N)%N -> unit_of_rank (2 * r) T ->
  (forall i, measurement T (X i) = 0) -> algebraically_dependent X.
Proof. by move=> l_gt0 enough [low /unit_tensor_nonzero]; apply: (dependent_of_low_rank l_gt0 enough low). Qed.
