"""From a fit in floats to a network of rationals that meets every equation exactly, where there is one nearby."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from verify.exact.arrays import Array, compact, inner_powers, primitive_rows
from verify.exact.rank import Stored, prove_rank
from verify.exact.rationals import cleared, rational
from verify.maths.fitting.problem import Precise, Problem
from verify.maths.tensors.polarization import diagonalise
from verify.maths.tensors.symmetric import Network, Term
from verify.numeric.descent import Fit

# Vectors whose entries have up to about half this many bits are recognised.
MOST_BITS = 1400


def labels_of(network: Network, vectors: Array) -> list[fmpq]:
    """The outputs of a network with integer vectors, on integer rows."""
    if not network.terms:
        return [fmpq(0)] * len(vectors)
    weights, denominator = cleared([rational(term.weight) for term in network.terms])
    directions = compact(np.array([term.vector for term in network.terms], dtype=object))
    totals = inner_powers(vectors, directions, network.order).astype(object) @ np.array(
        list(map(int, weights)), dtype=object
    )
    return [fmpq(total, denominator) for total in totals.tolist()]


def fits(network: Network, vectors: Array, labels: Sequence[Any]) -> bool:
    return labels_of(network, vectors) == list(labels)


def with_weights(directions: Array, vectors: Array, labels: Sequence[Any], order: int) -> Network | None:
    """The network on these integer vectors that gives exactly these labels, if there is one."""
    matrix = inner_powers(vectors, directions, order)
    minor = prove_rank(Stored(matrix))
    square = fmpq_mat(minor.value, minor.value, matrix[np.ix_(minor.rows, minor.columns)].ravel().tolist())
    weights = square.solve(fmpq_mat(minor.value, 1, [labels[row] for row in minor.rows])).entries()
    terms = tuple(map(Term, weights, directions[minor.columns].tolist()))
    found = Network(vectors.shape[1], order, terms).normalised()
    return found if fits(found, vectors, labels) else None


def short_direction(entries: Sequence[int], bits: int) -> list[int] | None:
    """The short integer vector that is parallel to `entries` to within 2^−bits, if there is one."""
    largest, denominator = max(map(abs, entries)), 1
    for entry in entries if largest else ():
        if abs((entry * denominator + largest // 2) % largest - largest // 2) << bits > largest * denominator:
            nearest = Fraction(entry * denominator, largest).limit_denominator(
                max((1 << bits // 2 - 2) // denominator, 1)
            )
            if abs(nearest * largest - entry * denominator) * (1 << bits) > largest * denominator:
                return None
            denominator *= nearest.denominator
    return [(2 * entry * denominator + largest) // (2 * largest) for entry in entries] if largest else None


def _directions(precise: Precise, order: int, bits: int) -> Array | None:
    rows = precise.numerators
    if order == 2:
        # The terms of a matrix are not unique, and the matrix is.
        entries = short_direction((rows.T * precise.signs.astype(int) @ rows).ravel().tolist(), bits)
        if entries is None:
            return None
        terms = diagonalise(np.array(entries, dtype=object).reshape(rows.shape[1], -1).tolist(), len(rows))
        return None if terms is None else compact(np.array([term.vector for term in terms.terms], dtype=object))
    short = [short_direction(row, bits) for row in rows.tolist()]
    return None if None in short else primitive_rows(np.array(short, dtype=object))


def _proposals(problem: Problem, fit: Fit) -> Iterator[Array | None]:
    # An error in the outputs moves a small term further than a large one.
    sizes = np.log2(np.linalg.norm(fit.vectors, axis=1) + 1e-300) * problem.order
    spread = int(sizes.max() - sizes.min()) * (problem.order != 2)
    for precise in problem.refinements(fit):
        # A fifth of the bits are left for what the problem's conditioning costs.
        bits = (-precise.exponent - spread) * 4 // 5 - 4 if precise.residual.any() else MOST_BITS
        if bits >= 8:
            yield _directions(precise, problem.order, bits)
        if bits > MOST_BITS:
            return


def rational_network(problem: Problem, fit: Fit) -> Network | None:
    tried = []
    for directions in _proposals(problem, fit):
        if directions is not None and directions.tolist() not in tried:
            tried.append(directions.tolist())
            if found := with_weights(directions, problem.vectors, problem.labels, problem.order):
                return found
    return None


def approximate_network(problem: Problem, fit: Fit) -> Network:
    """The fit as it stands, in dyadic rationals, with 1 as the largest entry of each vector."""
    numerators, bits = problem.exact_vectors(fit.vectors)
    terms = []
    for row, sign in zip(numerators.tolist(), fit.signs.tolist()):
        if largest := max(row, key=abs):
            weight = int(sign) * problem.unit * fmpq(largest, 1 << bits) ** problem.order
            terms.append(Term(weight, [fmpq(entry, largest) for entry in row]))
    return Network(numerators.shape[1], problem.order, tuple(terms))
