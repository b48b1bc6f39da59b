"""A ball written to a chosen number of digits, all of them certain."""

import math

from flint import arb, ctx

from verify.exact.balls import lower_end
from verify.exact.digits import Digits, as_zero, certain_digits, certain_text

# A ball is this much narrower than its last digit, so that another computation confirms that digit with room to spare.
_SPARE_BITS = 8


def bits_for(digits: int) -> int:
    """The relative accuracy at which a ball has this many digits."""
    return math.ceil(digits * math.log2(10)) + _SPARE_BITS


def has_digits(value: arb, digits: int) -> bool:
    return bool(value.rel_accuracy_bits() >= bits_for(digits))


def leading_place(value: arb) -> int:
    """The place of the midpoint's first digit, or one of the two below it."""
    mantissa, exponent = value.mid().man_exp()
    return math.floor((mantissa.bit_length() + int(exponent) - 1) * math.log10(2) - 0.01)


def rounded(value: arb, digits: int) -> Digits:
    """Of a ball that has this many digits and is not zero. Less than a hundredth of a unit is added to the rounding."""
    place = leading_place(value) - digits + 1
    with ctx.workprec(bits_for(digits) + 64):
        while True:
            units = lower_end((value.mid() / arb(10) ** place).mid() + 0.5).floor()
            if abs(units) < 10**digits:
                return Digits(units, place)
            place += 1


def text_to(value: arb, digits: int | None) -> str:
    """To this many digits, or to as many as are certain if those are fewer. An exact value is written as a rational.

    >>> text_to(arb(2).sqrt(), 5), text_to(arb("1.2345 +/- 0.002"), 5), text_to(arb(0.75), 5)
    ('1.4142e+0', '1.23e+0', '3/4')
    """
    if digits is None or value.is_exact():
        return certain_text(value)
    if has_digits(value, digits):
        return str(rounded(value, digits))
    if value.contains(0):
        return str(as_zero(value))
    certain = certain_digits(value)
    # Dropping digits that are certain costs at most half a unit, and the ball is within a tenth of one.
    return str(certain if certain.significant <= digits else rounded(value, digits))
