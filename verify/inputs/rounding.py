"""Whether a table's numbers were rounded, and to what last place. docs/rounding.md has the contract."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from statistics import median_low
from typing import Any

import numpy as np
from flint import fmpq

from verify.exact.cells import BLOCK_CELLS
from verify.exact.decimals import digit_counts, shortest_decimals
from verify.inputs.arrays import DOUBLES, SINGLES, by_type
from verify.inputs.numbers import exact_number, is_float, precision, split_decimal
from verify.values import to_decimal

DOUBLE_PLACE = Fraction(22, 10**17)
SINGLE_PLACE = Fraction(12, 10**8)
# A number with this many significant digits is taken as rounded.
_LONG_IN_DOUBLE, _LONG_IN_SINGLE = 12, 6
# Programs print a double with this many digits, though it has no more than 16 of its own.
_DIGITS_OF_A_DOUBLE = range(16, 22)
# If this many long cells are all floats of a lower precision, the table is taken to be.
_TELLING_CELLS = 64
# Numbers that end at one decimal place, though their lengths differ by this many digits, were rounded to that place.
_TELLING_GAP = 3


def last_place(cells: np.ndarray[Any, Any], mpmath_bits: int | None = None) -> Fraction:
    """The unit in the last place of the cells as they were written, relative to a cell; or 0 if they are exact."""
    if cells.dtype.kind == "f":
        return _last_place_of_floats(cells.ravel())
    if cells.dtype.kind in "iu":
        return Fraction(0)
    narrow = [cell for cell in cells.flat if type(cell) in SINGLES]
    return max(_last_place_of_floats(np.array(narrow)), _last_place_of_cells(cells, mpmath_bits))


def are_decimals(written: Iterable[Any], labels: list[fmpq]) -> bool:
    """Whether some labels are not integers, and each of those was written as a decimal: 2.25 is, and 9/4 is not."""
    not_whole = [cell for cell, label in zip(written, labels) if label.q != 1]
    kinds = set(map(type, not_whole))
    if any(not issubclass(kind, str) and hasattr(kind, "denominator") for kind in kinds):
        return False
    return bool(not_whole) and not any("/" in cell for cell in not_whole if isinstance(cell, str))


def place_after_cancellation(rows: Sequence[Sequence[int | Fraction]]) -> Fraction:
    """For rows of doubles: their last bit that is in use, relative to the row's largest entry, in a typical row.

    Subtracting a large mean leaves the last bits of every entry zero, and the errors as large as they were before.
    """
    places = []
    for row in rows:
        doubles = [Fraction(float(entry)) for entry in row if 1e-300 < abs(Fraction(entry)) < 1e300]
        if len(doubles) > 1:
            last_bit = min(Fraction(x.numerator & -x.numerator, x.denominator) for x in doubles)
            places.append(last_bit / max(map(abs, doubles)))
    # A row such as (1, 1/2) uses few bits because it is exact.
    lost = [place for place in places if place < SINGLE_PLACE]
    typical = median_low(lost) if len(lost) > 2 else 0
    return Fraction(to_decimal(typical, 2)) if typical > 4 * DOUBLE_PLACE else DOUBLE_PLACE


def fixed_place_of_moments(moments: Sequence[Fraction]) -> Fraction:
    """For moments rounded to a number of decimals, as by `%.15f`: the last place relative to the smallest. Else 0."""
    places = [_decimal_places(moment) for moment in moments]
    finest = max(places)
    lengths = {
        k: to_decimal(moment, 1 + moment.numerator.bit_length() + finest).adjusted() + 1 + finest
        for k, moment in enumerate(moments)
        if places[k]
    }
    # An odd moment of a digit or two is what cancellation left, which the box allows for.
    lengths = {k: length for k, length in lengths.items() if k % 2 == 0 or length > 2}
    # One that ends a place early may have lost a trailing zero.
    at_finest = [length for k, length in lengths.items() if places[k] >= finest - 1]
    if not at_finest or max(at_finest) < max(_LONG_IN_DOUBLE, min(at_finest) + _TELLING_GAP):
        return Fraction(0)
    return Fraction(1, 10 ** (min(lengths.values()) - 1))


def _decimal_places(number: Fraction) -> int:
    """0 for a number that is not a decimal."""
    enough = number.denominator.bit_length()
    if 10**enough % number.denominator:
        return 0
    return bisect_left(range(enough), True, key=lambda places: 10**places % number.denominator == 0)


def _last_place_of_cells(cells: np.ndarray[Any, Any], mpmath_bits: int | None) -> Fraction:
    """A float that is written out with more digits than it has, as by `tolist` or `savetxt`, gains no precision."""
    place = _place_of(_most_digits(cells.ravel(), mpmath_bits))
    if not place:
        return place
    blocks = _blocks(cells.ravel())
    candidates = (cell for block in blocks for cell in _perhaps_longer(block, _LONG_IN_DOUBLE - 1))
    counted = ((cell, _significant_digits(cell, mpmath_bits)) for cell in candidates)
    long = ((_as_decimal(cell, digits, mpmath_bits), digits) for cell, digits in counted if digits >= _LONG_IN_DOUBLE)
    telling = list(islice(long, _TELLING_CELLS))
    for kind, its_place in ((np.float32, SINGLE_PLACE), (np.float64, DOUBLE_PLACE)):
        if its_place > place and all(_is_written_out(kind, number, digits) for number, digits in telling):
            return its_place
    return place


def _as_decimal(cell: Any, digits: int, mpmath_bits: int | None) -> Decimal:
    number = cell.replace(",", ".") if isinstance(cell, str) else cell
    return to_decimal(exact_number(number, mpmath_bits=mpmath_bits), digits)


def _is_written_out(kind: type[np.float32] | type[np.float64], number: Decimal, digits: int) -> bool:
    """Whether a float of this kind gives the number when it is printed to so many digits."""
    with np.errstate(all="ignore"):
        nearest = float(kind(float(number)))
    return number in (Decimal(repr(nearest)), Decimal(f"{nearest:.{digits - 1}e}"))


def _last_place_of_floats(floats: np.ndarray[Any, Any]) -> Fraction:
    if floats.size == 0:
        return Fraction(0)
    if floats.dtype.itemsize < 8:
        enough = min(_LONG_IN_SINGLE, np.finfo(floats.dtype).precision)
        is_long = any(_digits_of_floats(block).max() >= enough for block in _blocks(floats))
        half = floats.dtype.itemsize < 4
        return Fraction(0) if not is_long else Fraction(1, 1000) if half else SINGLE_PLACE
    with np.errstate(all="ignore"):
        # Most short decimals are seen to be short without finding their digits.
        unclear = floats[(np.round(floats, 6) != floats) | (np.abs(floats) >= 1e5)]
        was_single = bool((floats.astype(np.float32) == floats).all())
    place = _place_of(_most_digits(unclear))
    return SINGLE_PLACE if place and was_single else place


def _place_of(digits: int) -> Fraction:
    if digits < _LONG_IN_DOUBLE:
        return Fraction(0)
    return DOUBLE_PLACE if digits in _DIGITS_OF_A_DOUBLE else Fraction(1, 10 ** (digits - 1))


def _blocks(cells: np.ndarray[Any, Any]) -> Iterator[np.ndarray[Any, Any]]:
    """They start small, since the first cells often settle the matter."""
    start = 0
    while start < len(cells):
        size = min(start + _TELLING_CELLS, BLOCK_CELLS)
        yield cells[start : start + size]
        start += size


def _most_digits(cells: np.ndarray[Any, Any], mpmath_bits: int | None = None) -> int:
    """Of the longest cell, if that is long. The search ends at 16, which can only make the last place coarser."""
    most = _LONG_IN_DOUBLE - 1
    for block in _blocks(cells):
        for cell in _perhaps_longer(block, most):
            most = max(most, _significant_digits(cell, mpmath_bits))
            if most >= _DIGITS_OF_A_DOUBLE.start:
                return most
    return most


def _perhaps_longer(cells: np.ndarray[Any, Any], digits: int) -> Iterable[Any]:
    """The cells in order, without most of those that have no more digits than this."""
    if cells.dtype.kind == "f":
        return cells if cells.itemsize > 8 else cells[_digits_of_floats(cells) > digits]
    kept = np.ones(len(cells), dtype=bool)
    for kind, is_of_kind in by_type(cells).items():
        same = cells[is_of_kind]
        if kind in DOUBLES:
            kept[is_of_kind] = _digits_of_floats(same.astype(float)) > digits
        elif kind is str:
            kept[is_of_kind] = [len(text.replace(".", "").lstrip("-0")) > digits for text in same]
        elif kind in SINGLES or issubclass(kind, int | np.integer):
            kept[is_of_kind] = False
    return cells[kept]


def _digits_of_floats(floats: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """`_significant_digits` of each, for floats of at most 64 bits."""
    digits, places = shortest_decimals(floats)
    bits = precision(floats)
    return np.select([places > 0, np.abs(floats) >= 2**bits], [digit_counts(digits), _digits_held(bits)], 0)


def _digits_held(bits: int) -> int:
    return int(bits * 0.31)


def _significant_digits(cell: Any, mpmath_bits: int | None) -> int:
    """Of a decimal or a float. An integer or a fraction has none that could be rounded, and gives 0."""
    if is_float(cell):
        number = exact_number(cell, mpmath_bits=mpmath_bits)
        bits = precision(cell, mpmath_bits)
        if isinstance(number, int):
            return 0 if abs(number) < 2**bits else _digits_held(bits)  # a larger one has lost its last digits
        return len("".join(map(str, to_decimal(number, bits).as_tuple().digits)).rstrip("0"))
    parts = None if hasattr(cell, "denominator") else split_decimal(str(cell).replace(",", "."))
    if parts is None:
        return 0
    _, whole, decimals, exponent = parts
    digits = (whole + decimals).lstrip("0").rstrip("0")
    is_integer = len(decimals.rstrip("0")) <= exponent
    # 2.8147061750380582e+17 is an integer only because its exponent reaches past its digits.
    is_cut_off = exponent > len(decimals) or (exponent > 15 and len(digits) in _DIGITS_OF_A_DOUBLE)
    return 0 if is_integer and not is_cut_off else len(digits)
