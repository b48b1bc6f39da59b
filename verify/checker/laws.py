"""The moments of the law that a certificate names, lists or gives by its density."""

from collections.abc import Callable, Sequence
from math import comb, factorial, prod
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly

from . import densities, formulas, limits
from .fields import Json, brief, listing, rational, record, require
from .formulas import Real, power

Moments = list[fmpq]  # m_0, m_1, …


class Law(NamedTuple):
    arguments: int  # how many there are
    allows: Callable[..., bool]  # whether the arguments give a density
    moment: Callable[..., Real]  # m_n, from n and then the arguments: a rational, or else a ball
    at_once: bool = False  # whether `moment` gives all of m_0, …, m_n

    def moments(self, top: int, arguments: list[Real]) -> list[Real]:
        return self.moment(top, *arguments) if self.at_once else [self.moment(n, *arguments) for n in range(top + 1)]


def _rising(start: fmpq, n: int) -> fmpq:
    return prod((start + k for k in range(n)), start=fmpq(1))


def _around(mean: fmpq, n: int, even_central_moment: Callable[[int], fmpq]) -> fmpq:
    """E(mean + Z)^n for a symmetric Z."""
    powers = [k for k in range(0, n + 1, 2) if k == n or not arb(mean).is_zero()]  # the other terms are zero
    return sum((comb(n, k) * power(mean, n - k) * even_central_moment(k) for k in powers), fmpq(0))


def _normal(n: int, mean: fmpq, sd: fmpq) -> fmpq:
    return _around(mean, n, lambda k: sd**k * prod(range(1, k, 2)))


def _laplace(n: int, mean: fmpq, scale: fmpq) -> fmpq:
    return _around(mean, n, lambda k: scale**k * factorial(k))


def _logistic(n: int, mean: fmpq, variance: fmpq) -> fmpq:
    return _around(mean, n, lambda k: (3 * variance) ** (k // 2) * abs((2**k - 2) * fmpq.bernoulli(k)))


def _uniform(n: int, low: fmpq, high: fmpq) -> fmpq:
    if low is high or low == high:  # one side of a triangle may have no width
        return power(high, n)
    return (power(high, n + 1) - power(low, n + 1)) / ((n + 1) * (high - low))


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


def _moved(standard: list[arb], location: Real, scale: Real) -> list[arb]:
    """The moments of location + scale·Z, from those of Z."""
    scaled = [moment * arb(scale) ** k for k, moment in enumerate(standard)]
    powers = [power(arb(location), k) for k in range(len(scaled))]
    return [sum(comb(n, k) * powers[n - k] * scaled[k] for k in range(n + 1)) for n in range(len(scaled))]


def _gumbel(top: int, location: Real, scale: Real) -> list[arb]:
    """From the cumulants γ, 1!·ζ(2), 2!·ζ(3), …"""
    cumulants = [arb.const_euler()] + [factorial(k) * arb(k + 1).zeta() for k in range(1, top)]
    standard = [arb(1)]
    for n in range(top):
        standard.append(sum(comb(n, k) * cumulants[k] * standard[n - k] for k in range(n + 1)))
    return _moved(standard, location, scale)


def _truncnormal(top: int, mean: Real, sd: Real, low: Real, high: Real) -> list[arb]:
    width = sd * arb(2).sqrt()
    is_far = low > mean + width or high < mean - width

    def primitive(k: int, end: Real) -> arb:
        """Of 2·z^k·exp(−z²), up to z = (end − mean)/width. From 0, or in a far tail from infinity, to keep digits."""
        order = arb(k + 1) / 2
        if not arb(end).is_finite():
            return arb(0) if is_far else end.sgn() ** (k + 1) * order.gamma()
        z = (end - mean) / width
        if is_far:
            return -(z.sgn() ** (k + 1)) * (z * z).gamma_upper(order)
        return prod([z] * (k + 1)) / order * (-z * z).hypgeom_1f1(order, order + 1)

    integrals = [primitive(k, high) - primitive(k, low) for k in range(top + 1)]
    return _moved([integral / integrals[0] for integral in integrals], mean, width)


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
    "gumbel": Law(arguments=2, allows=lambda location, scale: scale > 0, moment=_gumbel, at_once=True),
    "lognormal": Law(
        arguments=2, allows=lambda mean, sd: sd > 0, moment=lambda n, mean, sd: arb(n * mean + (n * sd) ** 2 / 2).exp()
    ),
    "truncnormal": Law(
        arguments=4, allows=lambda mean, sd, low, high: sd > 0 and low < high, moment=_truncnormal, at_once=True
    ),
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
    with ctx.workprec(64):  # rationals do not depend on it, and any other law is soon rejected
        found, described = _moments(given, top)
    require(all(isinstance(moment, fmpq) for moment in found), "the law's moments are not known to be rational")
    return found, described


def moment_balls(given: Given, top: int, bits: int) -> tuple[list[arb], str]:
    """Finite balls around m_0, …, m_top, and the law in words. It aims at `bits` correct bits in the even ones."""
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
    if isinstance(given, tuple):
        return densities.moments(*given, top)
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
    return found or law.moments(top, arguments), f"the law {name}({','.join(shown)})"


def _without_roots(law: Law, written: list[str], top: int) -> Moments | None:
    """The moments of √r·Y, if the arguments are rational multiples of √r and the odd moments of Y are 0."""
    squares: list[Real] = [formulas.signed_square(formulas.parse(text)) for text in written]
    if None in squares or "sqrt" not in "".join(written):
        return None
    require(
        top * max(square.height_bits() for square in squares) <= limits.MOMENT_BITS,
        "the moments are too large to check",
    )
    unit = max(map(abs, squares))
    ratios = [square / unit for square in squares]
    roots = [fmpq(abs(ratio.p).isqrt() * (-1 if ratio < 0 else 1), ratio.q.isqrt()) for ratio in ratios]
    if [root * abs(root) for root in roots] != ratios:
        return None
    found = [moment * unit ** (n // 2) for n, moment in enumerate(law.moments(top, roots))]
    return None if any(found[1::2]) else found


def hankel(m: Moments, rows: Sequence[int], columns: Sequence[int]) -> fmpq_mat:
    return fmpq_mat([[m[i + j] for j in columns] for i in rows])
