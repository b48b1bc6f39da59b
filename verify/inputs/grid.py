"""A rectangle of cells, and telling its header and title from its rows."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from verify import limits
from verify.errors import InputError, quoted
from verify.inputs.numbers import is_float, is_number

_MISSING = re.compile(r"[+-]?(nan|na|n/a|null|none|inf|infinity|true|false|yes)|#[^ ]+", re.IGNORECASE)
# Such as sqrt(2), pi/2 and the mistyped l2.5.
_FORMULA = re.compile(r"(?i)e|(?=.*[\dpπt])(sqrt|exp|log|ln|sin|cos|tan|tau|ph?i|[πeijlo]|[\W\d])++|\w+\([\W\d]+\)")


class Grid(NamedTuple):
    """`lines` and `columns` count from 1; `columns` includes an empty right margin. `above` was passed over."""

    cells: np.ndarray[Any, Any]
    lines: Sequence[int]
    columns: Sequence[int]
    names: list[str] | None = None
    above: str = ""
    is_array: bool = False


def is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else cell is None or (is_float(cell) and cell != cell)


def is_value(cell: Any) -> bool:
    """Whether a cell is a number, or stands where one is missing."""
    return not isinstance(cell, str) or is_number(cell.replace(",", ".")) or bool(_MISSING.fullmatch(cell.strip()))


def is_word(cell: Any) -> bool:
    return not is_value(cell) and cell.strip()[:1].isalpha() and not _FORMULA.fullmatch(cell.strip())


def is_text(cells: Iterable[Any]) -> bool:
    return any(map(is_word, cells)) and not any(map(is_value, cells))


def texts_of(cells: Iterable[Any]) -> list[str]:
    return [str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip() for cell in cells]


def find_grid(rows: list[list[Any]], header: bool | None, transpose: bool = False) -> Grid:
    """`rows` has one for each line of the file. `header` is the user's word on the first row below any title."""
    length = max(map(len, rows), default=0)
    limits.require_at_most(len(rows) * length, limits.TABLE_CELLS, "the number of cells")
    cells = np.array([row + [""] * (length - len(row)) for row in rows], dtype=object)
    cells = cells.T if transpose else cells
    lines = [line for line, row in enumerate(cells.tolist()) if not all(map(is_blank, row))]
    texts = list(takewhile(lambda line: is_text(cells[line]), lines))
    if len(texts) == len(lines):
        raise InputError("there are no numbers in it")
    *counts, width = (sum(not is_blank(cell) for cell in cells[line]) for line in lines[: len(texts) + 1])
    # The last row of words is the header, unless it is a single cell above a wider table.
    titles = texts if counts[-1:] == [1] and width > 2 else texts[:-1]
    for line, count in zip(titles, counts):
        if count > 1 and count in (width - 1, width):
            raise InputError(f"row {line + 1} and the next may both be the header; pass over one or both with --skip")
    lines = lines[len(titles) :]
    used = [j for j, column in enumerate(cells[lines].T) if not all(map(is_blank, column))]
    body, names = cells[lines, used[0] : used[-1] + 1], None
    if header or (header is None and (titles != texts or _has_pandas_header(body[:20], lines[0] + 1))):
        names, body, lines = texts_of(body[0]), body[1:], lines[1:]
    if not lines or (names and not names[-1]):
        raise InputError("the header does not match its rows; use --skip with --columns, or else --decimal")
    above = " ".join(cells[titles].flat).strip()
    return Grid(body, [line + 1 for line in lines], range(used[0] + 1, cells.shape[1] + 1), names, above)


def _has_pandas_header(rows: np.ndarray[Any, Any], line: int) -> bool:
    """pandas numbers its columns from 0, and starts again in a second frame that is joined on."""
    first, *below = map(texts_of, rows)
    numbers = [int(text) for text in first if text.isdecimal() and len(text) < 9]
    restart = numbers.index(0, 1) if 0 in numbers[1:] else len(numbers)
    numbered = bool(below and numbers) and numbers == [*range(restart), *range(len(numbers) - restart)]
    if len(numbers) < len(first):  # it may have an empty cell above the index, and a column y
        return numbered and len(numbers) + (first[0] == "") + ("y" in first or "Y" in first) == len(first)
    above_decimals = len(below) > 2 and all("." in text for row in below for text in row)
    if (numbered and 1 in numbers) or (above_decimals and len(numbers) > 1 and numbers == sorted(set(numbers))):
        shown = quoted(",".join(first))
        raise InputError(f"row {line}, {shown}, may be a header or a vector; say which with --header or --no-header")
    return False
