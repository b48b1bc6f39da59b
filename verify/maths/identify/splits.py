"""The complement property: in every split of the rows, one side spans. It decides rank 1 at every even order.

The search assigns rows to two sides, modulo a prime. A side is held as the values, on every row, of a basis of the
linear forms that vanish on it. A row in the span of a side joins it for free. The first row that is in the span of
neither is *contested*, and starts two branches. A side with no form left would span, which ends its branch.
Ranks modulo p are never too large, so finding no bad split is a proof. One that is found is only a proposal.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify import costs
from verify.clock import progress
from verify.exact.arrays import ExactArray, Mask, Positions
from verify.exact.primes import primes_below

# Products of two residues, and their differences, fit int64.
_PRIME_BOUND = 2**31
# A batch of nodes with more entries than this has outgrown the cache.
_BATCH_ENTRIES = 2**19
_MOST_DIMENSIONS = 17
# Most nodes are near the leaves, where they hold the rows past the 2d-th and about this many more.
_ROWS_NEAR_A_LEAF = 8

# Residues, indexed by node, form and row. Rows that every node has assigned are dropped from the front.
Forms = NDArray[np.int64]


class Nodes(NamedTuple):
    """Nodes of the search with equally many forms. `chosen` has a bit for each contested row that went to `first`."""

    first: Forms
    second: Forms
    chosen: NDArray[np.uint8]

    def part(self, which: slice) -> "Nodes":
        return Nodes(self.first[which], self.second[which], self.chosen[which])


# Nodes of one depth, by the number of forms on their first and on their second side.
Batch = dict[tuple[int, int], list[Nodes]]


def split_primes() -> Iterator[int]:
    return primes_below(_PRIME_BOUND)


def branch_count(dim: int) -> int:
    """About how many nodes the search has on a generic design."""
    return math.comb(2 * dim, dim) // 2


def rows_held(count: int, dim: int) -> int:
    """About how many rows a typical node holds."""
    return max(count - 2 * dim + _ROWS_NEAR_A_LEAF, 0)


def split_work(count: int, dim: int) -> float:
    if dim > _MOST_DIMENSIONS:
        return math.inf
    return costs.SPLITS_SETUP_STEPS + branch_count(dim) * rows_held(count, dim) * costs.SPLITS_BRANCH_STEPS


def bad_split(vectors: ExactArray, prime: int) -> Mask | None:
    """The rows of one side of a split in which neither side spans modulo the prime, if there is such a split."""
    count, dim = vectors.shape
    all_forms = _coordinate_forms(vectors, prime)
    no_rows = np.packbits(np.zeros((1, count), dtype=bool), axis=1)
    stack: list[Batch] = [{(dim, dim): [Nodes(all_forms, all_forms, no_rows)]}]
    visited = 0
    while stack:
        deeper: Batch = {}
        for parts in stack.pop().values():
            nodes = _joined(parts)
            visited += len(nodes.first)
            progress("splits", min(visited / branch_count(dim), 1))
            contested = np.logical_and(nodes.first.any(axis=1), nodes.second.any(axis=1))
            is_open = contested.any(axis=1)
            if not is_open.all():
                # Some node has every row in the span of a side, and a form left on both.
                chosen = np.unpackbits(nodes.chosen[int(is_open.argmin())], count=count)
                return _in_span(vectors, np.flatnonzero(chosen), prime)
            for child in _children(nodes, contested.argmax(axis=1), count, dim, prime):
                deeper.setdefault((child.first.shape[1], child.second.shape[1]), []).append(child)
        stack += _in_batches(deeper)
    return None


def _coordinate_forms(vectors: ExactArray, prime: int) -> Forms:
    """One node whose side is empty, so that all d coordinates vanish on it."""
    return (vectors.astype(object) % prime).astype(np.int64).T[None]


def _children(nodes: Nodes, columns: Positions, count: int, dim: int, prime: int) -> Iterator[Nodes]:
    """Give each node's first contested row, which is at its entry of `columns`, to either side."""
    rows = count - nodes.first.shape[2] + columns
    start = int(columns.min())
    first = nodes.first[:, :, start:]
    second = nodes.second[:, :, start:]
    columns = columns - start
    if first.shape[1] > 1:
        chosen = nodes.chosen.copy()
        byte, bit = np.divmod(rows, 8)
        chosen[np.arange(len(rows)), byte] |= (0b10000000 >> bit).astype(np.uint8)
        yield Nodes(_taking(first, columns, prime)[:, :, 1:], second[:, :, 1:], chosen)
    # By symmetry the very first row goes to the first side.
    is_root = first.shape[1] == dim
    if second.shape[1] > 1 and not is_root:
        yield Nodes(first[:, :, 1:], _taking(second, columns, prime)[:, :, 1:], nodes.chosen)


def _taking(forms: Forms, columns: Positions, prime: int) -> Forms:
    """Each node's forms that also vanish on the row at its entry of `columns`: one step of elimination."""
    nodes = np.arange(len(forms))
    values = forms[nodes, :, columns]
    pivots = (values != 0).argmax(axis=1)
    pivot_forms = forms[nodes, pivots]
    pivot_values = values[nodes, pivots]
    # The pivot's form leaves, and the last form takes its place.
    rest = forms[:, :-1].copy()
    rest_values = values[:, :-1].copy()
    moved = np.flatnonzero(pivots < rest.shape[1])
    rest[moved, pivots[moved]] = forms[moved, -1]
    rest_values[moved, pivots[moved]] = values[moved, -1]
    rest *= pivot_values[:, None, None]
    rest -= rest_values[:, :, None] * pivot_forms[:, None, :]
    rest -= rest // prime * prime  # numpy divides by a constant faster than it takes a remainder
    return rest


def _joined(parts: list[Nodes]) -> Nodes:
    width = max(part.first.shape[2] for part in parts)
    return Nodes(
        np.concatenate([_padded(part.first, width) for part in parts]),
        np.concatenate([_padded(part.second, width) for part in parts]),
        np.concatenate([part.chosen for part in parts]),
    )


def _padded(forms: Forms, width: int) -> Forms:
    """With zeros for dropped rows, which are then never contested."""
    missing = width - forms.shape[2]
    if missing == 0:
        return forms
    return np.pad(forms, ((0, 0), (0, 0), (missing, 0)))


def _in_batches(batch: Batch) -> list[Batch]:
    """The batch whole, or in smaller ones if it has outgrown the cache."""
    if not batch:
        return []
    entries = sum(part.first.size + part.second.size for parts in batch.values() for part in parts)
    if entries <= _BATCH_ENTRIES:
        return [batch]
    if len(batch) > 1:
        return [{form_counts: parts} for form_counts, parts in batch.items()]
    form_counts, parts = next(iter(batch.items()))
    halves = []
    for part in parts:
        middle = len(part.first) // 2
        if middle > 0:
            halves.append(part.part(slice(middle)))
        halves.append(part.part(slice(middle, None)))
    return [{form_counts: [half]} for half in halves]


def _in_span(vectors: ExactArray, chosen: Positions, prime: int) -> Mask:
    """The rows in the span of the chosen ones."""
    forms = _coordinate_forms(vectors, prime)
    for row in chosen:
        forms = _taking(forms, np.array([row]), prime)
    return ~forms[0].any(axis=0)
