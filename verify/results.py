"""Verdicts, claims and results: the plain data that every command returns and every renderer reads."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from verify import display
from verify.fitted import FittedNetwork
from verify.values import as_fractions, plain
from verify.version import FORMAT, __version__

Document = dict[str, Any]


class Verdict(StrEnum):
    """From the weakest to the strongest."""

    REFUTED = "refuted"
    UNDECIDED = "undecided"
    ASSUMED = "assumed"
    CHECKED = "checked"
    PROVED = "proved"

    @property
    def fails(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.UNDECIDED)


class Cause(StrEnum):
    """Why something is undecided."""

    TIMEOUT = "timeout"
    ROUNDING = "rounding"
    TOO_FEW_ROWS = "too_few_rows"
    NO_FIT = "no_fit"
    OUT_OF_REACH = "out_of_reach"


class Role(StrEnum):
    RESULT = "result"
    STEP = "step"
    EXTRA = "extra"


class Extent(StrEnum):
    """How far a claim reaches: the listed sizes, as far as a cited result does, or every size."""

    INSTANCES = "instances"
    CONDITIONAL = "conditional"
    GENERAL = "general"


class FormalProof(StrEnum):
    """Whether this run gave Coq the formal proof of a statement's result. The verdict says what came of it."""

    RECHECKED = "rechecked"
    NOT_RECHECKED = "not_rechecked"


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(Verdict).index)


@dataclass(frozen=True)
class Finding:
    """What one attempt to decide something came to. Every route, proof and claim gives one.

    `scope` says what the verdict covers, or why there is none. `values` go into the result, and `route` names what
    decided. `evidence` gives the evidence of a certificate; it is a function because writing that out can be slow.
    `extent` is set where this finding reaches otherwise than its claim usually does, as when it takes a cited result.
    """

    verdict: Verdict
    scope: str
    witness: Document | None = None
    _: KW_ONLY
    cause: Cause | None = None
    extent: Extent | None = None
    route: str | None = None
    values: Document = field(default_factory=dict)
    evidence: Callable[[], Document] | None = None

    def as_claim(self, name: str, says: str, role: Role = Role.RESULT, extent: Extent = Extent.INSTANCES) -> "Claim":
        cause = (self.cause or Cause.OUT_OF_REACH) if self.verdict is Verdict.UNDECIDED else None
        witness = plain(self.witness)
        return Claim(
            id=name,
            role=role,
            says=says,
            verdict=self.verdict,
            scope=self.scope,
            extent=self.extent or extent,
            cause=cause,
            witness=witness,
        )


OUT_OF_TIME = Finding(Verdict.UNDECIDED, "time ran out", cause=Cause.TIMEOUT)


class Severity(StrEnum):
    """How much an erratum matters, from the most to the least."""

    ERROR = "error"
    TYPO = "typo"
    EDGE_CASE = "edge case"

    @property
    def meaning(self) -> str:
        return {
            Severity.ERROR: "the mathematics changes, though the result survives",
            Severity.TYPO: "a slip of the pen, where the text shows what is meant",
            Severity.EDGE_CASE: "literally false, but only in a case or a reading that the paper never uses",
        }[self]


@dataclass(frozen=True)
class Side:
    """One side of a relation, and its value as a decimal: rounded, but with enough digits to tell the sides apart."""

    latex: str
    value: str


@dataclass(frozen=True)
class Failure:
    """An instance in words, and the printed relation, in LaTeX, that is false on it.

    `text` is the whole relation in plain notation, for a terminal.
    """

    instance: str
    left: Side
    relation: str
    right: Side
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Correction:
    """A place where the printed text is false. `latex` holds the printed and the corrected formula.

    `position` sorts into page order: the number of the last numbered display up to the place, and then 0 for that
    display itself, or 1, 2, … for the errata that follow it.
    """

    place: str
    position: tuple[int, int]
    severity: Severity
    printed: str
    corrected: str
    effect: str
    latex: tuple[str, str]


@dataclass(frozen=True, kw_only=True)
class Erratum(Correction):
    """A correction with the instance that calls for it. `witness` holds the exact data behind `failure`."""

    failure: Failure
    witness: Document


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A formal claim has a `theorem` of proofs/formal/, its `statement` as Coq prints it, and its `axioms`.

    With `printed_form`, it says what the paper prints in place of the corrected form, and its erratum refutes that.
    With `in_part`, its proof in symbols covers only the part of the argument that its scope names.
    """

    id: str
    role: Role
    equations: tuple[int, ...] = ()
    says: str
    verdict: Verdict
    scope: str
    extent: Extent = Extent.INSTANCES
    cause: Cause | None = None
    witness: Document | None = None
    erratum: Erratum | None = None
    printed_form: bool | None = None
    in_part: bool | None = None
    note: str | None = None
    theorem: str | None = None
    statement: str | None = None
    axioms: tuple[str, ...] | None = None

    @property
    def is_formal(self) -> bool:
        return self.theorem is not None

    def as_printed(self) -> "Claim":
        """A step that fails even as corrected stays as it is, since it still counts against its statement."""
        if self.erratum is None or (self.role is Role.STEP and self.verdict.fails):
            return self
        return replace(
            self,
            says=f"{self.erratum.place}, as printed: {self.erratum.printed}.",
            verdict=Verdict.REFUTED,
            scope=f"false as printed: {self.erratum.printed}",
            extent=Extent.INSTANCES,
            cause=None,
            witness=self.erratum.witness,
            printed_form=True,
            in_part=None,
        )

    def to_json(self) -> Document:
        document = {key: value for key, value in vars(self).items() if value is not None}
        return plain(document | ({"erratum": asdict(self.erratum)} if self.erratum else {}))


def deciding_claim(claims: Iterable[Claim]) -> Claim:
    """The claim whose verdict is the whole result's: a failed result or step, or else the weakest result.

    Where nothing failed, the formal results are the strongest proof, and the others only confirm them. A step that
    fails only as printed does not count: its corrected form holds, and the statement is the same.
    """
    counted = [
        claim
        for claim in claims
        if claim.role is Role.RESULT or (claim.role is Role.STEP and claim.verdict.fails and not claim.printed_form)
    ]
    if failed := [claim for claim in counted if claim.verdict.fails]:
        return min(failed, key=lambda claim: (list(Verdict).index(claim.verdict), claim.role is not Role.RESULT))
    proof = [claim for claim in counted if claim.is_formal] or counted
    return min(proof, key=lambda claim: (list(Verdict).index(claim.verdict), list(Extent).index(claim.extent)))


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """What one statement or command found.

    `values` holds mathematical values as strings, as the JSON output does; `exact` gives them as fractions.
    `fault` is set when this program failed, and the verdict is then `undecided`. For a case file or a certificate,
    `file` names it, `problems` says why it missed its expectation or was rejected,
    and `malformed` that it could not be read. `rests_on` and `affected_by` are about the paper's proof of a statement;
    `stands_alone` says that this verdict comes from an argument that needs none of them. `notes_on_grounds` are those
    of the `notes` that only say what the verdict rests on.
    """

    id: str
    claims: tuple[Claim, ...]
    instance: Mapping[str, Any] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    instances: tuple[Mapping[str, Any], ...] = ()
    rests_on: tuple[str, ...] = ()
    affected_by: tuple[str, ...] = ()
    stands_alone: bool = False
    notes: tuple[str, ...] = ()
    notes_on_grounds: tuple[str, ...] = ()
    is_statement: bool = False
    formal_proof: FormalProof | None = None
    fault: str | None = None
    file: str | None = None
    problems: tuple[str, ...] = ()
    malformed: bool = False
    certificate: Document | None = field(default=None, repr=False)
    certify: Callable[[], Document | None] | None = field(default=None, repr=False, compare=False)

    @property
    def is_unfinished_check(self) -> bool:
        """Whether time ran out on a certificate, which is then neither accepted nor rejected."""
        return self.id == "check" and self.cause is Cause.TIMEOUT

    @property
    def verdict(self) -> Verdict:
        return deciding_claim(self.claims).verdict

    @property
    def parts(self) -> list[Claim]:
        """The claims that the verdict speaks for: the one that failed, or else all the results of the one proof."""
        deciding = deciding_claim(self.claims)
        if deciding.verdict.fails:
            return [deciding]
        return [claim for claim in self.claims if claim.role is Role.RESULT and claim.is_formal == deciding.is_formal]

    @property
    def scope(self) -> str:
        """A statement in several parts has the scope of each, so that none borrows the wider one of another."""
        names_by_scope: dict[str, list[str]] = {}
        for part in self.parts:
            names_by_scope.setdefault(part.scope, []).append(part.id)
        if not self.is_statement or len(names_by_scope) == 1:
            return deciding_claim(self.claims).scope
        return ". ".join(f"{in_words(names)}: {scope}" for scope, names in names_by_scope.items())

    @property
    def extent(self) -> Extent:
        if any(part.extent is Extent.CONDITIONAL for part in self.parts):
            return Extent.CONDITIONAL
        return deciding_claim(self.claims).extent

    @property
    def is_proved_formally(self) -> bool:
        return self.verdict is Verdict.PROVED and deciding_claim(self.claims).is_formal

    @property
    def cause(self) -> Cause | None:
        """Why the verdict is `undecided`, if it is."""
        return deciding_claim(self.claims).cause

    @property
    def own_mistakes(self) -> list[Claim]:
        """The refuted claims of a statement that go beyond the paper. They fail a run, and leave the verdict alone."""
        extras = [claim for claim in self.claims if self.is_statement and claim.role is Role.EXTRA]
        return [claim for claim in extras if claim.verdict is Verdict.REFUTED]

    @property
    def misprinted_steps(self) -> list[Claim]:
        """The steps that are refuted as printed and hold as corrected. They fail a run, and leave the verdict alone."""
        return [claim for claim in self.claims if claim.printed_form and claim.role is Role.STEP]

    @property
    def formal_gaps(self) -> list[Claim]:
        """The formal claims that Coq did not accept. They fail a run, even if they go beyond the paper."""
        return [claim for claim in self.claims if claim.is_formal and claim.verdict.fails]

    def __repr__(self) -> str:
        return f"<{self.id} {self.verdict}: {display.shortened(self.scope, 160)}>"

    def _repr_html_(self) -> str:
        """For a notebook."""
        shown = [claim.to_json() for claim in self.claims_to_show()]
        values = plain(self.values, display.LISTED)
        return display.result_html(
            self.id, self.verdict, self.scope, values, shown, [*self.step_summary(), *self.notes]
        )

    def claims_to_show(self) -> list[Claim]:
        """All but the steps that hold, and but a sole result, which the verdict and its scope give already."""
        results = [claim for claim in self.claims if claim.role is Role.RESULT]
        said = results if len(results) == 1 and self.is_statement and not results[0].erratum else []
        shown = [claim for claim in self.claims if claim not in said and claim not in self._sound_steps()]
        return shown if len(self.claims) > 1 else []

    def _sound_steps(self) -> list[Claim]:
        return [
            claim for claim in self.claims if self.is_statement and claim.role is Role.STEP and not claim.verdict.fails
        ]

    def step_summary(self) -> list[str]:
        """One line that counts the steps that hold; or no line, if there are none."""
        steps = self._sound_steps()
        if not steps:
            return []
        line = f"{len(steps)} {'step' if len(steps) == 1 else 'steps'} of the proof: {tally(steps)}"
        corrected = sum(step.erratum is not None for step in steps)
        return [f"{line}; {corrected} corrected" if corrected else line]

    def with_note(self, note: str) -> "Result":
        return replace(self, notes=(*self.notes, note))

    def with_note_on_grounds(self, note: str) -> "Result":
        return replace(self.with_note(note), notes_on_grounds=(*self.notes_on_grounds, note))

    def claim(self, name: str) -> Claim:
        return {claim.id: claim for claim in self.claims}[name]

    def exact(self, key: str) -> Any:
        """`values[key]` with every rational as a `fractions.Fraction`, however long."""
        return as_fractions(self.values[key])

    @property
    def network(self) -> FittedNetwork:
        """The network that `recover` found, exact or approximate, as arrays of floats."""
        key = "terms" if "terms" in self.values else "approximate_terms"
        if key not in self.values:
            raise AttributeError(f"this result has no network: {self.scope}")
        return FittedNetwork.from_terms(self.values[key], self.instance["dim"], self.instance["order"])

    def as_printed(self) -> "Result":
        printed = replace(self, claims=tuple(claim.as_printed() for claim in self.claims))
        places = [step.erratum.place for step in printed.misprinted_steps if step.erratum]
        if not places or printed.verdict is Verdict.REFUTED:
            return printed
        return printed.with_note(
            f"The statement itself is not refuted. These steps are, as printed: {'; '.join(places)}."
        )

    def to_json(self) -> Document:
        optional = {
            "instances": plain(self.instances),
            "notes": list(self.notes),
            "formal_proof": self.formal_proof,
            "fault": self.fault,
            "cause": self.cause,
        }
        outcome = {"file": self.file, "passed": not self.problems, "problems": list(self.problems)} if self.file else {}
        return {
            "id": self.id,
            "verdict": self.verdict,
            "scope": self.scope,
            "extent": self.extent,
            "instance": dict(self.instance),
            "values": dict(self.values),
            "rests_on": list(self.rests_on),
            "affected_by": list(self.affected_by),
            "claims": [claim.to_json() for claim in self.claims],
            **{key: value for key, value in optional.items() if value},
            **outcome,
        }


def single_claim(name: str, says: str, finding: Finding) -> tuple[Claim]:
    return (finding.as_claim(name, says),)


def tally(judged: Iterable[Result | Claim]) -> str:
    """Such as "13 proved, 3 checked"."""
    counts = Counter(item.verdict for item in judged)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in reversed(Verdict) if counts[verdict])


def json_document(**content: Any) -> str:
    return json.dumps({"format": FORMAT, "version": __version__, **content})


def errata_of(results: Iterable[Result]) -> list[tuple[Result, Claim, Erratum]]:
    """In page order."""
    found = [(result, claim, claim.erratum) for result in results for claim in result.claims if claim.erratum]
    return sorted(found, key=lambda entry: entry[2].position)


def breakdown(errata: Iterable[Erratum]) -> str:
    """Such as "1 error, 8 typos and 6 edge cases"."""
    counts = Counter(erratum.severity for erratum in errata)
    parts = [f"{counts[grade]} {grade}{'' if counts[grade] == 1 else 's'}" for grade in Severity if counts[grade]]
    return in_words(parts) or "no errata"


def in_words(items: Sequence[str]) -> str:
    """
    >>> in_words(["a"]), in_words(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def is_incomplete(results: Iterable[Result]) -> bool:
    """Whether a run timed out or failed, so that lists and counts may miss entries."""
    return any(result.fault or any(claim.cause is Cause.TIMEOUT for claim in result.claims) for result in results)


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
        with_problems = [result for result in results if result.problems]
        if with_problems and all(result.is_unfinished_check for result in with_problems):
            return 3
        return int(bool(with_problems))
    verdicts = [result.verdict for result in results]
    if Verdict.REFUTED in verdicts or any(result.own_mistakes or result.misprinted_steps for result in results):
        return 1
    return 3 if Verdict.UNDECIDED in verdicts or any(result.formal_gaps for result in results) else 0
