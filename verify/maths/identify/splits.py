"""The complement property: in every split of the rows, one side spans. It decides rank 1 at every even order.

The search assigns rows to two sides, modulo a prime. A side is held as the values, on every row, of a basis of the
linear forms that vanish on it. A row in the span of a side joins it for free; the first other row starts two branches.
Ranks modulo p are never too large, so finding no bad split is a proof. One that is found is only a proposal.
"""

import math
from collections.abc import Iterator

import numpy as np

from verify.clock import progress
from verify.exact.arrays import Array
from verify.exact.primes import primes_below

# Products of two residues, and their differences, fit int64.
_PRIME_BOUND = 2**31
_BATCH_ENTRIES = 2**19
_MOST_DIMENSIONS = 17

# Nodes by the number of forms on each side: both sides' forms on the last rows, and the first side's rows as bits.
Level = dict[tuple[int, int], list[tuple[Array, Array, Array]]]


def split_primes() -> Iterator[int]:
    return primes_below(_PRIME_BOUND)


def branch_count(dim: int) -> int:
    """About how many nodes the search has on a generic design."""
    return math.comb(2 * dim, dim) // 2


def split_seconds(count: int, dim: int) -> float:
    return 1e-3 + branch_count(dim) * (count - 2 * dim + 8) * 4e-8 if dim <= _MOST_DIMENSIONS else math.inf


def _taking(forms: Array, column: Array, prime: int) -> Array:
    """Each node's forms that also vanish on its row `column`."""
    nodes = np.arange(len(forms))
    values = forms[nodes, :, column]
    pivot = (values != 0).argmax(axis=1)
    leading, scale = forms[nodes, pivot], values[nodes, pivot]
    rest, rest_values = forms[:, :-1].copy(), values[:, :-1].copy()
    moved = np.flatnonzero(pivot < rest.shape[1])
    rest[moved, pivot[moved]], rest_values[moved, pivot[moved]] = forms[moved, -1], values[moved, -1]
    rest *= scale[:, None, None]
    rest -= rest_values[:, :, None] * leading[:, None, :]
    rest -= rest // prime * prime
    return rest


def bad_split(vectors: Array, prime: int) -> Array | None:
    """The rows of one side of a split in which neither side spans modulo the prime, if there is such a split."""
    count, dim = vectors.shape
    whole = (vectors.astype(object) % prime).astype(np.int64).T[None]
    stack: list[Level] = [{(dim, dim): [(whole, whole, np.zeros((1, (count + 7) // 8), np.uint8))]}]
    visited = 0
    while stack:
        level: Level = {}
        for parts in stack.pop().values():
            width = max(part[0].shape[2] for part in parts)
            first, second = (np.concatenate([_padded(part[side], width) for part in parts]) for side in (0, 1))
            chosen = np.concatenate([part[2] for part in parts])
            progress("splits", min((visited := visited + len(first)) / branch_count(dim), 1))
            contested: Array = np.logical_and(first.any(axis=1), second.any(axis=1))
            if not (open_ := contested.any(axis=1)).all():
                return _first_side(vectors, np.unpackbits(chosen[int(open_.argmin())], count=count).astype(bool), prime)
            column = contested.argmax(axis=1)
            start, row = int(column.min()), count - width + column
            first, second, column = first[:, :, start:], second[:, :, start:], column - start
            if first.shape[1] > 1:
                with_row = chosen.copy()
                with_row[np.arange(len(row)), row // 8] |= (128 >> row % 8).astype(np.uint8)
                child = _taking(first, column, prime)[:, :, 1:], second[:, :, 1:], with_row
                level.setdefault((first.shape[1] - 1, second.shape[1]), []).append(child)
            if second.shape[1] > 1 and first.shape[1] < dim:  # by symmetry the first row goes to the first side
                child = first[:, :, 1:], _taking(second, column, prime)[:, :, 1:], chosen
                level.setdefault((first.shape[1], second.shape[1] - 1), []).append(child)
        stack += _in_batches(level)
    return None


def _padded(forms: Array, width: int) -> Array:
    return forms if forms.shape[2] == width else np.pad(forms, ((0, 0), (0, 0), (width - forms.shape[2], 0)))


def _in_batches(level: Level) -> list[Level]:
    """The level whole, or in two halves if it has outgrown the cache."""
    parts = [part for listed in level.values() for part in listed]
    if sum(first.size + second.size for first, second, _ in parts) <= _BATCH_ENTRIES:
        return [level] * bool(level)
    if len(level) > 1:
        return [{key: listed} for key, listed in level.items()]
    ((key, _),) = level.items()
    halves = [(a[s], b[s], c[s]) for a, b, c in parts for s in (slice(len(a) // 2), slice(len(a) // 2, None))]
    return [{key: [half]} for half in halves if len(half[0])]


def _first_side(vectors: Array, chosen: Array, prime: int) -> Array:
    """The rows in the span of the chosen ones."""
    forms = (vectors.astype(object) % prime).astype(np.int64).T[None]
    for row in np.flatnonzero(chosen):
        forms = _taking(forms, np.array([row]), prime)
    return ~forms[0].any(axis=0)
