"""The vectors of a short decomposition by linear algebra: the common zeros of forms from a flattening's kernel.

The Koszul flattenings are those of Oeding and Ottaviani.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from verify.clock import checkpoint
from verify.numeric.arrays import FloatArray
from verify.numeric.forms import Form, Numbers, monomials, products

# A singular value below this share of the largest counts as zero.
_ZERO = 1e-10
# The forms come from a kernel, and so have larger errors.
_ZERO_IN_FORMS = 1e-8
_MOST_COLUMNS = 700
_FURTHER_DEGREES = 3
# Points of a curve are sought among those whose first two entries are in a ratio of integers up to this.
_CURVE_HEIGHT = 30
# Zeros of a quadric are sought among about this many integer vectors.
_GRID_POINTS = 400_000


@dataclass(frozen=True, eq=False)
class Flattening:
    """No decomposition has fewer terms than `width`. If one has so many, the rows of `forms` vanish at its vectors."""

    width: int
    degree: int
    forms: FloatArray


def _split(matrix: FloatArray, zero: float = _ZERO) -> tuple[FloatArray, FloatArray]:
    """Orthonormal rows that span the matrix's rows, and others that span its kernel."""
    checkpoint()
    _, values, axes = np.linalg.svd(matrix, full_matrices=len(matrix) < matrix.shape[1])
    rank = np.count_nonzero(values > zero * values.max(initial=0))
    return axes[:rank], axes[rank:]


def flattenings(form: Form) -> list[Flattening]:
    degree = (form.order + 1) // 2
    rows, kernel = _split(form.catalecticant(degree))
    found = [Flattening(len(rows), degree, kernel)]
    grade = form.dim // 2
    columns = len(monomials(form.dim, form.order // 2)) * math.comb(form.dim, grade)
    if form.order % 2 == 1 and form.dim > 2 and columns <= _MOST_COLUMNS:
        found.append(_koszul(form, grade))
    return found


def _wedges(dim: int, grade: int) -> FloatArray:
    """For each k, the matrix of ω ↦ e_k ∧ ω on forms of this grade."""
    sources = {subset: place for place, subset in enumerate(combinations(range(dim), grade))}
    wedges = np.zeros((dim, math.comb(dim, grade + 1), len(sources)))
    for target, subset in enumerate(combinations(range(dim), grade + 1)):
        for position, k in enumerate(subset):
            wedges[k, target, sources[subset[:position] + subset[position + 1 :]]] = (-1) ** position
    return wedges


def _koszul(form: Form, grade: int) -> Flattening:
    """At order 2m + 1, a term v^⊗ℓ takes a map M of degree m to (v ∧ M(v))·v^⊗m, which has the rank C(d − 1, grade)."""
    dim = form.dim
    half = form.order // 2
    wedges = _wedges(dim, grade)
    slices = form.catalecticant(1)[products(dim, half, half)]
    matrix = np.einsum("abk,kts->atbs", slices, wedges)
    rows, kernel = _split(matrix.reshape(len(slices) * wedges.shape[1], -1))

    maps = kernel.reshape(len(kernel), len(slices), wedges.shape[2])
    forms = np.zeros((len(kernel), wedges.shape[1], len(monomials(dim, half + 1))))
    for k, places in enumerate(products(dim, 1, half)):
        forms[:, :, places] += np.einsum("nbs,ts->ntb", maps, wedges[k])
    listed = forms.reshape(-1, forms.shape[2])
    # A map with v ∧ M(v) = 0 for every v gives only rounding errors.
    nonzero = listed[np.linalg.norm(listed, axis=1) > _ZERO]
    return Flattening(math.ceil(len(rows) / math.comb(dim - 1, grade)), half + 1, nonzero)


def _kernels(flattening: Flattening, dim: int) -> Iterator[FloatArray]:
    """In each of the next degrees, what its forms' multiples annihilate: by variable, by lower monomial, by vector."""
    forms, _ = _split(flattening.forms, _ZERO_IN_FORMS)
    for degree in range(flattening.degree, flattening.degree + _FURTHER_DEGREES):
        columns = len(monomials(dim, degree + 1))
        if len(forms) == 0 or columns > _MOST_COLUMNS:
            return
        shifts = products(dim, 1, degree)
        multiples = np.zeros((dim, len(forms), columns))
        for k, places in enumerate(shifts):
            multiples[k][:, places] = forms
        forms, kernel = _split(multiples.reshape(-1, columns), _ZERO_IN_FORMS)
        yield kernel.T[shifts]


def has_zeros_to_spare(flattening: Flattening, dim: int) -> bool:
    """Whether it has forms, and they seem to vanish on a curve or more. Then only a descent finds the vectors."""
    sizes = [kernel.shape[2] for kernel in _kernels(flattening, dim)]
    return bool(sizes) and sizes[-1] > flattening.width


def common_zeros(flattening: Flattening, dim: int, generator: np.random.Generator) -> Numbers | None:
    """The zeros of its forms, if they are as many as its width."""
    for kernel in _kernels(flattening, dim):
        if kernel.shape[2] == flattening.width:
            return _points_of(kernel, generator)
    return None


def _points_of(shifted: FloatArray, generator: np.random.Generator) -> Numbers:
    """`shifted[k]` is P·diag(entry k of each point)·Q, for one P and Q. So their quotients share eigenvectors."""
    divisor = np.tensordot(generator.normal(size=len(shifted)), shifted, 1)
    quotients = np.linalg.pinv(divisor) @ shifted
    _, axes = np.linalg.eig(np.tensordot(generator.normal(size=len(shifted)), quotients, 1))
    return np.asarray(np.einsum("kjj->jk", np.linalg.pinv(axes) @ quotients @ axes))


def short_zeros(quadric: list[int], dim: int) -> NDArray[np.int_]:
    """Primitive integer vectors, one of each ±v and the shortest first, at which a quadric vanishes modulo 2^64."""
    height = round(_GRID_POINTS ** (1 / dim)) // 2
    grid = np.indices([2 * height + 1] * dim).reshape(dim, -1) - height
    # In the order of the grid, the vectors after its centre are those that begin with a positive entry.
    grid = grid[:, grid.shape[1] // 2 + 1 :]
    words = grid.astype(np.uint64)
    content = math.gcd(*quadric)
    values = np.zeros(grid.shape[1], dtype=np.uint64)
    for coefficient, (i, j) in zip(quadric, combinations_with_replacement(range(dim), 2)):
        values += np.uint64(coefficient // content % 2**64) * words[i] * words[j]
    zeros = grid[:, values == 0].T
    zeros = zeros[np.gcd.reduce(zeros, axis=1) == 1]
    return np.asarray(zeros[np.argsort(np.abs(zeros).max(axis=1), kind="stable")])


def on_normal_curve(vectors: Numbers) -> Iterator[Numbers]:
    """Points of the rational normal curve through d + 2 vectors, where the first two entries are in a simple ratio.

    Seven cubes in five variables can all slide along that curve, and short integer vectors on it are rare.
    """
    dim = vectors.shape[1]
    basis = vectors[:dim]
    first, second = vectors[dim:] @ np.linalg.pinv(basis)
    # In this basis, entry i of the point at t is first_i·Π_{j≠i} (t − first_j/second_j).
    poles = first / second
    coefficients = np.array([first[i] * np.poly(np.delete(poles, i)) for i in range(dim)]).T @ basis
    for a in range(_CURVE_HEIGHT + 1):
        checkpoint()
        for b in range(-_CURVE_HEIGHT, _CURVE_HEIGHT + 1):
            if math.gcd(a, b) == 1:
                roots = np.roots(b * coefficients[:, 0] - a * coefficients[:, 1])
                yield np.vander(roots, dim) @ coefficients
