"""Designs, codes and labelled data, from tables."""

from dataclasses import replace

import numpy as np

from verify import limits
from verify.errors import InputError, quoted
from verify.exact.cells import Cells
from verify.exact.rationals import rational
from verify.inputs.laws import parse_law
from verify.inputs.reader import read_table
from verify.inputs.rounding import are_decimals
from verify.inputs.source import Source, TableFormat
from verify.maths import recover
from verify.maths.measurement.designs import Design


def read_design(source: Source, how: TableFormat) -> Design:
    table = read_table(source, how)
    table.refuse_large_floats()
    return Design(table.numbers, {"input": table.summary()}, table.tolerance(how.tolerance, limits.PLACES_IN_A_TABLE))


def draw_design(law: str, dim: int, samples: int, seed: int, how: TableFormat) -> Design:
    """Seeded doubles from a named law. They are taken as a user's array would be, rounding and all."""
    named = parse_law(law)
    if named.family.draw is None:
        raise InputError(f"random numbers cannot be drawn from {named}")
    generator = np.random.default_rng([seed, dim, samples])
    try:
        drawn = named.family.draw(generator, (samples, dim), *map(float, named.arguments))
    except (ValueError, OverflowError):
        raise InputError(f"the arguments of {named} are out of the range of floats") from None
    return replace(read_design(Source(f"the draws from {named}", drawn), how), origin={"seed": seed, "law": str(named)})


def read_code(source: Source, how: TableFormat) -> Design:
    """Rows with entries ±1, where 0 may stand for −1."""
    table = read_table(source, how)
    cells = table.cells
    others = cells != 1
    minuses = cells == -1
    if (others != minuses).any() and not minuses.any():
        minuses = cells == 0
    wrong = others != minuses
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        place = f"{table.source}: {table.place(row, column)}"
        shown = quoted(rational(cells[row].tolist()[column]))
        raise InputError(f"{place}: a code has entries ±1, or 0 and 1, and this one is {shown}")
    return Design(Cells(1 - 2 * minuses.astype(np.int8)), {"input": table.summary()})


def read_observations(source: Source, how: TableFormat, order: int) -> "recover.Observations":
    table = read_table(source, how, "labelled vectors")
    table.refuse_large_floats(except_column=len(table.columns) - 1)
    raw = table.numbers.raw
    convert = table.numbers.convert
    labels = Cells(raw[:, -1], convert).rationals()
    rounding = replace(table, written=table.written[:, :-1]).tolerance(None, limits.PLACES_IN_A_TABLE)
    default = max(rounding, table.tolerance(None, limits.PLACES_IN_A_TABLE))
    is_exact = how.tolerance == 0
    return recover.Observations(
        Design(Cells(raw[:, :-1], convert), {"input": table.summary()}, rational(0) if is_exact else rounding),
        labels,
        order,
        rounded=bool(table.too_large),
        tolerance=(default or None) if how.tolerance is None else rational(how.tolerance),
        is_tolerance_stated=how.tolerance is not None,
        has_long_decimals=default > 0 and not is_exact,
        has_decimal_labels=are_decimals(table.written[:, -1], labels),
    )
