"""Opens a page in Chromium, and fails the test on any console error or network request."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    found = [*filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))]
    if not found:
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=found[0], args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def visit(browser, tmp_path):
    file, faults = tmp_path / "tree.html", []
    page = browser.new_page(has_touch=True)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda sent: sent.url == file.as_uri() or faults.append(sent.url))

    def open_page(html, width=1440, height=900):
        file.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": height})
        page.clock.install()
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []
