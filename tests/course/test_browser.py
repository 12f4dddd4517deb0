import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from helpers.cli import copy_lessons
from helpers.kit import Explorer
from tests import ACCENTED
from tests.course import answers, each_notebook, makers, part, questions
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


@each_notebook
def test_a_learner_works_through_it_in_jupyterlab(source, tmp_path):
    with browser.lab(tmp_path / ACCENTED) as (origin, token), browser.tab(origin) as tab:
        tab.open(f"/lab/tree/{source.stem}.ipynb?token={token}")
        work_through(tab, source)


def test_a_learner_works_through_a_lesson_in_notebook_7(tmp_path):
    (source,) = chosen(["01"])
    copy_lessons(tmp_path, solved=False)
    command = [sys.executable, "-m", "notebook", str(tmp_path), "--ip=127.0.0.1", "--allow-root"]
    command.append("--JupyterNotebookApp.expose_app_in_browser=True")
    with browser.server(command) as (origin, token), browser.tab(origin) as tab:
        tab.open(f"/notebooks/{source.stem}.ipynb?token={token}")
        work_through(tab, source)


def test_unrun_and_untrusted_each_notebook_shows_every_figure_and_question(tmp_path):
    for source in SOURCES:
        shutil.copy(built_path(source), tmp_path)
    with browser.lab(tmp_path) as (origin, token), browser.tab(origin) as tab:
        for source in SOURCES:
            pictures = built_path(source).read_text(encoding="utf-8").count('"drawing":')
            tab.open(f"/lab/tree/{source.stem}.ipynb?token={token}&reset")
            outputs = tab.page.locator(".jp-Notebook:visible .jp-OutputArea-output")
            expect(outputs.locator("img:visible")).to_have_count(pictures, timeout=30_000)
            asked = outputs.filter(has_text="Predict.")
            expect(asked).to_have_count(len(questions(source)), timeout=30_000)
            expect(outputs.filter(has_text="Error displaying")).to_have_count(0)
