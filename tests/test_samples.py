"""Sample sizes: the exact thresholds, refutation below them, and the bound for random integers."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import mpmath
import numpy as np
import oracles
import pytest
from test_identify import assert_collision

import verify
from verify.errors import InputError
from verify.maths import tensors
from verify.maths.identify import FailureBound
from verify.statements import thm_2_5


def by_recursion(dim, order, rank, bound, samples):
    """The recursion of the proof, which knows no closed form."""
    q = Fraction(order, 2 * bound + 1)
    column = [Fraction(1)] * (2 * rank * dim)
    for _ in range(samples):
        column = [q * same + order * lower for same, lower in zip(column, [0, *column])]
    return column[-1]


def as_fraction(value):
    return Fraction(int(value.numerator), int(value.denominator))


@pytest.mark.parametrize(("dim", "order", "rank", "bound"), [(1, 1, 1, 1), (2, 2, 1, 1), (3, 3, 2, 10), (9, 1, 3, 1)])
def test_the_bound_is_that_of_the_recursion_and_its_n_is_the_least(dim, order, rank, bound):
    sizes = {"dim": dim, "order": order, "rank": rank, "bound": bound}
    enough = verify.samples(**sizes).values["sufficient_integer"]
    assert by_recursion(*sizes.values(), enough) <= Fraction(1, 10**9) < by_recursion(*sizes.values(), enough - 1)
    for samples in (1, 2 * rank * dim, enough // 2, enough - 1, enough, 2 * enough):
        expected = by_recursion(*sizes.values(), samples)
        assert as_fraction(FailureBound.for_integers(**sizes).exactly(samples)) == expected
        shown = Fraction(verify.samples(**sizes, samples=samples).values["failure_at_most"])
        assert min(expected, 1) <= shown <= min(expected * (1 + Fraction(1, 10**13)), 1)


def test_a_risk_that_equals_the_bound_is_decided_exactly():
    risk = by_recursion(2, 2, 1, 3, 30)
    risks = (risk, risk - Fraction(1, 10**200))
    found = [verify.samples(dim=2, order=2, rank=1, bound=3, risk=r).values["sufficient_integer"] for r in risks]
    assert found == [30, 31]


@pytest.mark.parametrize(("dim", "order", "rank", "bound"), [(10**6, 3, 1000, 1000), (10**9, 100, 10**30, 50)])
def test_huge_sizes_agree_with_mpmath(dim, order, rank, bound):
    def log_bound(samples):
        last = 2 * rank * dim - 1
        terms = (mpmath.binomial(samples, j) * mpmath.mpf(2 * bound + 1) ** j for j in range(last - 40, last + 1))
        return mpmath.log(sum(terms)) + samples * mpmath.log(mpmath.mpf(order) / (2 * bound + 1))

    enough = verify.samples(dim=dim, order=order, rank=rank, bound=bound).values["sufficient_integer"]
    with mpmath.workdps(100):
        assert log_bound(enough) <= -9 * mpmath.log(10) < log_bound(enough - 1)


def test_a_chance_too_small_for_any_fraction_is_still_given():
    shown = verify.samples(dim=1, order=1, rank=1, bound=1, samples=10**18).values["failure_at_most"]
    with mpmath.workdps(60):
        assert 1 <= mpmath.mpf(shown) / ((1 + 3 * 10**18) / mpmath.mpf(3) ** 10**18) < 1 + 1e-13


def rate_by_enumeration(dim, order, bound, samples):
    """Every design, as a multiset of rows, judged by the oracle."""
    points = list(product(range(-bound, bound + 1), repeat=dim))
    identifies = cache(lambda rows: oracles.identifies([list(row) for row in rows], order, 1))
    failing = 0
    for rows in combinations_with_replacement(points, samples):
        if not identifies(frozenset(rows)):
            failing += math.factorial(samples) // math.prod(math.factorial(rows.count(row)) for row in set(rows))
    return Fraction(failing, len(points) ** samples)


@pytest.mark.parametrize(("dim", "order", "bound", "samples"), [(1, 1, 2, 4), (1, 2, 3, 6), (2, 1, 1, 8), (2, 2, 1, 7)])
def test_the_bound_is_above_the_rate_over_all_designs(dim, order, bound, samples):
    rate = rate_by_enumeration(dim, order, bound, samples)
    assert 0 < rate <= as_fraction(FailureBound.for_integers(dim, order, 1, bound).exactly(samples))
    if dim == 2:
        assert rate == as_fraction(thm_2_5.failure_rate_in_the_plane(order, bound, samples))


def test_a_bound_that_counts_too_many_values_is_caught(monkeypatch):
    monkeypatch.setattr(FailureBound, "for_integers", lambda d, order, r, b: FailureBound(d, order, r, 4 * b + 2))
    assert verify.statement("thm_2_5").claim("chance_of_failure").verdict == "refuted"


def test_the_bound_gives_an_n_exactly_when_there_are_more_values_than_the_order():
    assert verify.samples(dim=3, order=4, rank=1, bound=2).values["sufficient_integer"] > 6
    result = verify.samples(dim=3, order=5, rank=1, bound=2, samples=10**6)
    assert (result.verdict, result.cause) == ("undecided", "out_of_reach")
    assert (result.values["sufficient_integer"], result.values["failure_at_most"]) == (None, "1")
    assert "--bound 3" in result.scope


@pytest.mark.parametrize("options", [{"samples": 5}, {"risk": "0.1"}, {"bound": 5, "risk": 1}, {"bound": 5, "risk": 0}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=r"bound|risk"):
        verify.samples(dim=3, order=3, rank=1, **options)


def test_the_audit_has_the_upper_bound_above_the_lower():
    result = verify.statement("thm_2_5", bound=1000)
    expected = verify.samples(dim=10**6, order=101, rank=1000, bound=1000, risk="1/2").values["sufficient_integer"]
    assert result.values["too_few_samples_sharper"] < result.values["sufficient_integer"] == expected
    assert "no N for B = 10," in verify.statement("thm_2_5").claim("upper_bound").scope


@pytest.mark.parametrize(("order", "rank", "threshold"), [(2, 1, 9), (3, 1, 5), (4, 1, 9), (1, 3, 5)])
def test_the_exact_threshold_is_where_designs_begin_to_identify(order, rank, threshold):
    result = verify.samples(dim=5, order=order, rank=rank)
    assert (result.values["necessary"], result.values["sufficient"], result.rests_on) == (threshold, threshold, ())
    rows = np.random.default_rng(0).integers(-1000, 1001, (threshold, 5)).tolist()
    assert (oracles.identifies(rows[:-1], order, 1), oracles.identifies(rows, order, 1)) == (False, True)


@pytest.mark.parametrize(
    ("name", "dim", "order", "rank", "samples"),
    [("thm_2_1", 5, 2, 1, 8), ("thm_2_2", 8, 3, 1, 7), ("prop_3_1", 5, 2, 3, 11)],
)
def test_fewer_samples_than_necessary_are_refuted_with_a_collision(name, dim, order, rank, samples):
    result = verify.statement(name, dim=dim, order=order, rank=rank, samples=samples)
    assert result.verdict == "refuted"
    assert f"the paper claims nothing below N = {2 * order**2 * rank * dim + 1}" in result.scope
    witness = result.claims[0].witness
    assert (len(witness["rows"]), witness["necessary"]) == (samples, samples + 1)
    assert_collision([list(map(int, row)) for row in witness["rows"]], order, rank, witness)
    assert verify.statement(name, dim=dim, order=order, rank=rank, samples=samples + 1).verdict != "refuted"


@pytest.mark.parametrize(("dim", "order", "rank", "cited"), [(10**6, 3, 1000, False), (60, 3, 100, True)])
def test_a_refutation_says_when_it_rests_on_the_cited_theorem(dim, order, rank, cited):
    result = verify.statement("thm_2_1", dim=dim, order=order, rank=rank, samples=rank * dim - 1)
    assert (result.verdict, "Alexander" in result.scope) == ("refuted", cited)
    assert (result.extent == "conditional") == cited


def test_an_exceptional_dimension_is_not_refuted():
    assert tensors.necessary_samples(3, 4, 5) == 14
    assert verify.statement("thm_2_1", dim=3, order=4, rank=5, samples=14).verdict == "undecided"


def notes_when_undecided(rows):
    result = verify.identify(rows, order=3, rank=2, route="structured")
    assert result.verdict == "undecided"
    return " ".join(result.notes)


def test_an_undecided_design_is_told_what_theory_gives():
    rows = np.random.default_rng(0).integers(-100, 101, (50, 6))
    rows[0, :2] = -100, 100
    notes = notes_when_undecided(rows)
    assert "24 suffice" in notes
    shown = Fraction(notes.split("at most ")[1].split(". ")[0])
    assert 1 <= shown / by_recursion(6, 3, 2, 100, 50) < 1.01
    assert "says nothing yet" in notes_when_undecided(rows[:24])
    assert "more values than the order" in notes_when_undecided(rows % 3)
    halves = notes_when_undecided(rows / 2)
    assert ("density" in halves, "integers" in halves) == (True, False)


def test_theory_is_not_offered_for_too_few_different_rows():
    rows = np.random.default_rng(0).integers(-100, 101, (23, 6))
    assert notes_when_undecided(rows) == notes_when_undecided(np.vstack([rows, rows])) == ""
