"""The checker's balls for densities hold the truth, also where what is cut off is far above the rounding."""

from functools import cache, partial
from types import SimpleNamespace
from unittest import mock

import mpmath as mp
import pytest
from flint import acb, arb, ctx, fmpq
from test_fuzz_laws import by_mpmath

import verify
from verify import checker
from verify.checker import densities, formulas, laws
from verify.checker import quadrature as checker_quadrature
from verify.checker.fields import RejectedError
from verify.maths.laws import quadrature

AT_ZERO = cache(partial(densities._polynomial, [fmpq(0), fmpq(1)]))


@pytest.fixture(autouse=True)
def few_cells(monkeypatch):
    monkeypatch.setattr(densities.limits, "DENSITY_CELLS", 100)


@pytest.mark.parametrize(
    ("text", "exponent"),
    [
        *[("3", "0"), ("x", "1"), ("2*x^2-x^3/3", "2"), ("(1+x)^3-1", "1"), ("-x+x*x", "1"), ("x+x^0", "0")],
        *[
            ("x*sqrt(2+x)", "1"),
            ("x/sqrt(x)", "1/2"),
            ("x^2/(3+x)+x", "1"),
            ("sqrt(x)-3*x", "1/2"),
            ("x-sqrt(x)", "1/2"),
        ],
        *[("(2*x)^3", "3"), ("(2*x)^(-2)+1", "-2"), ("(3*x)^(1/3)", "1/3"), ("(2*x)^pi", "200/64"), ("(2+x)^pi", "0")],
        *[("abs(x-x^2-3*x)", "1"), ("log(3*x)", "-1/64"), ("log(2*x^3)", "-1/64"), ("log(2+x)", "0"), ("x^x", "0")],
        *[("sin(3*x)", "1"), ("sin(3*sqrt(x))", "1/2"), ("sin(1+x)", "0"), ("cos(2*x)", "0"), ("exp(2*x)", "0")],
        *[("exp(-1/x)", "0"), ("exp(-1/(9*sqrt(x)))", "0"), ("exp(x-1)", "0"), ("sqrt(abs(x-1/4))", "0")],
        *[("abs(9*x-2)^(1/3)", "0"), ("abs(x-1/4)^3", "0"), ("-sqrt(x)", "1/2"), ("3^x", "0")],
    ],
)
def test_a_formula_is_its_power_of_t_times_the_rest(text, exponent):
    tree = formulas.parse(text)
    half = acb(arb(fmpq(1, 2)).log())
    for point in (fmpq(1, 2), fmpq(1, 4), fmpq(1, 1000), fmpq(1, 2**92)):
        with mp.workprec(300):
            x = mp.mpf(int(point.p)) / int(point.q)
            expected = arb(str(by_mpmath(text, x) / x ** mp.mpf(exponent)))
        for near in (densities.Near(acb(arb(point).log())), densities.Near(half, from_zero=True)):
            found, rest = densities._factored(AT_ZERO, tree, near)
            assert found == fmpq(exponent)
            assert rest.is_finite()
            assert rest.real.overlaps(expected)
            assert near.from_zero or rest.real.rad() < 1e-4 * (1 + abs(expected))


@pytest.mark.parametrize(
    "text",
    ["exp(1/x)", "exp(1/(9*x))", "sin(1/(x-1/4))", "abs(x-1/4)^(-1/2)", "x/(x-1/4)", "1/(1/(x-1/4))", "(1/(x-1/4))^0"],
)
def test_a_pole_is_not_hidden(text):
    near = densities.Near(acb(arb(fmpq(1, 2)).log()), from_zero=True)
    assert not densities._factored(AT_ZERO, formulas.parse(text), near)[1].is_finite()


@pytest.mark.parametrize("text", ["abs(x-1/4)", "(x-1/4)^(1/2)", "log(x-1/2)"])
def test_a_kink_or_a_cut_is_not_taken_for_holomorphic(text):
    near = densities.Near(acb(arb(fmpq(1, 4)).log() + arb(0, 0.1), arb(0, 0.1)), analytic=True)
    assert not densities._factored(AT_ZERO, formulas.parse(text), near)[1].is_finite()


@pytest.mark.parametrize(
    ("text", "support", "moments"),
    [
        ("x^(-1/2)", "0,4", ["4/3", "16/5"]),
        ("x^(-9/10)", "0,1", ["1/11", "1/21"]),
        ("(3-x)^(1/2)", "2,3", ["12/5", "204/35"]),
        ("abs(x)^(-1/2)", "-1,4", ["7/9", "11/5"]),
        ("abs(x)^(-1/2)", "-1/4,1/4", ["0", "1/80"]),
        ("(-x)^(1/2)", "-1,0", ["-3/5", "3/7"]),
        ("abs(log(x))", "0,1", ["1/4", "1/9"]),
        ("(1+x)^2/3-x", "-1,2", ["1/2", "13/10"]),
        ("1/2*exp(-x/3)", "1,inf", ["4", "25"]),
        ("exp(-x^2/200)", "0,inf", ["10*sqrt(2/pi)", "100"]),
        ("exp(-x^2/200)", "-inf,0", ["-10*sqrt(2/pi)", "100"]),
        ("exp(x)/exp(x^2/2)", "-inf,inf", ["1", "2"]),
    ],
)
@pytest.mark.parametrize("cut", [3, 12])
def test_what_is_cut_off_is_allowed_for(text, support, moments, cut, monkeypatch):
    """The cuts are made as for `cut` bits, and the arithmetic has 53."""
    monkeypatch.setattr(densities, "ctx", SimpleNamespace(prec=cut, workprec=ctx.workprec))
    found, _ = densities.moments(text, support, 2)
    for ball, moment in zip(found[1:], moments, strict=True):
        assert arb(ball).overlaps(arb(formulas.constant(moment)))
        assert cut == 3 or arb(ball).rad() < 0.1


@pytest.mark.parametrize(("text", "mean"), [("exp(-x^2*(x-10)^2)", 5), ("exp(-x^2*(x+100)^2/100)", -50)])
def test_a_deep_valley_is_not_taken_for_the_tail(text, mean):
    first = laws.moment_balls((text, "-inf,inf"), 1, 10)[0][1]
    assert abs(first - mean) < 0.01


@pytest.mark.parametrize(
    ("text", "support"),
    [
        *[("0*exp(-x^2)", "-inf,inf"), ("exp(x/2)", "0,inf"), ("exp(-x/2)", "-inf,0"), ("exp(x-x)", "0,inf")],
        *[("exp(x^2/2)", "-inf,inf"), ("1", "1,1"), ("1", "0,1,2"), ("x/0", "0,1"), ("exp(x/0)", "0,inf")],
        *[("x^(-1)", "0,1"), ("(1-x)^(-3/2)", "0,1"), ("x-1/1000", "0,1"), ("999/1000-x", "0,1")],
        *[("(x-1/3)^2-1/100", "0,1"), ("(x-2/3)^2-1/100", "0,1"), ("(x-1/2)^2-1/100", "0,1"), ("x+1/2", "-1,3")],
        *[("1/2+cos(x)", "0,3"), ("cos(x)+1/2", "0,3"), ("1/2-sin(x)", "-2,1"), ("cos(x)-1", "0,1")],
        *[("(x-1/4)^3", "0,1"), ("(x-1/4)^1", "0,1"), ("exp(x)*(x-1/4)", "0,1"), ("(x-1/4)/exp(x)", "0,1")],
        *[("exp(x)-3/2", "0,2"), ("abs(sqrt(x-1/4))", "0,1"), ("abs(log(x-2))", "0,1"), ("abs((x-2)^(1/3))", "0,1")],
        *[("abs(x+sqrt(-1))", "0,1"), ("x/sin(pi)", "0,1"), ("x^2/(x-2)+1/2", "0,1")],
    ],
)
def test_what_is_no_density_is_rejected(text, support):
    with pytest.raises(RejectedError):
        densities.moments(text, support, 1)


@pytest.mark.parametrize(
    ("text", "support"),
    [
        *[("1+cos(x)", "0,4"), ("cos(x)+1", "0,4"), ("1-sin(x)", "0,2"), ("(x-1/3)^2", "0,1"), ("(x-1/3)^4*x", "0,1")],
        *[("((x-1/3)^2)^3", "0,1"), ("(x-1/3)^2+x^2*(x-1/3)^2", "0,1"), ("x^2-x+26/100", "0,1"), ("pi*x*(1-x)", "0,1")],
    ],
)
def test_a_density_that_touches_or_nears_zero_has_its_mean(text, support):
    ends = [int(end) for end in support.split(",")]
    mass, first = (mp.fp.quad(lambda x, n=n: x**n * float(by_mpmath(text, x)), ends) for n in (0, 1))
    with ctx.workprec(30):
        assert abs(densities.moments(text, support, 1)[0][1] - arb(first / mass)) < 1e-5


@pytest.mark.parametrize(
    ("text", "square"), [("-2/3", "-4/9"), ("sqrt(2)", "2"), ("-3*sqrt(2)/sqrt(5)", "-18/5"), ("pi*sqrt(2)", None)]
)
def test_signed_squares(text, square):
    assert formulas.signed_square(formulas.parse(text)) == (square and fmpq(square))


def test_a_power_of_a_ball_around_zero_is_finite():
    assert formulas.power(arb(0, 2), 3).contains(arb(0, 8))
    assert formulas.power(arb(0, 2), 3).is_finite()
    assert formulas.power(fmpq(2, 3), 3) == fmpq(8, 27)


def test_a_logarithm_is_bounded_on_a_wide_side():
    width = arb(2) ** 400
    _, rest = densities._factored(AT_ZERO, ("log", formulas.X), densities.Near(acb(width.log()), from_zero=True))
    assert rest.real.contains(width ** arb(densities.SLACK) * width.log())


def test_a_polynomial_density_has_rational_moments():
    assert laws.moments(("x^0+x/(1/2)", "0,1"), 1)[0] == [1, fmpq(7, 12)]


@pytest.mark.parametrize(
    ("law", "cause"), [("cauchy(0,1)", "unknown"), ("normal(0,1", "unknown"), ("triangular(0,1,inf)", "no density")]
)
def test_a_malformed_law_is_rejected(law, cause):
    with pytest.raises(RejectedError, match=cause):
        laws.moment_balls(law, 2, 30)


@pytest.mark.parametrize("level", ["sin({})", "-({})", "({})+x", "x+({})"])
def test_a_formula_may_be_as_deep_as_the_limit_and_no_deeper(level):
    text = "x"
    for _ in range(formulas.limits.FORMULA_DEPTH):
        text = level.format(text)
    assert formulas.parse(text) != formulas.X
    with pytest.raises(RejectedError, match="too deep"):
        formulas.parse(level.format(text))


def by_the_prover(integrand, start, stop, top, bits):
    coarse = SimpleNamespace(prec=bits, workprec=lambda _: ctx.workprec(200))
    with mock.patch.multiple(quadrature, ctx=coarse, _gauss_rule=cache(quadrature._gauss_rule.__wrapped__)):
        return quadrature.power_integrals(integrand, start, stop, top)


WEIGHTS = {
    "entire": lambda s, _: (9 * s).exp(),
    "waves": lambda s, _: 2 + (20 * s).cos(),
    "near a pole": lambda s, _: 1 / (s * s + fmpq(1, 100)),
    "kink": lambda s, analytic: (s - fmpq(1, 4)).real_abs(analytic=analytic),
}


@pytest.mark.parametrize("route", [by_the_prover, checker_quadrature.integrals])
@pytest.mark.parametrize("name", WEIGHTS)
@pytest.mark.parametrize("bits", [4, 20, 60])
def test_the_error_of_the_rule_is_allowed_for(route, name, bits):
    """The rule aims at `bits` bits and the arithmetic has 200, so its error is far above the rounding."""
    weight = WEIGHTS[name]
    with ctx.workprec(200):
        found = route(lambda s, analytic: (s, weight(s, analytic)), arb(-1), arb(2), 11, bits)
        for n in (0, 1, 4, 11):
            expected = acb.integral(lambda s, analytic, n=n: s**n * weight(s, analytic), -1, 2, rel_tol=2**-90).real
            assert found[n].contains(expected.mid())
            assert found[n].rad() < abs(expected) * 2 ** (10 - bits)


@pytest.mark.parametrize("route", [by_the_prover, checker_quadrature.integrals])
def test_a_pole_on_the_path_gives_no_finite_integral(route):
    [found] = route(lambda s, _: (s, 1 / s**2), arb(-1), arb(1), 0, 10)
    assert not found.is_finite()


@pytest.mark.parametrize("bits", [53, 256])
def test_a_mass_that_crowds_at_an_end_is_found_to_the_working_precision(bits):
    with ctx.workprec(bits):
        found, _ = densities.moments("x^(-999/1000)", "0,1", 2)
        for n in (1, 2):
            assert abs(found[n] - fmpq(1, 1000 * n + 1)) < arb(2) ** (10 - bits)


@pytest.mark.parametrize(
    ("density", "support"),
    [
        pytest.param("x^100", "0,1", id="the highest degree"),
        pytest.param("exp(-x^2/2)*(1/sqrt(2*pi))", "-inf,inf", id="an irrational factor below 1"),
        pytest.param("exp(x^2-x-x^2)", "0,inf", id="a leading term that cancels"),
        pytest.param("exp(-x^2/10^8)", "0,inf", id="a long tail"),
        pytest.param("x^(401/2)", "0,1", id="a high power"),
        pytest.param("exp(-1-x)-1/10", "0,1", id="an exponential that stays above 0"),
        pytest.param("x^(-999/1000)", "0,1", id="barely integrable"),
        pytest.param("exp(x-100000)", "0,1", id="a tiny mass"),
    ],
)
def test_the_certificate_for_an_extreme_density_is_accepted(density, support):
    document = verify.polys(density=density, support=support, degree=1, certificate=True).certificate
    assert checker.check(document).verdict == "proved"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"support": "inf,inf"}, "support is empty"),
        ({"support": "-inf,-inf"}, "support is empty"),
        ({"density": "exp(x-x-1)"}, "not shown to fall"),
    ],
)
def test_a_normal_certificate_is_rejected_for_what_is_no_law(change, cause):
    document = verify.polys(density="exp(-x^2/2)", support="-inf,inf", degree=1, certificate=True).certificate
    with pytest.raises(RejectedError, match=cause):
        checker.check(document | {"instance": document["instance"] | change})


def test_a_formula_may_be_as_long_as_the_limit_and_no_longer():
    text = "x+" + "1" * (formulas.limits.FORMULA_LENGTH - 2)
    assert formulas.parse(text) == ("Add", formulas.X, fmpq(text[2:]))
    with pytest.raises(RejectedError, match="too long"):
        formulas.parse(text + "1")


def test_an_exponential_that_falls_to_zero_is_at_most_one():
    near = densities.Near(acb(0), from_zero=True)
    assert densities._no_minus(AT_ZERO, formulas.parse("11/10-exp(-1/x)"), near)


def test_a_logarithm_is_bounded_on_a_narrow_side():
    width = arb(2) ** -400
    _, rest = densities._factored(AT_ZERO, ("log", formulas.X), densities.Near(acb(width.log()), from_zero=True))
    assert rest.real.contains(width ** arb(densities.SLACK) * width.log())


@pytest.fixture
def only_the_cut_is_coarse(monkeypatch):
    """The cuts are made as for 3 bits and the rule aims at 40, so that its error cannot cover for what is cut off."""
    integrals = checker_quadrature.integrals
    monkeypatch.setattr(densities, "ctx", SimpleNamespace(prec=3, workprec=ctx.workprec))
    monkeypatch.setattr(checker_quadrature, "integrals", lambda *arguments: integrals(*arguments[:-1], 40))


@pytest.mark.usefixtures("only_the_cut_is_coarse")
@pytest.mark.parametrize("exponent", ["-1/2", "1/2"])
def test_the_sliver_at_an_end_is_in_every_integral(exponent):
    found = densities._side_integrals([fmpq(0), fmpq(1)], formulas.parse(f"x^({exponent})"), arb(1), 2)
    assert [ball.contains(1 / (n + 1 + fmpq(exponent))) for n, ball in enumerate(found)] == [True] * 3


@pytest.mark.usefixtures("only_the_cut_is_coarse")
@pytest.mark.parametrize("degree", [2, 4])
def test_the_tail_is_in_every_integral(degree):
    found = densities._of_exponential([fmpq(0)] * degree + [fmpq(-1)], fmpq(0), [1], 2)
    for n in range(3):
        assert found[n].contains(arb(fmpq(n + 1, degree)).gamma() / degree)


def test_the_error_of_the_rule_is_that_of_the_proof_on_both_sides():
    """N nodes may err by 32/3·h·W·16^−N. They are exact for w = s, and W = 17/8 is a value of it on the ellipse."""
    nodes = []

    def integrand(s, _analytic):
        if 0 < abs(s) < 1:
            nodes.append(s)
        return acb(1), s + 2**-20

    with ctx.workprec(4400):
        [found] = checker_quadrature.integrals(integrand, arb(-1), arb(1), 0, 3600)
        error = fmpq(32, 3) * fmpq(17, 8) / 16 ** len(nodes)
        assert found.contains(arb(2**-19, error))
        assert found.rad() < 4 * error
