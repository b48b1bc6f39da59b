"""Values and claims in a few words, for the terminal and the report."""

import re
from collections.abc import Mapping
from typing import Any

from verify.results import Claim
from verify.values import RATIONAL_TEXT, to_decimal

SHORT = 32
MARKS = {"proved": "✓", "checked": "○", "assumed": "□", "undecided": "?", "refuted": "✗"}
MEANINGS = {
    "proved": "True for everything in its scope (most often every tensor, at the listed sizes), by exact computation "
    "and a short written argument.",
    "checked": "True on each listed instance. No more is claimed.",
    "assumed": "Cited from the literature, and beyond finite computation.",
    "undecided": "Time, size or method ran out.",
    "refuted": "False, with an exact witness.",
}
PAPER = "arXiv:2502.05134"
SOURCE_CAVEAT = (
    "These concern a text converted from arXiv's HTML version, so some may be artefacts of that conversion or already "
    "be mended. Each witness is evaluated in exact arithmetic on every run, and each statement is audited as corrected."
)
BEYOND_THE_PAPER = "this project's own, not peer reviewed"


def decimal(text: str, digits: int = 6) -> str:
    return f"{to_decimal(text, digits):g}"


def show(value: Any, *, nested: bool = False) -> str:
    """The exact value where it is short, with a decimal beside a fraction."""
    if isinstance(value, Mapping):
        inside = ", ".join(f"{key}={show(entry, nested=True)}" for key, entry in value.items() if entry is not None)
        return f"{{{inside}}}" if nested else inside
    if isinstance(value, list):
        kept = value if len(value) <= 26 else [*value[:12], f"… {len(value) - 12:,} more"]
        return "[" + ", ".join(show(entry, nested=True) for entry in kept) + "]"
    if not isinstance(value, str):
        return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
    if not RATIONAL_TEXT.fullmatch(value):
        return printable(value)
    if len(value) > SHORT:
        return f"≈ {decimal(value)}" + ("" if nested else f" ({len(value):,} characters exactly)")
    if re.fullmatch(r"-?[0-9]{11,}/[0-9]+", value) and 10**40 % int(value.split("/")[1]) == 0:
        return decimal(value, 60)  # a long terminating decimal, such as an end of an enclosure
    return value if nested or "/" not in value else f"{value} ≈ {decimal(value)}"


def brief(value: Any) -> str:
    """For a cell of a table: a long rational to four digits."""
    is_long = isinstance(value, str) and len(value) > 9 and RATIONAL_TEXT.fullmatch(value)
    return f"≈{decimal(value, 4)}" if is_long else show(value, nested=True).replace("≈ ", "≈")


def printable(text: str) -> str:
    """A user's text with no control characters, and no run of digits too long to read."""
    text = re.sub(r"[0-9]+(/[1-9][0-9]*)?", lambda run: run[0] if len(run[0]) < 80 else f"≈{decimal(run[0])}", text)
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", text)


def equation_numbers(claim: Claim) -> str:
    numbers = claim.equations
    if len(numbers) > 2 and numbers == tuple(range(numbers[0], numbers[-1] + 1)):
        return f"({numbers[0]})–({numbers[-1]})"
    return " ".join(f"({number})" for number in numbers)
