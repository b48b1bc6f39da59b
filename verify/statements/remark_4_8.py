"""Remark 4.8: where the factor ℓ² comes from. Theorem 2.1's extra claim shows that it is not needed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify import exact
from verify.results import Role
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.general import NoOptions, no_instance

STATEMENT = paper = Statement(
    id="remark_4_8",
    title="Remark 4.8",
    says="The covering argument needs 2ℓ²rd samples, because small balls scale like ε^(1/ℓ).",
    latex=r"\frac N\ell>2r\ell d\iff N>2\ell^2rd,\qquad\mathbb{P}[|Z^\ell|\le\epsilon]\asymp\epsilon^{1/\ell}",
    hypotheses=(
        "The bounds compared are (10) and (11), as ε tends to 0 at fixed N, r, ℓ and d.",
        "In the example, Z is a standard normal variable and P(x) = x^ℓ.",
    ),
    computed="The two powers of ε are compared in symbols. The probability that |Z^ℓ| ≤ ε is enclosed with rigorous "
    "error bounds, at five orders and 40 values of ε.",
    uses=("lemma_4_5", "thm_4_6"),
    request=NoOptions,
    settings=no_instance,
)


@paper.derived(
    "The exponent of (11) outweighs that of (10) exactly when N > 2ℓ²rd.",
    "every size, in symbols",
    role=Role.RESULT,
    note="The remark names Proposition 4.7 twice where it means Proposition 3.1.",
)
def quadratic_dependence() -> Iterator[Comparison]:
    N, r, order, d, L = exact.symbolic.positive("N r order d L")
    yield compare(exact.symbolic.equal(N / order * L - 2 * r * order * d * L, (N - 2 * order**2 * r * d) * L / order))


@paper.checked(
    "For a standard normal Z and ε ≤ 1, P[|Z^ℓ| ≤ ε] lies between 0.68 and 0.8 times ε^(1/ℓ).",
    "ℓ in 1, 2, 3, 10, 101 and ε = 10^−k for k < 40, in balls",
    role=Role.RESULT,
    takes_instance=False,
)
def small_balls() -> Iterator[Comparison]:
    for order, k in product((1, 2, 3, 10, 101), range(40)):
        root = exact.balls.ball(exact.fmpq(1, 10**k)).root(order)
        ratio = (root / exact.balls.ball(2).sqrt()).erf() / root
        yield compare(exact.balls.at_most(exact.fmpq(68, 100), ratio), order=order, k=k)
        yield compare(exact.balls.at_most(ratio, exact.fmpq(4, 5)), order=order, k=k)
