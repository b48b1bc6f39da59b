import json
import math
from fractions import Fraction

import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify

LAWS = ["normal", "uniform(0,1)", "exponential", "beta(2,5)", "laplace(3,1/2)", "triangular(-1,0,3)"]
SIZES = [(d, order) for order in range(1, 7) for d in range(1, 9) if math.comb(d + order - 1, order) <= 36]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize(("dim", "order"), SIZES)
def test_the_blocks_keep_the_least_eigenvalue_of_the_whole_pencil(law, dim, order):
    result = verify.prop_4_7(law=law, dim=dim, order=order, constant=0, certificate=True)
    moments = tuple(oracles.law_moments({"law": law}, 2 * order))
    lower = result.exact("sharp_lower")
    upper = result.exact("sharp_upper")
    assert upper - lower <= lower / 10**12
    assert oracles.bound_holds(moments, dim, order, lower)
    assert not oracles.bound_holds(moments, dim, order, upper * (1 + Fraction(1, 10**30)))
    assert verify.check(result.certificate)[0].problems == ()


@given(st.sampled_from(LAWS), st.integers(1, 8), st.integers(1, 4), st.integers(1, 25))
def test_a_witness_breaks_the_bound_by_the_definitions(law, dim, order, closeness):
    instance = {"law": law, "dim": dim, "order": order}
    constant = verify.prop_4_7(**instance, constant=0).exact("sharp_upper") * (1 + Fraction(1, 10**closeness))
    result = verify.prop_4_7(**instance, constant=constant, certificate=True)
    moment, norm = oracles.both_sides(oracles.law_moments(instance, 2 * order), result.claim("constant").witness)
    assert result.verdict == "refuted"
    assert moment < constant * norm
    assert verify.check(result.certificate)[0].verdict == "refuted"


def test_constants_that_are_known_in_closed_form():
    def sharp(law, dim, order):
        result = verify.prop_4_7(law=law, dim=dim, order=order)
        return result.exact("sharp_lower"), result.exact("sharp_upper")

    assert sharp("normal", 1, 4) == (105, 105)
    assert sharp("normal", 1000, 6) == (720, 720)
    assert sharp("uniform", 1, 3) == (Fraction(1, 7), Fraction(1, 7))
    lower, upper = sharp("exponential", 2, 2)
    assert (18 - upper) ** 2 < 4 * 61 < (18 - lower) ** 2
    lower, upper = sharp("exponential", 3, 2)
    assert (12 - upper) ** 2 < 16 * 6 < (12 - lower) ** 2


def test_a_constant_inside_the_enclosure_is_still_decided():
    """18 − 2√61, to 50 decimals from each side."""
    root = Fraction(math.isqrt(4 * 61 * 10**100), 10**50)
    for constant, verdict in ((18 - root, "refuted"), (18 - root - Fraction(1, 10**50), "proved")):
        result = verify.prop_4_7(law="exponential", dim=2, order=2, constant=constant, certificate=True)
        assert result.verdict == verify.check(result.certificate)[0].verdict == verdict


def test_the_papers_and_the_dimension_free_constant():
    result = verify.prop_4_7(law="uniform", dim=5, order=3)
    assert result.exact("paper_base") == Fraction(16, 23625)
    assert result.exact("paper_constant") == Fraction(16, 23625) ** 5
    assert result.exact("dimension_free_constant") == Fraction(4, 175)


def test_a_large_witness_is_given_by_orbits_and_breaks_the_bound():
    """At order 1 a tensor is a vector v, and E⟨v, X⟩² = Var·‖v‖² + (mean·Σv)²."""
    witness = verify.prop_4_7(law="normal(1,1)", dim=5000, order=1, constant=10**6).claim("constant").witness
    assert witness["orbits"] == [{"head": [], "tail_partition": [1], "value": "1"}]
    assert (witness["second_moment"], witness["norm_squared"]) == (str(5000 + 5000**2), "5000")


def test_both_sides_for_a_users_tensor(tmp_path):
    witness = verify.prop_4_7(law="beta(2,5)", dim=3, order=3, constant=1).claim("constant").witness
    (tmp_path / "t.json").write_text(json.dumps(witness))
    (tmp_path / "t.csv").write_text(
        "".join(f"{','.join(map(str, e['alpha']))},{e['value']}\n" for e in witness["entries"])
    )
    expected = oracles.both_sides(oracles.law_moments({"law": "beta(2,5)"}, 6), witness)
    for name in ("t.json", "t.csv"):
        result = verify.prop_4_7(law="beta(2,5)", tensor=tmp_path / name, header=False)
        assert (result.exact("second_moment"), result.exact("norm_squared")) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"order": 0}, "order: must be at least 1"),
        ({"dim": 10**6, "order": 50}, "symmetry block"),
        ({"dim": 30, "order": 30}, "symmetry block"),
        ({"tensor": [[2, 0, 1], [1, 0, 1]]}, "same positive sum"),
        ({"tensor": [[2, 0, 1], [2, 0, 1]]}, "repeats"),
        ({"tensor": [[2, 0, 1]], "dim": 3}, "has d=2"),
        ({"certificate": True}, "one instance"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.prop_4_7(**options)


def test_a_constant_too_long_to_write_out_is_still_proved():
    result = verify.prop_4_7(law="normal", dim=10**9, order=3, certificate=True)
    assert result.verdict == "proved"
    assert result.values["paper_constant"] == "(1/12)^1000000000"
    assert result.values["sharp_lower"] == "6"
    assert verify.check(result.certificate)[0].verdict == "proved"
