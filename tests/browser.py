"""Fixtures that open pages in Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


# Playwright runs an event loop in this thread, which must be gone before other tests start one.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML from a file, on a laptop's screen by default. An error in a script fails."""
    context, errors = browser.new_context(), []
    context.on("weberror", lambda error: errors.append(error.error))

    def opened(html, size=(1280, 680), fragment=""):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto((tmp_path / "page.html").as_uri() + fragment)
        return page

    yield opened
    context.close()
    assert errors == []
