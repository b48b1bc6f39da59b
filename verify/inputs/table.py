"""A table that has been read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from verify.errors import InputError
from verify.exact.arrays import ExactArray
from verify.exact.cells import Cells


@dataclass(frozen=True, eq=False)
class Table:
    """`lines` and `columns` are positions in the file. `rounded` lists floats too large to keep their last digits."""

    source: str
    numbers: Cells
    lines: Sequence[int]
    columns: Sequence[int]
    transposed: bool = False
    names: list[str] | None = None
    floats: str | None = None
    rounded: Sequence[tuple[int, int]] = ()
    read: dict[str, Any] = field(default_factory=dict)

    @property
    def cells(self) -> ExactArray:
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
