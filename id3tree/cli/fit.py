"""`id3tree fit`: a tree, and how far to trust it."""

from typing import Any, NamedTuple

import numpy as np

from id3tree.cli import console
from id3tree.cli.learning import READABLE, Learned, learn
from id3tree.cli.options import ColumnOptions, FileOptions, LearnerOptions
from id3tree.cli.outputs import check_outputs, check_suffix
from id3tree.data.table import Table
from id3tree.evaluation.cross_validation import Validation, cross_validate
from id3tree.explain.review import Review
from id3tree.export import model_file
from id3tree.learners import ID3
from id3tree.text.branches import Labels
from id3tree.text.printout import to_text
from id3tree.text.words import class_name, counted
from id3tree.tree.structure import Tree

# Of a textbook tree that is too large to read, at most this many nodes are printed.
TOP = 36


class Files(NamedTuple):
    draw: str | None
    report: str | None
    save: str | None


def run(
    data: str,
    options: LearnerOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    files: Files,
    n_folds: int,
    full: bool,
    as_json: bool,
) -> None:
    if n_folds == 1:
        raise ValueError("--folds must be 2 or more, or 0 for no cross-validation.")
    check_outputs([data], *files)
    check_suffix("--report", files.report, (".html", ".htm"))
    if files.draw is not None:
        from id3tree.plots.picture import FORMATS

        check_suffix("--draw", files.draw, FORMATS)

    learned = learn(data, options, columns, layout)
    tree, table, learner, _ = learned
    with console.progress("Cross-validating", n_folds) as advance:
        validation = cross_validate(table, learner, n_folds, advance) if n_folds else None
    # Files come first, since a reader such as `head` may close the pipe on the text.
    _write(tree, table, validation, files, full)
    if as_json:
        console.deliver_json(_as_json(learned, validation))
    else:
        is_cut = isinstance(learner, ID3) and len(tree) > READABLE and not full
        text = _top(tree) if is_cut else to_text(tree)
        console.show("\n".join([text, "", *_verdict(learned, validation)]))


def _write(
    tree: Tree, table: Table, validation: Validation | None, files: Files, full: bool
) -> None:
    if files.save is not None:
        model_file.save(tree, files.save)
        console.note(f"Wrote {files.save}.")
    if files.draw is not None:
        from id3tree.plots.picture import Drawing, draw

        with console.progress("Drawing"):
            draw(Drawing(tree, "all" if full else None), files.draw)
        console.note(f"Wrote {files.draw}.")
    if files.report is not None:
        from id3tree.web.report import report

        with console.progress("Writing the report"):
            report(Review(tree, table), files.report, validation)
        console.note(f"Wrote {files.report}.")


def _top(tree: Tree) -> str:
    """As many whole levels as fit, or the first branches of a root that has too many."""
    nodes_down_to = np.bincount(tree.depths).cumsum()
    depth = max(1, int((nodes_down_to <= TOP).sum()) - 1)
    lines = to_text(tree, depth).split("\n")
    if (n_lines := nodes_down_to[depth]) > TOP + 1:
        lines[TOP:n_lines] = [f"└─ … {n_lines - TOP:,} more branches"]
    return "\n".join([*lines, "This is only the top of the tree; --full prints all of it."])


def _verdict(learned: Learned, validation: Validation | None) -> list[str]:
    tree = learned.tree
    lines = [f"{counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depths[-1]}."]
    if validation:
        commonest = class_name(tree, int(tree.counts[0].argmax()))
        lines.append(
            f"Cross-validated accuracy: {validation.accuracy:.1%} ({validation.n_folds} folds). "
            f"Always guessing {commonest}: {validation.baseline:.1%}."
        )
    if learned.id3_leaves:
        lines.append(learned.why_compact())
    return lines


def _as_json(learned: Learned, validation: Validation | None) -> dict[str, Any]:
    tree, labels = learned.tree, Labels(learned.tree)
    nodes = [
        {
            "id": node,
            "condition": labels.text(node),
            "feature": None if tree.is_leaf[node] else tree.feature(node).name,
            "gain": None if tree.is_leaf[node] else float(tree.notes["gain"][node]),
            "counts": tree.counts[node].tolist(),
            "prediction": tree.schema.labels[tree.answers[node]],
            "children": list(tree.children(node)),
        }
        for node in range(len(tree))
    ]
    return {
        "algorithm": tree.origin.learner,
        "target": tree.schema.target,
        "classes": tree.schema.labels,
        "rows": float(tree.sizes[0]),
        "set_aside": tree.schema.ignored,
        "leaves": tree.n_leaves,
        "depth": tree.depths[-1],
        "folds": validation.n_folds if validation else 0,
        "accuracy": validation and validation.accuracy,
        "baseline": validation and validation.baseline,
        "id3_leaves": learned.id3_leaves,
        "nodes": nodes,
    }
