"""The errata as a page to send to the paper's author."""

from collections.abc import Sequence

from verify.display import show
from verify.render.words import PAPER, SOURCE_CAVEAT
from verify.results import Result, errata_of


def errata_page(results: Sequence[Result]) -> str:
    lines = [f"# Errata for {PAPER}", "", SOURCE_CAVEAT]
    for number, (result, _, erratum) in enumerate(errata_of(results), 1):
        lines += ["", f"## {number}. {erratum.place}"]
        lines += ["", f"**As printed:** {_escaped(erratum.printed)}", "", f"$${erratum.latex[0]}$$"]
        lines += ["", f"**Corrected:** {_escaped(erratum.corrected)}", "", f"$${erratum.latex[1]}$$"]
        lines += ["", f"**Effect:** {_escaped(erratum.effect)}", "", "**Witness:**", ""]
        lines += [f"- {key.replace('_', ' ')}: `{show(value)}`" for key, value in erratum.witness.items()]
        lines += ["", f"To reproduce: `python -m verify {result.id} --as-printed`"]
    notes = [f"- `{r.id}`, `{claim.id}`: {_escaped(claim.note)}" for r in results for claim in r.claims if claim.note]
    return "\n".join([*lines, "", "## Smaller remarks", "", *notes, ""])


def _escaped(text: str) -> str:
    return text.translate({ord(mark): "\\" + mark for mark in "*_|<>"})
