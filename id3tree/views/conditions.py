"""What takes a row down each branch. This is the one module that words a condition."""

import math
from dataclasses import dataclass, replace

from id3tree.records import SHARED
from id3tree.schema import Feature
from id3tree.tree import Tree
from id3tree.views.words import literal, percent, quantity, series


@dataclass(frozen=True)
class Condition:
    """The cells of one column that pass: some known values, and perhaps the missing one."""

    feature: Feature
    missing: bool = False
    # A number passes if low < number ≤ high. None passes if low is infinity.
    low: float = -math.inf
    high: float = math.inf
    # A category passes if it has one of these codes or, with `rest`, anything but these.
    codes: frozenset[int] = frozenset()
    rest: bool = False
    # The part of a row with a missing value that is sent this way, where such rows are shared.
    share: float = 0.0

    def __and__(self, other: "Condition") -> "Condition":
        """What passes both of two conditions on the same column."""
        if self.rest and other.rest:
            codes = self.codes | other.codes
        elif self.rest or other.rest:
            codes = other.codes - self.codes if self.rest else self.codes - other.codes
        else:
            codes = self.codes & other.codes
        low, high = max(self.low, other.low), min(self.high, other.high)
        missing, rest = self.missing and other.missing, self.rest and other.rest
        return Condition(self.feature, missing, low, high, codes, rest)

    @property
    def values(self) -> list[str]:
        """The values seen in training that pass."""
        values = self.feature.values
        codes = (
            (c for c in range(len(values)) if c not in self.codes)
            if self.rest
            else sorted(self.codes)
        )
        return [literal(values[code]) for code in codes]

    @property
    def only_missing(self) -> bool:
        return not (self.codes or self.rest) if self.feature.is_category else self.low >= self.high

    def bare(self) -> "Condition":
        """The same, without the share of missing values."""
        return replace(self, share=0.0)

    def answer(self, most: int | None = None) -> str:
        """The label of a branch, under a node that names the column: "Male", "≤ 2.45"."""
        if self.only_missing:
            return "missing"
        if not self.feature.is_category:
            known = self._bounds() or "not missing"
        elif self.rest:
            known = "other"
        else:
            known = series(self._quoted(), "or", most)
        return known + self._gaps()

    def text(self, most: int | None = None) -> str:
        """The condition in full: "Sex = Male", "1.5 < width ≤ 2.45 or missing"."""
        name = literal(self.feature.name)
        if self.only_missing:
            return f"{name} is missing"
        # A third truth value will never come, so "not False" is plainly "True".
        is_flag = [type(value) for value in self.feature.values[:3]] == [bool, bool]
        if self.rest and not (is_flag and self.values):
            excluded = replace(self, rest=False)._quoted()
            denial = "neither" if len(excluded) > 1 else "not"
            known = f"{name} is {denial} {series(excluded, 'nor', most)}"
            known = known if excluded else f"{name} is known"
            return known + (", or is missing" if self.missing else "")
        if self.feature.is_category:
            return f"{name} = {series(self._quoted(), 'or', most)}{self._gaps()}"
        if math.isfinite(self.low) and math.isfinite(self.high):
            low, high = (quantity(self.feature, bound) for bound in (self.low, self.high))
            return f"{low} < {name} ≤ {high}{self._gaps()}"
        return f"{name} {self._bounds() or 'is not missing'}{self._gaps()}"

    def _quoted(self) -> list[str]:
        """Quotes keep a value from being read as two, or as one of our own words."""
        several = len(self.codes) > 1 or self.missing
        return [
            f'"{value}"'
            if value in ("missing", "other") or (several and (", " in value or " or " in value))
            else value
            for value in self.values
        ]

    def _bounds(self) -> str:
        if math.isfinite(self.high):
            return f"≤ {quantity(self.feature, self.high)}"
        return f"> {quantity(self.feature, self.low)}" if math.isfinite(self.low) else ""

    def _gaps(self) -> str:
        return (
            " or missing"
            if self.missing
            else f" (+ {percent(self.share)} of missing)"
            if self.share
            else ""
        )


def branch_conditions(tree: Tree, node: int) -> list[Condition]:
    """Exactly what goes down each of a node's branches."""
    split, feature = tree.splits[node], tree.feature(node)
    if feature.is_category:
        codes: list[set[int]] = [set() for _ in tree.children(node)]
        for value, branch in tree.routes_of(node).tolist():
            codes[branch].add(value)
        conditions = [Condition(feature, codes=frozenset(each)) for each in codes]
        if (other := split["other"]) >= 0:
            elsewhere = frozenset().union(*codes) - codes[other]
            conditions[other] = Condition(feature, codes=elsewhere, rest=True)
    else:
        threshold = float(split["threshold"])
        conditions = [Condition(feature, high=threshold), Condition(feature, low=threshold)]
    if (missing := split["missing"]) >= 0:
        conditions[missing] = replace(conditions[missing], missing=True)
    return conditions


def shown_conditions(tree: Tree, node: int) -> list[Condition]:
    """The branches as pictures and text label them: in terms of what training saw.

    `footnotes` covers the rest, which are new values and missing values in a column that had none.
    """
    split, feature = tree.splits[node], tree.feature(node)
    conditions = branch_conditions(tree, node)
    if feature.is_category and tree.settings.learner == "compact":
        reaching = Condition(feature, missing=True, codes=frozenset(range(len(feature.values))))
        for step in tree.path(node)[1:]:
            parent = tree.parents[step]
            if tree.splits["feature"][parent] == split["feature"]:
                reaching &= branch_conditions(tree, parent)[tree.children(parent).index(step)]
        conditions = [condition & reaching for condition in conditions]
    if not feature.has_missing:
        return [replace(each, missing=False) if each.missing else each for each in conditions]
    if split["missing"] == SHARED:
        shares = tree.fractions[tree.children(node)].tolist()
        return [replace(each, share=share) for each, share in zip(conditions, shares, strict=True)]
    return conditions


class Labels:
    """Looks up the shown condition that leads to a node, working out each split once."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._known: dict[int, Condition] = {}

    def __getitem__(self, node: int) -> Condition:
        if node not in self._known:
            parent = self.tree.parents[node]
            self._known.update(
                zip(self.tree.children(parent), shown_conditions(self.tree, parent), strict=True)
            )
        return self._known[node]

    def text(self, node: int, most: int | None = None) -> str:
        if node == 0:
            return "all rows"
        condition = self[node]
        if condition.rest:
            return f"{literal(condition.feature.name)} = {condition.answer()}"
        return condition.text(most)


def footnotes(tree: Tree) -> list[str]:
    """Where the values go that no branch names."""
    tested = [tree.schema.features[feature] for feature in tree.tested]
    learner, notes = tree.settings.learner, []
    categories = [feature for feature in tested if feature.is_category]
    if tree.settings.fractional and tested:
        subject = "A missing or new value" if categories and learner == "c45" else "A missing value"
        notes.append(f"{subject} is shared among the branches by their rows.")
    elif any(not feature.is_category and not feature.has_missing for feature in tested):
        unless = (
            ", unless a branch names it" if any(feature.has_missing for feature in tested) else ""
        )
        notes.append(f"A missing number takes the branch with more rows{unless}.")
    if categories and learner != "c45":
        subject = "A value" if tree.settings.fractional else "A new or missing value"
        fate = (
            "takes the branch with more rows"
            if learner == "compact"
            else "gets that node's own answer"
        )
        notes.append(f"{subject} with no branch {fate}.")
    if tree.settings.class_weight is not None:
        notes.append("Gains and answers use the class weights; the counts do not.")
    if tree.sizing and tree.sizing.rare_class:
        notes.append(
            "A class is rare, so the tree is sized by log loss: read the risks, not just the "
            "answers."
        )
    return notes
