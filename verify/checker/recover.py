"""Kind `recover`: a network fits the rows, exactly or within a tolerance; and whether it is minimal, unique, isolated.

A real tensor T fits when (T, 1) solves ⟨T, X_i^⊗ℓ⟩ = λ·Y_i. If none of rank k − 1 survives the flattening, k is
minimal. Two different fits of rank at most k would leave two independent solutions, so one alone proves uniqueness.
proofs/recover.md has the argument.
"""

from functools import cached_property
from operator import mul

from flint import fmpq

from . import bounds, designs, flattenings, limits, networks, parameters, real, tables
from .fields import Established, Json, RejectedError, brief, count, listing, rational, record, require, routed
from .networks import Network


class Data:
    """`cleared` has each row times the least integer that makes it integral, and `factors` that integer's power ℓ."""

    def __init__(self, instance: Json) -> None:
        rows, labels, order = record(instance, "rows", "labels", "order")
        self.cleared, scales = tables.read_cleared_rows(rows)
        self.order = designs.read_order(order)
        self.dim = len(self.cleared[0])
        self.factors = [scale**self.order for scale in scales]
        self.given_labels = tables.read_rationals(labels, len(scales))

    @cached_property
    def _cleared_labels(self) -> list[fmpq]:
        return list(map(mul, self.given_labels, self.factors))

    @cached_property
    def vectors(self) -> list[designs.Vector]:
        """The rows, scaled further so that their `labels` are integers too."""
        denominators = (int(label.q) for label in self._cleared_labels)
        return [x if q == 1 else [entry * q for entry in x] for x, q in zip(self.cleared, denominators)]

    @cached_property
    def labels(self) -> list[int]:
        return [int(label.p * label.q ** (self.order - 1)) for label in self._cleared_labels]

    def require_fit(self, network: Network) -> None:
        outputs = networks.outputs(network, self.cleared, self.order)
        for number, (output, label) in enumerate(zip(outputs, self._cleared_labels), 1):
            if output != label:
                raise RejectedError(f"a network misses the label of row {number}")

    def require_fit_within(self, network: Network, tolerance: fmpq) -> None:
        """The tolerance is a share of the largest label. Below 1, the zero tensor fits only labels that are all 0."""
        require(0 < tolerance < 1, "the tolerance is not between 0 and 1")
        allowed = tolerance * max(map(abs, self.given_labels))
        outputs = networks.outputs(network, self.cleared, self.order)
        for number, (output, factor, label) in enumerate(zip(outputs, self.factors, self.given_labels), 1):
            if abs(output / factor - label) > allowed:
                raise RejectedError(f"the network misses the label of row {number} by more than the tolerance")

    def equations(self, evidence: Json) -> tuple[list[designs.Vector], list[int], Json]:
        """The `rows` that the evidence lists, or else all; and its other fields. Fewer rows leave more solutions."""
        listed, others = optional(evidence, "rows", None)
        rows = range(len(self.cleared)) if listed is None else designs.positions(listed, len(self.cleared))
        return [self.vectors[row] for row in rows], [self.labels[row] for row in rows], others

    def has_one_linear_solution(self, evidence: Json) -> bool:
        vectors, labels, others = self.equations(evidence)
        prime = designs.read_prime(*record(others, "prime"))
        _, size = flattenings.linear_solutions(vectors, labels, self.dim, self.order, prime)
        return size == 1

    def solution_count(self, rank: int, evidence: Json) -> int:
        vectors, labels, plan = self.equations(evidence)
        return flattenings.solution_count(vectors, labels, self.dim, self.order, rank, plan)


def minimal(data: Data, network: Network, width: int, given: Json, *, is_only_fit: bool) -> str:
    """The verdict that the evidence gives on: no tensor of a rank below the width fits."""
    route, evidence = routed(given)
    if route == "trivial":
        record(evidence)
        least_possible = 1 if any(data.given_labels) else 0
        require(width <= least_possible, "the rank is not trivially minimal")
        return "proved"
    require(width > 0, "no rank is below 0")
    if route == "support_minors":
        require(data.solution_count(width - 1, evidence) == 0, "solutions of a lower rank remain")
        return "proved"
    if route == "lower_bound":
        least = bounds.lower_bound(evidence, data.cleared, network, data.order, is_only_fit=is_only_fit)
        require(least >= width, f"the rank is only shown to be at least {least}")
        return "proved"
    require(route == "enclosure", "the route is unknown")
    points, values = real.on_lattice(network, data.order)
    networks.require_enclosed(evidence, points, values, data.order, width - 1)
    return "refuted"


def unique(data: Data, network: Network, width: int, given: Json) -> str:
    """The verdict that the evidence gives on: no other tensor of a rank up to the width fits."""
    route, evidence = routed(given)
    if route == "trivial":
        record(evidence)
        require(width == 0, "only rank 0 is trivially unique")
    elif route == "linear":
        require(data.has_one_linear_solution(evidence), "the linear equations have more solutions")
    elif route == "support_minors":
        require(data.solution_count(width, evidence) == 1, "more solutions remain")
    elif route == "network":
        (terms,) = record(evidence, "other_terms")
        other = networks.read_network(terms, data.dim, width)
        data.require_fit(other)
        require(networks.differ(network, other, data.order), "the networks are the same tensor")
    else:
        require(route == "enclosure" and {"probe", "value"} <= set(evidence), "the route is unknown")
        probe = listing(evidence.pop("probe"), rational, data.dim)
        value = rational(evidence.pop("value"))
        require(value != networks.evaluate(network, probe, data.order), "the probe does not tell the tensors apart")
        networks.require_enclosed(evidence, [*data.vectors, probe], [*data.labels, value], data.order, width)
    return "refuted" if route in ("network", "enclosure") else "proved"


def isolated(data: Data, network: Network, given: Json, found_unique: str) -> str:
    """The verdict on: any network of this width near this one, with the same outputs, is the same tensor."""
    route, evidence = routed(given)
    if route in ("trivial", "unique"):
        record(evidence)
        require(not network if route == "trivial" else found_unique == "proved", f"isolated does not follow as {route}")
        return "proved"
    require(len(network) > 0 and all(weight and any(vector) for weight, vector in network), "a term is zero or missing")
    if route == "jacobian":
        parameters.require_full_jacobian(evidence, data.cleared, network, data.order)
        return "proved"
    require(route == "normal", "the route is unknown")
    # Adding a small multiple of the normal to one vector changes that term's tensor, and no output.
    (entries,) = record(evidence, "normal")
    normal = listing(entries, rational, data.dim)
    require(any(normal), "the normal is zero")
    require(not any(sum(map(mul, normal, x)) for x in data.cleared), "a row is not orthogonal to the normal")
    return "refuted"


def in_words(verdict: str, statement: str) -> str:
    if verdict == "proved":
        return f" No {statement}."
    if verdict == "refuted":
        return f" It is false that no {statement}."
    return ""


def optional(fields: Json, key: str, default: Json) -> tuple[Json, dict[str, Json]]:
    """The value of a field that may be left out, and the other fields."""
    require(isinstance(fields, dict), "expected an object")
    others = dict(fields)
    return others.pop(key, default), others


def check(instance: Json, claim: Json, evidence: Json) -> Established:
    data = Data(instance)
    tolerance, claim = optional(claim, "tolerance", None)
    claimed_isolated, claim = optional(claim, "isolated", "undecided")
    independent, evidence = optional(evidence, "independent", None)
    for_isolated, evidence = optional(evidence, "isolated", None)
    real_width, claim = optional(claim, "real_width", None)
    for_real, evidence = optional(evidence, "real", None)
    terms, claimed_minimal, claimed_unique = record(claim, "terms", "minimal", "unique")
    for_minimal, for_unique = record(evidence, "minimal", "unique")
    network = networks.read_network(terms, data.dim, limits.MATRIX_ENTRIES)
    width = len(network)
    listed = f"the listed network of width {width}"
    if real_width is not None or for_real is not None:
        require(tolerance is None, "a real network is only for an exact fit")
        require(for_isolated in (None, {"route": "unique"}), "the evidence of isolated is not about the real network")
        width = count(real_width, 1, width - 1)
        real.require_narrower(for_real, network, data.order, width)
        listed = f"a real network of width {width}, with the tensor of the listed one,"

    if tolerance is None:
        require(independent is None, "an exact fit needs no independent rows")
        data.require_fit(network)
        how = "exactly"
        fits = "fits"
    else:
        is_about_exact_fits = for_unique is not None or for_minimal not in (None, {"route": "trivial"})
        require(not is_about_exact_fits, "evidence about exact fits shows nothing within a tolerance")
        data.require_fit_within(network, rational(tolerance))
        unknowns = parameters.require_more_rows(independent, data.cleared, width, data.order)
        how = f"within {brief(rational(tolerance))} of the largest label"
        how += f", and more rows are independent than its {unknowns} parameters"
        fits = "fits within that"

    found_unique = "undecided" if for_unique is None else unique(data, network, width, for_unique)
    require(claimed_unique == found_unique, f"the evidence leaves unique {found_unique}")
    # That route, which has just been checked, leaves no other tensor of any rank.
    is_only_fit = for_unique is not None and routed(for_unique)[0] == "linear"
    found_minimal = "undecided"
    if for_minimal is not None:
        found_minimal = minimal(data, network, width, for_minimal, is_only_fit=is_only_fit)
    require(claimed_minimal == found_minimal, f"the evidence leaves minimal {found_minimal}")
    found_isolated = "undecided" if for_isolated is None else isolated(data, network, for_isolated, found_unique)
    require(claimed_isolated == found_isolated, f"the evidence leaves isolated {found_isolated}")

    sentence = f"At order {data.order}, {listed} fits all {len(data.cleared)} rows {how}."
    sentence += in_words(found_minimal, f"real tensor of rank below {width} {fits}")
    sentence += in_words(found_unique, f"other real tensor of rank at most {width} {fits}")
    sentence += in_words(found_isolated, f"network of width {width} near it is another tensor with the same outputs")
    return Established("proved", sentence)
