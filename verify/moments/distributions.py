"""The moments m_n = E[X^n] of a law, as exact rationals."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from operator import mul
from typing import TYPE_CHECKING, Any

from flint import fmpq

from verify import limits
from verify.errors import InputError
from verify.exact.rationals import rational
from verify.inputs.laws import Law, parse_law
from verify.moments.polynomials import OrthogonalFamily, orthogonal_family

if TYPE_CHECKING:
    from verify.inputs.cells import Table

Moments = list[fmpq]

# Of a longer list than the job needs, this many Hankel determinants are tested.
TESTED_DEGREE = 50


def _products(factors: Iterable[fmpq]) -> Moments:
    return list(accumulate(factors, mul, initial=fmpq(1)))


def _shifted(central: Moments, mean: fmpq) -> Moments:
    """The moments of mean + Z from those of Z, by E[(mean + Z)·f] = mean·E[f] + E[Z·f]."""
    if mean == 0:
        return central
    shifted, mixed = [], central
    while mixed:
        shifted.append(mixed[0])
        mixed = [mean * low + high for low, high in pairwise(mixed)]
    return shifted


def _normal(top: int, mean: fmpq, sd: fmpq) -> Moments:
    moments = [fmpq(1), mean]
    for n in range(2, top + 1):
        moments.append(mean * moments[-1] + (n - 1) * sd * sd * moments[-2])
    return moments[: top + 1]


def _spline(top: int, *knots: fmpq) -> Moments:
    """Uniform and triangular densities are B-splines: m_n is the mean of the monomials of degree n in the knots."""
    sums = [fmpq(1)] + [fmpq(0)] * top
    for knot in knots:
        for n in range(1, top + 1):
            sums[n] += knot * sums[n - 1]
    return [total / math.comb(n + len(knots) - 1, n) for n, total in enumerate(sums)]


def _gamma(top: int, shape: fmpq, scale: fmpq) -> Moments:
    return _products((shape + n) * scale for n in range(top))


def _exponential(top: int, rate: fmpq) -> Moments:
    return _gamma(top, fmpq(1), 1 / rate)


def _beta(top: int, a: fmpq, b: fmpq) -> Moments:
    return _products((a + n) / (a + b + n) for n in range(top))


def _laplace(top: int, mean: fmpq, scale: fmpq) -> Moments:
    return _shifted([fmpq(0) if n % 2 else m for n, m in enumerate(_gamma(top, fmpq(1), scale))], mean)


def _logistic(top: int, mean: fmpq, variance: fmpq) -> Moments:
    # At scale s the variance is (πs)²/3, and the even central moments are (πs)^n·|(2^n − 2)·B_n|.
    central = [(3 * variance) ** (n // 2) * abs((2**n - 2) * fmpq.bernoulli(n)) for n in range(top + 1)]
    return _shifted(central, mean)


FORMULAS: dict[str, Callable[..., Moments]] = {
    "normal": _normal,
    "uniform": _spline,
    "triangular": _spline,
    "gamma": _gamma,
    "exponential": _exponential,
    "beta": _beta,
    "laplace": _laplace,
    "logistic": _logistic,
}


@dataclass(frozen=True)
class Distribution:
    """A named law, or any law with the listed moments."""

    law: Law | None = None
    listed: Moments = field(default_factory=list)
    read: dict[str, Any] = field(default_factory=dict)

    @property
    def instance(self) -> dict[str, Any]:
        return {"law": str(self.law)} if self.law else {"moments": self.listed, "input": self.read}

    def certified(self, top: int) -> dict[str, Any]:
        """The law as a certificate that uses m_0, …, m_top holds it."""
        return {"law": str(self.law)} if self.law else {"moments": self.moments(top)}

    def moments(self, top: int) -> Moments:
        """m_0, …, m_top."""
        if self.law:
            arguments = [rational(argument) for argument in self.law.arguments]
            bits = max(argument.height_bits() for argument in arguments)
            limits.require_at_most(bits * top * top // 6, limits.POLYNOMIAL_DIGITS, "the digits of the moments")
            return FORMULAS[self.law.name](top, *arguments)
        if len(self.listed) <= top:
            raise InputError(
                f"too few moments: m_0 to m_{top} are needed, and the list ends at m_{len(self.listed) - 1}"
            )
        return self.listed[: top + 1]

    def family(self, degree: int) -> OrthogonalFamily:
        return orthogonal_family(self.moments(2 * degree))

    def notes(self) -> list[str]:
        if self.law is None:
            return ["Moments alone do not tell whether a law is log-concave. What is computed here does not need it."]
        if not self.law.is_log_concave:
            return [f"{self.law} is not log-concave, as the paper assumes. What is computed here does not need it."]
        return []


def named(law: Law | str) -> Distribution:
    return Distribution(law=parse_law(law))


def listed(table: "Table") -> Distribution:
    """The moments in a row, in a column, or beside a column that counts 0, 1, 2, …"""
    table.refuse_rounded()
    cells = table.cells
    for counter in (0, 1):
        if cells.shape[1] == 2 and len(cells) > 1 and cells[:, counter].tolist() == list(range(len(cells))):
            cells = cells[:, [1 - counter]]
    if 1 not in cells.shape:
        raise InputError(
            f"{table.source}: moments go in one row or one column, not {' by '.join(map(str, cells.shape))}"
        )
    moments = [rational(cell) for cell in cells.ravel().tolist()]
    if moments[0] != 1:
        raise InputError(f"{table.source}: no density has these moments: the list starts at m_0, which must be 1")
    orthogonal_family(moments[: 2 * min((len(moments) - 1) // 2, TESTED_DEGREE) + 1])
    return Distribution(listed=moments, read=table.summary())
