"""Picking a row and asking for the real text, in real JupyterLab, with an invented pull request."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from helpers.notebooks import STAMP
from tests.kit.mirror import serving, write_hunks
from tools import browser
from tools.sources import METADATA

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("chromium")]
CELLS = [
    """from pathlib import Path
from helpers.kit.real import change
change.data_file = lambda *_: Path("hunks.json")
real = change.RealChange("made_up")""",
    'real.find_line("Which?", hunks="A", side="before", right={3: "It skips."}, wrong={1: "No."})',
    'real.hunk("A")',
]


def test_a_row_is_picked_and_the_real_text_arrives_but_is_never_saved(tmp_path, monkeypatch):
    expect.set_options(timeout=60_000)
    write_hunks(tmp_path / "hunks.json")
    cells = list(map(nbformat.v4.new_code_cell, CELLS))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), tmp_path / "a.ipynb")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as host:
        monkeypatch.setenv("FIVE_PRS_MIRROR", host.address)
        with browser.lab(tmp_path) as (origin, token), browser.tab(origin) as tab:
            tab.open(f"/lab/tree/a.ipynb?token={token}")
            assert tab.run_all() == [] and not host.asked
            task = tab.cell("find_line").locator(".five-prs-live")
            task.get_by_label("Begins total").focus()
            tab.page.keyboard.press("ArrowDown")
            tab.page.keyboard.press("Space")
            expect(task).to_contain_text("Right. It skips.")
            task.get_by_text("Begins").click()
            expect(task).to_contain_text("Not quite. No.")

            task.get_by_role("button", name="Show the real text").click()
            hunk = tab.cell("real.hunk").locator(".five-prs-live")
            expect(hunk).to_contain_text("return sum(xs[1:])")
            expect(task.get_by_label("Begins total")).to_be_checked()
            before, after = (box.bounding_box() for box in hunk.locator(".five-prs-side").all())
            assert before["y"] == after["y"] and before["x"] < after["x"]
            tab.command("docmanager:save")
    saved = (tmp_path / "a.ipynb").read_text(encoding="utf-8")
    facts = json.loads(saved)["cells"][1]["outputs"][0]["metadata"][STAMP]
    assert (facts["first"], facts["latest"]) == ("line 3", "line 1") and "sum(xs" not in saved
