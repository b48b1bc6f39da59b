From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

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
