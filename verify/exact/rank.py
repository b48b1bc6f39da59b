"""The rank of an integer matrix, proved from both sides.

A minor that is nonzero modulo a prime bounds the rank from below. If that is not full rank, enough independent
relations among the columns, or among the rows, bound it from above; they are checked by an exact product. So an
unlucky prime can cost time, and never the answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np
from flint import nmod_mat

from verify.clock import progress
from verify.exact.arrays import PIECE, Array, as_flint, as_objects, compact, exact_product, holding, largest_entry
from verify.exact.echelon import BLOCK_ROWS, Echelon, inverse
from verify.exact.field import Field, fields
from verify.exact.lifting import Lifting, Solution, small_solution
from verify.exact.primes import primes_below

# Below this size single precision saves less than its small prime's bad luck costs.
_SINGLE_PRECISION_SIZE = 600
# Lifting costs the square of an entry's length, and a step's overhead: FLINT wins on long entries and few rows.
_LIFTING_BITS_PER_ROW = 8


class Matrix(Protocol):
    """An integer matrix that builds the rows that are asked for."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def residues(self, field: Field, rows: Array) -> Array: ...

    def entries(self, rows: Array) -> Array: ...


@dataclass(frozen=True)
class Stored:
    array: Array

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.array), self.array.shape[1]

    def residues(self, field: Field, rows: Array) -> Array:
        return field.residues(self.array[rows])

    def entries(self, rows: Array) -> Array:
        return self.array[rows]


@dataclass(frozen=True)
class Relations:
    """denominator·(the `dependent` columns) = (the minor's columns)·numerators; or the same of rows, if `of_rows`."""

    of_rows: bool
    dependent: Array
    numerators: Array
    denominator: int


@dataclass(frozen=True)
class Rank:
    """The minor on `rows` and `columns` is nonzero modulo `prime`. `relations` is None if the rank is full."""

    prime: int
    rows: list[int]
    columns: list[int]
    relations: Relations | None

    @property
    def value(self) -> int:
        return len(self.rows)


def prove_rank(matrix: Matrix, *, need_kernel: bool = False) -> Rank:
    """With `need_kernel`, the relations are among the columns, and are given whenever there are any."""
    length, width = matrix.shape
    single = min(matrix.shape) >= _SINGLE_PRECISION_SIZE and not (need_kernel and length < width)
    for field in chain(fields(single, single=True), fields(3)):
        echelon, tried = Echelon(field, width), -1
        for is_last in _eliminate(matrix, echelon):
            if echelon.rank == width or (echelon.rank == length and not need_kernel):
                return Rank(field.prime, echelon.sources, echelon.pivots, None)
            lift = is_last and field.dtype is np.float64
            for relations in _proposals(matrix, echelon, echelon.rank > tried, lift, need_kernel):
                if _hold(matrix, echelon, relations):
                    return Rank(field.prime, echelon.sources, echelon.pivots, relations)
            tried = echelon.rank
    return _rank_by_flint(matrix)


def _pieces(matrix: Matrix, rows: Array, entries: int) -> Iterator[Array]:
    step = max(entries // max(matrix.shape[1], 1), 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _eliminate(matrix: Matrix, echelon: Echelon) -> Iterator[bool]:
    """Absorb the rows. Pauses the first time that the rank stops growing, and at the end, where it yields True."""
    length, width = matrix.shape
    done, paused = 0, False
    # In a random order, the first rows of a tall matrix nearly always reach its rank.
    order = np.random.default_rng(0).permutation(length) if length > BLOCK_ROWS else np.arange(length)
    for rows in _pieces(matrix, order, min(BLOCK_ROWS * width, 4 * PIECE)):
        growth, done = echelon.absorb(matrix.residues(echelon.field, rows), rows), done + len(rows)
        progress("elimination", min(done / min(length, width), 1) ** 2)
        if echelon.rank == width:
            break
        if growth < len(rows) // 2 and not paused and done < length:
            paused = True
            yield False
    yield True


def _proposals(matrix: Matrix, echelon: Echelon, read_off: bool, lift: bool, need_kernel: bool) -> Iterator[Relations]:
    if read_off and (small := small_solution(echelon.field, echelon.solved())):
        yield Relations(False, echelon.free, *small)
    if not lift or echelon.rank == 0:
        return
    pivot_rows = matrix.entries(np.array(echelon.sources))
    minor = pivot_rows[:, echelon.pivots]
    sides = {False: (echelon.free, minor, pivot_rows[:, echelon.free])}
    others = np.delete(np.arange(matrix.shape[0]), echelon.sources)
    if not need_kernel and len(others) <= 4 * matrix.shape[1]:
        sides[True] = others, minor.T, matrix.entries(others)[:, echelon.pivots].T
    if largest_entry(minor).bit_length() > _LIFTING_BITS_PER_ROW * echelon.rank:
        of_rows = min(sides, key=lambda side: len(sides[side][0]))
        numerators, denominator = as_flint(sides[of_rows][1]).solve(as_flint(sides[of_rows][2])).numer_denom()
        yield Relations(of_rows, sides[of_rows][0], compact(as_objects(numerators)), int(denominator))
        return
    inverted = inverse(echelon.field, echelon.field.residues(minor))
    liftings = {
        of_rows: Lifting(echelon.field, square, inverted.T if of_rows else inverted, right)
        for of_rows, (_, square, right) in sides.items()
    }
    of_rows, solution = _cheaper(liftings)
    if solution is not None:
        yield Relations(of_rows, sides[of_rows][0], *solution)


def _cheaper(liftings: dict[bool, Lifting]) -> tuple[bool, Solution | None]:
    """Relations can be short on one side and long on the other, so the side that has cost less so far goes on."""
    while True:
        side = min(liftings, key=lambda key: (liftings[key].steps + 1) * (liftings[key].right.shape[1] + 16))
        if liftings[side].found:
            return side, liftings[side].solution()
        liftings[side].probe_further()


def _hold(matrix: Matrix, echelon: Echelon, relations: Relations) -> bool:
    used = np.flatnonzero((relations.numerators != 0).any(axis=1))
    numerators, scale = relations.numerators[used], relations.denominator

    def agree(product: Array, dependent: Array) -> bool:
        return bool((product == holding(dependent, max(largest_entry(dependent), 1) * scale) * scale).all())

    if scale == 0:
        return False
    if relations.of_rows:
        spanning = matrix.entries(np.array(echelon.sources)[used])
        return agree(exact_product(numerators.T, spanning), matrix.entries(relations.dependent))
    columns = np.array(echelon.pivots, dtype=int)[used]
    # Few numerators: pieces that stay in the cache. Many: pieces large enough to repay converting them.
    pieces = _pieces(
        matrix, np.arange(matrix.shape[0]), max(PIECE // 16, numerators.size * largest_entry(numerators).bit_length())
    )
    return all(
        agree(exact_product(entries.take(columns, axis=1), numerators), entries.take(relations.dependent, axis=1))
        for entries in map(matrix.entries, pieces)
    )


def _rank_by_flint(matrix: Matrix) -> Rank:
    """For a matrix on which every prime was unlucky."""
    entries = matrix.entries(np.arange(matrix.shape[0]))
    reduced, denominator, rank = as_flint(entries).rref()
    solved = as_objects(reduced)[:rank]
    columns = (solved != 0).argmax(axis=1).tolist()
    rows = (as_objects(as_flint(entries[:, columns].T).rref()[0]) != 0).argmax(axis=1).tolist()
    minor = as_flint(entries[np.ix_(rows, columns)])
    prime = next(prime for prime in primes_below(2**62) if nmod_mat(minor, prime).rank() == rank)
    free = np.delete(np.arange(matrix.shape[1]), columns)
    return Rank(prime, rows, columns, Relations(False, free, solved[:, free], int(denominator)) if len(free) else None)


def kernel_vectors(rank: Rank, width: int) -> Array:
    """A basis of the kernel, one vector a row, from a rank that was proved with `need_kernel`."""
    if (relations := rank.relations) is None:
        return np.zeros((0, width), dtype=np.int64)
    count = len(relations.dependent)
    basis = holding(
        np.zeros((count, width), np.int64), max(largest_entry(relations.numerators), abs(relations.denominator))
    )
    basis[:, rank.columns] = -relations.numerators.T
    basis[np.arange(count), relations.dependent] = relations.denominator
    return basis


def integer_kernel(array: Array) -> Array:
    return kernel_vectors(prove_rank(Stored(array), need_kernel=True), array.shape[1])
