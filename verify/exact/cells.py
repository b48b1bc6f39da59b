"""A table of numbers that are made exact only when they are needed.

The first rows of a tall design nearly always settle its rank, and exact values for the rest would cost far more.
Where all are needed, they go from numerators and denominators to integers or to text, and no `Fraction` is made.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from verify.exact.arrays import ExactArray, ObjectArray, compact
from verify.exact.decimals import lowest_terms, shortest_decimals, shortest_text

Exact = int | Fraction
Ratio = tuple[int, int]  # in lowest terms, with a positive denominator

# Cells are converted about this many at a time, which stay in the processor's cache.
BLOCK_CELLS = 2**15
# Fewer floats than this are quicker one by one.
_FEW_FLOATS = 200
# Python writes an integer below this under any setting.
_SHORT_INTEGER = 10**600


def exact_array(numbers: list[Exact], shape: tuple[int, ...]) -> ExactArray:
    """Of machine integers if they all fit, and else of Python's `int` and `Fraction`."""
    array = np.fromiter(numbers, dtype=object).reshape(shape)
    all_integers = set(map(type, numbers)) == {int}
    return compact(array) if all_integers else array


def text_ratio(text: str) -> Ratio:
    """Of text that is known to be a plain decimal."""
    return Decimal(text).as_integer_ratio()


def decimal_ratio(value: Any) -> Ratio:
    """Of a float's shortest decimal."""
    return text_ratio(shortest_text(value))


def own_ratio(value: Any) -> Ratio:
    """Of a rational, or of a float's binary value."""
    return (value.numerator, value.denominator) if hasattr(value, "numerator") else value.as_integer_ratio()


@dataclass(frozen=True, eq=False)
class Cells:
    """`raw` holds what was read, of any type, and `convert` gives a cell's value. If that is None, it is exact."""

    raw: NDArray[Any]
    convert: Callable[[Any], Ratio] | None = None

    @cached_property
    def exact(self) -> ExactArray:
        if self.convert is None:
            return self.raw
        return exact_array([p if q == 1 else Fraction(p, q) for p, q in self._ratios()], self.raw.shape)

    def first(self, rows: int) -> "Cells":
        return Cells(self.raw[:rows], self.convert)

    def rationals(self) -> list[fmpq]:
        """Row after row."""
        return [fmpq(p, q) for p, q in self._ratios()]

    def doubles(self) -> NDArray[np.float64]:
        """The nearest ones."""
        return np.array([p / q for p, q in self._ratios()]).reshape(self.raw.shape)

    @cached_property
    def cleared(self) -> tuple[ExactArray, list[int]]:
        """Each row times the least integer that makes it integral, and those integers."""
        if self.raw.dtype.kind in "iu":
            return compact(self.raw), [1] * len(self.raw)
        integers = np.empty(self.raw.shape, dtype=object)
        scales: list[int] = []
        for numerators, denominators in self._blocks():
            multiples = np.array([math.lcm(*row) for row in denominators.tolist()], dtype=object)
            integers[len(scales) : len(scales) + len(multiples)] = numerators * (multiples[:, None] // denominators)
            scales += multiples.tolist()
        return compact(integers), scales

    @cached_property
    def texts(self) -> ObjectArray:
        """Each cell as p or p/q."""
        if self.raw.dtype.kind in "iu":
            values, positions = np.unique(self.raw, return_inverse=True)
            return np.array(list(map(str, values.tolist())), dtype=object)[positions].reshape(self.raw.shape)
        texts: list[str] = []
        for numerators, denominators in self._blocks():
            above = numerators.ravel().tolist()
            below = denominators.ravel().tolist()
            endings = {q: str(fmpq(1, q))[1:] for q in set(below)}
            write = str if max(map(abs, above), default=0) < _SHORT_INTEGER else lambda p: str(fmpq(p))
            texts += [write(p) + endings[q] for p, q in zip(above, below)]
        return np.fromiter(texts, dtype=object).reshape(self.raw.shape)

    def _ratios(self) -> Iterator[Ratio]:
        for numerators, denominators in self._blocks():
            yield from zip(numerators.ravel().tolist(), denominators.ravel().tolist())

    def _blocks(self) -> Iterator[tuple[ObjectArray, ObjectArray]]:
        """The numerators and the denominators of a few rows at a time."""
        rows = BLOCK_CELLS // max(self.raw[:1].size, 1) + 1
        for start in range(0, len(self.raw), rows):
            block = self.raw[start : start + rows]
            if self.convert is decimal_ratio and block.itemsize <= 8 and block.size >= _FEW_FLOATS:
                numerators, denominators = lowest_terms(*shortest_decimals(block.ravel()))
            else:
                cells = block.flat if block.dtype.kind == "f" else block.ravel().tolist()
                ratios = list(map(self.convert or own_ratio, cells))
                numerators = np.array([p for p, _ in ratios], dtype=object)
                denominators = np.array([q for _, q in ratios], dtype=object)
            yield numerators.reshape(block.shape), denominators.reshape(block.shape)
