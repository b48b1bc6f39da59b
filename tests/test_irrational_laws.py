"""Laws with irrational moments against mpmath's quadrature, and laws with few values against sums over the values."""

import copy
import math
from fractions import Fraction
from functools import cache
from itertools import product

import mpmath
import pytest

import verify
from verify import checker
from verify.maths import tensors

DENSITIES = {
    "halfnormal": (lambda x: mpmath.exp(-x * x / 2), [0, 2, 6, 25]),
    "weibull(2)": (lambda x: x * mpmath.exp(-x * x), [0, 2, 6, 20]),
    "gennormal(4)": (lambda x: mpmath.exp(-(x**4)), [-5, -2, 0, 2, 5]),
    "uniform(1,pi)": (lambda _: 1, [1, mpmath.pi]),
}


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(70):
        yield


@cache
def moments(law):
    density, points = DENSITIES[law]
    integrals = [mpmath.quad(lambda x, n=n: x**n * density(x), points) for n in range(9)]
    return [integral / integrals[0] for integral in integrals]


def run(command, **options):
    return verify.run_command(command, **options)


def certified(command, **options):
    result = run(command, certificate=True, **options)
    assert checker.check(result.certificate).verdict == result.verdict
    return result


def real(text):
    value = Fraction(text)
    return mpmath.mpf(value.numerator) / value.denominator


def is_right(text, value, digits):
    """To within one unit in the last of exactly this many digits; or a rational, or a bound on a zero."""
    if "e" not in text:
        return abs(real(text) - value) < 1e-50
    mantissa, exponent = text.lstrip("-").split("e")
    unit = mpmath.mpf(10) ** (int(exponent) - len(mantissa.replace(".", "")) + 1)
    return (mantissa == "0" or len(mantissa) == digits + 1) and abs(real(text) - value) < max(unit, 1e-50)


def hankel(m, size):
    return mpmath.matrix([[m[i + j] for j in range(size)] for i in range(size)])


def dense_sharp(m, dim, order):
    """The least eigenvalue on all tensors, without symmetry blocks."""
    alphas = tensors.exponents(dim, order)
    form = mpmath.matrix(len(alphas))
    for (i, a), (j, b) in product(enumerate(alphas), repeat=2):
        weight = mpmath.sqrt(tensors.multinomial(a) * tensors.multinomial(b))
        form[i, j] = weight * math.prod(m[s + t] for s, t in zip(a, b))
    return min(mpmath.eigsy(form, eigvals_only=True))


@pytest.mark.parametrize("law", DENSITIES)
@pytest.mark.parametrize("digits", [None, 30])
def test_polys_agrees_with_quadrature(law, digits):
    values = certified("polys", law=law, degree=4, digits=digits).values
    m = moments(law)
    for n in range(5):
        inverse = hankel(m, n + 1) ** -1
        assert is_right(values["hankel"][n], mpmath.det(hankel(m, n + 1)), digits or 15)
        assert is_right(values["norms_squared"][n], 1 / inverse[n, n], digits or 15)
        for k, text in enumerate(values["monic"][n]):
            assert is_right(text, inverse[n, k] / inverse[n, n], digits or 15)


def test_a_high_degree_has_legendres_recurrence():
    values = certified("polys", law="uniform(0,pi)", degree=120, digits=30).values
    for n in range(1, 120):
        assert is_right(values["recurrence_a"][n], mpmath.pi / 2, 30)
        assert is_right(values["recurrence_b"][n], mpmath.pi**2 * n * n / (16 * n * n - 4), 30)
    assert is_right(values["monic"][120][0], mpmath.pi**120 / math.comb(240, 120), 30)


def test_the_precision_rises_for_a_law_far_from_the_origin():
    law = "normal(pi*10^30,1)"
    assert certified("polys", law=law, degree=6).values["norms_squared"][6] == "7.20000000000000e+2"
    assert certified("prop_4_7", law=law, dim=2, order=2).values["dimension_free_constant"] == "2.00000000000000e+0"


def test_a_value_that_cancels_is_written_as_a_bound():
    assert run("polys", law="normal(pi,pi)", degree=2).values["monic"][2][0].startswith("0e-")


@pytest.mark.parametrize("law", DENSITIES)
@pytest.mark.parametrize("digits", [None, 40])
def test_the_sharp_constant_agrees_with_the_dense_form(law, digits):
    result = certified("prop_4_7", law=law, dim=3, order=3, digits=digits)
    lower, upper = real(result.values["sharp_lower"]), real(result.values["sharp_upper"])
    assert {claim.verdict for claim in result.claims} == {"proved", "checked"}
    assert lower <= dense_sharp(moments(law), 3, 3) <= upper <= lower * (1 + mpmath.mpf(10) ** -(digits or 15))
    determinants = [mpmath.det(hankel(moments(law), size)) for size in range(1, 5)]
    assert is_right(result.values["paper_constant"], (min(determinants) / max(determinants)) ** 3, digits or 15)


def test_digits_narrow_the_constant_of_a_rational_law():
    values = certified("prop_4_7", law="exponential", dim=2, order=3, digits=50).values
    lower, upper = real(values["sharp_lower"]), real(values["sharp_upper"])
    assert lower <= dense_sharp([math.factorial(n) for n in range(7)], 2, 3) <= upper <= lower * (1 + real("1e-50"))


@pytest.mark.parametrize(("offset", "verdict"), [("-1e-45", "proved"), ("1e-45", "refuted")])
def test_a_constant_near_the_sharp_one_is_decided(offset, verdict):
    constant = mpmath.nstr(dense_sharp(moments("halfnormal"), 2, 3) + real(offset), 60)
    assert certified("prop_4_7", law="halfnormal", dim=2, order=3, constant=constant).verdict == verdict


def test_a_constant_equal_to_the_sharp_one_is_undecided():
    # At order 1 and d ≥ 2 the best constant is the variance.
    result = run("prop_4_7", law="normal(pi,1)", dim=2, order=1, constant=1)
    assert (result.verdict, result.cause) == ("undecided", "out_of_reach")


def test_a_density_in_a_high_dimension():
    by_formula = certified("prop_4_7", density="exp(-x^4)", dim=100, order=4)
    by_name = run("prop_4_7", law="gennormal(4)", dim=100, order=4)
    assert by_formula.verdict == "proved"
    assert real(by_formula.values["sharp_lower"]) <= real(by_name.values["sharp_upper"])
    assert real(by_name.values["sharp_lower"]) <= real(by_formula.values["sharp_upper"])


@pytest.mark.parametrize("statement", ["prop_4_7", "prop_5_1", "prop_5_2", "lemma_5_3", "thm_2_3"])
def test_a_statement_says_on_which_moments_it_compared(statement):
    claims = run(statement, law="halfnormal").claims
    about_the_law = [claim for claim in claims if "halfnormal" in claim.scope]
    assert about_the_law
    assert all("rational moments within a relative" in claim.scope for claim in about_the_law)
    assert not any(claim.verdict.fails for claim in claims)


def test_a_statement_gives_the_values_of_the_law_itself():
    values = run("prop_5_1", law="halfnormal", degree=2, digits=40).values
    assert is_right(values["norms_squared"][1], 1 - 2 / mpmath.pi, 40)


@pytest.mark.parametrize(
    ("law", "points", "dim", "order"),
    [
        ("rademacher", (-1, 1), 1, 2),
        ("rademacher", (-1, 1), 2, 2),
        ("rademacher", (-1, 1), 3, 5),
        ("integers(1,2)", (1, 2), 2, 2),
        ("integers(0,2)", (0, 1, 2), 2, 4),
        ("integers(-1,1)", (-1, 0, 1), 3, 4),
    ],
)
def test_a_law_with_few_values_has_its_sharp_constant(law, points, dim, order):
    result = certified("prop_4_7", law=law, dim=dim, order=order)
    m = [mpmath.mpf(sum(x**n for x in points)) / len(points) for n in range(2 * order + 1)]
    sharp = dense_sharp(m, dim, order)
    assert real(result.values["sharp_lower"]) - 1e-50 <= sharp <= real(result.values["sharp_upper"]) + 1e-50
    assert result.values["paper_base"] == "0"
    assert "only because this constant is 0" in result.scope
    assert not any(claim.verdict.fails for claim in result.claims)
    assert ("sharp_witness" in result.values) == (sharp < 1e-50)
    if sharp < 1e-50:
        entries = {tuple(e["alpha"]): Fraction(e["value"]) for e in result.values["sharp_witness"]["entries"]}
        assert any(entries.values())
        assert not any(tensors.Tensor(dim, order, entries).measure(x) for x in product(points, repeat=dim))


def test_signs_refute_every_positive_constant():
    assert certified("prop_4_7", law="rademacher", dim=9, order=2, constant="1e-99").verdict == "refuted"


@pytest.mark.parametrize("given", [{"law": "rademacher"}, {"moments": [1, 0] * 5 + [1]}])
def test_polynomials_end_at_the_last_degree_that_exists(given):
    result = certified("polys", degree=5, **given)
    assert (result.values["orthonormal"], result.values["highest_degree"]) == (["1", "x"], 1)
    assert "only 2 values" in result.scope
    assert run("prop_5_1", degree=5, **given).instance["degree"] == 1
    assert run("prop_5_2", order=5, **given).instance["order"] == 1
    assert run("lemma_5_3", order=2, **given).verdict == "undecided"


def test_least_squares_is_not_proved_to_recover_from_signs():
    assert run("thm_2_3", law="rademacher", dim=2, order=1).verdict == "undecided"


def changed(document, path, value):
    forged = copy.deepcopy(document)
    parent = forged
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return forged


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (("instance", "law"), "halfnormal(1000000000000000000001/1000000000000000000000)", "hold the law's moments"),
        (("evidence", "box", "radii", 1), "1/" + "1" * 60, "hold the law's moments"),
        (("evidence", "box", "radii", 1), "1/1000000", "is not shown for every list"),
        (("evidence", "box", "radii", 1), "0", "only m_0"),
        (("claim", "sharp_lower"), "1", "lower bound is not shown"),
        (("claim", "sharp_upper"), "1/100", "upper bound is not shown"),
    ],
)
def test_a_forged_box_is_rejected(path, value, reason):
    document = certified("prop_4_7", law="halfnormal", dim=3, order=3).certificate
    with pytest.raises(checker.RejectedError, match=reason):
        checker.check(changed(document, path, value))


@pytest.mark.parametrize("key", ["recurrence_a", "recurrence_b", "norms_squared", "hankel"])
def test_a_forged_last_digit_is_rejected(key):
    document = certified("polys", law="halfnormal", degree=3).certificate
    mantissa, exponent = document["claim"][key][2].split("e")
    forged = f"{mantissa[:-1]}{(int(mantissa[-1]) + 2) % 10}e{exponent}"
    for value, reason in ((forged, "last digit"), ("1/2", "expected a decimal")):
        with pytest.raises(checker.RejectedError, match=reason):
            checker.check(changed(document, ("claim", key, 2), value))


def test_moments_of_no_law_are_rejected():
    document = certified("prop_4_7", moments=[1, 0, 1, 0, 1, 0, 1], dim=1, order=3).certificate
    with pytest.raises(checker.RejectedError, match="no law has these moments"):
        checker.check(changed(document, ("instance", "moments", 6), "2"))


@pytest.mark.parametrize(
    ("given", "density", "points"),
    [
        ({"law": "triangular(0,sqrt(8),2*sqrt(2))"}, lambda x: x, lambda: [0, mpmath.sqrt(8)]),
        ({"law": "triangular(0,sqrt(2)*sqrt(2),2)"}, lambda x: x, lambda: [0, 2]),
        ({"law": "triangular(-1,pi-pi,2)"}, lambda x: min(1 + x, 1 - x / 2), lambda: [-1, 0, 2]),
        ({"law": "normal(pi-pi,sqrt(2))"}, lambda x: mpmath.exp(-x * x / 4), lambda: [-40, -8, 0, 8, 40]),
        ({"law": "truncnormal(pi-pi,1,0,1)"}, lambda x: mpmath.exp(-x * x / 2), lambda: [0, 1]),
        ({"density": "1+x", "support": "pi-pi,1"}, lambda x: 1 + x, lambda: [0, 1]),
        ({"density": "1+cos(x)", "support": "-pi,pi"}, lambda x: 1 + mpmath.cos(x), lambda: [-mpmath.pi, mpmath.pi]),
        ({"density": "sin(x)+1", "support": "-2,0"}, lambda x: 1 + mpmath.sin(x), lambda: [-2, 0]),
    ],
)
def test_an_equality_that_no_ball_shows_does_not_stop_the_answer_or_its_certificate(given, density, points):
    result = certified("polys", degree=1, **given)
    mass, first, second = (mpmath.quad(lambda x, n=n: x**n * density(x), points()) for n in range(3))
    assert is_right(result.values["norms_squared"][1], second / mass - (first / mass) ** 2, 15)


@pytest.mark.parametrize("formula", ["99/100+cos(x)", "cos(x)+99/100", "cos(x)-1", "1-2*cos(x)"])
def test_a_wave_that_dips_below_zero_is_no_density(formula):
    with pytest.raises(verify.InputError, match="is negative"):
        run("polys", density=formula, support="1,4", degree=1)
    forged = copy.deepcopy(run("polys", density="1+cos(x)", support="1,4", degree=1, certificate=True).certificate)
    forged["instance"]["density"] = formula
    with pytest.raises(checker.RejectedError, match="nonnegative"):
        checker.check(forged)


def test_bounds_that_leave_a_constant_open_are_still_short():
    result = run("prop_4_7", law="triangular(-2*pi,pi,pi)", dim="all", order=2, constant=30)
    assert result.verdict == "undecided"
    assert result.exact("sharp_lower") < 30 < result.exact("sharp_upper")
    assert max(len(result.values[key]) for key in ("sharp_lower", "sharp_upper")) < 60
