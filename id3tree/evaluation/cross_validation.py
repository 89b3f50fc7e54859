"""Scores a tree by others that are made the same way, each on all the folds but one."""

from collections.abc import Callable, Iterator

from id3tree.data.folds import DistinctRows
from id3tree.data.rows import rows_of
from id3tree.data.table import Table
from id3tree.engine.runner import Engine
from id3tree.evaluation.scores import Evaluation
from id3tree.evaluation.tally import Tally
from id3tree.learners.post_pruning import remade
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_whole

# On fewer rows, leaving one out changes the tree so much that the score says nothing.
FEWEST_ROWS = 10


def cross_validate(
    tree: Tree,
    table: Table,
    n_folds: int = 10,
    random_state: int = 0,
    on_fold: Callable[[], object] = object,
) -> Evaluation:
    """`on_fold` hears of each fold's end."""
    tallies = []
    for training, held_out in stratified_folds(tree, table, n_folds, random_state):
        tallies.append(tally_on(remade(tree, training), held_out))
        on_fold()
    return Evaluation(tree, tallies, table.schema.labels)


def can_cross_validate(tree: Tree) -> bool:
    """Whether a score that nobody asked for would describe this tree."""
    return (
        not tree.was_pruned_afterwards and round(tree.sizes[0] / tree.decision.unit) >= FEWEST_ROWS
    )


def stratified_folds(
    tree: Tree, table: Table, n_folds: int, random_state: int
) -> Iterator[tuple[Table, Table]]:
    check_whole("folds", n_folds, least=2)
    check_whole("random_state", random_state, least=0)
    if tree.was_pruned_afterwards:
        raise ValueError(
            "This tree was pruned on other rows, which cross-validation cannot repeat. Use "
            "evaluate, on rows that it was neither grown nor pruned on."
        )
    if round(table.weights.sum() / table.unit) < 2:
        raise ValueError("Cross-validation needs at least two rows.")
    engine = Engine(len(table) * len(table.columns))
    for n_done, parts in enumerate(DistinctRows(table, engine).folds(n_folds, random_state), 1):
        before = engine.work_so_far
        yield table.take(*parts[0]), table.take(*parts[1])
        # Each fold is much like the last.
        engine.prepare_for((engine.work_so_far - before) * (n_folds - n_done))


def tally_on(tree: Tree, table: Table) -> Tally:
    prediction = Prediction(tree, rows_of(table, tree.tested))
    return Tally.of(prediction, table.labels, table.weights, len(table.schema.classes))
