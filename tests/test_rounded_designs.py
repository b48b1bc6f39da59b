"""`identify` and `kernel` on rounded designs. What fails, and every rank, is known from an exact design."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import verify
from verify.exact.independence import stay_independent, stays_nonsingular
from verify.maths.measurement import exact_monomials
from verify.maths.measurement.rank_drop import _decomposed
from verify.maths.measurement.robust import FixedRows, _monomial_intervals


def identify(rows, order, rank, **options):
    return verify.run_command("identify", file=rows, order=order, rank=rank, **options)


def kernel(rows, order, **options):
    return verify.run_command("kernel", file=rows, order=order, **options)


def integers(generator, count, dim):
    return generator.integers(1, 10, (count, dim)) * generator.choice([-1, 1], (count, dim))


def in_hyperplane(generator, count, dim):
    return integers(generator, count, dim - 1) @ integers(generator, dim - 1, dim)


def on_cone(generator, count, dim):
    """x₁² = x₂² + x₃², a quadric of rank 3."""
    rows = integers(generator, count, dim)
    a, b = rows[:, 0].copy(), rows[:, 1].copy()
    rows[:, :3] = np.column_stack([a * a + b * b, a * a - b * b, 2 * a * b])
    return rows


def exact_design(kind, generator, count, dim):
    rows = integers(generator, count, dim)
    if kind == "hyperplane":
        return in_hyperplane(generator, count, dim)
    if kind == "signs":
        return np.sign(rows)
    if kind == "split":
        return np.vstack([in_hyperplane(generator, part, dim) for part in (count // 2, count - count // 2)])
    if kind == "repeated":
        return rows[np.arange(count) % (dim + 1)] * integers(generator, count, 1)
    if kind == "three lines":
        rows[:, 1] = rows[:, 0] * generator.choice([-1, 2, 3], count)
    if kind == "collinear":
        rows[:7] = integers(generator, 7, 2) @ rows[:2]
    return on_cone(generator, count, dim) if kind == "cone" else rows


def rotated(rows, generator):
    return rows @ np.linalg.qr(generator.normal(size=(rows.shape[1],) * 2)).Q


DISGUISES = {
    "tenth": lambda rows, generator: rows * 0.1,
    "rows": lambda rows, generator: rows * 10 ** generator.uniform(-4, 4, (len(rows), 1)),
    "columns": lambda rows, generator: rows * 10 ** generator.uniform(-4, 0, rows.shape[1]),
    "rotated": rotated,
    "single": lambda rows, generator: rotated(rows, generator).astype(np.float32),
}
# The kind, d, the order, the rank and the number of rows.
FAILING = [
    ("hyperplane", 4, 2, 1, 20),
    ("hyperplane", 6, 3, 1, 9),
    ("hyperplane", 3, 5, 2, 50),
    ("signs", 4, 2, 1, 30),
    ("signs", 6, 4, 1, 20),
    ("signs", 4, 3, 2, 60),
    ("signs", 3, 5, 2, 30),
    ("split", 3, 4, 1, 30),
    ("split", 5, 2, 1, 10),
    ("split", 7, 2, 1, 14),
    ("split", 4, 3, 2, 30),
    ("repeated", 2, 9, 2, 12),
    ("repeated", 4, 2, 1, 12),
    ("repeated", 3, 4, 2, 20),
    ("three lines", 4, 3, 2, 40),
    ("three lines", 3, 5, 2, 25),
    ("cone", 3, 2, 2, 12),
    ("cone", 5, 2, 2, 30),
]


def nearby_design(result, rows):
    """The design that the result shows, checked to be within the tolerance."""
    nearby = np.array(result.values["nearby_design"], dtype=float)
    moves = np.abs(nearby - rows).max(axis=1) / np.abs(rows).max(axis=1)
    assert moves.max() <= result.exact("tolerance") * Fraction(101, 100)
    return nearby / np.abs(rows).max(axis=1, keepdims=True)


def largest_gap(networks, rows, order):
    """Between the two networks' outputs, in fractions, since exact networks can be too large for floats."""

    def output(network, row):
        inner = [sum(Fraction(a) * Fraction(b) for a, b in zip(term["vector"], row)) for term in network]
        return sum(Fraction(term["weight"]) * product**order for term, product in zip(network, inner))

    return max(abs(output(networks[0], row) - output(networks[1], row)) for row in rows.tolist())


@pytest.mark.parametrize(("kind", "dim", "order", "rank", "count"), FAILING)
def test_a_failing_design_in_floats_is_never_proved(kind, dim, order, rank, count):
    generator = np.random.default_rng([0, dim, order, count])
    exact = exact_design(kind, generator, count, dim)
    for name, disguise in DISGUISES.items():
        rows = disguise(exact, generator)
        result = identify(rows, order, rank)
        assert result.verdict != "proved", name
        if result.cause != "rounding":
            continue
        nearby = nearby_design(result, rows)
        networks = [result.values.get(key) or result.values[f"approximate_{key}"] for key in ("first", "second")]
        assert max(map(len, networks)) <= rank
        elsewhere = generator.uniform(-1, 1, (20, dim)) * np.abs(nearby).max(axis=0)
        assert 10_000 * largest_gap(networks, nearby, order) < largest_gap(networks, elsewhere, order), name


@pytest.mark.parametrize(
    ("kind", "dim", "order", "count"),
    [(kind, dim, order, count) for kind, dim, order, _, count in FAILING]
    + [("collinear", 4, 3, 12), ("collinear", 30, 4, 40), ("cone", 3, 6, 40), ("signs", 7, 4, 300)],
)
def test_a_rank_that_rounding_raises_is_never_proved(kind, dim, order, count):
    generator = np.random.default_rng([0, dim, order, count])
    exact = exact_design(kind, generator, count, dim)
    true_rank = kernel(exact, order).values["rank"]
    for name, disguise in DISGUISES.items():
        rows = disguise(exact, generator)
        result = kernel(rows, order)
        assert result.values.get("rank_within_rounding", result.values["rank"]) == true_rank, name
        assert (result.verdict == "proved") == (result.values["rank"] == true_rank), name
        if result.verdict != "proved":
            nearby_design(result, rows)


@pytest.mark.parametrize("dim", [2, 3, 5])
def test_rows_become_parallel_when_all_of_them_must_move(dim):
    """Each entry is off by nearly the whole tolerance, so no row as written is near enough to the others."""
    generator = np.random.default_rng(dim)
    for _ in range(10):
        lines = np.identity(dim) + np.triu(generator.uniform(-1, 1, (dim, dim)), 1)
        exact = np.repeat(lines, 4, axis=0) * generator.choice([-3, 1, 2], (4 * dim, 1))
        rows = exact + generator.choice([-0.99e-4, 0.99e-4], exact.shape) * np.abs(exact).max(axis=1, keepdims=True)
        for result in (identify(rows, 2, 1, tolerance=1e-4), kernel(rows, 2, tolerance=1e-4)):
            assert result.cause == "rounding"
            nearby_design(result, rows)
        assert result.values["rank_within_rounding"] == dim


def test_rows_that_cannot_meet_halfway_stay_apart():
    rows = [[1000, 0], [1000, 3], [0, 1000]]
    assert identify(rows, 2, 1, tolerance="0.0016").cause == "rounding"
    assert identify(rows, 2, 1, tolerance="0.0014").verdict == "proved"


@pytest.mark.parametrize("seed", range(4))
def test_a_few_rows_off_a_full_hyperplane_are_not_overlooked(seed):
    generator = np.random.default_rng(seed)
    exact = np.vstack([in_hyperplane(generator, 600, 5), integers(generator, 3, 5)])
    rows = rotated(generator.permutation(exact), generator)
    assert identify(rows, 4, 1).cause == "rounding"


@pytest.mark.parametrize("seed", range(4))
def test_points_on_a_sphere_fail_once_the_networks_can_make_its_quadric(seed):
    points = np.random.default_rng(seed).normal(size=(40, 7))
    rows = np.column_stack([points, np.linalg.norm(points, axis=1)])
    assert identify(rows, 2, 4).cause == "rounding"


def test_a_rank_is_found_on_subspaces_that_meet():
    for seed in range(20):
        generator = np.random.default_rng(seed)
        exact = generator.integers(-4, 5, (70, 5)) * (generator.random((70, 5)).argsort(axis=1) < 2)
        exact = exact[exact.any(axis=1)]
        rows = rotated(exact, generator)
        assert kernel(rows.astype(np.float32), 3).values["rank_within_rounding"] == kernel(exact, 3).values["rank"]
        noisy = rows + generator.uniform(-3e-7, 3e-7, rows.shape) * np.abs(rows).max(axis=1, keepdims=True)
        assert kernel(noisy, 3, tolerance=1e-6).cause == "rounding"


def test_a_relation_among_rows_where_two_hyperplanes_meet_is_found():
    """Only x₃x₄ vanishes on all rows, and its gradient is zero on the four that are dependent."""
    generator = np.random.default_rng(0)
    exact = integers(generator, 10, 4)
    exact[:7, 2] = 0
    exact[3:, 3] = 0
    assert kernel(exact, 2).values["rank"] == 9
    assert kernel(rotated(exact, generator), 2).values["rank_within_rounding"] == 9


def test_close_rows_do_not_hide_a_conic():
    """Two rows are joined as parallel, though the move onto the conic then takes one of them too far."""
    slopes = np.array([-2, -1, -0.5, 0, 0.5, 1, 2, 3])
    rows = np.vander(slopes, 3)
    for gap in np.linspace(0.5e-5, 4e-5, 15):
        close = np.vstack([rows, np.vander([0.5 + gap, 0.5 - gap], 3)])
        turned = rotated(close, np.random.default_rng(0)).astype(np.float32)
        assert kernel(turned, 2).values["rank_within_rounding"] == 5


def test_a_decomposition_that_does_not_converge_is_made_another_way(monkeypatch):
    matrix = np.random.default_rng(0).normal(size=(7, 4))
    svd = np.linalg.svd

    def failing(given, **options):
        if given is matrix:
            raise np.linalg.LinAlgError
        return svd(given, **options)

    monkeypatch.setattr(np.linalg, "svd", failing)
    left, values, right = _decomposed(matrix)
    assert np.allclose(left * values @ right, matrix)


def test_centred_rows_are_undecided_until_the_tolerance_is_zero():
    rows = np.random.default_rng(0).normal(size=(20, 4))
    rows -= rows.mean(axis=1, keepdims=True)
    result = identify(rows, 2, 1)
    assert (result.verdict, result.cause, result.values["robust"]) == ("undecided", "rounding", False)
    assert "--tolerance 0" in result.scope
    assert np.allclose(np.array(result.values["orthogonal_to"], dtype=float), 1)
    as_written = identify(rows, 2, 1, tolerance=0)
    assert as_written.verdict == "proved"
    assert "tolerance" not in as_written.values
    assert identify(rows, 3, 1, tolerance="1e-30").values["robust"]


def test_a_heptagon_has_rank_five_and_still_identifies_rank_one():
    angles = 2 * np.pi * np.arange(7) / 7
    rows = np.column_stack([np.cos(angles), np.sin(angles), np.ones(7)])
    result = kernel(rows, 2)
    assert (result.cause, result.values["rank"], result.values["rank_within_rounding"]) == ("rounding", 6, 5)
    relation = result.values["relation"]
    used = nearby_design(result, rows)[np.array(relation["rows"]) - 1]
    assert np.abs(used.T * np.array(relation["weights"], dtype=float) @ used).max() < 1e-12
    # The circle's quadric has rank 3, which two networks of rank 1 cannot make.
    assert identify(rows, 2, 1).values["robust"]
    assert identify(rows, 2, 2).cause == "rounding"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(("dim", "order", "count"), [(2, 20, 22), (2, 40, 43), (3, 20, 235), (3, 12, 80), (5, 4, 72)])
def test_generic_designs_stay_proved(dim, order, count, dtype):
    rows = np.random.default_rng([0, order]).normal(size=(count, dim)).astype(dtype)
    assert kernel(rows, order).verdict == "proved"
    if count >= math.comb(dim + order - 1, order):
        assert identify(rows, order, order).verdict == "proved"


@pytest.mark.parametrize(
    ("dim", "order", "rank", "count"), [(5, 4, 3, 80), (30, 3, 1, 30), (2, 40, 30, 45), (5, 4, 1, 9), (4, 3, 2, 5000)]
)
def test_generic_designs_are_robust(dim, order, rank, count):
    rows = np.random.default_rng(count).normal(size=(count, dim))
    assert identify(rows, order, rank).values["robust"] is True
    assert kernel(rows, order).values["robust"] is True


@pytest.mark.parametrize(("kind", "dim", "order", "rank", "count"), FAILING)
def test_no_design_is_robust_with_a_failing_one_within_the_tolerance(kind, dim, order, rank, count):
    generator = np.random.default_rng([1, dim, order, count])
    exact = exact_design(kind, generator, count, dim)
    true_rank = kernel(exact, order).values["rank"]
    for tolerance in (1e-4, 1e-11):
        moves = generator.choice([-0.999, 0.999], exact.shape) * tolerance
        rows = exact + moves * np.abs(exact).max(axis=1, keepdims=True)
        assert identify(rows, order, rank, tolerance=tolerance).values["robust"] is False
        result = kernel(rows, order, tolerance=tolerance)
        assert not result.values["robust"] or result.values["rank"] == true_rank


@pytest.mark.parametrize("dim", [2, 3])
def test_robust_ends_where_the_tolerance_reaches_a_singular_design(dim):
    """The rows (1000, 0) and (1000, 2) meet when each moves by 1."""
    rows = np.identity(dim, dtype=int) * 1000
    rows[1, :2] = 1000, 2
    assert kernel(rows, 1, tolerance="0.001").values["robust"] is False
    assert kernel(rows, 1, tolerance="0.0001").values["robust"] is True


def test_the_intervals_hold_the_monomials_at_every_corner():
    centres = np.array([[256, -255, 3], [-256, 0, 100]], dtype=object)
    centre, radius = _monomial_intervals(FixedRows(centres, 2, 8), 4)
    for corner in itertools.product([-2, 0, 2], repeat=3):
        exact = exact_monomials(centres + np.array(corner), 4)
        assert (np.abs(exact - centre * 256**3) <= radius * 256**3).all()


def test_the_exact_tests_trust_no_proposal():
    unit = np.identity(2, dtype=np.int64)
    ones = np.ones((2, 2), dtype=np.int64)
    assert stay_independent(10 * unit, 4 * ones, inverse=unit, unit=10, weights=ones[0])
    assert not stay_independent(10 * unit, 5 * ones, inverse=unit, unit=10, weights=ones[0])
    assert not stay_independent(10 * ones, 0 * ones, inverse=unit, unit=10, weights=ones[0])
    assert not stay_independent(10 * ones, 0 * ones, inverse=unit, unit=10, weights=np.array([1, -1]))
    assert stays_nonsingular([[100, 0], [0, 100]], 10)
    assert not stays_nonsingular([[100, 0], [0, 100]], 50)


def test_a_refutation_speaks_of_the_numbers_as_written():
    rows = np.random.default_rng(0).normal(size=(9, 3)) * [1, 1, 0]
    result = identify(rows, 2, 1)
    assert result.verdict == "refuted"
    assert result.scope.startswith("for the numbers as written")


def test_zero_rows_and_numbers_beyond_floats():
    rows = [[f"1.00000000000000001e{power}", f"{2 + power % 7 * 1e-15:.17f}e{power}"] for power in (-400, -3, -502)]
    result = kernel([*rows, ["0", "0"]], 2)
    assert (result.values["rank"], result.values["rank_within_rounding"]) == (3, 1)
    assert len(result.values["nearby_design"]) == 4


def test_an_enclosed_collision_of_floats_has_weights_of_a_readable_size():
    rows = np.random.default_rng(0).normal(size=(12, 4))
    values = verify.identify(rows, order=3, rank=2).values
    first, second = (
        [(float(term["weight"]), np.array(term["vector"], dtype=float)) for term in values[name]]
        for name in ("approximate_first", "approximate_second")
    )
    assert max(abs(weight) for weight, _ in first + second) == 1
    outputs = [sum(weight * (rows @ vector) ** 3 for weight, vector in terms) for terms in (first, second)]
    assert np.allclose(*outputs)
    assert np.abs(outputs[0]).max() > 0.1
