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

from flint import fmpq, fmpq_poly, fmpz_poly

from verify import limits
from verify.clock import progress
from verify.errors import InputError
from verify.exact.rationals import cleared, split_square


@dataclass(frozen=True)
class OrthogonalFamily:
    """`packed[n]` is a multiple of p_n; for a `symmetric` law, of the q with p_n(x) = x^(n mod 2)·q(x²)."""

    moments: list[fmpq]
    norms: list[fmpq]
    packed: list[fmpz_poly]
    symmetric: bool

    @cached_property
    def hankel(self) -> list[fmpq]:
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

    @cached_property
    def projections(self) -> list[list[fmpq]]:
        """projections[k][n] = E[X^k·p_n(X)], straight from the moments."""
        monic = [self.monic(n) for n in range(len(self.norms))]
        return [[sum(map(mul, p, self.moments[k:])) for p in monic] for k in range(len(monic))]

    def formula(self, n: int) -> str:
        """P_n with its radical, such as (3x^2 - 1)·√5/2."""
        integers, denominator = cleared(self.monic(n))
        factor, radicand = split_square(1 / (self.norms[n] * denominator**2))
        terms = []
        for power, coefficient in reversed(list(enumerate(integers))):
            if coefficient:
                size = "" if abs(coefficient) == 1 and power else str(abs(coefficient))
                terms += ["-" if coefficient < 0 else "+", size + {0: "", 1: "x"}.get(power, f"x^{power}")]
        above = (str(factor.p) if factor.p != 1 else "") + (f"√{radicand}" if radicand != 1 else "")
        scale = (f"·{above}" if above else "") + (f"/{factor.q}" if factor.q != 1 else "")
        body = " ".join(terms[1:])
        return (f"({body})" if scale and len(terms) > 2 else body) + scale


def orthogonal_family(moments: Sequence[fmpq]) -> OrthogonalFamily:
    """p_0, …, p_n from m_0, …, m_2n."""
    degree, symmetric = len(moments) // 2, not any(moments[1::2])
    scaled, scale = cleared(moments[::2] if symmetric else moments)
    packed, norms = [fmpz_poly([1])], []
    last_paired = last_mean = fmpq(0)
    for n in range(degree + 1):
        current, coefficients = packed[n], packed[n].coeffs()
        lead = coefficients[-1]
        # paired = scale·E[X^n·current], as X^n·p_n has the expectation h_n.
        paired = sum(map(mul, coefficients, scaled[(n + 1) // 2 if symmetric else n :]))
        if paired <= 0:
            raise InputError(f"no density has these moments: the Hankel determinant D_{n} is not positive")
        norms.append(fmpq(paired, scale * lead))
        if n == degree:
            break
        progress("orthogonal polynomials", (n / degree) ** 3)
        digits = lead.bit_length() * degree * degree // 10
        limits.require_at_most(digits, limits.POLYNOMIAL_DIGITS, "the digits of the polynomials", "lower the degree")
        # The next one is x·current − centre·current − ratio·previous, orthogonal to X^n and X^(n−1).
        ratio = fmpq(paired) / last_paired if n else fmpq(0)
        if symmetric:
            following = (current.left_shift(1) if n % 2 else current) * ratio.q - packed[n - 1] * ratio.p
        else:
            mean = fmpq(sum(map(mul, coefficients, scaled[n + 1 :])), paired)
            (centre, back), denominator = cleared([mean - last_mean, ratio])
            following = current.left_shift(1) * denominator - current * centre - packed[n - 1] * back
            last_mean = mean
        packed.append(fmpq_poly(following, following.leading_coefficient()).numer())
        last_paired = paired
    return OrthogonalFamily(list(moments), norms, packed, symmetric)
