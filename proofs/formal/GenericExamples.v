(** ** Recovery: a design on which it fails *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics GenericZeros Generic Theorems Displays.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section BlindDesign.

(** The rows (0, i) never see the first coordinate. The tensors are diagonal matrices, with the weights a. *)
Let blind N (i : 'I_N) : vector rat 2 := fun j => (i * j)%:R.
Let axis r (k : 'I_r) : vector rat 2 := fun j => (k == j :> nat)%:R.
Let diagonal r (a : 'I_r -> rat) := power_sum 2 a (@axis r).
Let corner c := @diagonal 1 (fun=> c).
Let identity := @diagonal 2 (fun=> 1).
Let other_corner := power_sum 2 (fun _ : 'I_1 => 1) (fun=> @axis 2 ord_max).

Let diagonal_rank r a : rank_at_most r (@diagonal r a).
Proof. by exists a, (@axis r). Qed.

Let other_corner_rank : rank_at_most 1 other_corner.
Proof. by do 2!eexists. Qed.

Let corner_measurement c x : measurement (corner c) x = c * x ord0 ^+ 2.
Proof. by rewrite measurement_power_sum /network /dot big_ord1 big_ord_recl big_ord1 mul1r mul0r addr0. Qed.

Let corner_unseen c N i : measurement (corner c) (@blind N i) = 0.
Proof. by rewrite corner_measurement /blind muln0 expr0n mulr0. Qed.

Let corners_fit c c' N : fits_labels (@blind N) (corner c) (corner c').
Proof. by move=> i; rewrite !corner_unseen. Qed.

Let corners_differ : corner 1 != corner 0.
Proof. by apply/eqP => /(congr1 (fun T => measurement T (fun=> 1))); rewrite !corner_measurement. Qed.

Let corner_minimises N : minimises_rank (@blind N) (corner 0) (corner 1).
Proof. by split=> // s T s_gt0 _ _; apply: rank_bound_raised s_gt0 (diagonal_rank _). Qed.

Let corner_unit : norm_squared (corner 1) = 1.
Proof. by rewrite /norm_squared {1}/corner inner_power_sum big_ord1 innerC [inner _ _]corner_measurement. Qed.

Let other_corner_fits N : fits_labels (@blind N) identity other_corner.
Proof.
move=> i; rewrite !measurement_power_sum /network /dot !big_ord_recl !big_ord0 /blind /= muln0.
by rewrite !mul0r !mulr0 !add0r.
Qed.

(** A matrix of rank 1 has the determinant 0. *)
Let identity_rank : ~ rank_at_most 1 identity.
Proof.
move=> [a [v same]]; pose entry i j := identity [tuple i; j].
have : entry ord0 ord0 * entry ord_max ord_max = entry ord0 ord_max * entry ord0 ord_max.
  rewrite /entry same !ffunE !big_ord1 !ffunE !big_cons big_nil !mulr1.
  by rewrite mulrACA [RHS]mulrACA; congr (_ * _); rewrite mulrACA.
by rewrite /entry !ffunE !big_ord_recl !big_ord0 !ffunE !big_cons !big_nil.
Qed.

Example theorem_2_1_example : algebraically_dependent (@blind 4).
Proof. exact: (@theorem_2_1 _ 2 2 1 4 _ (corner 0) (corner 1) isT isT isT (diagonal_rank _)). Qed.

Example theorem_2_1_existence_example : algebraically_dependent (@blind 8).
Proof. exact: (@theorem_2_1_existence _ 2 2 2 1 8 _ identity other_corner isT isT (diagonal_rank _)). Qed.

Example theorem_2_2_example : algebraically_dependent (@blind 4).
Proof.
apply: (@theorem_2_2 _ 2 2 1 4 _ (fun=> 0) (fun=> 1) (@axis 1) (@axis 1) (fun=> 1) isT isT) => [i|].
  by rewrite -!measurement_power_sum !corner_unseen.
by rewrite -!measurement_power_sum !corner_measurement.
Qed.

Example theorem_2_3_a_example : algebraically_dependent (@blind 3).
Proof.
have symmetric c : symmetric_tensor (corner c) by apply: rank_symmetric (diagonal_rank _).
apply: (@theorem_2_3_a _ 2 2 3 _ _ _ isT isT (symmetric 0) (symmetric 1) _ corners_differ).
exact/zero_risk_iff_fits.
Qed.

Example proposition_3_1_example : algebraically_dependent (@blind 4).
Proof.
apply: (@proposition_3_1 _ 2 2 1 4 _ (corner 1) isT isT _ (@corner_unseen _ _)).
by split; first apply: rank_bound_raised (diagonal_rank _).
Qed.

Example display_7_example : rank_at_most 1 (corner 1) /\ rank_at_most 2 (corner 1 - corner 0).
Proof. exact: (@display_7 _ 2 2 1 4 _ _ _ isT (diagonal_rank _) (corner_minimises 4)). Qed.

Example display_8_example : unit_of_rank 2 [ffun I => (corner 1 - corner 0) I / 1].
Proof.
apply: proj1 (display_8 (diagonal_rank _) (diagonal_rank _) (@corners_fit 0 1 4) corners_differ _).
suff zero : corner 0 = 0 by rewrite [X in _ - X]zero subr0 corner_unit.
by apply/ffunP => I; rewrite !ffunE big_ord1 mul0r.
Qed.

Example pin_fits_labels :
  fits_labels (@blind 4) (corner 0) (corner 1) /\ ~ fits_labels (fun (_ : 'I_1) _ => 1) (corner 0) (corner 1).
Proof. by split=> // /(_ ord0); rewrite !corner_measurement. Qed.

(** The identity fits its own labels, but so does a matrix of rank 1. *)
Example pin_minimises_rank :
  minimises_rank (@blind 4) (corner 0) (corner 1) /\ ~ minimises_rank (@blind 4) identity identity.
Proof. by split=> // -[_ /(_ 1%N other_corner isT (@other_corner_fits 4) other_corner_rank)]. Qed.

(** The rows are (1, 1) and (2, 2), so the residuals are 2 and 8. *)
Example pin_empirical_risk : empirical_risk (fun (i : 'I_2) _ => i.+1%:R) (corner 3%:R) (corner 1) = 34%:R.
Proof. by rewrite /empirical_risk big_ord_recl big_ord1 !corner_measurement; apply/eqP. Qed.

End BlindDesign.

(** Every rational number is algebraic, so the false instance comes from Q[t]: there t satisfies no polynomial. *)
Example pin_algebraically_dependent :
  algebraically_dependent (fun _ _ : 'I_1 => 0 : {poly rat}) /\
  ~ algebraically_dependent (fun _ _ : 'I_1 => 'X : {poly rat}).
Proof.
pose only : 'I_1 * 'I_1 := (ord0, ord0).
have onlyP p : p = only by case: p => i j; rewrite !ord1.
have product (f : 'I_1 * 'I_1 -> {poly rat}) : \prod_p f p = f only.
  by apply: big_pred1 => p; rewrite (onlyP p) /= eqxx.
have constant q : ratr q = q%:P :> {poly rat} by rewrite (fmorph_eq_rat [rmorphism of @polyC _]).
split.
  exists 2%N, (fun e : {ffun _ -> 'I_2} => (e only : nat)%:R); split; first by exists [ffun=> ord_max]; rewrite ffunE.
  by apply: big1 => e _; rewrite product constant expr0n; case: (e only : nat) => [|n]; rewrite ?mul0r ?mulr0.
move=> [K [c [[e /eqP ce] relation]]]; apply: ce.
move: relation; under eq_bigr do rewrite product constant mul_polyC.
move/polyP/(_ (e only)); rewrite coef0 coefficient_of_terms (big_pred1 e) // => e' /=.
by apply/eqP/eqP => [/val_inj same | -> //]; apply/ffunP => p; rewrite (onlyP p).
Qed.
