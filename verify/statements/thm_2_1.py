"""Theorem 2.1: rank minimisation recovers every tensor of rank at most r. See proofs/thm_2_1.md."""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import product

from verify.maths import tensors
from verify.results import Finding, Role
from verify.statements import examples
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.generic import GenericOptions, RandomDesign, random_designs

STATEMENT = paper = Statement(
    id="thm_2_1",
    title="Theorem 2.1",
    says="With more than 2ℓ²rd samples, rank minimisation recovers every tensor of rank at most r.",
    latex=r"\mathbb{P}\left[\forall T^*,\ \mathrm{rank}_S(T^*)\le r:\ \hat T=T^*\right]=1"
    r"\quad\text{if}\quad N>2\ell^2rd",
    hypotheses=(
        wording.LOG_CONCAVE,
        wording.INDEPENDENT_INPUTS,
        "The tensor T* has order ℓ and symmetric rank at most r, and the labels Y_i = ⟨T*, X_i^⊗ℓ⟩ have no noise.",
        "N ≥ Crd for a constant C > 2ℓ².",
    ),
    computed=f"{wording.ONE_GOOD_DESIGN} The difference of two tensors of rank at most r has rank at most 2r, so (7) "
    "has one solution.",
    uses=("prop_3_1",),
    request=GenericOptions,
    settings=random_designs,
    certifies=True,
)
SEEDED = "seeded networks at d = 3 and order 3, entry by entry"


@paper.decided("Program (7) returns T*, for every T* of rank at most r at once.", role=Role.RESULT)
def recovers_all(at: RandomDesign) -> Finding:
    return at.identifies("all tensors of rank ≤ r")


def pairs() -> Iterator[tuple[tensors.Network, tensors.Network, tuple[int, ...]]]:
    generator = random.Random(0)
    for width in (1, 2, 3):
        first, second = (tensors.random_network(generator, 3, 3, width) for _ in range(2))
        yield first, second, tensors.random_vector(generator, 3)


@paper.checked("The data are Y_i = ⟨T*, X_i^⊗ℓ⟩.", SEEDED, takes_instance=False)
def eq_6() -> Iterator[Comparison]:
    for teacher, _, x in pairs():
        array = examples.dense.expand(teacher.tensor())
        measured = examples.dense.inner(array, examples.dense.power(x, 3))
        yield compare(measured == teacher(x), network=teacher.to_json(), x=x)


@paper.checked(
    "On a design that identifies, no other tensor of rank at most r meets the constraints.",
    "every pair among 48 networks of width 1, on three vectors in the plane at order 2",
    takes_instance=False,
)
def eq_7() -> Iterator[Comparison]:
    networks = [tensors.network(2, [(a, w)]) for a in (-1, 2) for w in product(range(-2, 3), repeat=2) if any(w)]
    design = ((1, 0), (0, 1), (1, 1))
    seen = [([network(x) for x in design], network.tensor()) for network in networks]
    for labels, teacher in seen:
        yield compare(all(tensor == teacher for other, tensor in seen if other == labels), labels=labels)


@paper.checked(
    "T̂ − T* is a sum of at most 2r powers, and measures the difference of the labels.", SEEDED, takes_instance=False
)
def difference() -> Iterator[Comparison]:
    for first, second, x in pairs():
        joined = tensors.network(3, [*first.terms, *((-weight, vector) for weight, vector in second.terms)])
        subtracted = first.tensor().plus(-1, second.tensor())
        yield compare(joined.tensor() == subtracted and joined(x) == first(x) - second(x))


@paper.proved(
    "2rd samples suffice, with no factor ℓ²: certified at five sizes.",
    "with probability one, at (d, ℓ, r; N) = (3,3,1; 6), (4,3,1; 8), (3,4,2; 12), (7,2,1; 14) and (6,2,2; 18)",
    role=Role.EXTRA,
    takes_instance=False,
    can_refute=False,
    note="The written argument gives it at all sizes.",
)
def fewer_samples() -> Iterator[Comparison]:
    for dim, order, rank, samples in ((3, 3, 1, 6), (4, 3, 1, 8), (3, 4, 2, 12), (7, 2, 1, 14), (6, 2, 2, 18)):
        # At rank 1 the verdict would be `proved` by counting, with no design at all. Only a certificate counts here.
        proof = RandomDesign(dim, order, rank, samples).proof
        yield compare(samples <= 2 * rank * dim and proof.evidence is not None, dim=dim)
