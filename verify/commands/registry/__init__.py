"""The one registry of commands. Each is a module that declares a `COMMAND`, so adding one changes nothing here."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from enum import StrEnum
from functools import cache
from typing import Any

from verify import limits
from verify.commands.registry.options import OPTIONS, OUTPUTS, Option, flag, read_option
from verify.errors import InputError, quoted, suggestion
from verify.results import Result


class Group(StrEnum):
    """The packages in which commands are found."""

    TOOLS = "verify.cli.tools"
    QUESTIONS = "verify.commands"
    STATEMENTS = "verify.statements"


@dataclass(frozen=True, kw_only=True)
class Export:
    """What `--out` saves of a result. `text` takes it and the file's suffix, and gives None if there is nothing.

    `mark` is a pattern near the start of every such file, by which it is told from a file of another kind.
    `require` refuses a request that will have nothing to save. With `is_table`, `--format` prints the same text, and
    `--plot` draws it.
    """

    name: str
    suffixes: tuple[str, ...]
    mark: bytes
    text: Callable[[Result, str], str | None]
    require: Callable[[Any], None] | None = None
    is_table: bool = False


@dataclass(frozen=True, kw_only=True)
class Command:
    """`request` is a frozen dataclass with a field for each option, and `run` answers one request.

    An option is described in the shared table `OPTIONS`, or else in `own_options`. `seconds` is the default time limit.
    A question or a statement answers with one `Result`, on a worker. A tool runs others, and shows their results.
    """

    name: str
    summary: str
    request: type[Any]
    run: Callable[[Any], Any]
    own_options: Mapping[str, Option] = field(default_factory=dict)
    seconds: float | None = limits.DEFAULT_SECONDS
    certifies: bool = False
    export: Export | None = None

    @property
    def defaults(self) -> dict[str, Any]:
        """Each option with its default, which is `MISSING` for a required one."""
        return {option.name: option.default for option in fields(self.request) if option.init}

    def option(self, name: str) -> Option:
        return self.own_options.get(name) or OPTIONS.get(name) or OUTPUTS[name]

    def read_request(self, given: Mapping[str, Any]) -> Any:
        given = {name: value for name, value in given.items() if value is not None}
        defaults = self.defaults
        for name in given:
            if name not in defaults:
                raise InputError(f"{self.name} has no option {quoted(name)}{suggestion(name, defaults)}")
        missing = [flag(name) for name, default in defaults.items() if default is MISSING and name not in given]
        if missing:
            raise InputError(f"{self.name} needs {' and '.join(missing)}")
        return self.request(**{name: read_option(name, value, self.option(name)) for name, value in given.items()})


@cache
def names(group: Group) -> tuple[str, ...]:
    """Statements come in the paper's order, and other commands in that of the alphabet."""
    modules = pkgutil.iter_modules(importlib.import_module(group).__path__)
    found = [module.name for module in modules if not module.ispkg and not module.name.startswith("_")]
    return tuple(sorted(found, key=_numbers_in) if group is Group.STATEMENTS else found)


def is_statement(name: str) -> bool:
    return name in names(Group.STATEMENTS)


def find(name: str, groups: tuple[Group, ...] = (Group.QUESTIONS, Group.STATEMENTS)) -> Command:
    for group in groups:
        if name in names(group):
            module = importlib.import_module(f"{group}.{name}")
            return module.STATEMENT.command if group is Group.STATEMENTS else module.COMMAND
    same_number = [other for other in names(Group.STATEMENTS) if _numbers_in(other) == _numbers_in(name)]
    known = [other for group in groups for other in names(group)]
    hint = f"; did you mean {same_number[0]}?" if same_number else suggestion(name, known)
    what = "statement" if groups == (Group.STATEMENTS,) else "command"
    raise InputError(f"unknown {what} {quoted(name)}{hint or '; the commands help and list show what there is'}")


def _numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,9}", name)]
