"""Teachers whose vectors are nearly parallel, or nearly dependent, once the rows are whitened.

Columns in different units, a large common mean and a strong correlation all do this. A descent on the terms then
crawls along a narrow, curved valley, and spare terms fit the labels sooner than the true ones. A *core*, any form in a
few linear combinations of the coordinates, has no such valley, since its coefficients solve linear equations. With r
independent vectors it has r variables, and two of its slices give the terms as eigenvectors, whatever their angles.
"""

import math
from collections.abc import Iterator

import numpy as np

from verify.clock import checkpoint
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import TINY, Data, Fit, Linearisation, descend, root_mean_square
from verify.numeric.forms import Form, norms, powers, products
from verify.numeric.search import CLOSE
from verify.numeric.terms import weighted_along

# Unit vectors with a singular value below this are nearly dependent.
_DEPENDENT = 0.1
_MOST_UNKNOWNS = 600
_ROWS_AN_UNKNOWN = 4
_LEAST_ROWS_AN_UNKNOWN = 1.5
_LEAST_ROWS = 300
# The error that rounding the labels to doubles leaves.
_ROUNDING = 1.5e-15
# Turning a core ends after two steps that each leave this share of the error.
_TURNS = 25
_SLOW = 0.9
_SLOW_TURNS = 2
_STEP_SHARES = (1, 0.3, 0.1)
# Cores stop growing after two further variables that each leave this share of the error.
_IDLE = 0.7
_IDLE_VARIABLES = 2
_PENCILS = 4
_NEWTON_STEPS = 20
_IDLE_STEPS = 5
_DIVERGED = 1e6
_LEAST_SINGULAR_VALUE = 1e-14
# Terms whose error is within this factor of their core's are all that it holds.
_AS_GOOD = 2


def may_hide_terms(data: Data, fit: Fit) -> bool:
    """Whether a close fit has nearly dependent vectors, or a single one that may stand for several."""
    if data.order <= 2 or not fit.error < CLOSE:
        return False
    unit = fit.vectors / (np.linalg.norm(fit.vectors, axis=1, keepdims=True) + TINY)
    return fit.width == 1 or bool(np.linalg.svd(unit, compute_uv=False)[-1] < _DEPENDENT)


def decompositions(data: Data, near: Fit, most: int, generator: np.random.Generator) -> Iterator[Fit]:
    """Close fits with at most `most` independent vectors, the narrowest first. `near` gives the first directions."""
    guesses = np.vstack([np.linalg.svd(near.vectors, full_matrices=False).Vh, generator.normal(size=(most, data.dim))])
    axes = guesses[:0]
    error = 1.0
    idle = 0
    for width in range(1, min(most, data.dim) + 1):
        unknowns = math.comb(width + data.order - 1, data.order) + width * (data.dim - width)
        if unknowns > min(_MOST_UNKNOWNS, data.count / _LEAST_ROWS_AN_UNKNOWN):
            return
        rows = generator.permutation(data.count)[: max(_ROWS_AN_UNKNOWN * unknowns, _LEAST_ROWS)]
        sample = Data(data.x[rows], data.y[rows], data.order)
        core = _turned(_Core(sample, np.vstack([axes, guesses[width - 1]])))
        if core.error < _IDLE * error and core.error < CLOSE:
            yield _terms(data, core, generator)
        idle = 0 if core.error < _IDLE * error else idle + 1
        if core.error < _ROUNDING or idle == _IDLE_VARIABLES:
            return
        axes = core.axes
        error = core.error


def _features(variables: FloatArray, degree: int) -> FloatArray:
    """Times the entries of a tensor of this order, they give its outputs."""
    return powers(variables, degree).real * norms(variables.shape[1], degree) ** 2


class _Core:
    """The best `form` in orthonormal `axes` for these directions. The rows of `others` complete them to a basis."""

    def __init__(self, data: Data, directions: FloatArray) -> None:
        checkpoint()
        self.data = data
        self.axes, self.others = np.split(np.linalg.qr(directions.T, mode="complete").Q.T, [len(directions)])
        self.variables = data.x @ self.axes.T
        features = _features(self.variables, data.order)
        self.span, triangle = np.linalg.qr(features)
        inverse = np.linalg.pinv(triangle)
        entries = inverse @ (data.y @ self.span)
        # A second solve, for what the first left, gives the last digits.
        entries += inverse @ ((data.y - features @ entries) @ self.span)
        self.form = Form(len(directions), data.order, entries)
        self.residual = features @ entries - data.y
        self.error = root_mean_square(self.residual)

    def turn(self) -> FloatArray:
        """The Gauss–Newton step to take from the axes, less all that a change of the form can do."""
        order = self.data.order
        slopes = order * _features(self.variables, order - 1) @ self.form.catalecticant(1)
        # Where the slopes along several axes are nearly dependent, those along their principal axes are not.
        slopes, sizes, principal = np.linalg.svd(slopes, full_matrices=False)
        outside = self.data.x @ self.others.T
        jacobian = (slopes[:, :, None] * outside[:, None, :]).reshape(self.data.count, -1)
        jacobian -= self.span @ (self.span.T @ jacobian)
        step = np.linalg.lstsq(jacobian.T @ jacobian, self.residual @ jacobian)[0].reshape(len(sizes), -1)
        return principal.T @ (step / (sizes[:, None] + _ROUNDING * sizes[0] + TINY)) @ self.others


def _turned(core: _Core) -> _Core:
    """The nearest local minimum over the axes."""
    slow_turns = 0
    for _ in range(_TURNS if len(core.others) else 0):
        step = core.turn()
        trials = (_Core(core.data, core.axes - share * step) for share in _STEP_SHARES)
        better = next((trial for trial in trials if trial.error < core.error), None)
        if better is None:
            break
        slow_turns = slow_turns + 1 if better.error > _SLOW * core.error else 0
        core = better
        if slow_turns == _SLOW_TURNS or core.error < _ROUNDING:
            break
    return core


def _terms(data: Data, core: _Core, generator: np.random.Generator) -> Fit:
    """The best fit from a few pairs of slices, with a term for each variable of the core."""
    fits = []
    for _ in range(_PENCILS):
        start = weighted_along(core.data, _eigenvectors(core.form, generator) @ core.axes)
        fits.append(_by_full_steps(core.data, start))
        if fits[-1].error < _AS_GOOD * max(core.error, _ROUNDING):
            break
    return descend(data, min(fits, key=lambda fit: fit.error))


def _eigenvectors(form: Form, generator: np.random.Generator) -> FloatArray:
    """The slice of Σ c_j·w_j^⊗ℓ at u is Σ c_j·⟨w_j, u⟩^(ℓ−2)·w_j·w_jᵀ, so one slice over another has the w_j."""
    points = generator.normal(size=(2, form.dim))
    slices = _features(points, form.order - 2) @ form.catalecticant(2)
    first, second = slices[:, products(form.dim, 1, 1)]
    # In coordinates that whiten the first slice, the vectors are far from parallel.
    values, axes = np.linalg.eigh(first)
    roots = np.sqrt(np.abs(values) + _ROUNDING**2 * np.abs(values).max() + TINY)
    ratios, vectors = np.linalg.eig((axes / roots).T @ second @ (axes / roots) * np.sign(values))
    # A complex pair is replaced by its real and imaginary parts.
    real = np.where(ratios.imag < 0, vectors.imag, vectors.real)
    return ((axes * roots) @ real).T


@np.errstate(all="ignore")
def _by_full_steps(data: Data, start: Fit) -> Fit:
    """The best point of an undamped Gauss–Newton iteration. It may climb, and so cuts across a curved valley."""
    vectors = start.vectors
    best = Fit(vectors, start.signs, math.inf)
    idle_steps = 0
    for _ in range(_NEWTON_STEPS):
        checkpoint()
        linear = Linearisation(data, vectors, start.signs)
        here = Fit(vectors, start.signs, root_mean_square(linear.residual))
        idle_steps = 0 if here.error < _SLOW * best.error else idle_steps + 1
        best = here if here.error < best.error else best
        if best.error < _ROUNDING or idle_steps == _IDLE_STEPS or not here.error < _DIVERGED:
            break
        scales = linear.scales()
        step = np.linalg.lstsq(linear.jacobian(scales), linear.residual, rcond=_LEAST_SINGULAR_VALUE)[0]
        vectors = vectors - step.reshape(vectors.shape) / scales[:, None]
    return best
