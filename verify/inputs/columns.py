"""Which columns hold the vectors, and which the labels. Where that is open, the user is asked."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from verify.errors import InputError, quoted
from verify.inputs.grid import Grid, is_blank, is_value, is_word, texts_of

_UNNAMED = re.compile(r"|unnamed: ?0(\.\d+)?|\.\.\.1")
_INDEX = re.compile(r"(.*[_ .])?(id|idx|index)|level_0|#")
_PERHAPS_INDEX = re.compile(
    r"(.*[_ .])?(no|nr|num|number|row|sample|run|trial|obs|name|key|subject|user)\.?(id)?|id_.*"
)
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


def _row_numbers(cells: Any) -> list[float]:
    """The cells in rising order if all are distinct whole numbers, none negative; and else nothing."""
    with suppress(ValueError, TypeError, OverflowError):
        numbers = np.sort(np.asarray(cells, dtype=float))
        if numbers[0] >= 0 and (numbers == np.floor(numbers)).all() and (numbers[1:] > numbers[:-1]).all():
            return numbers.tolist()
    return []


def reason_to_skip(grid: Grid, column: int, is_first: bool, of_vectors: bool, fewest_rows: int) -> str | None:
    """Why a column cannot be data, if it cannot. Among vectors, a first column that counts the rows is in doubt."""
    cells, name = grid.cells[:, column], grid.names[column].lower() if grid.names else None
    if name is not None and re.fullmatch(r"(?i)total|sum|mean|average", str(cells[-1]).strip()):
        raise InputError(f"its last row may be a {cells[-1]}; delete that, or list the columns to read with --columns")
    unnamed = name is not None and _UNNAMED.fullmatch(name)
    if unnamed and is_first and all(text.isdecimal() or not is_value(text) for text in texts_of(cells)):
        return "index column"
    named_so = name and (_INDEX.fullmatch(name) or _PERHAPS_INDEX.fullmatch(name))
    # A letter such as T, or words with digits such as EUR 12, may be meant as numbers.
    remarks = (is_word(cell) and (named_so or re.fullmatch(r"\D{2,}", cell)) for cell in cells if not is_blank(cell))
    if name and len(cells) > 1 and not all(map(is_blank, cells)) and all(remarks):
        return f"text column {quoted(name)}"
    numbers = _row_numbers(cells) if named_so or is_first else []
    consecutive = bool(numbers) and numbers[-1] - numbers[0] == len(numbers) - 1
    is_index = name and _INDEX.fullmatch(name)
    if is_index and consecutive and (is_first or name == "id"):
        return "index column"
    counts_rows = consecutive and numbers[0] <= 1 and len(numbers) >= fewest_rows and name not in ("x0", "x1")
    named_by_r = (grid.names or [])[: column + 1] == ["", "X"]  # the row names of a file that R saved twice
    if (
        unnamed
        or is_index
        or (of_vectors and grid.cells.shape[1] > 1 and numbers and (named_so or named_by_r or counts_rows))
    ):
        raise InputError(f"column {grid.columns[column]} may be an index or data; list those to read with --columns")
    return None


def default_label(grid: Grid, chosen: list[int]) -> int:
    """The column named y, or else the last one of the file."""
    names, last = [name.lower() for name in grid.names or []], grid.cells.shape[1] - 1
    named_y = [j for j, name in enumerate(grid.names or []) if name == "y"] or [
        j for j, n in enumerate(names) if n == "y"
    ]
    if len(named_y) == 1 and (named_y[0] == last or not {"x", "z"} & set(names)):
        return named_y[0]
    if named_y:
        cause = "several columns are named y" if len(named_y) > 1 else "y may be a coordinate"
    elif chosen[-1:] != [last] or (grid.names is None and len(grid.columns) > last + 1):
        cause = "no column is named y, and the last column is empty, or is not read as numbers"
    elif any(map(_LABEL.fullmatch, names[:last] + re.findall(r"\w+", grid.above.lower()))):
        cause = "the header or the text above the table may name another column than the last"
    else:
        return last
    raise InputError(f"the labels are in doubt: {cause}; choose their column with --label")


def refuse_labels(grid: Grid, chosen: list[int]) -> None:
    """For a design. A column that is named as labels are would pass for one more coordinate; y beside x is one."""
    names = {j: grid.names[j].lower() for j in chosen} if grid.names else {}
    for j, name in names.items():
        if _LABEL.fullmatch(name) and len(names) > 1 and not (name == "y" and {"x", "z"} & set(names.values())):
            raise InputError(
                f"column {grid.columns[j]} is named {quoted(name)}, and may hold labels or coordinates; "
                "list the coordinates with --columns"
            )
