"""Gaussian elimination modulo a prime, arranged so that nearly all of the work is matrix products.

Rows arrive in blocks and only the echelon form is kept, so a tall matrix is never held whole and can be abandoned
once its rank is full. Each row's pivot is its first nonzero entry, so the pivots are the leftmost independent columns.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from verify.clock import checkpoint
from verify.errors import InternalError
from verify.exact.arrays import Positions
from verify.exact.field import Field, Residues

# Products with this many rows run at nearly the full speed of BLAS. More would put off seeing that the rank is full.
BLOCK_ROWS = 512
# With fewer rows than this, a call to numpy costs more than its arithmetic.
_BASE_ROWS = 32
# With more columns than this, even a few rows are reduced faster by a product than one pivot at a time.
_BASE_COLUMNS = 4 * _BASE_ROWS
# A random matrix has full rank on its first n + 8 columns but for a chance of about p^−9.
_SPARE_COLUMNS = 8


class _Reduced(NamedTuple):
    """Rows that are the identity on `pivots`, and span what the given rows numbered `sources` span."""

    rows: Residues
    pivots: Positions
    sources: Positions


def _reduce_rows(field: Field, rows: Residues, limit: int) -> _Reduced:
    """The reduced echelon form with pivots in the first `limit` columns. Rows that get no pivot are dropped."""
    count, width = rows.shape
    if count <= _BASE_ROWS and width <= _BASE_COLUMNS:
        return _reduce_by_pivots(field, rows, limit)
    # A window and its identity are about twice as wide as they are long, so they save nothing on such a block.
    if width <= 2 * (count + _SPARE_COLUMNS):
        return _reduce_by_halves(field, rows, limit)
    return _reduce_by_window(field, rows, limit)


def _reduce_by_window(field: Field, rows: Residues, limit: int) -> _Reduced:
    """For a wide block: find the row operations on a few columns, then apply them to the rest in one product."""
    count = len(rows)
    window_size = count + _SPARE_COLUMNS
    window = np.flatnonzero(rows[:, :limit].any(axis=0))[:window_size]
    if len(window) == 0:
        return _Reduced(rows[:0], pivots=window, sources=window)
    # An identity beside the window records the row operations.
    narrow = _reduce_rows(field, np.hstack([rows[:, window], np.identity(count, field.dtype)]), len(window))
    operations = narrow.rows[:, len(window) :]
    found = _Reduced(field.product(operations, rows), window[narrow.pivots], narrow.sources)
    saw_every_column = len(window) < window_size
    if len(found.sources) == count or saw_every_column:
        return found

    others = np.delete(np.arange(count), found.sources)
    # A window that settled under a quarter of the rows may do no better next time, whereas halving always gains.
    window_was_poor = len(others) > max(_BASE_ROWS, count * 3 // 4)
    reduce = _reduce_by_halves if window_was_poor else _reduce_rows
    return _extend(field, found, rows[others], numbers=others, limit=limit, reduce=reduce)


def _reduce_by_halves(field: Field, rows: Residues, limit: int) -> _Reduced:
    half = len(rows) // 2
    top = _reduce_rows(field, rows[:half], limit)
    return _extend(field, top, rows[half:], numbers=np.arange(half, len(rows)), limit=limit, reduce=_reduce_rows)


def _extend(
    field: Field,
    top: _Reduced,
    rows: Residues,
    *,
    numbers: Positions,
    limit: int,
    reduce: Callable[[Field, Residues, int], _Reduced],
) -> _Reduced:
    """Add the rows with these `numbers`: clear them by `top`, `reduce` what is left, and clear `top` by that."""
    rows = field.minus_product(rows, rows[:, top.pivots], top.rows)
    alive = np.flatnonzero(rows[:, :limit].any(axis=1))
    if len(alive) == 0:
        return top
    if len(alive) < len(rows):
        rows = rows[alive]
    bottom = reduce(field, rows, limit)
    cleared = field.minus_product(top.rows, top.rows[:, bottom.pivots], bottom.rows)
    return _Reduced(
        rows=np.concatenate([cleared, bottom.rows]),
        pivots=np.concatenate([top.pivots, bottom.pivots]),
        sources=np.concatenate([top.sources, numbers[alive[bottom.sources]]]),
    )


def _reduce_by_pivots(field: Field, rows: Residues, limit: int) -> _Reduced:
    """Gauss–Jordan elimination, one pivot at a time."""
    prime = field.prime
    # An entry takes at most 32 products below p² < 2^50, which int64 holds without reducing.
    work = rows.astype(np.int64)
    pivots = []
    sources = []
    for number in range(len(work)):
        row = work[number] % prime
        nonzero = row.nonzero()[0]
        if len(nonzero) == 0 or nonzero[0] >= limit:
            continue
        pivot = nonzero[0]
        row *= pow(int(row[pivot]), -1, prime)
        row %= prime
        work -= (work[:, pivot, None] % prime) * row
        work[number] = row
        pivots.append(pivot)
        sources.append(number)
    return _Reduced(field.residues(work[sources]), np.array(pivots, dtype=int), np.array(sources, dtype=int))


class _Step(NamedTuple):
    """One absorbed block. `shuffle` moves its pivots to the front; `rest` is its entries on the `remaining` columns."""

    shuffle: Positions | None
    rest: Residues
    remaining: Positions


class Echelon:
    """`pivots` and `sources` are the columns and the rows of a minor that is nonzero modulo the prime."""

    def __init__(self, field: Field, width: int) -> None:
        if field.capacity < BLOCK_ROWS:
            raise InternalError(f"a block of products modulo {field.prime} would not be exact in floats")
        self.field = field
        self.width = width
        self.pivots: list[int] = []
        self.sources: list[int] = []
        self.free: Positions = np.arange(width)
        self._steps: list[_Step] = []

    @property
    def rank(self) -> int:
        return len(self.pivots)

    def absorb(self, rows: Residues, numbers: Sequence[int] | Positions) -> int:
        """Take in reduced rows, which this overwrites. Returns by how much the rank grew."""
        before = self.rank
        for start in range(0, len(rows), BLOCK_ROWS):
            if len(self.free):
                self._absorb_block(rows[start : start + BLOCK_ROWS], numbers[start : start + BLOCK_ROWS])
        return self.rank - before

    def _absorb_block(self, rows: Residues, numbers: Sequence[int] | Positions) -> None:
        block = _reduce_rows(self.field, self._clear_pivots(rows), len(self.free))
        if len(block.pivots) == 0:
            return
        self.pivots += self.free[block.pivots].tolist()
        self.sources += [int(numbers[source]) for source in block.sources]
        self.free = np.delete(self.free, block.pivots)
        shuffle = _to_the_front(block.pivots)
        rest = _shuffled(block.rows, shuffle)[:, len(block.pivots) :]
        self._steps.append(_Step(shuffle, rest, remaining=self.free))

    def _clear_pivots(self, rows: Residues) -> Residues:
        """What is left of the rows, on the free columns, once the absorbed rows are taken out of them."""
        field = self.field
        unreduced_terms = 0
        for step in self._steps:
            checkpoint()
            count = len(step.rest)
            rows = _shuffled(rows, step.shuffle)
            factors = field.reduce(rows[:, :count])
            rows = rows[:, count:]
            # Reducing is put off until the sums could outgrow the mantissa.
            if unreduced_terms + count > field.capacity:
                field.reduce(rows)
                unreduced_terms = 0
            rows -= factors @ step.rest
            unreduced_terms += count
        return field.reduce(rows)

    def solved(self) -> Residues:
        """S with (free columns) = (pivot columns)·S: the reduced echelon form without its identity."""
        solved = np.empty((self.rank, len(self.free)), self.field.dtype)
        # Back substitution: the rows from `end` on are done.
        end = self.rank
        for step in reversed(self._steps):
            checkpoint()
            on_later_pivots = step.rest.take(np.searchsorted(step.remaining, self.pivots[end:]), axis=1)
            on_free = step.rest.take(np.searchsorted(step.remaining, self.free), axis=1)
            start = end - len(step.rest)
            solved[start:end] = self.field.minus_product(on_free, on_later_pivots, solved[end:])
            end = start
        return solved

    def kernel(self) -> Residues:
        """A basis of the kernel, one vector a column, which is the identity on the free coordinates."""
        basis = np.zeros((self.width, len(self.free)), self.field.dtype)
        basis[self.pivots] = -self.solved()
        basis[self.free, np.arange(len(self.free))] = 1
        return basis

    def kernel_vector(self, on_free: Residues) -> Residues:
        """The vector of the kernel with these free coordinates, by back substitution."""
        vector = np.zeros(self.width, self.field.dtype)
        vector[self.free] = on_free
        end = self.rank
        for step in reversed(self._steps):
            start = end - len(step.rest)
            vector[self.pivots[start:end]] = -self.field.product(step.rest, vector[step.remaining])
            end = start
        return vector


def _to_the_front(pivots: Positions) -> Positions | None:
    """An order of the leading columns that puts the pivots first, or None if they are first already."""
    if (pivots == np.arange(len(pivots))).all():
        return None
    passed_over = np.delete(np.arange(pivots.max() + 1), pivots)
    return np.concatenate([pivots, passed_over])


def _shuffled(rows: Residues, shuffle: Positions | None) -> Residues:
    """The rows with their leading columns reordered, in place."""
    if shuffle is not None:
        rows[:, : len(shuffle)] = rows.take(shuffle, axis=1)
    return rows


def echelon_of(field: Field, rows: Residues) -> Echelon:
    echelon = Echelon(field, rows.shape[1])
    echelon.absorb(rows.copy(), range(len(rows)))
    return echelon


def inverse(field: Field, matrix: Residues) -> Residues:
    """Of a reduced matrix that is invertible modulo the prime."""
    echelon = echelon_of(field, np.hstack([matrix, np.identity(len(matrix), field.dtype)]))
    return echelon.solved()[np.argsort(echelon.pivots)]
