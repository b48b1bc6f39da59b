"""How long the search goes on, for a fit and then for a narrower one.

Searches are counted, so a run that ends before the time limit is the same on any machine. Where `minimal` is
required there is no count, unless there is no time limit either.
"""

import math
from dataclasses import dataclass
from enum import Enum, auto

from verify import costs
from verify.clock import checkpoint
from verify.errors import OutOfTimeError
from verify.maths.recover import least, noisy
from verify.maths.recover.essential import Essential
from verify.maths.recover.form_bounds import Form, best_bound
from verify.maths.recover.independence import prove_independent
from verify.maths.recover.optimality import decide_minimal
from verify.maths.recover.short_sums import by_catalecticant
from verify.maths.recover.solver import Solver
from verify.maths.tensors.symmetric import Network
from verify.results import OUT_OF_TIME, Cause, Finding, Verdict

# From this order on, terms differ so much in size that an annealing is slow and often fails.
_HIGH_ORDER = 6
# Further searches for a fit: as a rule, under a given --rank or --width, and for labels that look random.
_FURTHER_SEARCHES = 20
_FURTHER_SEARCHES_IF_LIMITED = 3
_FURTHER_SEARCHES_IF_RANDOM = 1
# Two searches whose errors differ by less than this share ended at the same fit, which is then likely the best.
_SAME_ERROR = 1e-3
# Further searches for fewer terms. They leave the other claims their part of the time limit.
_FURTHER_NARROWINGS = 8
_NARROWING_SHARE = 0.5
_SEEDS = 2**32
# A fit that leaves this share of the labels as noise has found next to nothing in them.
ALL_NOISE = 0.85


class Stop(Enum):
    """Why searches from fresh starts ended."""

    FOUND = auto()
    POINTLESS = auto()
    SAME_FIT = auto()
    COUNT = auto()
    TIME = auto()


@dataclass(frozen=True)
class Searches:
    """`count` further searches were finished. If one found a fit, `found` has its solver and its finding."""

    count: int
    stop: Stop
    found: tuple[Solver, Finding] | None = None


def first_search(solver: Solver) -> Finding | None:
    """As `Solver.solve`, with exact linear algebra first at a high order, and last at a low one."""
    is_high = solver.equations.order >= _HIGH_ORDER
    try:
        found = _short_sum(solver) if is_high else None
        found = found or solver.solve()
        if found is None and not is_high and not solver.has_solved_linearly:
            found = _short_sum(solver)
    except OutOfTimeError:
        return OUT_OF_TIME
    return found


def _short_sum(solver: Solver) -> Finding | None:
    observations = solver.observations
    if observations.rounded or observations.has_long_decimals:
        return None
    return solver.accept(by_catalecticant(solver.equations))


def search_again(solver: Solver, *, required: bool) -> Searches:
    """After a first search that found no fit."""
    if not _may_have_missed_a_fit(solver):
        return Searches(0, Stop.POINTLESS)
    limit = _FURTHER_SEARCHES
    if _best_fit_leaves_all_as_noise(solver):
        limit = _FURTHER_SEARCHES_IF_RANDOM
    elif solver.is_limited:
        limit = _FURTHER_SEARCHES_IF_LIMITED
    most = solver.most if solver.is_limited else None
    return _from_fresh_starts(solver, most, _unless_required(limit, required))


def _unless_required(limit: int, required: bool) -> float:
    return math.inf if required and math.isfinite(costs.allowance()) else limit


def _may_have_missed_a_fit(solver: Solver) -> bool:
    """Noise, rounding and a tested linear solve rule out an exact fit, and one search settles the least widths."""
    observations = solver.observations
    equations = solver.equations
    if observations.rounded or observations.has_long_decimals or solver.residual_is_noise:
        return False
    if solver.has_solved_linearly and equations.count > equations.entries and not solver.is_limited:
        return False
    if not solver.has_ample_rows or solver.shortlist.telling_fit_explains_labels:
        return False
    return observations.contradiction() is None


def _best_fit_leaves_all_as_noise(solver: Solver) -> bool:
    fit = solver.least_squares
    if fit is None or solver.equations.spare(fit.width) <= 0:
        return False
    return noisy.noise_level(solver.equations, fit.width, fit.error) >= ALL_NOISE


def _from_fresh_starts(solver: Solver, most: int | None, limit: float) -> Searches:
    least_error = _widest_error(solver)
    count = 0
    while count < limit:
        try:
            checkpoint()
            seed = int(solver.generator.integers(_SEEDS))
            # Once a tensor fits, any rows that span the equations stand for them all.
            short = solver.exact is not None and count % 2 == 0
            fresh = Solver(solver.observations, most, seed, solver.width, short=short)
        except OutOfTimeError:
            return Searches(count, Stop.TIME)
        # The solver's own linear solve gave the network that is to be improved on.
        fresh.has_solved_linearly = solver.exact is not None
        fits = fresh.solve()
        if fits is not None and fits.verdict is not Verdict.PROVED:
            return Searches(count, Stop.TIME)
        count += 1
        if fits is not None:
            return Searches(count, Stop.FOUND, (fresh, fits))
        error = _widest_error(fresh)
        if math.isfinite(error) and math.isclose(error, least_error, rel_tol=_SAME_ERROR):
            return Searches(count, Stop.SAME_FIT)
        least_error = min(least_error, error)
    return Searches(count, Stop.COUNT)


def _widest_error(solver: Solver) -> float:
    fit = solver.shortlist.of_width(solver.widest_telling)
    return math.inf if fit is None else fit.error


def narrow_further(solver: Solver, fits: Finding, *, required: bool) -> tuple[Solver, Finding]:
    """After a fit was proved. Of an exact one, the solver that is returned has the finding on `minimal`."""
    if solver.exact is None:
        return solver, fits
    solver.minimal, least_rank = decide_minimal(solver, solver.exact, required=required)
    if solver.minimal.verdict is not Verdict.UNDECIDED:
        return solver, fits
    try:
        checkpoint()
        if least_rank is None and solver.has_solved_in_subspace:
            found = _in_its_subspace(solver, solver.exact)
        elif least_rank is None:
            found = _another_tensor(solver, solver.exact, required)
        else:
            found = _same_tensor(solver, solver.exact, solver.minimal, least_rank, required)
    except OutOfTimeError:
        return solver, fits
    return (solver, fits) if found is None else narrow_further(*found, required=required)


def _in_its_subspace(solver: Solver, network: Network) -> tuple[Solver, Finding] | None:
    """The rows do not determine the tensor. A bound on its own rank then proves nothing, but spares a search."""
    if not solver.can_narrow:
        return None
    width = solver.width_of(network)
    own = Essential(network, solver.generator).network
    least_rank = best_bound(Form.of(own), enough=width).rank
    fits = solver.narrow_again() if least_rank < width and _narrowings(own, width, least_rank) else None
    return None if fits is None else (solver, fits)


def _another_tensor(solver: Solver, network: Network, required: bool) -> tuple[Solver, Finding] | None:
    """On dependent rows a linear solve picks one of many tensors, and a narrower network may have another."""
    equations = solver.equations
    if not solver.has_solved_linearly or solver.width is not None or equations.order <= 2:
        return None
    if prove_independent(equations, min(equations.count, equations.entries)) is not None:
        return None
    width = solver.width_of(network)
    most = width
    while most > 0 and prove_independent(equations, equations.parameters(most) + 1) is None:
        most -= 1
    if most in (0, width):
        return None
    searches = _from_fresh_starts(solver, most, _unless_required(_FURTHER_SEARCHES_IF_LIMITED, required))
    if searches.found is not None and searches.found[0].exact is not None:
        return searches.found
    scope = (
        f"The rows are dependent, so many tensors fit, and this one may be far from the narrowest. "
        f"{_in_vain(searches.count)} of at most {most} terms."
    )
    if searches.stop is Stop.TIME:
        solver.minimal = Finding(Verdict.UNDECIDED, f"{scope} Then time ran out.", cause=Cause.TIMEOUT)
    else:
        solver.minimal = Finding(Verdict.UNDECIDED, f"{scope} Add independent rows.", cause=Cause.TOO_FEW_ROWS)
    return None


def _same_tensor(
    solver: Solver, network: Network, gap: Finding, least_rank: int, required: bool
) -> tuple[Solver, Finding] | None:
    """The rows determine the tensor. `gap` is the finding that its rank is only shown to be at least `least_rank`."""

    def say(sentence: str, cause: Cause) -> None:
        solver.minimal = Finding(Verdict.UNDECIDED, f"{gap.scope} {sentence}", cause=cause, route=gap.route)

    if not solver.can_narrow:
        size = f"more than {least.MOST_ENTRIES} entries in the variables that it needs"
        say(f"A tensor of {size} is not searched for fewer terms.", Cause.OUT_OF_REACH)
        return None
    # This stands if the time limit ends the search.
    say("The search for a narrower network went on until the time limit.", Cause.TIMEOUT)
    own = Essential(network, solver.generator).network
    limit = _unless_required(_narrowings(own, solver.width_of(network), least_rank), required)
    count = 0
    while count < limit:
        fits = solver.narrow_again()
        if fits is not None:
            return solver, fits
        checkpoint()
        count += 1
    done = f"{_in_vain(count)} that is narrower." if count else "Most tensors like it need as many terms."
    say(f"{done} Use --require minimal to search until the time limit.", Cause.OUT_OF_REACH)
    return None


def _narrowings(own: Network, width: int, least_rank: int) -> int:
    """How many further searches, for a tensor in its `own` variables: 0 if it is as narrow as is to be expected."""
    if width <= least.expected_width(own, least_rank):
        return 0
    affordable = _NARROWING_SHARE * costs.allowance() / least.search_work(width - least_rank)
    return math.ceil(min(_FURTHER_NARROWINGS, affordable))


def _in_vain(count: int) -> str:
    searches = "1 further search" if count == 1 else f"{count} further searches"
    return f"{searches} found no network"
