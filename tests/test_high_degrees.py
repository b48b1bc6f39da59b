"""Blocks that their floor settles, and certificates that hold only a recurrence."""

import copy
import math
import random
from fractions import Fraction

import oracles
import pytest
from flint import fmpq, fmpz, fmpz_poly

import verify
from verify import checker, inputs
from verify.checker import polys as polys_checker
from verify.commands import polys
from verify.exact.pencil import Pencil
from verify.maths.laws import chebyshev, eigenvalues, screening
from verify.maths.laws.blocks import symmetry_blocks
from verify.maths.laws.polynomials import orthogonal_family

LAWS = ["normal", "uniform(0,1)", "exponential", "beta(2,5)", "laplace(3,1/2)", "triangular(-1,0,3)", "integers(0,2)"]


def fraction(value):
    return Fraction(int(value.p), int(value.q))


def rejection(certificate):
    with pytest.raises(checker.RejectedError) as raised:
        checker.check(certificate)
    return str(raised.value)


@pytest.fixture
def every_block_is_large(monkeypatch):
    monkeypatch.setattr(screening, "SMALL_ROWS", 0)
    monkeypatch.setattr(eigenvalues, "_REBASED_ROWS", 0)


@pytest.mark.parametrize("law", LAWS)
def test_no_block_has_an_eigenvalue_below_its_floor(law):
    family = orthogonal_family(inputs.read_law(law).moments(8))
    for block in symmetry_blocks(family.moments, 9, 4):
        matrix = block.pencil.at(block.floor(family.norms))
        assert oracles.is_semidefinite([map(int, row) for row in matrix.tolist()])


@pytest.mark.usefixtures("every_block_is_large")
@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize(("dim", "order"), [(1, 3), (2, 5), (3, 4), (4, 3), (6, 2)])
def test_skipping_blocks_keeps_the_least_eigenvalue_of_the_whole_pencil(law, dim, order):
    instance = {"law": law, "dim": dim, "order": order}
    result = verify.prop_4_7(**instance, constant=0, certificate=True)
    moments = tuple(fraction(moment) for moment in inputs.read_law(law).moments(2 * order))
    above = result.exact("sharp_upper") + Fraction(1, 10**30)
    assert oracles.bound_holds(moments, dim, order, result.exact("sharp_lower"))
    assert not oracles.bound_holds(moments, dim, order, above)
    assert checker.check(result.certificate)[0] == "proved"
    refuted = verify.prop_4_7(**instance, constant=above, certificate=True)
    assert refuted.claim("constant").verdict == checker.check(refuted.certificate)[0] == "refuted"


@pytest.mark.usefixtures("every_block_is_large")
def test_a_poor_choice_of_blocks_costs_time_only(monkeypatch):
    monkeypatch.setattr(screening.Screen, "_likely_blocks", lambda self: [0])
    result = verify.prop_4_7(law="exponential", dim=3, order=2)
    assert (12 - result.exact("sharp_upper")) ** 2 < 16 * 6 < (12 - result.exact("sharp_lower")) ** 2


@pytest.mark.parametrize("law", ["uniform(0,1)", "halfnormal"])
def test_a_high_order_gives_the_same_bounds_as_with_every_matrix(law, monkeypatch):
    screened = verify.prop_4_7(law=law, dim=1000, order=7, certificate=True)
    assert any("rows" in block for block in screened.certificate["evidence"]["blocks"])
    assert checker.check(screened.certificate)[0] == "proved"
    monkeypatch.setattr(screening, "SMALL_ROWS", math.inf)
    whole = verify.prop_4_7(law=law, dim=1000, order=7)
    assert [screened.exact(key) for key in ("sharp_lower", "sharp_upper")] == [
        whole.exact(key) for key in ("sharp_lower", "sharp_upper")
    ]


@pytest.mark.usefixtures("every_block_is_large")
def test_the_witness_keeps_its_congruence_when_the_constant_is_its_floor(monkeypatch):
    """A rational best constant is only enclosed here, as it is for the centre of a box."""
    monkeypatch.setattr(Pencil, "rational_candidates", lambda self, lower, upper: [])
    result = verify.prop_4_7(law="normal", dim=8, order=4, constant=24, certificate=True)
    assert result.exact("sharp_lower") < 24
    assert checker.check(result.certificate)[0] == "proved"


def test_forged_floors_are_rejected():
    genuine = verify.prop_4_7(law="uniform(0,1)", dim=1000, order=4, certificate=True).certificate

    def by_floor(index, extra_rows=0):
        forged = copy.deepcopy(genuine)
        block = forged["evidence"]["blocks"][index]
        block["rows"] = len(block.pop("congruence")) + extra_rows
        return forged

    assert checker.check(by_floor(-1))[0] == "proved"
    assert "above the floor" in rejection(by_floor(genuine["evidence"]["witness"]["block"]))
    assert "a row for each filling" in rejection(by_floor(-1, extra_rows=1))
    no_matrix = by_floor(-1)
    no_matrix["evidence"]["witness"]["block"] = len(genuine["evidence"]["blocks"]) - 1
    assert "has no congruence" in rejection(no_matrix)
    moved_row = by_floor(-1, extra_rows=1)
    moved_row["evidence"]["blocks"][0]["congruence"].pop()
    assert "size of its block" in rejection(moved_row)


@pytest.mark.usefixtures("every_block_is_large")
def test_a_bound_just_above_a_floor_is_rejected():
    """Every floor of the normal law is ℓ!, which is its best constant."""
    forged = verify.prop_4_7(law="normal", dim=8, order=4, certificate=True).certificate
    forged["evidence"]["blocks"].sort(key=lambda block: "congruence" in block)
    forged["claim"]["sharp_lower"] = "24000000000000000000001/1000000000000000000000"
    assert "above the floor" in rejection(forged)


@pytest.mark.parametrize("law", [*LAWS[:-1], "laplace"])
@pytest.mark.parametrize("long_bits", [0, 10**6])
def test_the_rows_give_what_the_polynomials_give(law, long_bits, monkeypatch):
    eager = verify.polys(law=law, degree=34, certificate=True)
    monkeypatch.setattr(polys, "EAGER_DEGREE", 0)
    monkeypatch.setattr(chebyshev, "_LONG_DIVISOR_BITS", long_bits)
    by_rows = verify.polys(law=law, degree=34, certificate=True)
    assert dict(by_rows.values) == dict(eager.values)
    assert by_rows.certificate == eager.certificate
    assert checker.check(by_rows.certificate)[0] == "proved"


def test_the_certified_recurrence_of_the_exponential_law_is_laguerres():
    claim = verify.polys(law="exponential", degree=201, certificate=True).certificate["claim"]
    assert claim == {
        "recurrence_a": [str(2 * n + 1) for n in range(201)],
        "norms_squared": [str(math.factorial(n) ** 2) for n in range(202)],
    }


def test_the_rows_leave_other_lists_to_the_polynomials(monkeypatch):
    monkeypatch.setattr(polys, "EAGER_DEGREE", 0)
    assert verify.polys(moments=[1, 0, 1, 0, 1], degree=2).values["highest_degree"] == 1
    with pytest.raises(verify.InputError, match="D_1 is not positive"):
        verify.polys(moments=[1, 2, 1], degree=1)


@pytest.mark.parametrize("split", [chebyshev._split_content, polys_checker.without_common_factor])
def test_removing_a_common_factor_keeps_the_row(split, monkeypatch):
    monkeypatch.setattr(chebyshev, "_LONG_DIVISOR_BITS", 0)
    generator = random.Random(0)
    for _ in range(200):
        row = fmpz_poly([12, *(generator.randint(-6, 6) * 2 for _ in range(generator.randint(0, 4)))])
        assert split(row) == (row // row.content(), fmpz(row.content()))


@pytest.mark.parametrize("law", ["laplace", "beta(2,5)"])
def test_each_forged_entry_of_a_recurrence_is_rejected(law):
    genuine = verify.polys(law=law, degree=21, certificate=True).certificate
    for key, letter in (("recurrence_a", "a"), ("norms_squared", "h")):
        for n, value in enumerate(genuine["claim"][key]):
            forged = copy.deepcopy(genuine)
            forged["claim"][key][n] = str(fmpq(value) + fmpq(1, 10**90))
            assert f"{letter}_{n}" in rejection(forged)
        short = copy.deepcopy(genuine)
        short["claim"][key].pop()
        assert "list of" in rejection(short)


@pytest.mark.parametrize(("second", "norm"), [("4", "0"), ("1", "-3")])
def test_a_recurrence_of_no_density_is_rejected(second, norm):
    forged = verify.polys(law="normal", degree=1, certificate=True).certificate
    forged["instance"] = {"moments": ["1", "2", second], "degree": 1}
    forged["claim"] = {"recurrence_a": ["2"], "norms_squared": ["1", norm]}
    assert "h_1 is not positive" in rejection(forged)
