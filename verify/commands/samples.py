"""`samples`: how many samples recovery needs, by four measures."""

from dataclasses import dataclass

from verify import limits
from verify.commands.registry import Command
from verify.maths import tensors
from verify.results import Finding, Result, Verdict, single_claim


@dataclass(frozen=True, kw_only=True)
class Request:
    dim: int
    order: int
    rank: int


def run(request: Request) -> Result:
    dim, order, rank = request.dim, request.order, request.rank
    unstructured = tensors.entry_count(dim, order)
    limits.require_short_entry_count(unstructured)
    return Result(
        id="samples",
        claims=single_claim(
            "counts",
            "These are the dimensions of the tensors of rank at most r and 2r, the paper's bound, and N*.",
            Finding(
                Verdict.PROVED,
                f"exact values at d={dim}, order {order}, r={rank}; the two dimensions are by a cited theorem",
            ),
        ),
        instance={"dim": dim, "order": order, "rank": rank},
        values={
            "necessary": tensors.rank_dimension(dim, order, rank),
            "sufficient": tensors.rank_dimension(dim, order, 2 * rank),
            "paper": tensors.paper_samples(dim, order, rank),
            "unstructured": unstructured,
        },
        notes=(
            "The dimensions are those of the theorem of Alexander and Hirschowitz, which is cited and not proved here.",
            "That `sufficient` samples suffice for every law with a density is this project's own result, "
            "not peer reviewed; `paper` is Theorem 2.1's bound.",
        ),
    )


COMMAND = Command(name="samples", summary="Sample sizes side by side.", request=Request, run=run, seconds=None)
