"""Comparing real numbers by balls. Where two balls overlap, the answer is None and nothing is decided."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from verify.exact.rationals import rational

# `floor_of` starts with this many bits, which nearly always do, and multiplies them after each failure.
_FIRST_BITS = 64
_BITS_GROWTH = 4
# No precision separates an integer from itself, so the tries are counted. More would only sharpen a near miss.
_FLOOR_TRIES = 4


def ball(value: Any) -> arb:
    if isinstance(value, arb):
        return value
    if isinstance(value, LogSum):
        return value.ball()
    return arb(rational(value))


def log(value: Any) -> arb:
    return ball(value).log()


def exp(value: Any) -> arb:
    return ball(value).exp()


def less(left: Any, right: Any) -> bool | None:
    left, right = ball(left), ball(right)
    if left < right:
        return True
    if left >= right:
        return False
    return None


def at_most(left: Any, right: Any) -> bool | None:
    if isinstance(left, LogSum) and left == right:
        return True
    exceeds = less(right, left)
    if exceeds is None:
        return None
    return not exceeds


def lower_end(value: arb) -> fmpq:
    mantissa, exponent = value.lower().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def decimal_below(value: Any, places: int = 9) -> fmpq:
    """A decimal with this many places that is certainly at most the value."""
    scale = 10**places
    return fmpq((lower_end(ball(value)) * scale).floor(), scale)


def floor_of(evaluate: Callable[[], arb], *, irrational: bool = False) -> int:
    """The floor of an irrational number. Of any other, it may be too low if the number is at or near an integer."""
    bits = _FIRST_BITS
    tries = count() if irrational else range(_FLOOR_TRIES)
    for _ in tries:
        with ctx.workprec(bits):
            value = evaluate()
            floor = lower_end(value).floor()
            if value < floor + 1:
                break
        bits = _BITS_GROWTH * bits + floor.bit_length()
    return int(floor)


@dataclass(frozen=True)
class LogSum:
    """Σ c_p·log p over primes, with rational c_p. Two such sums are equal only if their coefficients are."""

    terms: Mapping[int, fmpq]

    @classmethod
    def of(cls, multiples: Mapping[int, Any]) -> "LogSum":
        """Σ c·log n, for positive integers n."""
        terms: Counter[int] = Counter()
        for number, multiple in multiples.items():
            for prime, power in fmpz(number).factor():
                terms[int(prime)] += power * multiple
        return cls({prime: rational(multiple) for prime, multiple in sorted(terms.items()) if multiple})

    def __add__(self, other: "LogSum") -> "LogSum":
        primes = {*self.terms, *other.terms}
        return LogSum.of({prime: self.terms.get(prime, 0) + other.terms.get(prime, 0) for prime in primes})

    def __sub__(self, other: "LogSum") -> "LogSum":
        return self + LogSum({prime: -multiple for prime, multiple in other.terms.items()})

    def ball(self) -> arb:
        return sum((multiple * log(prime) for prime, multiple in self.terms.items()), arb(0))

    def __str__(self) -> str:
        if not self.terms:
            return "0"
        terms = [f"{multiple}·log {prime}" for prime, multiple in self.terms.items()]
        return " + ".join(terms).replace("+ -", "- ")
