"""Integer matrices as numpy arrays: int64 where the entries are small, and Python's integers otherwise."""

from typing import Any

import numpy as np
from flint import fmpz_mat, nmod_mat
from numpy.typing import NDArray

from verify.clock import checkpoint
from verify.errors import InternalError

# Machine integers, or Python's `int` and `Fraction`. mypy keeps it apart from a `FloatArray`.
ExactArray = NDArray[np.integer[Any] | np.object_]
# An `ExactArray` that is known to hold Python's numbers, so that no arithmetic on it can overflow.
ObjectArray = NDArray[np.object_]
# Numbers of rows or of columns, and a choice among them.
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Floats that stand for the limbs of integers, and hold them exactly.
_Limbs = NDArray[np.float64]

# Work on large arrays is done in pieces of about this many entries. Larger pieces take more memory, and fewer calls.
PIECE = 4_000_000
# Every integer below these is a float of single, and of double, precision.
_SINGLE_EXACT = 2**24
_DOUBLE_EXACT = 2**53
# Two numbers below this, and their sum, fit int64.
_MACHINE_BOUND = 2**62
# Long integers are cut into limbs of two bytes. Longer limbs would mean fewer products, but only short exact sums.
LIMB_BITS = 16
_LIMB_BYTES = LIMB_BITS // 8
_LIMB_TYPE = "<u2"
# A sum of fewer products of two limbs than this is exact in a float.
_LIMB_SUM_TERMS = 2**20
# The work on limbs grows as the product of the two lengths. When both have more bits than this, FLINT wins.
_LIMB_PRODUCT_BITS = 256
# Fewer products than this cost less in Python than setting up anything quicker.
_FEW_PRODUCTS = 2_500


def as_objects(matrix: fmpz_mat | nmod_mat) -> ObjectArray:
    return np.array(list(map(int, matrix.entries())), dtype=object).reshape(matrix.nrows(), matrix.ncols())


def as_flint(array: ExactArray) -> fmpz_mat:
    return fmpz_mat(*array.shape, array.ravel().tolist())


def largest_entry(array: ExactArray) -> int:
    """The largest absolute value."""
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


def holding(array: ExactArray, bound: int) -> ExactArray:
    """The array in a type whose arithmetic is exact on numbers up to `bound`."""
    return array.astype(np.int64 if bound < _MACHINE_BOUND else object, copy=False)


def compact(array: ExactArray) -> ExactArray:
    """The array in machine integers, if its entries fit."""
    return holding(array, largest_entry(array))


def to_integers(floats: NDArray[np.floating[Any]], bits: int) -> ObjectArray:
    """The nearest integers to floats·2^bits."""
    rounded = np.rint(np.ldexp(floats, bits))
    to_python_integers = np.frompyfunc(int, 1, 1)
    return np.asarray(to_python_integers(rounded))


def primitive_rows(array: ExactArray) -> ExactArray:
    """Each row divided by its content, so that its first nonzero entry is positive."""
    array = compact(array)
    contents = np.maximum(np.abs(np.gcd.reduce(array, axis=1)), 1)
    leading = array[np.arange(len(array)), (array != 0).argmax(axis=1)]
    divisors = np.where(leading < 0, -contents, contents)
    return compact(array // divisors[:, None])


def exact_floats(bound: int) -> type[np.floating[Any]]:
    """The narrowest type of float that holds every integer up to `bound`."""
    if bound >= _DOUBLE_EXACT:
        raise InternalError("these sums would not be exact in floats")
    return np.float32 if bound < _SINGLE_EXACT else np.float64


def exact_product(left: ExactArray, right: ExactArray) -> ExactArray:
    """The product of integer matrices with entries of any size, on BLAS.

    Floats add and multiply integers exactly while every partial sum fits the mantissa. Larger entries are cut into
    limbs for which that holds.
    """
    terms = left.shape[1]
    left_largest = largest_entry(left)
    right_largest = largest_entry(right)
    bound = terms * max(left_largest, 1) * max(right_largest, 1)
    if bound < _DOUBLE_EXACT:
        floats = exact_floats(bound)
        return (left.astype(floats) @ right.astype(floats)).astype(np.int64)
    if left.size * right.shape[1] < _FEW_PRODUCTS:
        return left.astype(object) @ right.astype(object)
    if left_largest > right_largest:
        return exact_product(right.T, left.T).T
    # From here on, `left` has the shorter entries.
    if left_largest.bit_length() > _LIMB_PRODUCT_BITS or terms >= _LIMB_SUM_TERMS:
        return as_objects(as_flint(left) * as_flint(right))
    return _product_by_limbs(left, right, left_largest=left_largest, bound=bound)


def inner_powers(left: ExactArray, right: ExactArray, order: int) -> ExactArray:
    """⟨u, v⟩^ℓ for integer vectors, a row for each u of `left` and a column for each v of `right`."""
    inner = exact_product(left, right.T)
    return holding(inner, largest_entry(inner) ** order) ** order


def _product_by_limbs(left: ExactArray, right: ExactArray, *, left_largest: int, bound: int) -> ExactArray:
    """left·right, whose entries are at most `bound`, a few columns at a time."""
    # `left` stays whole if a row of it times a column of limbs is exact.
    if (left.shape[1] * left_largest) << LIMB_BITS < _DOUBLE_EXACT:
        left_limbs = [left.astype(float)]
    else:
        left_limbs = [np.ascontiguousarray(limb) for limb in limbs(left)]
    # The spare places take the sign, and the top limb of each factor, which may be nearly empty.
    places = bound.bit_length() // LIMB_BITS + 3
    step = max(PIECE // (places * max(left.shape)), 1)
    pieces = []
    for start in range(0, right.shape[1], step):
        checkpoint()
        sums = _limb_sums(left_limbs, limbs(right[:, start : start + step]), places)
        pieces.append(_join_limbs(sums))
    return np.hstack(pieces)


def limbs(array: ExactArray) -> _Limbs:
    """Digits in base 2^16 along a new first axis, the lowest first. The last digit carries the sign."""
    count = largest_entry(array).bit_length() // LIMB_BITS + 1
    size = _LIMB_BYTES * count
    data = b"".join([entry.to_bytes(size, "little", signed=True) for entry in array.ravel().tolist()])
    digits = np.frombuffer(data, _LIMB_TYPE).reshape(*array.shape, count).astype(float)
    is_negative = digits[..., -1] >= 2 ** (LIMB_BITS - 1)
    digits[..., -1] -= np.where(is_negative, 2**LIMB_BITS, 0)
    return np.moveaxis(digits, -1, 0)


def _limb_sums(left_limbs: list[_Limbs], right_limbs: _Limbs, places: int) -> NDArray[np.int64]:
    """Long multiplication without the carries. The axes are the place, the column and the row of the product."""
    right_places, terms, columns = right_limbs.shape
    rows = len(left_limbs[0])
    stacked = right_limbs.transpose(0, 2, 1).reshape(-1, terms)
    sums = np.zeros((places, columns, rows), dtype=np.int64)
    for place, limb in enumerate(left_limbs):
        sums[place : place + right_places] += (stacked @ limb.T).reshape(-1, columns, rows).astype(np.int64)
    return sums


def _join_limbs(sums: NDArray[np.int64]) -> ExactArray:
    """The matrix that the result of `_limb_sums` stands for. This overwrites it."""
    places, columns, rows = sums.shape
    for place in range(places - 1):
        sums[place + 1] += sums[place] >> LIMB_BITS
    digits = sums.astype(_LIMB_TYPE)  # keeps the low 16 bits, which leaves two's complement
    if not digits.any():
        return np.zeros((rows, columns), dtype=object)
    data = digits.transpose(2, 1, 0).tobytes()
    size = _LIMB_BYTES * places
    entries = [int.from_bytes(data[start : start + size], "little", signed=True) for start in range(0, len(data), size)]
    return np.array(entries, dtype=object).reshape(rows, columns)
