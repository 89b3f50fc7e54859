"""How a tree did on rows that it never saw, in figures and in words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from id3tree.evaluation import segments as by_leaf
from id3tree.evaluation.tally import Tally
from id3tree.text.document import Document, Printable
from id3tree.text.words import (
    class_name,
    count,
    counted,
    largest,
    literal,
    percent,
    rows_text,
    series,
    tenths,
)
from id3tree.tree.structure import Tree
from id3tree.utils.language import current, numeral, speaking, tr

# Lift is given for this share of the rows, those that the tree ranks highest.
TOP = 0.1
# A class is named if so many of its rows are missed, or if they are most of it.
MANY_MISSED = 0.25
MOST_CLASSES_SHOWN, MOST_FOR_AUC = 12, 100


class Evaluation(Printable):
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
        # It is put into words later, in the language that it was asked for in.
        self._tree, self._labels, self._lang = tree, labels, current().code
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
        found, accuracy = [], (tr("Accuracy"), tenths(self.accuracy))
        if self.cost is not None and self.baseline_cost is not None:
            always = tr(
                "Cost of always answering {answer}", answer=class_name(self._tree, self._cheapest)
            )
            found += [(tr("Cost per row"), _cost(self.cost)), (always, _cost(self.baseline_cost))]
        if self.lift is not None and self.auc is not None:
            lift = tr("Lift in the riskiest {top:.0%}", top=TOP)
            found += [("AUC", numeral(self.auc, ".3f")), (lift, f"{numeral(self.lift, '.1f')}×")]
        return [*found, accuracy] if found else [accuracy, self._guessing()]

    def sentences(self) -> list[str]:
        """The headline in words, then the classes that are missed, then any drift."""
        where = counted(self.n_folds, "fold", "folds") if self.n_folds else rows_text(self.n_rows)
        return [
            *self._scores(where),
            *self._missed(),
            *by_leaf.drift_sentences(self.drift, self.n_rows),
        ]

    def _guessing(self) -> tuple[str, str]:
        name = class_name(self._tree, self._commonest)
        return tr("Always guessing {answer}", answer=name), tenths(self.baseline)

    def _scores(self, where: str) -> Iterator[str]:
        tree, is_first = self._tree, True
        if self.cost is not None and self.baseline_cost is not None:
            yield tr(
                "{score}: {cost} a row ({where}). Always answering {answer}: {always}.",
                score=tr("Cross-validated cost") if self.n_folds else tr("Test cost"),
                cost=_cost(self.cost),
                where=where,
                answer=class_name(tree, self._cheapest),
                always=_cost(self.baseline_cost),
            )
            is_first = False
        if self.lift is not None and self.auc is not None and tree.decision.positive is not None:
            yield tr(
                "{score}: {auc:.3f} ({where}). Lift: {lift:.1f}, as the riskiest {top:.0%} of the "
                "rows hold {share} of {name}.",
                score=tr("Cross-validated AUC") if self.n_folds else tr("Test AUC"),
                auc=self.auc,
                where=where,
                lift=self.lift,
                top=TOP,
                share=percent(self.lift * TOP),
                name=class_name(tree, tree.decision.positive),
            )
            is_first = False
        label = tr("Cross-validated accuracy") if self.n_folds else tr("Test accuracy")
        own = f"{label}: {tenths(self.accuracy)} ({where})."
        own = own if is_first else f"{tr('Accuracy')}: {tenths(self.accuracy)}."
        # To save cost, a tree gives up accuracy on purpose, so guessing is no rival.
        yield own if self.cost is not None else f"{own} {': '.join(self._guessing())}."

    def _missed(self) -> Iterator[str]:
        missed, rows = 1 - self.by_class["recall"].to_numpy(), self.by_class["rows"].to_numpy()
        # The accuracy hides a class that does far worse than it.
        is_hidden = (missed >= MANY_MISSED) & (missed >= 1.5 * (1 - self.accuracy))
        places = np.flatnonzero((rows > 0) & ((missed > 0.5) | is_hidden))
        named = [
            tr("{share} of {name}", share=percent(missed[c]), name=literal(self._labels[c]))
            for c in places[np.argsort(-(missed * rows)[places], kind="stable")]
        ]
        if named:
            yield tr("It misses {classes}.", classes=series(named, most=5))
        if unseen := self._labels[len(self._tree.schema.classes) :]:
            yield tr(
                "Training had no rows of {classes}.",
                classes=series([*map(literal, unseen)], most=5),
            )

    def to_document(self) -> Document:
        with speaking(self._lang):
            return self._document()

    def _document(self) -> Document:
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
                tr("True ↓ Answer →"),
                *(literal(self._labels[c]) for c in answers),
                tr("Recall"),
                tr("Precision"),
            ],
            lines,
        )
        if self.segments is not None and self._tree.decision.positive is not None:
            by_leaf.write_segments(
                page, self.segments, class_name(self._tree, self._tree.decision.positive)
            )
        return page


def _cost(cost: float) -> str:
    return numeral(cost, ",.0f" if cost >= 100 else "#.3g")
