"""The worked solution for a node: its rows, each column's gain, the ranking and the verdict."""

from collections.abc import Collection
from typing import Any

import numpy as np

from id3tree.engine.constraints import AVERAGE_SLACK, net_gain
from id3tree.engine.records import CHOSEN, GIVEN, OTHER, PURE, RAISED, TOO_DEEP, TOO_FEW
from id3tree.explain import verdicts
from id3tree.explain.review import Review
from id3tree.explain.working import Working
from id3tree.learners.candidates import Candidates
from id3tree.text.branches import Labels
from id3tree.text.document import Document
from id3tree.text.words import class_counts, counted, literal, score_name, series
from id3tree.tree.visits import Visit
from id3tree.utils.checks import check_whole

# So many columns are worked in full, and so many ranked. The rest are summed up in a sentence.
LEADERS, RANKED = 10, 30
# Of a long path, only the last steps are named.
STEPS = 12


def worksheet(review: Review, node: Any = 0, digits: int = 4) -> Document:
    """The sheet for one node, or for "all" in reading order."""
    check_whole("digits", digits, least=0)
    is_all = isinstance(node, str) and node == "all"
    page, labels = Document(), Labels(review.tree)
    for visit in review.visits() if is_all else [review.visit(node)]:
        page.blocks += node_sheet(review, visit, None, digits, labels=labels).blocks
    return page


def node_sheet(
    review: Review,
    visit: Visit,
    found: Candidates | None,
    digits: int = 4,
    leaders: int = LEADERS,
    labels: Labels | None = None,
    private: Collection[int] = (),
) -> Document:
    """`found` may hold the node's candidates, if the caller has them already.

    The `private` columns are ranked but not worked through, which would list their values.
    """
    tree, node, page = review.tree, visit.node, Document()
    work = Working(page, tree, digits)
    _introduce(work, visit, labels or Labels(tree))
    if tree.notes["outcome"][node] not in (OTHER, PURE, TOO_DEEP, TOO_FEW):
        found = found or review.candidates(visit)
        ranking = found.ranking()
        chosen = [] if tree.is_leaf[node] else [int(tree.splits["feature"][node])]
        # A test that pruning moved here, or that the user gave, may be none of the candidates.
        is_own = tree.notes["outcome"][node] not in (RAISED, GIVEN)
        for feature in sorted({*ranking[:leaders], *chosen * is_own} - {*private}):
            work.candidate(review, visit, found, feature)
        _rank(work, found, ranking, node)
        if not is_own:
            work.standing_test(review, visit)
        page.heading("Decision")
        if tree.notes["outcome"][node] == CHOSEN:
            page.say(*verdicts.why_chosen(work, found, ranking, node))
    page.say(*verdicts.outcome(work, node))
    return page


def _introduce(work: Working, visit: Visit, labels: Labels) -> None:
    tree, page, node = work.tree, work.page, visit.node
    steps: list[str] = []
    above = node
    while above and len(steps) < STEPS:
        steps.append(labels.text(above, 8))
        above = tree.parents[above]
    path = ", ".join([*(["…"] if above else []), *reversed(steps)])
    page.heading(f"Node {node}: {path or 'the root'}", 1)
    if not tree.sizes[node]:
        page.say("No training row reaches this node.")
        return
    rows = counted(tree.sizes[node], "row")
    shared = node and tree.shares_rows and (visit.weights % 1).any()
    page.say(
        f"Here: {rows} ({class_counts(tree, tree.counts[node], 20)}).",
        "A row with a missing value counts in part, as it was shared among branches."
        if shared
        else "",
    )
    if tree.has_class_weights:
        page.say(
            f"The class weights make that {class_counts(tree, tree.weighted_counts[node], 20)}, "
            "and the "
            "working uses these."
        )
    work.impurity(tree.weighted_counts[node], with_rule=True)
    if node == 0 and (ignored := tree.schema.ignored):
        page.say(
            f"Set aside as identifiers: {series([literal(name) for name in ignored], most=8)}."
        )


def _rank(work: Working, found: Candidates, ranking: list[int], node: int) -> None:
    tree, page, splits, criterion = work.tree, work.page, found.splits, work.criterion
    constraints = found.splitter.constraints
    page.heading("Ranking")
    figures = {"Gain": splits["gain"]}
    if splits["penalty"].any() or (criterion.penalised and criterion.by_gain):
        figures |= {"Penalty": splits["penalty"], "Net gain": net_gain(splits)}
    if criterion.ratio:
        figures["Split information"] = splits["split_info"]
    if not criterion.by_gain:
        figures[score_name(criterion).capitalize()] = splits["score"]
    elif not criterion.penalised:
        # Not what this tree went by, but it shows at a glance where the two would differ.
        figures["Gain ratio"] = splits["gain_ratio"]

    def remark(feature: int) -> str:
        if feature == tree.splits["feature"][node] and tree.notes["outcome"][node] == CHOSEN:
            return "chosen"
        return verdicts.why_out(found, feature)

    if ranking:
        rows = [
            [work.name(f), *(work.figure(column[f]) for column in figures.values()), remark(f)]
            for f in ranking[:RANKED]
        ]
        page.table(["Column", *figures, ""], rows, "l" + "r" * len(figures) + "l")
    if rest := ranking[RANKED:]:
        best = work.figure(splits["score"][rest[0]])
        page.say(
            f"For the other {counted(len(rest), 'column')}, the {score_name(criterion)} is at most "
            f"{best}."
        )
    if unable := sorted(set(found.builder.usable) - set(ranking)):
        names = series([work.name(f) for f in unable], most=8)
        page.say(
            f"Cannot split these rows within the constraints: {names}."
            if tree.decision.directions
            else f"Cannot split these rows (one value here, or too few rows for two branches): "
            f"{names}."
            if constraints.min_size or constraints.min_weighted_size
            else f"Cannot split these rows (only one value here): {names}."
        )
    if constraints.above_average and ranking:
        _explain_filter(work, found)


def _explain_filter(work: Working, found: Candidates) -> None:
    average, averaged = found.average_gain()
    if not averaged:
        work.page.say("No column counts towards C4.5's average gain, so none may be chosen.")
        return
    work.page.say(
        "A lopsided split can have a high ratio and little gain.",
        "So C4.5 considers only the columns whose gain, after any penalty, is at least the average "
        f"less {AVERAGE_SLACK}.",
        "Numbers with no net gain, and categories with very many values, stay out of the average."
        if len(averaged) < np.count_nonzero(found.splits["n_branches"])
        else "",
    )
    gains = net_gain(found.splits[averaged])
    total = (
        " + ".join(map(work.figure, gains)) if len(gains) <= LEADERS else work.figure(gains.sum())
    )
    rounded = sum(map(work.shown, gains)) if len(gains) <= LEADERS else work.shown(gains.sum())
    work.step("average gain", f"({total}) / {len(gains)}", rounded / len(gains), average)
