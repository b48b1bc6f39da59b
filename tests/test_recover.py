import json
import math
import random
from fractions import Fraction

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify import costs
from verify.errors import OutOfTimeError
from verify.exact.field import fields
from verify.numeric import search


def label(terms, x, order):
    return sum(a * sum(p * q for p, q in zip(v, x)) ** order for a, v in terms)


def inputs(dim, count, seed=0, scale=1):
    generator = random.Random(seed)
    return [[generator.randint(-10, 10) * scale for _ in range(dim)] for _ in range(count)]


def data(terms, order, rows):
    return [[*x, label(terms, x, order)] for x in rows]


def tensor(terms, dim, order):
    return [sum(a * oracles.monomial(v, alpha) for a, v in terms) for alpha in oracles.alphas(dim, order)]


def found_terms(result):
    return [(term["weight"], term["vector"]) for term in result.exact("terms")]


def verdicts(result):
    return [claim.verdict for claim in result.claims]


def assert_recovered(terms, order, rows):
    result = verify.recover(data(terms, order, rows), order=order, certificate=True)
    assert result.verdict == "proved"
    assert tensor(found_terms(result), len(rows[0]), order) == tensor(terms, len(rows[0]), order)
    assert result.values["rank"] == len(terms)
    assert all(math.gcd(*map(int, v)) == 1 and next(filter(None, v)) > 0 for _, v in found_terms(result))
    assert verify.check(result.certificate)[0].problems == ()
    return result


TEACHER = [(2, [1, -2, 0, 3, 1]), (-3, [2, 1, 1, 0, -4])]


def test_all_three_claims_at_2rd_samples():
    assert verdicts(assert_recovered(TEACHER, 3, inputs(5, 20))) == ["proved"] * 4


@pytest.mark.parametrize("order", [2, 3, 4, 5, 6])
def test_rational_inputs_and_weights_of_both_signs(order):
    terms = [(Fraction(2, 7), [1, -2, 0, 3]), (Fraction(-5, 3), [2, 1, 1, Fraction(1, 2)])]
    rows = [[Fraction(entry, 1 + j) for j, entry in enumerate(row)] for row in inputs(4, 20, scale=Fraction(1, 10))]
    assert_recovered(terms, order, rows)


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize("ratio", [10**3, 10**6, 10**10, 10**14, 10**20])
def test_badly_scaled_terms(order, ratio):
    assert_recovered([(ratio, TEACHER[0][1]), TEACHER[1]], order, inputs(5, 30))


def test_badly_scaled_columns_an_offset_and_huge_numbers():
    scales = [1, 10**6, Fraction(1, 10**6), 1, 10**30]
    terms = [(a, [entry / Fraction(s) for entry, s in zip(v, scales)]) for a, v in TEACHER]
    assert_recovered(terms, 3, [[entry * s for entry, s in zip(row, scales)] for row in inputs(5, 30)])
    assert_recovered(TEACHER, 3, [[entry + 30 for entry in row] for row in inputs(5, 30)])
    assert_recovered([(a * 10**500, v) for a, v in TEACHER], 3, inputs(5, 30, scale=10**400))
    assert_recovered([(1, [10**20 + 39, 7, -(3**40)]), (10**60, [1, 2, 3])], 3, inputs(3, 15))


def test_zero_labels_give_rank_zero():
    assert verdicts(assert_recovered([], 3, inputs(3, 5))) == ["proved"] * 4


def test_order_one_and_a_matrix_of_full_rank():
    assert_recovered([(3, [1, -2, 5])], 1, inputs(3, 6))
    assert_recovered([(1, [1, 0, 2]), (-2, [0, 1, 1]), (5, [1, 1, -1])], 2, inputs(3, 9))


@pytest.mark.parametrize("rounding", [lambda y: f"{y:.2f}", lambda y: f"{y:.4g}", round, float])
@pytest.mark.parametrize("count", [16, 20, 35, 60])
def test_rounded_labels_give_an_approximate_network_of_the_true_rank(rounding, count):
    terms = [(math.pi, TEACHER[0][1]), (-1.0, [math.sqrt(2), 1, 1, 0, -4])]
    rows = [[*x, rounding(y)] for *x, y in data(terms, 3, inputs(5, count))]
    result = verify.run_command("recover", file=rows, order=3, tolerance=0, certificate=True)
    assert (verdicts(result), result.values["rank"], result.values["approximate"]) == (["undecided"] * 4, 2, True)
    assert "terms" not in result.values
    assert result.certificate is None
    approximate = [(float(t["weight"]), list(map(float, t["vector"]))) for t in result.values["approximate_terms"]]
    assert tensor(approximate, 5, 3) == pytest.approx(tensor(terms, 5, 3), abs=0.3)


def test_an_irrational_teacher_with_exact_labels_is_not_passed_off():
    result = verify.recover([[a, b, 2 * a**3 + 12 * a * b**2] for a, b in inputs(2, 12)], order=3)
    assert (result.verdict, result.values["rank"], result.values["approximate"]) == ("proved", 2, True)
    assert "terms" not in result.values


def test_a_float_label_that_has_lost_digits_is_rounded():
    result = verify.recover([[k, 1e20 * k**2] for k in (1, 2)], order=2)
    assert (result.verdict, result.values["rank"]) == ("undecided", 1)


def test_a_tensor_without_a_best_decomposition_comes_from_the_linear_solve():
    result = verify.recover([[a, b, a * a * b] for a, b in inputs(2, 12)], order=3)
    assert (result.verdict, result.values["rank"], result.claim("unique").verdict) == ("proved", 3, "proved")
    terms = [(1, [1, 2, 0]), (2, [0, 1, 3]), (-1, [1, -1, 1]), (3, [2, 0, 1])]
    result = verify.recover(data(terms, 3, inputs(3, 24)), order=3, certificate=True)
    rational = result.exact("rational_terms" if result.values["approximate"] else "terms")
    assert tensor([(term["weight"], term["vector"]) for term in rational], 3, 3) == tensor(terms, 3, 3)
    assert result.values["rank"] == 4
    assert verify.check(result.certificate)[0].problems == ()


@pytest.mark.parametrize("prime", [127, next(fields(1)).prime])
def test_two_fits_that_are_one_modulo_the_prime(prime):
    result = verify.recover([[1, 0, 1], [0, 1, prime**2]], order=2, require="unique", certificate=True)
    assert (verdicts(result), verify.exit_code([result])) == (["proved", "proved", "refuted", "proved"], 1)
    assert verify.check(result.certificate)[0].problems == ()


def test_labels_that_all_vanish_modulo_the_prime_prove_nothing_false():
    multiple = 127 * next(fields(1)).prime
    assert "refuted" not in verdicts(assert_recovered([(a * multiple, v) for a, v in TEACHER], 3, inputs(5, 20)))


def test_rows_that_do_not_span_leave_a_rival():
    result = verify.recover(
        data([(1, [1, 2, 3])], 3, [[a, b, a + b] for a, b in inputs(2, 8)]), order=3, certificate=True
    )
    assert (verdicts(result), verify.exit_code([result])) == (["proved", "proved", "refuted", "refuted"], 0)
    assert verify.check(result.certificate)[0].problems == ()


@given(
    st.integers(1, 3).flatmap(
        lambda d: st.lists(st.lists(st.integers(-2, 2), min_size=d + 1, max_size=d + 1), min_size=1, max_size=7)
    ),
    st.integers(1, 4),
)
def test_any_small_table_gives_a_checked_certificate_or_undecided(rows, order):
    result = verify.recover(rows, order=order, certificate=True)
    if result.verdict == "proved":
        assert data(found_terms(result), order, [row[:-1] for row in rows]) == rows
        assert verify.check(result.certificate)[0].problems == ()
    else:
        assert verdicts(result) == ["undecided"] * 4


def test_the_rank_is_the_most_to_try():
    result = verify.recover(data(TEACHER, 3, inputs(5, 20)), order=3, rank=1)
    assert (result.verdict, result.values["rank"]) == ("undecided", 1)


def test_files_in_and_out(cli, tmp_path):
    rows = np.array(data(TEACHER, 3, inputs(5, 20)))
    np.savetxt(tmp_path / "d.csv", np.roll(rows, 1, axis=1), fmt="%d", delimiter=",", header="Y,a,b,c,d,e", comments="")
    assert cli("recover", "d.csv", "--order", 3, "--require", "unique", "--out", "n.csv").code == 0
    assert (tmp_path / "n.csv").read_text() == "weight,w1,w2,w3,w4,w5\n-3,2,1,1,0,-4\n2,1,-2,0,3,1\n"
    np.savetxt(tmp_path / "r.txt", rows / [1, 1, 1, 1, 1, 7], fmt="%.3f")
    assert cli("recover", "r.txt", "--order", 3, "--out", "n.json").code == 0
    assert json.loads((tmp_path / "n.json").read_text())["approximate"] is True
    cli("recover", "d.csv", "--order", 3, "--out", "d.csv").assert_refused("not a saved network")
    cli("recover", "d.csv", "--order", 3, "--out", "n.txt").assert_refused(".csv or .json")
    cli("recover", "d.csv").assert_refused("needs --order")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [([[1, 0], [2, 1]], "vectors 1 and 2 are parallel"), ([[1, 0, 1], [0, 0, 1]], "vector 2 is zero")],
)
def test_rows_that_no_tensor_fits_are_named(rows, cause):
    assert cause in verify.recover(rows, order=2).scope


def causes(result):
    return [claim.cause for claim in result.claims]


def in_sevenths(rows, written):
    return [[*x, written(y / 7)] for *x, y in rows]


PARALLEL_ROWS = [*inputs(5, 30), *inputs(5, 1, scale=2)]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (in_sevenths(data(TEACHER, 3, inputs(5, 30)), "{:.2f}".format), {"tolerance": 0}, "rounding"),
        (in_sevenths(data(TEACHER, 3, PARALLEL_ROWS), "{:.4g}".format), {"tolerance": 0}, "rounding"),
        ([*data(TEACHER, 3, inputs(5, 30)), [*inputs(5, 1)[0], 10**6]], {}, "no_fit"),
        (data(TEACHER, 3, inputs(5, 20)), {"rank": 1}, "no_fit"),
        ([[1, 0, 1], [0, 0, 1]], {}, "no_fit"),
        (data(TEACHER, 3, inputs(5, 8)), {}, "too_few_rows"),
    ],
)
def test_every_claim_says_why_there_is_no_exact_network(rows, options, cause):
    result = verify.run_command("recover", file=rows, order=3, **options)
    assert causes(result) == [cause] * 4
    assert result.claim("minimal").scope == "Not checked, because no network was proved to fit."


def test_a_search_that_runs_out_of_time_says_so(monkeypatch):
    def out_of_time(*_):
        raise OutOfTimeError

    monkeypatch.setattr(search, "anneal", out_of_time)
    assert causes(verify.recover(data(TEACHER, 3, inputs(5, 20)), order=3)) == ["timeout"] * 4


def test_a_proof_beyond_the_allowance_is_a_timeout_only_when_it_is_required(monkeypatch):
    monkeypatch.setattr(costs, "allowance", lambda: 1.0)
    result = verify.recover(data(TEACHER, 3, inputs(5, 20)), order=3, require="minimal")
    assert causes(result) == [None, "timeout", "out_of_reach", None]
    assert "--require unique" in result.claim("unique").scope


def test_as_many_rows_as_parameters_are_too_few_to_prove_uniqueness():
    result = verify.recover(data([(1, [1, 2, 3])], 3, inputs(3, 3)), order=3, require="unique")
    assert causes(result) == [None, None, "too_few_rows", None]
