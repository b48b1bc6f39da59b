"""The terms of a fit: new ones, their sizes, and the ridge under which needless ones die out."""

import numpy as np

from verify.numeric.arrays import FloatArray
from verify.numeric.descent import TINY, Data, Fit, descend

# As shares of the error: the size of a spare term as it joins, and the size below which a term has died out.
_SPARE_SIZE = 0.3
_DEAD_SIZE = 0.01


def power(values: FloatArray, exponent: int) -> FloatArray:
    """For a positive exponent. Products are far quicker than numpy's powers of negative numbers."""
    result = values
    for _ in range(exponent - 1):
        result = result * values
    return result


def random_terms(data: Data, count: int, size: float, generator: np.random.Generator) -> Fit:
    """Terms whose outputs are about `size`, with alternating signs."""
    vectors = generator.normal(size=(count, data.dim))
    vectors *= size ** (1 / data.order) / np.linalg.norm(vectors, axis=1, keepdims=True)
    first_sign = generator.choice([1, -1])
    return Fit(vectors, np.resize([1.0, -1.0], count) * first_sign)


def along(data: Data, directions: FloatArray) -> Fit:
    """The local minimum nearest to terms in these directions."""
    return descend(data, weighted_along(data, directions))


def weighted_along(data: Data, directions: FloatArray) -> Fit:
    """Terms in just these directions, with the weights of least squares."""
    vectors = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    weights = np.linalg.lstsq((data.x @ vectors.T) ** data.order, data.y)[0]
    lengths = np.abs(weights) ** (1 / data.order)
    return Fit(vectors * lengths[:, None], np.where(weights < 0, -1.0, 1.0))


def sizes(data: Data, fit: Fit) -> FloatArray:
    return np.linalg.norm(fit.vectors, axis=1) ** data.order


def size_spread(data: Data, fit: Fit) -> int:
    """By how many bits the largest term exceeds the smallest."""
    bits = np.log2(np.linalg.norm(fit.vectors, axis=1) + TINY) * data.order
    return int(bits.max() - bits.min())


def by_size(data: Data, fit: Fit) -> Fit:
    """The largest term first. At order 2 the terms are first made orthogonal, which shows the matrix's rank."""
    if data.order == 2 and fit.width:
        fit = _orthogonalised(fit)
    return fit.keeping(np.argsort(-sizes(data, fit)))


def _orthogonalised(fit: Fit) -> Fit:
    """The matrix Σ s_j·w_j·w_jᵀ, written in its eigenvectors."""
    basis, triangle = np.linalg.qr(fit.vectors.T)
    values, rotation = np.linalg.eigh((triangle * fit.signs) @ triangle.T)
    vectors = (basis @ rotation) * np.sqrt(np.abs(values))
    return Fit(vectors.T, np.where(values < 0, -1.0, 1.0), fit.error)


def with_spares(data: Data, fit: Fit, count: int, generator: np.random.Generator) -> Fit:
    return fit.joined(random_terms(data, count, _SPARE_SIZE * fit.error, generator))


def survivors(data: Data, fit: Fit) -> Fit:
    """Without the terms that died out, and the largest first."""
    ordered = by_size(data, fit)
    return ordered.keeping(sizes(data, ordered) > _DEAD_SIZE * ordered.error)


def ridge_for(data: Data, size: float, strength: float) -> float:
    """With this ridge, a term of this size costs the share `strength` of its own square."""
    return float(strength * size ** (2 - 2 / data.order))
