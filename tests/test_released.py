"""Notebooks as learners saved them from each release must still run, and their answers pass."""

import csv
import importlib
import json
from pathlib import Path

import nbformat
import pytest

from helpers.kit.ledger import FILE, Ledger
from helpers.marking.command import mark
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


def test_released_notebooks_are_marked_as_release_0_2_marked_them(tmp_path):
    def rows(folder):
        with open(folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
            return [row for row in csv.DictReader(file) if row["lesson"]]

    mark(FOLDER, tmp_path)
    for old, new in zip(rows(FOLDER / "0.2"), rows(tmp_path), strict=True):
        assert list(new)[: len(old)] == list(old), "New columns go at the end."
        if old["edition"] == "2":  # it was the latest then
            old["notes"] += "; second edition: marked on that edition's exercises"
        assert {column: new[column] for column in old} == old


def test_a_released_question_keeps_the_options_that_choices_are_saved_by():
    for lesson, asked in json.loads((FOLDER / "0.2/options.json").read_bytes()).items():
        for name, released in asked.items():
            question = getattr(importlib.import_module(f"{lesson}.questions"), name)
            assert {"options": list(question.options), "answer": question.answer} == released
            assert question._home() == (lesson, name)
