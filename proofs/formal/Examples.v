(** * Examples *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Example pin_entry_count : entry_count 3 2 = 6%N.
Proof. by []. Qed.
