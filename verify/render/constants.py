"""Proposition 4.7's constants for one law and order, as the report's table with its plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from markupsafe import Markup

from verify.results import Result
from verify.statements.declaring import dimension_table

_DIGITS = 5
_SMALLEST_PLAIN = Decimal("0.001")


@dataclass(frozen=True)
class Row:
    """The best constant lies between `lower` and `upper`."""

    dim: int
    lower: Markup
    upper: Markup
    dimension_free: Markup
    paper: Markup


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[Row]
    plot: Markup


def _number(text: str, rounding: str | None = None) -> Markup:
    """
    >>> print(_number("2/3", ROUND_FLOOR), _number("2/3", ROUND_CEILING), _number("1/4000"), _number("20"))
    0.66666 0.66667 2.5×10<sup>−4</sup> 20
    """
    number = dimension_table.as_decimal(text, _DIGITS, rounding)
    if number >= _SMALLEST_PLAIN:
        return Markup("{:f}").format(number)
    mantissa, _, exponent = f"{number:e}".partition("e")
    return Markup("{}×10<sup>{}</sup>").format(mantissa, exponent.replace("-", "−"))


def table(results: Sequence[Result], plot: str) -> Table:
    """The bounds are rounded outwards, so that they stay bounds."""
    rows = [
        Row(
            dim,
            lower=_number(values["sharp_lower"], ROUND_FLOOR),
            upper=_number(values["sharp_upper"], ROUND_CEILING),
            dimension_free=_number(values["dimension_free_constant"], ROUND_FLOOR),
            paper=_number(values["paper_constant"]),
        )
        for result in results
        for dim, values in dimension_table.entries(result)
    ]
    return Table(dimension_table.title(results[0]), rows, Markup(plot))
