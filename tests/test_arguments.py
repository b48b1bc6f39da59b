"""The arguments of proofs/, as the report embeds them."""

import html
import re
import shutil

import pytest
from conftest import ROOT

from verify.commands import registry
from verify.render import arguments
from verify.results import Verdict

STATEMENTS = registry.names(registry.Group.STATEMENTS)
NOT_FOR_A_REFEREE = re.compile(
    r"[_^`]|--[a-z]|\]\(|\w\.(?:md|py|v|json|toml)\b|proofs/|\b(?:flint|arb|blas|numpy|sympy|python|json|checker|prover)\b",
    re.IGNORECASE,
)


def embedded():
    return "".join([*map(arguments.argument_html, STATEMENTS), arguments.appendix_html()])


def slips(page):
    """Raw marks, names of programs and files, and any code span but a verdict."""
    text = html.unescape(re.sub("<[^>]*>", "", page))
    return NOT_FOR_A_REFEREE.findall(text) + [
        name for name in re.findall("<code>(.*?)<", page) if name not in [*Verdict]
    ]


def broken_links(page):
    return set(re.findall(' href="([^"]*)"', page)) - {f"#{name}" for name in re.findall(' id="([^"]*)"', page)}


@pytest.mark.parametrize("name", STATEMENTS)
def test_every_statement_has_an_argument(name):
    assert len(arguments.argument_html(name).striptags()) > 200


def test_the_embedded_text_is_for_a_referee():
    assert slips(embedded()) == []


def test_links_work_inside_one_file():
    page = embedded()
    ids = re.findall(' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert broken_links(page) == set()
    assert set(re.findall(r"<h(\d)", page)) == {"4", "5"}


def test_the_appendix_holds_what_is_cited_and_not_owned():
    pages = re.findall('class="argument" id="argument-([^"]*)"', arguments.appendix_html())
    assert sorted(pages) == ["every_dimension", "integer_designs", "symbols"]


def test_the_scans_catch_a_bad_page_and_the_program_is_left_out(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "proofs", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.json", "formal"))
    above = "Run `samples` --bound in FLINT, as [here](prop_4_7.md#rounded-moments)."
    (tmp_path / "sec_1_1.md").write_text(f"# Title\n\n{above}\n\n## In the program\n\nSee x.py.\n")
    monkeypatch.setattr(arguments, "PROOFS", tmp_path)
    assert slips(embedded()) == ["--b", "FLINT", "samples"]
    assert broken_links(embedded()) == {"#argument-prop_4_7-rounded-moments"}
    assert arguments.argument_html("lemma_9_1") == ""


def test_the_index_lists_every_page():
    index = (ROOT / "proofs" / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "proofs").glob("*.md") if f"({page.name})" not in index] == ["README.md"]
