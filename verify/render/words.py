"""The wording that the terminal and the report share."""

import re
from collections.abc import Mapping
from typing import Any

from verify.results import Cause, Claim, Verdict
from verify.values import to_decimal

MEANINGS = {
    "proved": "True for everything in its scope, by exact computation and a short written argument, "
    "or by a formal proof that was rechecked in this run.",
    "checked": "True on each listed comparison. No more is claimed.",
    "assumed": "Cited from the literature, and beyond finite computation.",
    "undecided": "Time, size or method ran out.",
    "refuted": "False, with an exact witness.",
}
PAPER = "arXiv:2502.05134"
PAPER_ADDRESS = "https://arxiv.org/abs/2502.05134"
PAPER_TITLE = "Information-Theoretic Guarantees for Recovering Low-Rank Tensors from Symmetric Rank-One Measurements"
PAPER_AUTHOR = "E. C. Kızıldağ"
INSTALL = "python3 -m venv .venv && . .venv/bin/activate && pip install -q ."
SOURCE_CAVEAT = (
    "These concern a text converted from arXiv's HTML version, so some may be artefacts of that conversion or already "
    "be mended. Each witness is evaluated in exact arithmetic on every run, and each statement is audited as corrected."
)
BEYOND_THE_PAPER = "this project's own, not peer reviewed"
_SYMBOLS = {"dim": "d", "order": "ℓ", "rank": "r", "samples": "N", "epsilon": "ε", "bound": "B"}


def equation_numbers(numbers: tuple[int, ...]) -> str:
    if len(numbers) > 2 and numbers == tuple(range(numbers[0], numbers[-1] + 1)):
        return f"({numbers[0]})–({numbers[-1]})"
    return " ".join(f"({number})" for number in numbers)


def as_sentence(words: str) -> str:
    """With a full stop, and a capital unless it opens with a symbol.

    >>> as_sentence("every tensor"), as_sentence("d ≥ 2."), as_sentence("a law")
    ('Every tensor.', 'd ≥ 2.', 'A law.')
    """
    opens_with_a_word = re.match(r"([a-z]{2,}|a)[ ,:]", words)
    return (words[0].upper() + words[1:] if opens_with_a_word else words).removesuffix(".") + "."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def instance_in_words(statement: str, instance: Mapping[str, Any]) -> str:
    """
    >>> instance_in_words("thm_2_3", {"law": "normal(0,1)", "dim": 3, "order": 4, "risk": "1000"})
    'normal(0,1), d = 3, ℓ = 4, M = 1000'
    """
    # The risk is a loss M in Theorem 2.3, and a probability δ in Theorem 2.5.
    symbols = _SYMBOLS | {"risk": "M" if statement == "thm_2_3" else "δ"}

    def named(key: str, value: Any) -> str:
        if key in symbols:
            return f"{symbols[key]} = {value}"
        return str(value) if key == "law" else f"{key.replace('_', ' ')} {value}"

    return ", ".join(named(key, value) for key, value in instance.items())


def scope_in_words(claim: Claim) -> str:
    """The scope of an undecided claim advises whoever runs the program, which a reader of the report does not."""
    if claim.verdict is not Verdict.UNDECIDED:
        return claim.scope
    return "time ran out" if claim.cause is Cause.TIMEOUT else "the attempt to decide it did not succeed"


def what_was_drawn(sweep: Mapping[str, Any]) -> str:
    """From the instance of a sweep."""
    parts = [f"inputs from {sweep['law']}" if "law" in sweep else "integer inputs in [−10, 10]"]
    if sweep["kind"] == "recover":
        parts.append("Gaussian teachers" if "law" in sweep else "integer teachers in [−5, 5]")
    if "noise" in sweep:
        parts.append(f"noise {to_decimal(sweep['noise'], 3):g}")
    return f"{sweep['kind']}: {', '.join(parts)}"
