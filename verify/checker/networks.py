"""Networks x ↦ Σ weight·⟨vector, x⟩^ℓ: exact ones, and ones that are only known to lie in a small box."""

from collections.abc import Iterator, Sequence
from math import lcm
from operator import mul
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq, fmpz, fmpz_mat

from . import limits
from .designs import Vector, cleared, positions
from .fields import Json, listing, rational, record, require


class Term(NamedTuple):
    weight: fmpq
    vector: list[fmpq]


Network = list[Term]
Point = Sequence[int | fmpq]
Labels = Sequence[int | fmpq]

PRECISION = 400  # the bits of a ball's midpoint
BLOCK_ROWS = 1_000  # evaluated at a time


def read_network(value: Json, dim: int, most: int) -> Network:
    terms = listing(value, lambda term: record(term, "weight", "vector"))
    require(len(terms) <= most, f"a network has more than {most} terms")
    return [Term(rational(weight), listing(vector, rational, dim)) for weight, vector in terms]


def evaluate(network: Network, x: Point, order: int) -> fmpq:
    return sum((weight * sum(map(mul, vector, x)) ** order for weight, vector in network), fmpq(0))


def outputs(network: Network, rows: list[Vector], order: int) -> Iterator[fmpq]:
    """`evaluate` on many integer rows: in integers, over one denominator."""
    vectors = [cleared(term.vector) for term in network]
    weights = [term.weight / scale**order for term, (_, scale) in zip(network, vectors)]
    denominator = lcm(*(int(weight.q) for weight in weights))
    numerators = [(weight * denominator).p for weight in weights]
    matrix = fmpz_mat(len(network), len(rows[0]), [entry for integers, _ in vectors for entry in integers])
    for start in range(0, len(rows), BLOCK_ROWS):
        block = fmpz_mat([list(row) for row in rows[start : start + BLOCK_ROWS]])
        totals = [fmpz(0)] * block.nrows()
        for numerator, inner in zip(numerators, (matrix * block.transpose()).tolist()):
            totals = [total + numerator * z**order for total, z in zip(totals, inner)]
        yield from (fmpq(total, denominator) for total in totals)


def differ(first: Network, second: Network, order: int) -> bool:
    """As tensors: ‖Σ a·v^⊗ℓ‖² = Σ a·(the network's value at v)."""
    difference = first + [Term(-weight, vector) for weight, vector in second]
    return sum(weight * evaluate(difference, vector, order) for weight, vector in difference) != 0


def require_enclosed(enclosure: Json, points: Sequence[Point], labels: Labels, order: int, most: int) -> None:
    """Some real network of at most `most` terms has exactly these labels, by the interval Newton test.

    The `free` entries of the vectors range over balls around the centre. If J(box)⁻¹·F(centre) is smaller than their
    radius, then x ↦ centre − J̄(x)⁻¹·F(centre) maps the box into itself, with J̄ the mean Jacobian on the segment. Its
    fixed point, which Brouwer's theorem gives, is a zero of F.
    """
    centre, free, radius = record(enclosure, "centre", "free", "radius")
    dim = len(points[0])
    radius = rational(radius)
    centre = read_network(centre, dim, most)
    places = [divmod(entry, dim) for entry in positions(free, len(centre) * dim)]  # a term and a coordinate
    require(len(places) == len(points), "there must be as many free entries as equations")
    require(len(points) <= limits.ENCLOSURE_EQUATIONS, "the enclosure is too large to check")
    with ctx.workprec(PRECISION):
        box = arb_mat([term.vector for term in centre])
        for place in places:
            box[place] += arb(0, arb(radius))
        inner = (arb_mat([list(x) for x in points]) * box.transpose()).tolist()
        slopes = [[order * arb(term.weight) * z ** (order - 1) for term, z in zip(centre, row)] for row in inner]
        jacobian = arb_mat([[slope[j] * x[k] for j, k in places] for slope, x in zip(slopes, points)])
        errors = arb_mat([[evaluate(centre, x, order) - label] for x, label in zip(points, labels)])
        step = jacobian.solve(errors, nonstop=True, algorithm="precond")  # NaN unless the whole box is invertible
        require(all(abs(entry) < arb(radius) for entry in step.entries()), "the box is not shown to hold a solution")
