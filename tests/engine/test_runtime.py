"""Compiling, caching, threads and processes."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from tables import ROOT, random_table

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier
from id3tree.engine import compiler, find_splits, runner

LARGE_FIT = """
import numpy as np
from id3tree import ID3Classifier
X = np.random.default_rng(0).normal(size=(50_000, 8))
def fit():
    return ID3Classifier().fit(X, X[:, 3] > 0).root_.feature
"""


def start(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", code],
        cwd=ROOT,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    out, err = process.communicate(timeout=600)
    assert process.returncode == 0, err
    return out.strip(), err


def test_textbook_tables_never_wait_for_the_compiler(tmp_path):
    code = """
from id3tree import *
from id3tree.engine import compiler
for load in datasets.BUILT_IN.values():
    X, y = load()
    gain_table(X, y)
    for learner in ID3Classifier, C45Classifier, CompactTreeClassifier:
        model = learner().fit(X, y)
        model.predict(X), model.explain(X, y)
print(len(compiler.compiled))
"""
    out, err = finish(start(code, NUMBA_CACHE_DIR=str(tmp_path)))
    assert out == "0"
    assert "compiling" not in err


@pytest.mark.slow
def test_two_processes_share_a_cold_cache_and_a_third_finds_it_warm(tmp_path):
    code = LARGE_FIT + "print(fit())"
    for process in [start(code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)]:
        out, err = finish(process)
        assert (out, err.count("compiling")) == ("x3", 1)
    assert finish(start(code, NUMBA_CACHE_DIR=str(tmp_path))) == ("x3", "")


@pytest.mark.slow
def test_fits_where_no_folder_is_writable():
    # Root can write anywhere, so numba is given no place to look.
    code = "from numba.core.caching import CacheImpl\nCacheImpl._locator_classes = []"
    assert finish(start(code + LARGE_FIT + "print(fit())"))[0] == "x3"


def test_fits_with_the_compiler_switched_off():
    code = LARGE_FIT.replace("50_000", "1_500") + "print(fit())"
    assert finish(start(code, NUMBA_DISABLE_JIT="1")) == ("x3", "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_fits_after_a_fork():
    code = """
import multiprocessing
fit()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(fit))
"""
    assert finish(start(LARGE_FIT + code))[0] == "x3"


@pytest.mark.parametrize("learner", [ID3Classifier, C45Classifier, CompactTreeClassifier])
def test_the_same_tree_on_any_number_of_threads(learner):
    X, y, w = random_table(7, n_rows=20_000, n_numbers=5, n_categories=3)
    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(lambda n: learner(n_jobs=n).fit(X, y, w).to_text(), [1, 2, 3, None])
    assert len(set(texts)) == 1


@pytest.mark.parametrize("learner", [C45Classifier, CompactTreeClassifier])
def test_the_same_tree_compiled_or_not(learner, request):
    X, y, w = random_table(8)
    compiled = learner().fit(X, y, w)
    request.getfixturevalue("uncompiled")
    assert learner().fit(X, y, w).to_text() == compiled.to_text()
    assert str(compiled.explain(X, y, sample_weight=w)).startswith("Node 0")


def test_small_jobs_compile_when_their_sizes_add_up_and_never_by_the_clock(monkeypatch):
    calls = []
    monkeypatch.setattr(compiler, "compiled", {})
    monkeypatch.setattr(compiler, "is_cached", lambda: False)
    monkeypatch.setattr(compiler, "compile_kernels", lambda: calls.append(1))
    monkeypatch.setattr(runner.Engine, "work_so_far", 0)
    for _ in range(runner.COMPILING // runner.SMALL_JOB):
        runner.Engine(runner.SMALL_JOB)
    assert not calls
    runner.Engine(1)
    assert calls


def test_cross_validation_compiles_as_soon_as_one_fold_shows_that_it_pays(monkeypatch):
    X, y, _ = random_table(0, n_rows=300)
    model, asked = ID3Classifier().fit(X, y), []
    monkeypatch.setattr(runner.Engine, "work_so_far", 0)
    monkeypatch.setattr(runner.Engine, "prepare_for", lambda self, work: asked.append(work))
    model.cross_validate(X, y)
    assert max(asked) > 0.7 * runner.Engine.work_so_far


@pytest.mark.parametrize("learner", [ID3Classifier, CompactTreeClassifier])
def test_the_same_tree_node_by_node_or_column_by_column(learner, uncompiled, monkeypatch):
    X, y, w = random_table(3, n_rows=80)
    expected = learner().fit(X, y, w).to_text()
    monkeypatch.setattr(find_splits, "CODES_IN_CACHE", 0)
    assert learner().fit(X, y, w).to_text() == expected
