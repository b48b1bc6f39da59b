"""Proposition 8.1: a basis of the symmetric tensors, and the displays that turn it into sums of powers."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from itertools import combinations_with_replacement

from verify import exact, limits
from verify.maths import tensors
from verify.results import Role
from verify.statements import examples
from verify.statements.declaring.claims import Comparison, Statement, compare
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
    request=ShapeOptions,
    settings=settings,
)


def rising_indices(dim: int, order: int) -> list[tuple[int, ...]]:
    return list(combinations_with_replacement(range(dim), order))


@paper.proved("The e_(i_1) ⊙ … ⊙ e_(i_ℓ) with rising indices are a basis of S_ℓ.", "the whole space", role=Role.RESULT)
def basis(at: Shape) -> Iterator[Comparison]:
    # A symmetric array is free to choose one entry for each multiset of coordinates.
    free_entries = len({tuple(sorted(index)) for index in examples.dense.all_indices(at.dim, at.order)})
    family = [examples.dense.symmetrised(index, at.dim) for index in rising_indices(at.dim, at.order)]
    yield compare(all(map(examples.dense.is_symmetric, family)))
    yield compare(examples.dense.span_dimension(family) == len(family) == free_entries)


@basis.misprinted(
    "Proposition 8.1",
    printed="the basis is made of e_(i_1) ⊗ … ⊗ e_(i_ℓ)",
    corrected="it is made of e_(i_1) ⊙ … ⊙ e_(i_ℓ)",
    effect="A slip of notation; the proof uses ⊙.",
    latex=(r"e_{i_1}\otimes\cdots\otimes e_{i_\ell}", r"e_{i_1}\odot\cdots\odot e_{i_\ell}"),
)
def plain_products_are_not_symmetric() -> Comparison:
    product = examples.dense.outer([(1, 0), (0, 1)])
    return compare(
        examples.dense.is_symmetric(product), factors=[(1, 0), (0, 1)], T_12=product[0, 1], T_21=product[1, 0]
    )


@paper.proved("S_ℓ has dimension N* = C(d+ℓ−1, ℓ).", "the whole space")
def dimension(at: Shape) -> Iterator[Comparison]:
    multisets = {tuple(sorted(index)) for index in examples.dense.all_indices(at.dim, at.order)}
    yield compare(len(multisets) == tensors.entry_count(at.dim, at.order))


@paper.proved("The mean over permutations has the entry 1/N_α at each index of its type α.", "every rising index")
def eq_48(at: Shape) -> Iterator[Comparison]:
    for index in rising_indices(at.dim, at.order):
        alpha = tensors.exponent_of(index, at.dim)
        compact = tensors.Tensor(at.dim, at.order, {alpha: exact.fmpq(1, tensors.multinomial(alpha))})
        yield compare(examples.dense.symmetrised(index, at.dim) == examples.dense.expand(compact), index=index)


@paper.proved("Each e_(i_1) ⊙ … ⊙ e_(i_ℓ) is a sum of 2^ℓ powers with signs ±1.", "every rising index")
def polarization(at: Shape) -> Iterator[Comparison]:
    for index in rising_indices(at.dim, at.order):
        powers = tensors.polarize(index, at.dim)
        yield compare(len(powers.terms) == 2**at.order and {abs(sign) for sign, _ in powers.terms} == {1}, index=index)
        yield compare(examples.dense.expand(powers.tensor()) == examples.dense.symmetrised(index, at.dim), index=index)


def recombined(array: examples.dense.Dense, dim: int, order: int, *, weighted: bool) -> examples.dense.Dense:
    """Σ T_(i_1…i_ℓ)·e_(i_1) ⊙ … ⊙ e_(i_ℓ) over rising indices, with the factors N_α if `weighted`."""
    terms = []
    for index in rising_indices(dim, order):
        factor = tensors.multinomial(tensors.exponent_of(index, dim)) if weighted else 1
        terms.append((factor * array[index], examples.dense.symmetrised(index, dim)))
    return examples.dense.combination(terms)


@paper.checked("T = Σ N_α·T_(i_1…i_ℓ)·e_(i_1) ⊙ … ⊙ e_(i_ℓ), over rising indices.", "seeded tensors, entry by entry")
def coordinates(at: Shape) -> Iterator[Comparison]:
    network = tensors.random_network(random.Random(at.seed), at.dim, at.order, 3)
    array = examples.dense.sum_of_powers(network)
    yield compare(recombined(array, at.dim, at.order, weighted=True) == array, network=network.to_json())


@coordinates.misprinted(
    "Section 8.2, the expansions of T(λ)",
    printed="the coefficient of e_(i_1) ⊙ … ⊙ e_(i_ℓ) is the entry T_(i_1…i_ℓ)",
    corrected="it is N_α·T_(i_1…i_ℓ)",
    effect="The last display of the section needs the same factor. The count of terms, and so the theorem, stands.",
    latex=(
        r"T=\sum T_{i_1,\dots,i_\ell}\,e_{i_1}\odot\cdots\odot e_{i_\ell}",
        r"T=\sum N_\alpha T_{i_1,\dots,i_\ell}\,e_{i_1}\odot\cdots\odot e_{i_\ell}",
    ),
)
def mixed_entries_come_out_too_small() -> Comparison:
    array = examples.dense.power((1, 1), 2)
    printed = recombined(array, 2, 2, weighted=False)
    return compare(printed == array, tensor="(1,1)^⊗2", T_12=array[0, 1], printed_T_12=printed[0, 1])
