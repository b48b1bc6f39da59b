"""How a statement module declares its claims, and how they are evaluated.

A statement has *settings*, its instances with whatever they cache. A claim is a function of one setting that yields
`compare(holds, **data)` for each thing it compares; its decorator says what those cases establish.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from verify.clock import checkpoint
from verify.commands.registry import Command
from verify.errors import InputError, InternalError, OutOfTimeError
from verify.results import OUT_OF_TIME, Claim, Document, Erratum, Finding, Result, Role, Verdict, weakest
from verify.values import Values, plain


class Comparison(NamedTuple):
    """One comparison. `holds` is None when the arithmetic could not tell, as with overlapping balls."""

    holds: bool | None
    data: Document


def compare(holds: bool | None, **data: Any) -> Comparison:
    return Comparison(None if holds is None else bool(holds), data)


class Setting:
    """One instance of a statement."""

    @property
    def instance(self) -> Document:
        raise NotImplementedError

    @property
    def label(self) -> str:
        """The instance in a few words."""
        words = {"law": "{}", "moments": "the given moments", "dim": "d={}", "rank": "r={}", "samples": "N={}"}
        shown = {key: value for key, value in plain(self.instance).items() if not isinstance(value, dict)}
        return ", ".join(words.get(key, key + " {}").format(value) for key, value in shown.items())

    def values(self) -> Document:
        return {}

    def notes(self) -> list[str]:
        return []

    def certificate(self) -> Document | None:
        return None


@dataclass(kw_only=True)
class DeclaredClaim:
    """A declared claim.

    `verdict` is what its cases establish when all of them hold; None means that `evaluate` returns a `Finding`.
    A `general` claim is about no instance, and its function takes no setting.
    """

    id: str
    role: Role
    says: str
    scope: str
    verdict: Verdict | None
    evaluate: Callable[..., Any]
    equations: tuple[int, ...] = ()
    general: bool = False
    can_refute: bool = True
    when: Callable[[Any], bool] | None = None
    note: str | None = None
    erratum: Erratum | None = None
    counterexample: Callable[[], Comparison] | None = None

    def misprinted(
        self, place: str, *, printed: str, corrected: str, effect: str, latex: tuple[str, str]
    ) -> Callable[[Callable[[], Comparison]], Callable[[], Comparison]]:
        """Declare the function that evaluates the claim as printed, on an instance where that fails."""

        def declare(counterexample: Callable[[], Comparison]) -> Callable[[], Comparison]:
            self.erratum, self.counterexample = Erratum(place, printed, corrected, effect, latex), counterexample
            return counterexample

        return declare

    def run(self, settings: Sequence[Setting]) -> Claim:
        try:
            finding = self._decide(settings) if self.verdict is None else self._compare(settings)
        except OutOfTimeError:
            finding = OUT_OF_TIME
        claim = finding.as_claim(self.id, self.says, self.role)
        return replace(claim, equations=self.equations, erratum=self._witnessed_erratum(), note=self.note)

    def _witnessed_erratum(self) -> Erratum | None:
        if self.erratum is None or self.counterexample is None:
            return None
        holds, witness = self.counterexample()
        if holds is not False:
            raise InternalError(f"the witness of the erratum at {self.erratum.place} does not refute the printed form")
        return replace(self.erratum, witness=plain(witness))

    def _decide(self, settings: Sequence[Setting]) -> Finding:
        findings: list[Finding] = [self.evaluate(setting) for setting in settings]
        verdict = weakest(finding.verdict for finding in findings)
        found, setting = next(pair for pair in zip(findings, settings) if pair[0].verdict is verdict)
        if verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
            return replace(found, scope=found.scope + _where([setting]))
        return Finding(verdict, "; ".join(dict.fromkeys(finding.scope for finding in findings)) + _where(settings))

    def _compare(self, settings: Sequence[Setting]) -> Finding:
        if self.verdict is Verdict.ASSUMED:
            return Finding(Verdict.ASSUMED, self.scope)
        count = 0
        for at, (holds, data) in self._cases(settings):
            count += 1
            if holds is False and self.can_refute:
                witness = data | ({"instance": at[0].instance} if at else {})
                return Finding(Verdict.REFUTED, f"false for the witness{_where(at)}", witness)
            if not holds:
                return Finding(Verdict.UNDECIDED, f"the proof did not go through{_where(at)}")
        if count == 0:
            raise InternalError(f"claim {self.id} was tried on no instance")
        scope = self.scope + ("" if self.general else _where(settings))
        if self.verdict is Verdict.CHECKED:
            return Finding(Verdict.CHECKED, f"{count:,} {'case' if count == 1 else 'cases'}: {scope}")
        return Finding(Verdict.PROVED, scope)

    def _cases(self, settings: Sequence[Setting]) -> Iterator[tuple[list[Setting], Comparison]]:
        for at in [[]] if self.general else [[setting] for setting in settings]:
            for found in self.evaluate(*at):
                checkpoint()
                yield at, found


def _where(settings: Sequence[Setting]) -> str:
    if len(settings) > 1:
        return f", at {len(settings)} instances"
    return f", at {settings[0].label}" if settings else ""


Declare = Callable[[Callable[..., Any]], DeclaredClaim]


@dataclass(kw_only=True)
class Statement:
    """A numbered result of the paper. `uses` names the statements that the paper's proof of it uses, and
    `conditional` says that this project's own argument needs them too.

    The decorators take the claim's sentence, then `scope` and any other field of `DeclaredClaim`. The function's name is the
    claim's id, and a name such as `eq_31_33` gives its equations, (31) to (33).
    """

    id: str
    title: str
    says: str
    latex: str
    uses: tuple[str, ...] = ()
    request: type[Any]
    settings: Callable[[Any], Sequence[Setting]]
    certifies: bool = False
    conditional: bool = False
    claims: list[DeclaredClaim] = field(default_factory=list)

    def proved(self, says: str, scope: str, **details: Any) -> Declare:
        """The cases exhaust the scope, by the argument in proofs/. One that fails is a counterexample."""
        return self._declare(says, scope, Verdict.PROVED, details)

    def derived(self, says: str, scope: str, **details: Any) -> Declare:
        """The steps of a proof in symbols. One that fails leaves the claim undecided."""
        return self._declare(says, scope, Verdict.PROVED, {"general": True, "can_refute": False} | details)

    def checked(self, says: str, scope: str, **details: Any) -> Declare:
        """The cases are a sample, and the verdict claims no more than them."""
        return self._declare(says, scope, Verdict.CHECKED, details)

    def decided(self, says: str, **details: Any) -> Declare:
        """The function returns its own `Finding`."""
        return self._declare(says, "", None, details)

    def assumed(self, name: str, says: str, source: str, **details: Any) -> DeclaredClaim:
        """Cited, and beyond finite computation."""
        check = self._declare(says, f"not computed: {source}", Verdict.ASSUMED, details)(tuple)
        check.id = name
        return check

    def _declare(self, says: str, scope: str, verdict: Verdict | None, details: Document) -> Declare:
        def declare(evaluate: Callable[..., Any]) -> DeclaredClaim:
            name = evaluate.__name__
            numbers = [int(part) for part in name.split("_") if part.isdigit()] if name.startswith("eq_") else []
            equations = tuple(range(numbers[0], numbers[-1] + 1)) if numbers else ()
            given: Document = {"role": Role.STEP, "equations": equations} | details
            self.claims.append(
                DeclaredClaim(id=name, says=says, scope=scope, verdict=verdict, evaluate=evaluate, **given)
            )
            return self.claims[-1]

        return declare

    @property
    def is_assumed(self) -> bool:
        return any(check.role is Role.RESULT and check.verdict is Verdict.ASSUMED for check in self.claims)

    @cached_property
    def command(self) -> Command:
        summary = f"{self.title}: {self.says}"
        return Command(name=self.id, summary=summary, request=self.request, run=self.audit, certifies=self.certifies)

    def claims_for(self, request: Any) -> list[DeclaredClaim]:
        return [check for check in self.claims if check.when is None or check.when(request)]

    def audit(self, request: Any) -> Result:
        settings = self.settings(request)
        claims = tuple(check.run(settings) for check in self.claims_for(request))
        notes = tuple(dict.fromkeys(note for setting in settings for note in setting.notes()))
        result = Result(id=self.id, claims=claims, notes=notes, is_statement=True)
        listed = tuple(_listed(settings))
        if len(settings) > 1:
            return replace(result, instances=listed, certify=_needs_one_instance)
        return replace(result, **listed[0], certify=settings[0].certificate)


def _listed(settings: Iterable[Setting]) -> Iterator[Document]:
    for setting in settings:
        try:
            values = setting.values()
        except OutOfTimeError:
            values = {}
        yield {"instance": Values(setting.instance), "values": Values(values)}


def _needs_one_instance() -> None:
    raise InputError("a certificate is for one instance: name it with the statement's options, such as --dim")
