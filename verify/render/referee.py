"""What the report tells a referee beyond the verdicts: what each rests on, and what is left to check by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from verify.audit.graph import Dependencies
from verify.coq import sources
from verify.render import coverage
from verify.results import Claim, Extent, Result, Role, Verdict


@dataclass(frozen=True, kw_only=True)
class FormalTheorem(sources.ListedClaim):
    """`claim` is what rechecking it came to, and None if this run did not recheck it."""

    text: str
    claim: Claim | None


@dataclass(frozen=True, kw_only=True)
class Audited:
    """One statement. Its `claims` are those that are computed, and `cited` the assumed results in the paper's proof."""

    result: Result
    claims: list[Claim]
    theorems: list[FormalTheorem]
    cited: list[str]

    @property
    def remarks(self) -> list[str]:
        """The notes, but for those on the formal proof and the cited results, which the report words itself."""
        return [note for note in self.result.notes if note not in self.result.notes_on_grounds]

    @property
    def main_theorems(self) -> list[FormalTheorem]:
        """Those that state the result, and not a step."""
        return [theorem for theorem in self.theorems if theorem.role is Role.RESULT]

    @property
    def formal_sizes(self) -> list[str]:
        return list(dict.fromkeys(theorem.scope for theorem in self.main_theorems))

    @property
    def instances(self) -> list[Mapping[str, Any]]:
        listed = [entry["instance"] for entry in self.result.instances] or [self.result.instance]
        return [instance for instance in listed if instance]


def audited_statements(results: Sequence[Result], dependencies: Dependencies) -> dict[str, Audited]:
    """In the paper's order."""
    by_id = {result.id: result for result in results}
    listed = sources.listed_claims()
    written = {name: text for module in _stating_modules() for name, text in module.theorems.items()}
    audited = {}
    for name in dependencies.statements:
        result = by_id[name]
        audited[name] = Audited(
            result=result,
            claims=[claim for claim in result.claims if not claim.is_formal],
            theorems=[_theorem(entry, result, written) for entry in listed if entry.statement == name],
            cited=[used for used in dependencies.ancestors(name) if dependencies.statements[used].is_assumed],
        )
    return audited


def _stating_modules() -> list[sources.Module]:
    return [module for name, module in sources.modules().items() if name in (sources.THEOREMS, sources.DISPLAYS)]


def _theorem(entry: sources.ListedClaim, result: Result, written: Mapping[str, str]) -> FormalTheorem:
    claim = next((claim for claim in result.claims if claim.theorem == entry.theorem), None)
    text = f" : {claim.statement}" if claim and claim.statement else written.get(entry.theorem, "")
    return FormalTheorem(**vars(entry), text=text, claim=claim)


@dataclass(frozen=True, kw_only=True)
class ByHand:
    """What no computation of this run settles. The strings that are not sentences are ids of statements."""

    failed: list[tuple[str, Claim]]
    assumed: list[tuple[str, Claim]]
    sampled_results: list[str]
    at_listed_sizes: list[str]
    sampled_steps: dict[str, list[Claim]]
    partly_proved_steps: dict[str, list[Claim]]
    left_to_prose: dict[str, list[str]]


def by_hand(audited: Mapping[str, Audited]) -> ByHand:
    results = [entry.result for entry in audited.values()]
    claims = [(result.id, claim) for result in results for claim in result.claims]
    open_steps = coverage.steps_without_a_lemma(results)

    left_to_prose: dict[str, list[str]] = {}
    for name, entry in audited.items():
        of_the_paper = [theorem for theorem in entry.theorems if theorem.role is not Role.EXTRA]
        for left in dict.fromkeys(theorem.left_to_prose for theorem in of_the_paper if theorem.left_to_prose):
            left_to_prose.setdefault(left, []).append(name)

    sampled: dict[str, list[Claim]] = {}
    partly_proved: dict[str, list[Claim]] = {}
    for name, step in open_steps:
        if step.verdict is Verdict.CHECKED:
            sampled.setdefault(name, []).append(step)
        elif step.verdict is Verdict.PROVED and (step.in_part or step.extent is Extent.CONDITIONAL):
            partly_proved.setdefault(name, []).append(step)

    return ByHand(
        failed=[(name, claim) for name, claim in claims if claim.verdict.fails],
        assumed=[(name, claim) for name, claim in claims if claim.verdict is Verdict.ASSUMED],
        sampled_results=[result.id for result in results if result.verdict is Verdict.CHECKED],
        at_listed_sizes=coverage.proved_by_extent(results)[coverage.EXTENTS[Extent.INSTANCES]],
        sampled_steps=sampled,
        partly_proved_steps=partly_proved,
        left_to_prose=left_to_prose,
    )
