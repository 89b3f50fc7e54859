"""Accuracy, AUC, log loss and leaves of the three learners beside scikit-learn's trees.

    python benchmarks/accuracy.py FOLDER... [--peers FILE] [--only WORD]

Every data file in the folders is used. The class is the column `target`, or else the last.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import tables
from joblib import Parallel, delayed
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier

# A probability of 0 for the true class would make the log loss infinite.
LEAST_PROBABILITY = 1e-3


def entropy_tree(**options):
    return DecisionTreeClassifier(criterion="entropy", random_state=0, **options)


def learners(classes):
    sizes = {"max_leaf_nodes": [2, 4, 8, 16, 32, 64, 128, 256]}
    yield "Compact", CompactTreeClassifier(n_jobs=1)
    yield "Compact, 8 leaves", CompactTreeClassifier(max_leaf_nodes=8, n_jobs=1)
    if len(classes) == 2:
        yield "Compact, positive", CompactTreeClassifier(positive=classes[1], n_jobs=1)
    yield "C4.5", C45Classifier(n_jobs=1)
    yield "ID3", ID3Classifier(n_jobs=1)
    yield "scikit-learn", entropy_tree()
    yield "scikit-learn, searched", GridSearchCV(entropy_tree(), sizes)
    yield "scikit-learn, 8 leaves", entropy_tree(max_leaf_nodes=8)


def cross_validate(model, X, y):
    right, loss, aucs, leaves = 0, 0.0, [], []
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(X, y):
        shares = model.fit(X.iloc[train], y[train]).predict_proba(X.iloc[test])
        right += (model.predict(X.iloc[test]) == y[test]).sum()
        is_true = y[test, None] == model.classes_
        loss -= np.log(np.maximum((shares * is_true).sum(axis=1), LEAST_PROBABILITY)).sum()
        aucs.append(roc_auc_score(is_true[:, 1], shares[:, 1]) if len(set(y)) == 2 else np.nan)
        leaves.append(getattr(model, "best_estimator_", model).get_n_leaves())
    return {
        "accuracy": right / len(y),
        "auc": np.mean(aucs),
        "log_loss": loss / len(y),
        "leaves": np.mean(leaves),
    }


def measure(path, only):
    # Classes of under ten rows are expected.
    warnings.simplefilter("ignore", UserWarning)
    X, y = tables.read(path)
    one_hot = pd.get_dummies(X, dummy_na=True).apply(pd.to_numeric).astype(float)
    about = {"folder": path.parent.name, "dataset": path.stem, "rows": len(y)}
    return [
        about
        | {"learner": name}
        | cross_validate(model, one_hot if name.startswith("scikit") else X, y)
        for name, model in learners(np.unique(y))
        if any(word in name for word in only or [""])
    ]


def summary(results, by):
    means = dict.fromkeys(["accuracy", "auc", "log_loss"], "mean")
    return (
        results.groupby(by, sort=False)
        .agg(means | {"leaves": lambda n: np.exp(np.log(n).mean())})
        .round(4)
    )


def compare(results, peers):
    """Clearly behind is over one point, and over two binomial standard errors."""
    ours = results[results["learner"] == "Compact"].set_index("dataset")
    best = peers[peers["learner"].isin(["c50", "rpart_cv"])].groupby("dataset")["accuracy"].max()
    lead = (ours["accuracy"] - best).dropna().sort_values()
    margin = np.maximum(0.01, 2 * np.sqrt(best * (1 - best) / ours["rows"]))
    print("\nCompact's lead over the better of C5.0 and rpart, from the worst table up\n")
    print(
        pd.DataFrame({"lead": lead, "clearly behind": -lead > margin[lead.index]}).head(8).round(4)
    )
    peers = peers.merge(ours["folder"].reset_index())
    print(f"\n{summary(peers, ['learner', 'folder']).to_string()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument(
        "--peers", type=Path, help="a CSV: dataset, learner, accuracy, leaves, auc, log_loss"
    )
    parser.add_argument(
        "--only", action="append", help="run the learners whose names have this word"
    )
    given = parser.parse_args()
    paths = tables.files_in(given.folders)
    if not paths:
        parser.error("the folders hold no data files")
    measured = Parallel(-1)(delayed(measure)(path, given.only) for path in paths)
    results = pd.DataFrame([row for rows in measured for row in rows])
    print(results.set_index(["dataset", "learner"]).round(3).to_string())
    print(f"\nOver {len(paths)} data sets (means; for leaves, the geometric mean)\n")
    print(summary(results, "learner"), summary(results, ["learner", "folder"]), sep="\n\n")
    if given.peers:
        compare(results, pd.read_csv(given.peers))


if __name__ == "__main__":
    main()
