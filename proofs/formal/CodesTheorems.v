(** * Lemma 6.1 and Proposition 2.4 *)

From Coq Require Reals.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions CodesDefinitions Codes CodesPacking.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** The sizes are compared in Coq's real numbers R: [INR n] is the natural number n, and [Rpower x y] is x^y. *)
Section SizesOfPackings.
Import Reals ssrnat.
Local Open Scope R_scope.

(** Lemma 6.1 with c = 1/4, at every d: there are N = ⌊exp(dε²/4)⌋ sign vectors, or any fewer, with |⟨v, w⟩| ≤ εd. *)
Theorem lemma_6_1 (d N : nat) (eps : R) : 0 < eps <= 1 -> INR N <= exp (INR d * eps ^ 2 / 4) ->
  exists t (C : {set signs d}), [/\ INR t <= eps * INR d, is_code t C & #|C| = N].
Proof. exact: code_of_size. Qed.

(** There are even ½·exp(dε²/2) of them. *)
Theorem lemma_6_1_greedy (d : nat) (eps : R) : 0 < eps <= 1 ->
  exists t (C : {set signs d}), [/\ INR t <= eps * INR d, is_code t C & exp (INR d * eps ^ 2 / 2) / 2 <= INR #|C|].
Proof. exact: large_code_exists. Qed.

(** Proposition 2.4: for l ≥ 101 and r ≤ (d / (400·ln d))^50, there is a packing of at least exp(d·r^0.98/3) tensors. *)
Theorem proposition_2_4 (F : rcfType) (d l r : nat) :
  (2 <= d)%N -> (101 <= l)%N -> (1 <= r)%N -> INR r <= (INR d / (400 * ln (INR d))) ^ 50 ->
  exists2 Psi : seq (tensor F d l), is_packing r Psi & exp (INR d * Rpower (INR r) 0.98 / 3) <= INR (size Psi).
Proof. by move=> d_ge2 /ltnW; apply: packing_at_high_order. Qed.

(** At every order, log |Ψ| ≥ r·(dε²/2 - ln 2r) with ε = (2r)^(-1/l), if that is not negative. *)
Theorem proposition_2_4_every_order (F : rcfType) (d l r : nat) : (1 <= d)%N -> (1 <= l)%N -> (1 <= r)%N ->
  let gain := INR d * Rpower (2 * INR r) (- 2 / INR l) / 2 - ln (2 * INR r) in 0 <= gain ->
  exists2 Psi : seq (tensor F d l), is_packing r Psi & exp (INR r * gain) <= INR (size Psi).
Proof. exact: packing_at_every_order. Qed.

End SizesOfPackings.
