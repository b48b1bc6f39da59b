"""From the sources to a verdict on each listed claim. Everything is compiled anew, in a temporary folder."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from verify import clock
from verify.coq import processes, sources
from verify.coq.processes import Task
from verify.coq.questions import Assumptions, Session
from verify.coq.sources import DISPLAYS, EXAMPLES, THEOREMS, ListedClaim
from verify.errors import OutOfTimeError
from verify.results import OUT_OF_TIME, Claim, Finding, Verdict

# `Print Assumptions` walks through every proof below a theorem, which takes about as long as compiling this many bytes.
_BATCH_WORK = 1000


def _undecided(reason: str) -> Finding:
    return Finding(Verdict.UNDECIDED, reason)


def _rests_on(what: str, forbidden: Iterable[str]) -> Finding:
    return _undecided(f"{what} on what is neither proved nor an allowed axiom: {'; '.join(forbidden)}")


class _Recheck:
    """Theorems are asked about in batches. If a batch assumes nothing, no member does; else each is asked alone."""

    def __init__(self, folder: Path, listed: Sequence[ListedClaim], jobs: int, with_examples: bool) -> None:
        self.folder = folder
        self.listed = listed
        self.jobs = jobs
        self.with_examples = with_examples
        self.modules = sources.modules()
        self.pages = {name: page for page in (DISPLAYS, THEOREMS) for name in self._theorems_of(page)}
        self.ended: dict[str, str | None] = {}
        self.failures: dict[str, Finding] = {}
        self.statements: dict[str, str] = {}
        self.assumptions: dict[str, Assumptions] = {}
        self.examples: dict[str, Assumptions | Finding] = {}

    def _theorems_of(self, page: str) -> list[str]:
        return list(self.modules[page].theorems) if page in self.modules else []

    def _sessions(self, label: str, page: str, batches: Sequence[Sequence[str]]) -> list[Session]:
        """The batches, dealt out to as many sessions as are worth loading the libraries for."""
        count = min(self.jobs, (len(batches) + 3) // 4)
        header = self.modules[page].header if batches else []
        return [Session(f"{label}-{page}-{n}", page, batches[n::count], header) for n in range(count)]

    def _compilations(self, pages: Iterable[str]) -> dict[str, Task]:
        """Of these pages and of all that they require."""
        tasks: dict[str, Task] = {}
        wanted = set(pages)
        while wanted:
            name = wanted.pop()
            module = self.modules[name]
            tasks[name] = Task(module.text, frozenset(module.required & self.modules.keys() - {name}), len(module.text))
            wanted |= tasks[name].needs - tasks.keys()
        return tasks

    def _run(self, sessions: Sequence[Session], compilations: dict[str, Task], stage: str) -> None:
        tasks = dict(compilations)
        for session in sessions:
            needs = frozenset({session.page} & compilations.keys())
            tasks[session.name] = Task(session.script(), needs, _BATCH_WORK * len(session.batches), session=True)
        with suppress(OutOfTimeError):
            processes.run_tasks(self.folder, tasks, self.jobs, stage, self.ended)

    def _failure_of(self, session: Session) -> Finding | None:
        if session.name not in self.ended:
            return replace(OUT_OF_TIME, scope="time ran out; raise --timeout")
        reason = self.ended[session.name]
        return _undecided(reason) if reason else None

    def _read(self, session: Session) -> list[str]:
        """Keep the answers, and give the theorems that must still be asked about alone."""
        if failure := self._failure_of(session):
            self.failures |= dict.fromkeys(session.theorems, failure)
            return []
        self.statements |= session.statements(self.folder)
        open_theorems: list[str] = []
        for batch, found in zip(session.batches, session.assumptions(self.folder)):
            if len(batch) > 1 and found != Assumptions():
                open_theorems += batch
            elif found is not None:
                self.assumptions |= dict.fromkeys(batch, found)
        return open_theorems

    def _read_examples(self, session: Session) -> Assumptions | Finding:
        unanswered = _undecided(f"Coq did not say what {session.page}.v assumes")
        return self._failure_of(session) or session.assumptions(self.folder)[0] or unanswered

    def run(self) -> None:
        batches: dict[str, dict[str, list[str]]] = {THEOREMS: {}, DISPLAYS: {}}
        for claim in self.listed:
            if claim.theorem in self.pages:
                batches[self.pages[claim.theorem]].setdefault(claim.statement, []).append(claim.theorem)
        first = [s for page, of_page in batches.items() for s in self._sessions("batches", page, [*of_page.values()])]
        files = [name for name in self.modules if name.endswith(EXAMPLES)] if self.with_examples else []
        examples = [session for name in files for session in self._sessions("batches", name, [self._theorems_of(name)])]
        if self.with_examples and not files:
            self.examples[EXAMPLES] = _undecided(f"{EXAMPLES}.v is missing")
        self._run(first + examples, self._compilations(s.page for s in first + examples), "Coq: proofs")
        for session in examples:
            self.examples[session.page] = self._read_examples(session)

        left = dict.fromkeys(theorem for session in first for theorem in self._read(session))
        alone = {page: [[theorem] for theorem in left if self.pages[theorem] == page] for page in batches}
        second = [session for page in alone for session in self._sessions("alone", page, alone[page])]
        self._run(second, {}, "Coq: axioms")
        for session in second:
            self._read(session)

    def _finding(self, listed: ListedClaim) -> Finding:
        name = listed.theorem
        if name in self.failures:
            return self.failures[name]
        if not self.statements.get(name):
            return _undecided(f"Coq finds no theorem {name} in {THEOREMS}.v or {DISPLAYS}.v")
        if name not in self.assumptions:
            return _undecided(f"Coq did not say what {name} assumes")
        if forbidden := self.assumptions[name].forbidden:
            return _rests_on(f"{name} rests", forbidden)
        # The examples vouch for the definitions, and so concern every claim. A theorem's own gap is counted above.
        counted = {entry for found in self.assumptions.values() for entry in found.forbidden}
        for file, found in self.examples.items():
            if isinstance(found, Finding):
                return found
            if gaps := [entry for entry in found.forbidden if entry not in counted]:
                return _rests_on(f"{file}.v rests", gaps)
        return Finding(Verdict.PROVED, listed.full_scope)

    def claim(self, listed: ListedClaim) -> Claim:
        found = self.assumptions.get(listed.theorem, Assumptions())
        return replace(
            self._finding(listed).as_claim(listed.theorem, listed.says, listed.role, listed.extent),
            equations=listed.equations,
            theorem=listed.theorem,
            statement=self.statements.get(listed.theorem, ""),
            axioms=found.axioms + found.forbidden,
        )


def recheck(listed: Sequence[ListedClaim], *, jobs: int, timeout: float | None, with_examples: bool) -> list[Claim]:
    """Each is `proved` or `undecided`: a proof that fails refutes nothing."""
    processes.require_coq()
    with tempfile.TemporaryDirectory(prefix="verify-formal-") as folder, clock.time_limit(timeout):
        work = _Recheck(Path(folder), listed, jobs, with_examples)
        work.run()
        return [work.claim(claim) for claim in listed]
