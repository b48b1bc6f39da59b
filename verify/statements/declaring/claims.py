"""How a statement module declares its claims, and how they are evaluated.

A statement has *settings*, its instances with whatever they cache. A claim is a function of one setting that yields
`compare(holds, **data)` for each thing it compares; its decorator says what those comparisons establish.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from verify.clock import checkpoint
from verify.commands.registry import Command, Export
from verify.commands.registry.options import Option
from verify.errors import InputError, InternalError, OutOfTimeError
from verify.results import OUT_OF_TIME, Cause, Claim, Document, Extent, Finding, Result, Role, Verdict, weakest
from verify.statements.declaring.errata import Counterexample, Misprint
from verify.values import Values, plain

Witness = Callable[[], Counterexample]

# How a key of an instance reads in a scope. Any other key is followed by its value.
_LABELS = {"law": "{}", "moments": "the given moments", "dim": "d={}", "rank": "r={}", "samples": "N={}"}


class Comparison(NamedTuple):
    """One comparison. `holds` is None when the arithmetic could not tell, as with overlapping balls."""

    holds: bool | None
    data: Document


def compare(holds: bool | None, **data: Any) -> Comparison:
    """The `data` become the witness if the comparison fails."""
    return Comparison(None if holds is None else bool(holds), data)


class Setting:
    """One instance of a statement."""

    @property
    def instance(self) -> Document:
        raise NotImplementedError

    @property
    def label(self) -> str:
        """The instance in a few words."""
        words = []
        for key, value in plain(self.instance).items():
            if not isinstance(value, dict):
                template = _LABELS.get(key, key + " {}")
                words.append(template.format(value))
        return ", ".join(words)

    def values(self) -> Document:
        return {}

    def notes(self) -> list[str]:
        return []

    def certificate(self) -> Document | None:
        return None


@dataclass(kw_only=True)
class DeclaredClaim:
    """A claim as its statement declares it. Running it gives a `Claim`.

    `verdict` is what its comparisons establish when all of them hold; None means that `evaluate` returns a `Finding`.
    Without `takes_instance`, its function takes no setting; it may still list sizes of its own, so `extent` is apart.
    Without `can_refute`, a comparison that fails is a gap in the argument and no counterexample. `when` says for which
    requests the claim is made, and `users_own` that it answers the user's question in place of the paper's.
    """

    id: str
    role: Role
    says: str
    scope: str
    verdict: Verdict | None
    evaluate: Callable[..., Any]
    equations: tuple[int, ...] = ()
    extent: Extent = Extent.INSTANCES
    takes_instance: bool = True
    users_own: bool = False
    in_part: bool = False
    can_refute: bool = True
    when: Callable[[Any], bool] | None = None
    note: str | None = None
    misprint: Misprint | None = None

    def misprinted(self, place: str, **details: Any) -> Callable[[Witness], Witness]:
        """Declare the function that evaluates the claim as printed, on an instance where that fails.

        The `details` are the other fields of `Misprint`. On a result, the erratum says that the statement itself is
        false as printed; on a step, that only its proof slips.
        """

        def declare(evaluate: Witness) -> Witness:
            self.misprint = Misprint(place=place, evaluate=evaluate, **details)
            return evaluate

        return declare

    def run(self, settings: Sequence[Setting]) -> Claim:
        claim = self.finding(settings).as_claim(self.id, self.says, self.role, self.extent)
        erratum = None if self.misprint is None else self.misprint.witnessed()
        return replace(claim, equations=self.equations, erratum=erratum, in_part=self.in_part or None, note=self.note)

    def finding(self, settings: Sequence[Setting]) -> Finding:
        """What the claim comes to on all of these settings."""
        if self.verdict is Verdict.ASSUMED:
            return Finding(Verdict.ASSUMED, self.scope)
        try:
            if self.verdict is None:
                return self._weakest_finding(settings)
            return self._finding_of_comparisons(settings)
        except OutOfTimeError:
            return OUT_OF_TIME

    def _weakest_finding(self, settings: Sequence[Setting]) -> Finding:
        findings: list[Finding] = [self.evaluate(setting) for setting in settings]
        verdicts = [finding.verdict for finding in findings]
        verdict = weakest(verdicts)
        if verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
            first = verdicts.index(verdict)
            return replace(findings[first], scope=findings[first].scope + _where([settings[first]]))
        scopes = _without_repeats(finding.scope for finding in findings)
        return Finding(verdict, "; ".join(scopes) + _where(settings))

    def _finding_of_comparisons(self, settings: Sequence[Setting]) -> Finding:
        count = 0
        for setting, comparison in self._comparisons(settings):
            checkpoint()
            if not comparison.holds:
                return self._failure(setting, comparison)
            count += 1
        if count == 0:
            raise InternalError(f"claim {self.id} was tried on no instance")
        scope = self.scope + _where(settings) if self.takes_instance else self.scope
        if self.verdict is Verdict.CHECKED:
            noun = "comparison" if count == 1 else "comparisons"
            return Finding(Verdict.CHECKED, f"{count:,} {noun}: {scope}")
        return Finding(Verdict.PROVED, scope)

    def _comparisons(self, settings: Sequence[Setting]) -> Iterator[tuple[Setting | None, Comparison]]:
        """Each comparison with the setting that it is about, which is None for a claim that takes none."""
        if not self.takes_instance:
            for comparison in self.evaluate():
                yield None, comparison
            return
        for setting in settings:
            for comparison in self.evaluate(setting):
                yield setting, comparison

    def _failure(self, setting: Setting | None, comparison: Comparison) -> Finding:
        where = "" if setting is None else _where([setting])
        if comparison.holds is None or not self.can_refute:
            return Finding(Verdict.UNDECIDED, f"the proof did not go through{where}", cause=Cause.OUT_OF_REACH)
        witness = dict(comparison.data)
        if setting is not None:
            witness["instance"] = setting.instance
        return Finding(Verdict.REFUTED, f"false for the witness{where}", witness)


def _where(settings: Sequence[Setting]) -> str:
    """The end of a scope, which names the instances."""
    if not settings:
        return ""
    if len(settings) == 1:
        return f", at {settings[0].label}"
    return f", at {len(settings)} instances"


def _without_repeats(sentences: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sentences))


def _equations_in(name: str) -> tuple[int, ...]:
    """
    >>> _equations_in("eq_31_33"), _equations_in("eq_9"), _equations_in("part_a")
    ((31, 32, 33), (9,), ())
    """
    numbers = [int(part) for part in name.split("_") if part.isdigit()]
    if not name.startswith("eq_") or not numbers:
        return ()
    return tuple(range(numbers[0], numbers[-1] + 1))


Declare = Callable[[Callable[..., Any]], DeclaredClaim]


@dataclass(kw_only=True)
class Statement:
    """A numbered result of the paper. `uses` names the statements that the paper's proof of it uses, and
    `needs_its_uses` says that this project's own argument needs them too. `hypotheses` are the paper's, in full and as
    corrected, and `computed` says in words what the default audit computes for it.

    The decorators take the claim's sentence, then `scope` and any other field of `DeclaredClaim`. The function's
    name is the claim's id, and a name such as `eq_31_33` gives its equations, (31) to (33).
    """

    id: str
    title: str
    says: str
    latex: str
    hypotheses: tuple[str, ...] = ()
    computed: str = ""
    uses: tuple[str, ...] = ()
    request: type[Any]
    settings: Callable[[Any], Sequence[Setting]]
    own_options: Mapping[str, Option] = field(default_factory=dict)
    export: Export | None = None
    certifies: bool = False
    needs_its_uses: bool = False
    claims: list[DeclaredClaim] = field(default_factory=list)

    def proved(self, says: str, scope: str, **details: Any) -> Declare:
        """The comparisons exhaust the scope, by the argument in proofs/. One that fails is a counterexample."""
        return self._declare(says, scope, Verdict.PROVED, details)

    def derived(self, says: str, scope: str, *, only: str | None = None, **details: Any) -> Declare:
        """The steps of a proof in symbols. One that fails leaves the claim undecided.

        It holds at every size. If the symbols cover only part of the argument, `only` names that part.
        """
        defaults = {"takes_instance": False, "extent": Extent.GENERAL, "can_refute": False}
        if only is not None:
            scope = f"only {only}; {scope}"
            defaults["in_part"] = True
        return self._declare(says, scope, Verdict.PROVED, defaults | details)

    def checked(self, says: str, scope: str, **details: Any) -> Declare:
        """The comparisons are a sample, and the verdict claims no more than them."""
        return self._declare(says, scope, Verdict.CHECKED, details)

    def decided(self, says: str, **details: Any) -> Declare:
        """The function returns its own `Finding`."""
        return self._declare(says, "", None, details)

    def assumed(self, name: str, says: str, source: str, **details: Any) -> DeclaredClaim:
        """Cited, and beyond finite computation."""
        scope = f"not computed: {source}"
        return self._add(name, says, scope, Verdict.ASSUMED, _no_comparisons, {"extent": Extent.CONDITIONAL} | details)

    def _declare(self, says: str, scope: str, verdict: Verdict | None, details: Document) -> Declare:
        def declare(evaluate: Callable[..., Any]) -> DeclaredClaim:
            return self._add(evaluate.__name__, says, scope, verdict, evaluate, details)

        return declare

    def _add(
        self, name: str, says: str, scope: str, verdict: Verdict | None, evaluate: Callable[..., Any], details: Document
    ) -> DeclaredClaim:
        defaults: Document = {"role": Role.STEP, "equations": _equations_in(name)}
        claim = DeclaredClaim(id=name, says=says, scope=scope, verdict=verdict, evaluate=evaluate, **defaults | details)
        self.claims.append(claim)
        return claim

    @property
    def is_assumed(self) -> bool:
        return any(claim.role is Role.RESULT and claim.verdict is Verdict.ASSUMED for claim in self.claims)

    @cached_property
    def command(self) -> Command:
        return Command(
            name=self.id,
            summary=f"{self.title}: {self.says}",
            request=self.request,
            run=self.audit,
            own_options=self.own_options,
            certifies=self.certifies,
            export=self.export,
        )

    def claims_for(self, request: Any) -> list[DeclaredClaim]:
        return [claim for claim in self.claims if claim.when is None or claim.when(request)]

    def audit(self, request: Any) -> Result:
        settings = self.settings(request)
        claims = tuple(claim.run(settings) for claim in self.claims_for(request))
        notes = _without_repeats(note for setting in settings for note in setting.notes())
        result = Result(id=self.id, claims=claims, notes=notes, is_statement=True)
        if len(settings) > 1:
            instances = tuple({"instance": Values(at.instance), "values": _values_in_time(at)} for at in settings)
            return replace(result, instances=instances, certify=_needs_one_instance)
        (at,) = settings
        return replace(result, instance=Values(at.instance), values=_values_in_time(at), certify=at.certificate)


def _no_comparisons(*_: Setting) -> list[Comparison]:
    return []


def _values_in_time(setting: Setting) -> Values:
    """The setting's values, or none if time runs out."""
    try:
        return Values(setting.values())
    except OutOfTimeError:
        return Values({})


def _needs_one_instance() -> None:
    raise InputError("a certificate is for one instance: name it with the statement's options, such as --dim")
