"""`id3tree fit`: a tree, and how far to trust it."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from id3tree.cli import console
from id3tree.cli.evaluate import as_dict, records, scores_of
from id3tree.cli.learning import READABLE, Learned, learn
from id3tree.cli.options import ColumnOptions, FileOptions, LearnerOptions
from id3tree.cli.outputs import check_outputs, check_suffix
from id3tree.cli.training import load_test_data
from id3tree.evaluation.cross_validation import can_cross_validate, cross_validate
from id3tree.evaluation.held_out import evaluate
from id3tree.evaluation.scores import Evaluation
from id3tree.evaluation.sizes import size_table
from id3tree.explain.review import Review
from id3tree.export import model_file
from id3tree.learners import ID3
from id3tree.text.branches import Labels
from id3tree.text.document import Document
from id3tree.text.printout import to_text
from id3tree.text.words import counted, tenths
from id3tree.tree.structure import Tree

# Of a textbook tree that is too large to read, at most this many nodes are printed.
TOP = 36


class Files(NamedTuple):
    draw: str | None
    report: str | None
    save: str | None
    plot_sizes: str | None


class Checks(NamedTuple):
    """How the tree is to be judged."""

    n_folds: int
    test: str | None
    sizes: bool


class Verdict(NamedTuple):
    validation: Evaluation | None
    test: Evaluation | None
    sizes: pd.DataFrame | None


def run(
    data: str,
    options: LearnerOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    files: Files,
    checks: Checks,
    style: str,
    full: bool,
    as_json: bool,
) -> None:
    checks = checks._replace(sizes=checks.sizes or files.plot_sizes is not None)
    if checks.n_folds == 1 or (checks.sizes and not checks.n_folds):
        raise ValueError("--folds must be 2 or more, or 0 for no cross-validation and no --sizes.")
    check_outputs([data, checks.test or data, options.start or data], *files)
    check_suffix("--report", files.report, (".html", ".htm"))
    check_suffix("--draw", files.draw, (".svg", ".png", ".pdf", ".dot"))
    check_suffix("--plot-sizes", files.plot_sizes, (".svg", ".png", ".pdf"))

    learned = learn(data, options, columns, layout)
    tree = learned.tree
    test = (
        None
        if checks.test is None
        else evaluate(tree, *load_test_data(tree, checks.test, columns, layout))
    )
    # Files come before text, since a reader such as `head` may close the pipe. The tree comes
    # before its folds, so that a slow or failed validation never costs it.
    _write_tree(tree, files, style, full)
    if not as_json:
        is_cut = isinstance(learned.learner, ID3) and len(tree) > READABLE and not full
        with suppress(BrokenPipeError):
            console.show((_top(tree) if is_cut else to_text(tree)) + "\n")
    verdict = _judge(learned, checks, test)
    _write_verdict(learned, verdict, files)
    if as_json:
        console.deliver_json(_as_json(learned, verdict))
    else:
        console.show("\n".join(_lines(learned, verdict)))


def _judge(learned: Learned, checks: Checks, test: Evaluation | None) -> Verdict:
    tree, table, validation, sizes = learned.tree, learned.table, None, None
    if checks.n_folds and can_cross_validate(tree):
        with console.progress("Cross-validating", checks.n_folds) as advance:
            validation = cross_validate(tree, table, checks.n_folds, on_fold=advance)
    if checks.sizes:
        with console.progress("Comparing sizes", checks.n_folds) as advance:
            sizes = size_table(tree, table, checks.n_folds, on_fold=advance)
    return Verdict(validation, test, sizes)


def _write_tree(tree: Tree, files: Files, style: str, full: bool) -> None:
    if files.save is not None:
        model_file.save(tree, files.save)
        console.note(f"Wrote {files.save}.")
    if files.draw is not None:
        from id3tree.plots.picture import Drawing, draw

        with console.progress("Drawing"):
            draw(Drawing(tree, "all" if full else None, style=style), files.draw)
        console.note(f"Wrote {files.draw}.")


def _write_verdict(learned: Learned, verdict: Verdict, files: Files) -> None:
    if files.plot_sizes is not None:
        from id3tree.plots.sizes import save_sizes

        save_sizes(verdict.sizes, files.plot_sizes)
        console.note(f"Wrote {files.plot_sizes}.")
    if files.report is not None:
        from id3tree.web.report import report

        with console.progress("Writing the report"):
            review = Review(learned.tree, learned.table)
            report(review, files.report, verdict.validation, verdict.test)
        console.note(f"Wrote {files.report}.")


def _top(tree: Tree) -> str:
    """As many whole levels as fit, or the first branches of a root that has too many."""
    nodes_down_to = np.bincount(tree.depths).cumsum()
    depth = max(1, int((nodes_down_to <= TOP).sum()) - 1)
    lines = to_text(tree, depth).split("\n")
    if (n_lines := nodes_down_to[depth]) > TOP + 1:
        lines[TOP:n_lines] = [f"└─ … {n_lines - TOP:,} more branches"]
    return "\n".join([*lines, "This is only the top of the tree; --full prints all of it."])


def _lines(learned: Learned, verdict: Verdict) -> list[str]:
    tree = learned.tree
    lines = [f"{counted(tree.n_leaves, 'leaf', 'leaves')}, depth {tree.depths[-1]}."]
    lines += verdict.validation.sentences() if verdict.validation else []
    lines += [learned.why_compact()] if learned.id3_leaves else []
    lines += ["", str(verdict.test)] if verdict.test else []
    return lines if verdict.sizes is None else [*lines, "", _size_text(verdict.sizes)]


def _size_text(sizes: pd.DataFrame) -> str:
    page, has_costs = Document(), "cv_cost" in sizes
    rows = [
        [
            f"{each.Index:,}",
            *([f"{each.cv_cost:.3f}"] if has_costs else []),
            tenths(each.training_error),
            f"{tenths(each.cv_error)} ± {tenths(each.cv_error_se)}",
            f"{each.cv_log_loss:.3f}",
            "this tree" * each.chosen,
        ]
        for each in sizes.itertuples()
    ]
    header = [
        "Leaves",
        *["Cost"] * has_costs,
        "Training error",
        "Cross-validated error",
        "Log loss",
        "",
    ]
    page.table(header, rows, "r" * (len(header) - 1) + "l")
    return str(page)


def _as_json(learned: Learned, verdict: Verdict) -> dict[str, Any]:
    tree, labels, validation = learned.tree, Labels(learned.tree), verdict.validation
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
        **scores_of(validation),
        "id3_leaves": learned.id3_leaves,
        "test": verdict.test and as_dict(verdict.test),
        "sizes": None if verdict.sizes is None else records(verdict.sizes),
        "nodes": nodes,
    }
