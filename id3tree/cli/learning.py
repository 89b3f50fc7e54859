"""From the command's arguments to a learner, and to its tree."""

from typing import Any, NamedTuple

from id3tree.cli import console
from id3tree.cli.options import Algorithm, ColumnOptions, FileOptions, LearnerOptions
from id3tree.cli.training import describe, load_data, make_table
from id3tree.data.table import Table
from id3tree.learners import ID3, LEARNERS, Compact, Learner
from id3tree.text.words import series
from id3tree.tree.structure import Tree
from id3tree.utils.messages import Message

# A tree with more nodes than this is too large to print whole.
READABLE = 60


class Learned(NamedTuple):
    tree: Tree
    table: Table
    learner: Learner
    # The size of ID3's tree, if that was passed over for being too large.
    id3_leaves: int | None = None

    def why_compact(self) -> str:
        return (
            f"This is the compact tree, as ID3's has {self.id3_leaves:,} leaves; --algorithm id3 "
            "gives that one."
        )


def learn(
    data: str, options: LearnerOptions, columns: ColumnOptions, layout: FileOptions
) -> Learned:
    """Auto is ID3, unless its tree is too large to read and the compact learner has the options."""
    settings, is_auto = _settings(options, columns), options.algorithm == Algorithm.auto
    learner = _make_learner(ID3 if is_auto else LEARNERS[options.algorithm], settings)
    training = load_data(data, columns, layout)
    describe(table := make_table(training, columns, learner))
    with console.progress("Learning"):
        tree = learner.fit(table)
        if not (is_auto and len(tree) > READABLE and settings.keys() <= {*Compact.option_names()}):
            return Learned(tree, table, learner)
        learner = Compact(**settings)
        table = make_table(training, columns, learner)
        return Learned(learner.fit(table), table, learner, tree.n_leaves)


def _settings(options: LearnerOptions, columns: ColumnOptions) -> dict[str, Any]:
    """The learner's options that were given."""
    settings = {
        "max_depth": options.max_depth,
        "max_leaf_nodes": options.max_leaves,
        "criterion": options.criterion and str(options.criterion),
        "identifiers": "keep" if columns.keep_identifiers else None,
    }
    return {name: value for name, value in settings.items() if value is not None}


def _make_learner(kind: type[Learner], settings: dict[str, Any]) -> Learner:
    for name in sorted(settings.keys() - kind.option_names()):
        able = [each.name for each in LEARNERS.values() if name in each.option_names()]
        template = "{flag} goes only with --algorithm {able}."
        raise ValueError(
            Message(template, flag=Message(f"{{option.{name}}}"), able=series(able, "or"))
        )
    return kind(**settings)
