"""Tables for the benchmarks, as DataFrames."""

import warnings

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits, make_classification

import id3tree

SUFFIXES = {".arff", ".csv", ".tsv", ".xlsx", ".parquet"}


def numbers(n_rows, n_columns=20, n_classes=2):
    """Clusters in half the columns, noise in the rest, and one label in twenty at random."""
    X, y = make_classification(
        n_rows,
        n_columns,
        n_informative=min(n_columns // 2, 30),
        n_classes=n_classes,
        flip_y=0.05,
        random_state=0,
    )
    return pd.DataFrame(X).add_prefix("x"), y


def smooth(n_rows):
    """A curved boundary with noise, on skewed columns."""
    rng = np.random.default_rng(1)
    X = rng.lognormal(size=(n_rows, 20))
    signal = np.sin(2 * X[:, 0]) + np.log(X[:, 1] * X[:, 2]) - np.sqrt(X[:, 3:8]).sum(axis=1) / 2
    return pd.DataFrame(X).add_prefix("x"), signal + rng.normal(size=n_rows) / 2 > -2.5


def few_values(n_rows):
    X, y = numbers(n_rows)
    return X.round().astype(int), y


def gaps(n_rows):
    X, y = numbers(n_rows)
    return X.mask(np.random.default_rng(2).random(X.shape) < 0.1), y


def categories(n_rows, n_values=8):
    """The same clusters, with each column cut into bands that are named in a random order."""
    X, y = numbers(n_rows)
    names = np.random.default_rng(3).permutation([f"v{i}" for i in range(n_values)])
    bands = {name: pd.qcut(X[name], n_values, labels=False) for name in X}
    return pd.DataFrame(
        {name: pd.Categorical.from_codes(codes, names) for name, codes in bands.items()}
    ), y


def text(n_rows):
    X, y = categories(n_rows)
    return X.astype(str), y


def many_classes(n_classes, n_values=0):
    """10,000 rows of 8 numbers in overlapping clusters, and perhaps a weak category."""
    rng = np.random.default_rng(4)
    y = rng.integers(n_classes, size=10_000)
    X = pd.DataFrame(rng.normal(size=(n_classes, 8))[y] + rng.normal(size=(10_000, 8))).add_prefix(
        "x"
    )
    if n_values:
        codes = np.where(rng.random(len(y)) < 0.3, y, rng.integers(n_values, size=len(y)))
        X["code"] = [f"c{code}" for code in codes]
    return X, y


def gaps_and_codes():
    """100,000 rows of 8 numbers and a category of 1,000 values that matters, 30% missing."""
    rng, (X, y) = np.random.default_rng(5), numbers(100_000, 8)
    codes = np.where(rng.random(len(y)) < 0.6, 500 * y, 500 * rng.integers(2, size=len(y)))
    X["code"] = pd.Categorical(codes + rng.integers(500, size=len(y)))
    return X.mask(rng.random(X.shape) < 0.3), y


def read(path):
    """A data file's columns, less any identifiers, and its class: `target`, or else the last."""
    table = id3tree.read_table(path, quiet=True)
    target = "target" if "target" in table else table.columns[-1]
    X = table.dropna(subset=target)
    y = X.pop(target).astype(str).to_numpy()
    with warnings.catch_warnings(action="ignore"):
        return X.drop(columns=id3tree.ID3Classifier(max_depth=0).fit(X, y).ignored_features_), y


def files_in(folders):
    return sorted(p for f in folders for p in f.iterdir() if p.suffix.lower() in SUFFIXES)


def real(folders):
    """Each file's table, in a form that every learner takes as it is."""
    for path in files_in(folders):
        X, y = read(path)
        for name, column in X.items():
            if column.dtype.kind not in "iuf":
                X[name] = column.astype("category").cat.rename_categories(str)
        X.columns = [f"x{place}" for place in range(X.shape[1])]
        yield f"{path.stem} {len(y):,} × {X.shape[1]}", (X.copy(), pd.factorize(y)[0])


def digits():
    return load_digits(return_X_y=True, as_frame=True)


def breast_cancer():
    return load_breast_cancer(return_X_y=True, as_frame=True)
