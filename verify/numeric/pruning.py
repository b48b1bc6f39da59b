"""Decomposing a fit's own tensor again with fewer terms, in the Frobenius norm.

Where a fit has more terms than variables, several of them can share the work of fewer, with none small and no two
parallel. The rows are not needed to undo that: ⟨v^⊗ℓ, w^⊗ℓ⟩ = ⟨v, w⟩^ℓ gives the loss and the normal equations from
the vectors alone. They are also far better conditioned, since on rows a tensor's traces outweigh the rest of it.
"""

from collections.abc import Iterator

import numpy as np

from verify.numeric.arrays import FloatArray
from verify.numeric.descent import DIRECT_UNKNOWNS, TINY, Data, Fit, conjugate_gradients, walk_down
from verify.numeric.terms import power, random_terms, ridge_for, survivors, with_spares

_ATTEMPTS = 6
_SPARE_TERMS = 2
# The ridge first removes terms of about this size, and then ever smaller ones.
_FIRST_SIZE = 0.1
_COOLING = 3
_SHAPED_SIZE = 0.01
_STRENGTH = 0.15
_PATIENCE = 1e-3
_PLAIN_PATIENCE = 0.02
_STEPS = 60
_FIRST_DAMPING = 0.01
_STEP_TOLERANCE = 0.01
# The loss is a difference of squares near 1, so floats show no distance much below this.
_LEAST_DISTANCE = 1e-6
# A fit's tensor may be this many times as far from the true one as its outputs are from the labels.
_DISTANCE_AN_ERROR = 5
# For unit vectors, the normal equations of a decomposition that cannot move have no eigenvalue this small.
_LOOSE_EIGENVALUE = 1e-5
_MOST_TESTED_UNKNOWNS = 1500


def may_share_work(data: Data, fit: Fit) -> bool:
    return data.order > 2 and fit.width > data.dim and data.ignored is None


def _is_loose(data: Data, fit: Fit) -> bool:
    """Whether the terms can move while their sum stays the same, as they can when fewer would do.

    A decomposition that fills the space of tensors, or is too large to test, is always in doubt.
    """
    if fit.unknowns >= min(data.entries, _MOST_TESTED_UNKNOWNS):
        return True
    unit = fit.vectors / (np.linalg.norm(fit.vectors, axis=1, keepdims=True) + TINY)
    normal = NormalEquations(unit, fit.signs, data.order).matrix()
    return bool(np.linalg.eigvalsh(normal)[0] < _LOOSE_EIGENVALUE)


def narrower_decompositions(data: Data, fit: Fit, generator: np.random.Generator) -> Iterator[Fit]:
    """Of about the fit's tensor, from the fit itself and, if it is loose, from fresh starts.

    Each has fewer unknowns than the tensor has entries."""
    most = min(fit.width - 1, (data.entries - 1) // data.dim)
    square = _inner(fit, fit, data.order)
    if most < 1 or not square > 0:
        return
    unit = square ** (1 / (2 * data.order))
    target = Fit(fit.vectors / unit, fit.signs)
    goal = max(_DISTANCE_AN_ERROR * fit.error, _LEAST_DISTANCE)
    for attempt in range(_ATTEMPTS if _is_loose(data, fit) else 1):
        start = target if attempt == 0 else random_terms(data, most + _SPARE_TERMS, _FIRST_SIZE, generator)
        found = _cooled(data, target, start, most, goal, generator)
        if found is not None:
            yield Fit(found.vectors * unit, found.signs)


def _cooled(data: Data, target: Fit, fit: Fit, most: int, goal: float, generator: np.random.Generator) -> Fit | None:
    """Lower the ridge, with spare terms at each level, until at most `most` terms come within `goal` of the target."""
    size = _FIRST_SIZE
    while size > _LEAST_DISTANCE:
        ridge = ridge_for(data, size, _STRENGTH)
        fit = survivors(data, _descend(target, fit, data.order, ridge, _PATIENCE))
        plain = _descend(target, fit.first(most), data.order, 0, _PLAIN_PATIENCE)
        if plain.error < goal:
            return plain
        # The ridge has given the tensor its shape by now, and terms that are still too many will stay so.
        if fit.width >= most + _SPARE_TERMS and size < _SHAPED_SIZE:
            return None
        fit = with_spares(data, fit, min(_SPARE_TERMS, max(most + _SPARE_TERMS - fit.width, 0)), generator)
        size /= _COOLING
    return None


def _inner(first: Fit, second: Fit, order: int) -> float:
    return float(first.signs @ power(first.vectors @ second.vectors.T, order) @ second.signs)


class NormalEquations:
    """JᵀJ, for the Jacobian J of Σ s_j·w_j^⊗ℓ. Its block (j, k) is `plain`[j, k]·I + `crossed`[j, k]·w_k·w_jᵀ."""

    def __init__(self, vectors: FloatArray, signs: FloatArray, order: int) -> None:
        gram = vectors @ vectors.T
        lower = order * np.outer(signs, signs) * power(gram, order - 2)
        self.vectors = vectors
        self.plain = lower * gram
        self.crossed = (order - 1) * lower

    def matrix(self) -> FloatArray:
        vectors = self.vectors
        blocks = self.crossed[:, None, :, None] * vectors.T[None, :, :, None] * vectors[:, None, None, :]
        diagonal = np.arange(vectors.shape[1])
        blocks[:, diagonal, :, diagonal] += self.plain
        return blocks.reshape(vectors.size, vectors.size)

    def solve(self, right: FloatArray, damping: float) -> FloatArray:
        vectors = self.vectors
        if right.size <= DIRECT_UNKNOWNS:
            damped = self.matrix() + damping * np.identity(right.size)
            return np.linalg.solve(damped, right.ravel()).reshape(right.shape)
        plain = self.plain + damping * np.identity(len(vectors))
        inverse = np.linalg.inv(plain)

        def times_matrix(step: FloatArray) -> FloatArray:
            return plain @ step + (self.crossed * (vectors @ step.T)) @ vectors

        return conjugate_gradients(times_matrix, right, lambda remainder: inverse @ remainder, _STEP_TOLERANCE)


class _Point:
    """Its loss is the squared distance to a `target` of norm 1, plus ridge·‖w‖²."""

    negligible_loss = (_LEAST_DISTANCE / 10) ** 2

    def __init__(self, target: Fit, fit: Fit, order: int, ridge: float) -> None:
        self.target = target
        self.fit = fit
        self.order = order
        self.ridge = ridge
        self.squared_distance = max(1 - 2 * _inner(fit, target, order) + _inner(fit, fit, order), 0)
        self.loss = self.squared_distance + ridge * float(np.vdot(fit.vectors, fit.vectors))

    def damping_scales(self) -> FloatArray:
        return np.ones(self.fit.width)

    def typical_diagonal(self, scales: FloatArray) -> float:
        return 1.0

    def first_damping(self) -> float:
        return _FIRST_DAMPING

    def after_step(self, scales: FloatArray, damping: float) -> "_Point":
        vectors = self.fit.vectors
        signs = self.fit.signs
        target = self.target
        normal = NormalEquations(vectors, signs, self.order)
        pulls = self.order * np.outer(signs, target.signs) * power(vectors @ target.vectors.T, self.order - 1)
        gradient = normal.plain @ vectors - pulls @ target.vectors + self.ridge * vectors
        step = normal.solve(gradient, damping + self.ridge)
        return _Point(target, Fit(vectors - step, signs), self.order, self.ridge)


@np.errstate(all="ignore")
def _descend(target: Fit, start: Fit, order: int, ridge: float, patience: float) -> Fit:
    """The `error` of the result is its distance to the target."""
    end = walk_down(_Point(target, start, order, ridge), patience, _STEPS)
    return Fit(end.fit.vectors, end.fit.signs, end.squared_distance**0.5)
