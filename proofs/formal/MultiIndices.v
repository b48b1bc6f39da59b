(** * Grouping the indices I by their exponents β_I

    Two indices have the same exponents when one is a rearrangement of the other, so a symmetric tensor is constant on
    each group. The group of α has l! / ∏ α_j! members. *)

From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions Basics.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Groups.
Variable d : nat.
Implicit Type alpha : 'I_d -> nat.

Lemma indices_withP l alpha (I : indices d l) : reflect (exponent I =1 alpha) (I \in indices_with l alpha).
Proof. by rewrite inE; apply: eqfunP. Qed.

Lemma same_exponentP l (I J : indices d l) : reflect (exponent I =1 exponent J) (perm_eq I J).
Proof. by apply: (iffP idP) => [/seq.permP same j | same]; [apply: same | apply/allP => j _; apply/eqP/same]. Qed.

Lemma orbit_size_card l (I : indices d l) : orbit_size I = #|indices_with l (exponent I)|.
Proof. by apply: eq_card => J; rewrite [LHS]inE perm_sym; apply/same_exponentP/indices_withP. Qed.

Lemma exponent_at_most l (I : indices d l) j : (exponent I j <= l)%N.
Proof. by rewrite -[X in (_ <= X)%N](size_tuple I) count_size. Qed.

Lemma sum_of_indicator (i : 'I_d) : (\sum_j (i == j) = 1)%N.
Proof. by rewrite (bigD1 i) //= eqxx big1 // => j; rewrite eq_sym => /negbTE->. Qed.

Lemma exponents_total l (I : indices d l) : (\sum_j exponent I j)%N = l.
Proof.
rewrite -[RHS](size_tuple I) /exponent; elim: (tval I) => [|i s IH] /=; first by rewrite big1.
by rewrite big_split /= IH sum_of_indicator.
Qed.

Lemma part_at_most l alpha j : (\sum_j alpha j)%N = l -> (alpha j <= l)%N.
Proof. by move<-; rewrite (bigD1 j) ?leq_addr. Qed.

(** Two different lists with the same total cannot have one above the other. *)
Lemma some_exponent_lower l alpha (I : indices d l) :
  (\sum_j alpha j)%N = l -> I \notin indices_with l alpha -> exists j, (exponent I j < alpha j)%N.
Proof.
move=> total other; apply/existsP; apply: contraR other => /existsPn above.
have le j : true -> (alpha j <= exponent I j ?= iff (exponent I j == alpha j))%N.
  by move=> _; rewrite eq_sym; apply: leqif_eq; rewrite leqNgt above.
by rewrite inE -(leqif_sum le).2 total exponents_total.
Qed.

(** The indices of α that begin with i are those of α - e_i, with i put in front. *)
Lemma cons_indices_with l alpha i (I : indices d l) : (0 < alpha i)%N ->
  ([tuple of i :: I] \in indices_with l.+1 alpha) = (I \in indices_with l (fun j => alpha j - (i == j))%N).
Proof.
move=> occurs; rewrite !inE; apply: eq_forallb => j; rewrite /exponent /=.
by case: (i =P j) => [<- | _]; rewrite ?subn0 // subn1 -{1}(prednK occurs).
Qed.

(** Split by the first coordinate i, which accounts for α_i·(l - 1)! of the l!. *)
Lemma card_indices_with l alpha : (\sum_j alpha j = l -> #|indices_with l alpha| * \prod_j (alpha j)`! = l`!)%N.
Proof.
elim: l alpha => [|l IH] alpha total; rewrite -sum1_card big_mkcond /=.
  have zero j : alpha j = 0%N by apply/eqP; rewrite -leqn0 part_at_most.
  rewrite big_index0 big1 => [|j _]; last by rewrite zero.
  by case: indices_withP => // [[j]]; rewrite zero.
rewrite big_indexS factS -[X in (_ = X * _)%N]total !big_distrl; apply: eq_bigr => i _ /=.
have [absent | occurs] := posnP (alpha i).
  rewrite absent big1 // => I _; case: indices_withP => // /(_ i).
  by rewrite absent /exponent /= eqxx.
under eq_bigr do rewrite cons_indices_with //.
rewrite -big_mkcond sum1_card -(IH (fun j => alpha j - (i == j))%N).
  rewrite mulnCA; congr (_ * _)%N; rewrite (bigD1 i) // [in RHS](bigD1 i) //= mulnA eqxx subn1.
  congr (_ * _)%N; first by case: (alpha i) occurs.
  by apply: eq_bigr => j; rewrite eq_sym => /negbTE->; rewrite subn0.
apply: succn_inj; rewrite -total -addn1 -(sum_of_indicator i) -big_split; apply: eq_bigr => j _ /=.
by rewrite subnK //; case: eqP => // <-.
Qed.

Lemma indices_with_gt0 l alpha : (\sum_j alpha j = l -> 0 < #|indices_with l alpha|)%N.
Proof. by move=> /card_indices_with count; have := fact_gt0 l; rewrite -count muln_gt0 => /andP[]. Qed.

Variables (R : realFieldType) (l : nat).
Implicit Type T : tensor R d l.

Lemma monomial_by_exponents (x : vector R d) (I : indices d l) : \prod_(i <- I) x i = \prod_j x j ^+ exponent I j.
Proof.
rewrite /exponent; elim: (tval I) => [|i s IH] /=; first by rewrite big_nil big1.
under [RHS]eq_bigr do rewrite exprD.
rewrite big_cons big_split /= IH; congr (_ * _).
by rewrite (bigD1 i) //= eqxx big1 ?mulr1 // => j; rewrite eq_sym => /negbTE->.
Qed.

Lemma sum_by_exponents (F : indices d l -> R) :
  \sum_I F I = \sum_(a : multi_index d l | (\sum_j a j == l)%N) \sum_(I in indices_with l (val \o a)) F I.
Proof.
pose beta (I : indices d l) : multi_index d l := [ffun j => inord (exponent I j)].
have betaE I j : beta I j = exponent I j :> nat by rewrite ffunE inordK // ltnS exponent_at_most.
rewrite (partition_big beta (fun a => \sum_j a j == l)%N) => [|I _]; last first.
  by under eq_bigr do rewrite betaE; rewrite exponents_total.
apply: eq_bigr => a _; apply: eq_bigl => I; apply/eqP/indices_withP => [<- j | same]; first exact/esym/betaE.
by apply/ffunP => j; apply: ord_inj; rewrite betaE same.
Qed.

Lemma entry_atE T alpha I : symmetric_tensor T -> I \in indices_with l alpha -> entry_at T alpha = T I.
Proof.
move=> symmetric member; rewrite /entry_at; case: pickP => [J /indices_withP same | /(_ I)]; last by rewrite member.
by apply/symmetric/same_exponentP => j; rewrite same (indices_withP _ _ member).
Qed.

Lemma sum_over_group T alpha (f : R -> R) : symmetric_tensor T ->
  \sum_(I in indices_with l alpha) f (T I) = #|indices_with l alpha|%:R * f (entry_at T alpha).
Proof. by move=> symmetric; rewrite mulr_natl -sumr_const; apply: eq_bigr => I /(entry_atE symmetric)->. Qed.

Lemma norm_by_exponents T : symmetric_tensor T -> norm_squared T =
  \sum_(a : multi_index d l | (\sum_j a j == l)%N) #|indices_with l (val \o a)|%:R * entry_at T (val \o a) ^+ 2.
Proof.
move=> symmetric; rewrite [LHS]sum_by_exponents; apply: eq_bigr => a _.
exact: (sum_over_group _ (fun t => t * t)).
Qed.

(** At most l of the α_j are not zero, so they fit into l places, whatever d is. *)
Lemma parts_fit alpha : (\sum_j alpha j)%N = l -> exists p : multi_index l l,
  forall V (e : V) (op : Monoid.law e) F, F 0%N = e -> \big[op/e]_k F (p k : nat) = \big[op/e]_j F (alpha j).
Proof.
move=> total; pose s := [seq alpha j | j <- index_enum _ & alpha j != 0%N].
have short : (size s <= l)%N.
  rewrite size_map size_filter -sum1_count -total big_mkcond /=.
  by apply: leq_sum => j _; case: (alpha j).
have small k : (nth 0 s k <= l)%N.
  by case: (ltnP k (size s)) => [/(mem_nth 0%N)/mapP[j _ ->] | /(nth_default 0%N)-> //]; apply: part_at_most.
exists [ffun k : 'I_l => inord (nth 0%N s k)] => V e op F neutral.
transitivity (\big[op/e]_(n <- s) F n); last first.
  by rewrite big_map big_filter big_mkcond; apply: eq_bigr => j _; case: eqP => // ->.
rewrite [RHS](big_nth 0%N) big_mkord (big_ord_widen l (fun k => F (nth 0%N s k))) // [RHS]big_mkcond.
by apply: eq_bigr => k _; rewrite ffunE inordK ?ltnS //; case: ltnP => // /(nth_default 0%N)->.
Qed.

End Groups.
