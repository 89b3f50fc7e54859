"""What a lecturer says at one node: first the question, and then its answer."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from id3tree.explain import verdicts
from id3tree.explain.review import Review
from id3tree.explain.working import Division, Working
from id3tree.explain.worksheet import node_title
from id3tree.impurity import impurity
from id3tree.text.branches import Labels
from id3tree.text.document import Document
from id3tree.text.rows import row_list
from id3tree.text.words import class_counts, class_name, count, more_text, rows_text, shortened
from id3tree.tree.visits import Visit
from id3tree.utils.arrays import Array
from id3tree.utils.language import tr

# What fits on a slide.
MOST_COLUMNS, MOST_BRANCHES, MOST_CLASSES, MOST_ROWS = 10, 5, 4, 24


class Offer(NamedTuple):
    """One column's best split."""

    name: str
    branches: list[str]
    score: str
    is_chosen: bool


class Decision(NamedTuple):
    title: str
    facts: list[str]
    # The order of the counts on each branch, such as "no : yes".
    classes: str
    # In the table's order, which gives nothing away.
    offers: list[Offer]
    n_unlisted: int
    verdict: str


def decision_at(review: Review, visit: Visit, labels: Labels, digits: int) -> Decision:
    tree, node, found = review.tree, visit.node, review.candidates(visit)
    work, ranking = Working(Document(), tree, digits), found.ranking()
    facts = [f"{rows_text(tree.sizes[node])} ({class_counts(tree, tree.counts[node])})"]
    if len(visit.rows) <= MOST_ROWS and (review.table.weights == 1).all():
        facts.insert(0, tr("Rows: {names}.", names=row_list(review.table, visit.rows)))
    before = impurity(work.criterion.impurity, tree.weighted_counts[node])
    facts.append(f"{work.symbol} = {work.figure(before)}")

    classes, chosen = np.arange(len(tree.schema.classes)), tree.splits["feature"][node]
    classes = classes[: len(classes) * (len(classes) <= MOST_CLASSES)]
    listed = sorted(sorted(ranking, key=lambda feature: feature != chosen)[:MOST_COLUMNS])
    offers = [
        Offer(
            work.name(feature),
            _branches(Division.offered(review, visit, found.stump(feature)), classes),
            work.figure(found.splits["score"][feature]),
            feature == chosen,
        )
        for feature in listed
    ]
    order = " : ".join(shortened(class_name(tree, place), 12) for place in classes)
    verdict = " ".join(islice(verdicts.why(work, node, found, names_children=False), 3))
    title, n_unlisted = node_title(labels, node), len(ranking) - len(listed)
    return Decision(title, facts, order, offers, n_unlisted, verdict)


def _branches(division: Division, classes: Array) -> list[str]:
    texts = [
        f"{shortened(answer, 24)} {':'.join(map(count, counts[classes]))}".rstrip()
        for answer, counts in zip(division.answers[:MOST_BRANCHES], division.table, strict=False)
    ]
    more = len(division.table) - len(texts)
    return texts + [more_text(more)] * bool(more)
