"""A file is written whole, and never more readable than it was."""

import os
import signal
import subprocess
import sys

import pytest
from tables import ROOT

from id3tree.utils.files import write_whole

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these are POSIX's modes and signals")


def run(code, **streams):
    start = "import os, signal; from id3tree.utils.files import write_whole\n"
    return subprocess.run([sys.executable, "-c", start + code], cwd=ROOT, **streams)


def test_the_new_content_is_private_and_flushed_before_it_takes_the_files_place(
    tmp_path, monkeypatch
):
    (path := tmp_path / "m.json").write_text("old")
    path.chmod(0o640)
    seen = []
    monkeypatch.setattr(os, "fsync", lambda fd: seen.append((os.fstat(fd), path.read_text())))
    write_whole(path, "newer")
    ((flushed, meanwhile),) = seen
    assert (flushed.st_mode & 0o777, flushed.st_size, meanwhile) == (0o600, 5, "old")
    assert (path.stat().st_mode & 0o777, path.read_text()) == (0o640, "newer")


def test_sigterm_leaves_nothing_behind(tmp_path):
    code = "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)\n"
    assert run(code + f"write_whole({str(tmp_path / 'a')!r}, 'x')").returncode == -signal.SIGTERM
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "x")]


def test_a_log_behind_standard_output_is_kept(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as file:
        run("write_whole('/dev/stdout', 'later')", stdout=file, check=True)
    assert log.read_text() == "earlier\nlater"
