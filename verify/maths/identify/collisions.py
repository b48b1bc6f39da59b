"""Collisions: two networks that agree on every row and are different tensors. These come from the design's structure.

Each construction gives a *difference*: a nonzero sum of at most 2r powers that measures zero on every row. Moving half
of its terms to the other side gives the two networks.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from verify.clock import checkpoint
from verify.exact.arrays import (
    ExactArray,
    Mask,
    compact,
    exact_product,
    holding,
    inner_powers,
    largest_entry,
    primitive_rows,
)
from verify.exact.rank import integer_kernel
from verify.exact.rationals import primitive
from verify.maths.fitting.rounding import fits
from verify.maths.tensors.indices import entry_count, exponents
from verify.maths.tensors.polarization import diagonalise
from verify.maths.tensors.symmetric import Network, Term, dot, network

# Pairs of coordinates are searched up to this dimension.
_PLANE_DIMENSION = 300
# Linear systems are solved up to this many unknowns.
_LINEAR_UNKNOWNS = 600


def is_nonzero(difference: Network) -> bool:
    """As a tensor: different terms can make one tensor. ‖Σ a·v^⊗ℓ‖² = Σ a·b·⟨v, w⟩^ℓ."""
    terms = difference.terms
    squared_norm = sum(a * b * dot(v, w) ** difference.order for a, v in terms for b, w in terms)
    return squared_norm != 0


def is_collision(difference: Network, vectors: ExactArray, rank: int) -> bool:
    if len(difference.terms) > 2 * rank:
        return False
    return fits(difference, vectors, [0] * len(vectors)) and is_nonzero(difference)


def halves(difference: Network) -> tuple[Network, Network]:
    """The first half of the terms, and the others with their signs changed."""
    middle = (len(difference.terms) + 1) // 2
    first = difference.terms[:middle]
    second = tuple(Term(-weight, vector) for weight, vector in difference.terms[middle:])
    return Network(difference.dim, difference.order, first), Network(difference.dim, difference.order, second)


def two_networks(difference: Network) -> tuple[Network, Network]:
    """The halves of a rational difference, with weights that are small integers and, where possible, positive."""
    weights = primitive([term.weight for term in difference.terms])
    terms = [Term(weight, term.vector) for weight, term in zip(weights, difference.terms)]
    terms.sort(key=lambda term: term.weight < 0)
    if len(terms) == 1:
        # One power that measures zero collides with its double, and so neither network is empty.
        terms = [Term(2, terms[0].vector), Term(-1, terms[0].vector)]
    return halves(network(difference.order, terms))


def orthogonal_vectors(vectors: ExactArray, count: int) -> ExactArray:
    """Up to `count` independent integer vectors that are orthogonal to every row."""
    rows, dim = vectors.shape
    # The first rows + count coordinates already hold that many.
    used = min(rows + count, dim)
    kernel = integer_kernel(vectors[:, :used])[:count]
    padding = np.zeros((len(kernel), dim - used), dtype=np.int64)
    return primitive_rows(np.hstack([kernel, padding]))


def from_split(vectors: ExactArray, side: Mask, order: int) -> Network | None:
    """With u orthogonal to one side and v to the other, ⟨u + v, X⟩ = ±⟨u − v, X⟩ on every row."""
    first_normals = orthogonal_vectors(vectors[side], 1).astype(object)
    second_normals = orthogonal_vectors(vectors[~side], 1).astype(object)
    if len(first_normals) == 0 or len(second_normals) == 0:
        return None
    u = first_normals[0]
    v = second_normals[0]
    return network(order, [(1, u + v), (-1, u - v)]).normalised()


def structured_candidates(vectors: ExactArray, order: int, rank: int) -> Iterator[Network]:
    """Differences from special positions of the rows. Each has yet to pass `is_collision`."""
    count, dim = vectors.shape
    for normal in orthogonal_vectors(vectors, 1).tolist():
        yield network(order, [(1, normal)])
    if dim < 2 or order < 2:
        return
    yield from _in_coordinate_planes(vectors, order, rank)
    if order % 2 == 0 and count <= 2 * (dim - 1):
        # Neither side has the d rows that it takes to span.
        difference = from_split(vectors, np.arange(count) < dim - 1, order)
        if difference is not None:
            yield difference
    if count <= dim - 2 + _most_lines(order, rank):
        # A plane that is orthogonal to d − 2 of the rows sees only the others.
        yield from _in_plane(vectors, orthogonal_vectors(vectors[: dim - 2], 2), order, rank)
    if order == 2 and rank > 1:
        yield from _of_matrices(vectors, rank)


def of_few_equations(vectors: ExactArray, order: int, rank: int, equations: int) -> Iterator[Network]:
    """A difference of more independent powers than `equations`, which bounds the rank of the measurement matrix."""
    dim = vectors.shape[1]
    if equations >= min(2 * rank, entry_count(dim, order), _LINEAR_UNKNOWNS):
        return
    # The powers of the vectors α with |α| = ℓ are independent.
    used = next(d for d in range(1, dim + 1) if entry_count(d, order) > equations)
    padding = (0,) * (dim - used)
    directions = [alpha + padding for alpha in exponents(used, order)[: equations + 1]]
    yield from _dependent_powers(vectors, np.array(directions), order)


def _dependent_powers(vectors: ExactArray, directions: ExactArray, order: int) -> Iterator[Network]:
    """One combination of the directions' powers that measures zero, if there is any."""
    kernel = integer_kernel(inner_powers(vectors, directions, order))
    if len(kernel) > 0:
        yield network(order, zip(kernel[0].tolist(), directions.tolist())).normalised()


def _most_lines(order: int, rank: int) -> int:
    """On n lines, n + 1 powers are dependent. They must be at most 2r, and at most ℓ + 1 to be independent tensors."""
    return min(order, 2 * rank - 1)


def _in_plane(vectors: ExactArray, plane: ExactArray, order: int, rank: int) -> Iterator[Network]:
    """Powers of vectors in a plane see only the lines on which the rows' shadows in that plane lie."""
    shadows = primitive_rows(exact_product(vectors, plane.T))
    lines = sorted({(a, b) for a, b in shadows.tolist() if a or b})
    if len(lines) == 2 and order % 2 == 0:
        # The sum and the difference of the two lines' normals, as for a split.
        (a, b), (c, d) = lines
        mixes = [(d - b, a - c), (-d - b, a + c)]
    elif len(lines) <= _most_lines(order, rank):
        slopes = [(1, sign * slope) for slope in range(1, order) for sign in (1, -1)]
        mixes = [(1, 0), (0, 1), *slopes][: len(lines) + 1]
    else:
        return
    directions = exact_product(compact(np.array(mixes, dtype=object)), plane)
    yield from _dependent_powers(vectors, directions, order)


def _in_coordinate_planes(vectors: ExactArray, order: int, rank: int) -> Iterator[Network]:
    dim = vectors.shape[1]
    most_lines = max(_most_lines(order, rank), 2)
    # A few rows rule out nearly every plane.
    sample_rows = 4 * most_lines + 8
    columns = vectors[:sample_rows].T.tolist()
    for i, j in combinations(range(min(dim, _PLANE_DIMENSION)), 2):
        if _lie_on_few_lines(columns[i], columns[j], most_lines):
            checkpoint()
            plane = np.zeros((2, dim), dtype=np.int64)
            plane[0, i] = 1
            plane[1, j] = 1
            yield from _in_plane(vectors, plane, order, rank)


def _lie_on_few_lines(xs: list[int], ys: list[int], most: int) -> bool:
    """Whether at most `most` lines through the origin hold all the points (x, y)."""
    lines: list[tuple[int, int]] = []
    for x, y in zip(xs, ys):
        if (x or y) and all(x * b != y * a for a, b in lines):
            lines.append((x, y))
            if len(lines) > most:
                return False
    return True


def _of_matrices(vectors: ExactArray, rank: int) -> Iterator[Network]:
    """At order 2 there are whole linear spaces of matrices of rank at most 2r, spanned by products u ⊙ v."""
    dim = vectors.shape[1]
    # Any matrix on a space of dimension 2r will do, and that space can be orthogonal to d − 2r rows.
    span = min(2 * rank, dim)
    if entry_count(span, 2) <= _LINEAR_UNKNOWNS:
        basis = orthogonal_vectors(vectors[: dim - span], span).astype(object)
        pairs = [(basis[i], basis[j]) for i in range(span) for j in range(i + 1)]
        yield from _dependent_products(vectors, pairs, rank)
    # So will Σ e_i ⊙ v_i over the first r coordinates, whatever the v_i.
    if rank * dim <= _LINEAR_UNKNOWNS:
        unit = np.identity(dim, dtype=np.int64).astype(object)
        pairs = [(unit[i], unit[j]) for i in range(min(rank, dim)) for j in range(i, dim)]
        yield from _dependent_products(vectors, pairs, rank)


def _dependent_products(
    vectors: ExactArray, pairs: list[tuple[ExactArray, ExactArray]], rank: int
) -> Iterator[Network]:
    """One combination of the products u ⊙ v that measures zero, as a sum of squares, if there is any."""
    pairs = pairs[: len(vectors) + 1]
    left = exact_product(vectors, compact(np.array([u for u, _ in pairs])).T)
    right = exact_product(vectors, compact(np.array([v for _, v in pairs])).T)
    measurements = np.multiply(holding(left, largest_entry(left) * largest_entry(right)), right)
    kernel = integer_kernel(measurements)
    if len(kernel) == 0:
        return
    weights = kernel[0].tolist()
    half = np.asarray(sum(np.outer(weight * u, v.astype(object)) for weight, (u, v) in zip(weights, pairs)))
    squares = diagonalise((half + half.T).tolist(), 2 * rank)
    if squares is not None:
        yield squares
