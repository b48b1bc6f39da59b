"""What each command does: one call to the API, and a rendering of what it returns."""

import importlib
from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from verify import api
from verify.audit import paper, sweeps
from verify.commands import registry
from verify.errors import BadFilesError, InputError
from verify.render import machine, markdown
from verify.results import Result
from verify.runtime import files


class Output(NamedTuple):
    """Only one of the two renderings is asked for. Without `json`, that is the results themselves."""

    results: list[Result]
    text: Callable[[], str]
    json: Callable[[], str] | None = None
    refusal: InputError | None = None


@dataclass(frozen=True)
class Action:
    """`options` maps each name to its default, and `helps` to what it means here, where that is particular."""

    summary: str
    options: dict[str, Any]
    perform: Callable[..., Output]
    helps: dict[str, str] = field(default_factory=dict)


def terminal() -> Any:
    """rich is slow to import, so that is done while a worker computes."""
    return importlib.import_module("verify.render.terminal")


def _options(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names)


def _single(function: Callable[..., Result], **options: Any) -> Output:
    result = function(**options)
    return Output([result], lambda: terminal().one_result(result))


def _all(**options: Any) -> Output:
    results = api.audit_paper(**options)
    return Output(results, lambda: terminal().whole_audit(results))


def _files(function: Callable[..., list[Result]], passed: str, paths: list[str], **options: Any) -> Output:
    try:
        results, refusal = function(*paths, **options), None
    except BadFilesError as error:
        results, refusal = error.results, error
    return Output(results, lambda: terminal().files_checked(results, passed), refusal=refusal)


def _list() -> Output:
    listed = api.list_statements()
    return Output([], lambda: terminal().statement_list(listed), lambda: machine.json_document(statements=listed))


def _explain(statement: str, **options: Any) -> Output:
    result = api.explain(statement, **options)
    return Output([result], lambda: terminal().explanation(result))


def _written(text: str, out: str | None) -> str:
    if out is None:
        return text
    files.write_whole(out, text.rstrip("\n") + "\n")
    return f"Wrote {out}."


def _errata(format: str = "text", out: str | None = None, **options: Any) -> Output:
    if format not in ("text", "markdown"):
        raise InputError("--format: must be text or markdown")
    with files.writing((out, files.ERRATA)):
        results = api.errata(**options)
    as_markdown = format == "markdown" or out is not None
    text = _written(markdown.errata_page(results), out) if as_markdown else terminal().errata_list(results)
    corrected = [replace(r, claims=tuple(c for c in r.claims if c.erratum or c.role == "result")) for r in results]
    listed = [result for result in corrected if any(claim.erratum for claim in result.claims)]
    return Output(results, lambda: text, lambda: machine.results_json(listed))


def _graph(statement: str | None = None, format: str | None = None, out: str | None = None) -> Output:
    format = format or ("dot" if out and out.lower().endswith(files.DOT.suffixes) else "mermaid")
    with files.writing((out, files.DOT if format == "dot" else files.MERMAID)):
        text, dependencies = _written(api.graph(statement, format=format), out), paper.dependencies()
    names = dependencies.around(statement)
    return Output([], lambda: text, lambda: machine.json_document(nodes=names, edges=dependencies.edges(names)))


def _report(out: str | None = None, **options: Any) -> Output:
    if out is None:
        raise InputError("report needs --out, the HTML file to write")
    results = api.report(out, **options)
    return Output(results, lambda: f"Wrote {out}. {len(results)} statements: {terminal().tally(results)}.")


def _sweep(kind: str, out: str | None = None, **options: Any) -> Output:
    out = out or f"sweep-{kind}.jsonl"
    result = api.sweep(kind, out=out, **options)
    return Output([result], lambda: terminal().sweep_table(result, out))


_MANY = _options("timeout", "jobs", "json", "junit")
_RANGE = "values or ranges, such as 5,10 or 10..40:5"
ACTIONS = {
    "all": Action("Audit every statement (the default).", _options("as_printed", "seed") | _MANY, _all),
    "report": Action(
        "Audit the paper and write one HTML page.",
        {"out": MISSING, "seed": None} | _MANY,
        _report,
        {"out": "the HTML file to write"},
    ),
    "list": Action("List the statements.", _options("json"), _list),
    "explain": Action(
        "Show a statement, its claims, what it uses and what would fall with it.",
        {"statement": MISSING} | _options("timeout", "json"),
        _explain,
    ),
    "errata": Action(
        "List what is false as printed, with witnesses.",
        _options("format", "out", "timeout", "jobs", "json"),
        _errata,
        {"format": "text (the default) or markdown", "out": "write the Markdown to this file"},
    ),
    "graph": Action(
        "Write the dependency graph, of the paper or around one statement.",
        _options("statement", "format", "out", "json"),
        _graph,
        {"format": "mermaid (the default) or dot"},
    ),
    "run": Action("Run case files.", _options("paths") | _MANY, partial(_files, api.run, "passed")),
    "check": Action("Recheck certificates.", _options("paths") | _MANY, partial(_files, api.check, "accepted")),
    "sweep": Action(
        "Random trials of identify or recover over a grid of sizes.",
        dict.fromkeys(("kind", "dim", "order", "rank"), MISSING)
        | {"samples": None, "trials": sweeps.DEFAULT_TRIALS, "seed": 0}
        | _options("out", "plot", "scheduler")
        | _MANY,
        _sweep,
        dict.fromkeys(("dim", "order", "rank"), _RANGE)
        | {"samples": f"{_RANGE} (default: from rd/2 to 3rd)", "timeout": "the time limit of each trial"}
        | {"out": "the JSON Lines file to append to and resume from (default: sweep-KIND.jsonl)"},
    ),
}


def find_action(name: str) -> Action:
    if name in ACTIONS:
        return ACTIONS[name]
    is_statement = registry.is_statement(name)
    if not is_statement and name not in registry.names(registry.Group.QUESTIONS):
        raise InputError(str(registry.find(name)))
    command = registry.find(name)
    shared = _options(*["as_printed"] * is_statement, *["certificate"] * command.certifies, "timeout", "json", "junit")
    if name == "recover":
        helps = {
            "out": "save the network, as .csv or .json",
            "rank": "the most terms to try (default: as many as needed)",
        }
        helps["file"] = "a table with the rows X_1 … X_d, Y; Y is the column named y, or else the last"
        return Action(command.summary, command.defaults | _options("out") | shared, partial(_single, _recover), helps)
    return Action(command.summary, command.defaults | shared, partial(_single, partial(api.run_command, name)))


def _recover(file: str | None = None, order: Any = None, **options: Any) -> Result:
    return api.recover(file, order=order, **options)
