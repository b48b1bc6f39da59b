"""The least xᵀKx over x in {0, ±1}^n with k entries of each sign, by Fincke and Pohst's enumeration.

It prunes with the factor L of bound.py. Entry t of Lx depends only on x_0, …, x_t, so a partial sum of squares rules
out every way of going on. A node of the search is a choice of the first few nonzero entries, and nodes are expanded
thousands at a time, in int64.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verify.clock import checkpoint
from verify.errors import InternalError
from verify.exact.arrays import ExactArray, Positions
from verify.maths.packing.bound import Factor, PowerGram

# Nodes times positions in one batch, which should stay in the processor's cache.
_BATCH = 2**16
# A node is followed this many positions at a time, since most die within a few.
_WINDOW = 24
# So few nodes are followed to the last position at once.
_FEW_NODES = 64


class Swap(NamedTuple):
    """The rows at which x is +1 and −1: those that only the first subset has, and those that only the second has."""

    first: list[int]
    second: list[int]


class _Nodes(NamedTuple):
    """Nodes with one number of nonzero entries, one node a column, in the order of `last`."""

    start: int  # the first position that is still to be tried
    choices: Positions  # a row for each nonzero entry: 2·position for +1, and 2·position + 1 for −1
    last: Positions  # the position of the latest choice
    minuses: Positions  # how many of the choices are −1
    spent: ExactArray  # the sum of squares before `start`


class Enumeration:
    """Keeps the best x that it has met, so that running out of time loses nothing."""

    def __init__(self, gram: PowerGram, factor: Factor, value: int) -> None:
        self.gram = gram
        self.factor = factor
        self.value = value
        self.found: Swap | None = None
        self._size = len(factor.lower)
        # The column of a choice is what that choice adds to Lx.
        self._columns = np.stack([factor.lower, -factor.lower], axis=2).reshape(self._size, -1)

    def run(self, least: int, most: int) -> None:
        """Try every x with between `least` and `most` entries of each sign, up to the sign of x."""
        longest_squared = int((self.factor.lower**2).sum(axis=0).max())
        if longest_squared * (2 * most + 1) ** 2 >= 2**62:
            raise InternalError("the sums of squares of the enumeration could overflow")
        self._least = least
        self._most = most
        root = _Nodes(
            start=0, choices=np.zeros((0, 1), np.intp), last=np.array([-1]), minuses=np.array([0]), spent=np.array([0])
        )
        stack = [self._expand(root)]
        while stack and self.value > 0:
            checkpoint()
            nodes = next(stack[-1], None)
            if nodes is None:
                stack.pop()
            else:
                stack.append(self._expand(nodes))

    def _room(self, pluses: Positions, minuses: Positions) -> ExactArray:
        """The most that ‖Lx‖² may be in an x that improves on the best so far; −1 if there are too many of a sign."""
        size = np.maximum(pluses, minuses)
        roomiest_size = np.maximum(size, self._least) if self.factor.shift >= 0 else self._most
        budget = (self.value - self.gram.step) * self.factor.scale // self.gram.diagonal
        return np.where(size <= self._most, budget - 2 * self.factor.shift * roomiest_size, -1)

    def _expand(self, nodes: _Nodes) -> Iterator[_Nodes]:
        """The nodes with one more nonzero entry. Those that reach the end with no more are whole x, and are tried."""
        depth = len(nodes.choices)
        while nodes.start < self._size and len(nodes.last):
            end = self._window_end(nodes)
            entries, before = self._follow(nodes, end)
            if depth < 2 * self._most:
                yield from self._children(nodes, entries, before)
            alive = np.flatnonzero(before[-1] <= self._room(depth - nodes.minuses, nodes.minuses))
            nodes = _Nodes(end, nodes.choices[:, alive], nodes.last[alive], nodes.minuses[alive], before[-1, alive])
        if depth >= 2 * self._least:
            balanced = nodes.choices[:, 2 * nodes.minuses == depth].T
            if balanced.size:
                self._evaluate(balanced)

    def _window_end(self, nodes: _Nodes) -> int:
        if len(nodes.last) <= _FEW_NODES:
            return self._size
        past_every_choice = int(nodes.last[-1]) + _WINDOW // 2
        return min(max(nodes.start + _WINDOW, past_every_choice), self._size)

    def _follow(self, nodes: _Nodes, end: int) -> tuple[ExactArray, ExactArray]:
        """The entries of Lx up to `end` if x has no more nonzero ones, and the sum of squares before each and `end`."""
        window = self._columns[nodes.start : end]
        entries = np.zeros((len(window), len(nodes.last)), np.int64)
        for choice in nodes.choices:
            entries += window.take(choice, axis=1)
        before = np.empty((len(window) + 1, len(nodes.last)), np.int64)
        before[0] = nodes.spent
        np.multiply(entries, entries, out=before[1:])
        for row in range(len(window)):
            before[row + 1] += before[row]
        return entries, before

    def _children(self, nodes: _Nodes, entries: ExactArray, before: ExactArray) -> Iterator[_Nodes]:
        """In batches, the ways to add a nonzero entry in the window for which there is room."""
        depth = len(nodes.choices)
        positions = np.arange(nodes.start, nodes.start + len(entries))
        pivots = self.factor.lower[positions, positions][:, None]
        viable = np.zeros((len(entries), 2, len(nodes.last)), dtype=bool)  # by position, sign and parent
        for minus in (0, 1) if depth else (0,):  # −x gives what x gives, so the first sign is +
            cost = np.subtract(entries, pivots) if minus else np.add(entries, pivots)
            cost *= cost
            cost += before[:-1]
            minuses = nodes.minuses + minus
            np.less_equal(cost, self._room(depth + 1 - minuses, minuses), out=viable[:, minus])
        is_later = positions[:, None] > nodes.last
        viable &= is_later[:, None]

        # An offset is a choice, counted from the start of the window.
        offsets, parents = np.divmod(np.flatnonzero(viable), len(nodes.last))
        batch = _BATCH // _WINDOW
        for first in range(0, len(parents), batch):
            offset = offsets[first : first + batch]
            parent = parents[first : first + batch]
            earliest = int(offset[0]) // 2
            yield _Nodes(
                start=nodes.start + earliest,
                choices=np.vstack([nodes.choices[:, parent], offset + 2 * nodes.start]),
                last=nodes.start + offset // 2,
                minuses=nodes.minuses[parent] + offset % 2,
                spent=before[earliest, parent],
            )

    def _evaluate(self, choices: Positions) -> None:
        """`choices` has a row for each x."""
        rows = self.factor.rows[choices // 2]
        signs = 1 - 2 * (choices % 2)
        values = self.gram.values(rows, signs)
        best = int(values.argmin())
        if values[best] < self.value:
            self.value = int(values[best])
            self.found = Swap(rows[best, signs[best] > 0].tolist(), rows[best, signs[best] < 0].tolist())
