"""The constants of Proposition 4.7 in a list of dimensions, as the rows of a table, as CSV and as LaTeX."""

import re
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

from verify.commands.registry import Export
from verify.errors import InputError
from verify.results import Result
from verify.values import RATIONAL_TEXT, to_decimal

COLUMNS = ("dim", "sharp_lower", "sharp_upper", "paper_constant", "dimension_free_constant")
HEADINGS = ("d", "sharp ≥", "sharp ≤", "C^d", "B")
_LATEX_HEADINGS = ("$d$", "sharp, at least", "sharp, at most", "$C^d$", "$B$")
_LATEX_MARK = "% The constants of Proposition 4.7"
_OUTWARDS = {"sharp_lower": ROUND_FLOOR, "sharp_upper": ROUND_CEILING}
_CSV_DIGITS = 15
_READING_DIGITS = 8


def as_decimal(text: str, digits: int, rounding: str | None = None) -> Decimal:
    """A result's rational, power of a rational, or number with an exponent. The last gains no digit."""
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    if power := re.fullmatch(r"\((.+)\)\^([0-9]+)", text):
        return to_decimal(power[1], digits, int(power[2]))
    if not RATIONAL_TEXT.fullmatch(text):
        return context.create_decimal(text)
    if rounding is None:
        return to_decimal(text, digits).normalize(context)
    above, _, below = text.partition("/")
    return context.divide(Decimal(above), Decimal(below or 1)).normalize(context)


def _cell(key: str, text: str | None, digits: int) -> str:
    if text is None:
        return ""
    number = as_decimal(text, digits, _OUTWARDS.get(key))
    is_short_integer = text.isdigit() and len(text) <= digits
    return text if is_short_integer else f"{number:e}"


def entries(result: Result) -> list[tuple[int, Any]]:
    """Each dimension with its values. One that the time limit cut off is left out."""
    found = result.instances or [{"instance": result.instance, "values": result.values}]
    return [(entry["instance"]["dim"], entry["values"]) for entry in found if "sharp_lower" in entry["values"]]


def is_table(result: Result) -> bool:
    """Whether the result has several instances of the constants that differ only in the dimension."""
    others = [{key: value for key, value in entry["instance"].items() if key != "dim"} for entry in result.instances]
    return bool(others) and bool(entries(result)) and all(other == others[0] for other in others)


def rows(result: Result, digits: int = _READING_DIGITS) -> list[list[str]]:
    """The bounds are rounded outwards, so that they stay bounds."""
    return [[str(dim), *(_cell(key, values[key], digits) for key in COLUMNS[1:])] for dim, values in entries(result)]


def title(result: Result) -> str:
    instance = result.instances[0]["instance"] if result.instances else result.instance
    law = instance.get("law") or instance.get("density") or "the given moments"
    return f"{law}, order {instance['order']}"


def _latex_number(cell: str) -> str:
    mantissa, _, exponent = cell.partition("e")
    if int(exponent or 0) != 0:
        return rf"${mantissa} \times 10^{{{int(exponent)}}}$"
    return f"${mantissa}$" if mantissa else ""


def _latex(result: Result) -> list[str]:
    body = [" & ".join(map(_latex_number, row)) + r" \\" for row in rows(result)]
    heading = " & ".join(_LATEX_HEADINGS) + r" \\"
    comment = f"{_LATEX_MARK} for {' '.join(title(result).split())}"
    return [comment, r"\begin{tabular}{rllll}", heading, r"\hline", *body, r"\end{tabular}"]


def _text(result: Result, suffix: str) -> str | None:
    if not entries(result):
        return None
    lines = _latex(result) if suffix == ".tex" else [",".join(row) for row in (COLUMNS, *rows(result, _CSV_DIGITS))]
    return "\n".join(lines) + "\n"


def _require_dimensions(request: Any) -> None:
    if not isinstance(request.dim, int | tuple):
        raise InputError("a table or a plot needs its dimensions: give --dim a list, such as 1..20")


EXPORT = Export(
    name="a table of this program's constants",
    suffixes=(".csv", ".tex"),
    mark=rf"\A({','.join(COLUMNS)}|{_LATEX_MARK})".encode(),
    text=_text,
    require=_require_dimensions,
    is_table=True,
)
