"""A slow and obvious ID3, written from the definitions, for the engine to be checked against."""

import math
from collections import Counter
from itertools import combinations, pairwise

import pandas as pd

TIE = 1e-10


def learn(X, y, weights, **options):
    """A tree of nested dicts. Each example is (row, label, weight), with None for a gap."""
    rows = X.astype(object).where(X.notna(), None).to_dict("records")
    learner = Learner({name: pd.api.types.is_numeric_dtype(X[name]) for name in X}, **options)
    return learner.grow(list(zip(rows, y, weights, strict=True)))


class Learner:
    def __init__(
        self,
        is_number,
        criterion="gain",
        splits="multiway",
        missing="branch",
        max_depth=None,
        max_leaf_nodes=None,
        min_samples_leaf=None,
        min_gain=0,
        class_weight=None,
    ):
        self.is_number, self.criterion, self.fractional = is_number, criterion, missing != "branch"
        self.max_depth = math.inf if max_depth is None else max_depth
        self.max_leaves = max_leaf_nodes or math.inf
        self.is_binary = splits == "binary"
        self.pools = min_samples_leaf is not None and not self.is_binary
        self.least = (min_samples_leaf or int(self.fractional)) - 1e-9
        self.min_gain, self.class_weight = min_gain, class_weight or {}

    def grow(self, examples):
        root = self.node(examples, 0)
        waiting, n_leaves = [root], 1
        while waiting := [node for node in waiting if node["split"]]:
            node = first_best(waiting, lambda n: n["split"]["merit"] * self.mass(n["examples"]))
            waiting = [other for other in waiting if other is not node]
            groups, shared = node["split"]["groups"], node["split"]["shared"]
            if n_leaves + len(groups) - 1 > self.max_leaves:
                continue
            n_leaves += len(groups) - 1
            known = sum(map(size, groups))
            for group in groups:
                parts = [(row, label, w * size(group) / known) for row, label, w in shared]
                node["children"].append(self.node(group + parts, node["depth"] + 1))
            if node["split"]["pooled"]:
                node["children"][-1]["split"] = None
            waiting += node["children"]
        drop_futile(root)
        return root

    def node(self, examples, depth):
        split = None
        if len({label for _, label, _ in examples}) > 1 and depth < self.max_depth:
            splits = [self.best_split(examples, name) for name in self.is_number]
            splits = [s for s in splits if s and s["gain"] >= self.min_gain - TIE]
            split = first_best(splits, lambda s: s["merit"])
        return {"examples": examples, "depth": depth, "split": split, "children": []}

    def best_split(self, examples, name):
        known = [e for e in examples if e[0][name] is not None]
        gaps = [e for e in examples if e[0][name] is None]
        shared, placed = (gaps, []) if self.fractional else ([], gaps)
        values = sorted({row[name] for row, _, _ in known})
        options = []
        if self.is_number[name]:
            for low, high in pairwise(values):
                left = [e for e in known if e[0][name] <= low]
                right = [e for e in known if e[0][name] > low]
                options.append(([left + placed, right], (low + high) / 2, False))
                options.append(([left, right + placed], (low + high) / 2, False))
            options.append(([known, placed], None, False))
        elif self.is_binary:
            groups = [[e for e in known if e[0][name] == value] for value in values] + [placed]
            groups = [group for group in groups if group]
            for n in range(1, len(groups)):
                for some in combinations(range(1, len(groups)), n):
                    sides = [
                        [e for i, g in enumerate(groups) if (i in some) == s for e in g]
                        for s in (0, 1)
                    ]
                    options.append((sides, None, False))
        else:
            groups = [[e for e in known if e[0][name] == value] for value in values] + [placed]
            rare = [e for group in groups if self.pools and size(group) < self.least for e in group]
            own = [g for g in groups if g and not (self.pools and size(g) < self.least)]
            options.append(([*own, rare] if rare else own, None, bool(rare)))
        splits = [
            self.scored(groups, shared) | {"name": name, "threshold": threshold, "pooled": pooled}
            for groups, threshold, pooled in options
            if sum(bool(group) and size(group) >= self.least for group in groups) >= 2
        ]
        is_stuck = self.criterion == "error" and all(s["merit"] < TIE for s in splits)
        if is_stuck and self.is_number[name]:
            return first_best(splits, lambda s: -off_centre(known, name, s["threshold"]))
        return first_best(
            splits, lambda s: s["merit" if self.criterion in ("gini", "error") else "gain"]
        )

    def scored(self, groups, shared):
        known = [e for group in groups for e in group]

        def drop(impurity):
            after = sum(self.mass(g) * impurity(self.masses(g)) for g in groups)
            before = self.mass(known) * impurity(self.masses(known))
            return (before - after) / self.mass(known + shared)

        gain = drop(entropy)
        merit = {
            "gain": gain,
            "gain_ratio": gain / entropy([self.mass(group) for group in [*groups, shared]]),
            "gini": drop(gini),
            "error": drop(lambda masses: 1 - max(masses) / sum(masses)),
        }[self.criterion]
        return {"groups": groups, "shared": shared, "gain": gain, "merit": merit}

    def masses(self, examples):
        return [w * self.class_weight.get(label, 1) for label, w in counts(examples).items()]

    def mass(self, examples):
        return sum(self.masses(examples))


def drop_futile(node):
    """Remove the subtrees that gain nothing. Returns whether this one gains anything."""
    below = [drop_futile(child) for child in node["children"]]
    if node["children"] and not any(below) and node["split"]["gain"] < 1e-12:
        node["children"] = []
    return bool(node["children"])


def off_centre(examples, name, threshold):
    below = [e for e in examples if threshold is None or e[0][name] <= threshold]
    return abs(size(below) - size(examples) / 2)


def first_best(items, key):
    best = None
    for item in items:
        if best is None or key(item) > key(best) + TIE:
            best = item
    return best


def counts(examples):
    totals = Counter()
    for _, label, weight in examples:
        totals[label] += weight
    return totals


def size(examples):
    return sum(weight for _, _, weight in examples)


def entropy(masses):
    return -sum(m / sum(masses) * math.log2(m / sum(masses)) for m in masses if m)


def gini(masses):
    return 1 - sum((m / sum(masses)) ** 2 for m in masses)
