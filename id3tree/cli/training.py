"""From the command's arguments to a training table."""

import io
import os
from collections.abc import Collection, Hashable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from id3tree.cli import console
from id3tree.cli.options import ColumnOptions, FileOptions
from id3tree.cli.roles import ends_with_counts, find_target
from id3tree.data.class_counts import from_class_counts
from id3tree.data.frame import listed, place_of
from id3tree.data.suspects import has_id_name
from id3tree.data.table import Table
from id3tree.datasets import BUILT_IN
from id3tree.learners import Learner
from id3tree.text.words import counted, literal, rows_text, series
from id3tree.tree.structure import Tree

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
    source: Any, layout: FileOptions, needed: Collection[Hashable] | None = None, **more: Any
) -> "Reading":
    from id3tree.reading import Options, read

    options = replace(Options(**asdict(layout), **more), numeric=layout.numeric or ())
    if source == "-" and os.isatty(0):
        console.note("Reading the table from the keyboard. End it with Ctrl-D.")
    with console.progress("Reading"):
        reading = read(source, options, needed)
    for note in reading.notes:
        console.note(note)
    return reading


def read_like(tree: Tree, data: str, layout: FileOptions) -> "Reading":
    """New data for a model."""
    table = built_in(data)
    source = data if table is None else io.BytesIO(table.to_csv(index=False).encode())
    return read_file(source, layout, {tree.schema.names[f] for f in tree.tested}, like=tree.schema)


def load_test_data(
    tree: Tree, data: str, columns: ColumnOptions, layout: FileOptions
) -> "TrainingData":
    reading = read_like(tree, data, layout)
    frame, target = reading.table, columns.target or tree.schema.target
    if columns.class_counts:
        X, y, counts = _by_class(frame, columns)
        return TrainingData(X, y.map(lambda name: class_named(name, tree.schema.labels)), counts)
    if target is None:
        raise ValueError("The model does not know its target's name. Name that column in --target.")
    place_of(target, frame.columns.tolist())
    count = columns.count or reading.grid.count
    if (
        count is None
        and not columns.no_count
        and frame.columns[-1] not in (target, *tree.schema.names)
    ):
        numbers = frame.iloc[:, :-1].assign(
            **{str(frame.columns[-1]): _as_numbers(frame.iloc[:, -1])}
        )
        count = frame.columns[-1] if ends_with_counts(numbers) else None
    if count is not None:
        place_of(count, frame.columns.tolist())
        console.note(f"Took {count!r} as the count of each row.")
    frame = _with_target(frame, target)
    truth = (
        frame[target]
        .astype(object)
        .map({v: class_named(v, tree.schema.labels) for v in frame[target].unique()})
    )
    return TrainingData(frame, truth, None if count is None else _counts(frame[count]))


def class_named(text: Any, classes: list[Any]) -> Any:
    """The class that is printed so, in any case if that is clear. Otherwise, the text as it is."""
    for spell in (str, str.casefold):
        if len(found := [c for c in classes if spell(literal(c)) == spell(literal(text))]) == 1:
            return found[0]
    return text


class TrainingData(NamedTuple):
    X: pd.DataFrame
    y: pd.Series
    counts: pd.Series | None


def load_data(data: str | io.BytesIO, columns: ColumnOptions, layout: FileOptions) -> TrainingData:
    """Read the data, give each column its role, and say what was decided."""
    ignore: list[Any] = list(columns.ignore or [])
    count: Any = columns.count
    declared = None
    if (frame := built_in(data) if isinstance(data, str) else None) is None:
        # As text, a column that is left out cannot fail to be read.
        reading = read_file(data, layout, categorical=[*(columns.categorical or []), *ignore])
        frame, grid = reading.table, reading.grid
        declared, ignore = (
            grid.target,
            [*ignore, *(n for n in grid.left_out if n != columns.target)],
        )
        found = grid.count or (frame.columns[-1] if ends_with_counts(frame) else None)
        is_wanted = not (columns.no_count or columns.class_counts)
        if count is None and found not in (None, columns.target) and is_wanted:
            count = found
            console.note(f"Took {count!r} as the count of each row; --no-count overrides this.")
    others = [*ignore, *([] if count is None else [count])]
    for name in (*others, *(columns.categorical or [])):
        place_of(name, frame.columns.tolist())
    if columns.class_counts:
        return _by_class(frame.drop(columns=ignore), columns)
    target = find_target(frame, columns, others, declared)

    frame = _with_target(frame, target)
    X = frame.drop(columns=[target, *others])
    if X.columns.empty:
        raise ValueError(f"There is no column left to predict {target!r} from.")
    return TrainingData(X, _labels(frame[target]), None if count is None else _counts(frame[count]))


def _by_class(frame: pd.DataFrame, columns: ColumnOptions) -> TrainingData:
    """With no column of classes, --target only says what to call them."""
    if columns.count is not None or columns.target in frame:
        raise ValueError("--class-counts takes the place of --count, and of a column in --target.")
    names = columns.class_counts or []
    return TrainingData(*from_class_counts(frame, names, target=columns.target or "class"))


def make_table(training: TrainingData, columns: ColumnOptions, learner: Learner) -> Table:
    categorical = [name for name in columns.categorical or [] if name in training.X]
    return replace(learner, categorical_features=categorical).make_table(*training)


def _with_target(frame: pd.DataFrame, target: Hashable) -> pd.DataFrame:
    known = frame[target].notna()
    if not known.any():
        raise ValueError(f"No row has a value for the target, {target!r}.")
    if known.all():
        return frame
    console.note(f"Left out {rows_text((~known).sum())} with no value for {target!r}.")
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


def _as_numbers(column: pd.Series) -> pd.Series:
    return pd.to_numeric(column.astype(object), errors="coerce").astype(float)


def _counts(column: pd.Series) -> pd.Series:
    counts = _as_numbers(column)
    if len(odd := column[~counts.between(0, float("inf"), "left")]):
        found = "an empty cell" if pd.isna(odd.iloc[0]) else listed(odd[:1])
        raise ValueError(
            f"The counts in {column.name!r} must be numbers, 0 or more, but row "
            f"{odd.index[0] + 1} of the data has {found}."
        )
    if not counts.any():
        raise ValueError(f"Every count in {column.name!r} is 0.")
    return counts


def describe(table: Table) -> None:
    schema, n_rows = table.schema, table.weights.sum()
    kinds = pd.Series([feature.kind for feature in schema.features]).value_counts(sort=False)
    plurals = {"category": "categories", "number": "numbers", "date": "dates"}
    columns = series(
        [f"{counted(n, 'column', 'columns')} of {plurals[kind]}" for kind, n in kinds.items()]
    )
    classes = counted(len(schema.classes), "class", "classes")
    console.note(f"Read {rows_text(n_rows)} in {classes}, with {columns}.")
    if schema.ignored:
        console.note(
            f"Set aside {listed(schema.ignored)}: an identifier cannot predict a new row. "
            "--keep-identifiers uses it anyway."
        )
    numbers = [feature for feature in schema.features if feature.kind == "number"]
    if many := [f.name for f in numbers if has_id_name(f.name) and not f.ignored]:
        console.note(
            f"Check {listed(many)}: a column that names rows flatters the tree, and shows those "
            "names in it. --ignore leaves it out."
        )
    if len(schema.classes) > max(MANY_CLASSES, n_rows / 3):
        console.note(f"Few rows share a value of {schema.target!r}. Is it the right --target?")
