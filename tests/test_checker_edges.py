"""The checker on small certificates written out here, true or forged, each at an edge of what it must accept."""

import json
import math
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import oracles
import pytest

from verify import checker
from verify.checker import cli, designs, limits, packing, tables
from verify.checker.fields import RejectedError, brief
from verify.maths.packing import signs

PRIME = 2**31 - 1


def strings(values):
    return [strings(value) if isinstance(value, list | tuple) else str(value) for value in values]


def certificate(kind, instance, claim, evidence):
    return {"format": 1, "kind": kind, "instance": instance, "claim": claim, "evidence": evidence}


def assert_rejected(document, reason):
    with pytest.raises(RejectedError, match=reason):
        checker.check(document)


def changed(document, part, **fields):
    return document | {part: document[part] | fields}


# Kind `recover`

X_SQUARED_Y = [(1, [1, 1]), (-1, [1, -1]), (-2, [0, 1])]  # 6·x²y, of rank 3
XYZ = [(a * b, [1, a, b]) for a, b in product((1, -1), repeat=2)]  # 24·xyz, of rank 4
REAL_PAIR = [(1, [1, 1]), (1, [1, -1]), (-1, [1, 0])]  # x³ + 6·xy², the mean of (x ± √2·y)³
ROOTS_OF_TWO = {"polynomial": ["-2", "0"], "sums": ["1", "0"], "separators": ["-2", "0", "2"]}


def written(network):
    return [{"weight": str(weight), "vector": strings(vector)} for weight, vector in network]


def fit(network, order, rows=None):
    """The network on these rows, or else on rows that determine its tensor."""
    rows = rows or oracles.alphas(len(network[0][1]), order)
    labels = [sum(weight * np.dot(vector, x) ** order for weight, vector in network) for x in rows]
    instance = {"rows": strings(rows), "labels": strings(labels), "order": order}
    claim = {"terms": written(network), "minimal": "undecided", "unique": "undecided"}
    return certificate("recover", instance, claim, {"minimal": None, "unique": None})


def independent(rows):
    return {"prime": PRIME, "rows": list(range(len(rows))), "probes": [list(row) for row in rows]}


def bounded(network, order, **bound):
    """The claim that the network is minimal, by this lower bound."""
    dim = len(network[0][1])
    evidence = {
        "route": "lower_bound",
        "independent": independent(oracles.alphas(dim, order)),
        "basis": strings(np.eye(dim, dtype=int).tolist()),
        "bound": bound,
    }
    document = changed(fit(network, order), "claim", minimal="proved")
    return changed(document, "evidence", minimal=evidence)


def pencil(level):
    return bounded(
        X_SQUARED_Y, 3, route="pencil", level=level, directions=[[1, 0], [0, 1]], rows=[0, 1], columns=[0, 1]
    )


def within_a_tenth(network, order, rows):
    document = changed(fit(network, order, rows), "claim", tolerance="1/10")
    return changed(document, "evidence", independent=independent(rows))


def narrowed(network, width, **conjugates):
    """The claim that the cubic is a sum of `width` real cubes. By default they are of x + θ·y."""
    evidence = {"route": "conjugates", "vector": [["1", "0"], ["0", "1"]]} | conjugates
    return changed(changed(fit(network, 3), "claim", real_width=width), "evidence", real=evidence)


def enclosed(radius):
    """x³ is two equal halves, and so not minimal."""
    document = changed(fit([(Fraction(1, 2), [1])] * 2, 3), "claim", minimal="refuted")
    evidence = {"route": "enclosure", "centre": written([(1, [1])]), "free": [0], "radius": radius}
    return changed(document, "evidence", minimal=evidence)


@pytest.mark.parametrize(
    ("network", "order", "bound"),
    [
        ([(2, [3])], 4, {"route": "catalecticant", "level": 2}),
        ([(2, [1, 3])], 1, {"route": "catalecticant", "level": 0}),
        ([(2, [3])], 3, {"route": "koszul", "level": 1, "wedge": 0, "prime": PRIME}),
        ([(2, [1, 3])], 2, {"route": "derivatives", "direction": [1, 0]}),
    ],
)
def test_each_bound_shows_that_one_power_is_minimal(network, order, bound):
    assert "No real tensor of rank below 1 fits." in checker.check(bounded(network, order, **bound)).sentence


def test_a_bound_is_about_the_tensor_whatever_the_denominators_of_its_vectors():
    """8·(x/2 + y/2)³ cancels (x + y)³, which leaves one cube."""
    network = [(8, [Fraction(1, 2), Fraction(1, 2)]), (-1, [1, 1]), (1, [1, 0])]
    assert_rejected(bounded(network, 3, route="catalecticant", level=1), "only shown to be at least 1")


def test_the_level_of_a_pencil_is_below_the_order():
    assert "No real tensor of rank below 3 fits." in checker.check(pencil(1)).sentence
    assert_rejected(pencil(3), "a count from 0 to 2")


def test_a_network_may_have_fractions_in_its_vectors():
    document = fit([(5, [Fraction(1, 2), Fraction(2, 3)])], 3)
    assert "fits all 4 rows exactly" in checker.check(document).sentence
    assert_rejected(changed(document, "claim", terms=written([(5 * 6**3, [3, 4])])), "misses the label")


def test_a_missed_label_is_named_by_its_row_counting_from_one():
    rows = [[1, 0], [0, 1], [1, 1], [1, 2]]
    for document in (fit([(1, [1, 1])], 3, rows), within_a_tenth([(1, [1, 1])], 3, rows)):
        assert_rejected(changed(document, "instance", labels=["1", "1", "0", "27"]), r"label of row 3\b")


def test_rows_in_a_plane_see_only_the_parameters_in_that_plane():
    document = within_a_tenth([(1, [1, 2, 3])], 3, [[1, 0, 0], [0, 1, 0], [1, 1, 0]])
    assert "more rows are independent than its 2 parameters" in checker.check(document).sentence


def test_data_with_no_coordinates_are_rejected():
    document = changed(fit([(1, [1])], 3), "claim", terms=[])
    assert_rejected(changed(document, "instance", rows=[[]], labels=["0"]), "the design is empty")


def test_long_fractions_that_are_not_in_lowest_terms_are_read_exactly():
    odd = 10**30 + 1
    assert tables.read_cleared_row([f"{2 * odd}/2", "6/4"]) == ((2 * odd, 3), 2)


def test_a_real_width_and_its_evidence_come_together():
    document = narrowed(REAL_PAIR, 2, **ROOTS_OF_TWO)
    assert "a real network of width 2" in checker.check(document).sentence
    assert_rejected(changed(document, "evidence", real=None), "names no route")
    assert_rejected(changed(document, "claim", real_width=None), "expected a count")


def test_a_real_network_is_narrower_than_the_listed_one():
    two_cubes = [(1, [1, 1]), (1, [1, -1])]
    document = narrowed(two_cubes, 2, polynomial=["-1", "0"], sums=["2", "0"], separators=["-2", "0", "2"])
    assert_rejected(document, "a count from 1 to 1")


def test_parallel_terms_are_one_real_term():
    document = narrowed(
        [(1, [1, 1]), (1, [2, 2])], 1, polynomial=["0"], sums=["9"], separators=["-1", "1"], vector=[["1"]]
    )
    assert "a real network of width 1" in checker.check(document).sentence


def test_zero_vectors_have_no_real_network():
    assert_rejected(narrowed([(1, [0, 0])] * 3, 2, **ROOTS_OF_TWO), "every vector is zero")


def test_a_double_root_does_not_give_two_conjugates():
    """Modulo θ², the coefficient of θ in 2·(x + θ·y)³ is 6·x²y, which is no sum of two cubes."""
    document = narrowed(X_SQUARED_Y, 2, polynomial=["0", "0"], sums=["0", "2"], separators=["-1", "0", "1"])
    assert_rejected(document, "the roots are not shown to be real")


def test_complex_roots_near_the_real_line_do_not_give_real_conjugates():
    """The mean of (x ± i·y/2)³ is x³ − 3·xy²/4, which has three real factors and so the real rank 3."""
    network = [(Fraction(-1, 8), [1, 1]), (Fraction(-1, 8), [1, -1]), (Fraction(5, 4), [1, 0])]
    document = narrowed(network, 2, polynomial=["1/4", "0"], sums=["1", "0"], separators=["-1", "0", "1"])
    assert_rejected(document, "the roots are not shown to be real")


def test_an_enclosure_has_a_positive_radius():
    assert "It is false that no real tensor of rank below 2 fits." in checker.check(enclosed("1/100")).sentence
    assert_rejected(enclosed("0"), "not shown to hold a solution")


# Kinds `kernel` and `identify`

TRIANGLE = [[1, 0], [0, 1], [1, 1]]


def ranked(rows, order, rank, matrix="monomials", relations=None, columns=None):
    dim = len(rows[0])
    minor = {"prime": PRIME, "rows": list(range(rank)), "columns": columns or list(range(rank))}
    claim = {"rank": rank, "kernel_dimension": len(oracles.alphas(dim, order)) - rank}
    evidence = {"coordinates": list(range(dim)), "matrix": matrix, "minor": minor, "relations": relations}
    return certificate("kernel", {"rows": strings(rows), "order": order}, claim, evidence)


def identifying(rows, order, /, **evidence):
    instance = {"rows": strings(rows), "order": order, "rank": 1}
    return certificate("identify", instance, {"verdict": "proved"}, evidence)


def test_a_relation_among_vectors_is_none_among_their_squares():
    relations = {"among": "rows", "denominator": "1", "numerators": [[[0, "1"], [1, "1"]]]}
    for matrix in ("monomials", "gram"):
        assert "has rank 2" in checker.check(ranked(TRIANGLE, 1, 2, matrix, relations)).sentence
        assert_rejected(ranked(TRIANGLE, 2, 2, matrix, relations, [0, 2]), "a relation does not hold")


def test_forms_may_leave_as_many_monomials_as_there_are_vectors():
    cubic = [[[2, 1], "1"], [[1, 2], "-1"]]  # xy·(x − y)
    document = ranked(TRIANGLE, 3, 3, relations={"forms": [cubic]}, columns=[0, 1, 3])
    assert "has rank 3 and kernel dimension 1" in checker.check(document).sentence


def test_the_monomials_of_a_vector_are_in_the_order_of_their_indices():
    vector = [2, -3, 5]
    assert designs.monomials(vector, 3) == [math.prod(factors) for factors in combinations_with_replacement(vector, 3)]


def test_a_rank_is_limited_by_its_digits(monkeypatch):
    monkeypatch.setattr(limits, "COLUMN_DIGITS", 2)
    assert "has rank 30" in checker.check(ranked([[1, t] for t in range(30)], 29, 30)).sentence


def test_more_rows_do_not_make_support_minors_too_large(monkeypatch):
    """The 40 × 6 linear equations are the largest matrix, as they leave no solution."""
    monkeypatch.setattr(limits, "MATRIX_ENTRIES", 240)
    rows = [[1, t, t**3] for t in range(40)]
    projection = [[1, t, t * t] for t in range(9)]
    plan = {"order": 2, "prime": PRIME, "level": 1, "projection": projection, "degree": 1}
    assert checker.check(identifying(rows, 2, route="support_minors", **plan)).verdict == "proved"


# Kind `packing`

CODE = "+++--++- ++-++-++ ----++-- +-++-+-+ -+-+--++ -+--+-+- +---+++- ++---+++"  # closest when three rows are swapped
SPREAD_CODE = "+++++++ ++++--- ++--++- +-+-+-+ -++--++ +--+-++"


def packed(text, order, rank, distance, search):
    """The claim that no two subsets are closer than two that have this distance."""
    rows = signs(text)
    pairs = combinations(combinations(range(len(rows)), rank), 2)
    subsets = next(pair for pair in pairs if oracles.subset_distance(rows, order, *pair) == distance)
    claim = {"min_distance_squared_scaled": str(distance), "subsets": [list(subset) for subset in subsets]}
    return certificate("packing", {"rows": text.split(), "order": order, "rank": rank}, claim, {"search": search})


def unpruned(size):
    """A search whose factor is zero."""
    return {
        "rows": list(range(size)),
        "scale": "1000",
        "penalty": "0",
        "factor": [["0"] * (t + 1) for t in range(size)],
    }


def test_an_enumeration_swaps_no_more_rows_than_a_subset_has():
    assert [oracles.least_distance(signs(CODE), 1, rank) for rank in (2, 3)] == [8, 4]
    assert checker.check(packed(CODE, 1, 2, 8, unpruned(8))).verdict == "proved"
    assert_rejected(packed(CODE, 1, 3, 8, unpruned(8)), "finds a smaller distance")


@pytest.fixture
def shifted():
    """A Gram matrix, and its factor from Cholesky's of 10⁶·(K/D + 1 − I/2)."""
    gram = packing.Gram(SPREAD_CODE.split(), 3)
    rows = np.array(signs(SPREAD_CODE))
    matrix = 10**6 * ((rows @ rows.T / 7) ** 3 + 1 - np.eye(6) / 2)
    lower = np.linalg.cholesky(matrix[::-1, ::-1]).T[::-1, ::-1]
    triangle = [[round(entry) for entry in row[: t + 1]] for t, row in enumerate(lower)]
    search = {"rows": list(range(6)), "scale": str(10**6), "penalty": str(10**6), "factor": strings(triangle)}
    return gram, packing.read_factor(gram, search)


def test_the_shift_of_a_factor_is_what_was_taken_from_the_diagonal(shifted):
    _, factor = shifted
    assert factor.shift == pytest.approx(10**6 / 2, rel=0.02)


def test_a_positive_shift_leaves_room_for_every_closer_pair(shifted):
    gram, factor = shifted
    for x in product((-1, 0, 1), repeat=gram.size):
        if sum(x) == 0 and any(x):
            plus, minus = ([t for t, entry in enumerate(x) if entry == sign] for sign in (1, -1))
            distance = oracles.subset_distance(signs(SPREAD_CODE), 3, plus, minus)
            room = packing.room_by_size(gram, factor, distance + 1, 1, 3)
            spent = sum(np.dot(row, x[: len(row)]) ** 2 for row in factor.lower)
            assert spent <= min(room[: len(plus) + 1])


# Limits, and what is printed


@pytest.mark.parametrize(
    ("limit", "size", "build"),
    [
        ("FORM_ENTRIES", 4, lambda: pencil(1)),
        ("ROOTS_DEGREE", 2, lambda: pencil(1)),
        ("KOSZUL_ENTRIES", 81, lambda: bounded(XYZ, 3, route="koszul", level=1, wedge=1, prime=PRIME)),
        ("CONJUGATE_EQUATIONS", 4, lambda: narrowed(REAL_PAIR, 2, **ROOTS_OF_TWO)),
        ("ENCLOSURE_EQUATIONS", 1, lambda: enclosed("1/100")),
        ("MATRIX_ENTRIES", 60, lambda: ranked(TRIANGLE, 2, 3)),
        ("SPLIT_DIMENSION", 2, lambda: identifying(TRIANGLE, 2, route="splits", prime=PRIME)),
        ("PACKING_ROWS", 8, lambda: packed(CODE, 1, 1, 8, None)),
    ],
)
def test_a_certificate_may_reach_a_limit_but_not_pass_it(monkeypatch, limit, size, build):
    monkeypatch.setattr(limits, limit, size)
    assert checker.check(build()).verdict == "proved"
    monkeypatch.setattr(limits, limit, size - 1)
    assert_rejected(build(), "too large|too many|too long|not a small square")


def test_a_file_is_read_whole_up_to_the_limit_and_never_in_part(tmp_path, monkeypatch):
    text = json.dumps(pencil(1))
    monkeypatch.setattr(cli, "FILE_BYTES", len(text))
    monkeypatch.setattr(cli, "PIECE_BYTES", len(text))
    path = tmp_path / "certificate.json"
    path.write_text(text)
    assert cli.check_file(path)[0] == cli.ACCEPTED
    path.write_text(text + "}")
    assert cli.check_file(path)[0] == cli.BAD_INPUT


def test_each_file_is_listed_and_counted_as_accepted_or_failed(tmp_path, capsys):
    true, forged = tmp_path / "true.json", tmp_path / "forged.json"
    true.write_text(json.dumps(ranked(TRIANGLE, 2, 3)))
    forged.write_text(json.dumps(ranked(TRIANGLE, 2, 2)))
    assert cli.main([str(true), str(forged)]) == cli.REJECTED
    headings = capsys.readouterr().out.splitlines()[::2]
    assert headings == [f"accepted  {true}", f"FAILED  {forged}", "1 accepted, 1 failed"]


def test_a_long_negative_number_keeps_its_sign():
    assert brief(-3 * 10**50) == "-3e+50"
