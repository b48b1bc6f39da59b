"""A table that has been read. Its numbers are checked at once, and made exact only when they are needed.

The first rows of a tall design nearly always settle its rank, and exact values for the rest would cost far more.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from verify.errors import InputError
from verify.exact.arrays import Array, compact
from verify.inputs.numbers import Exact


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


@dataclass(frozen=True, eq=False)
class Table:
    """Exact numbers, and what was understood of their file.

    `rounded` lists the positions of floats too large to have kept their last digits. `lines` and `columns` give
    positions as the file has them.
    """

    source: str
    numbers: Cells
    lines: Sequence[int]
    columns: Sequence[int]
    transposed: bool | None = None
    names: list[str] | None = None
    floats: str | None = None
    rounded: Sequence[tuple[int, int]] = ()
    read: dict[str, Any] = field(default_factory=dict)

    @property
    def cells(self) -> Array:
        return self.numbers.exact

    def place(self, row: int, column: int) -> str:
        line, position = self.lines[row], self.columns[column]
        return f"row {position}, column {line}" if self.transposed else f"row {line}, column {position}"

    def refuse_rounded(self, except_column: int | None = None) -> None:
        for row, column in self.rounded:
            if column != except_column:
                raise InputError(
                    f"{self.source}: {self.place(row, column)}: a float this large (2^53 or more; 2^24 in single "
                    "precision) has lost its last digits; give the number as an integer or as text"
                )

    def summary(self) -> dict[str, Any]:
        """What was read, for the output to repeat."""
        rows, columns = self.numbers.raw.shape
        read = {"source": self.source, "rows": rows, "columns": columns, "header": self.names, "floats": self.floats}
        return read | {key: value for key, value in (self.read | {"transposed": self.transposed}).items() if value}
