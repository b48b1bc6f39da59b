"""Proposing the rational solution of A·X = B from residues: by reconstruction, and by Dixon's p-adic lifting.

Nothing here is trusted. The caller checks each proposal with an exact product.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from flint import fmpz

from verify import limits
from verify.clock import checkpoint, progress
from verify.exact.arrays import Array, compact, exact_product, holding, largest_entry
from verify.exact.field import Field

# A residue that looks like a fraction with this many bits to spare is very likely that fraction.
_SPARE_BITS = 40


class Solution(NamedTuple):
    numerators: Array
    denominator: int


def reconstruct(residue: int, modulus: int, numerator_bound: int) -> tuple[int, int]:
    """The first fraction n/q ≡ residue that Euclid's algorithm finds with |n| ≤ the bound."""
    above, below, cofactor, next_cofactor = fmpz(modulus), fmpz(residue % modulus), fmpz(0), fmpz(1)
    bound = fmpz(numerator_bound)
    while below > bound:
        quotient, remainder = divmod(above, below)
        above, below, cofactor, next_cofactor = below, remainder, next_cofactor, cofactor - quotient * next_cofactor
    return int(below if next_cofactor > 0 else -below), int(abs(next_cofactor))


def _with_denominator(residues: Array, modulus: int, bound: int, most: int) -> Solution | None:
    """Multiply by factors, up to `most` in all, until every residue is at most `bound` in size."""
    denominator = 1
    while (largest := largest_entry(residues)) > bound:
        factor = reconstruct(largest, modulus, bound)[1]
        denominator *= factor
        if factor == 1 or denominator > most:
            return None
        residues = _balanced(residues * factor, modulus)
    return Solution(compact(residues), denominator)


def _balanced(residues: Array, modulus: int) -> Array:
    return (residues + modulus // 2) % modulus - modulus // 2


def small_solution(field: Field, residues: Array) -> Solution | None:
    """The solution read off its residues alone, if its entries are short fractions."""
    bound = math.isqrt(field.prime // 2)
    return _with_denominator(residues.astype(np.int64), field.prime, bound, bound)


class Lifting:
    """The base-p digits of A⁻¹·B, given A⁻¹ modulo p."""

    def __init__(self, field: Field, matrix: Array, inverse: Array, right: Array) -> None:
        self.field, self.inverse, self.right = field, inverse, right
        self.matrix = self._digits(matrix, len(matrix) * field.prime)
        # One random combination of the unknowns shows their size and nearly all of their denominator.
        generator = np.random.default_rng(0)
        self._mix = generator.integers(1, 256, len(matrix)).astype(float)
        self._probe = self._lift(exact_product(right, generator.integers(1, 256, (right.shape[1], 1))))
        self._value, self._modulus, self.steps = 0, 1, 0
        self.found: tuple[int, int] | None = None

    def _digits(self, integers: Array, headroom: int) -> Array:
        """Balanced base-p digits along a new first axis; one digit, if `headroom` times it is exact in a float."""
        if largest_entry(integers) * headroom < 2**52:
            return integers.astype(float)[None]
        digits, prime, integers = [], self.field.prime, holding(integers, 2 * largest_entry(integers))
        while integers.any():
            digits.append(_balanced(integers, prime))
            integers = (integers - digits[-1]) // prime
        return np.array(digits, dtype=float)

    def _lift(self, right: Array) -> Iterator[Array]:
        given, count = self._digits(right, 4).astype(np.int64), len(self.matrix)
        residual = np.zeros((max(len(given), count) + 1, *right.shape), dtype=np.int64)
        residual[: len(given)] = given
        stacked, field = self.matrix.reshape(-1, len(right)), self.field
        while True:
            digit = field.product(self.inverse, (residual[0] % field.prime).astype(float))
            residual[:count] -= (stacked @ digit).reshape(count, *right.shape).astype(np.int64)
            residual[1] += residual[0] // field.prime
            residual[:-1], residual[-1] = residual[1:], 0
            yield digit

    def probe_further(self) -> None:
        """Lift the random combination by a quarter more; `found` is set once it looks like a fraction."""
        more = 4 + self.steps // 4
        for digit in islice(self._probe, more):
            checkpoint()
            self._value += self._modulus * int(self._mix @ digit[:, 0])
            self._modulus *= self.field.prime
        self.steps += more
        numerator, denominator = reconstruct(self._value, self._modulus, math.isqrt(self._modulus >> _SPARE_BITS))
        if (abs(numerator) + 1) * denominator << _SPARE_BITS < self._modulus:
            self.found = numerator, denominator
        digits = self.right.size * self._modulus.bit_length() // 7
        limits.require_at_most(digits if self.found else 0, limits.KERNEL_DIGITS, "the digits of the kernel's basis")

    def solution(self) -> Solution | None:
        numerator, denominator = self.found or (0, 1)
        bound, prime = (abs(numerator) + 1) << _SPARE_BITS, self.field.prime
        steps = (bound.bit_length() + 2 * _SPARE_BITS) // (prime.bit_length() - 1) + 1
        modulus = prime**steps
        digits = np.empty((steps, self.right.size), dtype=np.int32)
        for step, digit in enumerate(islice(self._lift(self.right), steps)):
            progress("lifting the kernel", step / steps)
            digits[step] = digit.ravel()
        scaled_powers = [denominator % modulus]
        while len(scaled_powers) < steps:
            scaled_powers.append(scaled_powers[-1] * prime % modulus)
        residues = exact_product(digits.T, np.array(scaled_powers, dtype=object)[:, None]).astype(object)
        small = _with_denominator(_balanced(residues, modulus), modulus, bound, 1 << _SPARE_BITS)
        return small and Solution(small.numerators.reshape(self.right.shape), small.denominator * denominator)
