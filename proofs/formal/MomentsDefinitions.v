(** * Orthogonal polynomials, and the constants of Proposition 4.7 *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** A sum over [a : multi_index d l] runs over all α in {0, …, l}^d; [val \o a] is α with its entries as numbers. *)
Notation multi_index d l := {ffun 'I_d -> 'I_l.+1}.

(** The indices I with β_I = α. There are N_α of them, and T_α is the entry of T at one of them. *)
Definition indices_with d l (alpha : 'I_d -> nat) := [set I : indices d l | [forall j, exponent I j == alpha j]].
Definition entry_at (R : realFieldType) d l (T : tensor R d l) alpha : R :=
  if [pick I in indices_with l alpha] is Some J then T J else 0.

Section Expectations.
Variables (R : realFieldType) (m : nat -> R).

(** E[p(X)], and E[p_1(X_1) ⋯ p_d(X_d)] for independent coordinates, multiplied out into monomials. *)
Definition expectation (p : {poly R}) : R := \sum_(i < size p) p`_i * m i.
Definition joint_expectation d (p : 'I_d -> {poly R}) : R :=
  \sum_(b : multi_index d (\max_j size (p j))) (\prod_j (p j)`_(b j)) * \prod_j m (b j).

(** The determinant D_n(x) of Proposition 5.1, and h_n = D_n / D_(n-1). *)
Definition hankel_polynomial n : {poly R} :=
  \det (\matrix_(i < n.+1, j < n.+1) if (i < n)%N then (m (i + j)%N)%:P else 'X^j).
Definition hankel_ratio n : R := hankel m n.+1 / hankel m n.

(** C of (35), and B = min l!·∏ h_p / p! over the partitions of l. Each minimum starts from one of its own terms. *)
Definition moment_constant l : R :=
  \big[Num.min/hankel m 1]_(i < l.+1) hankel m i.+1 / \big[Num.max/1]_(i < l.+1) hankel m i.+1.
Definition dimension_free_constant l : R :=
  \big[Num.min/hankel_ratio l]_(p : multi_index l l | (\sum_k p k == l)%N)
    (l`!%:R * \prod_k (hankel_ratio (p k) / (p k)`!%:R)).

End Expectations.

(** P_n = D_n(x) / √(D_n·D_(n-1)), and Θ_α = E[⟨T, X^(⊗l)⟩·P_α(X)] of (23), term by term. *)
Definition orthonormal_polynomial (R : rcfType) (m : nat -> R) n : {poly R} :=
  (Num.sqrt (hankel m n.+1 * hankel m n))^-1 *: hankel_polynomial m n.
Definition orthonormal_coefficient (R : rcfType) (m : nat -> R) d l (T : tensor R d l) (alpha : 'I_d -> nat) : R :=
  \sum_I T I * joint_expectation m (fun j => 'X^(exponent I j) * orthonormal_polynomial m (alpha j)).
