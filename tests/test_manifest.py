"""The manifest says what the course is, whatever a learner does to the notebooks."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

import helpers
from helpers.notebooks import lesson_of, originals, read
from helpers.notebooks.manifest import MANIFEST, editions
from helpers.notebooks.outline import outline_of
from tools import manifest

RELEASED = Path(__file__).with_name("released")
SOLVE_AND_CHECK = """
from helpers import cli
from helpers.caching import exercises as ex
from helpers.kit import progress
def freeze(layer):
    return convolution
print(ex.freeze.check(freeze), ex.review.check([9, 2]), progress(ex), progress(), sep="\\n")
cli.main(["answers", "--solved", "--copy-only"])
"""


def test_the_manifest_is_up_to_date():
    assert MANIFEST.read_text(encoding="utf-8") == manifest.manifest(), "Run: python run.py build"


@pytest.mark.parametrize("number, release", [(1, "0.1"), (2, "0.2")])
def test_an_earlier_edition_is_that_of_its_released_notebooks(number, release):
    paths = sorted((RELEASED / release).glob("*.ipynb"))
    assert list(editions()[number]) == [lesson_of(read(path)) for path in paths]
    for path, held in zip(paths, editions()[number].values()):
        real = outline_of(read(path), path.name)
        # A released notebook is solved, and the manifest holds the blanks.
        exercises = [
            step._replace(solved=manifest.fingerprint(real.code[real.cell_of(step.name)]))
            for step in real.exercises
        ]
        assert held._replace(code=[]) == real._replace(code=[], exercises=exercises)
        differing = [i for i, pair in enumerate(zip(held.code, real.code)) if len(set(pair)) > 1]
        assert differing == [held.cell_of(step.name) for step in held.exercises]


def test_sources_that_disagree_on_the_edition_are_refused():
    entries = {n: {"file": n, "code": [f"begin(ex, edition={n})"]} for n in "34"}
    with pytest.raises(ValueError, match="one N"):
        manifest.edition_of(entries)


def test_nothing_saved_among_the_notebooks_breaks_a_check(tmp_path):
    shutil.copytree(Path(helpers.__file__).parent, tmp_path / "helpers")
    folder = tmp_path / "notebooks"
    folder.mkdir()
    for path in originals():
        shutil.copy(path, folder)
    start, lesson, spoilt = (folder / path.name for path in originals()[:3])
    timed = read(lesson)
    timed["cells"].insert(1, new_code_cell("%time x = 1\n!ls"))
    lesson.write_text(json.dumps(timed), encoding="utf-8")
    (folder / "01_my_notes.ipynb").write_text(json.dumps(new_notebook()), encoding="utf-8")
    spoilt.write_bytes(b"{")
    start.unlink()
    printed = subprocess.check_output(
        [sys.executable, "-c", SOLVE_AND_CHECK], cwd=tmp_path, encoding="utf-8"
    )
    assert "Not checked. `convolution`" in printed and "Passed." in printed
    assert "core 1 of" in printed and "my_notes" not in printed
    assert printed.count("skipped") == 2 and "cut short" in printed and "missing" in printed
    assert "prompts = [8, 3]" in (tmp_path / "answers" / lesson.name).read_text(encoding="utf-8")
