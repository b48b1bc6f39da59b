"""`recover`: solve program (7). Three claims stay apart: the network fits, it is minimal, and its tensor is unique."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from verify import inputs, limits
from verify.commands._networks import NETWORK
from verify.commands.registry import Command
from verify.commands.registry.options import OPTIONS, OUTPUTS
from verify.commands.registry.requests import DesignOptions
from verify.errors import InputError
from verify.maths import recover
from verify.results import Cause, Claim, Document, Finding, Result, Role, Verdict
from verify.values import Values, scientific

if TYPE_CHECKING:
    from flint import fmpq

# To require a claim is to require those before it too.
CLAIMS = {
    "fits": "The network gives every label exactly.",
    "minimal": "No tensor of a lower rank fits.",
    "unique": "No other tensor of at most this rank fits.",
}
# An error below one part in this many of the largest label may come from computing the labels in floats.
_FLOAT_PRECISION = 10**11


@dataclass(frozen=True, kw_only=True)
class Request(DesignOptions):
    label: str | None = None
    order: int
    rank: int | None = None
    require: str = "fits"


def _observations(request: Request) -> recover.Observations:
    limits.require_at_most(request.order, limits.FITTING_ORDER, "the order")
    if request.file is not None:
        return inputs.read_observations(request.file, request, request.order)
    if request.rank is None:
        raise InputError("a random instance needs --rank, the width of its teacher")
    cells = request.rank * max(request.dim or 0, request.samples or 0)
    limits.require_at_most(cells, limits.LISTED_NUMBERS, "the teacher's width times the larger of d and N")
    return recover.teacher_observations(request.design(), request.order, request.rank, request.seed)


def _required_claims(request: Request) -> list[str]:
    names = list(CLAIMS)
    return names[: names.index(request.require) + 1]


def _undecided(cause: Cause | None, scope: str) -> Finding:
    return Finding(Verdict.UNDECIDED, scope, cause=cause)


def _without_exact_network(solver: recover.Solver, *, out_of_time: bool) -> Finding:
    """Why no network fits exactly. The values give the nearest one, if there is any."""
    network = solver.approximate
    fit = solver.shortlist.best
    if network is None or fit is None:
        return _why_no_network(solver.observations, out_of_time)
    largest_error = solver.observations.largest_error(network)
    values = {
        "rank": len(network.terms),
        "approximate": True,
        "approximate_terms": network.to_decimals(),
        "largest_residual": scientific(largest_error, 3),
        "relative_residual": f"{fit.error:.2e}",
    }
    if out_of_time:
        finding = _undecided(Cause.TIMEOUT, "Time ran out, and the best network so far is only approximate.")
    else:
        finding = _why_approximate(solver, fit.width, largest_error)
    return replace(finding, values=values)


def _why_no_network(observations: recover.Observations, out_of_time: bool) -> Finding:
    if out_of_time:
        return _undecided(Cause.TIMEOUT, "Time ran out before any network was found.")
    contradiction = observations.contradiction()
    if contradiction is not None:
        return _undecided(Cause.NO_FIT, f"No tensor fits exactly, because {contradiction}.")
    return _undecided(Cause.NO_FIT, "No network was found.")


def _why_approximate(solver: recover.Solver, width: int, largest_error: fmpq) -> Finding:
    equations = solver.equations
    has_spare_rows = equations.spare(width) > 0
    contradiction = solver.observations.contradiction()
    if contradiction is not None:
        is_rounding = has_spare_rows and _is_rounding(solver.observations, largest_error)
        cause = Cause.ROUNDING if is_rounding else Cause.NO_FIT
        reason = f"No tensor fits exactly, because {contradiction}."
    elif not has_spare_rows:
        cause = Cause.TOO_FEW_ROWS
        reason = (
            f"There are too few rows: nearly any labels would fit at rank {width}, "
            f"unless the number of distinct directions is above {equations.parameters(width):,}."
        )
    elif solver.shortlist.explains_labels:
        cause = Cause.ROUNDING
        reason = "The labels look rounded or noisy, or the teacher is irrational."
    else:
        cause = Cause.NO_FIT
        reason = "It is far from the labels. Make sure of --order, raise --rank, add rows or try another --seed."
    return _undecided(cause, f"The network is only approximate. {reason}")


def _is_rounding(observations: recover.Observations, error: fmpq) -> bool:
    largest_label = max(abs(label) for label in observations.given_labels)
    return error <= observations.rounding_error or error * _FLOAT_PRECISION <= largest_label


def _as_claim(name: str, finding: Finding, required: list[str]) -> Claim:
    if finding.cause is Cause.OUT_OF_REACH:
        advice = "More rows may help." if name in required else f"Use --require {name} to search for longer."
        finding = replace(finding, scope=f"{finding.scope} {advice}")
    return finding.as_claim(name, CLAIMS[name], Role.RESULT if name in required else Role.EXTRA)


def _teacher_values(solver: recover.Solver) -> Document:
    teacher = solver.observations.teacher
    if teacher is None:
        return {}
    recovered = solver.exact is not None and recover.same_tensor(solver.exact, teacher)
    return {"teacher": teacher.to_json(), "teacher_recovered": recovered}


def run(request: Request) -> Result:
    observations = _observations(request)
    required = _required_claims(request)
    solver = recover.Solver(observations, request.rank, request.seed)
    fits = solver.solve()
    if fits is not None and solver.exact is not None:
        optimality = recover.decide_optimality(solver, solver.exact, required)
        certify = partial(recover.recovery_certificate, observations, solver.exact, optimality)
    else:
        fits = _without_exact_network(solver, out_of_time=fits is not None and fits.cause is Cause.TIMEOUT)
        skipped = _undecided(fits.cause, "Not checked, because no exact network was found.")
        optimality = {"minimal": skipped, "unique": skipped}
        certify = None
    findings = {"fits": fits} | optimality
    return Result(
        id="recover",
        claims=tuple(_as_claim(name, finding, required) for name, finding in findings.items()),
        instance=Values(observations.design.instance | {"order": request.order}),
        values=Values(fits.values | _teacher_values(solver)),
        certify=certify,
    )


COMMAND = Command(
    name="recover",
    summary="Recover the least network that fits rows (X, Y) exactly.",
    request=Request,
    run=run,
    own_options={
        "file": replace(OPTIONS["file"], help="a table with the rows X_1 … X_d, Y"),
        "rank": replace(OPTIONS["rank"], help="the most terms to try (default: as many as needed)"),
        "out": replace(OUTPUTS["out"], help="save the network, as .csv or .json"),
    },
    certifies=True,
    export=NETWORK,
)
