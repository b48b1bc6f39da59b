import math
import random
import re
from fractions import Fraction
from itertools import islice, product
from types import SimpleNamespace

import numpy as np
import oracles
import pytest
from flint import nmod_mat
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify import checker, clock, costs
from verify.checker import flattenings
from verify.commands.identify import COMMAND
from verify.errors import InputError, InternalError
from verify.exact.field import Field
from verify.maths import measurement, tensors
from verify.maths.identify import Question, raising, schedule, splits, support
from verify.maths.identify.algebraic import AlgebraicSearch, Plan, System
from verify.maths.identify.route_names import RouteName
from verify.statements.declaring.generic import RandomDesign

PRIMES = st.sampled_from([2, 3, 5, 7, 127, None])


def designs(dims, most, bound=2):
    return dims.flatmap(
        lambda d: st.lists(st.lists(st.integers(-bound, bound), min_size=d, max_size=d), min_size=1, max_size=most)
    )


def decide(rows, order, rank, route="auto", prime=None, seconds=5):
    """The verdict, once the checker has accepted it and any networks have been evaluated again."""
    question = Question(measurement.design_of(rows, len(rows[0])), order, rank, prime=prime)
    with clock.time_limit(seconds):
        finding = schedule.decide(question, RouteName(route))
    if finding.verdict != "undecided":
        certificate = question.certificate(finding)
        assert checker.check(certificate)[0] == finding.verdict
        if "first" in certificate["evidence"]:
            assert_collision(rows, order, rank, certificate["evidence"])
    return finding.verdict


def assert_collision(rows, order, rank, values):
    first, second = (
        [(Fraction(t["weight"]), list(map(int, t["vector"]))) for t in values[side]] for side in ("first", "second")
    )
    assert max(len(first), len(second)) <= rank
    assert all(math.gcd(*v) == 1 and next(filter(None, v)) > 0 for _, v in first + second)
    terms = first + [(-a, v) for a, v in second]
    assert all(sum(a * sum(p * q for p, q in zip(v, x)) ** order for a, v in terms) == 0 for x in rows)
    assert any(sum(a * oracles.monomial(v, alpha) for a, v in terms) for alpha in oracles.alphas(len(rows[0]), order))


@given(designs(st.integers(1, 4), 9), st.integers(1, 6))
def test_rank_one_is_decided_completely_with_rational_networks(rows, order):
    result = verify.identify(rows, order=order, rank=1)
    assert result.verdict == decide(rows, order, 1) == ("proved" if oracles.identifies(rows, order, 1) else "refuted")
    assert ("first" in result.values) == (result.verdict == "refuted")


@given(designs(st.integers(3, 4), 10), st.integers(2, 4), PRIMES)
def test_the_general_certificate_never_contradicts_the_complement_property(rows, order, prime):
    assert decide(rows, order, 1, "algebraic", prime, seconds=0.2) != "proved" or oracles.identifies(rows, order, 1)


@given(designs(st.integers(1, 5), 11, bound=1), st.sampled_from([2, 3, 2**31 - 1]), st.sampled_from([40, 2**19]))
def test_the_search_over_splits_agrees_with_brute_force(rows, prime, batch):
    def rank(side):
        return nmod_mat(len(side), len(rows[0]), [entry for row in side for entry in row], prime).rank()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splits, "_BATCH_ENTRIES", batch)
        side = splits.bad_split(np.array(rows), prime)
    if side is None:
        assert oracles.complement_property(rows)
    else:
        assert max(rank([row for row, s in zip(rows, side) if s == chosen]) for chosen in (True, False)) < len(rows[0])


@given(designs(st.just(2), 8, bound=3), st.integers(2, 7), st.integers(1, 3))
def test_the_plane_is_decided_completely(rows, order, rank):
    assert decide(rows, order, rank) == ("proved" if oracles.identifies(rows, order, rank) else "refuted")


def planted_design(seed, dim, order, rank, count):
    """Rows on which a nonzero sum of 2r powers vanishes: pairs ⟨u, x⟩^ℓ − ⟨v, x⟩^ℓ that cancel, matched in any way."""
    generator = random.Random(seed)
    while True:
        forms = np.array([tensors.random_vector(generator, dim, 1) for _ in range(2 * rank)])
        weights = np.array([1, -1] * rank)
        if tensors.network(order, zip(weights.tolist(), forms.tolist())).tensor().entries:
            grid = np.random.default_rng(seed).integers(-4, 5, (40_000, dim))
            rows = grid[(grid @ forms.T) ** order @ weights == 0]
            return measurement.design_of(rows.tolist() or [[0] * dim], dim).directions[0][:count].tolist() or [
                [0] * dim
            ]


@given(
    st.integers(0, 10**6),
    st.sampled_from(
        [
            (4, 2, 1),
            (5, 3, 1),
            (6, 2, 2),
            (5, 3, 2),
            (3, 4, 2),
            (3, 6, 3),
            (8, 2, 3),
            (7, 3, 3),
            (4, 4, 4),
            (3, 3, 2),
            (4, 2, 3),
            (10, 2, 4),
        ]
    ),
    PRIMES,
)
def test_a_planted_collision_is_never_proved(seed, sizes, prime):
    dim, order, rank = sizes
    rows = planted_design(seed, *sizes, count=tensors.entry_count(dim, order) + 20)
    for route in ("algebraic", "auto"):
        assert decide(rows, order, rank, route, prime, seconds=0.15) != "proved"


@given(
    st.integers(0, 10**6),
    st.sampled_from([2, 3, 127, 2097143]),
    st.integers(0, 3),
    st.integers(1, 2),
    st.integers(1, 5),
)
def test_a_planted_matrix_of_low_rank_survives_every_degree(seed, prime, rank, spare_rows, size):
    field, generator = Field(prime), np.random.default_rng(seed)
    rows, columns = rank + spare_rows, rank + 4
    family = generator.integers(0, prime, (rows, columns, size))
    low = generator.integers(0, prime, (rows, rank)) @ generator.integers(0, prime, (rank, columns)) % prime
    family[:, :, 0] = (low - family[:, :, 1:] @ generator.integers(0, prime, size - 1)) % prime
    parts = support.first_solutions(field, field.residues(family), rank)
    checked = flattenings.first_space(family.transpose(1, 0, 2).tolist(), rank, size, prime)
    for _ in range(3):
        assert parts.shape[2] >= checked[0].ncols() >= 1
        parts, checked = raising.next_solutions(field, parts), flattenings.next_space(checked, size, prime)


def test_the_solution_spaces_have_the_dimensions_of_the_whole_macaulay_matrix():
    """On a generic 3×5 family with s = 2 and k = 4, the equations of degrees 1 and 2 are independent."""
    field, size = Field(2097143), 4
    parts = support.first_solutions(field, field.residues(np.random.default_rng(0).integers(0, 10**6, (3, 5, size))), 2)
    assert parts.shape[2] == 3 * 4 - 5
    assert raising.next_solutions(field, parts).shape[2] == 3 * math.comb(5, 2) - 5 * 4


def test_too_few_rows_are_refused_by_the_prover():
    search = AlgebraicSearch(System(np.array([[1, 2, 3]]), 2), 2)
    with pytest.raises(InternalError, match="vacuously"):
        search._step(Plan(0, 0, 1, 2, Field(127)))


def test_signs_at_order_two_are_refuted_by_networks_to_check_by_hand():
    rows = list(islice(product((1, -1), repeat=12), 0, None, 7))
    values = verify.identify(rows, order=2, rank=1).values
    assert_collision(rows, 2, 1, values)
    assert [sorted(values[side][0]["vector"]) for side in ("first", "second")] == [["0"] * 11 + ["1"]] * 2


@pytest.mark.parametrize(
    ("dim", "order", "rank", "samples", "route"),
    [
        (6, 2, 2, 10, "structured"),
        (4, 2, 2, 9, "structured"),
        (4, 5, 2, 5, "structured"),
        (3, 3, 4, 7, "structured"),
        (5, 3, 2, 15, "enclosure"),
        (6, 4, 2, 20, "enclosure"),
        (6, 2, 2, 16, "enclosure"),
    ],
)
def test_too_few_rows_are_refuted(dim, order, rank, samples, route):
    rows = measurement.random_design(dim, samples, 0).cells.tolist()
    assert verify.identify(rows, order=order, rank=rank).values["route"] == route
    assert decide(rows, order, rank) == "refuted"


def hidden_cubes():
    """Solutions of a³ + b³ + c³ = d³, in coordinates that hide them."""
    pairs = [(m, n) for m in range(1, 7) for n in range(1, 7) if math.gcd(m, n) == 1]
    cubes = [(m * (m**3 - 2 * n**3), n * (2 * m**3 - n**3), n * (m**3 + n**3), m * (m**3 + n**3)) for m, n in pairs]
    cubes += [(b, c, a, d) for a, b, c, d in cubes] + [(c, a, b, d) for a, b, c, d in cubes]
    return np.array(cubes) @ np.array([[1, 2, 0, -1], [0, 1, 1, 1], [2, 0, -1, 1], [1, -1, 1, 0]])


def test_a_planted_collision_is_rounded_to_rational_networks():
    rows = hidden_cubes()
    result = verify.identify(rows, order=3, rank=2)
    assert result.values["route"] == "numerical"
    assert_collision(rows.tolist(), 3, 2, result.values)


def test_a_hopeless_size_is_undecided_with_advice():
    result = verify.identify(dim=60, samples=1500, order=4, rank=6, route="algebraic")
    assert result.verdict == "undecided"
    assert "rows" in result.scope or "--route" in result.scope


def test_a_vacuous_instance_says_so():
    result = verify.statement("thm_2_1", dim=3, order=3, rank=2, certificate=True)
    assert (result.verdict, result.values["vacuous"], "vacuous" in result.scope) == ("proved", True, True)
    assert "probability one" in verify.check(result.certificate)[0].scope
    assert not any(entry["values"]["vacuous"] for entry in verify.statement("thm_2_1").instances)


def test_rank_one_at_any_size_and_never_below_its_threshold():
    for order, needed in ((2, 399), (3, 200)):
        verdicts = [verify.statement("prop_3_1", dim=200, order=order, samples=n).verdict for n in (needed - 1, needed)]
        assert verdicts == ["refuted", "proved"]


def jacobian_rank(dim, order, rank, prime=2**61 - 1):
    generator, basis = random.Random(0), oracles.alphas(dim, order)
    points = [[generator.randrange(1, 10**9) for _ in range(dim)] for _ in range(rank)]
    rows = [[a[j] * oracles.monomial(v, a) // v[j] % prime for a in basis] for v in points for j in range(dim)]
    return nmod_mat(rows, prime).rank()


def test_jacobian_ranks_reproduce_the_formula_of_alexander_and_hirschowitz():
    short = set()
    for dim, order in product(range(1, 6), range(1, 6)):
        entries = tensors.entry_count(dim, order)
        for rank in range(1, max(entries // dim, dim) + 3):
            found = jacobian_rank(dim, order, rank)
            assert found == tensors.rank_dimension(dim, order, rank)
            short |= {(dim, order, rank)} if order != 2 and found < min(rank * dim, entries) else set()
    assert short == {(3, 4, 5), (4, 4, 9), (5, 4, 14), (5, 3, 7)}


def hidden_split():
    generator = np.random.default_rng(0)
    sides = [generator.integers(-3, 4, (60, 17)) @ generator.integers(-3, 4, (17, 20)) for _ in range(2)]
    return generator.permutation(np.vstack(sides))


@pytest.mark.parametrize("order", [2, 4])
def test_a_hidden_split_in_a_large_dimension_gives_rational_networks(order):
    rows = hidden_split()
    assert_collision(rows.tolist(), order, 1, verify.identify(rows, order=order, rank=1).values)


def test_2d_minus_1_rows_are_proved_at_a_higher_even_order_where_the_search_is_slow():
    assert verify.identify(dim=13, samples=25, order=4, rank=1).values["route"] == "splits"


def random_rows(dim, samples):
    return measurement.random_design(dim, samples, 0).cells


@pytest.mark.parametrize(
    ("rows", "order", "rank", "route"),
    [
        (random_rows(3, 12), 3, 2, "full_rank"),
        (random_rows(4, 5), 3, 1, "span"),
        (random_rows(2, 5), 7, 2, "binary"),
        (random_rows(6, 11), 4, 1, "splits"),
        (random_rows(6, 10), 2, 2, "structured"),
        (random_rows(9, 30), 3, 1, "span"),
        (random_rows(7, 70), 3, 2, "support_minors"),
        (random_rows(12, 60), 6, 1, "support_minors"),
        (random_rows(3, 13), 4, 2, "catalecticant"),
        (random_rows(3, 24), 6, 2, "catalecticant"),
        (hidden_cubes(), 3, 2, "numerical"),
        (random_rows(5, 15), 3, 2, "enclosure"),
        # Twelve directions on the cubic xz² = y³ are only nine equations.
        ([[t**3, t, 1] for t in range(-6, 6)], 3, 5, "structured"),
    ],
)
def test_the_reported_route_gives_the_same_verdict_again(rows, order, rank, route):
    first = verify.identify(rows, order=order, rank=rank)
    assert first.values["route"] == route
    again = verify.identify(rows, order=order, rank=rank, route=route)
    assert (again.verdict, again.values["route"]) == (first.verdict, route)


@given(designs(st.integers(1, 4), 11), st.integers(1, 4), st.integers(1, 2), st.sampled_from(RouteName))
def test_any_route_reports_one_that_agrees_with_it(rows, order, rank, name):
    def finding_of(route):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("verify.maths.identify.numerical._MOST_ATTEMPTS", 8)
            patch.setattr(costs, "allowance", lambda: 0.05 * costs.STEPS_A_SECOND)
            return schedule.decide(Question(measurement.design_of(rows, len(rows[0])), order, rank), route)

    first = finding_of(name)
    assert (first.cause is not None) == (first.verdict == "undecided")
    assert finding_of(RouteName(first.route)).verdict == first.verdict


def test_a_route_may_be_spelt_with_a_hyphen_and_an_unknown_one_is_refused():
    for name in ("full-rank", "support-minors"):
        result = verify.identify(dim=4, samples=20, order=3, rank=1, route=name)
        assert (result.verdict, result.values["route"]) == ("proved", name.replace("-", "_"))
    for name in ("very-fast", 3):
        with pytest.raises(InputError, match=f"one of auto, full_rank, .*{name}"):
            verify.identify(dim=4, samples=20, order=3, rank=1, route=name)


def identify_within(seconds, **options):
    """In this process, whose clock a test can replace. The API would run a call with a time limit on a worker."""
    with clock.time_limit(seconds):
        return COMMAND.run(COMMAND.read_request(options))


@pytest.fixture
def stopped_clock(monkeypatch):
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: 0.0))


@pytest.mark.parametrize(
    ("dim", "samples", "order", "rank", "route", "cause"),
    [
        (5, 20, 3, 2, "full_rank", "too_few_rows"),
        (5, 15, 3, 2, "algebraic", "too_few_rows"),
        (5, 20, 3, 2, "binary", "out_of_reach"),
        (5, 20, 3, 2, "complete", "out_of_reach"),
        (5, 20, 3, 2, "structured", "out_of_reach"),
        (20, 39, 4, 1, "auto", "out_of_reach"),
        (3, 40, 101, 8, "auto", "too_few_rows"),
        (60, 1000, 3, 10, "auto", "timeout"),
        (14, 27, 2, 1, "complete", "timeout"),
    ],
)
def test_an_undecided_result_has_its_cause(stopped_clock, dim, samples, order, rank, route, cause):
    rows = np.random.default_rng(0).integers(-1000, 1001, (samples, dim))
    result = identify_within(1, file=rows, order=order, rank=rank, route=route)
    assert (result.verdict, result.cause, result.values["route"]) == ("undecided", cause, route)


def seconds_asked_for(dim):
    """With 2d − 1 rows, and a time limit that is a little too short for the search over splits."""
    seconds = 0.9 * splits.split_work(2 * dim - 1, dim) / costs.STEPS_A_SECOND
    result = identify_within(seconds, dim=dim, samples=2 * dim - 1, order=2, rank=1)
    assert (result.cause, "add rows" in result.scope) == ("timeout", False)
    asked = int(re.search(r"would settle it, and needs about (\d+) s", result.scope)[1])
    assert asked > seconds
    return asked


def test_where_time_is_lacking_it_is_asked_for_and_settles_it(stopped_clock):
    assert seconds_asked_for(14) >= seconds_asked_for(11)
    assert identify_within(seconds_asked_for(11), dim=11, samples=21, order=2, rank=1).verdict == "proved"


def test_a_statement_has_the_cause_of_its_proof(stopped_clock):
    assert verify.statement("thm_2_1", dim=6, order=3, rank=2, samples=20).claims[0].cause == "too_few_rows"
    with clock.time_limit(0.001):
        finding = RandomDesign(14, 3, 2, 505).identifies("all tensors of rank ≤ r")
    assert (finding.cause, "needs about" in finding.scope) == ("timeout", True)


def test_the_verdict_does_not_depend_on_how_time_passes_before_the_deadline(monkeypatch):
    def result_when(readings):
        monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: next(readings, 59.999)))
        return identify_within(60, file=hidden_split(), order=2, rank=1).to_json()

    at_once = result_when(iter([0.0] * 10**6))
    assert (at_once["verdict"], at_once["values"]["route"]) == ("refuted", "numerical")
    assert result_when(iter(range(60))) == at_once
    assert result_when(iter([0.0])) == at_once


def test_a_deadline_that_passes_is_a_timeout(monkeypatch):
    readings = iter([0.0])
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: next(readings, 61.0)))
    assert identify_within(60, file=hidden_split(), order=2, rank=1).cause == "timeout"


def test_the_search_for_a_collision_keeps_to_a_quarter_of_the_allowance(stopped_clock):
    question = Question(measurement.random_design(20, 39, 0), 2, 1)
    search = question.numerical_search
    with clock.time_limit(4 * 10 * search.attempt_work / costs.STEPS_A_SECOND):
        assert schedule.decide(question).verdict == "undecided"
    assert search.attempts == 10
