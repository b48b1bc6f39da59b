"""Levenberg–Marquardt for Σ_j s_j·w_j^⊗ℓ = T in the tensor's own metric.

Over the complex numbers a term can change its sign without passing through zero, so fewer descents get stuck.
"""

import numpy as np

from verify import costs
from verify.clock import checkpoint
from verify.numeric.arrays import FloatArray
from verify.numeric.forms import Form, Numbers, monomials, norms, powers, products

_STEPS = 1000
_SOLVED = 1e-12
_FIRST_DAMPING = 0.1
_LEAST_DAMPING = 1e-15
# A descent is given up when this many steps leave more than this share of the error.
_WINDOW = 20
_STALLED = 0.95
_STALLED_IF_PATIENT = 0.995
_USUAL_STEPS = 100
# Where terms grow without bound the error can fall to 0, though no decomposition of this width exists.
_LARGEST_TERM = 1e4
_IMAGINARY = 1e-6
# The calls to numpy for one step, and how much slower than a large real product its small complex ones are.
_STEP_SETUP_STEPS = 6e6
_SLOWNESS = 10


def descent_work(form: Form, width: int) -> float:
    """About that of one descent, which seldom takes all its steps."""
    unknowns = width * form.dim
    products_work = _SLOWNESS * unknowns * (len(form.entries) + unknowns) ** 2
    return _USUAL_STEPS * (_STEP_SETUP_STEPS + products_work + costs.EXPONENT_STEPS * len(form.entries))


def complex_solution(form: Form, width: int, generator: np.random.Generator, *, patient: bool) -> Numbers | None:
    """The vectors that one descent from a random start ends at, if they give the tensor."""
    start = generator.normal(size=(width, form.dim)) + 1j * generator.normal(size=(width, form.dim))
    return _descend(form, start, np.ones(width), np.zeros((0, form.dim)), _STALLED_IF_PATIENT if patient else _STALLED)


def real_solution(form: Form, width: int, pinned: FloatArray, generator: np.random.Generator) -> Numbers | None:
    """As `complex_solution`, with further terms along the `pinned` vectors that may have any weights."""
    start = generator.normal(size=(width, form.dim))
    negative_terms = generator.integers(width + 1)
    return _descend(form, start, np.where(np.arange(width) < negative_terms, -1.0, 1.0), pinned, _STALLED)


@np.errstate(all="ignore")
def _descend(form: Form, start: Numbers, signs: FloatArray, pinned: FloatArray, stalled: float) -> Numbers | None:
    dim = form.dim
    order = form.order
    weights = norms(dim, order)
    places = products(dim, 1, order - 1)
    slopes = (monomials(dim, order - 1).T + 1) * weights[places]
    absorbed = np.linalg.qr((powers(pinned, order) * weights @ form.metric).T).Q
    measure = (form.metric - form.metric @ absorbed @ absorbed.T).astype(start.dtype)

    def residual_at(vectors: Numbers) -> Numbers:
        return np.asarray((signs @ powers(vectors, order) * weights - form.unit) @ measure)

    vectors = start / np.linalg.norm(start, axis=1, keepdims=True) / len(start) ** (1 / order)
    residual = residual_at(vectors)
    errors = [np.linalg.norm(residual)]
    damping = _FIRST_DAMPING
    derivatives = np.zeros((len(start), dim, len(weights)), dtype=start.dtype)
    for _ in range(_STEPS):
        checkpoint()
        lower = signs[:, None] * powers(vectors, order - 1)
        derivatives[:, np.arange(dim)[:, None], places] = lower[:, None, :] * slopes
        jacobian = derivatives.reshape(vectors.size, -1) @ measure
        normal = jacobian.conj() @ jacobian.T + damping * np.identity(vectors.size)
        try:
            moved = vectors - np.linalg.solve(normal, jacobian.conj() @ residual).reshape(vectors.shape)
        except np.linalg.LinAlgError:
            return None
        moved_residual = residual_at(moved)
        if np.linalg.norm(moved_residual) < errors[-1]:
            vectors = moved
            residual = moved_residual
            damping = max(damping / 3, _LEAST_DAMPING)
        else:
            damping *= 4
        errors.append(np.linalg.norm(residual))
        if np.abs(vectors).max() ** order > _LARGEST_TERM:
            return None
        if errors[-1] < _SOLVED:
            return vectors
        if len(errors) > _WINDOW and errors[-1] > stalled * errors[-1 - _WINDOW]:
            return None
    return None


def real_directions(vectors: Numbers) -> FloatArray:
    """Those of the vectors that are multiples of real ones, each with 1 as its largest entry."""
    largest = vectors[np.arange(len(vectors)), np.abs(vectors).argmax(axis=1)]
    scaled = vectors[largest != 0] / largest[largest != 0, None]
    return np.asarray(scaled.real[np.abs(scaled.imag).max(axis=1) < _IMAGINARY])
