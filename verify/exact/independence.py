"""Whether columns stay independent when a matrix moves. proofs/rounding.md has the arguments."""

import math

import numpy as np
from flint import fmpz_mat

from verify.exact.arrays import ExactArray, exact_product, holding, largest_entry

# A product whose sums stay below 2^52 is one call to BLAS. A longer one is cut in two first, if that brings it there.
_QUICK_BITS = 52


def stay_independent(
    centre: ExactArray, radius: ExactArray, *, inverse: ExactArray, unit: int, weights: ExactArray
) -> bool:
    """Whether every A with |A − centre| ≤ radius has independent columns, given any `inverse`·centre ≈ unit·I.

    With B = |unit·I − inverse·centre| + |inverse|·radius, Av = 0 would give unit·|v| ≤ B·|v|. That leaves only v = 0
    if B·w < unit·w for the positive `weights` w.
    """
    product = _product(inverse, centre)
    defect = holding(product, largest_entry(product) + unit)
    np.fill_diagonal(defect, np.subtract(defect.diagonal(), unit))
    column = weights[:, None]
    from_inverse = exact_product(np.abs(defect), column).astype(object)
    from_radius = exact_product(np.abs(inverse), exact_product(radius, column)).astype(object)
    return bool(weights.min() > 0 and (from_inverse + from_radius < unit * column.astype(object)).all())


def _product(left: ExactArray, right: ExactArray) -> ExactArray:
    room = _QUICK_BITS - (left.shape[1] * largest_entry(left)).bit_length()
    if not room < largest_entry(right).bit_length() <= 2 * room:
        return exact_product(left, right)
    high = exact_product(left, right >> room)
    low = exact_product(left, right & (2**room - 1))
    bound = (largest_entry(high) << room) + largest_entry(low)
    return (holding(high, bound) << room) + holding(low, bound)


def stays_nonsingular(rows: list[list[int]], radius: int) -> bool:
    """Whether a square matrix does when each entry moves by up to `radius`.

    Expanded row by row, the determinant changes by terms that Hadamard's inequality bounds.
    """
    move = radius * (math.isqrt(len(rows) - 1) + 1)
    lengths = [math.isqrt(sum(entry * entry for entry in row)) + 1 for row in rows]
    change = math.prod(length + move for length in lengths) - math.prod(lengths)
    return bool(abs(fmpz_mat(rows).det()) > change)
