(** * The rates in Section 4.3

    Here exp and log are needed, so the numbers are Coq's reals, and [Rpower x y] is x^y = exp(y·log x). Every
    identity is then one between exponents. The bound tends to 0 because log L grows more slowly than any
    multiple of L = log(1/eps). The sizes r, l and d may be any positive reals. *)

From Coq Require Import Reals Lra ssreflect.
Local Open Scope R_scope.

Lemma exp_keeps_order x y : x <= y -> exp x <= exp y.
Proof. by case=> [/exp_increasing | ->]; lra. Qed.

Lemma ln_of_ratio x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. by move=> x_gt0 y_gt0; rewrite ln_mult ?ln_Rinv //; apply: Rinv_0_lt_compat. Qed.

Lemma ln_of_reciprocal x : 0 < x -> ln (1 / x) = - ln x.
Proof. by move=> x_gt0; rewrite ln_of_ratio ?ln_1; lra. Qed.

Lemma level_gt0 eps : 0 < eps < 1 -> 0 < ln (1 / eps).
Proof.
move=> [eps_gt0 eps_lt1]; rewrite ln_of_reciprocal //.
by have := ln_increasing _ _ eps_gt0 eps_lt1; rewrite ln_1; lra.
Qed.

Lemma threshold_gt0 eps : 0 < eps < 1 -> 0 < 2 * eps * ln (1 / eps).
Proof. by move=> eps_range; have := level_gt0 _ eps_range; nra. Qed.

Lemma exp_to_the x n : exp x ^ n = exp (INR n * x).
Proof. by rewrite -Rpower_pow /Rpower ?ln_exp //; apply: exp_pos. Qed.

(** ** The size of the net, multiplied out *)

Lemma net_bound_multiplied_out (r l d : nat) C eps : 0 < eps ->
  exp (2 * INR r * INR l * INR d * ln (2 / eps) + 2 * C * INR r * INR l ^ 2 * INR d * ln (INR d)) =
  (2 / eps) ^ (2 * r * l * d) * Rpower (INR d) (C * INR l ^ 2 * INR d) ^ (2 * r).
Proof.
move=> eps_gt0; rewrite -(Rpower_pow _ (2 / eps)); first by apply: Rdiv_lt_0_compat; lra.
by rewrite /Rpower exp_to_the -exp_plus !mult_INR; congr exp; rewrite /=; ring.
Qed.

(** ** Small balls *)

(** The root of a second moment is at least Xi, if the moment is at least Xi and Xi ≤ 1. *)
Lemma small_ball_bound (N : nat) l C Xi moment t p :
  0 < l -> 0 < C -> 0 < Xi <= 1 -> Xi <= moment -> 0 < t ->
  0 <= p <= C * l * Rpower (t / sqrt moment) (1 / l) ->
  p ^ N <= (C * l / Rpower Xi (1 / l) * Rpower t (1 / l)) ^ N.
Proof.
move=> l_gt0 C_gt0 Xi_range large t_gt0 [p_ge0 cited]; apply: pow_incr; split=> //.
have root_large : Xi <= sqrt moment by rewrite -(sqrt_square Xi); [lra | apply: sqrt_le_1_alt; nra].
have logs : ln Xi <= ln (sqrt moment).
  by case: root_large => [less | <-]; [left; apply: ln_increasing | ]; lra.
apply: Rle_trans cited _; rewrite /Rpower ln_of_ratio //; first lra.
rewrite [C * l / _]/Rdiv (Rmult_assoc (C * l)) -exp_Ropp -exp_plus.
apply: Rmult_le_compat_l; first nra.
by apply: exp_keeps_order; have := Rdiv_lt_0_compat 1 l Rlt_0_1 l_gt0; nra.
Qed.

(** The right side of (11), as one exponential. *)
Lemma small_ball_exponential (N : nat) l factor eps : 0 < l -> 0 < factor -> 0 < eps < 1 ->
  (factor * Rpower (2 * eps * ln (1 / eps)) (1 / l)) ^ N =
  exp (- (INR N / l * ln (1 / (2 * eps))) + INR N / l * ln (ln (1 / eps)) + INR N * ln factor).
Proof.
move=> l_gt0 factor_gt0 eps_range; have L_gt0 := level_gt0 _ eps_range.
have twice_gt0 : 0 < 2 * eps by lra.
rewrite -{1}(exp_ln factor) // /Rpower -exp_plus exp_to_the (ln_mult (2 * eps)) // (ln_of_reciprocal (2 * eps)) //.
by congr exp; field; lra.
Qed.

(** Multiply the bound on the net's size by the bound on each of its events. *)
Lemma union_bound_exponential (N : nat) l C Xi eps log_size size p tail :
  0 < l -> 0 < C -> 0 < eps < 1 -> 0 <= size <= exp log_size ->
  0 <= p <= (C * l / Rpower Xi (1 / l) * Rpower (2 * eps * ln (1 / eps)) (1 / l)) ^ N ->
  size * p + tail <=
  exp (log_size - INR N / l * ln (1 / (2 * eps)) + INR N / l * ln (ln (1 / eps))
       + INR N * ln (C * l / Rpower Xi (1 / l))) + tail.
Proof.
move=> l_gt0 C_gt0 eps_range [size_ge0 few]; rewrite small_ball_exponential //.
  by apply: Rdiv_lt_0_compat; [nra | apply: exp_pos].
move=> [p_ge0 rare]; apply: Rplus_le_compat_r.
apply: Rle_trans (Rmult_le_compat _ _ _ _ size_ge0 p_ge0 few rare) _.
by rewrite -exp_plus; apply: exp_keeps_order; lra.
Qed.

(** ** The limit *)

(** Collect the multiples of log eps; [A] and [B] stand for the terms without eps. *)
Lemma powers_of_eps_collected r l d C A B : 0 < l ->
  let N := C * r * d in
  exists2 K, 0 < K & forall eps, 0 < eps < 1 ->
    exp (2 * r * l * d * ln (2 / eps) + A - N / l * ln (1 / (2 * eps)) + N / l * ln (ln (1 / eps)) + B) =
    Rpower eps ((C / l - 2 * l) * r * d) * Rpower (ln (1 / eps)) (N / l) * K.
Proof.
move=> l_gt0 N; exists (exp ((2 * r * l * d + N / l) * ln 2 + A + B)); first exact: exp_pos.
move=> eps [eps_gt0 _]; rewrite /Rpower -!exp_plus; congr exp.
rewrite (ln_of_reciprocal (2 * eps)) ?(ln_of_ratio 2) ?(ln_mult 2); try lra.
by rewrite /N; field; lra.
Qed.

(** The logarithm lies below its tangent at c. *)
Lemma ln_below_tangent c x : 0 < c -> 0 < x -> ln x <= ln c + x / c - 1.
Proof.
move=> c_gt0 x_gt0; have := exp_ineq1_le (ln (x / c)).
by rewrite exp_ln ?ln_of_ratio //; [apply: Rdiv_lt_0_compat | lra].
Qed.

(** With the tangent at 2b/a, the term b·log L takes only half of a·L. *)
Lemma power_beats_logarithm a b K delta : 0 < a -> 0 < b -> 0 < K -> 0 < delta ->
  exists2 eps0, 0 < eps0 & forall eps, 0 < eps < eps0 -> Rpower eps a * Rpower (ln (1 / eps)) b * K < delta.
Proof.
move=> a_gt0 b_gt0 K_gt0 delta_gt0; pose c := 2 * b / a.
have c_gt0 : 0 < c by apply: Rdiv_lt_0_compat; lra.
pose M := 2 * (b * ln c + ln K - ln delta) / a.
exists (exp (- Rmax M 0)) => [|eps [eps_gt0 small]]; first exact: exp_pos.
have [L_gt0 L_large] : 0 < - ln eps /\ M < - ln eps.
  by have := ln_increasing _ _ eps_gt0 small; rewrite ln_exp; move: (Rmax_l M 0) (Rmax_r M 0); lra.
rewrite ln_of_reciprocal // -(exp_ln K) // -(exp_ln delta) // /Rpower -!exp_plus; apply: exp_increasing.
have tangent := Rmult_le_compat_l b _ _ (Rlt_le _ _ b_gt0) (ln_below_tangent _ _ c_gt0 L_gt0).
have half : b * (- ln eps / c) = a * - ln eps / 2 by rewrite /c; field; lra.
have threshold : a * M = 2 * (b * ln c + ln K - ln delta) by rewrite /M; field; lra.
by have := Rmult_lt_compat_l a _ _ a_gt0 L_large; lra.
Qed.

(** C > 2l² makes the power of eps positive. *)
Lemma covering_bound_vanishes r l d C K delta : 0 < r -> 0 < l -> 0 < d -> 2 * l ^ 2 < C -> 0 < K -> 0 < delta ->
  exists2 eps0, 0 < eps0 & forall eps, 0 < eps < eps0 ->
    Rpower eps ((C / l - 2 * l) * r * d) * Rpower (ln (1 / eps)) (C * r * d / l) * K < delta.
Proof.
move=> r_gt0 l_gt0 d_gt0 C_large; apply: power_beats_logarithm.
  have -> : C / l - 2 * l = (C - 2 * l ^ 2) / l by field; lra.
  by do 2!apply: Rmult_lt_0_compat => //; apply: Rdiv_lt_0_compat; lra.
by apply: Rdiv_lt_0_compat => //; do 2!apply: Rmult_lt_0_compat => //; nra.
Qed.
