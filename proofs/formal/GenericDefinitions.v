(** ** Generic designs, and program (7) *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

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
