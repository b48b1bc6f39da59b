"""What a command hands back to be printed, and the pieces that several tools share."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from verify.commands.registry.options import Option
from verify.errors import BadFilesError, InputError
from verify.results import Result
from verify.runtime import files

STATEMENT_NAME = Option(str, "STATEMENT", "a statement, such as prop_4_7", positional="?")
PATHS = Option(tuple, "PATH", "a file, or a folder to search", positional="*")


class Output(NamedTuple):
    """Only one of the two renderings is asked for. Without `json`, that is the results themselves.

    `refusal` is the complaint about a malformed file among several.
    """

    results: list[Result]
    text: Callable[[], str]
    json: Callable[[], str] | None = None
    refusal: InputError | None = None


@dataclass(frozen=True, kw_only=True)
class ManyRuns:
    """The options of a tool that runs many commands. The entry point writes the `junit` file."""

    timeout: float | None = None
    jobs: int | None = None
    junit: str | None = None


@dataclass(frozen=True, kw_only=True)
class ManyFiles(ManyRuns):
    paths: tuple[str, ...] = ()


def terminal() -> Any:
    """rich is slow to import, so that is done while a worker computes."""
    return importlib.import_module("verify.render.terminal")


def shown_or_written(text: str, out: str | None) -> str:
    if out is None:
        return text
    files.write_whole(out, text.rstrip("\n") + "\n")
    return f"Wrote {out}."


def file_by_file(function: Callable[..., list[Result]], request: ManyFiles, word_for_success: str) -> Output:
    refusal = None
    try:
        results = function(*request.paths, timeout=request.timeout, jobs=request.jobs)
    except BadFilesError as error:
        results = error.results
        refusal = error
    return Output(results, lambda: terminal().file_by_file(results, word_for_success), refusal=refusal)
