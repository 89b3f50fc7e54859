"""What the kernels work on while a tree grows."""

from typing import Annotated, NamedTuple

import numpy as np

from id3tree.arrays import Array, FloatGrid, Floats, Form, IntGrid, Ints, LongGrid
from id3tree.records import Notes, Routes, Splits, record_type

# The kinds of column.
UNUSED, NUMBER, CATEGORY, ORDERED = range(4)

COLUMN = record_type(
    kind=np.int32,
    slot=np.int32,  # its row in `Cases.entries` or in `Columns.codes`
    n_values=np.int32,  # for a category; this is also the code of a missing value
    has_missing=np.bool_,
    many_valued=np.bool_,  # C4.5 leaves such a column out of the average gain
)

# The best split that one column offers one node.
SCORE = record_type(
    n_branches=np.int32,  # 0 if the column cannot split the node
    n_routes=np.int32,
    n_shared=np.int32,  # cases that would go down every branch
    cut=np.int32,  # for a number: how many known cases lie below the threshold
    missing=np.int32,  # and the branch that missing cases join, or STOP if there are none
    n_tried=np.float64,  # how many splits this is the best of, where that is charged for
    gain=np.float64,
    split_info=np.float64,
    charge=np.float64,
    merit=np.float64,  # what the criterion makes of the above
    eligible=np.bool_,
)

# Where a node's cases are, and what dividing them needs to know.
SPAN = record_type(
    start=np.int32,
    stop=np.int32,
    depth=np.int32,
    n_branches=np.int32,
    n_shared=np.int32,
    cut=np.int32,
    row_below=np.int32,  # the rows whose values lie on either side of the threshold
    row_above=np.int32,
    twin=np.int32,  # a copy of this node that tries the next best column, or 0
    weight=np.float64,
)

Scores = Annotated[Array, Form(SCORE, 2)]
Spans = Annotated[Array, Form(SPAN)]


class Columns(NamedTuple):
    """What stays the same as the tree grows."""

    info: Annotated[Array, Form(COLUMN)]
    codes: IntGrid  # category by table row


class Cases(NamedTuple):
    """Rows, or parts of rows, arranged so that each node's are side by side."""

    rows: Ints
    labels: Ints
    weights: Floats
    entries: LongGrid  # for each number, every node's cases in order of value
    unweighted: bool


class Draft(NamedTuple):
    """A tree in the making, with room to spare."""

    splits: Splits
    routes: Routes
    notes: Notes
    spans: Spans
    counts: FloatGrid


class Rules(NamedTuple):
    """A learner's settings, in the kernels' terms. Sizes are weights."""

    class_weight: Floats
    gini: bool
    ratio: bool
    fractional: bool
    two_groups: bool  # gather a category's values into two branches
    pool_small: bool  # send values that are too small down the "other" branch
    c45: bool
    charge: float  # the price of one bit of choice among a column's splits
    min_size: float
    min_mass: float  # a second minimum, on the size with class weights
    max_side: float  # C4.5 asks more than `min_size` of each side of a threshold, up to this
    min_gain: float
    max_depth: int
    score_all: bool  # even the columns that are sure to lose
    tie: float
    breadth: Ints  # how many columns to try at each of the top levels
