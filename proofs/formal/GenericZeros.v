(** * The zeros of a form are algebraically dependent

    Let the entries of a symmetric tensor T ≠ 0 be polynomials over Q in fewer than N numbers, and let T measure zero
    on N rows. Each row adds at most d - 1 to the transcendence degree of those numbers. The total stays below N·d,
    so the N·d entries of the rows satisfy a nonzero polynomial over Q. *)

From mathcomp Require Import all_ssreflect all_algebra zify.
From Verify Require Import Definitions Basics Transcendence.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** Step 1. A nonzero symmetric tensor has a nonzero measurement at a point of natural numbers *)

Section NaturalPoint.
Variable R : realFieldType.

(** The terms of a polynomial are listed by I, and exponents may repeat. *)
Lemma coefficient_of_terms (I : finType) (P : pred I) (c : I -> R) (e : I -> nat) n :
  (\sum_(i | P i) c i *: 'X^(e i))`_n = \sum_(i | P i && (e i == n)) c i.
Proof. by rewrite coef_sum big_mkcondr; apply: eq_bigr => i _; rewrite coefZ coefXn mulr_natr mulrb eq_sym. Qed.

(** A nonzero polynomial has finitely many roots. *)
Lemma natural_nonroot (I : finType) (P : pred I) (c : I -> R) (e : I -> nat) n :
  \sum_(i | P i && (e i == n)) c i != 0 -> exists t : nat, \sum_(i | P i) c i * t%:R ^+ e i != 0.
Proof.
move=> coefficient; pose p := \sum_(i | P i) c i *: 'X^(e i).
have p_neq0 : p != 0.
  by apply: contraNneq coefficient => p0; rewrite -coefficient_of_terms -/p p0 coef0.
pose points := [seq t%:R : R | t <- iota 0 (size p)].
have /allPn[_ /mapP[t _ ->]] : ~~ all (root p) points.
  apply/negP => /(max_poly_roots p_neq0).
  rewrite size_map size_iota ltnn map_inj_uniq ?iota_uniq; first by move/(_ isT).
  by move=> a b /eqP; rewrite eqr_nat => /eqP.
rewrite /root horner_sum; under eq_bigr do rewrite hornerZ hornerXn.
by exists t.
Qed.

(** The same in the variables J, one at a time. *)
Lemma natural_nonzero_point (I V : finType) (e : I -> V -> nat) (n : V -> nat) (J : seq V) (c : I -> R) :
  uniq J -> \sum_(i | all (fun j => e i j == n j) J) c i != 0 ->
  exists u : V -> nat, \sum_i c i * \prod_(j <- J) (u j)%:R ^+ e i j != 0.
Proof.
elim: J c => [c _ nonzero | j J IH c /andP[new distinct]] /=.
  by exists (fun=> 0%N); under eq_bigr do rewrite big_nil mulr1.
under eq_bigl do rewrite andbC.
case/natural_nonroot => t /(IH _ distinct)[u nonzero]; exists (fun k => if k == j then t else u k).
congr (_ != 0): nonzero; apply: eq_bigr => i _; rewrite big_cons eqxx mulrA; congr (_ * _).
by apply: eq_big_seq => k kJ; rewrite (negbTE (memPn new k kJ)).
Qed.

Variables d l : nat.
Implicit Type T : tensor R d l.

Lemma nonzero_entry T : T != 0 -> exists I, T I != 0.
Proof.
move=> nonzero; apply/existsP; apply: contraNT nonzero => /existsPn zero.
by apply/eqP/ffunP => I; rewrite ffunE; apply/eqP/negPn.
Qed.

Lemma product_by_counts (x : vector R d) (I : seq 'I_d) : \prod_(i <- I) x i = \prod_j x j ^+ count_mem j I.
Proof.
elim: I => [|i I IH] /=; first by rewrite big_nil big1.
under [RHS]eq_bigr do rewrite exprD.
rewrite big_cons big_split -IH (bigD1 i) //= eqxx [X in _ ^+ _ * X]big1 ?mulr1 // => j.
by rewrite eq_sym => /negbTE ->.
Qed.

(** The monomial of I has the coefficient N_α·T_I. *)
Lemma measurement_nonzero T : symmetric_tensor T -> T != 0 ->
  exists u : 'I_d -> nat, measurement T (fun j => (u j)%:R) != 0.
Proof.
move=> symmetric /nonzero_entry[I TI].
have [|u nonzero] := @natural_nonzero_point _ _ (@exponent d l) (exponent I) _ T (index_enum_uniq _).
  rewrite (eq_bigr (fun=> T I)) => [|J /allP same]; last first.
    by apply/symmetric/allP => j _; apply: same (mem_index_enum j).
  rewrite sumr_const mulrn_eq0 negb_or TI andbT -lt0n; apply/card_gt0P.
  by exists I; apply/allP => j _ /=.
exists u; congr (_ != 0): nonzero; apply: eq_bigr => J _.
by rewrite ffunE product_by_counts.
Qed.

End NaturalPoint.

(** ** Step 2. Each zero of the measurement adds at most d - 1 to the transcendence degree *)

Section Zeros.
Variables (R : realFieldType) (d l : nat) (T : tensor R d l).
Implicit Types (S : seq R) (x y : vector R d).

Lemma measurement_pointwise x y : x =1 y -> measurement T x = measurement T y.
Proof. by move=> same; apply: eq_bigr => I _; rewrite !ffunE; under eq_bigr do rewrite same. Qed.

(** If changing the coordinate j of y to t makes the measurement vanish, then t is algebraic over T and y. *)
Lemma growth_last_coordinate S n y j t :
  growth S n -> (forall I, generated S (T I)) -> (forall i, generated S (y i)) ->
  measurement T y != 0 -> measurement T (fun i => if i == j then t else y i) = 0 -> growth (t :: S) n.
Proof.
move=> grows ST Sy nonzero zero.
pose p := \sum_I (T I)%:P * \prod_(i <- I) (if i == j then 'X else (y i)%:P).
have pE z : p.[z] = measurement T (fun i => if i == j then z else y i).
  rewrite horner_sum; apply: eq_bigr => I _; rewrite hornerCM horner_prod ffunE; congr (_ * _).
  by apply: eq_bigr => i _; case: ifP; rewrite ?hornerX ?hornerC.
apply: (@growth_adjoin_root _ _ _ _ p grows); last by rewrite /root pE zero.
- apply: big_ind => [||I _]; [exact/poly_over_const/(generated_nat _ 0) | exact: poly_over_add |].
  apply: poly_over_mul; first exact: poly_over_const.
  apply: big_ind => [||i _]; [exact/poly_over_const/(generated_nat _ 1) | exact: poly_over_mul |].
  by case: ifP => _; [apply: poly_over_X | apply: poly_over_const].
- apply: contraNneq nonzero => p0; rewrite -[X in _ == X](horner0 (y j)) -p0 pE.
  by apply/eqP/measurement_pointwise => i; case: eqP => // ->.
Qed.

Variable u : 'I_d -> nat.
Hypothesis nonzero_at_u : measurement T (fun j => (u j)%:R) != 0.

(** Walk from u to x, changing the coordinates J one at a time. The step that first reaches a zero costs nothing. *)
Lemma growth_walk S n x (J : seq 'I_d) : growth S n -> (forall I, generated S (T I)) ->
  measurement T (fun j => if j \in J then x j else (u j)%:R) = 0 ->
  exists2 n', (n' < size J + n)%N & growth (map x J ++ S) n'.
Proof.
move=> grows ST; elim: J => [/eqP | j J IH zero]; first by rewrite (negbTE nonzero_at_u).
pose y i := if i \in J then x i else (u i)%:R.
have [/IH[n' lt grows'] | nonzero] := eqVneq (measurement T y) 0.
  by exists n'.+1; last apply: growth_adjoin.
exists (size (map x J) + n)%N; first by rewrite size_map /= addSn.
apply: (growth_last_coordinate (j := j) (growth_cat _ grows) _ _ nonzero) => [I | i |].
- by apply: generated_subset (ST I) _ => z zS; rewrite mem_cat zS orbT.
- rewrite /y; case: ifP => iJ; last exact: generated_nat.
  by apply: generated_mem; rewrite mem_cat map_f.
- by rewrite -[RHS]zero; apply: measurement_pointwise => i; rewrite inE; case: eqP => // ->.
Qed.

Lemma growth_rows S N (X : 'I_N -> vector R d) (rows : seq 'I_N) :
  (forall I, generated S (T I)) -> (forall i, measurement T (X i) = 0) ->
  exists2 n, (n + size rows <= size S + size rows * d)%N & growth ([seq X i j | i <- rows, j <- enum 'I_d] ++ S) n.
Proof.
move=> ST zero; elim: rows => [|i rows [n le grows]] /=; first by exists (size S); last apply: growth_size.
have [I ||n' lt grows'] := @growth_walk _ _ (X i) (enum 'I_d) grows.
- by apply: generated_subset (ST I) _ => z zS; rewrite mem_cat zS orbT.
- by rewrite -[RHS](zero i); apply: measurement_pointwise => j; rewrite mem_enum.
exists n'; last by rewrite -catA.
by move: lt le; rewrite size_enum_ord; move: (size rows) (size S) => k s; clear; lia.
Qed.

Lemma dependent_of_zeros S N (X : 'I_N -> vector R d) : (forall I, generated S (T I)) -> (size S < N)%N ->
  (forall i, measurement T (X i) = 0) -> algebraically_dependent X.
Proof.
move=> ST few zero; have [n le grows] := growth_rows (enum 'I_N) ST zero.
apply: (relation_of_growth grows) => [[i j] |].
  by rewrite mem_cat (allpairs_f X) ?mem_enum.
by move: few le; rewrite card_prod size_enum_ord !card_ord; move: (size S) => s; clear; lia.
Qed.

End Zeros.
