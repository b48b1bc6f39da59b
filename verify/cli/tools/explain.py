"""`explain`: one statement with all of its claims, and its place in the paper."""

from dataclasses import dataclass

from verify import api
from verify.cli.output import (
    STATEMENT_NAME,
    Output,
    terminal,
)
from verify.commands.registry import Command


@dataclass(frozen=True, kw_only=True)
class Request:
    statement: str
    timeout: float | None = None


def run(request: Request) -> Output:
    result = api.explain(request.statement, timeout=request.timeout)
    return Output([result], lambda: terminal().explanation(result))


COMMAND = Command(
    name="explain",
    summary="Show a statement, its claims, what it uses and what would fall with it.",
    request=Request,
    run=run,
    own_options={"statement": STATEMENT_NAME},
)
