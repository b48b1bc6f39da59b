"""The recurrence in integers against exact recurrences, down to precisions at which its bound gives out."""

import pytest
from flint import arb, ctx, fmpq

import verify
from verify import checker, inputs
from verify.maths.laws import recurrence
from verify.maths.laws.fixed_point import chebyshev_in_integers

DEGREE = 12
LAWS = ["exponential", "uniform(0,1)", "normal", "normal(-3,1/7)", "gamma(7/3,1000)", "triangular(0,1,3)"]


def require_enclosed(found, law):
    exact = verify.polys(law=law, degree=DEGREE).values
    for balls, key in zip(found, ("recurrence_a", "recurrence_b", "norms_squared")):
        for ball, value in zip(balls, exact[key]):
            assert ball.contains(fmpq(value))


@pytest.mark.parametrize("law", LAWS)
def test_every_ball_holds_the_exact_value_at_any_precision(law):
    reached = set()
    with ctx.workprec(1000):
        moments = [arb(moment) for moment in inputs.read_law(law).moments(2 * DEGREE)]
        for bits in range(2, 250, 5):
            found = chebyshev_in_integers(moments, bits)
            require_enclosed(found, law)
            reached.add(len(found.a))
    assert {0, DEGREE} < reached
    assert found.norms[-1].rel_accuracy_bits() > 100


@pytest.mark.parametrize("law", LAWS)
def test_the_radii_of_the_moments_are_counted(law):
    with ctx.workprec(1000):
        exact = inputs.read_law(law).moments(2 * DEGREE)
        # The true moments lie near the ends of these balls, on alternate sides.
        moved = [m * (1 + arb((-1) ** (k // 2), 1.01) / 2**150) for k, m in enumerate(exact[1:])]
        found = chebyshev_in_integers([arb(1), *moved], 400)
        assert len(found.a) == DEGREE
        require_enclosed(found, law)


def test_moments_of_no_law_end_the_recurrence():
    assert len(chebyshev_in_integers([arb(m) for m in (1, 1, 2, 4, 7)], 100).a) == 1


@pytest.mark.parametrize("law", ["halfnormal", "uniform(0,pi)", "gamma(pi,1)"])
def test_integers_alone_give_the_digits(law, monkeypatch):
    monkeypatch.delattr(recurrence, "chebyshev")
    assert verify.run_command("polys", law=law, degree=100, digits=30).verdict == "proved"


@pytest.mark.parametrize("law", ["halfnormal", "weibull(2)", "lognormal(0,1)", "uniform(100,100+pi)"])
def test_the_checker_confirms_a_high_degree(law):
    result = verify.run_command("polys", law=law, degree=60, digits=30, certificate=True)
    assert checker.check(result.certificate).verdict == "proved"
