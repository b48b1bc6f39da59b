"""A sweep: seeded random trials over a grid of sizes, each saved as it ends so that a killed sweep can go on."""

import json
import math
from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, product
from pathlib import Path
from typing import Any

from verify import inputs, limits
from verify.audit.trials import Trial, append_line, read_records, record_of
from verify.commands import registry
from verify.commands.registry.options import OPTIONS, flag, read_option, whole_numbers
from verify.errors import InputError, quoted
from verify.results import Document, Finding, Result, Verdict, single_claim
from verify.runtime.files import PathLike
from verify.runtime.jobs import Job, execute, finish
from verify.runtime.workers import Call, Outcome
from verify.values import plain

DEFAULT_TRIALS = 20


@dataclass(frozen=True)
class Grid:
    trials: list[Trial]
    timeout: float | None
    instance: Document


def read_range(name: str, value: Any) -> list[int]:
    option = OPTIONS[name]
    return read_option(name, value, replace(option, read=whole_numbers(option.read, limits.SWEEP_TRIALS)))


def _default_samples(dim: int, rank: int) -> list[int]:
    """From rd/2 to 3rd, in steps of rd/4."""
    return sorted({math.ceil(rank * dim * quarter / 4) for quarter in range(2, 13)})


def _what_is_drawn(kind: str, law: str | None, noise: Fraction | None) -> dict[str, str]:
    """In one spelling, so that a sweep finds its earlier trials."""
    drawn = {}
    if law is not None:
        drawn["law"] = str(inputs.read_law(law).law)
    if noise is not None and kind != "recover":
        raise InputError("--noise is for the labels of recover, and identify has none")
    if noise is not None:
        drawn["noise"] = plain(noise)
    return drawn


def read_grid(kind: str, sizes: Mapping[str, Any], options: Mapping[str, Any]) -> Grid:
    if kind not in ("identify", "recover"):
        raise InputError(f"sweep runs identify or recover, not {quoted(kind)}")
    missing = [flag(name) for name in ("dim", "order", "rank") if sizes[name] is None]
    if missing:
        raise InputError(f"sweep needs {' and '.join(missing)}")
    ranges = {name: read_range(name, value) for name, value in sizes.items() if value is not None}
    given = {name: read_option(name, value) for name, value in options.items()}
    count = given["trials"] or DEFAULT_TRIALS
    seed = given["seed"] or 0
    drawn = _what_is_drawn(kind, given["law"], given["noise"])
    total = math.prod(map(len, ranges.values())) * count
    if "samples" not in ranges:
        total *= len(_default_samples(4, 1))
    limits.require_at_most(total, limits.SWEEP_TRIALS, "the number of trials")
    trials = [
        Trial(kind, dim, order, rank, samples, seed, number, **drawn)
        for dim, order, rank in product(ranges["dim"], ranges["order"], ranges["rank"])
        for samples in ranges.get("samples") or _default_samples(dim, rank)
        for number in range(count)
    ]
    return Grid(trials, given["timeout"], {"kind": kind, **ranges, "trials": count, "seed": seed, **drawn})


def _call(trial: Trial, timeout: float | None) -> Call:
    request = registry.find(trial.kind).read_request(trial.options)
    job = Job(trial.kind, request, timeout, preview=True)
    return Call(execute, job, job.seconds)


def _cells(trials: Sequence[Trial], records: Mapping[Trial, Document]) -> list[Document]:
    """The counts at each size."""
    finished = [trial for trial in trials if trial in records]
    cells = []
    for sizes, group in groupby(finished, lambda trial: trial.sizes):
        found = [records[trial] for trial in group]
        verdicts = Counter(record["verdict"] for record in found)
        counts = {
            "trials": len(found),
            "successes": sum(record["success"] for record in found),
            "refuted": verdicts[Verdict.REFUTED],
            "undecided": verdicts[Verdict.UNDECIDED],
        }
        cells.append(sizes | counts)
    return cells


def run_sweep(
    grid: Grid, make_calls: Callable[[Sequence[Call]], Generator[tuple[int, Outcome]]], out: PathLike | None
) -> Result:
    records = {} if out is None else read_records(Path(out))
    seconds = grid.timeout or limits.DEFAULT_SECONDS

    def is_finished(trial: Trial) -> bool:
        """One that a shorter time limit stopped is not."""
        return trial in records and records[trial].get("stopped_at", math.inf) >= seconds

    waiting = [trial for trial in grid.trials if not is_finished(trial)]
    faults = []
    with closing(make_calls([_call(trial, grid.timeout) for trial in waiting])) as outcomes:
        for index, outcome in outcomes:
            trial = waiting[index]
            result = finish(trial.kind, outcome)
            if result.fault:
                faults.append(result.fault)  # not recorded, so that the next run tries it again
                continue
            records[trial] = record_of(trial, result, seconds)
            if out is not None:
                append_line(Path(out), json.dumps(records[trial]))
    scope = f"{len(grid.trials) - len(faults):,} seeded trials, {len(grid.trials) - len(waiting):,} of them from before"
    finding = Finding(Verdict.UNDECIDED if faults else Verdict.CHECKED, scope)
    return Result(
        id="sweep",
        claims=single_claim("trials", "These are the outcomes of the trials.", finding),
        instance=grid.instance,
        values={"cells": _cells(grid.trials, records)},
        fault=f"{len(faults)} trials failed, the first with: {faults[0]}" if faults else None,
    )
