"""Choosing how to decide a design: the cheap and complete routes first, then proofs and collisions by turns."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from flint import fmpq

from verify import clock, limits
from verify.errors import InputError, OutOfTimeError
from verify.exact.arrays import Array
from verify.maths.fitting.existence import Enclosure
from verify.maths.identify import collisions, splits
from verify.maths.identify.algebraic import SPEED, AlgebraicSearch, System
from verify.maths.identify.numerical import numerical_attempts
from verify.maths.measurement.designs import Design
from verify.maths.measurement.kernels import MeasurementRank, measurement_rank
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.indices import entry_count
from verify.maths.tensors.symmetric import Network
from verify.results import OUT_OF_TIME, Document, Verdict, certificate

# The search for collisions gets this many attempts before a slow proof is begun, and this many where they should exist.
_QUICK_ATTEMPTS, _PATIENT_ATTEMPTS = 60, 1500
_QUICK_SECONDS = 0.5


@dataclass(frozen=True)
class Decision:
    """`reason` says why, in words. `evidence` is the certificate's, and `values` go into the result."""

    verdict: Verdict
    route: str
    reason: str
    evidence: Any = None
    values: Document = field(default_factory=dict)


class Identification:
    def __init__(self, design: Design, order: int, rank: int, *, seed: int = 0, prime: int | None = None) -> None:
        self.design, self.order, self.rank, self._seed, self._prime = design, order, rank, seed, prime
        self.dim = design.dim
        self.entries, self.enough = entry_count(self.dim, order), rank_dimension(self.dim, order, 2 * rank)
        self._measured_rank: int | None = None
        self._slowest_step: float | None = None

    @property
    def vectors(self) -> Array:
        return self.design.directions[0]

    @property
    def count(self) -> int:
        return len(self.vectors)

    @property
    def _equations(self) -> int:
        """At least the rank of the measurement matrix."""
        return self.count if self._measured_rank is None else self._measured_rank

    def decide(self, route: str = "auto") -> Decision:
        routes = {
            "auto": self._automatic,
            "full-rank": self._full_rank,
            "complete": self._complete,
            "structured": self._structured,
            "algebraic": lambda: self._algebraic(self._search(None), math.inf),
            "support-minors": lambda: self._algebraic(self._search([1]), math.inf),
            "catalecticant": lambda: self._algebraic(self._search([max(self.order // 2, 1)]), math.inf),
            "numerical": lambda: self._numerical(_PATIENT_ATTEMPTS),
        }
        try:
            return routes[route]() or Decision(Verdict.UNDECIDED, route, self._advice(route))
        except OutOfTimeError:
            return Decision(Verdict.UNDECIDED, route, f"{OUT_OF_TIME.scope}, add rows or lower the rank")

    def certificate(self, decision: Decision) -> Document:
        evidence = decision.evidence() if callable(decision.evidence) else decision.evidence
        instance = self.design.certified() | {"order": self.order, "rank": self.rank}
        return certificate("identify", instance, {"verdict": decision.verdict}, evidence)

    def _automatic(self) -> Decision | None:
        if decision := self._full_rank() or self._structured():
            return decision
        # At rank 1 all even orders ask the same question, and order 2 asks it most cheaply.
        search = self._search(None, 2 if self.rank == 1 and self.order % 2 == 0 else self.order)
        by_splits = splits.split_seconds(self.count, self.dim) if self.rank == 1 and self.order % 2 == 0 else 0
        decision = self._algebraic(search, min(by_splits, _QUICK_SECONDS)) or self._complete(_QUICK_SECONDS)
        if decision := decision or self._algebraic(search, _QUICK_SECONDS):
            return decision
        if self._equations < self.enough and not by_splits:
            return self._numerical(_PATIENT_ATTEMPTS)
        decision = self._numerical(_QUICK_ATTEMPTS)
        return (
            decision
            or self._algebraic(search, by_splits or math.inf)
            or self._complete()
            or self._algebraic(search, math.inf)
        )

    def _by_rank(self, found: MeasurementRank, route: str, reason: str) -> Decision:
        return Decision(
            Verdict.PROVED, route, reason, lambda: {"route": route, "rank": found.certificate()["evidence"]}
        )

    def _full_rank(self) -> Decision | None:
        if self.design.samples < self.entries or self.entries**3 / SPEED / 3 > clock.allowed_seconds():
            return None
        try:
            found = measurement_rank(self.design, self.order)
        except InputError:  # too large for this route, which leaves the others
            return None
        self._measured_rank = found.rank
        return (
            self._by_rank(found, "full_rank", "no nonzero tensor of any rank measures zero")
            if found.rank == self.entries
            else None
        )

    def _complete(self, seconds: float = math.inf) -> Decision | None:
        """The cases with a criterion that is necessary and sufficient."""
        if self.dim == 2 and self.count >= min(self.order + 1, 2 * self.rank + (self.order % 2 == 0)):
            return Decision(Verdict.PROVED, "binary", "there are enough directions in the plane", {"route": "binary"})
        if self.order == 1 or (self.rank == 1 and self.order % 2):
            found = measurement_rank(self.design, 1)
            return self._by_rank(found, "span", "the rows span") if found.rank == self.dim else self._structured()
        if self.order % 2 == 0 and (self.rank == 1 or seconds < math.inf) and (decision := self._splits(seconds)):
            return decision
        return self._structured() if self.dim == 2 else None

    def _splits(self, seconds: float) -> Decision | None:
        if splits.split_seconds(self.count, self.dim) > min(seconds, clock.allowed_seconds()):
            return None
        for prime in [self._prime] if self._prime else islice(splits.split_primes(), 5):
            if (side := splits.bad_split(self.vectors, prime)) is None:
                reason, evidence = "in every split of the rows one side spans", {"route": "splits", "prime": prime}
                return Decision(Verdict.PROVED, "splits", reason, evidence) if self.rank == 1 else None
            difference = collisions.from_split(self.vectors, side, self.order)
            if decision := (difference and self._collision(difference, "splits")) or self._structured():
                return decision
        return None

    def _collision(self, difference: Network, route: str) -> Decision | None:
        if not collisions.is_collision(difference, self.vectors, self.rank):
            return None
        first, second = collisions.two_networks(difference)
        networks = {"first": first.to_json(), "second": second.to_json()}
        reason = "these two networks agree on every row, and are different tensors"
        return Decision(Verdict.REFUTED, route, reason, {"route": "collision"} | networks, networks)

    def _structured(self) -> Decision | None:
        candidates = collisions.structured_candidates(self.vectors, self.order, self.rank, self._equations)
        return next(filter(None, (self._collision(difference, "structured") for difference in candidates)), None)

    def _search(self, levels: list[int] | None, order: int | None = None) -> AlgebraicSearch:
        return AlgebraicSearch(
            System(self.vectors, order or self.order), 2 * self.rank, levels=levels, prime=self._prime
        )

    def _algebraic(self, search: AlgebraicSearch, seconds: float) -> Decision | None:
        if (plan := search.run(seconds * SPEED)) is None:
            self._slowest_step = search.next_seconds if search.has_plan else None
            return None
        evidence = {"route": "support_minors", "order": search.system.order} | plan.evidence()
        reason = (
            f"each nonzero tensor that measures zero has a level-{plan.level} flattening of rank above {2 * self.rank}"
        )
        if search.system.order != self.order:
            reason = f"at order 2, which decides rank 1 at every even order, {reason}"
        values = {"flattening_level": plan.level, "projected_rows": plan.rows, "degree": plan.degree}
        return Decision(
            Verdict.PROVED, "support_minors" if plan.level == 1 else "catalecticant", reason, evidence, values
        )

    @cached_property
    def _attempts(self) -> Iterator[Network | tuple[Enclosure, list[int]] | None]:
        return numerical_attempts(self.vectors, self.order, self.rank, self._seed)

    def _numerical(self, attempts: int) -> Decision | None:
        too_slow = self.count < self.enough and self.count**3 * 2e-8 > clock.allowed_seconds()
        if too_slow or self.order > limits.FITTING_ORDER or len(collisions.orthogonal_vectors(self.vectors, 1)):
            return self._structured()
        for found in islice(self._attempts, attempts):
            if isinstance(found, Network) and (decision := self._collision(found, "numerical")):
                return decision
            if isinstance(found, tuple):
                return self._enclosed(*found)
        return None

    def _enclosed(self, enclosure: Enclosure, probe: list[int]) -> Decision:
        evidence = {"route": "enclosure", "probe": list(map(fmpq, probe))} | enclosure.to_json()
        terms, half = enclosure.centre.terms, (len(enclosure.centre.terms) + 1) // 2
        sides = [terms[:half], tuple(term._replace(weight=-term.weight) for term in terms[half:])]
        first, second = (Network(self.dim, self.order, side).to_decimals() for side in sides)
        reason = "two networks near these agree on every row and differ on the probe, as ball arithmetic shows"
        values = {"approximate_first": first, "approximate_second": second, "probe": evidence["probe"]}
        return Decision(Verdict.REFUTED, "enclosure", reason, evidence, values)

    def _advice(self, route: str) -> str:
        if self._slowest_step is not None:
            cost = f"about {self._slowest_step:,.0f} s" if self._slowest_step < 1e6 else "too much memory or time"
            return f"the next step towards a certificate would take {cost}; more rows or a lower rank would help"
        if route != "auto":
            return f"the route {route} does not settle this design; leave out --route"
        if self._equations < self.enough:
            return (
                f"no collision was proved; there are at most {self._equations:,} independent rows, and "
                f"{self.enough:,} generic ones are known to suffice; add rows, or try another --seed"
            )
        return "no flattening within reach gives a proof, and no real collision was found; more rows would help"
