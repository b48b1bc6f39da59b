"""The checker as a program of its own, and what it must keep in step with the prover, which it cannot import."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import flint
import pytest
from conftest import ROOT
from flint import fmpq

from verify import checker, limits, version
from verify.checker import cli as checker_cli
from verify.checker import limits as checker_limits
from verify.checker.fields import brief
from verify.checker.laws import LAWS
from verify.maths.laws.families import FAMILIES, Law

FOLDER = ROOT / "verify" / "checker"
STORED = ROOT / "proofs" / "certificates"


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A working folder with certificates that are accepted, rejected and malformed."""
    monkeypatch.chdir(tmp_path)
    text = (STORED / "kernel_signs_d6_order2.json").read_text()
    Path("good/deeper").mkdir(parents=True)
    Path("empty").mkdir()
    Path("good/proof.json").write_text(text, encoding="utf-8-sig")
    shutil.copy(STORED / "prop_4_7_exponential_d8_order4_refuted.json", "good/deeper/refutation.json")
    Path("forged.json").write_text(json.dumps(json.loads(text) | {"claim": {"rank": 0, "kernel_dimension": 21}}))
    Path("twice.json").write_text(text.replace("{", '{"kind": "polys",', 1))
    Path("future.json").write_text(json.dumps(json.loads(text) | {"format": 2}))
    Path("binary.json").write_bytes(b"\xff\x00")
    Path("deep.json").write_text("[" * 100_000)
    Path("list.json").write_text("[]")


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("good good/proof.json", 0),
        ("forged.json good twice.json", 1),
        ("good list.json forged.json", 2),
        ("future.json", 2),
        ("binary.json", 2),
        ("good missing.json", 2),
        ("empty", 2),
    ],
)
def test_it_says_what_the_check_command_says(files, cli, capsys, words, code):
    expected = cli("check", *words.split())
    assert checker_cli.main(words.split()) == expected.code == code
    out, err = capsys.readouterr()
    assert out.split() == expected.out.split()
    assert err.removeprefix("checker: ") == expected.err.removeprefix("verify: ")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "give at least one file or folder"),
        (["--json", "good"], "there is no option --json"),
        (["deep.json"], "it is not JSON"),
        (["two\nlines"], "no such file"),
        (["long" * 2000], "no such file"),
    ],
)
def test_bad_input_gets_one_line(files, capsys, words, cause):
    assert checker_cli.main(words) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert cause in err
    assert len(err.splitlines()) == 1


def test_a_duplicate_key_is_rejected(files):
    assert checker_cli.check_file(Path("twice.json")) == (1, "rejected: an object has a duplicate key")


def test_a_file_that_cannot_be_read_or_is_too_large_is_bad_input(files, monkeypatch):
    assert checker_cli.check_file(Path("empty")) == (2, "empty: it cannot be read: Is a directory")
    monkeypatch.setattr(checker_cli, "FILE_BYTES", 1)
    assert checker_cli.check_file(Path("list.json")) == (2, "list.json: it is too large: the limit is 1 bytes")


@pytest.mark.parametrize(("error", "code"), [(KeyboardInterrupt, 130), (MemoryError, 4)])
def test_a_fault_is_not_taken_for_a_rejection(files, monkeypatch, capsys, error, code):
    def fail(_):
        raise error

    monkeypatch.setattr(checker_cli, "check", fail)
    assert checker_cli.main(["good"]) == code
    assert capsys.readouterr().out == ""


def test_a_reader_that_leaves_does_not_change_the_exit_code(files, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert checker_cli.main(["good", "forged.json"]) == 1


def test_output_that_cannot_be_written_is_an_error(files, monkeypatch, capsys):
    with os.fdopen(os.open("list.json", os.O_RDONLY), "w") as unwritable, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", unwritable)
        assert checker_cli.main(["good"]) == 2
    assert "cannot write to standard output" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("run", "target"), [(runpy.run_module, "verify.checker"), (runpy.run_path, str(FOLDER))], ids=["module", "folder"]
)
def test_both_ways_of_starting_it_give_help(monkeypatch, capsys, run, target):
    monkeypatch.setattr(sys, "argv", ["checker", "--help"])
    with pytest.raises(SystemExit, match="0"):
        run(target, run_name="__main__")
    assert capsys.readouterr().out.startswith("usage: ")


def test_importing_its_entry_point_runs_nothing():
    assert "package" not in runpy.run_module("verify.checker")


@pytest.mark.parametrize("start", ["-m sceptics-copy", "sceptics-copy", "./sceptics-copy/"])
def test_a_copy_runs_with_only_flint_installed(files, tmp_path, start):
    shutil.copytree(FOLDER, "sceptics-copy", ignore=shutil.ignore_patterns("__pycache__"))
    packages = tmp_path / "packages"
    packages.mkdir()
    for installed in Path(flint.__file__).parent.parent.glob("*flint*"):
        (packages / installed.name).symlink_to(installed)

    def run(*words):
        # -S leaves out every installed package, and the output is UTF-8 even where the locale is not.
        environment = os.environ | {"PYTHONPATH": str(packages), "PYTHONIOENCODING": "ascii"}
        command = [sys.executable, "-S", *words]
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False, timeout=200)

    assert "No module named" in run("-c", "import verify").stderr
    accepted = run(*start.split(), "good")
    assert (accepted.returncode, accepted.stderr) == (0, "")
    assert "≥ c·‖T‖² fails for some" in accepted.stdout
    assert accepted.stdout.endswith("2 accepted, 0 failed\n")
    assert [run(*start.split(), name).returncode for name in ("forged.json", "list.json")] == [1, 2]


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        (fmpq(-3, 7), "-3/7"),
        (10**40 - 1, "9" * 40),
        (10**40, "1e+40"),
        (-25 * 10**59, "-2.5e+60"),
        (10**50 + 1, "1.0000000000000000000…e+50"),
        (fmpq(2, 3 * 10**50), "6.6666666666666666666…e-51"),
    ],
)
def test_a_long_number_is_cut_and_never_rounded(number, shown):
    assert brief(number) == shown


OWN_COPY = "The checker keeps its own copy of every law, in `LAWS` in verify/checker/laws.py."
ARGUMENTS = [fmpq(-2), fmpq(-1, 3), fmpq(0), fmpq(1, 2), fmpq(1), fmpq(2), fmpq(7, 3), fmpq(5)]
TOP_MOMENT = 8


def test_the_checker_has_the_provers_laws():
    assert set(LAWS) == set(FAMILIES), f"{OWN_COPY} Only one side has {sorted(set(LAWS) ^ set(FAMILIES))}."


@pytest.mark.parametrize("name", sorted(set(LAWS) & set(FAMILIES)))
def test_a_law_has_the_same_arguments_and_moments_in_the_checker(name):
    law, family = LAWS[name], FAMILIES[name]
    assert law.arguments == len(family.defaults), f"{OWN_COPY} Its {name} has another number of arguments."
    allowed = 0
    for arguments in product(ARGUMENTS if law.arguments < 4 else ARGUMENTS[::2], repeat=law.arguments):
        written = f"{name}({','.join(map(str, arguments))})"
        assert law.allows(*arguments) == family.allows(*arguments), f"{OWN_COPY} Only one side allows {written}."
        if family.allows(*arguments):
            ours = Law(name, arguments)
            differ = f"{OWN_COPY} The moments of {written} differ."
            if ours.is_rational:
                assert checker.laws.moments(written, TOP_MOMENT)[0] == ours.moments(TOP_MOMENT), differ
            else:
                balls, _ = checker.laws.moment_balls(written, TOP_MOMENT, 60)
                pairs = zip(balls, ours.ball_moments(TOP_MOMENT, 60), strict=True)
                assert all(
                    abs(left - right) < 1e-12 * (1 + abs(right)) and left.overlaps(right) for left, right in pairs
                ), differ
            allowed += 1
    assert allowed > 0, f"{name} allows none of the arguments that this test tries."


def test_no_limit_of_the_checker_is_below_the_provers():
    """Limits match by name, so that a new pair is compared too."""
    shared = {name for name in vars(checker_limits) if name.isupper() and hasattr(limits, name)}
    assert shared >= {
        "COLUMN_DIGITS",
        "DIMENSION",
        "MATRIX_ENTRIES",
        "ORDER",
        "PACKING_SEARCH_ROWS",
        "POLYNOMIAL_DEGREE",
        "SECOND_MOMENT_ORDER",
    }
    for name in shared:
        assert getattr(checker_limits, name) >= getattr(limits, name), f"Raise {name} in verify/checker/limits.py."
    assert checker_limits.CONSTANT_BITS >= 4 * limits.CONSTANT_DIGITS  # a digit is less than 4 bits
    assert checker_limits.ORDER >= limits.FITTING_ORDER
    assert checker_limits.PACKING_ROWS >= limits.CODE_VECTORS
    assert checker_cli.FILE_BYTES >= limits.FILE_BYTES


def test_the_checker_reads_the_format_that_the_prover_writes():
    assert checker.FORMAT == version.FORMAT, "The checker's own FORMAT is in verify/checker/__init__.py."
