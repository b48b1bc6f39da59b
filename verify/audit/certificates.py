"""Writing certificates, and handing them to the independent checker."""

import json
from collections.abc import Iterable
from dataclasses import replace

from verify.audit import batches
from verify.errors import InputError, OverwriteError
from verify.inputs.source import Source, as_source, decode
from verify.results import Document, Finding, Result, Verdict, single_claim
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
    given = list(given)
    documents = [source for source in given if isinstance(source, dict)]
    paths = [source for source in given if not isinstance(source, dict)]
    tasks: list[tuple[str, str, Call | InputError]] = [
        ("certificate", "check", Call(check_document, Source("the given certificate", document), timeout))
        for document in documents
    ]
    for path in find_files(paths, ".json") if paths or not documents else []:
        try:
            tasks.append((str(path), "check", Call(check_document, as_source(path), timeout)))
        except OverwriteError:
            raise
        except InputError as error:
            tasks.append((str(path), "check", error))
    results = batches.run_each(runner, tasks)
    judged = [replace(r, problems=(r.scope,)) if r.verdict is Verdict.UNDECIDED else r for r in results]
    return batches.unless_malformed(judged)
