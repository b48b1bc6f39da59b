(** * Codes of sign vectors *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** A vector of {±1}^d. The entry b stands for (-1)^b, so [true] is -1. *)
Notation signs d := {ffun 'I_d -> bool}.

Definition sign_dot d (v w : signs d) : int := \sum_j (-1) ^+ v j * (-1) ^+ w j.

(** Distinct members of C have |⟨v, w⟩| ≤ t. *)
Definition is_code d (t : nat) (C : {set signs d}) :=
  forall v w, v \in C -> w \in C -> v != w -> (`|sign_dot v w| <= t)%N.

(** The list Ψ is as in Proposition 2.4, but for its size: distinct tensors of rank at most r and norm at most r,
    with d^(l/2)·T integral, and at least 1 apart. *)
Definition is_packing (R : rcfType) d l r (Psi : seq (tensor R d l)) :=
  uniq Psi /\ forall T, T \in Psi ->
  [/\ rank_at_most r T, norm_squared T <= r%:R ^+ 2,
      forall I, exists z : int, Num.sqrt d%:R ^+ l * T I = z%:~R
    & forall T', T' \in Psi -> T != T' -> 1 <= norm_squared (T - T')].
