"""What Proposition 3.1 and Theorems 2.1 and 2.2 have in common: all three say that a random design identifies."""

from __future__ import annotations

from dataclasses import dataclass, replace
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
    def proof(self) -> Finding:
        return identify.decide_generic(self.dim, self.order, self.rank, self.samples, self.seed)

    def identifies(self, covered: str) -> Finding:
        """`covered` is what the statement says it of, in its own terms."""
        if self.proof.verdict is Verdict.REFUTED:
            least = tensors.paper_samples(self.dim, self.order, self.rank)
            return replace(self.proof, scope=f"{self.proof.scope} (the paper claims nothing below N = {least:,})")
        if self.proof.verdict is not Verdict.PROVED:
            return self.proof
        scope = f"{covered}, with probability one, for every law with a density"
        if self.vacuous:
            scope += " (vacuous here, as N ≥ N*)"
        return Finding(Verdict.PROVED, scope)

    def values(self) -> Document:
        values: Document = {
            "paper": tensors.paper_samples(self.dim, self.order, self.rank),
            "unstructured": self.entries,
            "vacuous": self.vacuous,
        }
        if self.proof.verdict is Verdict.PROVED:
            values["proved"] = self.proof.scope
        return values

    def notes(self) -> list[str]:
        if self.vacuous:
            return ["This instance is vacuous: N ≥ N* samples determine every tensor, whatever its rank."]
        return []

    def certificate(self) -> Document | None:
        return None if self.proof.evidence is None else self.proof.evidence()


def random_designs(request: GenericOptions) -> list[RandomDesign]:
    """The one size that was asked for, with defaults for what it leaves out; or else the standard sizes."""
    sizes = list(NOT_VACUOUS)
    if any((request.dim, request.order, request.rank, request.samples)):
        dim, order, rank = NOT_VACUOUS[0]
        sizes = [(request.dim or dim, request.order or order, request.rank or rank)]
    designs = []
    for dim, order, rank in sizes:
        samples = request.samples or tensors.paper_samples(dim, order, rank)
        designs.append(RandomDesign(dim, order, rank, samples, request.seed))
    return designs
