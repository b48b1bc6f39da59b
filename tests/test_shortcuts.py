"""The short ways to a rank, a kernel and a packing distance, and the time limits of the commands that do no search."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from flint import nmod_mat

import verify
from verify import checker, limits
from verify.checker import limits as checker_limits
from verify.cli.output import terminal
from verify.exact import lifting, proposals, reconstruction
from verify.exact.arrays import as_flint
from verify.exact.echelon import echelon_of
from verify.exact.field import fields
from verify.exact.primes import WORD_PRIME
from verify.exact.rank import Stored, integer_kernel, prove_rank
from verify.exact.relations import relations_hold
from verify.maths.measurement import exact_monomials

# 14 points on each of two lines, and 3 on neither. At order 8 the rank is 9 + 8 + 3.
TWO_LINES = [
    *([1, t, 2 * t + 3] for t in range(20, 34)),
    *([t, 1, 5 * t - 1] for t in range(40, 54)),
    *([7, 11, 2], [3, -8, 1], [9, 4, -6]),
]


def two_lines_certificate():
    return verify.kernel(TWO_LINES, order=8, certificate=True).certificate


def long_integers(seed, rows, columns, bits):
    generator = random.Random(seed)
    entries = [[generator.randint(-(2**bits), 2**bits) for _ in range(columns)] for _ in range(rows)]
    return np.array(entries, dtype=object)


@pytest.mark.parametrize("command", ["kernel", "polys"])
def test_a_command_without_a_search_stops_at_its_default_limit(command, monkeypatch):
    readings = iter(range(0, 10**9, limits.LONG_SECONDS + 1))
    monkeypatch.setattr("verify.clock.time", type("Clock", (), {"monotonic": lambda: next(readings)}))
    options = {"dim": 3, "samples": 9, "order": 2} if command == "kernel" else {"law": "laplace", "degree": 9}
    assert verify.run_command(command, **options).cause == "timeout"


def test_a_check_that_runs_out_is_neither_accepted_nor_rejected(monkeypatch):
    certificate = two_lines_certificate()
    monkeypatch.setattr("verify.runtime.workers.GRACE", 0)
    monkeypatch.setattr(limits, "LONG_SECONDS", 1e-6)
    (late,) = verify.check(certificate)
    assert (late.verdict, late.cause, verify.exit_code([late])) == ("undecided", "timeout", 3)
    assert late.problems == ("neither accepted nor rejected: time ran out after 1e-06 s; raise --timeout",)
    shown = terminal().file_by_file([late], "accepted")
    assert "0 accepted, 0 failed, 1 undecided" in shown
    assert "FAILED" not in shown

    accepted, rejected = verify.check(certificate, certificate | {"claim": {}}, timeout=600, jobs=1)
    assert [verify.exit_code(results) for results in ([accepted], [accepted, late], [late, rejected])] == [0, 3, 1]


def test_repeated_rows_give_zero_past_every_limit_on_pairs(monkeypatch):
    monkeypatch.setattr(limits, "PACKING_WORK", 0)
    result = verify.packing(dim=3, samples=checker_limits.PACKING_ROWS + 1, order=3, rank=2, certificate=True)
    certificate = result.certificate
    rows = certificate["instance"]["rows"]
    first, second = (sorted(rows[i] for i in subset) for subset in certificate["claim"]["subsets"])
    assert first == second
    assert (result.exact("min_distance_squared_scaled"), checker.check(certificate)[0]) == (0, "proved")

    certificate["claim"]["subsets"] = [[rows.index("+++"), rows.index(row)] for row in ("++-", "+-+")]
    with pytest.raises(checker.RejectedError, match="given as 0, but it is 56"):
        checker.check(certificate)
    certificate["claim"]["min_distance_squared_scaled"] = "56"
    with pytest.raises(checker.RejectedError, match="too many to check"):
        checker.check(certificate)


@pytest.mark.parametrize(("order", "distance"), [(2, 0), (3, 52)])
def test_opposite_rows_repeat_only_at_an_even_order(order, distance):
    result = verify.packing([[1, 1, 1], [1, 1, -1], [-1, -1, -1]], order=order, rank=1)
    assert (result.exact("min_distance_squared_scaled"), result.exact("max_inner_product")) == (distance, 3)


def test_lines_prove_a_rank():
    certificate = two_lines_certificate()
    assert certificate["claim"]["rank"] == 20 == as_flint(exact_monomials(np.array(TWO_LINES), 8)).rank()
    assert sorted(certificate["evidence"]["relations"]["hyperplanes"]) == [["3", "2", "-1"], ["5", "-1", "-1"]]
    assert checker.check(certificate)[0] == "proved"


@pytest.mark.parametrize(
    ("hyperplanes", "reason"),
    [
        ([["3", "2", "-1"], ["5", "-1", "-1"]], "allow a larger rank"),
        ([["3", "2", "-1"], ["0", "0", "0"]], "normal is zero"),
        ([["3", "2"], ["5", "-1"]], "list of 3 entries"),
        ([["3", "2", "-1"]] * 9, "count from 1 to 8"),
        ([], "count from 1 to 8"),
    ],
)
def test_no_hyperplanes_prove_too_low_a_rank(hyperplanes, reason):
    """A zero normal would hold every vector, and so give the bound 17."""
    certificate = two_lines_certificate()
    vectors = np.array(TWO_LINES)
    field = next(fields(1))
    echelon = echelon_of(field, field.residues(exact_monomials(vectors[:22], 8)))
    certificate["claim"] = {"rank": 17, "kernel_dimension": 28}
    certificate["evidence"]["minor"] = {"prime": field.prime, "rows": echelon.sources, "columns": echelon.pivots}
    certificate["evidence"]["relations"] = {"hyperplanes": hyperplanes}
    with pytest.raises(checker.RejectedError, match=reason):
        checker.check(certificate)


def test_a_rank_below_the_bound_of_the_lines_gets_relations():
    grid = np.array([[x, y, z] for x in range(-2, 3) for y in range(-2, 3) for z in range(3)])
    certificate = verify.kernel(grid, order=8, certificate=True).certificate
    assert certificate["claim"]["rank"] == as_flint(exact_monomials(grid, 8)).rank()
    assert "among" in certificate["evidence"]["relations"]


def test_a_prime_that_hides_a_point_off_the_lines_costs_time_only():
    multiple = next(fields(1)).prime
    assert verify.kernel([*TWO_LINES, [1, 60, 123 + multiple]], order=8).values["rank"] == 21


def test_scaled_repeats_and_high_orders_need_no_solving(monkeypatch):
    monkeypatch.setattr("verify.exact.rank.solve_for_relations", None)
    rows = np.tile([[3, -5, -4], [-3, -4, 3], [4, 1, -5]], (80, 1))
    floats = rows * np.random.default_rng(0).uniform(0.5, 2, (240, 1))
    assert verify.kernel(floats, order=20).cause == "rounding"
    as_written = verify.kernel(floats, order=20, tolerance=0, certificate=True)
    assert checker.check(as_written.certificate)[0] == "proved"
    assert verify.kernel(dim=3, samples=3000, order=60).values["kernel_dimension"] > 0


@pytest.mark.parametrize(("extra", "bits"), [(1, 3), (1, 200), (5, 30), (5, 100), (6, 390)])
def test_what_lifting_proves_is_true(extra, bits):
    matrix = long_integers(bits, 50, 50 + extra, bits)
    assert prove_rank(Stored(matrix), need_kernel=True).relations.hold_on_minor
    kernel = as_flint(integer_kernel(matrix))
    assert nmod_mat(kernel, WORD_PRIME).rank() == extra
    assert (as_flint(matrix) * kernel.transpose()).is_zero()


def test_lifting_passes_over_a_wrong_inverse(monkeypatch):
    proposed = []

    def wrong_at_first(field, matrix, inverse=lifting.inverse):
        proposed.append(field.prime)
        return inverse(field, matrix) * (len(proposed) > 1)

    monkeypatch.setattr(lifting, "inverse", wrong_at_first)
    square = lifting.Square(np.array([[2, 1], [1, 1]]), largest_right=1, right_columns=1)
    solution = lifting.Lifting(square, np.array([[1], [0]])).solution(reconstruction.Ratio(1, 1))
    assert (solution.numerators.tolist(), solution.denominator) == ([[1], [-1]], 1)
    assert square.base_for(1, columns=1).primes == proposed[1:]


def test_lifted_relations_are_still_tested():
    field = next(fields(1))
    matrix = long_integers(0, 9, 10, 20)
    echelon = echelon_of(field, field.residues(matrix))
    relations = proposals.solve_for_relations(Stored(matrix), echelon, columns_only=True)
    assert relations.hold_on_minor
    assert relations_hold(Stored(matrix), echelon, relations)
    assert not relations_hold(Stored(matrix), echelon, replace(relations, denominator=relations.denominator + 1))
    with_another_row = np.vstack([matrix, matrix[:1] + field.prime * 1_000_003])
    assert not relations_hold(Stored(with_another_row), echelon, relations)


def test_lifting_passes_over_a_prime_that_divides_the_determinant():
    def base(matrix):
        return lifting.Square(matrix, largest_right=2**200, right_columns=1).base_for(10_000, columns=1).primes

    matrix = long_integers(1, 9, 9, 20)
    first, second, *others = base(matrix)
    matrix[0] *= second
    assert base(matrix)[:-1] == [first, *others]


@pytest.mark.parametrize(("above", "below"), [(5000, 5000), (5000, 10), (10, 5000), (3000, 700)])
def test_long_fractions_are_reconstructed(above, below):
    modulus = 2_097_143**600
    numerator, denominator = -(3**above >> above // 2), 2**below + 1
    common = math.gcd(numerator, denominator)
    residue = numerator * pow(denominator, -1, modulus)
    assert reconstruction.reconstruct(residue, modulus, math.isqrt(modulus >> 40)) == (
        numerator // common,
        denominator // common,
    )
