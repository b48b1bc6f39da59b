"""The entry point: parse, perform, print, and turn every way of ending into an exit code."""

import io
import os
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

from verify import api
from verify.cli import arguments
from verify.cli.output import Output, terminal
from verify.commands import registry
from verify.commands.registry import Command, Export, Group
from verify.commands.registry.options import TABLE_FORMATS, read_option
from verify.display import printable
from verify.errors import InputError
from verify.render import machine
from verify.render.progress import progress_bar
from verify.results import exit_code
from verify.runtime import files
from verify.runtime.jobs import Runner
from verify.version import __version__

INTRODUCTION = """\
usage: python -m verify [COMMAND] [options]

An exact audit of arXiv:2502.05134, on recovering low-rank symmetric tensors from rank-one measurements.
A design is a table of vectors, one a row. A law is the distribution of one coordinate. A network is a sum of
terms a·⟨w, x⟩^ℓ, where ℓ is the order.
"""
CLOSING = """
COMMAND --help shows a command's options. Exit codes: 0 nothing failed, 1 refuted, 2 bad input, 3 undecided,
4 internal fault."""


def overview() -> str:
    def listed(group: Group) -> list[str]:
        return [f"  {name:<10} {registry.find(name, (group,)).summary}" for name in registry.names(group)]

    statements = textwrap.wrap(
        " ".join(registry.names(Group.STATEMENTS)), 100, initial_indent="  ", subsequent_indent="  "
    )
    lines = [INTRODUCTION, "the audit, and runs of many commands:", *listed(Group.TOOLS)]
    lines += ["", "your own questions:", *listed(Group.QUESTIONS)]
    lines += ["", "statements, each a command:", *statements, CLOSING]
    return "\n".join(lines)


def _perform(command: Command, options: dict[str, Any]) -> Output:
    if command.name in registry.names(Group.TOOLS):
        return command.run(command.read_request(options))
    verbose = options.pop("verbose", False)
    if "format" in options and command.export is not None:
        return _as_table(command, command.export, options)
    result = api.run_command(command.name, **options)
    return Output([result], lambda: terminal().one_result(result, all_steps=verbose))


def _as_table(command: Command, export: Export, options: dict[str, Any]) -> Output:
    """Standard output holds the table alone, so a verdict that fails is told on standard error."""
    suffix = TABLE_FORMATS[read_option("format", options.pop("format"), command.option("format"))]
    if export.require is not None:
        export.require(command.read_request({"dim": options.get("dim")}))
    result = api.run_command(command.name, **options)
    if result.verdict.fails:
        print(f"verify: {result.verdict}: {printable(result.scope)}", file=sys.stderr)
    return Output([result], lambda: (export.text(result, suffix) or "").rstrip("\n"))


def _complain(output: Output) -> None:
    if output.refusal is not None and len(output.results) == 1:
        raise output.refusal
    if output.refusal is not None:
        print(f"verify: {printable(str(output.refusal))}", file=sys.stderr)
    for result in output.results:
        if result.fault:
            print(f"verify: internal fault in {result.id}: {result.fault}", file=sys.stderr)


def _run(words: list[str]) -> tuple[str, int]:
    """What to print, and the exit code."""
    if words[:1] in (["--help"], ["-h"], ["help"]):
        return overview(), 0
    if words[:1] == ["--version"]:
        return f"tensor-verify {__version__}", 0
    if words[:1] in (["--json"], ["--as-printed"], ["--formal"]):
        words.append(words.pop(0))
    name = words.pop(0) if words and not words[0].startswith("-") else "all"
    command = registry.find(name, tuple(Group))
    options = arguments.parse(command, words)
    as_json = options.pop("json", False)
    if as_json and "format" in options and command.export is not None:
        raise InputError("give --format or --json, not both")
    junit = options.pop("junit", None)

    runner = Runner(isolated=True, preview=not as_json, meanwhile=() if as_json else (terminal,))
    with files.writing((junit, files.JUNIT)), api.for_the_command_line(runner), progress_bar():
        output = _perform(command, options)
    if junit:
        files.write_whole(junit, machine.junit(output.results))
    _complain(output)
    code = exit_code(output.results) if output.refusal is None else 2
    if not as_json:
        return output.text(), code
    if output.json is not None:
        return output.json(), code
    return machine.results_json(output.results), code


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
