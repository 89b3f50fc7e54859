"""How a tree did on rows that it never saw, in figures and in words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from id3tree.evaluation import segments as by_leaf
from id3tree.evaluation.tally import Tally
from id3tree.text.document import Document
from id3tree.text.words import class_name, count, counted, largest, literal, percent, series, tenths
from id3tree.tree.structure import Tree

# Lift is given for this share of the rows, those that the tree ranks highest.
TOP = 0.1
# A class is named if so many of its rows are missed, or if they are most of it.
MANY_MISSED = 0.25
MOST_CLASSES_SHOWN, MOST_FOR_AUC = 12, 100


class Evaluation:
    """It prints, and shows in a notebook.

    Attributes
    ----------
    accuracy, baseline : float
        The share of rows that the tree gets right; the same for guessing training's majority.
    log_loss : float
        In nats for each row.
    auc : float or None
        For the class of interest, or else the mean over the classes, each against the rest.
    cost, baseline_cost : float or None
        Under `costs`, for each row: the tree's, and that of the best single answer.
    confusion, by_class : DataFrame
        True class by answer; and each class's `precision`, `recall` and `rows`.
    gains, lift : DataFrame and float, or None
        For the class of interest: the share `captured` in each share of the `rows`, riskiest
        first; and how many times its usual rate the riskiest tenth has.
    segments, drift : DataFrame or None
        Each leaf's figures, and how the rows differ from training's. Folds have neither.
    """

    def __init__(
        self,
        tree: Tree,
        tallies: Sequence[Tally],
        labels: list[Any],
        segments: pd.DataFrame | None = None,
        drift: pd.DataFrame | None = None,
    ) -> None:
        self._tree, self._labels = tree, labels
        self._parts, self._all = tallies, Tally.joined(tallies)
        self.segments, self.drift = segments, drift
        self.n_folds = len(tallies) if segments is None else 0
        totals, rule = self._all.counts.sum(axis=0), tree.decision
        self.n_rows = float(totals.sum())
        self.accuracy, self.log_loss = 1 - self._all.error_rate(), self._all.log_loss()
        self._commonest = int(tree.counts[0].argmax())
        self.baseline = float(totals[self._commonest] / self.n_rows)
        self.cost = self.baseline_cost = None
        if rule.costs is not None:
            self._cheapest = int(np.argmin(tree.counts[0] @ rule.costs))
            constant = self._all._replace(answers=np.full_like(self._all.answers, self._cheapest))
            self.cost, self.baseline_cost = self._all.cost(rule.costs), constant.cost(rule.costs)

    @cached_property
    def auc(self) -> float | None:
        positive, n_classes = self._tree.decision.positive, len(self._tree.schema.classes)
        watched = (
            [positive] if positive is not None else range(n_classes * (n_classes <= MOST_FOR_AUC))
        )
        # Each fold's tree has its own scale of probabilities, so score the folds apart first.
        for parts in (self._parts, [self._all]):
            if found := [
                auc for part in parts for c in watched if (auc := part.auc(c)) is not None
            ]:
                return float(np.mean(found))
        return None

    @cached_property
    def confusion(self) -> pd.DataFrame:
        return pd.DataFrame(self._all.confusion(), self._index("true"), self._index("predicted"))

    @cached_property
    def by_class(self) -> pd.DataFrame:
        table = self.confusion.to_numpy()
        right, rows, said = table.diagonal(), table.sum(axis=1), table.sum(axis=0)
        precision, recall = (right / np.where(n > 0, n, np.inf) for n in (said, rows))
        return pd.DataFrame(
            {"precision": precision, "recall": recall, "rows": rows}, self._index("class")
        )

    @cached_property
    def gains(self) -> pd.DataFrame | None:
        positive = self._tree.decision.positive
        if positive is None or not self._all.counts[:, positive].any():
            return None
        captured, rows = (
            np.append(0, each.cumsum() / each.sum()) for each in self._all.ranked(positive)
        )
        return pd.DataFrame({"rows": rows, "captured": captured})

    @property
    def lift(self) -> float | None:
        if self.gains is None:
            return None
        return float(np.interp(TOP, self.gains["rows"], self.gains["captured"]) / TOP)

    def _index(self, name: str) -> pd.Index:
        return pd.Index(self._labels, name=name, tupleize_cols=False)

    def headline(self) -> list[tuple[str, str]]:
        """Pairs of a label and a figure. What the user asked for comes first."""
        found = []
        if self.cost is not None and self.baseline_cost is not None:
            always = f"Cost of always answering {class_name(self._tree, self._cheapest)}"
            found += [("Cost per row", _cost(self.cost)), (always, _cost(self.baseline_cost))]
        if self.lift is not None and self.auc is not None:
            found += [("AUC", f"{self.auc:.3f}"), ("Lift in the riskiest 10%", f"{self.lift:.1f}×")]
        if found:
            return [*found, ("Accuracy", tenths(self.accuracy))]
        guessing = f"Always guessing {class_name(self._tree, self._commonest)}"
        return [("Accuracy", tenths(self.accuracy)), (guessing, tenths(self.baseline))]

    def sentences(self) -> list[str]:
        """The headline in words, then the classes that are missed, then any drift."""
        where = counted(self.n_folds, "fold") if self.n_folds else counted(self.n_rows, "row")
        return [
            *self._scores(where),
            *self._missed(),
            *by_leaf.drift_sentences(self.drift, self.n_rows),
        ]

    def _scores(self, where: str) -> Iterator[str]:
        tree, is_first = self._tree, True
        if self.cost is not None and self.baseline_cost is not None:
            own, always = _cost(self.cost), _cost(self.baseline_cost)
            label = "Cross-validated cost" if self.n_folds else "Test cost"
            yield (
                f"{label}: {own} a row ({where}). Always answering "
                f"{class_name(tree, self._cheapest)}: {always}."
            )
            is_first = False
        if self.lift is not None and self.auc is not None and tree.decision.positive is not None:
            name = class_name(tree, tree.decision.positive)
            label = "Cross-validated AUC" if self.n_folds else "Test AUC"
            yield (
                f"{label}: {self.auc:.3f} ({where}). Lift: {self.lift:.1f}, as the riskiest 10% of "
                f"the rows hold {percent(self.lift * TOP)} of {name}."
            )
            is_first = False
        guessing = f"Always guessing {class_name(tree, self._commonest)}: {tenths(self.baseline)}."
        if self.cost is not None:
            # To save cost, a tree gives up accuracy on purpose, so guessing is no rival.
            yield f"Accuracy: {tenths(self.accuracy)}."
        elif is_first:
            label = "Cross-validated accuracy" if self.n_folds else "Test accuracy"
            yield f"{label}: {tenths(self.accuracy)} ({where}). {guessing}"
        else:
            yield f"Accuracy: {tenths(self.accuracy)}. {guessing}"

    def _missed(self) -> Iterator[str]:
        missed, rows = 1 - self.by_class["recall"].to_numpy(), self.by_class["rows"].to_numpy()
        # The accuracy hides a class that does far worse than it.
        is_hidden = (missed >= MANY_MISSED) & (missed >= 1.5 * (1 - self.accuracy))
        places = np.flatnonzero((rows > 0) & ((missed > 0.5) | is_hidden))
        named = [
            f"{percent(missed[c])} of {literal(self._labels[c])}"
            for c in places[np.argsort(-(missed * rows)[places], kind="stable")]
        ]
        if named:
            yield f"It misses {series(named, most=5)}."
        if unseen := self._labels[len(self._tree.schema.classes) :]:
            yield f"Training had no rows of {series([literal(label) for label in unseen], most=5)}."

    def to_document(self) -> Document:
        page, rows = Document(), self.by_class["rows"].to_numpy()
        page.say(*self.sentences())
        shown, table = largest(rows, MOST_CLASSES_SHOWN), self.confusion.to_numpy()
        answers = largest(table.sum(axis=0), MOST_CLASSES_SHOWN)
        answers = np.union1d(answers, shown) if len(rows) <= MOST_CLASSES_SHOWN else answers
        scores = self.by_class[["recall", "precision"]].to_numpy()
        lines = [
            [
                literal(self._labels[c]),
                *map(count, table[c, answers]),
                percent(scores[c, 0]),
                percent(scores[c, 1]) if table[:, c].any() else "",
            ]
            for c in shown
        ]
        page.table(
            [
                "True ↓ Answer →",
                *(literal(self._labels[c]) for c in answers),
                "Recall",
                "Precision",
            ],
            lines,
        )
        if self.segments is not None and self._tree.decision.positive is not None:
            by_leaf.write_segments(
                page, self.segments, class_name(self._tree, self._tree.decision.positive)
            )
        return page

    def __str__(self) -> str:
        return str(self.to_document())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return self.to_document()._repr_html_()


def _cost(cost: float) -> str:
    return f"{cost:,.0f}" if cost >= 100 else f"{cost:#.3g}"
