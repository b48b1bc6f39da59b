"""Theorem 2.2: the training data determine a polynomial network of width at most r. See proofs/thm_2_1.md."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify import exact
from verify.maths import measurement, tensors
from verify.results import Finding, Role, Severity
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.errata import Counterexample
from verify.statements.declaring.generic import GenericOptions, RandomDesign, random_designs

STATEMENT = paper = Statement(
    id="thm_2_2",
    title="Theorem 2.2",
    says="With more than 2ℓ²rd samples, the teacher is the only network of width at most r that fits.",
    latex=r"\mathbb{P}\left[\forall f^*\in S_r:\{f\in S_r:f(X_i)=Y_i\ \forall i\}=\{f^*\}\right]=1"
    r"\quad\text{if}\quad N>2\ell^2rd",
    hypotheses=(
        wording.LOG_CONCAVE,
        wording.INDEPENDENT_INPUTS,
        "S_r is the set of two-layer networks of width at most r with the activation t^ℓ. The teacher f* is in S_r, "
        "and Y_i = f*(X_i).",
        "N ≥ Crd for a constant C > 2ℓ². The paper writes N = Ω(dr).",
    ),
    computed=f"{wording.ONE_GOOD_DESIGN} That two networks are one function only if they are one tensor is confirmed "
    "by an exact rank, for d ≤ 4 and ℓ ≤ 4.",
    uses=("sec_1_1", "prop_3_1"),
    request=GenericOptions,
    settings=random_designs,
    certifies=True,
)


@paper.decided("The teacher is the only function in S_r that fits the data.", role=Role.RESULT)
def unique_network(at: RandomDesign) -> Finding:
    return at.identifies("all networks of width ≤ r")


@unique_network.misprinted(
    "Theorem 2.2",
    position=(7, 2),
    severity=Severity.TYPO,
    printed="the set of the f in S_r with Y_i = f*(X_i) for all i is {f*}",
    corrected="the set of the f in S_r with Y_i = f(X_i) for all i is {f*}",
    effect="The printed condition does not mention f, so it holds for every network. The proof uses the right one.",
    latex=(
        r"\{f\in S_r:Y_i=f^*(X_i),\forall i\in[N]\}=\{f^*\}",
        r"\{f\in S_r:Y_i=f(X_i),\forall i\in[N]\}=\{f^*\}",
    ),
)
def every_network_is_in_the_printed_set() -> Counterexample:
    teacher = tensors.network(2, [(1, (1,))])
    other = tensors.network(2, [(2, (1,))])
    x = (1,)
    return Counterexample(
        "Take d = r = 1, ℓ = 2, f*(x) = x² and f(x) = 2x². Whatever the samples are, f is in the printed set, so it "
        "would have to equal f*.",
        ("f(1)", other(x)),
        "=",
        ("f^*(1)", teacher(x)),
        {"teacher": teacher.to_json(), "also_in_the_set": other.to_json(), "x": x},
        premise=teacher.tensor().measure(x) == teacher(x),
        text="f(1) = f*(1)",
    )


@paper.derived(
    "Proposition 3.1 gives the theorem for N ≥ Crd with C > 2ℓ², since N then exceeds 2ℓ²rd.",
    "every size, in symbols",
    only="the comparison of the two counts",
)
def enough_samples() -> Iterator[Comparison]:
    S = exact.symbolic
    r, order, d, excess = S.positive("r order d excess")
    C = 2 * order**2 + excess
    yield compare(S.equal(C * r * d - excess * r * d, tensors.paper_samples(d, order, r) - 1))


@enough_samples.misprinted(
    "Theorem 2.2, the number of samples",
    position=(7, 1),
    severity=Severity.EDGE_CASE,
    printed="“Provided N = Ω(dr)”",
    corrected="provided N ≥ Crd for a constant C > 2ℓ², as in Theorem 2.1",
    effect="None, if Ω(dr) is read as a large enough multiple of dr. No constant is named, and a small one fails.",
    latex=(r"N=\Omega(dr)", r"N\ge Crd,\quad C>2\ell^2"),
)
def a_small_constant_is_not_enough() -> Counterexample:
    x = (1, 1)
    teacher = tensors.network(2, [(1, (1, -1))])
    other = tensors.network(2, [(2, (1, -1))])
    elsewhere = (1, 0)
    return Counterexample(
        "With r = 1, N = d − 1 is Ω(dr), yet some w ≠ 0 is orthogonal to all the inputs. Then f*(x) = ⟨w, x⟩^ℓ and "
        "f = 2f* both give every label 0, so they would have to be equal. Take d = ℓ = 2, X_1 = (1, 1) and "
        "w = (1, −1).",
        ("f(1,0)", other(elsewhere)),
        "=",
        ("f^*(1,0)", teacher(elsewhere)),
        {"design": [x], "teacher": teacher.to_json(), "also_fits": other.to_json(), "x": elsewhere},
        premise=teacher(x) == other(x) == 0,
        text="f(1, 0) = f*(1, 0)",
    )


@paper.proved(
    "Two networks are one function exactly when they are one tensor.",
    "every d ≤ 4 and ℓ ≤ 4",
    takes_instance=False,
    can_refute=False,
)
def functions_are_tensors() -> Iterator[Comparison]:
    for dim, order in product(range(1, 5), repeat=2):
        points = measurement.design_of(tensors.exponents(dim, order), dim)
        yield compare(measurement.measurement_rank(points, order).rank == tensors.entry_count(dim, order), dim=dim)
