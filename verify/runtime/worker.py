"""The inside of a worker process: read a call, make it, send back what came of it.

FLINT prints to standard output as it aborts, so answers travel on a private copy of that pipe.
"""

import ctypes
import faulthandler
import gc
import os
import pickle
import signal
import sys
import time
import traceback
from contextlib import suppress
from typing import Any, BinaryIO

from verify import clock
from verify.errors import InputError

_PR_SET_PDEATHSIG = 1


def _answer(call: bytes) -> tuple[str, Any]:
    try:
        function, argument, seconds = pickle.loads(call)
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            if seconds is not None:
                # A last resort should the parent be gone: this timer fires even inside FLINT.
                faulthandler.dump_traceback_later(seconds + 5, exit=True, file=nowhere)
            try:
                return "done", function(argument)
            finally:
                faulthandler.cancel_dump_traceback_later()
    except InputError as error:
        return "refused", str(error)
    except MemoryError:
        return "refused", "too large: there is not enough memory for this instance"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return "fault", f"{type(error).__name__} in {place.name}, line {place.lineno}: {error}"


def _send(pipe: BinaryIO, message: tuple[str, Any]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    gc.set_threshold(100_000)  # tables are millions of small objects, and none is part of a cycle
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if sys.platform == "linux":
        # Elsewhere a lost parent shows as a broken pipe, at the next report of progress.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    reported = time.monotonic() + 0.6  # a quick command shows no progress

    def report(stage: str, share: float) -> None:
        nonlocal reported
        if time.monotonic() > reported + 0.1:
            reported = time.monotonic()
            _send(pipe, ("progress", (stage, share)))

    clock.listener.set(report)
    # Calls are read between answers only: on Windows, importing numpy hangs while a thread waits on piped input.
    with suppress(EOFError, BrokenPipeError):
        while True:
            _send(pipe, _answer(pickle.load(sys.stdin.buffer)))
    os._exit(0)  # the parent has closed the pipe, or is gone
