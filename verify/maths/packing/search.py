"""The least xᵀKx over x in {0, ±1}^n with k entries of each sign, by Fincke and Pohst's enumeration.

Floats propose a triangular factor L; an exact check then gives, whenever Σx = 0,

    scale·xᵀKx/D ≥ ‖Lx‖² + shift·‖x‖².

Entry t of Lx depends only on x_0, …, x_t, so a partial sum of squares rules out every way of going on. A node of the
search is a choice of the first few nonzero entries, and nodes are expanded thousands at a time, in int64.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verify.clock import checkpoint
from verify.errors import InternalError
from verify.exact.arrays import Array, exact_product
from verify.numeric.pivoting import pivot_order

# (Σx)² is zero, so any multiple of it may be added to the form; this multiple of D makes the bound use that.
PENALTY = 4
# Nodes times columns in one batch, which should stay in the processor's cache.
_BATCH = 2**16
# A node is followed this many columns at a time, since most die within a few.
_WINDOW = 24


class PowerGram:
    """K = (⟨v_i, v_j⟩^ℓ), held as the inner products and a table of their powers."""

    def __init__(self, vectors: Array, order: int) -> None:
        self.dim, self.diagonal = vectors.shape[1], vectors.shape[1] ** order
        inner = exact_product(vectors, vectors.T) + self.dim
        occurring = np.flatnonzero(np.bincount(inner.ravel()))
        self.powers = np.array([(value - self.dim) ** order for value in occurring.tolist()], dtype=object)
        lookup = np.zeros(2 * self.dim + 1, dtype=np.int32)
        lookup[occurring] = np.arange(len(occurring))
        self.codes = lookup[inner]
        # With Σx = 0 the form is −Σ (D − K_ij)·x_i·x_j, so its values are multiples of this.
        self.step = int(np.gcd.reduce(2 * (self.diagonal - self.powers)))

    def scaled(self, scale: int) -> Array:
        """scale·(K/D + PENALTY), rounded down."""
        return (self.powers * scale // self.diagonal + PENALTY * scale).astype(np.int64)[self.codes]

    def values(self, rows: Array, signs: Array) -> Array:
        """xᵀKx for each x, given by the rows and the signs of its nonzero entries."""
        terms = self.powers[self.codes[rows[:, :, None], rows[:, None, :]]] * (signs[:, :, None] * signs[:, None, :])
        return terms.sum(axis=(1, 2))


@dataclass(frozen=True)
class Factor:
    """The inequality above, with the coordinates of x in the order `rows`."""

    rows: Array
    lower: Array
    scale: int
    shift: int


def factorise(form: Array, scale: int, shift: float, rows: Array) -> Factor | None:
    """A factor of `form` less `shift` on its diagonal, if floats find one. Its exact shift is a little lower."""
    form = form[np.ix_(rows, rows)]
    try:
        reversed_factor = np.linalg.cholesky(form[::-1, ::-1] - shift * np.identity(len(form)))
    except np.linalg.LinAlgError:
        return None
    lower = np.rint(reversed_factor[::-1, ::-1].T).astype(np.int64)
    # Gershgorin on the exact remainder. Each entry of `form` is below the true one by less than 1.
    remainder = form - exact_product(lower.T, lower)
    diagonal = remainder.diagonal()
    return Factor(
        rows, lower, scale, int((diagonal + np.abs(diagonal) - np.abs(remainder).sum(axis=1)).min()) - len(form)
    )


def pruning_order(form: Array, shift: float) -> Array:
    """Coordinates far from the span of the others come first, since fixing them costs the most."""
    return pivot_order(np.linalg.inv(form - shift * np.identity(len(form))), len(form), largest=False)


class _Nodes(NamedTuple):
    """Nodes with one number of nonzero entries, one node a column. `spent` is the sum of squares before `start`.

    A choice is 2·position for +1 and 2·position + 1 for −1; `last` is the position of the latest one.
    """

    start: int
    choices: Array
    last: Array
    minuses: Array
    spent: Array


class Enumeration:
    """Keeps the best x that it has met, so that running out of time loses nothing."""

    def __init__(self, gram: PowerGram, factor: Factor, value: int) -> None:
        self.gram, self.factor, self.value = gram, factor, value
        self.found: tuple[list[int], list[int]] | None = None
        self._columns = np.stack([factor.lower, -factor.lower], axis=2).reshape(len(factor.lower), -1)

    def run(self, least: int, most: int) -> None:
        """Try every x with between `least` and `most` entries of each sign, up to the sign of x."""
        if int((self.factor.lower**2).sum(axis=0).max()) * (2 * most + 1) ** 2 >= 2**62:
            raise InternalError("the sums of squares of the enumeration could overflow")
        self._least, self._most = least, most
        root = _Nodes(0, np.zeros((0, 1), np.int32), np.array([-1]), np.array([0]), np.array([0]))
        stack = [self._expand(root)]
        while stack and self.value > 0:
            checkpoint()
            if (nodes := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(self._expand(nodes))

    def _room(self, pluses: Array, minuses: Array) -> Array:
        """The most that ‖Lx‖² may be in an x that improves on the best so far; −1 if there are too many of a sign."""
        factor, pairs = self.factor, np.maximum(pluses, minuses)
        final = np.maximum(pairs, self._least) if factor.shift >= 0 else self._most
        budget = (self.value - self.gram.step) * factor.scale // self.gram.diagonal
        return np.where(pairs <= self._most, budget - 2 * factor.shift * final, -1)

    def _expand(self, nodes: _Nodes) -> Iterator[_Nodes]:
        size, depth = len(self._columns), len(nodes.choices)
        start, choices, last, minuses, spent = nodes
        while start < size and len(last):
            end = min(max(start + _WINDOW, int(last[-1]) + _WINDOW // 2), size) if len(last) > 64 else size
            window, entries = self._columns[start:end], np.zeros((end - start, len(last)), np.int64)
            for choice in choices:
                entries += window.take(choice, axis=1)
            before = np.empty((end - start + 1, len(last)), np.int64)
            before[0] = spent
            np.multiply(entries, entries, out=before[1:])
            for row in range(end - start):
                before[row + 1] += before[row]
            if depth < 2 * self._most:
                yield from self._children(_Nodes(start, choices, last, minuses, spent), entries, before)
            alive = np.flatnonzero(before[-1] <= self._room(depth - minuses, minuses))
            start, choices, last, minuses, spent = (
                end,
                choices[:, alive],
                last[alive],
                minuses[alive],
                before[-1, alive],
            )
        if depth >= 2 * self._least and (balanced := choices[:, 2 * minuses == depth].T).size:
            self._evaluate(balanced)

    def _children(self, nodes: _Nodes, entries: Array, before: Array) -> Iterator[_Nodes]:
        start, choices, last, minuses, _ = nodes
        depth, positions = len(choices), np.arange(start, start + len(entries))
        pivots, open_ = self.factor.lower[positions, positions][:, None], positions[:, None] > last
        viable = np.zeros((len(entries), 2, len(last)), dtype=bool)
        for minus in range(2 if depth else 1):
            cost = entries - pivots if minus else entries + pivots
            cost *= cost
            cost += before[:-1]
            np.less_equal(cost, self._room(depth + 1 - minuses - minus, minuses + minus), out=viable[:, minus])
        viable &= open_[:, None]
        offsets, parents = np.divmod(np.flatnonzero(viable), len(last))
        for first in range(0, len(parents), _BATCH // _WINDOW):
            offset, parent = (part[first : first + _BATCH // _WINDOW] for part in (offsets, parents))
            earliest = int(offset[0]) // 2
            extended = np.vstack([choices[:, parent], offset + 2 * start])
            yield _Nodes(
                start + earliest, extended, start + offset // 2, minuses[parent] + offset % 2, before[earliest, parent]
            )

    def _evaluate(self, choices: Array) -> None:
        rows, signs = self.factor.rows[choices // 2], 1 - 2 * (choices % 2)
        values = self.gram.values(rows, signs)
        if values[best := int(values.argmin())] < self.value:
            self.value = int(values[best])
            self.found = rows[best, signs[best] > 0].tolist(), rows[best, signs[best] < 0].tolist()
