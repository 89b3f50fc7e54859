"""The arithmetic by which pruning kept a test, or cut it."""

from collections.abc import Collection
from statistics import NormalDist

import numpy as np

from id3tree.engine import records
from id3tree.engine.pessimistic import estimated_errors
from id3tree.explain.review import Review
from id3tree.explain.working import MOST_BRANCHES, MOST_CLASSES, MOST_TERMS, Working, summed
from id3tree.learners.c45_pruning import PRUNE_SLACK
from id3tree.learners.candidates import Candidates
from id3tree.learners.chi_square import chi_square
from id3tree.learners.pessimism import pessimistic_losses
from id3tree.text.branches import Labels
from id3tree.text.words import class_name, count, leaves_text, rows_text
from id3tree.tree.origin import Pruning
from id3tree.tree.structure import Tree
from id3tree.utils.arrays import Array
from id3tree.utils.language import numeral, tr


def show_pruning(
    work: Working, review: Review, node: int, found: Candidates | None, private: Collection[int]
) -> None:
    """Nothing is written where no pruning on the training rows had a say."""
    tree, note = work.tree, work.tree.notes[node]
    if tree.is_fixed[node]:
        return
    # A test that was cut is the best split of its column, which can be made again.
    was_cut = tree.is_leaf[node] and note["removed"] >= 0 and note["removed"] not in private
    can_remake = was_cut and found and found.splits["n_branches"][note["removed"]]
    stump = found.stump(note["removed"]) if found and can_remake else None

    def had_a_say(outcome: int) -> bool:
        return bool(note["outcome"] == outcome or not tree.is_leaf[node])

    if tree.origin.options.get("pruning") and had_a_say(records.PRUNED):
        _error_estimates(work, review, node, stump)
    for method, pruning in {each.method: each for each in tree.origin.prunings}.items():
        if method == "chi2" and had_a_say(records.NOT_SIGNIFICANT):
            _chi_square(work, node, stump, pruning.alpha)
        elif method == "cost_complexity" and had_a_say(records.COST_COMPLEXITY):
            _cost_complexity(work, node, pruning)


def _chi_square(work: Working, node: int, stump: Tree | None, level: float) -> None:
    tree, page, is_cut = work.tree, work.page, work.tree.is_leaf[node]
    page.heading(tr("Chi-square pruning"))
    statistic, p = tree.notes[node][["loss_before", "loss_after"]].tolist()
    source, top = (stump, 0) if is_cut else (tree, node)
    if source is not None:
        children = np.array(source.children(top))
        test = chi_square(source.counts[children] / tree.decision.unit)
        if not is_cut or np.isclose(test.statistic, statistic):
            statistic, p = test.statistic, test.p
            page.say(
                tr(
                    "If the test told nothing, each branch would have the classes in the node's "
                    "own shares. Those expected counts are in brackets."
                )
            )
            _observed_and_expected(work, source, top, test.observed, test.expected)
            terms = [
                f"({count(seen)} − {work.figure(due)})² / {work.figure(due)}"
                for seen, due in zip(
                    test.observed.flat[: MOST_TERMS + 1], test.expected.flat, strict=False
                )
            ]
            due = np.maximum(test.expected.round(work.digits), 1e-300)
            work.step(
                "χ²", summed(terms, " + "), ((test.observed - due) ** 2 / due).sum(), statistic
            )
            n_branches, n_classes = test.observed.shape
            freedom = f"({n_branches} − 1) × ({n_classes} − 1)"
            page.formula(tr("degrees of freedom"), freedom, str(test.freedom))
    chance = work.figure(p) if work.shown(p) else numeral(p, ".2g")
    if p <= level:
        verdict = tr(
            "That is at most {level:g}, so the test is significant, and stays.", level=level
        )
    elif is_cut:
        verdict = tr("That is over {level:g}, so the test is cut.", level=level)
    else:
        verdict = tr(
            "That is over {level:g}, but the test stays, as one below it is significant.",
            level=level,
        )
    page.say(
        tr(
            "By chance, χ² would reach {statistic} with probability {p}.",
            statistic=work.figure(statistic),
            p=chance,
        ),
        verdict,
    )


def _observed_and_expected(
    work: Working, tree: Tree, node: int, observed: Array, expected: Array
) -> None:
    labels, classes = Labels(tree), np.flatnonzero(tree.counts[node])[:MOST_CLASSES]
    children = [child for child in tree.children(node) if tree.sizes[child]][:MOST_BRANCHES]
    rows = [
        [
            labels.text(child, 6),
            *(
                f"{count(observed[b, c])} ({work.figure(expected[b, c])})"
                for c in range(len(classes))
            ),
        ]
        for b, child in enumerate(children)
    ]
    work.page.table([tr("Branch"), *(class_name(tree, c) for c in classes)], rows)


def _cost_complexity(work: Working, node: int, pruning: Pruning) -> None:
    tree, page, note = work.tree, work.page, work.tree.notes[node]
    page.heading(tr("Cost-complexity pruning"))
    as_leaf, as_subtree, leaves = tree.losses[node], note["loss_before"], note["removed_leaves"]
    if not tree.is_leaf[node]:
        as_subtree, leaves = tree.losses[_leaves_of(tree, node)].sum(), tree.leaves_below[node]
    n = tree.sizes[0] / tree.decision.unit
    page.say(
        tr("R is a part of the error rate: errors here, over all {rows}.", rows=rows_text(n))
        if tree.decision.costs is None
        else tr("R is a part of the mean cost: the cost here, over all {rows}.", rows=rows_text(n)),
        tr("The subtree has {leaves}.", leaves=leaves_text(leaves)),
    )
    own, below = f"{count(as_leaf)}/{count(n)}", f"{count(as_subtree)}/{count(n)}"
    page.formula(f"R({tr('a leaf')})", own, work.figure(as_leaf / n))
    page.formula(f"R({tr('the subtree')})", below, work.figure(as_subtree / n))
    saving = (as_leaf - as_subtree) / n / max(leaves - 1, 1)
    steps = f"({own} − {below}) / ({leaves} − 1)", work.figure(saving)
    page.formula(tr("saving for each added leaf"), *steps)
    page.say(
        tr("That is no more than alpha, {alpha:.4g}, so the subtree is cut.", alpha=pruning.alpha)
        if tree.is_leaf[node]
        else tr("That is more than alpha, {alpha:.4g}, so the subtree stays.", alpha=pruning.alpha),
        tr("Cross-validation chose alpha.") * pruning.is_validated,
    )


def _error_estimates(work: Working, review: Review, node: int, stump: Tree | None) -> None:
    """C4.5's estimate for the node as a leaf, beside the sum over its subtree's leaves."""
    tree, page, confidence = work.tree, work.page, work.tree.origin.options["confidence"]
    page.heading(tr("Pruning by C4.5's error estimate"))
    z, is_cut = NormalDist().inv_cdf(1 - confidence), tree.is_leaf[node]

    def estimates(source: Tree, nodes: list[int]) -> Array:
        counts, answers = source.counts[nodes], source.answers[nodes]
        return pessimistic_losses(review.builder, counts, answers, confidence)

    page.say(
        tr(
            "A leaf with N rows and E errors is expected to make more errors than that on new "
            "rows: the upper end of a confidence interval, at confidence {confidence:g}, where z "
            "is {z}.",
            confidence=confidence,
            z=work.figure(z),
        ),
        tr("The figures are the costs of those errors.") * (tree.decision.costs is not None),
    )
    as_leaf = float(estimates(tree, [node])[0])
    _one_estimate(work, node, confidence, z, as_leaf)
    source, top = (stump, 0) if is_cut else (tree, node)
    if source is None:
        return
    leaves = _leaves_of(source, top)
    each = estimates(source, leaves)
    # Where pruning had kept tests further down, the cut subtree was more than this one split.
    if is_cut and not np.isclose(each.sum(), tree.notes["loss_before"][node]):
        return
    labels, unit = Labels(source), tree.decision.unit
    errors = source.decision.errors(source.counts[leaves], source.answers[leaves]) / unit
    rows = [
        [
            labels.text(leaf, 4),
            count(source.weighted_counts[leaf].sum() / unit),
            count(wrong),
            work.figure(estimate),
        ]
        for leaf, wrong, estimate in zip(leaves[:MOST_BRANCHES], errors, each, strict=False)
    ]
    page.table([tr("Leaf"), "N", "E", tr("Estimate")], rows)
    terms = summed([*map(work.figure, each[: MOST_TERMS + 1])], " + ")
    work.step(
        f"{tr('estimate')}({tr('the subtree')})", terms, sum(map(work.shown, each)), each.sum()
    )
    if not is_cut:
        page.say(
            tr("A leaf would be worse by over {slack}, so the subtree stays.", slack=PRUNE_SLACK)
        )


def _one_estimate(work: Working, node: int, confidence: float, z: float, estimate: float) -> None:
    tree, name = work.tree, f"{tr('estimate')}({tr('a leaf')})"
    size, errors = tree.weighted_counts[node].sum() / tree.decision.unit, tree.losses[node]
    n, a, deviate = count(size), count(errors + 0.5), work.figure(z)
    if tree.decision.costs is not None or errors < 1 or errors + 0.5 >= size:
        # These cases have rules of their own, which docs/algorithms.md gives.
        work.page.say(
            tr("As a leaf, this node's estimate is {estimate}.", estimate=work.figure(estimate))
        )
        return
    work.page.say(
        tr("Here N is {n} and E is {errors}, to which a half is added.", n=n, errors=count(errors))
    )
    root = f"√({a} × (1 − {a}/{n}) + {deviate}² / 4)"
    arithmetic = f"{n} × ({a} + {deviate}² / 2 + {deviate} × {root}) / ({n} + {deviate}²)"
    from_shown = estimated_errors(size, errors, confidence, work.shown(z))
    work.step(name, arithmetic, from_shown, estimate)


def _leaves_of(tree: Tree, node: int) -> list[int]:
    return [each for each in tree.walk(top=node) if tree.is_leaf[each] and tree.sizes[each]]
