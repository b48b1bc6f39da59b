"""Searching for the least network that fits: floats find it, and exact arithmetic accepts it.

A fit means something only while it has fewer parameters than there are equations, so those widths come first. Wider
fits match any labels, and are tried last.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from verify.errors import OutOfTimeError
from verify.maths.fitting.rounding import rational_network
from verify.maths.fitting.small_terms import with_small_terms
from verify.maths.recover.data import Observations
from verify.maths.recover.direct import by_linear_algebra, rank_one_fits
from verify.maths.recover.equations import Equations
from verify.maths.recover.shortlist import Shortlist
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.indices import entry_count
from verify.maths.tensors.symmetric import Network
from verify.numeric import search
from verify.numeric.descent import Fit

# Annealings in all, and after one that explains the labels but for rounding.
_ROUNDS, _ROUNDS_AFTER_CLOSE_FIT = 40, 3
# Up to this many parameters a descent takes about a millisecond, and many are affordable.
SMALL_FIT = 130


class Solver:
    """After `solve`, `exact` is a network that fits every row; failing that, the `shortlist` may hold a near one."""

    def __init__(self, observations: Observations, most: int | None, seed: int) -> None:
        self.observations, self.generator = observations, np.random.default_rng(seed)
        self.equations = Equations(observations, self.generator)
        self.shortlist = Shortlist(self.equations)
        self.exact: Network | None = None
        self.out_of_time = False
        self._most = min(most or self.equations.count, self.equations.count)

    def solve(self) -> "Solver":
        equations = self.equations
        try:
            if not any(equations.labels):
                self._accept(Network(equations.dim, equations.order, ()))
            elif not self._accept(next(rank_one_fits(equations), None)):
                self._search()
        except OutOfTimeError:
            self.out_of_time = True
        return self

    def _search(self) -> None:
        equations, widest = self.equations, self._widest_telling()
        if self._anneal(widest):
            return
        # An isolated solution that is not rational is an irrational teacher, and is better than many rational terms.
        best = self.shortlist.best
        isolated = (
            best
            and best.error < search.NEAR_ZERO
            and equations.spare(best.width) == equations.count - best.vectors.size
        )
        if (not isolated and self._accept(by_linear_algebra(equations))) or self.shortlist.explains_labels:
            return
        for width in range(widest + 1, min(widest + 3, self._most) + 1):
            # With exactly as many parameters as equations the solutions are few, and one may be rational.
            attempts = 100 if equations.spare(width) == 0 and equations.count <= SMALL_FIT else 8
            fits = islice(search.restarts(equations.problem.data, width, self.generator), attempts)
            if any(map(self._consider, fits)) or self.shortlist.explains_labels:
                return

    def _widest_telling(self) -> int:
        """The most terms with fewer parameters than equations; but only one more than fills the space of tensors."""
        dim, order, width = self.equations.dim, self.equations.order, 0
        while width < self._most and self.equations.spare(width + 1) > 0:
            if rank_dimension(dim, order, max(width - 1, 0)) == entry_count(dim, order):
                break
            width += 1
        return width

    def _anneal(self, widest: int) -> bool:
        rounds_left = _ROUNDS if widest else 0
        while rounds_left:
            for fit in search.candidates(self.equations.problem.data, widest, self.generator):
                if any(map(self._consider, self._improvements(fit, widest))):
                    return True
            rounds_left = min(rounds_left - 1, _ROUNDS_AFTER_CLOSE_FIT if self.shortlist.explains_labels else _ROUNDS)
        return False

    def _improvements(self, fit: Fit, widest: int) -> Iterator[Fit]:
        problem = self.equations.problem
        yield fit
        if fit.error < search.NEAR_ZERO and (fewer := search.narrowed(problem.data, fit, thorough=True)) is not fit:
            yield (fit := fewer)
        # The smallest terms of a close fit may be fitting noise, so the shortlist also sees it without them.
        fewer = fit
        while search.NEAR_ZERO <= fewer.error < search.CLOSE and fewer.width > 1:
            yield (fewer := search.without_smallest(problem.data, fewer))
        while fit.error < search.CLOSE and (wider := with_small_terms(problem, fit, widest, self.generator)):
            yield (fit := wider)
        for _ in range(2 if fit.error > search.CLOSE and fit.vectors.size <= SMALL_FIT else 0):
            fit = search.hop(problem.data, fit, self.generator)
            yield search.narrowed(problem.data, fit)

    def _consider(self, fit: Fit) -> bool:
        self.shortlist.add(fit)
        if fit.error >= search.NEAR_ZERO or self.equations.spare(fit.width) < 0:
            return False
        return self._accept(rational_network(self.equations.problem, fit))

    def _accept(self, found: Network | None) -> bool:
        if found is None or self.observations.rounded or len(found.terms) > self._most:
            return False
        network = self.equations.in_all_coordinates(found).normalised()
        self.exact = network if self.observations.fitted_by(network) else None
        return self.exact is not None

    @property
    def approximate(self) -> Network | None:
        best = self.shortlist.best
        return None if best is None else self.equations.network_of(search.by_size(self.equations.problem.data, best))
