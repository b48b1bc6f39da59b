"""Arithmetic modulo a prime, on floats that hold integers, so that matrix products run on BLAS.

A *reduced* array has entries of size at most p/2 + 1, and an entry that is a multiple of p is 0. A sum of `capacity`
products of reduced entries, added to one more, stays below 2^24 or 2^53, where every integer is a float.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

from verify.errors import InternalError
from verify.exact.arrays import ExactArray
from verify.exact.primes import primes_below

# Floats that hold reduced integers. Unlike those of a `FloatArray`, they are exact.
Residues = NDArray[np.floating[Any]]

# Single precision is twice as fast, and leaves room for long sums only with primes below this.
SINGLE_PRECISION_PRIMES = 128
# A larger prime is unlucky less often and lifts in fewer steps, but leaves room only for shorter sums.
DOUBLE_PRECISION_PRIMES = 2**21
# With room for fewer products than this in a sum, reducing would cost more than multiplying.
_LEAST_CAPACITY = 64
# Reducing this many entries at a time keeps them in the processor's cache.
_CACHED = 2**16


def reduce_modulo(array: Residues, prime: int | Residues) -> Residues:
    """In place. Division rounds correctly, so the quotient is off by less than 1/2 + 1/p."""
    multiple = array / prime
    np.rint(multiple, out=multiple)
    multiple *= prime
    array -= multiple
    return array


class Field:
    """The integers modulo `prime`, held in floats of the type `dtype`."""

    def __init__(self, prime: int) -> None:
        self.prime = prime
        self.dtype: type[np.floating[Any]] = np.float32 if prime < SINGLE_PRECISION_PRIMES else np.float64
        exact_below = 2 ** (np.finfo(self.dtype).nmant + 1)
        largest_reduced = prime // 2 + 1
        self.capacity: int = (exact_below - 2 * prime) // largest_reduced**2 - 1
        if self.capacity < _LEAST_CAPACITY or not fmpz(prime).is_prime():
            raise InternalError(f"{prime} is not a prime small enough for exact products in floats")

    def residues(self, integers: ExactArray) -> Residues:
        wide = integers if integers.dtype == object else integers.astype(np.int64, copy=False)
        return self.reduce((wide % self.prime).astype(self.dtype))

    def reduce(self, array: Residues) -> Residues:
        """In place."""
        cached_rows = _CACHED * len(array) // max(array.size, 1)
        step = max(cached_rows, 1)
        for start in range(0, len(array), step):
            reduce_modulo(array[start : start + step], self.prime)
        return array

    def product(self, left: Residues, right: Residues) -> Residues:
        """Of reduced matrices, and reduced itself."""
        total = self.reduce(left[..., : self.capacity] @ right[: self.capacity])
        for start in range(self.capacity, len(right), self.capacity):
            total += left[..., start : start + self.capacity] @ right[start : start + self.capacity]
            self.reduce(total)
        return total

    def minus_product(self, target: Residues, left: Residues, right: Residues) -> Residues:
        """target − left·right, for reduced matrices, and reduced itself."""
        product = left @ right if len(right) <= self.capacity else self.product(left, right)
        return self.reduce(np.subtract(target, product, out=product))

    def power(self, array: Residues, exponent: int) -> Residues:
        """Each entry to a positive power, by squaring once for each bit of the exponent after the first."""
        result = array
        for bit in f"{exponent:b}"[1:]:
            result = self.reduce(result * result)
            if bit == "1":
                result = self.reduce(result * array)
        return result


def fields(count: int, *, single: bool = False) -> Iterator[Field]:
    """The fields of the `count` largest primes that suit double precision, or else single precision."""
    bound = SINGLE_PRECISION_PRIMES if single else DOUBLE_PRECISION_PRIMES
    return map(Field, islice(primes_below(bound), count))
