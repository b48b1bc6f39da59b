"""The ways a run can end without an answer."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any


class InputError(ValueError):
    """Bad usage, bad input or an instance past a size limit. The message names the cause."""


class OverwriteError(InputError):
    """An output would replace a file that the run reads."""


class BadFilesError(InputError):
    """Some of several case files or certificates are malformed. `results` has one for each file, those included."""

    def __init__(self, message: str, results: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.results = list(results)


class OutOfTimeError(Exception):
    """The time limit passed. Whatever was being decided stays undecided."""


class InternalError(RuntimeError):
    """A fault of this program, such as two routes that disagree. It is never reported as a verdict."""


def quoted(text: object, width: int = 40) -> str:
    """A user's text as a message may show it: short, in quotes, with control characters escaped."""
    shown = str(text)
    return repr(shown if len(shown) <= width else shown[:width] + "…")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a word that may be mistyped."""
    matches = difflib.get_close_matches(word.lower(), list(known), n=2, cutoff=0.6)
    return f"; did you mean {' or '.join(matches)}?" if matches else ""
