"""The report in Chromium. Every test also checks for console errors and network requests."""

import shutil

import numpy as np
import pandas as pd
import pytest

from id3tree import ID3Classifier, datasets

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
expect = playwright.expect


def report_on(X, y):
    return ID3Classifier().fit(X, y).report(X, y)


@pytest.fixture(scope="module")
def titanic():
    return report_on(*datasets.load_titanic())


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def visit(browser, tmp_path):
    file, faults = tmp_path / "tree.html", []
    page = browser.new_page(has_touch=True)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: sent.url == file.as_uri() or faults.append(sent.url))

    def open_page(html, width=1440):
        file.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 900})
        page.clock.install()
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []


def card(page, node):
    return page.locator(f'.node[data-id="{node}"]')


def expect_cards(page, number):
    expect(page.locator(".node:visible")).to_have_count(number)


def test_selecting_a_node_shows_its_rivals_chart_and_worksheet(visit, titanic):
    page = visit(titanic.html)
    expect_cards(page, 23)
    card(page, 2).click()
    expect(page.locator("#panel h2")).to_have_text("Node 2: Sex = Male")
    expect(page.locator("#panel .ranked tr")).to_contain_text(["Gain", "Class ✓0.012", "Age0.0081"])
    expect(page.locator("#panel svg")).to_contain_text("Crew")
    expect(page.locator("#panel .sheet")).to_contain_text("0.0119")


def test_folding_and_a_rule_that_leads_back_to_its_leaf(visit, titanic):
    page = visit(titanic.html)
    card(page, 1).locator(".fold").click()
    expect_cards(page, 13)
    page.get_by_role("button", name="Unfold all").click()
    expect_cards(page, 23)
    card(page, 0).locator(".fold").click()
    page.get_by_role("button", name="#20").click()
    expect(card(page, 20)).to_be_focused()
    expect(card(page, 20)).to_be_in_viewport()


def test_the_player_grows_the_tree_forwards_and_back(visit, titanic):
    page = visit(titanic.html)
    page.get_by_role("button", name="Grow").click()
    expect(page.locator("#caption")).to_have_text("With no split, every row gets No.")
    page.clock.run_for(20_000)
    expect_cards(page, 23)
    expect(page.locator("#play")).to_have_text("Grow")
    page.locator("#step").fill("1")
    expect(page.locator("#caption")).to_contain_text("Split 1 of 9: node 0 asks Sex? (gain 0.142")
    expect(card(page, 1).locator(".says")).to_be_visible()
    page.locator("#forward").click()
    expect_cards(page, 7)
    page.locator("#back").click()
    expect_cards(page, 3)


def test_the_keyboard_does_everything(visit, titanic):
    page = visit(titanic.html)
    for _ in range(9):
        page.keyboard.press("Tab")
    expect(card(page, 0)).to_be_focused()
    for key, node in [
        ("ArrowRight", 1),
        ("ArrowDown", 3),
        ("ArrowLeft", 1),
        ("End", 10),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        expect(card(page, node)).to_be_focused()
        expect(page.locator("#panel h2")).to_contain_text(f"Node {node}:")
    for key, number in [("Enter", 1), ("ArrowRight", 23), ("[", 21), ("]", 23)]:
        page.keyboard.press(key)
        expect_cards(page, number)


def test_pan_zoom_and_fit(visit, titanic):
    page = visit(titanic.html)
    before = card(page, 2).bounding_box()
    x, y = before["x"] + 20, before["y"] + 20
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 80, y - 30, steps=4)
    page.mouse.up()
    assert card(page, 2).bounding_box()["x"] == pytest.approx(before["x"] + 80, abs=1)
    expect(card(page, 0)).to_have_attribute("aria-selected", "true")
    page.keyboard.press("+")
    assert card(page, 2).bounding_box()["width"] == pytest.approx(1.25 * before["width"], abs=1)
    page.get_by_role("button", name="Fit").click()
    assert card(page, 2).bounding_box() == pytest.approx(before, abs=1)


def test_a_phone_needs_no_sideways_scrolling(visit, titanic):
    page = visit(titanic.html, width=360)
    card(page, 1).tap(position={"x": 10, "y": 10})
    expect(page.locator("#panel h2")).to_contain_text("Node 1:")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_text_stays_text(visit):
    text = "</script><!--<img src=x>{{ 1 }}&amp;\"'\\東京"
    X, y = pd.DataFrame({text: [text, "~"] * 3}), pd.Series([text, "~"] * 3, name=text)
    page = visit(report_on(X, y).html, width=360)
    assert page.title() == f"Decision tree for {text}"
    for part in (
        ".asks",
        "#panel .ranked",
        "#panel svg",
        ".sheet",
        ".legend",
        ".confusion",
        "#rules",
    ):
        expect(page.locator(part)).to_contain_text(text)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("column", "shown"),
    [
        ([1, 2, 3, 4, 5, np.nan], "cut at 3.5"),
        (pd.date_range("2024-01-01", periods=6, freq="2D"), "cut at 2024-01-0"),
        ([1, 1, 1, np.nan, np.nan, np.nan], "3 rows with a missing value"),
        ([1] * 6, "This is a leaf"),
    ],
)
def test_numbers_dates_gaps_and_a_single_leaf(visit, column, shown):
    page = visit(report_on(pd.DataFrame({"x": column}), list("aaabbb")).html)
    expect(page.locator("#panel")).to_contain_text(shown)
    page.keyboard.press("[")
    expect_cards(page, 1)


def test_it_works_in_a_notebooks_frame(visit, titanic):
    frame = visit(titanic._repr_html_()).frame_locator("iframe")
    card(frame, 2).click()
    expect(frame.locator("#panel h2")).to_contain_text("Node 2:")


def test_the_player_brings_the_new_branches_into_view(visit, titanic):
    page = visit(titanic.html, width=900)
    page.click("#back")
    page.click("#forward")
    for node in (9, 21, 22):
        box, frame = card(page, node).bounding_box(), page.locator("#window").bounding_box()
        assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"]
