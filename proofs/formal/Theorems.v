(** * The paper's results, at every size

    They stand in the paper's order, and claims.toml says of each what is left to prose.
    "With probability one" is stated as: if recovery fails, then the design is algebraically dependent.
    Where exp or ln is needed, [R] is Coq's real numbers: [INR n] is the natural number n, and [Rpower x y] is x^y. *)

From Coq Require Reals.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics Tensors SymmetricBasis Underdetermined Generic Codes CodesPacking
  LowerBound Covering OrthogonalPolynomials Moments OrthonormalPolynomials.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** Section 1.1: a network of width r is the measurement of a symmetric tensor of symmetric rank at most r. *)
Theorem section_1_1 (R : realFieldType) d l r (a : 'I_r -> R) (w : 'I_r -> vector R d) :
  exists T : tensor R d l, [/\ symmetric_tensor T, rank_at_most r T & forall x, network l a w x = measurement T x].
Proof. exact: network_is_tensor. Qed.

(** Theorem 2.1, from 2rd rows: every solution of (7) is the teacher, for all teachers of rank at most r at once. *)
Theorem theorem_2_1 (R : realFieldType) d l r N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  (0 < l)%N -> (0 < r)%N -> (2 * r * d <= N)%N -> rank_at_most r teacher ->
  minimises_rank X teacher T -> T != teacher -> algebraically_dependent X.
Proof.
move=> l_gt0 r_gt0 enough low solves.
exact: (dependent_of_two_fits l_gt0 enough low (minimiser_rank r_gt0 low solves) (proj1 solves)).
Qed.

(** Theorem 2.1, existence: the teacher does solve (7), as no tensor that fits has a lower rank. *)
Theorem theorem_2_1_existence (R : realFieldType) d l r s N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  (0 < l)%N -> (2 * r * d <= N)%N -> rank_at_most r teacher ->
  fits_labels X teacher T -> rank_at_most s T -> ~ rank_at_most s teacher -> algebraically_dependent X.
Proof. by move=> l_gt0; apply: dependent_of_lower_fit. Qed.

(** Theorem 2.2, from 2rd rows: two networks of width at most r that agree on the rows agree at every x. *)
Theorem theorem_2_2 (R : realFieldType) d l r N (X : 'I_N -> vector R d)
    (a b : 'I_r -> R) (v w : 'I_r -> vector R d) (x : vector R d) :
  (0 < l)%N -> (2 * r * d <= N)%N -> (forall i, network l b w (X i) = network l a v (X i)) ->
  network l b w x != network l a v x -> algebraically_dependent X.
Proof. by move=> l_gt0; apply: dependent_of_two_networks. Qed.

(** Theorem 2.3(a): from N* rows, the teacher is the only symmetric tensor with zero empirical risk. *)
Theorem theorem_2_3_a (R : realFieldType) d l N (X : 'I_N -> vector R d) (teacher T : tensor R d l) :
  (0 < l)%N -> (entry_count d l <= N)%N -> symmetric_tensor teacher -> symmetric_tensor T ->
  empirical_risk X teacher T = 0 -> T != teacher -> algebraically_dependent X.
Proof. by move=> l_gt0 enough ? ? /zero_risk_iff_fits; apply: dependent_of_symmetric_fits. Qed.

(** Theorem 2.3(b): on any design with N < N* rows, some tensor of finite symmetric rank fits every row and has a
    population risk of at least M. *)
Theorem theorem_2_3_b (R : realFieldType) d l N r (m : nat -> R) (X : 'I_N -> vector R d) (teacher : tensor R d l) M :
  nondegenerate m l -> (N < entry_count d l)%N -> rank_at_most r teacher ->
  exists T, [/\ exists s, rank_at_most s T, forall i, measurement T (X i) = measurement teacher (X i)
              & M <= second_moment m (T - teacher)].
Proof. by move=> law few /rank_symmetric; apply: risk_unbounded. Qed.

Section LowerBounds.
Import Reals ssrnat.
Local Open Scope R_scope.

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

End LowerBounds.

(** Given a design of integers of size at most B, an estimator is right on at most (2r(Bd)^l + 1)^N members of a
    packing. An estimator is any function of the labels; it comes after the design, so it may depend on that too. *)
Theorem theorem_2_5_count (F : rcfType) (d l r B N : nat) (Psi : seq (tensor F d l)) (X : 'I_N -> vector int d)
    (estimator : {ffun 'I_N -> F} -> tensor F d l) :
  (1 <= d)%N -> is_packing r Psi -> (forall i j, (`|X i j| <= B)%N) ->
  (size Psi <= error_count X Psi estimator + (2 * r * (B * d) ^ l + 1) ^ N)%N.
Proof. by move=> d_gt0 packing; apply: few_right_guesses. Qed.

Section LowerBounds.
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

End LowerBounds.

(** Proposition 3.1, from 2rd rows: no unit tensor of rank at most 2r measures zero on all of them. *)
Theorem proposition_3_1 (R : realFieldType) d l r N (X : 'I_N -> vector R d) (T : tensor R d l) :
  (0 < l)%N -> (2 * r * d <= N)%N -> unit_of_rank (2 * r) T ->
  (forall i, measurement T (X i) = 0) -> algebraically_dependent X.
Proof. by move=> l_gt0 enough [low /unit_tensor_nonzero]; apply: (dependent_of_low_rank l_gt0 enough low). Qed.

(** Definition 4.2: the CP rank is at most the symmetric rank, and so ζ_S(r) lies inside ζ_CP(r). *)
Theorem definition_4_2 (R : realFieldType) d l r (T : tensor R d l) : (0 < l)%N ->
  (rank_at_most r T -> cp_rank_at_most r T) /\ (unit_of_rank r T -> unit_of_cp_rank r T).
Proof. by split; [apply: rank_cp | apply: unit_of_rank_cp]. Qed.

(** Lemma 4.3: if L ⊂ K, then 𝒩(L, eps) ≤ 𝒩(K, eps/2). Of a metric, only these two axioms are needed. *)
Theorem lemma_4_3 (R : realFieldType) (X : Type) (dist : X -> X -> R) (L K : X -> Prop) (eps : R) (n : nat) :
  (forall x y, dist x y = dist y x) -> (forall x y z, dist x z <= dist x y + dist y z) ->
  (forall x, L x -> K x) -> has_net dist K (eps / 2%:R) n -> has_net dist L eps n.
Proof. by move=> symmetric triangle; apply: subset_has_net. Qed.

(** Lemma 4.5, given Theorem 4.4 at rank 2r and radius eps/2. Both bounds are exponentiated, and K stands for
    d^(C·l²·d), so that K^(2r) is exp(2C·r·l²·d·log d): the constant doubles. *)
Theorem lemma_4_5 (R : rcfType) (d l r : nat) (K eps : R) : (0 < l)%N ->
  (exists n, has_net (@frobenius_distance R d l) (unit_of_cp_rank (2 * r)) (eps / 2%:R) n /\
             n%:R <= (1 / (eps / 2%:R)) ^+ (2 * r * l * d) * K ^+ (2 * r)) ->
  exists n, has_net (@frobenius_distance R d l) (unit_of_rank (2 * r)) eps n /\
            n%:R <= (2%:R / eps) ^+ (2 * r * l * d) * K ^+ (2 * r).
Proof. by move=> l_gt0 [n [net bound]]; exists n; apply: symmetric_units_have_net. Qed.

(** Proposition 4.7, with the constant C of (35). It needs no bound on the rank. *)
Theorem proposition_4_7 (R : realFieldType) (m : nat -> R) d l (T : tensor R d l) :
  nondegenerate m l -> symmetric_tensor T ->
  0 < moment_constant m l /\ moment_constant m l ^+ d * norm_squared T <= second_moment m T.
Proof. by move=> law symmetric; split; [apply: moment_constant_gt0 | apply: second_moment_ge_power]. Qed.

(** Beyond the paper: the same with a constant B that does not depend on d. *)
Theorem proposition_4_7_dimension_free (R : realFieldType) (m : nat -> R) d l (T : tensor R d l) :
  nondegenerate m l -> symmetric_tensor T ->
  0 < dimension_free_constant m l /\ dimension_free_constant m l * norm_squared T <= second_moment m T.
Proof. by move=> law symmetric; split; [apply: dimension_free_gt0 | apply: second_moment_ge_dimension_free]. Qed.

(** Proposition 5.1 (a): P_0 = 1, P_n has degree n and a positive leading coefficient, and the P_n are orthonormal. *)
Theorem proposition_5_1_a (R : rcfType) (m : nat -> R) l k n (P := orthonormal_polynomial m) :
  nondegenerate m l -> (k <= l)%N -> (n <= l)%N ->
  [/\ P 0%N = 1, size (P n) = n.+1, 0 < lead_coef (P n) & expectation m (P k * P n) = (k == n)%:R].
Proof.
by move=> law kl nl; have [? ?] := orthonormal_degree law nl; rewrite /P (orthonormal_first law) (orthonormality law).
Qed.

(** The end of (a): D_0, …, D_l > 0 exactly when E[Q(X)²] > 0 for every nonzero Q of degree at most l. *)
Theorem proposition_5_1_a_positive (R : realFieldType) (m : nat -> R) l : m 0%N = 1 ->
  nondegenerate m l <-> forall Q : {poly R}, Q != 0 -> (size Q <= l.+1)%N -> 0 < expectation m (Q * Q).
Proof. by move=> total; split; [apply: nondegenerate_definite | apply: definite_nondegenerate]. Qed.

(** Proposition 5.1 (b): E[X^n·P_n] = √(D_n / D_(n-1)), and E[X^k·P_n] = 0 for k < n. *)
Theorem proposition_5_1_b (R : rcfType) (m : nat -> R) n (P := orthonormal_polynomial m) : nondegenerate m n ->
  expectation m ('X^n * P n) = Num.sqrt (hankel m n.+1 / hankel m n) /\
  forall k, (k < n)%N -> expectation m ('X^k * P n) = 0.
Proof. by move=> law; split=> [|k]; [apply: (orthonormal_pairing law) | apply: orthonormal_pairing_lower]. Qed.

(** Proposition 5.1 (c): the products P_α are orthonormal for independent coordinates. *)
Theorem proposition_5_1_c (R : rcfType) (m : nat -> R) d l (alpha alpha' : 'I_d -> nat) :
  nondegenerate m l -> (forall j, alpha j <= l)%N -> (forall j, alpha' j <= l)%N ->
  joint_expectation m (fun j => orthonormal_polynomial m (alpha j) * orthonormal_polynomial m (alpha' j))
  = [forall j, alpha j == alpha' j]%:R.
Proof. by move=> law; apply: products_orthonormal. Qed.

(** Lemma 5.3: E[X_I·P_α(X)] = 1{β_I = α}·∏ √(D_(α_j) / D_(α_j - 1)) when |α| = l. *)
Theorem lemma_5_3 (R : rcfType) (m : nat -> R) d l (I : indices d l) (alpha : 'I_d -> nat) :
  nondegenerate m l -> (\sum_j alpha j)%N = l ->
  joint_expectation m (fun j => 'X^(exponent I j) * orthonormal_polynomial m (alpha j))
  = [forall j, exponent I j == alpha j]%:R * \prod_j Num.sqrt (hankel m (alpha j).+1 / hankel m (alpha j)).
Proof. by move=> law total; rewrite monomial_against_product // inE. Qed.

Section SizesOfCodes.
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

End SizesOfCodes.

(** Proposition 8.1, as corrected: the symmetrised products with rising indices are symmetric, are independent, span
    the symmetric tensors with the coefficients N_α·T_α, and number N*. *)
Theorem proposition_8_1 (R : realFieldType) d l :
  [/\ forall I : indices d l, symmetric_tensor (symmetrised R I),
      forall c : indices d l -> R, symmetrised_sum c = 0 -> forall I, rising I -> c I = 0,
      forall T : tensor R d l, symmetric_tensor T -> T = symmetrised_sum (fun I => (orbit_size I)%:R * T I)
    & #|[set I : indices d l | rising I]| = entry_count d l].
Proof. exact: symmetrised_basis. Qed.

(** The end of Section 8.2: every symmetric tensor has symmetric rank at most (2d)^l. *)
Theorem section_8_2_rank (R : realFieldType) d l (T : tensor R d l) :
  symmetric_tensor T -> rank_at_most ((2 * d) ^ l) T.
Proof. exact: symmetric_rank_bound. Qed.
