"""mypy keeps floats out of exact arithmetic."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PROGRAM = """\
from verify.exact.arrays import ExactArray, exact_product, to_integers
from verify.numeric.arrays import FloatArray


def multiply(integers: ExactArray, floats: FloatArray) -> None:
    exact_product(integers, integers)
    exact_product(to_integers(floats, 10), integers)
    exact_product(floats, integers)
"""


def test_mypy_rejects_floats_in_an_exact_product(tmp_path, monkeypatch):
    pytest.importorskip("mypy")
    from mypy import api

    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    monkeypatch.chdir(ROOT)
    report, _, status = api.run([str(program), "--follow-imports=silent", f"--cache-dir={tmp_path / 'cache'}"])

    errors = [line for line in report.splitlines() if ": error: " in line]
    assert status == 1
    assert len(errors) == 1, report
    assert 'program.py:8: error: Argument 1 to "exact_product" has incompatible type' in errors[0]
