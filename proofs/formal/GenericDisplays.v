(** ** The labels, the program, and the unit tensors of low rank *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics GenericDefinitions Generic.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** (6): the labels are linear in the teacher, so T has the same labels exactly when the difference measures zero. *)
Lemma display_6 (R : realFieldType) d l N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  fits_labels X teacher T <-> forall i, measurement (T - teacher) (X i) = 0.
Proof. exact: fits_iff_difference. Qed.

(** (7): the optimal value is at most r, so a solution differs from the teacher by a tensor of rank at most 2r. *)
Lemma display_7 (R : realFieldType) d l r N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  (0 < r)%N -> rank_at_most r teacher -> minimises_rank X teacher T ->
  rank_at_most r T /\ rank_at_most (r + r) (T - teacher).
Proof. by move=> r_gt0 low /(minimiser_rank r_gt0 low) low_T; split; last apply: difference_rank_at_most. Qed.

(** (8): if another tensor of rank at most r fits, the difference over its norm n lies in ζ_S(2r) and measures zero. *)
Lemma display_8 (R : realFieldType) d l r N (X : 'I_N -> vector R d) (teacher T : tensor R d l) (n : R) :
  rank_at_most r teacher -> rank_at_most r T -> fits_labels X teacher T -> T != teacher ->
  n ^+ 2 = norm_squared (T - teacher) ->
  let D := [ffun I => (T - teacher) I / n] in unit_of_rank (2 * r) D /\ forall i, measurement D (X i) = 0.
Proof. exact: normalised_difference. Qed.
