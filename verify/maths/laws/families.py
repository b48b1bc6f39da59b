"""The named laws. To add one, write the function that gives its moments, and its entry in `FAMILIES`."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

from flint import fmpq

Moments = list[fmpq]


@dataclass(frozen=True, kw_only=True)
class Family:
    """`defaults` names the arguments in order, with None for one that must be given.

    `allows` and `is_log_concave` take the arguments. `moments` takes n and then the arguments, and gives m_0, …, m_n.
    `requirement` says in words what `allows` tests. `draw` takes numpy's generator, a shape and float arguments.
    """

    defaults: dict[str, int | None]
    requirement: str
    allows: Callable[..., bool]
    is_log_concave: Callable[..., bool]
    moments: Callable[..., Moments]
    draw: Callable[..., Any] | None = None


def always(*_: fmpq) -> bool:
    return True


def _products(factors: Iterable[fmpq]) -> Moments:
    """1, and then the running products."""
    return list(accumulate(factors, mul, initial=fmpq(1)))


def _shifted(central: Moments, mean: fmpq) -> Moments:
    """The moments of mean + Z from those of Z, by E[(mean + Z)·f] = mean·E[f] + E[Z·f]."""
    if mean == 0:
        return central
    shifted = []
    # After n rounds, mixed[k] = E[(mean + Z)^n·Z^k].
    mixed = central
    while mixed:
        shifted.append(mixed[0])
        mixed = [mean * low + high for low, high in pairwise(mixed)]
    return shifted


def _normal(top: int, mean: fmpq, sd: fmpq) -> Moments:
    """By parts, m_n = mean·m_{n−1} + (n − 1)·sd²·m_{n−2}."""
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
    """About its mean it is an exponential with a random sign, which cancels the odd moments."""
    one_sided = _gamma(top, fmpq(1), scale)
    central = [fmpq(0) if n % 2 else moment for n, moment in enumerate(one_sided)]
    return _shifted(central, mean)


def _logistic(top: int, mean: fmpq, variance: fmpq) -> Moments:
    # At scale s the variance is (πs)²/3, and the even central moments are (πs)^n·|(2^n − 2)·B_n|.
    central = [(3 * variance) ** (n // 2) * abs((2**n - 2) * fmpq.bernoulli(n)) for n in range(top + 1)]
    return _shifted(central, mean)


FAMILIES = {
    "normal": Family(
        defaults={"mean": 0, "sd": 1},
        requirement="sd > 0",
        allows=lambda mean, sd: sd > 0,
        is_log_concave=always,
        moments=_normal,
        draw=lambda generator, size, mean, sd: generator.normal(mean, sd, size),
    ),
    "uniform": Family(
        defaults={"low": -1, "high": 1},
        requirement="low < high",
        allows=lambda low, high: low < high,
        is_log_concave=always,
        moments=_spline,
        draw=lambda generator, size, low, high: generator.uniform(low, high, size),
    ),
    "exponential": Family(
        defaults={"rate": 1},
        requirement="rate > 0",
        allows=lambda rate: rate > 0,
        is_log_concave=always,
        moments=_exponential,
        draw=lambda generator, size, rate: generator.exponential(1 / rate, size),
    ),
    "laplace": Family(
        defaults={"mean": 0, "scale": 1},
        requirement="scale > 0",
        allows=lambda mean, scale: scale > 0,
        is_log_concave=always,
        moments=_laplace,
        draw=lambda generator, size, mean, scale: generator.laplace(mean, scale, size),
    ),
    "gamma": Family(
        defaults={"shape": None, "scale": 1},
        requirement="shape > 0 and scale > 0",
        allows=lambda shape, scale: shape > 0 and scale > 0,
        is_log_concave=lambda shape, scale: shape >= 1,
        moments=_gamma,
        draw=lambda generator, size, shape, scale: generator.gamma(shape, scale, size),
    ),
    "beta": Family(
        defaults={"a": None, "b": None},
        requirement="a > 0 and b > 0",
        allows=lambda a, b: a > 0 and b > 0,
        is_log_concave=lambda a, b: a >= 1 and b >= 1,
        moments=_beta,
        draw=lambda generator, size, a, b: generator.beta(a, b, size),
    ),
    "logistic": Family(
        defaults={"mean": 0, "variance": 1},
        requirement="variance > 0",
        allows=lambda mean, variance: variance > 0,
        is_log_concave=always,
        moments=_logistic,
        draw=lambda generator, size, mean, variance: generator.logistic(mean, math.sqrt(3 * variance) / math.pi, size),
    ),
    "triangular": Family(
        defaults={"low": None, "mode": None, "high": None},
        requirement="low ≤ mode ≤ high and low < high",
        allows=lambda low, mode, high: low <= mode <= high and low < high,
        is_log_concave=always,
        moments=_spline,
        draw=lambda generator, size, low, mode, high: generator.triangular(low, mode, high, size),
    ),
}


@dataclass(frozen=True)
class Law:
    name: str
    arguments: tuple[fmpq, ...]

    def __str__(self) -> str:
        return f"{self.name}({','.join(map(str, self.arguments))})"

    @property
    def family(self) -> Family:
        return FAMILIES[self.name]
