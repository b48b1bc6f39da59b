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
from verify.exact.arrays import Array
from verify.exact.primes import primes_below

# Floats that hold reduced integers. Unlike those of a `FloatArray`, they are exact.
Residues = NDArray[np.floating[Any]]

# Single precision is twice as fast, and leaves room for long sums only with primes below this.
SINGLE_PRECISION_PRIMES = 128
DOUBLE_PRECISION_PRIMES = 2**21
# Reducing this many entries at a time keeps them in the processor's cache.
_CACHED = 2**16


class Field:
    def __init__(self, prime: int) -> None:
        self.prime = prime
        self.dtype: Any = np.float32 if prime < SINGLE_PRECISION_PRIMES else np.float64
        exact_below = 2 ** (np.finfo(self.dtype).nmant + 1)
        self.capacity = (exact_below - 2 * prime) // (prime // 2 + 1) ** 2 - 1
        if self.capacity < 64 or not fmpz(prime).is_prime():
            raise InternalError(f"{prime} is not a prime small enough for exact products in floats")

    def residues(self, integers: Array) -> Array:
        wide = integers if integers.dtype == object else integers.astype(np.int64, copy=False)
        return self.reduce((wide % self.prime).astype(self.dtype))

    def reduce(self, array: Array) -> Array:
        """In place. Division rounds correctly, so the quotient is off by less than 1/2 + 1/p."""
        step = max(_CACHED * len(array) // max(array.size, 1), 1)
        for start in range(0, len(array), step):
            piece = array[start : start + step]
            multiple = piece / self.prime
            np.rint(multiple, out=multiple)
            multiple *= self.prime
            piece -= multiple
        return array

    def product(self, left: Array, right: Array) -> Array:
        """Of reduced matrices, and reduced itself."""
        total = self.reduce(left[..., : self.capacity] @ right[: self.capacity])
        for start in range(self.capacity, len(right), self.capacity):
            total += left[..., start : start + self.capacity] @ right[start : start + self.capacity]
            self.reduce(total)
        return total

    def minus_product(self, target: Array, left: Array, right: Array) -> Array:
        """target − left·right, for reduced matrices, and reduced itself."""
        product = left @ right if len(right) <= self.capacity else self.product(left, right)
        return self.reduce(np.subtract(target, product, out=product))

    def power(self, array: Array, exponent: int) -> Array:
        result = array
        for bit in bin(exponent)[3:]:
            result = self.reduce(result * result)
            result = self.reduce(result * array) if bit == "1" else result
        return result


def fields(count: int, *, single: bool = False) -> Iterator[Field]:
    return map(Field, islice(primes_below(SINGLE_PRECISION_PRIMES if single else DOUBLE_PRECISION_PRIMES), count))
