"""Section 1.1: a two-layer network with activation t^ℓ is a symmetric tensor, and its labels are measurements."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from verify import exact
from verify.maths import tensors
from verify.results import Role, Severity
from verify.statements import examples
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.errata import Counterexample
from verify.statements.declaring.shapes import Shape, ShapeOptions, shapes

STATEMENT = paper = Statement(
    id="sec_1_1",
    title="Section 1.1",
    says="A polynomial network of width r is a symmetric tensor of rank at most r.",
    latex=r"\sum_{j\le r}a_j\langle W_j,X\rangle^\ell=\langle T,X^{\otimes\ell}\rangle,"
    r"\qquad T=\sum_{j\le r}a_jW_j^{\otimes\ell}",
    hypotheses=(
        "The network has width r and the activation σ(t) = t^ℓ.",
        "Its weights a_j and W_j, and the input X, are any real numbers and vectors.",
    ),
    computed="At five sizes (d, ℓ), one neuron's label is multiplied out as a polynomial and compared with the "
    "tensor's measurement, coefficient by coefficient. Linearity gives every width. Displays (1) to (5) are evaluated "
    "on sample networks.",
    request=ShapeOptions,
    settings=shapes,
)
SAMPLES = "seeded networks and inputs, entry by entry"


def samples(at: Shape) -> Iterator[tuple[tensors.Network, tuple[int, ...]]]:
    generator = random.Random(at.seed)
    for width in (1, 3):
        yield tensors.random_network(generator, at.dim, at.order, width), tensors.random_vector(generator, at.dim)


@paper.proved("A network's label is the measurement of its tensor.", "every width, weight and input", role=Role.RESULT)
def network_is_tensor(at: Shape) -> Iterator[Comparison]:
    # Both sides are linear in the neurons, and for one neuron they are polynomials in the products W(i)·X(i).
    power: Counter[tuple[int, ...]] = Counter({(): 1})
    for _ in range(at.order):
        next_power: Counter[tuple[int, ...]] = Counter()
        for monomial, coefficient in power.items():
            for i in range(at.dim):
                next_power[tuple(sorted((*monomial, i)))] += coefficient
        power = next_power
    entry_by_entry = Counter(tuple(sorted(index)) for index in examples.dense.all_indices(at.dim, at.order))
    yield compare(dict(power) == dict(entry_by_entry))


@paper.checked("A measurement is the inner product of two arrays; here one is X^⊗ℓ.", SAMPLES)
def eq_1(at: Shape) -> Iterator[Comparison]:
    for network, x in samples(at):
        measured = examples.dense.inner(examples.dense.sum_of_powers(network), examples.dense.power(x, at.order))
        yield compare(measured == network.tensor().measure(x), network=network.to_json(), x=x)


@paper.checked("A label is Σ a_j·σ(⟨W_j, X⟩), with σ(t) = t^ℓ.", SAMPLES)
def eq_3(at: Shape) -> Iterator[Comparison]:
    for network, x in samples(at):
        label = 0
        for a, w in network.terms:
            inner_product = sum(w[i] * x[i] for i in range(at.dim))
            label += a * inner_product**at.order
        yield compare(label == network(x), network=network.to_json(), x=x)


def expanded_label(network: tensors.Network, x: tuple[int, ...], factors: int) -> int:
    """The middle of (4), with the product of the W_j(i_k) ending at k = `factors`."""
    return sum(
        a * math.prod(w[i] for i in index[:factors]) * math.prod(x[i] for i in index)
        for index in examples.dense.all_indices(network.dim, network.order)
        for a, w in network.terms
    )


@paper.checked("The label, multiplied out, is ⟨T, X^⊗ℓ⟩.", SAMPLES)
def eq_4(at: Shape) -> Iterator[Comparison]:
    for network, x in samples(at):
        yield compare(network(x) == expanded_label(network, x, at.order), network=network.to_json(), x=x)


@eq_4.misprinted(
    "(4)",
    position=(4, 0),
    severity=Severity.TYPO,
    printed="the product of weights is W_j(i_1)⋯W_j(i_r)",
    corrected="it is W_j(i_1)⋯W_j(i_ℓ)",
    effect="None: the two ends of (4) are equal, and (5) and all that follows use the corrected form.",
    latex=(r"W_j(i_1)\cdots W_j(i_r)", r"W_j(i_1)\cdots W_j(i_\ell)"),
)
def product_stops_at_the_width() -> Counterexample:
    network = tensors.network(2, [(1, (2,))])
    x = (1,)
    label = network(x)
    printed = expanded_label(network, x, len(network.terms))
    return Counterexample(
        "Take d = 1, ℓ = 2 and one neuron (r = 1), with a_1 = 1 and W_1 = 2, at the input X = 1.",
        ("Y", label),
        "=",
        (r"a_1W_1(1)\,X(1)X(1)", printed),
        {"order": 2, "network": network.to_json(), "x": x, "label": label, "printed": printed},
        text="Y = a_1·W_1(1)·X(1)·X(1)",
    )


@paper.checked(
    "T = Σ a_j·W_j^⊗ℓ is symmetric, and is a sum of r powers as in (2).",
    SAMPLES,
    equations=(2, 5),
    note="(2) starts at r = 1, which gives the zero tensor rank 1; the usual convention gives it rank 0.",
)
def eq_5(at: Shape) -> Iterator[Comparison]:
    for network, _ in samples(at):
        array = examples.dense.sum_of_powers(network)
        yield compare(examples.dense.is_symmetric(array) and array == examples.dense.expand(network.tensor()))


@paper.derived(
    "A Gamma law is log-concave if its shape is at least 1.",
    "the second derivative of −log f, for every such shape and every scale, in symbols",
)
def gamma_is_log_concave() -> Iterator[Comparison]:
    S = exact.symbolic
    x, scale = S.positive("x scale")
    shape = 1 + S.nonnegative("more")
    minus_log_density = x / scale - (shape - 1) * S.log(x)  # up to a constant
    yield compare(S.at_most(0, minus_log_density.diff(x, 2)))


@gamma_is_log_concave.misprinted(
    "Section 1, the log-concave laws",
    position=(1, 1),
    severity=Severity.EDGE_CASE,
    printed="the class includes distributions “such as normal, uniform, exponential, Laplace, and Gamma”",
    corrected="it includes the Gamma laws of shape at least 1",
    effect="None on the theorems, which assume log-concavity. Their proofs do not cover a Gamma law of shape below 1.",
    latex=(r"\text{Gamma}", r"\text{Gamma with shape}\ge1"),
)
def a_small_shape_is_not_log_concave() -> Counterexample:
    shape = exact.fmpq(1, 2)

    def f(x: int) -> Any:
        return exact.balls.exp((shape - 1) * exact.balls.log(x) - x) / exact.balls.ball(shape).gamma()

    return Counterexample(
        "Take the Gamma density f of shape 1/2 and scale 1. If −log f were convex, its value at 2 would be at most "
        "the mean of its values at 1 and 3.",
        ("f(2)^2", f(2) ** 2),
        r"\ge",
        (r"f(1)\,f(3)", f(1) * f(3)),
        {"shape": shape, "scale": 1, "points": [1, 2, 3]},
        text="f(2)² ≥ f(1)·f(3)",
    )
