"""What the guard on rounded designs costs: each command on Gaussian floats, against the same with `--tolerance 0`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import verify
from benchmarks.harness import duration, in_python

# The guard may cost as much again as the verdict, or this many seconds.
FREE_SECONDS = 0.1


class Job(NamedTuple):
    dim: int
    order: int
    rows: int
    rank: int | None = None  # `identify` has one, and `kernel` none
    kind: str = "doubles"


JOBS = [
    Job(dim=5, order=4, rows=100_000),
    Job(dim=5, order=4, rows=100_000, rank=2),
    Job(dim=5, order=4, rows=100_000, rank=2, kind="centred"),
    Job(dim=8, order=4, rows=340),
    Job(dim=8, order=4, rows=340, kind="singles"),
    Job(dim=12, order=4, rows=1300),
    Job(dim=16, order=4, rows=3866),
    Job(dim=16, order=4, rows=3900, rank=3),
    Job(dim=100, order=4, rows=300),
    Job(dim=2, order=40, rows=43),
    Job(dim=3, order=20, rows=235),
    Job(dim=3, order=20, rows=235, rank=10, kind="singles"),
    Job(dim=8, order=2, rows=15, rank=1),
    Job(dim=5, order=3, rows=28, rank=2),
]


def command(job: Job, options: dict[str, int]) -> Callable[[], str]:
    rows = np.random.default_rng([job.dim, job.rows]).normal(size=(job.rows, job.dim))
    if job.kind == "centred":
        rows -= rows.mean(axis=1, keepdims=True)
    table = rows.astype(np.float32) if job.kind == "singles" else rows
    name = "kernel" if job.rank is None else "identify"
    given = options if job.rank is None else options | {"rank": job.rank}

    def answer() -> str:
        result = verify.run_command(name, file=table, order=job.order, **given)
        return f"{result.verdict}, robust" if result.values.get("robust") else str(result.verdict)

    return answer


def main() -> None:
    for job in JOBS:
        verdict = in_python(command, job, {"tolerance": 0})
        guarded = in_python(command, job, {})
        guard = max(guarded.seconds - verdict.seconds, 0)
        name = "kernel" if job.rank is None else f"identify at rank {job.rank}"
        goal = "met" if guard <= max(verdict.seconds, FREE_SECONDS) else "missed"
        print(f"{name}, d={job.dim}, order {job.order}, {job.rows:,} rows, {job.kind} ({guarded.answer})")
        print(f"    verdict: {duration(verdict)}; guard: {guard * 1000:,.0f} ms, {guard / verdict.seconds:.2f}x")
        print(f"    goal: 1x or {FREE_SECONDS} s, {goal}", flush=True)
