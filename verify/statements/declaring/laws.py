"""What the statements about a law have in common: their default laws, and settings built on one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from verify import inputs
from verify.commands.registry.requests import LawAndDigits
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
# The dimension and the order of an instance that leaves them open.
DEFAULT_SIZE = 3
ROUNDED = (
    "The moments are taken as rounded. Values hold for every list within the tolerance, those with an exponent to "
    "within one unit in the last digit. --tolerance 0 takes every digit of the moments as exact."
)
IRRATIONAL = (
    "The moments are enclosed in balls. Values are those of the law itself, those with an exponent to within one "
    "unit in the last digit."
)


@dataclass(frozen=True, kw_only=True)
class TensorLawOptions(LawAndDigits):
    dim: int | None = None
    order: int | None = None


@dataclass
class LawSetting(Setting):
    """A law, of which the polynomials up to `top_degree` are needed."""

    distribution: laws.Distribution

    @property
    def top_degree(self) -> int:
        raise NotImplementedError

    @property
    def coordinates(self) -> int:
        return 1

    @cached_property
    def in_box(self) -> laws.FamilyInBox | None:
        """For rounded or irrational moments, what every list in their box shares. Each has positive determinants."""
        family = self.distribution.family_in_box(self.top_degree, self.coordinates)
        if family is not None and family.reach < family.degree:
            reason = (
                f"the Hankel determinant D_{family.reach + 1} is not certain to be positive within the tolerance, "
                f"and those up to D_{family.reach} are"
            )
            raise UndecidedSettingError(self, reason, Cause.ROUNDING)
        return family

    @cached_property
    def family(self) -> laws.OrthogonalFamily:
        """Of the moments as written, or of the centre of the box around irrational ones."""
        return self.distribution.family(self.top_degree) if self.in_box is None else self.in_box.centre

    @cached_property
    def value_count(self) -> int | None:
        """How many values the law has, if they are so few that some P_n up to `top_degree` does not exist."""
        if self.distribution.is_irrational or self.tolerance:
            return None
        return self.family.value_count

    def last_degree(self) -> int:
        """The highest degree up to `top_degree` at which P_n exists."""
        return self.top_degree if self.value_count is None else self.value_count - 1

    def require_many_values(self, count: int | None) -> None:
        """For a statement that says nothing of a law with this many values."""
        if count is not None:
            reason = f"the statement assumes a density, and {laws.few_values(count)}"
            raise UndecidedSettingError(self, reason, Cause.OUT_OF_REACH)

    @property
    def tolerance(self) -> Document:
        """The value that a result has if its moments are rounded."""
        tolerance = self.distribution.tolerance(2 * self.top_degree)
        return {"tolerance": scientific(tolerance)} if tolerance else {}

    @property
    def label(self) -> str:
        if self.tolerance:
            return super().label.replace("the given moments", "the moments as written")
        if self.distribution.is_irrational and self.in_box is not None:
            within = scientific(self.in_box.box.tolerance)
            return f"{super().label}, computed on rational moments within a relative {within} of the law's"
        return super().label

    def notes(self) -> list[str]:
        notes = self.distribution.notes()
        if self.tolerance:
            return [*notes, ROUNDED]
        if self.distribution.is_irrational:
            return [*notes, IRRATIONAL]
        if self.value_count is not None:
            return [*notes, f"The paper assumes a density, and {laws.few_values(self.value_count)}."]
        return notes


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

    @property
    def coordinates(self) -> int:
        return self.dim


class UndecidedSettingError(Exception):
    """A setting's moments are not those of a density, or their rounding leaves that open."""

    def __init__(self, setting: LawSetting, reason: str, cause: Cause) -> None:
        super().__init__(reason)
        self.cause = cause
        self.setting = setting


@dataclass(kw_only=True)
class LawStatement(Statement):
    """A statement about a law. The claims named in `exact_only` are not made of rounded moments, and those
    in `density_only` are not made of a law with too few values, nor those in `rational_only` of irrational moments.
    """

    exact_only: tuple[str, ...] = ()
    density_only: tuple[str, ...] = ()
    rational_only: tuple[str, ...] = ()

    def audit(self, request: Any) -> Result:
        try:
            settings = self.settings(request)
            claims = self.claims
            if any(isinstance(at, LawSetting) and at.value_count is not None for at in settings):
                claims = [claim for claim in claims if claim.id not in self.density_only]
            if any(isinstance(at, LawSetting) and at.distribution.is_irrational for at in settings):
                claims = [claim for claim in claims if claim.id not in self.rational_only]
            result = Statement.audit(replace(self, settings=lambda _: settings, claims=claims), request)
        except UndecidedSettingError as error:
            result = self._undecided(request, error.setting, Finding(Verdict.UNDECIDED, str(error), cause=error.cause))
        if not any("tolerance" in values for values in (result.values, *(at["values"] for at in result.instances))):
            return result
        return replace(result, claims=tuple(claim for claim in result.claims if claim.id not in self.exact_only))

    def _undecided(self, request: Any, at: LawSetting, finding: Finding) -> Result:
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
        return [LawAndShape(request.distribution(), request.dim or DEFAULT_SIZE, request.order or DEFAULT_SIZE)]
    return [LawAndShape(inputs.read_law(law), dim, order) for law, (dim, order) in DEFAULT_LAWS.items()]
