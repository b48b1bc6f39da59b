(** * The displays of Sections 6 and 7 *)

From Coq Require Reals.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions CodesDefinitions PackingDefinitions Packing Entropy LabelEntropy.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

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
