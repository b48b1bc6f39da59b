import math
import random

import numpy as np
import pytest
from flint import nmod_mat
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import InternalError
from verify.exact import rank as rank_module
from verify.exact.arrays import as_flint, as_objects, compact, exact_product
from verify.exact.echelon import echelon_of, inverse
from verify.exact.field import Field, fields
from verify.exact.rank import Stored, integer_kernel, prove_rank
from verify.exact.relations import Relations, relations_hold

SEEDS = st.integers(0, 10**6)
PRODUCT_SIDES = st.integers(0, 14)
PRODUCT_BITS = st.sampled_from([0, 11, 25, 31, 63, 200, 900])
FACTOR_BITS = st.sampled_from([0, 4, 30, 70])


@pytest.fixture(autouse=True)
def small_products_take_the_way_of_large_ones(monkeypatch):
    monkeypatch.setattr("verify.exact.arrays._FEW_PRODUCTS", 1)


def integers(seed, rows, columns, bits):
    generator = random.Random(seed)
    entries = [generator.randint(-(2**bits), 2**bits) for _ in range(rows * columns)]
    return np.array(entries, dtype=object).reshape(rows, columns)


def planted(seed, rows, columns, rank, left_bits=3, right_bits=3):
    product = as_flint(integers(seed, rows, rank, left_bits)) * as_flint(integers(seed + 1, rank, columns, right_bits))
    return compact(as_objects(product))


@given(SEEDS, PRODUCT_SIDES, PRODUCT_SIDES, PRODUCT_SIDES, PRODUCT_BITS, PRODUCT_BITS)
def test_exact_products_agree_with_flint(seed, rows, inner, columns, left_bits, right_bits):
    left = compact(integers(seed, rows, inner, left_bits))
    right = compact(integers(seed + 1, inner, columns, right_bits))
    assert exact_product(left, right).tolist() == as_objects(as_flint(left) * as_flint(right)).tolist()


@pytest.mark.parametrize("bits", [10, 11, 12, 24, 25, 26, 32, 33, 47, 48, 64, 80])
@pytest.mark.parametrize("sign", [1, -1])
def test_exact_products_of_extreme_entries(bits, sign):
    left = np.full((15, 15), sign * (2**bits - 1), dtype=object)
    right = np.full((15, 2), 2**bits - 1, dtype=object)
    assert set(exact_product(left, right).ravel().tolist()) == {15 * sign * (2**bits - 1) ** 2}


@pytest.mark.parametrize("prime", [2, 3, 127, 131, 2097143])
def test_the_longest_sums_of_the_largest_residues_are_exact(prime):
    field = Field(prime)
    length = min(2 * field.capacity + 1, 50_001)
    largest = prime // 2 + 1
    vector = np.full((1, length), largest, field.dtype)
    assert int(field.product(vector, vector.T)[0, 0]) % prime == length * largest**2 % prime
    difference = field.minus_product(vector[:, :1], vector, vector.T)
    assert int(difference[0, 0]) % prime == (largest - length * largest**2) % prime
    assert field.capacity * largest**2 + largest + prime <= 2 ** (np.finfo(field.dtype).nmant + 1)


@pytest.mark.parametrize("modulus", [91, 2**31 - 1])
def test_a_composite_or_large_modulus_is_refused(modulus):
    with pytest.raises(InternalError):
        Field(modulus)


def assert_echelon_agrees_with_flint(matrix, prime):
    field = Field(prime)
    echelon = echelon_of(field, field.residues(matrix))
    reduced, rank = nmod_mat(as_flint(matrix), prime).rref()
    assert sorted(echelon.pivots) == [next(j for j, x in enumerate(row) if x) for row in reduced.tolist()[:rank]]
    assert nmod_mat(as_flint(matrix[np.ix_(echelon.sources, echelon.pivots)]), prime).rank() == rank
    assert not field.product(field.residues(matrix), echelon.kernel()).any()


@given(
    SEEDS,
    st.integers(1, 150),
    st.integers(1, 250),
    st.integers(0, 120),
    st.sampled_from([2, 3, 127, 2097143]),
    st.floats(0, 1),
)
def test_elimination_agrees_with_flint(seed, rows, columns, rank, prime, repeated):
    generator = np.random.default_rng(seed)
    matrix = generator.integers(-3, 4, (rows, rank)) @ generator.integers(-3, 4, (rank, columns))
    matrix[:, : int(repeated * columns)] = matrix[:, :1]
    assert_echelon_agrees_with_flint(matrix * (generator.random(matrix.shape) > repeated**3), prime)


@pytest.mark.parametrize("prime", [2, 127])
def test_elimination_over_several_blocks_with_reductions_between(prime, monkeypatch):
    monkeypatch.setattr("verify.exact.echelon.BLOCK_ROWS", 64)
    generator = np.random.default_rng(1)
    low_rank = generator.integers(0, 3, (400, 290)) @ generator.integers(0, 3, (290, 320))
    matrix = low_rank[:, generator.integers(0, 320, 500)]
    assert_echelon_agrees_with_flint(matrix, prime)


def test_a_rank_past_the_capacity_of_single_precision():
    generator = np.random.default_rng(2)
    field = Field(127)
    size = field.capacity + 600
    rows = field.residues(generator.integers(0, 127, (size, size + 20)))
    rows[-1] = field.product(field.residues(generator.integers(0, 127, (1, size - 1))), rows[:-1])
    assert echelon_of(field, rows).rank == size - 1


def test_an_inverse():
    field = Field(2097143)
    matrix = field.residues(integers(0, 70, 70, 30))
    assert (field.product(matrix, inverse(field, matrix)) == np.identity(70)).all()


@given(SEEDS, st.integers(0, 40), st.integers(0, 40), st.integers(0, 30), FACTOR_BITS, FACTOR_BITS)
def test_planted_ranks_and_kernels(seed, rows, columns, rank, left_bits, right_bits):
    matrix = planted(seed, rows, columns, rank, left_bits, right_bits)
    expected = as_flint(matrix).rank()
    kernel = integer_kernel(matrix)
    assert prove_rank(Stored(matrix)).value == expected
    assert len(kernel) == as_flint(kernel).rank() == columns - expected
    assert (as_flint(matrix) * as_flint(kernel.T)).is_zero()


@pytest.mark.parametrize(("rows", "columns"), [(0, 0), (0, 3), (3, 0)])
def test_an_empty_matrix_has_rank_zero(rows, columns):
    matrix = np.zeros((rows, columns), dtype=np.int64)
    assert prove_rank(Stored(matrix)).value == 0
    assert integer_kernel(matrix).tolist() == np.identity(columns).tolist()


def test_lifting_finds_the_kernel_without_flint(monkeypatch):
    monkeypatch.setattr("verify.exact.rank.as_flint", None)
    monkeypatch.setattr("verify.exact.proposals.as_flint", None)
    for bits in (3, 40):
        assert prove_rank(Stored(planted(bits, 60, 70, 50, bits, bits))).value == 50
    assert prove_rank(Stored(planted(0, 60, 200, 58, 1, 30))).relations.of_rows


@pytest.mark.parametrize("unlucky", [1, 2, 3])
def test_unlucky_primes_cost_time_only(unlucky):
    multiple = math.prod(field.prime for field in fields(unlucky)) * 127
    assert prove_rank(Stored(np.array([[1, 1], [1, 1 + multiple]], dtype=object))).value == 2
    assert prove_rank(Stored(planted(3, 9, 8, 5).astype(object) * multiple)).value == 5


def test_a_row_that_is_met_late_still_counts():
    matrix = np.zeros((3000, 4), dtype=np.int64)
    matrix[:, 0] = 1
    matrix[1234, 3] = 1
    assert prove_rank(Stored(matrix)).value == 2


@pytest.mark.parametrize("of_rows", [False, True])
def test_relations_are_confirmed_only_if_they_hold(of_rows):
    matrix = Stored(np.array([[1, 0, 2], [0, 1, 3], [2, 3, 13]]))
    field = Field(127)
    echelon = echelon_of(field, field.residues(matrix.array))

    def hold(numerators, denominator):
        column = np.array([numerators], dtype=object).T
        relations = Relations(of_rows=of_rows, dependent=np.array([2]), numerators=column, denominator=denominator)
        return relations_hold(matrix, echelon, relations)

    assert hold([2, 3], 1)
    assert hold([4, 6], 2)
    assert hold([2**62, 3 * 2**61], 2**61)
    assert not hold([2, 4], 1)
    assert not hold([2, 3], 2)
    assert not hold([0, 0], 0)
    assert not hold([0, 0], 2**62)
    assert not hold([0, 0], 1)


def test_a_large_matrix_that_is_singular_modulo_the_small_prime_only():
    matrix = np.identity(600, dtype=np.int64)
    matrix[7, 7] = 127
    assert prove_rank(Stored(matrix)).value == 600
    matrix[7, 7] = 0
    assert prove_rank(Stored(matrix)).value == 599


def test_reductions_are_put_off_no_longer_than_the_capacity_allows(monkeypatch):
    field = Field(127)
    field.capacity = 64
    reduce = field.reduce
    seen = []

    def record_and_reduce(array):
        seen.append(np.abs(array).max(initial=0))
        return reduce(array)

    monkeypatch.setattr("verify.exact.echelon.BLOCK_ROWS", 32)
    monkeypatch.setattr(field, "reduce", record_and_reduce)
    rows = np.full((330, 340), 63, dtype=field.dtype)
    rows[:320, :320] = np.identity(320)
    assert echelon_of(field, rows).rank == 321
    assert 60 * 63**2 < max(seen) <= (field.capacity + 1) * 64**2


@pytest.mark.parametrize(("rows", "columns", "rank"), [(9, 5, 5), (5, 9, 5), (9, 7, 4)])
def test_the_last_resort_gives_a_minor_and_the_kernel(rows, columns, rank):
    matrix = planted(5, rows, columns, rank)
    if rows > columns:
        matrix[:2] = 0
    proof = rank_module._rank_by_flint(Stored(matrix))
    kernel = rank_module.kernel_vectors(proof, columns)
    assert (proof.value, len(kernel), proof.relations is None) == (rank, columns - rank, rank == columns)
    assert (as_flint(matrix) * as_flint(kernel.T)).is_zero()
    assert not (proof.relations and proof.relations.of_rows)
    assert 2**61 < proof.prime < 2**62
    assert nmod_mat(as_flint(matrix[np.ix_(proof.rows, proof.columns)]), proof.prime).rank() == rank


def test_a_relation_with_a_coefficient_of_one_is_tested_too():
    matrix = Stored(np.array([[1, 0, 0], [0, 1, 3], [1, 1, 3]]))
    field = Field(127)
    relations = Relations(of_rows=False, dependent=np.array([2]), numerators=np.array([[1], [3]]), denominator=1)
    assert not relations_hold(matrix, echelon_of(field, field.residues(matrix.array)), relations)


@pytest.mark.parametrize("bits", [32, 33, 34, 35])
def test_products_at_the_edge_of_one_limb_and_products_that_vanish(bits):
    left = 2**bits - 1 - integers(0, 9, 15, 8) ** 2
    right = np.full((15, 2), 2**80 - 1, dtype=object)
    assert exact_product(compact(left), right).tolist() == (left @ right).tolist()
    right[0] *= -14
    left[:, :] = 2**bits - 1
    assert exact_product(compact(left), right).tolist() == [[0, 0]] * 9
