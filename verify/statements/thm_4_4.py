"""Theorem 4.4: the covering number of the unit tensors of low CP rank. It is cited, and computed on a circle."""

from __future__ import annotations

from collections.abc import Iterator

from verify import exact
from verify.results import Role
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.general import NoOptions, no_instance

STATEMENT = paper = Statement(
    id="thm_4_4",
    title="Theorem 4.4",
    says="The unit tensors of CP rank at most r have a net of about (1/ε)^(rℓd) points.",
    latex=r"\log\mathcal{N}(\zeta_{CP}(r),\epsilon)\le r\ell d\log\frac1\epsilon+Cr\ell^2d\log d",
    hypotheses=(
        "d ≥ 2, r > 0 and 0 < ε ≤ 2.",
        "ζ_CP(r) is the set of tensors of order ℓ, CP rank at most r and norm 1, with the Frobenius distance.",
        "C > 0 is an absolute constant.",
    ),
    computed="The theorem is cited, and is not proved here. Its bound is compared with the covering number of the "
    "unit circle, at 12 values of ε.",
    uses=("def_4_2",),
    request=NoOptions,
    settings=no_instance,
)

paper.assumed(
    "covering_bound",
    "log N(ζ_CP(r), ε) ≤ rℓd·log(1/ε) + C·r·ℓ²·d·log d.",
    "the paper cites [ZK23, Theorem 3.1]",
    role=Role.RESULT,
)


@paper.checked(
    "The bound holds with C = 2 on the unit circle, where d = 2 and ℓ = r = 1.",
    "the circle's covering number at ε = 2^−k·(3/2), in balls",
    takes_instance=False,
    can_refute=False,
)
def unit_circle() -> Iterator[Comparison]:
    log = exact.balls.log
    for k in range(12):
        epsilon = exact.fmpq(3, 2 ** (k + 1))
        # A point covers an arc of 4·arcsin(ε/2).
        points = (exact.balls.ball(1).asin() / exact.balls.ball(epsilon / 2).asin()).ceil()
        yield compare(exact.balls.at_most(log(points), 2 * log(1 / epsilon) + 2 * 2 * log(2)), epsilon=epsilon)
