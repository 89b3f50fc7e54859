"""The records that a tree is made of: one split and one note for each node."""

from typing import Annotated, Any

import numpy as np

from id3tree.utils.arrays import Array, Form

# Two gains, or two class shares, that are closer than this differ by rounding error alone.
TIE = 1e-10

LEAF = -1
# In place of a branch: the row stops at this node, or is shared among all its branches.
STOP = -1
SHARED = -2


def record_type(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


SPLIT = record_type(
    feature=np.int32,  # LEAF, or the column that is tested
    first_child=np.int32,  # a node's children have consecutive ids
    n_children=np.int32,
    missing=np.int32,  # the branch for a missing value, STOP or SHARED
    other=np.int32,  # the branch for a value that has no route, or STOP
    first_route=np.int32,  # a category's routes are consecutive, in order of value
    n_routes=np.int32,
    threshold=np.float64,  # NaN for a category; infinity to ask "known or missing?"
)

ROUTE = record_type(
    value=np.int32,
    branch=np.int32,
    size=np.float32,  # the training rows that took it, by which labels put values in order
)

NOTE = record_type(
    outcome=np.int32,
    rank=np.int32,  # how many columns scored higher than the one that was chosen
    rival=np.int32,  # the best of the other columns, or -1
    removed=np.int32,  # the column whose test pruning took away here, or -1
    removed_leaves=np.int32,
    n_thin=np.int32,  # how many thin values travel together, and take new values with them
    gain=np.float64,
    score=np.float64,  # what the learner ranked the columns by
    rival_gain=np.float64,
    rival_score=np.float64,
    loss_before=np.float64,  # the figures that pruning compared
    loss_after=np.float64,
)

Splits = Annotated[Array, Form(SPLIT)]
Routes = Annotated[Array, Form(ROUTE)]
Notes = Annotated[Array, Form(NOTE)]

# What became of a node. Saved models hold these names, and `outcome` is a place in the list.
OUTCOMES = (
    "split",
    "raised",
    "other",
    "pure",
    "max_depth",
    "too_few_rows",
    "no_test",
    "low_gain",
    "max_leaf_nodes",  # best-first growth had no room for its split
    "no_gain_below",
    "collapsed",
    "pruned",
    "sized",
    "held_out",
    "leaf_limit",  # no tree within the budget can be this deep
    "given",  # the user chose its split
    "given_leaf",
    "cost_complexity",
    "chi2",  # `loss_before` holds the statistic, and `loss_after` the p-value
    "little_to_save",
)
(
    CHOSEN,
    RAISED,
    OTHER,
    PURE,
    TOO_DEEP,
    TOO_FEW,
    NO_TEST,
    LOW_GAIN,
    OVER_BUDGET,
    NO_GAIN_BELOW,
    COLLAPSED,
    PRUNED,
    SIZED,
    HELD_OUT,
    LEAF_LIMIT,
    GIVEN,
    GIVEN_LEAF,
    COST_COMPLEXITY,
    NOT_SIGNIFICANT,
    LITTLE_TO_SAVE,
) = range(len(OUTCOMES))

BLANK_SPLIT = np.array((LEAF, 0, 0, STOP, STOP, 0, 0, np.nan), SPLIT)
BLANK_NOTE = np.array((PURE, 0, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0), NOTE)


def joined_ranges(starts: Array, lengths: Array) -> Array:
    """The ranges `start … start + length` laid end to end.

    >>> joined_ranges(np.array([7, 2]), np.array([2, 3])).tolist()
    [7, 8, 2, 3, 4]
    """
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(lengths.sum())
