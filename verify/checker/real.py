"""A real network that has the tensor of a wider rational one."""

from itertools import pairwise

from flint import fmpq, fmpq_mat

from . import designs, limits, networks
from .fields import Json, listing, rational, record, require, routed
from .networks import Network, Term


def require_narrower(given: Json, network: Network, order: int, width: int) -> None:
    """Some real network of at most `width` terms is the same tensor."""
    route, evidence = routed(given)
    points, values = on_lattice(in_own_span(network), order)
    if route == "enclosure":
        networks.require_enclosed(evidence, points, values, order, width)
    else:
        require(route == "conjugates", "the route is unknown")
        require_conjugates(evidence, points, values, order, width)


def in_own_span(network: Network) -> Network:
    """In the coordinates of the echelon basis of its vectors' span: those are a vector's entries at the pivots."""
    echelon, rank = fmpq_mat([term.vector for term in network]).rref()
    require(rank > 0, "every vector is zero")
    pivots = [next(k for k, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]
    return [Term(weight, [vector[k] for k in pivots]) for weight, vector in network]


def on_lattice(network: Network, order: int) -> tuple[list[list[int]], list[fmpq]]:
    """Every α with |α| = ℓ, and the network's value there. Forms of degree ℓ that agree at them all are equal."""
    dim = len(network[0].vector)
    points = [[index.count(j) for j in range(dim)] for index in designs.indices(dim, order)]
    return points, [networks.evaluate(network, point, order) for point in points]


def require_conjugates(evidence: Json, points: list[list[int]], values: list[fmpq], order: int, width: int) -> None:
    """Σ c_θ·⟨vector(θ), x⟩^ℓ has these values, where θ runs over the roots of a monic polynomial, all real.

    A polynomial is its coefficients of 1, θ, …, θ^(width − 1). `sums` are Σ c_θ·θ^k for the same powers: as the roots
    are distinct, just one list of real weights c_θ has them.
    """
    lower, sums, vector, separators = record(evidence, "polynomial", "sums", "vector", "separators")
    require(max(len(points), width) <= limits.CONJUGATE_EQUATIONS, "the conjugates are too many to check")
    lower = listing(lower, rational, width)
    separators = listing(separators, rational, width + 1)
    signed = [t**width + sum(c * t**k for k, c in enumerate(lower)) for t in separators]
    require(all(left < right for left, right in pairwise(separators)), "the separators do not rise")
    require(all(left * right < 0 for left, right in pairwise(signed)), "the roots are not shown to be real")

    shifts = [[int(j == i + 1) for j in range(width)] for i in range(width - 1)]
    companion = fmpq_mat([*shifts, [-c for c in lower]])
    zero = fmpq_mat(width, width)

    def at_companion(polynomial: Json) -> fmpq_mat:
        """Its row j is the remainder of θ^j times the polynomial."""
        rows = [fmpq_mat([listing(polynomial, rational, width)])]
        while len(rows) < width:
            rows.append(rows[-1] * companion)
        return fmpq_mat([row.entries() for row in rows])

    sums = fmpq_mat(width, 1, listing(sums, rational, width))
    vector = listing(vector, at_companion, len(points[0]))
    for point, value in zip(points, values):
        inner = sum((matrix * entry for matrix, entry in zip(vector, point)), zero)
        outputs = sums  # after k steps, entry j is Σ c_θ·θ^j·inner(θ)^k
        for _ in range(order):
            outputs = inner * outputs
        require(outputs[0, 0] == value, "the conjugates are another tensor")
