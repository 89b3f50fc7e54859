"""The one module that puts a condition into words."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from id3tree.engine.records import SHARED
from id3tree.text.words import counted, literal, more_text, percent, quantity, series
from id3tree.tree.conditions import Condition, branch_conditions, paths
from id3tree.tree.structure import NewValues, Tree
from id3tree.utils.language import tr


def branch_label(condition: Condition, most: int | None = None) -> str:
    """The label of a branch, under a node that names the column: "Male", "≤ 2.45"."""
    if condition.only_missing:
        return tr("missing")
    if not condition.feature.is_category:
        known = _bound(condition) or tr("not missing")
    else:
        known = tr("other") if condition.rest else _any_of(condition, most, in_full=False)
    return _with_missing(known, condition)


def condition_text(condition: Condition, most: int | None = None) -> str:
    """The condition in full: "Sex = Male", "1.5 < width ≤ 2.45 or missing"."""
    feature, name = condition.feature, literal(condition.feature.name)
    if condition.only_missing:
        return tr("{name} is missing", name=name)
    if _is_denial(condition):
        excluded = series(_values(replace(condition, rest=False)), "nor", most)
        known = (
            tr("{name} is known", name=name),
            tr("{name} is not {value}", name=name, value=excluded),
            tr("{name} is neither {values}", name=name, values=excluded),
        )[min(len(condition.codes), 2)]
        return tr("{known}, or is missing", known=known) if condition.missing else known
    if feature.is_category:
        known = f"{name} = {_any_of(condition, most)}"
    elif condition.is_interval:
        known = f"{quantity(feature, condition.low)} < {name} ≤ {quantity(feature, condition.high)}"
    elif bound := _bound(condition):
        known = f"{name} {bound}"
    else:
        known = tr("{name} is not missing", name=name)
    return _with_missing(known, condition)


def rule_texts(tree: Tree, nodes: Iterable[int]) -> list[str]:
    """The path to each node in the picture's terms, which leave new values to the footnotes."""
    wanted = dict.fromkeys(map(int, nodes), "")
    for node, path in paths(tree, shown_conditions):
        if node in wanted:
            wanted[node] = _rule_text(
                [replace(each, share=0.0) if each.share else each for each in path]
            )
    return list(wanted.values())


def _rule_text(path: list[Condition]) -> str:
    """Brackets keep an "or" to its own column, and a spreadsheet from running "-2 < x ≤ 3"."""
    texts = []
    for each in path:
        has_or = not each.only_missing and (
            each.missing or (not _is_denial(each) and len(each.passing) + bool(each.n_unnamed) > 1)
        )
        opens_with_minus = each.is_interval and each.low < 0 and each.feature.kind == "number"
        text = condition_text(each)
        texts.append(f"({text})" if opens_with_minus or (has_or and len(path) > 1) else text)
    return f" {tr('and')} ".join(texts) or tr("all rows")


def _is_denial(condition: Condition) -> bool:
    # A third truth value will never come, so "not False" is plainly "True".
    is_flag = [type(value) for value in condition.feature.values[:3]] == [bool, bool]
    return condition.rest and not (is_flag and condition.passing)


def _any_of(condition: Condition, most: int | None, in_full: bool = True) -> str:
    values, more = _values(condition, in_full), condition.n_unnamed
    if not values:
        return tr("one of {values}", values=counted(more, "rare value", "rare values"))
    if most is not None and len(values) > most + (not more):
        values, more = values[:most], more + len(values) - most
    return series([*values, more_text(more)] if more else values, "or")


def _values(condition: Condition, in_full: bool = True) -> list[str]:
    """Quotes keep a value from being read as two, as one of our own words, or as a comparison."""
    several = len(condition.codes) > 1 or condition.missing
    return [
        f'"{value}"'
        if value in (tr("missing"), tr("other"))
        or (in_full and value[0] in "<>=≤≥")
        or (several and (", " in value or f" {tr('or')} " in value))
        else value
        for value in (literal(condition.feature.values[code]) for code in condition.passing)
    ]


def _bound(condition: Condition) -> str:
    if condition.feature.binary and (math.isfinite(condition.low) or math.isfinite(condition.high)):
        return "= 0" if math.isfinite(condition.high) else "= 1"
    if math.isfinite(condition.high):
        return f"≤ {quantity(condition.feature, condition.high)}"
    return f"> {quantity(condition.feature, condition.low)}" if math.isfinite(condition.low) else ""


def _with_missing(known: str, condition: Condition) -> str:
    if condition.missing:
        return series([known, tr("missing")], "or")
    return f"{known} ({share_of_missing(condition.share)})" if condition.share else known


def share_of_missing(share: float) -> str:
    return tr("+ {share} of missing", share=percent(share))


def shown_conditions(tree: Tree, node: int) -> list[Condition]:
    """The branches as pictures and text label them: in terms of what training saw.

    `footnotes` covers the rest, which are new values and missing values in a column that had none.
    """
    split, feature = tree.splits[node], tree.feature(node)
    conditions = branch_conditions(tree, node)
    if feature.is_category and tree.new_values == NewValues.HEAVIER:
        conditions = _as_seen(tree, node, conditions)
    elif feature.is_category and split["other"] >= 0:
        other = conditions[split["other"]]
        # One value is plainer by its name. Any more, and the branch is "other".
        if len(feature.values) - len(other.codes) == 1:
            conditions[split["other"]] = replace(other, codes=frozenset(other.passing), rest=False)
    if not feature.has_missing:
        return [replace(each, missing=False) if each.missing else each for each in conditions]
    if split["missing"] == SHARED:
        shares = tree.fractions[tree.children(node)].tolist()
        return [replace(each, share=share) for each, share in zip(conditions, shares, strict=True)]
    return conditions


def _as_seen(tree: Tree, node: int, conditions: list[Condition]) -> list[Condition]:
    """The values that reached the node, the commonest first. A scale keeps its own order."""
    split, feature, routes = tree.splits[node], tree.feature(node), tree.routes_of(node)
    reaching = Condition(feature, missing=True, rest=True)
    for step in tree.path(node)[1:]:
        parent = tree.parents[step]
        if tree.splits["feature"][parent] == split["feature"]:
            reaching &= branch_conditions(tree, parent)[tree.children(parent).index(step)]
    found, routes = [], routes[np.argsort(-routes["size"], kind="stable")]
    for branch, condition in enumerate(conditions):
        own = routes["value"][routes["branch"] == branch].tolist()
        order = tuple(code for code in own if (code in reaching.codes) != reaching.rest)
        n_thin = int(tree.notes["n_thin"][node]) * (branch == split["other"])
        missing = condition.missing and reaching.missing
        found.append(
            Condition(feature, missing, codes=frozenset(order), order=order, n_unnamed=n_thin)
        )
    return found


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
            return tr("all rows")
        condition = self[node]
        if condition.rest:
            return f"{literal(condition.feature.name)} = {branch_label(condition)}"
        return condition_text(condition, most)
