"""Values in a few words, for any reader; and a result as a notebook shows it."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from verify.values import RATIONAL_TEXT, to_decimal

MARKS = {"proved": "✓", "checked": "○", "assumed": "□", "undecided": "?", "refuted": "✗"}
# A longer rational is shown as a decimal, and a longer list is cut short.
SHORT, LISTED = 32, 25
# These are readable on a light and on a dark page.
_COLOURS = {
    "proved": "#1a9663",
    "checked": "#3b82d6",
    "assumed": "#7d8491",
    "undecided": "#b87d0a",
    "refuted": "#e0483b",
}


def show(value: Any, *, nested: bool = False) -> str:
    """The exact value where it is short, with a decimal beside a fraction.

    >>> show(None), show(True), show("1/4"), show("11/500000000000000")
    ('none', 'yes', '1/4 ≈ 0.25', '2.2e-14')
    """
    if isinstance(value, Mapping):
        inside = ", ".join(f"{key}={show(entry, nested=True)}" for key, entry in value.items() if entry is not None)
        return f"{{{inside}}}" if nested else inside
    if isinstance(value, list):
        return "[" + ", ".join(show(entry, nested=True) for entry in first_few(value)) + "]"
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and RATIONAL_TEXT.fullmatch(value):
        return _show_rational(value, nested)
    return printable(str(value))


def first_few(entries: list[Any]) -> list[Any]:
    # A list that `plain` has cut short ends in a count, which is one more entry.
    return entries if len(entries) <= LISTED + 1 else [*entries[:12], f"… {len(entries) - 12:,} more"]


def _show_rational(text: str, nested: bool) -> str:
    approximate = f"≈ {to_decimal(text, 6):g}"
    has_many_places = re.fullmatch(r"-?[0-9]{11,30}/[0-9]{1,41}|-?[0-9]{1,10}/[0-9]{1,30}0{10}", text)
    is_decimal = has_many_places and 10**40 % int(text.split("/")[1]) == 0
    if is_decimal and (len(text) <= SHORT or not nested):
        return f"{to_decimal(text, 60):g}"  # such as a tolerance, or an end of an enclosure
    if len(text) > SHORT:
        return approximate if nested else f"{approximate} ({len(text):,} characters exactly)"
    return text if nested or "/" not in text else f"{text} {approximate}"


def brief(value: Any) -> str:
    """For a cell of a table: a long rational to four digits."""
    if isinstance(value, str) and len(value) > 9 and RATIONAL_TEXT.fullmatch(value):
        return f"≈{to_decimal(value, 4):g}"
    return show(value, nested=True).replace("≈ ", "≈")


def printable(text: str) -> str:
    """A user's text with no control characters, and no number too long to read."""

    def readable(number: re.Match[str]) -> str:
        return number[0] if len(number[0]) < 80 else f"≈{to_decimal(number[0], 6):g}"

    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", re.sub(r"[0-9]+(/[1-9][0-9]*)?", readable, text))


def shortened(text: str, length: int) -> str:
    text = printable(text)
    return text if len(text) <= length else text[: length - 1] + "…"


def result_html(
    name: str,
    verdict: str,
    scope: str,
    values: Mapping[str, Any],
    claims: Sequence[Mapping[str, Any]],
    notes: Sequence[str],
) -> str:
    """The `claims` are as JSON holds them. All text is escaped, since some of it comes from users' files."""

    def badge(of: str) -> str:
        return f'<b style="color:{_COLOURS[of]};white-space:nowrap">{MARKS[of]} {of}</b>'

    def row(left: str, right: str) -> str:
        style = 'style="text-align:left;vertical-align:top"'
        return f"<tr><td {style}>{left}</td><td {style}>{right}</td></tr>"

    rows = [row(f"<code>{escape(key)}</code>", escape(show(value))) for key, value in values.items()]
    for claim in claims:
        sentences = f"{escape(claim['says'])}<br><small>{escape(printable(claim['scope']))}</small>"
        rows.append(row(badge(claim["verdict"]), sentences))
    heading = f"<p><b>{escape(name)}</b> {badge(verdict)} {escape(printable(scope))}</p>"
    remarks = "".join(f"<p><small>{escape(note)}</small></p>" for note in notes)
    return f"<div>{heading}<table>{''.join(rows)}</table>{remarks}</div>"
