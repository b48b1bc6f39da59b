"""Laws as users give them: by a name such as `uniform` or `gamma(shape=2)`, by a density, or by a list of moments."""

import difflib
import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import InputError, quoted
from verify.exact.rationals import rational
from verify.inputs.formulas import parse_constant, parse_formula, without_cancelling
from verify.inputs.source import Source, TableFormat
from verify.maths.laws.densities import Density
from verify.maths.laws.distributions import Distribution
from verify.maths.laws.families import FAMILIES, Law
from verify.maths.laws.formulas import Expression, plainly_equal


def read_law(text: str) -> Distribution:
    """A named law, or a density as `str` writes it."""
    if match := re.fullmatch(r"density\(([^,]*),(.*)\)", text.strip()):
        return read_density(match[1], match[2])
    return Distribution(law=parse_law(text))


def read_density(formula: str, support: str | None = None) -> Distribution:
    return Distribution(law=parse_density(formula, support))


def parse_density(formula: str, support: str | None = None) -> Density:
    """
    >>> print(parse_density("1 - x**2", "-1, 1").moments(2))
    [1, 0, 1/5]
    """
    ends = ("-inf,inf" if support is None else support).split(",")
    if len(ends) != 2:
        raise InputError(f"--support: must be LOW,HIGH, such as 0,1 or 0,inf, not {quoted(support)}")
    try:
        low, high = (parse_constant(end, infinite=True) for end in ends)
    except InputError as error:
        raise InputError(f"--support: {error}") from None
    return Density.checked(without_cancelling(parse_formula(formula)), low, high)


def read_moments(source: Source, how: TableFormat) -> Distribution:
    """The moments in a row, in a column, or beside a column that counts 0, 1, 2, …"""
    from verify.inputs.reader import read_table  # it imports numpy, which a named law does not need
    from verify.inputs.rounding import fixed_place_of_moments

    table = read_table(source, how, "numbers")
    cells = table.cells
    written = table.written
    for counter in (0, 1):
        if cells.shape[1] == 2 and len(cells) > 1 and cells[:, counter].tolist() == list(range(len(cells))):
            cells = cells[:, [1 - counter]]
            written = written[:, [1 - counter]]
    if 1 not in cells.shape:
        raise InputError(
            f"{table.source}: moments go in one row or one column, not {' by '.join(map(str, cells.shape))}"
        )
    moments = [rational(cell) for cell in cells.ravel().tolist()]

    @cache
    def tolerance(top: int) -> fmpq:
        needed = replace(table, written=written.ravel()[: top + 1])
        found = needed.tolerance(how.tolerance, limits.PLACES_IN_A_MOMENT)
        if not found or how.tolerance is not None:
            return found
        fixed = fixed_place_of_moments([Fraction(int(moment.p), int(moment.q)) for moment in moments[: top + 1]])
        # Rounding to nearest moves no moment by more than half of what is written.
        return max(found, rational(min(limits.PLACES_IN_A_MOMENT * fixed, Fraction(1, 2))))

    return Distribution(listed=moments, read=table.summary(), tolerance=tolerance)


def parse_law(text: str) -> Law:
    """
    >>> print(parse_law("Normal(sd=0.5)"))
    normal(0,1/2)
    """
    match = re.fullmatch(r"(\w+)\s*(?:\((.*)\))?", text.strip())
    if match is None:
        raise InputError(
            f"cannot read the law {quoted(text)}; write it as name(arguments), such as normal(0,1), "
            "or give a formula by --density"
        )
    name = match[1].lower()
    if name not in FAMILIES:
        close = difflib.get_close_matches(name.replace("gaussian", "normal"), FAMILIES, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the laws are {', '.join(FAMILIES)}."
        raise InputError(f"unknown law {quoted(name)}; {hint} Give any other law by --density or --moments")
    law = Law(name, _bind(name, match[2].split(",") if match[2] and match[2].strip() else []))
    if not FAMILIES[name].allows(*law.arguments):
        raise InputError(f"{name} needs {FAMILIES[name].requirement}, so {quoted(law)} is no law")
    return law


def _bind(name: str, arguments: list[str]) -> tuple[Expression, ...]:
    defaults = FAMILIES[name].defaults
    signature = f"{name}({', '.join(defaults)})"
    if len(arguments) > len(defaults):
        raise InputError(f"too many arguments for {signature}")
    given: dict[str, Any] = {}
    for position, argument in zip(defaults, arguments):
        key, _, value = argument.rpartition("=")
        key = key.strip().lower() or position
        if key not in defaults:
            raise InputError(f"{signature} has no argument {quoted(key)}")
        if key in given:
            raise InputError(f"{signature} was given {key} twice")
        given[key] = parse_constant(value, infinite=key in FAMILIES[name].unbounded)
    bound: dict[str, Any] = defaults | given
    if missing := [key for key, value in bound.items() if value is None]:
        raise InputError(f"{signature} needs a value for {' and '.join(missing)}")
    return _written_alike([fmpq(value) if isinstance(value, int) else value for value in bound.values()])


def _written_alike(arguments: list[Expression]) -> tuple[Expression, ...]:
    """Equal arguments get one form, a rational if they have one. Only that shows the checker that they are equal."""
    forms = sorted(arguments, key=lambda argument: not isinstance(argument, fmpq))
    return tuple(next(form for form in forms if plainly_equal(form, argument)) for argument in arguments)
