"""Rows that are parallel, or lie in a subspace, but for a small move. Every row has a largest entry of 1."""

from dataclasses import dataclass

import numpy as np

from verify.exact.arrays import Positions
from verify.numeric.arrays import FloatArray

EPSILON = float(np.finfo(float).eps)
_REWEIGHTINGS = 12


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
    _, values, axes = np.linalg.svd(rows, full_matrices=False)
    for dim in range(1, len(values)):
        if values[dim] > tolerance * np.sqrt(rows.size):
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


def parallel_leaders(rows: FloatArray, tolerance: float) -> Positions:
    """For each row, one that it can be made parallel to; a leader leads itself.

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
    for start, end in zip(starts[is_shared], ends[is_shared]):
        left = order[start:end]
        while len(left) > 1:
            window = left[: np.searchsorted(keys[left], keys[left[0]] + reach, side="right")]
            moved = made_parallel(rows[window], rows[left[:1]])
            joins = np.abs(moved - rows[window]).max(axis=1) <= tolerance
            joins[0] = True
            leaders[window[joins]] = left[0]
            left = np.concatenate([window[~joins], left[len(window) :]])
    return leaders


def made_parallel(rows: FloatArray, leaders: FloatArray) -> FloatArray:
    """Each row projected on its leader."""
    shares = (rows * leaders).sum(axis=1) / (leaders * leaders).sum(axis=1)
    return np.asarray(shares[:, None] * leaders)


def whitening(rows: FloatArray) -> FloatArray:
    """A matrix T such that the columns of rows·T are orthogonal, with a mean square of 1 in all."""
    sizes = column_sizes(rows)
    _, values, axes = np.linalg.svd(rows / sizes, full_matrices=False)
    values = np.maximum(values, values[0] * EPSILON)
    return np.asarray(axes.T / values / sizes[:, None] * np.sqrt(len(rows) / len(values)))
