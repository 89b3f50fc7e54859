"""The arithmetic of one split, with the numbers put into the formulas."""

from dataclasses import replace

import numpy as np

from id3tree.engine.categorical_splits import THIN_ROWS
from id3tree.engine.constraints import net_gain
from id3tree.explain.review import Review
from id3tree.impurity import GINI, entropy, impurity, remainder
from id3tree.learners.candidates import Candidates
from id3tree.text.branches import branch_label, shown_conditions
from id3tree.text.document import Document
from id3tree.text.words import class_name, count, counted, literal, quantity
from id3tree.tree.structure import Tree
from id3tree.tree.visits import Visit
from id3tree.utils.arrays import FloatGrid, Floats, top

# Longer sums and tables are cut short. The results still cover everything.
MOST_TERMS, MOST_BRANCHES, MOST_THRESHOLDS, MOST_CLASSES = 8, 20, 12, 10


class Working:
    """Writes on a page about a tree, to a number of decimal places."""

    def __init__(self, page: Document, tree: Tree, digits: int) -> None:
        self.page, self.tree, self.digits = page, tree, digits
        self.criterion = tree.origin.criterion
        self.gini = self.criterion.impurity == GINI
        self.symbol = "Gini" if self.gini else "H"

    def figure(self, value: float) -> str:
        return f"{value:z.{self.digits}f}".replace("-", "−")

    def shown(self, value: float) -> float:
        """A figure as the reader has it."""
        return float(f"{value:.{self.digits}f}")

    def step(self, name: str, arithmetic: str, from_shown: float, result: float) -> None:
        """A step on rounded figures, which by themselves would give `from_shown`."""
        is_rounded = self.shown(from_shown) != self.shown(result)
        self.page.formula(name, arithmetic, self.figure(result), is_rounded=is_rounded)

    def name(self, feature: int) -> str:
        return literal(self.tree.schema.features[feature].name)

    def impurity(self, counts: Floats, of: str = "", with_rule: bool = False) -> None:
        """H = −Σ p·log₂ p, or Gini = 1 − Σ p², for one group of rows."""
        name = f"{self.symbol}({of})" if of else self.symbol
        if not self.gini:
            self._entropy(name, counts, with_rule)
            return
        terms = _sum([f"({share})²" for share in _shares(counts)], " − ")
        self.page.formula(
            name, *["1 − Σ p²"] * with_rule, f"1 − {terms}", self.figure(self._value(counts))
        )

    def candidate(self, review: Review, visit: Visit, found: Candidates, feature: int) -> None:
        """One column's best split, from its table of counts to its score."""
        split, stump = found.splits[feature], found.stump(feature)
        self.page.heading(f"Split on {self.name(feature)}")
        if stump.feature(0).binary:
            pass  # It has only one threshold.
        elif not stump.feature(0).is_category:
            self._thresholds(found, feature, stump)
        elif split["bits"] > 0 and stump.feature(0).ordered:
            self.page.say("Its values have an order, which is cut where that gains most.")
        elif split["bits"] > 0:
            self.page.say("Its values are gathered into the two groups that gain most.")
        if split["n_thin"]:
            thin = counted(split["n_thin"], "value")
            self.page.say(
                f"Those with under {THIN_ROWS} rows, {thin}, go together, and so do new values."
            )
        table = review.known_counts(visit, stump)
        branches = self._gain(stump, 0, table, split["score" if self.gini else "gain"])
        if split["penalty"]:
            bits, size = split["bits"], split["n_effective"]
            rows = count(size) if abs(size - round(size, 2)) < 1e-9 else self.figure(size)
            tried = count(2**bits) if bits < 40 else f"2^{bits:.0f}"
            self.page.say(
                f"The best of {tried} groupings gains something by luck alone, so it has a penalty."
                if stump.feature(0).is_category
                else f"The best of {tried} thresholds gains something by luck alone, so it has a "
                "penalty.",
                f"Under the class weights, the rows are worth {rows} equal ones."
                if stump.has_class_weights
                else "",
            )
            logarithm = f"log₂({tried})" if bits < 40 else count(bits)
            self.page.formula("penalty", f"{logarithm} / {rows}", self.figure(split["penalty"]))
            difference = f"{self.figure(split['gain'])} − {self.figure(split['penalty'])}"
            self.step(
                "net gain",
                difference,
                self.shown(split["gain"]) - self.shown(split["penalty"]),
                net_gain(split),
            )
        if self.criterion.ratio:
            self._entropy("split information", branches)
            ratio = f"{self.figure(net_gain(split))} / {self.figure(split['split_info'])}"
            rounded = self.shown(net_gain(split)) / (self.shown(split["split_info"]) or np.inf)
            self.step("gain ratio", ratio, rounded, split["score"])

    def standing_test(self, review: Review, visit: Visit) -> None:
        """The test that the node has, on the rows that it has now."""
        tree, node = self.tree, visit.node
        self.page.heading(f"The test in the tree: {literal(tree.feature(node).name)}")
        self._gain(
            tree,
            node,
            review.split(visit).known,
            tree.notes["score" if self.gini else "gain"][node],
        )

    def _thresholds(self, found: Candidates, feature: int, stump: Tree) -> None:
        about = stump.feature(0)
        thresholds, gains, n_tried = found.leading_cuts(feature, MOST_THRESHOLDS)
        chosen, tried = found.thresholds[feature], counted(n_tried, "threshold")
        n_tied = np.count_nonzero(gains >= gains.max() - found.splitter.tie)
        self.page.say(
            f"Tried: {tried}, one between each two neighbouring values that leave enough rows on "
            "both sides."
            if found.splitter.constraints.min_size
            else f"Tried: {tried}, one between each two neighbouring values in these rows.",
            "Missing values were tried on both sides, and on their own."
            if found.splits["missing"][feature] >= 0
            else "",
            f"These are the best {len(gains)}." if n_tried > len(gains) else "",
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
        answers = [
            branch_label(replace(conditions[b], share=0.0), 6) for b in filled[:MOST_BRANCHES]
        ]
        table = tree.decision.weighted(counts[filled])
        sizes, values = table.sum(axis=1), [self._value(row) for row in table]
        self._count_table(literal(tree.feature(node).name), answers, table, values)

        total, known = tree.weighted_counts[node].sum(), sizes.sum()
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
        left = remainder(self.criterion.impurity, table)
        terms = [
            f"{count(size)}/{count(known)} × {self.figure(value)}"
            for size, value in zip(sizes[: MOST_TERMS + 1], values, strict=False)
        ]
        rounded = sizes @ [self.shown(value) for value in values] / (known or 1)
        self.step(f"{self.symbol} after the split", _sum(terms, " + "), rounded, left)
        before = self._value(table.sum(axis=0))
        drop = f"{self.figure(before)} − {self.figure(left)}"
        drop = f"{count(known)}/{count(total)} × ({drop})" if unknown else drop
        rounded = (self.shown(before) - self.shown(left)) * known / (total or 1)
        self.step("Gini gain" if self.gini else "gain", drop, rounded, gain)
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
            "Weight" if self.tree.has_class_weights else "Rows",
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

    def _entropy(self, name: str, counts: Floats, with_rule: bool = False) -> None:
        terms = _sum([f"{share} log₂ {share}" for share in _shares(counts)], " − ")
        self.page.formula(
            name, *["−Σ p log₂ p"] * with_rule, f"−{terms}", self.figure(entropy(counts))
        )

    def _value(self, counts: Floats) -> float:
        return impurity(self.criterion.impurity, counts)


def _shares(counts: Floats) -> list[str]:
    total = count(counts.sum())
    return [f"{count(n)}/{total}" for n in counts[counts > 0][: MOST_TERMS + 1]]


def _sum(terms: list[str], sign: str) -> str:
    return sign.join([*terms[:MOST_TERMS], "…"] if len(terms) > MOST_TERMS else terms) or "0"
