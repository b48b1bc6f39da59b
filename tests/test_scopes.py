"""A scope says no more than was shown, and the report learns how far a claim reaches from data, not from its words."""

import math
import re
from dataclasses import replace

import pytest

import verify
from verify import statements
from verify.audit import formal, paper
from verify.coq import sources
from verify.maths import identify
from verify.render import coverage, referee
from verify.results import Extent, Finding, Result, Role, Verdict
from verify.statements import prop_3_1, thm_2_1
from verify.statements.declaring.generic import RandomDesign

LISTED = {claim.theorem: claim for claim in sources.listed_claims()}


def statement_in_parts(*findings):
    claims = tuple(finding.as_claim(name, "") for name, finding in zip("abc", findings))
    return Result(id="s", claims=claims, is_statement=True)


def test_no_part_of_a_statement_borrows_the_scope_of_another():
    wide = Finding(Verdict.PROVED, "every law")
    narrow = Finding(Verdict.PROVED, "one law")
    assert statement_in_parts(wide, wide).scope == "every law"
    assert statement_in_parts(wide, narrow, wide).scope == "a and c: every law. b: one law"
    assert statement_in_parts(wide, narrow, Finding(Verdict.REFUTED, "a witness")).scope == "a witness"


def test_theorem_2_3_claims_every_law_for_its_first_part_only():
    first, second = verify.statement("thm_2_3", law="laplace", dim=2, order=2).scope.split(". part_b: ")
    assert "every law" in first
    assert "every law" not in second


@pytest.mark.parametrize(
    ("name", "covered"),
    [("thm_2_1", "tensors of rank ≤ r,"), ("thm_2_2", "networks of width ≤ r,"), ("prop_3_1", "of rank ≤ 2r,")],
)
def test_a_random_design_covers_what_its_statement_speaks_of(name, covered):
    assert covered in verify.statement(name, dim=3, order=3, rank=1, samples=6).scope


@pytest.mark.parametrize("claim", [thm_2_1.fewer_samples, prop_3_1.infimum_is_positive], ids=lambda claim: claim.id)
def test_a_claim_of_certificates_is_not_proved_without_them(claim, monkeypatch):
    monkeypatch.setattr(identify, "decide_generic", lambda *_: Finding(Verdict.PROVED, "by counting"))
    assert claim.run([]).verdict == "undecided"


def test_a_refutation_keeps_the_extent_of_its_argument(monkeypatch):
    cited = Finding(Verdict.REFUTED, "by a cited theorem", extent=Extent.CONDITIONAL)
    monkeypatch.setattr(identify, "decide_generic", lambda *_: cited)
    assert thm_2_1.recovers_all.run([RandomDesign(2, 7, 3, 5)]).extent == "conditional"


@pytest.mark.parametrize("options", [{}, {"bound": 5}])
@pytest.mark.parametrize(("order", "extent"), [(2, "instances"), (3, "conditional")])
def test_sample_counts_are_conditional_where_the_cited_theorem_speaks(order, extent, options):
    result = verify.run_command("samples", dim=5, order=order, rank=2, **options)
    assert (result.verdict, result.extent, bool(result.rests_on)) == ("proved", extent, extent == "conditional")


def hypotheses_left_unsaid(listed, statement):
    """Those of a Coq statement that a reader of its sentence and its scope would not learn of."""
    words = {
        r"nondegenerate m \w+ ->": "m_0 = 1",
        r"symmetric_tensor \w+ ->": "symmetric",
        r"0 <= gain ->": "not negative",
    }
    told = f"{listed.says} {listed.scope}"
    return [word for pattern, word in words.items() if re.search(pattern, statement) and word not in told]


def test_a_formal_scope_names_the_hypotheses_of_its_theorem():
    modules = sources.modules()
    written = modules["Theorems"].theorems | modules["Displays"].theorems
    assert [name for name, listed in LISTED.items() if hypotheses_left_unsaid(listed, written[name])] == []
    overstated = replace(LISTED["display_34"], scope="every d and ℓ")
    assert hypotheses_left_unsaid(overstated, written["display_34"]) == ["m_0 = 1", "symmetric"]


@pytest.mark.parametrize("theorem", ["proposition_2_4", "theorem_2_5"])
def test_the_packing_theorems_name_the_first_dimension_that_has_a_rank(theorem):
    assert "INR r <= (INR d / (400 * ln (INR d))) ^ 50" in sources.modules()["Theorems"].theorems[theorem]
    first = next(dim for dim in range(2, 10**4) if dim >= 400 * math.log(dim))
    assert f"d ≥ {first:,}" in LISTED[theorem].scope


def test_the_displays_that_take_a_cited_bound_are_not_counted_as_general():
    proof = Finding(Verdict.PROVED, "")
    claims = [
        replace(proof.as_claim(name, "", listed.role, listed.extent), equations=listed.equations, theorem=name)
        for name, listed in LISTED.items()
    ]
    summary = coverage.display_summary([Result(id="s", claims=tuple(claims))])
    assert summary.endswith("Given a cited result: (10) (11) (19) (20).")


def test_a_verdict_of_coq_says_what_is_left_to_prose():
    assert LISTED["lemma_4_5"].full_scope.endswith("; left to prose: taking logarithms")
    assert [name for name, listed in LISTED.items() if "left to prose" in listed.scope] == []


def test_a_scope_begins_with_only_exactly_when_the_proof_is_in_part():
    claims = [claim for statement in statements.all_statements() for claim in statement.claims]
    assert [claim.id for claim in claims if claim.in_part != claim.scope.startswith("only ")] == []
    assert verify.statement("lemma_4_3").claim("triangle_inequality").to_json()["in_part"] is True


def audited(result):
    return referee.Audited(result=result, claims=list(result.claims), theorems=[], cited=[])


def test_the_report_finds_partial_steps_whatever_their_scopes_say():
    def step(name, scope, **fields):
        return replace(Finding(Verdict.PROVED, scope).as_claim(name, "", Role.STEP), **fields)

    claims = (
        Finding(Verdict.PROVED, "all").as_claim("result", ""),
        step("whole", "only positive numbers occur"),
        step("part", "the algebra", in_part=True),
        step("cited", "from a theorem", extent=Extent.CONDITIONAL),
    )
    by_hand = referee.by_hand({"s": audited(Result(id="s", claims=claims))})
    assert [claim.id for claim in by_hand.partly_proved_steps["s"]] == ["part", "cited"]


def test_the_report_drops_only_the_notes_that_it_words_itself():
    own = "A formal proof of this would be long."
    result = Result(id="thm_2_1", claims=(Finding(Verdict.PROVED, "all").as_claim("result", ""),), notes=(own,))
    result = paper.dependencies().annotate(formal.joined(result, None), {})
    assert len(result.notes) == 3
    assert audited(result).remarks == [own]
