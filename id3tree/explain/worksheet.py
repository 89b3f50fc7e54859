"""The worked solution for a node: its rows, each column's gain, the ranking and the verdict."""

from collections.abc import Collection

import numpy as np

from id3tree.engine.constraints import AVERAGE_SLACK, net_gain
from id3tree.engine.records import CHOSEN, GIVEN, OTHER, PURE, RAISED, TOO_DEEP, TOO_FEW
from id3tree.explain import verdicts
from id3tree.explain.pruning import show_pruning
from id3tree.explain.review import Review
from id3tree.explain.working import Working
from id3tree.impurity import ENTROPY
from id3tree.learners.candidates import Candidates
from id3tree.text.branches import Labels
from id3tree.text.document import Document
from id3tree.text.rows import row_list
from id3tree.text.words import (
    capitalised,
    class_counts,
    counted,
    literal,
    rows_text,
    score_name,
    series,
)
from id3tree.tree.visits import Visit
from id3tree.utils.language import tr

# So many columns are worked in full, and so many ranked. The rest are summed up in a sentence.
LEADERS, RANKED = 10, 30
# Of a long path, only the last steps are named.
STEPS = 12


def node_sheet(
    review: Review,
    visit: Visit,
    found: Candidates | None = None,
    digits: int = 4,
    leaders: int = LEADERS,
    labels: Labels | None = None,
    private: Collection[int] = (),
    is_brief: bool = False,
    lists_rows: bool = False,
) -> Document:
    """`found` may hold the node's candidates, if the caller has them already.

    The `private` columns are ranked but not worked through, which would list their values.
    """
    tree, node, page = review.tree, visit.node, Document()
    work, outcome = Working(page, tree, digits), tree.notes["outcome"][node]
    page.heading(node_title(labels or Labels(tree), node), 1)
    _introduce(work, visit, row_list(review.table, visit.rows, 50) if lists_rows else "")
    if outcome not in (OTHER, PURE, TOO_DEEP, TOO_FEW):
        found = found or review.candidates(visit)
        ranking = found.ranking()
        chosen = [] if tree.is_leaf[node] else [int(tree.splits["feature"][node])]
        # A test that pruning moved here, or that the user gave, may be none of the candidates.
        is_own = outcome not in (RAISED, GIVEN)
        worked = sorted({*ranking[:leaders], *chosen * is_own} - {*private})
        if not is_brief:
            for feature in worked:
                work.candidate(review, visit, found, feature)
            _rank(work, found, ranking, node)
        elif worked:
            work.in_brief(review, visit, found, worked)
            _sum_up(work, found, [each for each in ranking if each not in worked])
        if found.splitter.constraints.above_average and ranking:
            _explain_filter(work, found)
        if not is_own:
            work.standing_test(review, visit)
        if not is_brief:
            page.heading(tr("Decision"))
        if outcome == CHOSEN:
            page.say(*verdicts.why_chosen(work, found, ranking, node))
    if sentences := list(verdicts.outcome(work, node, names_children=not is_brief)):
        page.say(*sentences)
    show_pruning(work, review, node, found, private)
    return page


def node_title(labels: Labels, node: int) -> str:
    steps = labels.tree.path(node)[1:]
    path = ["…"] * (len(steps) > STEPS) + [labels.text(step, 8) for step in steps[-STEPS:]]
    return tr("Node {node}: {about}", node=node, about=", ".join(path) or tr("the root"))


def _introduce(work: Working, visit: Visit, names: str) -> None:
    tree, page, node = work.tree, work.page, visit.node
    if not tree.sizes[node]:
        page.say(tr("No training row reaches this node."))
        return
    is_shared = bool(node and tree.shares_rows and (visit.weights % 1).any())
    counts = class_counts(tree, tree.counts[node], 20)
    page.say(
        tr("Here: {rows} ({counts}).", rows=rows_text(tree.sizes[node]), counts=counts),
        tr("Rows: {names}.", names=names) if names and node else "",
        tr("A row with a missing value counts in part, as it was shared among branches.")
        * is_shared,
    )
    if tree.has_class_weights:
        weighted = class_counts(tree, tree.weighted_counts[node], 20)
        page.say(
            tr("The class weights make that {counts}, and the working uses these.", counts=weighted)
        )
    work.impurity(tree.weighted_counts[node], with_rule=True)
    if node == 0 and (ignored := [*map(literal, tree.schema.ignored)]):
        page.say(tr("Set aside as identifiers: {columns}.", columns=series(ignored, most=8)))


def _rank(work: Working, found: Candidates, ranking: list[int], node: int) -> None:
    tree, page, splits, criterion = work.tree, work.page, found.splits, work.criterion
    constraints = found.splitter.constraints
    page.heading(tr("Ranking"))
    figures = {tr("gain"): splits["gain"]} if criterion.impurity == ENTROPY else {}
    if splits["penalty"].any() or (criterion.penalised and criterion.by_gain):
        figures |= {tr("penalty"): splits["penalty"], tr("net gain"): net_gain(splits)}
    if criterion.ratio:
        figures[tr("split information")] = splits["split_info"]
    if not criterion.by_gain:
        figures[score_name(criterion)] = splits["score"]

    def remark(feature: int) -> str:
        if feature == tree.splits["feature"][node] and tree.notes["outcome"][node] == CHOSEN:
            return tr("chosen")
        return verdicts.why_out(found, feature)

    if ranking:
        rows = [
            [work.name(f), *(work.figure(column[f]) for column in figures.values()), remark(f)]
            for f in ranking[:RANKED]
        ]
        header = [tr("Column"), *map(capitalised, figures), ""]
        page.table(header, rows, "l" + "r" * len(figures) + "l")
    _sum_up(work, found, ranking[RANKED:])
    if unable := sorted(set(found.builder.usable) - set(ranking)):
        names = series([work.name(f) for f in unable], most=8)
        page.say(
            tr("Cannot split these rows within the constraints: {columns}.", columns=names)
            if tree.decision.directions
            else tr(
                "Cannot split these rows (one value here, or too few rows for two branches): "
                "{columns}.",
                columns=names,
            )
            if constraints.min_size or constraints.min_weighted_size
            else tr("Cannot split these rows (only one value here): {columns}.", columns=names)
        )


def _sum_up(work: Working, found: Candidates, rest: list[int]) -> None:
    if rest:
        work.page.say(
            tr(
                "For the other {columns}, the {measure} is at most {score}.",
                columns=counted(len(rest), "column", "columns"),
                measure=score_name(work.criterion),
                score=work.figure(found.splits["score"][rest[0]]),
            )
        )


def _explain_filter(work: Working, found: Candidates) -> None:
    average, averaged = found.average_gain()
    if not averaged:
        work.page.say(tr("No column counts towards C4.5's average gain, so none may be chosen."))
        return
    work.page.say(
        tr(
            "A lopsided split can have a high ratio and little gain. So C4.5 considers only the "
            "columns whose gain, after any penalty, is at least the average less {slack}.",
            slack=AVERAGE_SLACK,
        ),
        tr(
            "Numbers with no net gain, and categories with very many values, stay out of the "
            "average."
        )
        * bool(len(averaged) < np.count_nonzero(found.splits["n_branches"])),
    )
    gains = net_gain(found.splits[averaged])
    total = (
        " + ".join(map(work.figure, gains)) if len(gains) <= LEADERS else work.figure(gains.sum())
    )
    rounded = sum(map(work.shown, gains)) if len(gains) <= LEADERS else work.shown(gains.sum())
    work.step(tr("average gain"), f"({total}) / {len(gains)}", rounded / len(gains), average)
