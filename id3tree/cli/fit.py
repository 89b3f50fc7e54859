"""`id3tree fit`: a tree, and how far to trust it."""

from typing import Any, NamedTuple

import numpy as np

from id3tree.cli import console
from id3tree.cli.options import ColumnOptions, FileOptions, LearnerOptions
from id3tree.cli.outputs import check_outputs, check_suffix
from id3tree.cli.training import grow, load_table, make_learner
from id3tree.data.table import Table
from id3tree.evaluation.cross_validation import Validation, cross_validate
from id3tree.explain.review import Review
from id3tree.export import model_file
from id3tree.learners import ID3, Compact, Learner
from id3tree.text.branches import Labels
from id3tree.text.printout import to_text
from id3tree.text.words import class_name, counted
from id3tree.tree.structure import Tree

# A tree with more nodes than READABLE is too large to read, and at most TOP of them are printed.
READABLE, TOP = 60, 36
# So many held-out rows give the compact tree's accuracy to about half a point, which a hint needs.
ENOUGH_FOR_A_HINT = 10_000


class Files(NamedTuple):
    draw: str | None
    report: str | None
    save: str | None


class Fit(NamedTuple):
    tree: Tree
    validation: Validation | None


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
    learner = make_learner(options, columns)
    if n_folds == 1:
        raise ValueError("--folds must be 2 or more, or 0 for no cross-validation.")
    check_outputs([data], *files)
    check_suffix("--report", files.report, (".html", ".htm"))
    if files.draw is not None:
        from id3tree.plots.picture import FORMATS

        check_suffix("--draw", files.draw, FORMATS)

    table = load_table(data, columns, layout, learner)
    fit, compact = _fit(table, learner, n_folds), None
    # Files come first, since a reader such as `head` may close the pipe on the text.
    _write(fit, table, files, full)
    is_too_large = isinstance(learner, ID3) and len(fit.tree) > READABLE
    if is_too_large:
        instead = Compact(max_depth=options.max_depth, max_leaf_nodes=options.max_leaves)
        compact = _fit(table, instead, n_folds, ENOUGH_FOR_A_HINT)
    if as_json:
        console.deliver_json(_as_json(fit, compact))
    else:
        text = _top(fit.tree) if is_too_large and not full else to_text(fit.tree)
        console.show("\n".join([text, "", *_verdict(fit, compact)]))


def _fit(table: Table, learner: Learner, n_folds: int, enough: float = np.inf) -> Fit:
    tree = grow(table, learner)
    with console.progress("Cross-validating", n_folds) as advance:
        validation = cross_validate(table, learner, n_folds, advance, enough) if n_folds else None
    return Fit(tree, validation)


def _write(fit: Fit, table: Table, files: Files, full: bool) -> None:
    if files.save is not None:
        model_file.save(fit.tree, files.save)
        console.note(f"Wrote {files.save}.")
    if files.draw is not None:
        from id3tree.plots.picture import Drawing, draw

        with console.progress("Drawing"):
            draw(Drawing(fit.tree, "all" if full else None), files.draw)
        console.note(f"Wrote {files.draw}.")
    if files.report is not None:
        from id3tree.web.report import report

        with console.progress("Writing the report"):
            report(Review(fit.tree, table), files.report, validation=fit.validation)
        console.note(f"Wrote {files.report}.")


def _top(tree: Tree) -> str:
    """As many whole levels as fit, or the first branches of a root that has too many."""
    nodes_down_to = np.bincount(tree.depths).cumsum()
    depth = max(1, int((nodes_down_to <= TOP).sum()) - 1)
    lines = to_text(tree, depth).split("\n")
    if (n_lines := nodes_down_to[depth]) > TOP + 1:
        lines[TOP:n_lines] = [f"└─ … {n_lines - TOP:,} more branches"]
    return "\n".join([*lines, "This is only the top of the tree; --full prints all of it."])


def _verdict(fit: Fit, compact: Fit | None) -> list[str]:
    tree, validation = fit
    lines = [f"{counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depths[-1]}."]
    if validation:
        commonest = class_name(tree, int(tree.counts[0].argmax()))
        lines.append(
            f"Cross-validated accuracy: {validation.accuracy:.1%} ({validation.n_folds} folds). "
            f"Always guessing {commonest}: {validation.baseline:.1%}."
        )
    if compact:
        accuracy = f" and {compact.validation.accuracy:.1%} accuracy" if compact.validation else ""
        leaves = counted(compact.tree.n_leaves, "leaf", "leaves")
        lines.append(f"The compact tree has {leaves}{accuracy}: use --algorithm compact.")
    return lines


def _as_json(fit: Fit, compact: Fit | None) -> dict[str, Any]:
    tree, labels = fit.tree, Labels(fit.tree)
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
        **_figures(fit),
        "compact": _figures(compact) if compact else None,
        "nodes": nodes,
    }


def _figures(fit: Fit) -> dict[str, Any]:
    tree, validation = fit
    return {
        "leaves": tree.n_leaves,
        "depth": tree.depths[-1],
        "folds": validation.n_folds if validation else 0,
        "accuracy": validation and validation.accuracy,
        "baseline": validation and validation.baseline,
    }
