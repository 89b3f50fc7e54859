"""Accuracy, log loss and leaves of the three learners beside scikit-learn's trees.

    python benchmarks/accuracy.py FOLDER

Every data file in the folder is used, with its last column as the class.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier

SUFFIXES = {".arff", ".csv", ".tsv", ".xlsx", ".parquet"}
# A probability of 0 for the true class would make the log loss infinite.
LEAST_PROBABILITY = 1e-15


def entropy_tree(**options):
    return DecisionTreeClassifier(criterion="entropy", random_state=0, **options)


LEARNERS = {
    "ID3": ID3Classifier,
    "C4.5": C45Classifier,
    "Compact": CompactTreeClassifier,
    "Compact, 8 leaves": lambda: CompactTreeClassifier(max_leaf_nodes=8),
    "scikit-learn": entropy_tree,
    "scikit-learn, searched": lambda: GridSearchCV(
        entropy_tree(), {"max_leaf_nodes": [2, 4, 8, 16, 32, 64, 128, 256]}
    ),
    "scikit-learn, 8 leaves": lambda: entropy_tree(max_leaf_nodes=8),
}


def cross_validate(make, X, y):
    right, loss, leaves = 0, 0.0, []
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(X, y):
        model = make().fit(X.iloc[train], y[train])
        right += (model.predict(X.iloc[test]) == y[test]).sum()
        of_truth = (model.predict_proba(X.iloc[test]) * (y[test, None] == model.classes_)).sum(
            axis=1
        )
        loss -= np.log(np.maximum(of_truth, LEAST_PROBABILITY)).sum()
        leaves.append(getattr(model, "best_estimator_", model).get_n_leaves())
    return {"accuracy": 100 * right / len(y), "log loss": loss / len(y), "leaves": np.mean(leaves)}


def measure(path):
    table = id3tree.read_table(path, quiet=True)
    table = table.dropna(subset=table.columns[-1])
    X, y = table.iloc[:, :-1], table.iloc[:, -1].astype(str).to_numpy()
    X = X.drop(columns=ID3Classifier(max_depth=0).fit(X, y).ignored_features_)
    one_hot = pd.get_dummies(X, dummy_na=True).apply(pd.to_numeric).astype(float)
    for name, make in LEARNERS.items():
        scores = cross_validate(make, one_hot if name.startswith("scikit") else X, y)
        yield {"data": path.stem, "learner": name, **scores}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    paths = sorted(p for p in parser.parse_args().folder.iterdir() if p.suffix.lower() in SUFFIXES)
    if not paths:
        parser.error("the folder holds no data files")
    # Identifiers and classes of under ten rows are both expected.
    warnings.simplefilter("ignore", UserWarning)
    results = pd.DataFrame([row for path in paths for row in measure(path)])
    print(results.set_index(["data", "learner"]).round(2).to_string())
    summary = results.groupby("learner", sort=False).agg(
        {"accuracy": "mean", "log loss": "mean", "leaves": lambda n: np.exp(np.log(n).mean())}
    )
    print(f"\nOver {len(paths)} data sets (means; for leaves, the geometric mean)\n")
    print(summary.round(2).to_string())


if __name__ == "__main__":
    main()
