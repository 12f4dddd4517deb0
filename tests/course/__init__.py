"""What every lesson must have. These tests find the lessons by their notebooks' sources."""

import importlib.util
import inspect

import nbformat
import pytest

from helpers.kit import Question
from helpers.kit.exercise import exercises_in
from helpers.notebooks import lesson_of
from helpers.notebooks.stills import is_live
from tools.sources import SOURCES, built_path, chosen, read_source

LESSONS = {source: lesson_of(read_source(source)).removeprefix("helpers.") for source in SOURCES}

each_notebook = pytest.mark.parametrize(
    "source",
    [pytest.param(source, id=f"{source.stem[:2]}-{name}") for source, name in LESSONS.items()],
)
# Notebook 07's answers are files, and tests/pull_request tries them.
each_notebook_answered_in_cells = pytest.mark.parametrize(
    "source",
    [
        pytest.param(source, id=f"{source.stem[:2]}-{name}")
        for source, name in LESSONS.items()
        if name != "pull_request"
    ],
)
# The notebooks that re-live a pull request: not the introduction, nor those for practice.
each_lesson = pytest.mark.parametrize(
    "source",
    [
        pytest.param(source, id=f"{source.stem[:2]}-{name}")
        for source, name in LESSONS.items()
        if name not in ("start", "review_lab", "pull_request")
    ],
)


def part(source, name):
    return importlib.import_module(f"helpers.{LESSONS[source]}.{name}")


def members(source, name):
    """What a lesson's module holds. A notebook with no questions needs no file for them."""
    exists = importlib.util.find_spec(f"helpers.{LESSONS[source]}.{name}")
    return vars(part(source, name)).items() if exists else []


def questions(source):
    return {name: q for name, q in members(source, "questions") if isinstance(q, Question)}


def answers(source):
    return importlib.import_module(f"tests.{LESSONS[source]}.answers")


def exercises(source):
    return exercises_in(part(source, "exercises"))


def makers(source, module, kind):
    """A module's public functions that return `kind`."""
    functions = [pair for pair in members(source, module) if inspect.isfunction(pair[1])]
    return [
        function
        for name, function in functions
        if not name.startswith("_")
        and inspect.signature(function, eval_str=True).return_annotation is kind
    ]


def committed(source):
    return nbformat.read(built_path(source), 4)


def shown(cell):
    """A cell's outputs as text."""
    outputs = [output for output in cell.get("outputs", []) if not is_live(output)]
    return "\n".join("".join(o.get("text") or o["data"].get("text/plain", "")) for o in outputs)


def steady(cell):
    return "varies" not in cell["metadata"].get("tags", [])


def cell_of(number, containing):
    cells = committed(chosen([number])[0]).cells
    return next(cell for cell in cells if cell.cell_type == "code" and containing in cell.source)


def output_of(number, containing):
    return shown(cell_of(number, containing))
