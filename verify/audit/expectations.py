"""What a case file expects of its result: a verdict, those of single claims, and values or bounds on them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify.errors import InputError, quoted, suggestion
from verify.inputs.numbers import is_number, parse_number
from verify.results import Cause, Result, Verdict
from verify.values import RATIONAL_TEXT, as_fractions, plain


@dataclass(frozen=True)
class Bounds:
    """Each end is included."""

    least: int | Fraction | None
    most: int | Fraction | None

    def __contains__(self, number: int | Fraction | Decimal) -> bool:
        return (self.least is None or self.least <= number) and (self.most is None or number <= self.most)

    def __str__(self) -> str:
        ends = {"at least": self.least, "at most": self.most}
        return " and ".join(f"{words} {plain(end)}" for words, end in ends.items() if end is not None)


@dataclass(frozen=True)
class Expectation:
    verdict: Verdict
    claims: dict[str, Verdict]
    values: dict[str, Any]

    def problems(self, result: Result) -> Iterator[str]:
        if result.cause is Cause.TIMEOUT or result.fault:
            yield f"expected {self.verdict}, but the run did not finish: {result.scope}"
        elif self.verdict is Verdict.REFUTED and result.misprinted_steps and not result.verdict.fails:
            steps = ", ".join(step.id for step in result.misprinted_steps)
            yield (
                f"expected refuted, but only steps are false as printed, and the statement is {result.verdict}: "
                f'write expect = "{result.verdict}", and give {steps} as "refuted" under [claims]'
            )
        elif result.verdict is not self.verdict:
            yield f"expected {self.verdict}, but the verdict is {result.verdict}: {result.scope}"
        else:
            yield from self._problems_with_claims(result)
            yield from self._problems_with_values(result)

    def _problems_with_claims(self, result: Result) -> Iterator[str]:
        for claim in result.own_mistakes:
            if self.verdict is not Verdict.REFUTED and claim.id not in self.claims:
                yield f"the claim {claim.id} is refuted"
        for name, expected in self.claims.items():
            _require_among(name, [claim.id for claim in result.claims], "claim")
            claim = result.claim(name)
            if claim.cause is Cause.TIMEOUT:
                yield f"expected {name} to be {expected}, but it did not finish: {claim.scope}"
            elif claim.verdict is not expected:
                yield f"expected {name} to be {expected}, but it is {claim.verdict}: {claim.scope}"

    def _problems_with_values(self, result: Result) -> Iterator[str]:
        for key, expected in self.values.items():
            if not result.values:
                yield f"the result has no values, so {key} is not there"
                continue
            _require_among(key, result.values, "value")
            if not _agrees(expected, result.values[key]):
                wanted = expected if isinstance(expected, Bounds) else f"= {quoted(plain(expected), 100)}"
                yield f"expected {key} {wanted}, but it is {quoted(result.values[key], 100)}"


def read_expectation(verdict: Any, claims: Any, values: Any) -> Expectation:
    for name, table in (("claims", claims), ("values", values)):
        if not isinstance(table, dict):
            raise InputError(f"{name} must be a table")
    return Expectation(
        _read_verdict("expect", verdict),
        {name: _read_verdict(f"the claim {name}", expected) for name, expected in claims.items()},
        {key: _read_value(expected) for key, expected in values.items()},
    )


def _read_verdict(what: str, verdict: Any) -> Verdict:
    if verdict not in list(Verdict):
        raise InputError(f"{what} must be one of {', '.join(Verdict)}")
    return Verdict(verdict)


def _read_value(expected: Any) -> Any:
    if isinstance(expected, list):
        return list(map(_read_value, expected))
    if isinstance(expected, dict):
        entries = {key: _read_value(entry) for key, entry in expected.items()}
        return _read_bounds(entries) if "min" in entries or "max" in entries else entries
    return parse_number(expected) if isinstance(expected, str) and is_number(expected) else expected


def _read_bounds(ends: dict[str, Any]) -> Bounds:
    if set(ends) - {"min", "max"} or any(type(end) not in (int, Fraction) for end in ends.values()):
        raise InputError("bounds on a value are the numbers min and max, and nothing else")
    if len(ends) == 2 and ends["min"] > ends["max"]:
        raise InputError("a value's min is above its max")
    return Bounds(ends.get("min"), ends.get("max"))


def _require_among(name: str, known: Iterable[str], what: str) -> None:
    known = list(known)
    if name not in known:
        hint = suggestion(name, known) or f"; it has {', '.join(known)}"
        raise InputError(f"the result has no {what} {quoted(name)}{hint}")


def _number(found: Any) -> int | Fraction | Decimal | None:
    """A result's value as a number, whether it is exact or approximate."""
    if not isinstance(found, str):
        return found if type(found) is int else None
    if RATIONAL_TEXT.fullmatch(found):
        return as_fractions(found)
    text = found.removeprefix("≈ ")
    return Decimal(text) if is_number(text) and "/" not in text else None


def _agrees(expected: Any, found: Any) -> bool:
    if isinstance(expected, dict):
        return isinstance(found, Mapping) and all(k in found and _agrees(v, found[k]) for k, v in expected.items())
    if isinstance(expected, list):
        return isinstance(found, list) and len(found) == len(expected) and all(map(_agrees, expected, found))
    number = _number(found)
    if isinstance(expected, Bounds):
        return number is not None and number in expected
    if type(expected) in (int, Fraction):
        return number is not None and expected == number
    return isinstance(expected, bool) == isinstance(found, bool) and expected == found
