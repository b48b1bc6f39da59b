(** * Large codes exist: Lemma 6.1, and the size in Proposition 2.4

    Chernoff's bound shows that a sign vector is close to a share of at most 2·exp(-dε²/2) of the cube, so greedy choice
    gives ½·exp(dε²/2) vectors. With ε = (2r)^(-1/l), their r-subsets are as many as Proposition 2.4 needs.
    The numbers here are Coq's reals, and [INR n] is the natural number n among them. *)

From Coq Require Import Reals Lra.
From mathcomp Require Import all_ssreflect.
From Verify Require Import Definitions CodesCounting.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Local Open Scope R_scope.

(** ** Natural numbers among the reals *)

Lemma INR_leq m n : (m <= n)%N <-> INR m <= INR n.
Proof. by split => [/leP/le_INR | /INR_le/leP]. Qed.

Lemma INR_muln m n : INR (m * n) = INR m * INR n.
Proof. exact: mult_INR. Qed.

Lemma INR_expn m n : INR (expn m n) = INR m ^ n.
Proof. by elim: n => // n IH; rewrite expnS INR_muln IH. Qed.

Lemma INR_two : INR 2 = 2.
Proof. by rewrite /=; lra. Qed.

Lemma INR_at_least_one n : (0 < n)%N -> 1 <= INR n.
Proof. by move/INR_leq. Qed.

Lemma natural_floor x : 0 <= x -> exists k, INR k <= x < INR k + 1.
Proof.
move=> x_ge0; have [above _] := archimed x.
have /IZN [n ceiling] : Z.le 0 (up x) by apply: le_IZR; lra.
move: above; rewrite {}ceiling -INR_IZR_INZ; elim: n => [/= | n IH]; first lra.
by rewrite S_INR; have [/IH // | ] := Rlt_le_dec x (INR n); exists n.
Qed.

(** ** The exponential function *)

Lemma exp_monotone x y : x <= y -> exp x <= exp y.
Proof. by case=> [/exp_increasing | ->]; lra. Qed.

Lemma ln_monotone x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. by move=> x_gt0 [/(ln_increasing _ _ x_gt0) | ->]; lra. Qed.

Lemma exp_power x n : exp x ^ n = exp (INR n * x).
Proof. by rewrite -Rpower_pow /Rpower ?ln_exp //; apply: exp_pos. Qed.

Lemma ln_two_bounds : / 2 < ln 2 <= 1.
Proof. by have := ln_lt_2; have := exp_ineq1_le (ln 2); rewrite exp_ln; lra. Qed.

Lemma rises_from_zero f f' s :
  (forall x, derivable_pt_lim f x (f' x)) -> (forall x, 0 < x -> 0 <= f' x) -> 0 <= s -> f 0 <= f s.
Proof.
move=> derivative rising [s_gt0 | <-]; last lra.
by have [x [mean_value [/rising slope _]]] := MVT_cor2 f f' 0 s s_gt0 (fun x _ => derivative x); nra.
Qed.

(** The difference has the derivative s·sinh s. *)
Lemma sinh_at_most s : 0 <= s -> sinh s <= s * cosh s.
Proof.
move=> s_ge0; suff : 0 * cosh 0 - sinh 0 <= s * cosh s - sinh s by rewrite sinh_0; lra.
apply: (@rises_from_zero (fun x => x * cosh x - sinh x) (fun x => 1 * cosh x + x * sinh x - cosh x)) => // x.
  apply: derivable_pt_lim_minus (derivable_pt_lim_sinh x).
  exact: derivable_pt_lim_mult (derivable_pt_lim_id x) (derivable_pt_lim_cosh x).
by move=> x_gt0; have := sinh_lt _ _ x_gt0; rewrite sinh_0; nra.
Qed.

(** The difference s²/2 - ln cosh s has the derivative s - tanh s. *)
Lemma cosh_at_most s : 0 <= s -> cosh s <= exp (s ^ 2 / 2).
Proof.
have cosh_gt0 x : 0 < cosh x by have := exp_pos x; have := exp_pos (- x); rewrite /cosh; lra.
move=> s_ge0; rewrite -(exp_ln _ (cosh_gt0 s)); apply: exp_monotone.
suff : 0 ^ 2 - 2 * ln (cosh 0) <= s ^ 2 - 2 * ln (cosh s) by rewrite cosh_0 ln_1; lra.
apply: (@rises_from_zero (fun x => x ^ 2 - 2 * ln (cosh x))
                         (fun x => INR 2 * x ^ 1 - 2 * (/ cosh x * sinh x))) => // x.
  apply: derivable_pt_lim_minus (derivable_pt_lim_pow x 2) _; apply: derivable_pt_lim_scal.
  exact: derivable_pt_lim_comp (derivable_pt_lim_cosh x) (derivable_pt_lim_ln _ (cosh_gt0 x)).
move=> /Rlt_le/sinh_at_most below; have positive := cosh_gt0 x.
suff : / cosh x * sinh x <= x by rewrite /=; lra.
by apply: (Rmult_le_reg_l (cosh x)) => //; rewrite -Rmult_assoc Rinv_r; lra.
Qed.

(** ** Chernoff's bound *)

(** Markov's inequality for exp(s·⟨v, w⟩), one coordinate at a time. *)
Lemma ball_size_markov s d k : 0 <= s -> INR (ball_size d k) <= (2 * cosh s) ^ d * exp (s * (2 * INR k - INR d)).
Proof.
move=> s_ge0; have -> : 2 * cosh s = exp s + exp (- s) by rewrite /cosh; lra.
elim: d k => [|d IH] k.
  by rewrite ball_size_no_places /=; have := exp_ineq1_le (s * (2 * INR k - 0)); have := pos_INR k; nra.
set M := exp s + exp (- s) in IH *.
have -> : M ^ d.+1 * exp (s * (2 * INR k - INR d.+1)) =
          M ^ d * exp (s * (2 * INR k - INR d)) + M ^ d * exp (s * (2 * (INR k - 1) - INR d)).
  rewrite -tech_pow_Rmult (Rmult_comm M) Rmult_assoc -Rmult_plus_distr_l Rmult_plus_distr_r -!exp_plus S_INR.
  by congr (_ * (exp _ + exp _)); ring.
case: k => [|k].
  have M_ge0 : 0 <= M ^ d by apply: pow_le; have := exp_pos s; have := exp_pos (- s); rewrite /M; lra.
  by have := IH 0%N; have := exp_pos (s * (2 * (INR 0 - 1) - INR d)); rewrite !ball_size_centre; nra.
rewrite ball_size_pascal plus_INR; apply: Rplus_le_compat (IH _) _.
by have -> : INR k.+1 - 1 = INR k by rewrite S_INR; ring.
Qed.

Lemma ball_size_chernoff d k eps :
  0 <= eps -> eps * INR d <= INR d - 2 * INR k -> INR (ball_size d k) * exp (INR d * eps ^ 2 / 2) <= 2 ^ d.
Proof.
move=> eps_ge0 far; set X := INR d * eps ^ 2 / 2.
have moment : (2 * cosh eps) ^ d <= 2 ^ d * exp X.
  rewrite /X /Rdiv Rmult_assoc -exp_power -Rpow_mult_distr; apply: pow_incr.
  by have := cosh_at_most eps_ge0; have := exp_pos eps; have := exp_pos (- eps); rewrite /cosh /Rdiv; lra.
set E := exp (eps * (2 * INR k - INR d)).
have markov : INR (ball_size d k) <= 2 ^ d * exp X * E.
  by apply: Rle_trans (ball_size_markov d k eps_ge0) _; apply: Rmult_le_compat_r moment; apply/Rlt_le/exp_pos.
have cancels : exp X * E * exp X <= 1 by rewrite -!exp_plus -exp_0; apply: exp_monotone; rewrite /X; nra.
apply: Rle_trans (Rmult_le_compat_r _ _ _ (Rlt_le _ _ (exp_pos X)) markov) _.
by have := pow_lt 2 d Rlt_0_2; nra.
Qed.

(** ** Lemma 6.1 *)

Lemma large_code_exists d eps : 0 < eps <= 1 ->
  exists t (C : {set signs d}), [/\ INR t <= eps * INR d, is_code t C & exp (INR d * eps ^ 2 / 2) / 2 <= INR #|C|].
Proof.
move=> range; have d_ge0 := pos_INR d.
have [|k floor] := @natural_floor ((INR d - eps * INR d) / 2); first nra.
have [C code /INR_leq] := greedy_code d k; rewrite INR_expn !INR_muln INR_two => large.
exists (d - 2 * k.+1)%N, C; split => //.
  have [/leP fits | /ltnW/eqP -> /=] := leqP (2 * k.+1) d; last nra.
  by rewrite minus_INR // INR_muln INR_two S_INR; lra.
have small : INR (ball_size d k) * exp (INR d * eps ^ 2 / 2) <= 2 ^ d by apply: ball_size_chernoff; lra.
have ball_gt0 : 1 <= INR (ball_size d k) by apply: INR_at_least_one; rewrite /ball_size big_ord_recl bin0.
by apply: (Rmult_le_reg_l (INR (ball_size d k))); lra.
Qed.

(** With y = exp(dε²/4), a whole number N ≤ y is at most 1 or at most y²/2. *)
Lemma code_of_size d eps N : 0 < eps <= 1 -> INR N <= exp (INR d * eps ^ 2 / 4) ->
  exists t (C : {set signs d}), [/\ INR t <= eps * INR d, is_code t C & #|C| = N].
Proof.
move=> /(large_code_exists d) [t [C [small code large]]] few.
suff /subset_of_size [S /subsetP sub size] : (N <= #|C|)%N.
  by exists t, S; split => // v w /sub vC /sub; apply: code.
have [one | /INR_leq] := leqP N 1.
  by apply: leq_trans one _; apply/ltP/INR_lt; have := exp_pos (INR d * eps ^ 2 / 2); rewrite [INR 0]/=; lra.
rewrite INR_two => two; apply/INR_leq; apply: Rle_trans large.
have -> : INR d * eps ^ 2 / 2 = INR d * eps ^ 2 / 4 + INR d * eps ^ 2 / 4 by lra.
by rewrite exp_plus; nra.
Qed.

(** ** The number of r-subsets *)

Lemma many_subsets n r X : (0 < r)%N -> ln (2 * INR r) <= X -> exp X / 2 <= INR n ->
  exp (INR r * (X - ln (2 * INR r))) <= INR 'C(n, r).
Proof.
move=> /INR_at_least_one r_ge1 room large; rewrite -exp_power; set q := exp _.
have q_ge1 : 1 <= q by rewrite -exp_0; apply: exp_monotone; lra.
have ratio : q * INR r <= INR n.
  suff : q * exp (ln (2 * INR r)) = exp X by rewrite exp_ln; lra.
  by rewrite -exp_plus; congr exp; ring.
have /binomial_at_least_power/INR_leq : (r <= n)%N by apply/INR_leq; nra.
rewrite INR_muln !INR_expn => binomial.
apply: (Rmult_le_reg_r (INR r ^ r)); first by apply: pow_lt; lra.
by apply: Rle_trans binomial; rewrite -Rpow_mult_distr; apply: pow_incr; nra.
Qed.

(** At ε = (2r)^(-1/l), the threshold t ≤ εd has 2r·t^l ≤ d^l. *)
Lemma code_with_many_subsets d l r : (0 < l)%N -> (0 < r)%N ->
  let gain := INR d * Rpower (2 * INR r) (- 2 / INR l) / 2 - ln (2 * INR r) in 0 <= gain ->
  exists t (C : {set signs d}),
    [/\ (2 * r * t ^ l <= d ^ l)%N, is_code t C & exp (INR r * gain) <= INR 'C(#|C|, r)].
Proof.
move=> /INR_at_least_one l_ge1 r_gt0; have r_ge1 := INR_at_least_one r_gt0.
pose eps := Rpower (2 * INR r) (- / INR l).
have -> : Rpower (2 * INR r) (- 2 / INR l) = eps ^ 2 by rewrite exp_power INR_two; congr exp; field; lra.
have root : 2 * INR r * eps ^ l = 1.
  by rewrite exp_power -[X in X * _](exp_ln (2 * INR r)) -?exp_plus -?exp_0; [congr exp; field | ]; lra.
have [|t [C [small code large]]] := @large_code_exists d eps.
  split; first exact: exp_pos.
  rewrite -(Rpower_O (2 * INR r)); last lra.
  by apply: Rle_Rpower; have := Rinv_0_lt_compat (INR l); lra.
move=> gain room; exists t, C; split => //; last by apply: many_subsets => //; rewrite /gain in room; lra.
apply/INR_leq; rewrite !INR_muln !INR_expn INR_two -[INR d ^ l]Rmult_1_l -root (Rmult_assoc _ (eps ^ l)).
by apply: Rmult_le_compat_l; [lra | rewrite -Rpow_mult_distr; apply: pow_incr; split; first exact: pos_INR].
Qed.

(** ** In the paper's terms *)

(** From the order 100 on, ε² ≥ (2r)^(-1/50) ≥ 0.98·r^(-1/50). *)
Lemma cosine_at_high_order l r : (100 <= l)%N -> 1 <= r -> 49 / 50 * Rpower r (- / 50) <= Rpower (2 * r) (- 2 / INR l).
Proof.
move=> /INR_leq; rewrite INR_IZR_INZ [Z.of_nat _]/= => high r_ge1.
apply: (Rle_trans _ (Rpower (2 * r) (- / 50))); last first.
  by apply: Rle_Rpower; have := Rinv_le_contravar 100 (INR l); lra.
rewrite -Rpower_mult_distr; try lra.
apply: Rmult_le_compat_r; first exact/Rlt_le/exp_pos.
by apply: Rle_trans (exp_ineq1_le _); have := ln_two_bounds; lra.
Qed.

Lemma code_at_high_order d l r :
  (100 <= l)%N -> (0 < r)%N -> Rpower (INR r) (/ 50) * ln (2 * INR r) <= INR d / 8 ->
  exists t (C : {set signs d}),
    [/\ (2 * r * t ^ l <= d ^ l)%N, is_code t C & exp (INR d * Rpower (INR r) 0.98 / 3) <= INR 'C(#|C|, r)].
Proof.
move=> high r_gt0 low_rank; have r_ge1 := INR_at_least_one r_gt0; have d_ge0 := pos_INR d.
have cosine := cosine_at_high_order high r_ge1; set u := Rpower (INR r) (- / 50) in cosine.
have u_gt0 : 0 < u by apply: exp_pos.
have log_small : ln (2 * INR r) <= u * (INR d / 8).
  apply: Rle_trans (Rmult_le_compat_l _ _ _ (Rlt_le _ _ u_gt0) low_rank).
  by rewrite -Rmult_assoc -Rpower_plus Rplus_opp_l Rpower_O; lra.
have gain : INR d * u / 3 <= INR d * Rpower (2 * INR r) (- 2 / INR l) / 2 - ln (2 * INR r) by nra.
have [||t [C [small code large]]] := @code_with_many_subsets d l r _ r_gt0; [exact: leq_trans high | nra |].
exists t, C; split => //; apply: Rle_trans large; apply: exp_monotone.
have -> : 0.98 = 1 + - / 50 by lra.
by rewrite Rpower_plus Rpower_1 -/u; nra.
Qed.

(** The paper's r = o(d^50/log^50 d), with a constant: r^(1/50) ≤ d/(400·ln d) and ln 2r ≤ 50·ln d. *)
Lemma rank_low_enough d r : 2 <= d -> 1 <= r -> r <= (d / (400 * ln d)) ^ 50 -> Rpower r (/ 50) * ln (2 * r) <= d / 8.
Proof.
move=> d_ge2 r_ge1; set q := d / _ => low; have ln2 := ln_two_bounds.
have log_d : ln 2 <= ln d by apply: ln_monotone; lra.
have q_times : q * (400 * ln d) = d by rewrite /q; field; lra.
have q_gt0 : 0 < q by nra.
have log_r : ln r <= 50 * ln q.
  by rewrite [50](_ : _ = INR 50) -?ln_pow ?INR_IZR_INZ //; apply: ln_monotone low; lra.
have root : Rpower r (/ 50) <= q by rewrite -(exp_ln q) //; apply: exp_monotone; lra.
have log_q : ln 2 + ln q <= ln d by rewrite -ln_mult; [apply: ln_monotone | |]; nra.
have log_2r : 0 <= ln (2 * r) <= 50 * ln d.
  by have := ln_monotone Rlt_0_1 r_ge1; rewrite ln_1 ln_mult; lra.
by apply: (Rle_trans _ (q * ln (2 * r))); [apply: Rmult_le_compat_r; lra | nra].
Qed.
