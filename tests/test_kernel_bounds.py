"""Ranks that need no relations: in the plane, and by forms that vanish. Each is compared with FLINT's rank."""

from itertools import product

import numpy as np
import pytest

import verify
from verify import checker
from verify.exact.arrays import as_flint
from verify.exact.primes import primes_below
from verify.maths.measurement import exact_monomials

CONIC = [[1, t, t * t] for t in range(-10, 10)]
ON_THE_CONIC = [[[1, 0, 1], "1"], [[0, 2, 0], "-1"]]
PRIME = next(primes_below(2**30))


def certified_rank(rows, order):
    certificate = verify.kernel(rows, order=order, certificate=True).certificate
    assert certificate["claim"]["rank"] == as_flint(exact_monomials(np.array(rows, dtype=object), order)).rank()
    assert checker.check(certificate).verdict == "proved"
    return certificate


@pytest.fixture
def no_solving(monkeypatch):
    monkeypatch.setattr("verify.exact.rank.solve_for_relations", None)


@pytest.mark.parametrize("order", [1, 2, 3, 4, 9])
@pytest.mark.parametrize(
    "rows",
    [
        [[1, 0], [0, 3], [1, 1], [2, 2], [1, -5]],
        [[1, 0], [1, 2], [1, 1], [0, 1]],
        [[1, 0], [1, PRIME], [1, 1]],
        [[PRIME, 1], [1, 0], [1, 1]],
        [[0, PRIME, 1], [1, 0, 0], [1, PRIME, 1], [2, PRIME, 1]],
    ],
)
def test_the_rank_in_the_plane(rows, order):
    assert certified_rank(rows, order)["evidence"]["relations"] is None


def test_a_high_order_in_the_plane(no_solving):
    assert verify.kernel([[1, t] for t in range(1000)], order=700).values["rank"] == 701


@pytest.mark.parametrize(
    ("rows", "order"),
    [
        (CONIC, 5),
        ([[1, t, t * t] for t in range(40)], 18),
        ([[1, t, t**2, t**3] for t in range(60)], 7),
        ([[1, s, t, s * s + t * t] for s in range(9) for t in range(9)], 5),
        ([[1, *signs] for signs in product([1, -1], repeat=7)], 4),
    ],
)
def test_forms_prove_a_rank(rows, order):
    assert "forms" in certified_rank(rows, order)["evidence"]["relations"]


def test_a_conic_at_a_high_order_needs_no_solving(no_solving):
    assert verify.kernel([[1, t, t * t] for t in range(200)], order=60).values["rank"] == 2 * 60 + 1


def test_ranks_on_random_curves_with_stray_rows():
    generator = np.random.default_rng(0)
    by_forms = 0
    for _ in range(20):
        dim, order = generator.integers((3, 5), (5, 8)).tolist()
        curve = np.vander(np.arange(-18, 18), dim) @ generator.integers(-2, 3, (dim, dim))
        strays = generator.integers(-5, 6, (generator.integers(0, 3), dim))
        relations = certified_rank(np.vstack([curve, strays]).tolist(), order)["evidence"]["relations"]
        by_forms += "forms" in (relations or {})
    assert 0 < by_forms < 20


@pytest.mark.parametrize(
    ("forms", "reason"),
    [
        ([], "allow a larger rank"),
        ([ON_THE_CONIC], "allow a larger rank"),
        ([ON_THE_CONIC, [[[0, 0, 5], "1"]]], "does not vanish"),
        ([ON_THE_CONIC, [[[0, 0, 5], "0"]]], "repeated or a zero term"),
        ([ON_THE_CONIC, [[[0, 0, 5], "1"], [[0, 0, 5], "-1"]]], "repeated or a zero term"),
        ([ON_THE_CONIC, [[[0, 0, 5], "1"], [[1, 0, 5], "-1"]]], "not of one degree"),
        ([ON_THE_CONIC, []], "not of one degree"),
        ([ON_THE_CONIC, [[[0, 0, 0], "1"]]], "count from 1 to 5"),
    ],
)
def test_no_forms_prove_too_low_a_rank(forms, reason):
    """The rank is 11. With z⁵ as a last monomial there would be 10 standard ones."""
    certificate = certified_rank(CONIC, 5)
    certificate["claim"] = {"rank": 10, "kernel_dimension": 11}
    certificate["evidence"]["minor"] = {
        "prime": PRIME,
        "rows": list(range(10)),
        "columns": [0, 1, 2, 4, 5, 8, 9, 13, 14, 19],
    }
    certificate["evidence"]["relations"] = {"forms": forms}
    with pytest.raises(checker.RejectedError, match=reason):
        checker.check(certificate)
