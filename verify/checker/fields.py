"""Reading a certificate's fields strictly. Nothing in it is trusted, its shape included."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from flint import fmpq, fmpz

Established = tuple[str, str]  # a verdict, and in words what it is about
T = TypeVar("T")


class RejectedError(Exception):
    """The evidence does not show the claim."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RejectedError(otherwise)


def brief(value: Any) -> str:
    """A rational as it is, or if that is long its first 20 digits with an exponent. "…" stands for further digits."""
    number = fmpq(value)
    if len(str(number)) <= 40:
        return str(number)
    exponent = len(str(abs(number.p))) - len(str(number.q))
    if abs(number) < fmpq(10) ** exponent:
        exponent -= 1
    scaled = abs(number) * fmpq(10) ** (19 - exponent)
    digits = str(scaled.floor()).rstrip("0") if scaled.q == 1 else f"{scaled.floor()}…"
    mantissa = f"{digits[0]}.{digits[1:]}".rstrip(".")
    return f"{'-' if number < 0 else ''}{mantissa}e{exponent:+d}"


def require_equal(what: str, claimed: Any, computed: Any) -> None:
    if claimed != computed:
        raise RejectedError(f"{what} is given as {brief(claimed)}, but it is {brief(computed)}")


def record(value: Any, *keys: str) -> list[Any]:
    """The values of an object that has exactly these keys."""
    require(isinstance(value, dict) and set(value) == set(keys), f"expected an object with the keys {list(keys)}")
    return [value[key] for key in keys]


def listing(value: Any, read: Callable[[Any], T], length: int | None = None) -> list[T]:
    require(isinstance(value, list), "expected a list")
    require(length is None or len(value) == length, f"expected a list of {length} entries, not {len(value)}")
    return [read(entry) for entry in value]


def count(value: Any, least: int, most: int) -> int:
    require(type(value) is int and least <= value <= most, f"expected a count from {least} to {most}")
    return value


def integer(value: Any) -> fmpz:
    require(isinstance(value, str) and bool(re.fullmatch("-?[0-9]+", value)), "expected an integer in a string")
    return fmpz(value)


def rational(value: Any) -> fmpq:
    require(isinstance(value, str), "expected a rational number in a string")
    numerator, slash, denominator = value.partition("/")
    below = integer(denominator) if slash else fmpz(1)
    require(below > 0, "a denominator is not positive")
    return fmpq(integer(numerator), below)
