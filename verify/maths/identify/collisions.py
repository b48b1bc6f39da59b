"""Collisions: two networks that agree on every row and are different tensors. These come from the design's structure.

Each construction gives a nonzero sum of at most 2r powers that measures zero on every row. Moving half of its terms to
the other side gives the two networks.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from verify.clock import checkpoint
from verify.exact.arrays import Array, compact, exact_product, holding, inner_powers, largest_entry, primitive_rows
from verify.exact.rank import integer_kernel
from verify.exact.rationals import primitive
from verify.maths.fitting.rounding import fits
from verify.maths.tensors.indices import entry_count, exponents
from verify.maths.tensors.polarization import diagonalise
from verify.maths.tensors.symmetric import Network, Term, dot, network

# Pairs of coordinates are searched up to this dimension, and linear systems solved up to this many unknowns.
_PLANE_DIMENSION, _LINEAR_UNKNOWNS = 300, 600


def is_nonzero(difference: Network) -> bool:
    """As a tensor: different terms can make one tensor. ‖Σ a·v^⊗ℓ‖² = Σ a·b·⟨v, w⟩^ℓ."""
    return sum(a * b * dot(v, w) ** difference.order for a, v in difference.terms for b, w in difference.terms) != 0


def is_collision(difference: Network, vectors: Array, rank: int) -> bool:
    return (
        len(difference.terms) <= 2 * rank and fits(difference, vectors, [0] * len(vectors)) and is_nonzero(difference)
    )


def two_networks(difference: Network) -> tuple[Network, Network]:
    weights = primitive([term.weight for term in difference.terms])
    terms = sorted(
        (Term(w, term.vector) for w, term in zip(weights, difference.terms)), key=lambda term: term.weight < 0
    )
    if len(terms) == 1:
        terms = [Term(2, terms[0].vector), Term(-1, terms[0].vector)]
    half = (len(terms) + 1) // 2
    return network(difference.order, terms[:half]), network(difference.order, [(-w, v) for w, v in terms[half:]])


def orthogonal_vectors(vectors: Array, count: int) -> Array:
    """Up to `count` independent integer vectors that are orthogonal to every row."""
    used = min(len(vectors) + count, vectors.shape[1])
    kernel = integer_kernel(vectors[:, :used])[:count]
    return primitive_rows(np.hstack([kernel, np.zeros((len(kernel), vectors.shape[1] - used), dtype=np.int64)]))


def from_split(vectors: Array, side: Array, order: int) -> Network | None:
    """With u orthogonal to one side and v to the other, ⟨u + v, X⟩ = ±⟨u − v, X⟩ on every row."""
    normals = [orthogonal_vectors(vectors[chosen], 1).astype(object) for chosen in (side, ~side)]
    if any(len(normal) == 0 for normal in normals):
        return None
    (u,), (v,) = normals
    return network(order, [(1, u + v), (-1, u - v)]).normalised()


def _dependent_powers(vectors: Array, directions: Array, order: int) -> Iterator[Network]:
    for weights in integer_kernel(inner_powers(vectors, directions, order))[:1].tolist():
        yield network(order, zip(weights, directions.tolist())).normalised()


def _in_plane(vectors: Array, plane: Array, order: int, rank: int) -> Iterator[Network]:
    """Up to ℓ + 1 powers of vectors in a plane are independent, and see only the rows' directions in that plane."""
    shadows = primitive_rows(exact_product(vectors, plane.T))
    lines = sorted({(a, b) for a, b in shadows.tolist() if a or b})
    if len(lines) == 2 and order % 2 == 0:
        (a, b), (c, d) = lines
        mixes = [(d - b, a - c), (-d - b, a + c)]
    elif len(lines) <= min(order, 2 * rank - 1):
        mixes = [(1, 0), (0, 1), *((1, sign * k) for k in range(1, order) for sign in (1, -1))][: len(lines) + 1]
    else:
        return
    yield from _dependent_powers(vectors, exact_product(compact(np.array(mixes, dtype=object)), plane), order)


def _in_coordinate_planes(vectors: Array, order: int, rank: int) -> Iterator[Network]:
    dim, most = vectors.shape[1], max(min(order, 2 * rank - 1), 2)
    first = vectors[: 4 * most + 8].T.tolist()
    for i, j in combinations(range(min(dim, _PLANE_DIMENSION)), 2):
        lines: list[tuple[int, int]] = []
        for a, b in zip(first[i], first[j]):
            lines += [(a, b)] * (bool(a or b) and all(a * d != b * c for c, d in lines))
            if len(lines) > most:
                break
        else:
            checkpoint()
            yield from _in_plane(vectors, (np.arange(dim) == np.array([[i], [j]])).astype(np.int64), order, rank)


def _of_matrices(vectors: Array, rank: int) -> Iterator[Network]:
    """At order 2: Σ u_j ⊙ v_j has rank at most 2r and is linear in the v_j; and 2r ≥ d allows any matrix."""
    count, dim = vectors.shape
    # Any matrix on a 2r-dimensional space will do, and that space can be orthogonal to d − 2r rows.
    span = min(2 * rank, dim)
    basis = orthogonal_vectors(vectors[: dim - span], span).astype(object)
    pairs = [(i, j) for i in range(span) for j in range(i + 1)]
    families = [[(basis[i], basis[j]) for i, j in pairs]] if len(pairs) <= _LINEAR_UNKNOWNS else []
    if rank * dim <= _LINEAR_UNKNOWNS:
        unit = np.identity(dim, dtype=np.int64).astype(object)
        families.append([(unit[i], unit[j]) for i in range(min(rank, dim)) for j in range(i, dim)])
    for family in families:
        left, right = (exact_product(vectors, compact(np.array(side)).T) for side in zip(*family[: count + 1]))
        for weights in integer_kernel(holding(left, largest_entry(left) * largest_entry(right)) * right)[:1].tolist():
            matrix = sum(w * (np.outer(u, v) + np.outer(v, u)) for w, (u, v) in zip(weights, family))
            if (squares := diagonalise(np.asarray(matrix).tolist(), 2 * rank)) is not None:
                yield squares


def _of_few_equations(vectors: Array, order: int, rank: int, equations: int) -> Iterator[Network]:
    """More independent powers than the measurement matrix has rank."""
    dim = vectors.shape[1]
    if equations < min(2 * rank, entry_count(dim, order), _LINEAR_UNKNOWNS):
        # The powers of the vectors α with |α| = ℓ are independent.
        used = next(d for d in range(1, dim + 1) if entry_count(d, order) > equations)
        directions = [alpha + (0,) * (dim - used) for alpha in exponents(used, order)[: equations + 1]]
        yield from _dependent_powers(vectors, np.array(directions), order)


def structured_candidates(vectors: Array, order: int, rank: int, equations: int) -> Iterator[Network]:
    """`equations` is at least the rank of the measurement matrix. Every candidate is still to be checked."""
    count, dim = vectors.shape
    for normal in orthogonal_vectors(vectors, 1).tolist():
        yield network(order, [(1, normal)])
    if dim < 2 or order < 2:
        return
    yield from _in_coordinate_planes(vectors, order, rank)
    if order % 2 == 0 and count <= 2 * dim - 2 and (split := from_split(vectors, np.arange(count) < dim - 1, order)):
        yield split
    if count <= dim - 2 + min(order, 2 * rank - 1):
        yield from _in_plane(vectors, orthogonal_vectors(vectors[: dim - 2], 2), order, rank)
    if order == 2 and rank > 1:
        yield from _of_matrices(vectors, rank)
    yield from _of_few_equations(vectors, order, rank, equations)
