"""One module a statement of the paper. Each declares a `STATEMENT`; see docs/adding-a-statement.md."""

import importlib

from verify.commands import registry
from verify.statements.declaring.claims import Statement


def find_statement(name: str) -> Statement:
    command = registry.find(name, (registry.Group.STATEMENTS,))
    return importlib.import_module(f"{__name__}.{command.name}").STATEMENT


def all_statements() -> list[Statement]:
    """In the paper's order."""
    return [find_statement(name) for name in registry.names(registry.Group.STATEMENTS)]
