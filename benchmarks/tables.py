"""Tall tables of floats in the forms that users bring, where a few rows decide and the rest is reading and writing."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import verify
from benchmarks import harness
from verify import checker

ROWS = 100_000
DIM = 6


def _with_integers(rows: np.ndarray) -> Any:
    return pd.DataFrame(rows.round(3)).astype({DIM - 1: int})


FORMS: dict[str, Callable[[np.ndarray], Any]] = {
    "doubles": lambda rows: rows,
    "singles": lambda rows: rows.astype(np.float32),
    "doubles rounded to 12 places": lambda rows: rows.round(12),
    "lists of doubles": np.ndarray.tolist,
    "a frame of short decimals and integers": _with_integers,
    "CSV with 15 digits": lambda rows: pd.DataFrame(rows).to_csv(float_format="%.15g"),
    "CSV with decimal commas": lambda rows: pd.DataFrame(rows).to_csv(sep=";", decimal=","),
}


def gaussian_rows() -> np.ndarray:
    return np.random.default_rng(0).normal(size=(ROWS, DIM))


def ranking(form: str, certificate: bool) -> Callable[[], Any]:
    table = FORMS[form](gaussian_rows())

    def verdict() -> str:
        given = io.StringIO(table) if isinstance(table, str) else table
        return verify.kernel(given, order=3, certificate=certificate).verdict.value

    return verdict


def checking() -> Callable[[], Any]:
    certificate = verify.kernel(gaussian_rows(), order=3, certificate=True).certificate
    return lambda: checker.check(certificate).verdict


def main() -> None:
    job = f"kernel, {ROWS:,} × {DIM}, order 3"
    for form in FORMS:
        harness.alone(f"{job}, {form}", harness.in_python(ranking, form, False))
    harness.alone(f"{job}, doubles, with a certificate", harness.in_python(ranking, "doubles", True))
    harness.alone("check of that certificate", harness.in_python(checking))
