"""Integer matrices that are too large to hold whole, and are read a few rows at a time."""

from collections.abc import Iterator
from typing import Protocol

from verify.exact.arrays import ExactArray, Positions
from verify.exact.field import Field, Residues


class Matrix(Protocol):
    """An integer matrix that builds the rows that are asked for."""

    @property
    def shape(self) -> tuple[int, int]: ...

    def residues(self, field: Field, rows: Positions) -> Residues: ...

    def entries(self, rows: Positions) -> ExactArray: ...


def row_pieces(matrix: Matrix, rows: Positions, *, entries: int) -> Iterator[Positions]:
    """`rows` in pieces that hold about `entries` entries, and at least one row."""
    width = max(matrix.shape[1], 1)
    step = max(entries // width, 1)
    for start in range(0, len(rows), step):
        yield rows[start : start + step]
