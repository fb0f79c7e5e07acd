"""What the command does with its streams, signals and heap."""

import os
import signal
import subprocess
import sys

import pytest

from cadvision.cli.main import main
from cadvision.io.files import whole_file

# Reports more than any buffer holds, and only then writes its result.
CHATTY = """
import os, pathlib, sys
from cadvision.cli import main, models
def run(args):
    for _ in range(5000):
        print(os.fsdecode(b"caf\\xe9.dxf"), sys.stdout.isatty())
        print("a warning", file=sys.stderr)
    pathlib.Path("result").touch()
    return 0
models.run = run
sys.exit(main.main(["models"]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("redirection", "status", "last_line"),
    [
        ("| head -1", 0, "a warning"),
        ("2>&1 | head -1", 0, None),
        (">&-", 0, "a warning"),
        ("2>/dev/full", 0, None),
        (">/dev/full", 1, "error: standard output cannot be written (No space left on device)."),
    ],
)
def test_the_work_outlasts_its_streams(tmp_path, redirection, status, last_line):
    command = ["bash", "-o", "pipefail", "-c", f'"$0" -c "$1" {redirection}', sys.executable, CHATTY]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, (done.stderr.splitlines() or [None])[-1]) == (status, last_line)
    assert (tmp_path / "result").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="signals end a process at once there")
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_a_signal_leaves_no_scratch_file(tmp_path, monkeypatch, sent, status):
    def run(args):
        with whole_file(tmp_path / "result") as scratch:
            scratch.touch()
            signal.raise_signal(sent)

    monkeypatch.setattr("cadvision.cli.models.run", run)
    terminate = signal.getsignal(signal.SIGTERM)
    interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    assert main(["models"]) == status
    signal.signal(signal.SIGINT, interrupt)
    assert (os.listdir(tmp_path), signal.getsignal(signal.SIGTERM)) == ([], terminate)
