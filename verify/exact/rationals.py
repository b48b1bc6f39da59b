"""Rationals: conversion, common denominators, short approximations and square roots."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from flint import fmpq as fmpq
from flint import fmpz as fmpz

# Square factors are sought by trial division up to here. One that is missed only leaves a longer radical.
_TRIAL_DIVISORS = 1000


def rational(value: Any) -> fmpq:
    """An `int`, `Fraction`, `fmpz` or `fmpq` as an `fmpq`, which equals no `Fraction`."""
    return fmpq(value.numerator, value.denominator)


def common_denominator(values: Iterable[Any]) -> fmpz:
    denominator = fmpz(1)
    for value in values:
        denominator = denominator.lcm(value.denominator)
    return denominator


def cleared(values: Sequence[Any]) -> tuple[list[fmpz], fmpz]:
    """Integers n_i and the least q > 0 with values[i] = n_i/q."""
    denominator = common_denominator(values)
    return [value.numerator * (denominator // value.denominator) for value in values], denominator


def primitive(values: Sequence[Any]) -> list[int]:
    """The multiple of a vector that has coprime integer entries, the first nonzero one positive.

    >>> primitive([0, fmpq(-2, 3), 4])
    [0, 1, -6]
    """
    numerators, _ = cleared(values)
    integers = [int(entry) for entry in numerators]
    divisor = max(math.gcd(*integers), 1)
    leading = next((entry for entry in integers if entry), 0)
    if leading < 0:
        divisor = -divisor
    return [entry // divisor for entry in integers]


def binary_size(value: fmpq) -> int:
    """log2 |value|, to within 1."""
    return value.numerator.bit_length() - value.denominator.bit_length()


def round_decimal(value: fmpq, digits: int, *, up: bool) -> fmpq:
    """A positive value rounded up or down to at least `digits` significant decimals."""
    decimal_size = math.floor(binary_size(value) * math.log10(2))
    scale = fmpq(10) ** (digits + 1 - decimal_size)
    scaled = value * scale
    rounded = scaled.ceil() if up else scaled.floor()
    return rounded / scale


def split_square(value: fmpq) -> tuple[fmpq, fmpz]:
    """(a, b) with √value = a·√b, where b is an integer free of small square factors.

    >>> split_square(fmpq(45, 8))
    (3/4, 10)
    """
    # √(p/q) = √(pq)/q.
    outside = fmpz(1)
    inside = value.numerator * value.denominator
    for divisor in range(2, _TRIAL_DIVISORS):
        while inside % (divisor * divisor) == 0:
            outside *= divisor
            inside //= divisor * divisor
    if inside.is_square():
        outside *= inside.isqrt()
        inside = fmpz(1)
    return fmpq(outside, value.denominator), inside
