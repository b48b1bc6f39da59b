"""Definition 4.2: the CP rank, which is at most the symmetric rank."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat
from typing import Any

from verify import exact, limits
from verify.maths import tensors
from verify.results import Role
from verify.statements import examples
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.shapes import Shape, ShapeOptions, shapes

STATEMENT = paper = Statement(
    id="def_4_2",
    title="Definition 4.2",
    says="The CP rank is at most the symmetric rank, so ζ_S lies inside ζ_CP.",
    latex=r"\mathrm{rank}_{CP}(T)\le\mathrm{rank}_S(T),\qquad\zeta_S(2r)\subset\zeta_{CP}(2r)",
    hypotheses=("T is a real tensor of order ℓ in dimension d. Its symmetric rank is as in (2).",),
    computed="At five sizes (d, ℓ), the term λ·v^⊗ℓ is written as an outer product of ℓ vectors, entry by entry, with "
    "λ and v as symbols.",
    request=ShapeOptions,
    settings=partial(shapes, most=limits.DENSE_ENTRIES // 10),
)


def cp_factors(weight: Any, vector: Sequence[Any], order: int) -> list[Sequence[Any]]:
    """The ℓ vectors λv, v, …, v."""
    scaled = [weight * entry for entry in vector]
    return [scaled, *repeat(vector, order - 1)]


@paper.proved(
    "λ·v^⊗ℓ is the outer product (λv) ⊗ v ⊗ … ⊗ v.", "every λ and v, and so every r, in symbols", role=Role.RESULT
)
def symmetric_terms_are_cp_terms(at: Shape) -> Iterator[Comparison]:
    weight = exact.symbolic.real("weight")
    v = exact.symbolic.real(f"v:{at.dim}")
    term = examples.dense.combination([(weight, examples.dense.power(v, at.order))])
    yield compare(term == examples.dense.outer(cp_factors(weight, v, at.order)))


@paper.checked("ζ_CP(r) holds each normalised sum of r powers.", "seeded networks, entry by entry")
def eq_9(at: Shape) -> Iterator[Comparison]:
    network = tensors.random_network(random.Random(at.seed), at.dim, at.order, 3)
    factors = [cp_factors(weight, v, at.order) for weight, v in network.terms]
    array = examples.dense.combination((1, examples.dense.outer(vectors)) for vectors in factors)
    yield compare(array == examples.dense.expand(network.tensor()), network=network.to_json())
    yield compare(examples.dense.inner(array, array) == network.tensor().norm_squared(), network=network.to_json())
