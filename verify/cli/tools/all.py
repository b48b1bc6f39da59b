"""`all`: the audit of every statement."""

from dataclasses import dataclass

from verify import api
from verify.cli.output import (
    ManyRuns,
    Output,
    terminal,
)
from verify.commands.registry import Command


@dataclass(frozen=True, kw_only=True)
class Request(ManyRuns):
    as_printed: bool = False
    formal: bool = False
    seed: int | None = None


def run(request: Request) -> Output:
    results = api.audit_paper(
        seed=request.seed,
        as_printed=request.as_printed,
        formal=request.formal,
        timeout=request.timeout,
        jobs=request.jobs,
    )
    return Output(results, lambda: terminal().whole_audit(results))


COMMAND = Command(name="all", summary="Audit every statement (the default).", request=Request, run=run)
