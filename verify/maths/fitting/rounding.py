"""From a fit in floats to a network of rationals that meets every equation exactly, where there is one nearby.

Only the directions of the vectors are read off the fit. The weights then solve linear equations.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from verify.exact.arrays import ExactArray, ObjectArray, compact, inner_powers, primitive_rows
from verify.exact.rank import Stored, prove_rank
from verify.exact.rationals import cleared, rational
from verify.maths.fitting.problem import Dyadic, Problem
from verify.maths.fitting.refinement import Precise, refinements, unrefined
from verify.maths.tensors.indices import exponents
from verify.maths.tensors.polarization import diagonalise, into_powers
from verify.maths.tensors.symmetric import Network, Tensor, Term, monomial
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Fit
from verify.numeric.terms import size_spread

# Vectors whose entries have up to about half this many bits are recognised.
MOST_BITS = 1400
_LEAST_BITS = 8
_GUARD_BITS = 4


def _integer_vectors(network: Network) -> ExactArray:
    return compact(np.array([term.vector for term in network.terms], dtype=object))


def cleared_outputs(network: Network, vectors: ExactArray) -> tuple[ObjectArray, int]:
    """The outputs of a network with integer vectors, on integer rows: their numerators, and one denominator."""
    if not network.terms:
        return np.zeros(len(vectors), dtype=object), 1
    weights, denominator = cleared([rational(term.weight) for term in network.terms])
    powers = inner_powers(vectors, _integer_vectors(network), network.order).astype(object)
    return powers @ np.array([int(weight) for weight in weights], dtype=object), int(denominator)


def labels_of(network: Network, vectors: ExactArray) -> list[fmpq]:
    totals, denominator = cleared_outputs(network, vectors)
    return [fmpq(total, denominator) for total in totals.tolist()]


def fits(network: Network, vectors: ExactArray, labels: Sequence[Any]) -> bool:
    return labels_of(network, vectors) == list(labels)


def with_weights(directions: ExactArray, vectors: ExactArray, labels: Sequence[Any], order: int) -> Network | None:
    """The network on these integer directions that gives exactly these labels, if there is one."""
    matrix = inner_powers(vectors, directions, order)
    minor = prove_rank(Stored(matrix))
    square = fmpq_mat(minor.value, minor.value, matrix[np.ix_(minor.rows, minor.columns)].ravel().tolist())
    right = fmpq_mat(minor.value, 1, [labels[row] for row in minor.rows])
    weights = square.solve(right).entries()
    terms = tuple(Term(weight, vector) for weight, vector in zip(weights, directions[minor.columns].tolist()))
    found = Network(vectors.shape[1], order, terms).normalised()
    return found if fits(found, vectors, labels) else None


def _nearest_integer(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


def short_direction(entries: Sequence[int], bits: int) -> list[int] | None:
    """The short integer vector that is parallel to `entries` to within 2^−bits, if there is one.

    The ratios entry/largest are given one common denominator, which grows by a factor for each that needs it.
    """
    largest = max(map(abs, entries))
    if largest == 0:
        return None
    # Fractions with denominators up to this are much further apart than 2^−bits, so a match is hardly chance.
    most_denominator = 1 << (bits // 2 - 2)
    denominator = 1
    for entry in entries:
        scaled = entry * denominator
        # An error in `scaled` is too large when 2^bits times it exceeds this.
        allowed = largest * denominator
        remainder = scaled % largest
        if min(remainder, largest - remainder) << bits <= allowed:
            continue
        nearest = Fraction(scaled, largest).limit_denominator(max(most_denominator // denominator, 1))
        if abs(nearest * largest - scaled) * (1 << bits) > allowed:
            return None
        denominator *= nearest.denominator
    return [_nearest_integer(entry * denominator, largest) for entry in entries]


def _directions_of_terms(precise: Precise, bits: int) -> ExactArray | None:
    directions = [short_direction(row, bits) for row in precise.vectors.numerators.tolist()]
    if None in directions:
        return None
    return primitive_rows(np.array(directions, dtype=object))


def _directions_of_matrix(precise: Precise, bits: int) -> ExactArray | None:
    """At order 2 the terms are not unique, and their sum is. So the matrix is rounded, and then taken apart."""
    rows = precise.vectors.numerators
    width, dim = rows.shape
    matrix = (rows.T * precise.signs.astype(int)) @ rows
    entries = short_direction(matrix.ravel().tolist(), bits)
    if entries is None:
        return None
    diagonal = diagonalise(np.array(entries, dtype=object).reshape(dim, dim).tolist(), width)
    return None if diagonal is None else _integer_vectors(diagonal)


def _trusted_bits(precise: Precise, spread: int) -> int:
    if precise.residual.is_zero:
        return MOST_BITS
    # A fifth of the bits are left for what the problem's conditioning costs.
    return (precise.correct_bits - spread) * 4 // 5 - _GUARD_BITS


def _proposals(problem: Problem, fit: Fit, refine: bool) -> Iterator[ExactArray]:
    """Integer directions near the fit's, read at ever higher precision."""
    if problem.order == 2:
        read_directions = _directions_of_matrix
        spread = 0
    else:
        read_directions = _directions_of_terms
        # An error in the outputs moves a small term further than a large one.
        spread = size_spread(problem.data, fit)
    for precise in refinements(problem, fit) if refine else [unrefined(problem, fit)]:
        bits = _trusted_bits(precise, spread)
        if bits < _LEAST_BITS:
            continue
        directions = read_directions(precise, bits)
        if directions is not None:
            yield directions
        if bits > MOST_BITS:
            return


def rational_network(problem: Problem, fit: Fit, *, refine: bool = True) -> Network | None:
    """A network near the fit that meets every equation exactly. Without `refine`, only floats' digits are read."""
    tried = []
    for directions in _proposals(problem, fit, refine):
        if directions.tolist() in tried:
            continue
        tried.append(directions.tolist())
        found = with_weights(directions, problem.vectors, problem.labels, problem.order)
        if found is not None:
            return found
    return None


def rational_tensor(problem: Problem, fit: Fit) -> Network | None:
    """The fit's tensor as many rational powers, if it is rational and meets every equation. Its terms need not be."""
    dim = problem.data.dim
    alphas = exponents(dim, problem.order)
    row = next(row for row, label in enumerate(problem.labels) if label)
    for precise in refinements(problem, fit):
        bits = _trusted_bits(precise, 0)
        if bits < _LEAST_BITS:
            continue
        signed = list(zip(precise.signs.astype(int).tolist(), precise.vectors.numerators.tolist()))
        entries = short_direction([sum(sign * monomial(v, alpha) for sign, v in signed) for alpha in alphas], bits)
        if entries is not None:
            powers = into_powers(Tensor(dim, problem.order, dict(zip(alphas, map(fmpq, entries)))))
            (output,) = labels_of(powers, problem.vectors[[row]])
            factor = problem.labels[row] / output if output else fmpq(0)
            found = Network(dim, problem.order, tuple(Term(factor * weight, v) for weight, v in powers.terms))
            if fits(found, problem.vectors, problem.labels):
                return found
        if bits > MOST_BITS:
            break
    return None


def approximate_network(problem: Problem, vectors: Dyadic, signs: FloatArray) -> Network:
    """A fit as it stands, in rationals, with 1 as the largest entry of each vector."""
    terms = []
    for row, sign in zip(vectors.numerators.tolist(), signs.tolist()):
        largest = max(row, key=abs)
        if largest == 0:
            continue
        weight = int(sign) * problem.unit * fmpq(largest, 1 << vectors.bits) ** problem.order
        terms.append(Term(weight, [fmpq(entry, largest) for entry in row]))
    return Network(problem.data.dim, problem.order, tuple(terms))
