"""The one handler behind the page. A message and its reply are both dicts of plain JSON."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from id3tree.data.rows import NEW
from id3tree.data.table import Table
from id3tree.engine.route import Rows
from id3tree.evaluation.cross_validation import can_cross_validate, cross_validate
from id3tree.evaluation.held_out import evaluate
from id3tree.explain.review import Review
from id3tree.text.read_outline import as_threshold
from id3tree.text.spellings import Spellings
from id3tree.text.words import class_name, counted, percent
from id3tree.tree.prediction import Prediction
from id3tree.tree.structure import Tree
from id3tree.utils.language import speaking, tr
from id3tree.web.report import explorer_context
from id3tree.web.report.nodes import Explorer
from id3tree.web.templates import template
from id3tree.web.workbench.choices import Choices
from id3tree.web.workbench.downloads import download
from id3tree.web.workbench.history import History

Json = dict[str, Any]
N_FOLDS = 5


def reply_to(message: Any, actions: dict[str, Callable[..., Json]]) -> Json:
    """Run the action that `message["do"]` names. A mistake becomes a message for the page."""
    try:
        arguments = dict(message)
        if (name := arguments.pop("do", None)) not in actions:
            raise ValueError(f"There is no action {name!r} here. Reload the page.")
        return actions[name](**arguments)
    except (ValueError, TypeError) as error:
        return {"error": str(error)}
    except MemoryError:
        return {"error": tr("That ran out of memory. The tree is as it was.")}


def is_slow(message: Any) -> bool:
    """These only read a finished tree, so they can run beside other work."""
    return isinstance(message, dict) and message.get("do") in ("scores", "download")


class Session:
    """All the state is here and none in the page, so a reload loses nothing."""

    def __init__(
        self, tree: Tree, table: Table, test: tuple[Any, ...] | None = None, lang: str = "en"
    ) -> None:
        with speaking(lang):
            self.history, self.table, self.test = History(tree, table), table, test
        self.saved, self.lang = tree, lang
        self.selected, self.hides_gains, self.grows = 0, False, True
        # It counts the changes, so that a click on an outdated page cannot change the wrong node.
        self.version = 0
        self._lock = threading.Lock()
        self._choices: Choices | None = None
        self._own_scores: list[tuple[str, str]] | None = None
        if test:
            evaluate(tree, *test)

    @property
    def tree(self) -> Tree:
        return self.history.tree

    def page(self, in_notebook: bool = False) -> str:
        with self._lock, speaking(self.lang):
            return template("workbench/page.html.j2").render(
                self._context(), in_notebook=in_notebook
            )

    def handle(self, message: Any) -> Json:
        if is_slow(message):
            with speaking(self.lang):
                return reply_to(message, {"scores": self._scores, "download": self._download})
        quick: dict[str, Callable[..., Json]] = {
            "settings": self._settings,
            "panel": self._panel,
            "preview": self._preview,
            "change": self._change,
            "follow": self._follow,
        }
        with self._lock, speaking(self.lang):
            return reply_to(message, quick)

    def _context(self) -> Json:
        context = explorer_context(Explorer(Review(self.tree, self.table)))
        return context | {"firmness": {}, "session": self, "history": self.history}

    def _view(self) -> Json:
        html = template("workbench/bench.html.j2").render(self._context())
        return {"html": html, "version": self.version, "selected": self.selected}

    def _settings(self, hides_gains: bool, grows: bool) -> Json:
        self.hides_gains, self.grows = bool(hides_gains), bool(grows)
        return {}

    def _checked(self, node: Any, version: int) -> int:
        if version != self.version:
            raise ValueError(tr("The tree was changed in another window. Reload this one."))
        return self.tree.checked_id(node)

    def _at(self, node: Any, version: int) -> Choices:
        node, last = self._checked(node, version), self._choices
        if last is None or last.tree is not self.tree or last.node != node:
            last = self._choices = Choices(Review(self.tree, self.table), node)
        self.selected = node
        return last

    def _panel(self, node: int, version: int, column: int | None = None) -> Json:
        choices = self._at(node, version)
        stump = None if column is None else choices.stump(choices.step(column))
        shows_gains = column is not None or not self.hides_gains
        html = template("workbench/panel.html.j2").render(
            tree=self.tree, choices=choices, column=column, stump=stump, shows_gains=shows_gains
        )
        return {"html": html}

    def _preview(
        self,
        node: int,
        version: int,
        column: int,
        threshold: str | None = None,
        groups: list[list[int]] | None = None,
        dragged: list[float] | None = None,
    ) -> Json:
        choices = self._at(node, version)
        if dragged and column in choices.ranking:
            threshold = choices.threshold_near(column, *dragged)
        stump = choices.stump(step := choices.step(column, threshold, groups))
        html = template("workbench/preview.html.j2").render(choices=choices, stump=stump)
        return {"html": html, "threshold": threshold, "position": step.threshold}

    def _change(self, how: str, node: int, version: int, size: int = 0, **split: Any) -> Json:
        history, node = self.history, self._checked(node, version)
        match how:
            case "split":
                history.split(node, self._at(node, version).step(**split), self.grows)
            case "step":
                history.split(node, self._at(node, version).best(), grow=False)
            case "cut":
                history.cut(node)
            case "grow":
                history.grow(node)
            case "bare":
                history.cut(0)
            case "own":
                history.start_again()
            case "size":
                history.resize(size)
            case "undo":
                history.undo()
            case "redo":
                history.redo()
            case _:
                raise ValueError(f"There is no change named {how!r}.")
        self.version += 1
        self.selected = node if how in ("split", "step", "cut", "grow") else 0
        return self._view()

    def _follow(self, cells: list[str]) -> Json:
        """Where a row ends. It has a typed cell for each column that the tree tests."""
        tree, row = self.tree, np.full((1, len(self.tree.schema.features)), np.nan)
        for place, text in zip(tree.tested, map(str.strip, cells), strict=True):
            feature = tree.schema.features[place]
            if text and feature.is_category:
                codes = feature.code_of(text), Spellings(feature.values).find(text), NEW
                row[0, place] = next(code for code in codes if code is not None)
            elif text:
                row[0, place] = as_threshold(text, feature)
        found = Prediction(tree, Rows.of(row, np.arange(row.size)))
        answer, node = int(found.answers()[0]), int(found.ends[0])
        chance = percent(found.probabilities()[0, answer])
        own = {"node": node, "answer": class_name(tree, answer), "p": chance}
        said = (
            tr("It ends at node {node}. The answer is {answer} ({p}).", **own)
            if tree.is_leaf[node] or not tree.shares_rows
            else tr("It is shared out at node {node}. The answer is {answer} ({p}).", **own)
        )
        return {"node": node, "said": said}

    def _scores(self) -> Json:
        tree, own = self.tree, self.history.own_tree
        if self._own_scores is None:
            self._own_scores = self._held_out(own)
        scores = self._own_scores if tree is own else self._held_out(tree)
        trees = [(tr("This tree"), tree, scores), (tr("The learner's own"), own, self._own_scores)]
        page, folds = template("workbench/scores.html.j2"), counted(N_FOLDS, "fold", "folds")
        return {"html": page.render(trees=trees, test=self.test, folds=folds)}

    def _held_out(self, tree: Tree) -> list[tuple[str, str]]:
        if self.test:
            return evaluate(tree, *self.test).headline()[:1]
        return (
            cross_validate(tree, self.table, N_FOLDS).headline()[:1]
            if can_cross_validate(tree)
            else []
        )

    def _download(self, what: str, dialect: str = "sqlite") -> Json:
        tree = self.tree
        test = evaluate(tree, *self.test) if self.test and what == "report" else None
        name, text = download(Review(tree, self.table), what, dialect, test)
        self.saved = tree if what == "model" else self.saved
        return {"name": name, "text": text}
