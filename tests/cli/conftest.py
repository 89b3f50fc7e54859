"""Runs the command in this process."""

import csv
import io
import json
from typing import NamedTuple

import pandas as pd
import pytest

from id3tree import datasets
from id3tree.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def rows(self):
        return list(csv.reader(io.StringIO(self.out, newline="")))


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in a folder that holds tennis.csv, and check that it succeeds or fails."""
    monkeypatch.chdir(tmp_path)
    pd.concat(datasets.load_play_tennis(), axis=1).to_csv("tennis.csv", index=False)

    def run(line, fails=False):
        result = Result(main(line.split()), *capsys.readouterr())
        assert bool(result.status) == fails, result.err
        return result

    return run
