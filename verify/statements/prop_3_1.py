"""Proposition 3.1: no unit tensor of rank at most 2r measures zero on a random design. See proofs/prop_3_1.md.

The result is proved by this project's own route. The displays of the paper's proof, in Section 4.3, are evaluated on a
finite set of unit tensors with a finite law of inputs, or in symbols.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

from verify import exact, inputs
from verify.maths import laws, tensors
from verify.results import Extent, Finding, Role, Severity
from verify.statements import examples
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.errata import Counterexample
from verify.statements.declaring.generic import GenericOptions, RandomDesign, random_designs

STATEMENT = paper = Statement(
    id="prop_3_1",
    title="Proposition 3.1",
    says="With more than 2ℓ²rd samples, no unit tensor of rank at most 2r measures zero on all of them.",
    latex=r"\mathbb{P}\left[\zeta_S(2r)\cap\{T:\langle T,X_i^{\otimes\ell}\rangle=0\ \forall i\}=\varnothing\right]=1"
    r"\quad\text{if}\quad N>2\ell^2rd",
    hypotheses=(
        wording.LOG_CONCAVE,
        wording.INDEPENDENT_INPUTS,
        "ζ_S(2r) is the set of tensors of order ℓ, symmetric rank at most 2r and norm 1.",
        "N ≥ Crd for a constant C > 2ℓ².",
    ),
    computed=f"{wording.ONE_GOOD_DESIGN} The paper's own steps, (10) to (21), are checked in symbols or on a finite "
    "model.",
    uses=("lemma_4_5", "thm_4_6", "prop_4_7"),
    request=GenericOptions,
    settings=random_designs,
    certifies=True,
)
FINITE = "12 unit tensors of order 2 in the plane, their smallest net at ε = 1/3, and inputs on a grid"


@paper.decided("No unit tensor of rank at most 2r measures zero on every sample.", role=Role.RESULT)
def empty_intersection(at: RandomDesign) -> Finding:
    return at.identifies("all tensors of rank ≤ 2r")


@empty_intersection.misprinted(
    "Proposition 3.1",
    position=(7, 4),
    severity=Severity.TYPO,
    printed="with probability one, the intersection is {0}",
    corrected="with probability one, it is empty",
    effect="None: the proof shows that it is empty. The later display with {0, T_Δ} has the same slip.",
    latex=(
        r"\zeta_S(2r)\cap\{T:\langle T,X_i^{\otimes\ell}\rangle=0,\forall i\in[N]\}=\{0\}",
        r"\zeta_S(2r)\cap\{T:\langle T,X_i^{\otimes\ell}\rangle=0,\forall i\in[N]\}=\varnothing",
    ),
)
def zero_is_not_a_unit_tensor() -> Counterexample:
    zero = examples.dense.power((0,), 1)
    norm_squared = examples.dense.inner(zero, zero)
    return Counterexample(
        "The printed event puts the zero tensor in ζ_S(2r), whose members have norm 1 by (8). So it never happens.",
        (r"\|0\|_F^2", norm_squared),
        "=",
        ("1", 1),
        {"tensor": "0", "norm_squared": norm_squared},
        text="‖0‖² = 1",
    )


@paper.checked("ζ_S(2r) is the tensors of rank at most 2r and norm 1.", FINITE, takes_instance=False)
def eq_8() -> Iterator[Comparison]:
    for network in examples.finite_model().networks:
        array = examples.dense.sum_of_powers(network)
        norm_squared = examples.dense.inner(array, array)
        yield compare(norm_squared == network.tensor().norm_squared() == 1, network=network.to_json())


# In the proofs in symbols L is log(1/ε), for ε < 1. A symbol is the same wherever it has the same name.


def log_net_size() -> Any:
    S = exact.symbolic
    r, order, d, C, L = S.positive("r order d C L")
    return 2 * r * order * d * S.log(2 / S.exp(-L)) + C * r * order**2 * d * S.log(d)


def log_small_ball() -> Any:
    """The logarithm of the right side of (11)."""
    S = exact.symbolic
    order, N, C, Xi, L = S.positive("order N C Xi L")
    return N * S.log(C * order / Xi ** (1 / order) * (2 * S.exp(-L) * L) ** (1 / order))


@paper.derived(
    "The net has at most (2/ε)^(2rℓd)·d^(Crℓ²d) points.", "given Lemma 4.5, in symbols", extent=Extent.CONDITIONAL
)
def eq_10() -> Iterator[Comparison]:
    S = exact.symbolic
    r, order, d, C, L = S.positive("r order d C L")
    net_size = (2 * S.exp(L)) ** (2 * r * order * d) * d ** (C * r * order**2 * d)
    yield compare(S.equal(S.log(net_size), log_net_size()))


@paper.derived(
    "One tensor of the net has all N measurements small with at most the printed probability.",
    "given Theorem 4.6 and Proposition 4.7, in symbols",
    extent=Extent.CONDITIONAL,
    note="Theorem 4.6 gives Ξ^(1/2ℓ) in place of Ξ^(1/ℓ). As Ξ ≤ 1, the printed bound is weaker, and holds.",
)
def eq_11() -> Iterator[Comparison]:
    S = exact.symbolic
    order, N, C, Xi, L = S.positive("order N C Xi L")
    loss, excess = S.nonnegative("loss excess")
    second_moment = S.exp(-loss + excess)  # at least Ξ = exp(−loss)
    cited = N * S.log(C * order * (2 * S.exp(-L) * L / S.sqrt(second_moment)) ** (1 / order))
    yield compare(S.at_most(cited, log_small_ball().subs(Xi, S.exp(-loss))))


@paper.checked("A tensor and its neighbour in the net measure alike, to within ε·‖X‖^ℓ.", FINITE, takes_instance=False)
def eq_12_14() -> Iterator[Comparison]:
    m = examples.finite_model()
    for tensor, x in product(m.units, m.inputs):
        centre = m.nearest(tensor)
        power = examples.dense.power(x, 2)
        moduli = abs(tensor.measure(x)) - abs(centre.measure(x))
        difference = tensor.plus(-1, centre).measure(x)
        by_norms = m.gap(tensor, centre) * examples.dense.inner(power, power)
        yield compare(moduli**2 <= difference**2 <= by_norms <= (m.epsilon * tensors.dot(x, x)) ** 2, x=x)


@paper.checked(
    "So the least response over all tensors is at least that over the net, less ε·max ‖X_i‖^ℓ.",
    FINITE,
    takes_instance=False,
)
def eq_15() -> Iterator[Comparison]:
    m = examples.finite_model()
    for design in m.designs:
        slack = m.epsilon * max(tensors.dot(x, x) for x in design)
        yield compare(m.least_response(m.units, design) >= m.least_response(m.net, design) - slack, design=design)


@paper.checked("A small response implies a small one on the net, or a long input.", FINITE, takes_instance=False)
def eq_16() -> Iterator[Comparison]:
    m = examples.finite_model()
    yield compare(set() < m.small(m.units, 1) <= m.small(m.net, 2) | m.long())


@paper.checked(
    "Two union bounds.", FINITE, takes_instance=False, note="In (18) the tensor must be the worst one of the net."
)
def eq_17_18() -> Iterator[Comparison]:
    m = examples.finite_model()
    small_on_net = m.small(m.net, 2)
    long = m.long()
    # The sum in (17) exceeds the number of designs here. Leaving out the long ones is sharper, and implies it.
    yield compare(0 < len(m.small(m.units, 1) - long) <= len(small_on_net - long))
    # (18): the event for the net is the union of the events for its tensors.
    events = [m.small([centre], 2) for centre in m.net]
    worst = max(len(event) for event in events)
    yield compare(small_on_net == set().union(*events) and len(small_on_net) <= len(m.net) * worst)


def printed_exponent() -> Any:
    """The argument of exp in (19)."""
    S = exact.symbolic
    order, N, C, Xi, L = S.positive("order N C Xi L")
    powers = -N / order * S.log(1 / (2 * S.exp(-L))) + N / order * S.log(L)
    return log_net_size() + powers + N * S.log(C * order / Xi ** (1 / order))


@paper.derived(
    "(10) times (11) is the exponential in (19).",
    "every size and ε < 1, in symbols",
)
def eq_19_20() -> Iterator[Comparison]:
    yield compare(exact.symbolic.equal(log_net_size() + log_small_ball(), printed_exponent()))


@paper.derived("With N = Crd, the powers of ε leave C′·r·d·log ε, where C′ = C/ℓ − 2ℓ.", "every size, in symbols")
def powers_of_epsilon() -> Iterator[Comparison]:
    S = exact.symbolic
    r, order, d, C, L = S.positive("r order d C L")
    powers = 2 * r * order * d * L - C * r * d / order * L
    margin = C / order - 2 * order  # C′
    yield compare(S.equal(powers, margin * r * d * -L))


def drift(power: Any) -> Any:
    """How fast log((19) over ε^power·log(1/ε)^(N/ℓ)) grows with log(1/ε)."""
    S = exact.symbolic
    order, N, L = S.positive("order N L")
    return (printed_exponent() + power * L - N / order * S.log(L)).diff(L).expand()


@paper.derived(
    "(19) is a constant times ε^(C′rd)·log(1/ε)^(N/ℓ), which tends to 0.", "every size and C′ > 0, in symbols"
)
def eq_21() -> Iterator[Comparison]:
    S = exact.symbolic
    r, order, d, N, L = S.positive("r order d N L")
    margin = S.positive("margin")  # C′
    yield compare(S.equal(drift(margin * r * d).subs(N, (margin + 2 * order) * order * r * d), 0))
    # The logarithm of the bound, over L, tends to −C′rd.
    yield compare(S.tends_to_zero(N / order * S.log(L) / L, L))


@eq_21.misprinted(
    "(21)",
    position=(21, 0),
    severity=Severity.TYPO,
    printed="(19) is at most ε^(C′ℓrd)·log(1/ε)^(N/ℓ)·O_ε(1)",
    corrected="the power of ε is C′rd, as in the line above",
    effect="For ℓ > 1 the printed bound is too small, by a factor that is unbounded. The right one still tends to 0.",
    latex=(r"\epsilon^{C'\ell rd}", r"\epsilon^{C'rd}"),
)
def the_power_of_epsilon_is_too_high() -> Counterexample:
    r, order, d, N = exact.symbolic.positive("r order d N")
    sizes = {r: 1, order: 2, d: 2, N: 18}
    margin = N / (r * d * order) - 2 * order  # C′
    power = exact.fmpq(str(-drift(0).subs(sizes)))
    printed = exact.fmpq(str((margin * order * r * d).subs(sizes)))
    return Counterexample(
        "Take r = 1, ℓ = d = 2 and C = 9, so that N = 18 and C′ = 1/2. For (21) to bound (19) as ε tends to 0, the "
        "power of ε in (19) must be at least the one in (21).",
        (r"\frac{N}{\ell}-2r\ell d", power),
        r"\ge",
        (r"C'\ell rd", printed),
        {"rank": 1, "order": 2, "dim": 2, "C": 9, "ratio_of_19_to_21": f"a constant times (1/ε)^{printed - power}"},
        text="N/ℓ − 2rℓd ≥ C′ℓrd",
    )


@paper.derived(
    "The constant in (21) depends on the law, through a factor Ξ^(−N/ℓ).", "every size and every Ξ, in symbols"
)
def constant_depends_on_the_law() -> Iterator[Comparison]:
    S = exact.symbolic
    order, N, Xi = S.positive("order N Xi")
    yield compare(S.equal(printed_exponent() - printed_exponent().subs(Xi, 1), -N / order * S.log(Xi)))


@constant_depends_on_the_law.misprinted(
    "The sentence after (21)",
    position=(21, 1),
    severity=Severity.EDGE_CASE,
    printed="“the terms O_ε(1) depend only on r, ℓ, d”",
    corrected="they depend on r, ℓ, d, the constant C in N = Crd, and the law",
    effect="None: the law and C are fixed while ε tends to 0.",
    latex=(r"r,\ell,d", r"r,\ell,d,C,\mathcal{D}"),
)
def two_laws_give_two_constants() -> Counterexample:
    def factor(law: str) -> exact.fmpq:
        """Ξ^(−1/ℓ) at d = ℓ = 2, where it is the reciprocal of the constant in (35)."""
        moments = inputs.read_law(law).moments(4)
        D = [laws.hankel_determinant(moments, n) for n in range(3)]
        return max(*D, 1) / min(D)

    factors = {law: factor(law) for law in ("normal(0,1)", "normal(0,1/2)")}
    wide, narrow = factors.values()
    return Counterexample(
        "Take d = ℓ = 2 and a centred normal law of standard deviation σ. Then (19) holds the N-th power of Ξ^(−1/ℓ), "
        "with Ξ from (35). That would have to be the same at σ = 1 and σ = 1/2, yet it grows without bound as σ "
        "tends to 0.",
        (r"\Xi_{\sigma=1}^{-1/\ell}", wide),
        "=",
        (r"\Xi_{\sigma=1/2}^{-1/\ell}", narrow),
        {"dim": 2, "order": 2, "factors": factors},
        text="Ξ(σ = 1)^(−1/ℓ) = Ξ(σ = 1/2)^(−1/ℓ)",
    )


@paper.derived(
    "The term (20) tends to 0 with ε, which the paper leaves unsaid.",
    "every law with a variance, in symbols",
    only="the limit of Markov's bound",
)
def long_inputs_are_rare() -> Iterator[Comparison]:
    S = exact.symbolic
    order, d, N, L = S.positive("order d N L")
    # Markov's inequality for ‖X_i‖², and a union bound.
    yield compare(S.tends_to_zero(N * d * S.positive("second_moment") / L ** (2 / order), L))


@paper.proved(
    "The infimum over ζ_S(2r) of the largest measurement is positive, with probability one.",
    "at (d, ℓ, r; N) = (16,2,1; 129) and (9,3,1; 163), by certificates, which exclude limits of tensors too",
    takes_instance=False,
    can_refute=False,
)
def infimum_is_positive() -> Iterator[Comparison]:
    for sizes in ((16, 2, 1, 129), (9, 3, 1, 163)):
        yield compare(RandomDesign(*sizes).proof.evidence is not None)
