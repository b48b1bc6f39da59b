(** * Theorem 2.5 *)

From Coq Require Reals.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions CodesDefinitions PackingDefinitions CodesPacking LowerBound.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** Given a design of integers of size at most B, an estimator is right on at most (2r(Bd)^l + 1)^N members of a
    packing. An estimator is any function of the labels; it comes after the design, so it may depend on that too. *)
Theorem theorem_2_5_count (F : rcfType) (d l r B N : nat) (Psi : seq (tensor F d l)) (X : 'I_N -> vector int d)
    (estimator : {ffun 'I_N -> F} -> tensor F d l) :
  (1 <= d)%N -> is_packing r Psi -> (forall i j, (`|X i j| <= B)%N) ->
  (size Psi <= error_count X Psi estimator + (2 * r * (B * d) ^ l + 1) ^ N)%N.
Proof. by move=> d_gt0 packing; apply: few_right_guesses. Qed.

Section TooFewSamples.
Import Reals ssrnat.
Local Open Scope R_scope.

(** So on any packing it errs with probability at least δ, if N·ln(3r(Bd)^l) + ln(1/(1 - δ)) ≤ ln |Ψ|. *)
Theorem theorem_2_5_any_packing (F : rcfType) (d l r B N : nat) (Psi : seq (tensor F d l)) (X : 'I_N -> vector int d)
    (estimator : {ffun 'I_N -> F} -> tensor F d l) (delta : R) :
  (1 <= d)%N -> (1 <= r)%N -> (1 <= B)%N -> is_packing r Psi -> (forall i j, (`|X i j| <= B)%N) -> 0 < delta < 1 ->
  INR N * ln (3 * INR r * (INR B * INR d) ^ l) + ln (1 / (1 - delta)) <= ln (INR (size Psi)) ->
  delta * INR (size Psi) <= INR (error_count X Psi estimator).
Proof. by move=> d_gt0 r_gt0 B_gt0 packing bounded [_]; apply: many_errors. Qed.

(** Theorem 2.5: on the Ψ of Proposition 2.4, every estimator errs with probability at least δ, on every design,
    if N·ln(3r(Bd)^l) + ln(1/(1 - δ)) ≤ d·r^0.98/3. *)
Theorem theorem_2_5 (F : rcfType) (d l r : nat) :
  (2 <= d)%N -> (101 <= l)%N -> (1 <= r)%N -> INR r <= (INR d / (400 * ln (INR d))) ^ 50 ->
  exists Psi : seq (tensor F d l), [/\ is_packing r Psi, exp (INR d * Rpower (INR r) 0.98 / 3) <= INR (size Psi) &
    forall (B N : nat) (X : 'I_N -> vector int d) (estimator : {ffun 'I_N -> F} -> tensor F d l) (delta : R),
    (1 <= B)%N -> (forall i j, (`|X i j| <= B)%N) -> 0 < delta < 1 ->
    INR N * ln (3 * INR r * (INR B * INR d) ^ l) + ln (1 / (1 - delta)) <= INR d * Rpower (INR r) 0.98 / 3 ->
    delta * INR (size Psi) <= INR (error_count X Psi estimator)].
Proof. by move=> d_ge2 /ltnW high r_gt0 low; apply/(many_errors_of_size (ltnW d_ge2) r_gt0)/packing_at_high_order. Qed.

(** The same at every order, with r·(dε²/2 - ln 2r) and ε = (2r)^(-1/l) in place of d·r^0.98/3. *)
Theorem theorem_2_5_every_order (F : rcfType) (d l r : nat) : (1 <= d)%N -> (1 <= l)%N -> (1 <= r)%N ->
  let gain := INR d * Rpower (2 * INR r) (- 2 / INR l) / 2 - ln (2 * INR r) in 0 <= gain ->
  exists Psi : seq (tensor F d l), [/\ is_packing r Psi, exp (INR r * gain) <= INR (size Psi) &
    forall (B N : nat) (X : 'I_N -> vector int d) (estimator : {ffun 'I_N -> F} -> tensor F d l) (delta : R),
    (1 <= B)%N -> (forall i j, (`|X i j| <= B)%N) -> 0 < delta < 1 ->
    INR N * ln (3 * INR r * (INR B * INR d) ^ l) + ln (1 / (1 - delta)) <= INR r * gain ->
    delta * INR (size Psi) <= INR (error_count X Psi estimator)].
Proof. by move=> d_gt0 l_gt0 r_gt0 gain room; apply/(many_errors_of_size d_gt0 r_gt0)/packing_at_every_order. Qed.

End TooFewSamples.
