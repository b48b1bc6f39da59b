"""Theorem 4.6: the Carbery–Wright inequality. It is cited; some instances with a closed form are computed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify import exact, inputs
from verify.results import Role
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.general import NoOptions, no_instance

STATEMENT = paper = Statement(
    id="thm_4_6",
    title="Theorem 4.6",
    says="A polynomial of a log-concave vector is rarely small (Carbery–Wright).",
    latex=r"\mathbb{P}[|P(X)|\le\epsilon]\le C\ell\left(\frac{\epsilon}{\sqrt{\mathbb{E}[P(X)^2]}}\right)^{1/\ell}",
    hypotheses=(
        "X has a log-concave density in dimension d.",
        "P is a real polynomial of degree ℓ, and ε > 0.",
        "C > 0 is an absolute constant.",
    ),
    computed="The theorem is cited, and is not proved here. Its bound is compared with the true probability for P = "
    "x^ℓ, under three laws and for ℓ ≤ 6.",
    request=NoOptions,
    settings=no_instance,
)

paper.assumed(
    "anti_concentration",
    "P[|P(X)| ≤ ε] ≤ C·ℓ·(ε/√E[P²])^(1/ℓ) for an absolute constant C.",
    "the paper cites [CW01, Theorem 8]",
    role=Role.RESULT,
)


@paper.checked(
    "It holds with C = 2 for P = x^ℓ.",
    "the uniform, normal and exponential laws, ℓ ≤ 6 and ε^(1/ℓ) = 4^−k, in balls",
    takes_instance=False,
    can_refute=False,
)
def powers() -> Iterator[Comparison]:
    ball = exact.balls.ball
    for order, k in product(range(1, 7), range(5)):
        t = ball(exact.fmpq(1, 4**k))
        # P[|X| ≤ t], which is P[|X^ℓ| ≤ ε] for t = ε^(1/ℓ).
        probabilities = {"uniform": t, "normal": (t / ball(2).sqrt()).erf(), "exponential": -(-t).expm1()}
        for law, probability in probabilities.items():
            second_moment = ball(inputs.read_law(law).moments(2 * order)[-1])
            bound = 2 * order * t / second_moment.root(2 * order)
            yield compare(exact.balls.at_most(probability, bound), law=law, k=k)
