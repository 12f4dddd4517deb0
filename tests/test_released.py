"""Notebooks as learners saved them from each release must still run, and their answers pass."""

from pathlib import Path

import nbformat
import pytest

from helpers.copies import exercise_cells
from tests.course import shown
from tools.build import execute

FOLDER = Path(__file__).with_name("released")


@pytest.mark.parametrize(
    "name", sorted(p.relative_to(FOLDER).as_posix() for p in FOLDER.glob("*/*.ipynb"))
)
def test_a_released_notebook_still_runs(name, tmp_path):
    notebook = execute(nbformat.read(FOLDER / name, 4), cwd=tmp_path)
    assert {shown(cell).partition(".")[0] for cell, _ in exercise_cells(notebook)} == {"Passed"}
