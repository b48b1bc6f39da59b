"""The errata as a letter in LaTeX, to attach to a review."""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from verify import statements
from verify.render import words
from verify.render.notation import as_latex, parse
from verify.results import Erratum, Result, Role, Severity, Verdict, breakdown, errata_of, in_words, is_incomplete
from verify.statements.gaps import GAPS


class Latex(str):
    """This project's own LaTeX. Whatever else the template prints is a sentence, and is escaped."""


def _printed(value: object) -> str:
    return value if isinstance(value, Latex) else as_latex(str(value))


def _title(name: str) -> str:
    return statements.find_statement(name).title


def _heading(place: str) -> str:
    return f"Display {place}" if place.startswith("(") else place


def _bare(latex: str) -> str:
    """Without what changes only its looks."""
    latex = re.sub(r"\\(?:cdot|allowbreak|text|quad)\b|\\[(), ]|[\s{}:]", "", latex)
    return latex.replace(r"^\prime", "'").replace(r"\cdots", r"\dots")


def _adds_to(formula: str, sentence: str) -> bool:
    """Whether a formula is worth its own line: not if the sentence holds it, or is a formula itself."""
    has_words = any(isinstance(part, str) and re.search("[a-z]{4}|[a-z]+ [a-z]", part) for part in parse(sentence))
    return has_words and _bare(formula) not in _bare(as_latex(sentence))


def _entries_by_grade(errata: Sequence[Erratum]) -> dict[Severity, list[int]]:
    """The numbers of the entries of each grade."""
    return {
        severity: [number for number, erratum in enumerate(errata, 1) if erratum.severity is severity]
        for severity in Severity
    }


def _remarks(results: Sequence[Result]) -> list[tuple[str, str]]:
    """The notes on the paper itself. Those on claims beyond the paper ask nothing of the author."""
    return [
        (_title(result.id), claim.note)
        for result in results
        for claim in result.claims
        if claim.note and claim.role is not Role.EXTRA
    ]


def errata_letter(results: Sequence[Result]) -> str:
    environment = Environment(
        loader=PackageLoader("verify.render"),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        finalize=_printed,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"latex": Latex, "titled": _title, "heading": _heading, "in_words": in_words}
    environment.tests["adding_to"] = _adds_to
    errata = [erratum for _, _, erratum in errata_of(results)]
    return environment.get_template("errata.tex").render(
        paper=words.PAPER,
        gaps=GAPS,
        errata=errata,
        breakdown=breakdown(errata),
        by_grade=_entries_by_grade(errata),
        remarks=_remarks(results),
        incomplete=is_incomplete(results),
        refuted=[result.id for result in results if result.verdict is Verdict.REFUTED],
    )
