"""Lower bounds on the real rank of every tensor that fits, where the rows determine it. See proofs/minimal.md."""

from itertools import combinations, pairwise
from math import comb, lcm
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz_mat

from . import designs, limits, parameters
from .designs import Index, Vector
from .fields import Json, count, integer, listing, record, require, routed
from .flattenings import from_rows
from .networks import Network


class Form(NamedTuple):
    """A symmetric tensor, up to a factor."""

    dim: int
    order: int
    entries: dict[Index, int]


def restricted(network: Network, basis: list[Vector], order: int) -> Form:
    """The form z ↦ f(Σ z_i·basis_i). A sum of r powers restricts to a sum of r powers."""
    require(len(basis) > 0, "the basis is empty")
    require(comb(len(basis) + order - 1, order) <= limits.FORM_ENTRIES, "the form is too large to check")
    indices = designs.indices(len(basis), order)
    values = [fmpq(0)] * len(indices)
    for weight, vector in network:
        integers, scale = designs.cleared([sum(map(mul, vector, axis), fmpq(0)) for axis in basis])
        factor = weight / scale**order
        values = [value + factor * product for value, product in zip(values, designs.monomials(integers, order))]
    denominator = lcm(*(int(value.q) for value in values))
    return Form(len(basis), order, {index: int(value * denominator) for index, value in zip(indices, values)})


def catalecticant(form: Form, level: int) -> list[list[int]]:
    rows = designs.indices(form.dim, level)
    columns = designs.indices(form.dim, form.order - level)
    return [[form.entries[tuple(sorted(row + column))] for column in columns] for row in rows]


def catalecticant_rank(form: Form, level: int) -> int:
    return fmpz_mat(catalecticant(form, level)).rank()


def derivative(form: Form, direction: Vector) -> Form:
    entries = {
        index: sum(step * form.entries[tuple(sorted((*index, i)))] for i, step in enumerate(direction))
        for index in designs.indices(form.dim, form.order - 1)
    }
    return Form(form.dim, form.order - 1, entries)


def read_direction(value: Json, dim: int) -> Vector:
    return listing(value, lambda entry: count(entry, -limits.PRIME, limits.PRIME), dim)


def remainder(dividend: fmpq_poly, divisor: fmpq_poly) -> fmpq_poly:
    """A term at a time, since FLINT's products of polynomials can be wrong."""
    while (shift := dividend.degree() - divisor.degree()) >= 0:
        dividend -= divisor.left_shift(shift) * (dividend.leading_coefficient() / divisor.leading_coefficient())
    return dividend


def sturm_chain(polynomial: fmpq_poly) -> list[fmpq_poly]:
    """Of one that is not zero. The last link is its greatest common divisor with its derivative."""
    require(polynomial.degree() <= limits.ROOTS_DEGREE, "the polynomial is too large to check")
    chain = [polynomial]
    following = polynomial.derivative()
    while following != 0:
        chain.append(following / abs(following.leading_coefficient()))
        following = -remainder(chain[-2], chain[-1])
    return chain


def distinct_real_roots(polynomial: fmpq_poly) -> int:
    """By Sturm's theorem: the changes of sign along the chain at −∞, less those at +∞."""
    chain = sturm_chain(polynomial)
    at_right = [link.leading_coefficient() > 0 for link in chain]
    at_left = [is_positive == (link.degree() % 2 == 0) for is_positive, link in zip(at_right, chain)]
    return sum(a != b for a, b in pairwise(at_left)) - sum(a != b for a, b in pairwise(at_right))


def by_catalecticant(form: Form, evidence: Json) -> int:
    """That of a power has rank 1."""
    (level,) = record(evidence, "level")
    return catalecticant_rank(form, count(level, 0, form.order))


def by_koszul(form: Form, evidence: Json) -> int:
    """That of a power w^⊗ℓ is a matrix of rank 1 times the wedge with w, whose rank is C(d − 1, wedge)."""
    level, wedge, prime = record(evidence, "level", "wedge", "prime")
    prime = designs.read_prime(prime)
    level = count(level, 0, form.order - 1)
    wedge = count(wedge, 0, form.dim - 1)
    axes = [[int(i == j) for j in range(form.dim)] for i in range(form.dim)]
    blocks = [catalecticant(derivative(form, axis), level) for axis in axes]
    height, width = len(blocks[0]), len(blocks[0][0])
    size = height * comb(form.dim, wedge) * width * comb(form.dim, wedge + 1)
    require(size <= limits.KOSZUL_ENTRIES, "the flattening is too large to check")

    def block_row(smaller: Index, larger: Index, row: int) -> list[int]:
        if not set(smaller) < set(larger):
            return [0] * width
        (added,) = set(larger) - set(smaller)
        return [(-1) ** larger.index(added) * entry for entry in blocks[added][row]]

    matrix = [
        [entry for larger in combinations(range(form.dim), wedge + 1) for entry in block_row(smaller, larger, row)]
        for smaller in combinations(range(form.dim), wedge)
        for row in range(height)
    ]
    rank = from_rows(matrix, len(matrix[0]), prime).rank()  # no higher than over the reals
    return int(fmpq(rank, comb(form.dim - 1, wedge)).ceil())


def by_pencil(form: Form, evidence: Json) -> int:
    """With r real powers the two r × r parts are A·D·B and A·D′·B, and their quotient is similar to D⁻¹·D′."""
    level, directions, rows, columns = record(evidence, "level", "directions", "rows", "columns")
    level = count(level, 0, form.order - 1)
    directions = listing(directions, lambda direction: read_direction(direction, form.dim), 2)
    pencil = [catalecticant(derivative(form, direction), level) for direction in directions]
    rows = designs.positions(rows, len(pencil[0]))
    columns = designs.positions(columns, len(pencil[0][0]))
    side = len(rows)
    require(0 < side == len(columns) <= limits.ROOTS_DEGREE, "the part of the pencil is not a small square")
    first, second = (fmpq_mat([[matrix[i][j] for j in columns] for i in rows]) for matrix in pencil)
    require(first.det() != 0, "the first matrix of the pencil is singular")
    polynomial = first.solve(second).minpoly()
    require(distinct_real_roots(polynomial) < polynomial.degree(), "the pencil has a real diagonal form")
    # With s binary powers and r < s ≤ ℓ + 1 − r, the catalecticant of level r would have the rank r + 1.
    if form.dim == 2 and catalecticant_rank(form, side) <= side:
        return max(side + 1, form.order + 2 - side)
    return side + 1


def by_real_roots(form: Form, evidence: Json) -> int:
    """A binary form that is not a power needs as many real powers as it has real linear factors."""
    record(evidence)
    require(form.dim == 2 and catalecticant_rank(form, 1) == 2, "the form is not binary, or is a power")
    polynomial = fmpq_poly([comb(form.order, sum(index)) * entry for index, entry in form.entries.items()])
    factors = form.order - polynomial.degree()  # the root at infinity
    while polynomial.degree() > 0:
        factors += distinct_real_roots(polynomial)
        polynomial = sturm_chain(polynomial)[-1]
    return factors


def by_derivatives(form: Form, evidence: Json) -> int:
    """The derivatives of ∂f span at most r more dimensions than those of ∂²f."""
    require(form.order >= 2, "the order is too low for two derivatives")
    (entries,) = record(evidence, "direction")
    direction = read_direction(entries, form.dim)
    once = derivative(form, direction)
    twice = derivative(once, direction)
    more, fewer = (sum(catalecticant_rank(part, level) for level in range(part.order + 1)) for part in (once, twice))
    return more - fewer


ARGUMENTS = {
    "catalecticant": by_catalecticant,
    "koszul": by_koszul,
    "pencil": by_pencil,
    "real_roots": by_real_roots,
    "derivatives": by_derivatives,
}


def lower_bound(
    evidence: Json, vectors: list[Vector], network: Network, order: int, *, is_only_fit: bool = False
) -> int:
    """No real tensor of a lower rank has the outputs that the network has on these vectors.

    If it is known that no other tensor has them, the evidence need list no independent rows.
    """
    independent, basis, bound = record(evidence, "independent", "basis", "bound")
    basis = listing(basis, lambda axis: [int(entry) for entry in listing(axis, integer, len(vectors[0]))])
    if independent is not None or not is_only_fit:
        chosen, rank = parameters.independent_rows(independent, vectors, order)
        # With the basis in the span, so many independent rows leave only one form on it.
        span = parameters.span(chosen + basis)
        require(rank >= comb(span + order - 1, order), "the rows do not determine the tensor on the basis")
    route, fields = routed(bound)
    require(isinstance(route, str) and route in ARGUMENTS, "the argument for the bound is unknown")
    return ARGUMENTS[route](restricted(network, basis, order), fields)
