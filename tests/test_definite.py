from itertools import product

import oracles
import pytest
from flint import fmpq, fmpz, fmpz_mat
from hypothesis import given
from hypothesis import strategies as st

from verify.exact.arrays import as_objects
from verify.exact.definite import Indefinite, negative_minor_vector, quadratic_form
from verify.exact.pencil import Pencil
from verify.exact.primes import WORD_PRIME
from verify.maths.laws import eigenvalues
from verify.maths.laws.eigenvalues import NoneBelow, VectorBelow, decide_lower_bound, least_eigenvalue
from verify.maths.laws.semidefinite import decide_semidefinite
from verify.numeric.conditioning import Balanced


@st.composite
def near_the_boundary(draw):
    """Gram matrices of any rank and scaling, with a small symmetric change."""
    size = draw(st.integers(1, 6))
    entries = st.integers(-3, 3) | st.integers(-(10**30), 10**30)
    factor = fmpz_mat(draw(st.lists(st.lists(entries, min_size=size, max_size=size), min_size=1, max_size=7)))
    matrix = factor.transpose() * factor
    i = draw(st.integers(0, size - 1))
    j = draw(st.integers(0, size - 1))
    matrix[i, j] += draw(st.integers(-1, 1))
    matrix[j, i] = matrix[i, j]
    return matrix


def assert_decided(matrix):
    found = decide_semidefinite(matrix)
    assert isinstance(found, Indefinite) != oracles.is_semidefinite([map(int, row) for row in matrix.tolist()])
    if isinstance(found, Indefinite):
        assert quadratic_form(matrix, found.vector) < 0
        return
    rows = found.congruence.tolist()
    assert all(row[i] and not any(row[i + 1 :]) for i, row in enumerate(rows))
    reduced = found.congruence * matrix * found.congruence.transpose()
    assert all(2 * row[i] >= sum(map(abs, row)) for i, row in enumerate(reduced.tolist()))
    assert (found.null_vector is None) == (matrix.det() != 0)


@given(near_the_boundary())
def test_decisions_agree_with_elimination_and_carry_evidence(matrix):
    assert_decided(matrix)


def test_special_matrices():
    for rows in ([[0]], [[0, 1], [1, 0]], [[0, 1], [1, 5]], [[5, 1], [1, 0]], [[0, 0], [0, -1]], [[WORD_PRIME]]):
        assert_decided(fmpz_mat(rows))


def test_a_hilbert_matrix_is_not_too_ill_conditioned():
    scale = fmpz.fac_ui(80)
    hilbert = fmpz_mat([[scale // (i + j + 1) for j in range(40)] for i in range(40)])
    assert_decided(hilbert)
    hilbert[39, 39] -= scale // 10**40
    assert isinstance(decide_semidefinite(hilbert), Indefinite)


@given(st.integers(1, 10**40), st.integers(1, 10**40), st.integers(0, 10**6))
def test_a_rational_eigenvalue_is_found_exactly(numerator, denominator, gap):
    """[[a+b, b], [b, a+b]] has the eigenvalues a and a + 2b."""
    gram = fmpz_mat([[numerator + gap, gap], [gap, numerator + gap]])
    least = least_eigenvalue([Pencil(gram, [fmpz(denominator)] * 2)])
    assert least.lower == least.upper == fmpq(numerator, denominator)


def test_an_irrational_eigenvalue_just_below_a_rational_one():
    big = 10**30
    irrational = Pencil(fmpz_mat([[big, 1], [1, big + 1]]), [fmpz(1)] * 2)
    least = least_eigenvalue([Pencil(fmpz_mat([[big]]), [fmpz(1)]), irrational])
    assert least.lower < big - 1 < least.upper


@pytest.mark.parametrize("width", [10**3, 10**30])
def test_a_wide_interval_still_yields_its_rational_eigenvalues(width):
    pencil = Pencil(fmpz_mat([[5, 2], [2, 5]]), [fmpz(7)] * 2)
    assert sorted(pencil.rational_candidates(fmpq(0), fmpq(width))) == [fmpq(3, 7), 1]
    uneven = Pencil(fmpz_mat([[1, 0], [0, 1]]), [fmpz(2), fmpz(3)])
    assert sorted(uneven.rational_candidates(fmpq(0), fmpq(width))) == [fmpq(1, 3), fmpq(1, 2)]


def pencils_with_least_eigenvalues_9_and_3():
    weights = [fmpz(1), fmpz(1)]
    return [Pencil(fmpz_mat([[9, 0], [0, 9]]), weights), Pencil(fmpz_mat([[5, 2], [2, 5]]), weights)]


def test_a_poor_guess_at_the_eigenvector_costs_time_only(monkeypatch):
    monkeypatch.setattr(eigenvalues, "least_eigenvector", lambda gram, weights: [1, 0])
    least = least_eigenvalue(pencils_with_least_eigenvalues_9_and_3())
    assert (least.lower, least.upper, least.index) == (3, 3, 1)


def test_a_lower_bound_gets_a_proof_for_each_pencil_or_a_vector_of_one():
    pencils = pencils_with_least_eigenvalues_9_and_3()
    holds = decide_lower_bound(pencils, fmpq(3))
    assert isinstance(holds, NoneBelow)
    assert [proof.null_vector for proof in holds.proofs] == [None, [1, -1]]
    assert decide_lower_bound(pencils, fmpq(4)) == VectorBelow(index=1, vector=[1, -1])


def test_a_wrong_negative_direction_costs_time_only(monkeypatch):
    """No minor of size 1 or 2 is negative here, so floats are asked. They find the direction at the third try."""
    directions = iter([[1, 0, 0], [1, -1, 0], [1, 1, 1]])
    monkeypatch.setattr(Balanced, "lowest_direction", lambda self: next(directions))
    assert decide_semidefinite(fmpz_mat([[3, -2, -2], [-2, 3, -2], [-2, -2, 3]])) == Indefinite([1, 1, 1])


def test_lengths_hide_no_negative_minor():
    sizes = [0, 1, 2, 3, 4, 7, 8, 15, 16, 1000]
    for a, b, c in product(sizes, repeat=3):
        matrix = fmpz_mat([[a, -b], [-b, c]])
        vector = negative_minor_vector(as_objects(matrix))
        assert (vector is not None) == (b * b > a * c)
        assert vector is None or quadratic_form(matrix, vector) < 0
