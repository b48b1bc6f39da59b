(** * Sums over indices, maxima, and the inner product of two powers *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Indices.
Variables (V : Type) (zero : V) (add : Monoid.com_law zero) (d : nat).

Lemma big_index0 (F : indices d 0 -> V) : \big[add/zero]_I F I = F [tuple].
Proof. by apply: big_pred1 => I; apply/esym/eqP/tuple0. Qed.

(** An index is its first coordinate followed by a shorter index. *)
Lemma big_indexS l (F : indices d l.+1 -> V) :
  \big[add/zero]_I F I = \big[add/zero]_i \big[add/zero]_(I : indices d l) F [tuple of i :: I].
Proof.
rewrite pair_bigA; apply: (reindex (fun p : 'I_d * indices d l => [tuple of p.1 :: p.2])).
exists (fun I : indices d l.+1 => (thead I, [tuple of behead I])) => [[i I] _ | I _] /=.
  by congr (_, _); apply: val_inj.
by rewrite -tuple_eta.
Qed.

End Indices.

Lemma term_le_largest (R : realFieldType) (J : finType) (F : J -> R) {start} j : F j <= \big[Num.max/start]_i F i.
Proof.
elim: (index_enum J) (mem_index_enum j) => // i s IH; rewrite inE big_cons le_maxr.
by case/predU1P => [<- | /IH->]; rewrite ?lexx ?orbT.
Qed.

Section Powers.
Variables (R : realFieldType) (d : nat).

Lemma sum_of_products l (f : vector R d) : \sum_(I : indices d l) \prod_(i <- I) f i = (\sum_i f i) ^+ l.
Proof.
elim: l => [|l IH]; first by rewrite big_index0 big_nil.
rewrite big_indexS exprS mulr_suml -IH; apply: eq_bigr => i _.
by rewrite mulr_sumr; apply: eq_bigr => I _; rewrite big_cons.
Qed.

Lemma product_by_counts (x : vector R d) (I : seq 'I_d) : \prod_(i <- I) x i = \prod_j x j ^+ count_mem j I.
Proof.
elim: I => [|i I IH] /=; first by rewrite big_nil big1.
under [RHS]eq_bigr do rewrite exprD.
rewrite big_cons big_split -IH (bigD1 i) //= eqxx [X in _ ^+ _ * X]big1 ?mulr1 // => j.
by rewrite eq_sym => /negbTE ->.
Qed.

Variable l : nat.
Implicit Types (S T : tensor R d l) (v x : vector R d).

Lemma innerC S T : inner S T = inner T S.
Proof. by apply: eq_bigr => I _; rewrite mulrC. Qed.

Lemma innerBl S S' T : inner (S - S') T = inner S T - inner S' T.
Proof. by rewrite -sumrB; apply: eq_bigr => I _; rewrite !ffunE mulrBl. Qed.

Lemma norm_squared_ge0 T : 0 <= norm_squared T.
Proof. by apply: sumr_ge0 => I _; rewrite -expr2 sqr_ge0. Qed.

Lemma norm_squared_eq0 T : norm_squared T = 0 -> T = 0.
Proof.
move=> /psumr_eq0P squares0; apply/ffunP => I; apply/eqP.
by rewrite ffunE -sqrf_eq0 expr2 squares0 // => J _; rewrite -expr2 sqr_ge0.
Qed.

Lemma inner_power v x : inner (power l v) (power l x) = dot v x ^+ l.
Proof. by rewrite -sum_of_products; apply: eq_bigr => I _; rewrite !ffunE big_split. Qed.

Lemma inner_power_sum r (a : 'I_r -> R) (v : 'I_r -> vector R d) T : inner (power_sum l a v) T = \sum_k a k * inner (power l (v k)) T.
Proof.
rewrite /inner; under eq_bigr do rewrite ffunE mulr_suml.
rewrite exchange_big; apply: eq_bigr => k _.
by rewrite mulr_sumr; apply: eq_bigr => I _; rewrite mulrA.
Qed.

Lemma measurement_power_sum r (a : 'I_r -> R) w x : measurement (power_sum l a w) x = network l a w x.
Proof. by rewrite /measurement inner_power_sum; apply: eq_bigr => k _; rewrite inner_power. Qed.

Lemma rank_symmetric r T : rank_at_most r T -> symmetric_tensor T.
Proof.
move=> [a [v ->]] I J same; rewrite !ffunE; apply: eq_bigr => k _.
by rewrite !ffunE (perm_big _ same).
Qed.

End Powers.
