"""A table of numbers that are made exact only when they are needed.

The first rows of a tall design nearly always settle its rank, and exact values for the rest would cost far more.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.exact.arrays import ExactArray, compact

Exact = int | Fraction


def exact_array(numbers: list[Exact], shape: tuple[int, ...]) -> ExactArray:
    """Of machine integers if they all fit, and else of Python's `int` and `Fraction`."""
    array = np.array(numbers, dtype=object).reshape(shape)
    all_integers = set(map(type, numbers)) == {int}
    return compact(array) if all_integers else array


@dataclass(frozen=True, eq=False)
class Cells:
    """`raw` holds what was read, of any type, and `convert` makes a cell exact. If that is None, it is already."""

    raw: NDArray[Any]
    convert: Callable[[Any], Exact] | None = None

    @cached_property
    def exact(self) -> ExactArray:
        if self.convert is None:
            return self.raw
        return exact_array(list(map(self.convert, self.raw.flat)), self.raw.shape)

    def first(self, rows: int) -> "Cells":
        return Cells(self.raw[:rows], self.convert)
