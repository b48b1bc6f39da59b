"""Proposition 4.7 for every dimension at once, and in tables. The second route is the blocks of one dimension."""

import copy
import csv
import io
from fractions import Fraction
from functools import cache

import oracles
import pytest
import sympy
from flint import fmpq

import verify
from verify import checker
from verify.maths import laws
from verify.maths.laws import formula_in_d, screening, univariate

SKEW = "triangular(-2,1,1)"
ROUNDED = ["1", "0", "0.5000001", "-0.2000001", "0.6000001", "-0.5714286", "1.1071429"]


def moments_of(weights, top):
    return [sum(weight * Fraction(value) ** n for value, weight in weights.items()) for n in range(top + 1)]


def late_skew(top, symmetric="normal(0,1)"):
    """A mixture of a symmetric law and one whose first odd moment is m_5."""
    weights = {-2: Fraction(4, 40), 1: Fraction(5, 40), 3: Fraction(1, 40), 0: Fraction(30, 40)}
    others = oracles.law_moments({"law": symmetric}, top)
    return [(a + b) / 2 for a, b in zip(moments_of(weights, top), others)]


def every(order, **options):
    return verify.prop_4_7(dim="all", order=order, certificate=True, **options)


def bounds(result):
    return result.exact("sharp_lower"), result.exact("sharp_upper")


def assert_accepted(result):
    assert checker.check(result.certificate).verdict == result.verdict


@pytest.mark.parametrize("law", ["uniform", "laplace", "exponential", "beta(2,3)"])
def test_the_infimum_is_b_unless_the_law_is_centred_and_skew(law):
    result = every(4, law=law)
    lower, upper = bounds(result)
    assert lower == upper == result.exact("dimension_free_constant")
    far = verify.prop_4_7(law=law, dim=10**9, order=4, constant=0).exact("sharp_upper")
    assert lower <= far <= lower * Fraction(10**6 + 1, 10**6)
    assert {claim.verdict for claim in result.claims} == {"proved"}
    assert_accepted(result)


@pytest.mark.parametrize(
    ("law", "order"),
    [
        *(({"law": SKEW}, order) for order in range(1, 7)),
        *(({"moments": late_skew(2 * order)}, order) for order in (3, 4, 5, 6)),
        *(({"moments": moments_of({-1: Fraction(2, 3), 2: Fraction(1, 3)}, 2 * order)}, order) for order in (2, 3, 4)),
    ],
)
def test_the_infimum_of_a_centred_skew_law_is_the_limit(law, order):
    result = every(order, **law)
    lower, upper = bounds(result)
    far = verify.prop_4_7(dim=10**9, order=order, constant=0, **law).exact("sharp_upper")
    assert lower <= far <= upper + Fraction(1, 10**6) * (upper or 1)
    assert upper - lower <= upper / 10**12
    assert_accepted(result)


def test_a_centred_skew_law_can_do_better_than_b():
    result = every(3, law=SKEW)
    assert round(float(result.exact("sharp_lower") / result.exact("dimension_free_constant")), 2) == 2.33


@pytest.mark.parametrize("law", ["uniform", "beta(2,3)", SKEW])
@pytest.mark.parametrize("excess", [Fraction(1), Fraction(1, 100), Fraction(1, 10**20)])
def test_a_constant_above_the_infimum_fails_in_some_dimension(law, excess):
    lower, upper = bounds(every(3, law=law))
    assert every(3, law=law, constant=lower).verdict == "proved"
    constant = upper * (1 + excess)
    result = every(3, law=law, constant=constant)
    witness = result.claim("constant").witness
    assert result.verdict == "refuted"
    assert Fraction(witness["second_moment"]) < constant * Fraction(witness["norm_squared"])
    if witness["dim"] <= 4:
        moment, norm = oracles.both_sides(tuple(oracles.law_moments(result.instance, 6)), witness)
        assert moment < constant * norm
    assert_accepted(result)


def test_a_constant_inside_the_enclosure_is_decided_as_the_formula_says():
    result = every(3, law=SKEW)
    x, d = sympy.symbols("x d")
    polynomial = sympy.sympify(result.values["sharp_polynomial"])
    limit = min(sympy.Poly(sympy.LC(polynomial, d), x).nroots(n=40))
    for shift, verdict in ((-1, "proved"), (1, "refuted")):
        near = every(3, law=SKEW, constant=Fraction(str(limit)) + Fraction(shift, 10**25))
        assert near.verdict == verdict
        assert_accepted(near)


@pytest.mark.parametrize("law", ["weibull(2)", "gennormal(3)", "gumbel"])
def test_an_irrational_law(law):
    result = every(4, law=law)
    lower, upper = bounds(result)
    assert result.verdict == "proved"
    assert float(lower) == pytest.approx(float(result.values["dimension_free_constant"]), rel=1e-13)
    assert "sharp_polynomial" not in result.values
    assert_accepted(result)
    for constant, verdict in ((lower, "proved"), (upper * Fraction(1001, 1000), "refuted")):
        decided = every(4, law=law, constant=constant)
        assert decided.verdict == verdict
        assert_accepted(decided)


@pytest.mark.parametrize("law", ["weibull(2)", SKEW])
def test_more_digits_on_request(law):
    result = every(4, law=law, digits=40)
    lower, upper = bounds(result)
    assert upper - lower <= upper / 10**40
    assert_accepted(result)


def test_a_constant_that_an_irrational_infimum_may_equal_is_undecided():
    """At order 1 the infimum is the variance, 1 − π/4 times the squared scale."""
    assert every(1, law="weibull(2,1/sqrt(1-pi/4))", constant=1).verdict == "undecided"
    for shift, verdict in ((-1, "proved"), (1, "refuted")):
        result = every(1, law="weibull(2,1/sqrt(1-pi/4))", constant=1 + Fraction(shift, 10**40))
        assert result.verdict == verdict
        assert_accepted(result)


def test_a_mean_that_may_be_zero_leaves_true_bounds():
    """Scaling by √2 multiplies the constant of order 3 by 8."""
    result = every(3, law="triangular(-2*sqrt(2),sqrt(2),sqrt(2))")
    lower, upper = bounds(result)
    exact_lower, exact_upper = bounds(every(3, law=SKEW))
    assert lower <= 8 * exact_upper
    assert 8 * exact_lower <= upper
    assert_accepted(result)


def test_rounded_moments_enclose_the_infimum_of_the_corners():
    tolerance = Fraction(1, 10**5)
    result = every(3, moments=ROUNDED, tolerance=tolerance)
    lower, upper = bounds(result)
    assert_accepted(result)
    for corner in range(32):
        moved = [Fraction(m) * (1 + tolerance * (-1) ** (corner >> n & 1)) for n, m in enumerate(ROUNDED[2:])]
        inside = bounds(every(3, moments=[1, 0, *moved], tolerance=0, constant=0))
        assert lower <= inside[0] <= inside[1] <= upper
    for constant, verdict in ((lower, "proved"), ((lower + upper) / 2, "undecided"), (2 * upper, "refuted")):
        assert every(3, moments=ROUNDED, tolerance=tolerance, constant=constant).verdict == verdict
    wide = every(3, moments=ROUNDED, tolerance="1/2")
    assert (wide.verdict, wide.cause, wide.instance["dim"]) == ("undecided", "rounding", "all")


def test_a_mean_that_is_rounding_error_refutes_nothing():
    moments = [float(moment) for moment in oracles.law_moments({"law": SKEW}, 6)]
    moments[1] = 2.7755575615628914e-17
    centred = every(3, law=SKEW)
    assert every(3, moments=moments, constant=2 * centred.exact("dimension_free_constant")).verdict == "undecided"
    result = every(3, moments=moments)
    assert result.exact("sharp_upper") >= centred.exact("sharp_lower")
    assert_accepted(result)


def test_signs_have_no_positive_constant():
    assert bounds(every(2, law="rademacher")) == (0, 0)
    result = every(2, law="rademacher", constant="1e-9")
    assert (result.verdict, result.claim("constant").witness["dim"]) == ("refuted", 2)
    assert_accepted(result)


@pytest.mark.parametrize("law", ["normal", "uniform", "beta(2,3)", SKEW])
@pytest.mark.parametrize("order", [2, 3, 4])
def test_the_formula_gives_the_sharp_constant_of_each_dimension(law, order):
    values = every(order, law=law).values
    x, d = sympy.symbols("x d")
    polynomial, start = sympy.sympify(values["sharp_polynomial"]), values["sharp_polynomial_from"]

    def agrees(dim):
        root = min(sympy.Poly(polynomial.subs(d, dim), x).nroots(n=30, maxsteps=500))
        sharp = verify.prop_4_7(law=law, dim=dim, order=order, constant=0).exact("sharp_lower")
        return float(root) == pytest.approx(float(sharp), rel=1e-11, abs=0)

    assert all(map(agrees, (start, start + 1, start + 30, 10**6)))
    assert start == 2 * order or not agrees(start - 1)


def test_long_moments_have_a_verdict_and_no_formula():
    result = every(4, law="uniform(1e-40,1)")
    assert (result.verdict, result.claim("sharp_formula").verdict) == ("proved", "undecided")
    assert "sharp_polynomial" not in result.values


def test_a_density_has_the_infimum_of_its_named_law():
    result = every(4, density="exp(-x^4)")
    assert float(bounds(result)[0]) == pytest.approx(float(bounds(every(4, law="gennormal(4)"))[0]), rel=1e-14)
    assert_accepted(result)


def test_the_formula_waits_for_the_last_crossing():
    """1/2 is the least root, except where 1/2 + ((d − 5000)² − 10)/10^9 is lower."""
    level = [[fmpq(-1, 2)], [fmpq(1)]]
    dipping = [[-fmpq(1, 2) - fmpq(5000**2 - 10, 10**9), fmpq(10**4, 10**9), fmpq(-1, 10**9)], [fmpq(1)]]
    assert formula_in_d.least_factor([dipping, level], 4) == laws.SharpFormula(level, 5004)


def test_signs_of_polynomials():
    roots_3_and_5 = univariate.interpolate([fmpq((n - 3) * (n - 5)) for n in range(7, 11)], first=7)
    assert roots_3_and_5 == [15, -8, 1]
    assert [univariate.no_root_from(roots_3_and_5, n) for n in (2, 4, 5, 6)] == [False, False, False, True]
    assert [univariate.no_root_up_to(roots_3_and_5, fmpq(n)) for n in (2, 3, 4, 6)] == [True, False, False, False]
    ranges = {(0, 2): True, (0, 3): False, (5, 9): False, (2, 6): False, (6, 9): True}
    assert {ends: univariate.no_root_between(roots_3_and_5, *ends) for ends in ranges} == ranges


EXAMPLES = {
    "symmetric": lambda: every(3, law="uniform"),
    "skew": lambda: every(3, law=SKEW, constant=0),
    "late": lambda: every(4, moments=late_skew(8)),
    "irrational": lambda: every(2, law="weibull(2)"),
    "rounded": lambda: every(3, moments=ROUNDED, tolerance="1e-5"),
}


@cache
def example(name):
    return EXAMPLES[name]().certificate


def scaled(factor):
    return lambda text: str(Fraction(text) * Fraction(factor))


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("symmetric", {"claim.sharp_lower": scaled("1.000001")}, "lower bound is not shown"),
        ("symmetric", {"claim.sharp_upper": scaled("0.999999")}, "upper bound is not shown"),
        ("symmetric", {"claim.constant": "1"}, "does not follow"),
        ("symmetric", {"claim.verdict": "refuted"}, "does not follow"),
        ("skew", {"claim.verdict": "refuted"}, "does not follow"),
        ("skew", {"evidence.witness": None}, "B is not shown to be the limit"),
        ("skew", {"evidence.blocks": None}, "lower bound is not shown"),
        ("skew", {"evidence.blocks.lower": scaled("1.000001")}, "dominant"),
        ("skew", {"evidence.blocks.congruences": lambda blocks: blocks[:-1]}, "list of 3"),
        ("skew", {"evidence.blocks.congruences": [None] * 3}, "too low a floor"),
        ("skew", {"evidence.blocks.first_odd": 4}, "not shown to be zero"),
        ("skew", {"instance.law": "triangular(-2,1,2)"}, "not shown to be zero"),
        ("skew", {"evidence.witness": [{"alpha": [2], "value": "1"}]}, "not free"),
        ("skew", {"evidence.witness": [{"alpha": [2, 3], "value": "1"}]}, "not free"),
        ("skew", {"evidence.witness": [{"alpha": [1], "value": "1"}]}, "no term of the full degree"),
        ("skew", {"evidence.witness": [{"alpha": [3], "value": v} for v in ("1", "-1")]}, "repeats"),
        ("skew", {"evidence.witness": [{"alpha": a, "value": "1"} for a in ([3], [1, 2])]}, "one set"),
        ("late", {"evidence.witness": [{"alpha": [a], "value": "1"} for a in (4, 1)]}, "not free"),
        ("late", {"instance.moments": ["1", "0", "1", "0", "1/2", "0", "9", "0", "99"]}, "no law"),
        ("late", {"instance.moments": ["1", "0", "1", "0", "1", "0", "9", "0", "99"]}, "no law"),
        ("irrational", {"instance.law": "weibull(2,1000001/1000000)"}, "within the spread"),
        ("irrational", {"evidence.centre": None}, "rational"),
        ("irrational", {"evidence.centre.spread": "0"}, "within the spread"),
        ("irrational", {"evidence.centre.spread": "3"}, "within the spread"),
        ("irrational", {"evidence.centre.spread": "1/1000"}, "lower bound is not shown"),
        ("irrational", {"evidence.centre.moments": ["1"] * 5}, "centre is not"),
        ("rounded", {"instance.tolerance": scaled(2)}, "within the spread"),
        ("rounded", {"evidence.centre": None}, "need a centre"),
    ],
)
def test_a_forgery_is_rejected(name, changes, reason):
    document = copy.deepcopy(example(name))
    checker.check(document)
    for path, value in changes.items():
        *parents, last = path.split(".")
        place = document
        for key in parents:
            place = place[key]
        place[last] = value(place[last]) if callable(value) else value
    with pytest.raises(checker.RejectedError, match=reason):
        checker.check(document)


def test_a_table_has_the_values_of_each_dimension(tmp_path):
    result = verify.prop_4_7(law="uniform", dim=range(1, 8, 3), order=3, out=tmp_path / "table.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "table.csv").read_text())))
    assert (result.verdict, [row["dim"] for row in rows]) == ("proved", ["1", "4", "7"])
    for row in rows:
        alone = verify.prop_4_7(law="uniform", dim=row["dim"], order=3)
        lower, upper = bounds(alone)
        assert lower * Fraction(10**13 - 1, 10**13) < Fraction(row["sharp_lower"]) <= lower
        assert upper <= Fraction(row["sharp_upper"]) < upper * Fraction(10**13 + 1, 10**13)
        for key in ("paper_constant", "dimension_free_constant"):
            assert float(row[key]) == pytest.approx(float(alone.exact(key)), rel=1e-14, abs=0)


def test_a_table_at_the_command_line(cli, tmp_path):
    words = ("prop_4_7", "--law", "uniform", "--order", 2, "--dim", "1..3")
    text = cli(*words, "--out", "table.tex", "--plot", "constants.svg").out
    assert ["1", "2e-1", "2e-1"] in [line.split()[:3] for line in text.splitlines()]
    assert "dimension-free B" in (tmp_path / "constants.svg").read_text()
    latex = cli(*words, "--format", "latex").out
    assert latex == (tmp_path / "table.tex").read_text()
    assert r"$1$ & $2 \times 10^{-1}$" in latex
    refuted = cli(*words, "--format", "csv", "--constant", "0.15")
    assert (refuted.code, len(refuted.out.splitlines()), "d=2" in refuted.err) == (1, 4, True)
    cli(*words, "--format", "csv", "--json").assert_refused("not both")


@pytest.mark.parametrize("options", [{"law": "rademacher"}, {"law": "weibull(2)"}, {"moments": ROUNDED}])
def test_any_law_has_a_table_and_a_plot(options, tmp_path):
    verify.prop_4_7(dim="1,2,1000", order=3, out=tmp_path / "t.csv", plot=tmp_path / "p.png", **options)
    table = [list(map(Fraction, line.split(","))) for line in (tmp_path / "t.csv").read_text().splitlines()[1:]]
    assert all(paper <= upper and lower <= upper for _, lower, upper, paper, _ in table)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dim": "5..2"}, "is empty"),
        ({"dim": "1..5000"}, "too large"),
        ({"dim": range(1, 10**9)}, "too large"),
        ({"dim": "0..3"}, "at least 1"),
        ({"dim": "all", "out": "t.csv"}, "needs its dimensions"),
        ({"plot": "p.png"}, "needs its dimensions"),
        ({"dim": "1..3", "out": "t.txt"}, "must end in"),
        ({"dim": "1..3", "plot": "p.gif"}, "must end in"),
        ({"dim": "1..3", "certificate": True}, "one instance"),
        ({"dim": "all", "tensor": [[2, 0, 1]]}, "the tensor has d=2"),
        ({"dim": "1..3", "moments": "m.csv", "order": 1, "out": "m.csv"}, "will not replace"),
        ({"dim": "all", "law": SKEW, "order": 20}, "too large"),
    ],
)
def test_bad_input(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.csv").write_text("1\n0\n1\n")
    with pytest.raises(verify.InputError, match=message):
        verify.prop_4_7(**options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["1\n0\n1\n"]


@pytest.mark.parametrize("law", [{"law": SKEW}, {"law": "triangular(-30,10,20)"}, {"moments": late_skew(14)}])
def test_floors_spare_blocks_of_the_limit_and_keep_its_value(law, monkeypatch):
    monkeypatch.setattr(screening, "SMALL_ROWS", 0)
    screened = every(7, **law)
    assert None in screened.certificate["evidence"]["blocks"]["congruences"]
    assert_accepted(screened)
    monkeypatch.setattr(screening, "SMALL_ROWS", 100)
    whole = every(7, **law)
    assert None not in whole.certificate["evidence"]["blocks"]["congruences"]
    assert max(bounds(screened)[0], bounds(whole)[0]) <= min(bounds(screened)[1], bounds(whole)[1])


@pytest.mark.parametrize("law", ["uniform(0,1)", SKEW, "integers(0,2)", "halfnormal"])
def test_a_table_has_the_constants_of_each_dimension_alone(law):
    for entry in verify.prop_4_7(law=law, dim="1,2,3,8,9,10", order=4).instances:
        lower, upper = bounds(verify.prop_4_7(law=law, dim=entry["instance"]["dim"], order=4, constant=0))
        assert max(lower, Fraction(entry["values"]["sharp_lower"])) <= upper
        assert lower <= Fraction(entry["values"]["sharp_upper"])


def test_a_rounding_residue_does_not_make_a_law_skew():
    result = every(
        3, moments=[1, 0, 1.0000000000000002, 0, 3.0000000000000004, 1.2345678901234e-16, 15.000000000000002]
    )
    [infimum] = [claim for claim in result.claims if claim.id == "infimum"]
    assert infimum.verdict == "undecided"
    lower, upper = bounds(result)
    assert lower <= 6 <= upper < lower * Fraction(10**9 + 1, 10**9)


def test_no_constant_is_proved_by_a_mean_that_is_zero_by_chance():
    """Beside a residue in m_3, a mean of 1e-17 is as likely as 0, and it brings the infimum down to B."""
    exact = late_skew(10, "uniform(-1,1)")
    moments = [float(moment) for moment in exact]
    centred = every(5, moments=exact)
    constant = (centred.exact("dimension_free_constant") + bounds(centred)[0]) / 2
    assert every(5, moments=moments, tolerance="1e-14", constant=constant).verdict == "proved"
    moments[3] = 1e-17
    assert every(5, moments=moments, tolerance="1e-14", constant=constant).verdict == "undecided"
    moments[1] = 1e-17
    assert bounds(every(5, moments=moments, tolerance=0))[1] < constant
