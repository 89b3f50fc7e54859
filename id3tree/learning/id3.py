"""ID3 (Quinlan, 1986): split on the highest gain until the leaves are pure."""

from id3tree.learning.finish import finish, set_thresholds
from id3tree.learning.grow import grow
from id3tree.learning.job import Job
from id3tree.records import NO_GAIN_BELOW, TIE
from id3tree.tree import Tree


def learn_id3(job: Job) -> Tree:
    draft = grow(job, job.cases(), job.rules, job.settings.max_leaf_nodes)
    return _without_futile_splits(finish(job, set_thresholds(job, draft)))


def _without_futile_splits(tree: Tree) -> Tree:
    """A split that gains nothing may open the way to one that does, as in XOR. Drop the rest."""
    has_gain = (tree.notes["gain"] > TIE / 100) & ~tree.is_leaf
    if (has_gain | tree.is_leaf).all():
        return tree
    gains = tree.sum_below(has_gain)
    return tree.cut(gains == 0, NO_GAIN_BELOW, gains, gains)
