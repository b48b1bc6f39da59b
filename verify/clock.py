"""The deadline and the progress listener of the computation in hand, so that algorithms need not pass them down."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from verify.errors import OutOfTimeError

Listener = Callable[[str, float], None]

_seconds: ContextVar[float] = ContextVar("seconds", default=math.inf)
_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """The user's time limit, for the block. Nothing else may set one, or an answer would depend on the machine."""
    seconds = math.inf if seconds is None else seconds
    tokens = _seconds.set(seconds), _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _seconds.reset(tokens[0])
        _deadline.reset(tokens[1])


def allowed_seconds() -> float:
    """The time limit as it was given. It does not run down, so a choice that follows it is the same on any machine."""
    return _seconds.get()


def checkpoint() -> None:
    if time.monotonic() > _deadline.get():
        raise OutOfTimeError


def progress(stage: str, share: float) -> None:
    """Say that `share` (0 to 1) of a stage is done. This is a checkpoint too."""
    checkpoint()
    if (notify := listener.get()) is not None:
        notify(stage, share)
