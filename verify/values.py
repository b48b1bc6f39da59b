"""Values as results and certificates hold them.

A mathematical value (`fmpz`, `fmpq`, `Fraction`) becomes a string of any length; a count or index (`int`) stays a
number. Writing digits can cost more than computing them, so the text is made only when it is first read.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

RATIONAL_TEXT = re.compile(r"-?[0-9]+(/[0-9]+)?")


@dataclass(frozen=True)
class Lazy:
    """A list whose entries are `convert(item)`, made when they are read. With `is_text` they are plain already."""

    items: Sequence[Any]
    convert: Callable[[Any], Any]
    is_text: bool = False


def fraction_text(value: Fraction | int) -> str:
    # Decimal has no limit of 4,300 digits, and str(int) has.
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"


def to_decimal(value: Any, digits: int, power: int = 1) -> Decimal:
    """A rational of any length, or its text, to a power and to some significant digits. For reading only.

    >>> f"{to_decimal('1/3' + '0' * 5000, 6):g}"
    '3.33333e-5001'
    """
    kept = digits + 40
    context = Context(prec=kept, Emin=MIN_EMIN, Emax=MAX_EMAX)

    def leading_digits(integer: Any) -> Decimal:
        if isinstance(integer, str):
            return Decimal(f"{integer[:kept]}e{max(len(integer) - kept, 0)}")
        dropped = max(integer.bit_length() - 4 * kept, 0)
        return context.multiply(int(integer >> dropped), context.power(2, dropped))

    above, below = [*value.split("/"), "1"][:2] if isinstance(value, str) else (value.numerator, value.denominator)
    quotient = context.power(context.divide(leading_digits(above), leading_digits(below)), power)
    context.prec = digits
    return context.plus(quotient)


def scientific(value: Any, digits: int = 15) -> str:
    """An approximate number as results give it: always with an exponent, so that it cannot pass for exact.

    >>> scientific(Fraction(-2, 3), 4)
    '-6.667e-1'
    """
    context = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return f"{to_decimal(value, digits).normalize(context):e}"


def plain(value: Any, most: int | None = None) -> Any:
    """`value` as JSON holds it. With `most`, longer lists are cut short and end in a count of the rest.

    >>> plain({"rank": 2, "weights": [Fraction(-3, 7), Fraction(2)]})
    {'rank': 2, 'weights': ['-3/7', '2']}
    """
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Values):
        value = value.raw
    if isinstance(value, Mapping):
        return {key: plain(entry, most) for key, entry in value.items()}
    if isinstance(value, Lazy | list | tuple | range):
        items = value.items if isinstance(value, Lazy) else value
        kept = items[:most]
        entries = list(map(value.convert, kept) if isinstance(value, Lazy) else kept)
        if not (isinstance(value, Lazy) and value.is_text):
            entries = [plain(entry, most) for entry in entries]
        return entries if len(kept) == len(items) else [*entries, f"… {len(items) - len(kept):,} more"]
    return fraction_text(value) if isinstance(value, Fraction) else str(value)


def as_fractions(value: Any) -> Any:
    """A plain value with each of its rational strings turned into a `Fraction`."""
    if isinstance(value, Mapping):
        return {key: as_fractions(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [as_fractions(entry) for entry in value]
    if isinstance(value, str) and RATIONAL_TEXT.fullmatch(value):
        return Fraction(*(int(Decimal(part)) for part in value.split("/")))
    return value


class Values(Mapping[str, Any]):
    """A read-only dictionary of plain values."""

    def __init__(self, raw: Mapping[str, Any]) -> None:
        self.raw = dict(raw)
        self._text: dict[str, Any] = {}

    def __getitem__(self, key: str) -> Any:
        if key not in self._text:
            self._text[key] = plain(self.raw[key])
        return self._text[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.raw)

    def __len__(self) -> int:
        return len(self.raw)

    def __repr__(self) -> str:
        return repr(plain(self, most=8))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (plain(self),)
