"""The named laws. To add one, write the function that gives its moments, and its entry in `FAMILIES`."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

from flint import arb, fmpq

from verify.errors import InternalError
from verify.maths.laws import formulas
from verify.maths.laws.base import BaseLaw, Real, require_short
from verify.maths.laws.base import Moments as Moments
from verify.maths.laws.formulas import Expression, UndecidedError, cancel, is_integer, is_zero

# Γ(a + k)/Γ(a) is multiplied out for a whole k up to this.
_RISING_FACTORS = 100


def always(*_: Expression) -> bool:
    return True


def never(*_: Expression) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Family:
    """`defaults` names the arguments in order, with None for one that must be given.

    `allows` and `is_log_concave` take the arguments. `moments` takes n and then the arguments, and gives m_0, …, m_n.
    `requirement` says in words what `allows` tests. `draw` takes numpy's generator, a shape and float arguments.
    `moments` gets an `fmpq` for a rational argument and an `arb` for any other, and may give either.

    `is_rational` says whether rational arguments give rational moments, and `is_symmetric` whether X and −X are known
    to have one law. `scales` says that multiplying every argument by c > 0 gives the law of c·X. `unbounded` names the
    arguments that may be infinite.
    """

    defaults: dict[str, int | None]
    requirement: str
    allows: Callable[..., bool]
    is_log_concave: Callable[..., bool]
    moments: Callable[..., Moments]
    draw: Callable[..., Any] | None = None
    is_rational: Callable[..., bool] = always
    is_symmetric: Callable[..., bool] = never
    value_count: Callable[..., int] | None = None
    scales: bool = False
    unbounded: tuple[str, ...] = ()


def _products(factors: Iterable[Real]) -> Moments:
    """1, and then the running products."""
    return list(accumulate(factors, mul, initial=fmpq(1)))


def _shifted(central: Moments, mean: Real) -> Moments:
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


def _normal(top: int, mean: Real, sd: Real) -> Moments:
    """By parts, m_n = mean·m_{n−1} + (n − 1)·sd²·m_{n−2}."""
    moments = [fmpq(1), mean]
    for n in range(2, top + 1):
        moments.append(mean * moments[-1] + (n - 1) * sd * sd * moments[-2])
    return moments[: top + 1]


def _spline(top: int, *knots: Real) -> Moments:
    """Uniform and triangular densities are B-splines: m_n is the mean of the monomials of degree n in the knots."""
    sums = [fmpq(1)] + [fmpq(0)] * top
    for knot in knots:
        for n in range(1, top + 1):
            sums[n] += knot * sums[n - 1]
    return [total / math.comb(n + len(knots) - 1, n) for n, total in enumerate(sums)]


def _gamma(top: int, shape: Real, scale: Real) -> Moments:
    return _products((shape + n) * scale for n in range(top))


def _exponential(top: int, rate: Real) -> Moments:
    return _gamma(top, fmpq(1), 1 / rate)


def _beta(top: int, a: Real, b: Real) -> Moments:
    return _products((a + n) / (a + b + n) for n in range(top))


def _laplace(top: int, mean: Real, scale: Real) -> Moments:
    """About its mean it is an exponential with a random sign, which cancels the odd moments."""
    one_sided = _gamma(top, fmpq(1), scale)
    central = [fmpq(0) if n % 2 else moment for n, moment in enumerate(one_sided)]
    return _shifted(central, mean)


def _logistic(top: int, mean: Real, variance: Real) -> Moments:
    # At scale s the variance is (πs)²/3, and the even central moments are (πs)^n·|(2^n − 2)·B_n|.
    central = [(3 * variance) ** (n // 2) * abs((2**n - 2) * fmpq.bernoulli(n)) for n in range(top + 1)]
    return _shifted(central, mean)


def _scaled(moments: Moments, scale: Real) -> Moments:
    return [moment * power for moment, power in zip(moments, _products([scale] * len(moments)))]


def _is_short_step(step: Real) -> bool:
    return isinstance(step, fmpq) and step.p <= _RISING_FACTORS


def _is_whole_step(step: fmpq) -> bool:
    return _is_short_step(step) and is_integer(step)


def _gamma_ratios(top: int, start: Real, step: Real) -> Moments:
    """Γ(start + n·step)/Γ(start). For step = p/q, the n-th is the (n − q)-th times p rising factors."""

    def gamma(point: Real) -> arb:
        return arb.gamma_fmpq(point) if isinstance(point, fmpq) and point.height_bits() < 16 else arb(point).gamma()

    ratios = [fmpq(1)]
    for n in range(1, top + 1):
        if _is_short_step(step) and n >= step.q:
            earlier = n - int(step.q)
            ratios.append(ratios[earlier] * math.prod(start + earlier * step + k for k in range(int(step.p))))
        else:
            ratios.append(gamma(start + n * step) / gamma(start))
    return ratios


def _weibull(top: int, shape: Real, scale: Real) -> Moments:
    return _scaled(_gamma_ratios(top, fmpq(1), 1 / shape), scale)


def _chi(top: int, k: Real, scale: Real = 1) -> Moments:
    """By parts, m_n = (k + n − 2)·scale²·m_{n−2}."""
    moments = [fmpq(1), scale * arb(2).sqrt() * _gamma_ratios(1, k / 2, fmpq(1, 2))[1]]
    for n in range(2, top + 1):
        moments.append((k + n - 2) * scale * scale * moments[-2])
    return moments[: top + 1]


def _gennormal(top: int, shape: Real, scale: Real) -> Moments:
    """The density is exp(−|x/scale|^shape), so |X/scale|^shape has the law gamma(1/shape)."""
    even = _gamma_ratios(top // 2, 1 / shape, 2 / shape)
    return _scaled([fmpq(0) if n % 2 else even[n // 2] for n in range(top + 1)], scale)


def _lognormal(top: int, mean: Real, sd: Real) -> Moments:
    return [arb(n * mean + n * n * sd * sd / 2).exp() for n in range(top + 1)]


def _gumbel(top: int, location: Real, scale: Real) -> Moments:
    """E[exp(tZ)] = Γ(1 − t), whose logarithm has the derivative γ + Σ ζ(k + 1)·t^k."""
    slopes = [location / scale + arb.const_euler(), *(arb(k).zeta() for k in range(2, top + 1))]
    series = [arb(1)]
    for n in range(1, top + 1):
        series.append(sum(map(mul, slopes, reversed(series))) / n)
    return _scaled([term * math.factorial(n) for n, term in enumerate(series)], scale)


def _truncnormal(top: int, mean: Real, sd: Real, low: Real, high: Real) -> Moments:
    """The normal law's recurrence, with the terms sd²·x^(n−1)·density(x) that the finite ends leave."""
    width = sd * arb(2).sqrt()

    def reduced(end: Real) -> arb:
        return (end - mean) / width if arb(end).is_finite() else end

    def tail(point: arb) -> arb:
        return point.erfc() if point.is_finite() else arb(0 if point > 0 else 2)

    # Subtract the two small tails, which keeps the digits of a far interval.
    left, right = reduced(low), reduced(high)
    mass = tail(-right) - tail(-left) if right < 0 else tail(left) - tail(right)
    height = width / (arb.pi().sqrt() * mass)
    ends = [(end, sign) for end, sign in ((low, 1), (high, -1)) if arb(end).is_finite()]
    boundary = [sign * height * (-reduced(end) * reduced(end)).exp() for end, sign in ends]
    moments = [fmpq(0), fmpq(1)]
    for n in range(1, top + 1):
        moments.append(mean * moments[-1] + (n - 1) * sd * sd * moments[-2] + sum(boundary))
        boundary = [term * end for term, (end, _) in zip(boundary, ends)]
    return moments[1:]


def _draw_truncnormal(generator: Any, size: Any, mean: float, sd: float, low: float, high: float) -> Any:
    """By rejection, under the tangent to the log-density near the interval's likeliest point."""
    import numpy as np

    left, right = (low - mean) / sd, (high - mean) / sd
    if right <= 0 and left < 0:
        return -_draw_truncnormal(generator, size, -mean, sd, -high, -low)
    if not left < right or left > 1e100:
        raise ValueError("the interval is out of the range of floats")
    wanted = int(np.prod(size))
    kept = np.empty(0)
    while len(kept) < wanted:
        if left < 0 and right - left > 1:
            tried = generator.normal(size=wanted + 16)
            accepted = (left <= tried) & (tried <= right)
        else:
            rate = max(left, 0) + 1 / max(left, 1)
            tried = left - np.log1p(generator.random(wanted + 16) * np.expm1(-rate * (right - left))) / rate
            accepted = generator.random(wanted + 16) < np.exp(-((tried - rate) ** 2) / 2)
        kept = np.concatenate([kept, tried[accepted]])
    return mean + sd * kept[:wanted].reshape(size)


def _integers(top: int, low: fmpq, high: fmpq) -> Moments:
    """The sum of (x + 1)^(n+1) − x^(n+1) over the values telescopes."""
    moments: Moments = []
    binomials = [1]
    for n in range(top + 1):
        binomials = [1, *(a + b for a, b in pairwise(binomials)), 1]
        mean_step = ((high + 1) ** (n + 1) - low ** (n + 1)) / (high - low + 1)
        moments.append((mean_step - sum(map(mul, binomials, moments))) / (n + 1))
    return moments


def _draw_integers(generator: Any, size: Any, low: float, high: float) -> Any:
    if max(-low, high) >= 2**53:
        raise OverflowError("the ends have lost digits")
    return generator.integers(int(low), int(high), size, endpoint=True)


FAMILIES = {
    "normal": Family(
        defaults={"mean": 0, "sd": 1},
        requirement="sd > 0",
        allows=lambda mean, sd: sd > 0,
        is_log_concave=always,
        moments=_normal,
        draw=lambda generator, size, mean, sd: generator.normal(mean, sd, size),
        is_symmetric=lambda mean, sd: is_zero(mean),
        scales=True,
    ),
    "uniform": Family(
        defaults={"low": -1, "high": 1},
        requirement="low < high",
        allows=lambda low, high: low < high,
        is_log_concave=always,
        moments=_spline,
        draw=lambda generator, size, low, high: generator.uniform(low, high, size),
        is_symmetric=cancel,
        scales=True,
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
        is_symmetric=lambda mean, scale: is_zero(mean),
        scales=True,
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
        is_symmetric=lambda mean, variance: is_zero(mean),
    ),
    "triangular": Family(
        defaults={"low": None, "mode": None, "high": None},
        requirement="low ≤ mode ≤ high and low < high",
        allows=lambda low, mode, high: low <= mode <= high and low < high,
        is_log_concave=always,
        moments=_spline,
        draw=lambda generator, size, low, mode, high: generator.triangular(low, mode, high, size),
        is_symmetric=lambda low, mode, high: cancel(low, high) and is_zero(mode),
        scales=True,
    ),
    "halfnormal": Family(
        defaults={"sd": 1},
        requirement="sd > 0",
        allows=lambda sd: sd > 0,
        is_log_concave=always,
        moments=lambda top, sd: _chi(top, fmpq(1), sd),
        draw=lambda generator, size, sd: abs(generator.normal(0, sd, size)),
        is_rational=never,
    ),
    "truncnormal": Family(
        defaults={"mean": 0, "sd": 1, "low": None, "high": None},
        requirement="sd > 0 and low < high",
        allows=lambda mean, sd, low, high: sd > 0 and low < high,
        is_log_concave=always,
        moments=_truncnormal,
        draw=_draw_truncnormal,
        is_rational=never,
        is_symmetric=lambda mean, sd, low, high: is_zero(mean) and cancel(low, high),
        unbounded=("low", "high"),
    ),
    "weibull": Family(
        defaults={"shape": None, "scale": 1},
        requirement="shape > 0 and scale > 0",
        allows=lambda shape, scale: shape > 0 and scale > 0,
        is_log_concave=lambda shape, scale: shape >= 1,
        moments=_weibull,
        draw=lambda generator, size, shape, scale: scale * generator.weibull(shape, size),
        is_rational=lambda shape, scale: _is_whole_step(1 / shape),
    ),
    "rayleigh": Family(
        defaults={"scale": 1},
        requirement="scale > 0",
        allows=lambda scale: scale > 0,
        is_log_concave=always,
        moments=lambda top, scale: _chi(top, fmpq(2), scale),
        draw=lambda generator, size, scale: generator.rayleigh(scale, size),
        is_rational=never,
    ),
    "chi": Family(
        defaults={"k": None},
        requirement="k > 0",
        allows=lambda k: k > 0,
        is_log_concave=lambda k: k >= 1,
        moments=_chi,
        draw=lambda generator, size, k: generator.chisquare(k, size) ** 0.5,
        is_rational=never,
    ),
    "gumbel": Family(
        defaults={"location": 0, "scale": 1},
        requirement="scale > 0",
        allows=lambda location, scale: scale > 0,
        is_log_concave=always,
        moments=_gumbel,
        draw=lambda generator, size, location, scale: generator.gumbel(location, scale, size),
        is_rational=never,
    ),
    "gennormal": Family(
        defaults={"shape": None, "scale": 1},
        requirement="shape > 0 and scale > 0",
        allows=lambda shape, scale: shape > 0 and scale > 0,
        is_log_concave=lambda shape, scale: shape >= 1,
        moments=_gennormal,
        draw=lambda generator, size, shape, scale: (
            generator.uniform(-scale, scale, size) * generator.gamma(1 + 1 / shape, 1, size) ** (1 / shape)
        ),
        is_rational=lambda shape, scale: _is_whole_step(2 / shape),
        is_symmetric=always,
    ),
    "lognormal": Family(
        defaults={"mean": 0, "sd": 1},
        requirement="sd > 0",
        allows=lambda mean, sd: sd > 0,
        is_log_concave=never,
        moments=_lognormal,
        draw=lambda generator, size, mean, sd: generator.lognormal(mean, sd, size),
        is_rational=never,
    ),
    "rademacher": Family(
        defaults={},
        requirement="nothing",
        allows=always,
        is_log_concave=never,
        moments=lambda top: [fmpq(1 - n % 2) for n in range(top + 1)],
        draw=lambda generator, size: generator.choice([-1, 1], size),
        is_symmetric=always,
        value_count=lambda: 2,
    ),
    "integers": Family(
        defaults={"low": None, "high": None},
        requirement="whole numbers low < high",
        allows=lambda low, high: is_integer(low) and is_integer(high) and low < high,
        is_log_concave=never,
        moments=_integers,
        draw=_draw_integers,
        is_symmetric=cancel,
        value_count=lambda low, high: int(high - low) + 1,
    ),
}


@dataclass(frozen=True)
class Law(BaseLaw):
    name: str
    arguments: tuple[Expression, ...]

    def __str__(self) -> str:
        return f"{self.name}({','.join(map(str, self.arguments))})"

    @property
    def family(self) -> Family:
        return FAMILIES[self.name]

    def certified(self) -> dict[str, Any]:
        return {"law": str(self)}

    @cached_property
    def _rational_form(self) -> tuple[fmpq, list[fmpq]] | None:
        """r and rational arguments of a law Y with X = √r·Y. Unless r is 1, Y is symmetric, so that no root is left."""
        if all(isinstance(argument, fmpq) for argument in self.arguments):
            return (fmpq(1), list(self.arguments)) if self.family.is_rational(*self.arguments) else None
        squares: list[Any] = [formulas.signed_square(argument) for argument in self.arguments]
        if not self.family.scales or None in squares:
            return None
        unit = max(map(abs, squares))
        roots: list[Any] = [formulas.rational_root(abs(square) / unit) for square in squares]
        if None in roots:
            return None
        reduced = [-root if square < 0 else root for root, square in zip(roots, squares)]
        return (unit, reduced) if self.family.is_symmetric(*reduced) else None

    @property
    def is_rational(self) -> bool:
        return self._rational_form is not None

    @property
    def is_log_concave(self) -> bool | None:
        try:
            return self.family.is_log_concave(*self.arguments)
        except UndecidedError:
            return None

    @property
    def value_count(self) -> int | None:
        return None if self.family.value_count is None else self.family.value_count(*self.arguments)

    @property
    def _is_plainly_symmetric(self) -> bool:
        return self.family.is_symmetric(*self.arguments)

    def moments(self, top: int) -> Moments:
        if self._rational_form is None:
            raise InternalError(f"exact moments were asked of {self}, which has them only in balls")
        unit, arguments = self._rational_form
        require_short(top, [unit, *arguments])
        return [moment * unit ** (n // 2) for n, moment in enumerate(self.family.moments(top, *arguments))]

    def _enclosures(self, top: int) -> list[Real]:
        require_short(top, self.arguments)
        return self.family.moments(top, *map(formulas.value, self.arguments))
