"""The entry point: parse, perform, print, and turn every way of ending into an exit code."""

import io
import os
import sys
import textwrap
from collections.abc import Sequence

from verify import api
from verify.cli import actions, arguments
from verify.commands import registry
from verify.errors import InputError
from verify.render import machine
from verify.render.progress import progress_bar
from verify.render.words import printable
from verify.results import exit_code
from verify.runtime import files
from verify.runtime.jobs import Runner
from verify.version import __version__

INTRODUCTION = """\
usage: python -m verify [COMMAND] [options]

An exact audit of arXiv:2502.05134, on recovering low-rank symmetric tensors from rank-one measurements.
"""
CLOSING = """
COMMAND --help shows a command's options. Exit codes: 0 nothing failed, 1 refuted, 2 bad input, 3 undecided,
4 internal fault."""


def overview() -> str:
    names = [*actions.ACTIONS, *registry.names(registry.Group.QUESTIONS)]
    commands = [f"  {name:<10} {actions.find_action(name).summary}" for name in names]
    statements = textwrap.fill(
        " ".join(registry.names(registry.Group.STATEMENTS)), 100, initial_indent="  ", subsequent_indent="  "
    )
    return "\n".join([INTRODUCTION, "commands:", *commands, "", "statements, each a command:", statements, CLOSING])


def _run(words: list[str]) -> tuple[str, int]:
    if words[:1] in (["--help"], ["-h"], ["help"]):
        return overview(), 0
    if words[:1] == ["--version"]:
        return f"tensor-verify {__version__}", 0
    if words[:1] in (["--json"], ["--as-printed"]):
        words.append(words.pop(0))
    name = words.pop(0) if words and not words[0].startswith("-") else "all"
    action = actions.find_action(name)
    options = arguments.parse(name, action.summary, action.options, action.helps, words)
    as_json, junit = options.pop("json", False), options.pop("junit", None)
    runner = Runner(isolated=True, preview=not as_json, meanwhile=() if as_json else (actions.terminal,))
    others = [(options.get(key), files.ANY) for key in ("certificate", "out", "plot")]
    with files.writing((junit, files.JUNIT), *others), api.running_on(runner), progress_bar():
        output = action.perform(**options)
    if junit:
        files.write_whole(junit, machine.junit(output.results))
    if output.refusal is not None:
        if len(output.results) == 1:
            raise output.refusal
        print(f"verify: {printable(str(output.refusal))}", file=sys.stderr)
    for result in output.results:
        if result.fault:
            print(f"verify: internal fault in {result.id}: {result.fault}", file=sys.stderr)
    text = output.text() if not as_json else output.json() if output.json else machine.results_json(output.results)
    return text, exit_code(output.results) if output.refusal is None else 2


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        # Python flushes once more at exit, so that is sent nowhere. A reader that has left has what it wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write to standard output: {error.strerror}") from None


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        text, code = _run(list(sys.argv[1:] if words is None else words))
        _print(text)
    except InputError as error:
        print(f"verify: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        print(f"verify: internal fault: {type(error).__name__}: {error}", file=sys.stderr)
        return 4
    return code
