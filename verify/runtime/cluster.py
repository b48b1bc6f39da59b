"""Making calls on a Dask cluster in place of the local workers. Dask runs the calls of a lost worker again."""

import pickle
import time
from collections.abc import Callable, Generator, Sequence
from typing import Any

from verify import clock
from verify.errors import InputError
from verify.runtime.workers import Call, Outcome
from verify.version import __version__

CONNECT_SECONDS = 10


def _remote_function() -> Callable[[bytes], tuple[str, Any]]:
    """A local function travels as its code, so the version is compared even by a worker that knows of no such test."""
    expected = __version__

    def make(pickled_call: bytes) -> tuple[str, Any]:
        try:
            from verify.errors import InputError
            from verify.version import __version__ as installed
        except ImportError:
            installed = "no version"
        if installed != expected:
            return "refused", f"--scheduler: a worker has {installed} of this program; install {expected} on every one"
        function, argument = pickle.loads(pickled_call)
        try:
            return "done", function(argument)
        except InputError as error:
            return "refused", str(error)

    return make


def _require_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        raise InputError(f"--scheduler: the cluster has no workers; start some with: dask worker {address}") from None


def outcomes(address: str, calls: Sequence[Call]) -> Generator[tuple[int, Outcome]]:
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError('--scheduler needs Dask: install the extra "cluster", with pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler: cannot connect to {address}: {error}") from None
    with client:
        make = _remote_function()
        # Every worker is asked before the first trial; one that joins later is caught by its own first trial.
        for status, message in client.run(make, pickle.dumps((str, ""))).values():
            if status == "refused":
                raise InputError(message)
        pickled = [pickle.dumps((call.function, call.argument)) for call in calls]
        futures = {future: index for index, future in enumerate(client.map(make, pickled, pure=False))}
        ended = as_completed(futures, loop=client.loop)
        for count in range(1, len(calls) + 1):
            while not ended.has_ready():
                _require_a_worker(client, address)
                time.sleep(0.02)
            future = next(ended)
            clock.progress("in all", count / len(calls))
            try:
                outcome = Outcome(*future.result())
            except Exception as error:
                outcome = Outcome("fault", f"{type(error).__name__}: {error}")
            yield futures[future], outcome
