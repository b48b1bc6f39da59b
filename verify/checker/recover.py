"""Kind `recover`: a network fits the rows exactly; and, where claimed, whether it is minimal and unique.

A real tensor T fits when (T, 1) solves ⟨T, X_i^⊗ℓ⟩ = λ·Y_i. If none of rank k − 1 survives the flattening, k is
minimal. Two different fits of rank at most k would leave two independent solutions, so one alone proves uniqueness.
proofs/recover.md has the argument.
"""

from . import designs, flattenings, limits, networks
from .fields import Established, Json, listing, rational, record, require, routed
from .networks import Network


class Data:
    """The rows and labels, scaled together so that all are integers."""

    def __init__(self, instance: Json) -> None:
        rows, labels, order = record(instance, "rows", "labels", "order")
        rows = designs.read_rows(rows)
        self.order = designs.read_order(order)
        self.dim = len(rows[0])
        self.vectors: list[designs.Vector] = []
        self.labels: list[int] = []
        for row, label in zip(rows, listing(labels, rational, len(rows))):
            integers, scale = designs.cleared(row)
            label *= scale**self.order
            self.vectors.append([entry * int(label.q) for entry in integers])
            self.labels.append(int(label * label.q**self.order))

    def require_fit(self, network: Network) -> None:
        for number, (x, label) in enumerate(zip(self.vectors, self.labels), 1):
            require(networks.evaluate(network, x, self.order) == label, f"a network misses the label of row {number}")

    def solution_count(self, rank: int, plan: Json) -> int:
        return flattenings.solution_count(self.vectors, self.labels, self.dim, self.order, rank, plan)


def minimal(data: Data, network: Network, given: Json) -> str:
    """The verdict that the evidence gives on: no tensor of a rank below the network's width fits."""
    route, evidence = routed(given)
    if route == "trivial":
        record(evidence)
        least_possible = 1 if any(data.labels) else 0
        require(len(network) <= least_possible, "the rank is not trivially minimal")
        return "proved"
    require(len(network) > 0, "no rank is below 0")
    if route == "support_minors":
        require(data.solution_count(len(network) - 1, evidence) == 0, "solutions of a lower rank remain")
        return "proved"
    require(route == "enclosure", "the route is unknown")
    # Forms of degree ℓ that agree at every α with |α| = ℓ are equal.
    points = [[index.count(j) for j in range(data.dim)] for index in designs.indices(data.dim, data.order)]
    values = [networks.evaluate(network, point, data.order) for point in points]
    networks.require_enclosed(evidence, points, values, data.order, len(network) - 1)
    return "refuted"


def unique(data: Data, network: Network, given: Json) -> str:
    """The verdict that the evidence gives on: no other tensor of a rank up to the network's width fits."""
    route, evidence = routed(given)
    if route == "trivial":
        record(evidence)
        require(not network, "only rank 0 is trivially unique")
    elif route == "linear":
        prime = designs.read_prime(*record(evidence, "prime"))
        _, size = flattenings.linear_solutions(data.vectors, data.labels, data.dim, data.order, prime)
        require(size == 1, "the linear equations have more solutions")
    elif route == "support_minors":
        require(data.solution_count(len(network), evidence) == 1, "more solutions remain")
    elif route == "network":
        (terms,) = record(evidence, "other_terms")
        other = networks.read_network(terms, data.dim, len(network))
        data.require_fit(other)
        require(networks.differ(network, other, data.order), "the networks are the same tensor")
    else:
        require(route == "enclosure" and {"probe", "value"} <= set(evidence), "the route is unknown")
        probe = listing(evidence.pop("probe"), rational, data.dim)
        value = rational(evidence.pop("value"))
        require(value != networks.evaluate(network, probe, data.order), "the probe does not tell the tensors apart")
        networks.require_enclosed(evidence, [*data.vectors, probe], [*data.labels, value], data.order, len(network))
    return "refuted" if route in ("network", "enclosure") else "proved"


def in_words(verdict: str, tensor: str) -> str:
    if verdict == "proved":
        return f" No {tensor} fits."
    if verdict == "refuted":
        return f" It is false that no {tensor} fits."
    return ""


def check(instance: Json, claim: Json, evidence: Json) -> Established:
    data = Data(instance)
    terms, claimed_minimal, claimed_unique = record(claim, "terms", "minimal", "unique")
    network = networks.read_network(terms, data.dim, limits.MATRIX_ENTRIES)
    data.require_fit(network)

    for_minimal, for_unique = record(evidence, "minimal", "unique")
    found_minimal = "undecided" if for_minimal is None else minimal(data, network, for_minimal)
    require(claimed_minimal == found_minimal, f"the evidence leaves minimal {found_minimal}")
    found_unique = "undecided" if for_unique is None else unique(data, network, for_unique)
    require(claimed_unique == found_unique, f"the evidence leaves unique {found_unique}")

    width = len(network)
    sentence = f"At order {data.order}, the listed network of width {width} fits all {len(data.labels)} rows exactly."
    sentence += in_words(found_minimal, f"real tensor of rank below {width}")
    sentence += in_words(found_unique, f"other real tensor of rank at most {width}")
    return Established("proved", sentence)
