"""A tree's growth as slides. Each split is asked on one slide, and answered on the next."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, overload

from id3tree.explain.review import Review
from id3tree.explain.steps import Decision, decision_at
from id3tree.plots.palette import INK, MUTED
from id3tree.plots.picture import Drawing, Picture
from id3tree.plots.picture.cards import SlideCards
from id3tree.plots.picture.extent import Depth
from id3tree.plots.picture.figure import Attributes, blank_graph, measured
from id3tree.plots.picture.markup import BODY, LARGE, SMALL, cell, table, text
from id3tree.text.words import capitalised, more_text, score_name, shortened
from id3tree.utils.checks import check_whole
from id3tree.utils.files import FilePath, write_whole
from id3tree.utils.language import tr

FORMATS = (".pdf", ".png", ".svg")
# In the points of the tree's own type. Where the tree needs more room, all of these grow with it.
WIDTH, HEIGHT, MARGIN, HEADING, PANEL = 1120, 630, 26, 62, 440
TREE_WIDTH, TREE_HEIGHT = WIDTH - PANEL - 3 * MARGIN, HEIGHT - HEADING - 2 * MARGIN
LEAST_ZOOM, LARGEST_PANEL = 0.62, 1.3
WINNER = "#fdeec2"
# The page that all of that is scaled to, in inches.
PAGE = "13.3333,7.5!"


class Slides(Sequence[Picture]):
    """A sequence of pictures. In a notebook, it shows as a strip to scroll through."""

    def __init__(self, pictures: list[Picture]) -> None:
        self._pictures = pictures

    def __len__(self) -> int:
        return len(self._pictures)

    @overload
    def __getitem__(self, place: int) -> Picture: ...
    @overload
    def __getitem__(self, place: slice) -> "Slides": ...
    def __getitem__(self, place: int | slice) -> "Picture | Slides":
        return Slides(self._pictures[place]) if isinstance(place, slice) else self._pictures[place]

    def save(self, path: FilePath) -> None:
        """Write one .pdf, or a .png or .svg for each slide: steps-01.png and so on."""
        file = Path(path)
        if file.suffix.lower() not in FORMATS:
            raise ValueError(
                f"The slides' name must end in {' or '.join(FORMATS)}; got {str(path)!r}."
            )
        if file.suffix.lower() == ".pdf":
            write_whole(path, self._as_pdf())
            return
        width = max(2, len(str(len(self))))
        for number, picture in enumerate(self, 1):
            picture.save(file.with_stem(f"{file.stem}-{number:0{width}}"))

    def _as_pdf(self) -> bytes:
        from pypdf import PdfWriter

        writer, out = PdfWriter(), io.BytesIO()
        for picture in self:
            writer.append(io.BytesIO(picture.to_bytes("pdf")))
        writer.write(out)
        return out.getvalue()

    def __repr__(self) -> str:
        return f"<{len(self)} slides: show them in a notebook, or call .save('slides.pdf')>"

    def _repr_html_(self) -> str:
        frames = "".join(f"<div>{each.svg[each.svg.index('<svg') :]}</div>" for each in self)
        return (
            "<style>.id3tree-slides { display: flex; overflow-x: auto; "
            "scroll-snap-type: x mandatory }"
            ".id3tree-slides > div { flex: 0 0 100%; scroll-snap-align: start }"
            ".id3tree-slides svg { width: 100%; height: auto }</style>"
            f'<div class="id3tree-slides tex2jax_ignore mathjax_ignore" tabindex="0">{frames}</div>'
        )


def slides(review: Review, max_depth: Depth = None, colors: Any = None, digits: int = 3) -> Slides:
    """The splits come in ID3's own order: each subtree is finished before the next is begun."""
    check_whole("digits", digits, least=0)
    stages = [
        Stage(Drawing(review.tree, max_depth, way, colors)) for way in ("top-down", "left-right")
    ]
    stage = stages[1] if stages[1].zoom < 0.85 * stages[0].zoom else stages[0]
    drawing = stage.drawing
    decisions = {
        visit.node: decision_at(review, visit, drawing.labels, digits)
        for visit in review.visits()
        if visit.node in drawing.shown
    }
    if not decisions:
        return Slides([stage.slide(set(), 0, tr("The tree"), None)])

    measure = capitalised(score_name(review.tree.origin.criterion))

    def panels(zoom: float) -> list[Attributes]:
        return [
            _panel(each, measure, zoom, told)
            for each in decisions.values()
            for told in (False, True)
        ]

    width, height = measured(panels(stage.zoom)).max(axis=0)
    room = stage.zoom * min(PANEL / width, TREE_HEIGHT / height)
    fitted = panels(stage.zoom * min(LARGEST_PANEL, room))
    sized, made, pictures = zip(fitted, measured(fitted), strict=True), set[int](), []
    for node, decision in decisions.items():
        pictures.append(stage.slide(made, node, decision.title, next(sized)))
        made.add(node)
        pictures.append(stage.slide(made, node, decision.title, next(sized)))
    return Slides(pictures)


class Stage:
    """The finished tree is placed once, and each slide shows a part of it, so nothing moves."""

    def __init__(self, drawing: Drawing) -> None:
        drawing.cards = self.cards = SlideCards(**vars(drawing.cards))
        self.drawing, self.figure = drawing, drawing.figure()
        self.places = self.figure.places()
        left, bottom, right, top = self.places.bounds
        self.zoom = max((right - left) / TREE_WIDTH, (top - bottom) / TREE_HEIGHT, LEAST_ZOOM)
        # The page's top left corner, with the tree in the middle of its room.
        self.left = (left + right) / 2 - self.zoom * (MARGIN + TREE_WIDTH / 2)
        self.top = (bottom + top) / 2 + self.zoom * (MARGIN + HEADING + TREE_HEIGHT / 2)

    def slide(
        self, made: set[int], node: int, title: str, panel: tuple[Attributes, Any] | None
    ) -> Picture:
        """`made` holds the nodes that are split by now, and `node` is the one in question."""
        graph, zoom, boxes = blank_graph(), self.zoom, self.figure.boxes
        graph.attr(size=PAGE, pad="0")
        page = {"width": f"{WIDTH * zoom / 72}", "height": f"{HEIGHT * zoom / 72}", "penwidth": "0"}
        graph.node("page", "", **page, **self._at(0, 0, WIDTH * zoom, HEIGHT * zoom))
        words = text(shortened(title, 76), round(26 * zoom), bold=True)
        heading = {"label": f"<{words}>", "shape": "plain"}
        graph.node("heading", **heading, **self._at(MARGIN, MARGIN, *measured([heading])[0]))
        if panel:
            graph.node(
                "panel", **panel[0], **self._at(WIDTH - MARGIN - PANEL, MARGIN + HEADING, *panel[1])
            )

        is_made = {str(each) for each in made}
        for box, (at, route), size in zip(
            boxes, self.places.positions, self.places.sizes, strict=True
        ):
            if box.branch and boxes[box.parent].name not in is_made:
                continue
            look = box.node
            if box.name.isdecimal() and int(box.name) in self.drawing.shown.keys() - made:
                width, height = (f"{points / 72:.3f}" for points in size)
                label = f"<{self.cards.asking(int(box.name), '?')}>"
                look = look | {"label": label, "tooltip": " ", "width": width, "height": height}
            if box.name == str(node):
                look = look | {"color": INK, "penwidth": "3.5"}
            graph.node(box.name, **look, **at)
            if box.branch:
                graph.edge(boxes[box.parent].name, box.name, **box.branch, **route)
        return Picture(graph.copy, graph.copy)

    def _at(self, right: float, down: float, width: float, height: float) -> Attributes:
        """The place of a box whose top left corner is this far into the page."""
        x, y = self.left + right * self.zoom + width / 2, self.top - down * self.zoom - height / 2
        return {"pos": f"{x:.1f},{y:.1f}"}


def _panel(decision: Decision, measure: str, zoom: float, is_told: bool) -> Attributes:
    def words(
        line: str, size: int, color: str = INK, wrap: int = 0, bold: bool = False, **more: Any
    ) -> str:
        content = text(line or " ", max(1, int(size * zoom)), color, bold, wrap)
        return cell(content, **{"align": "left", "balign": "left"} | more)

    figures: dict[str, Any] = {"align": "right", "width": round(56 * zoom)}
    rows = [
        words(tr("Column"), SMALL, MUTED)
        + words(decision.classes, SMALL, MUTED)
        + words(measure, SMALL, MUTED, 9, **figures)
    ]
    for offer in decision.offers:
        fill: dict[str, Any] = {"bgcolor": WINNER} if is_told and offer.is_chosen else {}
        branches = ";  ".join(each.replace(" ", "\xa0") for each in offer.branches)
        rows.append(
            words(shortened(offer.name, 28), LARGE, wrap=14, **fill)
            + words(branches, BODY, wrap=28, **fill)
            + words(offer.score if is_told else "?", LARGE, **figures, **fill)
        )
    if decision.n_unlisted:
        rows.append(words(more_text(decision.n_unlisted), BODY, MUTED, colspan=3))
    # At a fixed size, the table is not stretched by the words under it, which change.
    padding = round(4 * zoom)
    ((width, height),) = measured(
        [{"label": f"<{table(rows, cellpadding=padding)}>", "shape": "plain"}]
    )
    size = {"width": round(width) + 1, "height": round(height) + 1, "fixedsize": "true"}
    last = decision.verdict if is_told else tr("Which column should this node test?")
    lines = [
        *(words(fact, LARGE, wrap=42) for fact in decision.facts),
        cell(table(rows, cellpadding=padding, align="left", **size)),
        words(last, LARGE, wrap=40, bold=not is_told),
    ]
    return {"label": f"<{table(lines, cellpadding=round(3 * zoom))}>", "shape": "plain"}
