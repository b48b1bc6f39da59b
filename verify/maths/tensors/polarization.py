"""Every symmetric tensor is a sum of powers, by the polarization identity

v_1 ⊙ … ⊙ v_ℓ = Σ s_1⋯s_ℓ·(s_1·v_1 + … + s_ℓ·v_ℓ)^⊗ℓ / (2^ℓ·ℓ!), over all signs s.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mat

from verify.maths.tensors.symmetric import Network, Tensor, Term


def polarize(index: Sequence[int], dim: int) -> Network:
    """e_(i_1) ⊙ … ⊙ e_(i_ℓ) as 2^ℓ powers with weights ±1. The first factor takes the 1/(2^ℓ·ℓ!)."""
    order = len(index)
    sizes = [fmpq(1, 2**order * math.factorial(order))] + [fmpq(1)] * (order - 1)
    terms = []
    for signs in product((1, -1), repeat=order):
        vector = [fmpq(0)] * dim
        for coordinate, sign, size in zip(index, signs, sizes):
            vector[coordinate] += sign * size
        terms.append(Term(math.prod(signs), tuple(vector)))
    return Network(dim, order, tuple(terms))


def into_powers(tensor: Tensor) -> Network:
    """With integer vectors; the sign patterns that give one vector are counted together."""
    scale = fmpq(1, 2**tensor.order * math.factorial(tensor.order))
    terms = []
    for alpha, coefficient in tensor.polynomial().items():
        for minuses in product(*(range(power + 1) for power in alpha)):
            patterns = (-1) ** sum(minuses) * math.prod(map(math.comb, alpha, minuses))
            vector = tuple(power - 2 * minus for power, minus in zip(alpha, minuses))
            terms.append(Term(coefficient * patterns * scale, vector))
    return Network(tensor.dim, tensor.order, tuple(terms)).normalised()


def _pivot(matrix: fmpq_mat) -> tuple[int, int] | None:
    """The place of the shortest nonzero entry, on the diagonal if there is one there. None for the zero matrix."""
    nonzero = [(i, j) for i in range(matrix.nrows()) for j in range(i + 1) if matrix[i, j]]
    on_diagonal = [(i, j) for i, j in nonzero if i == j]
    return min(on_diagonal or nonzero, key=lambda place: matrix[place].height_bits(), default=None)


def diagonalise(rows: Sequence[Sequence[Any]], most: int) -> Network | None:
    """A symmetric rational matrix as a sum of as many squares as its rank, by Lagrange's method; None past `most`."""
    matrix = fmpq_mat(list(map(list, rows)))
    size = len(rows)
    terms: list[Term] = []
    while (pivot := _pivot(matrix)) is not None:
        if len(terms) == most:
            return None
        # The form is not zero on e_i if the pivot is (i, i), or on e_i + e_j if the whole diagonal is zero.
        direction = fmpq_mat([[int(k in pivot) for k in range(size)]])
        image = direction * matrix
        weight = 1 / (image * direction.transpose())[0, 0]
        matrix -= image.transpose() * image * weight
        terms.append(Term(weight, image.entries()))
    return Network(size, 2, tuple(terms)).normalised()
