"""The three learners. Start with grow.py, which holds the loop that they share."""

from id3tree.learners.base import Learner
from id3tree.learners.c45 import C45
from id3tree.learners.compact import Compact
from id3tree.learners.id3 import ID3
from id3tree.tree.structure import Tree

__all__ = ["C45", "ID3", "LEARNERS", "Compact", "Learner", "learner_of"]

LEARNERS: dict[str, type[Learner]] = {each.name: each for each in (ID3, C45, Compact)}


def learner_of(tree: Tree) -> Learner:
    """The learner that made a tree, with its options."""
    return LEARNERS[tree.origin.learner](**tree.origin.options)
