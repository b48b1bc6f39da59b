import math
from fractions import Fraction
from itertools import combinations, product

import mpmath
import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify import checker, maths
from verify.maths.packing import search
from verify.statements import examples


@st.composite
def small_codes(draw):
    """Mostly distinct lines, so that the minimum is seldom a trivial zero; some rows are negated copies."""
    dim = draw(st.integers(2, 7))
    lines = draw(st.lists(st.integers(0, 2 ** (dim - 1) - 1), min_size=2, max_size=10, unique=True))
    rows = []
    for line in lines:
        sign = draw(st.sampled_from([1, -1]))
        rows.append([sign * (-1) ** (line >> j & 1) for j in range(dim)])
    rows += [[-entry for entry in row] for row in rows[: draw(st.sampled_from([0, 0, 0, 1, 1, 2]))]]
    return draw(st.permutations(rows)), draw(st.integers(1, 7)), draw(st.integers(1, len(rows) - 1))


def assert_is_the_minimum(rows, order, rank):
    result = verify.packing(rows, order=order, rank=rank, certificate=True)
    first, second = result.values["subsets"]
    assert len(set(first)) == len(set(second)) == rank
    assert first == sorted(first) != second
    expected = oracles.least_distance(rows, order, rank)
    assert (
        result.exact("min_distance_squared_scaled") == oracles.subset_distance(rows, order, first, second) == expected
    )
    assert result.exact("max_inner_product") == max(abs(np.dot(v, w)) for v, w in combinations(rows, 2))
    assert checker.check(result.certificate)[0] == "proved"
    return result


@given(small_codes())
def test_the_minimum_agrees_with_dense_brute_force(instance):
    assert_is_the_minimum(*instance)


@pytest.mark.parametrize("seed", range(24))
def test_crowded_codes_agree_with_brute_force_across_windows_and_batches(seed, monkeypatch):
    monkeypatch.setattr(search, "_WINDOW", 4)
    monkeypatch.setattr(search, "_BATCH", 512)
    dim, order, threshold, count, rank = [(8, 2, 4, 22, 3), (12, 1, 4, 14, 5), (10, 2, 6, 55, 2)][seed % 3]
    rows = maths.packing.greedy_code(dim, threshold, count, seed).tolist()
    certificate = assert_is_the_minimum(rows, order, rank).certificate
    # With the nearest single swap claimed instead, the checker must find the better pair if there is one.
    i, j = min(
        combinations(range(len(rows)), 2), key=lambda pair: -(int(np.dot(rows[pair[0]], rows[pair[1]])) ** order)
    )
    shared = [k for k in range(len(rows)) if k not in (i, j)][: rank - 1]
    swap = oracles.subset_distance(rows, order, [i], [j])
    if swap > int(certificate["claim"]["min_distance_squared_scaled"]):
        certificate["claim"] = {"min_distance_squared_scaled": str(swap), "subsets": [[i, *shared], [j, *shared]]}
        with pytest.raises(checker.RejectedError):
            checker.check(certificate)


def test_k_is_limited_by_the_rows_left_over():
    assert assert_is_the_minimum([[1, 1], [-1, -1], [1, -1], [-1, 1]], 3, 3).exact("min_distance_squared_scaled") == 16
    assert assert_is_the_minimum([[1, 1], [-1, -1], [1, -1], [-1, 1]], 3, 2).exact("min_distance_squared_scaled") == 0


def test_the_papers_order_with_one_opposite_pair():
    rows = 2 * np.random.default_rng(0).integers(0, 2, (600, 128)) - 1
    gram = (rows @ rows.T)[np.triu_indices(600, 1)]
    result = verify.packing(np.vstack([rows, -rows[:1]]), order=101, rank=40, certificate=True)
    assert result.exact("min_distance_squared_scaled") == 2 * (128**101 - int(np.abs(gram).max()) ** 101)
    assert checker.check(result.certificate)[0] == "proved"


def test_running_out_of_time_gives_bounds(cli):
    finished = cli("packing", "--dim", 64, "--samples", 300, "--order", 1, "--rank", 20, "--timeout", 1, "--json")
    values = finished.result["values"]
    assert (finished.code, "min_distance_squared_scaled" in values) == (3, False)
    assert 0 <= int(values["lower"]) < int(values["upper"])


@pytest.mark.parametrize(
    ("rows", "rank", "cause"),
    [
        ([[1, -1], [1, 0]], 1, r"row 2, column 2: a code has entries"),
        ([[1, 1], [1, -1]], 2, "below the number"),
    ],
)
def test_bad_input(rows, rank, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.packing(rows, order=2, rank=rank)


def test_the_counterexample_to_41_by_dense_tensors():
    witness = verify.statement("prop_2_4", dim=16, rank=2).claim("eq_41").erratum.witness
    rows = maths.packing.signs(" ".join(witness["q"] + witness["r"]))
    assert oracles.subset_distance(rows, 3, [0, 1, 2], [3, 4, 5]) == 5760 < 1000 * (6 - 27 / 125)
    assert witness["distance_squared"] == "144/25"


def test_the_certified_number_of_samples_is_the_largest_that_fano_gives():
    d, order, r, bound = 10**6, 101, 1000, 10
    with mpmath.workdps(50):
        log_size = r * (d * mpmath.mpf(2 * r) ** (mpmath.mpf(-2) / order) / 2 - mpmath.log(2 * r))
        expected = int((log_size / 2 - mpmath.log(2)) / mpmath.log(3 * r * (bound * d) ** order))
    assert verify.statement("thm_2_5").values["too_few_samples"] == expected
    assert [verify.statement("thm_2_5", samples=n).verdict for n in (expected, expected + 1)] == ["proved", "undecided"]
    assert verify.statement("thm_2_5", dim=3, rank=2).verdict == "undecided"


def test_entropies_agree_with_floats_and_the_best_error_with_counting():
    model = examples.TinyModel(maths.packing.signs("++ +-"), 2, 1, 1, 1)
    # (x+y)² and (x−y)² agree unless xy ≠ 0, which is 4 of the 9 inputs.
    assert float(model.H("T", "XY").ball()) == pytest.approx(5 / 9 * math.log(2))
    assert str(model.best_error) == "5/18"


@pytest.mark.parametrize(("order", "rank"), [(2, 2), (3, 2), (3, 4), (4, 3)])
def test_the_split_family_has_as_many_distinct_tensors_as_claimed(order, rank):
    prefix = maths.packing.independent_prefix(order, rank, 10)
    cube = list(product((1, -1), repeat=prefix))
    heads = next(h for h in combinations(cube, rank) if oracles.measurement_rank(h, order - 1) == rank)
    tensors = {
        tuple(
            sum(oracles.monomial((*u, w), a) for u, w in zip(heads, tails)) for a in oracles.alphas(prefix + 1, order)
        )
        for tails in product((1, -1), repeat=rank)
    }
    assert math.log(len(tensors)) == pytest.approx(float(maths.packing.fano.log_split_size(prefix + 1, order, rank)))


def test_the_lemmas_size_is_the_true_floor_however_near_an_integer():
    assert verify.statement("lemma_6_1", dim=5, epsilon="1e-1000").values["size"] == "1"


def test_a_bound_is_not_given_as_the_least_distance(monkeypatch):
    settled = verify.statement("prop_2_4", dim=64, order=2, rank=2).values
    monkeypatch.setattr("verify.limits.PACKING_SEARCH_ROWS", 1)
    cut_short = verify.statement("prop_2_4", dim=64, order=2, rank=2).values
    assert "least_distance_squared" not in cut_short
    assert 1 <= Fraction(cut_short["distance_squared_at_least"]) <= Fraction(settled["least_distance_squared"])
