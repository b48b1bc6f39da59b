"""A few hyperplanes that hold every row but for a small move, and whose normals lie in one plane: a pencil.

The rows are whitened units, and `slack` is about how far one may be from its hyperplane.
"""

import math
from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from verify.clock import checkpoint
from verify.numeric.arrays import FloatArray
from verify.numeric.near_rows import right_singular

_BATCH = 1000
_HEAVY_HYPERPLANES = 24
_COORDINATE_PLANES = 2000
_POLISHING_STEPS = 3
# Planes are tested on this many rows, and a few for each dimension and line.
_TESTED_ROWS = 32


def pencils(units: FloatArray, axes: FloatArray, lines: int, slack: float, subsets: int) -> Iterator[FloatArray]:
    """The normals of from 2 to `lines` hyperplanes. `axes` are the forms that give the coordinates as written.

    A first hyperplane is sought among the first rows, and the others among all the rows that it leaves.
    """
    dim = units.shape[1]
    generator = np.random.default_rng(0)
    tested = generator.permutation(units[: _TESTED_ROWS + 4 * (dim + lines)])
    for plane in _planes(units, tested, axes, lines, slack, subsets, generator):
        checkpoint()
        basis = np.linalg.qr(plane.T).Q.T
        if _line_normals(tested @ basis.T, lines, slack) is None:
            continue
        mixes = _line_normals(units @ basis.T, lines, slack)
        if mixes is not None and len(mixes) > 1:
            yield _polished(units, basis, mixes)


def _planes(
    units: FloatArray,
    tested: FloatArray,
    axes: FloatArray,
    lines: int,
    slack: float,
    subsets: int,
    generator: np.random.Generator,
) -> Iterator[FloatArray]:
    yield from _coordinate_planes(tested, axes, lines, slack)
    heavy: list[FloatArray] = []
    for normal in islice(_heavy_normals(tested, lines, slack, subsets, generator), _HEAVY_HYPERPLANES):
        rest = units[np.abs(units @ normal) > slack][: len(tested)]
        if len(rest) == 0:
            continue
        yield np.array([normal, right_singular(rest)[1][-1]])
        if lines > 2:
            # Of the other hyperplanes, one holds its share of the other rows.
            others = _heavy_normals(rest, lines - 1, slack, subsets // _HEAVY_HYPERPLANES, generator)
            yield from (np.array([normal, other]) for other in [*heavy, *islice(others, 2)])
        heavy.append(normal)


def _coordinate_planes(units: FloatArray, axes: FloatArray, lines: int, slack: float) -> Iterator[FloatArray]:
    """Those in which two of any `lines` + 1 rows have parallel shadows."""
    axes = axes / np.linalg.norm(axes, axis=1, keepdims=True)
    pairs = np.array(list(islice(combinations(range(len(axes)), 2), _COORDINATE_PLANES)))
    shadows = (axes @ units[: lines + 1].T)[pairs]
    areas = shadows[:, 0, :, None] * shadows[:, 1, None, :]
    is_parallel = np.abs(areas - areas.transpose(0, 2, 1)) <= slack
    has_two = is_parallel.sum(axis=(1, 2)) > shadows.shape[2]
    yield from axes[pairs[has_two]]


def _heavy_normals(
    units: FloatArray, lines: int, slack: float, subsets: int, generator: np.random.Generator
) -> Iterator[FloatArray]:
    """Of hyperplanes through d − 1 rows that hold more than those, and at least one row in `lines`."""
    count, dim = units.shape
    if count < dim:
        return
    seen: set[bytes] = set()
    for chosen in _subsets(count, dim - 1, lines, subsets, generator):
        checkpoint()
        # A random last equation fixes the scale, and a tiny change keeps dependent rows from stopping the solver.
        systems = np.concatenate([units[chosen], generator.normal(size=(len(chosen), 1, dim))], axis=1)
        systems += 1e-15 * generator.normal(size=(dim, dim))
        try:
            normals = np.linalg.solve(systems, np.identity(dim)[None, :, -1:])[:, :, 0]
        except np.linalg.LinAlgError:
            continue
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        holds = np.abs(normals @ units.T) <= slack
        held = holds.sum(axis=1)
        for place in np.argsort(-held)[: np.count_nonzero(held >= max(dim, count / lines))]:
            if holds[place].tobytes() not in seen:
                seen.add(holds[place].tobytes())
                yield right_singular(units[holds[place]])[1][-1]


def _subsets(count: int, size: int, lines: int, most: int, generator: np.random.Generator) -> Iterator[np.ndarray]:
    """In batches. Of lines·(size − 1) + 1 rows some hyperplane holds `size`, so all of those come first if they can."""
    pool = min(lines * (size - 1) + 1, count)
    if math.comb(pool, size) <= most:
        listed = np.array(list(combinations(range(pool), size)))
        yield from np.array_split(listed, math.ceil(len(listed) / _BATCH))
        most -= len(listed)
    most = min(most, 8 * math.comb(count, size))
    for start in range(0, most, _BATCH):
        yield generator.random((min(_BATCH, most - start), count)).argsort(axis=1)[:, :size]


def _line_normals(shadows: FloatArray, most: int, slack: float) -> FloatArray | None:
    """Of at most `most` lines through the origin that hold all the points, if there are such."""
    normals: list[FloatArray] = []
    while len(shadows):
        if len(normals) == most:
            return None
        x, y = shadows[(shadows**2).sum(axis=1).argmax()]
        if math.hypot(x, y) <= slack:
            break
        normals.append(np.array([-y, x]) / math.hypot(x, y))
        shadows = shadows[np.abs(shadows @ normals[-1]) > slack]
    return np.array(normals)


def _polished(units: FloatArray, basis: FloatArray, mixes: FloatArray) -> FloatArray:
    """Gauss–Newton steps on the plane and on the angle of each normal in it."""
    angles = np.arctan2(mixes[:, 1], mixes[:, 0])
    for _ in range(_POLISHING_STEPS):
        shadows = units @ basis.T
        line = np.abs(shadows @ mixes.T).argmin(axis=1)
        own = mixes[line]
        # The plane only turns. If it could shrink, that would be the least squares solution.
        outside = units - shadows @ np.linalg.pinv(basis).T
        by_plane = (own[:, :, None] * outside[:, None, :]).reshape(len(units), -1)
        by_angle = np.identity(len(mixes))[line] * (own[:, :1] * shadows[:, 1:] - own[:, 1:] * shadows[:, :1])
        step = np.linalg.lstsq(np.hstack([by_plane, by_angle]), (own * shadows).sum(axis=1), rcond=1e-9)[0]
        basis = basis - step[: basis.size].reshape(basis.shape)
        angles = angles - step[basis.size :]
        mixes = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(mixes @ basis)
