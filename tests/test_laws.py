"""Named laws, formulas and densities, in the prover and in the checker, against mpmath's and scipy's integrals."""

import math
import pickle

import mpmath as mp
import pytest
from flint import arb, ctx, fmpq
from scipy import integrate, stats

import verify
from verify import inputs
from verify.checker import laws as checker_laws
from verify.checker.fields import RejectedError
from verify.commands import registry
from verify.commands.registry.options import read_option
from verify.inputs.formulas import parse_constant, parse_formula
from verify.inputs.laws import parse_density, parse_law

TOP = 5
INF = mp.inf


def given(law):
    return checker_laws.split_instance(law.certified())[0]


def assert_moments(law, integral):
    """`integral(n)` is proportional to m_n."""
    ours = law.ball_moments(TOP, 70)
    theirs, _ = checker_laws.moment_balls(given(law), TOP, 70)
    with mp.workdps(22), ctx.workprec(100):
        integrals = [integral(n) for n in range(TOP + 1)]
        for n, (left, right) in enumerate(zip(ours, theirs, strict=True)):
            expected = arb(str(integrals[n] / integrals[0]))
            assert left.overlaps(right)
            assert all(abs(ball - expected) < 1e-16 * (1 + abs(expected)) for ball in (left, right))
    if law.is_rational:
        assert law.moments(TOP) == checker_laws.moments(given(law), TOP)[0]
    else:
        with pytest.raises(RejectedError, match="not known to be rational"):
            checker_laws.moments(given(law), TOP)


NAMED = {
    "halfnormal(2)": (lambda x: mp.exp(-(x**2) / 8), [0, 4, 40]),
    "truncnormal(1,2,-1,pi)": (lambda x: mp.exp(-((x - 1) ** 2) / 8), [-1, mp.pi]),
    "truncnormal(0,1,-inf,-20)": (lambda x: mp.exp(200 - x**2 / 2), [-24, -21, -20]),
    "truncnormal(1,1,0,inf)": (lambda x: mp.exp(-((x - 1) ** 2) / 2), [0, 4, 20]),
    "weibull(3/2,2)": (lambda x: mp.sqrt(x) * mp.exp(-((x / 2) ** 1.5)), [0, 4, 80]),
    "weibull(pi)": (lambda x: x ** (mp.pi - 1) * mp.exp(-(x**mp.pi)), [0, 2, 6]),
    "rayleigh(sqrt(2))": (lambda x: x * mp.exp(-(x**2) / 4), [0, 4, 30]),
    "chi(7/2)": (lambda x: x**2.5 * mp.exp(-(x**2) / 2), [0, 4, 20]),
    "gumbel(1,1/2)": (lambda x: mp.exp(2 - 2 * x - mp.exp(2 - 2 * x)), [-2, 1, 6, 50]),
    "gennormal(3,2)": (lambda x: mp.exp(-(abs(x / 2) ** 3)), [-10, 0, 10]),
    "gennormal(2,3)": (lambda x: mp.exp(-(x**2) / 9), [-30, 0, 30]),
    "lognormal(0,1/4)": (lambda x: mp.exp(-8 * mp.log(x) ** 2) / x, [0, 1, 3, 30]),
    "uniform(-sqrt(3),sqrt(3))": (lambda x: 1, lambda: [-mp.sqrt(3), mp.sqrt(3)]),
    "uniform(0,sqrt(3)/2)": (lambda x: 1, lambda: [0, mp.sqrt(3) / 2]),
    "uniform(-sqrt(2),sqrt(3))": (lambda x: 1, lambda: [-mp.sqrt(2), mp.sqrt(3)]),
    "triangular(0,pi/2,pi/2)": (lambda x: x, lambda: [0, mp.pi / 2]),
    "normal(1+sqrt(2),1)": (lambda x: mp.exp(-((x - 1 - mp.sqrt(2)) ** 2) / 2), [-12, 2, 16]),
}


@pytest.mark.parametrize("text", NAMED)
def test_named_moments_agree_with_quadrature(text):
    density, knots = NAMED[text]
    assert_moments(
        parse_law(text), lambda n: mp.quad(lambda x: x**n * density(x), knots() if callable(knots) else knots)
    )


@pytest.mark.parametrize(("text", "values"), [("rademacher", [-1, 1]), ("integers(-3,7)", range(-3, 8))])
def test_finite_laws_are_sums(text, values):
    law = parse_law(text)
    expected = [fmpq(sum(value**n for value in values), len(values)) for n in range(13)]
    assert law.moments(12) == checker_laws.moments(str(law), 12)[0] == expected
    assert law.value_count == len(values)


DENSITIES = {
    ("exp(-x^4)", None): (lambda x: mp.exp(-(x**4)), [-4, 0, 4]),
    ("exp(-(x-100)**4)", None): (lambda x: mp.exp(-((x - 100) ** 4)), [96, 100, 104]),
    ("exp(x)/exp(x^2/2)/sqrt(2*pi)", None): (lambda x: mp.exp(x - x**2 / 2), [-13, 1, 15]),
    ("3*exp(2*x)", "-inf,3"): (lambda x: mp.exp(2 * x), [-40, -5, 3]),
    ("exp(pi*x-x^3)", "-1,inf"): (lambda x: mp.exp(mp.pi * x - x**3), [-1, 2, 6]),
    ("exp(x^3/1000)", "-inf,1"): (lambda x: mp.exp(x**3 / 1000), [-50, -10, 1]),
    ("x*exp(-x)", "0,inf"): (lambda x: x * mp.exp(-x), [0, 10, 90]),
    ("-2*x^3/exp(-x)", "-inf,0"): (lambda x: -(x**3) * mp.exp(x), [-100, -10, 0]),
    ("x^2*exp(-x^2)/sqrt(pi)", None): (lambda x: x**2 * mp.exp(-(x**2)), [-9, 0, 9]),
    ("(x^2-x+1)*exp(-x^4)", None): (lambda x: (x**2 - x + 1) * mp.exp(-(x**4)), [-4, 0, 4]),
    ("exp(-x^2)*(x-pi)^2*(x+1)", "-1,inf"): (lambda x: (x - mp.pi) ** 2 * (x + 1) * mp.exp(-(x**2)), [-1, 2, 9]),
    ("(1-x^2)*(2+x)/3", "-1,1"): (lambda x: (1 - x**2) * (2 + x), [-1, 1]),
    ("sqrt(1-x^2)", "-1,1"): (lambda x: mp.sqrt(1 - x**2), [-1, 1]),
    ("abs(x-1/3)", "0,1"): (lambda x: abs(3 * x - 1), lambda: [0, mp.mpf(1) / 3, 1]),
    ("sqrt(abs(x-1/4))", "0,1"): (lambda x: mp.sqrt(abs(x - 0.25)), [0, 0.25, 1]),
    ("-log(x)", "0,1"): (lambda x: -mp.log(x), [0, 1]),
    ("sin(x)", "0,pi"): (mp.sin, [0, mp.pi]),
    ("x^x+x^pi", "0,2"): (lambda x: x**x + x**mp.pi, [0, 2]),
    ("exp(-1/x)", "0,2"): (lambda x: mp.exp(-1 / x), [0, 0.1, 2]),
    ("cos(x)^2/(1+x^2)", "1,3"): (lambda x: mp.cos(x) ** 2 / (1 + x**2), [1, 3]),
    ("log(2+x)^3-x/5", "0,1"): (lambda x: mp.log(2 + x) ** 3 - x / 5, [0, 1]),
    ("x^60*x^60", "0,1"): (lambda x: (2 * x) ** 120, [0, 0.9, 1]),
}


@pytest.mark.parametrize(("formula", "support"), DENSITIES)
def test_densities_agree_with_quadrature(formula, support):
    density, knots = DENSITIES[formula, support]
    law = parse_density(formula, support)
    assert_moments(law, lambda n: mp.quad(lambda x: x**n * density(x), knots() if callable(knots) else knots))
    assert inputs.read_law(str(law)).law == law


@pytest.mark.parametrize(
    ("formula", "support", "named"),
    [
        ("1/sqrt(x*(1-x))", "0,1", "beta(1/2,1/2)"),
        ("x^(-99/100)*(1-x)^(1/3)", "0,1", "beta(1/100,4/3)"),
        ("exp(-x^2/2)", "-1,2", "truncnormal(0,1,-1,2)"),
        ("exp(-x^2/2)", "0,inf", "halfnormal"),
        ("exp(-x^6)", None, "gennormal(6)"),
        ("x^2*exp(-x^2/2)", "0,inf", "chi(3)"),
        ("x^2*exp(-x^3)", "0,inf", "weibull(3)"),
    ],
)
def test_the_balls_of_a_density_hold_the_closed_form_and_get_narrow(formula, support, named):
    density = parse_density(formula, support)
    exact = parse_law(named).ball_moments(4, 1000)
    for bits in (10, 250):
        for balls in (density.ball_moments(4, bits), checker_laws.moment_balls(given(density), 4, bits)[0]):
            assert all(ball.overlaps(true) and ball.rad() < 2.0**-bits * 4 for ball, true in zip(balls, exact))


FROZEN = [
    stats.norm(1, 2),
    stats.uniform(-1, scale=3),
    stats.expon(scale=0.3),
    stats.laplace(1, 2),
    stats.logistic(1, 2),
    stats.gamma(a=2.5, scale=2),
    stats.erlang(3, 0, 2),
    stats.chi2(3, scale=2),
    stats.beta(2, b=3),
    stats.triang(0.25, 1, 2),
    stats.halfnorm(scale=2),
    stats.truncnorm(-1, math.inf, 1, 2),
    stats.weibull_min(1.5, scale=2),
    stats.rayleigh(scale=2),
    stats.chi(3),
    stats.gumbel_r(1, 2),
    stats.gennorm(3, scale=2),
    stats.lognorm(0.25, scale=2),
    stats.randint(-2, 5, loc=1),
]


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda frozen: frozen.dist.name)
def test_a_frozen_law_keeps_its_moments(frozen):
    moments = parse_law(read_option("law", frozen)).ball_moments(3, 53)
    assert [float(moment) for moment in moments[1:]] == pytest.approx([frozen.moment(n) for n in (1, 2, 3)], rel=1e-7)


def test_a_density_agrees_with_scipys_quadrature():
    mass, first = (integrate.quad(lambda x, n=n: x**n * math.exp(math.sin(3 * x)), -1, 2)[0] for n in (0, 1))
    assert float(parse_density("e^sin(3*x)", "-1,2").ball_moments(1, 53)[1]) == pytest.approx(first / mass)


def test_a_frozen_law_reaches_a_worker_as_text():
    request = registry.find("polys").read_request({"law": stats.norm(0, 0.5)})
    assert b"scipy" not in pickle.dumps(request)
    assert verify.polys(law=stats.norm(0, 0.5), degree=1).exact("norms_squared") == [1, 0.25]


class norm_gen(stats.rv_continuous):
    pass


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"law": stats.cauchy()}, "cauchy has no name here"),
        ({"law": stats.norm}, "frozen law"),
        ({"law": norm_gen(name="norm")()}, "frozen law"),
        ({"law": stats.expon(loc=1)}, "only with loc=0"),
        ({"law": stats.beta(2, 3, scale=2)}, "only with scale=1"),
        ({"law": stats.expon(scale=0)}, "scale > 0"),
        ({"law": stats.norm([0, 1])}, "not arrays"),
        ({"law": stats.norm(math.nan)}, "not a finite number"),
        ({"law": "cauchy"}, "density= or moments="),
        ({"law": "normal(0,sin(pi))"}, "cannot decide whether"),
        ({"law": "normal(0,pi-pi)"}, "sd > 0"),
        ({"law": "uniform(sqrt(8),2*sqrt(2))"}, "low < high"),
        ({"law": "normal(sqrt(-1))"}, "real number"),
        ({"law": "normal(exp(exp(100)))"}, "real number below"),
        ({"law": "normal(x)"}, "only a density"),
        ({"law": "normal(inf)"}, "'inf' is unknown"),
        ({"law": "integers(0,1/2)"}, "whole numbers"),
        ({"law": "normal", "density": "1"}, "not both"),
        ({"support": "0,1"}, "goes with density"),
        ({"density": "1", "support": "0"}, "LOW,HIGH"),
        ({"density": "1", "support": 3}, "or a pair"),
        ({"density": "1", "support": (1, 0.5)}, "low < high"),
        ({"density": "x", "support": "-1,1"}, "is negative"),
        ({"density": "x-1e-100", "support": "0,1"}, "negative beside x = 0"),
        ({"density": "(x-1/3)^2-1e-4", "support": "0,1"}, "negative at x = 0.3"),
        ({"density": "abs(sqrt(x))", "support": "-1,1"}, "'x' is negative"),
        ({"density": "x^2-2/3*x+1/9", "support": "0,1"}, "cannot be proved nonnegative"),
        ({"density": "1/x", "support": "0,1"}, "is not integrable at x = 0"),
        ({"density": "1/(x-1/3)^2", "support": "0,1"}, "cannot be bounded near x = 0.33333"),
        ({"density": "x-x", "support": "0,1"}, "no mass"),
        ({"density": "exp(-x^3)"}, "goes to -inf"),
        ({"density": "exp(x)", "support": (0, math.inf)}, "goes to inf"),
        ({"density": "1"}, "not integrable"),
        ({"density": "-exp(-x^2)"}, "exponential of a polynomial"),
        ({"density": "-2*exp(-x^2)"}, "must be nonnegative"),
        ({"density": "0*exp(-x^2)"}, "must be nonnegative"),
        ({"density": "x*exp(-x^2)"}, "must be nonnegative"),
        ({"density": "(1000-x)*exp(-x)", "support": "0,inf"}, "must be nonnegative"),
        ({"density": "x*exp(-x)", "support": "-1/1000,inf"}, "must be nonnegative"),
        ({"density": "((x-50)^2-1/100)*exp(-x^2)"}, "must be nonnegative"),
        ({"density": "sqrt(x)*exp(-x)", "support": "0,inf"}, "a polynomial times"),
        ({"density": "1/(1+x^2)"}, "exponential of a polynomial"),
        ({"density": "2x"}, r"a product needs \*"),
        ({"density": "exp(-x^2"}, "missing at the end"),
        ({"density": "exp -x"}, "in brackets"),
        ({"density": "x/(1-1)"}, "divides by zero"),
        ({"density": "x.real"}, "out of place"),
        ({"density": "9^9^9"}, "an exponent"),
        ({"density": "(9^999)^999"}, "too large"),
        ({"density": "(" * 400 + "x" + ")" * 400}, "depth"),
        ({"density": "x" + "+x" * 60}, "depth"),
        ({"density": "x" * 1001}, "length"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.polys(**options)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("2**-1", "1/2"),
        ("8/2/2-1-1", "0"),
        ("1-(x-1)", "1-(x-1)"),
        ("(-x)^0.5", "(-x)^(1/2)"),
        ("e^-x * LN(π)", "exp(-x)*log(pi)"),
    ],
)
def test_precedence(text, canonical):
    assert str(parse_formula(text)) == canonical


def test_constants_compare_by_value():
    assert parse_constant("355/113") > parse_constant("pi") > parse_constant("pi-1e-100")


@pytest.mark.parametrize(
    ("text", "rational", "symmetric", "log_concave"),
    [
        ("uniform(-sqrt(3),sqrt(3))", True, True, True),
        ("uniform(-pi/2,1/2*pi)", False, True, True),
        ("uniform(-pi,pi+1e-100)", False, None, True),
        ("triangular(-2,1,1)", True, False, True),
        ("truncnormal(0,2,-inf,inf)", False, True, True),
        ("weibull(1)", True, False, True),
        ("weibull(sin(pi/2))", False, False, None),
        ("lognormal", False, False, False),
        ("integers(-2,2)", True, True, False),
        ("density(exp(-x^4),-inf,inf)", False, True, True),
        ("density(exp(x^2-x^4),-inf,inf)", False, True, False),
        ("density(exp(x-x^4),-inf,inf)", False, False, True),
        ("density(x*sin(x),-1,1)", False, True, False),
        ("density(2+sin(x),-1,1)", False, False, False),
        ("density(sqrt(1-x^2),-1,1)", False, True, True),
        ("density(x*x,-1,1)", True, True, False),
        ("density(cos(x),-1,1)", False, True, None),
    ],
)
def test_what_is_known_of_a_law(text, rational, symmetric, log_concave):
    law = inputs.read_law(text).law
    assert (law.is_rational, law.is_symmetric) == (rational, symmetric)
    assert law.is_log_concave is log_concave
    moments = law.ball_moments(3, 30)
    assert moments[0] == 1
    assert moments[3].is_zero() == bool(symmetric)


@pytest.mark.parametrize(("formula", "support"), [("sin(x)", "0,pi"), ("cos(x)", "-pi/2,pi/2")])
def test_a_sign_that_is_open_at_an_end_is_not_assumed(formula, support):
    law = parse_density(formula, support)
    assert law.certified()["density"] == f"abs({formula})"
    assert "could not be proved" in law.notes[0]


def test_a_raised_cosine_is_nonnegative_by_its_form():
    law = parse_density("1+cos(x)", "-pi,pi")
    assert (law.certified()["density"], law.notes) == ("1+cos(x)", ())
    for balls in (law.ball_moments(2, 40), checker_laws.moment_balls(given(law), 2, 40)[0]):
        assert abs(balls[2] - (arb.pi() ** 2 / 3 - 2)) < 1e-10


def test_many_moments_keep_their_bits():
    moments = parse_law("halfnormal").ball_moments(1000, 12_000)
    with ctx.workprec(13_000):
        assert moments[999].overlaps(2**499 * math.factorial(499) * (2 / arb.pi()).sqrt())
    assert min(moment.rel_accuracy_bits() for moment in moments) >= 12_000


def test_moments_that_no_computer_holds_are_refused():
    with pytest.raises(verify.InputError, match="too large"):
        parse_law("lognormal(0,1e9)").ball_moments(2, 53)


@pytest.mark.parametrize(
    ("law", "cause"),
    [
        ("lognormal(0,1000000000)", "too large"),
        ("lognormal(sin(pi)*10^4000,1)", "not finite"),
        ("normal(0,sin(pi))", "no density"),
        ("normal(inf,1)", "no density"),
        ("normal(x,1)", "real number"),
        ("normal(sin(log(0)),1)", "real number"),
        ("integers(0,1/2)", "no density"),
        ((1, "0,1"), "is a string"),
        (("1", [0, 1]), "LOW,HIGH"),
        (("1", "1,0"), "empty"),
        (("0", "0,1"), "no mass"),
        (("x+", "0,1"), "malformed"),
        (("0x10", "0,1"), "malformed"),
        (("open(x)", "0,1"), "malformed"),
        (("x//2", "0,1"), "malformed"),
        (("x+1/0", "0,1"), "malformed"),
        (("-" * 60 + "x", "0,1"), "too deep"),
        (("x" * 1001, "0,1"), "too long"),
        (("x-1/1000", "0,1"), "nonnegative"),
        (("x^3", "-1,2"), "nonnegative"),
        (("abs(sqrt(x))", "-1,1"), "nonnegative"),
        (("exp(sin(1/(x-1/3)))", "0,1"), "nonnegative"),
        (("1/x", "0,1"), "integrable"),
        (("x^log(0)", "0,1"), "not real"),
        (("exp(-x^3)", "-inf,inf"), "fall"),
        (("exp(-abs(x))", "-inf,inf"), "fall"),
        (("exp(log(0)-x)", "0,inf"), "real number"),
        (("-1*exp(-x^2)", "-inf,inf"), "nonnegative"),
        (("x*exp(-x)", "-1/1000,inf"), "nonnegative"),
        (("(1000-x)*exp(-x)", "0,inf"), "nonnegative"),
        (("(1+x^3/10^6)*exp(-x^2)", "-inf,inf"), "nonnegative"),
        (("((x-50)^2-1/100)*exp(-x^2)", "-inf,inf"), "nonnegative"),
        (("sqrt(x)*exp(-x)", "0,inf"), "a polynomial times"),
        (("exp(-x)/(1+x)", "0,inf"), "a polynomial times"),
        (("(1+sin(pi)*x)*exp(-x)", "0,inf"), "a polynomial times"),
        (("exp(-x)/0", "0,inf"), "is 0"),
    ],
)
def test_the_checker_rejects_what_is_no_law(law, cause, monkeypatch):
    monkeypatch.setattr(checker_laws.limits, "DENSITY_CELLS", 200)
    with pytest.raises(RejectedError, match=cause):
        checker_laws.moment_balls(law, 2, 30)


def test_a_result_says_when_its_density_was_put_in_abs():
    assert any("abs(" in note for note in verify.polys(density="sin(x)", support="0,pi", degree=1).notes)


def test_a_shift_does_not_hide_that_the_ends_of_randint_are_no_integers():
    stats = pytest.importorskip("scipy.stats")
    with pytest.raises(verify.InputError, match="whole numbers"):
        verify.polys(law=stats.randint(0.5, 4.5, 0.5), degree=1)
