"""A left inverse in integers, proposed for `exact.independence`. A poor one only fails to prove."""

import math
from typing import NamedTuple

import numpy as np
from flint import arb_mat, ctx

from verify.exact.arrays import ExactArray, as_flint, compact, to_integers
from verify.numeric.arrays import FloatArray

# Beyond this size of an inverse, doubles keep too few of its digits.
LARGEST_INVERSE = 1e14
_SPARE_BITS = 5
_WEIGHT_BITS = 16
_POWER_STEPS = 4


class LeftInverse(NamedTuple):
    """`integers`/2^`bits` is the inverse."""

    integers: ExactArray
    bits: int


def in_floats(matrix: FloatArray) -> FloatArray | None:
    """None if floats cannot tell the columns from dependent ones."""
    try:
        if len(matrix) == matrix.shape[1]:
            inverse = np.linalg.inv(matrix)
        else:
            basis, triangle = np.linalg.qr(matrix)
            inverse = np.linalg.solve(triangle, basis.T)
    except np.linalg.LinAlgError:
        return None
    return inverse if np.abs(inverse).max() < LARGEST_INVERSE else None


def rounded(inverse: FloatArray, matrix: FloatArray, weights: ExactArray) -> LeftInverse:
    """Short enough to multiply quickly, and long enough that rounding changes inverse·matrix·weights little."""
    spread = float(np.linalg.norm(matrix, axis=0) @ weights) / float(weights.min())
    bits = max(math.ceil(math.log2(spread)), 0) + _SPARE_BITS
    if np.abs(inverse).max() < 2.0 ** (60 - bits):
        return LeftInverse(np.rint(np.ldexp(inverse, bits)).astype(np.int64), bits)
    return LeftInverse(to_integers(inverse, bits), bits)


def in_long_floats(matrix: ExactArray, matrix_bits: int) -> LeftInverse | None:
    """Of matrix/2^`matrix_bits`, whose entries are at most 1, by the normal equations."""
    bits = matrix.size.bit_length() + _SPARE_BITS
    integers = as_flint(matrix)
    with ctx.workprec(3 * matrix_bits):
        normal = arb_mat(integers.transpose() * integers)
        try:
            inverse = normal.solve(arb_mat(integers.transpose() * 2 ** (matrix_bits + bits)), algorithm="approx")
        except ZeroDivisionError:
            return None
        entries = [int(entry.mid().floor().unique_fmpz()) for entry in inverse.entries()]
    return LeftInverse(compact(np.array(entries, dtype=object).reshape(matrix.T.shape)), bits)


def balancing_weights(inverse: FloatArray, radius: FloatArray) -> tuple[ExactArray, float]:
    """Positive integers near the Perron vector of |inverse|·radius, and how much that matrix stretches them at most."""
    sizes = np.abs(inverse)
    weights = np.ones(len(inverse))
    for _ in range(_POWER_STEPS):
        weights = sizes @ (radius @ weights)
        weights = np.ceil(np.ldexp(weights / weights.max(), _WEIGHT_BITS))
    stretch = float((sizes @ (radius @ weights) / weights).max())
    return weights.astype(np.int64), stretch
