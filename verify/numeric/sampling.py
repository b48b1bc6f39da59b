"""Langevin dynamics on the vectors, for equations that barely outnumber the unknowns.

There nearly every descent ends in a narrow, false minimum. A walk that samples the posterior of the vectors, for an
assumed noise that slowly falls, prefers wide basins, and the true network lies in one. At N = 1.2rd and (d, ℓ, r) =
(20, 3, 5), about half of the walks end in it, and a tenth of the annealings.

The energy is ‖residual‖²/(2·noise²) + (d/2)·Σ_j (_SPARSITY·log(‖w_j‖² + floor) + _RIDGE·‖w_j‖²). The logarithm offsets
the volume of a sphere in d dimensions, so that a term may take any size, and an unneeded one stays small.
"""

import math

import numpy as np

from verify.clock import checkpoint
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, Fit

_STEPS = 700
# The assumed noise, as a share of the labels.
_FIRST_NOISE = 0.35
_LAST_NOISE = 0.05
_SPARSITY = 1.2
_RIDGE = 2.0
# The floor under ‖w‖², as a share of that of a term as large as the noise.
_FLOOR = 0.3
# The share of the velocity that a step replaces by a random one.
_FRICTION = 0.02
# In units in which each term's curvature is about 1. The speed limit keeps a walk finite where that estimate is low.
_STEP_LENGTH = 0.4
_MOST_SPEED = 4.0
_STEPS_AN_ESTIMATE = 5
_FIRST_LENGTH = 0.5


@np.errstate(all="ignore")
def walk(data: Data, width: int, walks: int, generator: np.random.Generator) -> list[Fit]:
    """Where each of several independent walks ends. They move together, in single precision. The order exceeds 2."""
    shape = (walks, width, data.dim)
    signs = _signs(data, width, walks, generator)
    energy = _Energy(data, signs)
    vectors = generator.standard_normal(shape, dtype=np.float32) * (_FIRST_LENGTH / math.sqrt(data.dim))
    velocities = np.zeros_like(vectors)
    # Uniform kicks of this range keep the variance of each velocity at 1.
    kick_range = math.sqrt(12 * (1 - (1 - _FRICTION) ** 2))
    for noise in np.geomspace(_FIRST_NOISE, _LAST_NOISE, _STEPS // _STEPS_AN_ESTIMATE).tolist():
        checkpoint()
        stiffness = _prior_stiffness(vectors, noise, data.order)
        lengths = _STEP_LENGTH / np.sqrt(energy.curvatures(vectors, noise) + 2 * stiffness)
        kicks = (generator.random((_STEPS_AN_ESTIMATE, *shape), dtype=np.float32) - 0.5) * kick_range
        for kick in kicks:
            gradient = energy.gradient(vectors, noise) + stiffness * vectors
            velocities = (1 - _FRICTION) * velocities - lengths * gradient + kick
            velocities.clip(-_MOST_SPEED, _MOST_SPEED, out=velocities)
            vectors += lengths * velocities
    ends = [Fit(end, end_signs, _LAST_NOISE) for end, end_signs in zip(vectors.astype(float), signs)]
    return [end for end in ends if np.isfinite(end.vectors).all()]


def _signs(data: Data, width: int, walks: int, generator: np.random.Generator) -> FloatArray:
    """By walk and term. At an even order no term can change its sign, so they follow the labels, with some scatter."""
    positive_share = np.maximum(data.y, 0).sum() / np.abs(data.y).sum()
    positives = np.rint(positive_share * width + generator.normal(size=(walks, 1))).clip(1, width - 1)
    return np.where(np.arange(width) < positives, 1.0, -1.0)


def _prior_stiffness(vectors: FloatArray, noise: float, order: int) -> FloatArray:
    """For each term, the gradient of the prior's energy divided by the vector."""
    squared_lengths = (vectors * vectors).sum(axis=2, keepdims=True)
    floor = _FLOOR * noise ** (2 / order)
    return vectors.shape[2] * (_SPARSITY / (squared_lengths + floor) + _RIDGE)


class _Energy:
    """‖residual‖²/(2·noise²), for vectors indexed by walk, term and coordinate."""

    def __init__(self, data: Data, signs: FloatArray) -> None:
        self.order = data.order
        self.x = data.x.astype(np.float32)
        self.columns = self.x.T.copy()
        self.y = data.y.astype(np.float32)
        self.row_squares = np.mean(self.x**2, axis=1, keepdims=True)
        self.signs = signs.astype(np.float32)

    def _powers(self, vectors: FloatArray) -> tuple[FloatArray, FloatArray]:
        """⟨w, x⟩ and ⟨w, x⟩^(ℓ−1), by walk, term and row."""
        walks, width, dim = vectors.shape
        inner = (vectors.reshape(-1, dim) @ self.columns).reshape(walks, width, -1)
        powers = inner * inner
        for _ in range(self.order - 3):
            powers *= inner
        return inner, powers

    def gradient(self, vectors: FloatArray, noise: float) -> FloatArray:
        inner, powers = self._powers(vectors)
        residuals = self.signs[:, None, :] @ (inner * powers) - self.y
        powers *= residuals
        sums = (powers.reshape(-1, len(self.y)) @ self.x).reshape(vectors.shape)
        return sums * (self.signs[:, :, None] * (self.order / noise**2))

    def curvatures(self, vectors: FloatArray, noise: float) -> FloatArray:
        """For each term, the mean diagonal entry of its normal equations."""
        _, powers = self._powers(vectors)
        return (powers * powers) @ self.row_squares * (self.order / noise) ** 2
