"""Recovery with probability one: one certified design shows that almost every design of its size identifies."""

from dataclasses import dataclass

from verify import limits
from verify.maths.identify.routes import Decision, Identification
from verify.maths.measurement.designs import random_design
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.indices import entry_count
from verify.results import Document, Verdict

# Entries this large make an accidental coincidence in a random design unlikely.
_ENTRY_BOUND = 1000


@dataclass(frozen=True)
class GenericProof:
    """`reason` says how it was proved, or why not."""

    proved: bool
    reason: str
    witness: tuple[Identification, Decision] | None = None

    def certificate(self) -> Document | None:
        return self.witness[0].certificate(self.witness[1]) if self.witness else None


def prove_generic(dim: int, order: int, rank: int, samples: int, seed: int) -> GenericProof:
    entries = entry_count(dim, order)
    rows, reason = min(samples, entries), "the design would be too large to build; lower --dim or --samples"
    if rows * dim <= limits.LISTED_NUMBERS:
        question = Identification(random_design(dim, rows, seed, bound=_ENTRY_BOUND), order, rank)
        # Only these routes also exclude complex tensors, which the step from one design to almost all needs.
        decision = question.decide("full-rank" if rows == entries else "algebraic")
        if decision.verdict is Verdict.PROVED:
            return GenericProof(True, "by one certified design", (question, decision))
        enough = rank_dimension(dim, order, 2 * rank)
        reason = "no certificate is in reach (proofs/thm_2_1.md has an argument without one); raise --samples"
        if samples < enough:
            reason = f"a certificate needs at least {enough:,} samples; identify can look for a collision with fewer"
    if order == 1 or rank == 1:
        needed = dim if order % 2 else 2 * dim - 1
        if samples >= needed:
            return GenericProof(True, "since any d random vectors span")
    return GenericProof(False, reason)
