"""The moments of the law that a certificate names or lists, by closed formulas."""

import re
from collections.abc import Callable, Sequence
from math import comb, factorial, prod
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from . import limits
from .fields import Json, brief, listing, rational, record, require

Moments = list[fmpq]  # m_0, m_1, …


class Law(NamedTuple):
    arguments: int  # how many there are
    allows: Callable[..., bool]  # whether the arguments give a density
    moment: Callable[..., fmpq]  # m_n, from n and then the arguments


def _rising(start: fmpq, n: int) -> fmpq:
    return prod((start + k for k in range(n)), start=fmpq(1))


def _around(mean: fmpq, n: int, even_central_moment: Callable[[int], fmpq]) -> fmpq:
    """E(mean + Z)^n for a symmetric Z."""
    powers = [k for k in range(0, n + 1, 2) if mean != 0 or k == n]  # the other terms are zero
    return sum((comb(n, k) * mean ** (n - k) * even_central_moment(k) for k in powers), fmpq(0))


def _normal(n: int, mean: fmpq, sd: fmpq) -> fmpq:
    return _around(mean, n, lambda k: sd**k * prod(range(1, k, 2)))


def _laplace(n: int, mean: fmpq, scale: fmpq) -> fmpq:
    return _around(mean, n, lambda k: scale**k * factorial(k))


def _logistic(n: int, mean: fmpq, variance: fmpq) -> fmpq:
    return _around(mean, n, lambda k: (3 * variance) ** (k // 2) * abs((2**k - 2) * fmpq.bernoulli(k)))


def _uniform(n: int, low: fmpq, high: fmpq) -> fmpq:
    if low == high:  # one side of a triangle may have no width
        return high**n
    return (high ** (n + 1) - low ** (n + 1)) / ((n + 1) * (high - low))


def _exponential(n: int, rate: fmpq) -> fmpq:
    return factorial(n) / rate**n


def _gamma(n: int, shape: fmpq, scale: fmpq) -> fmpq:
    return _rising(shape, n) * scale**n


def _beta(n: int, a: fmpq, b: fmpq) -> fmpq:
    return _rising(a, n) / _rising(a + b, n)


def _triangular(n: int, low: fmpq, mode: fmpq, high: fmpq) -> fmpq:
    return 2 * (_uniform(n + 1, mode, high) - _uniform(n + 1, low, mode)) / ((n + 1) * (high - low))


LAWS = {
    "normal": Law(arguments=2, allows=lambda mean, sd: sd > 0, moment=_normal),
    "laplace": Law(arguments=2, allows=lambda mean, scale: scale > 0, moment=_laplace),
    "logistic": Law(arguments=2, allows=lambda mean, variance: variance > 0, moment=_logistic),
    "uniform": Law(arguments=2, allows=lambda low, high: low < high, moment=_uniform),
    "exponential": Law(arguments=1, allows=lambda rate: rate > 0, moment=_exponential),
    "gamma": Law(arguments=2, allows=lambda shape, scale: shape > 0 and scale > 0, moment=_gamma),
    "beta": Law(arguments=2, allows=lambda a, b: a > 0 and b > 0, moment=_beta),
    "triangular": Law(
        arguments=3, allows=lambda low, mode, high: low <= mode <= high and low < high, moment=_triangular
    ),
}


def split_instance(instance: Json, *keys: str) -> list[Json]:
    """The law, as a name or a list of moments, and then the values of the other keys."""
    named = isinstance(instance, dict) and "law" in instance
    law, *others = record(instance, "law" if named else "moments", *keys)
    require(isinstance(law, str if named else list), "a law is a string, and moments are a list")
    return [law, *others]


def moments(given: str | list[Json], top: int) -> tuple[Moments, str]:
    """m_0, …, m_top, and the law in words."""
    if isinstance(given, list):
        listed = listing(given, rational, top + 1)
        require(listed[0] == 1, "m_0 is not 1")
        return listed, f"any law with the {len(listed)} listed moments, which begin {', '.join(map(brief, listed[:5]))}"
    name, *written = re.split(r"[(,]", given.removesuffix(")"))
    require(name in LAWS and given.endswith(")"), "the law is unknown")
    law = LAWS[name]
    arguments = listing([] if written == [""] else written, rational, law.arguments)
    require(law.allows(*arguments), "the law's arguments give no density")
    bits = max((argument.height_bits() for argument in arguments), default=0)
    require(top * bits <= limits.MOMENT_BITS, "the moments are too large to check")
    return [law.moment(n, *arguments) for n in range(top + 1)], f"the law {name}({','.join(map(brief, arguments))})"


def hankel(m: Moments, rows: Sequence[int], columns: Sequence[int]) -> fmpq_mat:
    return fmpq_mat([[m[i + j] for j in columns] for i in rows])
