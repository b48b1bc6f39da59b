"""Scaling the rows and columns of a design, so that floats can hold it and a descent on it is quick."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, root_mean_square

# Entries of up to this many bits need no balancing.
_BALANCED_BITS = 8
_BALANCING_ROUNDS = 4
# An eigenvalue or singular value below this share of the largest is lost in rounding.
_LEAST_EIGENVALUE = 1e-15
_LEAST_SINGULAR_VALUE = 1e-13
# A row's weight is (its share of the mean variance + this)^(−power). Both were tuned at N = 1.2rd.
_LEAST_VARIANCE = 0.2
_EVENING_POWER = 0.6


@dataclass(frozen=True, eq=False)
class Shifts:
    """Entry (i, k) of a design is to be divided by 2^(rows[i] + columns[k])."""

    rows: NDArray[np.int_]
    columns: NDArray[np.int_]


def balancing_shifts(bits: FloatArray) -> Shifts:
    """From the bit length of each entry: shifts after which the columns are alike, and each row's largest is near 1.

    The bit lengths of the nonzero entries are fitted by (a row's size) + (a column's size), by alternating means.
    """
    nonzero = bits > 0
    column_sizes = np.zeros(bits.shape[1])
    if bits.max() > _BALANCED_BITS:
        for _ in range(_BALANCING_ROUNDS):
            row_sizes = (bits.sum(axis=1) - nonzero @ column_sizes) / nonzero.sum(axis=1)
            column_sizes = (bits.sum(axis=0) - row_sizes @ nonzero) / nonzero.sum(axis=0)
    columns = np.rint(column_sizes - column_sizes.max()).astype(int)
    rows = np.where(nonzero, bits - columns, 0).max(axis=1).astype(int)
    return Shifts(rows, columns)


@dataclass(frozen=True, eq=False)
class Whitening:
    """Rows `x` of one length that favour no direction.

    Row i is parallel to (the given row i)·`transform`. So a vector w for `x` is `transform`·w for the given rows, and
    its output on row i of `x` is `row_weights[i]` times its output on the given row.
    """

    x: FloatArray
    transform: FloatArray
    row_weights: FloatArray

    def unwhitened(self) -> FloatArray:
        """The rows `x` in the axes of the given rows."""
        return self.x @ np.linalg.inv(self.transform)


def whiten(rows: FloatArray, order: int) -> Whitening:
    """Remove a common offset or a correlation, either of which would slow the descent."""
    squared_lengths = np.einsum("ij,ij->i", rows, rows)
    values, axes = np.linalg.eigh(rows.T @ (rows / squared_lengths[:, None]))
    transform = axes / np.sqrt(np.maximum(values, values[-1] * _LEAST_EIGENVALUE))
    turned = rows @ transform
    lengths = np.linalg.norm(turned, axis=1) / _radius(rows.shape[1], order)
    # Dividing by the geometric mean keeps the weights of the rows near 1.
    middle = float(np.exp(np.log(lengths).mean()))
    return Whitening(turned / lengths[:, None], transform / middle, (middle / lengths) ** order)


def whiten_columns(rows: FloatArray, order: int) -> tuple[FloatArray, FloatArray]:
    """Rows that favour no direction but keep their weights, and the matrix that takes the given rows to them.

    They have one coordinate for each dimension that the given rows span.
    """
    largest = np.abs(rows).max(axis=0)
    column_sizes = np.where(largest > 0, largest, 1.0)
    basis, singular_values, axes = np.linalg.svd(rows / column_sizes, full_matrices=False)
    spanned = singular_values > _LEAST_SINGULAR_VALUE * singular_values[0]
    turned = basis[:, spanned]
    lengths = np.linalg.norm(turned, axis=1)
    typical_length = lengths.max() * np.mean((lengths / lengths.max()) ** (2 * order)) ** (1 / (2 * order))
    factor = _radius(turned.shape[1], order) / typical_length
    transform = axes[spanned].T * (factor / singular_values[spanned]) / column_sizes[:, None]
    return turned * factor, transform


def evened(data: Data) -> Data:
    """The same equations, with less weight on those with large labels.

    An error in the vectors moves a label y by about |y|^(1 − 1/ℓ), so a few large labels would rule the residual.
    """
    variances = np.abs(data.y) ** (2 - 2 / data.order)
    weights = (variances / variances.mean() + _LEAST_VARIANCE) ** -_EVENING_POWER
    weights /= root_mean_square(weights * data.y)
    return Data(data.x * weights[:, None] ** (1 / data.order), data.y * weights, data.order)


def _radius(dim: int, order: int) -> float:
    """The radius of the sphere on which ⟨w, x⟩^ℓ has a mean square of 1, for a unit vector w.

    On the unit sphere that mean square is Π_{k<ℓ} (1 + 2k)/(d + 2k).
    """
    log_inverse = sum(math.log((dim + 2 * k) / (1 + 2 * k)) for k in range(order))
    return math.exp(log_inverse / (2 * order))
