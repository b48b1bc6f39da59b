"""Case files: a command written down in TOML, with the verdict and values that it should give."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from verify.audit import batches
from verify.audit.paper import dependencies
from verify.commands import registry
from verify.commands.registry.options import OPTIONS, OUTPUTS, read_option
from verify.errors import InputError, OverwriteError, quoted, suggestion
from verify.inputs.numbers import is_number, parse_number
from verify.inputs.source import decode, read_file
from verify.results import Cause, Result, Verdict
from verify.runtime.files import PathLike, find_files
from verify.runtime.jobs import Job, Runner, execute
from verify.runtime.workers import Call
from verify.values import as_fractions, plain


@dataclass(frozen=True)
class CaseFile:
    job: Job
    expect: Verdict
    values: dict[str, Any]
    as_printed: bool


def read_case(path: Path, timeout: float | None = None) -> CaseFile:
    try:
        document = tomllib.loads(decode(read_file(path)), parse_float=lambda text: parse_number(text.replace("_", "")))
        return _interpret(document, path, timeout)
    except OverwriteError:
        raise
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
    known = [*OPTIONS, *command.defaults, "expect", "values"]
    for key in given:
        if key in OUTPUTS:
            raise InputError(f"{key} says where output goes, and a case file writes none")
        if key not in known:
            raise InputError(f"unknown key {quoted(key)}{suggestion(key, known)}")
    expect = given.pop("expect", None)
    values = given.pop("values", {})
    if expect not in list(Verdict):
        raise InputError(f"expect must be one of {', '.join(Verdict)}")
    if not isinstance(values, dict):
        raise InputError("values must be a table")
    timeout = read_option("timeout", given.pop("timeout", timeout))
    as_printed = registry.is_statement(name) and read_option("as_printed", given.pop("as_printed", False))
    for key, value in given.items():
        if command.option(key).placeholder == "FILE" and isinstance(value, str):
            given[key] = path.parent / value
    request = command.read_request(given)
    return CaseFile(Job(name, request, timeout, origin=str(path)), Verdict(expect), values, as_printed)


def _agrees(expected: Any, found: Any) -> bool:
    if isinstance(expected, dict):
        return isinstance(found, Mapping) and all(k in found and _agrees(v, found[k]) for k, v in expected.items())
    if isinstance(expected, list):
        return isinstance(found, list) and len(found) == len(expected) and all(map(_agrees, expected, found))
    if isinstance(expected, str) and is_number(expected):
        expected = parse_number(expected)
    return isinstance(expected, bool) == isinstance(found, bool) and expected == as_fractions(found)


def _problems(case: CaseFile, result: Result) -> Iterator[str]:
    if result.cause is Cause.TIMEOUT or result.fault:
        yield f"expected {case.expect}, but the run did not finish: {result.scope}"
        return
    if result.verdict is not case.expect:
        yield f"expected {case.expect}, but the verdict is {result.verdict}: {result.scope}"
        return
    if case.expect is not Verdict.REFUTED:
        yield from (f"the claim {claim.id} is refuted" for claim in result.own_mistakes)
    for key, expected in case.values.items():
        if key not in result.values:
            if not result.values:
                yield f"the result has no values, so {key} is not there"
                continue
            hint = suggestion(key, result.values) or f"; it has {', '.join(result.values)}"
            raise InputError(f"{case.job.origin}: the result has no value {quoted(key)}{hint}")
        if not _agrees(expected, result.values[key]):
            yield f"expected {key} = {quoted(plain(expected), 100)}, but it is {quoted(result.values[key], 100)}"


def _judged(case: CaseFile, result: Result) -> Result:
    result = result.as_printed() if case.as_printed else result
    result = dependencies().annotate(result, {}) if result.is_statement else result
    try:
        return replace(result, problems=tuple(_problems(case, result)))
    except InputError as error:
        return batches.malformed(result.file or "", str(error))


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
