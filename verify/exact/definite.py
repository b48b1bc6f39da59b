"""The exact tests of whether a symmetric integer matrix A is positive semidefinite, and the evidence either way.

Yes: a lower triangular R with nonzero diagonal for which R·A·Rᵀ is diagonally dominant (Gershgorin, Sylvester).
No: a vector x with xᵀAx < 0.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from flint import fmpz, fmpz_mat, nmod_mat

from verify.exact.arrays import ObjectArray, as_flint, as_objects
from verify.exact.primes import WORD_PRIME
from verify.exact.rationals import primitive

# Each rounding that `shorten` tries has this many times more bits. Less would find shorter vectors, in more tries.
_ROUNDING_GROWTH = 1.3


@dataclass(frozen=True)
class Semidefinite:
    """`reduced` is R·A·Rᵀ for R = `congruence`. `null_vector` is one with Ax = 0, if A is singular."""

    congruence: fmpz_mat
    reduced: fmpz_mat
    null_vector: list[int] | None = None


@dataclass(frozen=True)
class Indefinite:
    """xᵀAx < 0 for x = `vector`."""

    vector: list[int]


def quadratic_form(matrix: fmpz_mat, vector: Sequence[int]) -> fmpz:
    row = fmpz_mat([list(vector)])
    return (row * matrix * row.transpose())[0, 0]


def combine_rows(coefficients: Sequence[int], rows: fmpz_mat) -> list[int]:
    """xᵀR, on which A has the value that R·A·Rᵀ has on x."""
    combination = fmpz_mat([list(coefficients)]) * rows
    return [int(entry) for entry in combination.entries()]


def is_diagonally_dominant(entries: ObjectArray) -> bool:
    """Whether each diagonal entry is at least the sum of the sizes of the others in its row."""
    return bool((2 * entries.diagonal() >= abs(entries).sum(axis=1)).all())


def negative_minor_vector(entries: ObjectArray) -> list[int] | None:
    """An x with xᵀAx < 0, if A has a negative principal minor of size 1 or 2."""
    diagonal = entries.diagonal()
    vector = [0] * len(entries)
    if diagonal.min() < 0:
        vector[int(diagonal.argmin())] = 1
        return vector
    pair = next(((i, j) for i, j in _long_entries(entries) if entries[i, j] ** 2 > diagonal[i] * diagonal[j]), None)
    if pair is None:
        return None
    i, j = pair
    if diagonal[j] == 0:
        i, j = j, i
    # On [[a, b], [b, c]], the vector (c, −b) gives c·(ac − b²). If a = c = 0, then (1, −b) gives −2b².
    vector[i] = diagonal[j] if diagonal[j] != 0 else 1
    vector[j] = -entries[i, j]
    return vector


def _long_entries(entries: ObjectArray) -> list[list[int]]:
    """The places above the diagonal where the lengths in bits allow b² > ac. They cost far less than the products."""
    lengths = np.array([entry.bit_length() for entry in entries.ravel().tolist()]).reshape(entries.shape)
    diagonal = lengths.diagonal()
    beside_zero = np.minimum.outer(diagonal, diagonal) == 0
    is_long = 2 * lengths >= np.add.outer(diagonal, diagonal) - 1
    places: list[list[int]] = np.argwhere(np.triu(is_long | beside_zero, 1)).tolist()
    return places


@dataclass(frozen=True)
class SingularSplit:
    """A singular A. In a basis of its pivot coordinates and its null vectors, it is a nonsingular block and zeros.

    `echelon` is `scale` times the nonzero rows of its reduced echelon form.
    """

    matrix: fmpz_mat
    pivots: list[int]
    echelon: ObjectArray
    scale: int

    def pivot_block(self) -> fmpz_mat:
        return as_flint(as_objects(self.matrix)[np.ix_(self.pivots, self.pivots)])

    def extend(self, of_block: Semidefinite | Indefinite) -> Semidefinite | Indefinite:
        """The evidence for A, from that for its pivot block."""
        size = self.matrix.nrows()
        if isinstance(of_block, Indefinite):
            vector = np.zeros(size, dtype=object)
            vector[self.pivots] = of_block.vector
            return Indefinite(vector.tolist())

        rows = np.zeros((size, size), dtype=object)
        rows[np.ix_(self.pivots, self.pivots)] = as_objects(of_block.congruence)
        free = sorted(set(range(size)) - set(self.pivots))
        for column in free:
            # A null vector involves only the pivots to its left, so the rows stay triangular.
            rows[column, self.pivots] = -self.echelon[:, column]
            rows[column, column] = self.scale
            rows[column] = primitive(rows[column])
        congruence = as_flint(rows)
        reduced = congruence * self.matrix * congruence.transpose()
        return Semidefinite(congruence, reduced, null_vector=rows[free[0]].tolist())


def split_singular(matrix: fmpz_mat) -> SingularSplit | None:
    """None if the matrix is nonsingular, which one prime nearly always shows."""
    size = matrix.nrows()
    if nmod_mat(matrix, WORD_PRIME).rank() == size:
        return None
    reduced, scale, rank = matrix.rref()
    if rank == size:
        return None
    echelon = as_objects(reduced)[:rank]
    pivots = [int(np.flatnonzero(row)[0]) for row in echelon]
    return SingularSplit(matrix, pivots, echelon, int(scale))


def shorten(vector: Sequence[int], accept: Callable[[list[int]], bool]) -> list[int]:
    """A rounding of the direction `vector` with small entries that `accept` takes; failing that, the vector itself."""
    largest = max(map(abs, vector))
    for size in _rounding_sizes():
        if size >= largest:
            break
        # The nearest integer to entry·size/largest.
        rounded = [(2 * entry * size + largest) // (2 * largest) for entry in vector]
        if accept(rounded):
            return primitive(rounded)
    return primitive(vector)


def _rounding_sizes() -> Iterator[int]:
    """1, 2, 3, 4, and then ever sparser powers of two from 8 on."""
    yield from (1, 2, 3, 4)
    for step in count(5):
        yield 2 ** int(_ROUNDING_GROWTH**step)
