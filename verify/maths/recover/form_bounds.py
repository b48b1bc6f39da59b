"""Lower bounds on the real rank of one known form, in exact arithmetic. proofs/minimal.md has the arguments."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, combinations_with_replacement, islice

from flint import fmpq_mat, fmpz_mat, fmpz_mpoly_ctx, fmpz_poly, nmod_mat

from verify.clock import checkpoint
from verify.exact.rank import leading_columns
from verify.exact.rationals import primitive
from verify.maths.tensors.indices import entry_count, exponent_of, multinomial
from verify.maths.tensors.symmetric import Network
from verify.results import Document

Index = tuple[int, ...]  # i_1 ≤ … ≤ i_ℓ

# The rank of a Koszul flattening of up to this many entries is taken modulo a prime, which can only lower it.
_KOSZUL_ENTRIES = 500_000
_PRIME = 2**31 - 1
# A pencil is solved over the rationals, so it stays small.
_PENCIL_SIDE = 40
# All the directions that are tried for derivatives read no more entries than this.
_DERIVATIVE_ENTRIES = 200_000
# A certificate holds no longer entry of a direction.
_LONGEST_DIRECTION = 2**62
# Roots and pencils are left out at higher orders.
_ROOTS_ORDER = 100
# A general direction has entries up to this size, and this many pairs of them are tried.
_DIRECTION_BOUND = 30
_PENCILS = 2


@dataclass(frozen=True)
class Bound:
    """No sum of fewer than `rank` real powers is the form, by the argument that `reason` names."""

    rank: int
    reason: str
    evidence: Document


def _indices(dim: int, order: int) -> list[Index]:
    return list(combinations_with_replacement(range(dim), order))


@dataclass(frozen=True)
class Form:
    """A symmetric tensor up to a factor, with an integer at every index."""

    dim: int
    order: int
    entries: dict[Index, int]

    @classmethod
    def of(cls, network: Network) -> "Form":
        indices = _indices(network.dim, network.order)
        values = [0] * len(indices)
        for weight, vector in network.terms:
            checkpoint()
            products = map(math.prod, combinations_with_replacement(vector, network.order))
            values = [value + weight * product for value, product in zip(values, products)]
        return cls(network.dim, network.order, dict(zip(indices, map(int, primitive(values)))))

    def at(self, index: Index) -> int:
        return self.entries[tuple(sorted(index))]

    def catalecticant(self, level: int) -> fmpz_mat:
        checkpoint()
        columns = _indices(self.dim, self.order - level)
        return fmpz_mat([[self.at(row + column) for column in columns] for row in _indices(self.dim, level)])

    def derivative(self, direction: Sequence[int]) -> "Form":
        steps = [(i, step) for i, step in enumerate(direction) if step]
        indices = _indices(self.dim, self.order - 1)
        entries = {index: sum(step * self.at((*index, i)) for i, step in steps) for index in indices}
        return Form(self.dim, self.order - 1, entries)

    def derivative_count(self) -> int:
        """The dimension of the span of the derivatives of every order, the form itself among them."""
        return sum(self.catalecticant(level).rank() for level in range(self.order + 1))


def pivots(matrix: fmpz_mat) -> list[int]:
    """The first columns that span all the others."""
    reduced, _, rank = matrix.rref()
    return leading_columns(reduced.tolist()[:rank])


def bounds(form: Form) -> Iterator[Bound]:
    """Every bound in reach, the cheapest first. The form is not zero."""
    yield from _by_catalecticants(form)
    if form.dim == 1 or form.order <= 2:
        return
    if form.order <= _ROOTS_ORDER:
        yield from _by_pencils(form)
        yield from _by_real_roots(form)
    yield from _by_koszul_flattenings(form)
    yield from _by_derivatives(form)


def best_bound(form: Form, enough: int) -> Bound:
    """The best in reach, or the first to reach `enough`."""
    found = []
    for bound in bounds(form):
        found.append(bound)
        if bound.rank >= enough:
            break
    return max(found, key=lambda bound: bound.rank)


def _by_catalecticants(form: Form) -> Iterator[Bound]:
    for level in range(form.order // 2, 0 if form.order > 1 else -1, -1):
        rank = form.catalecticant(level).rank()
        yield Bound(rank, "the rank of a catalecticant", {"route": "catalecticant", "level": level})
        # No catalecticant of a binary form has a higher rank than the middle one.
        if form.dim <= 2:
            return


def _by_koszul_flattenings(form: Form) -> Iterator[Bound]:
    """The pairs (level, wedge) and (ℓ − 1 − level, d − 1 − wedge) give transposes, so half of the wedges do."""
    dim = form.dim
    for wedge in range(1, (dim - 1) // 2 + 1):
        for level in range(1, form.order - 1):
            rows = entry_count(dim, level) * math.comb(dim, wedge)
            columns = entry_count(dim, form.order - 1 - level) * math.comb(dim, wedge + 1)
            if rows * columns > _KOSZUL_ENTRIES:
                continue
            rank_of_a_power = math.comb(dim - 1, wedge)
            rank = -(-_koszul_flattening(form, level, wedge).rank() // rank_of_a_power)
            evidence = {"route": "koszul", "level": level, "wedge": wedge, "prime": _PRIME}
            yield Bound(rank, "the rank of a Koszul flattening", evidence)


def _koszul_flattening(form: Form, level: int, wedge: int) -> nmod_mat:
    """Σ_i (the catalecticant of ∂_i f) ⊗ (the product with e_i, from Λ^wedge to Λ^(wedge + 1))."""
    checkpoint()
    left = _indices(form.dim, level)
    right = _indices(form.dim, form.order - 1 - level)
    subsets = {subset: number for number, subset in enumerate(combinations(range(form.dim), wedge))}
    larger = list(combinations(range(form.dim), wedge + 1))
    matrix = nmod_mat(len(subsets) * len(left), len(larger) * len(right), _PRIME)
    for block_column, subset in enumerate(larger):
        for place, i in enumerate(subset):
            block_row = subsets[subset[:place] + subset[place + 1 :]]
            for a, row in enumerate(left, block_row * len(left)):
                for b, column in enumerate(right, block_column * len(right)):
                    matrix[a, b] = (-1) ** place * form.at((*row, *column, i))
    return matrix


def _real_multiplicities(polynomial: fmpz_poly) -> list[int] | None:
    """Of its real roots. Arb isolates every root, and gives a real one the imaginary part 0 exactly.

    FLINT finds repeated factors by products of polynomials, which can be wrong. None unless values confirm them.
    """
    content, factors = polynomial.factor_squarefree()
    degree = max(polynomial.degree(), sum(factor.degree() * power for factor, power in factors))
    for point in range(degree + 1):
        if polynomial(point) != content * math.prod(factor(point) ** power for factor, power in factors):
            return None
    return [power for factor, power in factors for root, _ in factor.complex_roots() if root.imag.is_zero()]


def _by_pencils(form: Form) -> Iterator[Bound]:
    """Were the form a sum of r real powers, an invertible r × r part of this pencil would be diagonal in real bases."""
    generator = random.Random(0)
    level = (form.order - 1) // 2
    middle_rank = form.catalecticant(form.order // 2).rank()
    for _ in range(_PENCILS):
        directions = [[generator.randint(1, _DIRECTION_BOUND) for _ in range(form.dim)] for _ in range(2)]
        first, second = (form.derivative(direction).catalecticant(level) for direction in directions)
        # A smaller pencil shows no more than the catalecticant.
        if not middle_rank <= first.rank() <= _PENCIL_SIDE:
            continue
        rows = pivots(first.transpose())
        columns = pivots(first)
        quotient = _part(first, rows, columns).solve(_part(second, rows, columns))
        least_polynomial = quotient.minpoly().numer()
        real = _real_multiplicities(least_polynomial)
        if real is None or len(real) == least_polynomial.degree():
            continue
        side = len(rows)
        evidence = {"route": "pencil", "level": level, "directions": directions, "rows": rows, "columns": columns}
        if form.dim == 2 and form.catalecticant(side).rank() <= side:
            yield Bound(max(side + 1, form.order + 2 - side), "Sylvester's algorithm", evidence)
        else:
            yield Bound(side + 1, "a pencil of catalecticants with no real diagonal form", evidence)


def _part(matrix: fmpz_mat, rows: list[int], columns: list[int]) -> fmpq_mat:
    return fmpq_mat([[matrix[row, column] for column in columns] for row in rows])


def _by_real_roots(form: Form) -> Iterator[Bound]:
    """A binary form that is not a power needs as many real powers as it has real linear factors."""
    if form.dim != 2 or form.catalecticant(1).rank() < 2:
        return
    order = form.order
    polynomial = fmpz_poly([math.comb(order, k) * form.at((0,) * (order - k) + (1,) * k) for k in range(order + 1)])
    at_infinity = order - polynomial.degree()
    real = _real_multiplicities(polynomial)
    if real is not None:
        yield Bound(at_infinity + sum(real), "Sylvester's count of real linear factors", {"route": "real_roots"})


def _by_derivatives(form: Form) -> Iterator[Bound]:
    """Along an axis of least degree this is the complex rank of a monomial."""
    entries = sum(entry_count(form.dim, a) * entry_count(form.dim, form.order - 1 - a) for a in range(form.order))
    directions = chain(_axes_of_factors(form), _short_directions(form.dim))
    for direction in islice(directions, _DERIVATIVE_ENTRIES // (2 * entries)):
        once = form.derivative(direction)
        rank = once.derivative_count() - once.derivative(direction).derivative_count()
        yield Bound(rank, "a count of derivatives", {"route": "derivatives", "direction": direction})


def linear_factors(form: Form) -> list[tuple[list[int], int]]:
    """The rational ones, each with its multiplicity."""
    coefficients = {}
    for index, entry in form.entries.items():
        alpha = exponent_of(index, form.dim)
        coefficients[alpha] = multinomial(alpha) * entry
    _, factors = fmpz_mpoly_ctx.get(("x", form.dim), "lex").from_dict(coefficients).factor()
    units = [exponent_of([i], form.dim) for i in range(form.dim)]
    return [([factor[unit] for unit in units], int(power)) for factor, power in factors if factor.total_degree() == 1]


def _axes_of_factors(form: Form) -> Iterator[list[int]]:
    """Directions on which all but one of d rational linear factors vanish: a monomial's axes, in any coordinates."""
    linear = [factor for factor, _ in linear_factors(form)]
    for vanishing in combinations(linear, form.dim - 1):
        kernel, _ = fmpz_mat(list(vanishing)).nullspace()
        direction = primitive(kernel.transpose().tolist()[0])
        if max(map(abs, direction)) <= _LONGEST_DIRECTION:
            yield direction


def _short_directions(dim: int) -> Iterator[list[int]]:
    """The axes, and then the sums and differences of two."""
    for i in range(dim):
        yield [int(k == i) for k in range(dim)]
    for i, j in combinations(range(dim), 2):
        for sign in (1, -1):
            yield [int(k == i) + sign * int(k == j) for k in range(dim)]
