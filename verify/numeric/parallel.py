"""Teachers whose vectors are nearly parallel, or nearly dependent, once the rows are whitened.

Columns in different units, a large common mean and a strong correlation all do this. A descent on the terms then
crawls along a narrow, curved valley, and spare terms fit the labels sooner than the true ones. A *core*, any form in a
few linear combinations of the coordinates, has no such valley, since its coefficients solve linear equations. With r
independent vectors it has r variables, and two of its slices give the terms as eigenvectors, whatever their angles.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from verify.clock import checkpoint
from verify.numeric import search
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import TINY, Data, Fit, Linearisation, root_mean_square
from verify.numeric.forms import Form, balancing, norms, powers, products
from verify.numeric.scaling import whiten
from verify.numeric.terms import weighted_along

# A matrix has orthogonal terms, and at a higher order than these floats lose most of a core's entries.
_ORDERS = range(3, 9)
# Unit vectors with a singular value below this are nearly dependent.
_DEPENDENT = 0.1
# The size of a core with its axes, and of the sample of rows that it is fitted to.
_MOST_UNKNOWNS = 1000
_ROWS_AN_UNKNOWN = 4
_LEAST_ROWS_AN_UNKNOWN = 1.5
_LEAST_ROWS = 300
# The error that rounding the labels to doubles leaves.
_ROUNDING = 1.5e-15
# A step that leaves this share of the error is slow.
_SLOW = 0.9
_TURNS = 25
_SLOW_TURNS = 2
_STEP_SHARES = (1, 0.3, 0.1)
# Close cores stop growing after this many further variables that together leave this share of the error.
_IDLE = 0.7
_IDLE_VARIABLES = 4
_PENCILS = 4
# Whitening a core magnifies its errors, so only one this close is annealed.
_CLEAR_CORE = 1e-8
_ANNEALINGS = 4
# Undamped steps end after so many in all, after so many slow ones in a row, or at this error.
_FULL_STEPS = 20
_SLOW_FULL_STEPS = 5
_DIVERGED = 1e6
_LEAST_SINGULAR_VALUE = 1e-14
# Terms whose error is within this factor of their core's are all that it holds.
_AS_GOOD = 2


def may_hide_terms(data: Data, fit: Fit) -> bool:
    """Whether a close fit has nearly dependent vectors, or a single one that may stand for several."""
    if data.order not in _ORDERS or not fit.error < search.CLOSE:
        return False
    unit = fit.vectors / (np.linalg.norm(fit.vectors, axis=1, keepdims=True) + TINY)
    return fit.width == 1 or bool(np.linalg.svd(unit, compute_uv=False)[-1] < _DEPENDENT)


def decompositions(data: Data, near: Fit, most: int, generator: np.random.Generator) -> Iterator[Fit]:
    """Fits with at most `most` terms, from ever larger cores. `near` gives the first directions to try."""
    unexplained = None
    for core in _close_cores(data, near, most, generator):
        fit = _best_along(core, (_eigenvectors(core.form, generator) for _ in range(_PENCILS)))
        unexplained = None if core.is_matched_by(fit.error) else core
        yield _by_full_steps(data, fit)
    if unexplained is not None and unexplained.error < _CLEAR_CORE:
        narrowest = _narrowest_annealed(unexplained, most, generator)
        if narrowest is not None:
            yield _by_full_steps(data, narrowest)


def _close_cores(data: Data, near: Fit, most: int, generator: np.random.Generator) -> Iterator["_Core"]:
    """Each gains clearly on the last."""
    widest = min(most, data.dim)
    principal = np.linalg.svd(near.vectors, full_matrices=False).Vh
    guesses = np.vstack([principal, generator.normal(size=(widest, data.dim))])
    axes = guesses[:0]
    error = 1.0
    idle = 0
    for width in range(1, widest + 1):
        unknowns = math.comb(width + data.order - 1, data.order) + width * (data.dim - width)
        if unknowns > min(_MOST_UNKNOWNS, data.count / _LEAST_ROWS_AN_UNKNOWN):
            return
        rows = generator.permutation(data.count)[: max(_ROWS_AN_UNKNOWN * unknowns, _LEAST_ROWS)]
        sample = Data(data.x[rows], data.y[rows], data.order)
        core = _turned(_Core(sample, np.vstack([axes, guesses[width - 1]])))
        has_gained = core.error < _IDLE * error
        if has_gained and core.error < search.CLOSE:
            yield _without_idle_axes(core)
        idle = 0 if has_gained or core.error >= search.CLOSE else idle + 1
        if core.error < _ROUNDING or idle == _IDLE_VARIABLES:
            return
        axes = core.axes
        if has_gained:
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

    def is_matched_by(self, error: float) -> bool:
        return error < _AS_GOOD * max(self.error, _ROUNDING)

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


def _without_idle_axes(core: _Core) -> _Core:
    """An axis that was stuck in a local minimum is left with nothing to do once a later one has found its place."""
    while core.form.dim > 1:
        _, sizes, principal = np.linalg.svd(core.form.catalecticant(1), full_matrices=False)
        if not core.is_matched_by(sizes[-1]):
            break
        narrower = _turned(_Core(core.data, principal[:-1] @ core.axes))
        if narrower.error > max(core.error / _SLOW, _ROUNDING):
            break
        core = narrower
    return core


def _best_along(core: _Core, proposals: Iterable[FloatArray]) -> Fit:
    """On the core's rows. Each proposal has directions in the core's variables, one a row."""
    best = Fit(core.axes, np.ones(core.form.dim), math.inf)
    for directions in proposals:
        fit = _by_full_steps(core.data, weighted_along(core.data, directions @ core.axes))
        best = fit if fit.error < best.error else best
        if core.is_matched_by(best.error):
            break
    return best


def _narrowest_annealed(core: _Core, most: int, generator: np.random.Generator) -> Fit | None:
    narrowest = None
    for _ in range(_ANNEALINGS):
        fit = _best_along(core, _annealed_when_balanced(core.form, most, generator))
        if core.is_matched_by(fit.error):
            narrowest = fit
            most = fit.width - 1
    return narrowest


def _annealed_when_balanced(form: Form, most: int, generator: np.random.Generator) -> Iterator[FloatArray]:
    """For more terms than variables: the search, on made-up rows in the coordinates that whiten the tensor."""
    entries = len(form.entries)
    most = min(most, (entries - 1) // form.dim)
    if most < form.dim:
        return
    matrix = balancing(form, generator)
    rows = whiten(generator.normal(size=(_ROWS_AN_UNKNOWN * entries, form.dim)), form.order).x
    labels = _features(rows @ matrix.T, form.order) @ form.entries
    made_up = Data(rows, labels / root_mean_square(labels), form.order)
    for fit in search.candidates(made_up, most, generator):
        yield search.narrowed(made_up, fit, thorough=True).vectors @ np.linalg.pinv(matrix)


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
    slow_steps = 0
    for _ in range(_FULL_STEPS):
        checkpoint()
        linear = Linearisation(data, vectors, start.signs)
        here = Fit(vectors, start.signs, root_mean_square(linear.residual))
        slow_steps = 0 if here.error < _SLOW * best.error else slow_steps + 1
        best = here if here.error < best.error else best
        if best.error < _ROUNDING or slow_steps == _SLOW_FULL_STEPS or not here.error < _DIVERGED:
            break
        scales = linear.scales()
        step = np.linalg.lstsq(linear.jacobian(scales), linear.residual, rcond=_LEAST_SINGULAR_VALUE)[0]
        vectors = vectors - step.reshape(vectors.shape) / scales[:, None]
    return best
