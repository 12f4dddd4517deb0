import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site import DESKTOP, PREFIX, served
from tools import browser


@pytest.fixture(scope="module")
def running():
    """One Chromium for a whole file of tests."""
    assert browser.find_chromium(), "Chromium is missing."
    expect.set_options(timeout=30_000)
    with served() as origin, sync_playwright() as playwright:
        options = {"executable_path": browser.find_chromium()}
        with playwright.chromium.launch(**options, args=[*browser.QUIET, browser.RESOLVER]) as app:
            yield app, origin


@pytest.fixture
def visit(running):
    """Open a page afresh. The test fails on a script's error, a 404 or an outside request."""
    app, origin = running
    tabs, trouble = [], []

    def visit(path, viewport=DESKTOP, **options):
        tabs.append(browser.Tab(app.new_page(viewport=viewport, **options), origin))
        page = tabs[-1].page
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("response", lambda reply: reply.status >= 400 and trouble.append(reply.url))
        page.goto(f"{origin}{PREFIX}/{path}")
        return page

    yield visit
    for tab in tabs:
        trouble += tab.blocked
        tab.page.context.close()
    assert trouble == []
