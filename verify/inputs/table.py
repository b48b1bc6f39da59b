"""A table that has been read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.errors import InputError
from verify.exact.arrays import ExactArray
from verify.exact.cells import Cells
from verify.exact.rationals import rational
from verify.inputs.rounding import DOUBLE_PLACE, last_place, place_after_cancellation


@dataclass(frozen=True, eq=False)
class Table:
    """`lines` and `columns` are positions in the file, and `written` holds the cells as they were given.

    `too_large` lists the floats that are too large to have kept their last digits.
    """

    source: str
    numbers: Cells
    lines: Sequence[int]
    columns: Sequence[int]
    transposed: bool = False
    names: list[str] | None = None
    floats: str | None = None
    too_large: Sequence[tuple[int, int]] = ()
    read: dict[str, Any] = field(default_factory=dict)
    written: Any = None
    mpmath_bits: int | None = None

    @property
    def cells(self) -> ExactArray:
        return self.numbers.exact

    def place(self, row: int, column: int) -> str:
        line, position = self.lines[row], self.columns[column]
        return f"row {position}, column {line}" if self.transposed else f"row {line}, column {position}"

    def tolerance(self, stated: Fraction | None, places: int) -> fmpq:
        """The one that the user stated; or else so many units in the last place, which is 0 for exact numbers."""
        if stated is not None:
            return rational(stated)
        place = last_place(self.written, self.mpmath_bits)
        if place == DOUBLE_PLACE:
            place = place_after_cancellation(Cells(self.numbers.raw[:25, :8], self.numbers.convert).exact.tolist())
        return rational(places * place)

    def refuse_large_floats(self, except_column: int | None = None) -> None:
        for row, column in self.too_large:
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
