"""Proofs that hold for every design within the tolerance. proofs/rounding.md has the arguments.

Each is about a few of the rows, in fixed point. False means only that nothing was proved.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from verify.clock import checkpoint
from verify.exact.arrays import ExactArray, Positions, holding
from verify.exact.cells import Cells
from verify.exact.independence import stay_independent, stays_nonsingular
from verify.exact.rationals import binary_size
from verify.maths.measurement.designs import Design
from verify.maths.measurement.matrices import monomials
from verify.maths.tensors.indices import entry_count
from verify.numeric import left_inverse
from verify.numeric.arrays import FloatArray

# The product of two numbers below 2 with this many binary places fits a machine integer.
_MACHINE_PLACES = 29
_LONG_PLACES = 64
_MOST_PLACES = 400
# A proof is tried on matrices of up to this many entries: in machine integers, in long ones, and with long floats.
_MACHINE_ENTRIES = 250_000
_LONG_ENTRIES = 40_000
_LONG_FLOAT_ENTRIES = 2_500
_SPARE_ROWS = 16
_MOST_MINORS = 500


class FixedRows(NamedTuple):
    """Rows scaled to a largest entry of 2^`places`. Any row within the tolerance is within `radius` of its own."""

    centres: ExactArray
    radius: int
    places: int


def spread_rows(design: Design, count: int) -> Positions:
    """At most `count` rows, evenly spaced, since neighbours in a table are often alike."""
    count = min(count, design.samples)
    return np.arange(count) * design.samples // count


def _fixed_rows(design: Design, rows: Positions, places: int) -> FixedRows:
    numbers = design.numbers
    cells = numbers if len(rows) == design.samples else Cells(numbers.raw[rows], numbers.convert)
    integers = cells.cleared[0].astype(object)
    largest = np.abs(integers).max(axis=1, keepdims=True)
    centres = (integers << places) // np.maximum(largest, 1)
    return FixedRows(centres, int((design.tolerance * 2**places).ceil()) + 1, places)


def _places_for(design: Design) -> int:
    return min(max(_LONG_PLACES, 16 - binary_size(design.tolerance)), _MOST_PLACES)


def has_full_column_rank(design: Design, order: int) -> bool:
    """Whether no nonzero form of this degree vanishes on any design within the tolerance."""
    columns = entry_count(design.dim, order)
    if design.samples < columns:
        return False
    count = min(2 * columns + _SPARE_ROWS, max(_MACHINE_ENTRIES // columns, columns))
    return _has_full_rank(design, spread_rows(design, count), design.dim, order)


def has_full_row_rank(design: Design, order: int) -> bool:
    """The monomials in the first few coordinates are some of the columns, and usually enough."""
    if design.samples > entry_count(design.dim, order):
        return False
    wanted = 2 * design.samples + _SPARE_ROWS
    used = next((dim for dim in range(1, design.dim) if entry_count(dim, order) >= wanted), design.dim)
    rows = np.arange(design.samples)
    return any(_has_full_rank(design, rows, dim, order) for dim in sorted({used, design.dim}))


def _has_full_rank(design: Design, rows: Positions, dim: int, order: int) -> bool:
    """Of the measurement matrix on these rows and the first `dim` coordinates."""
    entries = len(rows) * entry_count(dim, order)
    if entries > _MACHINE_ENTRIES or 4 * order * design.tolerance > 1:
        return False
    for places in (_MACHINE_PLACES, _places_for(design)):
        checkpoint()
        fixed = _fixed_rows(design, rows, places)
        centre, radius = _monomial_intervals(fixed._replace(centres=fixed.centres[:, :dim]), order)
        if len(centre) < centre.shape[1]:
            centre, radius = centre.T, radius.T
        if _stay_independent(centre, radius, places):
            return True
        if entries * max(order // dim, 1) > _LONG_ENTRIES:
            break
    return False


def _monomial_intervals(rows: FixedRows, order: int) -> tuple[ExactArray, ExactArray]:
    """Centres and radii, in fixed point, that hold the monomials of every row within the radius.

    A product moves most when all factors grow in size: by Π(|x| + ρ) − Π|x|. The first is rounded up and the second
    down, and the second with its sign is the centre.
    """
    one = 2**rows.places
    centres = holding(rows.centres, 2 * one * one)

    def fixed_monomials(factors: ExactArray, carry: int) -> ExactArray:
        def rescale(products: ExactArray) -> None:
            np.add(products, carry, out=products)
            np.right_shift(products, rows.places, out=products)

        return monomials(factors, order, rescale, one=one)

    lower = fixed_monomials(np.abs(centres), 0)
    upper = fixed_monomials(np.abs(centres) + rows.radius, one - 1)
    signs = monomials(np.where(np.less(centres, 0), -1, 1), order)
    return signs * lower, np.subtract(upper, lower)


def _as_floats(fixed: ExactArray, places: int) -> FloatArray:
    return np.ldexp(fixed.astype(float), -places)


def _stay_independent(centre: ExactArray, radius: ExactArray, places: int) -> bool:
    floats = _as_floats(centre, places)
    approximate = left_inverse.in_floats(floats)
    inverse: left_inverse.LeftInverse | None = None
    if approximate is not None:
        weights, stretch = left_inverse.balancing_weights(approximate, _as_floats(radius, places))
        if stretch >= 1:
            return False
        inverse = left_inverse.rounded(approximate, floats, weights)
    elif places > _LONG_PLACES and centre.size <= _LONG_FLOAT_ENTRIES:
        weights = np.ones(centre.shape[1], dtype=np.int64)
        inverse = left_inverse.in_long_floats(centre, places)
    if inverse is None:
        return False
    unit = 2 ** (places + inverse.bits)
    return stay_independent(centre, radius, inverse=inverse.integers, unit=unit, weights=weights)


def has_directions(design: Design, count: int) -> bool:
    """Whether `count` rows in the plane stay pairwise independent."""
    fixed = _fixed_rows(design, spread_rows(design, 4 * count + _SPARE_ROWS), _places_for(design))
    rows = [row if row[1] >= 0 else [-row[0], -row[1]] for row in fixed.centres.tolist() if any(row)]
    rows.sort(key=lambda row: math.atan2(row[1], row[0]))
    kept: list[list[int]] = []
    for row in rows:
        checkpoint()
        if all(stays_nonsingular([row, other], fixed.radius) for other in reversed(kept)):
            kept.append(row)
        if len(kept) == count:
            return True
    return False


def has_spanning_side(design: Design) -> bool:
    """Whether one side of every split spans: it does if any d of some 2d − 1 rows stay independent."""
    count = 2 * design.dim - 1
    if design.samples < count or math.comb(count, design.dim) > _MOST_MINORS:
        return False
    fixed = _fixed_rows(design, spread_rows(design, count), _places_for(design))
    subsets = combinations(fixed.centres.tolist(), design.dim)
    return all(stays_nonsingular(list(rows), fixed.radius) for rows in subsets)
