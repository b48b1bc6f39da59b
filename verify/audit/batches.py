"""Several case files or certificates in one run. One that is malformed costs the others nothing."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from verify.errors import BadFilesError, InputError
from verify.results import Finding, Result, Verdict, single_claim
from verify.runtime.jobs import Runner, finish
from verify.runtime.workers import Call


def malformed(file: str, message: str) -> Result:
    claims = single_claim("readable", "The file can be read.", Finding(Verdict.UNDECIDED, message))
    return Result(id="file", claims=claims, file=file, problems=(message,), malformed=True)


def run_each(runner: Runner, tasks: Sequence[tuple[str, str, Call | InputError]]) -> list[Result]:
    """A task is a file, a command, and the call to make or the reason why there is none."""
    results = {n: malformed(file, str(call)) for n, (file, _, call) in enumerate(tasks) if isinstance(call, InputError)}
    calls = {n: call for n, (_, _, call) in enumerate(tasks) if isinstance(call, Call)}
    numbers = list(calls)
    with closing(runner.outcomes(list(calls.values()))) as outcomes:
        for index, outcome in outcomes:
            file, command, _ = tasks[numbers[index]]
            refused = outcome.status == "refused"
            result = malformed(file, outcome.value) if refused else replace(finish(command, outcome), file=file)
            results[numbers[index]] = result
    return [results[number] for number in range(len(tasks))]


def unless_malformed(results: list[Result]) -> list[Result]:
    messages = [result.problems[0] for result in results if result.malformed]
    if messages:
        others = f" ({len(messages) - 1} more files are malformed)" if len(messages) > 1 else ""
        raise BadFilesError(messages[0] + others, results)
    return results
