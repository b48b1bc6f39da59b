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


def array_grid(data: Any, transpose: bool) -> Grid:
    names = None
    if hasattr(data, "columns") and hasattr(data, "items"):
        # Column by column: a data frame's own conversion turns integers into floats.
        names = [str(name).strip() for name in (data.index if transpose else data.columns)]
        columns = [column.to_numpy() for _, column in data.items()]
        data = np.column_stack(columns) if len({column.dtype for column in columns}) == 1 else list(zip(*columns))
    if np.ma.is_masked(data):
        raise InputError("it has masked entries")
    if isinstance(data, tuple) and len(data) == 2 and getattr(data[0], "ndim", 0) == 2:
        raise InputError("give one table, with the labels as its last column: numpy.column_stack([X, y])")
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
