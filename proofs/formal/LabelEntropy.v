(** * The entropy of the labels: (42), (45) and (46)

    The tensor T and the design X are random variables on a finite law, and the labels Y are a function of the two. *)

From Coq Require Reals Lra.
From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions CodesDefinitions PackingDefinitions LowerBound Entropy.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Experiment.
Variables (F : rcfType) (d l r B n : nat) (Psi : seq (tensor F d l)).
Variables (W : finType) (T : W -> tensor F d l) (X : W -> 'M[int]_(n, d)).

Let Y w := integer_labels (X w) (T w).
Let scaled w := [ffun i => Num.sqrt d%:R ^+ l * Y w i].

Lemma scaling_tells_apart v w : (0 < d)%N -> (Y v == Y w) = (scaled v == scaled w).
Proof.
move=> d_gt0; apply/eqP/eqP => [same | /ffunP same]; first by rewrite /scaled same.
by apply/ffunP => i; apply: (mulfI (label_scale_neq0 F l d_gt0)); have := same i; rewrite !ffunE.
Qed.

Import Reals Lra ssrnat.
Local Open Scope R_scope.
Variable p : W -> R.
Hypotheses (law : finite_law p) (T_in : forall w, T w \in Psi).

(** Given X, the pair (T, Y) says no more than T, which is uniform and independent of X. *)
Lemma entropy_of_tensor_and_labels : (forall S, S \in Psi -> chance p T S = / INR (size Psi)) ->
  (forall S x, chance p (fun w => (T w, X w)) (S, x) = chance p T S * chance p X x) ->
  [/\ entropy_given p (fun w => (T w, Y w)) X = entropy_given p Y (fun w => (T w, X w)) + entropy_given p T X,
      entropy_given p Y (fun w => (T w, X w)) + entropy_given p T X = entropy p T
    & entropy p T = ln (INR (size Psi))].
Proof.
move=> uniform independent; split.
- by rewrite (entropy_given_swap law) (entropy_chain_rule law).
- rewrite (entropy_given_independent law independent) (entropy_of_determined law) ?Rplus_0_l //.
  by move=> v w [same_T same_X]; rewrite /Y same_T same_X.
- by apply: entropy_of_uniform => // w; apply: uniform.
Qed.

Hypotheses (d_gt0 : (0 < d)%N) (r_gt0 : (0 < r)%N) (B_gt0 : (0 < B)%N).
Hypotheses (packing : is_packing r Psi) (bounded : forall w i j, (`|X w i j| <= B)%N).

(** The labels take few values. *)
Lemma entropy_of_labels :
  [/\ entropy p Y = entropy p scaled, entropy p Y <= ln (INR ((2 * r * (B * d) ^ l + 1) ^ n)%N)
    & ln (INR ((2 * r * (B * d) ^ l + 1) ^ n)%N) <= INR n * ln (3 * INR r * (INR B * INR d) ^ l)].
Proof.
split; last exact: log_of_label_count.
  by apply: same_entropy => v w; apply: scaling_tells_apart.
rewrite -(size_possible_labels F); apply: (entropy_at_most_log_count law) => w.
exact: (labels_are_possible d_gt0 packing (bounded w)).
Qed.

Lemma entropy_left_after_labels : entropy_given p (fun w => (T w, Y w)) X <=
  entropy_given p T (fun w => (Y w, X w)) + INR n * ln (3 * INR r * (INR B * INR d) ^ l).
Proof.
have [_ few_values capacity] := entropy_of_labels; rewrite (entropy_chain_rule law).
apply/Rplus_le_compat_l/(Rle_trans _ _ _ (conditioning_reduces_entropy law Y X)).
exact: Rle_trans capacity.
Qed.

End Experiment.
