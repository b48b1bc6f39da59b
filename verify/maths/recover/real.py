"""Proving that a tensor is a sum of a few real powers, which lie near those of a fit.

With as many unknowns as entries, the interval Newton test does. With fewer, the terms of a decomposition that is
the only one are conjugate algebraic numbers: one term, as a polynomial in θ, summed over the roots θ of a polynomial.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly

from verify.clock import checkpoint
from verify.maths.fitting.existence import enclose
from verify.maths.fitting.problem import Problem
from verify.maths.fitting.refinement import Precise, refinements
from verify.maths.fitting.rounding import short_direction
from verify.maths.tensors.symmetric import Network, Term, dot
from verify.numeric.descent import Fit
from verify.results import Document

# Conjugates are read when the fit first has each of these many bits.
_READINGS = (300, 1200, 4000)
_ROOT_BITS = 150
# The roots of a known polynomial are cheap to sharpen, and its weights may cancel heavily.
_APOLAR_ROOT_BITS = 1000
_BALL_BITS = 400
# The radius that is stated for conjugates, as a share of their largest number.
_RADIUS_SHARE = fmpq(1, 2**100)

Coefficients = list[fmpq]  # of 1, θ, θ², …


@dataclass(frozen=True)
class RealNetwork:
    """No weight or entry of it is further than `radius` from that of `centre`."""

    centre: Network
    radius: fmpq
    evidence: Document

    @property
    def width(self) -> int:
        return len(self.centre.terms)


def by_enclosure(problem: Problem, fit: Fit) -> RealNetwork | None:
    enclosure = enclose(problem, fit)
    if enclosure is None:
        return None
    return RealNetwork(enclosure.centre, enclosure.radius, {"route": "enclosure"} | enclosure.to_json())


@dataclass(frozen=True)
class _Conjugates:
    """Σ c_θ·vector(θ)^⊗ℓ, over the roots of the monic polynomial with the `lower` coefficients.

    `sums` are Σ c_θ·θ^k from k = 0. They determine the weights, and are far shorter than a polynomial for them.
    """

    lower: Coefficients
    sums: list[fmpq]
    vector: list[Coefficients]

    def gives_labels(self, problem: Problem) -> bool:
        """By matrices, since FLINT's products of polynomials can be wrong."""
        size = len(self.lower)
        # Row k of the companion matrix is θ·θ^k.
        shifts = [[int(column == row + 1) for column in range(size)] for row in range(size - 1)]
        companion = fmpq_mat([*shifts, [-coefficient for coefficient in self.lower]])

        def times(polynomial: Coefficients) -> fmpq_mat:
            rows = [fmpq_mat([polynomial])]
            for _ in range(size - 1):
                rows.append(rows[-1] * companion)
            return fmpq_mat([row.entries() for row in rows])

        vector = list(map(times, self.vector))
        for row, label in zip(problem.vectors.tolist(), problem.labels):
            checkpoint()
            inner = sum((matrix * entry for matrix, entry in zip(vector, row)), fmpq_mat(size, size))
            output = fmpq_mat(size, 1, self.sums)
            for _ in range(problem.order):
                output = inner * output
            if output[0, 0] != label:
                return False
        return True


def by_conjugates(problem: Problem, fit: Fit) -> RealNetwork | None:
    readings = list(_READINGS)
    for precise in refinements(problem, fit):
        if precise.correct_bits < readings[0]:
            continue
        found = _read(problem, precise, readings.pop(0) * 4 // 5)
        if found is not None or not readings:
            return found
    return None


def on_roots(problem: Problem, apolar: fmpq_poly, entries: list[fmpq], shear: int) -> RealNetwork | None:
    """A binary form as powers of the (1 + shear·θ, θ), over the distinct real roots of a monic polynomial.

    `entries` are those of the same sum with the vectors (1, θ).
    """
    size = apolar.degree()
    polynomials = (apolar, fmpq_poly([1, shear]), fmpq_poly([0, 1]))
    lower, *vector = ([polynomial[k] for k in range(size)] for polynomial in polynomials)
    conjugates = _Conjugates(lower, entries[:size], vector)
    if not conjugates.gives_labels(problem):
        return None
    with ctx.workprec(_APOLAR_ROOT_BITS + _BALL_BITS):
        roots = sorted(root.real.mid().fmpq() for root, _ in apolar.numer().complex_roots())
    return _at_real_roots(conjugates, roots, problem.order, _APOLAR_ROOT_BITS)


def _read(problem: Problem, precise: Precise, bits: int) -> RealNetwork | None:
    """Scale each vector to have the product 1 with one fixed vector, and let θ be its product with another."""
    dim = problem.data.dim
    scaling = [k * k + 3 * k + 7 for k in range(dim)]
    separating = [(-2) ** k + k for k in range(dim)]
    terms = []
    for row, sign in zip(precise.vectors.numerators.tolist(), precise.signs.tolist()):
        scale = dot(row, scaling)
        if scale == 0:
            return None
        weight = int(sign) * problem.unit * fmpq(scale, 1 << precise.vectors.bits) ** problem.order
        terms.append(Term(weight, [fmpq(entry, scale) for entry in row]))
    roots = [dot(term.vector, separating) for term in terms]
    conjugates = _interpolated(roots, terms, bits)
    if conjugates is None or not conjugates.gives_labels(problem):
        return None
    return _at_real_roots(conjugates, sorted(_cut(root, _BALL_BITS) for root in roots), problem.order, _ROOT_BITS)


def _cut(value: fmpq, bits: int) -> fmpq:
    return fmpq((value * 2**bits).floor(), 2**bits)


def _interpolated(roots: list[fmpq], terms: list[Term], bits: int) -> _Conjugates | None:
    """Sums over all conjugates are rational, and shorter than the coefficients that they determine."""
    size = len(roots)
    roots = [_cut(root, 2 * bits) for root in roots]
    columns = [[term.weight for term in terms], *zip(*(term.vector for term in terms))]
    columns = [[_cut(value, 2 * bits) for value in column] for column in columns]
    # θ^size is a polynomial of a lower degree on the roots, and the difference vanishes there.
    columns.append([-(root**size) for root in roots])

    def sums(values: list[fmpq], count: int) -> list[fmpq] | None:
        return _short([sum(value * root**power for value, root in zip(values, roots)) for power in range(count)], bits)

    power_sums = sums([fmpq(1)] * size, 2 * size - 1)
    weighted, *right = [sums(list(column), size) for column in columns]
    if power_sums is None or weighted is None or None in right:
        return None
    hankel = fmpq_mat([power_sums[row : row + size] for row in range(size)])
    if hankel.det() == 0:
        return None
    *vector, lower = hankel.solve(fmpq_mat(right).transpose()).transpose().tolist()
    return _Conjugates(lower, weighted, vector)


def _short(values: list[fmpq], bits: int) -> list[fmpq] | None:
    """Short fractions near these."""
    one = 1 << 2 * bits
    direction = short_direction([one, *(int((value * one).floor()) for value in values)], bits)
    if direction is None or direction[0] == 0:
        return None
    return [fmpq(entry, direction[0]) for entry in direction[1:]]


def _value(polynomial: Coefficients, point: fmpq | arb) -> fmpq | arb:
    value = 0 * point
    for coefficient in reversed(polynomial):
        value = value * point + coefficient
    return value


def _at_real_roots(conjugates: _Conjugates, roots: list[fmpq], order: int, bits: int) -> RealNetwork | None:
    """If the polynomial changes its sign close around each of these rising numbers, and has no other roots."""
    root_radius = fmpq(1, 2**bits)
    monic = [*conjugates.lower, fmpq(1)]
    are_apart = all(right - left > 2 * root_radius for left, right in pairwise(roots))
    products = [_value(monic, root - root_radius) * _value(monic, root + root_radius) for root in roots]
    if len(roots) != len(conjugates.lower) or not are_apart or any(product >= 0 for product in products):
        return None

    # The weights are the residues of numerator/monic, whose series at infinity has the sums as its coefficients.
    size = len(roots)
    numerator = [sum(monic[k + j + 1] * conjugates.sums[j] for j in range(size - k)) for k in range(size)]
    slope = [k * monic[k] for k in range(1, size + 1)]

    def term_at(point: fmpq | arb) -> list[fmpq | arb]:
        weight = _value(numerator, point) / _value(slope, point)
        return [weight, *(_value(polynomial, point) for polynomial in conjugates.vector)]

    centres = [[_cut(number, _BALL_BITS // 2) for number in term_at(root)] for root in roots]
    radius = _RADIUS_SHARE * max(abs(number).ceil() for centre in centres for number in centre)
    with ctx.workprec(bits + _BALL_BITS):
        for root, centre in zip(roots, centres):
            ball = arb(root) + arb(0, arb(root_radius))
            if not all(abs(number - at) < arb(radius) for number, at in zip(term_at(ball), centre)):
                return None
    between = [_cut((left + right) / 2, bits + 1) for left, right in pairwise(roots)]
    evidence = {
        "route": "conjugates",
        "polynomial": conjugates.lower,
        "sums": conjugates.sums,
        "vector": conjugates.vector,
        "separators": [fmpq(math.floor(roots[0]) - 1), *between, fmpq(math.ceil(roots[-1]) + 1)],
    }
    terms = tuple(Term(weight, vector) for weight, *vector in centres)
    return RealNetwork(Network(len(conjugates.vector), order, terms), radius, evidence)
