(** * Symmetric rank and CP rank *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics TensorsDefinitions.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Ranks.
Variables (R : realFieldType) (d l : nat).
Implicit Types (T : tensor R d l).

(** The weight of each power goes into its first factor. *)
Lemma rank_cp r T : (0 < l)%N -> rank_at_most r T -> cp_rank_at_most r T.
Proof.
move=> l_gt0 [a [v ->]]; exists (fun k p j => (if p == Ordinal l_gt0 then a k else 1) * v k j).
apply/ffunP => I; rewrite ffunE sum_ffunE; apply: eq_bigr => k _.
by rewrite !ffunE big_split /= -big_mkcond big_pred1_eq big_tuple.
Qed.

Lemma unit_of_rank_cp r T : (0 < l)%N -> unit_of_rank r T -> unit_of_cp_rank r T.
Proof. by move=> l_gt0 [/(rank_cp l_gt0)]. Qed.

End Ranks.
