"""The arithmetic of one split, with the numbers put into the formulas."""

import numpy as np

from id3tree.arrays import FloatGrid, Floats, top
from id3tree.learning.candidates import Candidates
from id3tree.learning.review import Review, Visit
from id3tree.tree import Tree, entropy_of
from id3tree.views.conditions import shown_conditions
from id3tree.views.document import Document
from id3tree.views.words import class_name, count, counted, literal, quantity

# Longer sums and tables are cut short. The results still cover everything.
MOST_TERMS, MOST_BRANCHES, MOST_THRESHOLDS, MOST_CLASSES = 8, 20, 12, 10


class Working:
    """Writes on a page about a tree, to a number of decimal places."""

    def __init__(self, page: Document, tree: Tree, digits: int) -> None:
        self.page, self.tree, self.digits = page, tree, digits
        self.gini = tree.settings.criterion == "gini"
        self.symbol = "Gini" if self.gini else "H"

    def figure(self, value: float) -> str:
        return f"{value:z.{self.digits}f}".replace("-", "−")

    def name(self, feature: int) -> str:
        return literal(self.tree.schema.features[feature].name)

    def impurity(self, masses: Floats, of: str = "", with_rule: bool = False) -> None:
        """H = −Σ p·log₂ p, or Gini = 1 − Σ p², for one group of rows."""
        name = f"{self.symbol}({of})" if of else self.symbol
        if not self.gini:
            self._entropy(name, masses, with_rule)
            return
        terms = _sum([f"({share})²" for share in _shares(masses)], " − ")
        self.page.formula(
            name, *["1 − Σ p²"] * with_rule, f"1 − {terms}", self.figure(self._value(masses))
        )

    def candidate(self, review: Review, visit: Visit, found: Candidates, feature: int) -> None:
        """One column's best split, from its table of counts to its score."""
        score, stump, settings = found.scores[feature], found.stump(feature), self.tree.settings
        self.page.heading(f"Split on {self.name(feature)}")
        if not stump.feature(0).is_category:
            self._thresholds(found, feature, stump)
        elif score["n_tried"] > 1 and stump.feature(0).ordered:
            self.page.say("Its values have an order, which is cut where that gains most.")
        elif score["n_tried"] > 1:
            self.page.say("Its values are gathered into the two groups that gain most.")
        table = review.known_counts(visit, stump)
        branches = self._gain(stump, 0, table, score["merit" if self.gini else "gain"])
        net_gain = score["gain"] - score["charge"]
        if score["charge"]:
            tried, rows = score["n_tried"], count(stump.sizes[0] / stump.unit)
            choices = "thresholds" if not stump.feature(0).is_category else "groupings"
            shown = count(tried) if tried < 1e12 else f"{tried:.3g}"
            self.page.say(
                f"The best of {shown} {choices} gains something by luck alone, so it is charged."
            )
            self.page.formula("charge", f"log₂({shown}) / {rows}", self.figure(score["charge"]))
            self.page.formula(
                "net gain",
                f"{self.figure(score['gain'])} − {self.figure(score['charge'])}",
                self.figure(net_gain),
            )
        if settings.criterion == "gain_ratio":
            self._entropy("split information", branches)
            ratio = f"{self.figure(net_gain)} / {self.figure(score['split_info'])}"
            self.page.formula("gain ratio", ratio, self.figure(score["merit"]))

    def raised_test(self, review: Review, visit: Visit) -> None:
        """The test that pruning moved here, on the rows that it has now."""
        tree, node = self.tree, visit.node
        self.page.heading(f"The test in the tree: {literal(tree.feature(node).name)}")
        self._gain(tree, node, review.known_counts(visit, tree, node), tree.notes["gain"][node])

    def _thresholds(self, found: Candidates, feature: int, stump: Tree) -> None:
        about = stump.feature(0)
        thresholds, gains, n_tried = found.leading_cuts(feature, MOST_THRESHOLDS)
        chosen = found.thresholds[feature]
        shown = "" if n_tried == len(gains) else f" These are the best {len(gains)}."
        n_tied = np.count_nonzero(gains >= gains.max() - found.job.rules.tie)
        self.page.say(
            f"Tried: {counted(n_tried, 'threshold')}, one between each two neighbouring values",
            "that leave enough rows on both sides."
            if found.job.rules.min_size
            else "in these rows.",
            "Missing values were tried on both sides, and on their own."
            if found.scores["missing"][feature] >= 0
            else "",
            shown.strip(),
            f"{n_tied} tie for the best, and the lowest is taken." if n_tied > 1 else "",
        )
        rows = [
            [
                f"≤ {quantity(about, threshold)}" if np.isfinite(threshold) else "known or missing",
                self.figure(gain),
                "best" if threshold == chosen else "",
            ]
            for threshold, gain in zip(thresholds, gains, strict=True)
        ]
        self.page.table(["Threshold", "Gini gain" if self.gini else "Gain", ""], rows, "lrl")

    def _gain(self, tree: Tree, node: int, counts: FloatGrid, gain: float) -> Floats:
        """Work out a test's gain. Returns its branches' weights, with any shared rows last."""
        page, filled = self.page, np.flatnonzero(counts.sum(axis=1))
        conditions = shown_conditions(tree, node)
        answers = [conditions[branch].bare().answer(6) for branch in filled[:MOST_BRANCHES]]
        table = counts[filled] * tree.class_weight
        sizes, values = table.sum(axis=1), [self._value(row) for row in table]
        self._count_table(literal(tree.feature(node).name), answers, table, values)

        total, known = tree.masses[node].sum(), sizes.sum()
        unknown = total - known if total - known > 1e-9 * total else 0.0
        if unknown:
            page.say(
                f"The value is missing in {count(unknown)} of the {count(total)}. The gain is "
                "found on the others, and scaled down."
            )
            self.impurity(table.sum(axis=0), "known")
        if len(table) <= MOST_TERMS:
            for answer, row in zip(answers, table, strict=True):
                self.impurity(row, answer)
        left = float(sizes @ values / known) if known else 0.0
        terms = [
            f"{count(size)}/{count(known)} × {self.figure(value)}"
            for size, value in zip(sizes[: MOST_TERMS + 1], values, strict=False)
        ]
        page.formula(f"{self.symbol} after the split", _sum(terms, " + "), self.figure(left))
        drop = f"{self.figure(self._value(table.sum(axis=0)))} − {self.figure(left)}"
        drop = f"{count(known)}/{count(total)} × ({drop})" if unknown else drop
        page.formula("Gini gain" if self.gini else "gain", drop, self.figure(gain))
        return np.append(sizes, unknown)

    def _count_table(
        self, name: str, answers: list[str], table: FloatGrid, values: list[float]
    ) -> None:
        totals = table.sum(axis=0)
        shown = top(totals, min(MOST_CLASSES, int(np.count_nonzero(totals))))
        has_more = bool(len(shown) < np.count_nonzero(totals))
        header = [
            name,
            *(class_name(self.tree, c) for c in shown),
            *["(the rest)"] * has_more,
            "Rows" if self.tree.settings.class_weight is None else "Weight",
            self.symbol,
        ]
        rows = []
        for answer, row, value in zip(answers, table, values, strict=False):
            cells = [*row[shown], *[np.delete(row, shown).sum()] * has_more, row.sum()]
            rows.append([answer, *map(count, cells), self.figure(value)])
        if more := len(table) - len(rows):
            rows.append(
                [f"{more:,} more", *["…"] * (len(header) - 3), count(table[-more:].sum()), "…"]
            )
        self.page.table(header, rows)

    def _entropy(self, name: str, masses: Floats, with_rule: bool = False) -> None:
        terms = _sum([f"{share} log₂ {share}" for share in _shares(masses)], " − ")
        self.page.formula(
            name, *["−Σ p log₂ p"] * with_rule, f"−{terms}", self.figure(entropy_of(masses))
        )

    def _value(self, masses: Floats) -> float:
        if not self.gini:
            return entropy_of(masses)
        return float(1 - (masses @ masses) / masses.sum() ** 2) if masses.any() else 0.0


def _shares(masses: Floats) -> list[str]:
    total = count(masses.sum())
    return [f"{count(mass)}/{total}" for mass in masses[masses > 0][: MOST_TERMS + 1]]


def _sum(terms: list[str], sign: str) -> str:
    return sign.join([*terms[:MOST_TERMS], "…"] if len(terms) > MOST_TERMS else terms) or "0"
