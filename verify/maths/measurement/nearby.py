"""A rounded design in floats, and a design near it. What is found here only ever withholds a verdict."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from verify.exact.arrays import Positions
from verify.exact.cells import Cells
from verify.maths.measurement.designs import Design
from verify.numeric.arrays import FloatArray
from verify.numeric.near_rows import EPSILON, largest_move
from verify.results import Document
from verify.values import Lazy, scientific

# A search in doubles cannot tell a shorter move from none.
_LEAST_REACH = 16 * EPSILON
# Doubles hold rows with a largest entry between this and its inverse to full precision.
_SAFE_SIZE = 1e-250
_SHOWN_DIGITS = 17


@dataclass(frozen=True, eq=False)
class FloatDesign:
    """The nonzero `rows`, each divided by its largest entry, and their `numbers` in the design."""

    design: Design
    rows: FloatArray
    numbers: Positions

    @property
    def reach(self) -> float:
        """How far a search may move an entry."""
        return max(float(min(self.design.tolerance, 1)), _LEAST_REACH)

    def move_to(self, moved: FloatArray) -> str:
        """No less than floats can see."""
        return scientific(Fraction(max(largest_move(self.rows, moved), EPSILON)), 2)

    def describe(self, moved: FloatArray) -> str:
        """The start of a sentence on what is true of the moved rows."""
        tolerance = scientific(self.design.tolerance, 2)
        if float(self.design.tolerance) < _LEAST_REACH:
            limit = f"which floats cannot tell from the tolerance of {tolerance}"
        else:
            limit = f"within the tolerance of {tolerance}"
        return f"once the rows move by {self.move_to(moved)} of their largest entry, {limit}"

    def shown(self, moved: FloatArray) -> Lazy:
        """The moved rows at the scale of the design. A row is made exact only when it is read."""
        moves = np.zeros((self.design.samples, self.design.dim))
        moves[self.numbers] = moved - self.rows
        cells = self.design.numbers

        def shown_row(number: int) -> list[str]:
            row = Cells(cells.raw[number], cells.convert).exact.tolist()
            largest = max(map(abs, row))
            entries = [entry + largest * Fraction(move) for entry, move in zip(row, moves[number].tolist())]
            return [scientific(entry, _SHOWN_DIGITS) for entry in entries]

        return Lazy(range(self.design.samples), shown_row, is_text=True)


def in_floats(design: Design) -> FloatDesign:
    rows = _scaled_rows(design)
    numbers = np.flatnonzero(rows.any(axis=1))
    return FloatDesign(design, rows[numbers], numbers)


def _scaled_rows(design: Design) -> FloatArray:
    raw = design.numbers.raw
    if raw.dtype.kind == "f" and raw.dtype.itemsize < 8 and float(design.tolerance) < 8 * np.finfo(raw.dtype).eps:
        return _scaled_exactly(design)  # the number as written is the shortest decimal, and here that matters
    with suppress(ValueError, TypeError, OverflowError), np.errstate(all="ignore"):
        floats = raw.astype(float)
        largest = np.abs(floats).max(axis=1, keepdims=True)
        is_odd = ~((largest > _SAFE_SIZE) & (largest < 1 / _SAFE_SIZE))[:, 0]
        floats /= largest
        if is_odd.any():
            floats[is_odd] = _scaled_exactly(Design(Cells(raw[is_odd], design.numbers.convert), {}))
        return floats
    return _scaled_exactly(design)


def _scaled_exactly(design: Design) -> FloatArray:
    integers = design.numbers.cleared[0].astype(object)
    largest = np.maximum(np.abs(integers).max(axis=1, keepdims=True), 1)
    return np.asarray(integers / largest, dtype=float)


def decimals(floats: Any) -> list[str]:
    return [scientific(Fraction(float(entry))) for entry in floats]


def linear_relation(normal: FloatArray) -> Document:
    """A vector that is orthogonal to every moved row, with a largest entry of 1."""
    return {"orthogonal_to": decimals(normal / normal[np.abs(normal).argmax()])}
