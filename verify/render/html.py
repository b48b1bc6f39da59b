"""The report: one HTML file with no scripts and nothing to fetch."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from verify import display
from verify.audit.graph import Dependencies
from verify.render import arguments, constants, coverage, formulas, graphs, notation, referee, words
from verify.results import Result, Severity, Verdict, beyond_the_paper, breakdown, errata_of, is_incomplete
from verify.statements.gaps import GAPS
from verify.version import __version__

MAIN_THEOREMS = ("thm_2_1", "thm_2_2", "thm_2_3", "thm_2_5")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verify.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "prose": notation.as_html,
        "formula": formulas.displayed,
        "equations": words.equation_numbers,
        "scope": words.scope_in_words,
        "sentence": words.as_sentence,
    }
    environment.globals |= {"words": words, "coverage": coverage, "arguments": arguments, "marks": display.MARKS}
    return environment


def report_page(
    results: Sequence[Result], dependencies: Dependencies, tables: Sequence[constants.Table], seed: int | None = None
) -> str:
    audited = referee.audited_statements(results, dependencies)
    in_paper_order = [entry.result for entry in audited.values()]
    errata = [
        {"number": number, "statement": result.id, "claim": claim.id, "erratum": erratum}
        for number, (result, claim, erratum) in enumerate(errata_of(in_paper_order), 1)
    ]
    template = _environment().get_template("report.html")
    return template.render(
        results=in_paper_order,
        audited=audited,
        statements=dependencies.statements,
        main_theorems=MAIN_THEOREMS,
        by_verdict={verdict: [r for r in in_paper_order if r.verdict is verdict] for verdict in reversed(Verdict)},
        incomplete=is_incomplete(results),
        formal=bool(coverage.formal_claims(results)),
        gaps=GAPS,
        errata=errata,
        breakdown=breakdown(erratum for _, _, erratum in errata_of(results)),
        severities=list(Severity),
        by_hand=referee.by_hand(audited),
        beyond=beyond_the_paper(in_paper_order),
        drawings={"across": graphs.draw(dependencies), "down": graphs.draw_column(dependencies)},
        tables=tables,
        seed=seed,
        version=__version__,
    )
