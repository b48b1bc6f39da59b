"""Text tables: splitting lines into cells, and deciding what a comma inside a number means."""

import csv
import io
import re
from collections.abc import Collection
from itertools import islice

import numpy as np

from verify import limits
from verify.errors import InputError, quoted
from verify.inputs.grid import Grid, find_grid, is_text
from verify.inputs.source import TableFormat

SAVETXT = r"-?+[0-9]\.[0-9]{18}e[+-](?:[0-2]?[0-9]{2}|3[01][0-9]|32[0-4])"  # in the range of doubles
_INTEGER = r"-?+[0-9]{1,18}+"
# Its groups are not possessive, since Python before 3.11.5 would then match "1e".
PLAIN_DECIMAL = r"-?+[0-9]{1,40}+(?:\.[0-9]{1,40}+)?(?:[eE][+-]?+[0-9]{1,3}+)?"
# Not a column named #, nor what a spreadsheet shows in place of a value: ####, #N/A, #¡VALOR! and the like.
_COMMENT = re.compile(r"```| *#(?![,;\t]|#+[,;\t].*[0-9]|([A-Z/0]{2,}|[^\s,;a-z#!?]{2,}[!?])([,;\s]|$))")
_FIRST_LINES, _LONG_TEXT = 60, 100_000


def text_grid(text: str, how: TableFormat) -> tuple[Grid, str]:
    """The table, and the mark between its cells."""
    if "\0" in text:
        raise InputError("it is not UTF-8 text (is it UTF-16, or binary?); save it as CSV UTF-8, .xlsx or .npy")
    text = io.StringIO(text, newline=None).read() if "\r" in text else text
    lines = text.split("\n")
    lines[: how.skip or 0] = [""] * min(how.skip or 0, len(lines))
    marked = lines[: text.count("\n", 0, max(text.rfind("#"), text.rfind("`"), 0)) + 1]
    comments = {number: line for number, line in enumerate(marked, 1) if _COMMENT.match(line)}
    for number in comments:
        lines[number - 1] = ""
    last = [re.sub(r'"[^"]*"', "", line) for line in lines[-200:] if line.strip()][-2:] or [text]
    marks = ";\t" if how.decimal == "comma" and '"' not in text.split("\n", 1)[-1] else ";\t,"
    delimiter = next((mark for mark in marks if mark in last[-1] and (mark in last[0] or mark == ",")), " ")
    if how.decimal is None and re.fullmatch(r"[^;]*,[^;]*;\s*", last[-1]):
        raise InputError("its rows end in a semicolon, so its commas may separate cells; remove it, or use --decimal")
    quick = _long_grid(lines, delimiter, how.header) if len(text) > _LONG_TEXT and not how.transpose else None
    grid = quick or find_grid(_split(lines, delimiter), how.header, how.transpose)
    return grid if how.transpose else _with_comments(grid, comments, how.header), delimiter


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.NUMBER_DIGITS))
    tidy = (" ".join(line.split()) for line in lines) if delimiter == " " else lines
    reader = csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise InputError(f"row {reader.line_num}: {error}") from None
    # R's write.table quotes the names of rows and of columns, and gives the former no header cell.
    first, second = [*islice((number for number, row in enumerate(rows) if row), 2), -1, -1][:2]
    if len(rows[first]) == len(rows[second]) - 1 and lines[first][:1] == lines[second][:1] == '"':
        rows[first].insert(0, "")
    elif len(rows[first]) > 1 and re.fullmatch(r'"[0-9]+"[^"]+', lines[first]):
        rows[first][0] = f"row name {rows[first][0]}"
    return rows


def _long_grid(lines: list[str], delimiter: str, header: bool | None) -> Grid | None:
    """The quick way, for rows of plain numbers as a program writes them. The first lines show where those start."""
    try:
        start = find_grid(_split(lines[:_FIRST_LINES], delimiter), header)
    except InputError:
        return None
    body, width = "\n".join(lines[start.lines[0] - 1 :]).rstrip("\n") + "\n", start.cells.shape[1]
    for number, dtype in ((_INTEGER, np.int64), (SAVETXT, np.float64), (PLAIN_DECIMAL, None)):
        if re.fullmatch(rf"(?:{number}(?:{delimiter}{number}){{{width - 1}}}\n)*+", body):
            if dtype is None:
                cells = np.array(body.replace(delimiter, " ").split(), dtype=object).reshape(-1, width)
            else:
                cells = np.loadtxt(lines[start.lines[0] - 1 :], dtype=dtype, delimiter=delimiter, ndmin=2)
            return start._replace(cells=cells, lines=range(start.lines[0], start.lines[0] + len(cells)))
    return None


def _with_comments(grid: Grid, comments: dict[int, str], header: bool | None) -> Grid:
    """numpy writes its header as a comment."""
    above = {number: line.strip("# ") for number, line in comments.items() if number < grid.lines[0]}
    split = {
        number: re.split(r" *[,;\t] *" if set(line) & set(",;\t") else " +", line) for number, line in above.items()
    }
    headers = [number for number, names in split.items() if len(names) == grid.cells.shape[1] and is_text(names)]
    if headers and grid.names is None and header is None:
        if len(headers) > 1 and grid.cells.shape[1] > 1:
            raise InputError(f"rows {headers[0]} and {headers[1]} may both be the header; use --skip or --no-header")
        del above[headers[0]]
        grid = grid._replace(names=split[headers[0]])
    return grid._replace(above=" ".join([grid.above, *above.values()]).strip())


def decimal_mark(cells: Collection[str], delimiter: str) -> str:
    """A mark that may separate thousands is never guessed at."""
    with_comma, with_point = [cell for cell in cells if "," in cell], [cell for cell in cells if "." in cell]
    unusual, marked = (".", with_point) if delimiter == ";" else (",", with_comma)
    grouped = re.compile(rf"\s*[+-]?[1-9][0-9]{{0,2}}(\{unusual}[0-9]{{3}})+\s*")
    if (with_comma and with_point) or (marked and all(map(grouped.fullmatch, marked))):
        raise InputError(f"{quoted(marked[0])} may have separated thousands; remove them, or else give --decimal")
    return "comma" if with_comma else "point"
