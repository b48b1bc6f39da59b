"""Starting, reusing and killing worker processes.

FLINT ignores signals during a call and aborts when memory runs out, so a time limit needs a process that can be
killed. Workers start with `subprocess`: nothing is forked, and the caller's script is never imported again.
"""

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from verify import clock

# A search stops by itself at its deadline; the kill comes this many seconds later.
GRACE = 1.0
_START = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); from verify.runtime.worker import serve; serve()"


class Call(NamedTuple):
    function: Callable[[Any], Any]
    argument: Any
    seconds: float | None


class Outcome(NamedTuple):
    """`value` is the function's result if `done`, and else a message."""

    status: Literal["done", "refused", "fault", "late"]
    value: Any


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self, inbox: "queue.SimpleQueue[tuple[_Worker, str, Any]]", threads: int) -> None:
        blas = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), str(threads))
        environment = blas | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", _START], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self.index = -1
        self.kill_at = math.inf
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: "queue.SimpleQueue[tuple[_Worker, str, Any]]") -> None:
        with self.process.stdout, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                status, value = pickle.load(self.process.stdout)
                inbox.put((self, status, value))
        inbox.put((self, "died", None))

    def start(self, index: int, call: Call) -> None:
        with suppress(OSError):  # the listener reports a dead worker
            pickle.dump(pickle.dumps(tuple(call)), self.process.stdin)
            self.process.stdin.flush()
        self.index = index
        self.kill_at = math.inf if call.seconds is None else time.monotonic() + call.seconds + GRACE

    def stop(self) -> int:
        self.process.kill()
        with suppress(OSError):
            self.process.stdin.close()
        return self.process.wait()


def run_calls(
    calls: Iterable[Call], jobs: int, meanwhile: Iterable[Callable[[], object]] = ()
) -> Generator[tuple[int, Outcome]]:
    """Make the calls on up to `jobs` workers, and yield each one's index and outcome as it ends.

    A worker that dies or is late costs that call only. `meanwhile` runs here while the first workers start.
    """
    inbox: queue.SimpleQueue[tuple[_Worker, str, Any]] = queue.SimpleQueue()
    waiting = enumerate(calls)
    busy: list[_Worker] = []
    idle: list[_Worker] = []

    def fill() -> None:
        while len(busy) < jobs and (upcoming := next(waiting, None)):
            busy.append(idle.pop() if idle else _Worker(inbox, max(core_count() // jobs, 1)))
            busy[-1].start(*upcoming)

    try:
        fill()
        for prepare in meanwhile:
            prepare()
        while busy:
            worker, outcome = _next_ending(inbox, busy)
            busy.remove(worker)
            if worker.process.poll() is None:
                idle.append(worker)
            index = worker.index
            fill()
            yield index, outcome
    finally:
        for worker in busy + idle:
            worker.stop()


def _next_ending(inbox: "queue.SimpleQueue[tuple[_Worker, str, Any]]", busy: list[_Worker]) -> tuple[_Worker, Outcome]:
    while True:
        first = min(busy, key=lambda worker: worker.kill_at)
        try:
            # Short waits keep Ctrl-C prompt on Windows.
            worker, status, value = inbox.get(timeout=0.05)
        except queue.Empty:
            worker, status = first, "waiting"
        if status == "progress" and (notify := clock.listener.get()):
            notify(*value)
        if worker in busy and status == "died":
            return worker, Outcome("fault", f"a worker process died, with exit status {worker.stop()}")
        if worker in busy and status in ("done", "refused", "fault"):
            return worker, Outcome(status, value)  # type: ignore[arg-type]
        if time.monotonic() > first.kill_at:
            first.stop()
            return first, Outcome("late", None)
