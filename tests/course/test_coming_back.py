"""Leaving a notebook and coming back to it, in real JupyterLab."""

import json
import sys

import pytest
from playwright.sync_api import expect

from helpers.caching import questions
from helpers.cli import copy_lessons
from helpers.notebooks import STAMP, WIDGET
from tools import browser

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("chromium")]
LESSON = "01_caching_pitfalls.ipynb"
FIRST, SECOND, _ = questions.edit_first.options


def plain_lab(folder):
    copy_lessons(folder, solved=False)
    command = [sys.executable, "-m", "jupyterlab", str(folder), "--ip=127.0.0.1", "--allow-root"]
    return browser.server([*command, "--LabApp.expose_app_in_browser=True"])


@pytest.mark.parametrize("start", [browser.lab, plain_lab], ids=["five-prs", "jupyter lab"])
def test_choices_verdicts_and_stills_outlive_the_kernel(start, tmp_path):
    expect.set_options(timeout=30_000)
    with start(tmp_path) as (origin, token), browser.tab(origin) as tab:
        tab.open(f"/lab/tree/{LESSON}?token={token}")
        assert tab.run_all() == []
        explorers = tab.page.locator(".five-prs-controls").count()
        tab.type_and_run(tab.cell("ex.review.check"), "ex.review.check([9, 2])")
        asked = tab.cell("questions.edit_first")
        for option in (FIRST, SECOND):
            asked.get_by_label(option).check()
            expect(asked.locator(".five-prs-still")).to_contain_text(f". {option}", timeout=30_000)
        expect(asked.locator(".five-prs-still")).to_contain_text("(at first, A)")
        tab.command("docmanager:save")
        assert tab.nudge(tab.sliders()[0]) > 0  # saving leaves the open page live

        saved = json.loads((tmp_path / LESSON).read_text(encoding="utf-8"))
        outputs = [output for cell in saved["cells"] for output in cell.get("outputs", [])]
        facts = {"question": "edit_first", "first": FIRST, "latest": SECOND}
        assert facts in [output.get("metadata", {}).get(STAMP) for output in outputs]
        assert (WIDGET in str(outputs)) == (start is plain_lab)

        tab.page.evaluate(f"async () => {{ await {browser.PANEL}.sessionContext.shutdown(); }}")
        tab.page.reload()
        tab.wait_for_kernel()
        expect(tab.page.locator(".five-prs-still svg:visible")).to_have_count(explorers)
        seen = tab.page.locator(".jp-Notebook:visible").inner_text()
        assert f"You chose B. {SECOND}" in seen and "Something happens at the first call" in seen
        assert "model not found" not in seen and "Loading widget" not in seen

        if start is not plain_lab:
            tab.cell("unused = ").locator(".cm-content").click()
            tab.command("notebook:run-cell")
            expect(tab.cell("unused = ")).to_contain_text("If an earlier cell defines `conv1d`")
        for text in ("conv1d(", "begin(ex", "questions.edit_first", "progress(ex)"):
            tab.cell(text).locator(".cm-content").click()
            tab.command("notebook:run-cell")
        expect(tab.cell("questions.edit_first").get_by_label(SECOND)).to_be_checked()
        expect(tab.cell("progress(ex)")).to_contain_text("core 1 of")
        expect(tab.cell("progress(ex)")).to_contain_text("(0 right first time)")


def test_a_widget_that_cannot_answer_gives_way_to_its_still(tmp_path):
    expect.set_options(timeout=30_000)
    with plain_lab(tmp_path) as (origin, token), browser.tab(origin) as tab:

        def run(*texts):
            for text in texts:
                tab.cell(text).locator(".cm-content").click()
                tab.command("notebook:run-cell")

        def expect_a_still(text, words):
            expect(tab.cell(text).get_by_text(words)).to_be_visible()
            expect(tab.cell(text).locator(".five-prs-live")).to_be_hidden()

        tab.open(f"/lab/tree/{LESSON}?token={token}")
        run("begin(ex", "questions.edit_first")
        expect(tab.cell("questions.edit_first").get_by_label(FIRST)).to_be_visible()
        tab.command("docmanager:save")
        tab.page.reload()  # the kernel lives on, but can no longer reach the saved outputs
        tab.wait_for_kernel()
        expect(tab.cell("questions.edit_first").locator(".five-prs-live")).to_be_attached()
        expect_a_still("questions.edit_first", "Run the cell to choose")

        run("explorers.windows", "questions.edit_first")
        asked = tab.cell("questions.edit_first")
        asked.get_by_label(FIRST).focus()
        for key in ("ArrowDown", "ArrowDown", "Space"):
            tab.page.keyboard.press(key)
        expect(asked.locator(".five-prs-still")).to_contain_text("You chose C.")
        expect(asked.locator(".five-prs-still")).not_to_contain_text("at first")

        kernel = f"{browser.PANEL}.sessionContext"
        tab.page.evaluate(f"async () => {{ await {kernel}.restartKernel(); }}")
        expect_a_still("questions.edit_first", "Run the cell to choose again")
        expect_a_still("explorers.windows", "Run the cell to get its controls")
