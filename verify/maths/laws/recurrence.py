"""The orthogonal polynomials of a law with irrational moments, by Chebyshev's algorithm in balls.

The precision is raised until the recurrence has the digits that are asked for. The coefficients of the p_n follow from
it, and are computed only when they are read. proofs/prop_5_1.md has the argument.
"""

import math
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple

from flint import arb, arb_poly, ctx, fmpz

from verify.clock import checkpoint, progress
from verify.exact.digits import Digits
from verify.exact.significant import bits_for, has_digits, leading_place, rounded, text_to
from verify.maths.laws.base import BaseLaw
from verify.maths.laws.certain import polynomial_formula
from verify.maths.laws.irrational import require_precision

# Beyond the digits that are shown, for what the coefficients of the p_n lose to cancellation.
_SPARE_BITS = 40
# A step rounds this many bits below the radius that it starts from.
_GUARD_BITS = 24


class Recurrence(NamedTuple):
    """p_(n+1) = (x − a[n])·p_n − b[n]·p_(n−1), and norms[n] = E[p_n²] > 0, as far as the balls could go."""

    a: list[arb]
    b: list[arb]
    norms: list[arb]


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
    """p_0, …, p_degree of a law, with every value written to `digits` digits. `bits` is the precision that did it."""

    def __init__(self, law: BaseLaw, degree: int, digits: int) -> None:
        self.degree = degree
        self.digits = digits
        self._law = law
        self._wanted = bits_for(digits) + _SPARE_BITS
        self.bits = self._wanted + _expected_loss(degree, is_symmetric=law.is_symmetric is True)
        while True:
            self.recurrence = self._recurrence_at(self.bits)
            reached = self._degree_reached()
            if reached == degree:
                break
            # The loss grows a little faster than the degree. A poor guess is at most quadrupled.
            growth = min(1.25 * degree / max(reached, 1), 4)
            self.bits = int(self.bits * growth)

    def _recurrence_at(self, bits: int) -> Recurrence:
        require_precision(bits)
        moments = self._law.ball_moments(2 * self.degree, bits)
        moments = [arb(1), *moments[1:]]
        if self._law.is_symmetric:
            moments[1::2] = [arb(0)] * self.degree
        return chebyshev(moments, bits)

    def _degree_reached(self) -> int:
        """The highest degree up to which the balls are narrow enough."""
        a, _, norms = self.recurrence
        for n, centre in enumerate(a):
            is_narrow = centre.rel_accuracy_bits() >= self._wanted or self._is_negligible(centre)
            if not is_narrow or norms[n + 1].rel_accuracy_bits() < self._wanted:
                return n
        return len(a)

    @property
    def _zero(self) -> Digits:
        """How an a_n is written that has no digits of its own: as zero, far below the law's standard deviation."""
        return Digits(fmpz(0), leading_place(self.recurrence.norms[1]) // 2 - self.digits)

    def _is_negligible(self, centre: arb) -> bool:
        return bool(centre.contains(0) and 1024 * abs(centre) < arb(10) ** self._zero.place)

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
        return str(self._zero if value.contains(0) else rounded(value, self.digits))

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
