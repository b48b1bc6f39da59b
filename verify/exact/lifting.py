"""Proposing the rational solution of A·X = B from residues: by reconstruction, and by Dixon's p-adic lifting.

The caller confirms each proposal with an exact product, unless lifting has proved it (proofs/thm_2_3.md).
"""

import math
from collections import deque
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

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
# Joining digits in a product costs the square of their number, and in pairs a call to FLINT for each run.
_RUN_DIGITS = 128
# This many digits, and their sums, stay in the processor's cache.
_CACHED_DIGITS = 100_000
# With fewer right sides than this, products of single digits are as quick as those of batches.
_BATCHED_COLUMNS = 4
# A place of the residual takes one number below 2^53 for each place of A and of B. This many fit a machine integer.
_EXACT_PLACES = 512
# Euclid's algorithm runs on this many leading bits at a time, of which a half and the spare bits stay reliable.
_LEADING_BITS = 1_024


class Ratio(NamedTuple):
    numerator: int
    denominator: int


class Solution(NamedTuple):
    numerators: ExactArray
    denominator: int
    is_proved: bool = False


def reconstruct(residue: int, modulus: int, numerator_bound: int) -> Ratio:
    """The first fraction n/q ≡ residue that Euclid's algorithm finds with |n| ≤ the bound."""
    bound = fmpz(numerator_bound)
    # Throughout, remainder ≡ cofactor·residue, and so for the previous pair.
    previous_remainder, remainder = fmpz(modulus), fmpz(residue % modulus)
    previous_cofactor, cofactor = fmpz(0), fmpz(1)
    while remainder.bit_length() > bound.bit_length() + _LEADING_BITS:
        shift = previous_remainder.bit_length() - _LEADING_BITS
        a, b, c, d = _euclid_matrix(int(previous_remainder >> shift), int(remainder >> shift))
        larger, smaller = a * previous_remainder + b * remainder, c * previous_remainder + d * remainder
        if b == 0 or not 0 <= smaller < larger:
            # The leading bits do not settle a quotient, so one step is taken in full.
            a, b, c, d = 0, 1, 1, -int(previous_remainder // remainder)
            larger, smaller = remainder, previous_remainder + d * remainder
        previous_remainder, remainder = larger, smaller
        previous_cofactor, cofactor = a * previous_cofactor + b * cofactor, c * previous_cofactor + d * cofactor
    while remainder > bound:
        quotient, next_remainder = divmod(previous_remainder, remainder)
        previous_remainder, remainder = remainder, next_remainder
        previous_cofactor, cofactor = cofactor, previous_cofactor - quotient * cofactor
    if cofactor > 0:
        return Ratio(int(remainder), int(cofactor))
    return Ratio(int(-remainder), int(-cofactor))


def _euclid_matrix(first: int, second: int) -> tuple[int, int, int, int]:
    """Lehmer's method: the steps that the leading bits of a pair settle, as a matrix (a b; c d) that acts on it."""
    reliable = 1 << (_LEADING_BITS // 2 + _SPARE_BITS)
    larger, smaller = first, second
    b, d = 0, 1
    while smaller > reliable:
        quotient, rest = divmod(larger, smaller)
        larger, smaller = smaller, rest
        b, d = d, b - quotient * d
    return (larger - b * second) // first, b, (smaller - d * second) // first, d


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
        self._row_sum_bound = len(matrix) * largest_entry(matrix)
        self._is_exact = True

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
        return np.array(digits, dtype=float, order="C")

    def _lift(self, right: ExactArray, factor: int = 1) -> Iterator[Residues]:
        """The digits of A⁻¹·right·factor, the lowest first, with a row for each column of `right`.

        Each step solves modulo p, and divides what is left over by p. The factor enters one digit a step.
        """
        field = self.field
        right_digits = self._digits(right.T, headroom=_RIGHT_HEADROOM * field.prime).astype(np.int64)
        # The residual is Σ residual[k]·p^k, which keeps it in machine integers.
        residual = np.zeros((max(len(right_digits), len(self._matrix_digits)) + 1, *right.T.shape), dtype=np.int64)
        recent: deque[Residues] = deque(maxlen=len(self._matrix_digits))
        # Past these sizes a sum might be rounded, or overflow.
        self._is_exact &= len(right) <= field.capacity and len(right_digits) + len(self._matrix_digits) < _EXACT_PLACES
        remaining_factor = fmpz(factor)
        for step in count(1):
            if remaining_factor:
                remaining_factor, factor_digit = divmod(remaining_factor, field.prime)
                residual[: len(right_digits)] += int(factor_digit) * right_digits
            digit = field.product(field.residues(residual[0]), self.inverse.T)
            recent.append(digit)
            self._subtract_products(residual, recent, step)
            carry = residual[0] // field.prime
            self._is_exact &= bool((carry * field.prime == residual[0]).all())
            residual[1] += carry
            residual[:-1] = residual[1:]
            residual[-1] = 0
            yield digit

    def _subtract_products(self, residual: NDArray[np.int64], recent: deque[Residues], step: int) -> None:
        """Take A times the `recent` digits from the residual, as far as that is due at this step.

        Place j of A affects only the digit j steps later. So the places from b to 2b wait for b digits, and take them
        in one product, which reads A from memory far less often.
        """
        low, batch = 0, 1
        high = 2 if residual.shape[1] >= _BATCHED_COLUMNS else len(self._matrix_digits)
        while low < len(self._matrix_digits) and step % batch == 0:
            places = self._matrix_digits[low:high]
            products = (
                np.concatenate([recent[-age] for age in range(batch, 0, -1)]) @ places.reshape(-1, places.shape[2]).T
            )
            by_digit = products.astype(np.int64).reshape(batch, -1, *places.shape[:2]).swapaxes(1, 2)
            for start, product in enumerate(by_digit, low - batch + 1):
                residual[start : start + len(places)] -= product
            low, high, batch = high, 2 * high, high

    def probe_further(self) -> None:
        """Lift the probe further, and set `probe_value` if it now looks like a fraction."""
        # Growing by a quarter wastes few steps, and keeps the costly reconstructions few.
        more = 4 + self.steps // 4
        for digit in islice(self._probe_digits, more):
            checkpoint()
            self._probe_residue += self._probe_modulus * int(self._row_weights @ digit[0])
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
        denominator_bound = 1 << _SPARE_BITS
        # A·numerators − denominator·B is a multiple of the modulus. If it is smaller than the modulus too, it is 0.
        largest_error = self._row_sum_bound * numerator_bound
        largest_error += probe_value.denominator * denominator_bound * largest_entry(self.right)
        bits = max(largest_error.bit_length(), numerator_bound.bit_length() + 2 * _SPARE_BITS)
        steps = math.ceil(bits / math.log2(prime)) + 1
        modulus = prime**steps

        digits = np.empty((self.right.size, steps), dtype=np.int32)
        for step, digit in enumerate(islice(self._lift(self.right, probe_value.denominator), steps)):
            progress("lifting the kernel", step / steps)
            digits[:, step] = digit.T.ravel()

        scaled = _with_denominator(
            _from_digits(digits, prime), modulus, numerator_bound=numerator_bound, denominator_bound=denominator_bound
        )
        if scaled is None:
            return None
        return Solution(
            scaled.numerators.reshape(self.right.shape),
            scaled.denominator * probe_value.denominator,
            is_proved=self._is_exact and largest_error < modulus,
        )


def _from_digits(digits: NDArray[np.int32], base: int) -> ExactArray:
    """Σ digit_k·base^k for each row. Short runs of digits are joined in one product, and then the runs in pairs."""
    run = min(digits.shape[1], _RUN_DIGITS)
    padded = np.pad(digits, ((0, 0), (0, -digits.shape[1] % run)))
    powers = np.array([base**place for place in range(run)], dtype=object)
    pieces = np.array_split(padded.reshape(-1, run), padded.size // _CACHED_DIGITS + 1)
    runs = np.concatenate([exact_product(piece, powers[:, None]) for piece in pieces]).reshape(len(digits), -1)
    # FLINT multiplies long integers much faster than Python does.
    parts = [[fmpz(value) for value in column] for column in runs.T.tolist()]
    weight = fmpz(base) ** run
    while len(parts) > 1:
        checkpoint()
        pairs = zip(parts[::2], parts[1::2])
        joined = [[low + weight * high for low, high in zip(lows, highs)] for lows, highs in pairs]
        parts = joined + parts[2 * len(joined) :]
        weight *= weight
    return np.array([int(value) for value in parts[0]], dtype=object)
