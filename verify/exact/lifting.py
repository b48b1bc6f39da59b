"""Solving A·X = B over the rationals by Dixon's lifting, with the product of several primes as the base.

That variant is due to Chen and Storjohann. proofs/thm_2_3.md says what it proves; all else is a proposal.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

from verify import limits
from verify.clock import checkpoint, progress
from verify.exact.arrays import ExactArray, exact_product, largest_entry
from verify.exact.echelon import BLOCK_ROWS, inverse
from verify.exact.field import Field, Residues
from verify.exact.moduli import Moduli
from verify.exact.primes import primes_below
from verify.exact.reconstruction import SPARE_BITS, Ratio, Solution, reconstruct, with_denominator

# The probe's random weights are below this. Larger ones cancel a denominator less often, and lengthen the probe.
_PROBE_WEIGHTS = 256
# A base has at most this many primes, and at most twice as many as the residual, which bounds the memory.
_BASE_PRIMES = 32
# Measured at 120 and 320 rows: an inverse costs as much as this many products with a column for each of its rows,
_INVERSE_COST = 8
# and reading a matrix from memory as much as this many columns.
_READING_COST = 4
# Beside the products of a row with a column, a sum of a step has at most this many more.
_FURTHER_TERMS = 3
# Joining digits in a product costs the square of their number, and in pairs a call to FLINT for each run.
_RUN_DIGITS = 128
# This many digits, and their sums, stay in the processor's cache.
_CACHED_DIGITS = 100_000


class Square:
    """An invertible matrix A: its residues modulo the `residual` primes, and its inverses modulo others.

    It serves right sides with at most `right_columns` columns, and entries up to `largest_right`.
    """

    def __init__(self, matrix: ExactArray, *, largest_right: int, right_columns: int) -> None:
        self.size = len(matrix)
        self.row_sum_bound = self.size * largest_entry(matrix)
        self._matrix = matrix
        # The largest primes whose sums are exact, which saves steps.
        self._unused_primes = primes_below(2 * math.isqrt(2**53 // (max(self.size, BLOCK_ROWS) + 2 * _FURTHER_TERMS)))

        largest_probe = _PROBE_WEIGHTS * right_columns * largest_right
        largest_residual = 2 * (largest_probe + _BASE_PRIMES * self.row_sum_bound)
        primes: list[int] = []
        while math.prod(primes) <= 4 * largest_residual:
            primes.append(next(self._unused_primes))
        self.residual = Moduli(primes)
        self.residual.require_exact_sums(max(self.size, len(primes), _BASE_PRIMES) + _FURTHER_TERMS)
        self.residues = self.residual.residues(matrix)

        self._base_primes: list[int] = []
        self.inverses = np.empty((min(_BASE_PRIMES, 2 * len(primes)), self.size, self.size))

    def base_for(self, digits: int, columns: int) -> Moduli:
        """The base in which to find this many digits of single primes, for each of these columns.

        A step takes a product for each prime of the base and of the residual. A longer base means fewer steps, and
        more inverses; this length makes the two costs equal.
        """
        work = digits * (columns + _READING_COST) * len(self.residual)
        wanted = min(max(math.isqrt(work // (_INVERSE_COST * self.size)), 1), len(self.inverses))
        while len(self._base_primes) < wanted:
            checkpoint()
            self._try_to_invert(Field(next(self._unused_primes)))
        return Moduli(self._base_primes)

    def _try_to_invert(self, field: Field) -> None:
        """A prime that divides the determinant is passed over."""
        residues = field.residues(self._matrix)
        proposed = inverse(field, residues)
        if (field.product(proposed, residues) == np.identity(self.size)).all():
            self.inverses[len(self._base_primes)] = proposed
            self._base_primes.append(field.prime)


class _Expansion:
    """The digits of A⁻¹·B·factor, the lowest first. Every matrix is held with a row for each column of B.

    With P the base's product, a step takes the lowest digit f from the factor, solves A·x ≡ r + f·B modulo P, and
    replaces the residual r by (r + f·B − A·x)/P. Only the coefficients of r are kept, which determine it.
    """

    def __init__(self, square: Square, right: ExactArray, *, transposed: bool, factor: int = 1) -> None:
        self._square = square
        self._transposed = transposed
        self._right = right.T
        self._right_residues = square.residual.residues(self._right)
        self._coefficients = np.zeros_like(self._right_residues)
        self._factor = fmpz(factor)

    def _times(self, rows: Residues, matrices: Residues) -> Residues:
        return rows @ (matrices if self._transposed else matrices.swapaxes(1, 2))

    def digits(self, base: Moduli) -> Iterator[Residues]:
        """The further digits, as their coefficients in this base. A later call may go on in another."""
        residual = self._square.residual
        inverses = self._square.inverses[: len(base)]
        right_in_base = base.residues(self._right)
        reciprocals = 1 / np.array([residual.primes], dtype=float)
        base_inverses = [pow(base.product, -1, prime) for prime in residual.primes]
        scales = [first * second for first, second in zip(base_inverses, residual.cofactor_inverses)]
        to_base = base.table([*residual.cofactors, -residual.product], base.cofactor_inverses)
        to_residual = residual.table([-cofactor for cofactor in base.cofactors], scales)
        over_base = residual.table([1], base_inverses)[:, :, None]
        while True:
            checkpoint()
            self._factor, factor_digit = divmod(self._factor, base.product)
            # r = Σ c_j·Q/q_j − w·Q, and |r| < Q/4, so w is the integer nearest to Σ c_j/q_j.
            wraps = np.rint(reciprocals @ self._coefficients.reshape(len(residual), -1)).reshape(1, *self._right.shape)
            target = base.combine(to_base, np.concatenate([self._coefficients, wraps]))
            following = self._coefficients * over_base
            if factor_digit:
                target += right_in_base * base.table([int(factor_digit)], base.cofactor_inverses)[:, :, None]
                following += self._right_residues * residual.table([int(factor_digit)], scales)[:, :, None]
            digit = base.reduce(self._times(base.reduce(target), inverses))
            following += self._times(residual.reduce(residual.combine(to_residual, digit)), self._square.residues)
            self._coefficients = residual.reduce(following)
            yield digit


class Lifting:
    """The solution of A·X = B, or of Aᵀ·X = B if `transposed`.

    The *probe* is one random combination of the unknowns. It is cheap to lift, and shows their size and nearly all of
    their denominator. Call `probe_further` until `probe_value` is set, and then `solution`.
    """

    def __init__(self, square: Square, right: ExactArray, *, transposed: bool = False) -> None:
        self.right = right
        self._square = square
        self._transposed = transposed

        generator = np.random.default_rng(0)
        self._row_weights = generator.integers(1, _PROBE_WEIGHTS, square.size).astype(float)
        column_weights = generator.integers(1, _PROBE_WEIGHTS, (right.shape[1], 1))
        self._probe = _Expansion(square, exact_product(right, column_weights), transposed=transposed)
        self._probe_residue = 0
        self._probe_modulus = 1
        # How many digits of single primes the probe has.
        self.length = 0
        self.probe_value: Ratio | None = None

    def probe_further(self) -> None:
        """Lift the probe further, and set `probe_value` if it now looks like a fraction."""
        base = self._square.base_for(self.length, columns=1)
        # Growing by a quarter wastes few steps, and keeps the costly reconstructions few.
        steps = math.ceil((4 + self.length // 4) / len(base))
        for digit in islice(self._probe.digits(base), steps):
            coefficients = (digit[:, 0] @ self._row_weights).astype(np.int64).tolist()
            combined = sum(coefficient * cofactor for coefficient, cofactor in zip(coefficients, base.cofactors))
            self._probe_residue += self._probe_modulus * combined
            self._probe_modulus *= base.product
        self.length += steps * len(base)

        modulus = self._probe_modulus
        value = reconstruct(self._probe_residue, modulus, math.isqrt(modulus >> SPARE_BITS))
        size = (abs(value.numerator) + 1) * value.denominator
        if size << SPARE_BITS < modulus:
            self.probe_value = value
            # A numerator has half of the modulus's bits, and a decimal digit holds about 3.5 bits.
            digits = self.right.size * modulus.bit_length() // 7
            limits.require_at_most(digits, limits.KERNEL_DIGITS, "the digits of the kernel's basis")

    def solution(self, probe_value: Ratio) -> Solution | None:
        """All the unknowns. Times the probe's denominator they are nearly integers, so half as many steps suffice."""
        numerator_bound = (abs(probe_value.numerator) + 1) << SPARE_BITS
        denominator_bound = 1 << SPARE_BITS
        # A·numerators − denominator·B is a multiple of the modulus. If it is smaller than the modulus too, it is 0.
        largest_error = self._square.row_sum_bound * numerator_bound
        largest_error += probe_value.denominator * denominator_bound * largest_entry(self.right)
        bits = max(largest_error.bit_length(), numerator_bound.bit_length() + 2 * SPARE_BITS)
        base = self._square.base_for(self.length // 2, columns=self.right.shape[1])
        steps = math.ceil((bits + 1) / math.log2(base.product))
        modulus = base.product**steps

        expansion = _Expansion(self._square, self.right, transposed=self._transposed, factor=probe_value.denominator)
        digits = np.empty((steps, len(base), *self.right.T.shape), dtype=np.int32)
        for step, digit in enumerate(islice(expansion.digits(base), steps)):
            progress("lifting the kernel", step / steps)
            digits[step] = digit

        residues = _from_digits(digits.reshape(steps, len(base), -1), base)
        scaled = with_denominator(
            residues, modulus, numerator_bound=numerator_bound, denominator_bound=denominator_bound
        )
        if scaled is None:
            return None
        return Solution(
            scaled.numerators.reshape(self.right.T.shape).T,
            scaled.denominator * probe_value.denominator,
            is_proved=largest_error < modulus,
        )


def _from_digits(digits: NDArray[np.int32], base: Moduli) -> ExactArray:
    """The integers with these digits; the axes are the step, the prime and the integer.

    Short runs of steps are joined in one product, and then the runs in pairs.
    """
    run = min(len(digits), _RUN_DIGITS // len(base))
    places = [[cofactor * base.product**step] for step in range(run) for cofactor in base.cofactors]
    weights = np.array(places, dtype=object)
    parts = []
    for start in range(0, len(digits), run):
        rows = digits[start : start + run].reshape(-1, digits.shape[2]).T
        pieces = np.array_split(rows, rows.size // _CACHED_DIGITS + 1)
        values = np.concatenate([exact_product(piece, weights[: rows.shape[1]]) for piece in pieces])
        # FLINT multiplies long integers much faster than Python does.
        parts.append([fmpz(value) for value in values.ravel().tolist()])
    weight = fmpz(base.product) ** run
    while len(parts) > 1:
        checkpoint()
        pairs = zip(parts[::2], parts[1::2])
        joined = [[low + weight * high for low, high in zip(lows, highs)] for lows, highs in pairs]
        parts = joined + parts[2 * len(joined) :]
        weight *= weight
    return np.array([int(value) for value in parts[0]], dtype=object)
