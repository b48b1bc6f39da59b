"""Raising the degree, the checker's minors for splits, and the choice of evidence, each against a second route."""

import copy
import math
import random
import re
from itertools import combinations

import numpy as np
import oracles
import pytest
from flint import nmod_mat

import verify
from verify import checker
from verify.checker import flattenings, limits, splits
from verify.errors import InternalError
from verify.exact.echelon import echelon_of
from verify.exact.field import Field
from verify.maths.identify import raising, routes, support
from verify.maths.identify.estimates import raising_work
from verify.maths.identify.question import Question
from verify.maths.identify.route_names import RouteName
from verify.maths.identify.splits import bad_split
from verify.maths.identify.undecided import why_undecided
from verify.maths.measurement.designs import random_design

PRIME = 2**31 - 1


def has_complement_property(rows, prime):
    try:
        splits.require_complement_property(rows, len(rows[0]), prime)
    except checker.RejectedError:
        return False
    return True


@pytest.mark.parametrize("entries_at_once", [1, 2**22])
@pytest.mark.parametrize("prime", [2, 3, 127, 2097143])
@pytest.mark.parametrize(("shape", "rank"), [((4, 6, 8), 2), ((3, 5, 5), 2), ((3, 4, 7), 1), ((4, 4, 5), 2)])
def test_raising_gives_all_commuting_tuples_and_no_others(monkeypatch, shape, rank, prime, entries_at_once):
    monkeypatch.setattr(raising, "_ENTRIES_AT_ONCE", entries_at_once)
    field, size = Field(prime), shape[2]
    family = np.random.default_rng(prime).integers(0, prime, shape)
    parts = support.first_solutions(field, field.residues(family), rank)
    checked = flattenings.first_space(family.transpose(1, 0, 2).tolist(), rank, size, prime)
    for _ in range(3):
        parts, checked = raising.next_solutions(field, parts), flattenings.next_space(checked, size, prime)
        assert parts.shape[2] == checked[0].ncols()


def test_raising_refuses_a_basis_that_it_cannot_read():
    with pytest.raises(InternalError, match="no row"):
        raising.next_solutions(Field(127), np.full((2, 2, 2), 3, np.float32))


def test_a_kernel_vector_is_that_combination_of_the_basis():
    field, generator = Field(127), np.random.default_rng(0)
    rows = generator.integers(0, 127, (600, 700))
    rows[:, [0, 300]] = 0
    echelon = echelon_of(field, field.residues(rows))
    on_free = field.residues(generator.integers(0, 127, 100))
    vector = echelon.kernel_vector(on_free)
    assert (vector[echelon.free] == on_free).all()
    assert not (rows @ vector.astype(np.int64) % 127).any()


@pytest.mark.parametrize("prime", [2, 5, 31])
def test_the_zero_minors_are_those_with_determinant_zero(prime):
    matrix = np.random.default_rng(prime).integers(0, prime, (6, 5))
    expected = [
        (rows, columns)
        for size in range(1, 6)
        for rows in combinations(range(6), size)
        for columns in combinations(range(5), size)
        if nmod_mat(matrix[np.ix_(rows, columns)].tolist(), prime).det() == 0
    ]
    assert expected
    assert sorted(splits.zero_minors(matrix.tolist(), prime)) == sorted(expected)


@pytest.mark.parametrize("start_cost", [1, 16, 10**9])
def test_the_checker_and_the_prover_find_bad_splits_in_the_same_designs(monkeypatch, start_cost):
    monkeypatch.setattr(splits, "START_COST", start_cost)
    generator = np.random.default_rng(start_cost)
    answers = []
    for _ in range(300):
        dim, prime = int(generator.integers(1, 6)), int(generator.choice([2, 3, 7, 31, 101]))
        rows = generator.integers(0, prime, (2 * dim - 1 + generator.integers(0, 4), dim))
        answers.append(has_complement_property(rows.tolist(), prime))
        assert answers[-1] == (bad_split(rows, prime) is None)
    assert 50 < sum(answers) < 250


@pytest.mark.parametrize("most_for_minors", [0, 16])
@pytest.mark.parametrize("count", [9, 10, 11])
def test_one_bad_split_is_found_wherever_its_rows_are(monkeypatch, count, most_for_minors):
    monkeypatch.setattr(limits, "SPLIT_MINORS_DIMENSION", most_for_minors)
    generator = random.Random(count)
    for _ in range(15):
        rows = [[generator.randrange(-(10**30), 10**30) for _ in range(5)] for _ in range(count)]
        assert has_complement_property(rows, PRIME)
        side = generator.sample(range(count), generator.randrange(4, count - 3))
        for number, row in enumerate(rows):
            row[0] = sum(row[1:]) if number in side else 2 * row[1]
        assert not oracles.complement_property(rows)
        assert not has_complement_property(rows, PRIME)


@pytest.mark.parametrize(("dim", "stored"), [(5, "support_minors"), (7, "splits")])
def test_a_long_algebraic_proof_stores_the_splits(dim, stored):
    result = verify.identify(dim=dim, samples=2 * dim - 1, order=2, rank=1, route="algebraic", certificate=True)
    assert result.certificate["evidence"]["route"] == stored
    verdict, sentence = checker.check(result.certificate)
    assert verdict == "proved"
    assert "probability one" in sentence


def test_two_equal_dimensions_do_not_end_the_search():
    """Here the W_e have dimensions 25, 60, 60 and 0."""
    result = verify.identify(dim=5, samples=27, order=3, rank=2, route="algebraic", certificate=True)
    assert result.values["degree"] == 4
    assert checker.check(result.certificate)[0] == "proved"


def test_the_rows_that_are_advised_give_a_proof():
    dim, order, rank, samples = 5, 4, 3, 40
    result = verify.identify(dim=dim, samples=samples, order=order, rank=rank)
    assert result.cause == "out_of_reach"
    advised = int(re.search(r"about (\d+) generic rows", result.scope)[1])
    assert samples < advised < math.comb(dim + order - 1, order)
    assert verify.identify(dim=dim, samples=advised, order=order, rank=rank).verdict == "proved"


def test_no_rows_are_advised_where_none_would_do():
    question = Question(random_design(60, 300, seed=0), order=3, rank=2)
    assert "no number of rows" in why_undecided(question, RouteName.AUTO, [routes.STRUCTURED]).scope


def test_a_step_is_not_begun_if_the_next_is_sure_to_outgrow_memory():
    """From 7 and 370, the next dimension is at least 64·370 − C(64, 2)·7 = 9,568."""
    assert raising_work(64, 7, 370) == math.inf
    assert raising_work(64, 7, 220) < math.inf


@pytest.mark.parametrize("last_row", [["1", "x", "2"], ["1", "2"], ["1", "1/0", "2"], [1, 2, 3], "123"])
@pytest.mark.parametrize(("command", "options"), [("kernel", {}), ("identify", {"rank": 2})])
def test_a_malformed_row_is_rejected_though_a_full_rank_does_not_need_it(command, options, last_row):
    result = verify.run_command(command, dim=3, samples=200, order=2, certificate=True, **options)
    certificate = copy.deepcopy(result.certificate)
    assert "these 200 vectors" in checker.check(certificate).sentence
    certificate["instance"]["rows"][-1] = last_row
    with pytest.raises(checker.RejectedError):
        checker.check(certificate)
