"""The orthogonal polynomials of a law with irrational moments, by Chebyshev's algorithm in integers or in balls.

The precision is raised until the recurrence has the digits that are asked for. The coefficients of the p_n follow from
it, and are computed only when they are read. proofs/prop_5_1.md has the argument.
"""

import math
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any

from flint import arb, arb_poly, ctx, fmpz

from verify.clock import checkpoint, progress
from verify.exact.digits import Digits
from verify.exact.significant import bits_for, has_digits, leading_place, rounded, text_to
from verify.maths.laws.base import BaseLaw
from verify.maths.laws.certain import polynomial_formula
from verify.maths.laws.fixed_point import Recurrence, chebyshev_in_integers
from verify.maths.laws.irrational import require_precision

# Beyond the digits that are shown, for what the coefficients of the p_n lose to cancellation.
_SPARE_BITS = 40
# A step rounds this many bits below the radius that it starts from.
_GUARD_BITS = 24
# Below this degree balls lose too few bits for integers to gain anything.
_INTEGERS_FROM_DEGREE = 50
# At degree 100 the bound on the integers' rounding takes 4.6 for the half-normal law and 5.3 for uniform(0,pi).
_INTEGER_BITS_A_DEGREE = 5.5


def chebyshev(moments: list[arb], bits: int) -> Recurrence:
    """It ends early at the first h_n that is not certainly positive."""
    degree = len(moments) // 2
    found = Recurrence([], [], [arb(1)])
    # The coefficient j of `current` is E[X^(n+j)·p_n]. These polynomials serve as vectors: a step is then three calls.
    current = arb_poly(moments)
    previous = arb_poly()
    previous_mean = arb(0)
    precision = bits
    for n in range(degree):
        progress("orthogonal polynomials", n / degree)
        with ctx.workprec(precision):
            # E[X^(n+1)·p_n]/h_n is the sum of a_0, …, a_n.
            mean = current[1] / found.norms[n]
            a = mean - previous_mean
            b = found.norms[n] / found.norms[n - 1] if n > 0 else arb(1)
            length = 2 * (degree - n) - 1
            shifted = current.right_shift(1)
            following = shifted.right_shift(1) - previous.right_shift(2).truncate(length) * b
            if not a.is_zero():
                following -= shifted.truncate(length) * a
        if not following[0] > 0:
            break
        found.a.append(a)
        found.b.append(b)
        found.norms.append(following[0])
        previous, current, previous_mean = current, following, mean
        # Bits below the radius carry nothing, and they are half of the work.
        precision = min(bits, max(following[0].rel_accuracy_bits(), 0) + _GUARD_BITS)
    return found


def _expected_loss(degree: int, *, is_symmetric: bool) -> int:
    """In bits. At degrees 20, 100 and 250 the half-normal law loses 8, 12 and 15 a degree, and a symmetric law half."""
    loss = degree * (2 + 1.75 * math.log2(degree + 1))
    return int(loss / 2 if is_symmetric else loss)


class FamilyInBalls:
    """p_0, …, p_degree of a law, with every value written to `digits` digits."""

    def __init__(self, law: BaseLaw, degree: int, digits: int) -> None:
        self.degree = degree
        self.digits = digits
        self._law = law
        self._wanted = bits_for(digits) + _SPARE_BITS
        self._first_bits = self._wanted + _expected_loss(degree, is_symmetric=law.is_symmetric is True)
        # Nothing is answered whose certificate is plainly past the limit.
        require_precision(self._first_bits)
        self.recurrence = self._in_integers() or self._in_balls[0]

    @property
    def bits(self) -> int:
        """A precision at which balls give the digits, which is how the checker finds them."""
        return self._in_balls[1]

    def _in_integers(self) -> Recurrence | None:
        """None where the digits are not reached, as for a heavy tail, whose moments no one scale brings to one size."""
        # With every a_n exactly 0, balls lose little and do half of the work.
        if self.degree < _INTEGERS_FROM_DEGREE or self._law.is_symmetric:
            return None
        bits = self._wanted + math.ceil(_INTEGER_BITS_A_DEGREE * self.degree)
        recurrence = chebyshev_in_integers(self._moments(bits), bits)
        return recurrence if self._degree_reached(recurrence) == self.degree else None

    @cached_property
    def _in_balls(self) -> tuple[Recurrence, int]:
        bits = self._first_bits
        while True:
            recurrence = self._recurrence_at(bits)
            reached = self._degree_reached(recurrence)
            if reached == self.degree:
                return recurrence, bits
            # The loss grows a little faster than the degree. A poor guess is at most quadrupled.
            growth = min(1.25 * self.degree / max(reached, 1), 4)
            bits = int(bits * growth)

    def _moments(self, bits: int) -> list[arb]:
        require_precision(bits)
        return self._law.ball_moments(2 * self.degree, bits)

    def _recurrence_at(self, bits: int) -> Recurrence:
        return chebyshev(self._moments(bits), bits)

    def _degree_reached(self, recurrence: Recurrence) -> int:
        """The highest degree up to which the balls are narrow enough."""
        a, _, norms = recurrence
        for n, centre in enumerate(a):
            is_narrow = centre.rel_accuracy_bits() >= self._wanted or self._is_negligible(centre, norms[1])
            if not is_narrow or norms[n + 1].rel_accuracy_bits() < self._wanted:
                return n
        return len(a)

    def _zero(self, variance: arb) -> Digits:
        """How an a_n is written that has no digits of its own: as zero, far below the law's standard deviation."""
        return Digits(fmpz(0), leading_place(variance) // 2 - self.digits)

    def _is_negligible(self, centre: arb, variance: arb) -> bool:
        return bool(centre.contains(0) and 1024 * abs(centre) < arb(10) ** self._zero(variance).place)

    @cached_property
    def hankel(self) -> list[arb]:
        with ctx.workprec(self._wanted):
            return list(accumulate(self.recurrence.norms, mul))

    def text(self, value: arb) -> str:
        return text_to(value, self.digits)

    def centre_text(self, centre: arb) -> str:
        """Of an a_n."""
        return "0" if centre.is_zero() else self._with_exponent(centre)

    def _with_exponent(self, value: arb) -> str:
        return str(self._zero(self.recurrence.norms[1]) if value.contains(0) else rounded(value, self.digits))

    @cached_property
    def _monic(self) -> "_Monic":
        return _Monic(self.recurrence, self._wanted + 2 * self.degree)

    @cached_property
    def _sharper_monic(self) -> "_Monic":
        return _Monic(self._recurrence_at(2 * self.bits), 2 * self.bits)

    def monic_text(self, n: int) -> list[str]:
        """The coefficients of p_n, the constant term first. One that cancels to nothing is written like 0e-40."""
        coefficients = self._monic.coefficients(n)
        if not all(has_digits(coefficient, self.digits) for coefficient in coefficients):
            coefficients = self._sharper_monic.coefficients(n)
        return [self.text(coefficient) for coefficient in coefficients]

    def formula(self, n: int) -> str:
        return polynomial_formula(self.monic_text(n), self.text(self.recurrence.norms[n]))

    def certified(self) -> dict[str, Any]:
        """The recurrence, which determines the rest."""
        a, b, norms = self.recurrence
        lists = {"recurrence_a": a, "recurrence_b": b, "norms_squared": norms, "hankel": self.hankel}
        return {key: [self._with_exponent(value) for value in values] for key, values in lists.items()}


class _Monic:
    """The p_n of a recurrence, each computed once, when it is first needed."""

    def __init__(self, recurrence: Recurrence, bits: int) -> None:
        self._recurrence = recurrence
        self._bits = bits
        self._polynomials = [arb_poly([1])]

    def coefficients(self, degree: int) -> list[arb]:
        a, b, _ = self._recurrence
        p = self._polynomials
        with ctx.workprec(self._bits):
            for n in range(len(p) - 1, degree):
                checkpoint()
                previous = p[n - 1] if n > 0 else arb_poly()
                p.append(p[n].left_shift(1) - p[n] * a[n] - previous * b[n])
        coefficients: list[arb] = p[degree].coeffs()
        return coefficients
