"""Whether the report can be read: in large trees, on paper, on a projector and in other colours."""

import io
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor
from tables import OUTSIDE, needs_outside_data

from id3tree import C45Classifier, ID3Classifier, datasets, read_table
from id3tree.plots.palette import class_colors, leaf_fill
from id3tree.text.words import rows_text

pytestmark = pytest.mark.slow

# The cards and labels whose words spill out of them, and those that lie on another.
FAULTS = """(holder) => {
  const cards = [...document.querySelectorAll(`${holder} .node:not([hidden])`)];
  const parts = cards.flatMap((card) => [card, ...card.querySelectorAll(".answer:not(:empty)")]);
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const spills = (part) => [...part.querySelectorAll(".answer, .says, .asks, .rate, .foot")].some(
    (each) => each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 2);
  const isCovered = (i) => boxes.some((box, j) => i !== j && meet(box, boxes[i]));
  return parts.filter((part, i) => spills(part) || isCovered(i)).map((part) => part.textContent);
}"""
IN_SIGHT = """() => {
  const { left, right, top, bottom } = document.getElementById("window").getBoundingClientRect();
  return [...document.querySelectorAll("#canvas .node:not([hidden])")]
    .map((card) => card.getBoundingClientRect())
    .filter((at) => at.left >= left && at.right <= right && at.top >= top && at.bottom <= bottom)
    .length;
}"""


def many_classes():
    """Nineteen classes whose names begin alike, under a column with forty long values."""
    rng = np.random.default_rng(0)
    field = rng.integers(40, size=500)
    X = pd.DataFrame(
        {
            "the field in which the plant was first seen": [f"north field no. {f}" for f in field],
            "spots": rng.choice(["small and dark brown with a yellow halo", "none"], 500),
        }
    )
    kinds = (field + (X["spots"] == "none") * (field < 6)) % 19
    return ID3Classifier(), X, [f"brown-spot-of-the-leaf-{kind}" for kind in kinds]


def deep():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(250, 3)).round(2)).add_prefix("amount_")
    return ID3Classifier(positive=1), X.mask(rng.random(X.shape) < 0.1), rng.integers(2, size=250)


def soybean():
    table = read_table(OUTSIDE / "uci" / "soybean.arff")
    return C45Classifier(), table.iloc[:, :-1], table.iloc[:, -1]


def credit():
    table = pd.read_parquet(OUTSIDE / "more" / "credit_data.parquet")
    return ID3Classifier(), table.drop(columns="target"), table["target"]


def titanic():
    return ID3Classifier(max_depth=2), *datasets.load_titanic()


@cache
def fitted(case, folds=0):
    model, X, y = case()
    return model.fit(X, y), model.report(X, y, folds=folds).html


SOYBEAN = pytest.param(soybean, marks=needs_outside_data)
CREDIT = pytest.param(credit, marks=[needs_outside_data, pytest.mark.slow])


@pytest.mark.parametrize("case", [many_classes, deep, SOYBEAN, CREDIT])
@pytest.mark.parametrize("size", [(1440, 900), (390, 720)])
def test_no_label_is_clipped_or_covered(visit, case, size):
    page = visit(fitted(case)[1], *size)
    cards = page.locator("#canvas .node:not([hidden])")
    at_first = cards.count()
    assert page.evaluate(FAULTS, "#canvas") == []
    page.get_by_role("button", name="Unfold all").click()
    assert cards.count() > at_first
    assert page.evaluate(FAULTS, "#canvas") == []
    assert page.evaluate(IN_SIGHT) >= (5 if size[0] > 1000 else 1)
    page.get_by_role("button", name="Fold back").click()
    assert cards.count() == at_first
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


@pytest.mark.parametrize("case", [titanic, many_classes, deep, SOYBEAN])
@pytest.mark.parametrize("width", [1440, 390])
def test_a_printed_report_holds_every_leaf_and_rule(visit, case, width):
    pdfium = pytest.importorskip("pypdfium2", reason="pypdfium2 is not installed")
    model, html = fitted(case)
    page = visit(html, width)
    page.emulate_media(color_scheme="dark")
    page.keyboard.press("[")
    sheets = pdfium.PdfDocument(page.pdf(format="A4"))
    # Bounded by the sheet, so that nothing counts which is cut off. A hyphen may end a line.
    text = "".join(sheet.get_textpage().get_text_bounded() for sheet in sheets).replace("\x02", "-")
    unspaced, tree = "".join(text.split()), model._tree
    cards = [f"#{node} {rows_text(rows)}" for node, rows in enumerate(tree.sizes)]
    wanted = [*cards, *model.rules()["rule"]]
    assert [each for each in wanted if "".join(each.split()) not in unspaced] == []
    assert not re.search("Unfold all|Grow|Drag to pan", text)

    leaf = np.argmax(tree.sizes * tree.is_leaf)
    fill = ImageColor.getrgb(leaf_fill(tree, leaf, class_colors(model.classes_)))
    pixels = [np.array(sheet.render().to_pil().convert("RGB"), int) for sheet in sheets]
    assert any((abs(each - fill).max(axis=2) <= 2).sum() > 100 for each in pixels)
    # The paper stays white, though the screen was dark.
    assert np.median(pixels[0]) == 255


@pytest.mark.parametrize("case", [many_classes, deep, SOYBEAN, CREDIT])
def test_the_printed_cards_are_legible_and_within_the_margins(visit, case):
    page = visit(fitted(case)[1], 690)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.evaluate(FAULTS, "#paper") == []
    rights, scales = np.transpose(
        page.locator("#paper .node").evaluate_all(
            """(cards) => cards.map((card) => [card, card.getBoundingClientRect()])
                .map(([card, box]) => [box.right, box.width / card.offsetWidth])"""
        )
    )
    assert rights.max() <= 690
    # That makes a name of 16 pixels about 7 points.
    assert scales.min() > 0.58


@pytest.mark.parametrize("case", [many_classes, SOYBEAN])
def test_a_large_confusion_matrix_keeps_its_row_names_in_sight(visit, case):
    page = visit(fitted(case, folds=2)[1], 1280, 720)
    holder, names = page.get_by_label("Confusion matrix"), page.locator('th[scope="row"]')
    assert len({*names.all_inner_texts()}) == 19
    assert holder.evaluate("(holder) => holder.scrollWidth == holder.clientWidth")
    page.set_viewport_size({"width": 390, "height": 720})
    assert holder.evaluate("(holder) => { holder.scrollLeft = 999; return holder.scrollLeft }") > 0
    assert names.first.bounding_box()["x"] == pytest.approx(holder.bounding_box()["x"], abs=1)


@pytest.mark.parametrize("labels", ["aabbccdd", "abccdddd"])
def test_titanic_fill_a_projectors_pane(visit, labels):
    X, y = pd.DataFrame({"total_charges": range(8)}), list(labels)
    page = visit(ID3Classifier().fit(X, y).report(X, y).html, 1280, 720)
    frame = page.locator("#window").bounding_box()
    boxes = pd.DataFrame(card.bounding_box() for card in page.locator(".node").all())
    assert page.evaluate(IN_SIGHT) == 7
    for start, side, least in ("x", "width", 0.85), ("y", "height", 0.7):
        assert (boxes[start] + boxes[side]).max() - boxes[start].min() > least * frame[side]
    assert page.locator(".node").first.evaluate(
        "(card) => card.getBoundingClientRect().width > 1.1 * card.offsetWidth"
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("forced", ["none", "active"])
def test_nothing_vanishes_in_other_colours(visit, scheme, forced):
    page = visit(fitted(titanic)[1])
    page.emulate_media(color_scheme=scheme, forced_colors=forced)

    def pixels(part):
        shot = page.locator(part).first.screenshot()
        return np.array(Image.open(io.BytesIO(shot)).convert("RGB"), int).reshape(-1, 3)

    assert (pixels("h1").mean() < 128) == (scheme == "dark")
    for words in ("h1", ".asks b", ".says:visible", ".answer:not(:empty)", "#panel text", "#play"):
        assert np.ptp(pixels(words).mean(axis=1)) > 90, words
    for colored in (".node .bar", ".swatch", "#panel svg"):
        assert (pixels(colored) == ImageColor.getrgb("#e69f00")).all(axis=1).any(), colored
    assert np.ptp(pixels("#importances .meter").mean(axis=1)) > 90
