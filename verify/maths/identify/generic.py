"""Recovery with probability one: one certified design shows that almost every design of its size identifies.

With fewer rows than are necessary, none does. proofs/thm_2_1.md has that argument.
"""

from verify import costs, limits
from verify.errors import OutOfTimeError
from verify.maths.identify import routes
from verify.maths.identify.question import Question
from verify.maths.identify.route_names import RouteName
from verify.maths.identify.schedule import decide
from verify.maths.measurement.designs import Design, random_design
from verify.maths.tensors.dimensions import exact_threshold, necessary_samples, sufficient_samples
from verify.maths.tensors.indices import entry_count
from verify.results import Cause, Document, Extent, Finding, Verdict

# Entries this large make an accidental coincidence in a random design unlikely.
_ENTRY_BOUND = 1000
# A collision only illustrates a refutation, so it is sought where that is quick and the result short enough to read.
_EXAMPLE_DIMENSION = 50
_EXAMPLE_ORDER = 20
_EXAMPLE_ROWS = 100
_EXAMPLE_WORK = costs.STEPS_A_SECOND


def decide_generic(dim: int, order: int, rank: int, samples: int, seed: int) -> Finding:
    """The scope says how it was decided, or why not. The evidence, if any, is the whole certificate of one design."""
    if samples < necessary_samples(dim, order, rank):
        return _no_design_identifies(dim, order, rank, samples, seed)
    finding = _by_one_design(dim, order, rank, samples, seed)
    if finding.verdict is Verdict.PROVED:
        return finding
    if exact_threshold(dim, order, rank) is not None:
        return Finding(Verdict.PROVED, "since any d random vectors span")
    needed = sufficient_samples(dim, order, rank)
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


def _no_design_identifies(dim: int, order: int, rank: int, samples: int, seed: int) -> Finding:
    necessary = necessary_samples(dim, order, rank)
    witness: Document = {"samples": samples, "necessary": necessary}
    if dim <= _EXAMPLE_DIMENSION and order <= _EXAMPLE_ORDER and samples <= _EXAMPLE_ROWS:
        # N + 1 independent powers are dependent on N rows, so a rank above N is of no further use.
        witness |= _example(random_design(dim, samples, seed), order, min(rank, samples))
    reason, extent = _obstacle(dim, order, rank, samples)
    scope = f"no design with fewer than {necessary:,} rows identifies, since {reason}"
    return Finding(Verdict.REFUTED, scope, witness, extent=extent)


def _obstacle(dim: int, order: int, rank: int, samples: int) -> tuple[str, Extent]:
    """The simplest reason why so few rows fail, which is conditional if it takes a cited theorem."""
    if samples < dim:
        return "so few rows cannot span", Extent.INSTANCES
    if order % 2 == 0 and samples < 2 * dim - 1:
        return "so few rows split into two sides of which neither spans", Extent.INSTANCES
    reason = "the tensors of rank at most r have more dimensions than there are measurements"
    # The tangent space at a sum of powers of min(r, d) coordinates shows that many times d dimensions.
    if order == 2 or samples < min(rank, dim) * dim:
        return reason, Extent.INSTANCES
    return f"{reason}, given the theorem of Alexander and Hirschowitz", Extent.CONDITIONAL


def _example(design: Design, order: int, rank: int) -> Document:
    """The rows with two networks that collide on them, or nothing if a brief search finds none."""
    question = Question(design, order, rank)
    try:
        for route in (routes.STRUCTURED, routes.NUMERICAL):
            finding = route.run(question, _EXAMPLE_WORK) if route.can_begin(question, _EXAMPLE_WORK) else None
            if finding is not None:
                return design.certified() | finding.values
    except OutOfTimeError:
        pass  # The refutation does not rest on the example.
    return {}
