"""The moments of a law in balls, and a box around them that is narrow enough for the digits that are asked for."""

import math
from collections.abc import Iterator

from flint import ctx, fmpq

from verify import limits
from verify.clock import checkpoint
from verify.exact.balls import lower_end
from verify.exact.rationals import binary_size
from verify.exact.significant import bits_for
from verify.maths.laws.base import BaseLaw
from verify.maths.laws.boxes import FamilyInBox, MomentBox

DEFAULT_DIGITS = 15
# The balls are this many bits narrower than the box, so that the checker's own balls fit into it as well.
_INSIDE_BITS = 32
# A first guess at what the conditioning of the Hankel matrix takes.
_BITS_A_DEGREE = 3
# A given digit is far above the error of the box, so that rounding the ends of an enclosure decides its width.
_SPARE_DIGITS = 3


def require_precision(bits: int) -> None:
    checkpoint()
    limits.require_at_most(
        bits, limits.BALL_BITS, "the number of bits that these digits need", "lower the degree or order"
    )


def _doubling(bits: int) -> Iterator[int]:
    while True:
        require_precision(bits)
        yield bits
        bits *= 2


def family_around(law: BaseLaw, degree: int, dim: int, *, digits: int, shown: int) -> FamilyInBox:
    """A box that holds the law's moments, on which E[f²] in `dim` coordinates and C^dim keep `digits` digits."""
    wanted = bits_for(max(digits, DEFAULT_DIGITS) + _SPARE_DIGITS) + dim.bit_length()
    bits = wanted + _BITS_A_DEGREE * degree
    while True:
        family = FamilyInBox(_box_around(law, 2 * degree, bits, shown))
        if family.reach < degree:
            bits *= 2
            continue
        missing = wanted - _accuracy(family, dim)
        if missing <= 0:
            return family
        # The errors are nearly proportional to the radii. No more is added, as each bit slows the exact arithmetic.
        bits += missing + 2


def _accuracy(family: FamilyInBox, dim: int) -> int:
    """The bits that D_n keeps in the box, or those of E[f²] with the bits of `dim` added, if that is fewer."""
    of_determinant: int = family.hankel[-1].rel_accuracy_bits()
    if family.degree == 0:
        return of_determinant
    of_form: int = family.second_moment(fmpq(1), dim).rel_accuracy_bits()
    return min(of_determinant, max(of_form, 0) + dim.bit_length())


def _box_around(law: BaseLaw, top: int, bits: int, digits: int) -> MomentBox:
    """Each radius is at most 2^−bits of its moment's size, which for an odd one is √(m_(k−1)·m_(k+1))."""
    precisions = _doubling(bits + _INSIDE_BITS)
    while True:
        precision = next(precisions)
        balls = law.ball_moments(top, precision)
        with ctx.workprec(precision):
            if not all(ball.is_finite() for ball in balls) or not all(ball > 0 for ball in balls[::2]):
                continue
            sizes = [(balls[k - 1] * balls[k + 1]).sqrt() if k % 2 else balls[k] for k in range(1, top + 1)]
            radii = [fmpq(2) ** (binary_size(lower_end(size)) - 1 - bits) for size in sizes]
            # Short centres keep the exact arithmetic quick. They lie on a grid of a quarter of the radius.
            centre = [
                (lower_end(ball) * 4 / radius + fmpq(1, 2)).floor() * radius / 4
                for ball, radius in zip(balls[1:], radii)
            ]
            if all(abs(ball - middle) < radius / 2 for ball, middle, radius in zip(balls[1:], centre, radii)):
                tolerance = fmpq(1, 10 ** math.floor(bits * math.log10(2)))
                return MomentBox([fmpq(1), *centre], [fmpq(0), *radii], tolerance, digits)
