"""What the statements about a law have in common: their default laws, and settings built on one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from verify import inputs
from verify.commands.registry.requests import LawOptions
from verify.maths import laws
from verify.results import Cause, Document, Finding, Result, Verdict
from verify.statements.declaring.claims import Setting, Statement
from verify.values import Values, scientific

# Symmetric, skew and non-centred laws, each with the (d, ℓ) at which it is tried.
DEFAULT_LAWS = {
    "normal": (3, 3),
    "uniform": (2, 4),
    "laplace": (3, 2),
    "exponential": (3, 3),
    "gamma(2,1/2)": (2, 3),
    "beta(2,3)": (4, 2),
    "normal(1,2)": (2, 3),
}
ROUNDED = (
    "The moments are taken as rounded. Values hold for every list within the tolerance, those with an exponent to "
    "within one unit in the last digit. --tolerance 0 takes every digit of the moments as exact."
)


@dataclass(frozen=True, kw_only=True)
class TensorLawOptions(LawOptions):
    dim: int | None = None
    order: int | None = None


@dataclass
class LawSetting(Setting):
    """A law, of which the polynomials up to `top_degree` are needed."""

    distribution: laws.Distribution

    @property
    def top_degree(self) -> int:
        raise NotImplementedError

    @cached_property
    def in_box(self) -> laws.FamilyInBox | None:
        """For rounded moments, what every list within the tolerance shares. Each must have positive determinants."""
        family = self.distribution.family_in_box(self.top_degree)
        if family is not None and family.reach < family.degree:
            reason = (
                f"the Hankel determinant D_{family.reach + 1} is not certain to be positive within the tolerance, "
                f"and those up to D_{family.reach} are"
            )
            raise UndecidedSettingError(self, reason)
        return family

    @cached_property
    def family(self) -> laws.OrthogonalFamily:
        """Of the moments as written."""
        return self.distribution.family(self.top_degree) if self.in_box is None else self.in_box.centre

    @property
    def tolerance(self) -> Document:
        """The value that a result has if its moments are rounded."""
        tolerance = self.distribution.tolerance(2 * self.top_degree)
        return {"tolerance": scientific(tolerance)} if tolerance else {}

    @property
    def label(self) -> str:
        if self.tolerance:
            return super().label.replace("the given moments", "the moments as written")
        return super().label

    def notes(self) -> list[str]:
        return [*self.distribution.notes(), ROUNDED] if self.tolerance else self.distribution.notes()


@dataclass
class TensorLaw(LawSetting):
    """A law, a dimension and an order."""

    dim: int
    order: int

    @property
    def instance(self) -> Document:
        return self.distribution.instance | {"dim": self.dim, "order": self.order}

    @property
    def top_degree(self) -> int:
        return self.order


class UndecidedSettingError(Exception):
    """The rounding of a setting's moments leaves open whether they are those of a density."""

    def __init__(self, setting: LawSetting, reason: str) -> None:
        super().__init__(reason)
        self.setting = setting


@dataclass(kw_only=True)
class LawStatement(Statement):
    """A statement about a law. The claims named in `exact_only` are not made of rounded moments."""

    exact_only: tuple[str, ...] = ()

    def audit(self, request: Any) -> Result:
        try:
            result = super().audit(request)
        except UndecidedSettingError as error:
            result = self._undecided(request, error.setting, str(error))
        if "tolerance" not in result.values:
            return result
        return replace(result, claims=tuple(claim for claim in result.claims if claim.id not in self.exact_only))

    def _undecided(self, request: Any, at: LawSetting, reason: str) -> Result:
        finding = Finding(Verdict.UNDECIDED, reason, cause=Cause.ROUNDING)
        claims = []
        for claim in self.claims_for(request):
            needs_the_law = claim.takes_instance and claim.verdict is not Verdict.ASSUMED
            if needs_the_law:
                claims.append(replace(claim, verdict=None, evaluate=lambda _: finding).run([at]))
            else:
                claims.append(claim.run([at]))
        return Result(
            id=self.id,
            claims=tuple(claims),
            instance=Values(at.instance),
            values=Values(at.tolerance),
            notes=tuple(at.notes()),
            is_statement=True,
        )


class LawAndShape(NamedTuple):
    """The fields of a `TensorLaw`, from which each statement builds its own kind of setting."""

    distribution: laws.Distribution
    dim: int
    order: int


def tensor_laws(request: TensorLawOptions, *, given: bool = False) -> list[LawAndShape]:
    """The one instance that the options give, or else the default ones. `given` says that another option names one."""
    if given or request.has_law or request.dim or request.order:
        return [LawAndShape(request.distribution(), request.dim or 3, request.order or 3)]
    return [LawAndShape(inputs.read_law(law), dim, order) for law, (dim, order) in DEFAULT_LAWS.items()]
