"""Writing certificates, and handing them to the independent checker."""

import json
from collections.abc import Iterable
from dataclasses import replace

from verify import limits
from verify.audit import batches
from verify.errors import InputError, OverwriteError
from verify.inputs.source import Source, as_source, decode
from verify.results import Cause, Document, Finding, Result, Verdict, single_claim
from verify.runtime.files import PathLike, find_files, write_whole
from verify.runtime.jobs import Runner
from verify.runtime.workers import Call


def write_certificate(path: PathLike, certificate: Document) -> None:
    """One line for each field, so that the instance and the claim are easy to find."""
    lines = [f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in certificate.items()]
    write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")


def check_document(source: Source) -> Result:
    from verify import checker  # it imports flint, which the parent of a worker does not

    name = source.name
    try:
        document = checker.parse(decode(source.content)) if source.is_file else source.content
        verdict, sentence = checker.check(document)
    except checker.UnreadableError as error:
        raise InputError(f"{name}: {error}") from None
    except checker.RejectedError as error:
        claims = single_claim(
            "certificate", "The evidence shows the claim.", Finding(Verdict.UNDECIDED, f"rejected: {error}")
        )
        return Result(id="check", claims=claims)
    claims = single_claim("certificate", sentence, Finding(Verdict(verdict), sentence))
    return Result(id="check", claims=claims, instance={"kind": document["kind"]})


def check_certificates(runner: Runner, given: Iterable[PathLike | Document], timeout: float | None) -> list[Result]:
    """The checker reads no clock, so it always runs on workers, which are stopped at the time limit."""
    seconds = timeout or limits.LONG_SECONDS
    given = list(given)
    documents = [source for source in given if isinstance(source, dict)]
    paths = [source for source in given if not isinstance(source, dict)]
    tasks: list[tuple[str, str, Call | InputError]] = [
        ("certificate", "check", Call(check_document, Source("the given certificate", document), seconds))
        for document in documents
    ]
    for path in find_files(paths, ".json") if paths or not documents else []:
        try:
            tasks.append((str(path), "check", Call(check_document, as_source(path), seconds)))
        except OverwriteError:
            raise
        except InputError as error:
            tasks.append((str(path), "check", error))
    results = batches.run_each(replace(runner, isolated=True), tasks)
    return batches.unless_malformed([_judged(result, seconds) for result in results])


def _judged(result: Result, seconds: float) -> Result:
    """A certificate that was not accepted has a problem, which says why."""
    if result.cause is Cause.TIMEOUT:
        scope = f"neither accepted nor rejected: time ran out after {seconds:g} s; raise --timeout"
        result = replace(result, claims=tuple(replace(claim, scope=scope) for claim in result.claims))
    return replace(result, problems=(result.scope,)) if result.verdict is Verdict.UNDECIDED else result
