"""What the terminal and the Markdown page both say about the errata."""

from collections.abc import Sequence

from verify.results import Failure, Result, Severity, breakdown, errata_of, in_words, is_incomplete
from verify.statements import find_statement
from verify.statements.gaps import Gap

INCOMPLETE = "This list is incomplete: part of the audit ran out of time or failed, so errata may be missing."
_NEGATIONS = {"=": "is not equal to", ">": "is not above", r"\le": "is above", r"\ge": "is below"}


def errata_count(results: Sequence[Result]) -> str:
    """Such as "17 errata: 3 errors, 8 typos and 6 edge cases". An unfinished run gives only a lower bound."""
    errata = [erratum for _, _, erratum in errata_of(results)]
    if not errata:
        return "No erratum was reached" if is_incomplete(results) else "No errata"
    count = f"{len(errata)} {'erratum' if len(errata) == 1 else 'errata'}: {breakdown(errata)}"
    return f"At least {count}" if is_incomplete(results) else count


def grades() -> list[tuple[str, str]]:
    return [(grade, grade.meaning) for grade in Severity]


def both_sides(failure: Failure) -> str:
    return f"The left side, {failure.left.value}, {_NEGATIONS[failure.relation]} the right side, {failure.right.value}."


def concerns(gap: Gap) -> str:
    return in_words([find_statement(name).title for name in gap.statements])
