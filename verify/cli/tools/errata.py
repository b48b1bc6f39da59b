"""`errata`: what is false as printed."""

from dataclasses import dataclass, replace

from verify import api
from verify.cli.output import (
    Output,
    shown_or_written,
    terminal,
)
from verify.commands.registry import Command
from verify.commands.registry.options import Option, one_of
from verify.render import machine, markdown
from verify.results import Result, Role
from verify.runtime import files


@dataclass(frozen=True, kw_only=True)
class Request:
    format: str = "text"
    out: str | None = None
    timeout: float | None = None
    jobs: int | None = None


def _without_sound_steps(result: Result) -> Result:
    return replace(result, claims=tuple(claim for claim in result.claims if claim.erratum or claim.role is Role.RESULT))


def run(request: Request) -> Output:
    with files.writing((request.out, files.ERRATA)):
        results = api.errata(timeout=request.timeout, jobs=request.jobs)
    if request.format == "markdown" or request.out is not None:
        text = shown_or_written(markdown.errata_page(results), request.out)
    else:
        text = terminal().errata_list(results)
    listed = [_without_sound_steps(result) for result in results if any(claim.erratum for claim in result.claims)]
    return Output(results, lambda: text, lambda: machine.results_json(listed))


COMMAND = Command(
    name="errata",
    summary="List what is false as printed, with witnesses.",
    request=Request,
    run=run,
    own_options={
        "format": Option(one_of("text", "markdown"), "NAME", "text or markdown"),
        "out": Option(str, "FILE", "write the Markdown to this file"),
    },
)
