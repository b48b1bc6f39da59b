"""Tables in memory and in .npy files."""

import io
from collections.abc import Iterable, Mapping, Set
from itertools import chain
from typing import Any

import numpy as np

from verify.errors import InputError
from verify.exact.arrays import Mask
from verify.exact.cells import Cells, decimal_ratio
from verify.inputs.grid import Grid
from verify.inputs.numbers import precision

DOUBLES = {float, np.float64}
SINGLES = {np.float32, np.float16}
INTEGERS = {int, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32, np.uint64}


def load_npy(content: bytes) -> Any:
    stream = io.BytesIO(content)
    try:
        array = np.load(stream, allow_pickle=False)
    except Exception as error:  # numpy's header parser raises many kinds
        cause = "it holds pickled objects, which are never loaded" if "allow_pickle" in str(error) else error
        raise InputError(f"cannot read it as .npy: {cause}") from None
    if stream.read(1):
        raise InputError("more follows its first array; save one array in a .npy file")
    return array


def by_type(cells: np.ndarray[Any, Any]) -> dict[type, Mask]:
    """Where the cells of each type are."""
    numbers = {kind: number for number, kind in enumerate(set(map(type, cells.flat)))}
    if len(numbers) == 1:
        return {kind: np.ones(cells.shape, dtype=bool) for kind in numbers}
    numbered = np.fromiter(map(numbers.get, map(type, cells.flat)), dtype=int).reshape(cells.shape)
    return {kind: numbered == number for kind, number in numbers.items()}


def as_doubles(cells: np.ndarray[Any, Any], binary: bool) -> np.ndarray[Any, Any] | None:
    """Doubles that mean the same numbers as a mixture of integers and floats, if there are such."""
    kinds = by_type(cells)
    if not set(kinds) <= DOUBLES | SINGLES | INTEGERS:
        return None
    doubles = np.empty(cells.shape)
    for kind, is_of_kind in kinds.items():
        same = cells[is_of_kind]
        if kind in SINGLES:
            same = same.astype(kind)
            if not np.abs(same).max() < 2 ** precision(same):
                return None
            if not binary:  # a decimal this short is also the shortest one of the double nearest to it
                same = Cells(same, decimal_ratio).doubles()
        elif kind in INTEGERS and not -(2**53) < int(same.min()) <= int(same.max()) < 2**53:
            return None
        doubles[is_of_kind] = same
    return doubles


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping | Set)


def _unwrapped(value: Any) -> Any:
    """A series as an array. Its own iterator would turn singles into doubles, whose shortest decimals are others."""
    array = value.to_numpy() if hasattr(value, "to_numpy") else None
    return array if isinstance(array, np.ndarray) and array.dtype.kind in "iuf" else value


def _as_objects(column: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    is_as_in_python = column.dtype.kind in "iu" or column.dtype == float
    return column.astype(object) if is_as_in_python else np.fromiter(column, dtype=object)


def _side_by_side(columns: list[Any]) -> Any:
    """With no change of type, which would turn integers into floats."""
    if len({column.dtype for column in columns}) == 1:
        return np.column_stack(columns)
    return np.column_stack(list(map(_as_objects, columns))) if columns else []


def with_labels(grid: Grid, labels: Grid) -> Grid:
    count, width = grid.cells.shape
    if labels.cells.shape != (count, 1):
        raise InputError(f"it has {count:,} rows, and the labels are {len(labels.cells):,} by {labels.cells.shape[1]}")
    cells = _side_by_side([*grid.cells.T, *labels.cells.T])
    columns = range(grid.columns[0], grid.columns[0] + width + 1)
    return grid._replace(cells=cells, columns=columns, names=grid.names and [*grid.names, "y"])


def array_grid(data: Any, transpose: bool) -> Grid:
    names = None
    if hasattr(data, "columns") and hasattr(data, "items"):
        names = [str(name).strip() for name in (data.index if transpose else data.columns)]
        data = _side_by_side([column.to_numpy() for _, column in data.items()])
    elif hasattr(data, "iter_columns"):  # a frame of polars, whose own iterator gives columns and not rows
        names = None if transpose else [str(name).strip() for name in data.columns]
        data = _side_by_side([column.to_numpy() for column in data.iter_columns()])
    data = _unwrapped(data)
    if np.ma.is_masked(data):
        raise InputError("it has masked entries")
    if isinstance(data, tuple) and len(data) == 2 and getattr(data[0], "ndim", 0) == 2:
        raise InputError("it is a pair; give the vectors and the labels as two arguments")
    if not _is_list(data):
        raise InputError("it is neither a path nor a table of numbers")
    if not isinstance(data, np.ndarray):
        rows = [row if type(row) is list else list(_unwrapped(row)) if _is_list(row) else [row] for row in data]
        for line, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise InputError(f"row {line} has {len(row)} cells, and the first row {len(rows[0])}")
        data = np.fromiter(chain.from_iterable(rows), dtype=object).reshape(len(rows), -1 if rows else 0)
    if data.ndim not in (1, 2) or data.size == 0:
        raise InputError(f"there are no numbers in rows and columns in an array of shape {data.shape}")
    cells = np.asarray(data).reshape(len(data), -1).transpose((1, 0) if transpose else (0, 1))
    return Grid(cells, range(1, len(cells) + 1), range(1, cells.shape[1] + 1), names, is_array=names is None)
