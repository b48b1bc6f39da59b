(** * The paper's numbered displays, as corrected, at every size *)

From Coq Require Reals.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics Tensors SymmetricBasis Underdetermined Generic Covering CoveringRates
  OrthogonalPolynomials MultiIndices Moments OrthonormalPolynomials Packing Entropy LabelEntropy.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** Tensors and networks: (1) to (5) *)

(** (1) is a definition. Two tensors give the same label exactly when their difference measures 0. *)
Lemma display_1 (R : realFieldType) d l (S T X : tensor R d l) : inner S X = inner T X <-> inner (S - T) X = 0.
Proof. exact: same_inner_difference. Qed.

(** (2) is a definition. The symmetric rank of a difference is at most the sum of the two ranks. *)
Lemma display_2 (R : realFieldType) d l r s (S T : tensor R d l) :
  rank_at_most r S -> rank_at_most s T -> rank_at_most (r + s) (S - T).
Proof. exact: rank_subadditive. Qed.

(** (3) is a definition. Each neuron measures the power of its weight vector. *)
Lemma display_3 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) x :
  network l a w x = \sum_k a k * measurement (power l (w k)) x.
Proof. exact: network_by_powers. Qed.

(** (4), as corrected: the label, multiplied out, is the measurement of the tensor (5). *)
Lemma display_4 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) x :
  let multiplied_out := \sum_(I : indices d l) \sum_k a k * \prod_(i <- I) w k i * \prod_(i <- I) x i in
  network l a w x = multiplied_out /\ multiplied_out = measurement (power_sum l a w) x.
Proof. by rewrite /= -measurement_multiplied_out measurement_power_sum. Qed.

(** (5) is symmetric, and has symmetric rank at most r. *)
Lemma display_5 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) :
  symmetric_tensor (power_sum l a w) /\ rank_at_most r (power_sum l a w).
Proof. exact: power_sum_has_rank. Qed.

(** ** Recovery: (6) to (8) *)

(** (6): the labels are linear in the teacher, so T has the same labels exactly when the difference measures zero. *)
Lemma display_6 (R : realFieldType) d l N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  fits_labels X teacher T <-> forall i, measurement (T - teacher) (X i) = 0.
Proof. exact: fits_iff_difference. Qed.

(** (7): the optimal value is at most r, so a solution differs from the teacher by a tensor of rank at most 2r. *)
Lemma display_7 (R : realFieldType) d l r N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  (0 < r)%N -> rank_at_most r teacher -> minimises_rank X teacher T ->
  rank_at_most r T /\ rank_at_most (r + r) (T - teacher).
Proof. by move=> r_gt0 low /(minimiser_rank r_gt0 low) low_T; split; last apply: rank_subadditive. Qed.

(** (8): if another tensor of rank at most r fits, the difference over its norm n lies in ζ_S(2r) and measures zero. *)
Lemma display_8 (R : realFieldType) d l r N (X : 'I_N -> vector R d) (teacher T : tensor R d l) (n : R) :
  rank_at_most r teacher -> rank_at_most r T -> fits_labels X teacher T -> T != teacher ->
  n ^+ 2 = norm_squared (T - teacher) ->
  let D := [ffun I => (T - teacher) I / n] in unit_of_rank (2 * r) D /\ forall i, measurement D (X i) = 0.
Proof. exact: normalised_difference. Qed.

(** ** The covering argument: (9) to (21) *)

(** (9) is a definition. The set contains ζ_S(r). *)
Lemma display_9 (R : realFieldType) d l r (T : tensor R d l) : (0 < l)%N -> unit_of_rank r T -> unit_of_cp_rank r T.
Proof. exact: unit_of_rank_cp. Qed.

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

(** ** The second moment: (22) to (35) *)

(** (22) and (25): a tensor of rank at most r has the entries T_I, and X^(⊗l) has the entries X_I. *)
Lemma display_22_25 (R : realFieldType) d l r (T : tensor R d l) (x : vector R d) : rank_at_most r T ->
  exists (a : 'I_r -> R) (v : 'I_r -> vector R d), T = power_sum l a v /\
  forall I, T I = \sum_k a k * \prod_(t < l) v k (tnth I t) /\ power l x I = \prod_(t < l) x (tnth I t).
Proof.
move=> [a [v ->]]; exists a, v; split=> // I; rewrite !ffunE big_tuple; split=> //.
by apply: eq_bigr => k _; rewrite ffunE big_tuple.
Qed.

(** (23) and (31): a measurement is Σ Θ_α·P_α, for the Θ_α of (31).
    The sum is finite, since Θ_α = 0 once some α_j exceeds l. *)
Lemma display_23 (R : rcfType) (m : nat -> R) d l (T : tensor R d l) (x : vector R d) : nondegenerate m l ->
  measurement T x = \sum_(a : multi_index d l)
    orthonormal_coefficient m T (val \o a) * \prod_j (orthonormal_polynomial m (a j)).[x j] /\
  forall alpha j, (l < alpha j)%N -> orthonormal_coefficient m T alpha = 0.
Proof. by move=> law; split; [apply: measurement_expansion | apply: coefficient_beyond]. Qed.

(** (24): the second moment is Σ Θ_α², and so at least the part with |α| = l. *)
Lemma display_24 (R : rcfType) (m : nat -> R) d l (T : tensor R d l) : nondegenerate m l ->
  second_moment m T = \sum_(a : multi_index d l) orthonormal_coefficient m T (val \o a) ^+ 2 /\
  \sum_(a : multi_index d l | (\sum_j a j == l)%N) orthonormal_coefficient m T (val \o a) ^+ 2 <= second_moment m T.
Proof. by move=> law; split; [apply: second_moment_coefficients | apply: top_coefficients_below]. Qed.

(** (26): the measurement of (22), which is Σ λ_k·⟨v_k, X⟩^l, is Σ T_I·X_I with the T_I and X_I of (25). *)
Lemma display_26 (R : realFieldType) d l r (a : 'I_r -> R) (v : 'I_r -> vector R d) (x : vector R d) :
  measurement (power_sum l a v) x = \sum_k a k * dot (v k) x ^+ l /\
  measurement (power_sum l a v) x = \sum_(I : indices d l) (\sum_k a k * \prod_(i <- I) v k i) * \prod_(i <- I) x i.
Proof.
split; first exact: measurement_power_sum.
by apply: eq_bigr => I _; rewrite !ffunE; under eq_bigr do rewrite ffunE.
Qed.

(** (27): β_j counts the places k with i_k = j. The β_j sum to l, and X_I = ∏ X_j^(β_j). *)
Lemma display_27 (R : realFieldType) d l (I : indices d l) (x : vector R d) :
  [/\ forall j, exponent I j = #|[pred k | tnth I k == j]|, (\sum_j exponent I j)%N = l
    & power l x I = \prod_j x j ^+ exponent I j].
Proof.
split=> [j||]; [|exact: exponents_total | by rewrite ffunE monomial_by_exponents].
by rewrite /exponent -sum1_count big_tuple sum1_card.
Qed.

(** (28): an entry depends only on β_I. *)
Lemma display_28 (R : realFieldType) d l r (a : 'I_r -> R) (v : 'I_r -> vector R d) (I I' : indices d l) :
  exponent I =1 exponent I' ->
  power_sum l a v I = \sum_k a k * \prod_j v k j ^+ exponent I j /\ power_sum l a v I = power_sum l a v I'.
Proof.
move=> /same_exponentP same; split; last by apply: (@rank_symmetric _ _ _ r) same; exists a, v.
by rewrite ffunE; apply: eq_bigr => k _; rewrite ffunE monomial_by_exponents.
Qed.

(** (29): the expectation of X_I·P_α(X), multiplied out, factors over the coordinates. *)
Lemma display_29 (R : rcfType) (m : nat -> R) d l (I : indices d l) (alpha : 'I_d -> nat) :
  joint_expectation m (fun j => 'X^(exponent I j) * orthonormal_polynomial m (alpha j))
  = \prod_j expectation m ('X^(exponent I j) * orthonormal_polynomial m (alpha j)).
Proof. exact: joint_expectation_factors. Qed.

(** (30): N_α = l! / ∏ α_j! indices have β_I = α, and the division is exact. This is [orbit_size]. *)
Lemma display_30 d l (alpha : 'I_d -> nat) :
  (\sum_j alpha j = l -> #|indices_with l alpha| * \prod_j (alpha j)`! = l`!)%N /\
  forall I : indices d l, orbit_size I = #|indices_with l (exponent I)|.
Proof. by split; [apply: card_indices_with | apply: orbit_size_card]. Qed.

(** (32) and (33): Θ_α for |α| = l. *)
Lemma display_32_33 (R : rcfType) (m : nat -> R) d l (T : tensor R d l) (alpha : 'I_d -> nat)
    (Theta := orthonormal_coefficient m T alpha) (roots := \prod_j Num.sqrt (hankel_ratio m (alpha j))) :
  nondegenerate m l -> symmetric_tensor T -> (\sum_j alpha j)%N = l ->
  Theta = \sum_(I in indices_with l alpha) roots * T I /\
  Theta = #|indices_with l alpha|%:R * roots * entry_at T alpha.
Proof. by move=> law symmetric total; split; [apply: coefficient_group | apply: coefficient_top]. Qed.

(** (34), both inequalities, and the formula for ‖T‖² with which it is combined. *)
Lemma display_34 (R : realFieldType) (m : nat -> R) d l (T : tensor R d l)
    (top := fun a : multi_index d l => (\sum_j a j == l)%N)
    (N := fun a : multi_index d l => #|indices_with l (val \o a)|%:R : R)
    (middle := \sum_(a | top a) N a ^+ 2 * (\prod_j hankel_ratio m (a j)) * entry_at T (val \o a) ^+ 2) :
  nondegenerate m l -> symmetric_tensor T ->
  [/\ middle <= second_moment m T,
      moment_constant m l ^+ d * (\sum_(a | top a) N a ^+ 2 * entry_at T (val \o a) ^+ 2) <= middle
    & norm_squared T = \sum_(a | top a) N a * entry_at T (val \o a) ^+ 2].
Proof.
by move=> law symmetric; split; [apply: top_terms_below | apply: power_below_top_terms | apply: norm_by_exponents].
Qed.

(** (35): C is positive and at most each D_n / D_(n-1), so that Ξ = C^d is at most their products. *)
Lemma display_35 (R : realFieldType) (m : nat -> R) d l : nondegenerate m l ->
  [/\ 0 < moment_constant m l, forall n, (n <= l)%N -> moment_constant m l <= hankel m n.+1 / hankel m n
    & forall a : multi_index d l, moment_constant m l ^+ d <= \prod_j hankel_ratio m (a j)].
Proof.
by move=> law; split; [apply: moment_constant_gt0 | apply: moment_constant_le | apply: power_le_ratio_product].
Qed.

(** ** The packing and the lower bound: (36) to (46) *)

(** (36). The vectors are u_i; the paper's q are those of S but not S', and its r those of S' but not S. *)
Lemma display_36 (R : realFieldType) d l n (u : 'I_n -> vector R d) (S S' : {set 'I_n}) :
  let q (I : indices d l) := \sum_(i in S :\: S') \prod_(j <- I) u i j in
  let r (I : indices d l) := \sum_(i in S' :\: S) \prod_(j <- I) u i j in
  norm_squared (\sum_(i in S) power l (u i) - \sum_(i in S') power l (u i)) =
  \sum_I (q I ^+ 2 - 2%:R * q I * r I + r I ^+ 2).
Proof. exact: distance_by_entries. Qed.

(** (37) and (38), for any set A of the vectors. The pairs i ≠ i' are ordered. *)
Lemma display_37_38 (R : realFieldType) d l n (u : 'I_n -> vector R d) (A : {set 'I_n}) :
  \sum_(I : indices d l) (\sum_(i in A) \prod_(j <- I) u i j) ^+ 2 =
  \sum_(i in A) dot (u i) (u i) ^+ l + \sum_(i in A) \sum_(i' in A | i' != i) dot (u i) (u i') ^+ l.
Proof. exact: squares_of_entries. Qed.

(** (39), for any two sets of the vectors. *)
Lemma display_39 (R : realFieldType) d l n (u : 'I_n -> vector R d) (A B : {set 'I_n}) :
  \sum_(I : indices d l) (\sum_(i in A) \prod_(j <- I) u i j) * (\sum_(i in B) \prod_(j <- I) u i j) =
  \sum_(i in A) \sum_(i' in B) dot (u i) (u i') ^+ l.
Proof. exact: products_of_entries. Qed.

(** (40) as corrected: the mixed sum has the factor -2. *)
Lemma display_40 (R : realFieldType) d l n k (u : 'I_n -> vector R d) (S S' : {set 'I_n}) :
  let A := S :\: S' in let B := S' :\: S in (forall i, dot (u i) (u i) = 1) -> #|A| = k -> #|B| = k ->
  norm_squared (\sum_(i in S) power l (u i) - \sum_(i in S') power l (u i)) =
  2%:R * k%:R + \sum_(i in A) \sum_(i' in A | i' != i) dot (u i) (u i') ^+ l
              + \sum_(i in B) \sum_(i' in B | i' != i) dot (u i) (u i') ^+ l
              - 2%:R * \sum_(i in A) \sum_(i' in B) dot (u i) (u i') ^+ l.
Proof. by move=> A B unit; rewrite shared_powers_cancel; apply: distance_by_cosines. Qed.

(** (41) as corrected, with 4k² - 2k in place of 3k². The paper takes ε = r^(-0.01). *)
Lemma display_41 (R : realFieldType) d l n k (u : 'I_n -> vector R d) (S S' : {set 'I_n}) (eps : R) :
  (forall i, dot (u i) (u i) = 1) -> (forall i j, i != j -> `|dot (u i) (u j)| <= eps) ->
  #|S| = #|S'| -> #|S :\: S'| = k ->
  2%:R * k%:R - (4%:R * k%:R ^+ 2 - 2%:R * k%:R) * eps ^+ l <=
  norm_squared (\sum_(i in S) power l (u i) - \sum_(i in S') power l (u i)).
Proof. by move=> unit small; apply: (distance_of_totals l unit (C := setT)) => // i j _ _; apply: small. Qed.

(** In (42) to (46), the tensor T and the design X are random variables on any finite law p, and Y is the labels. *)
Section EntropyDisplays.
Import Reals ssrnat.
Local Open Scope R_scope.

(** (42): the scaled labels are integers from a bounded range. *)
Lemma display_42 (F : rcfType) d l r B N Psi (W : finType) p (T : W -> tensor F d l) (X : W -> 'M[int]_(N, d)) :
  let Y w := integer_labels (X w) (T w) in
  let scaled w := [ffun i => GRing.mul (Num.sqrt d%:R ^+ l) (Y w i)] in
  finite_law p -> (forall w, T w \in Psi) -> (1 <= d)%N -> (1 <= r)%N -> (1 <= B)%N ->
  is_packing r Psi -> (forall w i j, (`|X w i j| <= B)%N) ->
  [/\ entropy p Y = entropy p scaled, entropy p Y <= ln (INR ((2 * r * (B * d) ^ l + 1) ^ N)%N)
    & ln (INR ((2 * r * (B * d) ^ l + 1) ^ N)%N) <= INR N * ln (3 * INR r * (INR B * INR d) ^ l)].
Proof. exact: entropy_of_labels. Qed.

(** (43), Fano's inequality, for any T with values in Ψ and any data. The paper's 1 is one bit, which is ln 2. *)
Lemma display_43 (W : finType) p (A D : eqType) (Psi : seq A) (T : W -> A) (data : W -> D) (estimator : D -> A) :
  finite_law p -> uniq Psi -> (2 <= size Psi)%N -> (forall w, T w \in Psi) ->
  (entropy_given p T data - ln 2) / ln (INR (size Psi)) <= chance p (fun w => estimator (data w) != T w) true.
Proof. by move=> law; apply: error_at_least_fano. Qed.

(** (44), for any three random variables: the chain rule, and conditioning reduces entropy. *)
Lemma display_44 (W : finType) p (A B D : eqType) (T : W -> A) (Y : W -> B) (X : W -> D) : finite_law p ->
  entropy_given p (fun w => (T w, Y w)) X = entropy_given p T (fun w => (Y w, X w)) + entropy_given p Y X /\
  entropy_given p Y X <= entropy p Y.
Proof. by split; [apply: entropy_chain_rule | apply: conditioning_reduces_entropy]. Qed.

(** (45): the bound (42) in (44). *)
Lemma display_45 (F : rcfType) d l r B N Psi (W : finType) p (T : W -> tensor F d l) (X : W -> 'M[int]_(N, d)) :
  let Y w := integer_labels (X w) (T w) in
  finite_law p -> (forall w, T w \in Psi) -> (1 <= d)%N -> (1 <= r)%N -> (1 <= B)%N ->
  is_packing r Psi -> (forall w i j, (`|X w i j| <= B)%N) ->
  entropy_given p (fun w => (T w, Y w)) X <=
  entropy_given p T (fun w => (Y w, X w)) + INR N * ln (3 * INR r * (INR B * INR d) ^ l).
Proof. exact: entropy_left_after_labels. Qed.

(** (46), for T uniform on Ψ and independent of X. *)
Lemma display_46 (F : rcfType) d l N (Psi : seq (tensor F d l)) (W : finType) p T (X : W -> 'M[int]_(N, d)) :
  let Y w := integer_labels (X w) (T w) in
  finite_law p -> (forall w, T w \in Psi) -> (forall S, S \in Psi -> chance p T S = / INR (size Psi)) ->
  (forall S x, chance p (fun w => (T w, X w)) (S, x) = chance p T S * chance p X x) ->
  [/\ entropy_given p (fun w => (T w, Y w)) X = entropy_given p Y (fun w => (T w, X w)) + entropy_given p T X,
      entropy_given p Y (fun w => (T w, X w)) + entropy_given p T X = entropy p T
    & entropy p T = ln (INR (size Psi))].
Proof. exact: entropy_of_tensor_and_labels. Qed.

End EntropyDisplays.

(** ** Too few samples: (47) and (48) *)

(** (47): T(t) fits each row on which D measures 0, and its population risk is t² times the second moment of D. *)
Lemma display_47 (R : realFieldType) d l (m : nat -> R) (teacher D : tensor R d l) t :
  let T := [ffun I => teacher I + t * D I] in
  (forall x, measurement D x = 0 -> measurement T x = measurement teacher x)
  /\ second_moment m (T - teacher) = t ^+ 2 * second_moment m D.
Proof. by split=> [x unseen|]; rewrite ?risk_on_line // measurement_on_line unseen mulr0 addr0. Qed.

(** (48) is a definition. It is 1/N_α on the rearrangements of I and 0 elsewhere, and is a sum of 2^l powers. *)
Lemma display_48 (R : realFieldType) d l (I : indices d l) :
  (forall J, symmetrised R I J = if perm_eq I J then (orbit_size I)%:R^-1 else 0)
  /\ rank_at_most (2 ^ l) (symmetrised R I).
Proof. by split; [apply: symmetrised_entry | apply: symmetrised_rank]. Qed.
