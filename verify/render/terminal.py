"""Results for a reader at a terminal. Colour and progress bars appear on a terminal only."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from verify.display import MARKS, brief, first_few, printable, shortened, show
from verify.render import coverage, errata_words
from verify.render.words import BEYOND_THE_PAPER, SOURCE_CAVEAT, what_was_drawn
from verify.results import (
    Claim,
    Document,
    Erratum,
    FormalProof,
    Result,
    Role,
    Severity,
    Verdict,
    beyond_the_paper,
    errata_of,
    is_incomplete,
    tally,
)
from verify.statements import find_statement
from verify.statements.declaring import dimension_table
from verify.statements.gaps import GAPS

COLOURS = {"proved": "green", "checked": "cyan", "assumed": "blue", "undecided": "yellow", "refuted": "bold red"}
# A table of instances is wide, and these values add little to the others.
_LEFT_OUT_OF_TABLES = ("sharp_upper", "paper_base", "sharp_over_dimension_free")


class Screen:
    """Collects the output, so that nothing is printed before all of it is ready."""

    def __init__(self) -> None:
        width = None if sys.stdout and sys.stdout.isatty() else 120
        self._console = Console(width=width, markup=False, highlight=False, emoji=False)
        self._parts: list[Any] = []

    def line(self, *parts: str | Text | tuple[str, str]) -> None:
        self._parts.append(Text.assemble(*parts))

    def heading(self, text: str) -> None:
        self.line()
        self.line((text, "bold"))

    def table(self, rows: Iterable[Sequence[str | Text]], header: Sequence[str] = (), *, fixed: int = 1) -> None:
        """The first `fixed` columns are never wrapped."""
        rows = list(rows)
        if not rows:
            return
        table = Table(box=None, show_header=bool(header), header_style="dim", padding=(0, 0, 0, 2))
        for index in range(len(rows[0])):
            if header:
                # A number is never split over two lines, where it would read as another.
                unbroken = [*header[index].split(), *(str(row[index]) for row in rows)]
                table.add_column(header[index], no_wrap=index < fixed, overflow="fold", width=max(map(len, unbroken)))
            else:
                table.add_column("", no_wrap=index < fixed, overflow="fold")
        for row in rows:
            table.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
        self._parts.append(table)

    def text(self) -> str:
        with self._console.capture() as captured:
            for part in self._parts:
                self._console.print(part, crop=False)
        return "\n".join(line.rstrip() for line in captured.get().splitlines())


def badge(verdict: Verdict) -> Text:
    return Text(f"{MARKS[verdict]} {verdict}", COLOURS[verdict])


def _pairs(values: Mapping[str, Any]) -> Iterable[tuple[str, str]]:
    """A list of records or of rows takes a line for each."""
    for key, value in values.items():
        if key == "orthonormal":
            yield from ((f"P_{degree}", formula) for degree, formula in enumerate(value))
        elif isinstance(value, list) and value and isinstance(value[0], list | Mapping):
            first, *others = first_few(value)
            yield key, show(first)
            yield from (("", show(entry)) for entry in others)
        else:
            yield key, show(value)


def _add_instances(screen: Screen, instances: Sequence[Mapping[str, Any]]) -> None:
    def scalars(values: Mapping[str, Any]) -> dict[str, str]:
        return {key: brief(value) for key, value in values.items() if not isinstance(value, list | Mapping)}

    rows = [scalars(entry["instance"]) | scalars(entry["values"]) for entry in instances]
    keys = list(dict.fromkeys(key for row in rows for key in row if key not in _LEFT_OUT_OF_TABLES))
    header = [key.replace("_", " ") for key in keys]
    screen.table(([row.get(key, "") for key in keys] for row in rows), header)


def _claim_row(claim: Claim, *, of_the_paper: bool) -> tuple[Text, str, Text]:
    text = Text(printable(claim.says))
    if of_the_paper and claim.role is Role.EXTRA:
        text.append(f" [{BEYOND_THE_PAPER}]", "magenta")
    if not claim.printed_form:
        text.append("\n" + printable(claim.scope), "dim")
    if claim.statement:
        text.append(f"\nin Coq: {printable(claim.statement)}", "dim")
        text.append(f"\naxioms: {printable(', '.join(claim.axioms or ['none']))}", "dim")
    if claim.erratum:
        printed = "" if claim.printed_form else f"\nprinted: {claim.erratum.printed}"
        text.append(f"{printed}\ncorrected ({claim.erratum.severity}): {claim.erratum.corrected}", "yellow")
    if claim.note:
        text.append(f"\nnote: {claim.note}", "dim")
    return badge(claim.verdict), claim.id, text


def _remarks(result: Result, all_steps: bool) -> list[tuple[str, str]]:
    remarks = [] if all_steps else [("steps", f"{line} (--verbose shows them)") for line in result.step_summary()]
    # Where the verdict stands alone, a note says that only the paper's proof needs these.
    if result.rests_on and not result.stands_alone:
        remarks.append(("rests on", ", ".join(result.rests_on)))
    if result.affected_by and not result.stands_alone:
        remarks.append(("affected by", ", ".join(result.affected_by)))
    remarks += [("note", note) for note in result.notes]
    if result.formal_proof is FormalProof.NOT_RECHECKED:
        remarks.append(("to recheck", "add --formal, which needs Coq"))
    return remarks


def _witness(erratum: Erratum) -> str:
    failure = erratum.failure
    return f"{failure.instance} As printed, {failure.text} would hold. {errata_words.both_sides(failure)}"


def _add_result(screen: Screen, result: Result, all_steps: bool) -> None:
    screen.line((result.id, "bold"), "  ", badge(result.verdict), "  ", printable(result.scope))
    described = {"read": result.instance["input"]} if result.instance.get("input") else {}
    if described or result.values or result.instances:
        screen.line()
    screen.table(_pairs(described | dict(result.values)))
    if dimension_table.is_table(result):
        screen.line("  ", printable(dimension_table.title(result)))
        screen.table(dimension_table.rows(result), dimension_table.HEADINGS)
    else:
        _add_instances(screen, result.instances)
    claims = result.claims if all_steps else result.claims_to_show()
    if claims:
        screen.line()
        screen.table((_claim_row(claim, of_the_paper=result.is_statement) for claim in claims), fixed=2)
    for claim in result.claims:
        if claim.printed_form and claim.erratum:
            screen.heading(f"Witness against {claim.id}, as printed")
            screen.table([[_witness(claim.erratum)]], fixed=0)
        elif claim.witness and not set(claim.witness) <= set(result.values):
            screen.heading(f"Witness against {claim.id}")
            screen.table(_pairs(claim.witness))
    if remarks := _remarks(result, all_steps):
        screen.line()
        screen.table(remarks)


def one_result(result: Result, *, all_steps: bool) -> str:
    screen = Screen()
    _add_result(screen, result, all_steps)
    return screen.text()


def whole_audit(results: Sequence[Result]) -> str:
    screen = Screen()
    rows = [(r.id, badge(r.verdict), r.scope + _affected(r) + _slips(r)) for r in results]
    screen.table(rows, fixed=2)
    screen.heading("Gaps in the paper's argument")
    screen.table(([gap.title] for gap in GAPS), fixed=0)
    _add_errata_by_grade(screen, results)
    screen.heading("Assumed, and the statements whose proofs in the paper use each")
    assumed = [r.id for r in results if r.verdict is Verdict.ASSUMED]
    screen.table((name, ", ".join(r.id for r in results if name in r.rests_on) or "nothing") for name in assumed)
    screen.heading(f"Beyond the paper ({BEYOND_THE_PAPER})")
    screen.table(((r.id, badge(claim.verdict), claim.says) for r, claim in beyond_the_paper(results)), fixed=2)
    _add_formal_gaps(screen, results)
    screen.heading("Proved")
    proved = coverage.proved_by_extent(results)
    screen.table((f"{len(names)} {words}", ", ".join(names)) for words, names in proved.items())
    screen.line()
    for line in coverage.summary(results):
        screen.line(line)
    screen.line(f"{len(results)} statements: {tally(results)}. Each verdict covers its scope only.")
    return screen.text()


def _add_errata_by_grade(screen: Screen, results: Sequence[Result]) -> None:
    screen.heading(f"{errata_words.errata_count(results)} (python -m verify errata)")
    errata = [erratum for _, _, erratum in errata_of(results)]
    places = {grade: [erratum.place for erratum in errata if erratum.severity is grade] for grade in Severity}
    screen.table((grade, "; ".join(listed)) for grade, listed in places.items() if listed)
    _warn_if_incomplete(screen, results)


def _warn_if_incomplete(screen: Screen, results: Sequence[Result]) -> None:
    if is_incomplete(results):
        screen.line((errata_words.INCOMPLETE, "bold yellow"))


def _add_formal_gaps(screen: Screen, results: Sequence[Result]) -> None:
    """Each reason once, since one file that fails can leave every theorem open."""
    theorems: dict[str, list[str]] = {}
    for claim in (claim for result in results for claim in result.formal_gaps):
        theorems.setdefault(claim.scope, []).append(claim.id)
    if theorems:
        screen.heading("Not accepted by Coq")
        screen.table(((shortened(", ".join(names), 40), reason) for reason, names in theorems.items()))


def formal_proofs(results: Sequence[Result], *, verbose: bool) -> str:
    screen = Screen()
    if verbose:
        for result in results:
            _add_result(screen, result, all_steps=True)
            screen.line()
    else:
        screen.table(((r.id, badge(r.verdict), r.extent, r.scope) for r in results), fixed=3)
    _add_formal_gaps(screen, results)
    claims = coverage.formal_claims(results)
    proved = [claim for claim in claims if claim.verdict is Verdict.PROVED]
    if axioms := Counter(axiom for claim in proved for axiom in claim.axioms or ()):
        screen.heading("Axioms, and how many theorems use each")
        screen.table((axiom, str(count)) for axiom, count in sorted(axioms.items()))
    screen.line()
    screen.line(coverage.display_summary(results))
    screen.line(f"{len(claims)} theorems: {tally(claims)}. Each scope says what is left to prose.")
    return screen.text()


def _affected(result: Result) -> str:
    return f" [the paper's proof is affected by {', '.join(result.affected_by)}]" if result.affected_by else ""


def _slips(result: Result) -> str:
    steps = ", ".join(step.id for step in result.misprinted_steps)
    return f" [steps refuted as printed: {steps}]" if steps else ""


def errata_list(results: Sequence[Result]) -> str:
    screen = Screen()
    _warn_if_incomplete(screen, results)
    screen.line((errata_words.errata_count(results), "bold"))
    screen.table(errata_words.grades())
    screen.line()
    screen.line(SOURCE_CAVEAT)
    for gap in GAPS:
        screen.heading(f"Gap: {gap.title}")
        screen.table([("gap", gap.text), ("remedy", gap.remedy), ("concerns", errata_words.concerns(gap))])
    for number, (_, _, erratum) in enumerate(errata_of(results), 1):
        screen.heading(f"{number}. {erratum.place}: {erratum.severity}")
        fields = erratum.printed, erratum.corrected, erratum.effect, _witness(erratum)
        screen.table(zip(("printed", "corrected", "effect", "witness"), fields))
    return screen.text()


def explanation(result: Result) -> str:
    screen = Screen()
    about = result.values
    statement = find_statement(result.id)
    screen.line((f"{about['title']}: ", "bold"), about["says"])
    screen.line()
    hypotheses = [("hypothesis", hypothesis) for hypothesis in statement.hypotheses]
    gaps = [("gap", gap.title) for gap in GAPS if result.id in gap.statements]
    screen.table([*hypotheses, ("computed", statement.computed), *gaps])
    screen.line()
    lists = {
        "uses": "uses",
        "ancestors": "in all, depends on",
        "would_fall": "would fall with it",
        "options": "options",
    }
    screen.table((label, ", ".join(about[key]) or "nothing") for key, label in lists.items())
    screen.line()
    _add_result(screen, replace(result, values={}, instances=()), all_steps=True)
    return screen.text()


def file_by_file(results: Sequence[Result], passed: str) -> str:
    """Case files or certificates, with what each showed or why it failed."""
    screen = Screen()
    for result in results:
        mark = Text("FAILED", "bold red") if result.problems else Text(passed, "green")
        if result.is_unfinished_check:
            mark = Text("undecided", "yellow")
        screen.line(mark, "  ", printable(result.file or ""))
        for sentence in result.problems or [f"{result.verdict}: {result.scope}"]:
            screen.table([("", sentence)])
    successes = sum(not result.problems for result in results)
    unfinished = sum(result.is_unfinished_check for result in results)
    counts = f"{successes} {passed}, {len(results) - successes - unfinished} failed"
    screen.line(f"{counts}, {unfinished} undecided" if unfinished else counts)
    return screen.text()


def statement_list(statements: Sequence[Document]) -> str:
    screen = Screen()
    screen.table((statement["id"], statement["says"]) for statement in statements)
    return screen.text()


def sweep_table(result: Result, out: str) -> str:
    screen = Screen()
    cells = result.values["cells"]
    screen.line((f"sweep {what_was_drawn(result.instance)}", "bold"))
    screen.line(result.scope, printable(f", in {out}"))
    screen.line()
    screen.table(([str(count) for count in cell.values()] for cell in cells), list(cells[0]) if cells else [])
    return screen.text()
