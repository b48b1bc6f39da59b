"""Whether a network that fits is of the least rank, and whether its tensor is the only one of that rank to fit."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from flint import fmpq

from verify import costs
from verify.errors import OutOfTimeError
from verify.exact.arrays import compact, largest_entry
from verify.exact.field import fields
from verify.maths.fitting.existence import Enclosure, enclose
from verify.maths.fitting.problem import Problem
from verify.maths.fitting.rounding import labels_of, rational_network
from verify.maths.identify.algebraic import AlgebraicSearch, System
from verify.maths.identify.collisions import is_nonzero, orthogonal_vectors
from verify.maths.recover.direct import rank_one_fits
from verify.maths.recover.solver import SMALL_FIT, Solver
from verify.maths.tensors.indices import entry_count, exponents
from verify.maths.tensors.symmetric import Network, Term
from verify.numeric import search
from verify.numeric.descent import Fit
from verify.results import OUT_OF_TIME, Document, Verdict, certificate

# Unless a claim is required, its certificate is sought only if it should take no longer than this.
QUICK_SECONDS = 0.1
_RIVAL_ATTEMPTS, _ENTRIES_A_SECOND = 12, 3e8


class Answer(NamedTuple):
    verdict: Verdict
    reason: str
    evidence: Document | None = None
    witness: Document | None = None


def same_tensor(first: Network, second: Network) -> bool:
    return not is_nonzero(Network(first.dim, first.order, first.terms + tuple(Term(-w, v) for w, v in second.terms)))


class Optimality:
    """`patient` names the claims whose certificates may take until the deadline."""

    def __init__(self, solver: Solver, network: Network, patient: tuple[str, ...]) -> None:
        self.solver, self.network, self.width, self.order = solver, network, len(network.terms), network.order
        self._seconds = {name: math.inf if name in patient else QUICK_SECONDS for name in ("minimal", "unique")}
        self._proof_failed = False
        self.minimal, self.unique = self._in_time(self._minimal), self._in_time(self._unique)

    def _in_time(self, decide: Callable[[], Answer]) -> Answer:
        try:
            return decide()
        except OutOfTimeError:
            return Answer(Verdict.UNDECIDED, OUT_OF_TIME.scope)

    @cached_property
    def _system(self) -> System:
        vectors, labels = self.solver.observations.integral()
        return System(vectors, self.order, labels)

    def _by_flattening(self, name: str, rank: int, allowed: int, reason: str) -> Answer | None:
        observations = self.solver.observations
        size = observations.design.samples * entry_count(self.network.dim, self.order)
        if size > self._seconds[name] * _ENTRIES_A_SECOND:
            return None
        proof = AlgebraicSearch(self._system, rank, allowed=allowed)
        plan = proof.run(self._seconds[name] * costs.STEPS_A_SECOND)
        self._proof_failed = plan is None and proof.steps > 0
        return None if plan is None else Answer(Verdict.PROVED, reason, {"route": "support_minors"} | plan.evidence())

    def _out_of_reach(self, name: str) -> Answer:
        advice = "more rows would help" if self._seconds[name] == math.inf else f"--require {name} tries longer"
        return Answer(Verdict.UNDECIDED, f"no certificate is in reach; {advice}")

    def _minimal(self) -> Answer:
        if self.width <= 1:
            reason = "the labels are not all zero" if self.width else "no rank is below 0"
            return Answer(Verdict.PROVED, reason, {"route": "trivial"})
        reason = f"no real tensor of rank below {self.width} fits these rows"
        return (
            self._by_flattening("minimal", self.width - 1, 0, reason)
            or self._narrower()
            or self._out_of_reach("minimal")
        )

    def _narrower(self) -> Answer | None:
        """The same tensor as fewer, irrational, powers. Forms that agree at every α with |α| = ℓ are equal."""
        best, dim = self.solver.shortlist.best, self.network.dim
        if (
            best is None
            or best.width >= self.width
            or not entry_count(dim, self.order) <= min(best.width * dim, SMALL_FIT)
        ):
            return None
        points = np.array(exponents(dim, self.order))
        problem = Problem(points, labels_of(self.network, points), self.order)
        for fit in islice(search.restarts(problem.data, best.width, self.solver.generator), _RIVAL_ATTEMPTS):
            if fit.error < search.NEAR_ZERO and (enclosure := enclose(problem, fit)):
                reason = f"the same tensor is a sum of {fit.width} real powers, near the witness's"
                return _enclosed(enclosure, reason, {})
        return None

    def _unique(self) -> Answer:
        reason = f"no other real tensor of rank at most {self.width} fits these rows"
        if self.width == 0:
            return Answer(Verdict.PROVED, reason, {"route": "trivial"})
        system = self._system
        if len(system.vectors) >= system.width - 1 and system.seconds <= max(self._seconds["unique"], 1):
            field = next(fields(1))
            if system.solutions(field).shape[1] == 1:
                return Answer(
                    Verdict.PROVED, "no other tensor at all fits these rows", {"route": "linear", "prime": field.prime}
                )
        proof = self._by_flattening("unique", self.width, 1, reason)
        return proof or next(self._rivals(), None) or self._out_of_reach("unique")

    def _rivals(self) -> Iterator[Answer]:
        solver, (first, *others) = self.solver, self.network.terms
        if solver.equations.dim < self.network.dim:
            (normal,) = orthogonal_vectors(solver.observations.design.directions[0], 1).tolist()
            for step in (1, 2):
                moved = Term(first.weight, [entry + step * shift for entry, shift in zip(first.vector, normal)])
                yield from self._rational_rival(Network(self.network.dim, self.order, (moved, *others)))
        for narrow in rank_one_fits(solver.equations):
            yield from self._rational_rival(solver.equations.in_all_coordinates(narrow))
        # With rows to spare, only a special design has a second fit: one of signs, or one on which the proof failed.
        likely = solver.equations.spare(self.width) <= 2 or largest_entry(solver.observations.vectors) <= 1
        if not (
            self._seconds["unique"] == math.inf
            or ((likely or self._proof_failed) and self.width * self.network.dim <= SMALL_FIT)
        ):
            return
        for fit in islice(
            search.restarts(solver.equations.problem.data, self.width, solver.generator), _RIVAL_ATTEMPTS
        ):
            if fit.error < search.NEAR_ZERO and solver.equations.spare(fit.width) < 0:
                yield from self._enclosed_rival(fit)
            elif fit.error < search.NEAR_ZERO and (found := rational_network(solver.equations.problem, fit)):
                yield from self._rational_rival(solver.equations.in_all_coordinates(found))

    def _rational_rival(self, rival: Network) -> Iterator[Answer]:
        rival = rival.normalised()
        if self.solver.observations.fitted_by(rival) and not same_tensor(rival, self.network):
            witness = {"other_terms": rival.to_json()}
            yield Answer(
                Verdict.REFUTED,
                f"another tensor of rank at most {self.width} fits",
                {"route": "network"} | witness,
                witness,
            )

    def _enclosed_rival(self, fit: Fit) -> Iterator[Answer]:
        """In a family of fits, one that takes another value at one more vector."""
        solver, observations = self.solver, self.solver.observations
        probe = solver.generator.integers(1, 10, (1, self.network.dim))
        (value,) = labels_of(solver.equations.network_of(fit).normalised(), probe)
        if value != labels_of(self.network, probe)[0] and len(observations.labels) == solver.equations.count:
            problem = Problem(
                compact(np.vstack([observations.vectors, probe])), [*observations.labels, value], self.order
            )
            start = next(search.restarts(problem.data, fit.width, solver.generator))
            if start.error < search.NEAR_ZERO and (enclosure := enclose(problem, start)):
                extra = {"probe": list(map(fmpq, probe[0].tolist())), "value": value}
                yield _enclosed(
                    enclosure, f"another real tensor of rank at most {self.width} fits, near the witness", extra
                )

    def certificate(self) -> Document:
        claim = {"terms": self.network.to_json(), "minimal": self.minimal.verdict, "unique": self.unique.verdict}
        evidence = {"minimal": self.minimal.evidence, "unique": self.unique.evidence}
        return certificate("recover", self.solver.observations.certified(), claim, evidence)


def _enclosed(enclosure: Enclosure, reason: str, extra: Document) -> Answer:
    evidence = {"route": "enclosure"} | extra | enclosure.to_json()
    return Answer(Verdict.REFUTED, reason, evidence, {"approximate_terms": enclosure.centre.to_decimals()})
