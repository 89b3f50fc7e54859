"""From the command's arguments to a learner, and to its tree."""

import io
import os
from pathlib import Path
from typing import Any, NamedTuple

from id3tree.cli import console
from id3tree.cli.options import (
    Algorithm,
    ColumnOptions,
    FileOptions,
    LearnerOptions,
    Method,
    PruningOptions,
)
from id3tree.cli.training import class_named, describe, load_data, load_test_data, make_table
from id3tree.data.table import Table
from id3tree.learners import ID3, LEARNERS, Compact, Learner, reduced_error
from id3tree.learners.post_pruning import post_pruned
from id3tree.text.words import series
from id3tree.tree.structure import Tree
from id3tree.utils.language import tr
from id3tree.utils.messages import Message

# A tree with more nodes than this is too large to print whole.
READABLE = 60


class Learned(NamedTuple):
    tree: Tree
    table: Table
    learner: Learner
    # The size of ID3's tree, if that was passed over for being too large.
    id3_leaves: int | None = None
    # The tree before --prune.
    unpruned: Tree | None = None

    def why_compact(self) -> str:
        return tr(
            "This is the compact tree, as ID3's has {n:,} leaves; --algorithm id3 gives that one.",
            n=self.id3_leaves,
        )


def learn_and_prune(
    data: str,
    options: LearnerOptions,
    pruning: PruningOptions,
    columns: ColumnOptions,
    layout: FileOptions,
) -> Learned:
    method = pruning.prune or (Method.reduced_error if pruning.prune_on else None)
    if (method == Method.reduced_error) != (pruning.prune_on is not None):
        raise ValueError(
            "--prune reduced_error, and no other method, takes its rows from --prune-on."
        )
    if pruning.alpha is not None and method in (None, Method.reduced_error):
        raise ValueError("--alpha goes only with --prune cost_complexity or --prune chi2.")
    learned = learn(data, options, columns, layout, may_be_large=method is not None)
    if method is None:
        return learned
    if pruning.prune_on is None:
        with console.progress("Pruning"):
            pruned = post_pruned(learned.tree, learned.table, str(method), pruning.alpha)
    else:
        held_out = load_test_data(learned.tree, pruning.prune_on, columns, layout)
        pruned = reduced_error.prune(learned.tree, *held_out)
    return learned._replace(tree=pruned, unpruned=learned.tree)


def learn(
    data: str | io.BytesIO,
    options: LearnerOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    may_be_large: bool = False,
) -> Learned:
    """Auto is ID3, unless that lacks an option, or makes too large a tree."""
    training, is_auto = load_data(data, columns, layout), options.algorithm == Algorithm.auto
    settings = learner_settings(options, columns, training.y.unique().tolist())
    default = ID3 if settings.keys() <= {*ID3.option_names()} else Compact
    learner = make_learner(default if is_auto else LEARNERS[options.algorithm], settings)
    is_auto = is_auto and default is ID3 and not may_be_large
    describe(table := make_table(training, columns, learner))
    with console.progress("Learning"):
        tree = learner.fit(table)
        is_large = (~tree.is_fixed).sum() > READABLE
        if not (is_auto and is_large and settings.keys() <= {*Compact.option_names()}):
            return Learned(tree, table, learner)
        learner = Compact(**settings)
        table = make_table(training, columns, learner)
        return Learned(learner.fit(table), table, learner, tree.n_leaves)


def learner_settings(
    options: LearnerOptions, columns: ColumnOptions, classes: list[Any]
) -> dict[str, Any]:
    """The learner's options that were given."""
    rising, falling = options.increasing or [], options.decreasing or []
    if both := {*rising} & {*falling}:
        raise ValueError(f"{both.pop()!r} is in both --increasing and --decreasing.")
    settings = {
        "start": options.start and _outline(options.start),
        "min_samples_leaf": options.min_leaf,
        "positive": None if options.positive is None else class_named(options.positive, classes),
        "costs": _costs(options.cost, classes) if options.cost else None,
        "class_weight": "balanced" if options.balanced else None,
        "objective": options.objective and str(options.objective),
        "monotonic_cst": dict.fromkeys(rising, 1) | dict.fromkeys(falling, -1) or None,
        "max_depth": options.max_depth,
        "max_leaf_nodes": options.max_leaves,
        "criterion": options.criterion and str(options.criterion),
        "splits": "binary" if options.binary else None,
        "identifiers": "keep" if columns.keep_identifiers else None,
    }
    return {name: value for name, value in settings.items() if value is not None}


def _outline(given: str) -> str:
    return Path(given).read_text(encoding="utf-8-sig") if os.path.isfile(given) else given


def _costs(given: list[str], classes: list[Any]) -> dict[Any, Any]:
    by_class, by_pair = {}, {}
    for each in given:
        name, _, cost = each.rpartition("=")
        truth, _, answer = (class_named(part, classes) for part in name.partition(":"))
        if not name or not cost.replace(".", "", 1).isdecimal():
            raise ValueError(f"--cost takes CLASS=NUMBER, such as bad=5; got {each!r}.")
        if class_named(name, classes) not in classes and {truth, answer} <= {*classes}:
            by_pair[truth, answer] = float(cost)
        else:
            by_class[class_named(name, classes)] = float(cost)
    if not by_pair or not by_class.keys() <= {*classes}:
        return by_class
    return {
        t: {a: by_pair.get((t, a), by_class.get(t, 1) * (a != t)) for a in classes} for t in classes
    }


def make_learner(kind: type[Learner], settings: dict[str, Any]) -> Learner:
    for name in sorted(settings.keys() - kind.option_names()):
        able = [each.name for each in LEARNERS.values() if name in each.option_names()]
        template = "{flag} goes only with --algorithm {able}."
        raise ValueError(
            Message(template, flag=Message(f"{{option.{name}}}"), able=series(able, "or"))
        )
    return kind(**settings)
