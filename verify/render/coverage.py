"""How far the audit reaches, in the sentences that the terminal and the report share."""

from collections.abc import Iterable, Sequence

from verify.results import Claim, Extent, FormalProof, Result, Role, Verdict

DISPLAYS = range(1, 49)
EXTENTS = {
    Extent.GENERAL: "for all sizes",
    Extent.CONDITIONAL: "given a cited result",
    Extent.INSTANCES: "at listed sizes",
}


def proved_by_extent(results: Sequence[Result]) -> dict[str, list[str]]:
    proved = [result for result in results if result.verdict is Verdict.PROVED]
    return {words: [result.id for result in proved if result.extent is extent] for extent, words in EXTENTS.items()}


def formal_claims(results: Iterable[Result]) -> list[Claim]:
    return [claim for result in results for claim in result.claims if claim.is_formal]


def _displays(results: Sequence[Result], extent: Extent) -> set[int]:
    """Those with a formal proof of this extent."""
    proved = [claim for claim in formal_claims(results) if claim.verdict is Verdict.PROVED]
    return {number for claim in proved if claim.extent is extent for number in claim.equations}


def _numbers(displays: Iterable[int]) -> str:
    return " ".join(f"({number})" for number in sorted(displays))


def display_summary(results: Sequence[Result]) -> str:
    general = _displays(results, Extent.GENERAL)
    conditional = _displays(results, Extent.CONDITIONAL) - general
    rest = set(DISPLAYS) - general - conditional
    sentence = f"{len(general)} of the {len(DISPLAYS)} displays have a formal proof for all sizes."
    if conditional:
        sentence += f" Given a cited result: {_numbers(conditional)}."
    return f"{sentence} Without a formal proof: {_numbers(rest)}." if rest else sentence


def _steps(results: Sequence[Result]) -> list[tuple[str, Claim]]:
    claims = [(result.id, claim) for result in results for claim in result.claims]
    return [(name, claim) for name, claim in claims if claim.role is Role.STEP and not claim.is_formal]


def steps_without_a_lemma(results: Sequence[Result]) -> list[tuple[str, Claim]]:
    """The steps whose displays no formal lemma of this run covers, each with the id of its statement."""
    lemmas = _displays(results, Extent.GENERAL) | _displays(results, Extent.CONDITIONAL)
    return [(name, step) for name, step in _steps(results) if not (step.equations and lemmas >= set(step.equations))]


def sampling_summary(results: Sequence[Result]) -> str:
    sampled = [step for _, step in steps_without_a_lemma(results) if step.verdict is Verdict.CHECKED]
    return f"{len(sampled)} of the {len(_steps(results))} steps of the proofs are only sampled."


def summary(results: Sequence[Result]) -> list[str]:
    """For the terminal: the steps that are only sampled, and what Coq did or was not asked to do."""
    lines = [sampling_summary(results)]
    if formal_claims(results):
        lines.append(display_summary(results))
    if count := sum(result.formal_proof is FormalProof.NOT_RECHECKED for result in results):
        lines.append(
            f"A formal proof exists for {count} of the statements, and was not rechecked in this run; "
            "--formal does that, with Coq."
        )
    return lines
