import os
import threading
import time

from flint import fmpz

from verify.results import exit_code
from verify.runtime.jobs import finish
from verify.runtime.workers import Call, run_calls


def outcomes(calls, jobs=1):
    return [outcome for _, outcome in sorted(run_calls(calls, jobs))]


def identify_worker(_):
    print("noise on standard output")
    return os.getpid()


def inside_flint(_):
    return (fmpz(2) ** 1277 - 1).factor()


def test_a_worker_is_reused_and_its_printing_does_no_harm():
    first, second = outcomes([Call(identify_worker, None, None)] * 2)
    assert first.status == "done"
    assert first == second


def test_a_worker_that_dies_hangs_or_raises_costs_that_call_only():
    calls = [Call(os._exit, 7, None), Call(time.sleep, 100, 0.1), Call(inside_flint, None, 0.5), Call(int, "x", None)]
    died, slept, factored, raised, fine = outcomes([*calls, Call(abs, -3, None)], jobs=2)
    assert (died.status, slept.status, factored.status, raised.status) == ("fault", "late", "late", "fault")
    assert fine == ("done", 3)
    assert [exit_code([finish("polys", outcome)]) for outcome in (died, slept)] == [4, 3]


def count_threads(_):
    return threading.active_count()


def test_no_thread_of_a_worker_waits_on_its_input_during_a_call():
    assert outcomes([Call(count_threads, None, None)]) == [("done", 1)]
