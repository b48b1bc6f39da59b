"""Well-formed certificates for claims that may be false. The checker accepts one only where an oracle agrees."""

import math
import random
from contextlib import nullcontext
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import numpy as np
import oracles
import pytest
from flint import fmpq_mat, nmod_mat
from test_certificates import accepts, altered, example

import verify
from verify import checker, inputs, maths
from verify.checker import flattenings, laws, limits, packing, second_moment
from verify.values import plain

PRIME = 1_000_003


def document(kind, instance, claim, evidence):
    return plain({"format": 1, "kind": kind, "instance": instance, "claim": claim, "evidence": evidence})


def text(rows):
    return [list(map(str, row)) for row in rows]


def identity(size):
    return [[int(i == j) for j in range(size)] for i in range(size)]


def plan(rows, degree, level=1, prime=PRIME):
    return {"route": "support_minors", "prime": prime, "level": level, "projection": identity(rows), "degree": degree}


@cache
def small_designs(dim, most):
    generator = random.Random(dim)
    entries = [-2, -1, 0, 0, 1, 1, 2, Fraction(1, 2)]
    return [[generator.choices(entries, k=dim) for _ in range(1 + trial % most)] for trial in range(6 * most)]


def identifying(rows, order, rank, evidence):
    return accepts(
        document("identify", {"rows": text(rows), "order": order, "rank": rank}, {"verdict": "proved"}, evidence)
    )


@pytest.mark.parametrize("dim", [1, 2, 3, 4])
def test_splits_are_accepted_exactly_with_the_complement_property(dim):
    evidence = {"route": "splits", "prime": PRIME}
    for rows in small_designs(dim, 9):
        assert identifying(rows, 2, 1, evidence) == oracles.complement_property(rows)
        assert not identifying(rows, 4, 2, evidence)


def test_directions_are_accepted_exactly_when_there_are_enough():
    for rows, order, rank in product(small_designs(2, 7), range(1, 7), (1, 2, 3)):
        assert identifying(rows, order, rank, {"route": "binary"}) == oracles.identifies(rows, order, rank)
    assert not identifying([[1, k, 0] for k in range(9)], 3, 1, {"route": "binary"})


def test_spanning_is_accepted_only_where_it_is_enough():
    minor = {"prime": 2, "rows": [0, 1, 2], "columns": [0, 1, 2]}
    spanning = {"coordinates": [0, 1, 2], "matrix": "monomials", "minor": minor, "relations": None}
    for order, rank in product(range(1, 6), (1, 2)):
        assert identifying(identity(3), order, rank, {"route": "span", "rank": spanning}) == (
            order == 1 or (rank == 1 and order % 2 == 1)
        )
        assert identifying(identity(3), order, rank, {"route": "full_rank", "rank": spanning}) == (order == 1)


@pytest.mark.parametrize("dim", [3, 4])
def test_support_minors_at_order_two_agree_with_the_complement_property(dim):
    for rows in small_designs(dim, 10):
        if len(rows) < 2 * dim - 2:
            continue
        assert identifying(rows, 2, 1, plan(dim, 3) | {"order": 2}) == oracles.complement_property(rows)
        assert not identifying(rows, 2, 1, plan(dim, 1, prime=2) | {"order": 2}) or oracles.complement_property(rows)


def test_support_minors_need_the_degree_order_and_rank_that_they_were_made_for():
    rows = verify.identify(dim=5, samples=9, order=2, rank=1, certificate=True).certificate["instance"]["rows"]
    assert [identifying(rows, 2, 1, plan(5, degree) | {"order": 2}) for degree in (1, 2, 3)] == [False, False, True]
    assert identifying(rows, 6, 1, plan(5, 3) | {"order": 2})
    assert not identifying(rows, 2, 2, plan(5, 2) | {"order": 2})
    many = verify.identify(dim=3, samples=12, order=4, rank=2, certificate=True).certificate["instance"]["rows"]
    assert [identifying(many[:n], 4, 2, plan(6, 6, level=2) | {"order": 4}) for n in (11, 12)] == [False, True]
    assert not identifying(many[:7], 4, 2, plan(5, 1) | {"order": 2, "projection": identity(3) * 2})


def test_only_generic_evidence_speaks_of_probability_one():
    names = [
        "a design of full rank",
        "rows that span",
        "support minors",
        "directions in the plane",
        "the complement property",
    ]
    assert ["probability one" in checker.check(example(name))[1] for name in names] == [True, True, True, False, True]
    assert ["Theorem 2.3" in checker.check(example(name))[1] for name in ("a full rank", "a hyperplane")] == [
        True,
        False,
    ]


def term(weight, *vector):
    return {"weight": str(weight), "vector": list(map(str, vector))}


@pytest.mark.parametrize(
    ("first", "second", "rank", "accepted"),
    [
        ([term(1, 1, 0)], [term(1, 0, 1)], 1, True),
        ([term(1, 1, 0)], [term(2, 0, 1)], 1, False),
        ([term(4, 1, 0)], [term(1, 2, 0)], 1, False),
        ([term(1, 1, 1), term(1, 1, -1)], [term(2, 1, 0), term(2, 0, 1)], 2, False),
        ([term(1, 1, 0), term(-1, 0, 1)], [], 2, True),
        ([term(1, 1, 0), term(-1, 0, 1)], [], 1, False),
        ([], [], 1, False),
    ],
)
def test_a_collision_needs_equal_labels_and_different_tensors(first, second, rank, accepted):
    instance = {"rows": text([[1, 1], [1, -1]]), "order": 2, "rank": rank}
    evidence = {"route": "collision", "first": first, "second": second}
    assert accepts(document("identify", instance, {"verdict": "refuted"}, evidence)) == accepted


@pytest.mark.parametrize(
    ("centre", "radius", "accepted"),
    [
        ("1.41", "0.0043", True),
        ("1.41", "0.0042", False),
        ("1.42", "0.0059", True),
        ("1.42", "0.0057", False),
        ("1.41", "-1", False),
        ("1.41", "1.409", False),
        ("0", "2", False),
    ],
)
def test_an_enclosure_must_reach_the_root(centre, radius, accepted):
    """With no rows and the probe 3, the equation is (3w)²/18 = 1, so w = √2 = 1.41421…"""
    box = {"centre": [term("1/18", Fraction(centre))], "free": [0], "radius": str(Fraction(radius))}
    instance = {"rows": [["0"]], "order": 2, "rank": 1}
    assert (
        accepts(document("identify", instance, {"verdict": "refuted"}, {"route": "enclosure", "probe": ["3"]} | box))
        == accepted
    )


def test_an_enclosure_has_at_most_2r_terms():
    assert not accepts(altered("an enclosed collision", ("instance", "rank"), 1))


def test_no_minor_and_no_relation_gives_a_wrong_rank():
    for rows in small_designs(3, 8)[::3]:
        valid = verify.kernel(rows, order=2, basis=True, certificate=True).certificate
        fewer = verify.kernel(rows[:-1] or [[0] * 3], order=2, basis=True, certificate=True).certificate
        assert accepts(fewer | {"instance": valid["instance"]}) == (fewer["claim"] == valid["claim"])
        for rank, form, start in product(range(7), ("monomials", "gram"), (0, 1)):
            minor = {"prime": PRIME, "rows": list(range(rank)), "columns": list(range(rank))}
            evidence = {"coordinates": [0, 1, 2][start:], "matrix": form, "minor": minor, "relations": None}
            claim = {"rank": rank, "kernel_dimension": 6 - rank}
            assert not accepts(
                document("kernel", valid["instance"], claim, evidence)
            ) or rank == oracles.measurement_rank(rows, 2)


def test_relations_are_not_needed_for_no_direction():
    relations = {"among": "rows", "denominator": "1", "numerators": []}
    assert accepts(altered("no direction", ("evidence", "relations"), relations))


def packings():
    generator = random.Random(0)
    for trial in range(150):
        dim, order = generator.choice([(4, 1), (5, 2), (6, 1), (6, 3), (7, 2), (7, 5), (8, 3), (8, 9)])
        rows = maths.packing.greedy_code(dim, dim - 1 - 2 * (trial % 2), generator.randint(4, 8), trial).tolist()
        if len(rows) < 4:
            continue
        rank = generator.randint(2, len(rows) // 2)
        if trial % 3 == 0:
            rows.append([-entry for entry in rows[trial % 4]])
        yield rows, order, rank


def test_only_the_least_distance_is_accepted():
    for rows, order, rank in packings():
        valid = verify.packing(rows, order=order, rank=rank, certificate=True).certificate
        powers = [[sum(a * b for a, b in zip(v, w)) ** order for w in rows] for v in rows]
        found = {}
        for first, second in combinations(combinations(range(len(rows)), rank), 2):
            x = dict.fromkeys(set(first) - set(second), 1) | dict.fromkeys(set(second) - set(first), -1)
            found.setdefault(sum(x[i] * x[j] * powers[i][j] for i in x for j in x), [first, second])
        # A factor of zero prunes nothing, and is valid evidence for any code.
        blind = {
            "rows": list(range(len(rows))),
            "scale": "1000000",
            "penalty": "0",
            "factor": [["0"] * (t + 1) for t in range(len(rows))],
        }
        for value, search in product(sorted(found)[:3], (valid["evidence"]["search"], blind)):
            claim = {"min_distance_squared_scaled": str(value), "subsets": found[value]}
            assert accepts(document("packing", valid["instance"], claim, {"search": search})) == (value == min(found))


@pytest.mark.parametrize("subsets", [[[0, 1], [0, 1]], [[0], [1]], [[0, 1], [2]], [[0, 0], [1, 1]]])
def test_subsets_must_differ_and_have_the_given_size(subsets):
    instance = {"rows": ["++", "++", "+-"], "order": 2, "rank": 2}
    assert not accepts(
        document("packing", instance, {"min_distance_squared_scaled": "0", "subsets": subsets}, {"search": None})
    )


@pytest.mark.parametrize(
    ("law", "dim", "order"),
    [("exponential", 2, 2), ("beta(2,5)", 4, 3), ("uniform(0,1)", 7, 4), ("normal(1,2)", 1, 3), ("laplace", 3, 1)],
)
def test_the_bounds_on_the_sharp_constant_cannot_be_moved(law, dim, order):
    valid = verify.prop_4_7(law=law, dim=dim, order=order, certificate=True).certificate
    lower, upper = (Fraction(valid["claim"][key]) for key in ("sharp_lower", "sharp_upper"))
    above, below = upper * (1 + Fraction(1, 10**20)), lower * (1 - Fraction(1, 10**20))

    def claiming(**changes):
        return accepts(valid | {"claim": valid["claim"] | plain(changes)})

    assert [claiming(sharp_lower=above), claiming(sharp_upper=below)] == [False, False]
    assert [claiming(constant=c) for c in (lower, above)] == [True, False]
    assert [claiming(constant=c, verdict="refuted") for c in (upper, above)] == [False, True]


@pytest.mark.parametrize("law", ["uniform(-1,1)", "exponential(1)", "normal(0,3/2)", "gamma(1/9,2)"])
def test_the_checker_computes_the_papers_constant(law):
    expected = verify.prop_4_7(law=law, dim=3, order=2).values["paper_constant"]
    assert (
        str(second_moment.paper_constant(second_moment.hankel_determinants(laws.moments(law, 4)[0], 2), 3)) == expected
    )


@pytest.mark.parametrize(
    "law",
    [
        "normal(0,0)",
        "laplace(0,0)",
        "logistic(0,0)",
        "uniform(1,1)",
        "exponential(0)",
        "gamma(0,1)",
        "gamma(1,0)",
        "beta(0,1)",
        "beta(1,0)",
        "triangular(1,1,1)",
        "triangular(0,2,1)",
        "triangular(1,0,2)",
        "normal(0)",
        "normal(0,1",
        "cauchy(0,1)",
        ["2", "0", "1"],
        ["1", "0"],
    ],
)
def test_a_law_without_a_density_is_rejected(law):
    with pytest.raises(checker.RejectedError):
        laws.moments(law, 2)


@pytest.mark.parametrize(
    "law",
    [
        "normal(1/3,1/2)",
        "laplace(2,1/3)",
        "logistic(1,1/2)",
        "uniform(1,2)",
        "exponential(1/2)",
        "gamma(1/2,1/3)",
        "beta(1/2,1/3)",
        "triangular(0,1,1)",
        "triangular(0,0,1)",
    ],
)
def test_both_implementations_agree_on_the_moments(law):
    assert laws.moments(law, 7)[0] == inputs.read_law(law).moments(7)


def test_moments_of_no_density_are_rejected():
    claim = {"hankel": ["1", "0"], "norms_squared": ["1", "0"], "monic": [["1"], ["-1", "1"]]}
    assert not accepts(document("polys", {"moments": ["1", "1", "1"], "degree": 1}, claim, {}))
    with pytest.raises(checker.RejectedError):
        second_moment.hankel_determinants(laws.moments(["1", "2", "1"], 2)[0], 1)


def test_polynomials_must_be_monic_and_orthogonal_to_every_lower_power():
    def claiming(*monic, norms):
        hankel = [math.prod(norms[: n + 1]) for n in range(len(norms))]
        claim = {"monic": text(monic), "norms_squared": text([norms])[0], "hankel": text([hankel])[0]}
        return accepts(document("polys", {"law": "normal(0,1)", "degree": len(norms) - 1}, claim, {}))

    assert claiming([1], norms=[1])
    assert claiming([1], [0, 1], [-1, 0, 1], norms=[1, 1, 2])
    assert not claiming([1], [0, 2], norms=[1, 2])
    assert not claiming([1], [1, 1], norms=[1, 1])
    assert not claiming([1], [0, 1], [-1, 1, 1], norms=[1, 1, 2])


def recovering(rows, terms, order=2, **given):
    """Each of `given` is a verdict with its evidence."""
    instance = {"rows": text(rows), "order": order}
    instance["labels"] = [
        str(sum(Fraction(t["weight"]) * sum(Fraction(a) * b for a, b in zip(t["vector"], x)) ** order for t in terms))
        for x in rows
    ]
    found = {name: given.get(name, ("undecided", None)) for name in ("minimal", "unique", "isolated")}
    claim = {"terms": terms} | {name: verdict for name, (verdict, _) in found.items()}
    return accepts(document("recover", instance, claim, {name: evidence for name, (_, evidence) in found.items()}))


ROWS = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, Fraction(1, 2)], [1, 2, 5], [7, -3, 11]]
ONE, SPLIT, TWO = [term("2/3", 1, 2, 3)], [term("1/3", 1, 2, 3)] * 2, [term(1, 1, 2, 3), term("-1/5", 0, 1, 1)]
TRIVIAL, LINEAR = ("proved", {"route": "trivial"}), ("proved", {"route": "linear", "prime": PRIME})


def test_minimal_is_accepted_only_for_the_least_width():
    assert [recovering(ROWS, terms, minimal=TRIVIAL) for terms in ([], ONE, [term(0, 1, 1, 1)], SPLIT)] == [
        True,
        True,
        False,
        False,
    ]
    by_minors = [recovering(ROWS, terms, minimal=("proved", plan(3, 3))) for terms in ([], ONE, SPLIT, TWO)]
    assert by_minors == [False, True, False, True]
    assert not recovering(ROWS[:3], TWO, minimal=("proved", plan(3, 4)))
    assert not recovering(ROWS, TWO, minimal=("refuted", plan(3, 3)))
    assert not recovering(ROWS, TWO, minimal=("proved", None))


def test_unique_is_accepted_only_without_a_rival():
    assert [recovering(ROWS, terms, unique=TRIVIAL) for terms in ([], ONE)] == [True, False]
    assert [recovering(ROWS[:n], TWO, unique=LINEAR) for n in (5, 6)] == [False, True]
    assert [recovering(ROWS[:n], ONE, unique=("proved", plan(3, 4))) for n in (3, 4)] == [False, True]
    assert not recovering(ROWS[:5], TWO, unique=("proved", plan(3, 4)))
    for other, n, accepted in (
        ([term("2/3", 1, 2, -3)], 3, True),
        ([term("2/3", 1, 2, -3)], 4, False),
        ([term("1/6", 2, 4, 6)], 3, False),
        ([term("1/3", 1, 2, -3)] * 2, 3, False),
    ):
        assert recovering(ROWS[:n], ONE, unique=("refuted", {"route": "network", "other_terms": other})) == accepted


def test_an_enclosure_refutes_minimal_or_unique_only_if_it_is_narrower_or_different():
    box = {"route": "enclosure", "centre": [term(1, "1414/1000")], "free": [0], "radius": "1/100"}
    assert recovering([[1]], [term(1, 1)] * 2, minimal=("refuted", box))
    assert not recovering([[1]], [term(2, 1)], minimal=("refuted", box))
    assert not recovering([[1]], [term(1, 1), term(2, 1)], minimal=("refuted", box))
    rival = box | {"centre": [term(1, 1, "1414/1000")], "free": [0, 1], "probe": ["0", "1"], "value": "2"}
    assert recovering([[1, 0]], [term(1, 1, 1)], unique=("refuted", rival))
    assert not recovering(
        [[1, 0]], [term(1, 1, 1)], unique=("refuted", rival | {"centre": [term(1, 1, 1)], "value": "1"})
    )
    assert not recovering(
        [[1, 0]], [term(1, 1, 1)], unique=("refuted", rival | {"centre": rival["centre"] + [term(0, 0, 0)]})
    )
    assert not recovering([[1, 0]], [term(2, 1, 1)], unique=("refuted", rival))


def nearly(rows, terms, shift="0", tolerance="1/1000", order=3, claim=(), evidence=()):
    """The network's own labels, the first moved by the share `shift` of the largest; and all rows as independent."""
    outputs = [
        sum(Fraction(t["weight"]) * sum(Fraction(a) * b for a, b in zip(t["vector"], x)) ** order for t in terms)
        for x in rows
    ]
    outputs[0] += Fraction(shift) * max(map(abs, outputs))
    generator = random.Random(0)
    probes = [[generator.randrange(PRIME) for _ in rows[0]] for _ in rows]
    independent = {"prime": PRIME, "rows": list(range(len(rows))), "probes": probes}
    return accepts(
        document(
            "recover",
            {"rows": text(rows), "labels": list(map(str, outputs)), "order": order},
            {"terms": terms, "tolerance": tolerance, "minimal": "undecided", "unique": "undecided"} | dict(claim),
            {"minimal": None, "unique": None, "independent": independent} | dict(evidence),
        )
    )


SEVEN = [*ROWS, [2, -1, 3]]


def test_a_fit_within_a_tolerance_is_accepted_only_within_it():
    assert [nearly(ROWS, ONE, shift) for shift in ("1/1000", "-1/1000", "1/999", "-1/999")] == [True] * 2 + [False] * 2
    assert [nearly(ROWS, ONE, tolerance=t) for t in ("0", "-1/2", "1", "999/1000")] == [False, False, False, True]
    assert not nearly(ROWS, ONE, evidence={"independent": None})
    assert not nearly(ROWS, ONE, tolerance=None)


def test_a_fit_within_a_tolerance_needs_more_independent_rows_than_parameters():
    assert [nearly(ROWS[:n], ONE) for n in (3, 4)] == [False, True]
    assert [nearly(SEVEN[:n], TWO) for n in (6, 7)] == [False, True]
    assert [nearly(ROWS[:n], TWO, order=2) for n in (5, 6)] == [False, True]
    # Quadratic forms have 5 dimensions on a cone, however many of its points are listed.
    cone = [[m * m - 1, 2 * m, m * m + 1] for m in range(12)]
    assert [nearly(cone, terms, order=2) for terms in (ONE, TWO)] == [True, False]


def test_a_fit_within_a_tolerance_is_never_unique_and_is_minimal_only_at_width_one():
    for terms, name, (verdict, evidence), accepted in (
        (ONE, "minimal", TRIVIAL, True),
        (TWO, "minimal", TRIVIAL, False),
        (TWO, "minimal", ("proved", plan(3, 3)), False),
        (TWO, "unique", LINEAR, False),
    ):
        assert nearly(ROWS, terms, order=2, claim={name: verdict}, evidence={name: evidence}) == accepted
    assert not nearly(ROWS, ONE, claim={"isolated": "proved"}, evidence={"isolated": {"route": "unique"}})


def by_jacobian(rows):
    return "proved", {"route": "jacobian", "prime": PRIME, "rows": list(range(len(rows)))}


def test_isolated_is_accepted_only_with_a_jacobian_of_the_greatest_rank():
    for rows, terms, order, accepted in (
        (ROWS[:5], TWO, 2, True),
        (ROWS[:4], TWO, 2, False),
        (SEVEN, TWO, 3, True),
        (ROWS[:5], TWO, 3, False),
        # Parallel terms, or a zero one, span less than the networks near them do.
        (ROWS[:5], SPLIT, 3, False),
        (SEVEN, [*ONE, term(0, 0, 1, 1)], 3, False),
        (SEVEN, [*ONE, term(1, 0, 0, 0)], 3, False),
        ([[1, k, 0] for k in range(9)], ONE, 3, False),
    ):
        assert recovering(rows, terms, order, isolated=by_jacobian(rows)) == accepted
    assert [recovering(ROWS, terms, isolated=TRIVIAL) for terms in ([], ONE)] == [True, False]
    follows = ("proved", {"route": "unique"})
    assert recovering(ROWS, TWO, unique=LINEAR, isolated=follows)
    assert not recovering(ROWS, TWO, isolated=follows)


def test_isolated_is_refuted_only_by_a_normal_to_every_row():
    def refuting(terms, *normal):
        return recovering(ROWS[:2], terms, isolated=("refuted", {"route": "normal", "normal": list(map(str, normal))}))

    assert [refuting(ONE, *normal) for normal in ((0, 0, 1), (0, 0, 0), (0, 1, 1))] == [True, False, False]
    assert not refuting([], 0, 0, 1)
    assert not refuting([term(0, 1, 2, 3)], 0, 0, 1)


def test_the_sentence_says_which_way_a_claim_went():
    assert "holds for every symmetric tensor T, where c is C^d" in checker.check(example("the paper's constant"))[1]
    assert "fails for some symmetric tensor T, where c is 3." in checker.check(example("a false constant"))[1]
    sentence = checker.check(example("a network with a rival"))[1]
    assert (
        "No real tensor of rank below 1 fits. It is false that no other real tensor of rank at most 1 fits." in sentence
    )


def test_the_smallest_and_some_large_instances_are_accepted():
    assert recovering(ROWS, ONE, order=1)
    for result in (
        verify.packing([[1], [-1]], order=1, rank=1, certificate=True),
        verify.packing([[1, 1], [-1, -1], [1, -1], [-1, 1]], order=3, rank=3, certificate=True),
        verify.kernel([[1, 2, 3], [4, 5, 7]], order=200, certificate=True),
        verify.kernel([[1, k, 0, 0, 0, 0] for k in range(5)], order=3, certificate=True),
    ):
        assert accepts(result.certificate)


def test_an_enclosure_of_three_terms_is_no_collision_at_rank_one():
    box = {"route": "enclosure", "probe": ["1"], "free": [0], "radius": "1/10"}
    instance = {"rows": [["0"]], "order": 2, "rank": 1}
    found = [
        accepts(
            document("identify", instance, {"verdict": "refuted"}, box | {"centre": [term(1, 1)] + [term(0, 0)] * n})
        )
        for n in (1, 2)
    ]
    assert found == [True, False]
    assert not recovering([[1, 0]], [term(1, 1, 1)], unique=("refuted", {"route": "enclosure"}))


def test_a_relation_names_only_lines_of_the_minor():
    assert not accepts(altered("relations of columns", ("evidence", "relations", "numerators", 0), [[5, "1"]]))


@pytest.mark.parametrize(
    ("matrix", "triangle", "accepted"),
    [
        ([[2, 3], [3, 4]], [[1], [0, 1]], False),
        ([[1, 0], [0, 1]], [[1], [0, 1]], True),
        ([[1, 1], [1, 1]], [[1], [0, 1]], True),
        ([[2, 1], [1, -1]], [[1], [1, 1]], False),
    ],
)
def test_dominance_is_tested_exactly(matrix, triangle, accepted):
    with nullcontext() if accepted else pytest.raises(checker.RejectedError):
        second_moment.require_semidefinite(fmpq_mat(matrix), triangle)


def test_the_largest_entry_rules_out_what_the_corrected_41_does():
    """Here D = 36 and every other entry is at most 4 in size, so the bound is 96, 96 and 64 at k = 2, 3 and 4."""
    gram = packing.Gram(["++++++", "++++--", "++--++", "--++++"], 2)
    assert [packing.first_open_size(gram, 64, most) for most in (4, 5)] == [None, 5]
    gram = packing.Gram(["+++++++", "+++++--", "+++--++"], 2)
    assert [packing.first_open_size(gram, claimed, 3) for claimed in (24, 25, 80)] == [None, 3, 3]


@pytest.mark.parametrize("seed", range(40))
def test_a_replay_finds_every_smaller_value_whatever_the_factor(seed):
    """The factor may be good, scaled up or coarsely rounded: the checker measures what it is worth."""
    generator = np.random.default_rng(seed)
    rows = maths.packing.greedy_code(9, 5, 7, seed)
    order = 1 + seed % 3
    scale = [1, 3, 40, 10**4, 10**9][seed % 5]
    penalty = [0, 2][seed % 2]
    powers = (rows.astype(int) @ rows.T) ** order
    gram = packing.Gram(["".join("+" if s > 0 else "-" for s in row) for row in rows], order)
    form = scale * (powers / 9**order + penalty + 1e-9 * np.identity(7))
    lower = np.linalg.cholesky(form[::-1, ::-1])[::-1, ::-1].T * generator.choice([0.6, 1, 1, 1.4])
    search = {"rows": list(range(7)), "scale": str(scale), "penalty": str(penalty * scale)}
    search["factor"] = [[str(round(entry)) for entry in row[: t + 1]] for t, row in enumerate(lower)]
    for least, most in ((2, 2), (2, 3), (3, 3)):
        balanced = (np.array(x) for x in product((-1, 0, 1), repeat=7) if least <= x.count(1) == x.count(-1) <= most)
        smallest = min(int(x @ powers @ x) for x in balanced)
        packing.replay(gram, smallest, least, most, search)
        with pytest.raises(checker.RejectedError, match="smaller distance"):
            packing.replay(gram, smallest + 1, least, most, search)


def test_a_replay_steps_only_over_values_that_cannot_occur():
    """All other entries are 4 and D = 36, so every x with k = 2 has the value 128."""
    gram = packing.Gram(["++++++", "++++--", "++--++", "--++++"], 2)
    lower = np.linalg.cholesky(10**8 * (np.identity(4) * 8 + 1) / 9)[::-1, ::-1].T
    factor = [[str(round(entry)) for entry in row[: t + 1]] for t, row in enumerate(lower)]
    search = {"rows": [0, 1, 2, 3], "scale": str(10**8), "penalty": "0", "factor": factor}
    packing.replay(gram, 128, 2, 2, search)
    for changes, claimed in (({}, 129), ({"scale": "0"}, 128)):
        with pytest.raises(checker.RejectedError):
            packing.replay(gram, claimed, 2, 2, search | changes)


def test_a_replay_measures_the_factor_that_it_enumerates_with():
    """K = 4·I, so k = 2 gives 16. The factor 100·I is too large, but would look right with ones above its diagonal."""
    gram = packing.Gram(["++++", "++--", "+-+-", "+--+"], 1)
    factor = [["0"] * t + ["100"] for t in range(4)]
    search = {"rows": [0, 1, 2, 3], "scale": "9900", "penalty": "100", "factor": factor}
    packing.replay(gram, 16, 2, 2, search)
    with pytest.raises(checker.RejectedError, match="smaller distance"):
        packing.replay(gram, 17, 2, 2, search)


def test_too_large_a_factor_is_allowed_for_at_the_largest_size():
    """Only x = ±(1, 1, −1, −1, 1, −1) has the value 0, and the way to it leads through a costly x with k = 2."""
    rows = np.array([signs for signs in product((1, -1), repeat=6) if np.dot(signs, (1, 1, -1, -1, 1, -1)) == 0]).T
    gram = packing.Gram(["".join("+" if s > 0 else "-" for s in row) for row in rows], 1)
    form = 10**8 * (rows @ rows.T / gram.diagonal + 10 * np.identity(6))
    lower = np.linalg.cholesky(form[::-1, ::-1])[::-1, ::-1].T
    factor = [[str(round(entry)) for entry in row[: t + 1]] for t, row in enumerate(lower)]
    search = {"rows": list(range(6)), "scale": str(10**8), "penalty": "0", "factor": factor}
    packing.replay(gram, 1, 2, 2, search)
    with pytest.raises(checker.RejectedError, match="smaller distance"):
        packing.replay(gram, 1, 2, 3, search)


def test_a_replay_works_past_the_range_of_floats():
    """K = 4^600·I, so k = 2 gives 4^601, and so does the factor's sum of squares at the scale 4^600."""
    gram = packing.Gram(["++++", "++--", "+-+-", "+--+"], 600)
    factor = [["0"] * t + [str(2**600)] for t in range(4)]
    search = {"rows": [0, 1, 2, 3], "scale": str(4**600), "penalty": "0", "factor": factor}
    packing.replay(gram, 4**601, 2, 2, search)
    with pytest.raises(checker.RejectedError, match="smaller distance"):
        packing.replay(gram, 4**601 + 1, 2, 2, search)


def test_parts_separate_by_their_rank_and_not_by_their_number():
    parts = [nmod_mat([row], PRIME) for row in ([1, 2], [2, 4], [0, 1], [1, 1])]
    assert flattenings.separating(parts, PRIME) == 3


def test_a_good_factor_prunes_and_a_replay_is_bounded(monkeypatch):
    valid = verify.packing(maths.packing.greedy_code(16, 8, 30, 0), order=2, rank=5, certificate=True).certificate
    monkeypatch.setattr(limits, "PACKING_STEPS", 200_000)
    assert accepts(valid)
    valid["evidence"]["search"]["factor"] = [["0"] * (t + 1) for t in range(30)]
    with pytest.raises(checker.RejectedError, match="too long"):
        checker.check(valid)


def test_edges_of_what_is_well_formed():
    assert not accepts(example("a full rank") | {"format": 2})
    assert not accepts(
        altered("no direction", ("instance", "rows"), [[]]) | {"claim": {"rank": 0, "kernel_dimension": 0}}
    )
    assert identifying(identity(3), 1, 1, plan(3, 1) | {"order": 1})
    assert identifying([[1, 0], [0, 1]], 1, 10**6, {"route": "binary"})
    assert [accepts(altered("support minors", ("evidence", "degree"), degree)) for degree in (6, 7)] == [True, False]
