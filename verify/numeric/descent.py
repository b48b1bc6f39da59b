"""Levenberg–Marquardt for Σ_j s_j·⟨w_j, x_i⟩^ℓ = y_i, with fixed signs s_j and an optional ridge on the w_j."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from verify.clock import checkpoint
from verify.exact.arrays import Array

# With more unknowns than this, conjugate gradients beat forming the normal equations.
DIRECT_UNKNOWNS = 130
# A relative residual below this is zero as far as floats can tell.
FLOAT_ZERO = 2e-14


@dataclass(frozen=True, eq=False)
class Data:
    """Well scaled floats: the labels, and the outputs of a unit vector, have a root mean square of about 1.

    The orthonormal columns of `ignored` span what other terms can absorb; they are projected out of every residual.
    """

    x: Array
    y: Array
    order: int
    ignored: Array | None = None

    def project(self, values: Array) -> Array:
        return values if self.ignored is None else values - self.ignored @ (self.ignored.T @ values)


@dataclass(frozen=True, eq=False)
class Fit:
    """`error` is the root mean square of the residual."""

    vectors: Array
    signs: Array
    error: float = 1.0

    @property
    def width(self) -> int:
        return len(self.signs)

    def keeping(self, terms: Array) -> "Fit":
        return Fit(self.vectors[terms], self.signs[terms], self.error)

    def joined(self, other: "Fit") -> "Fit":
        return Fit(np.vstack([self.vectors, other.vectors]), np.concatenate([self.signs, other.signs]), self.error)


class Linearisation:
    """The residual at a fit, and its Jacobian, whose column (j, k) is `slopes[:, j]`·x[:, k]."""

    def __init__(self, data: Data, vectors: Array, signs: Array) -> None:
        inner, powers = data.x @ vectors.T, np.broadcast_to(signs, (len(data.x), len(signs)))
        for _ in range(data.order - 1):
            powers = powers * inner
        self.data, self.slopes = data, data.order * powers
        self.residual = data.project(np.einsum("ij,ij->i", powers, inner) - data.y)
        self._normal: Array | None = None

    def jacobian(self, scales: Array) -> Array:
        columns = (self.slopes / scales)[:, :, None] * self.data.x[:, None, :]
        return self.data.project(columns.reshape(len(columns), -1))

    def scales(self) -> Array:
        """For each term, about the length of its columns."""
        return np.sqrt(np.einsum("ij,ij->j", self.slopes, self.slopes)) + 1e-150

    def solve(self, scales: Array, residual: Array, pull: Array | float, damping: float, tolerance: float) -> Array:
        """The step that minimises ‖J·step − residual‖² + damping·‖scales·step‖² − 2⟨pull, step⟩."""
        x, slopes = self.data.x, self.slopes / scales
        gradient = (slopes * residual[:, None]).T @ x + pull / scales[:, None]
        if gradient.size > DIRECT_UNKNOWNS:

            def normal(step: Array) -> Array:
                change = self.data.project(np.einsum("ij,ij->i", slopes, x @ step.T))
                return (slopes * change[:, None]).T @ x + damping * step

            diagonal = np.einsum("ij,ij->j", slopes, slopes)[:, None] + damping
            return _conjugate_gradients(normal, gradient, diagonal, tolerance) / scales[:, None]
        if self._normal is None:
            jacobian = self.jacobian(scales)
            self._normal = jacobian.T @ jacobian
        damped = self._normal.copy()
        damped.flat[:: len(damped) + 1] += damping
        return np.linalg.solve(damped, gradient.ravel()).reshape(gradient.shape) / scales[:, None]


def _conjugate_gradients(apply: Callable[[Array], Array], right: Array, diagonal: Array, tolerance: float) -> Array:
    solution, remainder, direction = np.zeros_like(right), right.copy(), right / diagonal
    size = first = np.vdot(remainder, direction)
    for _ in range(int(20 * -np.log10(tolerance))):
        image = apply(direction)
        if size <= first * tolerance**2 or (curvature := np.vdot(direction, image)) <= 0:
            break
        solution += size / curvature * direction
        remainder -= size / curvature * image
        scaled = remainder / diagonal
        size, previous = np.vdot(remainder, scaled), size
        direction = scaled + size / previous * direction
    return solution


@np.errstate(all="ignore")
def descend(data: Data, start: Fit, *, ridge: float = 0, patience: float = 1e-2, steps: int = 100) -> Fit:
    """Minimise mean(residual²) + ridge·‖w‖². Stops after two steps that each gain less than the share `patience`."""
    vectors, signs, count = start.vectors, start.signs, len(data.x)
    ridge *= count
    here = Linearisation(data, vectors, signs)
    loss, damping, slow = here.residual @ here.residual + ridge * np.vdot(vectors, vectors), 0.0, 0
    for _ in range(steps if start.width else 0):
        checkpoint()
        # Without a ridge each term is damped on its own scale, so that a small one moves as freely as a large one.
        scales = np.ones(len(signs)) if ridge else here.scales()
        if damping == 0:
            typical = np.mean((here.slopes / scales) ** 2) * np.vdot(data.x, data.x) / data.x.shape[1]
            # A start that is already close needs little damping.
            damping = typical * (0.05 if ridge else min(0.05, here.residual @ here.residual / count))
        damping = max(damping, 1e-13 * typical, 1e-300)
        for _ in range(12):
            moved = vectors - here.solve(
                scales, here.residual, ridge * vectors, damping + ridge, 0.1 if ridge else 0.02
            )
            there = Linearisation(data, moved, signs)
            if (new_loss := there.residual @ there.residual + ridge * np.vdot(moved, moved)) < loss:
                break
            damping *= 4
        else:
            break
        slow = slow + 1 if new_loss > loss * (1 - patience) else 0
        damping /= 3 if new_loss > loss / 10 else 10
        vectors, here, loss = moved, there, new_loss
        if slow == 2 or loss < count * (FLOAT_ZERO / 10) ** 2:
            break
    return Fit(vectors, signs, float(np.sqrt(np.mean(here.residual**2))))
