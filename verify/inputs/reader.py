"""The one reader of tables: every file and every array that a command takes comes through `read_table`."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from verify import limits
from verify.errors import InputError
from verify.exact.arrays import ExactArray
from verify.exact.cells import Cells, exact_array
from verify.inputs.arrays import array_grid, load_npy, with_labels
from verify.inputs.columns import default_label, listed_columns, reason_to_skip
from verify.inputs.grid import Grid, find_grid, is_blank
from verify.inputs.numbers import Exact, exact_number, is_float, is_number, parse_number, precision
from verify.inputs.source import Source, TableFormat, decode
from verify.inputs.table import Table
from verify.inputs.text import SAVETXT, decimal_mark, text_grid

Holds = Literal["vectors", "labelled vectors", "numbers"]


def read_table(source: Source, how: TableFormat, holds: Holds = "vectors") -> Table:
    """The labels of labelled vectors come last."""
    try:
        grid, delimiter, read = _load(source, how)
        limits.require_at_most(grid.cells.size, limits.TABLE_CELLS, "the number of cells")
        chosen, skipped = _choose_columns(grid, how, holds if source.labels is None else "vectors")
        if source.labels is not None:
            chosen.append(grid.cells.shape[1])
            grid, delimiter = with_labels(grid, _load(source.labels, TableFormat())[0]), None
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
    if holds == "labelled vectors":
        label = label or [default_label(grid, chosen)]
        chosen = [j for j in chosen if j not in label] + label
        if len(label) > 1 or len(chosen) < 2:
            raise InputError("each row needs a vector X and one label Y")
    if not chosen:
        raise InputError("there are no numbers in it but an index; --columns says which columns to read")
    return chosen, list(skipped.values())


def _from_text(table: Table, how: TableFormat, delimiter: str, plain: bool) -> Table:
    texts = table.numbers.raw
    if all(re.fullmatch(SAVETXT, text.strip()) for text in texts.flat):
        doubles = texts.astype(float)
        return _from_values(replace(table, numbers=Cells(doubles), written=doubles), how)
    if plain and how.decimal is None and delimiter != ";":
        return replace(table, numbers=Cells(texts, parse_number))
    distinct = dict.fromkeys(texts.flat)
    commas = (how.decimal or decimal_mark(distinct, delimiter)) == "comma"
    swap = str.maketrans(",.", ".,") if commas else {}
    numbers = _converted(table, lambda text: parse_number(text.translate(swap)))
    return replace(table, numbers=Cells(numbers), read=table.read | {"decimal_commas": commas})


def _from_values(table: Table, how: TableFormat) -> Table:
    cells, floats = table.numbers.raw, how.floats or "decimal"
    convert = partial(exact_number, binary=floats == "binary", mpmath_bits=table.mpmath_bits)
    if cells.dtype.kind == "i":
        return table
    if cells.dtype.kind == "f" and np.abs(cells).max() < 2 ** min(precision(cells.flat[0]), 53):
        whole = (cells == np.rint(cells)).all()
        return replace(table, numbers=Cells(cells.astype(np.int64)) if whole else Cells(cells, convert), floats=floats)
    if set(map(type, cells.flat)) == {int}:
        return replace(table, numbers=Cells(exact_array(list(cells.flat), cells.shape)))
    numbers = _converted(table, convert)
    given = {divmod(k, cells.shape[1]): cell for k, cell in enumerate(cells.flat) if is_float(cell)}
    too_large = [
        place for place, cell in given.items() if abs(numbers[place]) >= 2 ** precision(cell, table.mpmath_bits)
    ]
    return replace(table, numbers=Cells(numbers), too_large=too_large, floats=floats if given else None)


def _converted(table: Table, convert: Callable[[Any], Exact]) -> ExactArray:
    cells, numbers = table.numbers.raw, []
    try:
        for cell in cells.flat:
            if isinstance(cell, InputError):
                raise cell
            numbers.append(convert(cell))
    except InputError as error:
        row, column = divmod(len(numbers), cells.shape[1])
        cause = "the cell is empty" if isinstance(cell, str) and is_blank(cell) else str(error)
        hint = "; --header, --skip and --columns leave out what is not data" if row == 0 else ""
        raise InputError(f"{table.place(row, column)}: {cause}{hint}") from None
    return exact_array(numbers, cells.shape)
