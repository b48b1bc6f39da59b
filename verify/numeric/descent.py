"""Levenberg–Marquardt for Σ_j s_j·⟨w_j, x_i⟩^ℓ = y_i, with fixed signs s_j and an optional ridge on the w_j."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

import numpy as np

from verify.clock import checkpoint
from verify.exact.arrays import Mask, Positions
from verify.numeric.arrays import FloatArray

# With more unknowns than this, conjugate gradients beat forming the normal equations.
DIRECT_UNKNOWNS = 130
# A relative residual below this is zero as far as floats can tell.
FLOAT_ZERO = 2e-14
# Added to a divisor, or under a logarithm, that may be zero.
TINY = 1e-300

_GRADIENT_STEPS_A_DIGIT = 20
# The first and the least damping, as shares of a typical diagonal entry of the normal equations.
_FIRST_DAMPING = 0.05
_LEAST_DAMPING = 1e-13
# A step that does not lower the loss is tried again with more damping, up to this many times in all.
_TRIES_A_STEP = 12
_SLOW_STEPS = 2
# Fewer rows than this are too cheap to be worth sampling.
LEAST_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Data:
    """Well scaled floats: the labels, and the outputs of a unit vector, have a root mean square of about 1.

    The orthonormal columns of `ignored` span what other terms can absorb; they are projected out of every residual.
    """

    x: FloatArray
    y: FloatArray
    order: int
    ignored: FloatArray | None = None

    @property
    def count(self) -> int:
        return len(self.x)

    @property
    def dim(self) -> int:
        return self.x.shape[1]

    @property
    def entries(self) -> int:
        """Of a symmetric tensor in these coordinates."""
        return math.comb(self.dim + self.order - 1, self.order)

    def sample(self, count: int, generator: np.random.Generator) -> "Data":
        """About `count` random rows, if that leaves out most of them. Otherwise the data themselves."""
        count = max(count, LEAST_SAMPLE)
        if 2 * count > self.count or self.ignored is not None:
            return self
        rows = generator.choice(self.count, count, replace=False)
        return Data(self.x[rows], self.y[rows], self.order)

    def project(self, values: FloatArray) -> FloatArray:
        if self.ignored is None:
            return values
        return values - self.ignored @ (self.ignored.T @ values)


@dataclass(frozen=True, eq=False)
class Fit:
    """A row w_j of `vectors` and a sign s_j for each term. `error` is the root mean square of the residual."""

    vectors: FloatArray
    signs: FloatArray
    error: float = 1.0

    @property
    def width(self) -> int:
        return len(self.signs)

    @property
    def unknowns(self) -> int:
        return self.vectors.size

    def keeping(self, terms: Positions | Mask) -> "Fit":
        return Fit(self.vectors[terms], self.signs[terms], self.error)

    def first(self, width: int) -> "Fit":
        """The first `width` terms, or all if there are fewer."""
        return self.keeping(np.arange(min(width, self.width)))

    def joined(self, other: "Fit") -> "Fit":
        return Fit(np.vstack([self.vectors, other.vectors]), np.concatenate([self.signs, other.signs]), self.error)


def root_mean_square(values: FloatArray) -> float:
    return float(np.sqrt(np.mean(values**2)))


class Linearisation:
    """The residual at a fit, and its Jacobian, whose column (j, k) is `slopes[:, j]`·x[:, k]."""

    def __init__(self, data: Data, vectors: FloatArray, signs: FloatArray) -> None:
        inner = data.x @ vectors.T
        # s_j·⟨w_j, x_i⟩^(ℓ−1), which both the outputs and their derivatives need.
        powers = np.broadcast_to(signs, inner.shape)
        for _ in range(data.order - 1):
            powers = powers * inner
        self.data = data
        self.slopes: FloatArray = data.order * powers
        self.residual = data.project(np.einsum("ij,ij->i", powers, inner) - data.y)
        self._normal_matrix: FloatArray | None = None

    def jacobian(self, scales: FloatArray) -> FloatArray:
        """With the columns of each term divided by its scale."""
        columns = (self.slopes / scales)[:, :, None] * self.data.x[:, None, :]
        return self.data.project(columns.reshape(len(columns), -1))

    def scales(self) -> FloatArray:
        """For each term, about the length of its columns. Neither it nor its square is zero."""
        return np.sqrt(np.einsum("ij,ij->j", self.slopes, self.slopes)) + 1e-150

    def solve(
        self, scales: FloatArray, residual: FloatArray, *, pull: FloatArray | float, damping: float, tolerance: float
    ) -> FloatArray:
        """The step that minimises ‖J·step − residual‖² + damping·‖scales·step‖² − 2⟨pull, step⟩.

        Every call on one linearisation must give the same `scales`, because the normal equations are kept.
        """
        slopes = self.slopes / scales
        gradient = (slopes * residual[:, None]).T @ self.data.x + pull / scales[:, None]
        if gradient.size > DIRECT_UNKNOWNS:
            scaled_step = self._solve_iteratively(slopes, gradient, damping, tolerance)
        else:
            scaled_step = self._solve_directly(scales, gradient, damping)
        return scaled_step / scales[:, None]

    def _solve_directly(self, scales: FloatArray, gradient: FloatArray, damping: float) -> FloatArray:
        if self._normal_matrix is None:
            jacobian = self.jacobian(scales)
            self._normal_matrix = jacobian.T @ jacobian
        damped = self._normal_matrix.copy()
        diagonal = slice(None, None, len(damped) + 1)
        damped.flat[diagonal] += damping
        return np.linalg.solve(damped, gradient.ravel()).reshape(gradient.shape)

    def _solve_iteratively(
        self, slopes: FloatArray, gradient: FloatArray, damping: float, tolerance: float
    ) -> FloatArray:
        x = self.data.x

        def times_normal_matrix(step: FloatArray) -> FloatArray:
            change = self.data.project(np.einsum("ij,ij->i", slopes, x @ step.T))
            return (slopes * change[:, None]).T @ x + damping * step

        diagonal = np.einsum("ij,ij->j", slopes, slopes)[:, None] + damping
        return conjugate_gradients(times_normal_matrix, gradient, lambda remainder: remainder / diagonal, tolerance)


def conjugate_gradients(
    times_matrix: Callable[[FloatArray], FloatArray],
    right: FloatArray,
    precondition: Callable[[FloatArray], FloatArray],
    tolerance: float,
) -> FloatArray:
    """Solve a positive definite system to a relative `tolerance`."""
    solution = np.zeros_like(right)
    remainder = right.copy()
    direction = precondition(right)
    size = np.vdot(remainder, direction)
    small_enough = size * tolerance**2
    digits = -np.log10(tolerance)
    for _ in range(int(_GRADIENT_STEPS_A_DIGIT * digits)):
        if size <= small_enough:
            break
        image = times_matrix(direction)
        curvature = np.vdot(direction, image)
        if curvature <= 0:
            break
        solution += size / curvature * direction
        remainder -= size / curvature * image
        scaled = precondition(remainder)
        previous_size = size
        size = np.vdot(remainder, scaled)
        direction = scaled + size / previous_size * direction
    return solution


class Point(Protocol):
    """A point on the way down. The damping of a step is a multiple of the squares of the terms' `scales`."""

    loss: float
    negligible_loss: float

    def damping_scales(self) -> FloatArray: ...

    def typical_diagonal(self, scales: FloatArray) -> float: ...

    def first_damping(self) -> float: ...

    def after_step(self, scales: FloatArray, damping: float) -> Self: ...


_AnyPoint = TypeVar("_AnyPoint", bound=Point)


class _Point(Linearisation):
    """Its loss is ‖residual‖² + penalty·‖w‖²."""

    def __init__(self, data: Data, vectors: FloatArray, signs: FloatArray, penalty: float) -> None:
        super().__init__(data, vectors, signs)
        self.vectors = vectors
        self.signs = signs
        self.penalty = penalty
        self.squared_error = float(self.residual @ self.residual)
        self.loss = self.squared_error + penalty * np.vdot(vectors, vectors)
        self.negligible_loss = data.count * (FLOAT_ZERO / 10) ** 2

    def damping_scales(self) -> FloatArray:
        """Without a ridge each term is damped on its own scale, so that a small one moves as freely as a large one."""
        return np.ones(len(self.signs)) if self.penalty else self.scales()

    def typical_diagonal(self, scales: FloatArray) -> float:
        """About the mean diagonal entry of the normal equations."""
        return np.mean((self.slopes / scales) ** 2) * np.vdot(self.data.x, self.data.x) / self.data.dim

    def first_damping(self) -> float:
        """As a share of the typical diagonal entry. A start that is already close needs little."""
        if self.penalty:
            return _FIRST_DAMPING
        return min(_FIRST_DAMPING, self.squared_error / self.data.count)

    def after_step(self, scales: FloatArray, damping: float) -> "_Point":
        # A fit with a ridge is only a stage on the way, so its steps can be rougher.
        tolerance = 0.1 if self.penalty else 0.02
        pull = self.penalty * self.vectors
        step = self.solve(scales, self.residual, pull=pull, damping=damping + self.penalty, tolerance=tolerance)
        return _Point(self.data, self.vectors - step, self.signs, self.penalty)


@np.errstate(all="ignore")
def descend(data: Data, start: Fit, *, ridge: float = 0, patience: float = 1e-2, steps: int = 100) -> Fit:
    """Minimise mean(residual²) + ridge·‖w‖². Stops after two steps that each gain less than the share `patience`."""
    here = _Point(data, start.vectors, start.signs, ridge * data.count)
    if start.width:
        here = walk_down(here, patience, steps)
    return Fit(here.vectors, here.signs, root_mean_square(here.residual))


def walk_down(here: _AnyPoint, patience: float, steps: int) -> _AnyPoint:
    scales = here.damping_scales()
    typical = here.typical_diagonal(scales)
    damping = typical * here.first_damping()
    slow_steps = 0
    for _ in range(steps):
        checkpoint()
        damping = max(damping, _LEAST_DAMPING * typical, TINY)
        for _ in range(_TRIES_A_STEP):
            there = here.after_step(scales, damping)
            if there.loss < here.loss:
                break
            damping *= 4
        else:
            return here
        is_slow = there.loss > here.loss * (1 - patience)
        slow_steps = slow_steps + 1 if is_slow else 0
        if slow_steps == _SLOW_STEPS or there.loss < there.negligible_loss:
            return there
        # A tenfold gain shows that the linear model is good, and the damping can go quickly.
        damping /= 3 if there.loss > here.loss / 10 else 10
        here = there
        scales = here.damping_scales()
    return here
