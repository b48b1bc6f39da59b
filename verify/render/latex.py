"""The errata as a letter in LaTeX, to attach to a review."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from verify import statements
from verify.render import words
from verify.render.notation import as_latex
from verify.results import Erratum, Result, Role, Severity, Verdict, errata_of, is_incomplete
from verify.statements.gaps import GAPS


class Latex(str):
    """This project's own LaTeX. Whatever else the template prints is a sentence, and is escaped."""


def _printed(value: object) -> str:
    return value if isinstance(value, Latex) else as_latex(str(value))


def _title(name: str) -> str:
    return statements.find_statement(name).title


def _breakdown(errata: Sequence[Erratum]) -> dict[Severity, list[int]]:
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
    environment.filters |= {"latex": Latex, "titled": _title}
    errata = [erratum for _, _, erratum in errata_of(results)]
    return environment.get_template("errata.tex").render(
        paper=words.PAPER,
        gaps=GAPS,
        errata=errata,
        breakdown=_breakdown(errata),
        Severity=Severity,
        remarks=_remarks(results),
        incomplete=is_incomplete(results),
        refuted=[result.id for result in results if result.verdict is Verdict.REFUTED],
    )
