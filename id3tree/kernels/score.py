"""Stop, and score: which nodes are finished, and what each column offers the others."""

import numpy as np

from id3tree.arrays import Floats, Longs
from id3tree.kernels.categories import new_tally, score_category
from id3tree.kernels.compiler import helper, kernel
from id3tree.kernels.criteria import enough, mass_of, size_of
from id3tree.kernels.cuts import BELOW, most_blocks, score_number
from id3tree.kernels.state import NUMBER, UNUSED, Cases, Columns, Draft, Rules, Scores
from id3tree.records import NO_TEST, OTHER, PURE, TOO_DEEP, TOO_FEW


@kernel
def still_open(draft: Draft, first: int, stop: int, rules: Rules) -> tuple[Longs, int]:
    """Close the new nodes that must be leaves. Returns the others, and how many cases they hold."""
    nodes = np.empty(stop - first, np.int64)
    n_open = n_cases = 0
    for node in range(first, stop):
        note, span, counts = draft.notes[node], draft.spans[node], draft.counts[node]
        span["weight"] = mass_of(counts, rules.class_weight)
        n_classes = 0
        for label in range(len(counts)):
            n_classes += int(counts[label] * rules.class_weight[label] > 0)
        if note["outcome"] == OTHER:
            continue
        if n_classes <= 1:
            note["outcome"] = PURE
        elif span["depth"] >= rules.max_depth:
            note["outcome"] = TOO_DEEP
        elif not enough(size_of(counts), 2 * rules.min_size):
            note["outcome"] = TOO_FEW
        else:
            note["outcome"] = NO_TEST
            nodes[n_open] = node
            n_open += 1
            n_cases += int(span["stop"] - span["start"])
    return nodes[:n_open], n_cases


@kernel
def score_columns(
    draft: Draft,
    nodes: Longs,
    columns: Columns,
    cases: Cases,
    rules: Rules,
    scores: Scores,
    part: int,
    n_parts: int,
) -> None:
    """Fill `scores[column, i]` with the best split that the column offers `nodes[i]`.

    Choosing looks at the winner, the runner-up and any twins. So the search of a column of numbers
    is given up, and its score left blank, once it is sure not to be among those leaders.
    """
    n_classes = len(rules.class_weight)
    most_cases = 0
    for node in nodes:
        most_cases = max(most_cases, draft.spans[node]["stop"] - draft.spans[node]["start"])
    work = np.empty((BELOW + most_blocks(most_cases) + 1, n_classes))
    floors = np.empty(len(work))
    tally = new_tally(columns, most_cases, n_classes)
    n_leaders = 2
    for breadth in rules.breadth:
        n_leaders = max(n_leaders, breadth)
    leaders = np.empty((len(nodes), n_leaders))
    for i in range(len(nodes)):
        for place in range(n_leaders):
            leaders[i, place] = -np.inf

    for feature in range(part, len(columns.info), n_parts):
        column = columns.info[feature]
        for i in range(len(nodes)):
            span, score = draft.spans[nodes[i]], scores[feature, i]
            if column["kind"] == NUMBER:
                entries = cases.entries[column["slot"], span["start"] : span["stop"]]
                score_number(entries, cases, rules, leaders[i, -1], work, floors, score)
            elif column["kind"] != UNUSED:
                codes = columns.codes[column["slot"]]
                score_category(column, codes, span, cases, rules, tally, score)
            if score["n_branches"] > 0 and not rules.score_all:
                _rank_among(leaders[i], score["merit"])


@helper
def _rank_among(leaders: Floats, merit: float) -> None:
    """Keep the highest merits, from the first to the last."""
    for place in range(len(leaders)):
        leaders[place], merit = max(leaders[place], merit), min(leaders[place], merit)
