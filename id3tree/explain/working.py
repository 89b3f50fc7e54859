"""The arithmetic of one split, with the numbers put into the formulas."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from id3tree.engine.categorical_splits import THIN_ROWS
from id3tree.engine.constraints import net_gain
from id3tree.explain.review import Review
from id3tree.impurity import ENTROPY, ERROR, GINI, impurity, remainder
from id3tree.learners.candidates import Candidates
from id3tree.text.branches import branch_label, shown_conditions
from id3tree.text.document import Document
from id3tree.text.words import (
    capitalised,
    class_name,
    count,
    counted,
    gain_name,
    impurity_symbol,
    literal,
    more_text,
    quantity,
)
from id3tree.tree.structure import Tree
from id3tree.tree.visits import Visit
from id3tree.utils.arrays import FloatGrid, Floats, Record, top
from id3tree.utils.language import numeral, tr

# Longer sums and tables are cut short. The results still cover everything.
MOST_TERMS, MOST_BRANCHES, MOST_THRESHOLDS, MOST_CLASSES = 8, 20, 12, 10


class Division(NamedTuple):
    """How a test divides a node's rows: a line of `table` for each branch that has any."""

    name: str
    # The labels of the first of those branches.
    answers: list[str]
    table: FloatGrid
    # The weight of the rows that are shared among the branches, and are not in the table.
    unknown: float
    gain: float

    @classmethod
    def of(cls, tree: Tree, node: int, known: FloatGrid) -> "Division":
        filled, conditions = np.flatnonzero(known.sum(axis=1)), shown_conditions(tree, node)
        answers = [
            branch_label(replace(conditions[b], share=0.0), 6) for b in filled[:MOST_BRANCHES]
        ]
        table, total = tree.decision.weighted(known[filled]), tree.weighted_counts[node].sum()
        unknown = total - table.sum() if total - table.sum() > 1e-9 * total else 0.0
        gain = tree.notes["gain" if tree.origin.criterion.impurity == ENTROPY else "score"][node]
        return cls(literal(tree.feature(node).name), answers, table, unknown, gain)

    @classmethod
    def offered(cls, review: Review, visit: Visit, stump: Tree) -> "Division":
        return cls.of(stump, 0, review.known_counts(visit, stump))


class Working:
    """Writes on a page about a tree, to a number of decimal places."""

    def __init__(self, page: Document, tree: Tree, digits: int) -> None:
        self.page, self.tree, self.digits = page, tree, digits
        self.criterion = tree.origin.criterion
        self.symbol, self.gain_name = impurity_symbol(self.criterion), gain_name(self.criterion)

    def figure(self, value: float) -> str:
        return numeral(value, f"z,.{self.digits}f").replace("-", "−")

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
        """The formula for one group of rows."""
        name = f"{self.symbol}({of})" if of else self.symbol
        self._impurity(self.criterion.impurity, name, counts, with_rule)

    def candidate(self, review: Review, visit: Visit, found: Candidates, feature: int) -> None:
        """One column's best split, from its table of counts to its score."""
        split, stump = found.splits[feature], found.stump(feature)
        self.page.heading(tr("Split on {name}", name=self.name(feature)))
        self._how_it_was_found(found, feature, stump)
        self._in_full(division := Division.offered(review, visit, stump))
        if split["penalty"]:
            self._why_a_penalty(split, stump)
        self._score(split, division)

    def in_brief(self, review: Review, visit: Visit, found: Candidates, columns: list[int]) -> None:
        """Several columns' splits in one table, and then a line for each one's gain."""
        divisions = [Division.offered(review, visit, found.stump(each)) for each in columns]
        header, rows = self._count_table(self.tree.weighted_counts[visit.node], *divisions)
        names = [
            name
            for each in divisions
            for name in [each.name, *[""] * min(len(each.table) - 1, MOST_BRANCHES)]
        ]
        self.page.table(
            [tr("Column"), tr("Branch"), *header],
            [[name, *row] for name, row in zip(names, rows, strict=True)],
            "ll",
        )
        for feature, each in zip(columns, divisions, strict=True):
            terms, from_shown = self._weighted_sum(each.table)
            self._gain(each, f"({terms})", from_shown, f"({each.name})")
            self._score(found.splits[feature], each, f"({each.name})")

    def standing_test(self, review: Review, visit: Visit) -> None:
        """The test that the node has, on the rows that it has now."""
        division = Division.of(self.tree, visit.node, review.split(visit).known)
        self.page.heading(tr("The test in the tree: {name}", name=division.name), 2)
        self._in_full(division)

    def _how_it_was_found(self, found: Candidates, feature: int, stump: Tree) -> None:
        split, about = found.splits[feature], stump.feature(0)
        if not (about.is_category or about.binary):
            self._thresholds(found, feature, stump)
        elif split["bits"] > 0 and about.ordered:
            self.page.say(tr("Its values have an order, which is cut where that gains most."))
        elif split["bits"] > 0 and about.is_category:
            self.page.say(tr("Its values are gathered into the two groups that gain most."))
        if split["n_thin"]:
            self.page.say(
                tr(
                    "Those with under {least} rows, {values}, go together, and so do new values.",
                    least=THIN_ROWS,
                    values=counted(split["n_thin"], "value", "values"),
                )
            )

    def _thresholds(self, found: Candidates, feature: int, stump: Tree) -> None:
        about = stump.feature(0)
        thresholds, gains, n_tried = found.leading_cuts(feature, MOST_THRESHOLDS)
        chosen, tried = found.thresholds[feature], counted(n_tried, "threshold", "thresholds")
        n_tied = np.count_nonzero(gains >= gains.max() - found.splitter.tie)
        self.page.say(
            tr(
                "Tried: {thresholds}, one between each two neighbouring values that leave enough "
                "rows on both sides.",
                thresholds=tried,
            )
            if found.splitter.constraints.min_size
            else tr(
                "Tried: {thresholds}, one between each two neighbouring values in these rows.",
                thresholds=tried,
            ),
            tr("Missing values were tried on both sides, and on their own.")
            * bool(found.splits["missing"][feature] >= 0),
            tr("These are the best {n}.", n=len(gains)) * (n_tried > len(gains)),
            tr("None lowers the error, so the one nearest the middle of the rows is taken.")
            if self.criterion.impurity == ERROR and n_tied > 1 and gains.max() <= found.splitter.tie
            else tr("{n} tie for the best, and the lowest is taken.", n=n_tied) * bool(n_tied > 1),
        )
        rows = [
            [
                f"≤ {quantity(about, cut)}" if np.isfinite(cut) else tr("known or missing"),
                self.figure(gain),
                tr("best") if cut == chosen else "",
            ]
            for cut, gain in zip(thresholds, gains, strict=True)
        ]
        self.page.table([tr("Threshold"), capitalised(self.gain_name), ""], rows, "lrl")

    def _in_full(self, division: Division) -> None:
        name, answers, table, unknown, _ = division
        header, rows = self._count_table(table.sum(axis=0), division)
        self.page.table([name, *header], rows)
        if unknown:
            self.page.say(
                tr(
                    "The value is missing in {some} of the {all}. The gain is found on the others, "
                    "and scaled down.",
                    some=count(unknown),
                    all=count(table.sum() + unknown),
                )
            )
            self.impurity(table.sum(axis=0), tr("known"))
        if len(table) <= MOST_TERMS:
            for answer, row in zip(answers, table, strict=True):
                self.impurity(row, answer)
        left = remainder(self.criterion.impurity, table)
        after = tr("{impurity} after the split", impurity=self.symbol)
        self.step(after, *self._weighted_sum(table), left)
        self._gain(division, self.figure(left), self.shown(left))

    def _weighted_sum(self, table: FloatGrid) -> tuple[str, float]:
        """The remainder's terms, and what their rounded figures add up to."""
        sizes, values = table.sum(axis=1), [self._value(row) for row in table]
        terms = [
            f"{count(size)}/{count(sizes.sum())} × {self.figure(value)}"
            for size, value in zip(sizes[: MOST_TERMS + 1], values, strict=False)
        ]
        return summed(terms, " + "), sizes @ [*map(self.shown, values)] / (sizes.sum() or 1)

    def _gain(self, division: Division, left: str, left_shown: float, of: str = "") -> None:
        before, known = self._value(division.table.sum(axis=0)), division.table.sum()
        drop, total = f"{self.figure(before)} − {left}", known + division.unknown
        drop = f"{count(known)}/{count(total)} × ({drop})" if division.unknown else drop
        from_shown = (self.shown(before) - left_shown) * known / (total or 1)
        self.step(self.gain_name + of, drop, from_shown, division.gain)

    def _why_a_penalty(self, split: Record, stump: Tree) -> None:
        tried = count(2 ** split["bits"]) if split["bits"] < 40 else f"2^{split['bits']:.0f}"
        self.page.say(
            tr(
                "The best of {n} groupings gains something by luck alone, so it has a penalty.",
                n=tried,
            )
            if stump.feature(0).is_category
            else tr(
                "The best of {n} thresholds gains something by luck alone, so it has a penalty.",
                n=tried,
            ),
            tr("Under the class weights, the rows are worth {n} equal ones.", n=self._rows(split))
            * stump.has_class_weights,
        )

    def _rows(self, split: Record) -> str:
        size = split["n_effective"]
        return count(size) if abs(size - round(size, 2)) < 1e-9 else self.figure(size)

    def _score(self, split: Record, division: Division, of: str = "") -> None:
        """From the gain to what the learner ranks by."""
        gain, penalty, net = split["gain"], split["penalty"], net_gain(split)
        if penalty:
            bits = (
                f"log₂({count(2 ** split['bits'])})" if split["bits"] < 40 else count(split["bits"])
            )
            self.page.formula(
                tr("penalty") + of, f"{bits} / {self._rows(split)}", self.figure(penalty)
            )
            difference = f"{self.figure(gain)} − {self.figure(penalty)}"
            self.step(tr("net gain") + of, difference, self.shown(gain) - self.shown(penalty), net)
        if self.criterion.ratio:
            sizes = np.append(division.table.sum(axis=1), division.unknown)
            self._impurity(ENTROPY, tr("split information") + of, sizes)
            ratio = f"{self.figure(net)} / {self.figure(split['split_info'])}"
            from_shown = self.shown(net) / (self.shown(split["split_info"]) or np.inf)
            self.step(tr("gain ratio") + of, ratio, from_shown, split["score"])

    def _count_table(
        self, totals: Floats, *divisions: Division
    ) -> tuple[list[str], list[list[str]]]:
        """The headings of the figures, and a row for each branch, which starts with its label."""
        shown = top(totals, min(MOST_CLASSES, int(np.count_nonzero(totals))))
        has_more = bool(len(shown) < np.count_nonzero(totals))
        header = [
            *(class_name(self.tree, c) for c in shown),
            *[tr("(the rest)")] * has_more,
            tr("Weight") if self.tree.has_class_weights else tr("Rows"),
            self.symbol,
        ]
        rows = []
        for _, answers, table, *_ in divisions:
            for answer, row in zip(answers, table, strict=False):
                rest = [row.sum() - row[shown].sum()] * has_more
                cells = map(count, [*row[shown].tolist(), *rest, row.sum()])
                rows.append([answer, *cells, self.figure(self._value(row))])
            if more := len(table) - len(answers):
                gaps = ["…"] * (len(header) - 2)
                rows.append([more_text(more), *gaps, count(table[-more:].sum()), "…"])
        return header, rows

    def _impurity(self, measure: int, name: str, counts: Floats, with_rule: bool = False) -> None:
        total = count(counts.sum())
        shares = [f"{count(n)}/{total}" for n in counts[counts > 0][: MOST_TERMS + 1].tolist()]
        if measure == ENTROPY:
            rule, terms = "−Σ p log₂ p", "−" + summed([f"{p} log₂ {p}" for p in shares], " − ")
        elif measure == GINI:
            rule, terms = "1 − Σ p²", "1 − " + summed([f"({p})²" for p in shares], " − ")
        else:
            rule, terms = "1 − max p", f"1 − {count(counts.max())}/{total}"
        value = impurity(measure, counts)
        self.page.formula(name, *[rule] * with_rule, terms, self.figure(value))

    def _value(self, counts: Floats) -> float:
        return impurity(self.criterion.impurity, counts)


def summed(terms: list[str], sign: str) -> str:
    return sign.join([*terms[:MOST_TERMS], "…"] if len(terms) > MOST_TERMS else terms) or "0"
