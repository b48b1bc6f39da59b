"""The best fit of each width, and which of them to report when none is exact. The rank is not raised to fit noise."""

import math

from verify.maths.recover.equations import Equations
from verify.numeric.descent import Fit
from verify.numeric.search import CLOSE, NEAR_ZERO


class Shortlist:
    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        self._by_width: dict[int, Fit] = {}
        self._within_rounding: dict[Fit, bool] = {}

    def add(self, fit: Fit) -> None:
        if fit.width not in self._by_width or fit.error < self._by_width[fit.width].error:
            self._by_width[fit.width] = fit

    @property
    def best(self) -> Fit | None:
        fits = [self._by_width[width] for width in sorted(self._by_width)]
        telling = [fit for fit in fits if self._equations.spare(fit.width) > 0]
        best = min(telling, key=self._score, default=None)
        if best is not None and (best.error < CLOSE or self._is_rounding(best)):
            return next(f for f in telling if f is best or (f.error < 6 * best.error and self._is_rounding(f)))
        return next((fit for fit in fits if fit.error < NEAR_ZERO), best or next(iter(fits), None))

    @property
    def explains_labels(self) -> bool:
        """Whether the best fit is so close that searching on is unlikely to change it."""
        if (best := self.best) is None:
            return False
        ample = self._equations.spare(best.width) > best.vectors.size / 2
        return best.error < (CLOSE / 3 if ample else 1e-4) or self._is_rounding(best)

    def _score(self, fit: Fit) -> float:
        """The log of the estimated noise, plus penalties that outweigh what more parameters or luck gain on noise."""
        spare, count = self._equations.spare(fit.width), self._equations.count
        noise = max(fit.error, NEAR_ZERO / 100) * math.sqrt(count / spare)
        return math.log(noise) + 12 / spare - 4 * spare / count + fit.width / 100

    def _is_rounding(self, fit: Fit) -> bool:
        """Whether the residual is as small as rounding the labels to their last digit would make it."""
        if not NEAR_ZERO <= fit.error < 3 * CLOSE:
            return fit.error < NEAR_ZERO
        if fit not in self._within_rounding:
            observations = self._equations.observations
            error = observations.largest_error(self._equations.network_of(fit))
            self._within_rounding[fit] = error <= 2 * observations.last_digit
        return self._within_rounding[fit]
