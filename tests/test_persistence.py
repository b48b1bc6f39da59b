"""`recover` searches again while that may help, and says why it stopped. The clock here only moves when told to."""

import math
import random
from types import SimpleNamespace

import numpy as np
import pytest
from test_least_network import table

import verify
from verify import checker, clock
from verify.maths.recover import annealing, least, noisy, persistence, solver, tensor_first
from verify.maths.tensors.symmetric import random_network


@pytest.fixture(autouse=True)
def time(monkeypatch):
    state = SimpleNamespace(now=0.0)
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: state.now))
    monkeypatch.setattr(annealing, "_ROUNDS", 2)
    return state


def teacher_rows(dim, order, rank, count, seed=0):
    vectors = np.random.default_rng(seed).integers(-5, 6, (rank, dim))
    return table(lambda *x: int(((vectors @ x) ** order).sum()), dim, count)


def unlucky_searches(monkeypatch, time, failures, seconds=0):
    """The first solvers see no close fit. Each takes so many seconds, and is put in the list that is returned."""
    solve = solver.Solver.solve
    consider = solver.Solver.consider
    solvers = []

    def counted(self):
        solvers.append(self)
        time.now += seconds
        return solve(self)

    def blind(self, fits):
        return consider(self, fits if len(solvers) > failures else (fit for fit in fits if fit.error > 0.02))

    monkeypatch.setattr(solver.Solver, "solve", counted)
    monkeypatch.setattr(solver.Solver, "consider", blind)
    monkeypatch.setattr(noisy, "better_fits", lambda equations, fit, *_: [fit])
    monkeypatch.setattr(persistence, "_SAME_ERROR", 0)
    return solvers


def test_a_missed_fit_is_found_by_a_later_search_and_the_run_repeats(monkeypatch, time):
    solvers = unlucky_searches(monkeypatch, time, failures=3)
    result = verify.recover(teacher_rows(5, 3, 5, 32), order=3, certificate=True)
    seeds = [made.seed for made in solvers]
    assert (result.verdict, result.values["rank"], len(set(seeds))) == ("proved", 5, 4)
    assert checker.check(result.certificate).verdict == "proved"
    solvers.clear()
    verify.recover(teacher_rows(5, 3, 5, 32), order=3)
    assert [made.seed for made in solvers] == seeds


@pytest.mark.parametrize(
    ("seconds", "require", "searches", "cause", "words"),
    [
        (0, "fits", 4, "no_fit", "made 4 times. Use --require minimal"),
        (25, "fits", 3, "timeout", "made 2 times, and then time ran out. Raise --timeout"),
        (11, "minimal", 6, "timeout", "made 5 times, and then time ran out"),
    ],
)
def test_searches_for_a_fit_stop_at_their_count_or_the_limit(
    monkeypatch, time, seconds, require, searches, cause, words
):
    monkeypatch.setattr(persistence, "_FURTHER_SEARCHES", 3)
    solvers = unlucky_searches(monkeypatch, time, math.inf, seconds)
    result = verify.recover(teacher_rows(5, 3, 5, 32), order=3, require=require)
    assert (len(solvers), result.claim("fits").cause) == (searches, cause)
    assert words in result.claim("fits").scope
    assert result.values["approximate"]


@pytest.mark.parametrize(("count", "searches"), [(12, 1), (33, 2), (50, 1)])
def test_random_labels_get_few_searches(monkeypatch, time, count, searches):
    """With 12 rows one search settles the widths that mean anything, and with 50 the linear equations do."""
    solvers = unlucky_searches(monkeypatch, time, failures=0)
    result = verify.recover(np.random.default_rng(0).integers(-99, 100, (count, 6)), order=3)
    assert (result.verdict, len(solvers)) == ("undecided", searches)


def test_searches_stop_when_they_meet_the_same_best_fit():
    result = verify.recover(teacher_rows(2, 5, 3, 5), order=5, require="minimal")
    assert result.verdict == "undecided"
    assert "met its best fit again" in result.claim("fits").scope


def unlucky_narrowings(monkeypatch, time, failures, seconds=0):
    up_to = least._Search.up_to
    searches = []

    def unlucky(self, most):
        searches.append(most)
        time.now += seconds
        return up_to(self, most) if len(searches) > failures else None

    monkeypatch.setattr(least._Search, "up_to", unlucky)
    monkeypatch.setattr(solver.Solver, "consider", lambda self, fits: None)
    monkeypatch.setattr("verify.maths.recover.minimal.by_support_minors", lambda *_, **__: None)
    return searches


def test_a_wide_network_is_narrowed_by_a_later_search(monkeypatch, time):
    searches = unlucky_narrowings(monkeypatch, time, failures=3)
    result = verify.recover(teacher_rows(3, 3, 4, 14, seed=1), order=3)
    assert (len(searches), result.values["rank"], result.claim("minimal").verdict) == (4, 4, "proved")


@pytest.mark.parametrize(
    ("seconds", "require", "count", "cause", "words"),
    [
        (0, "fits", 6, "out_of_reach", "5 further searches found no network that is narrower. Use --require minimal"),
        (25, "fits", 3, "timeout", "went on until the time limit"),
        (7, "minimal", 9, "timeout", "went on until the time limit"),
    ],
)
def test_narrowing_stops_at_its_count_or_the_limit(monkeypatch, time, seconds, require, count, cause, words):
    """Half of 60 seconds pays for 5 searches over the widths from 4 to 9."""
    searches = unlucky_narrowings(monkeypatch, time, math.inf, seconds)
    result = verify.recover(teacher_rows(3, 3, 4, 14, seed=1), order=3, require=require)
    assert (result.claim("fits").verdict, result.values["rank"]) == ("proved", 10)
    assert (len(searches), result.claim("minimal").cause) == (count, cause)
    assert "at least 4 and at most 10" in result.claim("minimal").scope
    assert words in result.claim("minimal").scope


@pytest.mark.parametrize(
    ("dim", "order", "bound", "width"), [(5, 3, 7, 7), (4, 4, 9, 9), (3, 8, 15, 15), (2, 21, 12, 11)]
)
def test_the_expected_width_is_the_bound_of_a_special_tensor_and_else_generic(dim, order, bound, width):
    assert least.expected_width(random_network(random.Random(0), dim, order, 20), bound) == width


@pytest.fixture
def only_catalecticants(monkeypatch):
    monkeypatch.setattr("verify.maths.recover.form_bounds._KOSZUL_ENTRIES", 0)
    monkeypatch.setattr("verify.maths.recover.form_bounds._ROOTS_ORDER", 0)
    monkeypatch.setattr("verify.maths.recover.form_bounds._DERIVATIVE_ENTRIES", 0)
    monkeypatch.setattr("verify.maths.recover.minimal.by_support_minors", lambda *_, **__: None)
    monkeypatch.setattr(solver.Solver, "narrow_again", lambda self: pytest.fail("searched again"))


def test_a_network_of_the_expected_width_is_not_searched_again(monkeypatch, only_catalecticants):
    monkeypatch.setattr(least, "expected_width", lambda network, least_rank: 5)
    scope = verify.recover(teacher_rows(4, 3, 5, 24), order=3).claim("minimal").scope
    assert "at least 4 and at most 5" in scope
    assert "Most tensors like it need as many terms" in scope


def test_a_tensor_too_large_to_narrow_is_called_so(monkeypatch, only_catalecticants):
    monkeypatch.setattr(least, "MOST_ENTRIES", 19)
    monkeypatch.setattr(annealing, "_ROUNDS", 40)
    monkeypatch.setattr(tensor_first, "_LINEAR_SOLVE_ENTRIES", 19)
    result = verify.recover(teacher_rows(4, 3, 5, 24), order=3)
    assert (
        "more than 19 entries in the variables that it needs is not searched for fewer terms"
        in result.claim("minimal").scope
    )


def on_a_cubic(rank):
    """N* = 20 rows with xyz = 0, of which at most 19 are independent."""
    vectors = np.random.default_rng(0).integers(-5, 6, (rank, 4))
    rows = np.random.default_rng(1).integers(-20, 21, (20, 4))
    rows[np.arange(20), np.arange(20) % 3] = 0
    return np.c_[rows, ((rows @ vectors.T) ** 3).sum(axis=1)]


def test_on_dependent_rows_a_missed_teacher_replaces_the_linear_solution(monkeypatch, time):
    solvers = unlucky_searches(monkeypatch, time, failures=1)
    result = verify.recover(on_a_cubic(3), order=3)
    assert len(solvers[0].exact.terms) > 4
    assert result.values["rank"] == 3


def test_on_dependent_rows_a_wide_network_is_called_so(monkeypatch, time):
    unlucky_searches(monkeypatch, time, failures=math.inf)
    minimal = verify.recover(on_a_cubic(3), order=3).claim("minimal")
    assert minimal.cause == "too_few_rows"
    assert "The rows are dependent" in minimal.scope


def test_advice_is_only_for_claims_that_were_tried(monkeypatch):
    monkeypatch.setattr(least, "MOST_ENTRIES", 0)
    result = verify.recover(table(lambda x, y, z, w: 2 * (x + z) ** 3 + 12 * (x + z) * (y - w) ** 2, 4, 15), order=3)
    assert (result.claim("unique").cause, "--require" in result.claim("unique").scope) == ("out_of_reach", False)
