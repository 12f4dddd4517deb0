"""The button that downloads the real text, on a page with an invented pull request."""

import shutil

import pytest
from playwright.sync_api import expect

from helpers.kit.real import download, panel
from tests.kit.mirror import NEW, OLD, TEXTS
from tests.site import faults, open_mirror
from tools import browser
from tools.site import SITE, cells, slides, write

pytestmark = pytest.mark.site
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>A hunk</title>
<link rel="stylesheet" href="_static/base.css"><link rel="stylesheet" href="_static/site.css">
<script defer src="_static/real.js"></script><body class="page"><main>{}</main>"""


@pytest.fixture
def host(monkeypatch):
    with open_mirror() as host:
        monkeypatch.setenv("FIVE_PRS_MIRROR", host.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield host


def task_of(change):
    return change.find_line("Which?", hunks="A", side="after", right={3: "Yes."}, wrong={})


def markup_of(change):
    return cells.boxed(change.hunk("A").html()) + cells.question(task_of(change), "which")


@pytest.fixture
def page(running, host, change, tmp_path):
    """It is on a classroom's plain http address, where a browser has no hashing of its own."""
    shutil.copytree(SITE / "_static", tmp_path / "site/_static")
    write(tmp_path / "site/index.html", PAGE.format(markup_of(change)))
    with browser.static_host(tmp_path / "site") as origin, running[0].new_page() as page:
        tab = browser.Tab(page, origin.replace("127.0.0.1", browser.CLASSROOM))
        tab.allow(host.address)
        page.goto(f"{tab.origin}/")
        assert page.evaluate("crypto.subtle") is None
        yield page
        assert tab.blocked == []


def ask(page):
    page.get_by_role("button", name="Show the real text").first.click()
    return page.locator(".offer [role=status]").first


def test_it_names_the_host_and_then_shows_the_text_as_text(page, host):
    expect(page.locator(".offer").first).to_contain_text(f"from {host.address[7:]}.")
    assert not host.asked
    host.faults[OLD] = TEXTS[OLD] + b"x" * 10_000_000  # reading stops at the known size
    expect(ask(page)).to_contain_text("is now below")
    assert sorted(host.asked) == [f"/made/up/{commit}/src/sums.py" for commit in (OLD, NEW)]
    assert not {"cookie", "referer", "authorization", "range"} & set(host.headers)
    sides = page.locator(".five-prs-side").all()
    for side, commit in zip(sides, [OLD, NEW, NEW], strict=True):
        assert side.locator("pre").all_text_contents() == TEXTS[commit].decode().splitlines()
        expect(side).to_contain_text("from made/up, under the Apache-2.0 licence")
        assert f"/made/up/blob/{commit}/" in side.get_by_role("link").get_attribute("href")
    expect(page.get_by_role("button")).to_have_count(0)
    assert faults(page) == []


def test_each_failure_gets_the_notebooks_sentence_and_the_other_file_arrives(
    page, host, change, tmp_path
):
    portal = b"<html>Sign in to our wifi</html>" * 100_000
    for fault in [404, 429, 500, 302, portal, TEXTS[OLD][:-5], "hang up"]:
        host.faults[OLD] = fault
        (sentence,) = download.download(tmp_path, change.shelf.files[:1])
        wanted = sentence.partition(", or copy")[0].rstrip(".")  # a page has no folder
        expect(ask(page)).to_have_text(f"{wanted}. {panel.GO_ON}")
        assert "sum(xs[1:])" not in page.content() and "sum(xs)" in page.content()
    assert all(path.startswith("/made/up/") for path in host.asked)  # no redirect was followed
    assert sum(NEW in path for path in host.asked) == 1
    del host.faults[OLD]
    expect(ask(page)).to_contain_text("is now below")
    expect(page.locator("pre")).to_have_count(9)


def test_a_silent_host_is_given_up_on(host, monkeypatch, request):
    monkeypatch.setitem(cells.TEMPLATES.globals, "seconds", 1)
    host.faults |= {OLD: "silent", NEW: "silent"}
    status = ask(request.getfixturevalue("page"))
    expect(status).to_contain_text("did not answer within 1 seconds")
    assert status.inner_text().count("No real text") == 1


def test_the_build_ignores_files_that_were_downloaded(host, change, tmp_path):
    assert download.download(tmp_path, change.shelf.files) == [] and change.shelf.look()[0]
    on_slides = slides.hunk_parts(change.hunk("A").hunk) + slides.line_parts(task_of(change))
    for markup in [markup_of(change), *on_slides]:
        assert "Adds them all." in markup and "sum(xs" not in markup
