"""Orthogonal polynomials from moments, by the three-term recurrence.

p_n is monic and h_n = E[p_n²] = D_n/D_{n−1}, so the paper's orthonormal P_n is p_n/√h_n. Each p_n is held as integer
coefficients over one denominator, which spares a gcd for each coefficient. Polynomials are only ever multiplied by
numbers: FLINT's product of two polynomials can be wrong.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_poly

from verify import limits
from verify.clock import progress
from verify.errors import InputError
from verify.exact.rationals import cleared, split_square

NOT_POSITIVE = "no density has these moments: the Hankel determinant D_{} is not positive"


@dataclass(frozen=True)
class OrthogonalFamily:
    """`packed[n]` is a multiple of p_n; for a `symmetric` law, of the q with p_n(x) = x^(n mod 2)·q(x²)."""

    moments: list[fmpq]
    norms: list[fmpq]
    packed: list[fmpz_poly]
    symmetric: bool

    @property
    def value_count(self) -> int | None:
        """The first n with h_n = 0, if there is one. The law then has n values, the roots of p_n."""
        return self.norms.index(0) if self.norms[-1] == 0 else None

    def up_to(self, degree: int) -> "OrthogonalFamily":
        size = degree + 1
        return OrthogonalFamily(self.moments[: 2 * degree + 1], self.norms[:size], self.packed[:size], self.symmetric)

    @cached_property
    def hankel(self) -> list[fmpq]:
        """The Hankel determinants D_n = h_0·…·h_n."""
        return list(accumulate(self.norms, mul))

    def monic(self, n: int) -> list[fmpq]:
        """The coefficients of p_n, the constant term first."""
        multiple = self.packed[n]
        coefficients = fmpq_poly(multiple, multiple.leading_coefficient()).coeffs()
        if not self.symmetric:
            return coefficients
        spread = [fmpq(0)] * (n + 1)
        spread[n % 2 :: 2] = coefficients
        return spread

    def recurrence_a(self, n: int) -> fmpq:
        """a_n in p_{n+1} = (x − a_n)·p_n − b_n·p_{n−1}."""
        if self.symmetric:
            return fmpq(0)
        return recurrence_centre(self._leading_terms(n), self._leading_terms(n + 1))

    def recurrence_b(self, n: int) -> fmpq:
        return self.norms[n] / self.norms[n - 1] if n > 0 else fmpq(1)

    def _leading_terms(self, n: int) -> list[fmpq]:
        """The last two coefficients of p_n, for a law that is not symmetric."""
        multiple = self.packed[n]
        return [fmpq(multiple[power], multiple[n]) for power in range(max(n - 1, 0), n + 1)]

    @cached_property
    def projections(self) -> list[list[fmpq]]:
        """projections[k][n] = E[X^k·p_n(X)], straight from the moments."""
        size = len(self.norms)
        monic = fmpq_mat([self.monic(n) + [0] * (size - n - 1) for n in range(size)])
        hankel = fmpq_mat([self.moments[k : k + size] for k in range(size)])
        products: list[list[fmpq]] = (hankel * monic.transpose()).tolist()
        return products

    @cached_property
    def lower_terms(self) -> list[list[tuple[int, fmpq]]]:
        """For each k, every n < k with the coefficient of p_n in x^k, where that is not zero."""
        return [
            [(n, projection / self.norms[n]) for n, projection in enumerate(row[:k]) if projection]
            for k, row in enumerate(self.projections)
        ]

    def formula(self, n: int) -> str:
        """P_n with its radical, such as (3x^2 - 1)·√5/2."""
        integers, denominator = cleared(self.monic(n))
        factor, radicand = split_square(1 / (self.norms[n] * denominator**2))
        polynomial = _polynomial_text(integers)
        scale = _scale_text(factor, radicand)
        term_count = sum(1 for coefficient in integers if coefficient)
        if scale and term_count > 1:
            return f"({polynomial}){scale}"
        return polynomial + scale


def recurrence_centre(current: Sequence[Any], following: Sequence[Any]) -> Any:
    """a_n, from the coefficients of x^n in p_{n+1} = (x − a_n)·p_n − b_n·p_{n−1}. They are rationals or balls."""
    if len(current) == 1:
        return -following[-2]
    return current[-2] - following[-2]


def _polynomial_text(coefficients: Sequence[fmpz]) -> str:
    """Such as 3x^2 - 1. The leading coefficient is positive."""
    words: list[str] = []
    for power in reversed(range(len(coefficients))):
        coefficient = coefficients[power]
        if coefficient == 0:
            continue
        if words:
            words.append("-" if coefficient < 0 else "+")
        words.append(_term_text(abs(coefficient), power))
    return " ".join(words)


def _term_text(coefficient: fmpz, power: int) -> str:
    if power == 0:
        return str(coefficient)
    monomial = "x" if power == 1 else f"x^{power}"
    return monomial if coefficient == 1 else f"{coefficient}{monomial}"


def _scale_text(factor: fmpq, radicand: fmpz) -> str:
    """Multiplication by factor·√radicand, such as ·3√5/2. Each part that is 1 is left out."""
    text = ""
    if factor.numerator != 1:
        text += str(factor.numerator)
    if radicand != 1:
        text += f"√{radicand}"
    if text:
        text = f"·{text}"
    if factor.denominator != 1:
        text += f"/{factor.denominator}"
    return text


def _dot(coefficients: Sequence[fmpz | fmpq], moments: Sequence[fmpz | fmpq]) -> fmpz | fmpq:
    """The expectation of a polynomial. Moments past its degree are ignored."""
    return sum(map(mul, coefficients, moments))


def orthogonal_family(moments: Sequence[fmpq]) -> OrthogonalFamily:
    """p_0, …, p_n from m_0, …, m_2n. If the law has k ≤ n values, then p_j = x^(j−k)·p_k and h_j = 0 from j = k on."""
    family = family_while_positive(moments)
    last = len(family.norms) - 1
    if family.norms[last] > 0:
        return family
    if family.norms[last] < 0:
        raise InputError(NOT_POSITIVE.format(last))
    # E[p_k²] = 0 makes p_k(X) = 0 almost surely, and that fixes every later moment.
    vanishing = family.monic(last)
    for power in range(last, len(moments) - last):
        if _dot(vanishing, moments[power:]) != 0:
            raise InputError(f"{NOT_POSITIVE.format(last)}, and m_{power + last} fits no law with {last} values either")
    norms = list(family.norms)
    packed = list(family.packed)
    for n in range(last, len(moments) // 2):
        norms.append(fmpq(0))
        packed.append(packed[n] if family.symmetric and n % 2 == 0 else packed[n].left_shift(1))
    return OrthogonalFamily(family.moments, norms, packed, family.symmetric)


def family_while_positive(moments: Sequence[fmpq]) -> OrthogonalFamily:
    """The same, but it ends with the first p_n whose h_n is not positive."""
    degree = len(moments) // 2
    symmetric = not any(moments[1::2])
    scaled_moments, scale = cleared(moments[::2] if symmetric else moments)
    packed = [fmpz_poly([1])]
    norms = []
    previous_paired = fmpq(0)
    previous_mean = fmpq(0)
    for n in range(degree + 1):
        current = packed[n]
        coefficients = current.coeffs()
        leading = coefficients[-1]
        # paired = scale·E[X^n·current], which gives h_n = E[X^n·p_n].
        first_moment = (n + 1) // 2 if symmetric else n
        paired = _dot(coefficients, scaled_moments[first_moment:])
        norms.append(fmpq(paired, scale * leading))
        if n == degree or paired <= 0:
            break
        progress("orthogonal polynomials", (n / degree) ** 3)
        require_short_coefficients(leading, degree)

        # The next one is (x − centre)·current − ratio·previous, which is orthogonal to X^n and X^(n−1).
        previous = packed[n - 1] if n > 0 else fmpz_poly()
        ratio = fmpq(paired) / previous_paired if n > 0 else fmpq(0)
        if symmetric:
            # The centre is 0. Packing leaves out a factor x of each odd polynomial, so only those move up a place.
            times_x = current.left_shift(1) if n % 2 else current
            following = times_x * ratio.denominator - previous * ratio.numerator
        else:
            # mean = E[X^(n+1)·p_n]/h_n is the sum of the centres so far.
            mean = fmpq(_dot(coefficients, scaled_moments[n + 1 :]), paired)
            (scaled_centre, scaled_ratio), denominator = cleared([mean - previous_mean, ratio])
            following = current.left_shift(1) * denominator - current * scaled_centre - previous * scaled_ratio
            previous_mean = mean
        packed.append(_without_content(following))
        previous_paired = paired
    return OrthogonalFamily(list(moments), norms, packed, symmetric)


def require_short_coefficients(leading: fmpz, degree: int) -> None:
    """There are about degree²/2 coefficients, and each bit of one costs a fifth of a decimal digit or more."""
    digits = leading.bit_length() * degree * degree // 10
    limits.require_at_most(digits, limits.POLYNOMIAL_DIGITS, "the digits of the polynomials", "lower the degree")


def _without_content(polynomial: fmpz_poly) -> fmpz_poly:
    """The multiple with coprime coefficients, the leading one positive."""
    return fmpq_poly(polynomial, polynomial.leading_coefficient()).numer()
