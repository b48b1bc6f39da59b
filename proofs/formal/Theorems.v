(** * The paper's results *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** A network's label is the measurement of its tensor. *)
Theorem section_1_1 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) x :
  measurement (power_sum l a w) x = network l a w x.
Proof. exact: measurement_power_sum. Qed.
