"""What the statements about a law have in common: their default laws, and settings built on one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from verify import inputs
from verify.commands.registry.requests import LawOptions
from verify.maths import laws
from verify.results import Document
from verify.statements.declaring.claims import Setting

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


@dataclass(frozen=True, kw_only=True)
class TensorLawOptions(LawOptions):
    dim: int | None = None
    order: int | None = None


@dataclass
class TensorLaw(Setting):
    """A law, a dimension and an order."""

    distribution: laws.Distribution
    dim: int
    order: int

    @property
    def instance(self) -> Document:
        return self.distribution.instance | {"dim": self.dim, "order": self.order}

    @cached_property
    def family(self) -> laws.OrthogonalFamily:
        return self.distribution.family(self.order)

    def notes(self) -> list[str]:
        return self.distribution.notes()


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
