(** * Nets, and the covering argument of Section 4

    A net of a set gives a net of any subset at twice the radius: move each centre to a nearby point of the subset.
    The Frobenius distance is a metric, by Cauchy–Schwarz, so this applies to ζ_S inside ζ_CP. Cauchy–Schwarz also
    shows that a tensor measures nearly as its neighbour in the net does, unless an input is long. A union bound
    over the net follows. The estimates with exp and log are in CoveringRates.v. *)

From mathcomp Require Import all_ssreflect all_algebra.
From Coq Require Classical_Prop.
From Verify Require Import Definitions Basics Tensors.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Import Order.TTheory.

(** ** Step 1: nets of a subset *)

Section Metric.
Variables (R : realFieldType) (X : Type) (dist : X -> X -> R).
Hypothesis distC : forall x y, dist x y = dist y x.
Hypothesis triangle : forall x y z, dist x z <= dist x y + dist y z.

(** A nonempty set has a point that is near c, if any of its points is. This takes the excluded middle. *)
Lemma near_point_exists (L : X -> Prop) y0 c (radius : R) :
  L y0 -> exists y, L y /\ forall x, L x -> dist x c <= radius -> dist y c <= radius.
Proof.
move=> Ly0; have [[y [Ly near]] | none] := Classical_Prop.classic (exists y, L y /\ dist y c <= radius).
  by exists y.
by exists y0; split=> // x Lx near; case: none; exists x.
Qed.

(** Replace each centre by such a point. Two points within eps/2 of one centre are within eps of each other. *)
Lemma subset_has_net (L K : X -> Prop) eps n :
  (forall x, L x -> K x) -> has_net dist K (eps / 2%:R) n -> has_net dist L eps n.
Proof.
move=> LK [m [c [few [_ covers]]]].
have [[y0 Ly0] | empty] := Classical_Prop.classic (exists y, L y); last first.
  exists 0%N, (c \o widen_ord (leq0n m)); split=> //.
  by split=> [[] // | x Lx]; case: empty; exists x.
have [c' moved] := fin_all_exists (fun k => near_point_exists (c k) (eps / 2%:R) Ly0).
exists m, c'; split=> //; split=> [k | x Lx]; first by case: (moved k).
have [k near] := covers x (LK x Lx); have [_ /(_ x Lx near) near'] := moved k.
exists k; apply: le_trans (triangle x (c k) (c' k)) _.
by rewrite [eps]splitr (distC (c k)) ler_add.
Qed.

End Metric.

(** ** Step 2: the Frobenius distance is a metric *)

Section CauchySchwarz.
Variables (R : realFieldType) (d l : nat).
Implicit Types S T : tensor R d l.

(** Lagrange's argument: add up 2ab ≤ a² + b² for a = S_I·T_J and b = S_J·T_I. *)
Lemma inner_squared_le S T : inner S T ^+ 2 <= norm_squared S * norm_squared T.
Proof.
rewrite -(@ler_pmuln2r _ 2) // [leRHS]mulr2n [X in _ <= _ + X]mulrC expr2 /norm_squared /inner.
rewrite !big_distrlr -big_split -sumrMnl /=; apply: ler_sum => I _.
rewrite -big_split -sumrMnl /=; apply: ler_sum => J _.
rewrite [S J * T J]mulrC mulrACA [S I * S I * _]mulrACA [T I * T I * _]mulrACA -!expr2.
exact: (leif_mean_square_scaled _ _).1.
Qed.

Lemma norm_squared_of_sum S T : norm_squared (S + T) = norm_squared S + inner S T *+ 2 + norm_squared T.
Proof.
rewrite -sumrMnl -!big_split; apply: eq_bigr => I _ /=.
by rewrite ffunE -!expr2 sqrrD.
Qed.

End CauchySchwarz.

Section Frobenius.
Variables (R : rcfType) (d l : nat).
Implicit Types (S T U : tensor R d l) (x : vector R d).

Lemma frobenius_norm_sqr T : frobenius_norm T ^+ 2 = norm_squared T.
Proof. exact/sqr_sqrtr/norm_squared_ge0. Qed.

Lemma inner_le_norms S T : `|inner S T| <= frobenius_norm S * frobenius_norm T.
Proof. by rewrite -sqrtr_sqr -sqrtrM ?norm_squared_ge0 // ler_wsqrtr // inner_squared_le. Qed.

(** Square both sides; the mixed terms compare by Cauchy–Schwarz. *)
Lemma frobenius_norm_of_sum_le S T : frobenius_norm (S + T) <= frobenius_norm S + frobenius_norm T.
Proof.
rewrite -ler_sqr ?nnegrE ?addr_ge0 ?sqrtr_ge0 // sqrrD !frobenius_norm_sqr norm_squared_of_sum.
rewrite ler_add2r ler_add2l ler_pmuln2r //.
exact: le_trans (ler_norm _) (inner_le_norms S T).
Qed.

Lemma frobenius_distanceC S T : frobenius_distance S T = frobenius_distance T S.
Proof. by congr Num.sqrt; apply: eq_bigr => I _; rewrite !ffunE -mulrNN opprB. Qed.

Lemma frobenius_triangle S T U : frobenius_distance S U <= frobenius_distance S T + frobenius_distance T U.
Proof. by apply: le_trans (frobenius_norm_of_sum_le _ _); rewrite addrA subrK. Qed.

Lemma frobenius_norm_power x : frobenius_norm (power l x) = Num.sqrt (dot x x) ^+ l.
Proof.
have square_ge0 : 0 <= dot x x by apply: sumr_ge0 => j _; rewrite -expr2 sqr_ge0.
rewrite /frobenius_norm /norm_squared inner_power -{1}(sqr_sqrtr square_ge0) exprAC sqrtr_sqr.
by rewrite ger0_norm // exprn_ge0 // sqrtr_ge0.
Qed.

(** ** Step 3: a net of ζ_S from a net of ζ_CP *)

Lemma symmetric_units_have_net r (eps K : R) e n :
  (0 < l)%N -> has_net (@frobenius_distance R d l) (unit_of_cp_rank r) (eps / 2%:R) n ->
  n%:R <= (1 / (eps / 2%:R)) ^+ e * K ->
  has_net (@frobenius_distance R d l) (unit_of_rank r) eps n /\ n%:R <= (2%:R / eps) ^+ e * K.
Proof.
move=> l_gt0 net; rewrite div1r invf_div => bound; split=> //.
apply: (subset_has_net frobenius_distanceC frobenius_triangle _ net) => T.
exact: unit_of_rank_cp.
Qed.

(** So a smallest net of ζ_S obeys the same bound. *)
Lemma smallest_net_is_small r (eps K : R) e n m :
  (0 < l)%N -> has_net (@frobenius_distance R d l) (unit_of_cp_rank r) (eps / 2%:R) n ->
  n%:R <= (1 / (eps / 2%:R)) ^+ e * K ->
  (forall m', has_net (@frobenius_distance R d l) (unit_of_rank r) eps m' -> (m <= m')%N) ->
  m%:R <= (2%:R / eps) ^+ e * K.
Proof.
move=> l_gt0 net /(symmetric_units_have_net l_gt0 net) [net' bound] smallest.
by apply: le_trans bound; rewrite ler_nat smallest.
Qed.

End Frobenius.

(** ** Step 4: neighbours measure alike *)

Section Maxima.
Variables (R : realFieldType) (N : nat) (F : 'I_N -> R).

Lemma largest_ge0 : 0 <= \big[Num.max/0]_j F j.
Proof. by elim/big_rec: _ => // j b _ b_ge0; rewrite le_maxr b_ge0 orbT. Qed.

Lemma largest_le b : 0 <= b -> (forall i, F i <= b) -> \big[Num.max/0]_j F j <= b.
Proof. by move=> b_ge0 below; elim/big_rec: _ => // j a _ a_le; rewrite le_maxl below. Qed.

End Maxima.

Section Neighbours.
Variables (R : rcfType) (d l N : nat) (X : 'I_N -> vector R d).
Implicit Types (S T : tensor R d l) (eps : R).

(** The reverse triangle inequality, Cauchy–Schwarz, and ‖x^(⊗l)‖ = ‖x‖^l. *)
Lemma neighbours_measure_alike T S eps i : frobenius_distance T S <= eps ->
  let longest_power := \big[Num.max/0]_j frobenius_norm (power l (X j)) in
  [/\ `| `|measurement T (X i)| - `|measurement S (X i)| | <= `|measurement (T - S) (X i)|,
      `|measurement (T - S) (X i)| <= frobenius_distance T S * longest_power
    & frobenius_distance T S * longest_power <= eps * largest_length X ^+ l].
Proof.
move=> near; split.
- by rewrite /measurement innerBl ler_dist_dist.
- apply: le_trans (inner_le_norms _ _) _; apply: ler_wpmul2l; first exact: sqrtr_ge0.
  exact: (term_le_largest (fun j => frobenius_norm (power l (X j)))).
apply: ler_pmul (sqrtr_ge0 _) (largest_ge0 _) near _.
apply: largest_le => [|j]; first exact/exprn_ge0/largest_ge0.
rewrite frobenius_norm_power ler_expn2r ?nnegrE ?sqrtr_ge0 ?largest_ge0 //.
exact: (term_le_largest (fun j => Num.sqrt (dot (X j) (X j)))).
Qed.

(** Take the maximum over the inputs. *)
Lemma largest_measurement_near T S eps : frobenius_distance T S <= eps ->
  largest_measurement S X - eps * largest_length X ^+ l <= largest_measurement T X.
Proof.
move=> near; have eps_ge0 : 0 <= eps := le_trans (sqrtr_ge0 _) near.
rewrite ler_subl_addr; apply: largest_le => [|i].
  by rewrite addr_ge0 ?mulr_ge0 ?exprn_ge0 ?largest_ge0.
have [first second third] := neighbours_measure_alike i near.
have := le_trans first (le_trans second third); rewrite distrC ler_distl => /andP [_ /le_trans]; apply.
by rewrite ler_add2r (term_le_largest (fun j => `|measurement T (X j)|)).
Qed.

Variables (A : tensor R d l -> Prop) (eps : R) (m : nat) (c : 'I_m -> tensor R d l).
Hypothesis net : is_net (@frobenius_distance R d l) A eps c.

Lemma net_measures_no_more T :
  A T -> exists k, largest_measurement (c k) X - eps * largest_length X ^+ l <= largest_measurement T X.
Proof. by move=> /net.2 [k near]; exists k; apply: largest_measurement_near. Qed.

(** If no input is long, passing to the net adds at most eps·L to a measurement below eps·L. *)
Lemma small_on_net_or_long L : (exists2 T, A T & largest_measurement T X < eps * L) ->
  (exists k, largest_measurement (c k) X < 2%:R * eps * L) \/ L < largest_length X ^+ l.
Proof.
move=> [T /net.2 [k near] small]; have [short | long] := leP (largest_length X ^+ l) L; last by right.
left; exists k; have := largest_measurement_near near; rewrite ler_subl_addr => /le_lt_trans; apply.
rewrite -mulrA mulr_natl mulr2n ltr_le_add // ler_wpmul2l //.
exact: le_trans (sqrtr_ge0 _) near.
Qed.

End Neighbours.

(** ** Step 5: union bounds *)

Section UnionBounds.
Variables (R : realFieldType) (Omega : Type) (P : (Omega -> Prop) -> R).
Hypothesis measure : monotone_subadditive P.

Lemma union_bound_of_two (A B C : Omega -> Prop) : (forall w, A w -> B w \/ C w) -> P A <= P B + P C.
Proof. by case: measure => _ monotone subadditive /monotone /le_trans; apply. Qed.

(** Split off the first event, and use induction. *)
Lemma union_bound_of_many m (E : 'I_m -> Omega -> Prop) p :
  (forall k, P (E k) <= p) -> P (fun w => exists k, E k w) <= m%:R * p.
Proof.
rewrite mulr_natl; elim: m E => [|m IH] E rare.
  by case: measure => empty monotone _; rewrite mulr0n -empty; apply: monotone => w [[]].
rewrite mulrS; apply: le_trans (ler_add (rare ord0) (IH _ (fun k => rare (lift ord0 k)))).
apply: union_bound_of_two => w [k].
by case: (unliftP ord0 k) => [j -> | ->]; [right; exists j | left].
Qed.

End UnionBounds.
