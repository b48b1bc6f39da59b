"""`recover`: solve program (7). Three claims stay apart: the network fits, it is minimal, and its tensor is unique."""

from __future__ import annotations

from dataclasses import dataclass, replace

from verify import inputs, limits
from verify.commands._networks import NETWORK
from verify.commands.registry import Command
from verify.commands.registry.options import OPTIONS, OUTPUTS
from verify.commands.registry.requests import DesignOptions
from verify.errors import InputError
from verify.maths import recover
from verify.results import OUT_OF_TIME, Claim, Document, Result, Role, Verdict
from verify.values import Values, plain, scientific

CLAIMS = {
    "fits": "The network gives every label exactly.",
    "minimal": "No tensor of a lower rank fits.",
    "unique": "No other tensor of at most this rank fits.",
}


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


def _approximate(solver: recover.Solver) -> tuple[str, Document]:
    """Why nothing is exact, and the nearest network."""
    network, fit, late = solver.approximate, solver.shortlist.best, f"{OUT_OF_TIME.scope}: " * solver.out_of_time
    contradiction = None if late else solver.observations.contradiction()
    if network is None or fit is None:
        return f"no tensor fits exactly: {contradiction}" if contradiction else f"{late}no network was found", {}
    if contradiction:
        cause = f"no tensor fits exactly, since {contradiction}"
    elif solver.equations.spare(fit.width) <= 0:
        cause = "there are too few rows, and nearly any labels would fit at this rank"
    elif solver.shortlist.explains_labels:
        cause = "the labels look rounded or noisy, or the teacher is irrational"
    else:
        cause = "it is far from the labels; check --order, raise --rank, add rows or try another --seed"
    residual = scientific(solver.observations.largest_error(network), 3)
    values = {"rank": len(network.terms), "approximate": True, "approximate_terms": network.to_decimals()}
    return f"{late}the network is only approximate: {cause}", values | {
        "largest_residual": residual,
        "relative_residual": f"{fit.error:.2e}",
    }


def run(request: Request) -> Result:
    observations = _observations(request)
    solver = recover.Solver(observations, request.rank, request.seed).solve()
    required = tuple(CLAIMS)[: tuple(CLAIMS).index(request.require) + 1]
    if solver.exact is None:
        reason, values = _approximate(solver)
        no_network = recover.Answer(Verdict.UNDECIDED, "there is no exact network to say it of")
        answers, certify = [recover.Answer(Verdict.UNDECIDED, reason), no_network, no_network], None
    else:
        optimality, width = recover.Optimality(solver, solver.exact, required), len(solver.exact.terms)
        scope = f"all {observations.design.samples:,} rows, exactly, at order {request.order}"
        answers, certify = (
            [recover.Answer(Verdict.PROVED, scope), optimality.minimal, optimality.unique],
            optimality.certificate,
        )
        values = {"rank": width, "approximate": False, "terms": solver.exact.to_json()}
    if (teacher := observations.teacher) is not None:
        recovered = solver.exact is not None and recover.same_tensor(solver.exact, teacher)
        values |= {"teacher": teacher.to_json(), "teacher_recovered": recovered}
    claims = tuple(
        Claim(
            id=name, role=Role.RESULT if name in required else Role.EXTRA, says=says, verdict=answer.verdict,
            scope=answer.reason, witness=plain(answer.witness),
        )
        for (name, says), answer in zip(CLAIMS.items(), answers)
    )  # fmt: skip
    instance = Values(observations.design.instance | {"order": request.order})
    return Result(id="recover", claims=claims, instance=instance, values=Values(values), certify=certify)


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
