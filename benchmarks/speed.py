"""Times id3tree beside its peers, on every core, from a DataFrame, conversion included.

    python benchmarks/speed.py [SECTION ...]

It needs the `bench` extra, and Python 3.12 or later for scikit-learn's categorical splits.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import tables
import xgboost
from sklearn.feature_selection import mutual_info_classif
from sklearn.tree import DecisionTreeClassifier

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier
from id3tree.web.workbench.session import Session

MILLION = 1_000_000


def seconds(work, patience=1.5):
    """The best of the runs that fit in `patience` seconds, and of three unless it is slow."""
    times = []
    while sum(times) < patience or (len(times) < 3 and sum(times) < 3 * patience):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def compare(label, ours, peers, target):
    """Print how many times as fast as the fastest peer we are. A peer is work, or its time."""
    times = {name: seconds(peer) if callable(peer) else peer for name, peer in peers.items()}
    fastest, our_time = min(times, key=times.get), seconds(ours)
    ratio = times[fastest] / our_time
    print(
        f"{label:<48}{our_time * 1e3:>9.2f} ms  {fastest:<20}{times[fastest] * 1e3:>9.2f} ms"
        f"{ratio:>7.2f}×  target {target:.2g}×{'' if ratio >= target else '  MISSED'}",
        flush=True,
    )


def categorised(X):
    """The peers take categoricals, but not text."""
    is_text = pd.api.types.is_string_dtype(X.dtypes.iloc[0])
    return X.astype("category") if is_text else X


def fit_scikit_learn(X, y, weights=None, **options):
    X = categorised(X)
    if isinstance(X.dtypes.iloc[0], pd.CategoricalDtype):
        options["categorical_features"] = list(range(X.shape[1]))
    return DecisionTreeClassifier(criterion="entropy", **options).fit(X, y, weights)


def fit_lightgbm(X, y, weights):
    """One tree. With many classes, a classifier would grow one for each, so this regresses."""
    objective = "binary" if y.max() == 1 else "regression"
    options = {"objective": objective, "num_leaves": 64, "min_data_in_leaf": 1, "verbose": -1}
    return lightgbm.train(options, lightgbm.Dataset(categorised(X), y, weight=weights), 1)


def fit_xgboost(X, y, weights):
    objective = "binary:logistic" if y.max() == 1 else "reg:squarederror"
    options = {"objective": objective, "max_leaves": 64, "max_depth": 0, "grow_policy": "lossguide"}
    matrix = xgboost.QuantileDMatrix(categorised(X), y, weight=weights, enable_categorical=True)
    return xgboost.train(options, matrix, 1)


def budget_row(label, table, target=2, weighted=False):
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
    memory_row("C45Classifier(), 10% missing", C45Classifier(), *tables.gaps(MILLION))


def memory_row(label, learner, X, y):
    tracemalloc.start()
    learner.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1] / (8 * X.size)
    tracemalloc.stop()
    print(f"Peak extra memory of {label}: {peak:.2f} times the table (target 1.5)", flush=True)


def main():
    sections = (budget, shapes, full, predict, gain, command, reading, views, judging, scale)
    names = [section.__name__ for section in sections]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", choices=names)
    chosen = parser.parse_args().sections or names
    ID3Classifier().fit(*tables.numbers(2_000))  # Compiles the kernels, or loads them.
    for section in sections:
        if section.__name__ in chosen:
            section()


if __name__ == "__main__":
    main()
