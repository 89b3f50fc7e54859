"""Compares one node of a student's answer with what ID3 could have done on the same rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from id3tree.engine.categorical_splits import is_pooled
from id3tree.engine.constraints import stopping_reason
from id3tree.engine.records import NO_TEST, PURE, TIE
from id3tree.explain.answer import Answer, Claim
from id3tree.explain.slips import Sums, in_other_bases, is_near, places_of
from id3tree.impurity import ENTROPY, impurity
from id3tree.learners.builder import TreeBuilder
from id3tree.learners.candidates import Candidates
from id3tree.learners.given_splits import GivenTest
from id3tree.learners.grow import GrowingTree, grow
from id3tree.learners.planting import Planter
from id3tree.text.branches import Labels
from id3tree.text.words import class_counts, class_name, literal, score_name, series
from id3tree.tree.outline import Step
from id3tree.tree.structure import Tree
from id3tree.tree.visits import TrainingRows, Visit
from id3tree.utils.language import numeral, tr


@dataclass(frozen=True)
class Fault:
    node: str
    text: str
    slip: str | None = None


@dataclass(frozen=True, eq=False)
class Position:
    """A node of the answer, and the training rows that reach it."""

    builder: TreeBuilder
    step: Step
    # What the option `start` lays down for this node.
    given: Step
    visit: Visit
    path: tuple[str, ...]
    # The node whose answer it repeats, if its values are too rare for a branch of their own.
    repeats: "Position | None" = None

    @cached_property
    def found(self) -> Candidates:
        return Candidates(self.builder, self.visit.rows, self.visit.weights)

    @cached_property
    def as_leaf(self) -> Tree:
        return self.planted(Step())

    @cached_property
    def best(self) -> list[int]:
        """The columns that tie for first place."""
        splits = self.found.splits
        eligible = [each for each in self.found.ranking() if splits["eligible"][each]]
        return [
            each for each in eligible if splits["score"][each] >= splits["score"][eligible[0]] - TIE
        ]

    @cached_property
    def branch_steps(self) -> list[Step | None]:
        """The answer's line for each branch of its split on these rows."""
        return GivenTest(self.builder, self.step, self.visit).test().steps

    @property
    def worth(self) -> float:
        if self.given.feature is not None:
            return np.inf
        size = self.as_leaf.weighted_counts.sum()
        return float(self.found.splits["score"][self.best[0]] * size) if self.best else 0.0

    def planted(self, step: Step) -> Tree:
        """The tree that makes only this step's own split, on these rows."""
        bare = [replace(each, feature=None, branches=[], is_leaf=False) for each in step.branches]
        return Planter(self.builder).plant(replace(step, branches=bare), self.visit, self.found)

    def fault(self, text: str, slip: str | None = None) -> Fault:
        return Fault(", ".join(self.path) or tr("the root"), text, slip)


class Examiner:
    def __init__(self, builder: TreeBuilder, answer: Answer) -> None:
        # A split that does not divide the rows is for us to remark on, and not for the planter.
        builder.table = replace(builder.table, is_sample=True)
        self.builder, self.answer, self.criterion = builder, answer, builder.splitter.criterion
        self.figures = [claim.figure for each in answer.claims.values() for claim in each]

    @cached_property
    def root(self) -> Candidates:
        return Candidates(self.builder)

    def examine(self, here: Position, room: float) -> tuple[list[Fault], list[Position]]:
        """Its faults, and the nodes to mark below it. `room` is how many leaves may be added."""
        faults, step = list(self._mark_figures(here)), here.step
        if not self.answer.has_tree:
            return faults, self._below(here, here.planted(step)) if step.branches else []
        if step.feature is None:
            return faults + list(self._mark_leaf(here, room)), []
        if fault := self._mark_column(here, room):
            # A slip in the figures is the likeliest cause of a wrong choice.
            return [*faults, replace(fault, slip=None) if faults and faults[0].slip else fault], []
        stump = here.planted(step)
        if fault := self._mark_branches(here, stump):
            return [*faults, fault], []
        return faults + list(self._mark_empty_branches(here)), self._below(here, stump)

    def _below(self, here: Position, stump: Tree) -> list[Position]:
        if len(stump) == 1:
            return []
        steps, labels = here.branch_steps, Labels(stump)
        visits = TrainingRows(stump, self.builder.table, self.builder.engine).visits(here.visit)
        below, splitter = [], self.builder.splitter
        for step, visit in zip(steps, list(visits)[1:], strict=True):
            if step is not None:
                given = here.given.branch_like(here.step, step) or Step()
                path = (*here.path, labels.text(visit.node, 6))
                is_pool = step.takes_the_rest or is_pooled(stump.counts[visit.node], splitter)
                repeats = (
                    here
                    if is_pool and splitter.pool_small and stump.feature(0).is_category
                    else None
                )
                below.append(
                    Position(self.builder, step, given, visit._replace(node=0), path, repeats)
                )
        return below

    def _mark_figures(self, here: Position) -> Iterator[Fault]:
        wrong, votes = [], Counter[str]()
        for claim in (
            self.answer.claims.get(here.step.line, []) if here.step.line or not here.path else []
        ):
            places = places_of(claim.figure, self.figures)
            exact, by_hand, slipped = self._workings(here, claim, places)
            if is_near(claim.figure, exact, places) or float(claim.figure) == by_hand:
                continue
            votes.update(
                slip for slip, value in slipped.items() if is_near(claim.figure, value, places)
            )
            figures = {
                "right": numeral(exact, f".{max(places, 3)}f"),
                "wrong": numeral(claim.figure, "f"),
            }
            wrong.append(
                tr("the entropy is {right}, not {wrong}", **figures)
                if claim.feature is None
                else tr(
                    "the {measure} of {name} is {right}, not {wrong}",
                    measure=tr("gain ratio") if claim.is_ratio else score_name(self.criterion),
                    name=self._name(claim.feature),
                    **figures,
                )
            )
        if wrong:
            yield here.fault("; ".join(wrong) + ".", votes.most_common(1)[0][0] if votes else None)

    def _workings(
        self, here: Position, claim: Claim, places: int
    ) -> tuple[float, float, dict[str, float]]:
        """The exact figure, the one that rounding each step gives, and each slip's."""
        if claim.feature is None:
            own, of_root = (
                impurity(ENTROPY, self.builder.decision.weighted(each))
                for each in (here.as_leaf.counts[0], self.builder.table.totals)
            )
            return own, own, in_other_bases(own) | {"root_entropy": of_root}
        if claim.feature not in self.builder.usable:
            raise ValueError(
                f"{self._name(claim.feature)!r} is set aside as an identifier, and has no gain."
            )
        if not here.found.splits["n_branches"][claim.feature]:
            return 0.0, 0.0, {}
        split, sums = here.found.splits[claim.feature], self._sums(here, claim.feature)
        if claim.is_ratio and not self.criterion.ratio:
            return (
                float(split["gain_ratio"]),
                sums._replace(divisor=split["split_info"]).score(places),
                {},
            )
        # Under gain ratio, a figure that is only called a gain may be either.
        if (
            self.criterion.ratio
            and not claim.is_ratio
            and is_near(claim.figure, split["gain"], places)
        ):
            return float(split["gain"]), float(split["gain"]), {}
        return float(split["score"]), sums.score(places), sums.slips()

    def _sums(self, here: Position, feature: int) -> Sums:
        builder, measure, stump = self.builder, self.criterion.impurity, here.found.stump(feature)
        known = TrainingRows(stump, builder.table, builder.engine).split(here.visit).known
        table = builder.decision.weighted(known[known.any(axis=1)])
        return Sums(
            measure,
            table,
            table.sum() / here.as_leaf.weighted_counts.sum(),
            here.found.splits["split_info"][feature] if self.criterion.ratio else 1.0,
            impurity(measure, builder.decision.weighted(builder.table.totals)),
            self.root.splits["score"][feature],
        )

    def _stopping_reason(self, here: Position) -> int:
        return stopping_reason(here.as_leaf.counts[0], len(here.path), self.builder.splitter)

    def _could_split_on(self, here: Position, room: float) -> list[int]:
        if here.given.feature is not None or here.given.is_leaf:
            return [] if here.given.feature is None else [here.given.feature]
        if here.repeats or self._stopping_reason(here) != NO_TEST:
            return []
        return [each for each in here.best if here.found.splits["n_branches"][each] - 1 <= room]

    def _must_split(self, here: Position, columns: list[int]) -> bool:
        """ID3 may stop if a tied column has no room, or if nothing below would gain anything."""
        if here.given.feature is not None:
            return True
        if not columns or columns != here.best:
            return False
        if (here.found.splits["gain"][columns] > TIE).all():
            return True
        splitter = self.builder.splitter
        limits = splitter.constraints._replace(
            max_depth=splitter.constraints.max_depth - len(here.path)
        )
        samples = self.builder.presort(here.visit.rows, here.visit.weights)
        grown = grow(GrowingTree(self.builder, samples, splitter._replace(constraints=limits)))
        return bool((grown.notes["gain"] > TIE).any())

    def _mark_leaf(self, here: Position, room: float) -> Iterator[Fault]:
        leaf, columns = (here.repeats or here).as_leaf, self._could_split_on(here, room)
        counts = class_counts(leaf, leaf.counts[0])
        if not here.step.is_leaf:
            yield here.fault(tr("it has neither an answer nor branches."))
        elif self._must_split(here, columns):
            names = series([*map(self._name, columns)], "or", most=6)
            text = tr(
                "it is a leaf, but its rows ({counts}) should be split on {names}.",
                counts=counts,
                names=names,
            )
            yield here.fault(text, "stopped_early")
        elif (named := self.answer.class_of(here.step)) is None:
            raise self.answer.unknown_class(here.step)
        elif not _is_best(named, leaf):
            right, wrong = class_name(leaf, leaf.answers[0]), class_name(leaf, named)
            yield here.fault(
                tr(
                    "its rows ({counts}) give the answer {right}, not {wrong}.",
                    counts=counts,
                    right=right,
                    wrong=wrong,
                )
            )

    def _mark_column(self, here: Position, room: float) -> Fault | None:
        own, columns, splits = (
            here.step.feature,
            self._could_split_on(here, room),
            here.found.splits,
        )
        assert own is not None
        if own in columns:
            is_bare = not here.step.branches
            return (
                here.fault(
                    tr("{name} is the right column, but it has no branches.", name=self._name(own))
                )
                if is_bare
                else None
            )
        if not columns:
            return here.fault(
                tr("its rows are all of one class, so it should be a leaf.")
                if self._stopping_reason(here) == PURE
                else tr("ID3 stops here, so it should be a leaf.")
            )
        names = {"name": self._name(own), "best": series([*map(self._name, columns)], "or", most=6)}
        if here.given.feature is not None or not splits["n_branches"][own]:
            return here.fault(tr("it tests {name}, where it should test {best}.", **names))
        scores = splits["score"][[own, columns[0]]]
        places = next((n for n in range(3, 12) if len({*scores.round(n)}) == 2), 3)
        low, high = (numeral(score, f".{places}f") for score in scores)
        text = tr(
            "it tests {name}, whose {measure} is {low}, but {best} has {high}.",
            measure=score_name(self.criterion),
            low=low,
            high=high,
            **names,
        )
        return here.fault(text, self._why_chosen(here, own))

    def _why_chosen(self, here: Position, own: int) -> str | None:
        """The slip under which the student's column would have won."""
        ranking, scores = here.found.ranking(), here.found.splits["score"]
        if scores[own] <= scores[ranking[-1]] + TIE:
            return "lowest_gain"
        slipped = {each: self._sums(here, each).slips() for each in ranking}
        for slip in ("unweighted", "root_gains", "gain_ratio"):
            if (
                slip in slipped[own]
                and slipped[own][slip] >= max(each[slip] for each in slipped.values()) - TIE
            ):
                return slip
        return None

    def _mark_branches(self, here: Position, stump: Tree) -> Fault | None:
        own = int(here.step.feature or 0)
        if len(stump) == 1:
            return here.fault(
                tr("its split on {name} does not divide the rows.", name=self._name(own))
            )
        labels, steps = Labels(stump), here.branch_steps
        if lacking := [
            labels.text(child, 6) for child, step in enumerate(steps, 1) if step and not step.line
        ]:
            return here.fault(
                tr("it has no branch for {branches}.", branches=series(lacking, most=6))
            )
        best = here.planted(here.given) if here.given.branches else here.found.stump(own)
        score, needed = stump.notes["score"][0], best.notes["score"][0]
        filled = [np.flatnonzero(each.sizes[1:]) + 1 for each in (stump, best)]
        if len(filled[0]) == len(filled[1]) and abs(score - needed) <= TIE:
            return None
        right = series([Labels(best).text(child, 6) for child in filled[1].tolist()], most=6)
        return here.fault(
            tr(
                "{name} is the right column, but the branches should be {branches}.",
                name=self._name(own),
                branches=right,
            )
        )

    def _mark_empty_branches(self, here: Position) -> Iterator[Fault]:
        """A branch with no rows may be left out, be called empty, or repeat the node's answer."""
        taken, leaf = here.branch_steps, here.as_leaf
        for step in here.step.branches:
            is_taken = any(step is each for each in taken)
            named = self.answer.class_of(step)
            is_right = step.feature is None and (named is None or _is_best(named, leaf))
            if not (is_taken or is_right):
                yield here.fault(
                    tr(
                        "no row takes the branch on line {line}, so it gets this node's own "
                        "answer, {right}.",
                        line=step.line,
                        right=class_name(leaf, leaf.answers[0]),
                    )
                )

    def _name(self, feature: int) -> str:
        return literal(self.builder.table.schema.names[feature])


def _is_best(place: int, leaf: Tree) -> bool:
    """Of classes that tie, any will do."""
    utilities = leaf.decision.utilities(leaf.probabilities[0])
    return bool(utilities[place] >= utilities.max() - TIE)
