import json
import pkgutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from conftest import ROOT

import verify

SHARP = ("prop_4_7", "--law", "exponential", "--dim", 8, "--order", 4, "--constant")


def test_the_sharp_constant_is_proved_and_a_larger_one_refuted(cli):
    proved, refuted = cli(*SHARP, "24", "--json"), cli(*SHARP, "24.000001", "--json")
    assert (proved.code, proved.result["verdict"], proved.result["values"]["sharp_upper"]) == (0, "proved", "24")
    assert (refuted.code, refuted.result["verdict"]) == (1, "refuted")
    assert len(refuted.result["claims"][0]["witness"]["entries"]) == 16
    assert cli(*SHARP, "-1/2").code == 0


def test_the_json_document_has_the_contracts_keys(cli):
    document = json.loads(cli("prop_5_1", "--json").out)
    (result,) = document["results"]
    assert (document["format"], document["version"]) == (1, verify.__version__)
    assert {"id", "verdict", "scope", "instance", "values", "rests_on", "affected_by", "claims", "instances"} <= set(
        result
    )
    (erratum,) = (claim["erratum"] for claim in result["claims"] if "erratum" in claim)
    assert {"printed", "corrected", "effect", "witness"} <= set(erratum)


def test_as_printed_refutes_a_claim_with_an_erratum_and_marks_what_uses_it(cli):
    assert (cli("prop_5_1").code, cli("prop_5_1", "--as-printed").code) == (0, 1)
    result = cli("prop_4_7", "--as-printed", "--json").result
    assert (result["verdict"], result["affected_by"], result["rests_on"]) == ("proved", ["prop_5_1"], ["prop_5_2"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["prop4.7"], "did you mean prop_4_7"),
        (["thm_4_7"], "did you mean prop_4_7"),
        (["prop_4_7", "--law", "normal(0,0)"], "sd > 0"),
        (["prop_4_7", "--order", "0"], "at least 1"),
        (["prop_4_7", "--dim", "2.7"], "whole number"),
        (["prop_4_7", "--dim"], "expected one argument"),
        (["polys", "--dim", "2"], "no option '--dim'"),
        (["polys", "extra"], "does not take"),
        (["polys", "--moments", "absent.csv"], "cannot read absent.csv"),
        (["polys", "--junit", "no/folder.xml"], "no folder"),
        (["polys", "--sheet", "1"], "no file was given"),
        (["lemma_5_3", "--certificate", "c.json"], "no option"),
        (["run", "."], "no .toml file"),
        (["check"], "at least one"),
    ],
)
def test_bad_usage_is_one_message(cli, words, cause):
    cli(*words).assert_refused(cause)


def test_moments_from_a_file_or_standard_input(cli, tmp_path):
    (tmp_path / "m.csv").write_text("n,moment\n0,1\n1,1\n2,2\n3,6\n4,24\n")
    assert cli("polys", "--moments", "m.csv", "--degree", 2, "--json").result["values"]["monic"][2] == ["2", "-4", "1"]
    assert (
        cli("polys", "--moments", "-", "--degree", 1, "--json", stdin="1 1/2 1/3").result["values"]["hankel"][1]
        == "1/12"
    )
    assert cli("polys", "--moments", "-", "--degree", 1, stdin="m,n\n1,0\n1,1\n2,2").code == 0
    cli("polys", "--moments", "m.csv", "--certificate", "m.csv").assert_refused("not a certificate")


def test_junit_maps_verdicts_to_outcomes(cli, tmp_path):
    for words, counts in ((["prop_5_2"], "001"), ([*SHARP, 25], "100"), (["polys"], "000")):
        cli(*words, "--junit", "out.xml")
        (suite,) = ElementTree.parse(tmp_path / "out.xml").getroot()
        assert "".join(suite.get(key) for key in ("failures", "errors", "skipped")) == counts


def test_a_time_limit_gives_undecided(cli, tmp_path):
    long_job = ("prop_4_7", "--law", "uniform(0,1)", "--dim", 40, "--order", 14)
    finished = cli(*long_job, "--timeout", "0.2", "--json", "--certificate", "c.json")
    assert (finished.code, finished.result["verdict"]) == (3, "undecided")
    assert list(tmp_path.iterdir()) == []


def test_check_accepts_rejects_and_refuses(cli, tmp_path):
    assert cli(*SHARP, 25, "--certificate", "c.json").code == 1
    accepted = cli("check", ".")
    assert accepted.code == 0
    assert "fails for some symmetric tensor" in " ".join(accepted.out.split())
    path = tmp_path / "c.json"
    text = path.read_text()
    path.write_text(text.replace('"25"', '"23"'))
    assert cli("check", "c.json").code == 1
    path.write_text(text.replace('"format": 1', '"format": 2'))
    cli("check", "c.json").assert_refused("version")
    path.write_text(text[:100])
    cli("check", "c.json").assert_refused("not JSON")


def test_the_parent_process_imports_nothing_heavy():
    script = (
        "import sys; from verify.cli.main import main; main(['prop_4_7']); main(['list']); main(['--help']);"
        "sys.exit(bool({'numpy', 'flint', 'sympy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=ROOT, check=False).returncode == 0


def test_no_function_of_the_api_is_hidden_by_a_module_of_its_name():
    assert set(verify.__all__).isdisjoint(module.name for module in pkgutil.iter_modules(verify.__path__))
