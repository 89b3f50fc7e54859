"""The sentences that say why a split won, why a node is a leaf, and what pruning did."""

from collections.abc import Iterator

from id3tree.engine import records
from id3tree.engine.constraints import net_gain
from id3tree.explain.working import Working
from id3tree.impurity import ENTROPY
from id3tree.learners.c45_pruning import PRUNE_SLACK
from id3tree.learners.candidates import Candidates
from id3tree.text.words import (
    class_name,
    count,
    counted,
    leaves_text,
    rows_text,
    score_name,
    series,
    tied_classes,
)
from id3tree.tree.origin import Sizing
from id3tree.utils.language import tr


def why(
    work: Working, node: int, found: Candidates | None, names_children: bool = True
) -> Iterator[str]:
    """Why a node splits as it does, or is a leaf."""
    if found is not None and work.tree.notes["outcome"][node] == records.CHOSEN:
        return why_chosen(work, found, found.ranking(), node)
    return outcome(work, node, names_children)


def why_chosen(work: Working, found: Candidates, ranking: list[int], node: int) -> Iterator[str]:
    tree, tie = work.tree, found.splitter.tie
    if tree.notes["rank"][node] > 0:
        yield from _why_passed_over(work, found, node)
        return
    scores, gains = found.splits["score"], found.splits["gain"]
    chosen, measure = int(tree.splits["feature"][node]), score_name(work.criterion)
    own = {"name": work.name(chosen), "measure": measure, "score": work.figure(scores[chosen])}
    rivals = [f for f in ranking if f != chosen and found.splits["eligible"][f]]
    ruled_out = [f for f in ranking if scores[f] > scores[chosen] + tie and why_out(found, f)]
    if tied := [f for f in rivals if abs(scores[f] - scores[chosen]) <= tie]:
        names = series([*map(work.name, [chosen, *tied])], most=8)
        yield tr("{names} tie, with {measure} {score}.", names=names, **own)
        yield tr("{name} is chosen because it comes first in the table.", **own)
    elif rivals:
        lead, second = (
            work.figure(scores[chosen] - scores[rivals[0]]),
            work.figure(scores[rivals[0]]),
        )
        own |= {"lead": lead, "rival": work.name(rivals[0]), "second": second}
        yield (
            tr(
                "{name} is chosen. Its {measure}, {score}, is the highest of those that qualify: "
                "{lead} more than {rival}, with {second}.",
                **own,
            )
            if ruled_out
            else tr(
                "{name} is chosen. Its {measure}, {score}, is the highest: {lead} more than "
                "{rival}, with {second}.",
                **own,
            )
        )
    else:
        yield tr("{name} is chosen, with {measure} {score}. No other column qualifies.", **own)

    for feature in ruled_out[:3]:
        yield tr(
            "{name} has a higher {measure}, {score}, but is out, as its gain of {gain} is below "
            "the least that qualifies.",
            name=work.name(feature),
            measure=measure,
            score=work.figure(scores[feature]),
            gain=work.figure(net_gain(found.splits[feature])),
        )
    top = max(ranking, key=lambda feature: gains[feature])
    if gains[top] > gains[chosen] + tie:
        yield _why_gain_lost(work, found, top, chosen)
    if gains[chosen] == 0:
        yield tr("It gains nothing by itself, but the splits below it do, as in XOR.")


def why_out(found: Candidates, feature: int) -> str:
    """Why a column that can split a node may not be chosen there, or nothing if it may."""
    split = found.splits[feature]
    if split["eligible"]:
        return ""
    if net_gain(split) <= found.splitter.tie:
        return tr("out: no net gain") if split["penalty"] else tr("out: no gain")
    if found.splitter.constraints.above_average:
        return tr("out: gain below average")
    return tr("out: below min_gain")


def _why_passed_over(work: Working, found: Candidates, node: int) -> Iterator[str]:
    """A search preferred a column that did not score highest."""
    tree, note = work.tree, work.tree.notes[node]
    columns = [tree.splits["feature"][node], note["rival"]]
    name, leader = map(work.name, columns)
    score, best = map(work.figure, found.splits["score"][columns])
    yield tr(
        "{name} is chosen, with {measure} {score}, though {leader} has {best} and comes first.",
        name=name,
        measure=score_name(work.criterion),
        score=score,
        leader=leader,
        best=best,
    )
    yield tr(
        "Gain looks one step ahead, so the learner grew subtrees under each of the leading columns."
    )
    yield tr(
        "With at most {leaves}, the best under {name} has {own} on these rows, and that under "
        "{leader} has {rivals}.",
        leaves=leaves_text(tree.leaves_below[node]),
        name=name,
        own=_loss(work, note["loss_after"]),
        leader=leader,
        rivals=_loss(work, note["loss_before"]),
    )


def _why_gain_lost(work: Working, found: Candidates, loser: int, winner: int) -> str:
    lost, won = found.splits[loser], found.splits[winner]
    own = {
        "name": work.name(loser),
        "gain": work.figure(lost["gain"]),
        "chosen": work.figure(won["gain"]),
    }
    if work.criterion.impurity != ENTROPY:
        return tr(
            "By gain alone {name} would win ({gain} against {chosen}), but this tree goes by "
            "{measure}.",
            measure=score_name(work.criterion),
            **own,
        )
    if work.criterion.by_gain or net_gain(lost) <= net_gain(won):
        return tr(
            "By gain alone {name} would win ({gain} against {chosen}), but it has a higher "
            "penalty.",
            **own,
        )
    return tr(
        "By gain alone {name} would win ({gain} against {chosen}), but it divides the rows more "
        "finely, and the ratio divides by that split information ({finer} against {coarser}).",
        finer=work.figure(lost["split_info"]),
        coarser=work.figure(won["split_info"]),
        **own,
    )


def outcome(work: Working, node: int, names_children: bool = True) -> Iterator[str]:
    """What became of the node in the end."""
    tree = work.tree
    if tree.is_leaf[node]:
        yield from _why_leaf(work, node)
    elif tree.notes["outcome"][node] == records.RAISED:
        yield from _why_raised(work, node)
    elif tree.notes["outcome"][node] == records.GIVEN:
        yield from _beside_the_learners(work, node)
    if names_children and (children := [*map(str, tree.children(node))]):
        yield tr("Its branches lead to nodes {nodes}.", nodes=series(children, most=8))
    if node == 0 and tree.origin.sizing:
        yield from _sizing(work, tree.origin.sizing)
    if tree.is_leaf[node]:
        answer = class_name(tree, tree.answers[node])
        if tied := tied_classes(tree, tree.probabilities[node]):
            yield tr(
                "It answers {answer}: {classes} tie, and the first class is taken.",
                answer=answer,
                classes=tied,
            )
        else:
            yield tr("It answers {answer}.", answer=answer)


def _why_leaf(work: Working, node: int) -> Iterator[str]:
    tree, note, options = work.tree, work.tree.notes[node], work.tree.origin.options
    if note["removed"] >= 0:
        name, leaves = work.name(note["removed"]), leaves_text(note["removed_leaves"])
        yield tr("A subtree on {name}, with {leaves}, was removed here.", name=name, leaves=leaves)
    match note["outcome"]:
        case records.PURE:
            yield tr("This is a leaf, because its rows are all of one class.")
        case records.TOO_FEW:
            yield tr(
                "This is a leaf, because it has too few rows for two branches of the minimum size."
            )
        case records.NO_TEST:
            yield tr("This is a leaf, because no column can split its rows.")
        case records.GIVEN_LEAF:
            yield tr("This is a leaf, because the user made it one.")
        case records.LEAF_LIMIT:
            yield tr("This is a leaf, because the tree may have no more leaves.")
        case records.OTHER:
            yield tr(
                "This branch takes the values that have none of their own, and repeats the "
                "answer of node {node}.",
                node=tree.parents[node],
            )
        case records.TOO_DEEP:
            yield tr(
                "This is a leaf, because it is at max_depth, {depth}.", depth=options["max_depth"]
            )
        case records.LOW_GAIN if work.criterion.penalised:
            yield tr("This is a leaf, because no column qualifies with a gain above its penalty.")
        case records.LOW_GAIN:
            yield tr(
                "This is a leaf, because no column gains min_gain, {least:g}.",
                least=options["min_gain"],
            )
        case records.OVER_BUDGET:
            yield tr(
                "This is a leaf, because max_leaf_nodes is {most}. Splits are made in order of "
                "{measure} times rows, and by this one's turn there was no room for its branches.",
                most=options["max_leaf_nodes"],
                measure=score_name(work.criterion),
            )
        case records.LITTLE_TO_SAVE:
            yield tr("This is a leaf, because no split of its rows could save alpha.")
        case records.SIZED:
            yield from _why_sized(work, node)
        case _:
            yield _why_pruned(work, node)


def _why_pruned(work: Working, node: int) -> str:
    tree, note = work.tree, work.tree.notes[node]
    losses = {"before": work.figure(note["loss_before"]), "after": work.figure(note["loss_after"])}
    match note["outcome"]:
        case records.NO_GAIN_BELOW:
            return tr("None of its splits gained anything, so this is a leaf.")
        case records.NOT_SIGNIFICANT:
            return tr("By the chi-square test, its branches might differ by chance alone.")
        case records.COST_COMPLEXITY:
            return tr("It saved too little for each leaf that it added.")
        case _ if tree.decision.costs is not None:
            return tr("Pruning put its cost at {before}, and this leaf's at {after}.", **losses)
        case records.PRUNED:
            return tr(
                "At confidence {confidence:g}, C4.5 expects {after} errors from a leaf of {rows} "
                "with {wrong} wrong, and {before} from that subtree's leaves together. The leaf "
                "wins unless it is worse by over {slack}.",
                confidence=tree.origin.options["confidence"],
                rows=rows_text(tree.sizes[node] / tree.decision.unit),
                wrong=count(tree.losses[node]),
                slack=PRUNE_SLACK,
                **losses,
            )
        case records.HELD_OUT:
            errors, own = counted(note["loss_before"], "error", "errors"), count(note["loss_after"])
            return tr(
                "On the held-out rows it made {errors}, and this leaf makes {own}.",
                errors=errors,
                own=own,
            )
    return tr(
        "It made {before} training errors, which is no fewer than this leaf's {after}.", **losses
    )


def _why_sized(work: Working, node: int) -> Iterator[str]:
    note, sizing = work.tree.notes[node], work.tree.origin.sizing
    before, after, alpha = note["loss_before"], note["loss_after"], sizing.alpha if sizing else 0.0
    each = (after - before) / max(note["removed_leaves"] - 1, 1)
    yield tr(
        "It had {before}, and this leaf has {after}.",
        before=_loss(work, before),
        after=_loss(work, after),
    )
    if each <= 0:
        yield tr("So it saved nothing.")
    elif each <= alpha + 1e-9:
        saved, needed = work.figure(each), work.figure(alpha)
        yield tr(
            "That saves {saved} for each added leaf, and a leaf must save {needed}.",
            saved=saved,
            needed=needed,
        )
    else:
        yield tr("The leaves that the tree may have save more elsewhere.")


def _beside_the_learners(work: Working, node: int) -> Iterator[str]:
    note, chosen = work.tree.notes[node], work.tree.splits["feature"][node]
    name, gain = work.name(chosen), work.figure(note["gain"])
    yield tr("The user chose this split on {name}, which gains {gain}.", name=name, gain=gain)
    if note["rival"] < 0:
        yield tr("The learner would make no split here.")
        return
    loss, best = note["rival_gain"] - note["gain"], work.figure(note["rival_gain"])
    if note["rival"] == chosen and abs(loss) <= records.TIE:
        yield tr("The learner ranks it first too.")
        return
    rival = tr("another split of it") if note["rival"] == chosen else work.name(note["rival"])
    yield tr("The learner ranks {rival} first, with a gain of {gain}.", rival=rival, gain=best)
    if loss > records.TIE:
        yield tr("So the choice gives up {loss} at this node.", loss=work.figure(loss))


def _why_raised(work: Working, node: int) -> Iterator[str]:
    note = work.tree.notes[node]
    if note["removed"] >= 0:
        yield tr(
            "Growth chose {name} here. Pruning raised its heaviest branch into its place, as C4.5 "
            "expects {after} errors from that branch on all these rows, and {before} from the "
            "subtree as it was.",
            name=work.name(note["removed"]),
            after=work.figure(note["loss_after"]),
            before=work.figure(note["loss_before"]),
        )
    else:
        yield tr(
            "This test was chosen on fewer rows. Pruning then raised the subtree that it belongs "
            "to, which brought it the rest."
        )
    yield tr("So it need not lead the ranking.")


def _sizing(work: Working, sizing: Sizing) -> Iterator[str]:
    if sizing.rare_class:
        yield tr(
            "A class is so rare that the most accurate tree is a bare leaf, so the size was "
            "chosen by log loss."
        )
    yield tr(
        "A leaf is kept only if it saves more than alpha, {alpha}.", alpha=_loss(work, sizing.alpha)
    )
    # A steered tree may have kept the alpha of the tree that it came from.
    if work.tree.sizes[0] > work.tree.decision.unit and not work.tree.is_fixed[0]:
        yield tr(
            "Alpha was chosen to balance fit against size. In cross-validation it gave {chosen}; a "
            "bare leaf gave {bare}, and no alpha gave under {least}.",
            chosen=_per_row(sizing, sizing.held_out),
            bare=_per_row(sizing, sizing.held_out_bare),
            least=_per_row(sizing, sizing.held_out_least),
        )


def _per_row(sizing: Sizing, loss: float) -> str:
    if sizing.objective == "accuracy":
        return tr("{loss:.1%} errors", loss=loss)
    if sizing.objective == "cost":
        return tr("a cost of {loss:.3f} a row", loss=loss)
    return tr("{loss:.3f} bits a row", loss=loss)


def _loss(work: Working, loss: float) -> str:
    sizing = work.tree.origin.sizing
    if sizing and sizing.objective == "log_loss":
        return tr("{loss} bits of log loss", loss=count(loss))
    if work.tree.decision.costs is not None:
        return tr("an expected cost of {loss}", loss=count(loss))
    return counted(loss, "expected error", "expected errors")
