"""`samples`: how many samples recovery needs, by four measures."""

from dataclasses import dataclass

from verify import limits
from verify.commands.registry import Command
from verify.maths import tensors
from verify.results import Extent, Finding, Result, Role, Verdict

CITED_THEOREM = Finding(
    Verdict.ASSUMED,
    "not computed: J. Alexander and A. Hirschowitz, Polynomial interpolation in several variables, "
    "J. Algebraic Geom. 4 (1995), 201–222",
).as_claim(
    "alexander_hirschowitz",
    "From order 3 on, the symmetric tensors of rank at most r have dimension min(rd, N*), with four known exceptions.",
    Role.STEP,
    Extent.CONDITIONAL,
)


@dataclass(frozen=True, kw_only=True)
class Request:
    dim: int
    order: int
    rank: int


def run(request: Request) -> Result:
    dim, order, rank = request.dim, request.order, request.rank
    unstructured = tensors.entry_count(dim, order)
    limits.require_short_entry_count(unstructured)
    scope = f"exact values at d={dim}, order {order}, r={rank}, given the theorem of Alexander and Hirschowitz"
    says = "These are the dimensions of the tensors of rank at most r and 2r, the paper's bound, and N*."
    counts = Finding(Verdict.PROVED, scope).as_claim("counts", says, extent=Extent.CONDITIONAL)
    return Result(
        id="samples",
        claims=(counts, CITED_THEOREM),
        rests_on=(CITED_THEOREM.id,),
        instance={"dim": dim, "order": order, "rank": rank},
        values={
            "necessary": tensors.rank_dimension(dim, order, rank),
            "sufficient": tensors.rank_dimension(dim, order, 2 * rank),
            "paper": tensors.paper_samples(dim, order, rank),
            "unstructured": unstructured,
        },
        notes=(
            "That `sufficient` samples suffice for every law with a density is this project's own result, "
            "not peer reviewed; `paper` is Theorem 2.1's bound.",
        ),
    )


COMMAND = Command(name="samples", summary="Sample sizes side by side.", request=Request, run=run, seconds=None)
