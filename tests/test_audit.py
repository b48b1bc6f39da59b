import dataclasses
import re

import pytest
from conftest import ROOT

import verify
from verify import statements
from verify.audit.graph import Dependencies
from verify.errors import InternalError
from verify.results import errata_of
from verify.statements.declaring.claims import compare

STATEMENTS = """sec_1_1 thm_2_1 thm_2_2 thm_2_3 prop_2_4 thm_2_5 prop_3_1 def_4_2 lemma_4_3 thm_4_4 lemma_4_5 thm_4_6
prop_4_7 remark_4_8 prop_5_1 prop_5_2 lemma_5_3 lemma_6_1 prop_8_1"""


@pytest.fixture(scope="module")
def audit():
    return {result.id: result for result in verify.audit_paper()}


def test_all_statements_are_audited_in_dependency_order(audit):
    assert [statement["id"] for statement in verify.list_statements()] == STATEMENTS.split()
    order = list(audit)
    assert all(order.index(used) < order.index(s["id"]) for s in verify.list_statements() for used in s["uses"])
    assert {name for name, result in audit.items() if result.verdict == "assumed"} == {"thm_4_4", "thm_4_6", "prop_5_2"}
    assert set(audit["thm_2_1"].rests_on) == {"thm_4_4", "thm_4_6", "prop_5_2"}
    assert {claim.verdict for result in audit.values() for claim in result.claims} == {"proved", "checked", "assumed"}


def test_every_numbered_display_is_in_a_claim(audit):
    assert {n for result in audit.values() for claim in result.claims for n in claim.equations} == set(range(1, 49))


def test_every_proved_statement_has_a_page(audit):
    index = (ROOT / "proofs" / "README.md").read_text(encoding="utf-8")
    assert [name for name, result in audit.items() if result.verdict == "proved" and f"`{name}`" not in index] == []


def test_as_printed_fails_and_as_corrected_passes(cli):
    printed = cli("all", "--as-printed", "--json")
    assert (cli().code, printed.code) == (0, 1)
    refuted = {result["id"] for result in printed.results if result["verdict"] == "refuted"}
    assert refuted == {"thm_2_2", "thm_2_5", "prop_3_1", "prop_5_1", "lemma_6_1", "prop_8_1"}


def test_a_broken_lemma_is_in_the_affected_by_of_all_that_depend_on_it(monkeypatch):
    check = statements.find_statement("lemma_5_3").claims[0]
    monkeypatch.setattr(check, "evaluate", lambda at: [compare(False)])
    results = {result.id: result for result in verify.audit_paper()}
    assert results["lemma_5_3"].verdict == "refuted"
    assert {name for name, r in results.items() if "lemma_5_3" in r.affected_by} == {
        "prop_4_7",
        "prop_3_1",
        "thm_2_1",
        "thm_2_2",
    }


def test_a_refuted_extra_claim_fails_the_run_but_not_the_statement(monkeypatch):
    (sharp,) = (claim for claim in statements.find_statement("prop_4_7").claims if claim.id == "sharp")
    monkeypatch.setattr(sharp, "evaluate", lambda at: [compare(False)])
    result = verify.prop_4_7(dim=2)
    assert (result.verdict, verify.exit_code([result])) == ("proved", 1)


def test_a_cycle_or_an_unknown_name_is_reported():
    first, second = map(statements.find_statement, ("prop_5_1", "lemma_5_3"))
    with pytest.raises(InternalError, match="prop_5_1 → lemma_5_3 → prop_5_1"):
        Dependencies([dataclasses.replace(first, uses=("lemma_5_3",)), second])
    with pytest.raises(InternalError, match="lemma_5_3 uses prop_5_1, which is no statement"):
        Dependencies([second])


def test_graph_and_explain(cli):
    assert "prop_4_7 -> prop_3_1;" in cli("graph", "--format", "dot").out
    assert "prop_8_1" not in cli("graph", "prop_4_7").out
    assert cli("explain", "lemma_6_1", "--json").result["values"]["would_fall"] == ["prop_2_4", "thm_2_5"]
    assert "would fall with it" in cli("explain", "lemma_6_1").out
    cli("explain", "lemma_6").assert_refused("lemma_6_1")


def test_errata_as_markdown(cli, tmp_path, audit):
    assert cli("errata", "--out", "e.md").code == 0
    page = (tmp_path / "e.md").read_text(encoding="utf-8")
    assert len(re.findall(r"^## \d+\.", page, re.MULTILINE)) == len(errata_of(audit.values())) == 17
    assert "The left side, 5.76, is below the right side, 5.784." in page
