"""A cell's minutes follow from what is in it."""

from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.start import exercises
from tools.minutes import core_minutes, exercise_minutes, section_minutes

IMPORT = "from helpers.start import exercises as ex"


def solution_of(lines):
    body = "".join(f"    x += {i}\n" for i in range(lines))
    code = f'import math\n\ndef f(x):\n    """Two\n    lines."""\n    # Why.\n{body}'
    return SimpleNamespace(text=f"{code}\n\n{exercises.weighted_sum.why}")


@pytest.mark.parametrize(
    "lines, given, minutes", [(1, 0, 4), (3, 0, 4), (4, 0, 5), (13, 0, 9), (13, 10, 4)]
)
def test_an_exercise_takes_longer_for_the_lines_left_to_write(lines, given, minutes, monkeypatch):
    monkeypatch.setattr(exercises.weighted_sum, "solution", lambda: solution_of(lines))
    stub = "def f(x):\n" + "".join(f"    x += {i}\n" for i in range(given))
    assert exercise_minutes(exercises.weighted_sum, stub) == minutes
    cells = [new_code_cell(IMPORT), new_code_cell(f"{stub}    ...\nex.weighted_sum.check(f)")]
    assert core_minutes(new_notebook(cells=cells)) == 1 + minutes


def test_the_warm_up_is_small():
    assert exercise_minutes(exercises.weighted_sum) == 4


@pytest.mark.parametrize(
    "code, minutes", [('real.hunk("B")', 2), ("explorers.a()", 2), ("questions.a", 1), ("x", 1)]
)
def test_a_cell_to_study_takes_longer_than_another(code, minutes):
    assert core_minutes(new_notebook(cells=[new_code_cell(code)])) == minutes


def test_a_heading_used_twice_gets_the_minutes_of_both():
    cells = []
    for title in ["Pause", "Work", "Pause"]:
        cells += [new_markdown_cell(f"## {title}"), new_code_cell("x")]
    assert section_minutes(new_notebook(cells=cells)) == {"Opening": 0, "Pause": 2, "Work": 1}
