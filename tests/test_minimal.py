"""Lower bounds on the real rank: they meet the classical ranks, never exceed a known sum, and cannot be forged."""

import random
from fractions import Fraction
from itertools import product
from math import isqrt
from operator import mul

import numpy as np
import pytest
import sympy
from flint import fmpq, fmpq_poly, fmpz_poly
from test_certificates import accepts
from test_forgeries import PRIME, recovering, term

import verify
from verify import checker
from verify.checker import bounds, designs, networks, tables
from verify.checker.fields import listing, rational
from verify.exact.cells import Cells
from verify.maths.measurement.designs import Design
from verify.maths.recover import form_bounds, real
from verify.maths.recover.data import Observations
from verify.maths.recover.equations import Equations
from verify.maths.recover.lower_bound import lower_bound
from verify.maths.tensors.indices import entry_count, exponents
from verify.maths.tensors.polarization import into_powers
from verify.maths.tensors.symmetric import Tensor, network, random_network
from verify.values import plain

ROOT_3 = sympy.sqrt(3)
GOLDEN = (1 + sympy.sqrt(5)) / 2


def with_signs(*vectors):
    """Each vector with every choice of signs for its entries after the first, up to a factor."""
    signed = (signed for first, *others in vectors for signed in product([first], *({x, -x} for x in others)))
    return [vector for vector in signed if next(x for x in vector if x) > 0]


# Each form is a sum of powers of these real vectors. A lower bound that meets their number is the real rank.
CLASSICAL = {
    "x*y": with_signs((1, 1)),
    "x*y + z*w": with_signs((1, 1, 0, 0), (0, 0, 1, 1)),
    "x**2 + y**2 - z**2": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "x**2*y": with_signs((1, 1), (0, 1)),
    "x**3 + y**3": [(1, 0), (0, 1)],
    "x**3 - 3*x*y**2": with_signs((1, 1), (1, 0)),
    "x**3*y": with_signs((3, 1), (1, 1)),
    "x**2*y**2": with_signs((1, 1), (1, 0), (0, 1)),
    "x**4 + y**4": [(1, 0), (0, 1)],
    "(x**2 + y**2)**2": with_signs((1, ROOT_3), (1, 0)),
    "x**4 - 6*x**2*y**2 + y**4": with_signs((1, 1), (1, 0), (0, 1)),
    "x**4*y": with_signs((2, 1), (1, 1), (0, 1)),
    "x**3*y**2": with_signs((3, 2), (1, 2), (1, 0)),
    "x*y*(x - y)*(x + y)*(x + 2*y)": [(12, 11), (1, 1), (1, 0), (1, -1), (1, -2)],
    "x**5*y": with_signs((5, 1), (3, 1), (1, 1)),
    "x**3*y**3": with_signs((3, 1), (1, 3), (1, 1)),
    "(x**2 + y**2)**3": with_signs((1, 1), (1, 0), (0, 1)),
    "x*y*z": with_signs((1, 1, 1)),
    "x**3 + y**3 + z**3": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "x**3 + y**3 + z**3 + 6*x*y*z": [(1453, -929, -524), (659, 135, -794), (1, 1, 1), (1, -1, 0)],
    "x**3 + y**2*z": with_signs((1, 0, 0), (0, 1, 1), (0, 0, 1)),
    "x**3 - 3*x*y**2 + z**3": with_signs((1, 1, 0), (1, 0, 0), (0, 0, 1)),
    "x**2*y*z": with_signs((1, 1, 1), (0, 1, 1)),
    "x**3*y*z": with_signs((3, 1, 1), (1, 1, 1)),
    "x*y*z*w": with_signs((1, 1, 1, 1)),
    "(x**2 + y**2 + z**2)**2": with_signs((0, 1, GOLDEN), (1, GOLDEN, 0), (GOLDEN, 0, 1)),
    # In other coordinates.
    "(x + 2*y)*(y + 3*z)*(z - 5*w)*(x + y + 2*z + 7*w)": [
        (1 + c, 2 + a + c, 3 * a + b + 2 * c, 7 * c - 5 * b) for _, a, b, c in with_signs((1, 1, 1, 1))
    ],
    "(x + 2*y)**2*(y + 3*z)*(5*x - z)": [
        (a + 5 * c, 2 * a + b, 3 * b - c) for a, b, c in with_signs((1, 1, 1), (0, 1, 1))
    ],
    # In more variables than they need.
    "(x + z)**2*(y - w)": [(a, b, a, -b) for a, b in with_signs((1, 1), (0, 1))],
    "(x + w)*(y - 2*w)*(z + x)": [(a + c, b, c, a - 2 * b) for a, b, c in with_signs((1, 1, 1))],
    "(x + y + z)**2*(y - z)**2": [(a, a + b, a - b) for a, b in with_signs((1, 1), (1, 0), (0, 1))],
}


def is_a_sum_of_powers(formula, vectors):
    form = sympy.Poly(formula)
    weights = sympy.symbols(f"c:{len(vectors)}")
    powers = [sum(map(mul, vector, form.gens)) ** form.total_degree() for vector in vectors]
    difference = sympy.Poly(sympy.expand(sum(map(mul, weights, powers)) - form.as_expr()), *form.gens)
    return bool(sympy.linsolve(difference.coeffs(), weights))


def tensor_of(formula):
    form = sympy.Poly(formula)
    coefficients = {alpha: int(value) for alpha, value in form.terms()}
    return Tensor.from_polynomial(len(form.gens), form.total_degree(), coefficients)


def rows_for(dim, order):
    return np.random.default_rng(dim).integers(-9, 10, (2 * entry_count(dim, order) + 6, dim)).tolist()


def bound_on(known, rows):
    observations = Observations(Design(Cells(np.array(rows)), {}), [fmpq(known(x)) for x in rows], known.order)
    return lower_bound(Equations(observations, np.random.default_rng(0)), known, enough=10**6)


def as_checked(known):
    return networks.read_network(plain(known.to_json()), known.dim, 10**6)


@pytest.mark.parametrize(("formula", "vectors"), CLASSICAL.items())
def test_the_bound_meets_a_known_sum_and_the_checker_agrees(formula, vectors):
    assert is_a_sum_of_powers(formula, vectors)
    assert not is_a_sum_of_powers(formula, vectors[1:])
    rank = len(vectors)
    wide = into_powers(tensor_of(formula))
    rows = rows_for(wide.dim, wide.order)
    bound = bound_on(wide, rows)
    evidence = {key: value for key, value in plain(bound.evidence).items() if key != "route"}
    assert bound.rank == rank == bounds.lower_bound(evidence, rows, as_checked(wide), wide.order)


@pytest.mark.parametrize("formula", ["x**2*y", "x*y*z", "x**2*y**2", "(x + z)**2*(y - w)"])
def test_minimal_is_proved_by_default_with_a_certificate(formula):
    tensor = tensor_of(formula)
    rows = [[*x, int(tensor.measure(x))] for x in rows_for(tensor.dim, tensor.order)]
    result = verify.recover(rows, order=tensor.order, certificate=True)
    assert (result.values["rank"], result.claim("minimal").verdict) == (len(CLASSICAL[formula]), "proved")
    assert f"No real tensor of rank below {len(CLASSICAL[formula])} fits" in checker.check(result.certificate).sentence


@pytest.mark.parametrize(("dim", "order"), [(2, 3), (2, 4), (2, 5), (2, 8), (3, 3), (3, 4), (3, 5), (4, 3), (5, 3)])
def test_no_bound_exceeds_a_known_sum_and_the_checker_agrees_on_each(dim, order):
    generator = random.Random(dim * order)
    axes = np.eye(dim, dtype=int).tolist()
    for width, size in product(range(1, 9), (1, 2, 6)):
        vectors = [[generator.randint(-size, size) for _ in range(dim)] for _ in range(width)]
        known = network(order, [(generator.choice([-2, -1, 1, 1]), vector) for vector in vectors]).normalised()
        if not known.tensor().entries:
            continue
        form = bounds.restricted(as_checked(known), axes, order)
        for bound in form_bounds.bounds(form_bounds.Form.of(known)):
            fields = dict(bound.evidence)
            assert bounds.ARGUMENTS[fields.pop("route")](form, fields) == bound.rank <= len(known.terms)


@pytest.mark.parametrize(("dim", "order", "width"), [(4, 3, 5), (3, 5, 7), (5, 3, 7), (4, 4, 8), (6, 3, 3), (7, 3, 10)])
def test_a_general_short_sum_meets_its_bound(dim, order, width):
    known = random_network(random.Random(1), dim, order, width)
    assert bound_on(known, rows_for(dim, order)).rank == width


XYZ = network(3, [(fmpq(a * b, 24), (1, a, b)) for a in (1, -1) for b in (1, -1)])


def test_only_what_the_rows_determine_is_bounded():
    in_a_plane = [[a, b, a] for a, b in rows_for(2, 3)]
    on_a_cubic = [[0 if i == n % 3 else entry for i, entry in enumerate(x)] for n, x in enumerate(rows_for(3, 3))]
    on_a_conic = [[1, t, t * t] for t in range(-12, 12)]
    assert bound_on(XYZ, in_a_plane).rank == 3  # there it is x²y
    assert [bound_on(XYZ, rows) for rows in (on_a_cubic, on_a_conic, rows_for(3, 3)[:9])] == [None] * 3


def forged(rows, terms, order, bound, basis=None):
    dim = len(rows[0])
    basis = np.eye(dim, dtype=int).tolist() if basis is None else basis
    independent = {"prime": PRIME, "rows": list(range(len(rows))), "probes": list(map(list, exponents(dim, order)))}
    evidence = {"independent": independent, "basis": [list(map(str, axis)) for axis in basis], "bound": bound}
    return recovering(rows, terms, order, minimal=("proved", {"route": "lower_bound"} | evidence))


def arguments(dim, order):
    yield {"route": "real_roots"}
    yield {"route": "unheard of"}
    for level in range(order + 1):
        yield {"route": "catalecticant", "level": level}
        for wedge in range(dim + 1):
            yield {"route": "koszul", "level": level, "wedge": wedge, "prime": PRIME}
    for direction in product((0, 1), repeat=dim):
        yield {"route": "derivatives", "direction": list(direction)}
        for level, side in product(range(order), range(4)):
            part = {"rows": list(range(side)), "columns": list(range(side))}
            yield {"route": "pencil", "level": level, "directions": [[3, 1, 7][:dim], list(direction)]} | part


@pytest.mark.parametrize(
    ("order", "terms", "routes"),
    [
        (1, [term(1, 1, 2)], {"catalecticant", "koszul"}),
        (3, [term(1, 1, 2)], {"catalecticant", "koszul", "derivatives"}),
        (4, [term(1, 1, 0), term(-1, 0, 1)], {"catalecticant", "koszul", "derivatives", "real_roots"}),
        (3, [term(1, 1, 1), term(-1, 1, -1), term(-2, 0, 1)], {"pencil", "derivatives", "real_roots"}),
        (3, [term(1, 1, 1, 0), term(-1, 1, -1, 0), term(-2, 0, 1, 0), term(1, 0, 0, 1)], {"pencil"}),
        (3, [term(a * b, 1, a, b) for a in (1, -1) for b in (1, -1)], {"koszul", "derivatives", "pencil"}),
    ],
)
def test_an_argument_is_accepted_at_the_least_width_and_none_at_one_more(order, terms, routes):
    dim = len(terms[0]["vector"])
    rows = [list(alpha) for alpha in exponents(dim, order)]
    half = terms[0] | {"weight": str(Fraction(terms[0]["weight"]) / 2)}
    assert {bound["route"] for bound in arguments(dim, order) if forged(rows, terms, order, bound)} == routes
    assert not any(forged(rows, [half, half, *terms[1:]], order, bound) for bound in arguments(dim, order))


def test_a_bound_on_the_network_is_rejected_unless_the_rows_determine_it():
    squares = [term(1, 1, 0), term(1, 0, 1)]
    bound = {"route": "catalecticant", "level": 1}
    assert forged([[1, 0], [0, 1], [1, 1]], squares, 2, bound)
    assert not forged([[1, 0], [0, 1], [2, 0]], squares, 2, bound)  # (x + y)² fits
    assert not forged([[1, 0], [2, 0], [3, 0]], squares, 2, bound)  # the basis leaves the span
    assert not forged([[1, 0], [2, 0], [3, 0]], squares, 2, bound, basis=[[1, 0], [2, 0]])
    assert not forged([[1, 0], [0, 1], [1, 1]], squares, 2, bound, basis=[])


def test_sturm_counts_the_distinct_real_roots():
    generator = random.Random(0)
    for _ in range(100):
        roots = generator.choices(range(-3, 4), k=generator.randrange(6))
        polynomial = fmpq_poly([generator.choice([-2, 3])]) * fmpq_poly([2, 1, 1]) ** generator.randrange(3)
        for root in roots:
            polynomial *= fmpq_poly([-root, 1])
        assert bounds.distinct_real_roots(polynomial) == len(set(roots))


def outcome(read, value):
    try:
        integers, scale = read(value)
    except checker.RejectedError:
        return None
    return list(integers), scale


def test_the_quick_reader_agrees_with_the_strict_one():
    entries = ["0", "-7", "007", "2/4", "-1/6", "3/01", "9" * 5000, "1/0", "1/-2", "1,2", "", "+1", " 1", "1_0", "1\n"]
    entries += ["٣", "1/", "1.5", 1, None, ["1"]]
    for row in [*map(list, product(entries, repeat=2)), "12", {"1": "2"}]:
        strict = outcome(lambda value: designs.cleared(listing(value, rational)), row)
        assert outcome(tables.read_cleared_row, row) == strict


def test_listed_rows_must_leave_one_solution():
    rows = [[1, 0], [2, 0], [0, 1], [1, 1]]
    for listed, is_enough in (([0, 2, 3], True), ([0, 1, 2], False), ([], False), ([0, 2, 4], False)):
        linear = ("proved", {"route": "linear", "prime": PRIME, "rows": listed})
        assert recovering(rows, [term(1, 1, 2)], unique=linear) == is_enough


def test_of_a_tall_table_few_rows_are_solved_and_all_are_evaluated():
    rows = [[n, 0] for n in range(2500)]
    rows[2000:2002] = [[0, 1], [1, 1]]
    certificate = verify.recover([[a, b, (a + 2 * b) ** 2] for a, b in rows], order=2, certificate=True).certificate
    assert len(certificate["evidence"]["unique"]["rows"]) == 3
    assert accepts(certificate)
    certificate["instance"]["labels"][-1] = "1"
    assert not accepts(certificate)


def test_support_minors_on_a_tall_table_list_only_independent_rows():
    on_a_conic = [[1, t, t * t] for t in range(-20, 20)]
    rows = [[*x, (x[0] + x[1]) ** 3 + (x[1] - x[2]) ** 3] for x in on_a_conic]
    certificate = verify.recover(rows, order=3, certificate=True).certificate
    evidence = certificate["evidence"]["minimal"]
    assert (evidence["route"], len(evidence["rows"])) == ("support_minors", 7)  # the polynomials of degree 6 in t
    assert accepts(certificate)
    evidence["rows"] = evidence["rows"][:3]
    assert not accepts(certificate)


def test_wrong_repeated_factors_give_no_bound(monkeypatch):
    class Misfactored(fmpz_poly):
        def factor_squarefree(self):
            return 1, [(fmpz_poly([-1, 0, 1]), 2)]

    def counts_of_real_factors():
        return [bound.rank for bound in form_bounds.bounds(form) if bound.evidence["route"] == "real_roots"]

    # −2·(x² + y²)·(x − y)² has two real linear factors.
    form = form_bounds.Form.of(
        into_powers(Tensor.from_polynomial(2, 4, {(4, 0): -2, (3, 1): 4, (2, 2): -4, (1, 3): 4, (0, 4): -2}))
    )
    assert counts_of_real_factors() == [2]
    monkeypatch.setattr(form_bounds, "fmpz_poly", Misfactored)
    assert counts_of_real_factors() == []


def test_conjugates_need_every_root():
    """θ² − 2 changes its sign at √2, but the sum over its roots has a second term."""
    conjugates = real._Conjugates([fmpq(-2), fmpq(0)], [fmpq(2), fmpq(0)], [[fmpq(1), fmpq(0)], [fmpq(0), fmpq(1)]])
    root = fmpq(isqrt(2 << 400), 1 << 200)
    assert real._at_real_roots(conjugates, [-root, root], 3, 150).width == 2
    assert real._at_real_roots(conjugates, [root], 3, 150) is None


def test_one_row_off_a_conic_decides_a_tall_table():
    steps = np.arange(-6000, 6000)
    rows = np.c_[np.ones_like(steps), steps, steps**2]
    rows[121] = [3, 1, 4]
    labels = ((rows @ np.array([[1, 2], [2, -1], [3, 1]])) ** 2).sum(axis=1)
    result = verify.recover(rows, labels, order=2, require="unique", certificate=True)
    assert (result.verdict, result.values["rank"]) == ("proved", 2)
    assert verify.check(result.certificate)[0].problems == ()
