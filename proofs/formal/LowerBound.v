(** * Theorem 2.5, by counting

    A label times √d^l is an integer of size at most r(Bd)^l, so there are at most (2r(Bd)^l + 1)^N lists of labels.
    An estimator gives one answer to each list, and the tensors of Ψ are distinct: it is right at most that often.
    This needs no entropy, and is stronger than the bound from Fano's inequality. *)

From Coq Require Reals Lra.
From mathcomp Require Import all_ssreflect all_algebra ring zify.
From Verify Require Import Definitions Basics Covering Codes.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** The labels take few values *)

Section Counting.
Variables (F : rcfType) (d l r B N : nat) (Psi : seq (tensor F d l)).
Hypotheses (d_gt0 : (0 < d)%N) (packing : is_packing r Psi).
Implicit Types (T : tensor F d l) (X : 'I_N -> vector int d).

Local Notation largest := (r * (B * d) ^ l)%N.
Local Notation scale := (Num.sqrt d%:R ^+ l : F).

Lemma label_scale_neq0 : scale != 0.
Proof. by rewrite expf_neq0 // gt_eqF // sqrtr_gt0 ltr0n. Qed.

Lemma scaled_label_integral X T i : T \in Psi -> exists z : int, scale * integer_labels X T i = z%:~R.
Proof.
move=> /packing.2[_ _ /fin_all_exists[z entries] _]; exists (\sum_I z I * \prod_(j <- I) X i j).
rewrite ffunE mulr_sumr rmorph_sum; apply: eq_bigr => I _.
by rewrite mulrA entries ffunE rmorphM rmorph_prod.
Qed.

(** Cauchy–Schwarz, with ‖T‖² ≤ r² and ‖X_i‖² ≤ B²d. *)
Lemma label_bounded X T i : (forall j, (`|X i j| <= B)%N) -> T \in Psi ->
  integer_labels X T i ^+ 2 <= r%:R ^+ 2 * (B%:R ^+ 2 * d%:R) ^+ l.
Proof.
move=> bounded /packing.2[_ norm _ _]; rewrite ffunE; apply: le_trans (inner_squared_le _ _) _.
apply: ler_pmul norm _; rewrite ?norm_squared_ge0 // /norm_squared inner_power.
apply: ler_expn2r; rewrite ?nnegrE.
- by apply: sumr_ge0 => j _; apply: sqr_ge0.
- by rewrite -natrX -natrM ler0n.
rewrite -[in d%:R](card_ord d) mulr_natr -sumr_const; apply: ler_sum => j _.
by rewrite -expr2 -real_normK ?num_real // -intr_norm -abszE -2!natrX ler_nat leq_sqr.
Qed.

Lemma scaled_label_in_range X T i : (forall j, (`|X i j| <= B)%N) -> T \in Psi ->
  exists2 z : int, scale * integer_labels X T i = z%:~R & (`|z| <= largest)%N.
Proof.
move=> bounded T_in; have [z label] := scaled_label_integral X i T_in; exists z => //.
rewrite -leq_sqr -(ler_nat F) natrX natr_absz intr_norm real_normK ?num_real // -label exprMn.
apply: le_trans (ler_wpmul2l (sqr_ge0 _) (label_bounded bounded T_in)) _.
rewrite exprAC sqr_sqrtr ?ler0n // natrX natrM natrX natrM !expr2 !exprMn.
by move: (B%:R ^+ l) (d%:R ^+ l) => a b; rewrite le_eqVlt; apply/predU1l; ring.
Qed.

(** Every list of N integers from -r(Bd)^l to r(Bd)^l, over √d^l. *)
Definition possible_labels : seq {ffun 'I_N -> F} :=
  [seq [ffun i => ((c i : nat)%:Z - largest%:Z)%:~R / scale] | c : {ffun 'I_N -> 'I_(2 * largest).+1}].

Lemma size_possible_labels : size possible_labels = ((2 * r * (B * d) ^ l + 1) ^ N)%N.
Proof. by rewrite size_image card_ffun 2!card_ord addn1 mulnA. Qed.

Lemma labels_are_possible X T : (forall i j, (`|X i j| <= B)%N) -> T \in Psi -> integer_labels X T \in possible_labels.
Proof.
move=> bounded T_in; have [z label small] := fin_all_exists2 (fun i => scaled_label_in_range (bounded i) T_in).
apply/imageP; exists [ffun i => inord (absz (z i + largest%:Z))] => //; apply/ffunP => i.
rewrite -[LHS](mulKf label_scale_neq0) label mulrC 2!ffunE; congr (_%:~R / _).
by move: (z i) largest (small i) => n M n_small; rewrite inordK; lia.
Qed.

(** ** So few guesses are right *)

(** The tensors that are guessed right are distinct, and each is the answer to a possible list. *)
Lemma few_right_guesses X estimator : (forall i j, (`|X i j| <= B)%N) ->
  (size Psi <= error_count X Psi estimator + (2 * r * (B * d) ^ l + 1) ^ N)%N.
Proof.
move=> bounded; rewrite -(count_predC (fun T => estimator (integer_labels X T) != T)) leq_add2l.
rewrite -size_possible_labels -(size_map estimator) -size_filter.
apply: uniq_leq_size (filter_uniq _ packing.1) _ => T; rewrite mem_filter /= negbK => /andP[/eqP right T_in].
by rewrite -right map_f // labels_are_possible.
Qed.

End Counting.

(** ** The same in logarithms *)

Section Logarithms.
Import Reals Lra ssrnat.
Local Open Scope R_scope.

(** If at most m of n guesses are right, and m ≤ (1 - δ)·n, then a share δ is wrong. *)
Lemma share_of_errors (n errors m : nat) delta : (n <= errors + m)%N -> delta < 1 ->
  ln (INR m) + ln (1 / (1 - delta)) <= ln (INR n) -> delta * INR n <= INR errors.
Proof.
move=> /INR_leq; rewrite plus_INR => counted delta_lt1.
have [-> _ | /INR_at_least_one n_ge1] := posnP n; first by rewrite Rmult_0_r; apply: pos_INR.
rewrite /Rdiv Rmult_1_l ln_Rinv; last lra.
move=> few; apply: Rnot_lt_le => many.
have : ln ((1 - delta) * INR n) < ln (INR m) by apply: ln_increasing; nra.
by rewrite ln_mult; lra.
Qed.

Variables (F : rcfType) (d l r : nat).
Hypotheses (d_gt0 : (0 < d)%N) (r_gt0 : (0 < r)%N).

Lemma log_of_label_count B N : (0 < B)%N ->
  ln (INR ((2 * r * (B * d) ^ l + 1) ^ N)%N) <= INR N * ln (3 * INR r * (INR B * INR d) ^ l).
Proof.
move=> B_gt0; have /INR_at_least_one : (0 < r * (B * d) ^ l)%N.
  by rewrite muln_gt0 r_gt0 expn_gt0 muln_gt0 B_gt0 d_gt0.
rewrite INR_expn plus_INR !INR_muln INR_expn INR_muln INR_two [INR 1]/= => positive.
rewrite ln_pow; last lra.
by apply: Rmult_le_compat_l (pos_INR N) _; apply: ln_monotone; lra.
Qed.

Lemma many_errors B N (Psi : seq (tensor F d l)) (X : 'I_N -> vector int d) estimator delta :
  (0 < B)%N -> is_packing r Psi -> (forall i j, (`|X i j| <= B)%N) -> delta < 1 ->
  INR N * ln (3 * INR r * (INR B * INR d) ^ l) + ln (1 / (1 - delta)) <= ln (INR (size Psi)) ->
  delta * INR (size Psi) <= INR (error_count X Psi estimator).
Proof.
move=> B_gt0 packing bounded delta_lt1 few.
apply: share_of_errors (few_right_guesses d_gt0 packing estimator bounded) delta_lt1 _.
by have := log_of_label_count N B_gt0; lra.
Qed.

(** A lower bound L on ln |Ψ|, such as that of Proposition 2.4, can stand in its place. *)
Lemma many_errors_of_size L : (exists2 Psi : seq (tensor F d l), is_packing r Psi & exp L <= INR (size Psi)) ->
  exists Psi : seq (tensor F d l), [/\ is_packing r Psi, exp L <= INR (size Psi) &
    forall B N (X : 'I_N -> vector int d) estimator delta,
    (1 <= B)%N -> (forall i j, (`|X i j| <= B)%N) -> 0 < delta < 1 ->
    INR N * ln (3 * INR r * (INR B * INR d) ^ l) + ln (1 / (1 - delta)) <= L ->
    delta * INR (size Psi) <= INR (error_count X Psi estimator)].
Proof.
move=> [Psi packing large]; exists Psi; split => // B N X estimator delta B_gt0 bounded [_ delta_lt1] few.
apply: many_errors B_gt0 packing bounded delta_lt1 _.
by have := ln_monotone (exp_pos L) large; rewrite ln_exp; lra.
Qed.

End Logarithms.
