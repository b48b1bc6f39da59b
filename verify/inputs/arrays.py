"""Tables in memory and in .npy files."""

import io
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from verify.errors import InputError
from verify.inputs.grid import Grid


def load_npy(content: bytes) -> Any:
    try:
        return np.load(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # numpy's header parser raises many kinds
        cause = "it holds pickled objects, which are never loaded" if "allow_pickle" in str(error) else error
        raise InputError(f"cannot read it as .npy: {cause}") from None


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set)


def _side_by_side(columns: list[Any]) -> Any:
    """With no change of type, which would turn integers into floats."""
    if len({column.dtype for column in columns}) == 1:
        return np.column_stack(columns)
    return np.column_stack([np.fromiter(column, dtype=object) for column in columns]) if columns else []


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
    if np.ma.is_masked(data):
        raise InputError("it has masked entries")
    if isinstance(data, tuple) and len(data) == 2 and getattr(data[0], "ndim", 0) == 2:
        raise InputError("it is a pair; give the vectors and the labels as two arguments")
    if not _is_list(data):
        raise InputError("it is neither a path nor a table of numbers")
    if not isinstance(data, np.ndarray):
        rows = [list(row) if _is_list(row) else [row] for row in data]
        for line, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise InputError(f"row {line} has {len(row)} cells, and the first row {len(rows[0])}")
        data = np.fromiter((cell for row in rows for cell in row), dtype=object).reshape(len(rows), -1 if rows else 0)
    if data.ndim not in (1, 2) or data.size == 0:
        raise InputError(f"there are no numbers in rows and columns in an array of shape {data.shape}")
    cells = np.asarray(data).reshape(len(data), -1).transpose((1, 0) if transpose else (0, 1))
    return Grid(cells, range(1, len(cells) + 1), range(1, cells.shape[1] + 1), names, is_array=names is None)
