"""The best fit of each width, and which of them to report when none is exact. The rank is not raised to fit noise."""

import math

import numpy as np

from verify.maths.recover.equations import Equations
from verify.numeric.descent import Fit, Linearisation
from verify.numeric.search import CLOSE, NEAR_ZERO

# A narrower fit within the rounding is preferred to the best, unless its error is this many times as large.
_NARROWER_ERROR_FACTOR = 6
# Errors that explain the labels. With few equations to spare, a wrong fit can come closer by luck.
_EXPLAINING_ERROR = CLOSE / 3
_EXPLAINING_ERROR_WITH_FEW_ROWS = 1e-4
# No larger error is put down to rounding.
_MOST_ROUNDING_ERROR = 3 * CLOSE


class Shortlist:
    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        self._by_width: dict[int, Fit] = {}
        self._within_rounding: dict[Fit, bool] = {}

    def add(self, fit: Fit) -> None:
        if fit.width not in self._by_width or fit.error < self._by_width[fit.width].error:
            self._by_width[fit.width] = fit

    def of_width(self, width: int) -> Fit | None:
        return self._by_width.get(width)

    @property
    def best_telling(self) -> Fit | None:
        """A fit is *telling* if it has fewer parameters than there are equations."""
        telling = [fit for width, fit in sorted(self._by_width.items()) if self._equations.spare(width) > 0]
        leader = min(telling, key=self._score, default=None)
        return self._narrowest_as_good(leader, telling) if leader is not None and self._is_close(leader) else leader

    @property
    def best(self) -> Fit | None:
        """The fit to report."""
        if not self._by_width:
            return None
        fits = [self._by_width[width] for width in sorted(self._by_width)]
        leader = self.best_telling
        if leader is not None and self._is_close(leader):
            return leader
        # No telling fit is close, so a solution of any width is better.
        for fit in fits:
            if fit.error < NEAR_ZERO:
                return fit
        return fits[0] if leader is None else leader

    @property
    def explains_labels(self) -> bool:
        """Whether the best fit is so close that searching on is unlikely to change it."""
        return self._explains_labels(self.best)

    @property
    def telling_fit_explains_labels(self) -> bool:
        """A wider fit explains any labels, and so says nothing of whether a narrow one was missed."""
        return self._explains_labels(self.best_telling)

    def _explains_labels(self, best: Fit | None) -> bool:
        if best is None:
            return False
        has_ample_rows = self._equations.spare(best.width) > best.unknowns / 2
        small_error = _EXPLAINING_ERROR if has_ample_rows else _EXPLAINING_ERROR_WITH_FEW_ROWS
        return best.error < small_error or self.is_rounding(best)

    def _is_close(self, fit: Fit) -> bool:
        return fit.error < CLOSE or self.is_rounding(fit)

    def _narrowest_as_good(self, leader: Fit, fits: list[Fit]) -> Fit:
        for fit in fits:
            if fit.width >= leader.width:
                break
            if fit.error < _NARROWER_ERROR_FACTOR * leader.error and self.is_rounding(fit):
                return fit
        return leader

    def _score(self, fit: Fit) -> float:
        """The log of the estimated noise, plus penalties that outweigh what more parameters or luck gain on noise."""
        count = self._equations.count
        spare = self._equations.spare(fit.width)
        noise = max(fit.error, NEAR_ZERO / 100) * math.sqrt(count / spare)
        penalty_for_luck = 12 / spare
        reward_for_spare_rows = 4 * spare / count
        tie_break = fit.width / 100
        return math.log(noise) + penalty_for_luck - reward_for_spare_rows + tie_break

    def is_rounding(self, fit: Fit) -> bool:
        """Whether the residual is as small as rounding the labels to their last digit would make it."""
        if fit.error < NEAR_ZERO:
            return True
        if fit not in self._within_rounding:
            self._within_rounding[fit] = fit.error < _MOST_ROUNDING_ERROR and self._every_error_is_rounding(fit)
        return self._within_rounding[fit]

    def _every_error_is_rounding(self, fit: Fit) -> bool:
        equations = self._equations
        allowed = equations.observations.rounding_error / equations.observations.largest_label
        in_floats = Linearisation(equations.plain, fit.vectors, fit.signs).residual
        if np.abs(in_floats).max() > 2 * float(allowed) * np.abs(equations.plain.y).max() + NEAR_ZERO:
            return False
        return bool(equations.residuals.of(equations.network_of(fit)).largest <= allowed)
