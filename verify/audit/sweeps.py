"""A sweep: seeded random trials over a grid of sizes, each saved as it ends so that a killed sweep can go on."""

import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, product
from pathlib import Path
from typing import Any, NamedTuple

from verify import limits
from verify.commands import registry
from verify.commands.registry.options import flag, read_option
from verify.errors import InputError, quoted, suggestion
from verify.results import Cause, Document, Finding, Result, Verdict, single_claim
from verify.runtime.files import PathLike, is_stream, write_to_stream
from verify.runtime.jobs import Job, execute, finish
from verify.runtime.workers import Call, Outcome
from verify.version import FORMAT, __version__

SIZES = ("dim", "order", "rank", "samples")
DEFAULT_TRIALS = 20
_LINE_START = b'{"format": '


class Trial(NamedTuple):
    kind: str
    dim: int
    order: int
    rank: int
    samples: int
    seed: int
    trial: int

    @property
    def instance_seed(self) -> int:
        """The --seed with which the command repeats this trial. It depends on nothing else in the grid."""
        return zlib.crc32(repr(self[1:]).encode())


@dataclass(frozen=True)
class Grid:
    trials: list[Trial]
    timeout: float | None
    instance: Document


def read_range(name: str, value: Any) -> list[int]:
    """
    >>> read_range("samples", "2,10..30:10")
    [2, 10, 20, 30]
    """
    numbers: list[Any] = []
    for part in value.split(",") if isinstance(value, str) else value if isinstance(value, Iterable) else [value]:
        if isinstance(part, str) and (match := re.fullmatch(r"\s*(\d+)(?:\.\.|-|:)(\d+)(?::(\d+))?\s*", part)):
            first, last, step = (read_option(name, number) for number in match.groups("1"))
            if first > last:
                raise InputError(f"{flag(name)}: the range {quoted(part)} is empty")
            limits.require_at_most((last - first) // step, limits.SWEEP_TRIALS, f"the length of {flag(name)}")
            numbers += range(first, last + 1, step)
        else:
            numbers.append(read_option(name, part))
    if not numbers:
        raise InputError(f"{flag(name)}: the list is empty")
    return sorted(set(numbers))


def _default_samples(dim: int, rank: int) -> list[int]:
    return sorted({math.ceil(rank * dim * quarter / 4) for quarter in range(2, 13)})


def read_grid(kind: str, options: Mapping[str, Any]) -> Grid:
    if kind not in ("identify", "recover"):
        raise InputError(f"sweep runs identify or recover, not {quoted(kind)}")
    given, known = (
        {name: value for name, value in options.items() if value is not None},
        (*SIZES, "trials", "seed", "timeout"),
    )
    for name in given.keys() - set(known):
        raise InputError(f"sweep has no option {quoted(name)}{suggestion(name, known)}")
    if missing := [flag(name) for name in SIZES[:3] if name not in given]:
        raise InputError(f"sweep needs {' and '.join(missing)}")
    ranges = {name: read_range(name, given[name]) for name in SIZES if name in given}
    count, seed = read_option("trials", given.get("trials", DEFAULT_TRIALS)), read_option("seed", given.get("seed", 0))
    total = math.prod(map(len, ranges.values())) * count * (1 if "samples" in ranges else 11)
    limits.require_at_most(total, limits.SWEEP_TRIALS, "the number of trials")
    trials = [
        Trial(kind, dim, order, rank, samples, seed, number)
        for dim, order, rank in product(*(ranges[name] for name in SIZES[:3]))
        for samples in ranges.get("samples") or _default_samples(dim, rank)
        for number in range(count)
    ]
    return Grid(
        trials, read_option("timeout", given.get("timeout")), {"kind": kind, **ranges, "trials": count, "seed": seed}
    )


def read_records(path: Path) -> dict[Trial, Document]:
    """The finished trials. A last line that a kill cut short is removed, and its trial is run again."""
    content, records = path.read_bytes() if path.exists() and not is_stream(path) else b"", {}
    lines = content.split(b"\n")
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                record = json.loads(line)
                if (
                    record["format"] != FORMAT
                    or not isinstance(record["success"], bool)
                    or record.get("stopped_at", 1) <= 0
                ):
                    raise KeyError("format")
                records[Trial(*(record[field] for field in Trial._fields))] = record | {
                    "verdict": Verdict(record["verdict"])
                }
        except (ValueError, KeyError, TypeError, RecursionError):
            if number < len(lines) or line.endswith(b"}") or not _LINE_START.startswith(line[: len(_LINE_START)]):
                raise InputError(
                    f"{path}: line {number} is no trial of a sweep in format {FORMAT}; choose another --out"
                ) from None
            with path.open("r+b") as file:
                file.truncate(len(content) - len(line))
            return records
    if lines[-1]:
        _append(path, "")
    return records


def _append(path: Path, line: str) -> None:
    try:
        write_to_stream(path, line.encode() + b"\n")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _call(trial: Trial, timeout: float | None) -> Call:
    options = {name: getattr(trial, name) for name in SIZES} | {"seed": trial.instance_seed}
    job = Job(trial.kind, registry.find(trial.kind).read_request(options), timeout, preview=True)
    return Call(execute, job, job.seconds)


def _record(trial: Trial, result: Result, seconds: float) -> Document:
    success = result.verdict is Verdict.PROVED and result.values.get("teacher_recovered", True)
    outcome = {
        "instance_seed": trial.instance_seed,
        "verdict": result.verdict,
        "success": success,
        "version": __version__,
    }
    return (
        {"format": FORMAT}
        | trial._asdict()
        | outcome
        | ({"stopped_at": seconds} if result.cause is Cause.TIMEOUT else {})
    )


def _cells(trials: Sequence[Trial], records: Mapping[Trial, Document]) -> list[Document]:
    cells = []
    for sizes, group in groupby(filter(records.__contains__, trials), lambda trial: trial[1:5]):
        found = [records[trial] for trial in group]
        verdicts = Counter(record["verdict"] for record in found)
        counts = {"trials": len(found), "successes": sum(record["success"] for record in found)}
        cells.append(dict(zip(SIZES, sizes)) | counts | {v: verdicts[Verdict(v)] for v in ("refuted", "undecided")})
    return cells


def run_sweep(
    grid: Grid, run: Callable[[Sequence[Call]], Generator[tuple[int, Outcome]]], out: PathLike | None
) -> Result:
    records = {} if out is None else read_records(Path(out))
    seconds = grid.timeout or limits.DEFAULT_SECONDS
    # A trial that a shorter time limit stopped is not finished.
    waiting = [t for t in grid.trials if t not in records or records[t].get("stopped_at", math.inf) < seconds]
    faults = []
    with closing(run([_call(trial, grid.timeout) for trial in waiting])) as outcomes:
        for index, outcome in outcomes:
            trial, result = waiting[index], finish(waiting[index].kind, outcome)
            if result.fault:
                faults.append(result.fault)  # not recorded, so that the next run tries it again
                continue
            records[trial] = _record(trial, result, seconds)
            if out is not None:
                _append(Path(out), json.dumps(records[trial]))
    scope = f"{len(grid.trials) - len(faults):,} seeded trials, {len(grid.trials) - len(waiting):,} of them from before"
    verdict = Verdict.UNDECIDED if faults else Verdict.CHECKED
    return Result(
        id="sweep",
        claims=single_claim("trials", "These are the outcomes of the trials.", Finding(verdict, scope)),
        instance=grid.instance,
        values={"cells": _cells(grid.trials, records)},
        fault=f"{len(faults)} trials failed, the first with: {faults[0]}" if faults else None,
    )
