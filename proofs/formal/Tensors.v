(** * Networks as tensors, symmetric rank and CP rank *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics TensorsDefinitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Ranks.
Variables (R : realFieldType) (d l : nat).
Implicit Types (S T : tensor R d l).

(** The weight of each power goes into its first factor. *)
Lemma rank_cp r T : (0 < l)%N -> rank_at_most r T -> cp_rank_at_most r T.
Proof.
move=> l_gt0 [a [v ->]]; exists (fun k p j => (if p == Ordinal l_gt0 then a k else 1) * v k j).
apply/ffunP => I; rewrite ffunE sum_ffunE; apply: eq_bigr => k _.
by rewrite !ffunE big_split /= -big_mkcond big_pred1_eq big_tuple.
Qed.

Lemma unit_of_rank_cp r T : (0 < l)%N -> unit_of_rank r T -> unit_of_cp_rank r T.
Proof. by move=> l_gt0 [/(rank_cp l_gt0)]. Qed.

(** Two decompositions side by side decompose the difference. *)
Lemma rank_subadditive r s S T : rank_at_most r S -> rank_at_most s T -> rank_at_most (r + s) (S - T).
Proof.
move=> [a [v ->]] [b [w ->]].
exists (fun k => match split k with inl i => a i | inr j => - b j end).
exists (fun k => match split k with inl i => v i | inr j => w j end).
apply/ffunP => I; rewrite !ffunE big_split_ord -sumrN; congr (_ + _); apply: eq_bigr => k _.
  by rewrite (unsplitK (inl k)).
by rewrite (unsplitK (inr k)) mulNr.
Qed.

(** The powers may be labelled by any finite set. *)
Lemma rank_at_most_card (K : finType) (a : K -> R) (v : K -> vector R d) T :
  (forall I, T I = \sum_k a k * power l (v k) I) -> rank_at_most #|K| T.
Proof.
move=> entries; exists (fun k => a (enum_val k)), (fun k => v (enum_val k)).
by apply/ffunP => I; rewrite ffunE entries (big_enum_val (A := K)).
Qed.

Lemma same_inner_difference S T X : inner S X = inner T X <-> inner (S - T) X = 0.
Proof. by rewrite innerBl; split=> [-> | /subr0_eq //]; rewrite subrr. Qed.

Lemma network_by_powers r (a : 'I_r -> R) (w : 'I_r -> vector R d) x :
  network l a w x = \sum_k a k * measurement (power l (w k)) x.
Proof. by rewrite -measurement_power_sum /measurement inner_power_sum. Qed.

Lemma measurement_multiplied_out r (a : 'I_r -> R) (w : 'I_r -> vector R d) x :
  measurement (power_sum l a w) x
  = \sum_(I : indices d l) \sum_k a k * \prod_(i <- I) w k i * \prod_(i <- I) x i.
Proof. by apply: eq_bigr => I _; rewrite !ffunE mulr_suml; apply: eq_bigr => k _; rewrite ffunE. Qed.

Lemma power_sum_has_rank r (a : 'I_r -> R) (w : 'I_r -> vector R d) :
  symmetric_tensor (power_sum l a w) /\ rank_at_most r (power_sum l a w).
Proof. by split; first apply: (@rank_symmetric _ _ _ r); exists a, w. Qed.

Lemma network_is_tensor r (a : 'I_r -> R) (w : 'I_r -> vector R d) :
  exists T, [/\ symmetric_tensor T, rank_at_most r T & forall x, network l a w x = measurement T x].
Proof.
have [sym low] := power_sum_has_rank a w.
by exists (power_sum l a w); split=> // x; rewrite measurement_power_sum.
Qed.

End Ranks.
