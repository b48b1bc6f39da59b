"""A sum of powers that vanishes on every row but for a small move. Every row has a largest entry of 1."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from verify.numeric import scaling, search
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import TINY, Data, Fit
from verify.numeric.near_rows import EPSILON, largest_move, right_singular, whitening

_FITS_A_PROBE = 2
_POLISHING_STEPS = 4
# At a singular point of the zeros, such as the tip of a cone, a step only halves the distance.
_NEWTON_STEPS = 60
# A fit is polished if its error is within this many tolerances, or below the floor.
_PROMISING = 1e3
_PROMISING_FLOOR = 1e-6


class Powers(NamedTuple):
    """x ↦ Σ weight·⟨vector, x⟩^order."""

    weights: FloatArray
    vectors: FloatArray
    order: int

    def at(self, rows: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The values, and the derivatives of each term by its inner product."""
        inner = rows @ self.vectors.T
        lower = self.weights * inner ** (self.order - 1)
        return (lower * inner).sum(axis=1), self.order * lower


def near_zeros(rows: FloatArray, order: int, width: int, tolerance: float, fits: int, seed: int) -> Iterator[Powers]:
    """From this many descents to a sum that is 0 on the rows and 1 on a random probe."""
    generator = np.random.default_rng(seed)
    whitened = scaling.whiten(rows, order)
    labels = np.append(np.zeros(len(rows)), 1.0)
    for _ in range(0, fits, _FITS_A_PROBE):
        probe = generator.normal(size=rows.shape[1])
        probe *= np.linalg.norm(whitened.x[0]) / np.linalg.norm(probe)
        data = Data(np.vstack([whitened.x, probe]), labels * np.sqrt(len(labels)), order)
        for fit in islice(search.restarts(data, width, generator), _FITS_A_PROBE):
            if fit.error < max(_PROMISING * tolerance, _PROMISING_FLOOR):
                narrow = search.narrowed(data, fit)
                vectors = _polished(data, narrow)
                yield Powers(narrow.signs, narrow.vectors @ whitened.transform.T, order)
                yield Powers(narrow.signs, vectors @ whitened.transform.T, order)


def least_quadric(rows: FloatArray, width: int) -> Iterator[Powers]:
    """The quadric that is least on the rows, cut to its largest squares: one of them, then two, up to `width`."""
    transform = whitening(rows)
    turned = rows @ transform
    dim = turned.shape[1]
    first, second = np.triu_indices(dim)
    upper = np.zeros((dim, dim))
    upper[first, second] = right_singular(turned[:, first] * turned[:, second])[1][-1]
    values, vectors = np.linalg.eigh(upper + upper.T)
    ranked = np.argsort(-np.abs(values))
    for count in range(1, min(width, dim) + 1):
        yield Powers(values[ranked[:count]], (transform @ vectors[:, ranked[:count]]).T, 2)


def _polished(data: Data, fit: Fit) -> FloatArray:
    """Gauss–Newton steps on the distances of the rows from the zeros, |f|/‖∇f‖, in place of the values."""
    vectors = fit.vectors
    for _ in range(_POLISHING_STEPS):
        values, slopes = Powers(fit.signs, vectors, data.order).at(data.x)
        steepness = np.linalg.norm(slopes @ vectors, axis=1)
        steepness += 1e-6 * steepness.max()
        jacobian = (slopes[:, :, None] * data.x[:, None, :]).reshape(data.count, -1) / steepness[:, None]
        if not np.isfinite(jacobian).all():
            break
        step = np.linalg.lstsq(jacobian, (values - data.y) / steepness, rcond=1e-10)[0]
        vectors = vectors - step.reshape(vectors.shape)
    return vectors


def onto_zeros(rows: FloatArray, powers: Powers, tolerance: float) -> FloatArray | None:
    """The rows moved onto the zeros by Newton's method, if that is within the tolerance and not lost in rounding."""
    moved = rows
    for _ in range(_NEWTON_STEPS):
        values, slopes = powers.at(moved)
        gradients = slopes @ powers.vectors
        steepness = np.abs(gradients).sum(axis=1) + TINY
        noise = EPSILON * (np.abs(slopes) * (np.abs(moved) @ np.abs(powers.vectors).T)).sum(axis=1)
        if not (noise <= 4 * tolerance * steepness).all():
            return None
        is_zero = np.abs(values) <= 2 * noise
        if is_zero.all():
            return moved
        moved = moved - np.where(is_zero, 0, values / steepness)[:, None] * np.sign(gradients)
        if not largest_move(rows, moved) <= tolerance:
            return None
    return None
