"""Rows that are parallel, or lie in a subspace, but for a small move. Every row has a largest entry of 1."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from verify.exact.arrays import Positions
from verify.numeric.arrays import FloatArray

EPSILON = float(np.finfo(float).eps)
_REWEIGHTINGS = 12
_RESCALINGS = 6


def largest_move(rows: FloatArray, moved: FloatArray) -> float:
    return float(np.abs(moved - rows).max(initial=0))


def column_sizes(rows: FloatArray) -> FloatArray:
    return np.maximum(np.sqrt(np.mean(rows**2, axis=0)), EPSILON**4)


def right_singular(matrix: FloatArray) -> tuple[FloatArray, FloatArray]:
    """A singular value for each column, in falling order, and the right singular vectors as rows."""
    count, dim = matrix.shape
    _, values, axes = np.linalg.svd(np.linalg.qr(matrix, mode="r") if count > dim else matrix)
    return np.pad(values, (0, dim - len(values))), axes


@dataclass(frozen=True, eq=False)
class Flat:
    """`moved` lies in the span of the orthonormal rows of `basis`."""

    moved: FloatArray
    basis: FloatArray


def flattened(rows: FloatArray, tolerance: float) -> Flat | None:
    """In the least subspace that is found, if that has fewer dimensions than there are rows and columns."""
    removable = tolerance * np.sqrt(rows.size)
    gram = rows.T @ rows if len(rows) >= rows.shape[1] else rows @ rows.T
    if np.linalg.eigvalsh(gram)[0] > removable**2 + len(gram) * EPSILON * np.trace(gram):
        return None
    _, values, axes = np.linalg.svd(rows, full_matrices=False)
    for dim in range(1, len(values)):
        if values[dim] > removable:
            continue
        # The second projection removes what the error of the axes leaves in the first.
        basis = axes[:dim]
        outside = rows - (rows @ basis.T) @ basis
        outside -= (outside @ basis.T) @ basis
        if np.abs(outside).max() <= tolerance:
            return Flat(rows - outside, basis)
    return None


def onto_hyperplanes(rows: FloatArray, normals: FloatArray) -> FloatArray:
    """Each row on the hyperplane that is nearest in the largest entry of the move."""
    distances = rows @ normals.T / np.abs(normals).sum(axis=1)
    nearest = np.abs(distances).argmin(axis=1)
    return rows - distances[np.arange(len(rows)), nearest, None] * np.sign(normals[nearest])


def near_normal(rows: FloatArray, tolerance: float) -> FloatArray | None:
    """Of a hyperplane within the tolerance of every row. Lawson's weights lead from least squares to least maximum."""
    weights = np.full(len(rows), 1 / len(rows))
    for _ in range(_REWEIGHTINGS):
        values, axes = right_singular(rows * np.sqrt(weights)[:, None])
        if values[-1] > tolerance * np.sqrt(rows.shape[1]):
            return None
        distances = np.abs(rows @ axes[-1]) / np.abs(axes[-1]).sum()
        if distances.max() <= tolerance:
            return np.asarray(axes[-1])
        weights *= distances / distances.max() + EPSILON
        weights /= weights.sum()
    return None


@dataclass(frozen=True, eq=False)
class Parallel:
    """Each `moved` row is parallel to the moved row that `leaders` names; a leader leads itself."""

    moved: FloatArray
    leaders: Positions


def parallel_groups(rows: FloatArray, tolerance: float) -> Parallel:
    """As few directions as are found.

    Parallel rows are neighbours when the unit rows are sorted by the size of one linear form.
    """
    form = np.random.default_rng(0).normal(size=rows.shape[1])
    keys = np.abs(rows @ form) / np.linalg.norm(rows, axis=1)
    order = np.argsort(keys, kind="stable")
    reach = 4 * tolerance * np.sqrt(rows.shape[1]) * np.linalg.norm(form)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-np.inf) > reach)
    ends = np.append(starts[1:], len(rows))
    is_shared = ends - starts > 1
    leaders = np.arange(len(rows))
    moved = rows.copy()
    for start, end in zip(starts[is_shared], ends[is_shared]):
        left = order[start:end]
        while len(left) > 1:
            window = left[: np.searchsorted(keys[left], keys[left[0]] + reach, side="right")]
            members, on_line = _group_of_first(rows[window], tolerance)
            leaders[window[members]] = left[0]
            moved[window[members]] = on_line
            left = np.concatenate([np.delete(window, members), left[len(window) :]])
    return Parallel(moved, leaders)


def _group_of_first(rows: FloatArray, tolerance: float) -> tuple[Positions, FloatArray]:
    """The first row and as many of the nearest as can share a line with it, and their places on that line.

    Rows that are twice the tolerance apart still meet halfway. The first stays where it is if that loses no row.
    """
    projected = made_parallel(rows, rows[:1])
    projected[0] = rows[0]
    distances = np.linalg.norm(projected - rows, axis=1)
    near = np.argsort(distances, kind="stable")
    near = near[: np.count_nonzero(distances <= 2 * max(tolerance, 0) * np.sqrt(rows.shape[1]))]

    def on_one_line(count: int) -> FloatArray | None:
        some = near[:count]
        if count == 1 or largest_move(rows[some], projected[some]) <= tolerance:
            return projected[some]
        return _onto_one_line(rows[some], tolerance)

    count = len(near)
    while (moved := on_one_line(count)) is None:
        count = bisect_left(range(1, count), True, key=lambda fewer: on_one_line(fewer) is None)
    return near[:count], moved


def _onto_one_line(rows: FloatArray, tolerance: float) -> FloatArray | None:
    """Rows s_i·v with |s_i·v_j − x_ij| ≤ t, for rows x_i that are nearly parallel.

    Signs aside, these bound log s_i + log v_j from both sides, which Bellman–Ford's rounds solve: v rises and s falls.
    """
    row_signs = np.where(rows @ rows[0] < 0, -1.0, 1.0)[:, None]
    signs = row_signs * np.where((rows * row_signs).sum(axis=0) < 0, -1.0, 1.0)
    room = tolerance * (1 - 1e-6) - 4 * EPSILON
    low = rows * signs - room
    high = rows * signs + room
    scales = np.ones((len(rows), 1))
    for _ in range(_RESCALINGS):
        line = (low / scales).max(axis=0, initial=0)
        is_used = line > 0
        scales = np.minimum(scales, (high[:, is_used] / line[is_used]).min(axis=1, keepdims=True, initial=1))
        if not is_used.any() or scales.min() <= 0:
            return None
        moved = signs * scales * line
        if largest_move(rows, moved) <= tolerance:
            return np.asarray(moved)
    return None


def made_parallel(rows: FloatArray, leaders: FloatArray) -> FloatArray:
    """Each row projected on its leader."""
    shares = (rows * leaders).sum(axis=1) / (leaders * leaders).sum(axis=1)
    return np.asarray(shares[:, None] * leaders)


def whitening(rows: FloatArray) -> FloatArray:
    """A matrix T such that the columns of rows·T are orthogonal, with a mean square of 1 in all."""
    sizes = column_sizes(rows)
    _, values, axes = np.linalg.svd(np.linalg.qr(rows / sizes, mode="r"), full_matrices=False)
    values = np.maximum(values, values[0] * EPSILON)
    return np.asarray(axes.T / values / sizes[:, None] * np.sqrt(len(rows) / len(values)))
