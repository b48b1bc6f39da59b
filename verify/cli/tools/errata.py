"""`errata`: what is false as printed."""

from dataclasses import dataclass, replace
from typing import Literal

from verify import api
from verify.cli.output import Output, terminal
from verify.commands.registry import Command
from verify.commands.registry.options import Option, one_of
from verify.render import letters, machine
from verify.results import Result, Role, is_incomplete


@dataclass(frozen=True, kw_only=True)
class Request:
    format: Literal["text", "markdown", "latex"] = "text"
    out: str | None = None
    timeout: float | None = None
    jobs: int | None = None


def _without_sound_steps(result: Result) -> Result:
    return replace(result, claims=tuple(claim for claim in result.claims if claim.erratum or claim.role is Role.RESULT))


def run(request: Request) -> Output:
    format = None if request.format == "text" else request.format
    if request.out is not None:
        results = api.errata(request.out, format, timeout=request.timeout, jobs=request.jobs)
        text = f"Wrote {request.out}.{' The list is incomplete.' if is_incomplete(results) else ''}"
    else:
        results = api.errata(timeout=request.timeout, jobs=request.jobs)
        text = letters.choose(format, None).write(results) if format else terminal().errata_list(results)
    listed = [_without_sound_steps(result) for result in results if any(claim.erratum for claim in result.claims)]
    return Output(results, lambda: text, lambda: machine.results_json(listed))


COMMAND = Command(
    name="errata",
    summary="List what is false as printed, with witnesses.",
    request=Request,
    run=run,
    own_options={
        "format": Option(one_of("text", "markdown", "latex"), "NAME", "text, markdown or latex"),
        "out": Option(str, "FILE", "write the list to this file: as LaTeX if it ends in .tex, else as Markdown"),
    },
)
