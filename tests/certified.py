"""Valid certificates of every kind, and for each kind an oracle that says whether a certificate's claim is true."""

import math
from fractions import Fraction
from itertools import product

import oracles

import verify
from verify.maths.packing import signs

ON_A_CONE = [[1, 1, 0], [1, -1, 1], [1, 1, 2], [1, -1, -3], [1, 1, 5], [1, -1, 4]]
MOSTLY_FLAT = [[1, 20, 0], [31, 7, 0], [5, 61, 0], [17, 3, 0], [474747, 595957, 838384]]
ON_TWO_LINES = [[1, t, 70 * t + 3] for t in range(20, 30)] + [[t, 1, 90 * t - 1] for t in range(40, 50)]
GENERIC = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [1, 2, 5], [7, -3, 11]]
PLANE = [[1, 0], [0, 1], [1, 1], [1, -2]]
LINES = [[1, 0], [0, 1], [1, 1], [1, -1], [2, 1]]
SPACE = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [1, 2, 3]]
EXAMPLES = {
    "polys of a law": lambda: verify.polys(law="gamma(2,1/2)", degree=3, certificate=True),
    "polys of moments": lambda: verify.polys(moments=[1, 0, 2, 0, 24], degree=2, certificate=True),
    "a full rank": lambda: verify.kernel([[1, 2], [2, 4], ["1/2", 3], [1, 1]], order=2, certificate=True),
    "relations of columns": lambda: verify.kernel(ON_A_CONE, order=2, certificate=True),
    "relations of rows": lambda: verify.kernel(MOSTLY_FLAT, order=2, certificate=True),
    "two lines": lambda: verify.kernel(ON_TWO_LINES, order=8, certificate=True),
    "a conic": lambda: verify.kernel([[1, t, t * t] for t in range(18)], order=5, certificate=True),
    "a hyperplane": lambda: verify.kernel([[1, 2, 3], [3, 2, 5], [1, 0, 1], [0, 1, 1]], order=2, certificate=True),
    "a Gram matrix": lambda: verify.kernel([[1, 2, 3, 4], [0, 1, 0, 5]], order=2, certificate=True),
    "no direction": lambda: verify.kernel([[0, 0]], order=2, certificate=True),
    "a packing by the largest entry": lambda: packing_of("++++++ ++++-- ++--++ +-+-+- +--+-+", 7, 2),
    "a packing with opposite rows": lambda: packing_of("+++++++ ------- +++---- ++--++- +-+-+-+ --++++-", 9, 2),
    "a packing by enumeration": lambda: packing_of("+++++ ++++- +++-+ ++-+- +-+-- +--++", 2, 3),
    "a packing of distance zero": lambda: packing_of("++ +- ++", 2, 1),
    "a design of full rank": lambda: identified(PLANE[:3], 2, 2),
    "rows that span": lambda: identified(SPACE[:3], 3, 1),
    "directions in the plane": lambda: identified(PLANE, 5, 2, "complete"),
    "the complement property": lambda: identified(SPACE, 4, 1, "complete"),
    "support minors": lambda: identified(SPACE, 2, 1, "algebraic"),
    "support minors of a higher degree": lambda: identified(GENERIC, 3, 1, "algebraic"),
    "a rational collision": lambda: identified(SPACE[:4], 4, 1),
    "an enclosed collision": lambda: identified(PLANE, 4, 2, "numerical"),
    "a minimal, unique network": lambda: recovered(
        [[*x, x[0] ** 2 - 2 * (x[1] + x[2]) ** 2] for x in [*SPACE, [3, 1, 7]]], 2
    ),
    "a network by support minors": lambda: recovered([[*x, 3 * (x[0] - x[2]) ** 3] for x in GENERIC], 3),
    "a network with a rival": lambda: recovered([[1, 0, 1], [0, 1, "9/4"]], 2),
    "a network within a tolerance": lambda: recovered(
        [[a, b, round((a + 2 * b) ** 3 / 7, 4)] for a, b in [*LINES, [3, 1], [1, 4], [3, -2]]], 3
    ),
    "a network that is not isolated": lambda: recovered([[1, 2, 3], [2, 4, 12]], 2),
    "the zero network": lambda: recovered([[1, 2, 0]], 3),
    "the paper's constant": lambda: verify.prop_4_7(law="beta(2,3)", dim=3, order=3, certificate=True),
    "the sharp constant": lambda: verify.prop_4_7(law="exponential", dim=4, order=2, constant=2, certificate=True),
    "every dimension": lambda: verify.prop_4_7(law="triangular(-2,1,1)", dim="all", order=3, certificate=True),
    "a false constant": lambda: verify.prop_4_7(moments=[1, 1, 2, 6, 24], dim=3, order=2, constant=3, certificate=True),
}


def recovered(rows, order):
    return verify.recover(rows, order=order, certificate=True)


def recover(instance, claim):
    """For the examples above, whose ranks are at most 2 and whose rivals are found on a small grid."""
    rows, labels, order = fractions(instance["rows"]), fractions(instance["labels"]), instance["order"]
    terms = [(Fraction(term["weight"]), fractions(term["vector"])) for term in claim["terms"]]
    outputs = [sum(a * sum(p * q for p, q in zip(v, x)) ** order for a, v in terms) for x in rows]
    tolerance = Fraction(claim.get("tolerance") or 0)
    if any(abs(output - label) > tolerance * max(map(abs, labels)) for output, label in zip(outputs, labels)):
        return False
    span = oracles.measurement_rank(rows, 1)
    if claim.get("isolated") == ("proved" if terms and span < len(rows[0]) else "refuted"):
        return False
    if tolerance:
        is_telling = len(terms) * span < oracles.measurement_rank(rows, order)
        is_minimal = len(terms) <= 1 and tolerance < 1
        return is_telling and claim["unique"] == "undecided" and (is_minimal or claim["minimal"] == "undecided")
    fitting = set()
    for v in product(range(-3, 4), repeat=len(rows[0])):
        outputs = [sum(p * q for p, q in zip(v, x)) ** order for x in rows]
        a = next((label / out for label, out in zip(labels, outputs) if out), 0)
        if [a * out for out in outputs] == labels:
            fitting.add(tuple(a * oracles.monomial(v, alpha) for alpha in oracles.alphas(len(v), order)))
    narrower = (len(terms) > 0 and not any(labels)) or (len(terms) > 1 and bool(fitting))
    rivals = len(terms) > 0 and len(fitting) > 1
    return not (claim["minimal"] == "proved" and narrower) and not (claim["unique"] == "proved" and rivals)


def identified(rows, order, rank, route="auto"):
    return verify.identify(rows, order=order, rank=rank, route=route, certificate=True)


def identify(instance, claim):
    identifies = oracles.identifies(fractions(instance["rows"]), instance["order"], instance["rank"])
    if identifies is None:  # a design that fails at rank 1 fails at every rank
        return claim["verdict"] == "refuted" and not oracles.identifies(
            fractions(instance["rows"]), instance["order"], 1
        )
    return claim["verdict"] == ("proved" if identifies else "refuted")


def packing_of(text, order, rank):
    return verify.packing(signs(text), order=order, rank=rank, certificate=True)


def packing(instance, claim):
    rows, order, rank = signs(" ".join(instance["rows"])), instance["order"], instance["rank"]
    distance = oracles.subset_distance(rows, order, *claim["subsets"])
    return int(claim["min_distance_squared_scaled"]) == distance == oracles.least_distance(rows, order, rank)


def fractions(values):
    return [fractions(value) if isinstance(value, list) else Fraction(value) for value in values]


def polys(instance, claim):
    family, norms = oracles.gram_schmidt(oracles.law_moments(instance, 2 * instance["degree"]), instance["degree"])
    hankel = [math.prod(norms[: n + 1]) for n in range(len(norms))]
    return fractions([claim["monic"], claim["norms_squared"], claim["hankel"]]) == [family, norms, hankel]


def second_moment(instance, claim):
    dim, order = instance["dim"], instance["order"]
    m = tuple(oracles.law_moments(instance, 2 * order))
    if claim["constant"] == "paper":
        norms = oracles.gram_schmidt(m, order)[1]
        hankel = [math.prod(norms[: n + 1]) for n in range(order + 1)]
        constant = (min(hankel) / max(hankel)) ** dim
    else:
        constant = Fraction(claim["constant"])
    return (
        oracles.bound_holds(m, dim, order, Fraction(claim["sharp_lower"]))
        and not oracles.bound_holds(m, dim, order, Fraction(claim["sharp_upper"]) + Fraction(1, 10**40))
        and claim["verdict"] == ("proved" if oracles.bound_holds(m, dim, order, constant) else "refuted")
    )


def every_dimension(instance, claim):
    """By the blocks of one dimension, whose constant is above the infimum by about 1/d."""
    moments = oracles.law_moments(instance, 2 * instance["order"])
    far = verify.prop_4_7(moments=moments, dim=10**9, order=instance["order"], constant=0).exact("sharp_upper")
    holds = claim["constant"] == "paper" or Fraction(claim["constant"]) <= far
    encloses = Fraction(claim["sharp_lower"]) <= far <= Fraction(claim["sharp_upper"]) * Fraction(10**7 + 1, 10**7)
    return encloses and claim["verdict"] == ("proved" if holds else "refuted")


def kernel(instance, claim):
    rank = oracles.measurement_rank(fractions(instance["rows"]), instance["order"])
    columns = len(oracles.alphas(len(instance["rows"][0]), instance["order"]))
    return claim == {"rank": rank, "kernel_dimension": columns - rank}


ORACLES = {
    "every_dimension": every_dimension,
    "recover": recover,
    "identify": identify,
    "packing": packing,
    "kernel": kernel,
    "polys": polys,
    "second_moment": second_moment,
}
