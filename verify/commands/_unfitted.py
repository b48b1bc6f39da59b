"""What `recover` says of a network that is only approximate, and why it proves no fit."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

from verify import exact
from verify.maths import recover
from verify.results import Cause, Document, Finding, Verdict
from verify.values import scientific

# An error below one part in this many of the largest label may come from computing the labels in floats.
_FLOAT_PRECISION = 10**11
# The tolerance to suggest is this much above the largest error, since another run may round the last digits otherwise.
_MARGIN = Fraction(101, 100)
# Under a tolerance of this share of the largest label, nearly any network would fit, so none so coarse is suggested.
_COARSEST = Fraction(1, 4)


def _relative_residual(observations: recover.Observations, near: recover.Approximation) -> Fraction:
    """‖e‖/‖y‖, in the user's units."""
    labels = math.hypot(*(float(label / observations.largest_label) for label in observations.given_labels))
    return Fraction(math.hypot(*near.residual.floats) / labels) * Fraction(2) ** near.residual.exponent


def approximate_values(observations: recover.Observations, near: recover.Approximation) -> Document:
    return {
        "rank": near.width,
        "approximate": True,
        "tolerance": scientific(observations.tolerance_in_use) if observations.tolerance_in_use else "0",
        "approximate_terms": near.to_decimals(),
        "largest_residual": scientific(near.largest_error * observations.largest_label, 3),
        "relative_residual": scientific(_relative_residual(observations, near), 6),
    }


def why_no_fit(solver: recover.Solver, *, out_of_time: bool) -> Finding:
    near = solver.approximate
    if near is None:
        cause, scope = _why_no_network(solver.observations, out_of_time)
    elif out_of_time:
        cause = Cause.TIMEOUT
        scope = "Time ran out, and the best network so far is only approximate."
    else:
        cause, reason = _why_approximate(solver, near)
        scope = f"The network is only approximate. {reason}"
    return Finding(Verdict.UNDECIDED, scope, cause=cause)


def after_searches(why: Finding, searches: recover.Searches) -> Finding:
    """Why no fit was found, and then why the searches from fresh starts stopped."""
    if searches.stop is recover.Stop.POINTLESS:
        return why
    made = f"The search was made {searches.count + 1} times" if searches.count else "The search was made once"
    if searches.stop is recover.Stop.TIME:
        return replace(why, scope=f"{why.scope} {made}, and then time ran out.", cause=Cause.TIMEOUT)
    if searches.stop is recover.Stop.SAME_FIT:
        return replace(why, scope=f"{why.scope} {made}, and stopped when it met its best fit again.")
    return replace(why, scope=f"{why.scope} {made}. Use --require minimal to go on until the time limit.")


def _why_no_network(observations: recover.Observations, out_of_time: bool) -> tuple[Cause, str]:
    if out_of_time:
        return Cause.TIMEOUT, "Time ran out before any network was found."
    contradiction = observations.contradiction()
    if contradiction is not None:
        return Cause.NO_FIT, f"No tensor fits exactly, because {contradiction}."
    return Cause.NO_FIT, "No network was found."


def _why_approximate(solver: recover.Solver, near: recover.Approximation) -> tuple[Cause, str]:
    observations = solver.observations
    has_spare_rows = solver.equations.spare(near.width) > 0
    if observations.tolerance_in_use and near.largest_error <= observations.tolerance_in_use:
        return _why_untested(solver, near)
    contradiction = observations.contradiction()
    if contradiction is not None:
        cause = Cause.ROUNDING if has_spare_rows and _is_rounding(observations, near) else Cause.NO_FIT
        return cause, f"No tensor fits exactly, because {contradiction}.{_tolerance_advice(solver, near)}"
    if not has_spare_rows:
        return _why_untested(solver, near)

    residual = float(min(_relative_residual(observations, near), Fraction(1)))
    if solver.labels_are_met_exactly:
        return Cause.OUT_OF_REACH, "The labels look exact and the terms irrational, but no such network was proved."
    if solver.shortlist.explains_labels and residual < recover.ALL_NOISE / 10:
        if not _is_rounding(observations, near) and not observations.has_decimal_labels:
            reason = "Either the labels are noisy, or they are exact and further terms were not found."
            return Cause.NO_FIT, reason + _tolerance_advice(solver, near)
        reason = "The labels look rounded or noisy."
        return Cause.ROUNDING, reason + _tolerance_advice(solver, near)
    if observations.noise or recover.noise_level(solver.equations, near.width, residual) < recover.ALL_NOISE:
        reason = f"Its error is {residual:.1%} of the labels' norm: noise, or terms that were not found."
        return Cause.NO_FIT, reason + (_tolerance_advice(solver, near) or " Make sure of --order.")
    return Cause.NO_FIT, (
        "It explains next to nothing of the labels, which may be random. "
        "Make sure of --order, allow more terms, add rows or try another --seed."
    )


def _why_untested(solver: recover.Solver, near: recover.Approximation) -> tuple[Cause, str]:
    """Why it would mean nothing for a network of this width to fit."""
    equations = solver.equations
    parameters = equations.parameters(near.width)
    if equations.spare(near.width) <= 0:
        return Cause.TOO_FEW_ROWS, (
            f"There are too few rows: nearly any labels would fit at rank {near.width}, "
            f"unless the number of distinct directions is above {parameters:,}."
        )
    within = "It is within the tolerance, but"
    if parameters >= equations.entries:
        return Cause.OUT_OF_REACH, (
            f"{within} it has as many parameters as a tensor has entries, {parameters:,}, "
            "so no design has more independent rows than that."
        )
    if solver.approximator.independent(near.width) is None:
        return Cause.TOO_FEW_ROWS, (
            f"{within} it has {parameters:,} parameters, and no more rows than that were found to be independent."
        )
    return Cause.TOO_FEW_ROWS, (
        f"{within} the labels have so few digits that, on {equations.count:,} rows for {parameters:,} parameters, "
        f"this may be luck.{_tolerance_advice(solver, near)}"
    )


def _tolerance_advice(solver: recover.Solver, near: recover.Approximation) -> str:
    """The tolerance under which this network proves `fits`; or nothing, if none is worth giving."""
    enough = recover.rounded_up(near.largest_error * exact.rational(_MARGIN))
    if not 0 < enough < exact.rational(_COARSEST) or solver.approximator.independent(near.width) is None:
        return ""
    return f" --tolerance {scientific(enough)} would accept this fit."


def _is_rounding(observations: recover.Observations, near: recover.Approximation) -> bool:
    error = near.largest_error
    return error * observations.largest_label <= observations.rounding_error or error * _FLOAT_PRECISION <= 1
