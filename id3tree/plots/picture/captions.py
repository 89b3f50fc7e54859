"""What a drawn tree says about its splits, in the picture and in the report."""

from collections.abc import Iterable
from dataclasses import replace

from id3tree.engine.records import RAISED, TIE
from id3tree.engine.state import Criterion
from id3tree.text.branches import branch_label
from id3tree.text.words import bits, literal, score_name, shortened
from id3tree.tree.conditions import Condition
from id3tree.tree.structure import Tree


def branch_answer(condition: Condition, most: int) -> str:
    """The answer on a branch, naming as many values as fit in about `most` characters."""
    for n_values in (12, 8, 5, 3, 2, 1):
        if len(answer := branch_label(replace(condition, share=0.0), n_values)) <= most:
            break
    return shortened(answer, most + most // 2)


def score_lines(tree: Tree, node: int) -> list[str]:
    """The figures of the chosen column, and then the same figures for its closest rival."""
    note, criterion = tree.notes[node], tree.origin.criterion
    own, rivals = f"gain {bits(note['gain'])}", bits(note["rival_gain"])
    if note["outcome"] == RAISED:
        return [own, "raised by pruning"]
    if criterion != Criterion():
        own += f", {score_name(criterion)} {bits(note['score'])}"
        rivals += f", {bits(note['rival_score'])}"
    if note["rival"] < 0:
        return [own]
    if note["rank"] > 0:
        standing = "passed over"
    else:
        standing = "tied" if abs(note["score"] - note["rival_score"]) <= TIE else "runner-up"
    name = shortened(literal(tree.schema.features[note["rival"]].name), 20)
    return [own, f"{standing}: {name} {rivals}"]


def score_key(tree: Tree, nodes: Iterable[int]) -> list[str]:
    """How to read the `score_lines` of these nodes."""
    notes, criterion = tree.notes[list(nodes)], tree.origin.criterion
    key = ["Gain is in bits."] if len(notes) else []
    if key and not criterion.by_gain:
        key.append(f"Columns are ranked by {score_name(criterion)}.")
    elif key and criterion.penalised:
        key.append(
            "Columns are ranked by net gain, which is gain less a penalty for the splits tried."
        )
    if (notes["rank"] > 0).any():
        key.append("A column that is “passed over” ranks first, but leads to a worse subtree.")
    return key
