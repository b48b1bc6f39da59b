"""Whole tables of floats are converted at once. The second route is `Fraction` of each cell's own text."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import InputError
from verify.exact import cells
from verify.exact.cells import Cells, decimal_ratio
from verify.exact.decimals import lowest_terms, shortest_decimals
from verify.inputs import rounding
from verify.inputs.designs import read_design, read_observations
from verify.inputs.reader import read_table
from verify.inputs.source import Source, TableFormat
from verify.values import plain

COUNT = 4_000


def as_written(cell):
    if isinstance(cell, int | np.integer):
        return Fraction(int(cell))
    return Fraction(repr(float(cell)) if isinstance(cell, float) else np.format_float_positional(cell))


def assert_shortest(floats):
    floats = floats[np.isfinite(floats)]
    digits, places = shortest_decimals(floats)
    assert (digits[digits != 0] % 10 != 0).all()
    assert list(zip(*lowest_terms(digits, places))) == [as_written(cell).as_integer_ratio() for cell in floats]


def with_neighbours(floats):
    return np.concatenate([floats, np.nextafter(floats, 0), -np.nextafter(floats, np.inf)])


def test_every_half_float():
    assert_shortest(np.arange(2**15 + 2_000, dtype=np.uint16).view(np.float16))


FAMILIES = {
    "any bits": lambda g, kind: np.frombuffer(g.bytes(8 * COUNT), kind),
    "usual sizes": lambda g, kind: g.normal(size=5 * COUNT) * 10 ** g.uniform(-20, 17, 5 * COUNT),
    "short decimals": lambda g, kind: g.integers(1, 10 ** g.integers(1, 17, COUNT)) / 10.0 ** g.integers(0, 23, COUNT),
    "few bits, and ties": lambda g, kind: np.ldexp(
        g.integers(1, 2 ** g.integers(1, 54, COUNT)), -g.integers(0, 70, COUNT)
    ),
    "powers of two, down to subnormals": lambda g, kind: np.ldexp(1.0, np.arange(-1074, 1024)),
    "powers of ten": lambda g, kind: np.array([float(f"1e{power}") for power in range(-323, 309)]),
    "ends": lambda g, kind: np.array([0.0, -0.0, np.finfo(kind).max, 2**50 + 0.25, 2**50 + 0.75, 2**21 + 0.25]),
}


@pytest.mark.parametrize("kind", [np.float64, np.float32])
@pytest.mark.parametrize("family", FAMILIES)
def test_shortest_decimals_are_those_that_python_and_numpy_write(kind, family):
    with np.errstate(all="ignore"):
        floats = with_neighbours(FAMILIES[family](np.random.default_rng(0), kind).astype(kind))
    assert_shortest(floats)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5))
def test_a_row_of_doubles_is_cleared_and_written_as_its_fractions_are(row):
    fractions = list(map(as_written, row))
    scale = math.lcm(*(fraction.denominator for fraction in fractions))
    for count in (1, 200):  # one by one, and in bulk
        table = Cells(np.array([row] * count), decimal_ratio)
        integers, scales = table.cleared
        assert (integers[-1].tolist(), scales) == ([fraction * scale for fraction in fractions], [scale] * count)
        assert table.texts[-1].tolist() == list(map(str, fractions))


def test_a_number_of_any_length_is_written():
    table = Cells(np.array([[Fraction(-(10**5000), 3), Fraction(1, 10**5000), 7]], dtype=object))
    assert table.texts.tolist() == [[f"-1{'0' * 5000}/3", f"1/1{'0' * 5000}", "7"]]


def mixed_columns():
    generator = np.random.default_rng(1)
    x = generator.normal(size=(4, 250))
    return [x[0], x[1].astype(np.float32), (x[2] * 1000).astype(int), x[3].round(2).astype(np.float16)]


@pytest.mark.parametrize("floats", ["decimal", "binary"])
@pytest.mark.parametrize("form", ["frame", "lists"])
def test_each_cell_of_a_mixed_table_keeps_its_own_precision(monkeypatch, form, floats):
    monkeypatch.setattr(cells, "BLOCK_CELLS", 300)
    columns = mixed_columns()
    rows = list(map(list, zip(*columns)))
    table = pd.DataFrame(dict(zip("abcd", columns))) if form == "frame" else rows
    design = read_design(Source("x", table), TableFormat(floats=floats))
    expected = [[as_written(cell) if floats == "decimal" else Fraction(float(cell)) for cell in row] for row in rows]
    assert design.cells.tolist() == expected
    assert plain(design.certified())["rows"] == [list(map(str, row)) for row in expected]
    integers, scales = design.numbers.cleared
    assert [[Fraction(entry, scale) for entry in row] for row, scale in zip(integers.tolist(), scales)] == expected


@pytest.mark.parametrize("large", [2**53 + 1, np.int64(-(2**63)), np.uint64(2**64 - 1), 10**400])
def test_a_large_integer_among_floats_keeps_its_digits(large):
    table = read_table(Source("x", [[0.1, large]]), TableFormat())
    assert (table.cells.tolist(), list(table.too_large)) == ([[Fraction(1, 10), int(large)]], [])


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, pd.DataFrame])
@pytest.mark.parametrize(("bad", "cause"), [(np.nan, "nan is not"), (-np.inf, "-inf is not"), (2.0**53, "a float")])
def test_a_bad_float_far_down_is_named(form, bad, cause):
    rows = np.random.default_rng(2).normal(size=(5_000, 3))
    rows[4_321, 1] = rows[4_400, 0] = bad
    with pytest.raises(InputError, match=f"row 4322, column 2: {cause}"):
        read_design(Source("x", form(rows)), TableFormat())


def test_a_large_label_counts_as_rounded():
    read = read_observations(Source("x", np.array([[0.1, 1e23], [1, 2]])), TableFormat(), 2)
    assert (read.rounded, read.given_labels) == (True, [10**23, 2])


@pytest.mark.parametrize("digits", range(10, 18))
@pytest.mark.parametrize("size", [1e-30, 1e-3, 1, 1e7])
@pytest.mark.parametrize("kind", [float, object, str, Decimal])
def test_one_long_cell_far_down_gives_the_last_place(kind, size, digits):
    longest = f"{1.2345678901234567 * size:.{digits - 1}e}"
    written = len(Decimal(longest if kind in (str, Decimal) else repr(float(longest))).normalize().as_tuple().digits)
    texts = ["0.25", "-3", "1234567.8901", "0.000000000000001"] * 100 + [longest, "0.1"]
    table = np.array(list(map(float if kind is object else kind, texts)), dtype=float if kind is float else object)
    expected = 0 if written < 12 else Fraction(1, 10 ** (written - 1)) if written < 16 else rounding.DOUBLE_PLACE
    assert rounding.last_place(table) == expected


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.float16])
def test_digits_are_counted_in_bulk_as_one_by_one(kind):
    generator = np.random.default_rng(3)
    with np.errstate(all="ignore"):
        floats = np.concatenate([family(generator, kind)[:300].astype(kind) for family in FAMILIES.values()])
    floats = floats[np.isfinite(floats)]
    assert rounding._digits_of_floats(floats).tolist() == [rounding._significant_digits(x, None) for x in floats]
