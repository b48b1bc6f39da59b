"""Finding files to read, and writing files whole, never over an input or a file of another kind."""

import os
import re
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from verify.errors import InputError
from verify.inputs.source import never_reading

PathLike = str | os.PathLike[str]


class Kind(NamedTuple):
    """A kind of output. `mark` is a pattern in the first or last bytes of every file of that kind."""

    name: str
    suffixes: tuple[str, ...]
    mark: bytes


CERTIFICATE = Kind("a certificate", (".json",), rb'\A\s*\{\s*"format":\s*\d+,\s*"kind":\s*"\w+",\s*"instance"')
JUNIT = Kind("JUnit XML", (".xml",), rb"\A(<\?xml[^>]*>)?\s*<testsuite")
REPORT = Kind("an HTML report of this program", (".html", ".htm"), rb"<title>Audit of arXiv")
ERRATA = Kind("a Markdown list of errata", (".md",), rb"\A# Errata for arXiv")
LETTER = Kind("a LaTeX list of errata", (".tex",), rb"\A% Errata for arXiv")
MERMAID = Kind("a Mermaid graph", (".mmd", ".md"), rb"\A(flowchart LR|digraph paper)")
DOT = Kind("a DOT graph", (".dot", ".gv"), MERMAID.mark)
TRIALS = Kind("a sweep's trials", (".jsonl", ".json"), rb"\A")  # a sweep reads every line before it appends
PLOT = Kind("a plot", (".png", ".svg", ".pdf"), rb"Matplotlib")

# A name that ends in one of these promises a format. Any other name, such as out.txt, promises none.
_FORMATS = re.compile(r"\.(csv|docx?|dot|gv|html?|jpe?g|jsonl?|md|mmd|npy|pdf|png|py|svg|tex|toml|tsv|xlsx|xml)")
_MARK_BYTES = 4096


def find_files(paths: Iterable[PathLike], suffix: str) -> list[Path]:
    found: list[Path] = []
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"cannot read {path}: no such file or folder")
        inside = sorted(file for file in path.rglob(f"*{suffix}") if file.is_file()) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"there is no {suffix} file in {path}")
        found += inside
    if not found:
        raise InputError("give at least one file or folder")
    return list(dict.fromkeys(found))


@contextmanager
def writing(*outputs: tuple[PathLike | None, Kind]) -> Iterator[None]:
    """Refuse, before any work is done, an output that cannot be written or that would destroy something."""
    paths: list[Path] = []
    for output, kind in outputs:
        if output is None:
            continue
        path = Path(output)
        try:
            if not is_stream(path):
                _require_writable(path, kind)
            if path.is_file() or not is_stream(path):
                paths.append(path)
        except (OSError, RuntimeError) as error:  # the latter for a loop of links
            raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
    with never_reading(paths):
        yield


def plot_format(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in PLOT.suffixes:
        raise InputError("--plot: the file's name must end in .png, .svg or .pdf")
    return suffix[1:]


def is_stream(path: Path) -> bool:
    """A device, a pipe, or a file that is open already, as /dev/stdout is. It is written to, and never replaced."""
    is_open = re.fullmatch(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/[1-9][0-9]*", str(path))
    return bool(is_open) or (path.exists() and not path.is_file() and not path.is_dir())


def _require_writable(path: Path, kind: Kind) -> None:
    if str(path) == "-":
        raise InputError("an output needs the name of a file, which may be /dev/stdout")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path.resolve().parent, os.W_OK) or (path.exists() and not os.access(path, os.R_OK | os.W_OK)):
        raise InputError(f"cannot write {path}: permission denied")
    if path.exists() and not _is_of_kind(path, kind):
        raise InputError(f"will not replace {path}, which is not {kind.name}; choose another name, or delete it first")
    if _FORMATS.fullmatch(path.suffix.lower()) and path.suffix.lower() not in kind.suffixes:
        raise InputError(f"will not write {kind.name} as {path}; end the name in {' or '.join(kind.suffixes)}")


def _is_of_kind(path: Path, kind: Kind) -> bool:
    """An empty file, as mktemp leaves, is of every kind."""
    with path.open("rb") as file:
        start = file.read(_MARK_BYTES)
        file.seek(max(path.stat().st_size - _MARK_BYTES, len(start)))
        return not start or bool(re.search(kind.mark, start + file.read()))


def set_aside(destination: PathLike) -> str:
    """Rename an earlier run's file, so that it cannot pass for this run's. Returns a sentence that says so, or none."""
    path = Path(destination)
    if is_stream(path) or not path.exists() or path.stat().st_size == 0:
        return ""
    names = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
    aside = next(name for name in names if not os.path.lexists(name))
    path.rename(aside)
    return f" The earlier {path} is now {aside}."


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A request to terminate waits until the block has ended. Only the main thread can arrange that."""
    received: list[int] = []
    stops = [signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)]
    if threading.current_thread() is not threading.main_thread():
        stops = []
    handlers = {stop: signal.signal(stop, lambda number, _: received.append(number)) for stop in set(stops)}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in received:
            signal.raise_signal(number)


def write_to_stream(path: Path, data: bytes) -> None:
    # Opening /dev/stdout again would give it a second position in a file, and one writer would overwrite the other.
    shared = re.fullmatch(r"/dev/(stdout|stderr)|/(?:dev|proc/self)/fd/([0-9]+)", str(path))
    if shared is None:
        with path.open("ab") as stream:
            stream.write(data)
        return
    sys.stdout.flush()
    with os.fdopen(os.dup({"stdout": 1, "stderr": 2}.get(shared[1]) or int(shared[2])), "wb") as stream:
        stream.write(data)


def write_whole(destination: PathLike, content: str | bytes) -> None:
    path, data = Path(destination), content.encode(errors="replace") if isinstance(content, str) else content
    try:
        if is_stream(path):
            write_to_stream(path, data)
            return
        path = path.resolve()
        partial = path.with_name(f".verify-{os.getpid()}-{threading.get_ident()}.partial")
        with _uninterrupted():
            try:
                if path.exists():
                    partial.touch(0o600)
                    shutil.copymode(path, partial)
                partial.write_bytes(data)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {destination}: {error.strerror}") from None
