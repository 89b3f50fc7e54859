"""`id3tree fit`: a tree, and how far to trust it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from id3tree.cli import console
from id3tree.cli.evaluate import as_dict, records, scores_of
from id3tree.cli.learning import READABLE, Learned, learn_and_prune
from id3tree.cli.options import ColumnOptions, FileOptions, LearnerOptions, PruningOptions
from id3tree.cli.outputs import check_outputs, check_suffix
from id3tree.cli.training import TrainingData, load_test_data
from id3tree.evaluation.cross_validation import can_cross_validate, cross_validate
from id3tree.evaluation.held_out import evaluate
from id3tree.evaluation.scores import Evaluation
from id3tree.evaluation.sizes import size_table
from id3tree.explain.review import Review
from id3tree.export import model_file
from id3tree.learners import C45, ID3
from id3tree.text.branches import Labels
from id3tree.text.document import Document
from id3tree.text.printout import to_text
from id3tree.text.words import leaves_text, tenths
from id3tree.tree.structure import Tree
from id3tree.utils.checks import check_choice
from id3tree.utils.language import languages, numeral, speaking, tr

# Of a textbook tree that is too large to read, at most this many nodes are printed.
TOP = 36


class Files(NamedTuple):
    draw: str | None
    report: str | None
    save: str | None
    plot_sizes: str | None
    steps: str | None


class Looks(NamedTuple):
    style: str
    full: bool
    cuts: bool
    lang: str


class Checks(NamedTuple):
    """How the tree is to be judged."""

    n_folds: int
    test: str | None
    sizes: bool


class Verdict(NamedTuple):
    validation: Evaluation | None
    sizes: pd.DataFrame | None
    test: Evaluation | None


def run(
    data: str,
    options: LearnerOptions,
    pruning: PruningOptions,
    columns: ColumnOptions,
    layout: FileOptions,
    files: Files,
    checks: Checks,
    looks: Looks,
    as_json: bool,
) -> None:
    checks = checks._replace(sizes=checks.sizes or files.plot_sizes is not None)
    if checks.n_folds == 1 or (checks.sizes and not checks.n_folds):
        raise ValueError("--folds must be 2 or more, or 0 for no cross-validation and no --sizes.")
    check_outputs(
        [data, checks.test or data, options.start or data, pruning.prune_on or data], *files
    )
    check_suffix("--report", files.report, (".html", ".htm"))
    check_suffix("--draw", files.draw, (".svg", ".png", ".pdf", ".dot"))
    check_suffix("--plot-sizes", files.plot_sizes, (".svg", ".png", ".pdf"))
    check_suffix("--steps", files.steps, (".pdf", ".png", ".svg"))
    check_choice("lang", looks.lang, *languages())
    if looks.cuts and not (
        files.draw and (pruning.prune or pruning.prune_on or options.algorithm == C45.name)
    ):
        raise ValueError("--cuts goes with --draw, and with --prune or --algorithm c45.")

    learned = learn_and_prune(data, options, pruning, columns, layout)
    tree = learned.tree
    rows = None if checks.test is None else load_test_data(tree, checks.test, columns, layout)
    with speaking(looks.lang):
        test = rows and evaluate(tree, *rows)
        # Files come before text, since a reader such as `head` may close the pipe. The tree comes
        # before its folds, so that a slow or failed validation never costs it.
        try:
            _write_tree(learned, files, looks)
        finally:
            is_cut = isinstance(learned.learner, ID3) and len(tree) > READABLE and not looks.full
            with suppress(BrokenPipeError):
                if not as_json:
                    console.show((_top(tree) if is_cut else to_text(tree)) + "\n")
        verdict = Verdict(*_judge(learned, checks, rows), test or None)
        _write_verdict(learned, verdict, files, looks.lang)
        if as_json:
            console.deliver_json(_as_json(learned, verdict))
        else:
            console.show("\n".join(_lines(learned, verdict)))


def _judge(
    learned: Learned, checks: Checks, test: TrainingData | None
) -> tuple[Evaluation | None, pd.DataFrame | None]:
    tree, table, validation, sizes = learned.tree, learned.table, None, None
    if checks.n_folds and can_cross_validate(tree):
        with console.progress("Cross-validating", checks.n_folds) as advance:
            validation = cross_validate(tree, table, checks.n_folds, on_fold=advance)
    if checks.sizes:
        with console.progress("Comparing sizes", checks.n_folds) as advance:
            sizes = size_table(tree, table, checks.n_folds, on_fold=advance, test=test)
    return validation, sizes


def _write_tree(learned: Learned, files: Files, looks: Looks) -> None:
    tree = learned.tree
    depth: Literal["all"] | None = "all" if looks.full else None
    if files.save is not None:
        model_file.save(tree, files.save)
        console.note(f"Wrote {files.save}.")
    if files.draw is not None:
        from id3tree.plots.picture import Drawing, draw

        with console.progress("Drawing"):
            over = _before_pruning(learned) if looks.cuts else None
            draw(Drawing(tree, depth, style=looks.style, over=over), files.draw)
        console.note(f"Wrote {files.draw}.")
    if files.steps is not None:
        from id3tree.plots.slides import slides

        with console.progress("Drawing the slides"):
            (deck := slides(Review(tree, learned.table), depth)).save(files.steps)
        console.note(f"Wrote {len(deck)} slide(s) for {files.steps}.")


def _before_pruning(learned: Learned) -> Tree | None:
    if learned.unpruned is None and isinstance(learned.learner, C45):
        return replace(learned.learner, pruning=False).fit(learned.table)
    return learned.unpruned


def _write_verdict(learned: Learned, verdict: Verdict, files: Files, lang: str) -> None:
    if files.plot_sizes is not None:
        from id3tree.plots.sizes import save_sizes

        save_sizes(verdict.sizes, files.plot_sizes, lang)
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
        lines[TOP:n_lines] = ["└─ … " + tr("{n:,} more branches", n=n_lines - TOP)]
    return "\n".join([*lines, tr("This is only the top of the tree; --full prints all of it.")])


def _lines(learned: Learned, verdict: Verdict) -> list[str]:
    tree = learned.tree
    lines = [f"{leaves_text(tree.n_leaves)}, {tr('depth {depth}', depth=tree.depths[-1])}."]
    if learned.unpruned is not None:
        lines[0] += " " + tr(
            "Before pruning: {leaves}.", leaves=leaves_text(learned.unpruned.n_leaves)
        )
        lines[0] += "".join(
            " " + tr("Alpha: {alpha:.4g}.", alpha=p.alpha) for p in tree.origin.prunings
        )
    lines += verdict.validation.sentences() if verdict.validation else []
    lines += [learned.why_compact()] if learned.id3_leaves else []
    lines += ["", str(verdict.test)] if verdict.test else []
    return lines if verdict.sizes is None else [*lines, "", _size_text(verdict.sizes)]


def _size_text(sizes: pd.DataFrame) -> str:
    page, has_costs, has_test = Document(), "cv_cost" in sizes, "test_error" in sizes
    rows = [
        [
            numeral(each.Index),
            *([numeral(each.cv_cost, ".3f")] if has_costs else []),
            tenths(each.training_error),
            f"{tenths(each.cv_error)} ± {tenths(each.cv_error_se)}",
            numeral(each.cv_log_loss, ".3f"),
            *([tenths(each.test_error)] if has_test else []),
            tr("this tree") * each.chosen,
        ]
        for each in sizes.itertuples()
    ]
    header = [
        tr("Leaves"),
        *[tr("Cost")] * has_costs,
        tr("Training error"),
        tr("Cross-validated error"),
        tr("Log loss"),
        *[tr("Test error")] * has_test,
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
