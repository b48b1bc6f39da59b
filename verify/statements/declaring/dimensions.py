"""Proposition 4.7 in a list of dimensions, or in all of them at once (proofs/every_dimension.md)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Protocol

from verify import exact, limits
from verify.commands.registry.options import OPTIONS, TABLE_FORMATS, Option, one_of, whole_numbers
from verify.maths import laws
from verify.results import Cause, Document, Finding, Verdict
from verify.statements.declaring.laws import LawSetting

EVERY = "all"
Dimensions = int | tuple[int, ...] | Literal["all"]

# The sharp constant is within O(1/d) of its infimum, so the last of these refutes all but the nearest constants.
_WITNESS_DIMENSIONS = (1, 2, 4, 8, 16, *(10**power for power in (2, 3, 4, 6, 9, 12, 18, 36, 72, 144)))
# The infimum is compared with the blocks of one dimension: a high one up to this order, where they are quick.
_COMPARED_ORDER = 6
# The formula is compared with the blocks of the first dimension that it covers, and of this many times that.
_FAR_FACTOR = 1000


def read_dimensions(value: Any) -> Dimensions:
    """
    >>> read_dimensions("1..7:3,20"), read_dimensions(range(5, 6)), read_dimensions("all")
    ((1, 4, 7, 20), 5, 'all')
    """
    if isinstance(value, str) and value.strip().lower() == EVERY:
        return "all"
    dims = whole_numbers(OPTIONS["dim"].read, limits.TABLE_DIMENSIONS)(value)
    return dims[0] if len(dims) == 1 else tuple(dims)


OWN_OPTIONS = {
    "dim": Option(read_dimensions, "D", "the dimension d; a list such as 1..20 or 2,10..50:10, for a table; or all"),
    "format": Option(one_of(*TABLE_FORMATS), "NAME", "print only the table of the constants, as csv or latex"),
    "out": Option(str, "FILE", "write the table of the constants, as .csv or .tex"),
    "plot": Option(str, "FILE", "draw the sharp constant beside C^d and B, as .png, .svg or .pdf"),
}


class InOneDimension(Protocol):
    bound: laws.SecondMomentBound

    def holds_with_given(self, constant: exact.fmpq) -> Finding: ...

    def values(self) -> Document: ...


@dataclass
class EveryDimension(LawSetting):
    """A law and an order. `in_dimension` gives their setting at one d."""

    order: int
    constant: exact.fmpq | None
    in_dimension: Callable[[int], InOneDimension]

    def __post_init__(self) -> None:
        limits.require_at_most(self.order, limits.SECOND_MOMENT_ORDER, "the order")
        _ = self.family  # refuses moments that no law has, or whose rounding leaves that open

    @cached_property
    def _first(self) -> InOneDimension:
        return self.in_dimension(1)

    @property
    def instance(self) -> Document:
        given = {} if self.constant is None else {"constant": self.constant}
        return self.distribution.instance | {"dim": EVERY, "order": self.order} | given

    @property
    def label(self) -> str:
        """The bounds hold for the law itself, so no centre is named."""
        given = "" if self.constant is None else f", constant {self.constant}"
        return f"{self.distribution.law or 'the given moments'}, order {self.order}{given}"

    @property
    def top_degree(self) -> int:
        return self.order

    @cached_property
    def infimum(self) -> laws.Infimum:
        return laws.find_infimum(self.distribution, self.order, self.constant)

    @property
    def has_formula(self) -> bool:
        is_exact = not (self.distribution.is_irrational or self.tolerance)
        if not is_exact or self.value_count is not None or self.order > limits.FORMULA_ORDER:
            return False
        return max(moment.height_bits() for moment in self.family.moments) <= limits.FORMULA_MOMENT_BITS

    @cached_property
    def formula(self) -> laws.SharpFormula | None:
        return laws.sharp_formula(self.family.moments, self.order) if self.has_formula else None

    @property
    def _covered(self) -> str:
        lists = ", and every list within the tolerance" if self.tolerance else ""
        return f"every d and every symmetric tensor{lists}"

    def _open(self, scope: str) -> Finding:
        return Finding(Verdict.UNDECIDED, scope, cause=Cause.ROUNDING if self.tolerance else Cause.OUT_OF_REACH)

    def holds_with_papers(self) -> Finding:
        """In each dimension the bound holds with a product of d numbers h_n, by the line before (34)."""
        bound = self._first.bound
        if bound.paper_base > min(bound.family.norms):
            return self._open("C is not shown to be at most each h_n")
        if bound.paper_base == 0:
            return Finding(Verdict.PROVED, f"{self._covered}, but only because C is 0")
        return Finding(Verdict.PROVED, self._covered + (" with its own constant" if self.tolerance else ""))

    def holds_with_given(self, constant: exact.fmpq) -> Finding:
        if constant <= self.infimum.lower:
            return Finding(Verdict.PROVED, self._covered)
        if constant <= self.infimum.upper:
            return self._open("the given constant lies between the bounds on the best one for every d")
        for dim in _WITNESS_DIMENSIONS:
            found = self.in_dimension(dim).holds_with_given(constant)
            if found.verdict is Verdict.REFUTED:
                return replace(
                    found, scope=f"{found.scope}, in d={dim:,}", witness={"dim": dim} | (found.witness or {})
                )
        return self._open("the given constant is above the best one for every d, but no tensor was found to break it")

    def infimum_is_found(self) -> Finding:
        """The blocks of one dimension are a second route, whose best constant cannot be lower."""
        infimum = self.infimum
        dim = limits.DIMENSION if self.order <= _COMPARED_ORDER and not self.tolerance else 1
        sharp = self.in_dimension(dim).values()["sharp_upper"]
        if sharp < infimum.lower:
            witness = {"dim": dim, "sharp_upper": sharp, "infimum_lower": infimum.lower}
            return Finding(Verdict.REFUTED, "one dimension has a lower constant", witness)
        if infimum.centre.earliest_odd != infimum.centre.latest_odd:
            return self._open("an odd moment is not shown to be zero or nonzero, so the bounds allow for both")
        which = "it is B" if infimum.is_b else "the law is centred and skew"
        return Finding(Verdict.PROVED, f"{self._covered}: {which}")

    def formula_is_found(self) -> Finding:
        if not self.has_formula:
            scope = f"a formula is sought only for moments of up to {limits.FORMULA_MOMENT_BITS:,} bits"
            return Finding(Verdict.UNDECIDED, scope, cause=Cause.OUT_OF_REACH)
        formula = self.formula
        if formula is None:
            return self._open("no one factor is shown to have the least root")
        for dim in (formula.start, _FAR_FACTOR * formula.start):
            sharp = self.in_dimension(dim).bound.sharp
            if not formula.has_least_root_in(dim, sharp.lower, sharp.upper):
                witness = {"dim": dim, "sharp_lower": sharp.lower, "sharp_upper": sharp.upper}
                return Finding(Verdict.REFUTED, "one dimension has another constant", witness)
        return Finding(Verdict.PROVED, f"every d from {formula.start:,} on")

    def values(self) -> Document:
        first = self._first.values()
        values = {key: first[key] for key in ("paper_base", "dimension_free_constant")}
        values |= {"sharp_lower": self.infimum.lower, "sharp_upper": self.infimum.upper}
        if self.formula is not None:
            values |= {"sharp_polynomial": str(self.formula), "sharp_polynomial_from": self.formula.start}
        return values | self.tolerance

    def certificate(self) -> Document | None:
        return self.infimum.certificate(self.distribution) if self.infimum.centre.spread < 1 else None
