"""`graph`: which statement uses which."""

from dataclasses import dataclass

from verify import api
from verify.audit import paper
from verify.cli.output import STATEMENT_NAME, Output, shown_or_written
from verify.commands.registry import Command
from verify.results import json_document
from verify.runtime import files


@dataclass(frozen=True, kw_only=True)
class Request:
    statement: str | None = None
    format: str | None = None
    out: str | None = None


def run(request: Request) -> Output:
    named_as_dot = request.out is not None and request.out.lower().endswith(files.DOT.suffixes)
    as_dot = request.format == "dot" if request.format else named_as_dot
    with files.writing((request.out, files.DOT if as_dot else files.MERMAID)):
        text = shown_or_written(api.graph(request.statement, format="dot" if as_dot else "mermaid"), request.out)
    names = paper.dependencies().around(request.statement)
    return Output([], lambda: text, lambda: json_document(nodes=names, edges=paper.dependencies().edges(names)))


COMMAND = Command(
    name="graph",
    summary="Write the dependency graph, of the paper or around one statement.",
    request=Request,
    run=run,
    own_options={"statement": STATEMENT_NAME},
)
