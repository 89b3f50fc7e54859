"""Times id3tree beside its peers, on every core, from a DataFrame, conversion included.

    python benchmarks/speed.py [SECTION ...] [--tables FOLDER ...]

It needs the `bench` extra, and Python 3.12 or later for scikit-learn's categorical splits. The
sections `real` and `compact` time every data file in the folders, and `compact` needs Rscript.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import tables
from sklearn.feature_selection import mutual_info_classif
from sklearn.tree import DecisionTreeClassifier
from timing import compare, fit_lightgbm, fit_scikit_learn, fit_xgboost, rpart_seconds, seconds

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier
from id3tree.engine.compiler import compile_kernels
from id3tree.web.workbench.session import Session

MILLION = 1_000_000


def budget_row(label, table, target=3, weighted=False):
    X, y = table
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y)) if weighted else None
    peers = {"LightGBM": fit_lightgbm, "XGBoost": fit_xgboost}
    if len(y) <= 10_000:  # On larger tables it is the slowest by far.
        peers["scikit-learn"] = partial(fit_scikit_learn, max_leaf_nodes=64)
    compare(
        f"ID3, 64 leaves, {label}",
        partial(ID3Classifier(max_leaf_nodes=64).fit, X, y, weights),
        {name: partial(fit, X, y, weights) for name, fit in peers.items()},
        target,
    )


def budget():
    for n_rows in (MILLION, 100_000, 1_000):
        budget_row(f"{n_rows:,} × 20 numbers", tables.numbers(n_rows))
    budget_row("1,000,000 × 20 categories", tables.categories(MILLION), target=4)


def shapes():
    n = 200_000
    budget_row("smooth boundary", tables.smooth(n))
    budget_row("10 classes", tables.numbers(n, n_classes=10))
    budget_row("few distinct numbers", tables.few_values(n))
    budget_row("10% missing", tables.gaps(n))
    budget_row("weights", tables.numbers(n), weighted=True)
    budget_row("two-valued categories", tables.categories(n, 2))
    budget_row("text columns", tables.text(n))
    budget_row("2,000 × 2,000 numbers", tables.numbers(2_000, 2_000))
    budget_row("digits", tables.digits())
    budget_row("breast cancer", tables.breast_cancer())


def sum_up(ratios, target):
    if ratios:
        mean, worst = np.exp(np.log([*ratios.values()]).mean()), min(ratios, key=ratios.get)
        print(
            f"{len(ratios)} tables: {mean:.2f}× (target {target}×). "
            f"The worst is {worst}, at {ratios[worst]:.2f}×."
        )


def real(folders):
    ratios = {}
    for name, (X, y) in tables.real(folders):
        peers = {"LightGBM": partial(fit_lightgbm, X, y), "XGBoost": partial(fit_xgboost, X, y)}
        ours = partial(ID3Classifier(max_leaf_nodes=64).fit, X, y)
        ratios[name] = compare(f"ID3, 64 leaves, {name}", ours, peers, 2, patience=0.3)
    sum_up(ratios, 3)


def compact(folders):
    if not shutil.which("Rscript"):
        print("Rscript is not on the PATH, so rpart is left out.")
        return
    ratios = {}
    for name, (X, y) in tables.real(folders):
        if len(y) >= 1_000:
            ours, peer = partial(CompactTreeClassifier().fit, X, y), {"rpart": rpart_seconds(X, y)}
            ratios[name] = compare(f"Compact, {name}", ours, peer, 1, patience=1)
    sum_up(ratios, 2)


def classes():
    """The whole command, with its ten folds, in a process of its own."""

    def fit(X, y):
        with tempfile.TemporaryDirectory() as folder:
            X.assign(label=y).astype({"label": str}).to_parquet(file := Path(folder, "t.parquet"))
            start, quiet = time.perf_counter(), subprocess.DEVNULL
            command = [sys.executable, "-m", "id3tree", "fit", file]
            process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0
            return time.perf_counter() - start, usage.ru_maxrss / 1e3

    two, _ = fit(*tables.many_classes(2))
    print(f"id3tree fit, 10,000 × 8, 2 classes: {two:.1f} s", flush=True)
    for n_classes, n_values in ((200, 0), (500, 0), (20, 1_000)):
        own, megabytes = fit(*tables.many_classes(n_classes, n_values))
        label = f"{n_classes} classes" + f" and a category of {n_values:,} values" * bool(n_values)
        times = f"{own:.1f} s, {own / two:.1f} times as long (target 10)"
        print(f"… {label}: {times}; {megabytes:,.0f} MB (target 1,000)", flush=True)


def time_teaching(X, y):
    model = ID3Classifier().fit(X, y)
    answer = model.to_text()
    with tempfile.TemporaryDirectory() as folder:
        work = {
            "check": partial(id3tree.check, X, y, tree=answer),
            "steps, as a PDF": lambda: model.steps(X, y).save(Path(folder, "slides.pdf")),
            "the key": lambda: model.explain(X, y, "all").to_latex(),
            "prune, cost-complexity": partial(model.prune, X, y, method="cost_complexity"),
            "prune, chi-square": partial(model.prune, X, y, method="chi2"),
        }
        return {name: 1e3 * seconds(each, patience=0.3) for name, each in work.items()}


def teaching():
    X, y = tables.categories(1_400, 3)
    times = {f"{n:,} rows, ms": time_teaching(X.iloc[:n, :6], y[:n]) for n in (14, 140, 1_400)}
    print(pd.DataFrame(times).round().to_string())
    print(f"exercise: {1e3 * seconds(lambda: id3tree.exercises(20)) / 20:.0f} ms each", flush=True)


def full():
    X, y = tables.numbers(MILLION)
    peer = {"scikit-learn": partial(fit_scikit_learn, X, y, max_leaf_nodes=64)}
    compare(
        "ID3, 64 leaves, 1,000,000 × 20 numbers",
        partial(ID3Classifier(max_leaf_nodes=64).fit, X, y),
        peer,
        10,
    )
    X, y = tables.numbers(100_000)
    peer = {"scikit-learn": seconds(partial(fit_scikit_learn, X, y))}
    for learner, target in ((ID3Classifier, 10), (C45Classifier, 5), (CompactTreeClassifier, 1)):
        compare(
            f"{learner.__name__}, 100,000 × 20 numbers", partial(learner().fit, X, y), peer, target
        )


def predict():
    for kind, make in (("numbers", tables.numbers), ("categories", tables.categories)):
        if (
            kind == "categories"
            and "categorical_features" not in DecisionTreeClassifier().get_params()
        ):
            print("predict on categories: skipped, as it needs scikit-learn 1.10.")
            continue
        X, y = make(MILLION)
        for size, options in (("64 leaves", {"max_leaf_nodes": 64}), ("full", {})):
            ours = ID3Classifier(**options).fit(X[:100_000], y[:100_000])
            theirs = fit_scikit_learn(X[:100_000], y[:100_000], **options)
            for rows in (X, X[:1]):
                label = f"predict, {len(rows):,} × 20 {kind}, {size}"
                compare(
                    label,
                    partial(ours.predict, rows),
                    {"scikit-learn": partial(theirs.predict, rows)},
                    2,
                )


def gain():
    X, y = tables.categories(MILLION)
    codes = np.column_stack([X[name].cat.codes for name in X])
    peer = {"mutual_info_classif": partial(mutual_info_classif, codes, y, discrete_features=True)}
    compare("gain_table, 1,000,000 × 20 categories", partial(id3tree.gain_table, X, y), peer, 10)


def command():
    def run(*arguments):
        # An empty cache, as after a new install.
        with tempfile.TemporaryDirectory() as folder:
            environment = os.environ | {"NUMBA_CACHE_DIR": folder}
            subprocess.run(
                [sys.executable, *arguments],
                cwd=folder,
                env=environment,
                capture_output=True,
                check=True,
            )

    peer = {"import sklearn.tree": seconds(partial(run, "-c", "import sklearn.tree"))}
    for line, target in (("fit titanic --draw t.svg", 1), ("--help", 4)):
        compare(f"id3tree {line}", partial(run, "-m", "id3tree", *line.split()), peer, target)


def reading():
    numbers, words = tables.numbers(560_000)[0].round(6), tables.text(560_000)[0] + " street"
    mixed = pd.concat([numbers.iloc[:, :10], words.iloc[:, 10:]], axis=1)
    for kind, table in (("numbers", numbers), ("numbers and text", mixed)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            table.to_csv(path, index=False)
            label = f"read_table, {path.stat().st_size / 1e6:.0f} MB of {kind}"
            compare(
                label,
                partial(id3tree.read_table, path),
                {"pandas.read_csv": partial(pd.read_csv, path)},
                1 / 1.5,
            )


def time_views(model, X, y, path):
    work = {
        "to_text": model.to_text,
        "draw": lambda: model.draw().svg,
        "draw, whole": lambda: model.draw(max_depth="all").svg,
        "explain": lambda: str(model.explain(X, y)),
        "explain, all": lambda: str(model.explain(X, y, "all")),
        "report": partial(model.report, X, y),
        "rules": model.rules,
        "to_sql": model.to_sql,
        "to_python": model.to_python,
        "save": partial(model.save, path),
        "load": partial(id3tree.load, path),
    }
    return {name: 1e3 * seconds(each, patience=0.3) for name, each in work.items()}


def views():
    X, y = tables.numbers(30_000)
    with tempfile.TemporaryDirectory() as folder:
        times = {
            f"{n:,} leaves, ms": time_views(
                ID3Classifier(max_leaf_nodes=n).fit(X, y), X, y, Path(folder, "m.json")
            )
            for n in (10, 1_000)
        }
    table = pd.DataFrame(times)
    print(table.assign(growth=table.iloc[:, 1] / table.iloc[:, 0]).round(1).to_string(), flush=True)


def time_judging(model, X, y):
    session = Session(model.fit(X, y)._tree, model._training(X, y, None))

    def send(**message):
        reply = session.handle(message | {"version": session.version})
        assert "error" not in reply, reply

    def select():
        session._choices = None  # As if another node had been selected.
        send(do="panel", node=0)

    def change(**how):
        send(do="change", node=1, **how)
        session.history.undo()

    work = {
        "fit": lambda: model.fit(X, y),
        "evaluate": lambda: model.evaluate(X, y),
        "cross_validate": lambda: model.cross_validate(X, y),
        "size_table": lambda: model.size_table(X, y),
        "stability": lambda: model.stability(X, y),
        "split": lambda: model.split(X, y, 1, X.columns[3]),
        "workbench: select the root": select,
        "workbench: preview a column": lambda: send(do="panel", node=0, column=3),
        "workbench: drag": lambda: send(do="preview", node=0, column=3, dragged=[0.1, 8]),
        "workbench: cut": lambda: change(how="cut"),
        "workbench: split and regrow": lambda: change(how="split", column=3),
    }
    return {name: 1e3 * seconds(each, patience=0.3) for name, each in work.items()}


def judging():
    times = {
        f"{n:,} rows, ms": time_judging(CompactTreeClassifier(), *tables.numbers(n))
        for n in (10_000, 100_000)
    }
    print(pd.DataFrame(times).round().to_string(), flush=True)


def scale():
    X, y = tables.numbers(10 * MILLION)
    small = X[:MILLION].copy(), y[:MILLION]
    model = ID3Classifier(max_leaf_nodes=64)
    one, ten = seconds(partial(model.fit, *small)), seconds(partial(model.fit, X, y))
    print(f"Ten million rows: {ten:.2f} s, {ten / one:.1f} times one million's (target 13)")
    for learner in (model, ID3Classifier(), C45Classifier(), CompactTreeClassifier()):
        memory_row(str(learner), learner, *small)
    memory_row("C45Classifier(), 10% missing", C45Classifier(), *tables.gaps(MILLION), 3)
    memory_row(
        "C45Classifier(), 30% missing, 1,000 values",
        C45Classifier(),
        *tables.gaps_and_codes(),
        "500 MB",
    )


def memory_row(label, learner, X, y, target=1.5):
    tracemalloc.start()
    learner.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1] / (8 * X.size)
    tracemalloc.stop()
    size = f"{peak * 8 * X.size / 1e6:,.0f} MB, {peak:.2f} times the table"
    print(f"Peak extra memory of {label}: {size} (target {target})", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    sections = (real, compact, budget, shapes, classes, full, predict, gain, command, reading)
    sections += (views, judging, teaching, scale)
    names = [section.__name__ for section in sections]
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(names)}; by default, all")
    parser.add_argument("--tables", type=Path, nargs="+", default=[], metavar="FOLDER")
    given = parser.parse_args()
    if unknown := {*given.sections} - {*names}:
        parser.error(f"there is no section {min(unknown)!r}")
    compile_kernels()
    for section in sections:
        if section.__name__ in (given.sections or names):
            section(*[given.tables] * (section in (real, compact)))


if __name__ == "__main__":
    main()
