"""The errata as a page to send to the paper's author."""

from collections.abc import Sequence

from verify.render import errata_words
from verify.render.words import PAPER, SOURCE_CAVEAT
from verify.results import Erratum, Result, Role, errata_of, is_incomplete
from verify.statements import find_statement
from verify.statements.gaps import GAPS


def errata_page(results: Sequence[Result]) -> str:
    paragraphs = [f"# Errata for {PAPER}", *_summary(results), *_gaps()]
    for number, (_, _, erratum) in enumerate(errata_of(results), 1):
        paragraphs += _erratum(number, erratum)
    return "\n\n".join([*paragraphs, *_remarks(results)]) + "\n"


def _summary(results: Sequence[Result]) -> list[str]:
    warning = [f"**{errata_words.INCOMPLETE}**"] if is_incomplete(results) else []
    return [
        *warning,
        f"{errata_words.errata_count(results)}. The {len(GAPS)} gaps in the argument come first, and then the errata "
        "in page order. The values of a witness are rounded to the digits shown.",
        "\n".join(f"- **{grade}**: {meaning}." for grade, meaning in errata_words.grades()),
        SOURCE_CAVEAT,
    ]


def _gaps() -> list[str]:
    paragraphs = []
    for gap in GAPS:
        paragraphs += [
            f"## Gap: {_escaped(gap.title)}",
            _escaped(gap.text),
            f"**Remedy:** {_escaped(gap.remedy)}",
            f"**Concerns:** {errata_words.concerns(gap)}.",
        ]
    return paragraphs


def _erratum(number: int, erratum: Erratum) -> list[str]:
    failure = erratum.failure
    left, right = failure.left, failure.right
    return [
        f"## {number}. {_escaped(erratum.place)}: {erratum.severity}",
        f"**As printed:** {_escaped(erratum.printed)}",
        f"$${erratum.latex[0]}$$",
        f"**Corrected:** {_escaped(erratum.corrected)}",
        f"$${erratum.latex[1]}$$",
        f"**Effect:** {_escaped(erratum.effect)}",
        f"**Witness:** {_escaped(failure.instance)} As printed, this would hold:",
        f"$${left.latex} {failure.relation} {right.latex}$$",
        errata_words.both_sides(failure),
    ]


def _remarks(results: Sequence[Result]) -> list[str]:
    """The notes on the paper's own claims. Those on claims beyond it ask nothing of the author."""
    notes = [
        f"- {find_statement(result.id).title}: {_escaped(claim.note)}"
        for result in results
        for claim in result.claims
        if claim.note and claim.role is not Role.EXTRA
    ]
    return ["## Smaller remarks", "\n".join(notes)] if notes else []


def _escaped(text: str) -> str:
    return text.translate({ord(mark): "\\" + mark for mark in "*_|<>"})
