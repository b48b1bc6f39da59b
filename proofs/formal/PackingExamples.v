(** * Examples for Theorem 2.5 *)

From Coq Require Reals Lra.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics CodesDefinitions PackingDefinitions Codes CodesPacking Entropy.
From Verify Require Import PackingTheorems.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** The tensor (1, 2)^(⊗2) on the row (3, 1). *)
Example pin_integer_labels :
  integer_labels (fun (_ : 'I_1) (j : 'I_2) => 3%:Z - 2%:Z * j%:Z) (power 2 (fun j => j.+1%:R : rat)) ord0 = 25%:R.
Proof. by rewrite ffunE /measurement inner_power /dot !big_ord_recl big_ord0; apply/eqP. Qed.

(** Of the tensors 0, 1, 2, 3 and 4, in dimension 1 and on the row (1), squaring the label finds only 0 and 1. *)
Example pin_error_count :
  error_count (fun (_ _ : 'I_1) => 1) [seq power 1 (fun=> n%:R : rat) | n <- iota 0 5]
    (fun y => power 1 (fun=> y ord0 ^+ 2)) = 3%N.
Proof.
have same (a b : rat) : (power 1 (fun _ : 'I_1 => a) == power 1 (fun=> b)) = (a == b).
  by apply/eqP/eqP => [/ffunP/(_ [tuple ord0]) | -> //]; rewrite 2!ffunE 2!big_seq1.
rewrite /error_count count_map (@eq_count _ _ (fun n => n ^ 2 != n)%N) // => n /=.
by rewrite same ffunE /measurement inner_power /dot big_ord1 mulr1 expr1 -natrX eqr_nat.
Qed.

Section FewSamples.
Import Reals Lra ssrnat.
Local Open Scope R_scope.

(** Eight outcomes are a law if each has the mass 1/8, and with no other equal masses. *)
Example pin_finite_law c : finite_law (fun _ : 'I_8 => c) <-> c = 1 / 8.
Proof. by rewrite /finite_law !big_ord_recl big_ord0; split => [[_] | ->]; last split => [_ |]; lra. Qed.

Example chance_among_eight (A : eqType) (f : nat -> A) a :
  chance (fun _ : 'I_8 => / 8) (fun w => f w) a = INR (count (fun n => f n == a) (iota 0 8)) / 8.
Proof.
rewrite /chance -(big_mkord (fun n => f n == a) (fun=> / 8)) -big_filter real_sum_const.
by rewrite size_filter.
Qed.

(** A uniform number from 0 to 7 is below 3 with the chance 3/8. It has 3 bits, and 2 once its parity is known. *)
Example pin_chance : chance (fun _ : 'I_8 => / 8) (fun w => (w < 3)%N) true = 3 / 8.
Proof. by rewrite (chance_among_eight (fun n => (n < 3)%N)) /=; lra. Qed.

Example pin_entropy : entropy (fun _ : 'I_8 => / 8) (fun w => w : nat) / ln 2 = 3.
Proof.
have law : finite_law (fun _ : 'I_8 => / 8) by apply/pin_finite_law; lra.
rewrite (entropy_of_uniform law (n := 2 ^ 3)) => [|[n small]].
  by rewrite ln_pow /=; [field; have := ln_two_bounds | ]; lra.
rewrite (chance_among_eight (fun n => n)) [nat_of_ord _]/=.
by move: small; do 8?[case: n => [|n]; first by move=> /= _; field].
Qed.

Example pin_entropy_given : entropy_given (fun _ : 'I_8 => / 8) (fun w => w : nat) (fun w => odd w) / ln 2 = 2.
Proof.
rewrite /entropy_given (eq_bigr (fun=> / 8 * - ln (/ (2 * 2)))) => [|[n small] _].
  by rewrite !big_ord_recl big_ord0 ln_Rinv ?ln_mult; [field; have := ln_two_bounds | ..]; lra.
rewrite (chance_among_eight odd) (chance_among_eight (fun n => (n, odd n))) [nat_of_ord _]/=; congr (_ * - ln _).
by move: small; do 8?[case: n => [|n]; first by move=> /= _; field].
Qed.

(** At d = 128, l = 3 and r = 4, ε is ½ and ln |Ψ| ≥ 4·(16 - 3·ln 2). One row of ones is too few. *)
Example gain_at_order_three : INR 128 * Rpower (2 * INR 4) (- 2 / INR 3) / 2 - ln (2 * INR 4) = 16 - 3 * ln 2.
Proof.
rewrite 3!INR_IZR_INZ ![Z.of_nat _]/= /Rpower.
have -> : ln (2 * 4) = 3 * ln 2 by rewrite (_ : 4 = 2 * 2) ?ln_mult; lra.
have -> : - 2 / 3 * (3 * ln 2) = - (ln 2 + ln 2) by lra.
by rewrite exp_Ropp exp_plus exp_ln; lra.
Qed.

Example one_row_is_too_few :
  INR 1 * ln (3 * INR 4 * (INR 1 * INR 128) ^ 3) + ln (1 / (1 - / 2)) <= INR 4 * (16 - 3 * ln 2).
Proof.
rewrite !INR_IZR_INZ ![Z.of_nat _]/= (_ : 1 / (1 - / 2) = 2); last field.
have : ln (3 * 4 * (1 * 128) ^ 3) <= ln (2 ^ 25) by apply: ln_monotone; lra.
by rewrite ln_pow ?INR_IZR_INZ ?[Z.of_nat _]/=; have := ln_two_bounds; lra.
Qed.

Example theorem_2_5_every_order_example (F : rcfType) : exists2 Psi : seq (tensor F 128 3),
  is_packing 4 Psi /\ exp (INR 4 * (16 - 3 * ln 2)) <= INR (size Psi) &
  forall estimator, / 2 * INR (size Psi) <= INR (error_count (fun (_ : 'I_1) _ => Posz 1) Psi estimator).
Proof.
have := @theorem_2_5_every_order F 128 3 4 isT isT isT; rewrite gain_at_order_three.
case=> [|Psi [packing large errs]]; first by have := ln_two_bounds; lra.
by exists Psi => // estimator; apply: errs one_row_is_too_few => //; lra.
Qed.

Example theorem_2_5_any_packing_example (F : rcfType) : exists2 Psi : seq (tensor F 128 3), is_packing 4 Psi &
  forall estimator, / 2 * INR (size Psi) <= INR (error_count (fun (_ : 'I_1) _ => Posz 1) Psi estimator).
Proof.
have [Psi [packing /(ln_monotone (exp_pos _)) large] _] := theorem_2_5_every_order_example F.
exists Psi => // estimator; apply: (theorem_2_5_any_packing (B := 1)) packing _ _ _ => //; first lra.
by apply: Rle_trans large; rewrite ln_exp; apply: one_row_is_too_few.
Qed.

Example theorem_2_5_count_example (F : rcfType) : exists2 Psi : seq (tensor F 128 3),
  exp (INR 4 * (16 - 3 * ln 2)) <= INR (size Psi) & forall estimator,
  (size Psi <= error_count (fun (_ : 'I_1) _ => Posz 1) Psi estimator + (2 * 4 * (1 * 128) ^ 3 + 1) ^ 1)%N.
Proof.
have [Psi [packing large] _] := theorem_2_5_every_order_example F.
by exists Psi; last by move=> estimator; apply: (theorem_2_5_count _ _ packing).
Qed.

(** At d = 2^14, l = 101 and r = 2, three rows of ones are too few. *)
Example theorem_2_5_example (F : rcfType) d : d = (2 ^ 14)%N -> exists2 Psi : seq (tensor F d 101),
  is_packing 2 Psi /\ exp (INR d * Rpower (INR 2) 0.98 / 3) <= INR (size Psi) &
  forall estimator, / 2 * INR (size Psi) <= INR (error_count (fun (_ : 'I_3) _ => Posz 1) Psi estimator).
Proof.
move=> /(congr1 INR); rewrite INR_expn INR_two => dimension; have ln2 := ln_two_bounds.
have log_d : ln (INR d) = 14 * ln 2 by rewrite dimension ln_pow /=; lra.
have d_ge2 : (2 <= d)%N by apply/INR_leq; rewrite INR_two; lra.
have [|Psi [packing large errs]] := @theorem_2_5 F d 101 2 d_ge2 isT isT.
  rewrite log_d INR_two; apply: (Rle_trans _ (2 ^ 50)); first lra.
  apply: pow_incr; split; first lra.
  by apply: (Rmult_le_reg_r (400 * (14 * ln 2))); [lra | rewrite (Rmult_assoc (INR d)) Rinv_l; lra].
rewrite INR_two in large errs; exists Psi => // estimator; apply: (errs 1%N) => //; first lra.
have : Rpower 2 0 <= Rpower 2 0.98 by apply: Rle_Rpower; lra.
have : ln (3 * 2) <= ln (2 * 2 * 2) by apply: ln_monotone; lra.
rewrite Rmult_1_l (_ : 1 / (1 - / 2) = 2); last field.
rewrite (ln_mult _ (_ ^ _)) ?ln_pow ?log_d; [|lra | lra | apply: pow_lt; lra].
by rewrite dimension Rpower_O ?(ln_mult (2 * 2)) ?(ln_mult 2) ?INR_IZR_INZ ?[Z.of_nat _]/=; lra.
Qed.

End FewSamples.
