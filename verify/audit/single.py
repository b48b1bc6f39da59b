"""Running one statement or question, and saving what was asked for."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from verify.audit import certificates, paper
from verify.commands import registry
from verify.errors import InputError
from verify.results import Result
from verify.runtime import files
from verify.runtime.files import PathLike
from verify.runtime.jobs import Job, Runner
from verify.runtime.workers import Call


class Plot(NamedTuple):
    """`draw` takes a result and a `file_format`, and gives None if there is nothing to draw."""

    path: PathLike
    draw: Callable[..., bytes | None]


class Outputs(NamedTuple):
    """With `certificate` true, the result holds one; with a path, that is also written there."""

    certificate: PathLike | bool | None
    out: PathLike | None
    plot: Plot | None = None

    @property
    def certificate_path(self) -> PathLike | None:
        return None if isinstance(self.certificate, bool) else self.certificate


def run_command(
    runner: Runner,
    name: str,
    options: Mapping[str, object],
    outputs: Outputs,
    *,
    timeout: float | None,
    as_printed: bool,
    formal: bool,
) -> Result:
    command = registry.find(name)
    if outputs.certificate and not command.certifies:
        raise InputError(f"{name} has no certificate")
    if as_printed and not registry.is_statement(name):
        raise InputError(f"{name} is no statement of the paper, so it has no printed form")
    if formal and not registry.is_statement(name):
        raise InputError(f"{name} is no statement of the paper, so it has no formal proof")
    written = [(outputs.certificate_path, files.CERTIFICATE)]
    if outputs.out is not None:
        written.append((outputs.out, _exported_kind(command, outputs.out)))
        runner = replace(runner, preview=False)
    if outputs.plot is not None:
        if command.export is None or not command.export.is_table:
            raise InputError(f"{name} has nothing to draw with --plot")
        file_format = files.plot_format(outputs.plot.path)
        written.append((outputs.plot.path, files.PLOT))
    with files.writing(*written):
        job = Job(name, command.read_request(options), timeout, certificate=bool(outputs.certificate))
        if (outputs.out is not None or outputs.plot is not None) and command.export and command.export.require:
            command.export.require(job.request)
        result = paper.audit_one(runner, job, as_printed=as_printed, formal=formal)
    if outputs.certificate:
        result = _save_certificate(result, outputs.certificate_path)
    if outputs.out is not None and command.export is not None:
        result = _save(result, command.export.text(result, Path(outputs.out).suffix.lower()), outputs.out)
    if outputs.plot is not None:
        (picture,) = runner.values([Call(partial(outputs.plot.draw, file_format=file_format), result, None)])
        result = _save(result, picture, outputs.plot.path)
    return result


def _exported_kind(command: registry.Command, out: PathLike) -> files.Kind:
    export = command.export
    if export is None:
        raise InputError(f"{command.name} has nothing to save with --out")
    if Path(out).suffix.lower() not in export.suffixes and not files.is_stream(Path(out)):
        raise InputError(f"--out: the file's name must end in {' or '.join(export.suffixes)}")
    return files.Kind(export.name, export.suffixes, export.mark)


def _save_certificate(result: Result, path: PathLike | None) -> Result:
    if result.certificate is None:
        earlier = "" if path is None else files.set_aside(path)
        return result.with_note(f"There is no certificate for this result, so none was written.{earlier}")
    if path is not None:
        certificates.write_certificate(path, result.certificate)
    return result


def _save(result: Result, content: str | bytes | None, out: PathLike) -> Result:
    if content is None:
        return result.with_note(f"There is nothing to save, so {out} was not written.{files.set_aside(out)}")
    files.write_whole(out, content)
    return result
