"""The README, the manual and the examples run as they are written."""

import re
import runpy
import shlex
import subprocess
import sys

import matplotlib
import nbclient
import nbformat
import pytest
from tables import ROOT

from id3tree.engine import runner

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    matplotlib.use("Agg")
    monkeypatch.chdir(tmp_path)


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "python" in dict(blocks(p))], ids=lambda p: p.name
)
def test_code_runs_and_prints_what_is_shown(page, capsys):
    namespace, printed = {}, None
    for language, code in blocks(page):
        if language == "output":
            assert code.split() == printed.split()
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            printed = capsys.readouterr().out
    assert len(namespace) > 1


@every_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_the_readmes_commands(tmp_path):
    run, test = (code.strip() for _, code in blocks(PAGES[0])[:2])
    assert test in (ROOT / ".ci" / "run").read_text()
    printed = ""
    for arguments in re.findall(r"bin/id3tree ([^&]+)", run):
        command = [sys.executable, "-m", "id3tree", *shlex.split(arguments)]
        printed += subprocess.run(command, capture_output=True, check=True).stdout.decode()
    assert "0.1424" in printed
    assert "Sex = Female" in printed
    assert "Sex" in (tmp_path / "titanic.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        (
            "titanic",
            ["0.9077 bits", "Sex gains most", "14 leaves", "1,740 of 2,201", "1,724", "0.195 bits"],
        ),
        ("penguins", ["flipper_length_mm", "Prediction: "]),
        ("threats", ["Test cost", "It misses", "95% interval", "alerts"]),
    ],
)
def test_example(name, phrases, capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(runner.Engine, "work_so_far", 0)
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"))
    assert runner.Engine.work_so_far < runner.COMPILING
    printed = capsys.readouterr().out
    assert [phrase for phrase in phrases if phrase not in printed] == []
    assert (tmp_path / f"{name}.svg").stat().st_size > 1000


def test_the_lessons_run_and_show_their_pictures(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "lessons.ipynb", as_version=4)
    nbclient.execute(notebook)
    assert "compiling" not in nbformat.writes(notebook)
    shown = [
        kind
        for cell in notebook.cells
        for out in cell.get("outputs", [])
        for kind in out.get("data", {})
    ]
    assert shown.count("image/svg+xml") == 3
    assert shown.count("image/png") == 6
