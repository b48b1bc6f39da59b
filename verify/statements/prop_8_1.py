"""Proposition 8.1: a basis of the symmetric tensors, and the displays that turn it into sums of powers."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator

from verify import exact, limits
from verify.maths import tensors
from verify.results import Role, Severity
from verify.statements import examples
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.errata import Counterexample
from verify.statements.declaring.shapes import Shape, ShapeOptions, shapes


def settings(request: ShapeOptions) -> list[Shape]:
    listed = shapes(request)
    for at in listed:
        work = tensors.entry_count(at.dim, at.order) * max(math.factorial(at.order), (2 * at.dim) ** at.order)
        limits.require_at_most(work, 25 * limits.DENSE_ENTRIES, "the number of entries to write out")
    return listed


STATEMENT = paper = Statement(
    id="prop_8_1",
    title="Proposition 8.1",
    says="The symmetrised products of unit vectors are a basis of the symmetric tensors.",
    latex=r"\{e_{i_1}\odot\cdots\odot e_{i_\ell}:1\le i_1\le\cdots\le i_\ell\le d\}"
    r"\text{ is a basis of }\mathcal{S}_\ell",
    hypotheses=(
        "S_ℓ is the space of real symmetric tensors of order ℓ in dimension d.",
        "The e_i are the standard unit vectors, and ⊙ is the mean over permutations in (48).",
    ),
    computed="At five sizes (d, ℓ), the symmetrised products are written out entry by entry. Each is symmetric, and "
    "their exact rank is the dimension of the space.",
    request=ShapeOptions,
    settings=settings,
)


@paper.proved("The e_(i_1) ⊙ … ⊙ e_(i_ℓ) with rising indices are a basis of S_ℓ.", "the whole space", role=Role.RESULT)
def basis(at: Shape) -> Iterator[Comparison]:
    # A symmetric array is free to choose one entry for each multiset of coordinates.
    free_entries = len({tuple(sorted(index)) for index in examples.dense.all_indices(at.dim, at.order)})
    family = [examples.dense.symmetrised(index, at.dim) for index in examples.dense.rising_indices(at.dim, at.order)]
    yield compare(all(map(examples.dense.is_symmetric, family)))
    yield compare(examples.dense.span_dimension(family) == len(family) == free_entries)


@basis.misprinted(
    "Proposition 8.1",
    position=(48, 1),
    severity=Severity.TYPO,
    printed="the e_(i_1) ⊗ … ⊗ e_(i_ℓ) with i_1 ≤ … ≤ i_ℓ are a basis for S_ℓ",
    corrected="the e_(i_1) ⊙ … ⊙ e_(i_ℓ) are",
    effect="None: the next display uses ⊙.",
    latex=(r"e_{i_1}\otimes\cdots\otimes e_{i_\ell}", r"e_{i_1}\odot\cdots\odot e_{i_\ell}"),
)
def plain_products_are_not_symmetric() -> Counterexample:
    factors = [(1, 0), (0, 1)]
    product = examples.dense.outer(factors)
    return Counterexample(
        "Take d = ℓ = 2. To be in a basis of the symmetric tensors, T = e_1 ⊗ e_2 would have to be symmetric.",
        ("T_{1,2}", product[0, 1]),
        "=",
        ("T_{2,1}", product[1, 0]),
        {"factors": factors, "T_12": product[0, 1], "T_21": product[1, 0]},
        text="T_(1,2) = T_(2,1)",
    )


@paper.proved("S_ℓ has dimension N* = C(d+ℓ−1, ℓ).", "the whole space")
def dimension(at: Shape) -> Iterator[Comparison]:
    multisets = {tuple(sorted(index)) for index in examples.dense.all_indices(at.dim, at.order)}
    yield compare(len(multisets) == tensors.entry_count(at.dim, at.order))


@paper.proved("The mean over permutations has the entry 1/N_α at each index of its type α.", "every rising index")
def eq_48(at: Shape) -> Iterator[Comparison]:
    for index in examples.dense.rising_indices(at.dim, at.order):
        alpha = tensors.exponent_of(index, at.dim)
        compact = tensors.Tensor(at.dim, at.order, {alpha: exact.fmpq(1, tensors.multinomial(alpha))})
        yield compare(examples.dense.symmetrised(index, at.dim) == examples.dense.expand(compact), index=index)


@paper.proved("Each e_(i_1) ⊙ … ⊙ e_(i_ℓ) is a sum of 2^ℓ powers with signs ±1.", "every rising index")
def polarization(at: Shape) -> Iterator[Comparison]:
    for index in examples.dense.rising_indices(at.dim, at.order):
        powers = tensors.polarize(index, at.dim)
        yield compare(len(powers.terms) == 2**at.order and {abs(sign) for sign, _ in powers.terms} == {1}, index=index)
        yield compare(examples.dense.expand(powers.tensor()) == examples.dense.symmetrised(index, at.dim), index=index)


@paper.checked("T = Σ N_α·T_(i_1…i_ℓ)·e_(i_1) ⊙ … ⊙ e_(i_ℓ), over rising indices.", "seeded tensors, entry by entry")
def coordinates(at: Shape) -> Iterator[Comparison]:
    network = tensors.random_network(random.Random(at.seed), at.dim, at.order, 3)
    array = examples.dense.sum_of_powers(network)
    yield compare(examples.dense.recombined(array, at.dim, at.order, weighted=True) == array, network=network.to_json())
