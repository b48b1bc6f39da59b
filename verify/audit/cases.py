"""Case files: a command written down in TOML, with the verdict and values that it should give."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from verify.audit import batches
from verify.audit.expectations import Expectation, read_expectation
from verify.audit.paper import dependencies
from verify.commands import registry
from verify.commands.registry.options import OPTIONS, OUTPUTS, read_option
from verify.errors import InputError, OverwriteError, quoted, suggestion
from verify.inputs.numbers import parse_number
from verify.inputs.source import decode, read_file
from verify.results import Result
from verify.runtime.files import PathLike, find_files
from verify.runtime.jobs import Job, Runner, execute
from verify.runtime.workers import Call


@dataclass(frozen=True)
class CaseFile:
    job: Job
    expectation: Expectation
    as_printed: bool


def read_case(path: Path, timeout: float | None = None) -> CaseFile:
    try:
        document = tomllib.loads(decode(read_file(path)), parse_float=lambda text: parse_number(text.replace("_", "")))
        return _interpret(document, path, timeout)
    except OverwriteError:
        raise
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: a case file is written in TOML, and this is not: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def _interpret(document: dict[str, Any], path: Path, timeout: float | None) -> CaseFile:
    given = {key.replace("-", "_"): value for key, value in document.items()}
    if len(given) < len(document) or {"header", "no_header"} <= set(given):
        raise InputError("it gives one option twice, in two spellings")
    if "no_header" in given:
        given["header"] = not read_option("header", given.pop("no_header"))
    name = given.pop("command", None)
    if not isinstance(name, str):
        raise InputError('it needs a command, such as command = "prop_4_7"')
    command = registry.find(name)
    known = [*OPTIONS, *command.defaults, "expect", "claims", "values"]
    for key in given:
        if key in OUTPUTS:
            raise InputError(f"{key} says where output goes, and a case file writes none")
        if key not in known:
            raise InputError(f"unknown key {quoted(key)}{suggestion(key, known)}")
    expectation = read_expectation(given.pop("expect", None), given.pop("claims", {}), given.pop("values", {}))
    timeout = read_option("timeout", given.pop("timeout", timeout))
    as_printed = registry.is_statement(name) and read_option("as_printed", given.pop("as_printed", False))
    for key, value in given.items():
        if command.option(key).placeholder == "FILE" and isinstance(value, str):
            given[key] = path.parent / value
    request = command.read_request(given)
    return CaseFile(Job(name, request, timeout, origin=str(path)), expectation, as_printed)


def _judged(case: CaseFile, result: Result) -> Result:
    result = result.as_printed() if case.as_printed else result
    result = dependencies().annotate(result, {}) if result.is_statement else result
    try:
        return replace(result, problems=tuple(case.expectation.problems(result)))
    except InputError as error:
        return batches.malformed(result.file or "", f"{result.file}: {error}")


def run_cases(runner: Runner, paths: Iterable[PathLike], timeout: float | None) -> list[Result]:
    cases: dict[str, CaseFile] = {}
    tasks: list[tuple[str, str, Call | InputError]] = []
    for path in find_files(paths, ".toml"):
        try:
            case = cases[str(path)] = read_case(path, timeout)
            tasks.append((str(path), case.job.command, Call(execute, case.job, case.job.seconds)))
        except OverwriteError:
            raise
        except InputError as error:
            tasks.append((str(path), "", error))
    results = batches.run_each(runner, tasks)
    return batches.unless_malformed([r if r.malformed else _judged(cases[r.file or ""], r) for r in results])
