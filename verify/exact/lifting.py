"""Proposing the rational solution of A·X = B from residues: by reconstruction, and by Dixon's p-adic lifting.

Nothing here is trusted. The caller confirms each proposal with an exact product.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from flint import fmpz

from verify import limits
from verify.clock import checkpoint, progress
from verify.exact.arrays import ExactArray, compact, exact_product, holding, largest_entry
from verify.exact.field import Field, Residues

# A residue that looks like a fraction with this many bits to spare is very likely that fraction.
# More bits cost more steps of lifting, and fewer let more wrong proposals through.
_SPARE_BITS = 40
# The probe's random weights are below this. Larger ones cancel a denominator less often, and lengthen the probe.
_PROBE_WEIGHTS = 256
# Two numbers below this, and their sum, are exact in a float.
_HALF_EXACT_FLOATS = 2**52
# The right side is only added to, so it needs little room to grow.
_RIGHT_HEADROOM = 4


class Ratio(NamedTuple):
    numerator: int
    denominator: int


class Solution(NamedTuple):
    numerators: ExactArray
    denominator: int


def reconstruct(residue: int, modulus: int, numerator_bound: int) -> Ratio:
    """The first fraction n/q ≡ residue that Euclid's algorithm finds with |n| ≤ the bound."""
    bound = fmpz(numerator_bound)
    # Throughout, remainder ≡ cofactor·residue, and so for the previous pair.
    previous_remainder, remainder = fmpz(modulus), fmpz(residue % modulus)
    previous_cofactor, cofactor = fmpz(0), fmpz(1)
    while remainder > bound:
        quotient, next_remainder = divmod(previous_remainder, remainder)
        previous_remainder, remainder = remainder, next_remainder
        previous_cofactor, cofactor = cofactor, previous_cofactor - quotient * cofactor
    if cofactor > 0:
        return Ratio(int(remainder), int(cofactor))
    return Ratio(int(-remainder), int(-cofactor))


def _with_denominator(
    residues: ExactArray, modulus: int, *, numerator_bound: int, denominator_bound: int
) -> Solution | None:
    """Multiply by the denominator of the largest residue until all are small, or the denominator is too large."""
    denominator = 1
    while (largest := largest_entry(residues)) > numerator_bound:
        factor = reconstruct(largest, modulus, numerator_bound).denominator
        denominator *= factor
        if factor == 1 or denominator > denominator_bound:
            return None
        residues = _balanced(residues * factor, modulus)
    return Solution(compact(residues), denominator)


def _balanced(residues: ExactArray, modulus: int) -> ExactArray:
    """The representatives nearest to 0."""
    return (residues + modulus // 2) % modulus - modulus // 2


def small_solution(field: Field, residues: Residues) -> Solution | None:
    """The solution read off its residues alone, if its entries are short fractions."""
    bound = math.isqrt(field.prime // 2)
    return _with_denominator(residues.astype(np.int64), field.prime, numerator_bound=bound, denominator_bound=bound)


class Lifting:
    """The base-p digits of A⁻¹·B, given A⁻¹ modulo p.

    The *probe* is one random combination of the unknowns. It is cheap to lift, and shows their size and nearly all of
    their denominator. Call `probe_further` until `probe_value` is set, and then `solution`.
    """

    def __init__(self, field: Field, matrix: ExactArray, inverse: Residues, right: ExactArray) -> None:
        self.field = field
        self.inverse = inverse
        self.right = right
        self._matrix_digits = self._digits(matrix, headroom=len(matrix) * field.prime)

        generator = np.random.default_rng(0)
        self._row_weights = generator.integers(1, _PROBE_WEIGHTS, len(matrix)).astype(float)
        column_weights = generator.integers(1, _PROBE_WEIGHTS, (right.shape[1], 1))
        self._probe_digits = self._lift(exact_product(right, column_weights))
        self._probe_residue = 0
        self._probe_modulus = 1
        self.steps = 0
        self.probe_value: Ratio | None = None

    def _digits(self, integers: ExactArray, *, headroom: int) -> Residues:
        """Balanced base-p digits along a new first axis; one digit, if `headroom` times it is exact in a float."""
        largest = largest_entry(integers)
        if largest * headroom < _HALF_EXACT_FLOATS:
            return integers.astype(float)[None]
        prime = self.field.prime
        remaining = holding(integers, 2 * largest)
        digits = []
        while remaining.any():
            digit = _balanced(remaining, prime)
            digits.append(digit)
            remaining = np.subtract(remaining, digit) // prime
        return np.array(digits, dtype=float)

    def _lift(self, right: ExactArray) -> Iterator[Residues]:
        """The digits of A⁻¹·right, the lowest first. Each step solves modulo p, and divides what is left over by p."""
        field = self.field
        right_digits = self._digits(right, headroom=_RIGHT_HEADROOM).astype(np.int64)
        matrix_places = len(self._matrix_digits)
        stacked_matrix = self._matrix_digits.reshape(-1, len(right))
        # The residual is Σ residual[k]·p^k, which keeps it in machine integers.
        residual = np.zeros((max(len(right_digits), matrix_places) + 1, *right.shape), dtype=np.int64)
        residual[: len(right_digits)] = right_digits
        while True:
            digit = field.product(self.inverse, (residual[0] % field.prime).astype(float))
            residual[:matrix_places] -= (stacked_matrix @ digit).reshape(matrix_places, *right.shape).astype(np.int64)
            # The lowest place is now a multiple of p: carry it, and shift the others down.
            residual[1] += residual[0] // field.prime
            residual[:-1] = residual[1:]
            residual[-1] = 0
            yield digit

    def probe_further(self) -> None:
        """Lift the probe further, and set `probe_value` if it now looks like a fraction."""
        # Growing by a quarter wastes few steps, and keeps the costly reconstructions few.
        more = 4 + self.steps // 4
        for digit in islice(self._probe_digits, more):
            checkpoint()
            self._probe_residue += self._probe_modulus * int(self._row_weights @ digit[:, 0])
            self._probe_modulus *= self.field.prime
        self.steps += more

        modulus = self._probe_modulus
        value = reconstruct(self._probe_residue, modulus, math.isqrt(modulus >> _SPARE_BITS))
        size = (abs(value.numerator) + 1) * value.denominator
        if size << _SPARE_BITS < modulus:
            self.probe_value = value
            # A numerator has half of the modulus's bits, and a decimal digit holds about 3.5 bits.
            digits = self.right.size * modulus.bit_length() // 7
            limits.require_at_most(digits, limits.KERNEL_DIGITS, "the digits of the kernel's basis")

    def solution(self, probe_value: Ratio) -> Solution | None:
        """All the unknowns. Times the probe's denominator they are nearly integers, so half as many steps suffice."""
        prime = self.field.prime
        numerator_bound = (abs(probe_value.numerator) + 1) << _SPARE_BITS
        bits_a_step = prime.bit_length() - 1
        steps = (numerator_bound.bit_length() + 2 * _SPARE_BITS) // bits_a_step + 1
        modulus = prime**steps

        digits = np.empty((steps, self.right.size), dtype=np.int32)
        for step, digit in enumerate(islice(self._lift(self.right), steps)):
            progress("lifting the kernel", step / steps)
            digits[step] = digit.ravel()

        # denominator·Σ digit_k·p^k, for all the unknowns in one product.
        scaled_powers = [probe_value.denominator % modulus]
        while len(scaled_powers) < steps:
            scaled_powers.append(scaled_powers[-1] * prime % modulus)
        residues = exact_product(digits.T, np.array(scaled_powers, dtype=object)[:, None]).astype(object)

        scaled = _with_denominator(
            _balanced(residues, modulus), modulus, numerator_bound=numerator_bound, denominator_bound=1 << _SPARE_BITS
        )
        if scaled is None:
            return None
        return Solution(scaled.numerators.reshape(self.right.shape), scaled.denominator * probe_value.denominator)
