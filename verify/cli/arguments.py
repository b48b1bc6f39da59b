"""Turning the words of a command line into the options of a command. The registry reads their values."""

import argparse
from collections.abc import Sequence
from dataclasses import MISSING
from typing import Any, NoReturn

from verify.commands import registry
from verify.commands.registry import Command
from verify.commands.registry.options import Option, flag
from verify.errors import InputError, quoted, suggestion


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _options_of(command: Command) -> dict[str, Any]:
    """The command's own options with their defaults, and then those that say how it runs and where output goes."""
    if command.name in registry.names(registry.Group.TOOLS):
        return command.defaults | {"json": None}
    has_table = command.export is not None and command.export.is_table
    offered = {
        "out": command.export is not None,
        "format": has_table,
        "plot": has_table,
        "as_printed": registry.is_statement(command.name),
        "formal": registry.is_statement(command.name),
        "verbose": registry.is_statement(command.name),
        "certificate": command.certifies,
        "timeout": True,
        "json": True,
        "junit": True,
    }
    return command.defaults | {name: None for name, is_offered in offered.items() if is_offered}


def _add(parser: _Parser, name: str, option: Option, default: Any) -> None:
    if option.positional:
        parser.add_argument(name, nargs=option.positional, metavar=option.placeholder, help=option.help)
    elif option.placeholder is None:
        action: Any = argparse.BooleanOptionalAction if name == "header" else "store_true"
        parser.add_argument(flag(name), action=action, default=None, help=option.help)
    elif default is None:
        parser.add_argument(flag(name), metavar=option.placeholder, help=option.help)
    else:
        remark = "required" if default is MISSING else f"default: {default}"
        parser.add_argument(flag(name), metavar=option.placeholder, help=f"{option.help} ({remark})")


def parse(command: Command, words: Sequence[str]) -> dict[str, Any]:
    """The options that were given, as text."""
    parser = _Parser(prog=f"python -m verify {command.name}", description=command.summary, allow_abbrev=False)
    options = _options_of(command)
    for name, default in options.items():
        _add(parser, name, command.option(name), default)
    if "--header" in words and "--no-header" in words:
        raise InputError("give --header or --no-header, not both")
    take_a_value = {flag(name) for name in options if command.option(name).placeholder}
    given, unknown = parser.parse_known_args(_attach_negatives(words, take_a_value))
    if unknown and not unknown[0].startswith("--"):
        reason = "; it reads one table" if "file" in options else ""
        raise InputError(f"{command.name} does not take the argument {quoted(unknown[0])}{reason}")
    if unknown:
        word = unknown[0].partition("=")[0]
        raise InputError(f"{command.name} has no option {quoted(word)}{suggestion(word, map(flag, options))}")
    return {name: value for name, value in vars(given).items() if value is not None}


def _attach_negatives(words: Sequence[str], take_a_value: set[str]) -> list[str]:
    """argparse would take the -1/2 in `--constant -1/2` for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in take_a_value and word.startswith("-") and not word.startswith("--"):
            joined[-1] += "=" + word
        else:
            joined.append(word)
    return joined
