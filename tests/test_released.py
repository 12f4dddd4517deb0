"""Notebooks as learners saved them from each release must still run, and their answers pass."""

from pathlib import Path

import nbformat
import pytest

from helpers.kit.ledger import FILE, Ledger
from helpers.notebooks.copies import exercise_cells
from tests.course import shown
from tools.build import execute

FOLDER = Path(__file__).with_name("released")


@pytest.mark.parametrize(
    "name", sorted(p.relative_to(FOLDER).as_posix() for p in FOLDER.glob("*/*.ipynb"))
)
def test_a_released_notebook_still_runs(name, tmp_path):
    notebook = execute(nbformat.read(FOLDER / name, 4), cwd=tmp_path)
    assert {shown(cell).partition(".")[0] for cell, _ in exercise_cells(notebook)} == {"Passed"}


def test_a_released_progress_file_reads_whole():
    ledger = Ledger(FOLDER / "0.2" / FILE)
    assert ledger.history("helpers.caching", "exercise") == {"review": ["not yet", "passed"]}
    assert ledger.history("helpers.caching", "first guess") == {"what_next": ["wrong"]}
    assert ledger.history("helpers.caching", "choice") == {"what_next": ["Years", "Hours"]}
    assert not ledger.history("helpers.start", "exercise") and not ledger.unread
