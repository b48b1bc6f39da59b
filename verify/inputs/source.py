"""Where input comes from: a file, standard input, or data in memory.

Files are read at once, by the process that was given their names: /dev/stdin means something else in a worker.
"""

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

from verify import limits
from verify.errors import InputError, OverwriteError

_outputs: ContextVar[tuple[Path, ...]] = ContextVar("outputs", default=())


@dataclass(frozen=True)
class Source:
    """`content` is the bytes of a file, or the caller's own rows. A worker must be told of mpmath's precision."""

    name: str
    content: Any = field(repr=False)
    mpmath_bits: int | None = None
    labels: "Source | None" = None

    @property
    def is_file(self) -> bool:
        return isinstance(self.content, bytes)


@dataclass(frozen=True)
class Labelled:
    """Vectors and their labels, given apart."""

    vectors: Any
    labels: Any


@dataclass(frozen=True, kw_only=True)
class TableFormat:
    """What the user has said about a table, where its file leaves something open."""

    header: bool | None = None
    skip: int | None = None
    columns: tuple[str, ...] | None = None
    label: str | None = None
    transpose: bool = False
    sheet: str | None = None
    decimal: str | None = None
    floats: str | None = None
    tolerance: Fraction | None = None


@contextmanager
def never_reading(outputs: list[Path]) -> Iterator[None]:
    """In the block, reading one of these files is refused, by whatever name or route it is reached."""
    resolved = [path.resolve() for path in (*_outputs.get(), *outputs)]
    for path in outputs:
        if resolved.count(path.resolve()) > 1:
            raise InputError(f"will not write {path}: this command already writes that file")
    token = _outputs.set((*_outputs.get(), *outputs))
    try:
        yield
    finally:
        _outputs.reset(token)


def _refuse_an_output(stream: Any) -> None:
    try:
        opened = os.fstat(stream.fileno())
    except OSError:  # a stream in memory
        return
    for output in _outputs.get():
        if stat.S_ISREG(opened.st_mode) and output.exists() and os.path.samestat(opened, output.stat()):
            raise OverwriteError(f"will not write {output}: this command already reads that file")
    limits.require_at_most(opened.st_size, limits.FILE_BYTES, "the size of a file in bytes")


def _read_stream(stream: BinaryIO) -> bytes:
    _refuse_an_output(stream)
    pieces: list[bytes] = []
    size = 0
    while piece := stream.read(2**24):
        pieces.append(piece.encode() if isinstance(piece, str) else piece)
        size += len(piece)
        limits.require_at_most(size, limits.FILE_BYTES, "the size of a file in bytes")
    return b"".join(pieces)


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return _read_stream(stream)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def decode(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


def as_source(value: Any) -> Source:
    if isinstance(value, Source):
        return value
    if isinstance(value, Labelled):
        return replace(as_source(value.vectors), labels=as_source(value.labels))
    if isinstance(value, str | os.PathLike):
        if value == "-":
            return Source("standard input", _read_stream(sys.stdin.buffer) if sys.stdin else b"")
        return Source(str(Path(value)), read_file(Path(value)))
    if isinstance(value, io.IOBase):
        return Source("the given file", _read_stream(value))  # type: ignore[arg-type]
    if isinstance(value, Iterator):
        value = list(value)
    if type(value).__module__.startswith(("flint", "sympy", "mpmath")) and hasattr(value, "tolist"):
        value = value.tolist()  # flint's matrices do not pickle, and mpmath's give their entries in one run
    return Source("the given data", value, sys.modules["mpmath"].mp.prec if "mpmath" in sys.modules else None)
