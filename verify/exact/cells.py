"""A table of numbers that are made exact only when they are needed.

The first rows of a tall design nearly always settle its rank, and exact values for the rest would cost far more.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from verify.exact.arrays import Array, compact

Exact = int | Fraction


def exact_array(numbers: list[Exact], shape: tuple[int, ...]) -> Array:
    """Of machine integers if they all fit, and else of Python's `int` and `Fraction`."""
    array = np.array(numbers, dtype=object).reshape(shape)
    return compact(array) if set(map(type, numbers)) == {int} else array


@dataclass(frozen=True, eq=False)
class Cells:
    """`raw` is exact already if `convert` is None."""

    raw: Array
    convert: Callable[[Any], Exact] | None = None

    @cached_property
    def exact(self) -> Array:
        return self.raw if self.convert is None else exact_array(list(map(self.convert, self.raw.flat)), self.raw.shape)

    def first(self, rows: int) -> "Cells":
        return Cells(self.raw[:rows], self.convert)
