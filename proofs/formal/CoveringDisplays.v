From mathcomp Require Import all_ssreflect all_algebra.
From Coq Require Reals.
From Verify Require Import Definitions TensorsDefinitions CoveringDefinitions Covering CoveringRates.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** (10), given Theorem 4.4 as in Lemma 4.5: the size m of a smallest net. K stands for d^(C·l²·d). *)
Lemma display_10 (R : rcfType) (d l r n m : nat) (K eps : R) : (0 < l)%N ->
  has_net (@frobenius_distance R d l) (unit_of_cp_rank (2 * r)) (eps / 2%:R) n ->
  n%:R <= (1 / (eps / 2%:R)) ^+ (2 * r * l * d) * K ^+ (2 * r) ->
  (forall m', has_net (@frobenius_distance R d l) (unit_of_rank (2 * r)) eps m' -> (m <= m')%N) ->
  m%:R <= (2%:R / eps) ^+ (2 * r * l * d) * K ^+ (2 * r).
Proof. exact: smallest_net_is_small. Qed.

(** (12), (13) and (14): tensors within eps of each other measure alike. *)
Lemma display_12_14 (R : rcfType) (d l N : nat) (X : 'I_N -> vector R d) (T S : tensor R d l) (eps : R) (i : 'I_N) :
  frobenius_distance T S <= eps ->
  let longest_power := \big[Num.max/0]_j frobenius_norm (power l (X j)) in
  [/\ `| `|measurement T (X i)| - `|measurement S (X i)| | <= `|measurement (T - S) (X i)|,
      `|measurement (T - S) (X i)| <= frobenius_distance T S * longest_power
    & frobenius_distance T S * longest_power <= eps * largest_length X ^+ l].
Proof. exact: neighbours_measure_alike. Qed.

(** (15). To be at least the minimum over the net is to be at least the value at one of its points. *)
Lemma display_15 (R : rcfType) (d l r N m : nat) (X : 'I_N -> vector R d) (c : 'I_m -> tensor R d l)
    (T : tensor R d l) (eps : R) :
  is_net (@frobenius_distance R d l) (unit_of_rank (2 * r)) eps c -> unit_of_rank (2 * r) T ->
  exists k, largest_measurement T X >= largest_measurement (c k) X - eps * largest_length X ^+ l.
Proof. by move=> net; apply: net_measures_no_more. Qed.

(** (16), with any level L for log(1/eps). An infimum is below a number when one of its terms is. *)
Lemma display_16 (R : rcfType) (d l r N m : nat) (X : 'I_N -> vector R d) (c : 'I_m -> tensor R d l) (eps L : R) :
  is_net (@frobenius_distance R d l) (unit_of_rank (2 * r)) eps c ->
  (exists2 T : tensor R d l, unit_of_rank (2 * r) T & largest_measurement T X < eps * L) ->
  (exists k, largest_measurement (c k) X < 2%:R * eps * L) \/ largest_length X ^+ l > L.
Proof. by move=> net; apply: small_on_net_or_long. Qed.

(** (17), for inputs X w that depend on an outcome w. *)
Lemma display_17 (R : rcfType) (d l r N m : nat) (Omega : Type) (P : (Omega -> Prop) -> R)
    (X : Omega -> 'I_N -> vector R d) (c : 'I_m -> tensor R d l) (eps L : R) :
  monotone_subadditive P -> is_net (@frobenius_distance R d l) (unit_of_rank (2 * r)) eps c ->
  P (fun w => exists2 T : tensor R d l, unit_of_rank (2 * r) T & largest_measurement T (X w) < eps * L) <=
  P (fun w => exists k, largest_measurement (c k) (X w) < 2%:R * eps * L) + P (fun w => largest_length (X w) ^+ l > L).
Proof. by move=> measure net; apply: (union_bound_of_two measure) => w; apply: small_on_net_or_long. Qed.

(** (18), where p is the probability for the worst tensor of the net, or any bound on it. *)
Lemma display_18 (R : rcfType) (d l N m : nat) (Omega : Type) (P : (Omega -> Prop) -> R)
    (X : Omega -> 'I_N -> vector R d) (c : 'I_m -> tensor R d l) (eps L p : R) :
  monotone_subadditive P -> (forall k, P (fun w => largest_measurement (c k) (X w) < 2%:R * eps * L) <= p) ->
  let long := P (fun w => largest_length (X w) ^+ l > L) in
  P (fun w => exists k, largest_measurement (c k) (X w) < 2%:R * eps * L) + long <= m%:R * p + long.
Proof. by move=> measure rare /=; rewrite ler_add2r; apply: (union_bound_of_many measure rare). Qed.

(** The displays with exp and log are about Coq's real numbers. [Rpower x y] is x^y, and [INR n] is n as a real. *)
Section CoveringRates.
Import Reals.
Local Open Scope R_scope.

(** The right side of (10), with 2C for C, is the bound of [display_10] and of Lemma 4.5. *)
Lemma display_10_exponential (r l d : nat) (C eps : R) : 0 < eps ->
  exp (2 * INR r * INR l * INR d * ln (2 / eps) + 2 * C * INR r * INR l ^ 2 * INR d * ln (INR d)) =
  (2 / eps) ^ (2 * r * l * d) * Rpower (INR d) (C * INR l ^ 2 * INR d) ^ (2 * r).
Proof. exact: net_bound_multiplied_out. Qed.

(** (11), given Theorem 4.6 for the probability p that one measurement is at most t, and a second moment of at
    least Xi. For independent samples, the left side of (11) is at most p^N. *)
Lemma display_11 (N : nat) (l C Xi moment eps p : R) :
  0 < l -> 0 < C -> 0 < Xi <= 1 -> Xi <= moment -> 0 < eps < 1 ->
  let t := 2 * eps * ln (1 / eps) in
  0 <= p <= C * l * Rpower (t / sqrt moment) (1 / l) ->
  p ^ N <= (C * l / Rpower Xi (1 / l) * Rpower t (1 / l)) ^ N.
Proof. by move=> ? ? ? ? /threshold_gt0 ?; apply: small_ball_bound. Qed.

(** (19) and (20) bound (18), if the net's size obeys (10) and p obeys (11). C1 and C2 are their constants. *)
Lemma display_19_20 (N : nat) (r l d C1 C2 Xi eps size p long : R) : 0 < l -> 0 < C2 -> 0 < eps < 1 ->
  0 <= size <= exp (2 * r * l * d * ln (2 / eps) + C1 * r * l ^ 2 * d * ln d) ->
  0 <= p <= (C2 * l / Rpower Xi (1 / l) * Rpower (2 * eps * ln (1 / eps)) (1 / l)) ^ N ->
  size * p + long <=
  exp (2 * r * l * d * ln (2 / eps) + C1 * r * l ^ 2 * d * ln d - INR N / l * ln (1 / (2 * eps))
       + INR N / l * ln (ln (1 / eps)) + INR N * ln (C2 * l / Rpower Xi (1 / l))) + long.
Proof. exact: union_bound_exponential. Qed.

(** (21), corrected: at N = Crd, the term (19) is eps^(C′rd)·log(1/eps)^(N/l) times a constant, for C′ = C/l − 2l. *)
Lemma display_21 (r l d C C1 C2 Xi : R) : 0 < l ->
  let N := C * r * d in
  exists2 K, 0 < K & forall eps, 0 < eps < 1 ->
    exp (2 * r * l * d * ln (2 / eps) + C1 * r * l ^ 2 * d * ln d - N / l * ln (1 / (2 * eps))
         + N / l * ln (ln (1 / eps)) + N * ln (C2 * l / Rpower Xi (1 / l))) =
    Rpower eps ((C / l - 2 * l) * r * d) * Rpower (ln (1 / eps)) (N / l) * K.
Proof. exact: powers_of_eps_collected. Qed.

(** The corrected (21) tends to 0 with eps, if C > 2l². *)
Lemma display_21_limit (r l d C K delta : R) : 0 < r -> 0 < l -> 0 < d -> 2 * l ^ 2 < C -> 0 < K -> 0 < delta ->
  exists2 eps0, 0 < eps0 & forall eps, 0 < eps < eps0 ->
    Rpower eps ((C / l - 2 * l) * r * d) * Rpower (ln (1 / eps)) (C * r * d / l) * K < delta.
Proof. exact: covering_bound_vanishes. Qed.

End CoveringRates.
