(** * Definitions

    This file and the statements in Theorems.v and Displays.v are all that a sceptic must read. Coq checks the rest.
    [R] is any ordered field, or any real closed field where a square root is taken; the real numbers are both.
    Coordinates are counted from 0, and [l] is the paper's order. The examples evaluate each definition. *)

From Coq Require Reals.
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

(** ** Orthogonal polynomials, and the constants of Proposition 4.7 *)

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

(** ** Generic designs, and program (7) *)

(** The N·d entries of the design X are a zero of a nonzero polynomial over Q, whose coefficient at the exponents e
    is [c e]. There are countably many such polynomials, so under a density this has probability 0. *)
Definition algebraically_dependent (F : unitRingType) N d (X : 'I_N -> vector F d) :=
  exists K (c : {ffun 'I_N * 'I_d -> 'I_K} -> rat),
    (exists e, c e != 0) /\ \sum_e ratr (c e) * \prod_p X p.1 p.2 ^+ e p = 0.

Section RankMinimisation.
Variables (R : realFieldType) (d l N : nat) (X : 'I_N -> vector R d).
Implicit Types teacher T : tensor R d l.

(** T meets the constraints of (7), for the labels (6) of the teacher. *)
Definition fits_labels teacher T := forall i, measurement T (X i) = measurement teacher (X i).

(** T solves (7): it fits, and no tensor that fits has a lower rank. As in (2), ranks start at 1. *)
Definition minimises_rank teacher T :=
  fits_labels teacher T /\
  forall s T', (0 < s)%N -> fits_labels teacher T' -> rank_at_most s T' -> rank_at_most s T.

(** The empirical risk of Section 2.1. *)
Definition empirical_risk teacher T : R := N%:R^-1 * \sum_i (measurement teacher (X i) - measurement T (X i)) ^+ 2.

End RankMinimisation.

(** ** Nets *)

Section Nets.
Variables (R : realFieldType) (X : Type) (dist : X -> X -> R).

(** Definition 4.1: the m points c k lie in A, and every point of A is within eps of one of them. *)
Definition is_net (A : X -> Prop) eps m (c : 'I_m -> X) :=
  (forall k, A (c k)) /\ forall x, A x -> exists k, dist x (c k) <= eps.

(** A has an eps-net of at most n points: its covering number is at most n. *)
Definition has_net A eps n := exists m (c : 'I_m -> X), (m <= n)%N /\ is_net A eps c.

(** All that a union bound asks of a probability P. The outer measure of a probability has it on all sets. *)
Definition monotone_subadditive (P : (X -> Prop) -> R) :=
  [/\ P (fun _ => False) = 0, forall A B : X -> Prop, (forall x, A x -> B x) -> P A <= P B
    & forall A B, P (fun x => A x \/ B x) <= P A + P B].

End Nets.

Section Norms.
Variables (R : rcfType) (d l N : nat).

(** ‖T‖_F, and ‖S − T‖_F. *)
Definition frobenius_norm (T : tensor R d l) : R := Num.sqrt (norm_squared T).
Definition frobenius_distance (S T : tensor R d l) : R := frobenius_norm (S - T).

(** max_i |⟨T, X_i^(⊗l)⟩| and max_i ‖X_i‖₂, over N inputs. *)
Definition largest_measurement (T : tensor R d l) (X : 'I_N -> vector R d) : R :=
  \big[Num.max/0]_i `|measurement T (X i)|.
Definition largest_length (X : 'I_N -> vector R d) : R := \big[Num.max/0]_i Num.sqrt (dot (X i) (X i)).

End Norms.

(** ** Codes and packings *)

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

(** ** The experiment of Theorem 2.5 *)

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
