"""The one reader of tables: every file and every array that a command takes comes through `read_table`."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from verify import limits
from verify.errors import InputError
from verify.exact.arrays import ExactArray, compact
from verify.exact.cells import Cells, decimal_ratio, exact_array, own_ratio, text_ratio
from verify.inputs.arrays import INTEGERS, array_grid, as_doubles, load_npy, with_labels
from verify.inputs.columns import default_label, listed_columns, reason_to_skip, refuse_labels
from verify.inputs.grid import Grid, find_grid, is_blank
from verify.inputs.numbers import Exact, exact_number, is_float, is_number, parse_number, precision
from verify.inputs.source import Source, TableFormat, decode
from verify.inputs.table import Table
from verify.inputs.text import PLAIN_DECIMAL, SAVETXT, decimal_mark, text_grid

Holds = Literal["vectors", "labelled vectors", "numbers"]

_SWAPPED_MARKS = str.maketrans(",.", ".,")


def read_table(source: Source, how: TableFormat, holds: Holds = "vectors") -> Table:
    """The labels of labelled vectors come last."""
    try:
        grid, delimiter, read = _load(source, how)
        limits.require_at_most(grid.cells.size, limits.TABLE_CELLS, "the number of cells")
        chosen, skipped = _choose_columns(grid, how, holds if source.labels is None else "vectors")
        if source.labels is not None:
            labels, mark, _ = _load(source.labels, TableFormat(decimal=how.decimal))
            vectors = _on_its_own(grid, chosen, delimiter, how)
            chosen.append(grid.cells.shape[1])
            grid, delimiter = with_labels(vectors, _on_its_own(labels, [0], mark, how)), None
        columns, names = [grid.columns[j] for j in chosen], grid.names and [grid.names[j] for j in chosen]
        read["skipped"] = ["text above the table", *skipped] if grid.above else skipped
        read["label_column"] = columns[-1] if holds == "labelled vectors" else None
        cells = grid.cells if chosen == list(range(grid.cells.shape[1])) else grid.cells.take(chosen, axis=1)
        table = Table(source.name, Cells(cells), grid.lines, columns, how.transpose, names, read=read)
        table = replace(table, written=table.numbers.raw, mpmath_bits=source.mpmath_bits)
        if delimiter is not None and grid.cells.dtype == object:
            return _from_text(table, how, delimiter, plain=isinstance(grid.lines, range))
        if "sheet" in read and how.decimal is None:  # a number that is stored as text was typed in some locale
            decimal_mark([cell for cell in table.numbers.raw.flat if isinstance(cell, str) and is_number(cell)], ";")
        if how.decimal == "comma" and source.labels is None:
            table = replace(table, numbers=Cells(_with_points(cells)))
        return _from_values(table, how)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None


def _load(source: Source, how: TableFormat) -> tuple[Grid, str | None, dict[str, Any]]:
    """The cells, the mark between them if they were text, and the sheet if there is one."""
    content = source.content if source.is_file else b""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from verify.inputs.workbooks import read_sheet  # its libraries are slow to import

        rows, sheet = read_sheet(content, how.sheet)
        rows = [row if line >= (how.skip or 0) else [] for line, row in enumerate(rows)]
        return find_grid(rows, how.header, how.transpose), None, {"sheet": sheet}
    if how.sheet is not None:
        raise InputError("--sheet is for workbooks, and this is not one")
    if source.is_file and not content.startswith(b"\x93NUMPY"):
        return *text_grid(decode(content), how), {}
    if how.header or how.skip:
        raise InputError("an array has no header and no lines above it; leave out --header and --skip")
    return array_grid(load_npy(content) if content else source.content, how.transpose), None, {}


def _choose_columns(grid: Grid, how: TableFormat, holds: Holds) -> tuple[list[int], list[str]]:
    """The columns to read, and why each other one was left out unasked."""
    label = [] if how.label is None else listed_columns(grid, [how.label], "--label")
    chosen = list(range(grid.cells.shape[1]))
    skipped: dict[int, str] = {}
    if how.columns is not None:
        chosen = listed_columns(grid, how.columns, "--columns")
    elif not grid.is_array:
        fewest_rows = 2 if how.transpose else 4  # transposed, a short header 0,1,2 is a column that counts the rows
        for j in chosen:
            reason = None if j in label else reason_to_skip(grid, j, j == len(skipped), holds != "numbers", fewest_rows)
            if reason:
                skipped[j] = reason
        chosen = [j for j in chosen if j not in skipped]
        if holds == "vectors":
            refuse_labels(grid, chosen)
    if holds == "labelled vectors":
        label = label or [default_label(grid, chosen)]
        chosen = [j for j in chosen if j not in label] + label
        if len(label) > 1 or len(chosen) < 2:
            raise InputError("each row needs a vector X and one label Y")
    if not chosen:
        raise InputError("there are no numbers in it but an index; --columns says which columns to read")
    return chosen, list(skipped.values())


def _is_from_savetxt(texts: np.ndarray[Any, Any]) -> bool:
    return all(map(re.compile(rf"\s*{SAVETXT}\s*").fullmatch, texts.flat))


def _with_points(cells: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """For text with decimal commas. A point in it becomes a comma, which no number has."""
    if cells.dtype.kind not in "OU":
        return cells
    swapped = (cell.translate(_SWAPPED_MARKS) if isinstance(cell, str) else cell for cell in cells.flat)
    return np.fromiter(swapped, dtype=object).reshape(cells.shape)


def _on_its_own(grid: Grid, chosen: list[int], delimiter: str | None, how: TableFormat) -> Grid:
    """With the floats and the decimal mark of its own file settled, so that it can be joined to another."""
    if grid.cells.dtype != object:
        return grid
    cells = grid.cells.copy()
    used = cells[:, chosen]
    if delimiter is not None and _is_from_savetxt(used):
        cells[:, chosen] = used.astype(float)
    elif (how.decimal or (delimiter and decimal_mark(used.ravel().tolist(), delimiter))) == "comma":
        cells[:, chosen] = _with_points(used)
    return grid._replace(cells=cells)


def _from_text(table: Table, how: TableFormat, delimiter: str, plain: bool) -> Table:
    """`plain` says that every cell is known to be a plain decimal."""
    texts = table.numbers.raw
    if _is_from_savetxt(texts):
        doubles = texts.astype(float)
        return _from_values(replace(table, numbers=Cells(doubles), written=doubles), how)
    if plain and how.decimal is None and delimiter != ";":
        return replace(table, numbers=Cells(texts, text_ratio))
    commas = (how.decimal or decimal_mark(texts.ravel().tolist(), delimiter)) == "comma"
    texts = _with_points(texts) if commas else texts
    table = replace(table, numbers=Cells(texts, text_ratio), read=table.read | {"decimal_commas": commas})
    if all(map(re.compile(PLAIN_DECIMAL).fullmatch, texts.flat)):
        return table
    return replace(table, numbers=Cells(_converted(table, parse_number)))


def _from_values(table: Table, how: TableFormat) -> Table:
    cells, floats = table.numbers.raw, how.floats or "decimal"
    if cells.dtype.kind == "i":
        return table
    if cells.dtype.kind == "f":
        return _from_floats(table, cells, floats)
    if cells.dtype.kind == "u":
        return replace(table, numbers=Cells(compact(cells)))
    if set(map(type, cells.flat)) <= INTEGERS:
        return replace(table, numbers=Cells(exact_array(list(map(int, cells.flat)), cells.shape)))
    doubles = as_doubles(cells, binary=floats == "binary")
    if doubles is not None:
        return _from_floats(table, doubles, floats)
    numbers = _converted(table, partial(exact_number, binary=floats == "binary", mpmath_bits=table.mpmath_bits))
    given = {divmod(k, cells.shape[1]): cell for k, cell in enumerate(cells.flat) if is_float(cell)}
    too_large = [
        place for place, cell in given.items() if abs(numbers[place]) >= 2 ** precision(cell, table.mpmath_bits)
    ]
    return replace(table, numbers=Cells(numbers), too_large=too_large, floats=floats if given else None)


def _from_floats(table: Table, cells: np.ndarray[Any, Any], floats: str) -> Table:
    sizes = np.abs(cells)
    largest = sizes.max()
    if not np.isfinite(largest):
        row, column = np.argwhere(~np.isfinite(cells))[0]
        raise _bad_cell(table, row, column, f"{cells[row, column]} is not a finite number")
    if largest < 2 ** min(precision(largest), 53) and (cells == np.rint(cells)).all():
        return replace(table, numbers=Cells(cells.astype(np.int64)), floats=floats)
    too_large = [(row, column) for row, column in np.argwhere(sizes >= 2.0 ** precision(largest)).tolist()]
    convert = own_ratio if floats == "binary" else decimal_ratio
    return replace(table, numbers=Cells(cells, convert), too_large=too_large, floats=floats)


def _converted(table: Table, convert: Callable[[Any], Exact]) -> ExactArray:
    cells, numbers = table.numbers.raw, []
    try:
        for cell in cells.flat:
            if isinstance(cell, InputError):
                raise cell
            numbers.append(convert(cell))
    except InputError as error:
        cause = "the cell is empty" if isinstance(cell, str) and is_blank(cell) else str(error)
        row, column = divmod(len(numbers), cells.shape[1])
        raise _bad_cell(table, row, column, cause) from None
    return exact_array(numbers, cells.shape)


def _bad_cell(table: Table, row: int, column: int, cause: str) -> InputError:
    hint = "; --header, --skip and --columns leave out what is not data" if row == 0 else ""
    return InputError(f"{table.place(row, column)}: {cause}{hint}")
