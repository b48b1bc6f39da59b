"""Finding the files, printing what each establishes, and the exit code. Nothing is decided here."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from . import RejectedError, UnreadableError, check, parse

ACCEPTED, REJECTED, BAD_INPUT, FAULT, INTERRUPTED = 0, 1, 2, 4, 130
FILE_BYTES = 1_000_000_000
PIECE_BYTES = 2**24
USAGE = """\
usage: python -m verify.checker FILE…
       python FOLDER FILE…            (from a copy of the checker's folder)

Recheck certificates, and say what each establishes. A folder stands for all the .json files in it.
Exit codes: 0 all accepted, 1 one is rejected, 2 bad input, 4 internal fault."""


def say(line: str, stream: TextIO) -> None:
    """In UTF-8 whatever the locale, and with no control characters, by which a file's name could fake a line."""
    line = re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", line)
    try:
        stream.buffer.write(f"{line}\n".encode(errors="replace"))
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Python flushes once more at exit
        if not isinstance(error, BrokenPipeError):  # a reader that has left has what it wanted
            raise UnreadableError(f"cannot write to standard output: {error.strerror}") from None


def find_files(names: Sequence[str]) -> list[Path]:
    if not names:
        raise UnreadableError("give at least one file or folder")
    found: list[Path] = []
    for path in map(Path, names):
        if not os.path.exists(path):  # noqa: PTH110 (`Path.exists` raises on a name that is too long)
            raise UnreadableError(f"cannot read {path}: no such file or folder")
        inside = sorted(file for file in path.rglob("*.json") if file.is_file()) if path.is_dir() else [path]
        if not inside:
            raise UnreadableError(f"there is no .json file in {path}")
        found += inside
    return list(dict.fromkeys(found))


def read_text(path: Path) -> str:
    content = bytearray()
    try:
        with path.open("rb") as stream:
            while len(content) <= FILE_BYTES and (piece := stream.read(PIECE_BYTES)):
                content += piece
    except OSError as error:
        raise UnreadableError(f"it cannot be read: {error.strerror}") from None
    if len(content) > FILE_BYTES:
        raise UnreadableError(f"it is too large: the limit is {FILE_BYTES:,} bytes")
    return content.decode("utf-8-sig", errors="replace")


def check_file(path: Path) -> tuple[int, str]:
    """The exit code for this file, and what to say of it."""
    try:
        verdict, sentence = check(parse(read_text(path)))
    except RejectedError as error:
        return REJECTED, f"rejected: {error}"
    except UnreadableError as error:
        return BAD_INPUT, f"{path}: {error}"
    return ACCEPTED, f"{verdict}: {sentence}"


def check_files(paths: list[Path]) -> int:
    """A file that is no certificate costs the others nothing."""
    codes = []
    for path in paths:
        code, sentence = check_file(path)
        if code == BAD_INPUT:
            say(f"checker: {sentence}", sys.stderr)
            if len(paths) == 1:
                return code
        say(f"{'accepted' if code == ACCEPTED else 'FAILED'}  {path}", sys.stdout)
        say(f"    {sentence}", sys.stdout)
        codes.append(code)
    accepted = codes.count(ACCEPTED)
    say(f"{accepted} accepted, {len(codes) - accepted} failed", sys.stdout)
    return max(codes)


def main(words: Sequence[str]) -> int:
    try:
        if "--help" in words or "-h" in words:
            for line in USAGE.splitlines():
                say(line, sys.stdout)
            return ACCEPTED
        for word in words:
            if word.startswith("--"):
                raise UnreadableError(f"there is no option {word}; give only files and folders")
        return check_files(find_files(words))
    except UnreadableError as error:
        say(f"checker: {error}", sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:  # Python's own exit code would be 1, which says that a certificate is rejected
        say(f"checker: internal fault: {type(error).__name__}: {error}", sys.stderr)
        return FAULT
