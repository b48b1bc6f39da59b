(** * The paper's displays *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** (1): the measurement of a power is a power of the inner product. *)
Lemma display_1 (R : realFieldType) d l (v x : vector R d) : measurement (power l v) x = dot v x ^+ l.
Proof. exact: inner_power. Qed.
