"""How a statement declares an erratum, and how its witness is decided and written as decimals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from decimal import Context
from itertools import count
from typing import Any, Literal

from verify import exact
from verify.errors import InternalError
from verify.results import Correction, Document, Erratum, Failure, Side
from verify.values import plain, to_decimal

Relation = Literal["=", ">", r"\le", r"\ge"]
# A side's LaTeX, and its value as a rational or a ball.
Quantity = tuple[str, Any]

_LEAST_DIGITS = 5


@dataclass(frozen=True)
class Counterexample:
    """A printed relation on one instance.

    `text` is the relation in plain notation, and `premise` whatever else the words of `instance` assert.
    """

    instance: str
    left: Quantity
    relation: Relation
    right: Quantity
    witness: Document
    _: KW_ONLY
    text: str
    premise: bool = True

    def refutes(self) -> bool:
        """Whether the relation is certainly false. The sides that decide are the ones that the reader is shown."""
        left_low, left_high = _ends(self.left[1])
        right_low, right_high = _ends(self.right[1])
        is_false = {
            "=": left_high < right_low or right_high < left_low,
            ">": left_high <= right_low,
            r"\le": left_low > right_high,
            r"\ge": left_high < right_low,
        }
        return bool(self.premise and is_false[self.relation])

    def failure(self) -> Failure:
        left, right = decimals(_ends(self.left[1])[0], _ends(self.right[1])[0])
        return Failure(self.instance, Side(self.left[0], left), self.relation, Side(self.right[0], right), self.text)


def _ends(value: Any) -> tuple[exact.fmpq, exact.fmpq]:
    """Rationals that enclose a value; both are the value itself if it is rational."""
    if isinstance(value, int | exact.fmpz | exact.fmpq):
        return exact.fmpq(value), exact.fmpq(value)
    return exact.balls.lower_end(value), -exact.balls.lower_end(-value)


def decimals(left: exact.fmpq, right: exact.fmpq) -> tuple[str, str]:
    """Two rationals to five significant digits, or to as many as it takes to show that they differ."""
    for digits in count(_LEAST_DIGITS):
        first, second = (to_decimal(str(side), digits).normalize(Context(prec=digits)) for side in (left, right))
        if first != second or left == right:
            break
    return f"{first:f}", f"{second:f}"


@dataclass(frozen=True, kw_only=True)
class Misprint(Correction):
    """An erratum as it is declared. `evaluate` gives its witness afresh on every run."""

    evaluate: Callable[[], Counterexample]

    def witnessed(self) -> Erratum:
        found = self.evaluate()
        if not found.refutes():
            raise InternalError(f"the witness of the erratum at {self.place} does not refute the printed form")
        declared = {key: value for key, value in vars(self).items() if key != "evaluate"}
        return Erratum(**declared, failure=found.failure(), witness=plain(found.witness))
