(** * Proposition 2.4: the size from Codes.v, and the geometry from Packing.v *)

From Coq Require Reals Lra.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Codes Packing.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** The r-subsets of a code give distinct tensors, which form a packing. *)
Lemma packing_of_code (R : rcfType) d l r t (C : {set signs d}) :
  (0 < d)%N -> is_code t C -> (2 * r * t ^ l <= d ^ l)%N ->
  exists2 Psi : seq (tensor R d l), is_packing r Psi & size Psi = 'C(#|C|, r).
Proof.
move=> d_gt0 code small; exists [seq packing_tensor R l S | S in subsets_of_size r C]; last first.
  by rewrite size_image card_subsets_of_size.
split; first exact/dinjectiveP/(packing_injective d_gt0 code small).
move=> _ /imageP [S S_in ->]; have [rank norm integral apart] := packing_geometry R d_gt0 code small S_in.
split => // _ /imageP [S' S'_in ->] distinct; apply: apart S'_in _.
by apply: contraNneq distinct => ->.
Qed.

Section Size.
Import Reals Lra ssrnat.
Local Open Scope R_scope.
Variables (F : rcfType) (d l r : nat).

Lemma packing_at_every_order : (0 < d)%N -> (0 < l)%N -> (0 < r)%N ->
  let gain := INR d * Rpower (2 * INR r) (- 2 / INR l) / 2 - ln (2 * INR r) in 0 <= gain ->
  exists2 Psi : seq (tensor F d l), is_packing r Psi & exp (INR r * gain) <= INR (size Psi).
Proof.
move=> d_gt0 l_gt0 r_gt0 gain /(code_with_many_subsets l_gt0 r_gt0) [t [C [small code large]]].
by have [Psi packing count] := packing_of_code F d_gt0 code small; exists Psi; rewrite ?count.
Qed.

Lemma packing_at_high_order : (2 <= d)%N -> (100 <= l)%N -> (0 < r)%N -> INR r <= (INR d / (400 * ln (INR d))) ^ 50 ->
  exists2 Psi : seq (tensor F d l), is_packing r Psi & exp (INR d * Rpower (INR r) 0.98 / 3) <= INR (size Psi).
Proof.
move=> d_ge2 high r_gt0 low; have /INR_leq := d_ge2; rewrite INR_two => two.
have [t [C [small code large]]] := code_at_high_order high r_gt0 (rank_low_enough two (INR_at_least_one r_gt0) low).
by have [Psi packing count] := packing_of_code F (ltnW d_ge2) code small; exists Psi; rewrite ?count.
Qed.

End Size.
