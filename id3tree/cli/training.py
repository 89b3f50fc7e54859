"""From the command's arguments to a training table and a learner's settings."""

import os
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from id3tree.cli import console
from id3tree.cli.options import ColumnOptions, FileOptions, LearnerOptions
from id3tree.data.frame import listed, place_of
from id3tree.data.schema import Feature, Schema
from id3tree.data.suspects import has_id_name
from id3tree.data.table import Table
from id3tree.datasets import BUILT_IN
from id3tree.learners import LEARNERS, Learner
from id3tree.text.words import counted, series
from id3tree.tree.structure import Tree
from id3tree.utils.messages import Message

if TYPE_CHECKING:
    from id3tree.reading import Reading

# With more classes than this, most of them seen once or twice, the target is probably a mistake.
MANY_CLASSES = 20


def built_in(data: str) -> pd.DataFrame | None:
    """The table of that name, unless the user has a file of that name."""
    if data in BUILT_IN and not os.path.isfile(data):
        return pd.concat(BUILT_IN[data](), axis=1)
    if data != "-" and not os.path.exists(os.path.expanduser(data)):
        raise ValueError(f"There is no file {data!r}. The built-in tables are {listed(BUILT_IN)}.")
    return None


def read_file(
    source: Any, layout: FileOptions, schema: Schema | None = None, **more: Any
) -> "Reading":
    from id3tree.reading import Options, read

    options = Options(**asdict(layout), **more)
    if source == "-" and os.isatty(0):
        console.note("Reading the table from the keyboard. End it with Ctrl-D.")
    with console.progress("Reading"):
        reading = read(source, options, schema)
    for note in reading.notes:
        console.note(note)
    return reading


def load_table(data: str, columns: ColumnOptions, layout: FileOptions, learner: Learner) -> Table:
    """Read the data, give each column its role, and say what was decided."""
    ignore, categorical = columns.ignore or [], columns.categorical or []
    count, decimal_comma = columns.count, False
    if (frame := built_in(data)) is None:
        from id3tree.reading import ends_with_counts

        # As text, a column that is left out cannot fail to be read.
        reading = read_file(data, layout, categorical=[*categorical, *ignore])
        frame, decimal_comma = reading.table, reading.decimal_comma
        is_free = frame.columns[-1] != columns.target and not columns.no_count
        if count is None and is_free and ends_with_counts(frame):
            count = frame.columns[-1]
            console.note(f"Took {count!r} as the count of each row; --no-count overrides this.")
    target = _target(frame, columns, count)

    frame = _with_target(frame, target)
    X = frame.drop(columns=[target, *ignore, *([] if count is None else [count])])
    if X.columns.empty:
        raise ValueError(f"There is no column left to predict {target!r} from.")
    learner = replace(learner, categorical_features=[name for name in categorical if name in X])
    counts = None if count is None else _counts(frame[count])
    table = learner.make_table(X, _labels(frame[target]), counts)
    _describe(table)
    markers = None if layout.na is None else tuple(layout.na)
    schema = replace(table.schema, gap_markers=markers, decimal_comma=decimal_comma)
    return replace(table, schema=schema)


def _target(frame: pd.DataFrame, columns: ColumnOptions, count: str | None) -> Any:
    names = frame.columns.tolist()
    others = [*(columns.ignore or []), *([] if count is None else [count])]
    for name in (*others, *(columns.categorical or [])):
        place_of(name, names)
    if columns.target in others:
        raise ValueError(
            f"{columns.target!r} cannot be the target and also in --count or --ignore."
        )
    if columns.target is not None:
        return names[place_of(columns.target, names)]
    left = [name for name in names if name not in others]
    # A remark beside the table makes a column with no name and few values.
    while left and str(left[-1]).startswith("Unnamed: ") and frame[left[-1]].isna().mean() > 0.5:
        left.pop()
    if not left:
        raise ValueError("There is no column left to be the target.")
    which = "the last column" if left[-1] == names[-1] else "the last column that is left"
    console.note(f"The target is {which}, {left[-1]!r}; --target chooses another.")
    return left[-1]


def _with_target(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    known = frame[target].notna()
    if not known.any():
        raise ValueError(f"No row has a value for the target, {target!r}.")
    if known.all():
        return frame
    console.note(f"Left out {counted((~known).sum(), 'row')} with no value for {target!r}.")
    return frame[known]


def _labels(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "f":
        return column
    if len(odd := column[(column % 1 != 0) | (column.abs() > 2**53)]):
        raise ValueError(
            f"The target {column.name!r} holds measurements, such as {odd.iloc[0]}, and id3tree "
            "predicts classes. Choose another --target, or name it in --categorical."
        )
    # Missing values make a column of whole numbers float.
    return column.astype("int64")


def _counts(column: pd.Series) -> pd.Series:
    counts = pd.to_numeric(column.astype(object), errors="coerce").astype(float)
    if len(odd := column[~counts.between(0, float("inf"), "left")]):
        found = "an empty cell" if pd.isna(odd.iloc[0]) else listed(odd[:1])
        raise ValueError(
            f"The counts in {column.name!r} must be numbers, 0 or more, but row "
            f"{odd.index[0] + 1} of the data has {found}."
        )
    if not counts.any():
        raise ValueError(f"Every count in {column.name!r} is 0.")
    return counts


def _describe(table: Table) -> None:
    schema, n_rows = table.schema, table.weights.sum()
    kinds = pd.Series([feature.kind for feature in schema.features]).value_counts(sort=False)
    plurals = {"category": "categories", "number": "numbers", "date": "dates"}
    columns = series([f"{counted(n, 'column')} of {plurals[kind]}" for kind, n in kinds.items()])
    classes = counted(len(schema.classes), "class", "classes")
    console.note(f"Read {counted(n_rows, 'row')} in {classes}, with {columns}.")
    if schema.ignored:
        console.note(
            f"Set aside {listed(schema.ignored)}: an identifier cannot predict a new row. "
            "--keep-identifiers uses it anyway."
        )
    if many := [f.name for f in schema.features if _is_nearly_identifier(f, n_rows)]:
        console.note(
            f"Check {listed(many)}: a column that names rows flatters the tree, and shows those "
            "names in it. --ignore leaves it out."
        )
    if len(schema.classes) > max(MANY_CLASSES, n_rows / 3):
        console.note(f"Few rows share a value of {schema.target!r}. Is it the right --target?")


def _is_nearly_identifier(feature: Feature, n_rows: float) -> bool:
    has_many_values = len(feature.values) > max(MANY_CLASSES, n_rows / 2)
    is_numbered = feature.kind == "number" and has_id_name(feature.name)
    return not feature.ignored and (has_many_values or is_numbered)


def make_learner(options: LearnerOptions, columns: ColumnOptions) -> Learner:
    kind, criterion = LEARNERS[options.algorithm], options.criterion and str(options.criterion)
    settings: dict[str, Any] = {
        "max_depth": options.max_depth,
        "max_leaf_nodes": options.max_leaves,
        "criterion": criterion,
    }
    settings = {name: value for name, value in settings.items() if value is not None}
    for name in settings.keys() - kind.option_names():
        able = [each.name for each in LEARNERS.values() if name in each.option_names()]
        template = "{flag} goes only with --algorithm {able}."
        raise ValueError(
            Message(template, flag=Message(f"{{option.{name}}}"), able=series(able, "or"))
        )
    return kind(**settings, identifiers="keep" if columns.keep_identifiers else "auto")


def grow(table: Table, learner: Learner) -> Tree:
    with console.progress("Learning"):
        return learner.fit(table)
