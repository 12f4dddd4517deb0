"""The website's pages, slides and handouts. tests/test_site.py has its browser edition."""

import contextlib
from functools import cache

from tests.kit import mirror
from tools import browser
from tools.site import SITE
from tools.site.programs import npm_files

PREFIX = "/five-pull-requests"  # as on GitHub Pages
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
OURS = ["", "lessons", "models", "docs", "handouts", "slides"]

# The smallest text in an element, in pixels on the screen.
SMALLEST = """(root, selector) => Math.min(99, ...[...root.querySelectorAll(selector)]
    .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.data?.trim()))
    .map(e => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))"""


def served():
    assert SITE.is_dir(), "Run: python run.py site"
    return browser.static_host(SITE, PREFIX)


@contextlib.contextmanager
def open_mirror():
    """The host of invented files, open to pages from other origins. It lists `headers` too."""
    with mirror.serving() as host:

        class Handler(host.RequestHandlerClass):
            def end_headers(self):
                host.headers += [name.lower() for name in self.headers]
                self.send_header("Access-Control-Allow-Origin", "*")
                super().end_headers()

        host.RequestHandlerClass, host.headers = Handler, []
        yield host


def pages_in(*folders):
    found = [path for folder in folders for path in sorted((SITE / folder).glob("*.html"))]
    assert found
    return [path.relative_to(SITE).as_posix() for path in found]


def plain(text):
    """Text as a page shows it."""
    return " ".join(text.replace("`", "").replace("*", "").split())


@cache
def axe_source():
    return npm_files("axe-core")["axe.min.js"].decode()


def faults(page):
    """What axe-core finds serious or critical."""
    page.evaluate(axe_source())
    found = page.evaluate("async () => (await axe.run({resultTypes: ['violations']})).violations")
    return [
        (fault["id"], node["html"][:120], node["failureSummary"])
        for fault in found
        for node in fault["nodes"][:3]
        if fault["impact"] in ("serious", "critical")
    ]
