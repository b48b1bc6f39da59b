"""The independent certificate checker: all that a sceptic has to read.

It imports nothing from the rest of `verify`, and uses no floats, randomness or heuristics. It rebuilds every matrix
from the certificate's own instance. There is one file for each kind of certificate; docs/certificates.md gives the
formats, and proofs/ the arguments. The folder needs only python-flint, and runs alone as `python FOLDER FILE…`.
"""

import json

from . import every_dimension, identify, kernel, packing, polys, recover, second_moment
from .fields import Established, Json, RejectedError, record, require

__all__ = ["RejectedError", "UnreadableError", "check", "parse"]

FORMAT = 1
KINDS = {
    "every_dimension": every_dimension.check,
    "identify": identify.check,
    "kernel": kernel.check,
    "packing": packing.check,
    "polys": polys.check,
    "recover": recover.check,
    "second_moment": second_moment.check,
}


class UnreadableError(Exception):
    """Not a certificate of a format that this checker knows."""


def _without_duplicates(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """Of two equal keys a reader sees the first, and JSON keeps the last."""
    require(len(dict(pairs)) == len(pairs), "an object has a duplicate key")
    return dict(pairs)


def parse(text: str) -> Json:
    try:
        return json.loads(text, object_pairs_hook=_without_duplicates)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not JSON: {error}") from None


def check(document: Json) -> Established:
    """The verdict and the sentence that the certificate establishes. Raises `RejectedError` if it does not."""
    if not isinstance(document, dict) or "format" not in document or "kind" not in document:
        raise UnreadableError("it is not a certificate, which has a format and a kind")
    if type(document["format"]) is not int or document["format"] != FORMAT:
        raise UnreadableError(f"its format version is unknown; this checker reads version {FORMAT}")
    _, kind, instance, claim, evidence = record(document, "format", "kind", "instance", "claim", "evidence")
    if not isinstance(kind, str) or kind not in KINDS:
        raise RejectedError(f"its kind is none of {', '.join(KINDS)}")
    return KINDS[kind](instance, claim, evidence)
