"""A job is a command with its request and time limit. It runs in this process or on a worker, to the same result."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from verify import clock, display
from verify.commands import registry
from verify.errors import InputError, InternalError, OutOfTimeError
from verify.results import OUT_OF_TIME, Cause, Claim, Finding, Result, Verdict, single_claim
from verify.runtime.workers import Call, Outcome, core_count, run_calls
from verify.values import plain


@dataclass(frozen=True)
class Job:
    """With `preview`, long lists are cut to what a terminal shows. `origin` is the job's case file, for messages."""

    command: str
    request: Any
    timeout: float | None = None
    certificate: bool = False
    preview: bool = False
    origin: str | None = None

    @property
    def seconds(self) -> float | None:
        return self.timeout or registry.find(self.command).seconds


def _with_advice(result: Result) -> Result:
    def advised(claim: Claim) -> Claim:
        if claim.cause is not Cause.TIMEOUT:
            return claim
        advice = " Raise --timeout." if claim.scope.endswith(".") else "; raise --timeout"
        return replace(claim, scope=claim.scope + advice)

    return replace(result, claims=tuple(map(advised, result.claims)))


def unfinished(name: str, fault: str | None = None) -> Result:
    finding = Finding(Verdict.UNDECIDED, f"internal fault: {fault}") if fault else OUT_OF_TIME
    claims = single_claim("finished", "The computation ends.", finding)
    return _with_advice(Result(id=name, claims=claims, fault=fault, is_statement=registry.is_statement(name)))


def execute(job: Job) -> Result:
    try:
        with clock.time_limit(job.seconds):
            result = registry.find(job.command).run(job.request)
            if job.certificate and result.certify and result.verdict is not Verdict.UNDECIDED:
                result = replace(result, certificate=result.certify())
    except OutOfTimeError:
        return unfinished(job.command)
    except InputError as error:
        raise InputError(f"{job.origin}: {error}" if job.origin else str(error)) from None
    values = plain(result.values, display.LISTED) if job.preview else result.values
    return _with_advice(replace(result, certify=None, values=values))


def finish(name: str, outcome: Outcome) -> Result:
    if outcome.status == "refused":
        raise InputError(outcome.value)
    return outcome.value if outcome.status == "done" else unfinished(name, outcome.value)


def _make_here(call: Call) -> Outcome:
    try:
        return Outcome("done", call.function(call.argument))
    except InputError as error:
        return Outcome("refused", str(error))


@dataclass(frozen=True)
class Runner:
    """Where jobs run: on `jobs` workers if `isolated`, or else here. `meanwhile` runs while workers start."""

    isolated: bool = False
    jobs: int | None = None
    preview: bool = False
    meanwhile: tuple[Callable[[], object], ...] = ()

    def outcomes(self, calls: Sequence[Call]) -> Generator[tuple[int, Outcome]]:
        """Each call's index and outcome, as it ends."""
        if not self.isolated:
            yield from enumerate(map(_make_here, calls))
            return
        jobs = max(min(self.jobs or core_count(), len(calls)), 1)
        with closing(run_calls(calls, jobs, self.meanwhile)) as ending:
            for count, ended in enumerate(ending, 1):
                if len(calls) > 1:
                    clock.progress("in all", count / len(calls))
                yield ended

    def results(self, names: Sequence[str], calls: Sequence[Call]) -> list[Result]:
        with closing(self.outcomes(calls)) as outcomes:
            finished = {index: finish(names[index], outcome) for index, outcome in outcomes}
        return [finished[index] for index in range(len(calls))]

    def values(self, calls: Sequence[Call]) -> list[Any]:
        """What the calls return, for calls that are not expected to fail."""
        outcomes = [outcome for _, outcome in sorted(self.outcomes(calls), key=lambda ended: ended[0])]
        for outcome in outcomes:
            if outcome.status != "done":
                raise InternalError(outcome.value)
        return [outcome.value for outcome in outcomes]

    def run(self, jobs: Sequence[Job]) -> list[Result]:
        calls = [Call(execute, replace(job, preview=self.preview), job.seconds) for job in jobs]
        return self.results([job.command for job in jobs], calls)
