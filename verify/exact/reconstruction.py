"""Proposing fractions from their residues. The caller confirms them."""

import math
from typing import NamedTuple

import numpy as np
from flint import fmpz

from verify.exact.arrays import ExactArray, compact, largest_entry
from verify.exact.field import Field, Residues

# A residue that looks like a fraction with this many bits to spare is very likely that fraction.
# More bits cost more steps of lifting, and fewer let more wrong proposals through.
SPARE_BITS = 40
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
    reliable = 1 << (_LEADING_BITS // 2 + SPARE_BITS)
    larger, smaller = first, second
    b, d = 0, 1
    while smaller > reliable:
        quotient, rest = divmod(larger, smaller)
        larger, smaller = smaller, rest
        b, d = d, b - quotient * d
    return (larger - b * second) // first, b, (smaller - d * second) // first, d


def with_denominator(
    residues: ExactArray, modulus: int, *, numerator_bound: int, denominator_bound: int
) -> Solution | None:
    """Multiply by the denominator of the largest residue until all are small, or the denominator is too large."""
    denominator = 1
    residues = _balanced(residues, modulus)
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
    return with_denominator(residues.astype(np.int64), field.prime, numerator_bound=bound, denominator_bound=bound)
