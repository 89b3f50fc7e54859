"""The report in Chromium, used as a reader would."""

import numpy as np
import pandas as pd
import pytest

from id3tree import ID3Classifier, datasets

pytestmark = pytest.mark.slow

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect


def report_on(X, y):
    return ID3Classifier().fit(X, y).report(X, y)


@pytest.fixture(scope="module")
def titanic():
    return report_on(*datasets.load_titanic())


def card(page, node):
    return page.locator(f'.node[data-id="{node}"]')


def expect_cards(page, number):
    expect(page.locator(".node:visible")).to_have_count(number)


def swipe(page, right, down):
    """Ten steps of one finger, from a point in the tree's window on a phone."""
    send = page.context.new_cdp_session(page).send
    for step, kind in enumerate(["touchStart", *["touchMove"] * 10]):
        point = {"x": 200 + step * right, "y": 500 + step * down}
        send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_timeout(200)
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_selecting_a_node_shows_its_rivals_chart_and_worksheet(visit, titanic):
    page = visit(titanic.html)
    expect_cards(page, 23)
    card(page, 2).click()
    expect(page.locator("#panel h2")).to_have_text("Node 2: Class?")
    expect(page.locator(".facts")).to_contain_text("Class is chosen.")
    expect(page.locator("#panel .ranked")).to_be_hidden()
    page.get_by_text("The rivals").click()
    expect(page.locator("#panel .ranked")).to_be_visible()
    expect(page.locator("#panel .ranked tr")).to_contain_text(["Gain", "Class ✓0.012", "Age0.0081"])
    expect(page.locator("#panel svg")).to_contain_text("Crew")
    expect(page.locator("#panel .sheet")).to_contain_text("0.0119")
    card(page, 1).click()
    expect(page.locator("#panel .ranked")).to_be_visible()


def test_a_leafs_panel_leads_with_its_answer_and_folds_the_working(visit, titanic):
    page = visit(titanic.html)
    card(page, 11).click()
    shown = " ".join(page.locator("#panel").inner_text().split())
    assert shown.startswith(
        "Node 11: Yes Answer Yes, right on 97% of its rows Rows 144 (No: 4, Yes: 140) "
        "Rule Sex = Female and Class = 1st and Age = Adult Why This is a leaf, because"
    )
    assert shown.endswith("The working")


def test_folding_and_a_rule_that_leads_back_to_its_leaf(visit, titanic):
    page = visit(titanic.html)
    card(page, 1).locator(".fold").click()
    expect_cards(page, 13)
    page.get_by_role("button", name="Unfold all").click()
    expect_cards(page, 23)
    page.get_by_role("button", name="Fold back").click()
    expect_cards(page, 13)
    card(page, 0).locator(".fold").click()
    page.locator("#rules").get_by_role("button", name="#20").click()
    expect(card(page, 20)).to_be_focused()
    expect(card(page, 20)).to_be_in_viewport()


def test_the_player_asks_before_it_tells_forwards_and_back(visit, titanic):
    page = visit(titanic.html)
    page.get_by_role("button", name="Grow").click()
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#caption")).to_have_text("Split 1 of 9: which column should node 0 test?")
    expect(card(page, 0).locator(".asks")).to_be_hidden()
    expect(page.locator("#panel h2")).to_have_text("Node 0: ?")
    expect(page.locator("#panel li")).to_have_text(["Age", "Class", "Sex"])
    assert "0.142" not in page.locator(".explorer").inner_text()
    page.get_by_role("button", name="Grow").click()
    page.clock.run_for(40_000)
    expect_cards(page, 23)
    expect(page.locator("#play")).to_have_text("Grow")
    page.locator("#step").fill("1")
    expect(page.locator("#caption")).to_contain_text("Split 1 of 9: node 0 asks Sex? (gain 0.142")
    expect(card(page, 1).locator(".open")).to_be_visible()
    for button, n_cards, heading in [
        ("forward", 3, "Node 2: ?"),
        ("forward", 7, "Node 2: Class?"),
        ("back", 3, "Node 2: ?"),
        ("back", 3, "Node 0: Sex?"),
    ]:
        page.locator(f"#{button}").click()
        expect_cards(page, n_cards)
        expect(page.locator("#panel h2")).to_have_text(heading)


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


def test_on_a_phone_a_tap_shows_the_panel_and_a_swipe_scrolls_the_page(visit, titanic):
    page = visit(titanic.html, 390, 720)
    before = card(page, 0).bounding_box()
    swipe(page, -10, 0)
    assert card(page, 0).bounding_box()["x"] < before["x"] - 50
    page.click("#fit")
    swipe(page, 0, -10)
    assert page.evaluate("scrollY") > 50
    page.evaluate("scrollTo(0, 0)")
    card(page, 0).tap(position={"x": 10, "y": 10})
    expect(page.locator("#panel .facts")).to_be_in_viewport(ratio=0.99)
    expect(card(page, 0)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_zooming_keeps_the_selected_node_in_sight(visit, titanic):
    page = visit(titanic.html, 390, 720)
    page.locator("#rules").get_by_role("button", name="#22").click()
    for _ in range(4):
        page.click("#zoom-in")
        expect(card(page, 22)).to_be_in_viewport(ratio=0.99)


def test_text_stays_text(visit):
    text = "</script><!--<img src=x>{{1}}&amp;\"'\\東"
    X, y = pd.DataFrame({text: [text, "~"] * 6}), pd.Series([text, "~"] * 6, name=text)
    page = visit(report_on(X, y).html, width=360)
    assert page.title() == f"Decision tree for {text}"
    for part in (
        ".asks",
        "#panel .ranked",
        "#panel svg",
        ".sheet",
        ".stage .legend",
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
