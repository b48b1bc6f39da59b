"""Certificates, case files and sweep files of version 0.1.0 still open whole."""

import json
import shutil

import pytest
from conftest import ROOT

import verify
from verify import checker

RELEASED = ROOT / "tests" / "released" / "0.1.0"
CERTIFICATES = {path.stem: checker.parse(path.read_text()) for path in sorted(RELEASED.glob("certificates/*.json"))}
SWEEPS = {
    "identify": {"dim": 3, "order": 3, "rank": 1, "samples": "2,4", "trials": 3},
    "recover": {"dim": 3, "order": 3, "rank": 2, "samples": "4,12", "trials": 3},
}


def evidence_of(kind):
    return [document["evidence"] for document in CERTIFICATES.values() if document["kind"] == kind]


def test_every_kind_and_route_is_stored():
    assert {document["kind"] for document in CERTIFICATES.values()} == {
        *("identify", "kernel", "packing", "polys", "recover", "second_moment")
    }
    assert {evidence["route"] for evidence in evidence_of("identify")} == {
        *("full_rank", "span", "binary", "splits", "support_minors", "collision", "enclosure")
    }
    for claim, routes in (("minimal", set()), ("unique", {"linear", "network"})):
        stored = {evidence[claim]["route"] for evidence in evidence_of("recover") if evidence[claim]}
        assert stored == {"trivial", "support_minors", "enclosure"} | routes
    assert {evidence["matrix"] for evidence in evidence_of("kernel")} == {"monomials", "gram"}
    assert {evidence["search"] is None for evidence in evidence_of("packing")} == {True, False}


@pytest.mark.parametrize("name", CERTIFICATES)
def test_a_certificate_establishes_its_verdict(name):
    document = CERTIFICATES[name]
    assert checker.check(document).verdict == document["claim"].get("verdict", "proved")


def test_the_check_command_reads_every_certificate():
    assert [list(result.problems) for result in verify.check(RELEASED / "certificates")] == [[]] * len(CERTIFICATES)


def test_every_case_holds_but_the_one_that_the_changelog_upgrades():
    results = verify.run(RELEASED / "cases")
    assert len(results) == len(list(RELEASED.glob("cases/*.toml"))) == 24
    (changed,) = [result for result in results if result.problems]
    assert changed.file.endswith("rounded_labels.toml")
    assert (changed.verdict, changed.values["rank"]) == ("proved", 2)


def test_a_zero_tolerance_brings_back_the_verdict_on_rounded_labels(tmp_path):
    shutil.copytree(RELEASED / "cases" / "data", tmp_path / "data")
    (tmp_path / "case.toml").write_text("tolerance = 0\n" + (RELEASED / "cases" / "rounded_labels.toml").read_text())
    (result,) = verify.run(tmp_path / "case.toml")
    assert (result.verdict, list(result.problems)) == ("undecided", [])


@pytest.mark.parametrize("kind", SWEEPS)
def test_a_finished_sweep_is_read_and_left_as_it_is(kind, tmp_path):
    stored = RELEASED / "sweeps" / f"{kind}.jsonl"
    out = tmp_path / "sweep.jsonl"
    shutil.copy(stored, out)
    cells = verify.sweep(kind, out=out, jobs=1, **SWEEPS[kind]).values["cells"]
    assert [(cell["trials"], cell["successes"]) for cell in cells] == [(3, 0), (3, 3)]
    assert out.read_bytes() == stored.read_bytes()


@pytest.mark.parametrize("kind", SWEEPS)
def test_a_killed_sweep_runs_only_its_missing_trials(kind, tmp_path):
    lines = (RELEASED / "sweeps" / f"{kind}.jsonl").read_text().splitlines(keepends=True)
    out = tmp_path / "sweep.jsonl"
    out.write_text("".join(lines[:4]) + lines[4][:40])
    verify.sweep(kind, out=out, jobs=1, **SWEEPS[kind])
    resumed = out.read_text().splitlines(keepends=True)
    assert resumed[:4] == lines[:4]
    added = sorted(map(json.loads, resumed[4:]), key=lambda record: record["trial"])
    assert added == [json.loads(line) | {"version": verify.__version__} for line in lines[4:]]
