"""Which columns hold the vectors, and which the labels. Where that is open, the user is asked."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from verify.errors import InputError, quoted
from verify.inputs.grid import Grid, is_blank, is_value, is_word, texts_of
from verify.inputs.numbers import is_number, parse_number

_UNNAMED = re.compile(r"|unnamed: ?0(\.\d+)?|\.\.\.1")
_INDEX = re.compile(r"(.*[_ .])?(id|idx|index)|level_0|#")
_PERHAPS_INDEX = re.compile(r"(.*[_ .])?(no|nr|num|number|row|sample|run|trial|obs|name|key)\.?|id_.*|.{3,}id")
_LABEL = re.compile(r"y|labels?|target|output|response")


def listed_columns(grid: Grid, listed: Sequence[str], option: str) -> list[int]:
    """Each entry is a name, a position from 1, or a range of positions such as 2..5 or 2.. to the end."""
    positions, chosen = list(grid.columns[: grid.cells.shape[1]]), []
    for entry in listed:
        found = [j for j, name in enumerate(grid.names or []) if name == entry]
        if match := re.fullmatch(r"([0-9]{1,9})(?:(\.\.|-)([0-9]{0,9}))?", entry):
            first, last = int(match[1]), int(match[3] or positions[-1]) if match[2] else int(match[1])
            by_position = [j for j, position in enumerate(positions) if first <= position <= last]
            if found and by_position and found != by_position:
                raise InputError(f"{option}: {entry} is a name and a position; write the position k as k..k")
            found = found or (by_position if len(by_position) > last - first else [])
        elif len(found) > 1:
            raise InputError(f"{option}: {len(found)} columns are named {quoted(entry)}; give a position")
        if not found:
            raise InputError(f"{option}: {quoted(entry)} is none of the columns {positions[0]} to {positions[-1]}")
        chosen += found
    if len(set(chosen)) < len(chosen):
        raise InputError(f"{option}: a column is listed twice")
    return chosen


def _row_numbers(cells: Iterable[Any]) -> list[int]:
    """The cells in rising order if all are distinct whole numbers, none negative; and else nothing."""
    numbers: set[int] = set()
    for (text,) in (texts_of([cell]) for cell in cells):
        number = parse_number(text) if is_number(text) else -1
        if not isinstance(number, int) or number < 0 or number in numbers:
            return []
        numbers.add(number)
    return sorted(numbers)


def reason_to_skip(grid: Grid, column: int, *, vectors: bool) -> str | None:
    """Why a column cannot be data, if it cannot. In a table of `vectors`, row numbers have no place."""
    cells, name = grid.cells[:, column], grid.names[column].lower() if grid.names else None
    if name is not None:
        if _UNNAMED.fullmatch(name) and (column == 0 or name):
            if all(text.isdecimal() or not is_value(text) for text in texts_of(cells)):
                return "index column"
        elif len(cells) > 1 and not all(map(is_blank, cells)):
            names_rows = _INDEX.fullmatch(name) or _PERHAPS_INDEX.fullmatch(name)
            texts = (cell for cell in cells if not is_blank(cell))
            # Words with digits, such as EUR 12, may be meant as numbers.
            if all(is_word(text) and (names_rows or not re.search(r"\d", text)) for text in texts):
                return f"text column {quoted(name)}"
    numbers = _row_numbers(cells) if name is not None or column == 0 else []
    consecutive = bool(numbers) and numbers[-1] - numbers[0] == len(numbers) - 1
    if name and consecutive and _INDEX.fullmatch(name):
        return "index column"
    named_so = name is not None and (_UNNAMED.fullmatch(name) or _INDEX.fullmatch(name))
    perhaps_named_so = name and numbers and _PERHAPS_INDEX.fullmatch(name)
    counts_rows = column == 0 and consecutive and numbers[0] <= 1 and len(numbers) > 3 and name not in ("x0", "x1")
    if named_so or (vectors and grid.cells.shape[1] > 1 and (perhaps_named_so or counts_rows)):
        raise InputError(f"column {grid.columns[column]} may be an index or data; list those to read with --columns")
    return None


def default_label(grid: Grid, chosen: list[int]) -> int:
    """The column named y, or else the last one of the file."""
    names, last = [name.lower() for name in grid.names or []], grid.cells.shape[1] - 1
    named_y = [j for j, name in enumerate(grid.names or []) if name == "y"] or [
        j for j, n in enumerate(names) if n == "y"
    ]
    if len(named_y) == 1 and (named_y[0] == last or "z" not in names):
        return named_y[0]
    if named_y:
        cause = "several columns are named y" if len(named_y) > 1 else "y may be a coordinate, like z"
    elif chosen[-1:] != [last] or (grid.names is None and len(grid.columns) > last + 1):
        cause = "no column is named y, and the last column is empty, or is not read as numbers"
    elif any(map(_LABEL.fullmatch, names[:last])) or re.search(r"\b[yY]\b", grid.above):
        cause = "the header or the text above the table may name another column than the last"
    else:
        return last
    raise InputError(f"the labels are in doubt: {cause}; choose their column with --label")
