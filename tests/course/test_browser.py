import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from helpers.cli import copy_lessons
from helpers.kit import Explorer
from helpers.pull_request import exercises as pull_request
from tests import ACCENTED
from tests.course import (
    answers,
    each_notebook,
    each_notebook_answered_in_cells,
    makers,
    part,
    questions,
)
from tools import browser
from tools.sources import SOURCES, built_path, chosen

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("chromium")]

# Labels that overlap, or that stick out of their figure.
CLASHES = """() => [...document.querySelectorAll('.jp-OutputArea svg[role=img]')].flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll('text')]
        .map(t => [t.textContent, t.getBoundingClientRect()]);
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    return labels.flatMap(([words, box], i) => [
        ...labels.slice(0, i).filter(other => meet(box, other[1])).map(o => `${words} / ${o[0]}`),
        ...(box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1
            || box.bottom > frame.bottom + 1 ? [`${words} is cut off`] : [])]);
})"""


def choose_each_option(cell, question):
    expect(cell.get_by_role("radio")).to_have_count(len(question.options))
    expect(cell.get_by_role("status")).to_have_count(0)
    cell.get_by_role("radio").first.focus()
    for option in question.options:
        cell.page.keyboard.press("Space")
        word = "Right." if option == question.answer else "Not quite."
        reply = question.options[option].replace("`", "")
        expect(cell.get_by_role("status")).to_have_text(f"{word} {reply}")
        cell.page.keyboard.press("Tab")


def work_through(tab, source):
    """Do as a learner does in an open notebook: run it, slide, predict, and answer twice."""
    look_through(tab, source)
    answer_twice(tab, source)


def look_through(tab, source):
    expect.set_options(timeout=30_000)
    assert tab.run_all() == []
    if makers(source, "explorers", Explorer):
        tab.page.locator(".noUi-handle").last.wait_for()
    expect(tab.page.locator(".five-prs-still:visible")).to_have_count(0)
    assert tab.page.evaluate(CLASHES) == []
    for handle in tab.sliders()[source.stem.startswith("00") :]:  # 00's first one draws nothing
        assert tab.nudge(handle) > 0
    for menu in tab.page.locator(".five-prs-controls select").all():
        before = menu.input_value()
        last = menu.evaluate("menu => menu.selectedIndex == menu.length - 1")
        menu.focus()
        for key in ("Space", "ArrowUp" if last else "ArrowDown", "Enter"):
            tab.page.keyboard.press(key)
        expect(menu).not_to_have_value(before)
    assert tab.page.evaluate(CLASHES) == []

    for name, question in list(questions(source).items())[:1]:
        choose_each_option(tab.cell(f"questions.{name}"), question)


def answer_twice(tab, source):
    name, wrong, right = answers(source).TYPED
    exercise = getattr(part(source, "exercises"), name)
    check = f"ex.{name}.check({exercise.defines})"
    cell = tab.cell(check)
    verdict = cell.locator(".jp-OutputArea-output", has_text=re.compile("Not |Passed")).last
    expect(verdict).to_contain_text("Not attempted.")
    tab.type_and_run(cell, f"{wrong}\n{check}")
    expect(verdict).to_contain_text("Not yet.")
    assert any(m.message.replace("`", "") in verdict.inner_text() for m in exercise.mistakes)
    tab.type_and_run(cell, f"{right}\n{check}")
    expect(verdict).to_contain_text("Passed.")
    assert tab.blocked == []


def mend_an_issue(tab):
    """Save a test and then a fix, as Jupyter's editor would, and run the check after each."""
    save = """([path, content]) => jupyterapp.serviceManager.contents.save(
        `project/${path}`, {type: 'file', format: 'text', content})"""
    mended, cell = pull_request.issue_42.our_answer(), tab.cell("ex.issue_42.check")
    for path, words in [
        ("tests/test_issue_42.py", "Now mend the library"),
        ("sprig/module.py", "patches/issue-42.patch"),
    ]:
        tab.page.evaluate(save, [path, mended[path]])
        tab.type_and_run(cell, 'ex.issue_42.check("Load through assign")')
        expect(cell).to_contain_text(words)


class TestInJupyterLab:
    """One server and one page serve all of these, and each notebook gets a new kernel."""

    @pytest.fixture(scope="class")
    @classmethod
    def tab(cls, tmp_path_factory):
        folder = tmp_path_factory.mktemp("lab") / ACCENTED
        (folder / "committed").mkdir(parents=True)
        for source in SOURCES:
            shutil.copy(built_path(source), folder / "committed")
        expect.set_options(timeout=30_000)
        with browser.lab(folder) as (origin, token), browser.tab(origin) as tab:
            tab.open(f"/lab/tree/{SOURCES[0].stem}.ipynb?token={token}")
            yield tab

    @each_notebook_answered_in_cells
    def test_a_learner_works_through_it(self, source, tab):
        tab.switch_to(f"{source.stem}.ipynb")
        work_through(tab, source)

    def test_a_learner_mends_the_library_with_no_restart(self, tab):
        (source,) = chosen(["07"])
        tab.switch_to(f"{source.stem}.ipynb")
        look_through(tab, source)
        mend_an_issue(tab)

    @each_notebook
    def test_unrun_and_untrusted_it_shows_every_figure_and_question(self, source, tab):
        pictures = built_path(source).read_text(encoding="utf-8").count('"drawing":')
        tab.switch_to(f"committed/{source.stem}.ipynb", kernel=False)
        outputs = tab.page.locator(".jp-Notebook:visible .jp-OutputArea-output")
        expect(outputs.locator("img:visible")).to_have_count(pictures)
        asked = outputs.filter(has_text=re.compile(r"Predict\.|Find the line\."))
        expect(asked).to_have_count(len(questions(source)))
        expect(outputs.filter(has_text="Error displaying")).to_have_count(0)
        assert not tab.page.evaluate(f"[...{browser.PANEL}.model.cells].some(c => c.trusted)")

    def test_keys_stay_in_a_control_and_everything_grows_in_presentation_mode(self, tab):
        tab.switch_to("01_caching_pitfalls.ipynb")
        assert tab.run_all() == []
        cells = [cell["source"] for cell in tab.cells()]
        menu = tab.cell("explorers.windows").locator("select")
        for control in (tab.page.get_by_role("radio").first, tab.sliders()[0], menu):
            control.focus()
            for key in "ddbxm":
                tab.page.keyboard.press(key)
            expect(control).to_be_focused()
        tab.page.keyboard.press("ArrowDown")
        expect(menu).to_have_value("same")
        assert [cell["source"] for cell in tab.cells()] == cells
        tab.page.keyboard.press("Shift+Enter")  # this one is still Jupyter's
        expect(menu).to_have_value("valid")

        kinds = ["svg[role=img] text", "td", ".widget-radio-box label", ".widget-label"]
        shown = [tab.page.locator(f".jp-OutputArea {kind}:visible").first for kind in kinds]
        before = [each.bounding_box()["height"] for each in shown]
        tab.command("application:toggle-presentation-mode")
        after = [each.bounding_box()["height"] for each in shown]
        tab.command("application:toggle-presentation-mode")
        assert all(new > old * 1.1 for new, old in zip(after, before))


def test_a_learner_works_through_a_lesson_in_notebook_7(tmp_path):
    (source,) = chosen(["01"])
    copy_lessons(tmp_path, solved=False)
    command = [sys.executable, "-m", "notebook", str(tmp_path), "--ip=127.0.0.1", "--allow-root"]
    command.append("--JupyterNotebookApp.expose_app_in_browser=True")
    with browser.server(command) as (origin, token), browser.tab(origin) as tab:
        tab.open(f"/notebooks/{source.stem}.ipynb?token={token}")
        work_through(tab, source)
