"""The browser edition, in Chromium with every outside request blocked. Build it first."""

import base64
import importlib
import io
import json
import re
import zipfile
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from helpers.kit.session import IN_THE_BROWSER
from helpers.notebooks.copies import learner_copy
from helpers.start.questions import stride_two
from tests.course import committed, each_notebook_answered_in_cells, exercises, shown, steady
from tests.course.test_browser import mend_an_issue, work_through
from tests.kit.mirror import NEW, OLD, TEXTS, write_hunks
from tests.site import DESKTOP, PHONE, PREFIX, open_mirror, served
from tools import browser
from tools.site import ROOT, SITE
from tools.site.kernel import COURSE, JUPYTERLITE
from tools.site.released import RELEASES, released_site
from tools.sources import SOURCES, built_path

pytestmark = [pytest.mark.site, pytest.mark.usefixtures("chromium")]
UPSTREAM = "shared/lessons/04_decompression/upstream"  # TFLite Micro's own values, if present
LAB = f"{PREFIX}/lab/index.html?path="
START = f"{LAB}00_start_here.ipynb"
MY_EDIT = "ex.weighted_sum.check(np.dot)  # my own edit"
# Cells that show something else once exercises are solved and questions answered.
ABOUT_THE_LEARNER = re.compile(r"\bex\.\w+\.(check|use)\(|\b(progress|tally)\(|^questions\.")
# A listing that needs sideways scrolling, and a list whose arrow is a picture in one colour.
HARD_TO_SEE = """[...document.querySelectorAll('.jp-OutputArea :is(pre[style], select)')]
    .filter(e => e.matches('pre') ? e.scrollWidth > e.clientWidth + 1
        : getComputedStyle(e).backgroundImage != 'none').map(e => e.textContent.slice(0, 60))"""
INVENTED = """import os, pathlib
from helpers.kit.real import change
os.environ["FIVE_PRS_MIRROR"] = {mirror!r}
pathlib.Path("/tmp/hunks.json").write_text({hunks!r})
change.data_file = lambda *_: pathlib.Path("/tmp/hunks.json")
change.RealChange("made_up").hunk("A")"""


@pytest.fixture
def origin():
    with served() as origin:
        yield origin


def joined(cell):
    """A cell from the browser, whose texts may be lists of lines, as nbformat would hold it."""
    for output in cell.get("outputs", []):
        holder, key = (output, "text") if "text" in output else (output["data"], "text/plain")
        holder[key] = "".join(holder.get(key, ""))
    return cell


def words(cell):
    """What a cell shows, once each: a committed figure repeats its caption."""
    return list(dict.fromkeys(filter(None, shown(cell).splitlines())))


def replace_cells(tab, cells):
    script = (
        f"cells => {{ const m = {browser.PANEL}.model; m.fromJSON({{...m.toJSON(), cells}}); }}"
    )
    tab.page.evaluate(script, cells)


def recorded_cases_program():
    """Code that carries pytest and the tests into a kernel, so that the site need not hold them."""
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
    return f"""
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


class TestInOnePage:
    """The page is loaded once for all of these, and each notebook gets a new kernel."""

    @pytest.fixture(scope="class")
    @classmethod
    def tab(cls):
        with served() as origin, browser.tab(origin) as tab:
            tab.open(START)
            yield tab

    def test_the_recorded_cases_match_inside_the_browsers_kernel(self, tab):
        printed = tab.page.evaluate(
            f"""async code => {{
                const run = {browser.PANEL}.sessionContext.session.kernel.requestExecute({{code}});
                let text = '';
                run.onIOPub = ({{content}}) => {{ text += content.text ?? content.evalue ?? ''; }};
                await run.done;
                return text;
            }}""",
            recorded_cases_program(),
        )
        print(printed)
        assert " passed" in printed and "status 0 with int32" in printed

    @each_notebook_answered_in_cells
    def test_solved_it_passes_and_shows_what_a_laptop_shows(self, source, tab):
        tab.switch_to(f"{source.stem}.ipynb")
        assert not any(cell.get("outputs") for cell in tab.cells())
        if source in SOURCES[:2]:
            work_through(tab, source)
        replace_cells(tab, learner_copy(built_path(source), solved=True)["cells"])
        assert tab.run_all() == []
        cells = [joined(cell) for cell in tab.cells()]
        assert sum(shown(cell).startswith("Passed.") for cell in cells) == len(exercises(source))
        for ours, laptop in zip(cells, committed(source).cells, strict=True):
            if re.search(r"^begin\(ex", laptop.source, re.M):
                assert shown(ours) == IN_THE_BROWSER
            elif "check_setup" in laptop.source:  # the advice below this line suits the host
                assert words(ours)[0] == words(laptop)[0]
            elif steady(laptop) and not ABOUT_THE_LEARNER.search(laptop.source):
                assert words(ours) == words(laptop), laptop.source
        tab.page.set_viewport_size({"width": 1024, "height": 900})
        assert tab.page.evaluate(HARD_TO_SEE) == []
        tab.page.set_viewport_size({"width": 1280, "height": 900})
        assert tab.blocked == []

    def test_a_learner_mends_the_library(self, tab):
        tab.switch_to("07_your_pull_request.ipynb")
        assert tab.run_all() == []
        mend_an_issue(tab)

    def test_the_button_downloads_the_real_text(self, tab, tmp_path):
        tab.switch_to(f"{SOURCES[0].stem}.ipynb")
        hunks = write_hunks(tmp_path / "hunks.json").read_text(encoding="utf-8")
        with open_mirror() as host:
            tab.allow(host.address)
            code = INVENTED.format(hunks=hunks, mirror=host.address)
            replace_cells(tab, [nbformat.v4.new_code_cell(code)])
            assert tab.run_all() == []
            live = tab.page.locator(".jp-Notebook:visible .five-prs-live")
            expect(live).to_contain_text(host.address.removeprefix("http://"))
            assert not host.asked
            faults = [(404, "no such file"), (302, "sent elsewhere"), (b"x" * 10**6, "not that")]
            for fault, words in [*faults, ("hang up", "cannot be reached")]:
                host.faults[OLD] = fault
                live.get_by_role("button").click()
                expect(live.get_by_role("status")).to_contain_text(words)
                expect(live).to_contain_text("return sum(xs)")
            host.faults[OLD] = TEXTS[OLD] + b"x" * 10**6
            live.get_by_role("button").click()
            expect(live).to_contain_text("return sum(xs[1:])")
            expect(live).to_contain_text("<b>café</b>")
            assert sum(NEW in path for path in host.asked) == 1
            assert all(path.startswith("/made/up/") for path in host.asked)
        assert "sum(xs" not in json.dumps(tab.cells()) and tab.blocked == []


def run_cells(tab, *texts):
    for text in texts:
        tab.cell(text).locator(".cm-content").click()
        tab.command("notebook:run-cell")


def wait_until_saved(tab, *texts):
    """With no command to save, and sooner than Jupyter's own saving, every two minutes."""
    path = f"{browser.PANEL}.context.path"
    script = f"jupyterapp.serviceManager.contents.get({path}, {{content: true}})"
    for _ in range(100):
        stored = json.dumps(tab.page.evaluate(script))
        if all(text in stored for text in texts):
            return
        tab.page.wait_for_timeout(200)
    pytest.fail(f"{texts} were not saved.")


def test_code_stills_choices_and_progress_outlive_a_reload(origin):
    expect.set_options(timeout=30_000)
    wrong = next(option for option in stride_two.options if option != stride_two.answer)
    with browser.tab(origin) as tab:
        tab.open(f"{PREFIX}/lab/index.html")
        assert tab.page.evaluate(f"{browser.PANEL}.context.path") == "00_start_here.ipynb"
        assert tab.run_all() == []
        assert tab.cell("check_setup").locator(".jp-InputPrompt").text_content() == "[1]:"
        expect(tab.cell("begin(ex")).to_contain_text("Your work lives only in this browser")
        explorers = tab.page.locator(".five-prs-controls").count()
        tab.type_and_run(tab.cell("def weighted_sum"), MY_EDIT)
        wait_until_saved(tab, "# my own edit", "Passed.")
        asked = tab.cell("questions.stride_two")
        asked.get_by_label(stride_two.lettered(wrong)).check()
        expect(asked.locator(".five-prs-still")).to_contain_text("You chose")
        wait_until_saved(tab, "You chose")

        tab.page.reload()
        tab.wait_for_kernel()
        expect(tab.page.locator(".five-prs-still svg:visible")).to_have_count(explorers)
        for text in ("explorers.sliding", "explorers.image", "questions.stride_two"):
            tab.cell(text).scroll_into_view_if_needed()  # text off the screen counts as unseen
            expect(tab.cell(text)).to_contain_text("After a restart", use_inner_text=True)
            assert not re.search("Loading widget|model not found", tab.cell(text).inner_text())
        assert f"You chose {stride_two.lettered(wrong)}" in asked.inner_text()
        run_cells(tab, "begin(ex", "questions.stride_two", "progress()")
        expect(asked.get_by_label(stride_two.lettered(wrong))).to_be_checked()
        row = tab.cell("progress()").locator("tbody tr").first
        expect(row.locator("td").nth(1)).to_have_text("1 of 1")
        expect(row).to_contain_text("(0 right first time)")
        expect(tab.page.locator(".jp-DirListing")).to_contain_text("five-prs-progress.jsonl")
        assert tab.blocked == []


def test_on_a_phone_over_plain_http_it_has_no_file_list_and_keeps_an_edit(origin):
    with browser.tab(origin.replace("127.0.0.1", browser.CLASSROOM)) as tab:
        tab.page.set_viewport_size(PHONE)
        tab.page.goto(f"{tab.origin}{PREFIX}/")
        tab.page.get_by_role("link", name="Run in the browser").click()
        tab.wait_for_kernel()
        assert not tab.page.evaluate("isSecureContext")
        expect(tab.page.locator(".jp-DirListing")).to_be_hidden()
        assert tab.page.locator(".jp-Notebook").bounding_box()["width"] > 300
        tab.page.set_viewport_size(DESKTOP)
        assert tab.run_all() == []
        expect(tab.cell("begin(ex")).to_contain_text("Progress will not outlive this kernel")
        tab.type_and_run(tab.cell("def weighted_sum"), MY_EDIT)
        wait_until_saved(tab, "# my own edit")
        tab.page.reload()
        expect(tab.page.locator(".jp-Notebook")).to_contain_text("# my own edit", timeout=120_000)
        assert tab.blocked == []


def test_a_link_arrives_at_its_exercise_and_one_click_makes_it_ready(origin):
    expect.set_options(timeout=120_000)
    with browser.tab(origin) as tab:
        tab.page.set_viewport_size(PHONE)
        tab.page.goto(f"{origin}{PREFIX}/lessons/{SOURCES[1].stem}.html")
        tab.page.evaluate("document.querySelectorAll('.fold').forEach(fold => fold.open = true)")
        tab.page.locator(".exercise a").nth(3).click()
        tab.wait_for_kernel()
        cell = tab.page.locator(".jp-Cell.jp-mod-active")
        expect(cell).to_contain_text(f"ex.{exercises(SOURCES[1])[3].name}.check(")
        expect(cell).to_be_in_viewport()
        tab.page.locator(".jp-toast-button").click()
        expect(tab.page.locator(".jp-OutputArea", has_text="Not attempted.")).to_have_count(3)
        expect(tab.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        expect(cell).to_be_in_viewport()
        tab.page.keyboard.press("Control+Enter")
        expect(cell).to_contain_text("Not attempted.")
        expect(cell).to_be_in_viewport()
        assert tab.blocked == []


@pytest.mark.parametrize("release", RELEASES)
def test_work_stored_under_a_release_still_opens_and_runs(release, tmp_path):
    published = tmp_path / "published"
    published.symlink_to(released_site(release))
    with browser.static_host(published, PREFIX) as origin, browser.tab(origin) as tab:
        tab.open(START)
        cell = tab.cell("def weighted_sum")
        cell.locator(".cm-content").click()
        tab.page.keyboard.press("ControlOrMeta+a")
        tab.page.keyboard.insert_text(MY_EDIT)
        tab.command("docmanager:save")
        stored = [cell["source"] for cell in tab.cells()]
        assert stored != [cell.source for cell in committed(SOURCES[0]).cells]

        published.unlink()
        published.symlink_to(SITE)
        tab.page.context.new_cdp_session(tab.page).send("Network.clearBrowserCache")
        tab.open(START)
        assert [cell["source"] for cell in tab.cells()] == stored
        assert tab.run_all() == []
        expect(tab.cell("# my own edit")).to_contain_text("Passed.")
        assert tab.blocked == []


def test_the_site_holds_only_what_it_pins():
    lock = json.loads((SITE / "static/pyodide/pyodide-lock.json").read_text(encoding="utf-8"))
    lines = (ROOT / "tools/site-kernel.txt").read_text(encoding="utf-8").splitlines()
    for name in [COURSE, *JUPYTERLITE]:  # tools/site-build.txt pins JupyterLite
        del lock["packages"][name]
    held = {f"{name}=={entry['version']}" for name, entry in lock["packages"].items()}
    assert held == {line for line in lines if not line.startswith("#")}
