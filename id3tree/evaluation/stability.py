"""How firm each split is: how often its column ranks first when the node's rows are resampled."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from id3tree.data.hashes import hash_rows
from id3tree.data.table import Table
from id3tree.engine.runner import Engine
from id3tree.learners import learner_of
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.tree.structure import Tree
from id3tree.tree.visits import TrainingRows
from id3tree.utils.checks import check_whole

# A table of over so many cells gets fewer samples, since its upper splits hardly vary.
MOST_SAMPLES, FEWEST_SAMPLES, LARGE = 100, 10, 200_000


def stability(
    tree: Tree,
    table: Table,
    nodes: Collection[int] | None = None,
    n_samples: int | None = None,
    random_state: int = 0,
) -> pd.DataFrame:
    """For the nodes that have a test, or some of them. A tie for first place counts as first."""
    check_whole("n_samples", n_samples, least=1)
    check_whole("random_state", random_state, least=0)
    builder = TreeBuilder(learner_of(tree), table)
    # Equal rows are merged, in an order of their own, so that a table of counts draws alike.
    _, firsts, copy_of = np.unique(
        hash_rows(table, builder.engine), return_index=True, return_inverse=True
    )
    cells = len(firsts) * max(len(builder.usable), 1)
    n_samples = n_samples or int(
        np.clip(MOST_SAMPLES * LARGE / cells, FEWEST_SAMPLES, MOST_SAMPLES)
    )
    builder.engine = Engine(cells * n_samples)

    found, names = {}, tree.schema.names
    for node, rows, weights in TrainingRows(tree, table, builder.engine).visits():
        if tree.is_leaf[node] or (nodes is not None and node not in nodes):
            continue
        distinct, places = np.unique(copy_of[rows], return_inverse=True)
        shares = np.bincount(places, weights) / weights.sum()
        own = int(tree.splits["feature"][node])
        size = min(max(round(weights.sum() / table.unit), 2), 2**62)
        rng, winners = np.random.default_rng([random_state, node]), Counter[int]()
        for _ in range(n_samples):
            drawn = rng.multinomial(size, shares)
            sample = firsts[distinct[drawn > 0]], drawn[drawn > 0] * (weights.sum() / size)
            winners[_winner(Candidates(builder, *sample), own)] += 1
        rivals = [feature for feature, _ in winners.most_common() if feature not in (own, -1)]
        found[node] = names[own], winners[own] / n_samples, names[rivals[0]] if rivals else None
    frame = pd.DataFrame(
        list(found.values()), list(found), ["feature", "share", "rival"], dtype=object
    )
    return frame.astype({"share": float}).sort_index().rename_axis("node")


def _winner(found: Candidates, own: int) -> int:
    """The column that ranks first, or -1 if none may be chosen."""
    scores = np.where(found.splits["eligible"], found.splits["score"], -np.inf)
    if scores.max() == -np.inf:
        return -1
    return own if scores[own] >= scores.max() - found.splitter.tie else int(scores.argmax())
