"""What the audit says to a referee: grades, witnesses, gaps, and the paper taken as printed."""

import math
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from flint import arb, fmpq
from scipy import stats

import verify
from verify import statements
from verify.errors import InternalError
from verify.render import machine, markdown, terminal
from verify.results import OUT_OF_TIME, Role, errata_of, is_incomplete
from verify.runtime.jobs import unfinished
from verify.statements.declaring.errata import Counterexample, decimals
from verify.statements.gaps import GAPS

GAMMA = stats.gamma(0.5).pdf
# In page order, with both sides of each witness from closed forms.
ERRATA = [
    ("Section 1, the log-concave laws", "edge case", GAMMA(2) ** 2, GAMMA(1) * GAMMA(3)),
    ("(4)", "typo", 4, 2),
    ("Theorem 2.2, the number of samples", "edge case", 2, 1),
    ("Theorem 2.2", "typo", 2, 1),
    ("Theorem 2.5", "edge case", 1 / 2, 1),
    ("Proposition 3.1", "typo", 0, 1),
    ("(21)", "typo", 18 / 2 - 8, 2),
    # A normal law has D_0 = 1, D_1 = σ² and D_2 = 2σ⁶.
    ("The sentence after (21)", "edge case", 2, 1 / (2 / 2**6)),
    ("Proposition 5.1", "typo", 0, 0),
    ("Lemma 6.1", "edge case", math.e**2, 2),
    ("Lemma 6.1, the tail bound", "edge case", 1, math.exp(-1 / 48)),
    ("(37), middle line", "typo", 2 + 2 / 9, 2 + 4 / 9),
    ("(40)", "error", 2 - 2 / 9, 2 + 1 / 9),
    ("(41)", "error", 6 - 30 / 125, 6 - 27 / 125),
    ("The display after (41)", "typo", 2, 2 - 3 * 1000**-1.01),
    ("Proposition 8.1", "typo", 1, 0),
    ("Section 8.2, the expansions of T(λ)", "error", 1, 1 / 2),
]
# Flags, files, programs, and identifiers: two words joined by an underscore, or the id of a statement or a display.
OURS = re.compile(
    r"--[a-z]|\.(md|py|toml|v|json)\b|proofs/|`|\b(python|verify|coq|sympy|flint|this tool|this program)\b"
    r"|\b[a-z]{3,}_[a-z]{2,}|\b(thm|prop|lemma|sec|def|remark|eq)_[0-9]",
    re.IGNORECASE,
)


@pytest.fixture(scope="module")
def audit():
    return verify.errata()


def result_of(audit, name):
    return next(result for result in audit if result.id == name)


def unwrapped(text):
    return " ".join(text.split())


def test_the_errata_are_graded_and_in_page_order_with_both_sides(audit):
    found = [erratum for _, _, erratum in errata_of(reversed(audit))]
    assert [(erratum.place, erratum.severity) for erratum in found] == [row[:2] for row in ERRATA]
    for erratum, (_, _, left, right) in zip(found, ERRATA):
        shown = erratum.failure.left.value, erratum.failure.right.value
        assert tuple(map(float, shown)) == pytest.approx((left, right), rel=1e-4), erratum.place
        assert (shown[0] == shown[1]) == (left == right)


def test_close_sides_get_the_digits_that_part_them():
    assert decimals(fmpq(1, 3), fmpq(1, 3) + fmpq(1, 10**9)) == ("0.333333333", "0.333333334")
    assert decimals(fmpq(1000), fmpq(1000)) == ("1000", "1000")


@pytest.mark.parametrize(
    "witness",
    [
        Counterexample("", ("", 1), "=", ("", 1), {}, text=""),
        Counterexample("", ("", 1), r"\le", ("", 1), {}, text=""),
        Counterexample("", ("", 1), r"\ge", ("", 1), {}, text=""),
        Counterexample("", ("", 2), ">", ("", 1), {}, text=""),
        Counterexample("", ("", arb(1, 0.5)), "=", ("", fmpq(5, 4)), {}, text=""),
        Counterexample("", ("", 2), "=", ("", 1), {}, text="", premise=False),
    ],
)
def test_a_witness_that_does_not_refute_is_an_error(witness):
    (claim,) = (claim for claim in statements.find_statement("prop_2_4").claims if claim.id == "eq_41")
    broken = replace(claim, misprint=replace(claim.misprint, evaluate=lambda: witness))
    with pytest.raises(InternalError, match="does not refute"):
        broken.run([])


@pytest.mark.parametrize(
    ("name", "verdict", "steps"),
    [
        ("prop_2_4", "checked", ["eq_37", "eq_40", "eq_41", "distance_is_at_least_one"]),
        ("thm_2_3", "proved", ["finite_rank"]),
        ("sec_1_1", "proved", ["eq_4", "gamma_is_log_concave"]),
    ],
)
def test_a_step_that_slips_fails_the_run_and_not_the_statement(audit, name, verdict, steps):
    corrected = result_of(audit, name)
    printed = corrected.as_printed()
    assert (printed.verdict, verify.exit_code([printed]), verify.exit_code([corrected])) == (verdict, 1, 0)
    tests = ElementTree.fromstring(machine.junit([printed])).iter("testcase")
    assert [test.get("name") for test in tests if test.find("failure") is not None] == steps


def test_what_is_refuted_is_the_printed_form(cli):
    finished = cli("prop_2_4", "--as-printed", "--dim", "24")
    (line,) = (line for line in finished.out.splitlines() if "refuted" in line and "eq_41" in line)
    assert "would hold. The left side, 5.76, is below the right side, 5.784." in unwrapped(finished.out)
    assert (finished.code, "2k − 3k²" in line, "4k²" in line) == (1, True, False)


def test_a_step_that_fails_as_corrected_still_counts_as_printed(audit):
    result = result_of(audit, "prop_2_4")
    open_step = replace(OUT_OF_TIME.as_claim("eq_41", "", Role.STEP), erratum=result.claim("eq_41").erratum)
    assert replace(result, claims=(*result.claims, open_step)).as_printed().verdict == "undecided"


def test_a_case_that_expects_a_sound_statement_to_be_refuted_is_told_what_to_write(cli, tmp_path):
    (tmp_path / "old.toml").write_text('command = "sec_1_1"\nas-printed = true\nexpect = "refuted"\n')
    finished = cli("run", "old.toml")
    assert finished.code == 1
    assert 'write expect = "proved", and give eq_4' in unwrapped(finished.out)


def sentences(audit):
    for statement in statements.all_statements():
        yield from (statement.says, statement.computed, *statement.hypotheses)
    for gap in GAPS:
        yield from (gap.title, gap.text, gap.remedy)
    for result in audit:
        yield from result.notes
        for claim in result.claims:
            yield from (claim.says, claim.scope, claim.note or "")
    for _, _, erratum in errata_of(audit):
        yield from (erratum.place, erratum.printed, erratum.corrected, erratum.effect)
        yield from (erratum.failure.instance, erratum.failure.text)


def test_no_sentence_speaks_of_this_program(audit):
    printed = [result.as_printed() for result in audit]
    texts = [*sentences(audit), *sentences(printed), markdown.errata_page(audit).replace("\\_", "_")]
    assert [found[0] for text in texts if (found := OURS.search(text))] == []


@pytest.mark.parametrize("text", ["--formal does that", "see proofs/x", "goes through thm_4_4", "too_few", "with Coq"])
def test_the_scan_finds_such_words(text):
    assert OURS.search(text)


def test_every_statement_has_its_hypotheses_and_says_what_was_computed():
    assert [found.id for found in statements.all_statements() if not (found.hypotheses and found.computed)] == []
    packing, lower_bound = (statements.find_statement(name).hypotheses for name in ("prop_2_4", "thm_2_5"))
    assert "r = o(d^50" in " ".join(packing)
    assert set(packing) < set(lower_bound)


def test_theorem_2_1_says_whose_proof_needs_the_cited_results(audit):
    result = result_of(audit, "thm_2_1")
    shown = unwrapped(terminal.one_result(result, all_steps=False))
    assert result.stands_alone
    assert "Only the paper's own proof goes through Theorem 4.4" in shown
    assert "rests on" not in shown
    assert "rests on thm_4_4" in unwrapped(terminal.one_result(result_of(audit, "lemma_4_5"), all_steps=False))


@pytest.mark.parametrize("render", [terminal.whole_audit, terminal.errata_list, markdown.errata_page])
def test_a_list_gives_the_breakdown_and_the_gaps_and_says_if_it_is_incomplete(audit, render):
    whole = unwrapped(render(audit))
    assert "17 errata: 3 errors, 8 typos and 6 edge cases" in whole
    assert all(gap.title in whole for gap in GAPS)
    assert "incomplete" not in whole
    for fault in (None, "a worker died"):
        cut_short = [unfinished(result.id, fault) if result.id == "prop_2_4" else result for result in audit]
        assert is_incomplete(cut_short)
        assert "At least 13 errata" in render(cut_short)
        assert "This list is incomplete" in render(cut_short)
