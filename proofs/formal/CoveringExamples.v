From mathcomp Require Import all_ssreflect all_algebra.
From mathcomp Require Import ring.
From Verify Require Import Definitions Basics Covering Theorems.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** Nets: the points −1 and 1 inside −1, 0, 1 *)

Section NetsOnALine.
Let gap (x y : rat) := `|x - y|.
Let ends (x : rat) : Prop := x \in [:: -1; 1].
Let whole (x : rat) : Prop := x \in [:: -1; 0; 1].

(** The point 0 is a net of the three points. It is none of the ends, since it is not one of them. *)
Example pin_is_net : is_net gap whole 1 (fun _ : 'I_1 => 0) /\ ~ is_net gap ends 1 (fun _ : 'I_1 => 0).
Proof.
split; last by case=> /(_ ord0).
by split=> // x; rewrite /whole !inE => /or3P [] /eqP ->; exists ord0.
Qed.

(** The ends have the covering number 2 at radius 1, so Lemma 4.3 needs its halving. *)
Example pin_has_net : exists2 least, (forall n, has_net gap ends 1 n <-> (least <= n)%N) & least = 2%N.
Proof.
exists 2%N => // n; split=> [[m [c [few [inside covers]]]] | two].
  apply: leq_trans few; have [j near_left] := covers (-1) isT; have [k near_right] := covers 1 isT.
  rewrite -[m]card_ord; apply/card_gt1P; exists j, k; split=> //; apply/eqP => same.
  by move: (inside k) near_left near_right; rewrite same /ends !inE => /orP [] /eqP ->.
exists 2%N, (fun k : 'I_2 => if k == ord0 then -1 else 1); split=> //; split=> [k | x]; first by case: ifP.
by rewrite /ends !inE => /orP [] /eqP ->; [exists ord0 | exists ord_max].
Qed.

Example lemma_4_3_example : has_net gap ends 2%:R 1.
Proof.
apply: (@lemma_4_3 _ _ _ _ whole) => [x y | x y z | x |]; [exact: distrC | exact: ler_dist_add | |].
  by rewrite /ends /whole !inE => /orP [] /eqP ->.
by exists 1%N, (fun _ => 0); rewrite divff //; split; last exact: pin_is_net.1.
Qed.

(** A point mass is monotone and subadditive, given a way to tell whether the point is in a set. *)
Example pin_monotone_subadditive :
  (forall holds : Prop -> bool, (forall Q, reflect Q (holds Q)) ->
     monotone_subadditive (fun A : nat -> Prop => (holds (A 0%N))%:R : rat)) /\
  ~ monotone_subadditive (fun _ : nat -> Prop => 1 : rat).
Proof.
split; last by case=> /eqP.
move=> holds decides.
split=> [|A B /(_ 0%N)|A B]; first by case: decides.
  by case: (decides (A 0%N)); case: (decides (B 0%N)) => //; tauto.
by case: (decides (_ \/ _)); case: (decides (A 0%N)); case: (decides (B 0%N)) => //; tauto.
Qed.

End NetsOnALine.

(** ** Norms in the plane, over any real closed field *)

Section NormsInThePlane.
Import Order.TTheory.
Variable R : rcfType.
Let point (a b : nat) : vector R 2 := fun j => (if j == ord0 then a else b)%:R.
Let two_inputs (i : 'I_2) := if i == ord0 then point 3 4 else point 1 2.

Let dot_points a b a' b' : dot (point a b) (point a' b') = (a * a' + b * b')%:R.
Proof. by rewrite /dot big_ord_recl big_ord1 natrD !natrM. Qed.

Let root_of_square n (x : R) : x = (n * n)%:R -> Num.sqrt x = n%:R.
Proof. by move=> ->; rewrite natrM -expr2 sqrtr_sqr normr_nat. Qed.

Example pin_frobenius_norm : frobenius_norm (power 2 (point 3 4)) = 25%:R.
Proof. by rewrite frobenius_norm_power dot_points (@root_of_square 5) // -natrX. Qed.

Example pin_frobenius_distance : frobenius_distance (power 2 (point 2 2)) (power 2 (point 1 1)) = 6%:R.
Proof.
apply: root_of_square; rewrite /norm_squared innerBl ![inner _ (_ - _)]innerC !innerBl !inner_power !dot_points.
by ring.
Qed.

Example pin_largest_measurement : largest_measurement (- power 2 (point 1 1)) two_inputs = 49%:R.
Proof.
rewrite /largest_measurement !big_ord_recl big_ord0 /measurement -[- _]sub0r /two_inputs /=.
rewrite -(subrr (power 2 (point 1 1))) !innerBl !subrr !sub0r !normrN !inner_power !dot_points -!natrX !normr_nat.
by rewrite (max_l (ler0n _ _)) max_l // ler_nat.
Qed.

Example pin_largest_length : largest_length two_inputs = 5%:R.
Proof.
rewrite /largest_length !big_ord_recl big_ord0 /two_inputs /= !dot_points (max_l (sqrtr_ge0 _)).
by rewrite max_l ?ler_wsqrtr ?ler_nat //; apply: root_of_square.
Qed.

(** At order 1, ζ_CP(2) is the unit circle, and the four points ±e_1, ±e_2 are a net of radius 1. *)
Let axis (p : bool * indices 2 1) : tensor R 2 1 := [ffun I => if I == p.2 then (-1) ^+ p.1 else 0].

Let inner_axis T p : inner T (axis p) = T p.2 * (-1) ^+ p.1.
Proof.
rewrite /inner (bigD1 p.2) //= ffunE eqxx big1 ?addr0 // => I /negbTE other.
by rewrite ffunE other mulr0.
Qed.

Let axis_is_unit p : unit_of_cp_rank 2 (axis p).
Proof.
split; last by rewrite /norm_squared inner_axis ffunE eqxx -expr2 sqrr_sign.
exists (fun k _ j => if k == ord0 then axis p [tuple j] else 0); apply/ffunP => I.
rewrite sum_ffunE big_ord_recl big_ord1 ![outer _ _]ffunE !big_ord1 /= addr0; congr (axis p _).
by apply: eq_from_tnth => i; rewrite ord1.
Qed.

Let large_entry (T : tensor R 2 1) : norm_squared T = 1 -> exists I, 1 <= `|T I| *+ 2.
Proof.
move=> unit; apply/existsP; apply: contraT => /existsPn small.
have : norm_squared T *+ 4 <= \sum_(I : indices 2 1) 1.
  rewrite -sumrMnl; apply: ler_sum => I _.
  rewrite -expr2 -real_normK ?num_real // -(exprMn_n _ 2 2) exprn_ile1 ?mulrn_wge0 //.
  by case: lerP (small I) => // /ltW.
by rewrite unit sumr_const card_tuple card_ord ler_nat.
Qed.

Let circle_has_net : has_net (@frobenius_distance R 2 1) (unit_of_cp_rank 2) 1 4.
Proof.
exists #|{: bool * indices 2 1}|, (fun k => axis (enum_val k)).
split; first by rewrite card_prod card_bool card_tuple card_ord.
split=> [k | T [_ unit]]; first exact: axis_is_unit.
have [I large] := large_entry unit; pose p := (T I < 0, I); exists (enum_rank p).
rewrite enum_rankK -sqrtr1 ler_wsqrtr // /norm_squared innerBl ![inner _ (_ - _)]innerC !innerBl (innerC (axis p) T).
rewrite [inner T T]unit [inner (axis p) _](axis_is_unit p).2 inner_axis /= mulrC -normrEsign.
by rewrite opprB -addrA ger_addl addrCA -opprD subr_le0.
Qed.

(** So Theorem 4.4 holds at d = 2, l = 1, rank 2 and radius 1, with C = 1 and K = 4. *)
Example lemma_4_5_example : exists n, has_net (@frobenius_distance R 2 1) (unit_of_rank (2 * 1)) 2%:R n /\
  n%:R <= (2%:R / 2%:R) ^+ (2 * 1 * 1 * 2) * 4%:R ^+ (2 * 1) :> R.
Proof.
apply: lemma_4_5 => //; exists 4%N; rewrite divff ?pnatr_eq0 //; split; first exact: circle_has_net.
by rewrite divr1 expr1n mul1r -natrX ler_nat.
Qed.

End NormsInThePlane.
