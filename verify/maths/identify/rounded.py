"""Whether a proof for a rounded design holds within its tolerance, or a design there fails. See proofs/rounding.md.

A failure is found in floats. It only withholds the verdict, and one that is missed leaves `robust` false.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from verify import costs, limits
from verify.clock import checkpoint
from verify.exact.cells import Cells
from verify.maths.identify import routes, splits
from verify.maths.identify.question import Question
from verify.maths.identify.route_names import RouteName
from verify.maths.identify.schedule import decide
from verify.maths.measurement import robust
from verify.maths.measurement.designs import Design
from verify.maths.measurement.lower_ranks import lower_rank, parallel_relation
from verify.maths.measurement.nearby import FloatDesign, decimals, in_floats, linear_relation
from verify.maths.tensors.indices import entry_count
from verify.numeric import near_rows
from verify.numeric.arrays import FloatArray
from verify.numeric.near_zeros import Powers, least_quadric, near_zeros, onto_zeros
from verify.numeric.pencils import pencils
from verify.results import Cause, Document, Finding, Verdict

# Each search may do this much work on any design, or else this share of what the proof is known to have cost.
_LEAST_WORK = 0.025 * costs.STEPS_A_SECOND
_SHARE_OF_PROOF = 1 / 3
# Rows that lose rank within the tolerance are special, and are searched this much longer.
_SPECIAL_FACTOR = 40
# That is tested at the highest order whose matrix has at most this many columns.
_SPECIAL_COLUMNS = 130
# The quadric nearest to the rows is computed if it has at most this many coefficients.
_QUADRIC_COLUMNS = 500
# One hyperplane through d − 1 rows costs this many steps, times d.
_SUBSET_STEPS = 7e4
# A hyperplane through a few rows misses its others by up to this many tolerances.
_SLACK = 30
_MOST_SLACK = 0.02

_AGREE = "these two networks agree on every row"


@dataclass(frozen=True, eq=False)
class NearFailure:
    """The `moved` rows do not identify. `reason` says why in words, and `witness` in numbers."""

    moved: FloatArray
    reason: str
    witness: Document


def guarded(question: Question, finding: Finding) -> Finding:
    """The finding with `robust` among its values; or an undecided one in place of a proof that rests on rounding."""
    if finding.verdict is not Verdict.PROVED:
        return replace(finding, values=finding.values | {"robust": False})
    if _is_robust(question):
        return replace(finding, values=finding.values | {"robust": True})
    floats = in_floats(question.design)
    with np.errstate(all="ignore"):
        failure = _Search(question, floats, _proof_work(question, finding)).run()
    if failure is None:
        return replace(finding, values=finding.values | {"robust": False})
    witness = {"moved": floats.move_to(failure.moved)} | failure.witness
    return Finding(
        Verdict.UNDECIDED,
        f"the numbers as written identify; but {floats.describe(failure.moved)}, {failure.reason}",
        witness,
        cause=Cause.ROUNDING,
        route=finding.route,
        values={"robust": False} | witness | {"nearby_design": floats.shown(failure.moved)},
    )


def _is_robust(question: Question) -> bool:
    design = question.design
    if question.dim == 1 or question.decided_by_span:
        return robust.has_full_column_rank(design, 1)
    if question.dim == 2:
        return robust.has_directions(design, routes.directions_in_the_plane(question))
    if robust.has_full_column_rank(design, question.cheapest_order):
        return True
    return question.decided_by_splits and robust.has_spanning_side(design)


def _proof_work(question: Question, finding: Finding) -> float:
    if finding.route == RouteName.FULL_RANK:
        return question.measuring_work
    if finding.route == RouteName.SPLITS:
        return splits.split_work(question.count, question.dim)
    return 0


class _Search:
    """For a failing design, from the plainest kind of failure to any sum of 2r powers."""

    def __init__(self, question: Question, floats: FloatDesign, proof_work: float) -> None:
        self.question = question
        self.floats = floats
        self.rows = floats.rows
        self.reach = floats.reach
        self.proof_work = proof_work

    def run(self) -> NearFailure | None:
        for step in self._steps():
            if failure := step():
                return failure
        return None

    def _steps(self) -> Iterator[Callable[[], NearFailure | None]]:
        question = self.question
        yield self._in_hyperplane
        if question.decided_by_span or question.dim == 1:
            return
        if question.dim == 2:
            yield self._with_parallel_rows
        elif len(self.distinct) < question.enough_rows:
            yield from (self._with_parallel_rows, self._in_pencil, self._on_zeros)
        else:
            # With enough directions left, deciding them is slow, and seldom refutes.
            yield from (self._in_pencil, self._on_zeros, self._with_parallel_rows)

    @cached_property
    def groups(self) -> near_rows.Parallel:
        return near_rows.parallel_groups(self.rows, self.reach)

    @cached_property
    def distinct(self) -> FloatArray:
        return self.rows[np.unique(self.groups.leaders)]

    @cached_property
    def transform(self) -> FloatArray:
        return near_rows.whitening(self.distinct)

    @cached_property
    def telling_first(self) -> FloatArray:
        """The distinct rows at random, after the longest once whitened: a few rows off a full hyperplane are those."""
        lengths = np.linalg.norm(self.distinct @ self.transform, axis=1)
        ranked = np.argsort(-lengths, kind="stable")
        np.random.default_rng(0).shuffle(ranked[2 * self.question.dim :])
        return self.distinct[ranked]

    @cached_property
    def budget(self) -> float:
        usual = max(_LEAST_WORK, _SHARE_OF_PROOF * self.proof_work)
        return max(usual, _SPECIAL_FACTOR * _LEAST_WORK) if self._is_special() else usual

    def _is_special(self) -> bool:
        dim = self.question.dim
        order = 2
        while order < self.question.order and entry_count(dim, order + 1) <= _SPECIAL_COLUMNS:
            order += 1
        columns = entry_count(dim, order)
        rows = self.telling_first[: min(2 * columns, 3 * _SPECIAL_COLUMNS)]
        return lower_rank(rows, np.arange(len(rows)), order, min(len(rows), columns), self.reach) is not None

    def _in_hyperplane(self) -> NearFailure | None:
        normal = near_rows.near_normal(self.rows, self.reach)
        if normal is None:
            return None
        moved = near_rows.onto_hyperplanes(self.rows, normal[None])
        networks = _two_networks(Powers(np.array([2.0, -1.0]), np.array([normal, normal]), self.question.order))
        return NearFailure(moved, "they lie in a hyperplane, and fail", linear_relation(normal) | networks)

    def _with_parallel_rows(self) -> NearFailure | None:
        """One row of each direction is a design of its own, and is decided exactly."""
        question = self.question
        moved, leaders = self.groups.moved, self.groups.leaders
        kept = np.unique(leaders)
        if len(kept) == len(self.rows) or len(kept) > question.entries + question.enough_rows:
            return None
        if len(kept) == question.count:
            return None  # they are parallel as written, and the proof knew it
        cells = question.design.numbers
        exact = Cells(cells.raw[self.floats.numbers[kept]], cells.convert).exact.astype(object)
        for place in np.flatnonzero((moved[kept] != self.rows[kept]).any(axis=1)):
            exact[place] = list(map(Fraction, moved[kept[place]].tolist()))
        finding = decide(Question(Design(Cells(exact), {}), question.order, question.rank, seed=question.seed))
        if finding.verdict is Verdict.PROVED:
            return None
        checkpoint()
        outcome = "fail" if finding.verdict is Verdict.REFUTED else "no proof is found for those"
        witness = parallel_relation(self.rows, self.floats.numbers, leaders) | (finding.witness or {})
        return NearFailure(moved, f"they have only {len(kept):,} directions, and {outcome}", witness)

    def _in_pencil(self) -> NearFailure | None:
        question = self.question
        lines = max(min(question.order, 2 * question.rank - 1), 2)
        transform = self.transform
        turned = self.telling_first @ transform
        lengths = np.linalg.norm(turned, axis=1, keepdims=True)
        widest = min(_SLACK * self.reach * np.linalg.norm(transform) / np.median(lengths), _MOST_SLACK)
        subsets = int(self.budget / (_SUBSET_STEPS * question.dim))
        for normals in pencils(turned / lengths, np.linalg.inv(transform).T, lines, widest, subsets):
            moved = near_rows.onto_hyperplanes(self.rows, normals @ transform.T)
            if near_rows.largest_move(self.rows, moved) <= self.reach:
                powers = _vanishing_on(normals, question.order)
                networks = _two_networks(powers._replace(vectors=powers.vectors @ transform.T))
                return NearFailure(moved, f"they lie in {len(normals)} hyperplanes, and {_AGREE}", networks)
        return None

    def _on_zeros(self) -> NearFailure | None:
        for powers in self._nearly_vanishing():
            moved = onto_zeros(self.rows, powers, self.reach)
            if moved is not None:
                return NearFailure(moved, _AGREE, _two_networks(powers))
        return None

    def _nearly_vanishing(self) -> Iterator[Powers]:
        question = self.question
        order = question.cheapest_order
        if order > limits.FITTING_ORDER:
            return
        width = 2 * question.rank
        columns = entry_count(question.dim, 2)
        if question.order == 2 and columns <= _QUADRIC_COLUMNS:
            yield from least_quadric(self.telling_first[: 4 * columns], width)
        rows = self.telling_first[: 4 * width * question.dim]
        fit_work = 2 * (costs.ATTEMPT_SETUP_STEPS + costs.ATTEMPT_ENTRY_STEPS * rows.size * width)
        fits = math.ceil(self.budget / fit_work)
        yield from near_zeros(rows, order, width, self.reach, fits, question.seed)


def _vanishing_on(normals: FloatArray, order: int) -> Powers:
    """A nonzero sum of powers that vanishes on the n hyperplanes of a pencil: of n + 1, or of 2 for a split."""
    if len(normals) == 2 and order % 2 == 0:
        u, v = normals
        return Powers(np.array([1.0, -1.0]), np.array([u + v, u - v]), order)
    plane = near_rows.right_singular(normals)[1][:2]
    lines = (normals @ plane.T)[:, ::-1] * [1, -1]
    angles = np.pi * (np.arange(len(lines) + 1) + 1 / np.e) / (len(lines) + 1)
    mixes = np.column_stack([np.cos(angles), np.sin(angles)])
    weights = near_rows.right_singular((lines @ mixes.T) ** order)[1][-1]
    return Powers(weights, mixes @ plane, order)


def _two_networks(difference: Powers) -> Document:
    """Half of the terms, and the others with their signs changed."""
    vectors = difference.vectors / np.abs(difference.vectors).max()
    middle = (len(vectors) + 1) // 2
    weights = difference.weights * np.where(np.arange(len(vectors)) < middle, 1, -1)
    terms = [{"weight": weight, "vector": decimals(vector)} for weight, vector in zip(decimals(weights), vectors)]
    return {"approximate_first": terms[:middle], "approximate_second": terms[middle:]}
