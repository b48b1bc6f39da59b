(** * The packing of Proposition 2.4, and the experiment of Theorem 2.5 *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions CodesDefinitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** The tensor T_S of Section 6: the sum of the powers of the unit vectors v/√d, over the v in S. *)
Definition unit_signs (R : rcfType) d (v : signs d) : vector R d := fun j => (-1) ^+ v j / Num.sqrt d%:R.
Definition packing_tensor (R : rcfType) d l (S : {set signs d}) : tensor R d l :=
  \sum_(v in S) power l (unit_signs R v).

(** The subsets of r members of the code C. The paper's Ψ is the set of their tensors. *)
Definition subsets_of_size d r (C : {set signs d}) := [set S : {set signs d} | S \subset C & #|S| == r].

(** The labels Y_1, …, Y_N of T on a design with the integer rows X_1, …, X_N. *)
Definition integer_labels (R : realFieldType) d l N (X : 'I_N -> vector int d) (T : tensor R d l) : {ffun 'I_N -> R} :=
  [ffun i => measurement T (fun j => (X i j)%:~R)].

(** For how many members of Ψ an estimator, given the labels, returns another tensor. *)
Definition error_count (R : rcfType) d l r C N X (estimator : {ffun 'I_N -> R} -> tensor R d l) : nat :=
  #|[set S in subsets_of_size r C | estimator (integer_labels X (packing_tensor R l S)) != packing_tensor R l S]|.
