"""Shares a level's work among threads. One thread does all of one column at one node."""

from id3tree.engine.state import Nodes
from id3tree.utils.arrays import Longs
from id3tree.utils.jit import helper


@helper
def count_samples(tree: Nodes, nodes: Longs) -> tuple[int, int]:
    """The samples of all the nodes, and of the largest."""
    n_samples = most = 0
    for node in nodes:
        size = int(tree.spans[node]["stop"] - tree.spans[node]["start"])
        n_samples, most = n_samples + size, max(most, size)
    return n_samples, most


@helper
def columns_for(part: int, n_parts: int, before: int, size: int, n_samples: int) -> tuple[int, int]:
    """The first column and the stride that a thread takes at a node. The first is -1 for none.

    A large node's columns are dealt out. A small node goes whole to one thread, by how many of
    the level's samples come `before` it.
    """
    if 8 * n_parts * size > n_samples:
        return part, n_parts
    return 0 if before * n_parts // max(n_samples, 1) == part else -1, 1
