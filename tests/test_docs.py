"""The examples in the manual run, and print what it shows. A line may end in …, and a line of … stands for any."""

import dataclasses
import doctest
import math
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT
from flint import fmpq

import verify
from verify import checker
from verify.checker import laws as checker_laws
from verify.maths.laws import families

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def in_a_clone(tmp_path):
    for folder in ("cases", "proofs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)


@pytest.mark.usefixtures("in_a_clone")
@pytest.mark.parametrize(
    "session", [block for page in PAGES for block in blocks(page, "console")], ids=lambda text: text[19:50]
)
def test_a_terminal_session(cli, session):
    for command, shown in re.findall(r"^\$ python -m verify(.*)\n((?:[^$].*\n)*)", session, re.MULTILINE):
        pattern = "".join(
            r"(?:.*\n)*" if line.strip() == "…" else re.escape(line).replace("…", ".*") + "\n"
            for line in shown.splitlines()
        )
        printed = cli(*shlex.split(command)).out
        assert re.fullmatch(pattern, printed), printed


@pytest.mark.usefixtures("in_a_clone")
@pytest.mark.parametrize("command", re.findall(r"\| `python -m verify (.*)` \|", PAGES[0].read_text(encoding="utf-8")))
def test_a_command_of_the_readme(cli, command):
    assert cli(*shlex.split(command)).code == 0


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 0 == outcome.failed


def test_the_example_case_file(tmp_path):
    (tmp_path / "example.toml").write_text(*blocks(ROOT / "docs" / "cases.md", "toml"))
    assert verify.run(tmp_path)[0].problems == ()


def example(containing):
    (block,) = (block for block in blocks(ROOT / "docs" / "extending.md", "python") if containing in block)
    return block


def test_the_example_law(monkeypatch):
    monkeypatch.setitem(families.FAMILIES, "power", None)
    exec(example("Family("), vars(families).copy())
    for a in ("1/2", "3"):
        power, beta = (verify.polys(law=law) for law in (f"power({a})", f"beta({a},1)"))
        assert (dict(power.values), bool(power.notes)) == (dict(beta.values), a == "1/2")


def test_a_law_with_no_arguments_needs_only_its_two_entries(monkeypatch):
    def moment(n):
        return fmpq(0) if n % 2 else fmpq(math.comb(n, n // 2), 2**n)

    arcsine = dataclasses.replace(
        families.FAMILIES["normal"],
        defaults={},
        allows=families.always,
        moments=lambda top: list(map(moment, range(top + 1))),
    )
    monkeypatch.setitem(families.FAMILIES, "arcsine", arcsine)
    monkeypatch.setitem(checker_laws.LAWS, "arcsine", checker_laws.Law(0, families.always, moment))
    result = verify.polys(law="arcsine", degree=3, certificate=True)
    assert result.values["monic"][3] == ["0", "-3/4", "0", "1"]  # Chebyshev's
    assert checker.check(result.certificate)[0] == "proved"  # in this process, since a worker has no arcsine


def test_the_example_command_needs_one_file(tmp_path):
    shutil.copytree(ROOT / "verify", tmp_path / "verify")
    (tmp_path / "verify" / "commands" / "gram.py").write_text(example("COMMAND ="), encoding="utf-8")
    case = 'command = "gram"\nfile = [[1, 2]]\norder = 2\nfactor = 0.5\nexpect = "proved"\n[values]\ntotal = "25/2"'
    (tmp_path / "c.toml").write_text(case)
    for words, shown in (
        ("--help", "gram"),
        ("gram --dim 2 --samples 3 --order 2", "total"),
        ("run c.toml", "1 passed"),
    ):
        command = [sys.executable, "-m", "verify", *words.split()]
        assert shown in subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout


def test_the_example_statement():
    module = {}
    exec(example("STATEMENT ="), module)
    command = module["STATEMENT"].command
    result = command.run(command.read_request({"dim": 2}))
    assert (result.verdict, result.claims[0].equations) == ("checked", (49,))


@pytest.mark.parametrize("page", [*PAGES, *sorted((ROOT / "proofs").glob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
