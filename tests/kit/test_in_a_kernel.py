"""What the kit does only inside a notebook's kernel."""

import json

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from helpers.caching import questions
from tests.course import shown
from tests.marking.pupils import code, vote
from tools.build import execute
from tools.sources import METADATA

START = "from helpers.caching import exercises as ex\nfrom helpers.kit import *\n"
FREEZE = """
def freeze(layer):
    config = layer.get_config()
    def op(x, kernel):
        print('debugging')
        return convolution(x, kernel, **config)
    return op
"""
STRAY = """
class LiveConv1D(Conv1DBefore):
    def call(self, x):
        x = self.pad_causal(x) if self.padding == "causal" else x
        return convolution(x, self.kernel, layer.strides, self.op_padding(), self.dilation_rate)
ex.no_cache.check(LiveConv1D)
"""


def run(folder, **cells):
    notebook = nbformat.v4.new_notebook(metadata=METADATA)
    for text in cells.values():
        notebook.cells.append(
            nbformat.v4.new_code_cell(text, metadata={"tags": ["raises-exception"]})
        )
    return dict(zip(cells, execute(notebook, cwd=folder).cells))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("learner")


@pytest.fixture(scope="module")
def cells(folder):
    return run(
        folder,
        start=START + "begin(ex)",
        skipped=FREEZE + "ex.freeze.check(freeze)",
        bare="convolution",
        imports="from helpers.caching import *",
        bad_argument="Edit('stride', 2)",
        last_line="ex.freeze.check(freeze)",
        followed="verdict = ex.freeze.check(freeze)\nprint('after')",
        later="verdict",
        used="ex.freeze.use()(conv1d('after', [1]))([1], [2])",
        lent="agrees = ex.agrees.use()",
        relent="ex.agrees.check(agrees)",
        reference="ex.full_key.check(ex.full_key.reference)",
        optional="ex.invalidate.check(type('Mine', (ex.invalidate.reference,), {}))",
        layer="layer = conv1d('after', [1, 10, 100])",
        stray=STRAY,
        own_variable=f"layer = conv1d('after', [1])\n{STRAY}",
        too_soon="sneaky = hunt\nex.sneaky.check(sneaky)",
        progress="progress(ex)",
    )


def test_a_name_from_a_skipped_cell_is_not_the_answers_fault(cells):
    assert shown(cells["skipped"]).startswith("Not checked. `convolution` comes from an earlier")
    assert "Run All Above" in "".join(cells["bare"].outputs[0].traceback)


def test_a_name_from_a_later_cell_is_not_put_down_to_the_cells_above(cells):
    assert "Run All Above" not in "".join(cells["too_soon"].outputs[0].traceback)


def test_a_variable_left_by_another_cell_is_named(cells):
    assert "reads `layer`, which is not one of its arguments" in shown(cells["stray"])
    assert "Not yet" in shown(cells["own_variable"])
    assert "another cell" not in shown(cells["own_variable"])


def test_an_earlier_edition_says_how_to_get_the_new_one(cells):
    assert "earlier edition, and still works" in shown(cells["start"])


@pytest.mark.parametrize("opened_as", ["", "before it was renamed.ipynb"])
def test_choices_come_with_a_notebook_that_has_no_progress_file(tmp_path, monkeypatch, opened_as):
    monkeypatch.setenv("JPY_SESSION_NAME", opened_as)
    first, latest, _ = questions.edit_first.options
    saved = [
        code("questions.edit_first", [vote("edit_first", questions.edit_first, first, latest)]),
        code("questions.old_stride", [vote("old_stride", questions.old_stride, "line 228")]),
    ]
    name = "mine.ipynb" if opened_as else "01_caching_pitfalls.ipynb"
    (tmp_path / name).write_text(json.dumps({"cells": saved}), "utf-8")
    start = "from helpers.caching import exercises as ex, questions\n"
    start += "from helpers.kit import begin, progress\nbegin(ex, edition=3)"
    again = run(
        tmp_path,
        start=start,
        asked="questions.edit_first",
        progress="progress(ex)",
        afresh="start_afresh(ex); begin(ex, edition=3); questions.edit_first",
    )
    assert f"You chose B. {latest} (at first, A)" in shown(again["asked"])
    assert "predictions 2 of" in shown(again["progress"])
    assert "(1 right first time)" in shown(again["progress"])
    assert "Predict." in shown(again["afresh"]) and "You chose" not in shown(again["afresh"])


def test_a_message_from_the_course_stops_at_the_learners_line(cells):
    (error,) = cells["bad_argument"].outputs
    assert "'strides'" in error.evalue and "helpers" not in "".join(error.traceback)


def test_a_verdict_shows_once_wherever_the_check_stands(cells):
    for name in ("last_line", "followed", "later"):
        assert shown(cells[name]).count("Passed.") == 1, name


def test_prints_show_in_the_check_and_not_in_later_cells(cells):
    assert "Your code printed:\ndebugging" in shown(cells["last_line"])
    assert "debugging" not in shown(cells["used"]) and "array([2])" in shown(cells["used"])


def test_the_reference_earns_nothing(cells):
    assert all(shown(cells[name]).startswith("Not counted.") for name in ("relent", "reference"))
    assert "core 1 of 6, optional 1 of 2" in shown(cells["progress"])
    assert "Next: Exercise 2." in shown(cells["progress"])


def test_a_new_kernel_knows_the_progress_in_either_edition_until_a_fresh_start(cells, folder):
    again = run(
        folder,
        first_edition=START + "progress(ex)",
        blank="begin(ex); ex.freeze.check(...)",
        second_edition="progress(ex)",
        use="ex.freeze.use();",
        course="progress()",
        afresh="start_afresh(ex); progress(ex)",
    )
    assert "core 2 of 8" in shown(again["first_edition"])
    assert "Exercise 5. Invalidate on assignment | passed" in shown(again["first_edition"])
    assert shown(again["second_edition"]) == shown(cells["progress"])
    assert "You passed this exercise before" in shown(again["use"])
    assert "ignored you | 1 of 6 | 1 of 2" in shown(again["course"])
    assert "core 0 of 6" in shown(again["afresh"])


@pytest.mark.parametrize("stop", ["import pdb; pdb.set_trace()", "breakpoint()"])
def test_the_debugger_works_inside_an_answer(tmp_path, stop):
    cell = f"{START}def freeze(layer):\n    {stop}\n    return layer\nex.freeze.check(freeze)"
    manager, client = start_new_kernel(cwd=tmp_path)
    typed, said = iter(["p layer.strides + 41", "q", "y"]), []
    try:
        client.execute_interactive(
            cell,
            timeout=120,
            stdin_hook=lambda _: client.input(next(typed)),
            output_hook=lambda message: said.append(message["content"]),
        )
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert "42" in "".join(content.get("text", "") for content in said)
    assert "Not yet." in str(said) and "traceback" not in str(said)
    assert "left the debugger" in str(said) and "never ends" not in str(said)
