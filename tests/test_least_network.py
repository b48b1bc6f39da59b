"""`recover` shows the narrowest network that it proves to fit."""

import copy
import math
import random
from fractions import Fraction
from operator import mul

import numpy as np
import pytest

import verify
from verify import checker
from verify.maths.recover import least, persistence


def table(form, dim, count, seed=0):
    rows = np.random.default_rng(seed).integers(-20, 21, (count, dim)).tolist()
    return [[*x, form(*x)] for x in rows]


def recovered(rows, order, **options):
    result = verify.recover(rows, order=order, certificate=True, **options)
    assert result.verdict == "proved"
    assert result.claim("minimal").verdict != "refuted"
    assert verify.check(result.certificate)[0].problems == ()
    return result


def outputs(terms, rows, order):
    terms = [(Fraction(term["weight"]), list(map(Fraction, term["vector"]))) for term in terms]
    return [sum(a * sum(p * q for p, q in zip(v, row)) ** order for a, v in terms) for row in rows]


@pytest.mark.parametrize("spare_rows", [0, 5])
@pytest.mark.parametrize(("dim", "order", "rank"), [(4, 3, 5), (3, 5, 6), (3, 5, 7), (5, 3, 7), (4, 4, 8)])
def test_teachers_with_more_terms_than_variables(dim, order, rank, spare_rows):
    generator = np.random.default_rng(1 + spare_rows)
    vectors = generator.integers(-6, 7, (rank, dim))
    weights = generator.integers(1, 7, rank) * generator.choice([1, -1], rank)
    rows = table(lambda *x: int((vectors @ x) ** order @ weights), dim, math.comb(dim + order - 1, order) + spare_rows)
    result = recovered(rows, order)
    assert result.values["rank"] == len(result.values["terms"]) == rank
    assert outputs(result.values["terms"], rows, order) == [row[-1] for row in rows]


def hesse(x, y, z):
    return x**3 + y**3 + z**3 + 6 * x * y * z


def two_conjugates(*x):
    """(a + √2·b)³ + (a − √2·b)³."""
    a = x[0] + 2 * x[2] - x[4]
    b = x[1] - x[2] + 3 * x[3]
    return 2 * a**3 + 12 * a * b**2


def three_conjugates(x, y, z):
    """(x + √2·y)³ + (x − √2·y)³ + (x + y + z)³: nine unknowns for ten entries."""
    return 2 * x**3 + 12 * x * y**2 + (x + y + z) ** 3


def five_conjugates(x, y, z, w):
    """Two pairs of conjugate cubes and a rational one: twenty unknowns for twenty entries."""
    return 2 * x**3 + 12 * x * y**2 + 2 * z**3 + 18 * z * w**2 + (x + 2 * y + 3 * z + w) ** 3


# test_minimal.py derives the first four ranks. The others are the number of variables that the form needs.
@pytest.mark.parametrize(
    ("form", "dim", "order", "count", "rank"),
    [
        (lambda x, y, z, w: x * y * z * w, 4, 4, 40, 8),
        (lambda x, y, z: x * y * z, 3, 3, 14, 4),
        (lambda x, y: x**3 - 3 * x * y**2, 2, 3, 8, 3),  # 2 over the complex numbers
        (hesse, 3, 3, 14, 4),
        (two_conjugates, 5, 3, 20, 2),
        (three_conjugates, 3, 3, 14, 3),
    ],
)
def test_forms_of_known_rank(form, dim, order, count, rank):
    rows = table(form, dim, count)
    values = recovered(rows, order).values
    terms = values["approximate_terms" if values["approximate"] else "terms"]
    assert values["rank"] == len(terms) == rank
    assert outputs(terms, rows, order) == pytest.approx([row[-1] for row in rows], abs=1e-4)


def test_the_enclosure_holds_the_irrational_terms():
    result = recovered(table(three_conjugates, 3, 14), 3)
    enclosure = result.values["enclosure"]
    vectors = [list(map(Fraction, term["vector"])) for term in enclosure["centre"]]
    squared_slopes = sorted((y / x) ** 2 for x, y, _ in vectors)
    assert Fraction(enclosure["radius"]) < 1e-20
    assert all(abs(found - true) < 1e-20 for found, true in zip(squared_slopes, [1, 2, 2]))
    assert "terms" not in result.values
    assert len(result.values["rational_terms"]) > 3
    assert result.claim("minimal").verdict == "proved"


def test_the_most_terms_to_try_counts_the_real_ones():
    assert recovered(table(three_conjugates, 3, 14), 3, rank=3).values["rank"] == 3


def test_a_rational_network_is_still_proved_when_no_descent_succeeds(monkeypatch):
    monkeypatch.setattr(least, "_RESTARTS", 0)
    assert recovered(table(lambda x, y, z: hesse(x, y, z) + x * x * y, 3, 14), 3).values["rank"] >= 4


def test_exact_labels_out_of_reach_are_not_called_rounded(monkeypatch):
    monkeypatch.setattr(least, "MOST_ENTRIES", 0)
    result = verify.recover(table(two_conjugates, 5, 20), order=3)
    assert (result.verdict, result.claim("fits").cause) == ("undecided", "out_of_reach")
    assert "rounded" not in result.scope


@pytest.fixture(scope="module")
def certificates():
    forms = {"conjugates": (three_conjugates, 3, 14), "enclosure": (five_conjugates, 4, 24)}
    return {route: recovered(table(*form), 3).certificate for route, form in forms.items()}


@pytest.mark.parametrize(
    ("route", "path", "value", "problem"),
    [
        ("enclosure", "claim real_width", 1, "more than 1 terms"),
        ("enclosure", "claim real_width", 100, ""),
        ("enclosure", "claim real_width", None, ""),
        ("enclosure", "claim terms", [{"weight": "1", "vector": ["0"] * 4}] * 6, "every vector is zero"),
        ("enclosure", "claim tolerance", "1/2", "only for an exact fit"),
        ("enclosure", "evidence real", None, ""),
        ("enclosure", "evidence real route", "trust", "unknown"),
        ("enclosure", "evidence real radius", "0", "not shown to hold"),
        ("enclosure", "evidence isolated", {"route": "trivial"}, "not about the real network"),
        ("conjugates", "claim real_width", 2, ""),
        ("conjugates", "evidence real sums", ["1", "0", "0"], "another tensor"),
        ("conjugates", "evidence real separators", ["3", "2", "1", "0"], "do not rise"),
        ("conjugates", "evidence real polynomial", ["0", "1", "0"], "not shown to be real"),
    ],
)
def test_forged_real_networks_are_rejected(certificates, route, path, value, problem):
    forged = copy.deepcopy(certificates[route])
    assert forged["evidence"]["real"]["route"] == route
    *parents, key = path.split()
    place = forged
    for parent in parents:
        place = place[parent]
    place[key] = value
    (found,) = verify.check(forged)[0].problems
    assert problem in found


@pytest.mark.parametrize(("route", "width"), [("conjugates", 3), ("enclosure", 5)])
def test_true_real_networks_are_accepted(certificates, route, width):
    assert f"a real network of width {width}," in checker.check(certificates[route]).sentence


def test_complex_conjugates_do_not_pass_for_real_terms():
    """x³ − 3xy² is the sum of (x + θy)³/2 over θ² + 1 = 0, and its real rank is 3."""
    forged = copy.deepcopy(recovered(table(lambda x, y: x**3 - 3 * x * y**2, 2, 8), 3).certificate)
    forged["claim"] |= {"real_width": 2, "minimal": "undecided", "isolated": "undecided"}
    conjugates = {"polynomial": ["1", "0"], "sums": ["1", "0"], "vector": [["1", "0"], ["0", "1"]]}
    real = {"route": "conjugates", "separators": ["-2", "0", "2"]} | conjugates
    forged["evidence"] |= {"real": real, "minimal": None, "isolated": None}
    (found,) = verify.check(forged)[0].problems
    assert "not shown to be real" in found


@pytest.mark.parametrize(
    ("form", "dim", "order", "rank"),
    [
        (lambda x, y, z, w: (x + 2 * y) * (y + 3 * z) * (z - 5 * w) * (x + y + 2 * z + 7 * w), 4, 4, 8),
        (lambda x, y, z: (x + 2 * y) ** 2 * (y + 3 * z) * (5 * x - z), 3, 4, 6),
        (lambda x, y: (x + 2 * y) ** 2 * (3 * x - y) ** 4, 2, 6, 6),
    ],
)
def test_monomials_in_skew_coordinates(form, dim, order, rank):
    rows = table(form, dim, 45)
    result = recovered(rows, order)
    assert (len(result.values["terms"]), result.claim("minimal").verdict) == (rank, "proved")
    assert outputs(result.values["terms"], rows, order) == [row[-1] for row in rows]


def test_a_general_binary_form_has_fewer_real_terms_than_its_order(monkeypatch):
    monkeypatch.setattr(persistence, "_FURTHER_NARROWINGS", 0)
    coefficients = np.random.default_rng(0).integers(-9, 10, 22).tolist()
    rows = table(lambda x, y: sum(c * x**k * y ** (21 - k) for k, c in enumerate(coefficients)), 2, 40)
    values = recovered(rows, 21).values
    assert values["rank"] < len(values["rational_terms"]) == 21
    assert outputs(values["rational_terms"], rows, 21) == [row[-1] for row in rows]


def teacher_table(dim, order, rank, largest, spare_rows=3):
    """Of a teacher with `rank` distinct directions and weights of both signs."""
    generator = random.Random(dim * order + rank)
    vectors = set()
    while len(vectors) < rank:
        vector = tuple(generator.randint(-largest, largest) for _ in range(dim))
        if math.gcd(*vector) == 1 and vector > (0,) * dim:
            vectors.add(vector)
    terms = [(generator.choice([-3, -1, 1, 2]), vector) for vector in sorted(vectors)]
    count = math.comb(dim + order - 1, order) + spare_rows
    if dim == 2:
        rows = [[k - count // 2, 7] for k in range(count)]
    else:
        rows = [[generator.randint(-40, 40) for _ in range(dim)] for _ in range(count)]
    return [[*x, sum(a * sum(map(mul, v, x)) ** order for a, v in terms)] for x in rows], vectors


def assert_teacher_is_found(dim, order, rank, largest, spare_rows=3):
    rows, vectors = teacher_table(dim, order, rank, largest, spare_rows)
    result = verify.recover(rows, order=order)
    assert {tuple(map(int, term["vector"])) for term in result.values["terms"]} == vectors
    assert result.claim("minimal").verdict == "proved"


@pytest.mark.parametrize(("order", "step"), [(5, 1), (6, 1), (11, 1), (30, 1), (61, 6), (100, 7)])
def test_binary_teachers_of_every_width_that_is_unique(order, step):
    for rank in range((order + 1) // 2, 0, -step):
        assert_teacher_is_found(2, order, rank, largest=9, spare_rows=rank % 2)


@pytest.mark.parametrize(
    ("dim", "order", "rank", "largest"),
    [
        (2, 16, 8, 10**15),  # too long to be read modulo the prime
        (3, 8, 11, 9),  # more terms than cubic monomials, so a further degree is needed
        (3, 12, 25, 1000),
        (3, 21, 60, 9),
        (4, 14, 40, 9),  # more entries than the exact linear solve takes
        (5, 6, 28, 9),
        (6, 5, 21, 10**6),
    ],
)
def test_teachers_that_floats_cannot_resolve(dim, order, rank, largest):
    assert_teacher_is_found(dim, order, rank, largest)


@pytest.mark.parametrize(("dim", "rank"), [(3, 5), (4, 9), (5, 14)])
def test_quartics_whose_shortest_sums_form_a_family(dim, rank):
    rows, _ = teacher_table(dim, 4, rank, largest=5)
    result = recovered(rows, 4)
    assert (len(result.values["terms"]), result.claim("minimal").verdict) == (rank, "proved")


@pytest.mark.parametrize(("label", "verdict"), [(0, "proved"), (1, "undecided")])
def test_zero_rows_at_a_high_order(label, verdict):
    assert verify.recover([[0, 0, label]] * 3, order=6).verdict == verdict


def conjugate_pair(x, y, order, square):
    """(x + √square·y)^order + (x − √square·y)^order."""
    return 2 * sum(math.comb(order, k) * x ** (order - k) * y**k * square ** (k // 2) for k in range(0, order + 1, 2))


def test_irrational_binary_terms_with_one_along_the_second_axis():
    rows = table(lambda x, y: sum(conjugate_pair(x, y, 30, square) for square in (2, 3, 5)) - y**30, 2, 60)
    result = recovered(rows, 30)
    vectors = [list(map(Fraction, term["vector"])) for term in result.values["enclosure"]["centre"]]
    assert sorted((x / y) ** 2 for x, y in vectors) == pytest.approx([0, 1 / 5, 1 / 5, 1 / 3, 1 / 3, 1 / 2, 1 / 2])
    assert outputs(result.values["enclosure"]["centre"], rows, 30) == pytest.approx([row[-1] for row in rows])
    assert result.claim("minimal").verdict == "proved"


def test_complex_binary_terms_are_not_taken_for_real_ones():
    """The real part of (x + iy)^14 has 14 real factors."""
    result = recovered(table(lambda x, y: conjugate_pair(x, y, 14, -1), 2, 30), 14)
    assert (result.values["rank"], result.claim("minimal").verdict) == (14, "proved")


def test_a_bound_without_independent_rows_needs_the_linear_proof_of_unique():
    certificate = recovered(table(lambda x, y, *_: x * x * y, 10, 230), 3).certificate
    assert certificate["evidence"]["minimal"]["independent"] is None
    assert "No real tensor of rank below 3 fits" in checker.check(certificate).sentence

    alone = copy.deepcopy(certificate)
    alone["claim"] |= {"unique": "undecided", "isolated": "undecided"}
    alone["evidence"] |= {"unique": None, "isolated": None}
    with pytest.raises(checker.RejectedError):
        checker.check(alone)
    alone["claim"]["minimal"] = "undecided"
    alone["evidence"]["minimal"] = None
    assert "rank below" not in checker.check(alone).sentence

    on_few_rows = copy.deepcopy(certificate)
    on_few_rows["evidence"]["unique"]["rows"] = list(range(219))
    with pytest.raises(checker.RejectedError, match="more solutions"):
        checker.check(on_few_rows)
