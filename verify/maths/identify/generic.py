"""Recovery with probability one: one certified design shows that almost every design of its size identifies."""

from verify import limits
from verify.maths.identify.question import Question
from verify.maths.identify.route_names import RouteName
from verify.maths.identify.schedule import decide
from verify.maths.measurement.designs import random_design
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.indices import entry_count
from verify.results import Cause, Finding, Verdict

# Entries this large make an accidental coincidence in a random design unlikely.
_ENTRY_BOUND = 1000


def prove_generic(dim: int, order: int, rank: int, samples: int, seed: int) -> Finding:
    """The scope says how it was proved, or why not. The evidence, if any, is the whole certificate of one design."""
    finding = _by_one_design(dim, order, rank, samples, seed)
    if finding.verdict is Verdict.PROVED:
        return finding
    if order == 1 or rank == 1:
        # At an even order one side must span in every split, and so have d rows.
        needed = dim if order % 2 == 1 else 2 * dim - 1
        if samples >= needed:
            return Finding(Verdict.PROVED, "since any d random vectors span")
    else:
        needed = rank_dimension(dim, order, 2 * rank)
    if samples < needed:
        reason = f"a proof needs at least {needed:,} samples; identify can look for a collision with fewer"
        return Finding(Verdict.UNDECIDED, reason, cause=Cause.TOO_FEW_ROWS)
    return finding


def _by_one_design(dim: int, order: int, rank: int, samples: int, seed: int) -> Finding:
    entries = entry_count(dim, order)
    rows = min(samples, entries)
    if rows * dim > limits.LISTED_NUMBERS:
        reason = "the design would be too large to build; a lower dimension or fewer samples would help"
        return Finding(Verdict.UNDECIDED, reason, cause=Cause.OUT_OF_REACH)
    question = Question(random_design(dim, rows, seed, bound=_ENTRY_BOUND), order, rank)
    # Only these routes also exclude complex tensors, which the step from one design to almost all needs.
    finding = decide(question, RouteName.FULL_RANK if rows == entries else RouteName.ALGEBRAIC)
    if finding.verdict is Verdict.PROVED:
        return Finding(Verdict.PROVED, "by one certified design", evidence=lambda: question.certificate(finding))
    if finding.cause is Cause.TIMEOUT:
        return finding
    reason = "no certificate is in reach (proofs/thm_2_1.md has an argument without one); more samples would help"
    return Finding(Verdict.UNDECIDED, reason, cause=Cause.OUT_OF_REACH)
