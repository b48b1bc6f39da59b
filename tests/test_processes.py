"""Interrupts, pipes and scripts, as a user meets them."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from conftest import ROOT

import verify
from verify.runtime.files import write_whole

COMMAND = [sys.executable, "-m", "verify"]
# This takes far longer than any of these tests waits.
LONG = ["polys", "--law", "logistic(1/3,2)", "--degree", "900"]


def worker_of(process):
    while not (children := psutil.Process(process.pid).children()) or children[0].cpu_times().user < 0.3:
        time.sleep(0.02)
    return children[0]


def has_ended(worker):
    psutil.wait_procs([worker], timeout=5)
    return not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("sent", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_an_interrupted_command_leaves_no_process_and_no_file(tmp_path, sent, code):
    words = [*COMMAND, *LONG, "--certificate", tmp_path / "c.json"]

    def with_default_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(words, cwd=ROOT, stderr=subprocess.PIPE, preexec_fn=with_default_interrupts) as process:
        worker = worker_of(process)
        process.send_signal(getattr(signal, sent))
        assert (process.wait(20), process.stderr.read()) == (code, b"")
    assert has_ended(worker)
    assert list(tmp_path.iterdir()) == []


def test_a_worker_that_is_killed_is_an_internal_fault():
    with subprocess.Popen([*COMMAND, *LONG], cwd=ROOT, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        worker_of(process).kill()
        assert b"worker process died" in process.stderr.read()
        assert process.wait(20) == 4


def test_a_closed_pipe_is_quiet():
    words = [*COMMAND, "polys", "--degree", "300", "--json"]
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_script_needs_no_main_guard_and_nothing_is_forked(tmp_path):
    script = "import os, verify\nos.fork = None\nprint('once')\n"
    script += "print(verify.kernel([[1, 2]], order=2, timeout=30).values['rank'])"
    (tmp_path / "script.py").write_text(script)
    options = {"capture_output": True, "text": True, "env": os.environ | {"PYTHONPATH": str(ROOT)}}
    assert subprocess.run([sys.executable, tmp_path / "script.py"], check=True, **options).stdout == "once\n1\n"


def test_a_write_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "out").write_text("old")
    monkeypatch.setattr("pathlib.Path.write_bytes", full_disk)
    with pytest.raises(verify.InputError, match="No space"):
        write_whole(tmp_path / "out", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_users_text_stays_text_in_junit_and_on_the_terminal(cli, tmp_path):
    (tmp_path / "[bold]a&b.toml").write_text('command = "polys"\nexpect = "proved"')
    assert "[bold]a&b.toml" in cli("run", ".", "--junit", "out.xml").out
    assert "[bold]a&amp;b.toml" in (tmp_path / "out.xml").read_text(encoding="utf-8")
