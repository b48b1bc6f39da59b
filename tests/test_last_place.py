"""Which tables count as rounded, and with what default tolerance."""

import io
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest

import verify
from verify import inputs
from verify.inputs.laws import parse_law
from verify.inputs.source import TableFormat, as_source
from verify.maths.laws.families import FAMILIES

DOUBLE, SINGLE = Fraction("2.2e-14"), Fraction("1.2e-5")
THIRDS = np.array([[1 / 3, 2.0]])


def tolerance(table, **options):
    source = as_source(io.StringIO(table) if isinstance(table, str) else table)
    found = inputs.read_design(source, TableFormat(**options)).tolerance
    return Fraction(int(found.p), int(found.q))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("123456789012345678901234567890,1/30000000000000007", 0),
        ("0.12345678901,123456789012345.0", 0),
        ("0.100000000000000,0.00000000000000025", 0),
        ("1.000000000000000056e-01 2.000000000000000000e+00", 0),
        ([[Fraction(1, 3), 0.1, 1e-20, 123456789012345.0]], 0),
        (np.array([[0.1, 2.5]], np.float32), 0),
        ("0.123456789012,1", Fraction("1e-9")),
        ("0,333333333333333;1", Fraction("1e-12")),
        ("0.30000000000000004,1", DOUBLE),
        ("2.8147061750380582e+17,1", DOUBLE),
        ("0." + "3" * 30 + ",1", Fraction("1e-27")),
        ([[Decimal("0.1234567890123"), 1]], Fraction("1e-10")),
        (THIRDS, DOUBLE),
        (THIRDS.tolist(), DOUBLE),
        ([[mpmath.mpf(1) / 3, 1]], DOUBLE),
        (THIRDS.astype(np.float32), SINGLE),
        (THIRDS.astype(np.float32).astype(float), SINGLE),
        (pd.DataFrame({"a": np.float32([1 / 3]), "b": [2]}), SINGLE),
        (THIRDS.astype(np.float32).tolist(), SINGLE),
        ("3.333333432674407959e-01 2.000000000000000000e+00", SINGLE),
        ("0.333333343267441,0.1", SINGLE),
        ("0.3333333432674408,0.3333333333333333", DOUBLE),
        (f"{1 / 3:.25e},{1 / 7:.30f}", DOUBLE),
        ([[Decimal(1 / 3), 1]], DOUBLE),
    ],
)
def test_the_default_tolerance(table, expected):
    assert tolerance(table) == expected
    assert (tolerance(table, tolerance=0), tolerance(table, tolerance=Fraction(1, 7))) == (0, Fraction(1, 7))


def test_singles_in_a_list_keep_their_rounding():
    generator = np.random.default_rng(0)
    flat = np.float32(generator.normal(size=(12, 2)) @ generator.normal(size=(2, 3)))
    assert verify.identify(flat.tolist(), order=3, rank=1).cause == "rounding"
    moments = np.float32([1 / n for n in range(1, 6)])
    assert verify.polys(moments=moments.tolist(), degree=2).values["certain_digits"] <= 6


@pytest.mark.parametrize(
    "law",
    [
        "normal(1,2)",
        "uniform(0,3)",
        "exponential(2)",
        "laplace(1,2)",
        "gamma(2,3)",
        "beta(2,5)",
        "logistic(1,4)",
        "triangular(0,1,4)",
        "uniform(1,pi)",
        "halfnormal(2)",
        "truncnormal(1,2,-1,6)",
        "truncnormal(1,2,0,3/2)",
        "truncnormal(-2,1/10,0,inf)",
        "truncnormal(1,2,-inf,0)",
        "weibull(3/2,2)",
        "rayleigh(2)",
        "chi(3)",
        "gumbel(1,2)",
        "gennormal(3,2)",
        "lognormal(1,1/3)",
        "rademacher()",
        "integers(-1,4)",
    ],
)
def test_draws_have_the_moments_of_their_law(law):
    assert law.partition("(")[0] in FAMILIES
    drawn = inputs.draw_design(law, 1, 200_000, 0, TableFormat()).numbers.raw
    moments = [float(moment) for moment in parse_law(law).ball_moments(2, 53)]
    assert [np.mean(drawn**n) for n in range(3)] == [
        pytest.approx(moment, rel=0.03, abs=0 if moment else 0.01) for moment in moments
    ]


@pytest.mark.parametrize("mean", [30, 1000, 1e6])
def test_centring_rows_with_a_large_mean_shows_in_their_last_bits(mean):
    rows = np.random.default_rng(0).normal(mean, 1, (30, 4))
    centred = rows - rows.mean(axis=1, keepdims=True)
    assert tolerance(rows) == DOUBLE < tolerance(centred) < mean * 1e-13
    assert (verify.identify(rows, order=2, rank=1).verdict, verify.identify(centred, order=2, rank=1).cause) == (
        "proved",
        "rounding",
    )
