"""The browser edition, in Chromium with every outside request blocked. Build it first."""

import base64
import importlib
import io
import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helpers.copies import learner_copy
from tests.course import committed, each_notebook, exercises, shown, steady
from tests.course.test_browser import work_through
from tools import browser
from tools.site import ROOT, SITE
from tools.sources import built_path

pytestmark = [pytest.mark.site, pytest.mark.usefixtures("chromium")]
UPSTREAM = "shared/lessons/04_decompression/upstream"  # TFLite Micro's own values, if present
PREFIX = "/five-pull-requests"  # as on GitHub Pages


@pytest.fixture
def origin():
    assert SITE.is_dir(), "Run: python run.py site"
    with browser.static_host(SITE, PREFIX) as origin:
        yield origin


def joined(cell):
    """A cell from the browser, whose texts may be lists of lines, as nbformat would hold it."""
    for output in cell.get("outputs", []):
        holder, key = (output, "text") if "text" in output else (output["data"], "text/plain")
        holder[key] = "".join(holder[key])
    return cell


def words(cell):
    """What a cell shows, once each: a committed figure repeats its caption."""
    return list(dict.fromkeys(filter(None, shown(cell).splitlines())))


def replace_cells(tab, cells):
    script = (
        f"cells => {{ const m = {browser.PANEL}.model; m.fromJSON({{...m.toJSON(), cells}}); }}"
    )
    tab.page.evaluate(script, cells)


@each_notebook
def test_unsolved_it_shows_what_a_laptop_shows_and_solved_it_passes(source, origin):
    with browser.tab(origin) as tab:
        tab.open(f"{PREFIX}/lab/index.html?path={source.stem}.ipynb")
        assert not any(cell.get("outputs") for cell in tab.cells())
        assert tab.run_all() == []
        for ours, laptop in zip(tab.cells(), committed(source).cells):
            assert words(joined(ours)) == words(laptop) or not steady(laptop), laptop.source
        work_through(tab, source)
        replace_cells(tab, learner_copy(built_path(source), solved=True)["cells"])
        assert tab.run_all() == []
        passed = [cell for cell in tab.cells() if shown(joined(cell)).startswith("Passed.")]
        assert len(passed) == len(exercises(source))
        assert tab.blocked == []


@pytest.mark.parametrize("host", ["127.0.0.1", browser.CLASSROOM])
def test_it_opens_on_the_first_notebook_and_keeps_an_edit_over_a_reload(origin, host):
    with browser.tab(origin.replace("127.0.0.1", host)) as tab:
        tab.open(f"{PREFIX}/")
        assert tab.page.evaluate(f"{browser.PANEL}.context.path") == "00_start_here.ipynb"
        assert tab.page.evaluate("isSecureContext") == (host == "127.0.0.1")
        assert tab.run_all() == []
        cell = tab.cell("def weighted_sum")
        tab.type_and_run(cell, "ex.weighted_sum.check(np.dot)  # my own edit")
        expect(cell).to_contain_text("Passed.")
        tab.command("docmanager:save")
        tab.page.reload()
        tab.wait_for_kernel()
        expect(tab.cell("# my own edit")).to_be_visible()
        assert tab.blocked == []


def test_the_recorded_cases_match_inside_the_browsers_kernel(origin):
    """Carries pytest and the tests into the kernel, so that the site need not hold them."""
    archive = io.BytesIO()
    folders = {"repo/tests": ROOT / "tests", UPSTREAM: ROOT.parent / UPSTREAM}
    for name in ("pytest", "_pytest", "pluggy", "iniconfig", "packaging"):
        folders[name] = Path(importlib.import_module(name).__file__).parent
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.write(importlib.import_module("py").__file__, "py.py")
        for name, folder in folders.items():
            for path in folder.rglob("*"):
                if path.is_file() and path.suffix != ".pyc":
                    files.write(path, f"{name}/{path.relative_to(folder).as_posix()}")
    code = f"""
import base64, glob, io, sys, zipfile
import helpers, numpy
archive = base64.b64decode({base64.b64encode(archive.getvalue())!r})
zipfile.ZipFile(io.BytesIO(archive)).extractall("/tmp/t")
sys.path.insert(0, "/tmp/t")
import pytest
options = "-q --color=no --tb=short --noconftest --capture=sys -p no:faulthandler"
status = pytest.main([*options.split(), *glob.glob("/tmp/t/repo/tests/*/test_recorded.py")])
print("status", int(status), "with", numpy.dtype(int))
"""
    with browser.tab(origin) as tab:
        tab.open(f"{PREFIX}/")
        printed = tab.page.evaluate(
            f"""async code => {{
                const run = {browser.PANEL}.sessionContext.session.kernel.requestExecute({{code}});
                let text = '';
                run.onIOPub = ({{content}}) => {{ text += content.text ?? content.evalue ?? ''; }};
                await run.done;
                return text;
            }}""",
            code,
        )
    print(printed)
    assert " passed" in printed and "status 0 with int32" in printed


def test_the_site_holds_only_what_it_pins():
    lock = json.loads((SITE / "static/pyodide/pyodide-lock.json").read_text(encoding="utf-8"))
    lines = (ROOT / "tools/site-kernel.txt").read_text(encoding="utf-8").splitlines()
    del lock["packages"]["five-pull-requests"]
    held = {f"{name}=={entry['version']}" for name, entry in lock["packages"].items()}
    assert held == {line for line in lines if not line.startswith("#")}
