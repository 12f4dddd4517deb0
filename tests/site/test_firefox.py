"""The browser edition in Firefox. test_reading.py has the pages there."""

import pytest

from tests.site import DESKTOP, PREFIX, readers, served
from tools.browser import PANEL

pytestmark = pytest.mark.site
SLOWLY = 180  # seconds, for Python to start


def test_an_exercises_link_arrives_there_and_one_click_makes_it_ready():
    with served() as origin, readers.firefox(origin + PREFIX, DESKTOP, "light") as firefox:
        firefox.open("lessons/00_start_here.html")
        firefox.ask("all('.fold').forEach(fold => fold.open = true)")
        name = firefox.ask("new URL(one('.exercise a').href).searchParams.get('exercise')")
        firefox.click(".exercise a")
        cell = f"{PANEL}?.content?.activeCell"
        there = f"inView({cell}?.node) && {cell}.node.textContent.includes('ex.{name}.check(')"
        firefox.until(f"{there} && one('.jp-toast-button') && !one('#jupyterlab-splash')", SLOWLY)
        firefox.click(".jp-toast-button")
        above = f"{PANEL}.content.widgets.slice(0, {PANEL}.content.activeCellIndex)"
        last = f"{above}.findLast(each => each.model.type == 'code').model"
        firefox.until(f"{last}.executionCount && {there}", SLOWLY)
        firefox.ask("jupyterapp.commands.execute('notebook:run-cell') && 0")
        firefox.until(f"{cell}.node.textContent.includes('Not attempted.')", SLOWLY)

        firefox.until("one('.five-prs-controls .noUi-handle')")
        firefox.ask("one('.five-prs-controls .noUi-handle').scrollIntoView({block: 'center'})")
        firefox.ask("one('.five-prs-controls .noUi-handle').focus()")
        picture = "document.activeElement.closest('.five-prs-live').querySelector('svg').innerHTML"
        firefox.ask(f"window.before = {picture}")
        firefox.press("ArrowRight")
        firefox.until(f"{picture} != before")
