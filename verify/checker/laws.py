"""The moments of the law that a certificate names or lists, by closed formulas."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb, factorial, prod
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly

from . import formulas, limits
from .fields import Json, brief, listing, rational, record, require
from .formulas import Real

Moments = list[fmpq]  # m_0, m_1, …


class Law(NamedTuple):
    arguments: int  # how many there are
    allows: Callable[..., bool]  # whether the arguments give a density
    moment: Callable[..., fmpq]  # m_n, from n and then the arguments; it is a ball if it is not known to be rational


def _rising(start: fmpq, n: int) -> fmpq:
    return prod((start + k for k in range(n)), start=fmpq(1))


def _around(mean: fmpq, n: int, even_central_moment: Callable[[int], fmpq]) -> fmpq:
    """E(mean + Z)^n for a symmetric Z."""
    powers = [k for k in range(0, n + 1, 2) if k == n or not arb(mean).is_zero()]  # the other terms are zero
    return sum((comb(n, k) * mean ** (n - k) * even_central_moment(k) for k in powers), fmpq(0))


def _normal(n: int, mean: fmpq, sd: fmpq) -> fmpq:
    return _around(mean, n, lambda k: sd**k * prod(range(1, k, 2)))


def _laplace(n: int, mean: fmpq, scale: fmpq) -> fmpq:
    return _around(mean, n, lambda k: scale**k * factorial(k))


def _logistic(n: int, mean: fmpq, variance: fmpq) -> fmpq:
    return _around(mean, n, lambda k: (3 * variance) ** (k // 2) * abs((2**k - 2) * fmpq.bernoulli(k)))


def _uniform(n: int, low: fmpq, high: fmpq) -> fmpq:
    if low is high or low == high:  # one side of a triangle may have no width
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


def _gamma_ratio(start: Real, step: Real) -> Real:
    """Γ(start + step)/Γ(start)."""
    if isinstance(step, fmpq) and step.q == 1 and step <= limits.RISING_FACTORS:
        return _rising(start, int(step))
    return arb(start + step).gamma() / arb(start).gamma()


def _chi(n: int, k: Real, scale: Real = 1) -> Real:
    return arb(2).sqrt() ** n * scale**n * _gamma_ratio(arb(k) / 2, arb(n) / 2)


def _gennormal(n: int, shape: Real, scale: Real) -> Real:
    return fmpq(0) if n % 2 else scale**n * _gamma_ratio(1 / shape, n / shape)


def _integers(n: int, low: fmpq, high: fmpq) -> fmpq:
    bernoulli = fmpq_poly.bernoulli_poly(n + 1)
    return (bernoulli(high + 1) - bernoulli(low)) / ((n + 1) * (high - low + 1))


@lru_cache(maxsize=4 * limits.POLYNOMIAL_DEGREE)
def _gumbel_series(n: int, bits: int) -> tuple[arb, arb]:
    """The coefficient of t^n in Γ(1 − t), and n times that in its logarithm. They are asked for in order."""
    if n == 0:
        return arb(1), arb(0)
    slope = arb.const_euler() if n == 1 else arb(n).zeta()
    inner = sum(_gumbel_series(k, bits)[1] * _gumbel_series(n - k, bits)[0] for k in range(1, n))
    return (slope + inner) / n, slope


def _moved(n: int, location: Real, scale: Real, standard: Callable[[int], Real]) -> Real:
    """E(location + scale·Z)^n."""
    powers = [n] if location == 0 else range(n + 1)
    return sum(comb(n, k) * prod([arb(location) ** (n - k), arb(scale) ** k, standard(k)]) for k in powers)


def _gumbel(n: int, location: Real, scale: Real) -> Real:
    return _moved(n, location, scale, lambda k: factorial(k) * _gumbel_series(k, ctx.prec)[0])


def _truncnormal(n: int, mean: Real, sd: Real, low: Real, high: Real) -> Real:
    def primitive(k: int, end: Real) -> arb:
        """Of 2·z^k·exp(−z²), from 0 to z = (end − mean)/(sd·√2)."""
        order = arb(k + 1) / 2
        if not arb(end).is_finite():
            return end.sgn() ** (k + 1) * order.gamma()
        z = (end - mean) / (sd * arb(2).sqrt())
        return prod([z] * (k + 1)) / order * (-z * z).hypgeom_1f1(order, order + 1)

    moment = _moved(n, mean, sd * arb(2).sqrt(), lambda k: primitive(k, high) - primitive(k, low))
    return moment / (primitive(0, high) - primitive(0, low))


def _positive(*arguments: Real) -> bool:
    return all(argument > 0 for argument in arguments)


def _whole(*arguments: Real) -> bool:
    return all(isinstance(argument, fmpq) and argument.q == 1 for argument in arguments)


LAWS = {
    "normal": Law(arguments=2, allows=lambda mean, sd: sd > 0, moment=_normal),
    "laplace": Law(arguments=2, allows=lambda mean, scale: scale > 0, moment=_laplace),
    "logistic": Law(arguments=2, allows=lambda mean, variance: variance > 0, moment=_logistic),
    "uniform": Law(arguments=2, allows=lambda low, high: low < high, moment=_uniform),
    "exponential": Law(arguments=1, allows=lambda rate: rate > 0, moment=_exponential),
    "gamma": Law(arguments=2, allows=lambda shape, scale: shape > 0 and scale > 0, moment=_gamma),
    "beta": Law(arguments=2, allows=lambda a, b: a > 0 and b > 0, moment=_beta),
    "triangular": Law(
        arguments=3,
        allows=lambda low, mode, high: (low is mode or low <= mode) and (mode is high or mode <= high) and low < high,
        moment=_triangular,
    ),
    "halfnormal": Law(arguments=1, allows=_positive, moment=lambda n, sd: _chi(n, 1, sd)),
    "rayleigh": Law(arguments=1, allows=_positive, moment=lambda n, scale: _chi(n, 2, scale)),
    "chi": Law(arguments=1, allows=_positive, moment=_chi),
    "weibull": Law(
        arguments=2, allows=_positive, moment=lambda n, shape, scale: scale**n * _gamma_ratio(fmpq(1), n / shape)
    ),
    "gennormal": Law(arguments=2, allows=_positive, moment=_gennormal),
    "gumbel": Law(arguments=2, allows=lambda location, scale: scale > 0, moment=_gumbel),
    "lognormal": Law(
        arguments=2, allows=lambda mean, sd: sd > 0, moment=lambda n, mean, sd: arb(n * mean + (n * sd) ** 2 / 2).exp()
    ),
    "truncnormal": Law(arguments=4, allows=lambda mean, sd, low, high: sd > 0 and low < high, moment=_truncnormal),
    "rademacher": Law(arguments=0, allows=lambda: True, moment=lambda n: fmpq(1 + (-1) ** n, 2)),
    "integers": Law(arguments=2, allows=lambda low, high: _whole(low, high) and low < high, moment=_integers),
}
# Multiplying all their arguments by c > 0 gives the law of c·X.
SCALING = ("normal", "laplace", "uniform", "triangular")
Given = str | list[Json] | tuple[Json, Json]  # a name, a list of moments, or a density and its support


def split_instance(instance: Json, *keys: str) -> list[Json]:
    """The law, as a `Given`, and then the values of the other keys."""
    if isinstance(instance, dict) and "density" in instance:
        density, support, *others = record(instance, "density", "support", *keys)
        return [(density, support), *others]
    named = isinstance(instance, dict) and "law" in instance
    law, *others = record(instance, "law" if named else "moments", *keys)
    require(isinstance(law, str if named else list), "a law is a string, and moments are a list")
    return [law, *others]


def moments(given: Given, top: int) -> tuple[Moments, str]:
    """m_0, …, m_top, which must be rational, and the law in words."""
    with ctx.workprec(limits.DECIDING_BITS):
        found, described = _moments(given, top)
    require(all(isinstance(moment, fmpq) for moment in found), "the law's moments are not known to be rational")
    return found, described


def moment_balls(given: Given, top: int, bits: int) -> tuple[list[arb], str]:
    """Finite balls around m_0, …, m_top, and the law in words. The precision doubles until even ones have `bits` bits."""
    for attempt in range(limits.PRECISION_TRIES):
        with ctx.workprec((bits + 32) << attempt):
            found, described = _moments(given, top)
            balls = [arb(1), *map(arb, found[1:])]
        if all(ball.rel_accuracy_bits() >= bits for ball in balls[::2]):
            break
    largest = arb(2) ** limits.MOMENT_BITS
    in_range = all(abs(ball) < largest for ball in balls) and not any(ball < 1 / largest for ball in balls[::2])
    require(in_range, "the moments are not finite, or too large to check")
    return balls, described


def _moments(given: Given, top: int) -> tuple[list[Real], str]:
    if isinstance(given, list):
        listed = listing(given, rational, top + 1)
        require(listed[0] == 1, "m_0 is not 1")
        return listed, f"any law with the {len(listed)} listed moments, which begin {', '.join(map(brief, listed[:5]))}"
    name, _, inside = given.removesuffix(")").partition("(")
    require(name in LAWS and given.endswith(")"), "the law is unknown")
    law = LAWS[name]
    written = listing(inside.split(",") if inside else [], str, law.arguments)
    # Arguments that are written alike are one object, which shows that they are equal.
    with ctx.workprec(max(ctx.prec, limits.DECIDING_BITS)):
        values = {text: formulas.end(text) for text in written}
    arguments = [values[text] for text in written]
    bounded = arguments[:2] if name == "truncnormal" else arguments
    finite = all(arb(argument).is_finite() for argument in bounded)
    require(finite and law.allows(*arguments), "the law's arguments give no density")
    bits = max((argument.height_bits() for argument in arguments if isinstance(argument, fmpq)), default=0)
    require(top * bits <= limits.MOMENT_BITS, "the moments are too large to check")
    shown = [brief(values[text]) if isinstance(values[text], fmpq) else text for text in written]
    found = _without_roots(law, written, top) if name in SCALING else None
    return found or [law.moment(n, *arguments) for n in range(top + 1)], f"the law {name}({','.join(shown)})"


def _without_roots(law: Law, written: list[str], top: int) -> Moments | None:
    """The moments of √r·Y, if the arguments are rational multiples of √r and the odd moments of Y are 0."""
    squares: list[Real] = [formulas.signed_square(formulas.parse(text)) for text in written]
    if None in squares or "sqrt" not in "".join(written):
        return None
    unit = max(map(abs, squares))
    ratios = [square / unit for square in squares]
    roots = [fmpq(abs(ratio.p).isqrt() * (-1 if ratio < 0 else 1), ratio.q.isqrt()) for ratio in ratios]
    found = (
        [law.moment(n, *roots) * unit ** (n // 2) for n in range(top + 1)]
        if [root * abs(root) for root in roots] == ratios
        else []
    )
    return None if any(found[1::2]) else found


def hankel(m: Moments, rows: Sequence[int], columns: Sequence[int]) -> fmpq_mat:
    return fmpq_mat([[m[i + j] for j in columns] for i in rows])
