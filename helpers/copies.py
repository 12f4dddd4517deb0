"""The copies of the notebooks that learners work in: cleared, and perhaps solved."""

import ast
import hashlib
import importlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helpers.notebooks import STAMP, Notebook, checked_in, lesson_of, read, text_of

if TYPE_CHECKING:
    from helpers.kit import Exercise


def learner_copy(original: Path, solved: bool = False) -> Notebook:
    """A notebook with no outputs to spoil its predictions, and perhaps with the answers in."""
    notebook = read(original)
    texts = json.dumps([text_of(cell) for cell in notebook["cells"]])
    edition = hashlib.sha256(texts.encode()).hexdigest()[:12]
    notebook["metadata"][STAMP] = {"edition": edition, "solved": solved}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    if solved:
        for cell, exercise in exercise_cells(notebook):
            above = notebook["cells"][: notebook["cells"].index(cell)]
            certain = [other for other in above if not checked_in(other)]  # those may be skipped
            code = answered(text_of(cell), exercise, imported([*certain, cell]))
            cell["source"] = code.splitlines(keepends=True)
    return notebook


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
