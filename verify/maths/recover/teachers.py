"""The teachers of random instances, and how near to one a network is."""

import random

import numpy as np
from flint import fmpq

from verify.maths.fitting.rounding import labels_of
from verify.maths.measurement.designs import Design
from verify.maths.recover.data import Observations
from verify.maths.tensors.symmetric import Network, Term, dot, random_network

_TEACHER_STREAM = 1
# A teacher counts as recovered within this many times the noise, or the root of the tolerance; but never beyond half.
_NOISE_FACTOR = 3
_MOST_ERROR = fmpq(1, 2)


def integer_teacher(dim: int, order: int, width: int, seed: int) -> Network:
    """Its weights and entries are integers in [−5, 5]."""
    return random_network(random.Random(seed), dim, order, width).normalised()


def gaussian_teacher(dim: int, order: int, width: int, seed: int) -> Network:
    """Its weights and entries are standard normal doubles."""
    drawn = np.random.default_rng([seed, _TEACHER_STREAM]).normal(size=(width, dim + 1))
    rows = [[fmpq(*entry.as_integer_ratio()) for entry in row] for row in drawn.tolist()]
    return Network(dim, order, tuple(Term(weight, vector) for weight, *vector in rows))


def exactly_labelled(design: Design, teacher: Network, tolerance: fmpq | None) -> Observations:
    labels = labels_of(teacher, design.cells)
    is_stated = tolerance is not None
    return Observations(
        design, labels, teacher.order, teacher=teacher, tolerance=tolerance, is_tolerance_stated=is_stated
    )


def _inner(first: Network, second: Network) -> fmpq:
    """⟨v^⊗ℓ, w^⊗ℓ⟩ = ⟨v, w⟩^ℓ."""
    return sum((a * b * dot(v, w) ** first.order for a, v in first.terms for b, w in second.terms), fmpq(0))


def squared_teacher_error(teacher: Network, network: Network) -> fmpq:
    """‖T − T*‖²/‖T*‖² in the Frobenius norm; or ‖T‖², if the teacher's terms cancel."""
    size = _inner(teacher, teacher)
    distance = size - 2 * _inner(teacher, network) + _inner(network, network)
    return distance / size if size else distance


def is_recovered(observations: Observations, squared_error: fmpq) -> bool:
    """For labels that were computed in doubles."""
    squared_bound = max((_NOISE_FACTOR * observations.noise) ** 2, observations.tolerance_in_use)
    return squared_error <= min(squared_bound, _MOST_ERROR**2)
