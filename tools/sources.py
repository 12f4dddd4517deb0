"""Read a notebook's source, and fill in what is never typed: numbers and minutes."""

import hashlib
import itertools
import re
import sys
from collections import Counter
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from helpers.notebooks.outline import outline_of
from tools.minutes import core_minutes, section_minutes

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SOURCES = sorted((NOTEBOOKS / "source").glob("*.py"))
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def read_source(path: Path, for_slides: bool = False) -> NotebookNode:
    """The unrun notebook. A cell's id comes from its text, so that ids survive a rebuild."""
    notebook = jupytext.reads(path.read_text(encoding="utf-8"), "py:percent")
    every_cell = notebook.cells
    notebook.cells = [cell for cell in every_cell if not is_point(cell)]
    number(notebook, path)
    add_minutes(notebook)
    if for_slides:
        notebook.cells = every_cell
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = digest(f"{seen[cell.source]} {cell.source}")
        cell.metadata = {key: cell.metadata[key] for key in ["tags"] if key in cell.metadata}
    notebook.metadata, notebook.nbformat_minor = METADATA, 5
    return nbformat.from_dict(notebook)


def is_point(cell: NotebookNode) -> bool:
    """Whether this is a slide's few lines and its notes, which the notebook does not hold."""
    return "point" in cell.metadata.get("tags", [])


def prose(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]


def number(notebook: NotebookNode, path: Path) -> None:
    """Number each `## Part.` and `### Exercise.`, and turn `{ex.name}` into "Exercise 3"."""
    for heading in ("## Part", "### Exercise"):
        count = itertools.count(1)
        for cell in prose(notebook):
            lines = cell.source.split("\n")
            for i, line in enumerate(lines):
                if line.startswith(f"{heading}. "):
                    lines[i] = f"{heading} {next(count)}{line.removeprefix(heading)}"
            cell.source = "\n".join(lines)
    steps = outline_of(notebook, path.name).exercises
    for cell in prose(notebook):
        for step in steps:
            cell.source = cell.source.replace(f"{{ex.{step.name}}}", step.heading.partition(".")[0])
        if unknown := re.search(r"\{ex\.\w+\}", cell.source):
            raise ValueError(f"{path.name} mentions {unknown[0]}, but has no cell that checks it.")


def add_minutes(notebook: NotebookNode) -> None:
    """Give each section's heading its minutes, and turn `{minutes}` into the core path's."""
    sections, core = section_minutes(notebook), core_minutes(notebook)

    def timed(heading: re.Match[str]) -> str:
        minutes = max(sections[heading[1]], 1)
        return f"## {heading[1]} ({minutes} minute{'' if minutes == 1 else 's'})"

    for cell in prose(notebook):
        cell.source = re.sub(r"^## (.*?)(?: \(\d+ minutes?\))?$", timed, cell.source, flags=re.M)
        cell.source = cell.source.replace("{minutes}", str(core))


def built_path(source: Path) -> Path:
    return NOTEBOOKS / f"{source.stem}.ipynb"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def chosen(prefixes: list[str]) -> list[Path]:
    """The sources whose names start with any of these, or all of them."""
    for prefix in prefixes:
        if not any(source.name.startswith(prefix) for source in SOURCES):
            sys.exit(f"No notebook starts with {prefix!r}: {', '.join(s.stem for s in SOURCES)}.")
    return [source for source in SOURCES if source.name.startswith(tuple(prefixes) or "")]
