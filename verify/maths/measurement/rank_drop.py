"""Moving rows, in floats, until the measurement matrix loses rank.

A small singular value is no sign of that, since generic rows have one at a high order. It must also follow a gap, and
depend on the rows strongly enough for a move within the tolerance to remove it.
"""

import math
from dataclasses import dataclass

import numpy as np

from verify import limits
from verify.clock import checkpoint
from verify.maths.measurement.matrices import monomials
from verify.maths.tensors.indices import entry_count, exponents, multinomial
from verify.numeric.arrays import FloatArray
from verify.numeric.blocked import exceeds
from verify.numeric.near_rows import EPSILON, column_sizes, largest_move, whitening

_GAP = 8
# A fall to rounding error from above this share of the largest singular value is no ill conditioning.
_CLEAR = 1e-4
_GAPS_TRIED = 3
_NEWTON_STEPS = 5
# Where the rows lie on several components, Newton's method is slow. It has arrived if its last step leaves no more
# than this share of the singular value, and the rows have used no more than that share of the tolerance.
_LEFT_OVER = 0.1
_USED_UP = 0.75
_GRADIENT_STEPS = 200
_GRADIENT_ENTRIES = 20_000_000
# A singular value of up to this many times ε·√ℓ·σ₁ is rounding error of the search itself.
_NOISE = 8
# Past this many rows and columns a decomposition is slow, and only a clearer sign of a drop starts one.
_QUICK_SIZE = 300
_SLOW_SUSPICION = 0.03
# Past this order the multinomial coefficients may overflow.
_HIGHEST_ORDER = 300


@dataclass(frozen=True, eq=False)
class Drop:
    """On the `moved` rows the matrix has this `rank`, and Σ `weights[i]`·(row i)^⊗ℓ = 0."""

    moved: FloatArray
    rank: int
    weights: FloatArray


class Forms:
    """Forms of one degree, in whitened coordinates and in the basis that gives each unit row a unit of measurements."""

    def __init__(self, rows: FloatArray, order: int) -> None:
        self.rows = rows
        self.order = order
        self.transform = whitening(rows)
        self.dim = self.transform.shape[1]
        self.columns = entry_count(self.dim, order)
        self.lengths = np.linalg.norm(rows @ self.transform, axis=1, keepdims=True)

    def units(self, rows: FloatArray) -> FloatArray:
        return np.asarray(rows @ self.transform / self.lengths)

    def matrix(self, units: FloatArray) -> FloatArray:
        return np.asarray(monomials(units, self.order) * self._scales())

    def _scales(self) -> FloatArray:
        return np.sqrt([float(multinomial(alpha)) for alpha in exponents(self.dim, self.order)])

    def gradients(self, rows: FloatArray, forms: FloatArray) -> FloatArray:
        """In the given coordinates, by row, coordinate and form. The columns of `forms` hold the coefficients."""
        powers = np.array(exponents(self.dim, self.order))
        lower = monomials(self.units(rows), self.order - 1)
        coefficients = forms * self._scales()[:, None]
        # Dividing by x_j keeps the order of the monomials that have it.
        slopes = [lower @ (power[:, None] * coefficients)[power > 0] for power in powers.T]
        return np.asarray(self.transform @ np.stack(slopes, axis=1) / self.lengths[:, :, None])

    def sensitivity(self, tolerance: float) -> float:
        """About how far a row of the matrix can move."""
        return float(self.order * tolerance * np.linalg.norm(self.transform) / np.median(self.lengths))

    def gram(self, left: FloatArray, right: FloatArray) -> FloatArray:
        """The inner products of the matrix's rows, from those of the units."""
        inner = left @ right.T
        gram = inner.copy()
        for _ in range(self.order - 1):
            gram *= inner
        return np.asarray(gram)

    def is_clearly_full(self, tolerance: float) -> bool:
        """Whether the least singular value is too large to remove, which Cholesky's factorisation shows cheaply."""
        size = min(len(self.rows), self.columns)
        suspicion = self.sensitivity(tolerance) * (2 if size <= _QUICK_SIZE else _SLOW_SUSPICION)
        shift = suspicion**2 + size * self.order * EPSILON
        units = self.units(self.rows)
        if exceeds(lambda start, stop: self.gram(units[start:size], units[start:stop]), size, shift):
            return True
        if len(units) <= size:
            return False
        sample = self.matrix(units[:: max(len(units) // (2 * size), 1)])
        shift *= len(sample) / size
        return exceeds(lambda start, stop: sample[:, start:].T @ sample[:, start:stop], size, shift)


def find_drop(forms: Forms, tolerance: float, below: int) -> Drop | None:
    """To the least rank under `below` that is found."""
    if forms.order > _HIGHEST_ORDER or len(forms.rows) * forms.columns > limits.MATRIX_ENTRIES:
        return None
    values = np.linalg.svd(forms.matrix(forms.units(forms.rows)), compute_uv=False)
    removable = forms.sensitivity(tolerance) * math.sqrt(len(forms.rows))
    floored = np.maximum(values, EPSILON * values[0])
    is_after_gap = (values[1:] <= removable) & (values[:-1] > _GAP * floored[1:])
    ranks = [int(rank) for rank in np.flatnonzero(is_after_gap) + 1 if rank < below]
    sizes = column_sizes(forms.rows)
    # Errors may be in proportion to each column, or alike in all.
    metrics = [sizes] if sizes.max() < 4 * sizes.min() else [sizes, np.ones_like(sizes)]
    for rank in ranks[:_GAPS_TRIED]:
        for metric in metrics:
            if drop := _drop_to(forms, rank, tolerance, metric):
                return drop
    return None


def _drop_to(forms: Forms, rank: int, tolerance: float, metric: FloatArray) -> Drop | None:
    """Newton's method: on the moved rows, the near kernel's forms must take values that other forms can cancel."""
    generator = np.random.default_rng(0)
    moved = forms.rows
    first_value = 0.0
    for step in range(_NEWTON_STEPS):
        checkpoint()
        matrix = forms.matrix(forms.units(moved))
        left, values, right = _decomposed(matrix)
        image = left[:, :rank]
        noise = EPSILON * math.sqrt(forms.order) * values[0]
        stored_noise = forms.sensitivity(EPSILON) * math.sqrt(len(moved) / rank)
        is_reached = values[rank] <= _NOISE * noise + stored_noise
        first_value = first_value or values[rank]
        if step == _NEWTON_STEPS - 1 and largest_move(forms.rows, moved) <= _USED_UP * tolerance:
            is_reached |= values[rank] <= _LEFT_OVER * first_value
        if step == 0 or not is_reached:
            kernel = _some_of_kernel(right[:rank], moved.shape, generator)
            gradients = forms.gradients(moved, kernel)
            if step == 0:
                pull = _pull(left[:, rank:], gradients)
                # Rows where two components meet change the value to second order only, so the pull vanishes with it.
                is_flat = is_reached and pull <= forms.sensitivity(tolerance) and values[rank - 1] > _CLEAR * values[0]
                if tolerance * pull < max(values[rank], noise) and not is_flat:
                    return None
        if is_reached:
            weights = left[:, -1] * (forms.lengths.min() / forms.lengths[:, 0]) ** forms.order
            return Drop(moved, rank, weights)
        moved = moved - metric * _least_move(gradients * metric[:, None], image, matrix @ kernel, noise)
        if not largest_move(forms.rows, moved) <= tolerance:
            return None
    return None


def _decomposed(matrix: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """LAPACK's decomposition may not converge on clustered values. Another order of the entries takes other steps."""
    try:
        return np.linalg.svd(matrix, full_matrices=False)
    except np.linalg.LinAlgError:
        right, values, left = np.linalg.svd(matrix[::-1].T, full_matrices=False)
        return left.T[::-1], values, right.T


def _some_of_kernel(row_space: FloatArray, shape: tuple[int, ...], generator: np.random.Generator) -> FloatArray:
    """Orthonormal random forms of the near kernel: enough to give more equations than the rows have entries."""
    rank, columns = row_space.shape
    count, dim = shape
    wanted = min(2 * count * dim // (count - rank) + dim, max(_GRADIENT_ENTRIES // (count * dim), dim))
    forms = generator.normal(size=(columns, min(wanted, columns - rank)))
    for _ in range(2):
        forms = np.linalg.qr(forms - row_space.T @ (row_space @ forms)).Q
    return forms


def _pull(relations: FloatArray, gradients: FloatArray) -> float:
    """How much a unit move of every entry can change Σ u_i·f(X_i), for a typical near relation u and form f."""
    weights = np.sqrt(np.mean(relations**2, axis=1))
    slopes = np.sqrt(np.mean(gradients**2, axis=2)).sum(axis=1)
    return float(weights @ slopes)


def _least_move(gradients: FloatArray, image: FloatArray, values: FloatArray, noise: float) -> FloatArray:
    """The least δ with ⟨∇f(X_i), δ_i⟩ = f(X_i) up to the `image`, by conjugate gradients that stop at the noise."""

    def outside(columns: FloatArray) -> FloatArray:
        return np.asarray(columns - image @ (image.T @ columns))

    residual = outside(values)
    move = np.zeros(gradients.shape[:2])
    direction = np.zeros_like(move)
    size = first_size = 0.0
    for _ in range(_GRADIENT_STEPS):
        checkpoint()
        slope = np.einsum("ijk,ik->ij", gradients, residual)
        previous_size = size
        size = float(np.vdot(slope, slope))
        first_size = first_size or size
        if np.linalg.norm(residual) <= noise / 2 or size <= 1e-8 * first_size:
            break
        direction = slope + (size / previous_size if previous_size else 0) * direction
        change = outside(np.einsum("ijk,ij->ik", gradients, direction))
        length = size / np.vdot(change, change)
        move += length * direction
        residual -= length * change
    return move
