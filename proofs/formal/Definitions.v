(** * Definitions

    This file and the statements in Theorems.v and Displays.v are all that a sceptic must read. Coq checks the rest.
    [R] is any ordered field, or any real closed field where a square root is taken; the real numbers are both.
    Coordinates are counted from 0, and [l] is the paper's order. Examples.v evaluates each definition. *)

From mathcomp Require Import all_ssreflect all_algebra.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

(** ** Tensors and networks *)

Notation vector R d := ('I_d -> R) (only parsing).
Notation indices d l := (l.-tuple 'I_d).
Notation tensor R d l := {ffun indices d l -> R}.

Section Tensors.
Variables (R : realFieldType) (d l : nat).
Implicit Types (x v : vector R d) (S T : tensor R d l).

Definition dot v x : R := \sum_j v j * x j.

(** The power v^(⊗l), and the sum of r weighted powers. *)
Definition power v : tensor R d l := [ffun I : indices d l => \prod_(i <- I) v i].
Definition power_sum r (a : 'I_r -> R) (v : 'I_r -> vector R d) : tensor R d l :=
  [ffun I => \sum_k a k * power (v k) I].

(** The inner product of two arrays, the squared Frobenius norm, and the measurement (1). *)
Definition inner S T : R := \sum_I S I * T I.
Definition norm_squared T : R := inner T T.
Definition measurement T x : R := inner T (power x).

Definition symmetric_tensor T := forall I J : indices d l, perm_eq I J -> T I = T J.

(** The symmetric rank (2) is at most r. A weight may be 0, so this includes every lower rank. *)
Definition rank_at_most r T := exists (a : 'I_r -> R) (v : 'I_r -> vector R d), T = power_sum a v.

(** The set ζ_S(r) of (8). *)
Definition unit_of_rank r T := rank_at_most r T /\ norm_squared T = 1.

(** The two-layer network (3), of width r and with the activation t^l. *)
Definition network r (a : 'I_r -> R) (w : 'I_r -> vector R d) x : R := \sum_k a k * dot (w k) x ^+ l.

(** β_I of (27): how often the coordinate j occurs in I. N_α of (30) counts the indices with the same β as I. *)
Definition exponent (I : indices d l) (j : 'I_d) : nat := count_mem j I.
Definition orbit_size (I : indices d l) : nat := #|[pred J : indices d l | perm_eq I J]|.

End Tensors.

(** N*, the number of entries that a symmetric tensor is free to choose. *)
Definition entry_count (d l : nat) : nat := 'C(d + l - 1, l).

(** ** Laws, by their moments m n = E[X^n] *)

Section Moments.
Variables (R : realFieldType) (m : nat -> R).

(** The Hankel determinant with n rows. It is the paper's D_(n-1), so that D_(-1) = 1 is [hankel 0]. *)
Definition hankel n : R := \det (\matrix_(i < n, j < n) m (i + j)%N).

(** D_0, …, D_l are positive, as they are for every density with these moments. *)
Definition nondegenerate l := m 0%N = 1 /\ forall n, (n <= l)%N -> 0 < hankel n.+1.

(** E[⟨T, X^(⊗l)⟩²] for independent coordinates, multiplied out. *)
Definition second_moment d l (T : tensor R d l) : R :=
  \sum_I \sum_J T I * T J * \prod_j m (exponent I j + exponent J j)%N.

End Moments.
