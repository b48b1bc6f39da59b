import math
from fractions import Fraction
from itertools import product

import numpy as np
import oracles
import pytest
from flint import fmpz_mat
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify import checker
from verify.exact.field import fields


@st.composite
def structured_designs(draw):
    """Rows from a few subspaces, so that ranks fall short in many ways."""
    dim = draw(st.integers(1, 5))
    rows = []
    numbers = st.integers(-2, 2) | st.integers(-(10**12), 10**12) | st.fractions(-3, 3, max_denominator=7)
    for _ in range(draw(st.integers(1, 3))):
        span = draw(st.lists(st.lists(numbers, min_size=dim, max_size=dim), min_size=1, max_size=dim))
        mixes = draw(
            st.lists(st.lists(st.integers(-3, 3), min_size=len(span), max_size=len(span)), min_size=1, max_size=14)
        )
        rows += [[sum(c * vector[j] for c, vector in zip(mix, span)) for j in range(dim)] for mix in mixes]
    return rows


@given(structured_designs(), st.integers(1, 4))
def test_ranks_agree_with_flint_and_are_certified(rows, order):
    result = verify.kernel(rows, order=order, certificate=True)
    assert result.values["rank"] == oracles.measurement_rank(rows, order)
    assert checker.check(result.certificate)[0] == "proved"


@given(structured_designs(), st.integers(1, 3))
def test_a_basis_is_independent_primitive_tensors_that_measure_zero(rows, order):
    result = verify.kernel(rows, order=order, basis=True, certificate=True)
    basis, alphas = [list(map(int, row)) for row in result.exact("basis")], result.values["exponents"]
    assert alphas == [list(alpha) for alpha in oracles.alphas(len(rows[0]), order)]
    assert len(basis) == fmpz_mat(basis).rank() == len(alphas) - oracles.measurement_rank(rows, order)
    assert checker.check(result.certificate)[0] == "proved"
    for tensor in basis:
        assert math.gcd(*tensor) == 1
        assert next(entry for entry in tensor if entry) > 0
        for row in rows:
            assert sum(oracles.multinomial(a) * t * oracles.monomial(row, a) for a, t in zip(alphas, tensor)) == 0


@pytest.mark.parametrize(("dim", "order"), [(4, 2), (5, 3), (7, 4), (11, 4), (6, 9)])
def test_the_rank_on_the_whole_cube(dim, order):
    expected = sum(math.comb(dim, j) for j in range(order % 2, order + 1, 2))
    assert verify.kernel(np.array(list(product((1, -1), repeat=dim))), order=order).values["rank"] == expected


def test_decimals_are_exact_also_after_savetxt(tmp_path):
    rows = [[1, 2, 3], [3, 2, 5], [0.1, 0.2, 0.3]]
    np.savetxt(tmp_path / "x.txt", rows)
    assert [verify.kernel(design, order=1).values["rank"] for design in (rows, tmp_path / "x.txt")] == [2, 2]
    assert verify.kernel(tmp_path / "x.txt", order=1, floats="binary").values["rank"] == 3


def test_powers_that_overflow_int64():
    assert verify.kernel(np.array([[1, k] for k in range(1, 18)]), order=16).values["rank"] == 17
    assert verify.kernel(np.array([[-(2**63), 1], [2**63 - 1, 1]]), order=1, basis=True).values["rank"] == 2
    assert verify.kernel(np.array([[2**64 - 1, 1]], dtype=np.uint64), order=1, basis=True).exact("basis") == [
        [1, 1 - 2**64]
    ]
    assert verify.kernel(np.array([[-128, 127]], dtype=np.int8), order=1, basis=True).exact("basis") == [[127, 128]]


def test_an_entry_of_5000_digits_is_read_and_printed(cli, tmp_path):
    (tmp_path / "x.csv").write_text(f"1,{'7' * 5000}\n")
    finished = cli("kernel", "x.csv", "--order", 1, "--basis", "--json", "--certificate", "c.json")
    assert finished.result["values"]["basis"] == [["7" * 5000, "-1"]]
    assert cli("check", "c.json").code == cli("kernel", "x.csv", "--order", 1, "--basis").code == 0


def test_minors_that_vanish_modulo_every_prime_in_use():
    multiple = math.prod(field.prime for single in (True, False) for field in fields(20, single=single))
    result = verify.kernel([[1, k * multiple] for k in range(5)], order=3, certificate=True)
    assert result.values["rank"] == 4
    assert checker.check(result.certificate)[0] == "proved"


def test_a_tall_design_is_settled_on_its_first_rows_only_if_they_suffice():
    rows = np.tile([1, 0, 0], (500, 1))
    rows[:, 1] = np.arange(500)
    rows[-1] = (1, 1, 1)
    assert verify.kernel(rows, order=2).values["rank"] == 4
    result = verify.kernel(dim=3, samples=500, order=2, certificate=True)
    assert (result.values["rank"], verify.check(result.certificate)[0].problems) == (6, ())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dim": 30, "samples": 40_000, "order": 4}, "too large"),
        ({"dim": 10**6, "samples": 10**6, "order": 50}, "too large"),
        ({"dim": 40, "samples": 5, "order": 4, "basis": True}, "ask for the rank without the basis"),
        ({"dim": 3, "order": 2}, "give a table"),
        ({"design": [[1]], "dim": 3, "order": 2}, "not both"),
    ],
)
def test_bad_requests(options, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.kernel(**options)


def test_theorem_2_3_builds_a_network_that_fits_and_has_the_risk_asked_for():
    result = verify.statement("thm_2_3", law="exponential", dim=3, order=3, risk=10**30)

    def label(terms, x):
        return sum(t["weight"] * sum(a * b for a, b in zip(t["vector"], x)) ** 3 for t in terms)

    student, teacher = result.exact("terms"), result.exact("teacher")
    assert all(label(student, x) == label(teacher, x) for x in result.exact("design"))
    difference = student + [term | {"weight": -term["weight"]} for term in teacher]
    entries = [
        {"alpha": a, "value": sum(t["weight"] * oracles.monomial(t["vector"], a) for t in difference)}
        for a in oracles.alphas(3, 3)
    ]
    risk, _ = oracles.both_sides([Fraction(math.factorial(n)) for n in range(7)], {"entries": entries})
    assert risk == result.exact("population_risk") > 10**30


def test_samples_lists_the_theorem_that_it_rests_on(cli):
    finished = cli("samples", "--dim", 3, "--order", 4, "--rank", 5, "--json")
    result = finished.result
    assert (finished.code, result["verdict"], result["rests_on"]) == (0, "proved", ["alexander_hirschowitz"])
    assert result["scope"].endswith("given the theorem of Alexander and Hirschowitz")
    (cited,) = (claim for claim in result["claims"] if claim["id"] == "alexander_hirschowitz")
    assert (cited["verdict"], cited["role"]) == ("assumed", "step")
    assert "Polynomial interpolation in several variables" in cited["scope"]


@pytest.mark.parametrize("name", ["sec_1_1", "prop_8_1", "thm_2_3"])
@pytest.mark.parametrize(("dim", "order"), [(1, 1), (1, 4), (5, 1), (4, 4)])
def test_statements_at_the_edges(name, dim, order):
    assert verify.statement(name, dim=dim, order=order).verdict == "proved"
