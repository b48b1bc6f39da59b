"""Running one statement or question, and saving what was asked for."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from verify.audit import certificates, paper
from verify.commands import registry
from verify.errors import InputError
from verify.results import Result
from verify.runtime import files
from verify.runtime.files import PathLike
from verify.runtime.jobs import Job, Runner


class Outputs(NamedTuple):
    """With `certificate` true, the result holds one; with a path, that is also written there."""

    certificate: PathLike | bool | None
    out: PathLike | None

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
    with files.writing(*written):
        job = Job(name, command.read_request(options), timeout, certificate=bool(outputs.certificate))
        result = paper.audit_one(runner, job, as_printed=as_printed, formal=formal)
    if outputs.certificate:
        result = _save_certificate(result, outputs.certificate_path)
    if outputs.out is not None and command.export is not None:
        result = _save_export(result, command.export, outputs.out)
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


def _save_export(result: Result, export: registry.Export, out: PathLike) -> Result:
    text = export.text(result, Path(out).suffix.lower())
    if text is None:
        return result.with_note(f"There is nothing to save, so {out} was not written.{files.set_aside(out)}")
    files.write_whole(out, text)
    return result
