"""Rounded moments: what is shown must be true of the law that was rounded, and at the corners of the box."""

import copy
import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, product

import mpmath
import numpy as np
import oracles
import pytest
from flint import arb, fmpq

import verify
from verify import checker
from verify.exact.digits import certain_text

UNIFORM = [1 / (n + 1) for n in range(27)]
LAWS = ["uniform(0,1)", "uniform", "normal(1/3,1)", "beta(2,5)", "laplace(0,1/3)", "gamma(7/3,1)", "normal(-50/3,2)"]


def true_moments(law, top):
    return oracles.law_moments({"law": law}, top)


def doubles(law, top):
    return [float(moment) for moment in true_moments(law, top)]


def corner(moments, tolerance, signs):
    moved = (Fraction(str(moment)) * (1 + sign * Fraction(tolerance)) for moment, sign in zip(moments[1:], signs))
    return (Fraction(1), *moved)


def corners(moments, tolerance, count=6):
    """The corners with equal or alternating signs, which are the worst for many laws, and some at random."""
    generator = random.Random(0)
    places = range(len(moments) - 1)
    patterns = [[first * step**k for k in places] for first, step in product((1, -1), repeat=2)]
    patterns += [[generator.choice((1, -1)) for _ in places] for _ in range(count)]
    return [corner(moments, tolerance, signs) for signs in patterns]


def agrees(text, value):
    if isinstance(text, list):
        return len(text) == len(value) and all(map(agrees, text, value))
    if "e" not in text:
        return Fraction(text) == value
    return abs(Fraction(text) - value) < Fraction(10) ** Decimal(text).as_tuple().exponent


def assert_polynomials_agree(values, moments):
    degree = len(values["monic"]) - 1
    monic, norms = oracles.gram_schmidt(moments, degree)
    times_x = [
        sum(a * b * moments[i + j + 1] for (i, a), (j, b) in product(enumerate(p), repeat=2)) for p in monic[:-1]
    ]
    assert agrees(values["monic"], monic)
    assert agrees(values["norms_squared"], norms)
    assert agrees(values["hankel"], [math.prod(norms[: n + 1]) for n in range(degree + 1)])
    assert agrees(values["recurrence_a"], [moment / norm for moment, norm in zip(times_x, norms)])
    assert agrees(values["recurrence_b"], [1, *(high / low for low, high in pairwise(norms))][:degree])


def accepted(certificate):
    try:
        checker.check(certificate)
    except checker.RejectedError:
        return False
    return True


@pytest.mark.parametrize(
    ("middle", "radius", "text"),
    [
        ("1/3", "1/100000", "3.333e-1"),
        ("-9.99999", "0.004", "-1.000e+1"),
        ("0.001", "0.3", "0e+0"),
        ("3/4", "0", "3/4"),
    ],
)
def test_the_digits_of_a_ball(middle, radius, text):
    ball = arb(*(arb(fmpq(*Fraction(number).as_integer_ratio())) for number in (middle, radius)))
    assert certain_text(ball) == text


def test_only_the_needed_moments_count(cli, tmp_path):
    (tmp_path / "m.csv").write_text("\n".join(map(repr, UNIFORM)))
    values = cli("polys", "--moments", "m.csv", "--degree", 2, "--json").result["values"]
    assert agrees(values["norms_squared"][2], Fraction(1, 180))
    assert values["certain_digits"] >= 11
    assert values["tolerance"] == "8.8e-16"
    exact = verify.polys(moments=[1, 0.5, 0.5, 1 / 3, -1e300], degree=1)
    assert exact.values["norms_squared"] == ["1", "1/4"]
    assert "tolerance" not in exact.values


@pytest.mark.parametrize("degree", [12, 13])
def test_a_degree_that_rounding_has_lost_is_undecided(degree):
    result = verify.polys(moments=UNIFORM[: 2 * degree + 1], degree=degree)
    safe = result.values["highest_safe_degree"]
    assert (result.verdict, result.cause) == ("undecided", "rounding")
    assert f"highest safe degree is {safe}" in result.scope
    assert safe >= 7
    assert verify.polys(moments=UNIFORM, degree=safe).verdict == "proved"
    assert verify.polys(moments=UNIFORM, degree=safe + 1).verdict == "undecided"
    assert_polynomials_agree(result.values, true_moments("uniform(0,1)", 26))


def test_a_law_far_from_the_origin(tmp_path):
    """N(150, 10) cut to [130, 170]. Its moments pass 2^53."""
    with mpmath.workdps(50):
        sums = [mpmath.quad(lambda z, n=n: (150 + 10 * z) ** n * mpmath.npdf(z), [-2, 2]) for n in range(15)]
        true = [Fraction(str(total / sums[0])) for total in sums]
    floats = [float(moment) for moment in true]
    (tmp_path / "m.csv").write_text("\n".join(map(repr, floats)))
    for given in (tmp_path / "m.csv", floats, np.array(floats), list(enumerate(floats))):
        result = verify.polys(moments=given, degree=7)
        assert (result.verdict, result.cause, result.values["highest_safe_degree"]) == ("undecided", "rounding", 3)
        assert_polynomials_agree(result.values, true)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("tolerance", ["8.8e-16", "1e-6"])
def test_every_digit_of_the_polynomials_is_certain(law, tolerance):
    moments = doubles(law, 12)
    values = verify.polys(moments=moments, degree=6, tolerance=tolerance).values
    assert len(values["monic"]) > 1
    for listed in (true_moments(law, 12), *corners(moments, tolerance)):
        assert_polynomials_agree(values, listed)


@pytest.mark.parametrize("law", ["uniform(0,1)", "normal(1/3,1)", "uniform"])
def test_certified_radii_hold_at_every_corner_and_are_nearly_attained(law):
    moments = doubles(law, 6)
    certificate = verify.polys(moments=moments, degree=3, tolerance="1e-9", certificate=True).certificate
    claim = certificate["claim"]
    assert accepted(certificate)
    farthest = 0
    for signs in product((1, -1), repeat=6):
        monic, norms = oracles.gram_schmidt(corner(moments, "1e-9", signs), 3)
        farthest = max(farthest, abs(norms[3] - Fraction(claim["norms_squared"][3])))
        for true, centre, radius in zip(monic[3], claim["monic"][3], claim["monic_radii"][3], strict=True):
            assert abs(true - Fraction(centre)) <= Fraction(radius)
    assert farthest <= Fraction(claim["norms_radii"][3]) < 2 * farthest


def test_odd_moments_that_are_zero_or_only_a_residue():
    moments = doubles("uniform", 8)
    assert verify.polys(moments=moments, degree=4).values["recurrence_a"] == ["0"] * 4
    moments[1], moments[5] = 1.3877787807814457e-17, -3e-18
    result = verify.polys(moments=moments, degree=4)
    assert result.verdict == "proved"
    assert result.values["certain_digits"] >= 10
    assert all(text.startswith("0e-1") for text in result.values["recurrence_a"])
    for listed in (true_moments("uniform", 8), *corners(moments, "8.8e-16")):
        assert_polynomials_agree(result.values, listed)


def test_the_tolerance_decides_between_refusing_and_not_deciding():
    assert verify.polys(moments=[0.9999999999999999, 0.5, 1 / 3], degree=1).values["hankel"][0] == "1"
    with pytest.raises(verify.InputError, match="m_0"):
        verify.polys(moments=[0.9999999999999, 0.5, 1 / 3], degree=1, tolerance="1e-15")
    with pytest.raises(verify.InputError, match="D_1 is not positive"):
        verify.polys(moments=[1, 2 / 3, 1 / 3], degree=1)
    with pytest.raises(verify.InputError, match="D_13 is not positive"):
        verify.polys(moments=UNIFORM, degree=13, tolerance=0)
    assert verify.polys(moments=UNIFORM, degree=1, tolerance=0).exact("hankel")[1] == Fraction("0.0833333333333333")


def own_constants(moments, dim, order):
    norms = oracles.gram_schmidt(moments, order)[1]
    hankel = [math.prod(norms[: n + 1]) for n in range(order + 1)]
    free = min(oracles.multinomial(a) * math.prod(norms[n] for n in a) for a in oracles.alphas(order, order))
    return (min(hankel) / max(hankel)) ** dim, free


@pytest.mark.parametrize("law", LAWS[:6])
@pytest.mark.parametrize(
    ("dim", "order", "tolerance"), [(1, 2, "1e-4"), (6, 1, "1e-2"), (3, 2, "1e-4"), (2, 3, "1e-6"), (3, 3, "8.8e-16")]
)
def test_the_sharp_constant_is_enclosed_for_every_list(law, dim, order, tolerance):
    moments = doubles(law, 2 * order)
    result = verify.prop_4_7(moments=moments, dim=dim, order=order, tolerance=tolerance, certificate=True)
    assert result.verdict == result.claim("dimension_free").verdict == "proved"
    assert accepted(result.certificate)
    for listed in (tuple(true_moments(law, 2 * order)), *corners(moments, tolerance, 2)):
        assert oracles.bound_holds(listed, dim, order, result.exact("sharp_lower"))
        assert not oracles.bound_holds(listed, dim, order, result.exact("sharp_upper"))
        papers, free = own_constants(listed, dim, order)
        assert oracles.bound_holds(listed, dim, order, max(papers, free))
        assert agrees([result.values["paper_constant"], result.values["dimension_free_constant"]], [papers, free])


@pytest.mark.parametrize("dim", [1000, 10**9])
def test_a_high_dimension(dim):
    moments = doubles("beta(2,5)", 8)
    result = verify.prop_4_7(moments=moments, dim=dim, order=4, certificate=True)
    lower, upper = result.exact("sharp_lower"), result.exact("sharp_upper")
    assert result.verdict == "proved"
    assert accepted(result.certificate)
    assert upper - lower < lower / 10**6
    for listed in (true_moments("beta(2,5)", 8), *corners(moments, "8.8e-16", 0)):
        exact = verify.prop_4_7(moments=list(listed), dim=dim, order=4, constant=0)
        assert lower <= exact.exact("sharp_lower") <= exact.exact("sharp_upper") <= upper


def given_constant(constant):
    """At the true moments the best constant is 12 − 4√6 = 2.202…"""
    return verify.prop_4_7(
        moments=[1, 1, 2, 6, 24], dim=3, order=2, tolerance="1e-4", constant=constant, certificate=True
    )


def test_a_given_constant_is_decided_only_for_every_list():
    assert (given_constant("2.202").verdict, given_constant("2.202").cause) == ("undecided", "rounding")
    proved, refuted = given_constant("2.1"), given_constant("2.3")
    assert (proved.verdict, refuted.verdict) == ("proved", "refuted")
    assert [verify.check(result.certificate)[0].verdict for result in (proved, refuted)] == ["proved", "refuted"]
    witness = refuted.claim("constant").witness
    for listed in corners([1, 1, 2, 6, 24], "1e-4"):
        moment, norm = oracles.both_sides(listed, witness)
        assert moment <= Fraction(witness["second_moment_at_most"]) < Fraction("2.3") * norm


@pytest.mark.parametrize(("constant", "meets"), [(None, True), ("0.19", True), ("0.2", None), ("0.21", False)])
def test_both_sides_for_a_tensor(constant, meets):
    values = verify.prop_4_7(moments=UNIFORM, tensor=[[2, 0, 1]], constant=constant).values
    assert "e" in values["second_moment"]
    assert agrees(values["second_moment"], Fraction(1, 5))
    assert values["tensor_meets_bound"] is meets


@pytest.mark.parametrize("name", ["prop_4_7", "prop_5_1", "prop_5_2", "lemma_5_3", "thm_2_3"])
def test_every_statement_minds_the_rounding(name):
    def run(size):
        options = {"degree": size} if name == "prop_5_1" else {"dim": 2, "order": size}
        return verify.statement(name, moments=UNIFORM, **options)

    result = run(2)
    assert not result.verdict.fails
    assert result.values["tolerance"] == "8.8e-16"
    assert not any("the given moments" in claim.scope or claim.id == "sharp" for claim in result.claims)
    assert (run(13).verdict, run(13).cause) == ("undecided", "rounding")


def test_other_statements_show_certain_digits():
    hankel = verify.statement("prop_5_1", moments=UNIFORM, degree=2).values["hankel"]
    assert agrees(hankel, [1, Fraction(1, 12), Fraction(1, 2160)])
    rows = verify.statement("lemma_5_3", moments=UNIFORM, dim=2, order=2).values["coefficients"]
    assert agrees(rows[1]["squared"], Fraction(1, 144))
    options = {"dim": 2, "order": 2}
    true = verify.statement("thm_2_3", law="uniform(0,1)", **options).exact("population_risk")
    assert agrees(verify.statement("thm_2_3", moments=UNIFORM, **options).values["population_risk"], true)


def forged(certificate, changes):
    """A copy with new values at these paths. None deletes a field."""
    forgery = copy.deepcopy(certificate)
    for (*parents, last), value in changes.items():
        place = forgery
        for key in parents:
            place = place[key]
        if value is None:
            del place[last]
        else:
            place[last] = value
    return forgery


@pytest.mark.parametrize(
    "changes",
    [
        {("instance", "tolerance"): "1/100000000000000"},
        {("instance", "tolerance"): "1/2"},
        {("instance", "tolerance"): "-1/1000"},
        {("instance", "tolerance"): None},
        {("claim", "norms_radii"): None},
        {("claim", "norms_radii", 2): "1/10000000000000000"},
        {("claim", "monic_radii", 2, 0): "0"},
        {("claim", "monic_radii", 2): []},
    ],
)
def test_forged_polynomials_are_rejected(changes):
    certificate = verify.polys(moments=UNIFORM, degree=2, certificate=True).certificate
    assert accepted(certificate)
    assert not accepted(forged(certificate, changes))


@pytest.mark.parametrize(
    "changes",
    [
        {("instance", "tolerance"): "1/1000"},
        {("instance", "tolerance"): "1/2"},
        {("instance", "moments"): None, ("instance", "law"): "exponential(1)"},
        {("evidence", "as_written"): None},
        {("claim", "sharp_lower"): "2202/1000"},
        {("claim", "sharp_upper"): "2203/1000"},
        {("claim", "constant"): "2202/1000"},
        {("claim", "constant"): "2203/1000", ("claim", "verdict"): "refuted"},
        {("evidence", "as_written", "sharp_lower"): "3"},
        {("evidence", "as_written", "sharp_upper"): "2"},
    ],
)
def test_forged_bounds_are_rejected(changes):
    assert not accepted(forged(given_constant("2.1").certificate, changes))


def test_moments_rounded_to_a_number_of_decimals_give_only_true_digits():
    moments = [Fraction(3, 23) ** k / (k + 1) for k in range(7)]
    truth = verify.polys(moments=moments, degree=3).exact("norms_squared")
    for rounded in ([f"{float(moment):.15f}" for moment in moments], np.round(np.array(moments, float), 15)):
        shown = verify.polys(moments=rounded, degree=3).values["norms_squared"]
        assert len(shown) == 4 and all(map(agrees, shown, truth))
