"""What only a real process shows: its imports, its streams and its exit status."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from tables import ROOT

from id3tree import ID3Classifier, datasets

COMMAND = [sys.executable, "-m", "id3tree"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}


@pytest.fixture(autouse=True)
def _folder_with_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ID3Classifier().fit(*datasets.load_titanic()).save("m.json")


def run(line, environment=None, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(
        [*COMMAND, *line.split()], env=ENVIRONMENT | (environment or {}), **streams
    )


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", {"numpy", "pandas", "rich"}),
        ("fit titanic --draw t.svg --save m.json", {"sklearn", "numba", "matplotlib", "sqlglot"}),
    ],
)
def test_slow_imports_are_left_out(line, unwanted):
    done = run(line, {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {entry.split("|")[-1].strip() for entry in done.stderr.decode().splitlines()}
    assert done.returncode == 0 and "typer" in imported
    assert not imported & unwanted


def test_an_ascii_stream_gets_stand_ins_but_data_stays_utf8():
    Path("t.csv").write_text("größe,y\n1,日\n3,b\n", encoding="utf-8")
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    assert rb"+- gr\xf6\xdfe <= 2 -> \u65e5" in run("fit t.csv --save m.json", ascii_only).stdout
    assert "1,日,日," in run("predict m.json t.csv", ascii_only).stdout.decode()


@pytest.mark.skipif(os.name != "posix", reason="a closed pipe is another error on Windows")
def test_a_closed_pipe_is_silent():
    reader, writer = os.pipe()
    os.close(reader)
    done = run("export m.json --to rules", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        done = run("export m.json --to python", stdout=full)
    assert (done.returncode, done.stderr) == (1, b"id3tree: No space left on device.\n")


def test_a_file_on_standard_input_is_not_written_over():
    Path("t.csv").write_text("Sex,Class,Age\nMale,1st,Adult\n")
    with open("t.csv") as file:
        done = run("predict m.json - -o t.csv", stdin=file)
    assert done.returncode == 1 and b"over the input" in done.stderr
