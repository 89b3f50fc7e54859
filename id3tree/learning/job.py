"""One learner's task on one table, put in the kernels' terms."""

import numpy as np

from id3tree import limits
from id3tree.arrays import Floats, Ints
from id3tree.data.table import Table
from id3tree.data.targets import as_class_weight
from id3tree.kernels.engine import Engine
from id3tree.kernels.entries import make_keys, rank_keys
from id3tree.kernels.state import CATEGORY, COLUMN, NUMBER, ORDERED, UNUSED, Cases, Columns, Rules
from id3tree.records import TIE
from id3tree.settings import Settings

# What a cell costs, next to a category's in ID3, when deciding whether to compile.
NUMBER_EFFORT, COMPACT_EFFORT = 6, 60

C45_TIE = 1e-6
C45_MAX_SIDE = 25
C45_MANY_VALUES = 0.3


class Job:
    def __init__(self, table: Table, settings: Settings, n_jobs: int | None = None) -> None:
        self.table, self.settings, self.schema = table, settings, table.schema.for_model()
        self.n_classes = len(table.schema.classes)
        self.rules = _rules(table, settings)
        self.columns = _columns(table)
        kinds = self.columns.info["kind"]
        self.numbers = np.flatnonzero(kinds == NUMBER).tolist()
        self.usable = np.flatnonzero(kinds != UNUSED).tolist()
        self.engine = Engine(self._work(), n_jobs)

    def _work(self) -> float:
        per_row = len(self.usable) + (NUMBER_EFFORT - 1) * len(self.numbers)
        if self.settings.learner != "compact":
            return len(self.table) * per_row
        # The compact learner merges equal rows, and a few categories allow few different ones.
        sizes = self.columns.info["n_values"][self.usable]
        possible = (
            np.inf if self.numbers else self.n_classes * 2 ** min(np.log2(sizes + 1).sum(), 60)
        )
        return max(len(self.table), COMPACT_EFFORT * min(len(self.table), possible)) * per_row

    def cases(self, rows: Ints | None = None, weights: Floats | None = None) -> Cases:
        """Sort each column of numbers, for the whole table or for some of its rows."""
        table, engine = self.table, self.engine
        which = slice(None) if rows is None else rows
        labels = table.labels[which].copy()
        weights = np.array(table.weights[which] if weights is None else weights)
        entries = np.empty((len(self.numbers), len(labels)), np.int64)
        label_bits = (self.n_classes - 1).bit_length()
        low_bits = label_bits + len(labels).bit_length()

        def sort(slot: int) -> None:
            values = np.ascontiguousarray(table.columns[self.numbers[slot]][which], np.float64)
            keys = entries[slot]
            lost = engine.run(make_keys, values, labels, label_bits, low_bits, keys)
            keys.sort()
            engine.run(rank_keys, values, label_bits, low_bits, lost, keys)

        engine.map(entries.size, sort, range(len(entries)))
        rows = np.arange(len(table), dtype=np.int32) if rows is None else rows.astype(np.int32)
        return Cases(rows, labels, weights, entries, bool((weights == 1).all()))


def _rules(table: Table, settings: Settings) -> Rules:
    c45, compact = settings.learner == "c45", settings.learner == "compact"
    min_rows = settings.min_cases if c45 else 1 if compact else settings.min_samples_leaf or 0
    min_size = min_rows * table.unit
    if settings.fractional and not min_rows:
        # Without a floor, ID3 would go on splitting ever smaller parts of rows.
        min_size = min(table.unit, table.weights.min())
    return Rules(
        class_weight=_class_weight(table, settings),
        gini=settings.criterion == "gini",
        ratio=settings.criterion == "gain_ratio",
        fractional=settings.fractional,
        two_groups=compact,
        pool_small=bool(settings.min_samples_leaf or settings.min_weight_fraction_leaf),
        c45=c45,
        charge=table.unit if c45 or compact else 0.0,
        min_size=float(min_size),
        min_mass=float(settings.min_weight_fraction_leaf * table.weights.sum()),
        max_side=C45_MAX_SIDE * table.unit,
        min_gain=float(settings.min_gain),
        max_depth=int(
            min(limits.MAX_DEPTH + 1, np.inf if settings.max_depth is None else settings.max_depth)
        ),
        score_all=settings.criterion in ("gini", "gain_ratio"),
        tie=C45_TIE if c45 else TIE,
        breadth=np.zeros(0, np.int32),
    )


def _class_weight(table: Table, settings: Settings) -> Floats:
    if settings.class_weight is None:
        return np.ones(len(table.schema.classes))
    return as_class_weight(settings.class_weight, table.schema.labels, table.totals)


def _columns(table: Table) -> Columns:
    many = C45_MANY_VALUES * table.weights.sum() / table.unit
    info, n_numbers, n_categories = [], 0, 0
    for feature in table.schema.features:
        if feature.is_category:
            kind, slot = ORDERED if feature.ordered else CATEGORY, n_categories
            n_categories += 1
        else:
            kind, slot = NUMBER, n_numbers
            n_numbers += not feature.ignored
        n_values = len(feature.values)
        info.append(
            (
                UNUSED if feature.ignored else kind,
                slot,
                n_values,
                feature.has_missing,
                n_values >= many,
            )
        )
    columns = np.array(info, COLUMN)
    if columns["many_valued"][columns["kind"] != UNUSED].all():
        columns["many_valued"] = False
    return Columns(columns, table.codes)
