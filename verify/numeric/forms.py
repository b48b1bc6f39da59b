"""A symmetric tensor in floats, entry by entry, and the coordinates in which it is balanced."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from verify.numeric.arrays import FloatArray

Numbers = NDArray[np.inexact]  # real or complex

_BALANCING_ROUNDS = 20
# The squared singular values of a balanced flattening are within this factor of each other.
_BALANCED = 2.5
_LEAST_EIGENVALUE = 1e-15
# A singular value σ of the middle flattening gets the weight (σ/largest + floor)^(−power).
# Both were tuned at (d, ℓ, r) = (4, 4, 8).
_METRIC_FLOOR = 0.005
_METRIC_POWER = 0.3


@cache
def monomials(dim: int, degree: int) -> NDArray[np.int_]:
    """The exponents, one a row."""
    indices = combinations_with_replacement(range(dim), degree)
    return np.array([[index.count(k) for k in range(dim)] for index in indices])


@cache
def products(dim: int, first: int, second: int) -> NDArray[np.int_]:
    """For a monomial of each of these degrees, the place of their product."""
    place = {tuple(alpha): number for number, alpha in enumerate(monomials(dim, first + second).tolist())}
    sums = monomials(dim, first)[:, None] + monomials(dim, second)
    return np.array([[place[tuple(alpha)] for alpha in row] for row in sums.tolist()])


@cache
def norms(dim: int, degree: int) -> FloatArray:
    """The root of how often each entry occurs in the tensor. Times these, the entries have the Frobenius norm."""
    counts = [math.factorial(degree) / math.prod(map(math.factorial, alpha)) for alpha in monomials(dim, degree)]
    return np.sqrt(counts)


def powers(vectors: Numbers, degree: int) -> Numbers:
    """The entries of each vector's power, one vector a row."""
    dim = vectors.shape[1]
    table = vectors[:, :, None] ** np.arange(degree + 1)
    return np.asarray(table[:, np.arange(dim), monomials(dim, degree)].prod(axis=2))


@dataclass(frozen=True, eq=False)
class Form:
    """`entries` are in the order of `monomials`."""

    dim: int
    order: int
    entries: FloatArray

    @cached_property
    def unit(self) -> FloatArray:
        """The tensor over its Frobenius norm, in orthonormal coordinates."""
        weighted = self.entries * norms(self.dim, self.order)
        return np.asarray(weighted / np.linalg.norm(weighted))

    @cached_property
    def metric(self) -> FloatArray:
        """A residual times this counts more where the middle flattening is small, so that small terms show."""
        half = self.order // 2
        row_norms = norms(self.dim, self.order - half)[:, None]
        column_norms = norms(self.dim, half)[:, None]
        left, values, right = np.linalg.svd(row_norms * self.catalecticant(half) * column_norms.T)
        weights = (np.pad(values / values[0], (0, len(left) - len(values))) + _METRIC_FLOOR) ** -_METRIC_POWER
        # The flattening of each basis tensor, in the singular vectors.
        places = products(self.dim, self.order - half, half)
        basis = (places == np.arange(len(self.entries))[:, None, None]) / norms(self.dim, self.order)[:, None, None]
        images = (row_norms * left * weights).T @ basis @ (column_norms * right.T * weights[: len(right)])
        images = images.reshape(len(images), -1)
        factor = np.linalg.cholesky(images @ images.T)
        return np.asarray(factor / np.linalg.norm(self.unit @ factor))

    def catalecticant(self, degree: int) -> FloatArray:
        """It has a column for each monomial of this degree."""
        return self.entries[products(self.dim, self.order - degree, degree)]


def balancing(form: Form, generator: np.random.Generator) -> FloatArray:
    """A matrix M such that the first flattening of x ↦ f(Mx) has nearly orthonormal columns.

    Terms that are nearly parallel, or of very different sizes, are less so in those coordinates.
    """
    dim = form.dim
    order = form.order
    counts = norms(dim, order) ** 2
    points = generator.normal(size=(2 * len(counts), dim))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    entries_from_values = np.linalg.pinv(powers(points, order) * counts)
    matrix = np.identity(dim)
    for _ in range(_BALANCING_ROUNDS):
        flattening = form.catalecticant(1) * norms(dim, order - 1)[:, None]
        values, axes = np.linalg.eigh(flattening.T @ flattening)
        if values[-1] < _BALANCED * values[0]:
            break
        # Stretching an axis by t multiplies its eigenvalue by between t² and t^(2ℓ), so the rounds converge.
        stretches = np.maximum(values / values[-1], _LEAST_EIGENVALUE) ** (-1 / (order + 1))
        step = (axes * stretches) @ axes.T
        entries = entries_from_values @ (powers(points @ step, order) @ (counts * form.entries))
        form = Form(dim, order, entries / np.abs(entries).max())
        matrix = matrix @ step
    return matrix
