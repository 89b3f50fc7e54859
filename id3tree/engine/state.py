"""What the kernels work on while a tree grows."""

from typing import Annotated, NamedTuple

import numpy as np

from id3tree.engine.records import TIE, Notes, Routes, Splits, record_type
from id3tree.impurity import ENTROPY
from id3tree.utils import limits
from id3tree.utils.arrays import Array, FloatGrid, Floats, Form, IntGrid, Ints, LongGrid

# The kinds of column.
UNUSED, NUMBER, CATEGORY, ORDERED = range(4)

COLUMN = record_type(
    kind=np.int32,
    slot=np.int32,  # its row in `Samples.entries` or in `Columns.codes`
    n_values=np.int32,  # for a category; this is also the code of a missing value
    has_missing=np.bool_,
    direction=np.int32,  # 1 or -1 if the second class must rise or fall with it, or else 0
)

# The best split that one column offers one node.
CANDIDATE = record_type(
    n_branches=np.int32,  # 0 if the column cannot split the node
    n_routes=np.int32,
    n_shared=np.int32,  # samples that would go down every branch
    cut=np.int32,  # for a number: how many known samples lie below the threshold
    missing=np.int32,  # and the branch that missing values join, or STOP if there are none
    n_thin=np.int32,  # for a category: how many thin values travel together
    bits=np.float64,  # log₂ of how many splits this is the best of, where that is penalised
    n_effective=np.float64,  # the rows that the penalty is spread over
    gain=np.float64,
    split_info=np.float64,
    penalty=np.float64,
    gain_ratio=np.float64,
    score=np.float64,  # what the criterion ranks by
    eligible=np.bool_,
)

# Where a node's samples are, and what partitioning them needs to know.
SPAN = record_type(
    start=np.int32,
    stop=np.int32,
    depth=np.int32,
    n_branches=np.int32,
    n_shared=np.int32,
    cut=np.int32,
    row_below=np.int32,  # the rows whose values lie on either side of the threshold
    row_above=np.int32,
    alternative=np.int32,  # a copy of this node that tries the next best column, or 0
    is_given=np.bool_,  # whether it is settled by the tree that growth started from
    weight=np.float64,
)

# Node by column.
CandidateGrid = Annotated[Array, Form(CANDIDATE, 2)]


class Columns(NamedTuple):
    """What stays the same as the tree grows."""

    info: Annotated[Array, Form(COLUMN)]
    codes: IntGrid  # category by table row


class Samples(NamedTuple):
    """Rows, or parts of rows, arranged so that each node's are side by side."""

    rows: Ints
    labels: Ints
    weights: Floats
    entries: LongGrid  # for each column of numbers, every node's samples in order of value
    unweighted: bool
    is_whole: bool = False  # whether every weight is a whole number, class weights included


class Nodes(NamedTuple):
    """The arrays of a growing tree, with room to spare."""

    splits: Splits
    routes: Routes
    notes: Notes
    spans: Annotated[Array, Form(SPAN)]
    counts: FloatGrid


class Criterion(NamedTuple):
    """What splits are ranked by. criteria.py applies it."""

    impurity: int = ENTROPY
    ratio: bool = False  # divide by the split information
    penalised: bool = False  # take off the bits needed to say which of a column's splits it is

    @property
    def by_gain(self) -> bool:
        """Whether the score is the information gain, less any penalty."""
        return self.impurity == ENTROPY and not self.ratio


class Constraints(NamedTuple):
    """Which splits may be made. constraints.py applies them. Sizes are weights."""

    max_depth: int = limits.MAX_DEPTH + 1
    min_size: float = 0.0  # of a branch
    min_weighted_size: float = 0.0  # the same, with class weights
    # Each side of a threshold needs this share of the node's rows per class, up to `max_side`.
    side_share: float = 0.0
    max_side: float = 0.0
    min_gain: float = 0.0
    # Whether a column needs the average gain of those with fewer than `many_values` values.
    above_average: bool = False
    many_values: float = np.inf
    # A node stays a leaf unless one more leaf might put right over this weight of its rows,
    min_errors_saved: float = 0.0
    # and might save over this many bits, times their weight.
    min_bits_saved: float = 0.0


class Splitter(NamedTuple):
    """All that a learner tells the engine about finding splits."""

    criterion: Criterion
    constraints: Constraints
    class_weight: Floats
    unit: float  # the weight of one row
    fractional: bool  # share a row with a missing value among the branches
    two_groups: bool = False  # gather a category's values into two branches
    join_thin: bool = False  # and keep the rarest of many values together
    pool_small: bool = False  # send values that are too rare down the "other" branch
    score_all: bool = False  # every figure of every column, even those that are sure to lose
    notes_rival: bool = True  # find each node's runner-up too
    tie: float = TIE
    breadth: Ints = np.zeros(0, np.int32)  # how many columns to try at each of the top levels
