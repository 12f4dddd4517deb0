"""The course's notebooks, and the copies of them that learners work in."""

import ast
import hashlib
import html
import importlib
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.kit import Exercise

Notebook = dict[str, Any]
WIDGET, SVG = "application/vnd.jupyter.widget-view+json", "image/svg+xml"
STAMP = "five_pull_requests"  # the metadata key that says which notebook a copy was made from


def originals() -> list[Path]:
    """The notebooks: inside the package when it came from a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    folder = package / "_notebooks"
    return sorted((folder if folder.is_dir() else package.parent / "notebooks").glob("0*.ipynb"))


def learner_copy(original: Path, solved: bool = False) -> Notebook:
    """A notebook with no outputs to spoil its predictions, and perhaps with the answers in."""
    notebook: Notebook = json.loads(original.read_text(encoding="utf-8"))
    texts = json.dumps([text_of(cell) for cell in notebook["cells"]])
    edition = hashlib.sha256(texts.encode()).hexdigest()[:12]
    notebook["metadata"][STAMP] = {"edition": edition, "solved": solved}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    if solved:
        for cell, exercise in exercise_cells(notebook):
            so_far = notebook["cells"][: notebook["cells"].index(cell) + 1]
            code = answered(text_of(cell), exercise, imported(so_far))
            cell["source"] = code.splitlines(keepends=True)
    return notebook


def lesson_of(notebook: Notebook) -> str:
    """The name of the package whose exercises a notebook imports."""
    code = "\n".join(map(text_of, notebook["cells"]))
    return str(re.findall(r"from (helpers\.\w+) import [\w\s,(]*exercises as ex\b", code)[0])


def exercise_cells(notebook: Notebook) -> list[tuple[dict[str, Any], "Exercise"]]:
    """Each cell that ends in `ex.name.check(...)`, with its exercise."""
    exercises = importlib.import_module(f"{lesson_of(notebook)}.exercises")
    return [
        (cell, getattr(exercises, match[1]))
        for cell in notebook["cells"]
        if cell["cell_type"] == "code"
        and (match := re.search(r"^ex\.(\w+)\.check\(.*\)\s*\Z", text_of(cell), re.M))
    ]


def imported(cells: list[dict[str, Any]]) -> set[str]:
    """The names that these cells import."""
    trees = [ast.parse(text_of(cell)) for cell in cells if cell["cell_type"] == "code"]
    aliases = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.alias)]
    return {alias.asname or alias.name for alias in aliases}


def answered(code: str, exercise: "Exercise", known: set[str]) -> str:
    """A cell's code with the reference answer in place of the stub."""
    # Imported late: the kit brings in ipywidgets, which plain copying does not need.
    from helpers.kit.code import definition, find_definition, line_range

    lines = code.split("\n")
    stub = line_range(find_definition(ast.parse(code), exercise.defines))
    lines[stub] = [definition(exercise.solutions, exercise.defines, known)]
    return "\n".join(lines)


def keep_stills(model: dict[str, Any], **_: object) -> None:
    """Jupyter's pre-save hook: save each widget's still, since the widget dies with its kernel."""
    cells = (model.get("content") or {}).get("cells", []) if model.get("type") == "notebook" else []
    for data in (output.get("data", {}) for cell in cells for output in cell.get("outputs", [])):
        if WIDGET in data and (SVG in data or "text/html" in data):
            del data[WIDGET]
            if SVG in data:
                caption = html.escape("".join(data["text/plain"]))
                data["text/html"] = f"{''.join(data[SVG])}<p>{caption}</p>"


def text_of(cell: dict[str, Any]) -> str:
    return "".join(cell["source"])
