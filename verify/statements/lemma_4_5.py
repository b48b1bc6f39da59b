"""Lemma 4.5: the covering number of ζ_S(2r), from Lemma 4.3 and the cited Theorem 4.4."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from verify import exact
from verify.results import Extent, Role
from verify.statements.declaring.claims import Comparison, Statement, compare
from verify.statements.declaring.general import NoOptions, no_instance

STATEMENT = paper = Statement(
    id="lemma_4_5",
    title="Lemma 4.5",
    says="Given Theorem 4.4, the unit tensors of symmetric rank at most 2r have a net of about (2/ε)^(2rℓd) points.",
    latex=r"\log\mathcal{N}(\zeta_S(2r),\epsilon)\le2r\ell d\log\frac2\epsilon+Cr\ell^2d\log d",
    hypotheses=(
        "d ≥ 2, r > 0 and 0 < ε ≤ 2.",
        "ζ_S(2r) is the set of tensors of order ℓ, symmetric rank at most 2r and norm 1, with the Frobenius distance.",
        "C > 0 is an absolute constant, twice that of Theorem 4.4.",
    ),
    computed="The bound of Theorem 4.4 at rank 2r and radius ε/2 is rewritten, in symbols, as the bound of the lemma. "
    "Theorem 4.4 itself is assumed.",
    uses=("def_4_2", "lemma_4_3", "thm_4_4"),
    needs_its_uses=True,
    request=NoOptions,
    settings=no_instance,
)


def cited_bound(rank: Any, order: Any, dim: Any, radius: Any, constant: Any) -> Any:
    """Theorem 4.4's bound on the logarithm of the covering number."""
    log = exact.symbolic.log
    return rank * order * dim * log(1 / radius) + constant * rank * order**2 * dim * log(dim)


@paper.derived(
    "If Theorem 4.4 holds with the constant C, the lemma holds with 2C.",
    "every r, ℓ, d and ε, in symbols",
    only="the step from Theorem 4.4, which is assumed",
    role=Role.RESULT,
    extent=Extent.CONDITIONAL,
    note="The paper calls both constants C, and names the subset ζ_S(r) where it needs ζ_S(2r).",
)
def from_the_cited_bound() -> Iterator[Comparison]:
    S = exact.symbolic
    r, order, d, C, epsilon = S.positive("r order d C epsilon")
    # ζ_S(2r) lies in ζ_CP(2r), and Lemma 4.3 halves the radius.
    from_theorem = cited_bound(2 * r, order, d, epsilon / 2, C)
    claimed = 2 * r * order * d * S.log(2 / epsilon) + 2 * C * r * order**2 * d * S.log(d)
    yield compare(S.equal(from_theorem, claimed))
