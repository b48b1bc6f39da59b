"""False claims whose evidence is well formed, each beside the true claim that the same kind of evidence shows."""

import math

import numpy as np
import pytest
from flint import fmpq, fmpz_mat

from verify.checker import RejectedError, kernel, recover, second_moment
from verify.exact.arrays import compact, largest_entry
from verify.exact.lifting import Lifting, Square
from verify.maths.identify.algebraic import AlgebraicSearch, System


def strings(numbers):
    return list(map(str, numbers))


def conjugate_cubes(width=2, rows=(0, 1, 2, 3), basis=((1, 0), (0, 1)), **changes):
    """(x + √2·y)³ + (x − √2·y)³ = 2x³ + 12xy² = −2x³ + 2(x + y)³ + 2(x − y)³, of real rank 2."""
    terms = [(-2, (1, 0)), (2, (1, 1)), (2, (1, -1)), (0, (0, 1))]
    instance = {
        "rows": [["1", str(y)] for y in range(5)],
        "labels": [str(2 + 12 * y * y) for y in range(5)],
        "order": 3,
    }
    claim = {
        "terms": [{"weight": str(weight), "vector": strings(vector)} for weight, vector in terms],
        "real_width": width,
        "minimal": "proved",
        "unique": "undecided",
    }
    real = {
        "route": "conjugates",
        "polynomial": ["-2", "0"],
        "sums": ["2", "0"],
        "vector": [["1", "0"], ["0", "1"]],
        "separators": ["-2", "0", "2"],
    }
    minimal = {
        "route": "lower_bound",
        "independent": {"prime": 101, "rows": list(rows), "probes": [[1, y] for y in range(4)]},
        "basis": list(map(strings, basis)),
        "bound": {"route": "catalecticant", "level": 1},
    }
    return instance, claim, {"real": real | changes, "minimal": minimal, "unique": None}


# The same two cubes, and a third of weight 0 at the root θ = 0 of θ³ − 2θ.
PADDED = {
    "polynomial": ["0", "-2", "0"],
    "sums": ["2", "0", "4"],
    "vector": [["1", "0", "0"], ["0", "1", "0"]],
    "separators": ["-2", "-1", "1", "2"],
}
COMPLEX = {"polynomial": ["2", "0"]}
SINGLE = {"polynomial": ["0"], "sums": ["2"], "vector": [["1"], ["0"]], "separators": ["-1", "1"]}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"width": 3} | PADDED, "at least 2"),
        ({"width": 1} | SINGLE, "another tensor"),
        ({"width": 0}, "expected a count"),
        (COMPLEX, "not shown to be real"),
        ({"separators": ["2", "0", "2"]}, "do not rise"),
        ({"vector": []}, "expected a list of 2"),
        ({"rows": (0, 1, 2, 2)}, "listed twice"),
        ({"rows": (0, 1, 2, -1)}, "expected a count"),
        ({"rows": (0, 1, 2)}, "do not determine"),
        ({"rows": ()}, "do not determine"),
        ({"basis": ((1, 1), (2, 2))}, "at least 1"),
        ({"basis": ((0, 0), (0, 0)), "rows": ()}, "at least 0"),
        ({"basis": ()}, "basis is empty"),
    ],
)
def test_a_real_network_is_minimal_only_at_its_rank(changes, reason):
    assert "rank below 2" in recover.check(*conjugate_cubes()).sentence
    with pytest.raises(RejectedError, match=reason):
        recover.check(*conjugate_cubes(**changes))


def test_a_fit_wider_than_the_real_network_does_not_refute_unique():
    instance, claim, evidence = conjugate_cubes()
    instance |= {"rows": instance["rows"][:1], "labels": ["2"]}
    claim |= {"minimal": "undecided", "unique": "refuted"}
    cube = {"weight": "1", "vector": ["1", "0"]}

    def check(terms):
        unique = {"route": "network", "other_terms": terms}
        return recover.check(instance, claim, evidence | {"minimal": None, "unique": unique})

    assert "It is false that no other real tensor of rank at most 2" in check([cube, cube]).sentence
    with pytest.raises(RejectedError, match="more than 2 terms"):
        check([cube, cube, {"weight": "1", "vector": ["0", "1"]}])


@pytest.mark.parametrize(("dim", "order"), [(1, 4), (2, 5), (3, 4), (5, 4)])
@pytest.mark.parametrize("values", [(0, 1), (-1, 0, 3), (-3, -2, -1, 1, 2, 3), (0, 1, 2, 3, 5, 8, 40)])
def test_no_floor_hides_an_eigenvalue(values, dim, order):
    moments = [fmpq(sum(value**n for value in values), len(values) * 2**n) for n in range(2 * order + 1)]
    determinants = second_moment.hankel_determinants(moments, order)
    rows = len(list(second_moment.fillings(dim, order)))
    for shape, basis in second_moment.blocks(dim, order, rows).items():
        gram, weights = second_moment.Pencils(moments, order).build(shape, basis)
        shifted = gram - weights * second_moment.floor(basis, determinants)
        # A symmetric matrix is semidefinite exactly when det(t + matrix) has no negative coefficient.
        assert min((-shifted).charpoly().coeffs()) >= 0


def rank_by_lines(rank, normals):
    """Four points on the line z = 0 and one off it, which have the rank 4 at order 2."""
    rows = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 2, 0)]
    evidence = {
        "coordinates": [0, 1, 2],
        "matrix": "monomials",
        "minor": {"prime": 101, "rows": list(range(rank)), "columns": [0, 3, 5, 1][:rank]},
        "relations": {"hyperplanes": list(map(strings, normals))},
    }
    claim = {"rank": rank, "kernel_dimension": 6 - rank}
    return kernel.check({"rows": list(map(strings, rows)), "order": 2}, claim, evidence)


@pytest.mark.parametrize(
    ("normals", "reason"),
    [
        ([(0, 0, 0)], "normal is zero"),
        ([], "expected a count"),
        ([(0, 0, 1)] * 3, "expected a count"),
        ([(0, 0, 1)] * 2, "larger rank"),
        ([(0, 0, 101)], "larger rank"),
    ],
)
def test_no_hyperplanes_show_too_low_a_rank(normals, reason):
    assert "has rank 4" in rank_by_lines(4, [(0, 0, 1)]).sentence
    with pytest.raises(RejectedError, match=reason):
        rank_by_lines(3, normals)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(("bits", "right_bits"), [(3, 3), (30, 30), (62, 62), (64, 64), (400, 400), (3, 400), (400, 1)])
@pytest.mark.parametrize("columns", [1, 4, 9])
def test_what_lifting_proves_is_an_exact_solution(bits, right_bits, columns, transposed):
    generator = np.random.default_rng(bits + columns)

    def table(width, bits):
        entries = [int.from_bytes(generator.bytes(64), "big") % 2**bits - 2 ** (bits - 1) for _ in range(6 * width)]
        return compact(np.array(entries, dtype=object).reshape(6, width))

    matrix, right = table(6, bits), table(columns, right_bits)
    square = Square(matrix, largest_right=largest_entry(right), right_columns=columns)
    lifting = Lifting(square, right, transposed=transposed)
    while lifting.probe_value is None:
        lifting.probe_further()
    solution = lifting.solution(lifting.probe_value)
    assert solution.is_proved
    left = (matrix.T if transposed else matrix).astype(object)
    assert (left @ solution.numerators.astype(object) == right.astype(object) * solution.denominator).all()


@pytest.mark.parametrize(("dim", "order", "rank"), [(4, 2, 1), (4, 4, 1), (3, 4, 2), (3, 6, 2)])
def test_the_algebraic_route_proves_no_design_with_a_planted_collision(dim, order, rank):
    generator = np.random.default_rng(order)
    count = math.comb(dim + order - 1, order) - 1
    random_rows = generator.integers(-99, 100, (count, dim))
    assert AlgebraicSearch(System(random_rows, order), 2 * rank).run(3e8) is not None

    first, second = generator.integers(-9, 10, (2, rank, dim))
    rows = []
    for _ in range(count):
        # On this row each power of the first network equals one of the second.
        matched = generator.choice([1, -1], (rank, 1)) * generator.permutation(second)
        padded, nullity = fmpz_mat((first - matched).tolist()).nullspace()
        basis = np.array([list(map(int, row[:nullity])) for row in padded.tolist()])
        rows.append(basis @ generator.integers(-9, 10, nullity))
    for prime in (None, 127, 7):
        assert AlgebraicSearch(System(np.array(rows), order), 2 * rank, prime=prime).run(3e8) is None
