"""Support minors: counting, modulo a prime, the solutions that any tensor of low rank would give.

A tensor of rank at most s has flattenings of rank at most s. So the columns c of a projected flattening lie in an
s-space, and c ∧ ω = 0 for its Plücker vector ω ≠ 0. With the tensor written as Σ t_i·K_i in a basis of the solutions of
the linear equations, the products (a monomial of degree e in t)·ω_J are a nonzero vector of the space W_e found here.
proofs/prop_3_1.md says why a prime is enough.
"""

from collections import Counter
from itertools import accumulate, combinations, product
from math import comb, factorial, prod

from flint import nmod_mat

from . import designs, limits
from .designs import Index, Vector
from .fields import Json, count, listing, record, require

Rows = list[list[int]]  # a matrix modulo the prime
Space = list[nmod_mat]  # W_e, as the matrices A_i that take a solution to its part with t_i


def as_rows(matrix: nmod_mat) -> Rows:
    return [list(map(int, row)) for row in matrix.tolist()]


def from_rows(rows: Rows, width: int, prime: int) -> nmod_mat:
    designs.require_small(len(rows), width)
    return nmod_mat(len(rows), width, [entry for row in rows for entry in row], prime)


def kernel(matrix: nmod_mat) -> tuple[Rows, int]:
    """A basis of the kernel as the columns of a list of rows, and their number."""
    if matrix.nrows() >= matrix.ncols() and matrix.rank() == matrix.ncols():
        return [[] for _ in range(matrix.ncols())], 0
    designs.require_small(matrix.ncols(), matrix.ncols())
    padded, nullity = matrix.nullspace()
    return [[int(padded[i, j]) for j in range(nullity)] for i in range(matrix.ncols())], nullity


def multiplicity(index: Index) -> int:
    """How many entries of the full tensor this one stands for."""
    return factorial(len(index)) // prod(map(factorial, Counter(index).values()))


def linear_solutions(
    vectors: list[Vector], labels: list[int] | None, dim: int, order: int, prime: int
) -> tuple[Rows, int]:
    """The T with ⟨T, X_i^⊗ℓ⟩ = 0; or, with labels, the (T, λ) with ⟨T, X_i^⊗ℓ⟩ = λ·Y_i."""
    multiplicities = [multiplicity(index) for index in designs.indices(dim, order)]
    unknowns = len(multiplicities)
    designs.require_small(len(vectors), unknowns)
    rows = []
    for vector in vectors:
        monomials = designs.monomials([entry % prime for entry in vector], order)
        rows.append([times * monomial % prime for times, monomial in zip(multiplicities, monomials)])
    if labels is not None:
        rows = [[*row, -label % prime] for row, label in zip(rows, labels)]
        unknowns += 1
    return kernel(from_rows(rows, unknowns, prime))


def first_space(columns: list[Rows], rank: int, size: int, prime: int) -> Space:
    """W_1, the solutions of c ∧ ω = 0 for every column c. `columns[c][row][i]` multiplies t_i."""
    length = len(columns[0])
    designs.require_small(len(columns) * comb(length, rank + 1), size * comb(length, rank))
    plucker = {subset: number for number, subset in enumerate(combinations(range(length), rank))}
    larger = list(combinations(range(length), rank + 1))
    equations = nmod_mat(len(columns) * len(larger), len(plucker) * size, prime)
    for number, (column, subset) in enumerate(product(columns, larger)):
        for a, row in enumerate(subset):
            start = plucker[subset[:a] + subset[a + 1 :]] * size
            for i, coefficient in enumerate(column[row]):
                equations[number, start + i] = (-1) ** a * coefficient
    basis, dimension = kernel(equations)
    return [from_rows(basis[i::size], dimension, prime) for i in range(size)]


def separating(parts: Space, prime: int) -> int:
    """How many of the first parts determine a solution, as all of them together do."""
    width = parts[0].ncols()
    stacks = enumerate(accumulate(map(as_rows, parts)), 1)
    return next(n for n, rows in stacks if len(rows) >= width and from_rows(rows, width, prime).rank() == width)


def next_space(parts: Space, used: int, prime: int) -> Space:
    """W_(e+1): the tuples (y_1, …, y_k) in W_e with A_i·y_j = A_j·y_i for i < `used`, found for one j at a time."""
    current = parts[0].ncols()
    part_rows = [as_rows(part) for part in parts[:used]]
    identity = [[int(i == j) for j in range(current)] for i in range(current)]
    known = [from_rows(identity, current, prime)]  # y_1, …, y_j, as functions of a solution of the equations so far
    for j in range(1, len(parts)):
        rows = [
            left + right
            for i in range(min(j, used))
            for left, right in zip(part_rows[i], as_rows(-parts[j] * known[i]))
        ]
        basis, dimension = kernel(from_rows(rows, current + known[0].ncols(), prime))
        earlier = from_rows(basis[current:], dimension, prime)
        known = [y * earlier for y in known] + [from_rows(basis[:current], dimension, prime)]
    return known


def raise_degree(parts: Space, degree: int, prime: int) -> Space:
    """W_e from W_1. Leaving out the equations past the separating parts can only leave more solutions."""
    before = len(parts)
    for _ in range(degree - 1):
        if parts[0].ncols() == 0:
            break
        now = separating(parts, prime)
        parts = next_space(parts, max(before, now), prime)
        before = now
    return parts


def read_projection(value: Json, width: int, rank: int) -> Rows:
    projection = listing(value, lambda row: listing(row, lambda entry: count(entry, 0, limits.PRIME), width))
    require(len(projection) > rank, "with no more rows than the rank there is no Plücker vector, and nothing is tested")
    return projection


def solution_count(vectors: list[Vector], labels: list[int] | None, dim: int, order: int, rank: int, plan: Json) -> int:
    """dim W_e, for the prime, the flattening, the projection and the degree e that the plan gives."""
    prime, level, projection, degree = record(plan, "prime", "level", "projection", "degree")
    prime = designs.read_prime(prime)
    level = count(level, 1, order)
    degree = count(degree, 1, limits.MINORS_DEGREE)
    position = {index: number for number, index in enumerate(designs.indices(dim, order))}
    row_indices = designs.indices(dim, level)
    column_indices = designs.indices(dim, order - level)
    projection = read_projection(projection, len(row_indices), rank)
    equations = len(column_indices) * comb(len(projection), rank + 1)
    fewest_unknowns = max(len(position) - len(vectors), 0) * comb(len(projection), rank)
    designs.require_small(equations, fewest_unknowns)

    basis, size = linear_solutions(vectors, labels, dim, order, prime)
    if size == 0:
        return 0
    require(degree <= size + rank + 3, "the degree is higher than a proof would need")
    project = from_rows(projection, len(row_indices), prime)
    designs.require_small(len(column_indices) * len(projection), size)
    columns = []
    for column in column_indices:
        entries = [basis[position[tuple(sorted(row + column))]] for row in row_indices]
        columns.append(as_rows(project * from_rows(entries, size, prime)))
    parts = raise_degree(first_space(columns, rank, size, prime), degree, prime)
    return parts[0].ncols()
