"""The workbench's jobs, in Chromium, against the real command and a real JupyterLab."""

import contextlib
import http.client
import json
import os
import re
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import nbformat
import numpy as np
import pandas as pd
import pytest

import id3tree
from id3tree import C45Classifier, CompactTreeClassifier, ID3Classifier, datasets

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect
expect.set_options(timeout=60_000)
HOSTILE = "<img src=x onerror=alert(1)></script>"


@contextlib.contextmanager
def running(*arguments, **more):
    """A process, and the first address that it prints."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A job in the background inherits an order to ignore Ctrl-C.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([sys.executable, "-m", *arguments], **pipes, **more) as process:
        try:
            lines = (re.search(r"http://127\S+token=\S+", line) for line in process.stderr)
            yield process, next(filter(None, lines))[0]
        finally:
            process.terminate()


@pytest.fixture
def edit(browser):
    page, faults = browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            process, address = stack.enter_context(
                running("id3tree", "edit", "--no-browser", *arguments)
            )
            page.goto(address)
            return page, process

        yield start
    page.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_leaves(page, own, learners):
    expect(page.locator("#scores[aria-busy=false] dl > :first-child dd")).to_have_text(
        [own, learners]
    )


def test_a_lecturer_tries_temperature_first(edit, tmp_path):
    page, process = edit("play-tennis")
    expect(page.locator("[data-pick]")).to_have_text(
        ["outlook", "humidity", "windy", "temperature"]
    )
    press(page, "Split on temperature")
    expect_leaves(page, "11", "5")
    page.keyboard.press("Control+z")
    expect_leaves(page, "5", "5")
    press(page, "Redo")
    expect_leaves(page, "11", "5")
    page.reload()
    expect_leaves(page, "11", "5")

    X, y = datasets.load_play_tennis()
    namespace = {"X": X, "y": y}
    exec(page.locator("#code").inner_text(), namespace)
    for name in ("Model", "Picture", "Report", "SQL"):
        with page.expect_download() as caught:
            press(page, name)
        caught.value.save_as(tmp_path / name)
        assert "temperature" in (tmp_path / name).read_text(encoding="utf-8")
    assert id3tree.load(tmp_path / "Model").to_text() == namespace["model"].to_text()

    press(page, "Bare root")
    expect_leaves(page, "1", "5")
    press(page, "Grow one step")
    expect_leaves(page, "3", "5")
    process.send_signal(signal.SIGINT)
    assert "outlook = overcast: yes" in process.communicate(timeout=30)[0]
    press(page, "Undo")
    expect(page.locator("#message")).to_contain_text("The server has stopped")


def test_a_class_guesses_first_and_a_row_lights_its_path(edit):
    page, _ = edit("play-tennis")
    page.get_by_label("Hide the gains").check()
    expect(page.locator("[data-pick]")).to_have_text(
        ["outlook", "temperature", "humidity", "windy"]
    )
    assert "0.24" not in page.locator("body").inner_text()
    press(page, "windy")
    expect(page.locator("#gain")).to_have_text("0.048")
    page.locator("#row input").nth(0).fill("Rainy")
    page.locator("#row input").nth(2).fill("true")
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_contain_text("node 5. The answer is no")
    expect(page.locator(".branches .taken")).to_have_count(2)
    expect(page.locator(".rows tbody tr")).to_have_count(2)


def test_pasted_rows_a_dragged_threshold_and_moved_values(edit):
    page, _ = edit()
    press(page, "Use these rows")
    expect(page.locator("#message")).to_contain_text("empty")
    rows = [f"{n * 7 % 40}\t{['a', 'b', HOSTILE][n % 3]}\t{n * 7 % 40 > 24}" for n in range(60)]
    page.get_by_label("Pasted rows").fill("\n".join([f"age\t{HOSTILE}\told", *rows]))
    press(page, "Use these rows")
    press(page, "Learn")
    press(page, "age")
    expect(page.locator("#threshold")).to_have_value("24.5")
    box = page.locator("#slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.6, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.25, box["y"] + 20, steps=5)
    page.mouse.up()
    expect(page.locator("#threshold")).to_have_value(re.compile(r"^(8|9|10|11)$"))
    page.locator("#threshold").fill("soon")
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("'soon' is not one")
    page.locator("#threshold").fill("10-")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    expect(page.locator("#outcome")).to_contain_text("age ≤ 10")
    press(page, "Use this split")
    expect_leaves(page, "3", "2")

    press(page, HOSTILE)
    page.get_by_label("The branch for b", exact=True).select_option(index=0)
    expect(page.locator("#outcome tr")).to_have_count(2)
    press(page, "Use this split")
    expect(page.locator("#code")).to_contain_text("groups=")
    assert page.locator("img").count() == 0


def test_the_server_answers_only_its_own_page():
    with running("id3tree", "edit", "--no-browser", "play-tennis") as (_, address):
        url = urlsplit(address)

        def status(query=url.query, body='{"do": "scores"}', **headers):
            with contextlib.closing(http.client.HTTPConnection(url.netloc)) as link:
                link.request("POST", f"/?{query}", body, headers)
                return link.getresponse().status

        assert url.hostname == "127.0.0.1" and status() == 200
        assert status("") == status("token=wrong") == 403
        assert status(Host="example.test") == status(Origin="http://example.test") == 403
        assert status(body="{") == status(body="", **{"Content-Length": "200000000"}) == 400


@pytest.mark.parametrize("learner", [ID3Classifier, C45Classifier, CompactTreeClassifier])
def test_the_python_rebuilds_the_tree_after_any_changes(learner):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"n": rng.normal(size=200), "c": rng.choice(["a", "b", "c", None], 200)})
    X["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(99, size=200), "D")
    y, counts = (X["n"] + rng.normal(size=200) > 0) | (X["c"] == "a"), rng.integers(1, 3, 200)
    bench = learner().fit(X, y, counts).edit(X, y, (X, y), sample_weight=counts)
    session = bench._session
    for change in [
        {"how": "split", "node": 0, "column": 2, "threshold": "2024-02-15"},
        {"how": "split", "node": 1, "column": 1, "groups": [[0, 2], [1]]},
        {"how": "cut", "node": 2},
        {"how": "step", "node": 2},
        {"how": "size", "node": 0, "size": 7},
        {"how": "grow", "node": 1},
    ]:
        place = {"node": change["node"], "version": session.version}
        for column in range(3):
            assert "Split on" in session.handle({"do": "panel", "column": column, **place})["html"]
        assert "html" in session.handle({"do": "change", **place, **change})
    assert "on test rows" in session.handle({"do": "scores"})["html"]
    namespace = {"X": X, "y": y, "counts": counts}
    exec(session.history.code, namespace)
    assert namespace["model"].to_text() == bench.model.to_text()
    assert namespace["model"].get_params() == bench.model.get_params()
    outdated = session.handle({"do": "change", "how": "cut", "node": 1, "version": 0})
    assert "another window" in outdated["error"]
    for odd in (None, [], {"do": []}, {"do": "_view"}, {"do": "panel", "node": "x", "version": 6}):
        assert json.dumps(session.handle(odd)).startswith('{"error"')


@pytest.mark.slow
def test_in_jupyterlab(browser, tmp_path):
    pytest.importorskip("jupyterlab", reason="jupyterlab is not installed")
    cells = [
        "from id3tree import ID3Classifier, datasets\nX, y = datasets.load_play_tennis()\n"
        "bench = ID3Classifier().fit(X, y).edit(X, y)\nbench",
        "print('leaves:', bench.model.get_n_leaves())",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "a.ipynb")
    flags = "--no-browser", "--allow-root", "--ip=127.0.0.1", "--IdentityProvider.token=t"
    offline = "--LabApp.news_url=None", "--LabApp.extension_manager=readonly"
    offline += ("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",)
    home = os.environ | {"HOME": str(tmp_path)}
    with running("jupyterlab", *flags, *offline, cwd=tmp_path, env=home) as (_, address):
        page = browser.new_page(viewport={"width": 1700, "height": 1400})
        page.goto(address.partition("?")[0] + "/tree/a.ipynb?token=t")
        expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
        page.locator(".jp-Cell .cm-content").nth(0).press("Shift+Enter")
        frame = page.frame_locator("iframe[title='Decision tree workbench']")
        press(frame, "Split on temperature")
        expect_leaves(frame, "11", "5")
        page.locator(".jp-Cell .cm-content").nth(1).press("Shift+Enter")
        expect(page.locator(".jp-OutputArea-output").last).to_contain_text("leaves: 11")
        page.close()
