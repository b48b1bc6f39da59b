"""The runner of the formal proofs, on tiny Coq projects; and the real sources against their list of claims."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import tomllib

import psutil
import pytest
from conftest import ROOT

import verify
from verify import statements
from verify.cli.main import main
from verify.coq import sources
from verify.coq.questions import ALLOWED_AXIOMS
from verify.render import coverage
from verify.statements.declaring.claims import compare

needs_coq = pytest.mark.skipif(shutil.which("coqc") is None, reason="Coq is not installed; see docs/formal.md")

SOUND = "Theorem sound : forall n, 0 + n = n. Proof. reflexivity. Qed.\n"
ENDLESS = "Theorem sound : True. Proof. do 1000000 do 1000000 idtac. exact I. Qed.\n"
# In Displays.v, the corrected constant of (41) and the printed one.
CORRECTED_41 = "(4%:R * k%:R ^+ 2 - 2%:R * k%:R)"
PRINTED_41 = "(3%:R * k%:R ^+ 2)"


def listed(theorem, statement="lemma_4_3", role="result", extent="general", equations=()):
    fields = locals() | {"says": "It holds.", "scope": f"all of {theorem}"}
    return "[[claim]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items())


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "formal"
    folder.mkdir()
    monkeypatch.setattr(sources, "FOLDER", folder)

    def write(*claims, **files):
        (folder / "claims.toml").write_text("".join(claims))
        for name, text in ({"Theorems": SOUND, "Examples": ""} | files).items():
            (folder / f"{name}.v").write_text(text)
        return folder

    return write


def formal_claims(results):
    return {claim.id: claim for claim in coverage.formal_claims(results)}


@needs_coq
def test_each_kind_of_gap_is_caught_and_costs_only_its_own_claim(project):
    gaps = {
        "admitted": "Theorem admitted : False. Admitted.",
        "through": "Theorem through : False. Proof. exact Topic.unproved. Qed.",
        "axiom": "Axiom ours : False. Theorem axiom : False. Proof. exact ours. Qed.",
        "shadow": "Theorem shadow : False. Proof. exact Verify.Classical_Prop.classic. Qed.",
        "unguarded": "Theorem unguarded : False. Proof. exact (Topic.loop 0). Qed.",
        "universe": "Theorem universe : Topic.small -> True. Proof. intros _. exact I. Qed.",
        "negative": "Theorem negative : Topic.bad -> True. Proof. intros _. exact I. Qed.",
        "missing": "(* Theorem missing : True. *)",
        "aborted": "Theorem aborted : False. Abort.",
    }
    project(
        *map(listed, ["sound", *gaps]),
        Classical_Prop="Axiom classic : False.",
        Topic="Lemma unproved : False. Admitted.\n"
        "#[bypass_check(guard)] Fixpoint loop (n : nat) : False := loop n.\n"
        "#[bypass_check(positivity)] Inductive bad := wrap : (bad -> False) -> bad.\n"
        "Unset Universe Checking. Definition small : Set := Type.",
        Theorems="From Verify Require Topic Classical_Prop.\n" + SOUND + "\n".join(gaps.values()),
    )
    results = verify.formal()
    claims = formal_claims(results)
    assert {name: claim.verdict for name, claim in claims.items()} == dict.fromkeys(gaps, "undecided") | {
        "sound": "proved"
    }
    assert (claims["sound"].statement, claims["sound"].axioms) == ("forall n : nat, 0 + n = n", ())
    reasons = {
        "admitted": "axiom: Theorems.admitted",
        "through": "Topic.unproved",
        "axiom": "Theorems.ours",
        "shadow": "Verify.Classical_Prop.classic",
        "unguarded": "guarded",
        "universe": "hierarchy",
        "negative": "positive",
        "missing": "no theorem missing",
        "aborted": "no theorem aborted",
    }
    assert [name for name, reason in reasons.items() if reason not in claims[name].scope] == []
    assert verify.exit_code(results) == 3


@needs_coq
def test_each_theorem_shows_the_allowed_axioms_that_it_uses(project):
    real = "Require Import Reals.\nTheorem real : ln 1 = 0%R. Proof. exact ln_1. Qed.\n"
    project(listed("sound"), listed("real"), Theorems=real + SOUND)
    result = verify.statement("lemma_4_3", formal=True)
    assert (result.verdict, result.scope) == ("proved", "sound: all of sound. real: all of real")
    assert (result.claim("real").axioms, result.claim("sound").axioms) == (ALLOWED_AXIOMS, ())


@needs_coq
def test_a_broken_file_leaves_only_what_needs_it_undecided_and_no_earlier_build_counts(project):
    display = "Require Verify.Topic. Lemma display_9 : True. Proof. exact I. Qed."
    claims = listed("sound"), listed("display_9", "def_4_2", "step", equations=[9])
    folder = project(*claims, Topic="", Displays=display)
    subprocess.run(["coqc", "-Q", ".", "Verify", "Topic.v"], cwd=folder, check=True)
    (folder / "Topic.v").write_text("\nLemma wrong : 0 = 1. Proof. reflexivity. Qed.")
    before = sorted(folder.iterdir())
    found = formal_claims(verify.formal())
    assert (found["sound"].verdict, found["display_9"].verdict) == ("proved", "undecided")
    assert "Topic.v does not compile, at line 2: Unable to unify" in found["display_9"].scope
    assert sorted(folder.iterdir()) == before


@needs_coq
@pytest.mark.parametrize("example", ["Example pin : 1 = 2. Admitted.", "Example pin : 1 = 2. Proof. easy. Qed."])
def test_a_false_example_fails_the_whole_run(project, example):
    project(listed("sound"), Examples=example)
    (result,) = verify.formal()
    assert (result.verdict, result.scope[:10]) == ("undecided", "Examples.v")


@needs_coq
def test_one_statement_compiles_only_what_it_needs(project):
    project(listed("sound"), listed("other", "def_4_2"), Displays=ENDLESS.replace("sound", "other"), Examples=ENDLESS)
    assert verify.statement("lemma_4_3", formal=True, timeout=100).verdict == "proved"


@needs_coq
def test_a_gap_beyond_the_paper_fails_the_run_and_a_step_proves_no_statement(project):
    steps = "Lemma step : True. Proof. exact I. Qed. Lemma cited : True. Proof. exact I. Qed."
    claims = listed("sound"), listed("gone", role="extra"), listed("step", "remark_4_8", "step")
    project(*claims, listed("cited", "thm_4_4", "step"), Displays=steps)
    results = verify.formal()
    assert {r.id: r.verdict for r in results} == {"lemma_4_3": "proved", "thm_4_4": "assumed", "remark_4_8": "checked"}
    assert verify.exit_code(results) == 3


@needs_coq
def test_the_audit_follows_the_strongest_proof(project, capsys, tmp_path):
    theorems = "".join(SOUND.replace("sound", name) for name in ("sound", "main", "given", "shown"))
    claims = listed("sound"), listed("main", "thm_2_1"), listed("given", "lemma_4_5", extent="conditional")
    project(*claims, listed("shown", "prop_4_7", "step", equations=[34]), Theorems=theorems)
    audit = {result.id: result for result in verify.report(tmp_path / "r.html", formal=True)}
    assert (audit["lemma_4_3"].verdict, audit["lemma_4_3"].extent) == ("proved", "general")
    assert (audit["thm_2_1"].scope, audit["thm_2_1"].rests_on) == ("all of main", ())
    assert (audit["lemma_4_5"].extent, audit["lemma_4_5"].rests_on) == ("conditional", ("thm_4_4",))
    assert (audit["lemma_4_5"].notes, audit["prop_4_7"].extent) == ((), "instances")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "1 of the 48 displays" in page
    assert "(33) (35)" in page
    assert "main : forall n : nat, 0 + n = n" in page

    assert main(["all", "--formal"]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"2 for all sizes +lemma_4_3, thm_2_1\n +1 given a cited result +lemma_4_5\n", printed)
    steps = [claim for result in audit.values() for claim in result.claims if claim.role == "step"]
    assert f"{sum(step.verdict == 'checked' for step in steps) - 1} of the {len(steps) - 1} steps" in printed


@needs_coq
def test_a_formal_proof_hides_no_failure_and_answers_no_other_question(project, monkeypatch):
    project(listed("sound", "prop_4_7"))
    own = verify.prop_4_7(dim=2, constant="1/2", formal=True)
    assert (own.verdict, own.extent, own.claim("sound").verdict) == ("proved", "instances", "proved")
    (step,) = (claim for claim in statements.find_statement("prop_4_7").claims if claim.id == "eq_34")
    monkeypatch.setattr(step, "evaluate", lambda at: [compare(False)])
    assert verify.prop_4_7(dim=2, formal=True).verdict == "refuted"


@needs_coq
def test_the_time_limit_stops_coq(project):
    project(listed("sound"), Theorems=ENDLESS)
    (result,) = verify.formal(timeout=1)
    assert (result.verdict, result.cause) == ("undecided", "timeout")
    assert "coqc" not in [child.name() for child in psutil.Process().children()]


@needs_coq
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_stops_coq_and_leaves_no_folder(project, tmp_path):
    folder = project(listed("sound"), Theorems=ENDLESS)
    program = (
        "import pathlib, signal, sys; from verify.coq import sources; from verify.cli.main import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sources.FOLDER = pathlib.Path(sys.argv[1]); sys.exit(main(['formal', '--jobs', '1', '--timeout', '100']))"
    )
    process = psutil.Popen([sys.executable, "-c", program, folder], cwd=ROOT, env=os.environ | {"TMPDIR": tmp_path})
    while not (children := process.children()):
        assert process.poll() is None
        time.sleep(0.05)
    time.sleep(0.2)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert not any(child.is_running() for child in children)
    assert list(tmp_path.iterdir()) == [folder]


@needs_coq
def test_a_missing_library_is_refused_with_the_line_that_installs_it(project):
    project(listed("sound"), Theorems="From mathcomp Require Import absent.\n" + SOUND)
    with pytest.raises(verify.InputError, match="apt-get install --no-install-recommends coq libcoq-mathcomp"):
        verify.formal()


@pytest.mark.parametrize("words", ["formal", "all --formal", "sec_1_1 --formal", "report --formal --out r.html"])
def test_without_coq_it_is_refused(cli, monkeypatch, tmp_path, words):
    monkeypatch.setenv("PATH", str(tmp_path))
    cli(*words.split()).assert_refused("apt-get install --no-install-recommends coq libcoq-mathcomp")


def test_no_verdict_rests_on_a_proof_that_was_not_rechecked(project, monkeypatch, tmp_path):
    project(listed("sound"))
    monkeypatch.setenv("PATH", str(tmp_path))
    result = verify.statement("lemma_4_3")
    assert (result.verdict, result.extent, result.formal_proof) == ("checked", "instances", "not_rechecked")
    assert "was not rechecked in this run" in result.notes[0]
    assert verify.statement("def_4_2").formal_proof is None


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (listed("sound", statement="lemma_9_9"), "lemma_9_9, which is no statement"),
        (listed("sound", extent="most"), "'most' is not a valid Extent"),
        (listed("two words"), "is no name of a theorem"),
        ("[[claim]]\n", "the key 'theorem' is missing"),
    ],
)
def test_a_bad_list_of_claims_is_refused(project, table, message):
    project(table)
    with pytest.raises(verify.InputError, match=message):
        verify.formal()


def test_only_a_claim_in_symbols_is_general_without_coq():
    claims = [claim for statement in statements.all_statements() for claim in statement.claims]
    general = [claim for claim in claims if claim.extent == "general"]
    assert general
    assert [claim.id for claim in general if claim.takes_instance or "in symbols" not in claim.scope] == []


def test_the_list_names_exactly_the_theorems_and_displays():
    modules = sources.modules()
    claims = sources.listed_claims()
    declared = [*modules["Theorems"].theorems, *modules["Displays"].theorems]
    assert sorted(claim.theorem for claim in claims) == sorted(declared)
    assert {claim.statement for claim in claims} <= {statement["id"] for statement in verify.list_statements()}


def has_hypotheses(statement):
    """Whether an arrow stands outside all brackets, and outside the binders of a quantifier."""
    count = 1
    while count:
        statement, count = re.subn(r"\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\]", " ", statement)
    return bool(re.search(r"(?<!<)->", re.sub(r"\b(forall|exists2?)\b[^,]*,", "", statement)))


def test_each_theorem_with_hypotheses_has_an_example():
    assert has_hypotheses("(v : nat -> R) : forall n, (0 < n)%N -> v n = 0")
    assert not has_hypotheses("(v : nat -> R) : forall w : nat -> R, v = w <-> w = v")
    modules = sources.modules()
    examples = {name for file, module in modules.items() if file.endswith("Examples") for name in module.theorems}
    conditional = [name for name, statement in modules["Theorems"].theorems.items() if has_hypotheses(statement)]
    assert [name for name in conditional if f"{name}_example" not in examples] == []


def test_the_wheel_holds_every_page_of_proofs():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["hatch"]["build"]
    shipped = ["proofs/formal", *(f"proofs/{page.name}" for page in (ROOT / "proofs").glob("*.md"))]
    assert build["targets"]["wheel"]["force-include"] == {path: f"verify/{path}" for path in shipped}


@needs_coq
def test_the_printed_41_is_caught(tmp_path, monkeypatch):
    (claim,) = (claim for claim in sources.listed_claims() if claim.theorem == "display_41")
    folder = shutil.copytree(sources.FOLDER, tmp_path / "formal")
    text = (folder / "Displays.v").read_text(encoding="utf-8")
    start, end = re.search(r"^\w+ display_41\b.*?Qed\.", text, re.MULTILINE | re.DOTALL).span()
    assert CORRECTED_41 in text[start:end]
    printed = text[start:end].replace(CORRECTED_41, PRINTED_41)
    # The statement alone comes first, so that the failure is of the proof and not of a formula that cannot be read.
    alone = printed.partition("Proof.")[0] + "Abort.\n"
    (folder / "Displays.v").write_text(text[:start] + alone + printed + text[end:], encoding="utf-8")
    (folder / "claims.toml").write_text(listed("display_41", claim.statement, "step"))
    monkeypatch.setattr(sources, "FOLDER", folder)
    try:
        result = verify.statement(claim.statement, formal=True)
    except verify.InputError as error:
        if "a library is missing" not in str(error):
            raise
        pytest.skip("MathComp is not installed; see docs/formal.md")
    failure = re.match(r"Displays\.v does not compile, at line (\d+)", result.scope)
    first_line = (text[:start] + alone).count("\n") + 1
    assert result.verdict == "undecided"
    assert first_line <= int(failure[1]) <= first_line + printed.count("\n")
