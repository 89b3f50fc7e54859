"""The sentences that say why a split won, why a node is a leaf, and what pruning did."""

from collections.abc import Iterator

from id3tree import records
from id3tree.learning.candidates import Candidates
from id3tree.tree import Sizing
from id3tree.views.words import class_name, count, counted, merit_name, number, series, tied_classes
from id3tree.views.working import Working


def why_chosen(work: Working, found: Candidates, ranking: list[int], node: int) -> Iterator[str]:
    tree, scores, tie = work.tree, found.scores, found.job.rules.tie
    chosen, merit = int(tree.splits["feature"][node]), merit_name(tree.settings)
    name, score = work.name(chosen), scores["merit"][chosen]
    chosen_with = f"{name} is chosen, with a {merit} of {work.figure(score)}"
    rivals = [f for f in ranking if f != chosen and scores["eligible"][f]]
    tied = [f for f in rivals if abs(scores["merit"][f] - score) <= tie]
    if tree.notes["rank"][node] > 0:
        yield f"{chosen_with}, {_why_passed_over(work, found, node)}"
        return
    if tied:
        names = series([name, *map(work.name, tied)], most=8)
        yield f"{names} tie, with a {merit} of {work.figure(score)}."
        yield f"{name} is chosen because it comes first in the table."
    elif rivals:
        second = scores["merit"][rivals[0]]
        lead = f"{work.figure(score - second)} more than {work.name(rivals[0])}"
        yield f"{name} is chosen. Its {merit}, {work.figure(score)}, is the highest:"
        yield f"{lead}, with {work.figure(second)}."
    else:
        yield f"{chosen_with}. No other column qualifies."

    gains = scores["gain"]
    top = max(ranking, key=lambda feature: gains[feature])
    if gains[top] > gains[chosen] + tie:
        figures = f"{work.figure(gains[top])} against {work.figure(gains[chosen])}"
        handicap = _handicap(work, found, top, chosen)
        yield f"By gain alone {work.name(top)} would win ({figures}), but {handicap}."
    if gains[chosen] == 0 and tree.settings.learner == "id3":
        yield "It gains nothing by itself, but the splits below it do, as in XOR."


def _why_passed_over(work: Working, found: Candidates, node: int) -> str:
    """The compact learner's search preferred a column that did not score highest."""
    tree, note = work.tree, work.tree.notes[node]
    name, leader = work.name(tree.splits["feature"][node]), work.name(note["rival"])
    leaves = counted(tree.leaves_below[node], "leaf", "leaves")
    return (
        f"though {leader} has {work.figure(found.scores['merit'][note['rival']])} and comes first. "
        "Gain looks one step ahead, so the learner grew subtrees under each of the leading "
        f"columns. With at most {leaves}, the best under {name} has "
        f"{_loss(work, note['loss_after'])} on these rows, and that under {leader} has "
        f"{_loss(work, note['loss_before'])}."
    )


def _handicap(work: Working, found: Candidates, loser: int, winner: int) -> str:
    lost, won = found.scores[loser], found.scores[winner]
    if work.gini:
        return "this tree goes by Gini"
    if (
        work.tree.settings.criterion == "gain"
        or lost["gain"] - lost["charge"] <= won["gain"] - won["charge"]
    ):
        return "it pays a higher charge"
    figures = f"{work.figure(lost['split_info'])} against {work.figure(won['split_info'])}"
    return (
        "it divides the rows more finely, and the ratio divides by that split information "
        f"({figures})"
    )


def outcome(work: Working, node: int) -> Iterator[str]:
    """What became of the node in the end."""
    tree = work.tree
    note = tree.notes[node]
    if not tree.is_leaf[node]:
        children = tree.children(node)
        if note["outcome"] == records.RAISED:
            yield from _raised(work, node)
        yield f"Its branches lead to nodes {series([str(child) for child in children], most=8)}."
        if node == 0 and tree.sizing:
            yield from _sizing(work, tree.sizing)
        return
    yield _why_leaf(work, node)
    if node == 0 and tree.sizing:
        yield from _sizing(work, tree.sizing)
    answer, tie = class_name(tree, tree.answers[node]), tied_classes(tree, tree.shares[node])
    yield f"It answers {answer}: {tie}." if tie else f"It answers {answer}."


def _why_leaf(work: Working, node: int) -> str:
    tree, note = work.tree, work.tree.notes[node]
    settings = tree.settings
    before, after = work.figure(note["loss_before"]), work.figure(note["loss_after"])
    removed = ""
    if note["removed"] >= 0:
        leaves = counted(note["removed_leaves"], "leaf", "leaves")
        removed = f"A subtree on {work.name(note['removed'])}, with {leaves}, was removed here."
    match note["outcome"]:
        case records.OTHER:
            return (
                "This branch takes the values that have none of their own, and repeats the "
                f"answer of node {tree.parents[node]}."
            )
        case records.PURE:
            return "This is a leaf, because its rows are all of one class."
        case records.TOO_DEEP:
            return f"This is a leaf, because it is at max_depth, {settings.max_depth}."
        case records.TOO_FEW:
            return (
                "This is a leaf, because it has too few rows for two branches of the minimum size."
            )
        case records.NO_TEST:
            return "This is a leaf, because no column can split its rows."
        case records.LOW_GAIN if settings.learner == "id3":
            return f"This is a leaf, because no column gains min_gain, {number(settings.min_gain)}."
        case records.LOW_GAIN:
            return "This is a leaf, because no column qualifies with a gain above its charge."
        case records.OVER_BUDGET if settings.learner == "compact":
            return "This is a leaf, because the tree may have no more leaves."
        case records.OVER_BUDGET:
            return (
                f"This is a leaf, because max_leaf_nodes is {settings.max_leaf_nodes}. Splits are "
                f"made in order of {merit_name(settings)} times rows, and by this one's turn there "
                "was no room for its branches."
            )
        case records.NO_GAIN_BELOW:
            return f"{removed} None of its splits gained anything, so this is a leaf."
        case records.COLLAPSED:
            return (
                f"{removed} It made {before} training errors, which is no fewer than this leaf's "
                f"{after}."
            )
        case records.PRUNED:
            rows, wrong = counted(tree.sizes[node] / tree.unit, "row"), count(tree.errors[node])
            return (
                f"{removed} At confidence {number(settings.confidence)}, C4.5 expects {after} "
                f"errors from a leaf of {rows} with {wrong} wrong, and {before} from that "
                "subtree's leaves together. The leaf wins unless it is worse by over 0.1."
            )
        case records.HELD_OUT:
            errors = counted(note["loss_before"], "error")
            return (
                f"{removed} On the held-out rows it made {errors}, and this leaf makes "
                f"{count(note['loss_after'])}."
            )
        case _:
            return _why_sized(work, node, removed)


def _why_sized(work: Working, node: int, removed: str) -> str:
    note, sizing = work.tree.notes[node], work.tree.sizing
    saved = note["loss_after"] - note["loss_before"]
    each, price = saved / max(note["removed_leaves"] - 1, 1), sizing.price if sizing else 0.0
    figures = (
        f"{removed} It had {_loss(work, note['loss_before'])}, and this leaf has "
        f"{_loss(work, note['loss_after'])}."
    )
    if saved <= 0:
        return f"{figures} So it saved nothing."
    if each <= price + 1e-9:
        return (
            f"{figures} That saves {work.figure(each)} for each added leaf, and a leaf's price is "
            f"{work.figure(price)}."
        )
    return f"{figures} The leaves that the tree may have save more elsewhere."


def _raised(work: Working, node: int) -> Iterator[str]:
    note = work.tree.notes[node]
    if note["removed"] >= 0:
        before, after = work.figure(note["loss_before"]), work.figure(note["loss_after"])
        yield f"Growth chose {work.name(note['removed'])} here."
        yield (
            f"Pruning raised its heaviest branch into its place, as C4.5 expects {after} errors "
            f"from that branch on all these rows, and {before} from the subtree as it was."
        )
    else:
        yield "This test was chosen on fewer rows."
        yield "Pruning then raised the subtree that it belongs to, which brought it the rest."
    yield "So it need not lead the ranking."


def _sizing(work: Working, sizing: Sizing) -> Iterator[str]:
    if sizing.rare_class:
        yield (
            "A class is so rare that the most accurate tree is a bare leaf, so the size was "
            "chosen by log loss."
        )
    yield f"A leaf is kept only if it saves more than its price, {_loss(work, sizing.price)}."
    chosen, bare, least = (
        f"{loss:.1%} errors" if sizing.objective == "accuracy" else f"{loss:.3f} bits a row"
        for loss in (sizing.held_out, sizing.held_out_bare, sizing.held_out_least)
    )
    if work.tree.sizes[0] > work.tree.unit:
        yield (
            "The price was chosen to balance fit against size. In cross-validation it gave "
            f"{chosen}; a bare leaf gave {bare}, and no price gave under {least}."
        )


def _loss(work: Working, loss: float) -> str:
    sizing = work.tree.sizing
    if sizing and sizing.objective == "log_loss":
        return f"{count(loss)} bits of log loss"
    return counted(loss, "expected error")
