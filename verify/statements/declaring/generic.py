"""What Proposition 3.1 and Theorems 2.1 and 2.2 have in common: all three say that a random design identifies."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from verify import limits
from verify.maths import identify, tensors
from verify.results import Document, Finding, Verdict
from verify.statements.declaring.claims import Setting

# Small sizes (d, ℓ, r) at which the paper's 2ℓ²rd + 1 samples are fewer than the tensor has entries.
NOT_VACUOUS = ((16, 2, 1), (9, 3, 1), (8, 4, 1), (14, 3, 2), (32, 2, 2))


@dataclass(frozen=True, kw_only=True)
class GenericOptions:
    dim: int | None = None
    order: int | None = None
    rank: int | None = None
    samples: int | None = None
    seed: int = 0


@dataclass
class RandomDesign(Setting):
    dim: int
    order: int
    rank: int
    samples: int
    seed: int = 0

    def __post_init__(self) -> None:
        self.entries = tensors.entry_count(self.dim, self.order)
        limits.require_short_entry_count(self.entries)
        self.vacuous = self.samples >= self.entries

    @property
    def instance(self) -> Document:
        return {"dim": self.dim, "order": self.order, "rank": self.rank, "samples": self.samples}

    @cached_property
    def proof(self) -> identify.GenericProof:
        return identify.prove_generic(self.dim, self.order, self.rank, self.samples, self.seed)

    def identifies(self) -> Finding:
        if not self.proof.proved:
            return Finding(Verdict.UNDECIDED, self.proof.reason)
        scope = "all tensors of rank ≤ r, with probability one, for every law with a density"
        return Finding(Verdict.PROVED, scope + " (vacuous here, as N ≥ N*)" * self.vacuous)

    def values(self) -> Document:
        paper = tensors.paper_samples(self.dim, self.order, self.rank)
        sizes = {"paper": paper, "unstructured": self.entries, "vacuous": self.vacuous}
        return sizes | ({"proved": self.proof.reason} if self.proof.proved else {})

    def notes(self) -> list[str]:
        return ["This instance is vacuous: N ≥ N* samples determine every tensor, whatever its rank."] * self.vacuous

    def certificate(self) -> Document | None:
        return self.proof.certificate()


def random_designs(request: GenericOptions) -> list[RandomDesign]:
    given = request.dim or request.order or request.rank or request.samples
    sizes = [(request.dim or 16, request.order or 2, request.rank or 1)] if given else NOT_VACUOUS
    return [RandomDesign(*size, request.samples or tensors.paper_samples(*size), request.seed) for size in sizes]
