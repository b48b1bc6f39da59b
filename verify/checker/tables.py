"""Reading a tall table quickly. A list of short numbers is matched at once; any other goes to the strict reader."""

import re
from collections.abc import Sequence
from math import gcd, lcm

from flint import fmpq

from .fields import Json, listing, rational, require

# Python converts this many digits to an integer under any setting.
SHORT_NUMBER = "-?[0-9]{1,600}(?:/[1-9][0-9]{0,599})?"
SHORT_NUMBERS = re.compile(f"{SHORT_NUMBER}(?:,{SHORT_NUMBER})*")
BLOCK = 1_000  # numbers matched at a time


def as_short_text(value: Json) -> str:
    """The entries joined by commas if this is a list of short numbers, and else nothing."""
    if not isinstance(value, list) or set(map(type, value)) != {str}:
        return ""
    text = ",".join(value)
    return text if text.count(",") == len(value) - 1 and SHORT_NUMBERS.fullmatch(text) else ""


def fractions(short_numbers: list[str]) -> list[tuple[int, int]]:
    parts = [number.partition("/") for number in short_numbers]
    return [(int(numerator), int(denominator or 1)) for numerator, _, denominator in parts]


def read_cleared_row(value: Json) -> tuple[Sequence[int], int]:
    """The row times the least integer that makes it integral, and that integer."""
    text = as_short_text(value)
    if text and "/" not in text:
        return tuple(map(int, value)), 1
    entries = fractions(value) if text else [(int(entry.p), int(entry.q)) for entry in listing(value, rational)]
    scale = lcm(*[denominator for _, denominator in entries])
    integers = [numerator * (scale // denominator) for numerator, denominator in entries]
    common = gcd(scale, *integers)  # above 1 only if a fraction was not in lowest terms
    return tuple(integers if common == 1 else [entry // common for entry in integers]), scale // common


def read_cleared_rows(value: Json) -> tuple[list[Sequence[int]], list[int]]:
    read = listing(value, read_cleared_row)
    rows = [row for row, _ in read]
    require(len(rows) > 0 and len(rows[0]) > 0, "the design is empty")
    require(len(set(map(len, rows))) == 1, "the rows differ in length")
    return rows, [scale for _, scale in read]


def read_rationals(value: Json, length: int) -> list[fmpq]:
    entries = listing(value, lambda entry: entry, length)
    numbers: list[fmpq] = []
    for start in range(0, length, BLOCK):
        block = entries[start : start + BLOCK]
        numbers += [fmpq(*entry) for entry in fractions(block)] if as_short_text(block) else map(rational, block)
    return numbers
