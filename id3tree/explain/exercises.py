"""New ID3 problems, each with its question and its key."""

from dataclasses import dataclass
from random import Random

import pandas as pd

from id3tree.explain.key import answer_key, write_rows
from id3tree.explain.puzzle import Puzzle, puzzles
from id3tree.explain.review import Review
from id3tree.explain.subjects import MOST_COLUMNS, SUBJECTS, Subject, subject_named
from id3tree.learners import ID3
from id3tree.text.document import Document, Heading
from id3tree.utils.checks import check_choice, check_whole
from id3tree.utils.language import speaking, tr
from id3tree.utils.messages import Message

MOST_ROWS, MOST_VARIANTS, DIGITS = 50, 500, 3
# After this many tries a variant may repeat a recent root, and after twice as many it gives up.
PATIENCE = 40


@dataclass(frozen=True, repr=False, eq=False)
class Exercise:
    """It prints as its question. `question` and `key` are worksheets."""

    X: pd.DataFrame
    y: pd.Series
    question: Document
    key: Document

    def __repr__(self) -> str:
        return str(self.question)

    def _repr_html_(self) -> str:
        return self.question._repr_html_()


def exercise(
    rows: int = 12,
    columns: int = 4,
    depth: int = 2,
    random_state: int = 0,
    *,
    subject: str | None = None,
    lang: str = "en",
) -> Exercise:
    """A table on which ID3 grows a tree of exactly this depth, and has one right answer.

    No columns tie for a node, no rows contradict each other, no branch is empty, and each winner
    leads by 0.02 bits or more. `subject` is "picnic", "flat", "exam" or "car".

    >>> from id3tree import ID3Classifier
    >>> problem = exercise(rows=14, depth=3)
    >>> problem.X.shape, ID3Classifier().fit(problem.X, problem.y).get_depth()
    ((14, 4), 3)
    """
    return exercises(1, rows, columns, depth, random_state, subject=subject, lang=lang)[0]


def exercises(
    variants: int,
    rows: int = 12,
    columns: int = 4,
    depth: int = 2,
    random_state: int = 0,
    *,
    subject: str | None = None,
    lang: str = "en",
) -> list[Exercise]:
    """Variants of an `exercise`, on one subject and the same columns. No two have the same tree."""
    _check_request(variants, rows, columns, depth)
    check_whole("random_state", random_state, least=0)
    check_choice("subject", subject, None, *SUBJECTS)
    rng = Random(int(random_state or 0))
    with speaking(lang):
        about = subject_named(subject or SUBJECTS[int(random_state or 0) % len(SUBJECTS)])
        about = about._replace(columns=dict([*about.columns.items()][:columns]))
        found: list[Puzzle] = []
        n_repeats = 0
        for puzzle in puzzles(rows, [*map(len, about.columns.values())], depth, rng):
            n_repeats += 1
            # A new root is best, since it changes all that follows.
            is_new_root = _root(puzzle) not in map(
                _root, found[len(found) - len(found) % columns :]
            )
            if all(puzzle.leaves != old.leaves for old in found) and (
                is_new_root or n_repeats > PATIENCE
            ):
                found, n_repeats = [*found, puzzle], 0
            if len(found) == variants or n_repeats > 2 * PATIENCE:
                break
        if len(found) < variants:
            raise ValueError(_too_few(len(found), rows, columns, depth))
        return [_written(each, about, n if variants > 1 else 0) for n, each in enumerate(found, 1)]


def _root(puzzle: Puzzle) -> int:
    return next(iter(puzzle.leaves))[0][0]


def _check_request(variants: int, rows: int, columns: int, depth: int) -> None:
    given = {"variants": variants, "rows": rows, "columns": columns, "depth": depth}
    for (name, value), most in zip(
        given.items(), (MOST_VARIANTS, MOST_ROWS, MOST_COLUMNS, MOST_COLUMNS), strict=True
    ):
        check_whole(name, value or 0, least=1, most=most)
    if depth > columns:
        template = (
            "A tree of depth {depth} needs {depth} columns, and {option.columns} is {columns}."
        )
        raise ValueError(Message(template, depth=depth, columns=columns))
    if rows <= depth:
        template = "A tree of depth {depth} needs over {depth} rows, and {option.rows} is {rows}."
        raise ValueError(Message(template, depth=depth, rows=rows))


def _too_few(n_found: int, rows: int, columns: int, depth: int) -> Message:
    template = (
        "Only {n} different trees were found, with {rows} rows, {columns} columns and depth "
        "{depth}. Lower {option.variants}, or raise {option.columns}."
        if n_found
        else "No table was found with {rows} rows and {columns} columns that gives depth {depth} "
        "and a clear winner at each node. Raise {option.rows}, or lower {option.depth}."
    )
    return Message(template, n=n_found, rows=rows, columns=columns, depth=depth)


def _written(puzzle: Puzzle, about: Subject, variant: int) -> Exercise:
    *cells, classes = zip(*puzzle.rows, strict=True)
    X = pd.DataFrame(
        {
            # With only two values, a column has its best and its worst.
            name: [values[-1 if code == n - 1 else code] for code in codes]
            for (name, values), codes, n in zip(
                about.columns.items(), cells, puzzle.n_values, strict=True
            )
        }
    )
    y = pd.Series([tr("yes") if each else tr("no") for each in classes], name=about.target)
    learner = ID3(identifiers="keep")
    table = learner.make_table(X, y)

    question = Document()
    question.heading(tr("Exercise {n}", n=variant) if variant else tr("Exercise"), 1)
    question.say(about.story, tr("The column to predict is {target}.", target=about.target))
    write_rows(question, table)
    question.say(
        tr(
            "(a) Find the entropy of {target}, in bits, to three decimal places.",
            target=about.target,
        )
    )
    question.say(tr("(b) Find the information gain of each column. Which one does ID3 test first?"))
    question.say(tr("(c) Finish the tree, and show the gains at each node that you split."))
    key = answer_key(Review(learner.fit(table), table), DIGITS)
    key.blocks.insert(0, Heading(tr("Key to exercise {n}", n=variant) if variant else tr("Key"), 1))
    return Exercise(X, y, question, key)
