"""What a drawn tree says about its splits, in the picture and in the report."""

from collections.abc import Iterable
from dataclasses import replace

from id3tree.engine.records import CHOSEN, GIVEN, RAISED, TIE
from id3tree.plots.picture.names import short_column, with_short_values
from id3tree.text.branches import branch_label
from id3tree.text.words import bits, given_remark, score_name
from id3tree.tree.conditions import Condition
from id3tree.tree.structure import Tree
from id3tree.utils.language import tr


def branch_answer(condition: Condition, most: int) -> str:
    """The answer on a branch, naming as many values as fit in about `most` characters."""
    condition = replace(condition, share=0.0)
    for n_values in (12, 8, 5, 3, 2, 1):
        if len(answer := branch_label(condition, n_values)) <= most:
            return answer
    # The values are shortened and not the label, whose "or 3 more" and "or missing" must stay.
    longest = most + most // 2
    for room in (longest, most, most // 2):
        if len(answer) > longest and condition.feature.is_category:
            feature = with_short_values(condition.feature, room)
            answer = branch_label(replace(condition, feature=feature), 1)
    return answer


def score_lines(tree: Tree, node: int) -> list[str]:
    """The figures of the chosen column, and then the same figures for its closest rival."""
    note, criterion = tree.notes[node], tree.origin.criterion
    own, rivals = f"{tr('gain')} {bits(note['gain'])}", bits(note["rival_gain"])
    if note["outcome"] == RAISED:
        return [own, tr("raised by pruning")]
    if note["outcome"] == GIVEN:
        return [own, given_remark(tree, node, 20)]
    if not criterion.by_gain or _penalty_decided(tree, node):
        own += f", {score_name(criterion)} {bits(note['score'])}"
        rivals += f", {bits(note['rival_score'])}"
    if note["rival"] < 0:
        return [own]
    name = short_column(tree, note["rival"], 20)
    if note["rank"] > 0:
        # It may rank first by net gain alone, and then its lower gain would only puzzle.
        is_behind = criterion.by_gain and note["rival_gain"] < note["gain"] - TIE
        return [own, f"{tr('passed over')}: {name}" + f" {rivals}" * (not is_behind)]
    standing = tr("tied") if abs(note["score"] - note["rival_score"]) <= TIE else tr("runner-up")
    return [own, f"{standing}: {name} {rivals}"]


def score_key(tree: Tree, nodes: Iterable[int]) -> list[str]:
    """How to read the `score_lines` of these nodes."""
    nodes = list(nodes)
    notes, criterion = tree.notes[nodes], tree.origin.criterion
    key = [tr("Gain is in bits.")] if len(notes) else []
    if key and not criterion.by_gain:
        key.append(tr("Columns are ranked by {measure}.", measure=score_name(criterion)))
    elif any(_penalty_decided(tree, node) for node in nodes):
        key.append(
            tr(
                "Net gain is gain less a penalty for the splits tried, and is given where it "
                "changed the choice."
            )
        )
    if (notes["rank"] > 0).any():
        key.append(tr("A column that is “passed over” ranks first, but leads to a worse subtree."))
    return key


def _penalty_decided(tree: Tree, node: int) -> bool:
    """Whether the chosen column beat its runner-up only because of their penalties."""
    note = tree.notes[node]
    is_ranked_first = note["outcome"] == CHOSEN and note["rank"] == 0
    if not (tree.origin.criterion.penalised and is_ranked_first) or note["rival"] < 0:
        return False
    lead, net_lead = note["gain"] - note["rival_gain"], note["score"] - note["rival_score"]
    return bool(lead <= TIE and net_lead - lead > TIE)
