From mathcomp Require Import all_ssreflect all_algebra.
From Verify Require Import Definitions TensorsDefinitions CoveringDefinitions Covering.
Set Implicit Arguments.
Unset Strict Implicit.
Unset Printing Implicit Defensive.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** Lemma 4.3: if L ⊂ K, then 𝒩(L, eps) ≤ 𝒩(K, eps/2). Of a metric, only these two axioms are needed. *)
Theorem lemma_4_3 (R : realFieldType) (X : Type) (dist : X -> X -> R) (L K : X -> Prop) (eps : R) (n : nat) :
  (forall x y, dist x y = dist y x) -> (forall x y z, dist x z <= dist x y + dist y z) ->
  (forall x, L x -> K x) -> has_net dist K (eps / 2%:R) n -> has_net dist L eps n.
Proof. by move=> symmetric triangle; apply: subset_has_net. Qed.

(** Lemma 4.5, given Theorem 4.4 at rank 2r and radius eps/2. Both bounds are exponentiated, and K stands for
    d^(C·l²·d), so that K^(2r) is exp(2C·r·l²·d·log d): the constant doubles. *)
Theorem lemma_4_5 (R : rcfType) (d l r : nat) (K eps : R) : (0 < l)%N ->
  (exists n, has_net (@frobenius_distance R d l) (unit_of_cp_rank (2 * r)) (eps / 2%:R) n /\
             n%:R <= (1 / (eps / 2%:R)) ^+ (2 * r * l * d) * K ^+ (2 * r)) ->
  exists n, has_net (@frobenius_distance R d l) (unit_of_rank (2 * r)) eps n /\
            n%:R <= (2%:R / eps) ^+ (2 * r * l * d) * K ^+ (2 * r).
Proof. by move=> l_gt0 [n [net bound]]; exists n; apply: symmetric_units_have_net. Qed.
