(** * Examples of codes and packings *)

From Coq Require Reals Lra.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions CodesDefinitions Codes CodesPacking CodesTheorems.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** The vectors (+, +, +, +, +) and (-, -, -, -, +). *)
Example pin_sign_dot : sign_dot ([ffun=> false] : signs 5) [ffun j : 'I_5 => (j < 4)%N] = - 3%:R.
Proof. by rewrite /sign_dot !big_ord_recl big_ord0 !ffunE. Qed.

(** The same two vectors are a code from the threshold 3 on. *)
Example pin_is_code t : is_code t [set [ffun=> false]; [ffun j : 'I_5 => (j < 4)%N]] <-> (t >= 3)%N.
Proof.
split => [/(_ _ _ (set21 _ _) (set22 _ _)) | large v w /set2P [] -> /set2P [] ->]; rewrite ?eqxx ?pin_sign_dot //.
  by apply; apply/eqP => /ffunP/(_ ord0); rewrite !ffunE.
by rewrite /sign_dot !big_ord_recl big_ord0 !ffunE.
Qed.

(** In dimension 1 and at the order 1, the number n alone is a packing of rank 2 exactly if n ≤ 2. *)
Example pin_is_packing (R : rcfType) n : is_packing 2 [:: [ffun=> n%:R] : tensor R 1 1] <-> (n <= 2)%N.
Proof.
set T : tensor R 1 1 := [ffun=> _].
have norm : (norm_squared T <= 2%:R ^+ 2) = (n <= 2)%N.
  rewrite /norm_squared /inner; under eq_bigr do rewrite ffunE.
  by rewrite sumr_const card_tuple card_ord -expr2 -!natrX ler_nat leq_sqr.
split => [[_ /(_ T (mem_head _ _)) [_]] | small]; first by rewrite norm.
split => // _ /[1!inE] /eqP ->; split; rewrite ?norm //.
- exists (fun k => if k == ord0 then n%:R else 0), (fun _ _ => 1); apply/ffunP => I.
  by rewrite !ffunE !big_ord_recl big_ord0 /= mul0r !addr0 big1 ?mulr1.
- by move=> I; exists n; rewrite sqrtr1 ffunE mul1r.
- by move=> _ /[1!inE] /eqP ->; rewrite eqxx.
Qed.

Section LargeCodes.
Import Reals Lra ssrnat.
Local Open Scope R_scope.

(** At d = 64 and ε = ½, the lemma gives exp 4 ≥ 5 vectors. *)
Example lemma_6_1_example : exists t (C : {set signs 64}), [/\ INR t <= / 2 * INR 64, is_code t C & #|C| = 5%N].
Proof.
apply: lemma_6_1; first lra.
by apply: Rle_trans (exp_ineq1_le _); rewrite !INR_IZR_INZ /=; lra.
Qed.

Example lemma_6_1_greedy_example : exists t (C : {set signs 64}),
  [/\ INR t <= / 2 * INR 64, is_code t C & exp (INR 64 * (/ 2) ^ 2 / 2) / 2 <= INR #|C|].
Proof. by apply: lemma_6_1_greedy; lra. Qed.

(** At d = 2^14, ln d ≤ 14, so that d/(400·ln d) ≥ 2. *)
Example proposition_2_4_example (F : rcfType) d : d = (2 ^ 14)%N ->
  exists2 Psi : seq (tensor F d 101), is_packing 2 Psi & exp (INR d * Rpower (INR 2) 0.98 / 3) <= INR (size Psi).
Proof.
move=> ->; apply: proposition_2_4; [by rewrite -[1%N]/(2 ^ 0)%N ltn_exp2l | by [] | by [] |].
rewrite INR_expn INR_two ln_pow ?INR_IZR_INZ ?[Z.of_nat _]/=; last lra.
have ln2 := ln_two_bounds; apply: (Rle_trans _ (2 ^ 50)); first lra.
apply: pow_incr; split; first lra.
by apply: (Rmult_le_reg_r (400 * (14 * ln 2))); [lra | rewrite [X in _ <= X]Rmult_assoc Rinv_l; lra].
Qed.

(** At d = 64, l = 3 and r = 4, ε is ½ and the gain is 8 - ln 8. *)
Example proposition_2_4_every_order_example (F : rcfType) :
  exists2 Psi : seq (tensor F 64 3), is_packing 4 Psi & exp (4 * (8 - ln 8)) <= INR (size Psi).
Proof.
have ln8 : ln 8 = 3 * ln 2 by rewrite (_ : 8 = 2 * 2 * 2) ?ln_mult; lra.
have := @proposition_2_4_every_order F 64 3 4 isT isT isT; rewrite 3!INR_IZR_INZ ![Z.of_nat _]/= /Rpower.
have -> : 2 * 4 = 8 by lra.
have -> : - 2 / 3 * ln 8 = - (ln 2 + ln 2) by lra.
rewrite exp_Ropp exp_plus exp_ln; last lra.
have -> : 64 * / (2 * 2) / 2 = 8 by lra.
by apply; have := ln_two_bounds; lra.
Qed.

End LargeCodes.
