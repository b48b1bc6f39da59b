"""`recover`: solve program (7). The claims stay apart: the network fits, and is minimal, unique and isolated."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from verify import exact, inputs, limits
from verify.commands._networks import NETWORK
from verify.commands._unfitted import after_searches, approximate_values, why_no_fit
from verify.commands.registry import Command
from verify.commands.registry.options import OPTIONS, OUTPUTS
from verify.commands.registry.requests import RANDOM_DESIGN, DesignOptions
from verify.errors import InputError
from verify.maths import recover
from verify.results import Cause, Document, Finding, Result, Role, Verdict
from verify.values import Values, scientific, to_decimal

if TYPE_CHECKING:
    from verify.maths.tensors.symmetric import Network

CLAIMS = {
    "fits": "The network gives every label exactly.",
    "minimal": "No tensor of a lower rank fits.",
    "unique": "No other tensor of at most this rank fits.",
    "isolated": "Any network of this width near it, with the same outputs on these rows, is the same tensor.",
}
CLAIMS_WITHIN_TOLERANCE = CLAIMS | {
    "fits": "The network gives every label within the tolerance, with fewer parameters than independent rows.",
    "minimal": "No tensor of a lower rank fits within the tolerance.",
    "unique": "No other tensor of at most this rank fits within the tolerance.",
}
REQUIRED_WITH = {
    "fits": ["fits"],
    "minimal": ["fits", "minimal"],
    "unique": ["fits", "minimal", "unique"],
    "isolated": ["fits", "isolated"],
}


@dataclass(frozen=True, kw_only=True)
class Request(DesignOptions):
    label: str | None = None
    order: int
    rank: int | None = None
    width: int | None = None
    noise: Fraction | None = None
    require: str = "fits"

    @property
    def has_labels_in_doubles(self) -> bool:
        """Of a random instance."""
        return self.law is not None or self.noise is not None


def _observations(request: Request) -> recover.Observations:
    limits.require_at_most(request.order, limits.FITTING_ORDER, "the order")
    if request.file is not None:
        if request.noise is not None:
            raise InputError("--noise is for a random instance, and a file was given")
        if request.width and request.rank and request.width > request.rank:
            raise InputError("--width is more than --rank, the most terms to try")
        return inputs.read_observations(request.file, request, request.order)
    if request.rank is None:
        raise InputError("a random instance needs --rank, the width of its teacher")
    cells = request.rank * max(request.dim or 0, request.samples or 0)
    limits.require_at_most(cells, limits.LISTED_NUMBERS, "the teacher's width times the larger of d and N")
    design = request.design()
    draw = recover.integer_teacher if request.law is None else recover.gaussian_teacher
    teacher = draw(design.dim, request.order, request.rank, request.seed)
    if request.has_labels_in_doubles:
        return inputs.labelled_in_doubles(design, teacher, request.noise or Fraction(0), request.seed, request)
    return recover.exactly_labelled(
        design, teacher, None if request.tolerance is None else exact.rational(request.tolerance)
    )


def _refuse_needless_width(width: int, observations: recover.Observations) -> None:
    design = observations.design
    enough = min(design.samples, {1: 1, 2: design.dim}.get(observations.order, design.samples))
    if width > enough:
        sizes = f"at order {observations.order} with d = {design.dim:,} and N = {design.samples:,}"
        raise InputError(f"--width is {width:,}, but {sizes} no fit needs a width above {enough:,}")


def _with_advice(name: str, finding: Finding, required: list[str]) -> Finding:
    # A finding that names its route has been searched to the end.
    if finding.cause is not Cause.OUT_OF_REACH or finding.route is not None:
        return finding
    advice = "More rows may help." if name in required else f"Use --require {name} to search for longer."
    return replace(finding, scope=f"{finding.scope} {advice}")


def _search(solver: recover.Solver, *, required: bool) -> tuple[recover.Solver, Finding]:
    """The finding on `fits`, with the solver that holds the network to show."""
    fits = recover.first_search(solver)
    if fits is None:
        # This takes some work, for which the further searches may leave no time.
        why = why_no_fit(solver, out_of_time=False)
        searches = recover.search_again(solver, required=required)
        if searches.found is None:
            return solver, after_searches(why, searches)
        solver, fits = searches.found
    if fits.verdict is not Verdict.PROVED:
        return solver, why_no_fit(solver, out_of_time=True)
    return recover.narrow_further(solver, fits, required=required)


def _teacher_values(request: Request, observations: recover.Observations, network: Network | None) -> Document:
    teacher = observations.teacher
    if teacher is None:
        return {}
    values: Document = {"teacher": teacher.to_json() if request.law is None else teacher.to_decimals()}
    if network is None:
        return values | {"teacher_recovered": False}
    squared_error = recover.squared_teacher_error(teacher, network)
    recovered = (
        recover.is_recovered(observations, squared_error) if request.has_labels_in_doubles else squared_error == 0
    )
    error = Fraction(to_decimal(squared_error, 20).sqrt())
    return values | {"teacher_error": scientific(error, 3), "teacher_recovered": recovered}


def run(request: Request) -> Result:
    observations = _observations(request)
    if request.width is not None:
        _refuse_needless_width(request.width, observations)
    required = REQUIRED_WITH[request.require]
    solver = recover.Solver(observations, request.rank, request.seed, request.width)
    solver, fits = _search(solver, required="minimal" in required)
    network = solver.exact
    if network is None and solver.approximate is not None:
        network = solver.approximate.network
        fits = replace(fits, values=approximate_values(observations, solver.approximate))

    if fits.verdict is Verdict.PROVED and network is not None:
        decided = recover.decide_optimality(solver, network, required)
        optimality = {name: _with_advice(name, finding, required) for name, finding in decided.items()}
        certify = partial(recover.recovery_certificate, solver, network, optimality)
    else:
        skipped = Finding(Verdict.UNDECIDED, "Not checked, because no network was proved to fit.", cause=fits.cause)
        optimality = {name: skipped for name in CLAIMS if name != "fits"}
        certify = None
    says = CLAIMS_WITHIN_TOLERANCE if solver.exact is None and observations.tolerance_in_use else CLAIMS
    findings = {"fits": fits} | optimality
    roles = {name: Role.RESULT if name in required else Role.EXTRA for name in findings}
    result = Result(
        id="recover",
        claims=tuple(finding.as_claim(name, says[name], roles[name]) for name, finding in findings.items()),
        instance=Values(observations.design.instance | {"order": request.order}),
        values=Values(fits.values | _teacher_values(request, observations, network)),
        certify=certify,
    )
    if solver.exact is not None and solver.width_of(solver.exact) < (request.width or 0):
        return result.with_note(f"Fewer than {request.width} terms fit exactly, so the others have the weight 0.")
    return result


COMMAND = Command(
    name="recover",
    summary="The network with the fewest terms that fits labelled vectors, exactly or within their rounding.",
    request=Request,
    run=run,
    own_options={
        **RANDOM_DESIGN,
        "file": replace(OPTIONS["file"], help="a table in which each row holds a vector and its label"),
        "rank": replace(OPTIONS["rank"], help="the most terms to try (default: any); without FILE, the true rank"),
        "out": replace(OUTPUTS["out"], help="save the network, as .csv or .json"),
    },
    certifies=True,
    export=NETWORK,
)
