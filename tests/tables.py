"""Tables for the tests: random ones, and the outside data where it is present."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
OUTSIDE = ROOT.parent / "shared" / "data"
needs_outside_data = pytest.mark.skipif(
    not OUTSIDE.is_dir(), reason="the reference data is not in ../shared/data"
)


def random_table(seed, n_rows=60, n_numbers=2, n_categories=2, n_classes=None, gaps=0.15):
    """X, y and whole weights, with many ties, some gaps, and labels that follow the columns."""
    rng = np.random.default_rng(seed)
    n_classes = n_classes or int(rng.integers(2, 5))
    columns, signal = {}, rng.normal(size=n_rows) * 0.7
    for i in range(n_numbers):
        values = rng.normal(size=n_rows).round(int(rng.integers(0, 3)))
        signal += values * rng.normal()
        columns[f"n{i}"] = np.where(rng.random(n_rows) < gaps * rng.integers(2), np.nan, values)
    for i in range(n_categories):
        codes = rng.integers(rng.integers(2, 7), size=n_rows)
        signal += rng.normal(size=6)[codes]
        values = np.array(list("abcdef"), dtype=object)[codes]
        columns[f"c{i}"] = np.where(rng.random(n_rows) < gaps * rng.integers(2), None, values)
    X = pd.DataFrame(columns)[rng.permutation(list(columns)).tolist()]
    bands = np.quantile(signal, np.linspace(0, 1, n_classes + 1)[1:-1])
    y = pd.Series(np.digitize(signal, bands), name="label").map("k{}".format)
    return X, y, rng.integers(1, 4, size=n_rows).astype(float)


def nodes_of(model):
    """Every node, in order of id."""
    nodes = [model.root_]
    for node in nodes:
        nodes.extend(node.children)
    return nodes
