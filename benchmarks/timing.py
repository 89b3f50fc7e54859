"""The stopwatch, and the peers' fits."""

import subprocess
import tempfile
import time
from pathlib import Path

import lightgbm
import pandas as pd
import xgboost
from sklearn.tree import DecisionTreeClassifier


def seconds(work, patience=1.5):
    """The best of the runs that fit in `patience` seconds, and of three unless it is slow."""
    times = []
    while sum(times) < patience or (len(times) < 3 and sum(times) < 3 * patience):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def compare(label, ours, peers, target, patience=1.5):
    """Print how many times as fast as the fastest peer we are. A peer is work, or its time."""
    times = {name: seconds(p, patience) if callable(p) else p for name, p in peers.items()}
    fastest, our_time = min(times, key=times.get), seconds(ours, patience)
    ratio = times[fastest] / our_time
    print(
        f"{label:<48}{our_time * 1e3:>9.2f} ms  {fastest:<20}{times[fastest] * 1e3:>9.2f} ms"
        f"{ratio:>7.2f}×  target {target:.2g}×{'' if ratio >= target else '  MISSED'}",
        flush=True,
    )
    return ratio


def categorised(X):
    """The peers take categoricals, but not text."""
    is_text = pd.api.types.is_string_dtype(X.dtypes.iloc[0])
    return X.astype("category") if is_text else X


def fit_scikit_learn(X, y, weights=None, **options):
    X = categorised(X)
    if isinstance(X.dtypes.iloc[0], pd.CategoricalDtype):
        options["categorical_features"] = list(range(X.shape[1]))
    return DecisionTreeClassifier(criterion="entropy", **options).fit(X, y, weights)


def fit_lightgbm(X, y, weights=None):
    """One tree. With many classes, a classifier would grow one for each, so this regresses."""
    objective = "binary" if y.max() == 1 else "regression"
    options = {"objective": objective, "num_leaves": 64, "min_data_in_leaf": 1, "verbose": -1}
    return lightgbm.train(options, lightgbm.Dataset(categorised(X), y, weight=weights), 1)


def fit_xgboost(X, y, weights=None):
    objective = "binary:logistic" if y.max() == 1 else "reg:squarederror"
    options = {"objective": objective, "max_leaves": 64, "max_depth": 0, "grow_policy": "lossguide"}
    matrix = xgboost.QuantileDMatrix(categorised(X), y, weight=weights, enable_categorical=True)
    return xgboost.train(options, matrix, 1)


def rpart_seconds(X, y):
    """R's own time for the fit alone, without starting R or reading the file."""
    columns = {
        f"c{place}" if column.dtype == "category" else f"n{place}": column
        for place, (_, column) in enumerate(X.items())
    }
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(columns | {"class": y}).to_csv(file := Path(folder, "table.csv"), index=False)
        command = ["Rscript", Path(__file__).with_name("rpart.R"), file]
        return float(subprocess.run(command, capture_output=True, check=True).stdout)
