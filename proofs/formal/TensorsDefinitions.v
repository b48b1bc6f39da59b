From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** CP rank *)

Section CPRank.
Variables (R : realFieldType) (d l : nat).

(** The outer product v_1 ⊗ … ⊗ v_l. *)
Definition outer (v : 'I_l -> vector R d) : tensor R d l := [ffun I : indices d l => \prod_p v p (tnth I p)].

(** Definition 4.2: the CP rank is at most r. A factor may be 0, so this includes every lower rank. *)
Definition cp_rank_at_most r (T : tensor R d l) := exists v : 'I_r -> 'I_l -> vector R d, T = \sum_k outer (v k).

(** The set ζ_CP(r) of (9). *)
Definition unit_of_cp_rank r (T : tensor R d l) := cp_rank_at_most r T /\ norm_squared T = 1.

End CPRank.
