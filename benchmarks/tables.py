"""Tables for the benchmarks, as DataFrames."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits, make_classification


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


def digits():
    return load_digits(return_X_y=True, as_frame=True)


def breast_cancer():
    return load_breast_cancer(return_X_y=True, as_frame=True)
