"""The checker's bounds and counts, each against a second route. Too tight a bound would accept a false claim."""

import math
from fractions import Fraction
from itertools import product

import mpmath as mp
import oracles
import pytest
from flint import arb, ctx, fmpq, fmpz_mat
from sympy.utilities.iterables import partitions
from test_every_dimension import example

import verify
from verify import checker
from verify.checker import designs, every_dimension, laws, moment_box, parameters, polys
from verify.checker.fields import RejectedError
from verify.checker.networks import read_network

PRIME = 2**31 - 1
BOXES = [("uniform(-1,2)", 3, fmpq(1, 2000)), ("normal(1/3,2)", 4, fmpq(1, 5000)), ("beta(2,3)", 2, fmpq(1, 3000))]


def box_of(law, order, tolerance):
    m = laws.moments(law, 2 * order)[0]
    monic = moment_box.monic_polynomials(m, order + 1)
    return m, monic, moment_box.enclose(m, monic, moment_box.relative_radii(m, tolerance))


def floats(matrix):
    return mp.matrix([[float(entry) for entry in row] for row in matrix.tolist()])


def close(ball, expected):
    return float(ball) == pytest.approx(float(expected), rel=1e-9, abs=1e-14)


@pytest.mark.parametrize(("law", "order", "tolerance"), BOXES)
def test_the_radii_are_those_of_the_comparison_matrix(law, order, tolerance):
    """The worst list acts as diag(h) − |E| = L·D·Lᵀ: the norms move by h − D, and the polynomials by L⁻¹ − I."""
    _, monic, box = box_of(law, order, tolerance)
    factor = mp.cholesky(mp.diag([float(norm) for norm in box.norms]) - floats(box.errors))
    roots = [factor[n, n] for n in range(order + 1)]
    moves = (mp.diag(roots) * factor**-1 - mp.eye(order + 1)) * floats(monic).apply(abs)
    for n, root in enumerate(roots):
        assert close(box.norm_radii[n], float(box.norms[n]) - root**2)
        assert all(close(box.monic_radii[n, k], moves[n, k]) for k in range(order + 1))


def test_a_box_that_touches_a_singular_list_is_rejected():
    m = [fmpq(1), fmpq(0), fmpq(1)]
    with pytest.raises(RejectedError, match="D_1"):
        moment_box.enclose(m, moment_box.monic_polynomials(m, 2), [fmpq(0), fmpq(0), fmpq(1)])


@pytest.mark.parametrize("dim", [1, 2, 50])
@pytest.mark.parametrize(("law", "order", "tolerance"), BOXES)
def test_the_stretch_is_that_of_the_proof(law, order, tolerance, dim):
    _, _, box = box_of(law, order, tolerance)
    scale = mp.diag([float(norm) ** -0.5 for norm in box.norms])
    errors = scale * floats(box.errors) * scale
    v = mp.norm(errors[0, 1:])
    kappa = v**2 + mp.mnorm(errors[1:, 1:], mp.inf)
    k = min(dim, order)
    a = v * mp.sqrt(k * dim)
    sigma = mp.exp(a) * mp.gammainc(k + 1, a, regularized=True)
    least, largest = moment_box.stretch(box, dim)
    assert kappa < 1
    assert close(least, (1 - kappa) ** k / sigma**2)
    assert close(largest, (1 + kappa) ** k * sigma**2)


@pytest.mark.parametrize(("law", "order", "tolerance"), [*BOXES, ("laplace(0,1)", 4, fmpq(1, 1000))])
def test_the_least_dimension_free_constant_is_a_minimum_over_partitions(law, order, tolerance):
    _, _, box = box_of(law, order, tolerance)
    parts = [float(box.norms[p] - box.norm_radii[p]) / math.factorial(p) for p in range(order + 1)]
    least = min(math.prod(parts[p] ** times for p, times in partition.items()) for partition in partitions(order))
    assert close(moment_box.least_dimension_free(box), math.factorial(order) * least)


@pytest.mark.parametrize("tolerance", ["0", "1", "3/2", "-1/2"])
def test_a_tolerance_is_strictly_between_zero_and_one(tolerance):
    with pytest.raises(RejectedError, match="between 0 and 1"):
        moment_box.split_tolerance({"moments": [], "tolerance": tolerance})


@pytest.mark.parametrize("narrow", [1, 2])
def test_the_narrowest_side_of_a_box_sets_the_precision(narrow):
    radii = ["0", "1/10", "1/10"]
    radii[narrow] = f"1/{10**150}"
    with ctx.workprec(1000):
        centre = ["1", *(f"{(arb.pi() ** n / (n + 1) * 10**200).floor().unique_fmpz()}/{10**200}" for n in (1, 2))]
    assert moment_box.around_law("uniform(0,pi)", {"centre": centre, "radii": radii}, 2)[2] > 500


@pytest.mark.parametrize(
    ("dim", "order", "width"), [(3, 4, 5), (4, 4, 9), (5, 4, 14), (5, 3, 7), *product((2, 3, 4), (2, 3, 4), (1, 3, 10))]
)
def test_the_parameter_count_is_the_rank_of_the_jacobian_at_a_general_network(dim, order, width):
    alphas = oracles.alphas(dim, order)
    rows = []
    for j in range(width):
        v = [pow(7 + j * dim + k, 17, 1009) for k in range(dim)]
        rows += [[alpha[k] * oracles.monomial(v, alpha) // v[k] for alpha in alphas] for k in range(dim)]
    assert parameters.parameter_count(dim, order, width) == fmpz_mat([[*map(int, row)] for row in rows]).rank()


def test_the_jacobian_is_that_of_the_order():
    """On the cone xy = z·(x + y) the five parameters of x² + y² have the rank 4. Its fourth powers have the rank 6."""
    cone = [[a * (a + b), b * (a + b), a * b] for a, b in [(1, 2), (1, 3), (2, 3), (1, 5), (3, 4), (2, 7), (5, 3)]]
    network = read_network([{"weight": "1", "vector": [*vector]} for vector in ("100", "010")], 3, 2)
    evidence = {"prime": PRIME, "rows": list(range(7))}
    with pytest.raises(RejectedError, match="rank 4, and needs 5"):
        parameters.require_full_jacobian(evidence, cone, network, 2)
    parameters.require_full_jacobian(evidence, [*cone[1:], [1, 1, 1]], network, 2)


def test_a_spread_of_one_is_rejected():
    m = [fmpq(1), fmpq(0), fmpq(1)]
    with pytest.raises(RejectedError, match="within the spread"):
        every_dimension.require_spread(m, [*map(arb, m)], fmpq(1))


def test_the_spread_covers_the_lowest_and_the_highest_list():
    """The variance of (1, 1 ± 1/10, 4 ± 4/10) moves by up to 61/100, from 3."""

    def read(spread):
        centre = {"moments": ["1", "1", "4"], "spread": spread, "bits": 60}
        return every_dimension.read_law(["1", "1", "4"], 1, fmpq(1, 10), centre)

    assert read("611/3000")[2] == fmpq(611, 3000)
    with pytest.raises(RejectedError, match="within the spread"):
        read("609/3000")


def test_the_upper_bound_allows_for_the_spread():
    document = example("rounded")
    lowered = document["claim"] | {"sharp_upper": document["claim"]["sharp_lower"]}
    spread = Fraction(document["evidence"]["centre"]["spread"])
    lowered["sharp_upper"] = str(Fraction(lowered["sharp_upper"]) * (1 + spread) ** 3)
    with pytest.raises(RejectedError, match="upper bound is not shown"):
        checker.check(document | {"claim": lowered})


def test_a_constant_at_the_upper_bound_is_not_refuted():
    document = verify.prop_4_7(law="normal", dim="all", order=2, constant=3, certificate=True).certificate
    assert "fails for some d and some symmetric tensor T, where c is 3." in checker.check(document).sentence
    assert "holds for every d and every" in checker.check(example("symmetric")).sentence
    with pytest.raises(RejectedError, match="does not follow"):
        checker.check(document | {"claim": document["claim"] | {"constant": "2"}})


@pytest.mark.parametrize(("law", "order"), [("triangular(-2,1,1)", 4), ("triangular(-2,1,1)", 1), ("exponential", 2)])
def test_a_certificate_for_every_dimension_is_accepted(law, order):
    document = verify.prop_4_7(law=law, dim="all", order=order, certificate=True).certificate
    assert checker.check(document).verdict == "proved"


def test_the_first_odd_moment_frees_its_degree():
    """With m_1 ≠ 0 a linear term is free at order 2, which lowers the ratio of x² from 20 to 4."""
    m = laws.moments("exponential(1)", 4)[0]
    witness = [{"alpha": [2], "value": "1"}, {"alpha": [1], "value": "-4"}]
    assert every_dimension.upper_by_witness(m, 2, 1, witness) == 4
    blocks = {"first_odd": 1, "lower": "1", "congruences": [[["1"]], [["1"]]]}
    with pytest.raises(RejectedError, match="size of its block"):
        every_dimension.lower_by_blocks(m, m, 2, blocks)


def test_no_degree_is_free_by_an_odd_moment_above_the_order():
    document = verify.prop_4_7(law="triangular(-2,1,1)", dim="all", order=2, certificate=True).certificate
    evidence = document["evidence"] | {"witness": [{"alpha": [a], "value": "1"} for a in (2, 1)]}
    with pytest.raises(RejectedError, match="not free"):
        checker.check(document | {"evidence": evidence})


def test_a_fourth_moment_is_not_taken_for_an_odd_one():
    document = verify.prop_4_7(law="normal", dim="all", order=6, certificate=True).certificate
    evidence = document["evidence"] | {"witness": [{"alpha": [a], "value": "1"} for a in (6, 1)]}
    with pytest.raises(RejectedError, match="not free"):
        checker.check(document | {"evidence": evidence})


def test_a_root_below_the_largest_is_positive():
    assert laws.moments("triangular(-sqrt(8),sqrt(2),sqrt(2))", 2)[0] == [1, 0, 1]


@pytest.mark.parametrize(("low", "high"), [("-inf", "1"), ("-1", "inf"), ("1000", "inf"), ("-1001", "-1000")])
def test_the_mean_of_a_truncated_normal_law(low, high):
    with mp.workdps(40):
        a, b = mp.mpf(low), mp.mpf(high)
        mass = mp.ncdf(-a) - mp.ncdf(-b) if a > 0 else mp.ncdf(b) - mp.ncdf(a)
        mean = (mp.npdf(a) - mp.npdf(b)) / mass
    assert close(laws.moment_balls(f"truncnormal(0,1,{low},{high})", 2, 50)[0][1], mean)


def test_a_box_may_reach_zero():
    box = {"centre": ["1", "1/2", "1/3"], "radii": ["0", "1/2", "1/3"]}
    assert moment_box.around_law("uniform(0,1)", box, 2)[1] == [0, fmpq(1, 2), fmpq(1, 3)]


def test_a_recurrence_stops_at_a_norm_of_zero():
    with pytest.raises(RejectedError, match="h_2 is not shown to be positive"):
        polys.recurrence([arb(moment) for moment in (1, 0, 1, 0, 1)])


def test_a_decimal_is_a_string():
    with pytest.raises(RejectedError, match="in a string"):
        polys.decimal(1.5)


def test_the_degree_may_be_zero_for_an_irrational_law():
    assert checker.check(verify.polys(law="halfnormal", degree=0, certificate=True).certificate).verdict == "proved"


def test_a_box_around_singular_moments_is_rejected():
    document = verify.prop_4_7(moments=[1, 0, 1, 0, 1], dim=2, order=2, constant=0, certificate=True).certificate
    instance = document["instance"] | {"tolerance": "1/1000"}
    written = {"as_written": {key: document["claim"][key] for key in ("sharp_lower", "sharp_upper")}}
    with pytest.raises(RejectedError, match="no density"):
        checker.check(document | {"instance": instance, "evidence": document["evidence"] | written})


def test_rows_without_entries():
    assert designs.monomials((), 2) == []
    with pytest.raises(RejectedError, match="empty"):
        designs.read_shape([[]])


def for_every_dimension(law, constant, blocks):
    """A certificate that the best constant of order 2 is this one."""
    return {
        "format": 1,
        "kind": "every_dimension",
        "instance": {"law": law, "order": 2},
        "claim": {"constant": constant, "verdict": "proved", "sharp_lower": constant, "sharp_upper": constant},
        "evidence": {"centre": None, "blocks": blocks | {"lower": constant}, "witness": None},
    }


def test_a_block_is_checked_after_one_without_a_congruence():
    """For the Laplace law x² has the ratio 20, and xy only 8."""
    blocks = {"first_odd": 3, "congruences": [None, None]}
    assert checker.check(for_every_dimension("laplace(0,1)", "8", blocks)).verdict == "proved"
    with pytest.raises(RejectedError, match="too low a floor"):
        checker.check(for_every_dimension("laplace(0,1)", "20", blocks))


def test_the_first_odd_moment_is_at_most_one_past_the_order():
    with pytest.raises(RejectedError, match="count from 1 to 3"):
        checker.check(for_every_dimension("laplace(0,1)", "8", {"first_odd": 4, "congruences": [None, None]}))


def test_listed_moments_are_their_own_centre_with_no_spread():
    listed = ["1", "0", "1"]
    centre = {"moments": listed, "spread": "0", "bits": 60}
    assert every_dimension.read_law(listed, 1, None, centre)[:3] == ([1, 0, 1], [1, 0, 1], 0)
    with pytest.raises(RejectedError, match="list of 3 entries"):
        every_dimension.read_law([*listed, "0"], 1, None, centre)


def test_a_recurrence_may_have_the_degree_zero():
    document = verify.polys(law="normal", degree=0, certificate=True).certificate
    claim = {"recurrence_a": [], "norms_squared": ["1"]}
    assert checker.check(document | {"claim": claim}).verdict == "proved"


def test_a_decimal_that_is_a_whole_unit_off_is_rejected():
    document = verify.polys(law="halfnormal", degree=0, certificate=True).certificate
    with pytest.raises(RejectedError, match="right to its last digit"):
        checker.check(document | {"claim": document["claim"] | {"hankel": ["2e+0"]}})


def test_the_checker_has_bits_to_spare_at_a_high_degree():
    """Here the prover's precision is only just enough."""
    document = verify.polys(law="uniform(-pi,pi)", degree=400, certificate=True).certificate
    assert checker.check(document).verdict == "proved"
