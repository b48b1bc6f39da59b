"""`check` of `recover` and `identify` certificates on a tall table."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

import verify
from benchmarks import harness
from verify import checker

ROWS = 100_000
DIM = 10
WIDTH = 3


def tall_table(order: int, in_doubles: bool) -> np.ndarray:
    generator = np.random.default_rng(order)
    vectors = generator.integers(-5, 6, (DIM, WIDTH))
    rows = generator.normal(size=(ROWS, DIM)) if in_doubles else generator.integers(-1000, 1001, (ROWS, DIM))
    return np.c_[rows, ((rows @ vectors) ** order).sum(axis=1)]


def proving(order: int, in_doubles: bool) -> Callable[[], Any]:
    table = tall_table(order, in_doubles)
    return lambda: verify.recover(table, order=order).verdict.value


def checking(order: int, in_doubles: bool) -> Callable[[], Any]:
    text = json.dumps(verify.recover(tall_table(order, in_doubles), order=order, certificate=True).certificate)
    return lambda: checker.check(checker.parse(text)).verdict


def tall_recovery() -> None:
    for order, in_doubles in ((2, False), (3, False), (4, False), (3, True)):
        job = f"{ROWS:,} × {DIM} {'doubles' if in_doubles else 'integers'}, order {order}"
        proof = harness.in_python(proving, order, in_doubles)
        check = harness.in_python(checking, order, in_doubles, seconds=60)  # preparing it runs the proof
        harness.alone(f"recover, {job}", proof)
        harness.alone(f"check, {job}", check)
        print(f"    {check.seconds / proof.seconds:.1f}x the proof; goal: at most 5x, or 1 s", flush=True)


def checking_full_rank() -> Callable[[], Any]:
    rows = np.random.default_rng(0).normal(size=(ROWS, DIM))
    text = json.dumps(verify.identify(rows, order=3, rank=WIDTH, certificate=True).certificate)
    return lambda: checker.check(checker.parse(text)).verdict


def main() -> None:
    tall_recovery()
    harness.alone(f"check of identify, {ROWS:,} × {DIM} doubles", harness.in_python(checking_full_rank, seconds=60))
