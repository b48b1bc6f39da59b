"""Reading a certificate's fields strictly. Nothing in it is trusted, its shape included."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from flint import fmpq, fmpz

Json = Any  # a part of a certificate that has not been read yet
T = TypeVar("T")

SHORT_LENGTH = 40  # a number of up to this many characters is shown whole
SHOWN_DIGITS = 20


class Established(NamedTuple):
    verdict: str  # "proved" or "refuted"
    sentence: str  # what the verdict is about


class RejectedError(Exception):
    """The evidence does not show the claim."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RejectedError(otherwise)


def brief(value: int | fmpz | fmpq) -> str:
    """A rational as it is, or if that is long its first digits with an exponent. "…" stands for further digits."""
    number = fmpq(value)
    if len(str(number)) <= SHORT_LENGTH:
        return str(number)
    exponent = len(str(abs(number.p))) - len(str(number.q))
    if abs(number) < fmpq(10) ** exponent:
        exponent -= 1
    scaled = abs(number) * fmpq(10) ** (SHOWN_DIGITS - 1 - exponent)
    digits = str(scaled.floor()).rstrip("0") if scaled.q == 1 else f"{scaled.floor()}…"
    mantissa = f"{digits[0]}.{digits[1:]}".rstrip(".")
    sign = "-" if number < 0 else ""
    return f"{sign}{mantissa}e{exponent:+d}"


def require_equal(what: str, claimed: int | fmpz | fmpq, computed: int | fmpz | fmpq) -> None:
    if claimed != computed:
        raise RejectedError(f"{what} is given as {brief(claimed)}, but it is {brief(computed)}")


def record(value: Json, *keys: str) -> list[Json]:
    """The values of an object that has exactly these keys."""
    require(isinstance(value, dict) and set(value) == set(keys), f"expected an object with the keys {list(keys)}")
    return [value[key] for key in keys]


def routed(evidence: Json) -> tuple[Json, dict[str, Json]]:
    """The route that the evidence names, and a copy of its other fields."""
    require(isinstance(evidence, dict) and "route" in evidence, "the evidence names no route")
    others = dict(evidence)
    return others.pop("route"), others


def listing(value: Json, read: Callable[[Json], T], length: int | None = None) -> list[T]:
    require(isinstance(value, list), "expected a list")
    require(length is None or len(value) == length, f"expected a list of {length} entries, not {len(value)}")
    return [read(entry) for entry in value]


def count(value: Json, least: int, most: int) -> int:
    require(type(value) is int and least <= value <= most, f"expected a count from {least} to {most}")
    return value


def integer(value: Json) -> fmpz:
    require(isinstance(value, str) and bool(re.fullmatch("-?[0-9]+", value)), "expected an integer in a string")
    return fmpz(value)


def rational(value: Json) -> fmpq:
    require(isinstance(value, str), "expected a rational number in a string")
    numerator, slash, denominator = value.partition("/")
    below = integer(denominator) if slash else fmpz(1)
    require(below > 0, "a denominator is not positive")
    return fmpq(integer(numerator), below)
