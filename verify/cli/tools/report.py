"""`report`: the audit as one HTML page."""

from dataclasses import dataclass

from verify import api
from verify.cli.output import (
    ManyRuns,
    Output,
)
from verify.commands.registry import Command
from verify.commands.registry.options import Option
from verify.results import tally


@dataclass(frozen=True, kw_only=True)
class Request(ManyRuns):
    out: str
    formal: bool = False
    seed: int | None = None


def run(request: Request) -> Output:
    results = api.report(
        request.out, seed=request.seed, formal=request.formal, timeout=request.timeout, jobs=request.jobs
    )
    return Output(results, lambda: f"Wrote {request.out}. {len(results)} statements: {tally(results)}.")


COMMAND = Command(
    name="report",
    summary="Audit the paper and write one HTML page.",
    request=Request,
    run=run,
    own_options={"out": Option(str, "FILE", "the HTML file to write")},
)
