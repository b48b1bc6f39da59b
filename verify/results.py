"""Verdicts, claims and results: the plain data that every command returns and every renderer reads."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from verify.values import as_fractions, plain
from verify.version import FORMAT

Document = dict[str, Any]

TIME_RAN_OUT = "time ran out; raise --timeout"


class Verdict(StrEnum):
    """From the weakest to the strongest."""

    REFUTED = "refuted"
    UNDECIDED = "undecided"
    ASSUMED = "assumed"
    CHECKED = "checked"
    PROVED = "proved"


class Role(StrEnum):
    RESULT = "result"
    STEP = "step"
    EXTRA = "extra"


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index)


@dataclass(frozen=True)
class Erratum:
    """A place where the printed text is false. `latex` holds the printed and the corrected formula."""

    place: str
    printed: str
    corrected: str
    effect: str
    latex: tuple[str, str]
    witness: Document = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: str
    role: Role
    equations: tuple[int, ...] = ()
    says: str
    verdict: Verdict
    scope: str
    witness: Document | None = None
    erratum: Erratum | None = None
    note: str | None = None

    def as_printed(self) -> "Claim":
        if self.erratum is None:
            return self
        scope = f"as printed: {self.erratum.printed}"
        return replace(self, verdict=Verdict.REFUTED, scope=scope, witness=self.erratum.witness)

    def to_json(self) -> Document:
        document = {key: value for key, value in vars(self).items() if value is not None}
        return plain(document | ({"erratum": asdict(self.erratum)} if self.erratum else {}))


def deciding_claim(claims: Iterable[Claim]) -> Claim:
    """The claim whose verdict is the whole result's: a failed result or step, or else the weakest result."""
    failed = (Verdict.REFUTED, Verdict.UNDECIDED)
    counted = [c for c in claims if c.role is Role.RESULT or (c.role is Role.STEP and c.verdict in failed)]
    return min(counted, key=lambda claim: (list(Verdict).index(claim.verdict), claim.role is not Role.RESULT))


@dataclass(frozen=True, kw_only=True)
class Result:
    """What one statement or command found.

    `values` holds mathematical values as strings, as the JSON output does; `exact` gives them as fractions.
    `fault` is set when this program failed, and the verdict is then `undecided`. For a case file or a certificate,
    `file` names it, and `problems` says why it missed its expectation or was rejected.
    """

    id: str
    claims: tuple[Claim, ...]
    instance: Mapping[str, Any] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    instances: tuple[Mapping[str, Any], ...] = ()
    rests_on: tuple[str, ...] = ()
    affected_by: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    is_statement: bool = False
    fault: str | None = None
    file: str | None = None
    problems: tuple[str, ...] = ()
    malformed: bool = False
    certificate: Document | None = field(default=None, repr=False)
    certify: Callable[[], Document | None] | None = field(default=None, repr=False, compare=False)

    @property
    def verdict(self) -> Verdict:
        return deciding_claim(self.claims).verdict

    @property
    def scope(self) -> str:
        return deciding_claim(self.claims).scope

    @property
    def out_of_time(self) -> bool:
        return self.verdict is Verdict.UNDECIDED and TIME_RAN_OUT in self.scope

    def claim(self, name: str) -> Claim:
        return {claim.id: claim for claim in self.claims}[name]

    def exact(self, key: str) -> Any:
        """`values[key]` with every rational as a `fractions.Fraction`, however long."""
        return as_fractions(self.values[key])

    def as_printed(self) -> "Result":
        return replace(self, claims=tuple(claim.as_printed() for claim in self.claims))

    def to_json(self) -> Document:
        optional = {"instances": plain(self.instances), "notes": list(self.notes), "fault": self.fault}
        outcome = {"file": self.file, "passed": not self.problems, "problems": list(self.problems)} if self.file else {}
        return {
            "id": self.id,
            "verdict": self.verdict,
            "scope": self.scope,
            "instance": dict(self.instance),
            "values": dict(self.values),
            "rests_on": list(self.rests_on),
            "affected_by": list(self.affected_by),
            "claims": [claim.to_json() for claim in self.claims],
            **{key: value for key, value in optional.items() if value},
            **outcome,
        }


def single_claim(name: str, says: str, verdict: Verdict, scope: str, witness: Document | None = None) -> tuple[Claim]:
    return (Claim(id=name, role=Role.RESULT, says=says, verdict=verdict, scope=scope, witness=plain(witness)),)


def errata_of(results: Iterable[Result]) -> list[tuple[Result, Claim, Erratum]]:
    return [(result, claim, claim.erratum) for result in results for claim in result.claims if claim.erratum]


def beyond_the_paper(results: Iterable[Result]) -> list[tuple[Result, Claim]]:
    return [(result, claim) for result in results for claim in result.claims if claim.role is Role.EXTRA]


def certificate(kind: str, instance: Mapping[str, Any], claim: Document, evidence: Document) -> Document:
    """A certificate as docs/certificates.md lays it out."""
    return plain({"format": FORMAT, "kind": kind, "instance": instance, "claim": claim, "evidence": evidence})


def exit_code(results: Iterable[Result]) -> int:
    results = list(results)
    if any(result.fault for result in results):
        return 4
    if any(result.file for result in results):
        return int(any(result.problems for result in results))
    # A refuted extra claim of a statement is this project's own mistake.
    own = (claim.verdict for result in results if result.is_statement for claim in result.claims)
    verdicts = [result.verdict for result in results]
    if Verdict.REFUTED in verdicts or Verdict.REFUTED in own:
        return 1
    return 3 if Verdict.UNDECIDED in verdicts else 0
