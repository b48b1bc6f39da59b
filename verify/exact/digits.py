"""The certain digits of a ball: every number in it is less than one unit in the last place from what is shown."""

from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpz

from verify.exact.balls import lower_end

_SPARE_BITS = 64


class Digits(NamedTuple):
    """The number units·10^place. With no units, it says only that the size is below 10^place."""

    units: fmpz
    place: int

    @property
    def significant(self) -> int:
        return len(str(abs(self.units))) if self.units else 0

    def __str__(self) -> str:
        """
        >>> print(Digits(fmpz(-1250), -5), Digits(fmpz(0), -15))
        -1.250e-2 0e-15
        """
        sign = "-" if self.units < 0 else ""
        digits = str(abs(self.units))
        mantissa = f"{digits[0]}.{digits[1:]}".rstrip(".")
        return f"{sign}{mantissa}e{self.place + len(digits) - 1:+d}"


def certain_digits(value: arb) -> Digits:
    """Of a finite ball with a positive radius. The digits are those of its midpoint, rounded to nearest."""
    with ctx.workprec(max(value.rel_accuracy_bits(), 0) + _SPARE_BITS):
        place = _place_below(value.rad())
        while True:
            scaled = value / arb(10) ** place
            units = lower_end(scaled.mid() + 0.5).floor()
            # Half a unit is left for rounding the midpoint.
            if scaled.rad() < 0.5 and abs(scaled - units) < 1:
                return Digits(units, place)
            place += 1


def as_zero(value: arb) -> Digits:
    """Only how small the numbers of a ball are."""
    size = value.abs_upper()
    place = _place_below(size)
    while not size < arb(10) ** place:
        place += 1
    return Digits(fmpz(0), place)


def digits_above(size: arb, place: int) -> int:
    """How many digits a positive number of this size has, down to that place."""
    return max(_place_below(size) - place + 1, 0)


def certain_text(value: arb) -> str:
    """An exact value as a rational, and any other with an exponent."""
    if value.is_exact():
        mantissa, exponent = value.man_exp()
        return str(mantissa * fmpq(2) ** int(exponent))
    return str(certain_digits(value))


def _place_below(size: arb) -> int:
    return int(lower_end(size.log() / arb(10).log()).floor())
