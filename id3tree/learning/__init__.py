"""The three learners. Start with grow.py, which holds the loop that they share."""

from id3tree.data.table import Table
from id3tree.learning.c45 import learn_c45
from id3tree.learning.compact import learn_compact
from id3tree.learning.id3 import learn_id3
from id3tree.learning.job import Job
from id3tree.settings import Settings
from id3tree.tree import Tree

_LEARNERS = {"id3": learn_id3, "c45": learn_c45, "compact": learn_compact}


def learn(table: Table, settings: Settings, n_jobs: int | None = None) -> Tree:
    return _LEARNERS[settings.learner](Job(table, settings, n_jobs))
