"""Writes the user's decisions in a tree as an outline, which read_outline.py reads back."""

import math
import re
from collections.abc import Iterator

from id3tree.engine.records import GIVEN_LEAF
from id3tree.text.read_outline import ROOT, THE_REST
from id3tree.text.words import class_name, literal, quantity
from id3tree.tree.structure import Tree
from id3tree.utils.language import speaking

_OWN_WORDS = re.compile(f"missing|{THE_REST.pattern}", re.IGNORECASE)
_PLAIN = re.compile(r"(?!all rows|.* (or|is) )\w([\w .+/-]*\w)?")


# A saved model holds it, so it is in English whoever made the tree.
@speaking("en")
def outline_of(tree: Tree) -> str | None:
    """The given splits and leaves, and the splits that lead to them. None if there are none."""
    if not tree.is_fixed[0]:
        return None
    lines, branches = [], {0: ROOT}
    for node in tree.walk():
        if node not in branches:
            continue
        is_closed = tree.notes["outcome"][node] == GIVEN_LEAF
        answer = f": {class_name(tree, tree.answers[node])}" * bool(is_closed)
        lines.append("    " * (tree.depths[node] - 1) + branches[node] + answer)
        if tree.is_fixed[node] and not tree.is_leaf[node]:
            branches.update(_branches(tree, node))
    # Only under the root's line are "other" and "missing" sure not to be values.
    values = (value for place in tree.tested for value in tree.schema.features[place].values)
    needs_root = len(lines) == 1 or any(_OWN_WORDS.fullmatch(literal(each)) for each in values)
    return "\n".join(lines[not needs_root :])


def _branches(tree: Tree, node: int) -> Iterator[tuple[int, str]]:
    split, feature, routes = tree.splits[node], tree.feature(node), tree.routes_of(node)
    name = literal(feature.name)
    name = name if _PLAIN.fullmatch(name) else f'"{name}"'
    for branch, child in enumerate(tree.children(node)):
        missing = ["missing"] * bool(feature.has_missing and split["missing"] == branch)
        if feature.is_category:
            values = [
                literal(feature.values[v]) for v in routes["value"][routes["branch"] == branch]
            ]
            words = [
                each if _PLAIN.fullmatch(each) and not _OWN_WORDS.fullmatch(each) else f'"{each}"'
                for each in values
            ]
            has_rest = split["other"] == branch and (tree.notes["n_thin"][node] or not words)
            words += ["other"] * bool(has_rest and (words or tree.is_other(child) or not missing))
            if tree.sizes[child]:
                yield child, f"{name} = {' or '.join(words + missing)}"
        elif math.isinf(split["threshold"]):
            yield child, f"{name} is {('not missing', 'missing')[branch]}"
        else:
            bound = f"{name} {('<=', '>')[branch]} {quantity(feature, split['threshold'])}"
            yield child, " or ".join([bound, *missing])
