"""Integer matrices as numpy arrays: int64 where the entries are small, and Python's integers otherwise."""

from typing import Any

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from verify.clock import checkpoint
from verify.errors import InternalError

# Machine integers, or Python's `int` and `Fraction`. mypy keeps it apart from a `FloatArray`.
ExactArray = NDArray[np.integer[Any] | np.object_]
# Numbers of rows or of columns, and a choice among them.
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]
Array = np.ndarray[Any, Any]

LIMB_BITS = 16
# Work on large arrays is done in pieces of about this many entries.
PIECE = 4_000_000
# Fewer products than this cost less in Python than setting up anything quicker.
_FEW_PRODUCTS = 2_500


def as_objects(matrix: fmpz_mat) -> Array:
    return np.array(list(map(int, matrix.entries())), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def as_flint(array: Array) -> fmpz_mat:
    return fmpz_mat(*array.shape, array.ravel().tolist())


def largest_entry(array: Array) -> int:
    """The largest absolute value."""
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


def holding(array: Array, bound: int) -> Array:
    """The array in a type whose arithmetic is exact on numbers up to `bound`."""
    return array.astype(np.int64 if bound < 2**62 else object, copy=False)


def compact(array: Array) -> Array:
    return holding(array, largest_entry(array))


def to_integers(floats: Array, bits: int) -> Array:
    """The nearest integers to floats·2^bits."""
    return np.asarray(np.frompyfunc(int, 1, 1)(np.rint(np.ldexp(floats, bits))))


def primitive_rows(array: Array) -> Array:
    """Each row divided by its content, so that its first nonzero entry is positive."""
    array = compact(array)
    divisors = np.maximum(np.abs(np.gcd.reduce(array, axis=1)), 1)
    leading = array[np.arange(len(array)), (array != 0).argmax(axis=1)]
    return compact(array // np.where(leading < 0, -divisors, divisors)[:, None])


def exact_floats(bound: int) -> Any:
    """The narrowest type of float that holds every integer up to `bound`."""
    if bound >= 2**53:
        raise InternalError("these sums would not be exact in floats")
    return np.float32 if bound < 2**24 else np.float64


def exact_product(left: Array, right: Array) -> Array:
    """The product of integer matrices with entries of any size, on BLAS.

    Floats add and multiply integers exactly while every partial sum fits the mantissa. Larger entries are cut into
    limbs for which that holds.
    """
    inner, left_largest, right_largest = left.shape[1], largest_entry(left), largest_entry(right)
    bound = inner * max(left_largest, 1) * max(right_largest, 1)
    if bound < 2**53:
        floats = exact_floats(bound)
        return (left.astype(floats) @ right.astype(floats)).astype(np.int64)
    if left.size * right.shape[1] < _FEW_PRODUCTS:
        return left.astype(object) @ right.astype(object)
    if left_largest > right_largest:
        return exact_product(right.T, left.T).T
    if left_largest.bit_length() > 256 or inner >= 2**20:
        return as_objects(as_flint(left) * as_flint(right))
    whole = inner * left_largest < 2 ** (53 - LIMB_BITS)
    parts = [left.astype(float)] if whole else [np.ascontiguousarray(part) for part in np.moveaxis(_limbs(left), 2, 0)]
    count = bound.bit_length() // LIMB_BITS + 3
    step = max(PIECE // (count * max(left.shape)), 1)
    return np.hstack([_limb_product(parts, right[:, j : j + step], count) for j in range(0, right.shape[1], step)])


def inner_powers(left: Array, right: Array, order: int) -> Array:
    """⟨u, v⟩^ℓ for integer vectors, a row for each u of `left` and a column for each v of `right`."""
    inner = exact_product(left, right.T)
    return holding(inner, largest_entry(inner) ** order) ** order


def _limbs(array: Array) -> Array:
    """Digits in base 2^16 along a new last axis, as floats. The last digit carries the sign."""
    count = largest_entry(array).bit_length() // LIMB_BITS + 1
    data = b"".join([entry.to_bytes(2 * count, "little", signed=True) for entry in array.ravel().tolist()])
    limbs = np.frombuffer(data, "<u2").reshape(*array.shape, count).astype(float)
    limbs[..., -1] -= (limbs[..., -1] >= 2**15) * 2**16
    return limbs


def _limb_product(parts: list[Array], right: Array, count: int) -> Array:
    checkpoint()
    limbs, shape = np.moveaxis(_limbs(right), 2, 0), (right.shape[1], len(parts[0]))
    stacked = limbs.transpose(0, 2, 1).reshape(-1, len(right))
    sums = np.zeros((count, *shape), dtype=np.int64)
    for shift, part in enumerate(parts):
        sums[shift : shift + len(limbs)] += (stacked @ part.T).reshape(-1, *shape).astype(np.int64)
    for position in range(count - 1):
        sums[position + 1] += sums[position] >> LIMB_BITS
    digits = sums.astype("<u2")  # keeps the low 16 bits, which leaves two's complement
    if not digits.any():
        return np.zeros(shape[::-1], dtype=object)
    data, size = digits.transpose(2, 1, 0).tobytes(), 2 * count
    entries = [int.from_bytes(data[start : start + size], "little", signed=True) for start in range(0, len(data), size)]
    return np.array(entries, dtype=object).reshape(shape[::-1])
