"""Turning the words of a command line into the options of a command. The registry reads their values."""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, replace
from typing import Any, NoReturn

from verify.commands.registry.options import OPTIONS, Option, flag
from verify.errors import InputError, quoted, suggestion

# Options that say where output goes, and that a case file therefore lacks.
OUTPUTS = {
    "json": Option(bool, None, "write one JSON document to standard output"),
    "junit": Option(str, "FILE", "also write the results as JUnit XML"),
    "certificate": Option(str, "FILE", "also write a certificate, for `check`"),
    "out": Option(str, "FILE", "write to this file"),
    "format": Option(str, "NAME", "the form of the output"),
    "plot": Option(str, "FILE", "draw the share of successes against N, as .png, .svg or .pdf"),
    "scheduler": Option(str, "ADDRESS", "run the trials on this Dask cluster, not on the local cores"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parse(
    name: str, summary: str, options: Mapping[str, Any], helps: Mapping[str, str], words: Sequence[str]
) -> dict[str, Any]:
    """`options` maps each name to its default. `file`, `paths`, `kind` and `statement` are positional."""
    parser = _Parser(prog=f"python -m verify {name}", description=summary, allow_abbrev=False)
    known = {key: replace(option, help=helps.get(key, option.help)) for key, option in (OPTIONS | OUTPUTS).items()}
    for key, default in options.items():
        if key == "paths":
            parser.add_argument(key, nargs="*", metavar="PATH", help="a file, or a folder to search")
        elif key == "statement":
            parser.add_argument(key, nargs=None if default is MISSING else "?", metavar="STATEMENT")
        elif key == "kind":
            parser.add_argument(key, metavar="KIND", help="identify or recover")
        elif key == "file":
            parser.add_argument(key, nargs="?", metavar="FILE", help=known[key].help)
        elif known[key].placeholder is None:
            action: Any = argparse.BooleanOptionalAction if key == "header" else "store_true"
            parser.add_argument(flag(key), action=action, default=None, help=known[key].help)
        else:
            remark = " (required)" if default is MISSING else "" if default is None else f" (default: {default})"
            parser.add_argument(flag(key), metavar=known[key].placeholder, help=known[key].help + remark)
    valued = {flag(key) for key in options if key in known and known[key].placeholder}
    if "--header" in words and "--no-header" in words:
        raise InputError("give --header or --no-header, not both")
    given, extra = parser.parse_known_args(_attach_negatives(words, valued))
    if extra:
        word = extra[0].partition("=")[0]
        if not word.startswith("--"):
            raise InputError(f"{name} does not take the argument {quoted(extra[0])}")
        raise InputError(f"{name} has no option {quoted(word)}{suggestion(word, map(flag, options))}")
    return {key: value for key, value in vars(given).items() if value is not None}


def _attach_negatives(words: Sequence[str], valued: set[str]) -> list[str]:
    """argparse would take the -1/2 in `--constant -1/2` for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in valued and word.startswith("-") and not word.startswith("--"):
            joined[-1] += "=" + word
        else:
            joined.append(word)
    return joined
