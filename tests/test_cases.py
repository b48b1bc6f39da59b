from xml.etree import ElementTree

import pytest
from conftest import ROOT

import verify

POLYS = 'command = "polys"\nlaw = "uniform(0,1)"\ndegree = 1\n'


def run_case(tmp_path, text):
    (tmp_path / "case.toml").write_text(text)
    return verify.run(tmp_path)[0]


def test_the_stored_cases_pass():
    assert [(result.file, result.problems) for result in verify.run(ROOT / "cases") if result.problems] == []


def test_values_are_compared_as_rationals(tmp_path):
    start = POLYS + 'expect = "proved"\n[values]\n'
    assert run_case(tmp_path, start + 'monic = [[1], [-0.5, "2/2"]]').problems == ()
    assert "expected monic" in run_case(tmp_path, start + "monic = [[1], [-0.5000000000000000001, 1]]").problems[0]
    assert "expected monic" in run_case(tmp_path, start + "monic = [[1]]").problems[0]


def test_a_missed_expectation_fails_the_run(tmp_path):
    result = run_case(tmp_path, POLYS + 'expect = "refuted"')
    assert verify.exit_code([result]) == 1


def test_a_file_is_found_beside_its_case(tmp_path):
    (tmp_path / "m.txt").write_text("1 0 5")
    assert run_case(tmp_path, 'command = "polys"\nmoments = "m.txt"\ndegree = 1\nexpect = "proved"').exact(
        "hankel"
    ) == [1, 5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (POLYS + 'expct = "proved"', "unknown key 'expct'; did you mean expect"),
        (POLYS + 'expect = "true"', "expect must be one of"),
        (POLYS + 'expect = "proved"\ndim = 3', "polys has no option 'dim'"),
        (POLYS + 'expect = "proved"\n[values]\nhankle = 1', "no value 'hankle'; did you mean hankel"),
        ('expect = "proved"', "needs a command"),
        ("command = ", "case.toml"),
    ],
)
def test_a_bad_case_file_names_its_fault(tmp_path, text, cause):
    with pytest.raises(verify.InputError, match=cause):
        run_case(tmp_path, text)


def test_a_timeout_is_not_the_undecided_that_a_case_expects(tmp_path):
    text = 'command = "prop_4_7"\nlaw = "uniform(0,1)"\ndim = 40\norder = 14\ntimeout = 0.01\nexpect = "undecided"'
    assert "did not finish" in run_case(tmp_path, text).problems[0]


@pytest.mark.parametrize(
    "bad",
    [
        "command = ",
        POLYS + 'expect = "proved"\n[values]\nx = 1',
        'command = "kernel"\norder = 2\nfile = [["x"]]\nexpect = "proved"',
    ],
)
def test_a_malformed_case_leaves_the_others_their_junit_file(cli, tmp_path, bad):
    (tmp_path / "bad.toml").write_text(bad)
    (tmp_path / "good.toml").write_text(POLYS + 'expect = "proved"')
    finished = cli("run", ".", "--junit", "out.xml")
    assert (finished.code, finished.err.count("\n"), "1 passed, 1 failed" in finished.out) == (2, 1, True)
    tests = ElementTree.parse(tmp_path / "out.xml").findall(".//testcase")
    assert [(test.get("name"), test.find("error") is None) for test in tests] == [
        ("bad.toml", False),
        ("good.toml", True),
    ]


@pytest.mark.parametrize(
    ("expectation", "problem"),
    [
        ('[values]\nsharp_lower = {min = "1/7", max = 0.15}\nsharp_over_paper = {min = 100}', None),
        ("[values]\nsharp_lower = {min = 0.1428572}", "expected sharp_lower at least 357143/2500000, but it is '1/7'"),
        ("[values]\nsharp_over_paper = {max = 100}", "expected sharp_over_paper at most 100"),
        ('[claims]\nsharp = "proved"\neq_24 = "checked"', None),
        ('[claims]\neq_24 = "proved"', "expected eq_24 to be proved, but it is checked"),
    ],
)
def test_bounds_on_a_value_and_the_verdict_of_a_claim(tmp_path, expectation, problem):
    start = 'command = "prop_4_7"\nlaw = "uniform"\ndim = 1\nexpect = "proved"\n'
    problems = run_case(tmp_path, start + expectation).problems
    assert [found[: len(problem or "")] for found in problems] == ([problem] if problem else [])


@pytest.mark.parametrize(
    ("expectation", "cause"),
    [
        ("[values]\nhankel = [1, {min = 2, max = 1}]", "min is above"),
        ('[values]\nhankel = {min = "low"}', "the numbers min and max"),
        ("[values]\nhankel = {min = 1, mx = 2}", "the numbers min and max"),
        ('[claims]\northonormal = "yes"', "must be one of"),
        ('[claims]\northonormel = "proved"', "no claim 'orthonormel'; did you mean orthonormal"),
    ],
)
def test_a_bad_expectation(tmp_path, expectation, cause):
    with pytest.raises(verify.InputError, match=cause):
        run_case(tmp_path, POLYS + 'expect = "proved"\n' + expectation)
