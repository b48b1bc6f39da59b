"""The shortest decimals that give floats back, as `repr` writes them, for a whole array at once.

A float x = m·2^e is what every number less than half a step 2^e away is rounded to. Let 10^(−k) be the largest power
of ten that is at most that step. Then at most one decimal with k − 1 places is so near, and it is the shortest. If
there is none, the shortest have k places, and the one nearest to x is meant. Both tests are made in integers.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.exact.arrays import ObjectArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.int64]

# With no more places than this, 6·5^k is a machine integer.
_MOST_PLACES = 26
_FIVES = 5 ** np.arange(_MOST_PLACES + 1, dtype=np.int64)
_TENS = 10 ** np.arange(19, dtype=np.int64)
# For the step 2^(−i), the least k with 10^k ≥ 2^i.
_PLACES = np.array([0] + [len(str(2**i)) for i in range(1, (10**_MOST_PLACES).bit_length())])


def shortest_text(value: Any) -> str:
    """Of one finite float, at its own precision."""
    return float.__repr__(value) if isinstance(value, float) else np.format_float_scientific(value)


def shortest_decimals(floats: Floats) -> tuple[Integers, Integers]:
    """For a row of finite floats of at most 64 bits: n and k with the decimal n/10^k, where n does not end in 0.

    >>> [part.tolist() for part in shortest_decimals(np.array([0.1, -2.75, 0.0, 3e30]))]
    [[1, -275, 0, 3], [1, 2, 0, -30]]
    """
    sizes = np.abs(floats)
    digits, places, is_settled = _by_remainders(sizes)
    others, positions = np.unique(sizes[~is_settled], return_inverse=True)
    written = np.array([_digits_and_places(shortest_text(size)) for size in others], dtype=np.int64).reshape(-1, 2)
    digits[~is_settled], places[~is_settled] = written[positions].T
    digits, zeros = _divided_out(digits, 10, np.where(digits == 0, 0, len(_TENS)))
    return np.where(floats < 0, -digits, digits), np.where(digits == 0, 0, places - zeros)


def digit_counts(digits: Integers) -> NDArray[np.intp]:
    return np.searchsorted(_TENS, np.abs(digits), side="right")


def lowest_terms(digits: Integers, places: Integers) -> tuple[ObjectArray, ObjectArray]:
    """The numerators and denominators of n/10^k."""
    below = np.maximum(places, 0)
    digits, twos = _divided_out(digits, 2, below)
    digits, fives = _divided_out(digits, 5, below)
    numerators = digits.astype(object)
    is_large = places < 0
    numerators[is_large] *= 10 ** (-places[is_large]).astype(object)
    # Few denominators occur, so each is computed once.
    base = int(below.max(initial=0)) + 1
    kinds, positions = np.unique((below - twos) * base + below - fives, return_inverse=True)
    denominators = np.array([2 ** (kind // base) * 5 ** (kind % base) for kind in kinds.tolist()], dtype=object)
    return numerators, denominators[positions]


def _digits_and_places(text: str) -> tuple[int, int]:
    mantissa, _, exponent = text.partition("e")
    whole, _, decimals = mantissa.partition(".")
    return int(whole + decimals), len(decimals) - int(exponent or 0)


def _by_remainders(sizes: Floats) -> tuple[Integers, Integers, NDArray[np.bool_]]:
    """n and k for floats that are not negative, and where they hold: not at a tie, nor for a tiny or a large float."""
    kind = np.finfo(sizes.dtype)
    bits = kind.nmant + 1
    is_in_range = (sizes >= max(math.ldexp(1, bits - len(_PLACES)), float(kind.tiny))) & (sizes < 2 ** (bits - 1))
    x = np.where(is_in_range, sizes, 1).astype(float)
    fractions, exponents = np.frexp(x)
    mantissas = np.ldexp(fractions, bits).astype(np.int64)
    places = _PLACES[bits - exponents]

    # In units of 2^e/5^k, the float is m·5^k, its step is 5^k, and a decimal place is 2^(−e−k), which is less.
    step = _FIVES[places]
    shifts = bits - exponents - places
    place = 1 << shifts
    # The guess is within four steps. So the difference is a machine integer, and right although its terms wrap around.
    guess = np.ldexp(x * step, places).astype(np.int64)
    difference = mantissas * step - (guess << shifts)
    floor = guess + (difference >> shifts)
    remainder = difference & (place - 1)

    last_digit = floor % 10
    is_near_below = last_digit <= (step // 2 - remainder) >> shifts
    is_near_above = 10 - last_digit <= (step // 2 + remainder) >> shifts
    nearest = floor + (2 * remainder > place)
    digits = np.select([is_near_below, is_near_above], [floor - last_digit, floor - last_digit + 10], nearest)
    is_tie = (2 * remainder == place) & ~is_near_below & ~is_near_above
    # Below a power of two the step is only half as long.
    return digits, places, is_in_range & ~is_tie & (fractions != 0.5)


def _divided_out(numbers: Integers, base: int, most: Integers) -> tuple[Integers, Integers]:
    """Each number divided by the base as often as that is exact, but at `most` so often; and how often that is."""
    numbers = numbers.copy()
    counts = np.zeros_like(numbers)
    left = np.arange(len(numbers))
    while len(left := left[(numbers[left] % base == 0) & (counts[left] < most[left])]):
        numbers[left] //= base
        counts[left] += 1
    return numbers, counts
