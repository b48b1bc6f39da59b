"""The wording that the terminal and the report share."""

from collections.abc import Mapping
from typing import Any

from verify.results import Claim
from verify.values import to_decimal

MEANINGS = {
    "proved": "True for everything in its scope, by exact computation and a short written argument, "
    "or by a formal proof that Coq rechecked in this run.",
    "checked": "True on each listed comparison. No more is claimed.",
    "assumed": "Cited from the literature, and beyond finite computation.",
    "undecided": "Time, size or method ran out.",
    "refuted": "False, with an exact witness.",
}
PAPER = "arXiv:2502.05134"
SOURCE_CAVEAT = (
    "These concern a text converted from arXiv's HTML version, so some may be artefacts of that conversion or already "
    "be mended. Each witness is evaluated in exact arithmetic on every run, and each statement is audited as corrected."
)
BEYOND_THE_PAPER = "this project's own, not peer reviewed"


def equation_numbers(claim: Claim) -> str:
    numbers = claim.equations
    if len(numbers) > 2 and numbers == tuple(range(numbers[0], numbers[-1] + 1)):
        return f"({numbers[0]})–({numbers[-1]})"
    return " ".join(f"({number})" for number in numbers)


def what_was_drawn(sweep: Mapping[str, Any]) -> str:
    """From the instance of a sweep."""
    parts = [f"inputs from {sweep['law']}" if "law" in sweep else "integer inputs in [−10, 10]"]
    if sweep["kind"] == "recover":
        parts.append("Gaussian teachers" if "law" in sweep else "integer teachers in [−5, 5]")
    if "noise" in sweep:
        parts.append(f"noise {to_decimal(sweep['noise'], 3):g}")
    return f"{sweep['kind']}: {', '.join(parts)}"
