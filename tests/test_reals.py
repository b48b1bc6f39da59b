import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import InternalError
from verify.exact import arrays, balls, rationals, symbolic
from verify.exact.field import Field
from verify.exact.primes import primes_below

POSITIVE = st.fractions(min_value=Fraction(1, 10**9), max_value=10**9).map(rationals.rational)


def test_balls_that_overlap_decide_nothing():
    wide = arb(1, 0.5)
    assert [balls.less(wide, other) for other in (2, 1, 0)] == [True, None, False]
    assert [balls.at_most(wide, other) for other in (2, 1, 0)] == [True, None, False]
    assert (balls.less(1, 1), balls.at_most(1, 1)) == (False, True)


def test_a_floor_is_never_too_large():
    assert balls.floor_of(lambda: balls.exp(100)) == 26881171418161354484126255515800135873611118
    assert balls.floor_of(lambda: balls.log(balls.exp(3))) in (2, 3)
    assert balls.floor_of(lambda: 3 - balls.exp(-100)) == 2
    assert balls.floor_of(lambda: -balls.log(2)) == -1
    assert balls.decimal_below(fmpq(2, 3), 3) == fmpq(666, 1000)
    assert balls.lower_end(arb(1, 0.5)) <= fmpq(1, 2)


def test_sums_of_logarithms_are_exact():
    log = balls.LogSum.of
    assert log({12: 1}) == log({2: 2}) + log({3: 1}) == log({24: 1}) - log({2: 1}) != log({6: 1})
    assert (str(log({4: fmpq(1, 2), 3: -1})), str(log({1: 5}))) == ("1·log 2 - 1·log 3", "0")
    assert float(log({12: fmpq(1, 2)}).ball()) == pytest.approx(math.log(12) / 2)
    assert [balls.at_most(log({12: 1}), log({n: 1})) for n in (11, 12, 13)] == [False, True, True]


def test_symbols_prove_only_what_holds_for_all_values():
    p, n, x = symbolic.positive("p"), symbolic.nonnegative("n"), symbolic.real("x")
    assert all(symbolic.at_most(*sides) for sides in ((0, n), (0, x**2), (1 / (1 + p), 1), (p, p)))
    assert not any(
        symbolic.at_most(*sides) for sides in ((0, x), (n, 0), (0, 1 / x), (0, 1 / n), (0, p - 1), (1, 1 / (1 + p)))
    )
    assert [symbolic.equal((x + 1) ** 2, x**2 + k * x + 1) for k in (1, 2)] == [False, True]
    assert [symbolic.tends_to_zero(expression, p) for expression in (1 / p, p, 1 + 1 / p)] == [True, False, False]


@given(POSITIVE)
def test_rounding_goes_the_way_it_is_asked_to(value):
    down, up = (rationals.round_decimal(value, 14, up=direction) for direction in (False, True))
    assert down <= value <= up <= down * (1 + fmpq(1, 10**13))


@given(POSITIVE)
def test_a_square_root_is_split_exactly(value):
    outside, inside = rationals.split_square(value * 1009**2)
    assert outside > 0
    assert outside**2 * inside == value * 1009**2
    assert all(inside % (prime * prime) for prime in (2, 3, 5, 997))


def test_primitive_vectors():
    rows = [[0, -4, 6], [0, 0, 0], [3, 0, -3], [-1, 1, 0], [0, 0, -(2**70)]]
    expected = [[0, 2, -3], [0, 0, 0], [1, 0, -1], [1, -1, 0], [0, 0, 1]]
    assert list(map(rationals.primitive, rows)) == expected
    assert arrays.primitive_rows(np.array(rows, dtype=object)).tolist() == expected


def test_types_are_wide_enough():
    assert arrays.exact_floats(2**24 - 1) is np.float32
    assert arrays.exact_floats(2**24 + 1) is np.float64
    assert arrays.exact_floats(2**53 - 1) is np.float64
    with pytest.raises(InternalError):
        arrays.exact_floats(2**53 + 1)
    for entry, dtype in ((2**62 - 1, np.int64), (2**62, object), (-(2**62), object)):
        assert arrays.compact(np.array([entry], dtype=object)).dtype == dtype
    assert list(primes_below(11)) == [7, 5, 3, 2]


@pytest.mark.parametrize("prime", [2, 127, 2097143])
def test_powers_modulo_a_prime(prime):
    field = Field(prime)
    values = np.arange(-60, 60).reshape(-1, 4) * 1234567
    for exponent in (1, 2, 3, 6, 101):
        found = field.power(field.residues(values), exponent)
        assert np.abs(found).max() <= prime // 2 + 1
        expected = [pow(x, exponent, prime) for x in values.ravel().tolist()]
        assert (found.astype(np.int64) % prime).ravel().tolist() == expected


def test_an_irrational_number_gets_its_true_floor():
    assert balls.floor_of(lambda: balls.exp(fmpq(1, 10**3000)), irrational=True) == 1
    assert balls.floor_of(lambda: 3 + balls.exp(-100) + balls.log(2) - balls.log(2)) == 3


def test_small_helpers_on_large_numbers():
    assert arrays.primitive_rows(np.array([[2 * 3**38 + 2, 2]])).tolist() == [[3**38 + 1, 1]]
    assert rationals.split_square(fmpq(1009**2, 4)) == (fmpq(1009, 2), 1)
    assert rationals.cleared([fmpq(1, 3), 2]) == ([1, 6], 3)
    assert next(primes_below(12)) == 11
