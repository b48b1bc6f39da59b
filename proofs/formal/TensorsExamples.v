From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics Tensors SymmetricBasis Underdetermined.
From Verify Require Import Moments Theorems.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** Tensors, ranks and the basis, in the plane *)

Section TensorExamples.

(** [from n] is the vector (n, n + 1). The network has the weights 1 and 2, and the vectors (1, 2) and (2, 3). *)
Local Notation from n := (fun j : 'I_2 => (n + j)%:R : rat).
Local Notation neurons := (fun k : 'I_2 => from k.+1).
Local Notation i0 := (@ord0 1).
Local Notation i1 := (@ord_max 1).
Local Notation e0 := (unit_vector [realFieldType of rat] i0).
Local Notation mixed := (symmetrised [realFieldType of rat] [tuple i0; i1]).

Example pin_dot : dot (from 1) (from 2) = 8%:R.
Proof. by rewrite /dot !big_ord_recl big_ord0; apply/eqP. Qed.

Example pin_power : power 3 (from 2) [tuple i0; i1; i1] = 18%:R.
Proof. by rewrite ffunE !big_cons big_nil; apply/eqP. Qed.

Example pin_power_sum : power_sum 2 (from 1) neurons [tuple i0; i1] = 14%:R.
Proof. by rewrite ffunE !big_ord_recl big_ord0 !ffunE !big_cons !big_nil; apply/eqP. Qed.

Example pin_inner : inner (power 2 (from 1)) (power 2 (from 2)) = 64%:R.
Proof. by rewrite inner_power pin_dot -natrX. Qed.

Example pin_norm_squared : norm_squared (power 2 (from 1)) = 25%:R.
Proof. by rewrite /norm_squared inner_power /dot !big_ord_recl big_ord0; apply/eqP. Qed.

Example pin_network : network 2 (from 1) neurons (from 0) = 22%:R.
Proof. by rewrite /network /dot !big_ord_recl !big_ord0; apply/eqP. Qed.

Example pin_measurement : measurement (power_sum 2 (from 1) neurons) (from 0) = 22%:R.
Proof. by rewrite measurement_power_sum pin_network. Qed.

Example pin_entry_count : entry_count 4 3 = 20%N.
Proof. by []. Qed.

Example pin_outer : outer neurons [tuple i1; i0] = 4%:R.
Proof. by rewrite ffunE !big_ord_recl big_ord0; apply/eqP. Qed.

Example pin_unit_vector : dot (unit_vector _ i1) (from 2) = 3%:R.
Proof. by rewrite /dot !big_ord_recl big_ord0; apply/eqP. Qed.

Example pin_rising : rising [tuple i0; i1; i1] /\ ~~ rising [tuple i1; i0; i1].
Proof. by []. Qed.

Let mixed_orbit : orbit_size [tuple i0; i1] = 2%N.
Proof. by rewrite /orbit_size -sum1_card big_mkcond big_indexS !(big_ord_recl, big_ord0, big_indexS, big_index0). Qed.

Example pin_symmetrised : mixed [tuple i1; i0] = 1%:R / 2%:R.
Proof. by rewrite symmetrised_entry mixed_orbit mul1r. Qed.

Example pin_symmetrised_sum : symmetrised_sum (fun I => from 2 (thead I) + 1) [tuple i1; i0] = 3%:R / 2%:R.
Proof. by rewrite (@symmetrised_sum_entry _ _ _ _ [tuple i0; i1]) // mixed_orbit; apply/eqP. Qed.

Example pin_symmetric_tensor : symmetric_tensor mixed /\ ~ symmetric_tensor (outer neurons).
Proof.
split=> [|/(_ [tuple i1; i0] [tuple i0; i1] isT)]; first exact: symmetrised_symmetric.
by rewrite pin_outer ffunE !big_ord_recl big_ord0 => /eqP.
Qed.

(** One outer product is a singular matrix, and e_0 ⊙ e_1 is not. *)
Let mixed_not_outer (R : realFieldType) (v : 'I_2 -> vector R 2) : symmetrised R [tuple i0; i1] <> outer v.
Proof.
have entry i j : outer v [tuple i; j] = v ord0 i * v (lift ord0 ord0) j.
  by rewrite ffunE !big_ord_recl big_ord0 mulr1.
have : outer v [tuple i0; i1] * outer v [tuple i1; i0] = outer v [tuple i0; i0] * outer v [tuple i1; i1].
  by rewrite 4!entry mulrACA [RHS]mulrACA; congr (_ * _); apply: mulrC.
move=> /eqP singular same; move: singular; rewrite -same 4!symmetrised_entry /= mul0r; apply/negP.
by apply: mulf_neq0; apply/invr_neq0/orbit_size_nonzero.
Qed.

Example pin_cp_rank_at_most : cp_rank_at_most 1 (outer neurons) /\ ~ cp_rank_at_most 1 mixed.
Proof. by split=> [|[v]]; [exists (fun=> neurons) |]; rewrite big_ord1; last exact: mixed_not_outer. Qed.

Let power_rank (v : vector rat 2) : rank_at_most 1 (power 2 v).
Proof. by exists (fun=> 1), (fun=> v); apply/ffunP => I; rewrite [RHS]ffunE big_ord1 mul1r. Qed.

Example pin_rank_at_most : rank_at_most 1 (power 2 (from 1)) /\ ~ rank_at_most 1 mixed.
Proof. by split=> [|/(@rank_cp _ _ 2 _ _ isT)]; [apply: power_rank | case: pin_cp_rank_at_most]. Qed.

Example pin_unit_of_rank : unit_of_rank 1 (power 2 e0) /\ ~ unit_of_rank 1 (power 2 (from 1)).
Proof.
split=> [|[_]]; last by rewrite pin_norm_squared => /eqP.
by split; rewrite // /norm_squared inner_power /dot !big_ord_recl big_ord0; apply/eqP.
Qed.

Example definition_4_2_example : unit_of_cp_rank 1 (power 2 e0).
Proof. exact: (definition_4_2 1 (power 2 e0) isT).2 pin_unit_of_rank.1. Qed.

Example pin_unit_of_cp_rank : unit_of_cp_rank 1 (power 2 e0) /\ ~ unit_of_cp_rank 1 (power 2 (from 1)).
Proof. by split=> [|[_]]; [apply: definition_4_2_example | rewrite pin_norm_squared => /eqP]. Qed.

Example section_8_2_rank_example : rank_at_most 16 mixed.
Proof. exact: section_8_2_rank pin_symmetric_tensor.1. Qed.

Example proposition_8_1_example : mixed = symmetrised_sum (fun I => (orbit_size I)%:R * mixed I).
Proof. by have [symmetric _ span _] := proposition_8_1 [realFieldType of rat] 2 2; apply/span/symmetric. Qed.

(** Two rows, where N* = 3, and the exponential law. *)
Example theorem_2_3_b_example (teacher := power 2 (from 1)) :
  exists T, [/\ exists s, rank_at_most s T, forall i, measurement T (neurons i) = measurement teacher (neurons i)
              & 100%:R <= second_moment (fun n => n`!%:R) (T - teacher)].
Proof. by apply: (theorem_2_3_b neurons _ _ _ (rank_symmetric (power_rank _))); first exact: exponential_nondegenerate. Qed.

End TensorExamples.
