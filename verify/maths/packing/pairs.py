"""The extreme inner products of a list of ±1 vectors, and its repeated rows."""

from typing import NamedTuple

import numpy as np

from verify.clock import progress
from verify.exact.arrays import ExactArray, exact_floats

_BLOCK_ROWS = 256


class Pair(NamedTuple):
    inner: int
    rows: tuple[int, int]


def equal_powers(vectors: ExactArray, order: int) -> tuple[int, int] | None:
    """Two rows that have the same power, if there are any: equal rows, or at an even order opposite ones."""
    dim = vectors.shape[1]
    # There are only 2^d different rows.
    rows = vectors[: 2 ** min(dim, len(vectors).bit_length()) + 1]
    reference = rows[:, :1] if order % 2 == 0 else 1
    first_with: dict[bytes, int] = {}
    for number, bits in enumerate(np.packbits(rows == reference, axis=1)):
        first = first_with.setdefault(bits.tobytes(), number)
        if first != number:
            return first, number
    return None


def extreme_pairs(vectors: ExactArray) -> tuple[Pair, Pair]:
    """The pairs i < j with the least and the greatest inner product. Only a strip of the Gram matrix is ever held."""
    count, dim = vectors.shape
    floats = vectors.astype(exact_floats(dim))
    least: list[Pair] = []
    greatest: list[Pair] = []
    for start in range(0, count - 1, _BLOCK_ROWS):
        progress("inner products", 1 - (1 - start / count) ** 2)
        strip = floats[start : start + _BLOCK_ROWS] @ floats[start:].T
        # The strip's diagonal pairs each row with itself, so it is put out of reach.
        np.fill_diagonal(strip, np.inf)
        i, j = divmod(int(np.argmin(strip)), strip.shape[1])
        least.append(Pair(int(strip[i, j]), (start + i, start + j)))
        np.fill_diagonal(strip, -np.inf)
        i, j = divmod(int(np.argmax(strip)), strip.shape[1])
        greatest.append(Pair(int(strip[i, j]), (start + i, start + j)))
    return min(least), max(greatest, key=lambda pair: pair.inner)
