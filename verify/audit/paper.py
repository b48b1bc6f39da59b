"""Auditing one command or the whole paper, with what each statement rests on and is affected by."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from verify.audit import formal as formal_proofs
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


def audit_all(
    runner: Runner, *, seed: int | None, timeout: float | None, as_printed: bool, formal: bool
) -> list[Result]:
    """In dependency order."""
    jobs = [default_job(name, seed, timeout) for name in dependencies().order]
    claims = formal_proofs.formal_claims(runner, timeout) if formal else None
    results = [formal_proofs.joined(result, claims) for result in runner.run(jobs)]
    return list(_annotated(results, as_printed).values())


def audit_formally(runner: Runner, timeout: float | None) -> list[Result]:
    """The statements that have formal claims, by those alone, in the paper's order."""
    claims = formal_proofs.formal_claims(runner, timeout)
    results = [formal_proofs.alone(name, claims[name]) for name in dependencies().statements if name in claims]
    return list(_annotated(results, as_printed=False).values())


def audit_one(runner: Runner, job: Job, *, as_printed: bool, formal: bool) -> Result:
    if not registry.is_statement(job.command):
        return runner.run([job])[0]
    if formal:
        formal_proofs.require_coq()
    # As printed, an ancestor's erratum counts against it, so the ancestors are audited too.
    ancestors = dependencies().ancestors(job.command) if as_printed else []
    jobs = [job, *(default_job(name, timeout=job.timeout) for name in ancestors)]
    runner = replace(runner, meanwhile=(dependencies, *runner.meanwhile))
    result, *others = runner.run(jobs)
    claims = formal_proofs.formal_claims(runner, job.timeout, only=job.command) if formal else None
    return _annotated([formal_proofs.joined(result, claims), *others], as_printed)[job.command]


def constant_series(runner: Runner) -> list[list[Result]]:
    """Proposition 4.7's constants in the first dimensions, for the report's plots: one list a law."""
    command = registry.find("prop_4_7")
    series = []
    for law, order in {"normal": 3, "exponential": 2, "uniform": 3}.items():
        requests = [
            command.read_request({"law": law, "dim": dim, "order": order, "constant": 0}) for dim in range(1, 11)
        ]
        results = runner.run([Job(command.name, request) for request in requests])
        series.append([result for result in results if result.values])
    return [results for results in series if results]
