"""The moments of the law that a certificate names or lists, by closed formulas."""

import re
from collections.abc import Callable
from math import comb, factorial, prod
from typing import Any

from flint import fmpq, fmpq_mat

from .fields import brief, listing, rational, record, require

MOMENT_BITS = 10**7


def _rising(start: fmpq, n: int) -> fmpq:
    return prod((start + k for k in range(n)), start=fmpq(1))


def _around(mean: fmpq, n: int, even_central_moment: Callable[[int], fmpq]) -> fmpq:
    """E(mean + Z)^n for a symmetric Z."""
    return sum(
        (comb(n, k) * mean ** (n - k) * even_central_moment(k) for k in range(0, n + 1, 2) if mean or k == n), fmpq(0)
    )


def _uniform(n: int, low: fmpq, high: fmpq) -> fmpq:
    return high**n if low == high else (high ** (n + 1) - low ** (n + 1)) / ((n + 1) * (high - low))


# For each law: how many arguments it has, whether they give a density, and its n-th moment.
LAWS: dict[str, tuple[int, Callable[..., bool], Callable[..., fmpq]]] = {
    "normal": (2, lambda m, s: s > 0, lambda n, m, s: _around(m, n, lambda k: s**k * prod(range(1, k, 2)))),
    "laplace": (2, lambda m, b: b > 0, lambda n, m, b: _around(m, n, lambda k: b**k * factorial(k))),
    "logistic": (
        2,
        lambda m, v: v > 0,
        lambda n, m, v: _around(m, n, lambda k: (3 * v) ** (k // 2) * abs((2**k - 2) * fmpq.bernoulli(k))),
    ),
    "uniform": (2, lambda a, b: a < b, _uniform),
    "exponential": (1, lambda rate: rate > 0, lambda n, rate: factorial(n) / rate**n),
    "gamma": (2, lambda k, s: k > 0 and s > 0, lambda n, k, s: _rising(k, n) * s**n),
    "beta": (2, lambda a, b: a > 0 and b > 0, lambda n, a, b: _rising(a, n) / _rising(a + b, n)),
    "triangular": (
        3,
        lambda a, c, b: a <= c <= b and a < b,
        lambda n, a, c, b: 2 * (_uniform(n + 1, c, b) - _uniform(n + 1, a, c)) / ((n + 1) * (b - a)),
    ),
}


def split_instance(instance: Any, *keys: str) -> list[Any]:
    """The law, as a name or a list of moments, and then the values of the other keys."""
    named = isinstance(instance, dict) and "law" in instance
    law, *others = record(instance, "law" if named else "moments", *keys)
    require(isinstance(law, str if named else list), "a law is a string, and moments are a list")
    return [law, *others]


def moments(law: str | list[Any], top: int) -> tuple[list[fmpq], str]:
    """m_0, …, m_top, and the law in words."""
    if isinstance(law, list):
        listed = listing(law, rational, top + 1)
        require(listed[0] == 1, "m_0 is not 1")
        return listed, f"any law with the {len(listed)} listed moments, which begin {', '.join(map(brief, listed[:5]))}"
    name, *arguments = re.split(r"[(,]", law.removesuffix(")"))
    require(name in LAWS and law.endswith(")"), "the law is unknown")
    arity, has_density, moment = LAWS[name]
    values = listing(arguments, rational, arity)
    require(has_density(*values), "the law's arguments give no density")
    require(top * max(value.height_bits() for value in values) <= MOMENT_BITS, "the moments are too large to check")
    return [moment(n, *values) for n in range(top + 1)], f"the law {name}({','.join(map(brief, values))})"


def hankel(m: list[fmpq], rows: Any, columns: Any) -> fmpq_mat:
    return fmpq_mat([[m[i + j] for j in columns] for i in rows])
