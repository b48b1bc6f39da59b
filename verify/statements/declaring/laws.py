"""What the statements about a law have in common: their default laws, and settings built on one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from verify import inputs
from verify.commands.registry.requests import LawOptions
from verify.maths import laws
from verify.results import Document
from verify.statements.declaring.claims import Setting

# Symmetric, skew and non-centred ones.
DEFAULT_LAWS = ("normal", "uniform", "laplace", "exponential", "gamma(2,1/2)", "beta(2,3)", "normal(1,2)")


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


def tensor_laws(request: TensorLawOptions, *, given: bool = False) -> list[tuple[laws.Distribution, int, int]]:
    """The one instance that the options give, or else the default ones."""
    if given or request.has_law or request.dim or request.order:
        return [(request.distribution(), request.dim or 3, request.order or 3)]
    sizes = [(3, 3), (2, 4), (3, 2), (3, 3), (2, 3), (4, 2), (2, 3)]
    return [(inputs.read_law(law), dim, order) for law, (dim, order) in zip(DEFAULT_LAWS, sizes, strict=True)]
