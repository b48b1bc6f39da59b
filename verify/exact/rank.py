"""The rank of an integer matrix, proved from both sides.

A minor that is nonzero modulo a prime bounds the rank from below. If that is not full rank, enough independent
relations among the columns, or among the rows, bound it from above; an exact product confirms them. So an
unlucky prime can cost time, and never the answer.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from flint import nmod_mat

from verify.clock import progress
from verify.exact.arrays import PIECE, ExactArray, Positions, as_flint, as_objects, holding, largest_entry
from verify.exact.echelon import BLOCK_ROWS, Echelon
from verify.exact.field import Field, Residues, fields
from verify.exact.matrices import Matrix, row_pieces
from verify.exact.primes import WORD_BOUND, primes_below
from verify.exact.proposals import read_off_relations, solve_for_relations
from verify.exact.relations import Relations, relations_hold

# Below this size single precision saves less than its small prime's bad luck costs.
_SINGLE_PRECISION_SIZE = 600
# Each further prime costs one elimination, and may spare FLINT's much slower one over the integers.
_DOUBLE_PRECISION_TRIES = 3
# Rows are built at most this many entries at a time. Very wide matrices give up some speed of BLAS for memory.
_BUILT_ENTRIES = 4 * PIECE


@dataclass(frozen=True)
class Stored:
    """A `Matrix` that is held whole."""

    array: ExactArray

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.array), self.array.shape[1]

    def residues(self, field: Field, rows: Positions) -> Residues:
        return field.residues(self.array[rows])

    def entries(self, rows: Positions) -> ExactArray:
        return self.array[rows]


@dataclass(frozen=True)
class Rank:
    """The minor on `rows` and `columns` is nonzero modulo `prime`. `relations` is None if none are needed."""

    prime: int
    rows: list[int]
    columns: list[int]
    relations: Relations | None

    @property
    def value(self) -> int:
        return len(self.rows)


class _Pause(Enum):
    """Why an elimination stops to let a proof be tried."""

    STALLED = auto()  # the rank has stopped growing, and rows remain
    FINISHED = auto()


def prove_rank(matrix: Matrix, *, need_kernel: bool = False, ceiling: Callable[[], int] | None = None) -> Rank:
    """With `need_kernel`, the relations are among the columns, and are given whenever there are any.

    Without it, `ceiling` may give an upper bound that the caller has proved. A rank that reaches it needs no relations.
    """
    for field in _fields_to_try(matrix, need_kernel=need_kernel):
        rank = _rank_by_prime(matrix, field, need_kernel=need_kernel, ceiling=ceiling)
        if rank is not None:
            return rank
    return _rank_by_flint(matrix)


def _fields_to_try(matrix: Matrix, *, need_kernel: bool) -> Iterator[Field]:
    length, width = matrix.shape
    # A small prime is good for showing full rank, and too small to lift relations with.
    surely_needs_relations = need_kernel and length < width
    if min(length, width) >= _SINGLE_PRECISION_SIZE and not surely_needs_relations:
        yield from fields(1, single=True)
    yield from fields(_DOUBLE_PRECISION_TRIES)


def _rank_by_prime(
    matrix: Matrix, field: Field, *, need_kernel: bool, ceiling: Callable[[], int] | None
) -> Rank | None:
    """The proved rank, or None if this prime does not lead to it."""
    length, width = matrix.shape
    echelon = Echelon(field, width)
    rank_last_read = None

    def proof(relations: Relations | None) -> Rank:
        return Rank(field.prime, echelon.sources, echelon.pivots, relations)

    for pause in _eliminate(matrix, echelon):
        if echelon.rank == width or (echelon.rank == length and not need_kernel):
            return proof(relations=None)
        # The echelon form changes only when its rank grows.
        if echelon.rank != rank_last_read:
            rank_last_read = echelon.rank
            relations = read_off_relations(echelon)
            if relations is not None and relations_hold(matrix, echelon, relations):
                return proof(relations)
        if ceiling is not None and not need_kernel and echelon.rank == ceiling():
            return proof(relations=None)
        # Solving is costly, so it waits until every row has been seen.
        if pause is _Pause.FINISHED and field.dtype is np.float64:
            relations = solve_for_relations(matrix, echelon, columns_only=need_kernel)
            if relations is not None and relations_hold(matrix, echelon, relations):
                return proof(relations)
    return None


def _eliminate(matrix: Matrix, echelon: Echelon) -> Iterator[_Pause]:
    """Absorb the rows into `echelon`. Pauses the first time that the rank stops growing, and at the end."""
    length, width = matrix.shape
    # In a random order, the first rows of a tall matrix nearly always reach its rank.
    order = np.random.default_rng(0).permutation(length) if length > BLOCK_ROWS else np.arange(length)
    rows_for_full_rank = max(min(length, width), 1)
    absorbed = 0
    has_paused = False
    for rows in row_pieces(matrix, order, entries=min(BLOCK_ROWS * width, _BUILT_ENTRIES)):
        growth = echelon.absorb(matrix.residues(echelon.field, rows), rows)
        absorbed += len(rows)
        # A row costs in proportion to the rank so far, so the work grows as a square.
        progress("elimination", min(absorbed / rows_for_full_rank, 1) ** 2)
        if echelon.rank == width:
            break
        # An early proof spares the remaining rows, and a wrong guess costs one product.
        mostly_dependent = growth < len(rows) // 2
        if mostly_dependent and not has_paused and absorbed < length:
            has_paused = True
            yield _Pause.STALLED
    yield _Pause.FINISHED


def _rank_by_flint(matrix: Matrix) -> Rank:
    """For a matrix on which every prime was unlucky: elimination over the integers."""
    length, width = matrix.shape
    entries = matrix.entries(np.arange(length))
    reduced, denominator, rank = as_flint(entries).rref()
    solved = as_objects(reduced)[:rank]
    columns = leading_columns(solved)
    reduced_transpose, _, _ = as_flint(entries[:, columns].T).rref()
    rows = leading_columns(as_objects(reduced_transpose))

    minor = as_flint(entries[np.ix_(rows, columns)])
    prime = next(prime for prime in primes_below(WORD_BOUND) if nmod_mat(minor, prime).rank() == rank)
    free = np.delete(np.arange(width), columns)
    if len(free) == 0:
        return Rank(prime, rows, columns, relations=None)
    relations = Relations(of_rows=False, dependent=free, numerators=solved[:, free], denominator=int(denominator))
    return Rank(prime, rows, columns, relations)


def leading_columns(rows: Iterable[Iterable[object]]) -> list[int]:
    """Where each row has its first nonzero entry. No row may be zero."""
    return [next(column for column, entry in enumerate(row) if entry) for row in rows]


def kernel_vectors(rank: Rank, width: int) -> ExactArray:
    """A basis of the kernel, one vector a row, from a rank that was proved with `need_kernel`."""
    relations = rank.relations
    if relations is None:
        return np.zeros((0, width), dtype=np.int64)
    count = len(relations.dependent)
    largest = max(largest_entry(relations.numerators), abs(relations.denominator))
    basis = holding(np.zeros((count, width), np.int64), largest)
    basis[:, rank.columns] = -relations.numerators.T
    basis[np.arange(count), relations.dependent] = relations.denominator
    return basis


def integer_kernel(array: ExactArray) -> ExactArray:
    """A basis of the kernel, one vector a row."""
    rank = prove_rank(Stored(array), need_kernel=True)
    return kernel_vectors(rank, array.shape[1])
