"""No output destroys an input or a file of another kind, and none is left half written."""

import os
import shutil
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from conftest import ROOT

import verify

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files and signals")
# A saved network is also a table of numbers, so only the guard on inputs can protect it.
NETWORK = "weight,w1,w2\n1,0,1\n0,1,8\n1,1,27\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def shell(script, folder):
    command = ["bash", "-c", script.format(verify=f"{sys.executable} -m verify")]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=100)


@posix
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("{verify} check --junit proofs/*.json", "not JUnit XML"),
        ("{verify} check proofs --junit proofs/polys_laplace_12.json", "not JUnit XML"),
        ("{verify} recover net.csv --order 3 --out net.csv", "already reads"),
        ("{verify} recover - --order 3 --out net.csv < net.csv", "already reads"),
        ("{verify} recover /dev/stdin --order 3 --out net.csv < net.csv", "already reads"),
        ("{verify} recover hard.csv --order 3 --out net.csv", "already reads"),
        ("{verify} recover net.csv --order 3 --out soft.csv", "already reads"),
        ("{verify} kernel net.csv --order 2 --junit /dev/fd/3 3<>net.csv", "already reads"),
        ("{verify} polys --junit " + "x" * 300, "too long"),
        ("{verify} run case.toml --junit empty", "already reads"),
        ("{verify} polys --certificate out --junit out", "already writes"),
        ("{verify} polys --certificate notes", "not a certificate"),
        ("{verify} report --out notes", "not an HTML report"),
        ("{verify} errata --out notes", "not a Markdown list"),
        ("{verify} graph --out notes", "not a Mermaid graph"),
        ("{verify} sweep identify --dim 2 --order 2 --rank 1 --plot paper.pdf", "not a plot"),
        ("{verify} report --out r.pdf", "end the name in .html"),
        ("{verify} graph --out g.png", "end the name in .mmd"),
    ],
)
def test_nothing_is_destroyed(tmp_path, script, cause):
    shutil.copytree(ROOT / "proofs" / "certificates", tmp_path / "proofs")
    case = 'command = "kernel"\nfile = "empty"\norder = 2\nexpect = "proved"'
    for name, text in {
        "net.csv": NETWORK,
        "notes": "mine",
        "paper.pdf": "%PDF-1.5",
        "empty": "",
        "case.toml": case,
    }.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "net.csv")
    (tmp_path / "soft.csv").symlink_to("net.csv")
    before, finished = contents(tmp_path), shell(script, tmp_path)
    assert (finished.returncode, contents(tmp_path)) == (2, before)
    assert cause in finished.stderr


def test_the_api_protects_its_input_too(tmp_path):
    (tmp_path / "net.csv").write_text(NETWORK)
    with (tmp_path / "net.csv").open() as file, pytest.raises(verify.InputError, match="already reads"):
        verify.recover(file, order=3, out=tmp_path / "net.csv")


@posix
@pytest.mark.parametrize(
    "words",
    [
        "polys --certificate out.json",
        "polys --junit out.xml",
        "errata --out out.md",
        "graph --out out.dot",
        "recover --dim 3 --samples 12 --rank 1 --order 3 --out out.csv",
        "recover --dim 3 --samples 12 --rank 1 --order 3 --out out.json",
        "sweep identify --dim 2 --order 1 --rank 1 --trials 1 --plot out.pdf",
        "sweep identify --dim 2 --order 1 --rank 1 --trials 1 --plot out.png",
    ],
)
def test_an_output_replaces_its_own_kind_and_keeps_the_mode(cli, tmp_path, words):
    path = tmp_path / words.split()[-1]
    assert cli(*words.split()).code == 0
    path.chmod(0o640)
    before = path.stat().st_ino
    assert cli(*words.split()).code == 0
    assert (path.stat().st_mode & 0o777, path.stat().st_ino != before) == (0o640, True)


@posix
def test_standard_output_is_written_to_and_not_replaced(tmp_path):
    assert shell("echo first > log; {verify} polys --junit /dev/stdout >> log", tmp_path).returncode == 0
    text = (tmp_path / "log").read_text(encoding="utf-8")
    assert text.index("first") < text.index("</testsuites>") < text.index("norms_squared")


@posix
def test_termination_in_the_middle_of_a_write_leaves_no_partial_file(tmp_path):
    script = (
        "import os, pathlib, signal, verify\n"
        "write = pathlib.Path.write_bytes\n"
        "pathlib.Path.write_bytes = lambda *given: (write(*given), os.kill(os.getpid(), signal.SIGTERM))\n"
        "verify.polys(certificate='c.json')"
    )
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert (ended.returncode, os.listdir(tmp_path)) == (-signal.SIGTERM, ["c.json"])  # noqa: PTH208
    assert verify.check(tmp_path)[0].problems == ()


def test_an_undecided_run_sets_an_older_certificate_aside(cli, tmp_path):
    cli("polys", "--certificate", "c.json")
    older = (tmp_path / "c.json").read_bytes()
    long_job = ("prop_4_7", "--law", "uniform(0,1)", "--dim", 40, "--order", 14)
    finished = cli(*long_job, "--timeout", "0.05", "--certificate", "c.json")
    assert (finished.code, contents(tmp_path)) == (3, {tmp_path / "c.json.old": older})
    assert "c.json.old" in finished.out


# From Jenkins' junit-10.xsd: the attributes that an element needs, those that it allows, and its children.
SCHEMA = {
    "testsuites": ("", "name time tests failures errors", "testsuite"),
    "testsuite": ("name tests failures errors", "skipped time", "testcase system-out"),
    "testcase": ("name", "classname time", "skipped error failure system-out"),
    "system-out": ("", "", ""),
} | dict.fromkeys(("skipped", "error", "failure"), ("", "type message", ""))


def test_junit_meets_the_schema_of_jenkins(cli, tmp_path):
    cli("all", "--as-printed", "--junit", "out.xml")
    for element in ElementTree.parse(tmp_path / "out.xml").iter():
        needed, allowed, children = (set(names.split()) for names in SCHEMA[element.tag])
        assert needed <= set(element.attrib) <= needed | allowed
        assert {child.tag for child in element} <= children
