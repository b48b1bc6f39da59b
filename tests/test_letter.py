"""The errata as a letter in LaTeX."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

import verify
from verify.render import glyphs, latex
from verify.render.notation import as_latex
from verify.results import OUT_OF_TIME, errata_of
from verify.statements.gaps import GAPS

needs_latex = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not installed")
COMPLAINT = re.compile(r"^(?:!|Overfull|Missing character|LaTeX (?:Font )?Warning).*", re.MULTILINE)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("letter") / "errata.tex"
    results = verify.errata(path)
    return results, path.read_text(encoding="ascii")


def complaints(text, folder):
    (folder / "letter.tex").write_text(text, encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "letter.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=200, check=False)
    return COMPLAINT.findall((folder / "letter.log").read_text(encoding="latin-1"))


def with_ending(letter, text):
    return letter.replace(r"\end{document}", f"\n{text}\n\\end{{document}}")


@needs_latex
def test_the_letter_compiles_cleanly(written, tmp_path):
    assert complaints(written[1], tmp_path) == []
    assert (tmp_path / "letter.pdf").read_bytes().startswith(b"%PDF")


@needs_latex
def test_an_overfull_line_and_a_missing_glyph_would_be_caught(written, tmp_path):
    found = complaints(with_ending(written[1], rf"\char200 \par\mbox{{{'m' * 100}}}"), tmp_path)
    assert {line.split()[0] for line in found} == {"Missing", "Overfull"}


@needs_latex
def test_every_sign_and_any_text_compiles(written, tmp_path):
    signs = [*glyphs.MATHEMATICS, *map(chr, range(33, 127)), *"é字²–“"]
    lines = [as_latex(f"{sign} x{sign}y x_({sign})^{sign} x^2^3{sign}′") for sign in signs]
    assert complaints(with_ending(written[1], "\n\n".join(lines)), tmp_path) == []


def test_gaps_come_first_and_errata_are_graded_in_page_order(written):
    results, letter = written
    errata = [erratum for _, _, erratum in errata_of(results)]
    headings = re.findall(r"^\\begin\{entry\}\{(.*)\}\{(.*)\}$", letter, re.MULTILINE)
    assert [(title.replace(". Display (", ". ("), grade) for title, grade in headings] == [
        *((f"Gap {number}. {as_latex(gap.title)}", "") for number, gap in enumerate(GAPS, 1)),
        *((f"{number}. {as_latex(erratum.place)}", erratum.severity) for number, erratum in enumerate(errata, 1)),
    ]
    rows = re.findall(r"^\\textsc\{(.*?)\} & (\d+) & .* & (.*) \\\\$", letter, re.MULTILINE)
    assert sum(int(count) for _, count, _ in rows) == len(errata)
    for grade, _, numbers in rows:
        assert {errata[int(number) - 1].severity for number in numbers.split(",")} == {grade}
    for erratum in errata:
        assert erratum.failure.left.latex in letter
        assert as_latex(erratum.failure.right.value) in letter


def test_a_formula_is_displayed_only_if_it_adds_to_the_words(written):
    assert r"\formula{0<\delta<1}" not in written[1]
    assert r"0<\delta<1" in written[1].replace(" ", "")
    assert r"\formula{-2\sum" in written[1]


def test_the_letter_is_for_the_author(written):
    body = written[1].partition(r"\begin{document}")[2]
    assert re.findall(r"\\_|\\\^\{\}|U\+|--[a-z]{2,}-|\.md|python|verify|this tool|incomplete", body) == []


@needs_latex
@pytest.mark.parametrize("finished", [0, 8])
def test_after_a_timeout_the_letter_says_that_it_is_incomplete(written, finished, tmp_path):
    results = written[0]
    late = [replace(result, claims=(OUT_OF_TIME.as_claim("all", "It holds."),)) for result in results[finished:]]
    letter = latex.errata_letter([*results[:finished], *late])
    assert "This list is incomplete" in letter
    assert "no counterexample" not in letter
    assert "Count" not in letter
    assert complaints(letter, tmp_path) == []


@pytest.mark.parametrize(
    ("words", "start"),
    [("--out e.TEX", "% Errata"), ("--out e.txt --format latex", "% Errata"), ("--out e.txt", "# Errata")],
)
def test_the_name_decides_the_format_unless_one_is_given(cli, tmp_path, words, start):
    (tmp_path / words.split()[1]).write_text(f"{start} for arXiv, from an earlier run")
    finished = cli("errata", *words.split(), "--timeout", "0.001")
    text = (tmp_path / words.split()[1]).read_text(encoding="utf-8")
    assert (finished.code, text[: len(start)]) == (3, start)
    assert "incomplete" in text
    assert "incomplete" in finished.out


def test_latex_on_standard_output(cli):
    assert cli("errata", "--format", "latex", "--timeout", "0.001").out.rstrip().endswith(r"\end{document}")


def test_a_wrong_name_or_format_is_refused(cli, tmp_path):
    (tmp_path / "paper.tex").write_text(r"\documentclass{article}")
    cli("errata", "--out", "paper.tex").assert_refused("will not replace paper.tex")
    cli("errata", "--out", "e.md", "--format", "latex").assert_refused("end the name in .tex")
    cli("errata", "--out", "e.tex", "--format", "markdown").assert_refused("end the name in .md")
    with pytest.raises(verify.InputError, match="format: must be markdown or latex"):
        verify.errata(tmp_path / "e.tex", format="pdf")
    with pytest.raises(verify.InputError, match="format: give out= too"):
        verify.errata(format="latex")
