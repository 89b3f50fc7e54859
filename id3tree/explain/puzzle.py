"""Finds a table from which ID3 grows a tree of a given depth, with a clear winner at each node.

A random table seldom has one. So a tree is drawn first, the rows are drawn to agree with it, and
then one row at a time is drawn again until each of its tests has the highest gain.
"""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from id3tree.impurity import information_gain

# In bits: how far the winner must lead. That survives rounding each step to three places.
MARGIN = 0.02
# The search gives up after redrawing rows this many times in all, and a tree after this many.
MOST_DRAWS, DRAWS_FOR_A_TREE = 6_000, 150

# The tests on the way to a node: pairs of a column and a value.
Path = tuple[tuple[int, int], ...]
Row = tuple[int, ...]


class Puzzle(NamedTuple):
    # Each row has a value for each column, counted from the most favourable, and then its class.
    rows: list[Row]
    n_values: list[int]
    # The class of each leaf.
    leaves: dict[Path, int]


def puzzles(n_rows: int, most_values: list[int], depth: int, rng: Random) -> Iterator[Puzzle]:
    """As many as it finds, until a search comes up empty."""
    n_draws = 0
    while n_draws < MOST_DRAWS:
        # Few rows cannot fill many branches.
        is_roomy = n_rows >= 2 * depth + 3
        n_values = [most if rng.random() < 0.4 + 0.4 * is_roomy else 2 for most in most_values]
        leaves = _random_tree(n_values, depth, 0.7 * n_rows / 3**depth, rng)
        n_draws += 1
        if len(leaves) > n_rows:
            continue
        search = _Search(n_rows, n_values, leaves, rng)
        for _ in range(DRAWS_FOR_A_TREE):
            if not search.shortfall:
                n_draws = 0
                yield Puzzle(rng.sample(search.rows, n_rows), n_values, leaves)
                break
            search.redraw()
            n_draws += 1


def _random_tree(n_values: list[int], depth: int, bushiness: float, rng: Random) -> dict[Path, int]:
    """Values before a subtree answer yes, and those after it no, so that the rule makes sense."""
    leaves: dict[Path, int] = {}
    waiting: list[tuple[Path, int]] = [((), depth)]
    for path, levels in waiting:
        column = rng.choice([c for c in range(len(n_values)) if c not in dict(path)])
        n = n_values[column]
        first = rng.randrange(n) if levels > 1 else rng.randrange(1, n)
        n_subtrees = 0 if levels == 1 else 1 + (first + 1 < n and rng.random() < bushiness * 0.6)
        for value in range(n):
            step = (*path, (column, value))
            if first <= value < first + n_subtrees:
                waiting.append((step, levels - 1 if value == first else rng.randrange(1, levels)))
            else:
                leaves[step] = int(value < first)
    return leaves


class _Search:
    def __init__(
        self, n_rows: int, n_values: list[int], leaves: dict[Path, int], rng: Random
    ) -> None:
        self.n_values, self.leaves, self.rng = n_values, leaves, rng
        self.tests = {path[:i]: path[i][0] for path in leaves for i in range(len(path))}
        # The first rows stay one in each leaf, so that no branch is empty.
        self.homes: list[Path | None] = [*leaves, *[None] * (n_rows - len(leaves))]
        self.rows: list[Row] = []
        for home in self.homes:
            self.rows.append(self._new_row(home))
        self.shortfall = self._shortfall()

    def redraw(self) -> None:
        place = self.rng.randrange(len(self.rows))
        old, self.rows[place] = self.rows[place], self._new_row(self.homes[place])
        if (shortfall := self._shortfall()) <= self.shortfall:
            self.shortfall = shortfall
        else:
            self.rows[place] = old

    def _new_row(self, home: Path | None) -> Row:
        """A row is repeated only where there are hardly any others."""
        for _ in range(20):
            leaf = home or self.rng.choice([*self.leaves])
            fixed = dict(leaf)
            values = (fixed.get(c, self.rng.randrange(n)) for c, n in enumerate(self.n_values))
            if (row := (*values, self.leaves[leaf])) not in self.rows:
                break
        return row

    def _shortfall(self) -> float:
        """The gain that the tests lack for a clear win, and marks for a dull table."""
        total = float(sum(len({*column}) < 2 for column in zip(*self.rows, strict=True)))
        n_yes, n_rows = sum(row[-1] for row in self.rows), len(self.rows)
        total += MARGIN * max(0, n_rows // 4 - min(n_yes, n_rows - n_yes))
        for path, own in self.tests.items():
            rows = [row for row in self.rows if all(row[c] == value for c, value in path)]
            gains = [_gain(rows, column, n) for column, n in enumerate(self.n_values)]
            needed = gains.pop(own) - MARGIN
            total += sum(max(0, gain - needed) for gain in [*gains, 0.0])
        return total


def _gain(rows: list[Row], column: int, n_values: int) -> float:
    counts = [0] * (2 * n_values)
    for row in rows:
        counts[2 * row[column] + row[-1]] += 1
    return _gain_of_counts(tuple(counts))


@lru_cache(1 << 14)
def _gain_of_counts(counts: tuple[int, ...]) -> float:
    table = np.array(counts, float).reshape(-1, 2)
    return information_gain(table.sum(axis=0), table)
