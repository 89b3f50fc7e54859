"""What a drawn tree says about its splits, in the picture and in the report."""

from collections.abc import Iterable

from id3tree.records import RAISED, TIE
from id3tree.tree import Tree
from id3tree.views.conditions import Condition
from id3tree.views.words import bits, literal, merit_name, shortened


def branch_answer(condition: Condition, most: int) -> str:
    """The answer on a branch, naming as many values as fit in about `most` characters."""
    for n_values in (12, 8, 5, 3, 2, 1):
        if len(answer := condition.bare().answer(n_values)) <= most:
            break
    return shortened(answer, most + most // 2)


def score_lines(tree: Tree, node: int) -> list[str]:
    """The figures of the chosen column, and then the same figures for its closest rival."""
    note, merit = tree.notes[node], merit_name(tree.settings)
    own, rivals = f"gain {bits(note['gain'])}", bits(note["rival_gain"])
    if note["outcome"] == RAISED:
        return [own, "raised by pruning"]
    if merit != "gain":
        own += f", {merit} {bits(note['merit'])}"
        rivals += f", {bits(note['rival_merit'])}"
    if note["rival"] < 0:
        return [own]
    if note["rank"] > 0:
        standing = "passed over"
    else:
        standing = "tied" if abs(note["merit"] - note["rival_merit"]) <= TIE else "runner-up"
    name = shortened(literal(tree.schema.features[note["rival"]].name), 20)
    return [own, f"{standing}: {name} {rivals}"]


def score_key(tree: Tree, nodes: Iterable[int]) -> list[str]:
    """How to read the `score_lines` of these nodes."""
    notes, merit = tree.notes[list(nodes)], merit_name(tree.settings)
    key = ["Gain is in bits."] if len(notes) else []
    if key and merit != "gain":
        charge = ", which is gain less a charge for the splits tried" if merit == "net gain" else ""
        key.append(f"Columns are ranked by {merit}{charge}.")
    if (notes["rank"] > 0).any():
        key.append("A column that is “passed over” ranks first, but leads to a worse subtree.")
    return key
