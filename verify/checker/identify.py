"""Kind `identify`: whether a design tells apart all real tensors of symmetric rank at most r.

It does exactly when no nonzero tensor of rank at most 2r measures zero on every row. proofs/prop_3_1.md has the
argument for each route.
"""

from . import designs, flattenings, kernel, limits, networks, splits
from .designs import Vector
from .fields import Established, Json, count, listing, rational, record, require, require_equal, routed

# These proofs show that a polynomial in the design's entries is not zero, so they hold for almost every design.
# That by splits shows that there are at least 2d − 1 rows, and almost every such design has the complement property.
GENERIC_ROUTES = ("full_rank", "span", "splits", "support_minors")


def require_full_rank(table: Json, dim: int, order: int, evidence: Json) -> None:
    columns = len(designs.indices(dim, order))
    require_equal("the rank", columns, kernel.rank_of(table, dim, order, *record(evidence, "rank"), is_full=True))


def require_proof(route: Json, evidence: Json, table: Json, dim: int, order: int, rank: int) -> None:
    if route == "full_rank":
        require_full_rank(table, dim, order, evidence)
    elif route == "span":
        require(order == 1 or (rank == 1 and order % 2 == 1), "spanning is not enough here")
        require_full_rank(table, dim, 1, evidence)
    elif route == "binary":
        record(evidence)
        enough = min(order + 1, 2 * rank if order % 2 == 1 else 2 * rank + 1)
        require(dim == 2 and len(designs.read_directions(table, enough)) == enough, "there are too few directions")
    elif route == "splits":
        require(rank == 1, "the complement property decides rank 1 only")
        vectors = designs.read_directions(table)
        splits.require_complement_property(vectors, dim, designs.read_prime(*record(evidence, "prime")))
    else:
        require(route == "support_minors" and "order" in evidence, "the route is unknown")
        used = designs.read_order(evidence.pop("order"))
        require(used == order or (rank == 1 and used == 2), "the evidence is for another order")
        vectors = designs.read_directions(table)
        require(flattenings.solution_count(vectors, None, dim, used, 2 * rank, evidence) == 0, "solutions remain")


def require_refutation(route: Json, evidence: Json, vectors: list[Vector], dim: int, order: int, rank: int) -> None:
    if route == "collision":
        first, second = (networks.read_network(side, dim, rank) for side in record(evidence, "first", "second"))
        agree = all(networks.evaluate(first, x, order) == networks.evaluate(second, x, order) for x in vectors)
        require(agree, "the networks differ on a row")
        require(networks.differ(first, second, order), "the networks are the same tensor")
    else:
        # A network that is 0 on every row and 1 at the probe is not the zero tensor.
        require(route == "enclosure" and "probe" in evidence, "the route is unknown")
        probe = listing(evidence.pop("probe"), rational, dim)
        labels = [0] * len(vectors) + [1]
        networks.require_enclosed(evidence, [*vectors, probe], labels, order, 2 * rank)


def check(instance: Json, claim: Json, evidence: Json) -> Established:
    table, order, rank = record(instance, "rows", "order", "rank")
    samples, dim = designs.read_shape(table)
    order = designs.read_order(order)
    rank = count(rank, 1, limits.RANK)
    (verdict,) = record(claim, "verdict")
    route, evidence = routed(evidence)

    subject = f"At order {order}, these {samples} vectors in dimension {dim}"
    if verdict == "refuted":
        require_refutation(route, evidence, designs.read_directions(table), dim, order, rank)
        sentence = f"{subject} give the same measurements for two different tensors of rank at most {rank}."
    else:
        require(verdict == "proved", "the verdict is neither proved nor refuted")
        require_proof(route, evidence, table, dim, order, rank)
        sentence = f"{subject} tell apart all real tensors of symmetric rank at most {rank}."
        if route in GENERIC_ROUTES:
            sentence += f" So do {samples} or more random vectors, with probability one, for every law with a density."
    return Established(verdict, sentence)
