"""The trials of a sweep, and the file that holds one line of JSON for each that has finished."""

import json
import zlib
from pathlib import Path
from typing import NamedTuple

from verify.errors import InputError
from verify.results import Cause, Document, Result, Verdict
from verify.runtime.files import is_stream, write_to_stream
from verify.version import FORMAT, __version__

_LINE_START = b'{"format": '


class Trial(NamedTuple):
    kind: str
    dim: int
    order: int
    rank: int
    samples: int
    seed: int
    trial: int
    law: str | None = None
    noise: str | None = None

    @property
    def sizes(self) -> dict[str, int]:
        return {"dim": self.dim, "order": self.order, "rank": self.rank, "samples": self.samples}

    @property
    def options(self) -> dict[str, int | str | None]:
        """Those with which the command repeats this trial."""
        return self.sizes | {"seed": self.instance_seed, "law": self.law, "noise": self.noise}

    @property
    def instance_seed(self) -> int:
        """It depends on nothing else in the grid."""
        return zlib.crc32(repr((*self.sizes.values(), self.seed, self.trial)).encode())


def record_of(trial: Trial, result: Result, seconds: float) -> Document:
    record: Document = {"format": FORMAT} | {
        name: value for name, value in trial._asdict().items() if value is not None
    }
    record["instance_seed"] = trial.instance_seed
    record["verdict"] = result.verdict
    record["success"] = result.values.get("teacher_recovered", result.verdict is Verdict.PROVED)
    record["version"] = __version__
    if result.cause is Cause.TIMEOUT:
        record["stopped_at"] = seconds
    return record


def _parse(line: bytes) -> tuple[Trial, Document] | None:
    try:
        record = json.loads(line)
        if record["format"] != FORMAT or not isinstance(record["success"], bool) or record.get("stopped_at", 1) <= 0:
            return None
        trial = Trial(**{name: record[name] for name in Trial._fields if name in record})
        hash(trial)  # a list in place of a size is an error
        return trial, record | {"verdict": Verdict(record["verdict"])}
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _is_cut_short(line: bytes) -> bool:
    return _LINE_START.startswith(line[: len(_LINE_START)]) and not line.endswith(b"}")


def read_records(path: Path) -> dict[Trial, Document]:
    """The finished trials. A last line that a kill cut short is removed, and its trial is run again."""
    content = path.read_bytes() if path.exists() and not is_stream(path) else b""
    *lines, last = content.split(b"\n")
    is_cut_short = _is_cut_short(last)
    records = {}
    for number, line in enumerate(lines if is_cut_short else [*lines, last], 1):
        if parsed := _parse(line):
            records[parsed[0]] = parsed[1]
        elif line.strip():
            raise InputError(f"{path}: line {number} is no trial of a sweep in format {FORMAT}; choose another --out")
    if last and is_cut_short:
        with path.open("r+b") as file:
            file.truncate(len(content) - len(last))
    elif last:
        append_line(path, "")
    return records


def append_line(path: Path, line: str) -> None:
    try:
        write_to_stream(path, line.encode() + b"\n")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
