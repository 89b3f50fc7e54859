"""The sentences that say why a split won, why a node is a leaf, and what pruning did."""

from collections.abc import Iterator

from id3tree.engine import records
from id3tree.engine.constraints import net_gain
from id3tree.explain.working import Working
from id3tree.learners.candidates import Candidates
from id3tree.text.words import class_name, count, counted, number, score_name, series, tied_classes
from id3tree.tree.origin import Sizing

_PER_ROW = {
    "accuracy": "{:.1%} errors",
    "cost": "a cost of {:.3f} a row",
    "log_loss": "{:.3f} bits a row",
}
_PLAIN_REASONS = {
    records.PURE: "This is a leaf, because its rows are all of one class.",
    records.TOO_FEW: (
        "This is a leaf, because it has too few rows for two branches of the minimum size."
    ),
    records.NO_TEST: "This is a leaf, because no column can split its rows.",
    records.GIVEN_LEAF: "This is a leaf, because the user made it one.",
    records.LEAF_LIMIT: "This is a leaf, because the tree may have no more leaves.",
}


def why_chosen(work: Working, found: Candidates, ranking: list[int], node: int) -> Iterator[str]:
    tree, scores, gains, tie = (
        work.tree,
        found.splits["score"],
        found.splits["gain"],
        found.splitter.tie,
    )
    chosen, measure = int(tree.splits["feature"][node]), score_name(work.criterion)
    name, score = work.name(chosen), work.figure(scores[chosen])
    rivals = [f for f in ranking if f != chosen and found.splits["eligible"][f]]
    ruled_out = [f for f in ranking if scores[f] > scores[chosen] + tie and why_out(found, f)]
    if tree.notes["rank"][node] > 0:
        yield from _why_passed_over(work, found, node)
        return
    if tied := [f for f in rivals if abs(scores[f] - scores[chosen]) <= tie]:
        yield f"{series([name, *map(work.name, tied)], most=8)} tie, with a {measure} of {score}."
        yield f"{name} is chosen because it comes first in the table."
    elif rivals:
        lead, second = (
            work.figure(scores[chosen] - scores[rivals[0]]),
            work.figure(scores[rivals[0]]),
        )
        ahead = f"{lead} more than {work.name(rivals[0])}, with {second}"
        yield (
            f"{name} is chosen. Its {measure}, {score}, is the highest of those that qualify: "
            f"{ahead}."
            if ruled_out
            else f"{name} is chosen. Its {measure}, {score}, is the highest: {ahead}."
        )
    else:
        yield f"{name} is chosen, with a {measure} of {score}. No other column qualifies."

    for feature in ruled_out[:3]:
        figure, gain = work.figure(scores[feature]), work.figure(net_gain(found.splits[feature]))
        yield (
            f"{work.name(feature)} has a higher {measure}, {figure}, but is out, as its gain of "
            f"{gain} is below the least that qualifies."
        )
    top = max(ranking, key=lambda feature: gains[feature])
    if gains[top] > gains[chosen] + tie:
        yield _why_gain_lost(work, found, top, chosen)
    if gains[chosen] == 0:
        yield "It gains nothing by itself, but the splits below it do, as in XOR."


def why_out(found: Candidates, feature: int) -> str:
    """Why a column that can split a node may not be chosen there, or nothing if it may."""
    split = found.splits[feature]
    if split["eligible"]:
        return ""
    if net_gain(split) <= found.splitter.tie:
        return "out: no net gain" if split["penalty"] else "out: no gain"
    return (
        "out: gain below average"
        if found.splitter.constraints.above_average
        else "out: below min_gain"
    )


def _why_passed_over(work: Working, found: Candidates, node: int) -> Iterator[str]:
    """A search preferred a column that did not score highest."""
    tree, note = work.tree, work.tree.notes[node]
    columns = [tree.splits["feature"][node], note["rival"]]
    name, leader = map(work.name, columns)
    own, best = map(work.figure, found.splits["score"][columns])
    yield (
        f"{name} is chosen, with a {score_name(work.criterion)} of {own}, though {leader} has "
        f"{best} and comes first."
    )
    yield (
        "Gain looks one step ahead, so the learner grew subtrees under each of the leading columns."
    )
    yield (
        f"With at most {counted(tree.leaves_below[node], 'leaf', 'leaves')}, the best under {name} "
        f"has {_loss(work, note['loss_after'])} on these rows, and that under {leader} has "
        f"{_loss(work, note['loss_before'])}."
    )


def _why_gain_lost(work: Working, found: Candidates, loser: int, winner: int) -> str:
    lost, won, name = found.splits[loser], found.splits[winner], work.name(loser)
    gains = f"{work.figure(lost['gain'])} against {work.figure(won['gain'])}"
    if work.gini:
        return f"By gain alone {name} would win ({gains}), but this tree goes by Gini."
    if work.criterion.by_gain or net_gain(lost) <= net_gain(won):
        return f"By gain alone {name} would win ({gains}), but it has a higher penalty."
    return (
        f"By gain alone {name} would win ({gains}), but it divides the rows more finely, and the "
        f"ratio divides by that split information ({work.figure(lost['split_info'])} against "
        f"{work.figure(won['split_info'])})."
    )


def outcome(work: Working, node: int) -> Iterator[str]:
    """What became of the node in the end."""
    tree = work.tree
    if tree.is_leaf[node]:
        yield from _why_leaf(work, node)
    else:
        if tree.notes["outcome"][node] == records.RAISED:
            yield from _why_raised(work, node)
        elif tree.notes["outcome"][node] == records.GIVEN:
            yield from _beside_the_learners(work, node)
        yield f"Its branches lead to nodes {series([*map(str, tree.children(node))], most=8)}."
    if node == 0 and tree.origin.sizing:
        yield from _sizing(work, tree.origin.sizing)
    if tree.is_leaf[node]:
        answer, tied = (
            class_name(tree, tree.answers[node]),
            tied_classes(tree, tree.probabilities[node]),
        )
        yield (
            f"It answers {answer}: {tied} tie, and the first class is taken."
            if tied
            else f"It answers {answer}."
        )


def _why_leaf(work: Working, node: int) -> Iterator[str]:
    tree, note, learner = work.tree, work.tree.notes[node], work.tree.origin.options
    before, after = work.figure(note["loss_before"]), work.figure(note["loss_after"])
    if note["removed"] >= 0:
        leaves = counted(note["removed_leaves"], "leaf", "leaves")
        yield f"A subtree on {work.name(note['removed'])}, with {leaves}, was removed here."
    match note["outcome"]:
        case records.OTHER:
            yield (
                "This branch takes the values that have none of their own, and repeats the "
                f"answer of node {tree.parents[node]}."
            )
        case records.TOO_DEEP:
            yield f"This is a leaf, because it is at max_depth, {learner['max_depth']}."
        case records.LOW_GAIN if work.criterion.penalised:
            yield "This is a leaf, because no column qualifies with a gain above its penalty."
        case records.LOW_GAIN:
            yield (
                f"This is a leaf, because no column gains min_gain, {number(learner['min_gain'])}."
            )
        case records.OVER_BUDGET:
            yield (
                f"This is a leaf, because max_leaf_nodes is {learner['max_leaf_nodes']}. Splits "
                f"are made in order of {score_name(work.criterion)} times rows, and by this one's "
                "turn there was no room for its branches."
            )
        case records.NO_GAIN_BELOW:
            yield "None of its splits gained anything, so this is a leaf."
        case records.COLLAPSED | records.PRUNED | records.HELD_OUT if (
            tree.decision.costs is not None
        ):
            yield f"Pruning put its cost at {before}, and this leaf's at {after}."
        case records.COLLAPSED:
            yield f"It made {before} training errors, which is no fewer than this leaf's {after}."
        case records.PRUNED:
            rows, wrong = (
                counted(tree.sizes[node] / tree.decision.unit, "row"),
                count(tree.losses[node]),
            )
            yield (
                f"At confidence {number(learner['confidence'])}, C4.5 expects {after} errors from "
                f"a leaf of {rows} with {wrong} wrong, and {before} from that subtree's leaves "
                "together. The leaf wins unless it is worse by over 0.1."
            )
        case records.HELD_OUT:
            errors, own = counted(note["loss_before"], "error"), count(note["loss_after"])
            yield f"On the held-out rows it made {errors}, and this leaf makes {own}."
        case records.SIZED:
            yield from _why_sized(work, node)
        case reason:
            yield _PLAIN_REASONS[reason]


def _why_sized(work: Working, node: int) -> Iterator[str]:
    note, sizing = work.tree.notes[node], work.tree.origin.sizing
    before, after, alpha = note["loss_before"], note["loss_after"], sizing.alpha if sizing else 0.0
    each = (after - before) / max(note["removed_leaves"] - 1, 1)
    yield f"It had {_loss(work, before)}, and this leaf has {_loss(work, after)}."
    if each <= 0:
        yield "So it saved nothing."
    elif each <= alpha + 1e-9:
        saved, needed = work.figure(each), work.figure(alpha)
        yield f"That saves {saved} for each added leaf, and a leaf must save {needed}."
    else:
        yield "The leaves that the tree may have save more elsewhere."


def _beside_the_learners(work: Working, node: int) -> Iterator[str]:
    note, chosen = work.tree.notes[node], work.tree.splits["feature"][node]
    gain = work.figure(note["gain"])
    yield f"The user chose this split on {work.name(chosen)}, which gains {gain}."
    if note["rival"] < 0:
        yield "The learner would make no split here."
        return
    loss, best = note["rival_gain"] - note["gain"], work.figure(note["rival_gain"])
    if note["rival"] == chosen and abs(loss) <= records.TIE:
        yield "The learner ranks it first too."
        return
    rival = "another split of it" if note["rival"] == chosen else work.name(note["rival"])
    yield f"The learner ranks {rival} first, with a gain of {best}."
    if loss > records.TIE:
        yield f"So the choice gives up {work.figure(loss)} at this node."


def _why_raised(work: Working, node: int) -> Iterator[str]:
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
    yield f"A leaf is kept only if it saves more than alpha, {_loss(work, sizing.alpha)}."
    chosen, bare, least = (
        _PER_ROW[sizing.objective].format(loss)
        for loss in (sizing.held_out, sizing.held_out_bare, sizing.held_out_least)
    )
    # A steered tree may have kept the alpha of the tree that it came from.
    if work.tree.sizes[0] > work.tree.decision.unit and not work.tree.is_fixed[0]:
        yield (
            "Alpha was chosen to balance fit against size. In cross-validation it gave "
            f"{chosen}; a bare leaf gave {bare}, and no alpha gave under {least}."
        )


def _loss(work: Working, loss: float) -> str:
    sizing = work.tree.origin.sizing
    if sizing and sizing.objective == "log_loss":
        return f"{count(loss)} bits of log loss"
    if work.tree.decision.costs is not None:
        return f"an expected cost of {count(loss)}"
    return counted(loss, "expected error")
