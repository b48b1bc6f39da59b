"""One number, read exactly from text or from any of Python's numeric types."""

import math
import numbers
import re
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify import limits
from verify.errors import InputError, quoted

Exact = int | Fraction

_DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
_FRACTION = re.compile(r"([+-]?[0-9]+)\s*/\s*([+-]?[0-9]+)")


def _integer(digits: str) -> int:
    # int() refuses more than 4,300 digits, and Decimal does not.
    return int(digits) if len(digits) < 600 else int(Decimal(digits))


def _tidy(text: str) -> str:
    return text.strip().replace("\N{MINUS SIGN}", "-")


def is_number(text: str) -> bool:
    text = _tidy(text)
    return bool(_DECIMAL.fullmatch(text) or _FRACTION.fullmatch(text))


def split_decimal(text: str) -> tuple[str, str, str, int] | None:
    """The sign, the digits before the point and after it, and the exponent; or None for any other text."""
    match = _DECIMAL.fullmatch(_tidy(text))
    if match is None:
        return None
    sign, whole, decimals, exponent = match.groups("")
    return sign, whole, decimals, _integer(exponent or "0")


def parse_number(text: str) -> Exact:
    """An integer, a fraction or a decimal.

    >>> parse_number("0.1"), parse_number("-3/6"), parse_number("2e3")
    (Fraction(1, 10), Fraction(-1, 2), 2000)
    """
    text = _tidy(text)
    limits.require_at_most(len(text), limits.NUMBER_DIGITS, "the length of a number")
    if parts := split_decimal(text):
        sign, whole, decimals, power = parts
        if power:
            limits.require_at_most(abs(power), limits.DECIMAL_EXPONENT, f"the exponent of {quoted(text)}")
        digits, power = _integer(sign + whole + decimals), power - len(decimals)
        return digits * 10**power if power >= 0 else _ratio(digits, 10**-power)
    if match := _FRACTION.fullmatch(text):
        numerator, denominator = map(_integer, match.groups())
        if denominator == 0:
            raise InputError(f"{quoted(text)} divides by zero")
        return _ratio(numerator, denominator)
    raise InputError(f"{quoted(text)} is not an integer, a fraction or a decimal" if text else "the value is empty")


def _ratio(numerator: int, denominator: int) -> Exact:
    return Fraction(numerator, denominator) if numerator % denominator else numerator // denominator


def is_float(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational)


def precision(value: Any, mpmath_bits: int | None = None) -> int:
    """The bits of a float's mantissa."""
    if hasattr(value, "_mpf_"):
        return (mpmath_bits or value.context.prec) if hasattr(value, "context") else value._prec
    return sys.modules["numpy"].finfo(value.dtype).nmant + 1 if hasattr(value, "dtype") else 53


def exact_number(value: Any, *, binary: bool = False, mpmath_bits: int | None = None) -> Exact:
    """The exact value of a Python, numpy, sympy, mpmath or flint number.

    A float is the shortest decimal that gives it, unless `binary`. Its `str` is never used: print options shorten that.
    """
    if isinstance(value, bool) or type(value).__name__ == "timedelta64":  # numpy counts that among its integers
        raise InputError(f"{value} is not a number")
    if isinstance(value, str | Decimal):
        return parse_number(str(value))
    if hasattr(value, "numerator") and hasattr(value, "denominator"):
        return _ratio(int(value.numerator), int(value.denominator))
    if not is_float(value):
        raise InputError(f"{quoted(value)} is not an integer, a fraction or a float")
    if value != value or value in (math.inf, -math.inf):
        raise InputError(f"{value} is not a finite number")
    if hasattr(value, "_mpf_"):
        return _multiprecision(value._mpf_, precision(value, mpmath_bits), binary)
    if isinstance(value, float) and not binary:
        return parse_number(float.__repr__(value))
    if hasattr(value, "dtype") and not binary:
        return parse_number(sys.modules["numpy"].format_float_scientific(value, unique=True))
    return _ratio(*map(int, value.as_integer_ratio()))


def _multiprecision(parts: tuple[int, int, int, int], bits: int, binary: bool) -> Exact:
    """A float of mpmath or sympy. One with more bits than its precision has no shortest decimal, and stays binary."""
    from mpmath import libmp

    size = abs(parts[2] + parts[3]) * 3 // 10
    limits.require_at_most(size, limits.DECIMAL_EXPONENT, "the exponent of a float")
    sure_digits = int((bits - 1) * math.log10(2))
    for digits in () if binary else range(max(sure_digits, 1), sure_digits + 4):
        number = parse_number(libmp.to_str(parts, digits))
        if libmp.from_rational(number.numerator, number.denominator, bits, libmp.round_nearest) == parts:
            return number
    return _ratio(*map(int, libmp.to_rational(parts)))
