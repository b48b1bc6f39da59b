"""Auditing one command or the whole paper, with what each statement rests on and is affected by."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from verify.commands import registry
from verify.results import Result
from verify.runtime.jobs import Job, Runner

if TYPE_CHECKING:
    from verify.audit.graph import Dependencies


def dependencies() -> "Dependencies":
    from verify.audit import graph  # networkx is slow to import, and most commands never need it

    return graph.dependencies()


def default_job(name: str, seed: int | None = None, timeout: float | None = None) -> Job:
    command = registry.find(name)
    return Job(name, command.read_request({"seed": seed} if "seed" in command.defaults else {}), timeout)


def _annotated(results: Sequence[Result], as_printed: bool) -> dict[str, Result]:
    audited = {result.id: result.as_printed() if as_printed else result for result in results}
    return {name: dependencies().annotate(result, audited) for name, result in audited.items()}


def audit_all(runner: Runner, *, seed: int | None, timeout: float | None, as_printed: bool) -> list[Result]:
    """In dependency order."""
    jobs = [default_job(name, seed, timeout) for name in dependencies().order]
    return list(_annotated(runner.run(jobs), as_printed).values())


def audit_one(runner: Runner, job: Job, *, as_printed: bool) -> Result:
    if not registry.is_statement(job.command):
        return runner.run([job])[0]
    # As printed, an ancestor's erratum counts against it, so the ancestors are audited too.
    ancestors = dependencies().ancestors(job.command) if as_printed else []
    jobs = [job, *(default_job(name, timeout=job.timeout) for name in ancestors)]
    runner = replace(runner, meanwhile=(dependencies, *runner.meanwhile))
    return _annotated(runner.run(jobs), as_printed)[job.command]


def constant_series(runner: Runner) -> list[list[Result]]:
    """Proposition 4.7's constants in the first dimensions, for the report's plots: one list a law."""
    read, dims = registry.find("prop_4_7").read_request, range(1, 11)
    laws = {"normal": 3, "exponential": 2, "uniform": 3}
    options = [{"law": law, "dim": dim, "order": order, "constant": 0} for law, order in laws.items() for dim in dims]
    results = runner.run([Job("prop_4_7", read(given)) for given in options])
    series = (
        [result for result in results[start : start + len(dims)] if result.values]
        for start in range(0, len(results), len(dims))
    )
    return [listed for listed in series if listed]
