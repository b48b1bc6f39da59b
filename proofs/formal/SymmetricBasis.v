(** * A basis of the symmetric tensors, and their rank

    The symmetrised product of I is 1/N_α on the rearrangements of I and 0 elsewhere. Each index has exactly one
    rising rearrangement, so the rising products are a basis. Polarization writes each of them as 2^l powers. *)

From mathcomp Require Import all_ssreflect all_fingroup all_algebra.
From Verify Require Import Definitions Basics TensorsDefinitions Tensors.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** ** Rising indices *)

Section Rising.
Variables d l : nat.
Implicit Types I J : indices d l.

Definition sort_index J : indices d l := [tuple of sort (relpre val leq) J].

Lemma sort_index_perm J : perm_eq (sort_index J) J.
Proof. by rewrite perm_sort. Qed.

Lemma sort_index_rising J : rising (sort_index J).
Proof. by rewrite /rising sorted_map; apply: sort_sorted => i j; apply: leq_total. Qed.

Lemma rising_unique I J : rising I -> rising J -> perm_eq I J -> I = J.
Proof.
move=> risingI risingJ same; apply/val_inj/(inj_map val_inj).
exact: (sorted_eq leq_trans anti_leq risingI risingJ (perm_map _ same)).
Qed.

Lemma orbit_size_positive I : (0 < orbit_size I)%N.
Proof. by apply/card_gt0P; exists I; rewrite inE. Qed.

End Rising.

(** Balls and bins. *)
Lemma card_rising d l : #|[set I : indices d l | rising I]| = entry_count d l.
Proof.
rewrite /entry_count; case: d => [|d]; first last.
  by rewrite addSn subn1 addnC -card_sorted_tuples.
case: l => [|l]; last by rewrite subn1 bin_small //; apply: eq_card0 => I; case: (thead I).
by apply: (@eq_card1 _ [tuple]) => I; rewrite (tuple0 I) !inE.
Qed.

(** ** The entries of a symmetrised product *)

Section Basis.
Variables (R : realFieldType) (d l : nat).
Implicit Types (I J : indices d l) (s : 'S_l) (T : tensor R d l) (c : indices d l -> R).

Definition rearrange s I : indices d l := [tuple tnth I (s p) | p < l].

Lemma rearrange_perm s I : perm_eq (rearrange s I) I.
Proof. by apply/tuple_permP; exists s. Qed.

Lemma outer_unit_vectors s I J : outer (fun p => unit_vector R (tnth I (s p))) J = (rearrange s I == J)%:R.
Proof.
rewrite ffunE eqEtuple /unit_vector; case: (boolP [forall p, _]) => [/forallP same | /forallPn [p]].
  by apply: big1 => p _; have := same p; rewrite tnth_mktuple => ->.
by rewrite tnth_mktuple (bigD1 p) //= => /negbTE ->; rewrite mul0r.
Qed.

(** Permuting J only relabels the permutations in the sum. *)
Lemma symmetrised_symmetric I : symmetric_tensor (symmetrised R I).
Proof.
move=> J J' /tuple_permP [t /val_inj ->]; rewrite !ffunE (reindex_inj (mulgI t)); congr (_ * _).
apply: eq_bigr => s _; rewrite !ffunE [RHS](reindex_inj (@perm_inj _ t)).
by apply: eq_bigr => p _; rewrite tnth_mktuple permM.
Qed.

Lemma symmetrised_off_orbit I J : ~~ perm_eq I J -> symmetrised R I J = 0.
Proof.
move=> apart; rewrite ffunE big1 ?mulr0 // => s _; rewrite outer_unit_vectors.
by case: eqP apart => // <-; rewrite perm_sym rearrange_perm.
Qed.

Lemma factorial_neq0 : l`!%:R != 0 :> R.
Proof. by rewrite pnatr_eq0 -lt0n fact_gt0. Qed.

Lemma symmetrised_total I : \sum_J symmetrised R I J = 1.
Proof.
under eq_bigr do rewrite ffunE.
rewrite -mulr_sumr exchange_big (eq_bigr (fun=> 1)) => [|s _].
  by rewrite sumr_const card_Sn mulVf // factorial_neq0.
rewrite (bigD1 (rearrange s I)) //= outer_unit_vectors eqxx big1 ?addr0 // => J.
by rewrite outer_unit_vectors eq_sym => /negbTE ->.
Qed.

Lemma orbit_size_nonzero I : (orbit_size I)%:R != 0 :> R.
Proof. by rewrite pnatr_eq0 -lt0n orbit_size_positive. Qed.

(** The entries on the orbit are equal, and add up to 1. *)
Lemma symmetrised_entry I J : symmetrised R I J = if perm_eq I J then (orbit_size I)%:R^-1 else 0.
Proof.
case: ifPn => [same|]; last exact: symmetrised_off_orbit.
apply: (mulIf (orbit_size_nonzero I)); rewrite mulVf ?orbit_size_nonzero // mulr_natr -sumr_const.
rewrite -(symmetrised_total I) big_mkcond; apply: eq_bigr => K _; rewrite inE.
case: ifPn => [sameK | /symmetrised_off_orbit //].
by apply: symmetrised_symmetric; rewrite -(permPl same).
Qed.

(** ** Proposition 8.1 *)

(** Only the rising rearrangement of J contributes to the entry J. *)
Lemma symmetrised_sum_entry c I J : rising I -> perm_eq I J -> symmetrised_sum c J = c I / (orbit_size I)%:R.
Proof.
move=> risingI same; rewrite ffunE (bigD1 I) //= symmetrised_entry same big1 ?addr0 // => K /andP [risingK].
move=> other; rewrite symmetrised_off_orbit ?mulr0 //; apply: contra other => sameK.
by apply/eqP/rising_unique; rewrite // (permPr same).
Qed.

Lemma symmetrised_sum_symmetric c : symmetric_tensor (symmetrised_sum c).
Proof. by move=> J K same; rewrite !ffunE; apply: eq_bigr => I _; rewrite (symmetrised_symmetric I same). Qed.

Lemma symmetrised_independent c : symmetrised_sum c = 0 -> forall I, rising I -> c I = 0.
Proof.
move=> vanishes I risingI; apply: (mulIf (invr_neq0 (orbit_size_nonzero I))).
by rewrite -(symmetrised_sum_entry c risingI (perm_refl I)) vanishes ffunE mul0r.
Qed.

Lemma symmetrised_span T : symmetric_tensor T -> T = symmetrised_sum (fun I => (orbit_size I)%:R * T I).
Proof.
move=> sym; apply/ffunP => J; rewrite (symmetrised_sum_entry _ (sort_index_rising J) (sort_index_perm J)).
by rewrite mulrC mulKf ?orbit_size_nonzero // (sym _ _ (sort_index_perm J)).
Qed.

Lemma symmetrised_basis :
  [/\ forall I, symmetric_tensor (symmetrised R I),
      forall c, symmetrised_sum c = 0 -> forall I, rising I -> c I = 0,
      forall T, symmetric_tensor T -> T = symmetrised_sum (fun I => (orbit_size I)%:R * T I)
    & #|[set I : indices d l | rising I]| = entry_count d l].
Proof.
split; [exact: symmetrised_symmetric | exact: symmetrised_independent | exact: symmetrised_span | exact: card_rising].
Qed.

(** ** Polarization *)

Local Notation signs := {ffun 'I_l -> bool}.
Implicit Types (e : signs) (f : {ffun 'I_l -> 'I_l}).

(** If f misses q, the sign at q occurs once and the sum cancels. If f is a bijection, every sign is squared. *)
Lemma sum_over_signs f :
  \sum_(e : signs) \prod_q (-1) ^+ e q * \prod_p (-1) ^+ e (f p) = (if injectiveb f then 2%:R ^+ l else 0) :> R.
Proof.
case: ifPn => [/injectiveP one_to_one | collides].
  rewrite (eq_bigr (fun=> 1)) => [|e _]; first by rewrite sumr_const card_ffun card_bool card_ord natrX.
  by rewrite (reindex_inj one_to_one) -big_split; apply: big1 => p _; rewrite /= -expr2 sqrr_sign.
have [q missed] : exists q, q \notin codom f.
  apply/forallPn; apply: contra collides => /forallP onto.
  have /image_injP one_to_one : #|codom f| == #|'I_l| by apply/eqP/eq_card.
  by apply/injectiveP => p q; apply: one_to_one.
transitivity (\prod_q \sum_(b : bool) (-1) ^+ b * \prod_(p | f p == q) (-1) ^+ b : R).
  rewrite bigA_distr_bigA; apply: eq_bigr => e _; rewrite big_split /=; congr (_ * _).
  by rewrite (partition_big f predT) //; apply: eq_bigr => k _; apply: eq_bigr => p /eqP ->.
have nowhere p : (f p == q) = false by apply: contraNF missed => /eqP <-; apply: codom_f.
by rewrite (bigD1 q) //= big_bool /= !(big_pred0 _ _ _ _ nowhere) !mulr1 addNr mul0r.
Qed.

Lemma polarization (v : 'I_l -> vector R d) J :
  \sum_(e : signs) \prod_q (-1) ^+ e q * power l (fun j => \sum_q (-1) ^+ e q * v q j) J
  = 2%:R ^+ l * \sum_(s : 'S_l) outer (fun p => v (s p)) J.
Proof.
transitivity (\sum_(f : {ffun 'I_l -> 'I_l} | injectiveb f) 2%:R ^+ l * \prod_p v (f p) (tnth J p)).
  under eq_bigr do rewrite ffunE big_tuple bigA_distr_bigA mulr_sumr.
  rewrite exchange_big [RHS]big_mkcond; apply: eq_bigr => f _.
  under eq_bigr do rewrite big_split mulrA.
  by rewrite -mulr_suml sum_over_signs; case: ifP; rewrite ?mul0r.
rewrite -mulr_sumr (reindex (@pval _)) /=; last first.
  by exists (insubd (1%g : 'S_l)) => /= f one_to_one; [apply: val_inj|]; apply: insubdK.
by congr (_ * _); apply: eq_big => [s | s _]; rewrite ?(valP s) // ffunE pvalE.
Qed.

Lemma symmetrised_by_powers I J :
  symmetrised R I J
  = \sum_(e : signs) l`!%:R^-1 / 2%:R ^+ l * \prod_q (-1) ^+ e q
           * power l (fun j => \sum_q (-1) ^+ e q * unit_vector R (tnth I q) j) J.
Proof.
under eq_bigr do rewrite -mulrA.
rewrite -mulr_sumr (polarization (fun q => unit_vector R (tnth I q))) mulrA divfK ?ffunE //.
by rewrite expf_neq0 // pnatr_eq0.
Qed.

Lemma symmetrised_rank I : rank_at_most (2 ^ l) (symmetrised R I).
Proof. by have := rank_at_most_card (symmetrised_by_powers I); rewrite card_ffun card_bool card_ord. Qed.

(** There are at most d^l symmetrised products, of 2^l powers each. *)
Lemma symmetric_rank_bound T : symmetric_tensor T -> rank_at_most ((2 * d) ^ l) T.
Proof.
move=> /symmetrised_span ->; set c := fun I => _.
have -> : ((2 * d) ^ l)%N = #|{: indices d l * {ffun 'I_l -> bool}}|.
  by rewrite card_prod card_tuple card_ffun card_bool !card_ord expnMn mulnC.
pose weight I e := (if rising I then c I else 0) * (l`!%:R^-1 / 2%:R ^+ l * \prod_q (-1) ^+ e q).
pose direction I e j := \sum_q (-1) ^+ e q * unit_vector R (tnth I q) j.
apply: (rank_at_most_card (a := fun k => weight k.1 k.2) (v := fun k => direction k.1 k.2)) => J.
rewrite -(pair_bigA _ (fun I e => weight I e * power l (direction I e) J)) [LHS]ffunE [LHS]big_mkcond.
apply: eq_bigr => I _ /=; under eq_bigr do rewrite -mulrA.
by rewrite -mulr_sumr -symmetrised_by_powers; case: ifP; rewrite ?mul0r.
Qed.

End Basis.
