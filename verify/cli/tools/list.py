"""`list`: the statements, without auditing them."""

from dataclasses import dataclass

from verify import api
from verify.cli.output import (
    Output,
    terminal,
)
from verify.commands.registry import Command
from verify.results import json_document


@dataclass(frozen=True, kw_only=True)
class Request:
    pass


def run(_: Request) -> Output:
    listed = api.list_statements()
    return Output([], lambda: terminal().statement_list(listed), lambda: json_document(statements=listed))


COMMAND = Command(name="list", summary="List the statements.", request=Request, run=run)
