"""Random formulas, laws, supports and tolerances. The prover, the checker and mpmath must read each of them alike."""

import ast
import operator
import re
from contextlib import suppress
from fractions import Fraction
from unittest.mock import patch

import mpmath as mp
import pytest
from flint import arb, ctx, fmpq
from hypothesis import example, given
from hypothesis import strategies as st
from test_fuzz import FORMULA_PIECES, FORMULAS, JSON, NUMBER_PIECES, joined

import verify
from verify import checker
from verify.checker import formulas as checker_formulas
from verify.checker import laws as checker_laws
from verify.checker import moment_box
from verify.commands.registry.options import read_option
from verify.inputs.formulas import parse_formula, without_cancelling
from verify.inputs.laws import parse_density, parse_law
from verify.maths.laws.families import FAMILIES
from verify.maths.laws.formulas import FUNCTIONS, value

TOP = 4
BITS = 30
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}

CONSTANTS = st.sampled_from(
    [
        *("0", "1", "1", "2", "3", "-1", "-2", "1/2", "7/3", "40", "1/1000", "1000000"),
        *("pi", "-pi", "pi/2", "sqrt(2)", "-sqrt(2)", "sqrt(8)", "2*sqrt(2)", "sqrt(3)/2", "1/sqrt(2)", "log(2)"),
        *("sin(pi)", "pi-pi", "cos(0)", "sqrt(2)^2", "0*pi", "sqrt(0)", "0*sqrt(2)", "2^(1/3)", "inf", "-inf"),
    ]
)
LAWS = st.sampled_from(sorted(FAMILIES)).flatmap(
    lambda name: st.tuples(*[CONSTANTS] * len(FAMILIES[name].defaults)).map(lambda words: f"{name}({','.join(words)})")
)
LAW_PIECES = joined([*FAMILIES, *NUMBER_PIECES, *"()(),,", "pi", "sqrt(", "inf", "^", "x"])
SUPPORTS = st.sampled_from(["0,1", "-1,1", "-1,2", "1,pi", "-2,-1/2"]) | st.tuples(CONSTANTS, CONSTANTS).map(",".join)
EXPONENTIALS = st.lists(st.sampled_from(["0", "1", "-1", "-1", "-2", "-1/3", "pi"]), min_size=1, max_size=4).map(
    lambda factors: "exp({})".format("+".join(f"({factor})*x^{k}" for k, factor in enumerate(factors, 1)))
)
TOLERANCES = st.builds("{}e-{}".format, st.integers(-1, 12), st.integers(0, 60)) | joined(NUMBER_PIECES, 5)


def by_mpmath(text, x):
    """The formula as Python's grammar reads it."""
    source = re.sub(r"(?<![0-9.])0+(?=[0-9])", "", text).replace("^", "**")

    def walk(node):
        match node:
            case ast.Constant():
                return mp.mpf(ast.get_source_segment(source, node))
            case ast.Name(name):
                return {"x": x, "pi": +mp.pi, "e": +mp.e}[name]
            case ast.Call(ast.Name(name), [inside]) if name in FUNCTIONS:
                return getattr(mp, name.replace("abs", "fabs"))(walk(inside))
            case ast.UnaryOp(ast.USub(), inside):
                return -walk(inside)
        return OPERATORS[type(node.op)](walk(node.left), walk(node.right))

    return walk(ast.parse(source, mode="eval").body)


def assert_the_checker_agrees(law):
    try:
        ours = law.ball_moments(TOP, BITS)
    except verify.InputError:
        return
    certified = checker_laws.split_instance(law.certified())[0]
    theirs, _ = checker_laws.moment_balls(certified, TOP, BITS)
    assert all(left.overlaps(right) for left, right in zip(ours, theirs, strict=True))
    assert not theirs[2] < theirs[1] * theirs[1]
    if law.is_rational:
        assert checker_laws.moments(certified, TOP)[0] == law.moments(TOP)


@given(FORMULAS, st.sampled_from(["1/3", "2", "-3/2"]))
def test_a_formula_has_one_value(text, point):
    with suppress(verify.InputError), ctx.workprec(200), mp.workprec(400):
        formula = parse_formula(text)
        ours = arb(value(formula, fmpq(point)))
        written = str(formula).replace("exp", "EXP").replace("x", f"({point})").lower()
        if abs(ours) < 1e30 and ours.rad() < 1e-40:
            expected = arb(str(mp.re(by_mpmath(text, mp.mpf(point)))))
            assert abs(ours - expected) < 1e-25
            assert abs(checker_formulas.constant(written) - expected) < 1e-25


@pytest.mark.parametrize("text", ["log(x)^0", "sin(sqrt(x))", "1^log(x)"])
def test_a_formula_has_no_value_where_a_part_has_none(text):
    assert value(parse_formula(text), fmpq(-3, 2)).is_nan()


@given(FORMULAS | FORMULAS.map("({0})+pi*x-x*pi-({0})/2".format))
def test_cancelling_keeps_the_value(text):
    with suppress(verify.InputError), ctx.workprec(200):
        formula = parse_formula(text)
        before, after = (arb(value(form, fmpq(2, 7))) for form in (formula, without_cancelling(formula)))
        assert before.overlaps(after)


@given(LAWS)
@example("truncnormal(0,1/1000,1,2)")
@example("truncnormal(1,1/1000,-inf,-1)")
def test_a_law_that_the_prover_reads_has_the_same_moments_in_the_checker(text):
    with suppress(verify.InputError):
        assert_the_checker_agrees(parse_law(text))


@given(LAWS | LAW_PIECES)
def test_a_law_that_the_checker_reads_has_a_variance(text):
    with suppress(checker.RejectedError):
        balls, _ = checker_laws.moment_balls(text, TOP, BITS)
        assert not balls[2] <= balls[1] * balls[1]


@given(st.tuples(FORMULAS, SUPPORTS) | st.tuples(EXPONENTIALS, st.sampled_from(["-inf,inf", "-1,inf", "-inf,pi"])))
@example(("x+pi-pi", "0,1"))
@example(("sqrt((x+pi)^2-pi^2)", "0,1"))
@example(("(pi-pi)*x+1", "0,1"))
@example(("exp(pi*x^2-x-x^2*pi)", "0,inf"))
def test_a_density_that_the_prover_reads_has_the_same_moments_in_the_checker(density):
    with suppress(verify.InputError):
        assert_the_checker_agrees(parse_density(*density))


@given(FORMULAS | FORMULA_PIECES, SUPPORTS | LAW_PIECES)
def test_a_density_that_the_checker_reads_is_nonnegative_and_has_its_mean_in_the_support(text, support):
    with suppress(checker.RejectedError), patch.object(checker_laws.limits, "DENSITY_CELLS", 200), mp.workprec(200):
        balls, _ = checker_laws.moment_balls((text, support), 2, BITS)
        low, high = (arb(checker_formulas.end(end)) for end in support.split(","))
        assert not (balls[1] < low or balls[1] > high)
        if low.is_finite() and high.is_finite():
            for share in (0.013, 0.41, 0.987):
                height = by_mpmath(text, mp.mpf(float(low + share * (high - low))))
                assert abs(mp.im(height)) < 1e-25
                assert mp.re(height) > -1e-25


@given(TOLERANCES)
def test_a_tolerance_is_the_number_that_was_written(text):
    with suppress(verify.InputError):
        tolerance = read_option("tolerance", text)
        assert 0 <= tolerance < 1
        assert tolerance == Fraction(text.replace("−", "-").replace(" ", ""))


@given(TOLERANCES | JSON | st.fractions(-1, 2).map(str))
def test_a_tolerance_that_the_checker_reads_is_between_zero_and_one(written):
    with suppress(checker.RejectedError):
        _, tolerance = moment_box.split_tolerance({"moments": [], "tolerance": written})
        assert 0 < Fraction(str(tolerance)) == Fraction(written) < 1


@given(
    st.sampled_from([[1, 0, 1, 0, 3], [1, 1, 2, 6, 24], [1, "1/2", "1/3", "1/4", "1/5"], [1, 0, 1, 0, 1]]),
    TOLERANCES,
    st.sampled_from([("polys", {"degree": 2}), *(("prop_4_7", {"order": 2, "dim": dim}) for dim in (3, "all"))]),
)
def test_what_is_decided_within_a_tolerance_is_accepted_by_the_checker(moments, tolerance, command):
    name, options = command
    with suppress(verify.InputError):
        result = verify.run_command(name, moments=moments, tolerance=tolerance, certificate=True, **options)
        assert result.fault is None
        if result.certificate is not None:
            assert checker.check(result.certificate).verdict == result.verdict
