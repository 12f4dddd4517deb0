"""The copies of the notebooks that learners work in: cleared, and perhaps solved."""

import ast
import hashlib
import importlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helpers.notebooks.cells import checked_in, checks_in, code_cells, lesson_of, text_of
from helpers.notebooks.manifest import outlines
from helpers.notebooks.outline import Outline
from helpers.notebooks.reader import STAMP, Notebook, read

if TYPE_CHECKING:
    from helpers.kit import Exercise


def learner_copy(original: Path, solved: bool = False) -> Notebook:
    """A notebook with no outputs to spoil its predictions, and perhaps with the answers in."""
    notebook = read(original)
    texts = json.dumps([text_of(cell) for cell in notebook["cells"]])
    edition = hashlib.sha256(texts.encode()).hexdigest()[:12]
    notebook.setdefault("metadata", {})[STAMP] = {"edition": edition, "solved": solved}
    for cell in code_cells(notebook):
        cell.update(outputs=[], execution_count=None)
    if solved:
        _solve(notebook, original.name)
    return notebook


def _solve(notebook: Notebook, file: str) -> None:
    by_file = {outline.file: lesson for lesson, outline in outlines().items()}
    lesson = by_file.get(file) or lesson_of(notebook)
    outline = outlines()[lesson]
    for cell in code_cells(notebook):
        if outline.cell_of(name := checked_in(cell)) is not None:
            cell["source"] = solved_cell(lesson, outline, name).splitlines(keepends=True)
            # Where a part of the answer is in files, an output carries them.
            cell["outputs"] = _exercise(lesson, name).solved_outputs()


def _exercise(lesson: str, name: str) -> Any:
    return getattr(importlib.import_module(f"{lesson}.exercises"), name)


def solved_cell(lesson: str, outline: Outline, name: str) -> str:
    """An exercise's cell with the reference answer in it."""
    exercise = _exercise(lesson, name)
    place = outline.cell_of(name)
    assert place is not None
    certain = [code for code in outline.code[:place] if not checks_in(code)]  # never skipped
    cells = [{"cell_type": "code", "source": code} for code in certain]
    return answered(outline.code[place], exercise, imported(cells))


def exercise_cells(notebook: Notebook) -> list[tuple[dict[str, Any], "Exercise"]]:
    """Each cell that ends in `ex.name.check(...)`, with its exercise."""
    exercises = importlib.import_module(f"{lesson_of(notebook)}.exercises")
    named = [(cell, checked_in(cell)) for cell in notebook["cells"]]
    return [(cell, getattr(exercises, name)) for cell, name in named if name]


def imported(cells: list[dict[str, Any]]) -> set[str]:
    """The names that these cells import."""
    trees = [ast.parse(text_of(cell)) for cell in cells if cell["cell_type"] == "code"]
    aliases = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.alias)]
    return {alias.asname or alias.name for alias in aliases}


def answered(code: str, exercise: "Exercise", known: set[str]) -> str:
    """A cell's code with the reference answer in place of the stub."""
    # Imported late: the kit brings in ipywidgets, which plain copying does not need.
    from helpers.kit.definitions import definition, find_definition, line_range

    lines = code.split("\n")
    stub = line_range(find_definition(ast.parse(code), exercise.defines))
    lines[stub] = [definition(exercise.solutions, exercise.defines, known)]
    return "\n".join(lines)
