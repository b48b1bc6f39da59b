"""The report: one HTML file with no scripts and nothing to fetch."""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markupsafe import Markup

from verify import display
from verify.audit.graph import Dependencies
from verify.render import coverage, graphs, words
from verify.results import Result, Verdict, beyond_the_paper, errata_of
from verify.version import __version__


def _typeset(latex: str) -> Markup:
    """latex2mathml escapes nothing, so it gets this project's own formulas only. Long ones break at wide spaces."""
    parts = re.split(r"\\q?quad", latex.replace(r"\text{if}\quad", r"\text{if}\ "))
    return Markup(" ".join(convert(r"\displaystyle " + part.replace("^*", r"^\ast ")) for part in parts))


def report_page(results: Sequence[Result], dependencies: Dependencies, plots: Sequence[str]) -> str:
    environment = Environment(
        loader=PackageLoader("verify.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"typeset": _typeset, "show": display.show, "equations": words.equation_numbers}
    by_id = {result.id: result for result in results}
    in_paper_order = [by_id[name] for name in dependencies.statements]
    return environment.get_template("report.html").render(
        results=in_paper_order,
        by_id=by_id,
        by_verdict={verdict: [r for r in in_paper_order if r.verdict is verdict] for verdict in reversed(Verdict)},
        errata=errata_of(in_paper_order),
        beyond=beyond_the_paper(in_paper_order),
        statements=dependencies.statements,
        drawing=graphs.draw(dependencies),
        node=(graphs.NODE_WIDTH, graphs.NODE_HEIGHT),
        plots=list(map(Markup, plots)),
        words=words,
        coverage=coverage,
        marks=display.MARKS,
        version=__version__,
    )
