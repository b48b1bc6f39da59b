"""Running Coq's programs in a folder, several at once, each after those that it needs."""

import re
import shutil
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from verify import clock
from verify.coq.sources import LIBRARY
from verify.errors import InputError

INSTALL = (
    "sudo apt-get install --no-install-recommends "
    "coq libcoq-mathcomp-algebra libcoq-mathcomp-algebra-tactics libcoq-mathcomp-zify"
)
_OPTIONS = ("-q", "-w", "-all", "-Q", ".", LIBRARY)
_NO_LIBRARY = re.compile(r"(Cannot find a physical path|Unable to locate library).*\b(mathcomp|Coq)\b")
_POLL_SECONDS = 0.02


def _not_installed(what: str) -> InputError:
    return InputError(f"the formal proofs need {what}; on Debian 12, this installs it: {INSTALL}")


def require_coq() -> None:
    for program in ("coqc", "coqtop"):
        if shutil.which(program) is None:
            raise _not_installed(f"Coq, and there is no {program} on PATH")


@dataclass(frozen=True)
class Task:
    """A file to compile; or, for a `session`, to feed to coqtop, which carries on after a command that fails.

    `work` is a rough size, for the order of starting and for the progress bar.
    """

    text: str
    needs: frozenset[str]
    work: int
    session: bool = False


def _start(folder: Path, name: str, task: Task) -> "subprocess.Popen[bytes]":
    source = folder / f"{name}.v"
    source.write_text(task.text, encoding="utf-8")
    program, *arguments = ["coqtop"] if task.session else ["coqc", "-noglob", source.name]
    command = [str(Path(shutil.which(program) or program).absolute()), *_OPTIONS, *arguments]
    with source.open("rb") as commands, (folder / f"{name}.log").open("wb") as log:
        try:
            return subprocess.Popen(command, cwd=folder, stdin=commands, stdout=log, stderr=log)
        except OSError as error:
            raise _not_installed(f"Coq, and {program} does not start ({error.strerror})") from None


def _failure(folder: Path, name: str, task: Task, status: int) -> str:
    log = " ".join((folder / f"{name}.log").read_text(encoding="utf-8", errors="replace").split())
    if task.session:
        return f"coqtop stopped with exit status {status}"
    if _NO_LIBRARY.search(log):
        raise _not_installed("Coq with MathComp, and a library is missing")
    places = re.findall(r'File "[^"]*", line (\d+)', log)
    line = f", at line {places[-1]}" if places else ""
    error = log.partition("Error:")[2].strip() or f"coqc stopped with exit status {status}"
    # After a listing of the context, the end of the message says what is wrong.
    return f"{name}.v does not compile{line}: {error if len(error) <= 240 else '…' + error[-240:]}"


def _longest_chains(tasks: Mapping[str, Task]) -> dict[str, int]:
    """For each task, the work of the longest chain that starts with it. The longest should start first."""
    chains = {name: task.work for name, task in tasks.items()}
    for _ in tasks:
        for name, task in tasks.items():
            for needed in task.needs:
                chains[needed] = max(chains[needed], tasks[needed].work + chains[name])
    return chains


def run_tasks(folder: Path, tasks: Mapping[str, Task], jobs: int, stage: str, ended: dict[str, str | None]) -> None:
    """As each task ends, `ended` gets None, or why it or one that it needs failed. It is kept if time runs out."""
    chains = _longest_chains(tasks)
    waiting = sorted(tasks, key=lambda name: -chains[name])
    running: dict[str, subprocess.Popen[bytes]] = {}
    total = sum(task.work for task in tasks.values())
    try:
        while waiting or running:
            clock.progress(stage, sum(task.work for name, task in tasks.items() if name in ended) / max(total, 1))
            ready = [name for name in waiting if tasks[name].needs <= ended.keys()]
            if not ready and not running:
                ended.update(dict.fromkeys(waiting, "some of the Coq files require each other in a cycle"))
                return
            for name in ready[: jobs - len(running)]:
                waiting.remove(name)
                failures = [ended[needed] for needed in sorted(tasks[name].needs) if ended[needed]]
                if failures:
                    ended[name] = failures[0]
                else:
                    running[name] = _start(folder, name, tasks[name])
            time.sleep(_POLL_SECONDS)
            for name, process in list(running.items()):
                if (status := process.poll()) is not None:
                    del running[name]
                    ended[name] = _failure(folder, name, tasks[name], status) if status else None
    finally:
        for process in running.values():
            process.kill()
            process.wait()
