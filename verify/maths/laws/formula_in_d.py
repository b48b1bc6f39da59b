"""The sharp constant of Proposition 4.7 as the least root of one polynomial in x and d.

From d = 2ℓ on, each block's characteristic polynomial is a polynomial in d too. Two of their factors can swap the
least root only where their resultant vanishes, so signs decide which has it for all large d
(proofs/every_dimension.md).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from verify.clock import checkpoint
from verify.exact.pencil import Pencil
from verify.exact.rationals import cleared, primitive
from verify.maths.laws import univariate
from verify.maths.laws.blocks import symmetry_blocks
from verify.maths.laws.diagrams import diagrams
from verify.maths.laws.univariate import Coefficients

# Entry i is the coefficient of x^i, a polynomial in d. The last one is the constant 1.
Bivariate = list[Coefficients]

# Two least roots that this many halvings do not separate count as a tie.
_HALVINGS = 600
# The factor that has the least root here is the first to be tried.
_FIRST_GUESS = 1000
_TRIES = 8
# The operations on bits that may be spent on lowering the first d of a formula that is proved already.
_DESCENT_WORK = 2 * 10**10


@dataclass(frozen=True)
class SharpFormula:
    """For every d from `start` on, the sharp constant is the least root of `polynomial`, and is positive."""

    polynomial: Bivariate
    start: int

    def at(self, dim: int) -> Coefficients:
        return _at(self.polynomial, dim)

    def has_least_root_in(self, dim: int, lower: fmpq, upper: fmpq) -> bool:
        in_x = self.at(dim)
        none_below = univariate.no_root_up_to(in_x, lower) or univariate.evaluate(in_x, lower) == 0
        return none_below and not univariate.no_root_up_to(in_x, upper)

    def __str__(self) -> str:
        """With integer coefficients, such as 3*x^2 - 2*x*d + 5."""
        terms = _terms(self.polynomial)
        powers = sorted(terms, reverse=True)
        integers, _ = cleared([terms[key] for key in powers])
        words = []
        for key, coefficient in zip(powers, integers):
            factors = [name if power == 1 else f"{name}^{power}" for name, power in zip("xd", key) if power]
            if abs(coefficient) != 1 or not factors:
                factors.insert(0, str(abs(coefficient)))
            words += ["-" if coefficient < 0 else "+", "*".join(factors)]
        return " ".join(words[1:])


def _at(polynomial: Bivariate, dim: int) -> Coefficients:
    return [univariate.evaluate(coefficient, dim) for coefficient in polynomial]


def _terms(polynomial: Bivariate) -> dict[tuple[int, int], fmpq]:
    return {(i, j): entry for i, row in enumerate(polynomial) for j, entry in enumerate(row) if entry}


def _degree_in_d(polynomial: Bivariate) -> int:
    return max(map(len, polynomial)) - 1


def _characteristic(pencil: Pencil) -> Coefficients:
    """det(x − W⁻¹G)."""
    points = range(len(pencil.weights) + 1)
    scale = math.prod(pencil.weights)
    return univariate.interpolate([fmpq_mat(-pencil.at(fmpq(x))).det() / scale for x in points])


def _characteristic_polynomials(moments: Sequence[fmpq], order: int) -> list[Bivariate]:
    """A column of W⁻¹G has at most the degree in d that its filling has single cells with a positive exponent."""
    first = 2 * order
    degree = max(sum(len(filling[-1]) for filling in diagram.fillings) for diagram in diagrams(first, order))
    by_dimension = [
        [_characteristic(block.pencil) for block in symmetry_blocks(moments, dim, order)]
        for dim in range(first, first + degree + 1)
    ]
    return [[univariate.interpolate(values, first) for values in zip(*block)] for block in zip(*by_dimension)]


def _factors(polynomial: Bivariate) -> list[Bivariate]:
    """FLINT proposes them, and values on a grid confirm their product. Failing that, the polynomial stays whole."""
    _, proposed = fmpq_mpoly_ctx.get(("x", "d")).from_dict(_terms(polynomial)).factor()
    factors = []
    for factor, multiplicity in proposed:
        terms = factor.to_dict()
        top = int(factor.degrees()[0])
        rows = []
        for i in range(top + 1):
            length = max((j + 1 for power, j in terms if power == i), default=0)
            rows.append([terms.get((i, j), fmpq(0)) for j in range(length)])
        factors += [[[entry / rows[-1][-1] for entry in row] for row in rows]] * multiplicity
    in_x = max(len(polynomial) - 1, sum(len(factor) - 1 for factor in factors))
    in_d = max(_degree_in_d(polynomial), sum(map(_degree_in_d, factors)))
    for x, dim in product(range(in_x + 1), range(in_d + 1)):
        whole, *parts = (univariate.evaluate(_at(each, dim), x) for each in (polynomial, *factors))
        if whole != math.prod(parts):
            return [polynomial]
    return factors


def _holder(factors: Sequence[Bivariate], dim: int) -> int | None:
    """Which factor alone has the least root in this dimension. All roots are real and positive."""
    checkpoint()
    left = {index: _at(factor, dim) for index, factor in enumerate(factors)}
    # A least root is at most n/Σ(1/root), where n is the degree. The search starts above that.
    low, high = fmpq(0), min(-len(in_x) * in_x[0] / in_x[1] for in_x in left.values())
    for _ in range(_HALVINGS):
        if len(left) == 1:
            return next(iter(left))
        middle = (low + high) / 2
        below = {index: in_x for index, in_x in left.items() if not univariate.no_root_up_to(in_x, middle)}
        if below:
            left, high = below, middle
        else:
            low = middle
    return None


def _resultant(left: Bivariate, right: Bivariate) -> list[int]:
    """With respect to x, as a polynomial in d. Only its roots matter, and integers are shifted with no gcd."""
    checkpoint()
    degree = (len(left) - 1) * _degree_in_d(right) + (len(right) - 1) * _degree_in_d(left)
    values = [univariate.resultant(_at(left, dim), _at(right, dim)) for dim in range(degree + 1)]
    return primitive(univariate.interpolate(values))


def _start(factors: Sequence[Bivariate], holder: int, crossings: list[list[int]], first: int, start: int) -> int:
    """`holder` has the least root from `start` on. That is lowered towards `first`, as far as the work allows."""
    work = 0
    # Each entry is the lower end of a range that ends at the next entry, or for the last one at `start`.
    waiting = [(first, crossings)] if first < start else []
    while waiting and work < _DESCENT_WORK:
        low, near = waiting.pop()
        work += sum(len(crossing) ** 2 * _bits(crossing, start) for crossing in near)
        if start - low > 1:
            near = [crossing for crossing in near if not univariate.no_root_between(crossing, low, start - 1)]
        if start - low > 1 and near:
            middle = math.isqrt(low * start) if start > 4 * low else (low + start) // 2
            waiting += [(low, near), (middle, near)]
        elif _holder(factors, low) == holder:
            start = low
        else:
            break
    return start


def _bits(polynomial: list[int], point: int) -> int:
    """About the size of the coefficients after a shift by this much."""
    return max(map(int.bit_length, polynomial)) + len(polynomial) * point.bit_length()


def sharp_formula(moments: Sequence[fmpq], order: int) -> SharpFormula | None:
    """For moments whose Hankel determinants are positive. None if no one factor is shown to have the least root."""
    factors: list[Bivariate] = []
    for polynomial in _characteristic_polynomials(moments, order):
        for factor in _factors(polynomial):
            if factor not in factors:
                factors.append(factor)
    return least_factor(factors, 2 * order)


def least_factor(factors: Sequence[Bivariate], first: int) -> SharpFormula | None:
    """The factor that has the least root for all large d. From d = `first` on, all their roots are real."""
    dim = _FIRST_GUESS
    for _ in range(_TRIES):
        holder = _holder(factors, dim)
        if holder is None:
            dim += 1
            continue
        crossings = [_resultant(factors[holder], other) for other in factors if other is not factors[holder]]
        if not all(crossings):
            return None
        dim = first
        for crossing in crossings:
            while not univariate.no_root_from(crossing, dim):
                checkpoint()
                dim *= 2 + math.isqrt(dim)
        if _holder(factors, dim) == holder:
            return SharpFormula(factors[holder], _start(factors, holder, crossings, first, dim))
    return None
