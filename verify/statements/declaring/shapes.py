"""Settings that are a dimension and an order, for the statements that are about tensors alone."""

from dataclasses import dataclass

from verify import limits
from verify.results import Document
from verify.statements.declaring.claims import Setting

DEFAULT_SHAPES = ((1, 3), (2, 2), (3, 3), (2, 4), (4, 2))  # (d, ℓ)


@dataclass(frozen=True, kw_only=True)
class ShapeOptions:
    dim: int | None = None
    order: int | None = None
    seed: int = 0


@dataclass
class Shape(Setting):
    dim: int
    order: int
    seed: int

    @property
    def instance(self) -> Document:
        return {"dim": self.dim, "order": self.order}


def shapes(request: ShapeOptions, most: int = limits.DENSE_ENTRIES) -> list[Shape]:
    """These statements are evaluated on whole arrays, which limits their size."""
    if not (request.dim or request.order):
        return [Shape(dim, order, request.seed) for dim, order in DEFAULT_SHAPES]
    dim = request.dim or 3
    order = request.order or 3
    limits.require_at_most(dim**order, most, "the number of entries of a tensor, d^ℓ,")
    return [Shape(dim, order, request.seed)]
