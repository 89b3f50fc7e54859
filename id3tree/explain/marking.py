"""Marks a student's tree and gains. Any tree that ID3 could have grown is right."""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from id3tree.data.table import Table
from id3tree.explain import slips
from id3tree.explain.answer import Answer
from id3tree.explain.examiner import Examiner, Fault, Position
from id3tree.learners import ID3
from id3tree.learners.builder import TreeBuilder
from id3tree.text.document import Document, Printable
from id3tree.text.words import series
from id3tree.tree.visits import at_root
from id3tree.utils.language import speaking, tr


@dataclass(frozen=True, repr=False)
class Marking(Printable):
    """It prints, and shows in a notebook.

    Attributes
    ----------
    correct : bool
    remarks : list of str
        One for each wrong node, from the first. Nothing under a wrong split is marked.
    node : str or None
        The path to the first wrong node, such as "outlook = sunny".
    slip : str or None
        The likely slip there, such as "natural_log".
    has_tree : bool
        Without a tree, `correct` speaks only of the figures.
    """

    correct: bool
    remarks: list[str]
    node: str | None
    slip: str | None
    has_tree: bool
    _verdict: str

    def __bool__(self) -> bool:
        return self.correct

    def to_document(self) -> Document:
        page = Document()
        for paragraph in (self._verdict, *self.remarks):
            page.say(paragraph)
        return page


def check(
    X: Any,
    y: Any,
    *,
    tree: str | None = None,
    gains: Mapping[Any, Any] | None = None,
    sample_weight: Any = None,
    lang: str = "en",
    **options: Any,
) -> Marking:
    """Mark an answer to an ID3 problem: a tree, some gains, or both.

    Parameters
    ----------
    X, y, sample_weight
        The problem's table.
    tree : str, optional
        An outline. It may have lines such as `gain(outlook) = 0.246`, indented to their node.
    gains : dict, optional
        Each column's gain at the root. A branch's text may lead to a dict for the node below it.
    lang : "en" or "es"
    **options
        Those of `ID3Classifier`, such as `criterion`.

    Examples
    --------
    >>> from id3tree.datasets import load_play_tennis
    >>> X, y = load_play_tennis()
    >>> check(X, y, gains={"outlook": 0.246, "outlook = sunny": {"humidity": 0.97}}).correct
    True
    >>> check(X, y, gains={"outlook": 0.171}).slip
    'natural_log'
    """
    n_jobs = options.pop("n_jobs", None)
    if unknown := options.keys() - ID3.option_names():
        raise TypeError(f"check takes ID3Classifier's options, and {min(unknown)!r} is not one.")
    learner = ID3(**options)
    with speaking(lang):
        return mark(learner, learner.make_table(X, y, sample_weight, n_jobs), tree, gains)


def mark(
    learner: ID3, table: Table, tree: str | None, gains: Mapping[Any, Any] | None = None
) -> Marking:
    answer = Answer(tree, gains, table)
    faults = list(_faults(Examiner(TreeBuilder(learner, table), answer), learner, answer))
    unmarked = series([*map(str, dict.fromkeys(answer.unmarked))], most=12)
    asides = [tr("The answer has no tree.")] * (tree is not None and not answer.has_tree)
    asides += [tr("Working that was not marked, by line: {lines}.", lines=unmarked)] * bool(
        unmarked
    )
    if not faults:
        return Marking(True, [], None, None, answer.has_tree, " ".join([tr("Correct."), *asides]))
    remarks = [
        " ".join(
            [
                tr("At {node}: {fault}", node=each.node, fault=each.text),
                *(
                    [tr("Likely slip: {slip}.", slip=slips.described(each.slip))]
                    if each.slip
                    else []
                ),
            ]
        )
        for each in faults
    ]
    verdict = " ".join([tr("Not correct."), *asides])
    return Marking(False, remarks, faults[0].node, faults[0].slip, answer.has_tree, verdict)


class _Turn(NamedTuple):
    order: tuple[float, ...]
    position: Position


def _faults(examiner: Examiner, learner: ID3, answer: Answer) -> Iterator[Fault]:
    """In the order of the answer's lines or, under a budget of leaves, in ID3's own order."""
    table, budget = examiner.builder.table, learner.max_leaf_nodes
    start = learner.outline(table)
    waiting = [_Turn((), Position(examiner.builder, answer.root, start, at_root(table), ()))]
    n_leaves, n_seen = 1, 0
    while waiting:
        here = heapq.heappop(waiting).position
        faults, below = examiner.examine(here, (budget or float("inf")) - n_leaves)
        yield from faults
        n_leaves += max(len(below) - 1, 0)
        for each in below:
            n_seen += 1
            # Where splits are worth the same, the student's own come first.
            worth = (-round(each.worth, 9), each.step.feature is None) if budget else ()
            heapq.heappush(
                waiting, _Turn((*worth, abs(each.step.line) or float("inf"), n_seen), each)
            )
