(** * The experiment of Theorem 2.5 *)

From Coq Require Reals.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** The labels Y_1, …, Y_N of T on a design with the integer rows X_1, …, X_N. *)
Definition integer_labels (R : realFieldType) d l N (X : 'I_N -> vector int d) (T : tensor R d l) : {ffun 'I_N -> R} :=
  [ffun i => measurement T (fun j => (X i j)%:~R)].

(** For how many members of Ψ an estimator, given their labels, returns another tensor. *)
Definition error_count (R : realFieldType) d l N X (Psi : seq (tensor R d l)) estimator : nat :=
  count (fun T => estimator (integer_labels X T : {ffun 'I_N -> R}) != T) Psi.

(** A law gives each outcome w a positive mass p w; f and g are random variables. Logarithms are natural. *)
Section Entropies.
Import Rdefinitions Rpower.
Local Open Scope R_scope.
Variables (W : finType) (p : W -> R).
Definition finite_law := (forall w, 0 < p w) /\ \big[Rplus/0]_w p w = 1.
Definition chance (A : eqType) (f : W -> A) a := \big[Rplus/0]_(w | f w == a) p w.
Definition entropy (A : eqType) (f : W -> A) := \big[Rplus/0]_w (p w * - ln (chance f (f w))).
Definition entropy_given (A B : eqType) (f : W -> A) (g : W -> B) :=
  \big[Rplus/0]_w (p w * - ln (chance (fun w => (f w, g w)) (f w, g w) / chance g (g w))).
End Entropies.
