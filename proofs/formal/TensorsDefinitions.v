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

(** ** The basis of the symmetric tensors *)

Section Basis.
Import mathcomp.fingroup.perm.
Variables (R : realFieldType) (d l : nat).

(** The unit vector e_i, and the symmetrised product e_(I_1) ⊙ … ⊙ e_(I_l) of (48); ['S_l] holds the permutations. *)
Definition unit_vector (i : 'I_d) : vector R d := fun j => (i == j)%:R.
Definition symmetrised (I : indices d l) : tensor R d l :=
  [ffun J => l`!%:R^-1 * \sum_(s : 'S_l) outer (fun p => unit_vector (tnth I (s p))) J].

(** I_1 ≤ … ≤ I_l, and the linear combination of the symmetrised products with such indices. *)
Definition rising (I : indices d l) : bool := sorted leq (map val I).
Definition symmetrised_sum (c : indices d l -> R) : tensor R d l :=
  [ffun J => \sum_(I | rising I) c I * symmetrised I J].

End Basis.
