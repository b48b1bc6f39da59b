import json
import os
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest
from conftest import ROOT

import verify

GRID = {"dim": "3,4", "order": 3, "rank": 1, "samples": "2..6:2", "trials": 4}


def records(path):
    return sorted(path.read_text().splitlines())


def test_identify_succeeds_from_d_samples_on_and_is_plotted(tmp_path):
    result = verify.sweep("identify", plot=tmp_path / "p.png", **GRID)
    assert [cell["successes"] for cell in result.values["cells"]] == [0, 4, 4, 0, 4, 4]
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_trial_can_be_repeated_by_the_command(tmp_path):
    verify.sweep("recover", out=tmp_path / "s.jsonl", dim=4, order=3, rank=2, samples=[5, 16], trials=2)
    for record in map(json.loads, records(tmp_path / "s.jsonl")):
        result = verify.recover(
            **{key: record[key] for key in ("dim", "order", "rank", "samples")}, seed=record["instance_seed"]
        )
        assert result.values["teacher_recovered"] == record["success"] == (record["samples"] == 16)


def test_a_killed_sweep_resumes_with_nothing_lost_or_repeated(tmp_path):
    grid = {"dim": 5, "order": 3, "rank": 2, "samples": 20, "trials": 60}
    words = [word for key, value in grid.items() for word in (f"--{key}", str(value))]
    killed, whole = tmp_path / "killed.jsonl", tmp_path / "whole.jsonl"
    with subprocess.Popen(
        [sys.executable, "-m", "verify", "sweep", "recover", *words, "--out", killed], cwd=ROOT
    ) as process:
        while process.poll() is None and not (killed.exists() and killed.stat().st_size > 500):
            time.sleep(0.005)
        process.kill()
    before = records(killed)
    assert 0 < len(before) < 60
    with killed.open("a") as file:
        file.write(before[0][:25])
    assert verify.sweep("recover", out=killed, **grid).values == verify.sweep("recover", out=whole, **grid).values
    assert records(killed) == records(whole)


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path):
    from distributed import Client, LocalCluster

    grid = {"dim": 5, "order": 3, "rank": 2, "samples": [12, 20], "trials": 20}
    remote, local, seen = tmp_path / "remote.jsonl", tmp_path / "local.jsonl", []
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "silence_logs": 50,
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))

        def kill_on_the_way():
            while not remote.exists():
                time.sleep(0.005)
            os.kill(victim, 9)
            seen.append(len(records(remote)))

        threading.Thread(target=kill_on_the_way, daemon=True).start()
        result = verify.sweep("recover", out=remote, scheduler=cluster.scheduler_address, **grid)
    assert seen[0] < 40
    assert result.values == verify.sweep("recover", out=local, **grid).values
    assert records(remote) == records(local)


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=0, **options) as started:
        yield started


def test_a_cluster_with_no_workers_says_so(cluster, monkeypatch):
    monkeypatch.setattr("verify.runtime.cluster.CONNECT_SECONDS", 1)
    with pytest.raises(verify.InputError, match="has no workers"):
        verify.sweep("identify", scheduler=cluster.scheduler_address, **GRID)


def test_a_worker_of_another_version_is_refused(cluster, tmp_path):
    cluster.scale(1)
    with cluster.get_client() as client:
        client.wait_for_workers(1)
        client.run(exec, "import verify.version; verify.version.__version__ = '0.0.9'")
    with pytest.raises(verify.InputError, match=r"a worker has 0\.0\.9"):
        verify.sweep("identify", scheduler=cluster.scheduler_address, out=tmp_path / "s.jsonl", **GRID)
    assert list(tmp_path.iterdir()) == []


def test_a_record_holds_the_version(tmp_path):
    verify.sweep("identify", out=tmp_path / "s.jsonl", **GRID)
    assert {json.loads(line)["version"] for line in records(tmp_path / "s.jsonl")} == {verify.__version__}


@pytest.mark.parametrize("content", ["my notes\n", "my notes", '{"format": 2}\n', '{"format": 1}'])
def test_another_file_is_never_written_to(tmp_path, content):
    (tmp_path / "s.jsonl").write_text(content)
    with pytest.raises(verify.InputError, match="no trial of a sweep"):
        verify.sweep("identify", out=tmp_path / "s.jsonl", **GRID)
    assert (tmp_path / "s.jsonl").read_text() == content


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"dim": "5..2"}, "empty"),
        ({"dim": "x"}, "^dim: "),
        ({"dim": None}, "needs dim="),
        ({"samples": "1..999999999"}, "too large"),
        ({"plot": "p.txt"}, ".png"),
    ],
)
def test_a_bad_grid(change, cause):
    with pytest.raises(verify.InputError, match=cause):
        verify.sweep("identify", **GRID | change)


def test_a_trial_that_ran_out_of_time_is_run_again_with_more(tmp_path):
    grid = {"dim": 8, "order": 3, "rank": 2, "samples": 60, "trials": 2, "out": tmp_path / "s.jsonl"}
    assert [verify.sweep("recover", timeout=limit, **grid).values["cells"][0]["successes"] for limit in (1e-4, 30)] == [
        0,
        2,
    ]


def test_trials_of_other_draws_share_a_file_and_stay_apart(tmp_path):
    grid = {"dim": 4, "order": 3, "rank": 2, "samples": [5, 40], "trials": 3, "out": tmp_path / "s.jsonl"}
    for drawn in ({}, {"law": "normal"}, {"law": "normal(0,1)"}, {"law": "normal", "noise": 0.001}):
        assert [cell["successes"] for cell in verify.sweep("recover", **grid, **drawn).values["cells"]] == [0, 3]
    saved = Counter((record.get("law"), record.get("noise")) for record in map(json.loads, records(grid["out"])))
    assert saved == {(None, None): 6, ("normal(0,1)", None): 6, ("normal(0,1)", "1/1000"): 6}
    with pytest.raises(verify.InputError, match="identify has none"):
        verify.sweep("identify", noise=0.1, **GRID)


def test_the_plot_names_what_was_drawn_and_shows_undecided_trials(tmp_path):
    verify.sweep("identify", law="laplace", plot=tmp_path / "p.svg", **GRID)
    picture = (tmp_path / "p.svg").read_text(encoding="utf-8")
    assert ("inputs from laplace(0,1)" in picture, "undecided" in picture) == (True, True)
