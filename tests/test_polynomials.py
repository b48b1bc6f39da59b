import math
from fractions import Fraction

import mpmath
import oracles
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify import inputs
from verify.checker import laws as checker_laws
from verify.maths.laws.determinants import determinant_polynomial, hankel_minor

mp = mpmath.mp
DENSITIES = {
    "normal(1,2)": (lambda x: mp.npdf(x, 1, 2), [-mp.inf, 1, mp.inf]),
    "uniform(-1,3)": (lambda x: 1 / 4, [-1, 3]),
    "exponential(2)": (lambda x: 2 * mp.exp(-2 * x), [0, mp.inf]),
    "laplace(1,1/2)": (lambda x: mp.exp(-2 * abs(x - 1)), [-mp.inf, 1, mp.inf]),
    "gamma(5/2,2)": (lambda x: x**1.5 * mp.exp(-x / 2) / (mp.gamma(2.5) * 2**2.5), [0, 5, mp.inf]),
    "beta(2,7/2)": (lambda x: x * (1 - x) ** 2.5 / mp.beta(2, 3.5), [0, 1]),
    "logistic(1,3)": (lambda x: mp.pi / 12 * mp.sech((x - 1) * mp.pi / 6) ** 2, [-mp.inf, 1, mp.inf]),
    "triangular(0,1,4)": (lambda x: x / 2 if x < 1 else (4 - x) / 6, [0, 1, 4]),
    "triangular(0,0,2)": (lambda x: 1 - x / 2, [0, 2]),
}


@pytest.mark.parametrize("law", DENSITIES)
def test_moments_agree_with_quadrature_and_with_the_checker(law):
    density, knots = DENSITIES[law]
    exact = inputs.read_law(law).moments(30)
    assert checker_laws.moments(law, 30)[0] == exact
    for n in range(7):
        assert float(exact[n]) == pytest.approx(float(mp.quad(lambda x, n=n: x**n * density(x), knots)), rel=1e-9)


@pytest.mark.parametrize("law", [*DENSITIES, "normal", "laplace", "logistic", "triangular(-1,0,1)"])
def test_polynomials_agree_with_gram_schmidt(law):
    result = verify.polys(law=law, degree=7)
    family, norms = oracles.gram_schmidt(oracles.law_moments({"law": law}, 14), 7)
    assert (result.exact("monic"), result.exact("norms_squared")) == (family, norms)
    assert result.exact("hankel") == [math.prod(norms[: n + 1]) for n in range(8)]


@given(st.lists(st.fractions(-5, 5, max_denominator=4), min_size=5, max_size=7, unique=True), st.booleans())
def test_listed_moments_agree_with_gram_schmidt(points, mirrored):
    if mirrored:
        points = points + [-x for x in points]
    listed = [sum(x**n for x in points) / len(points) for n in range(9)]
    assert verify.polys(moments=listed, degree=4).exact("monic") == oracles.gram_schmidt(listed, 4)[0]


def test_norms_of_the_classical_families():
    """Hermite: n!. Laguerre: n!². Legendre: (2^n·n!²/(2n)!)²/(2n+1)."""
    f = math.factorial
    assert verify.polys(law="normal", degree=90).exact("norms_squared") == [f(n) for n in range(91)]
    assert verify.polys(law="exponential", degree=90).exact("norms_squared") == [f(n) ** 2 for n in range(91)]
    legendre = [Fraction(2**n * f(n) ** 2, f(2 * n)) ** 2 / (2 * n + 1) for n in range(91)]
    assert verify.polys(law="uniform", degree=90).exact("norms_squared") == legendre


def test_formulas_with_radicals_are_the_normalised_legendre_polynomials():
    x = sympy.Symbol("x")
    shown = verify.polys(law="uniform", degree=4).values["orthonormal"]
    assert shown[3:] == ["(5x^3 - 3x)·√7/2", "(35x^4 - 30x^2 + 3)·3/8"]
    assert sympy.expand(sympy.sqrt(7) * sympy.legendre(3, x) - (5 * x**3 - 3 * x) * sympy.sqrt(7) / 2) == 0


def test_values_past_pythons_digit_limit_are_read_back():
    hankel = verify.polys(law="exponential", degree=80).exact("hankel")
    assert hankel[-1] == math.prod(map(math.factorial, range(81))) ** 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"law": "cauchy"}, "unknown law 'cauchy'"),
        ({"law": "gaussian"}, "did you mean normal"),
        ({"law": "normal(0,0)"}, "sd > 0"),
        ({"law": "normal(sigma=2)"}, "no argument 'sigma'"),
        ({"law": "normal(1,mean=2)"}, "mean twice"),
        ({"law": "normal(1,2,3)"}, "too many"),
        ({"law": "beta(2)"}, "needs a value for b"),
        ({"law": "triangular(0,3,2)"}, "low ≤ mode ≤ high"),
        ({"law": "normal(__import__('os'))"}, "is not an integer"),
        ({"moments": [1, 0, 1], "degree": 2}, "too few moments"),
        ({"moments": [2, 0, 1], "degree": 1}, "m_0"),
        ({"moments": [1, 0, 2, 0, 1], "degree": 2}, "D_2 is not positive"),
        ({"moments": [1, 0, 1, 0, 1, 0, 2], "degree": 3}, "m_6 fits no law with 2 values"),
        ({"moments": [1, 2, 1], "degree": 1}, "D_1 is not positive"),
        ({"moments": [1, 0, 1], "law": "normal"}, "not both"),
        ({"degree": 2.5}, "whole number"),
        ({"degree": 10**6}, "too large"),
        ({"degre": 2}, "did you mean degree"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.run_command("polys", **options)


def test_a_law_that_is_not_log_concave_says_so():
    assert "not log-concave" in verify.polys(law="gamma(1/2,1)").notes[0]
    assert "do not tell" in verify.polys(moments=[1, 0, 1], degree=1).notes[0]
    assert verify.polys(law="gamma(1,1/2)").notes == ()


def test_recurrences_of_the_classical_families():
    laguerre = verify.polys(law="exponential", degree=30)
    assert laguerre.exact("recurrence_a") == [2 * n + 1 for n in range(30)]
    assert laguerre.exact("recurrence_b") == [1] + [n * n for n in range(1, 30)]
    hermite = verify.polys(law="normal", degree=5)
    assert (hermite.exact("recurrence_a"), hermite.exact("recurrence_b")) == ([0] * 5, [1, 1, 2, 3, 4])


def test_moments_past_the_degree_are_not_tested():
    assert verify.polys(moments=[1, 0, 1, 0, -5], degree=1).exact("norms_squared") == [1, 1]


def test_the_determinant_polynomial_has_the_cofactors_of_its_last_row():
    moments = inputs.read_law("beta(2,7)").moments(10)
    for n in range(6):
        columns = [[j for j in range(n + 1) if j != power] for power in range(n + 1)]
        minors = [hankel_minor(moments, range(n), others) for others in columns]
        assert determinant_polynomial(moments, n) == [(-1) ** (n + k) * minor for k, minor in enumerate(minors)]
