import ast
import copy
import json
import re

import nbformat
from nbformat.v4 import new_code_cell

from helpers.copies import exercise_cells, learner_copy
from helpers.kit import Explorer
from helpers.kit.ledger import FILE
from helpers.notebooks import WIDGET, checked_in
from tests.course import (
    LESSONS,
    answers,
    committed,
    each_lesson,
    each_notebook,
    exercises,
    makers,
    questions,
    shown,
    steady,
)
from tools.build import build, execute
from tools.minutes import core_minutes, section_minutes
from tools.sources import METADATA, built_path, read_source

PARTS = [
    "The change",
    "Read the real change",
    "Against the real thing",
    "Review this patch",
    "Take it to work",
]
# A cell that only shows a part of the course. It takes nothing from an answer, and defines nothing.
ONLY_SHOWS = re.compile(r"questions\.\w+|(explorers|figures)\.\w+\(\)")


def run_passes(passes, **options):
    """Run several lists of cells, one after another, in one kernel."""
    passes = [[nbformat.from_dict(copy.deepcopy(cell)) for cell in cells] for cells in passes]
    notebook = nbformat.v4.new_notebook(metadata=METADATA)
    notebook.cells = [cell for cells in passes for cell in cells]
    for i, cell in enumerate(notebook.cells):
        cell.id = f"cell-{i}"
    execute(notebook, **options)
    for cell in notebook.cells:
        assert "could not be drawn" not in shown(cell), shown(cell)
    return passes


@each_notebook
def test_the_committed_notebook_is_what_its_source_builds(source):
    advice = f"Run: python run.py build {source.stem[:2]}"
    old, new = committed(source), build(source)
    assert [c.source for c in old.cells] == [c.source for c in new.cells], advice
    for before, after in zip(old.cells, new.cells):
        assert before == after or not steady(before), f"{advice}\n{shown(before)}\n{shown(after)}"


@each_notebook
def test_the_committed_notebook_is_unsolved_and_reads_without_a_kernel(source):
    notebook = committed(source)
    nbformat.validate(notebook)
    assert notebook.metadata == METADATA
    cells = exercise_cells(notebook)
    assert [exercise for _, exercise in cells] == exercises(source)
    for cell, _ in cells:
        assert shown(cell).startswith("Not attempted."), shown(cell)
    text = json.dumps(notebook)
    assert WIDGET not in text and "<svg" not in text and '"stderr"' not in text
    assert not re.search(r" at 0x|site-packages|ipykernel_", text)


@each_notebook
def test_with_every_exercise_skipped_each_other_cell_runs_twice_in_a_row(source):
    cells = [cell for cell in read_source(source).cells if not checked_in(cell)]
    for first, second in run_passes([[cell, cell] for cell in cells], torch=True):
        assert shown(first) == shown(second) or not steady(first), first.source


@each_notebook
def test_solved_it_passes_and_later_cells_work_with_every_right_answer(source, tmp_path):
    solved = nbformat.reads(json.dumps(learner_copy(built_path(source), solved=True)), 4).cells
    solved = [c for c in solved if c.cell_type == "code" and not ONLY_SHOWS.fullmatch(c.source)]
    right = answers(source).RIGHT

    def replacing(code):
        return [new_code_cell(code(cell)) if checked_in(cell) else cell for cell in solved]

    def other_answer(cell, i):
        name = checked_in(cell)
        held = f"__import__('importlib').import_module('tests.{LESSONS[source]}.answers').RIGHT"
        return f"ex.{name}.check({held}[{name!r}][{i % len(right[name])}])"

    # In the first pass no exercise cell leaves a name behind, as if the others were skipped.
    alone = replacing(lambda cell: f"exec({cell.source!r}, dict(globals()))")
    most = max(map(len, right.values()))
    others = [replacing(lambda cell, i=i: other_answer(cell, i)) for i in range(most)]
    finds_tests = new_code_cell(f"import sys; sys.path.append({str(source.parents[2])!r})")
    _, *passes = run_passes([[finds_tests], alone, solved, *others], cwd=tmp_path)
    for cells in passes:
        for cell, original in zip(cells, solved):
            assert "Using the reference" not in shown(cell)
            assert shown(cell).startswith("Passed.") or not checked_in(original), shown(cell)
            assert len(shown(cell).splitlines()) < 200, cell.source
    for first, second in zip(passes[0], passes[1]):
        assert shown(first) == shown(second) or not steady(first) or "progress(" in first.source
    assert [path.name for path in tmp_path.iterdir()] == [FILE], "A lesson leaves no other file."


def code_and_prose(notebook):
    return [
        "\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)
        for kind in ("code", "markdown")
    ]


@each_notebook
def test_it_has_the_form_of_a_notebook(source):
    notebook = committed(source)
    code, prose = code_and_prose(notebook)
    for name, question in questions(source).items():
        assert f"questions.{name}" in code
        assert len(set(question.options.values())) == len(question.options) >= 3
        assert not any("`" in option for option in question.options), "Options are plain text."
    for make in makers(source, "explorers", Explorer):
        assert f"explorers.{make.__name__}(" in code
    assert "begin(ex)" in code and "progress(" in code and "Run All Above" in prose
    headings = re.findall(r"^### Exercise (.*)", prose, re.M)
    assert headings == [f"{i}. {each.title}" for i, each in enumerate(exercises(source), 1)]
    for cell, _ in exercise_cells(notebook):
        nodes = ast.walk(ast.parse(cell.source))
        assert not any(isinstance(node, ast.alias) for node in nodes), "Import in another cell."
    assert all(picture["width"] <= 852 for picture in pictures(notebook))
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    lengths = sorted(len([line for line in text.splitlines() if line.strip()]) for text in cells)
    assert lengths[-1] <= 22
    # The review lab's second set is for another sitting, after the lessons.
    assert core_minutes(notebook) - section_minutes(notebook).get("Set B", 0) <= 75


def pictures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [o.metadata["image/png"] for o in outputs if "image/png" in o.get("data", {})]


@each_notebook
def test_no_number_of_an_exercise_or_part_is_typed(source):
    package = source.parents[2] / "helpers" / LESSONS[source]
    for path in [source, *package.rglob("*.py")]:
        typed = re.findall(r"\b(?:Exercises?|Parts?) \d|\(\d+ minutes\)", path.read_text("utf-8"))
        assert not typed, path


@each_lesson
def test_it_has_the_form_of_a_lesson(source):
    notebook = committed(source)
    code, prose = code_and_prose(notebook)
    assert len(exercises(source)) >= 6 and len(questions(source)) >= 4
    assert len(makers(source, "explorers", Explorer)) >= 3 and len(pictures(notebook)) >= 6
    core, _, optional = prose.partition("## Optional: ")
    assert all(re.search(f"^## .*{heading}", core, re.M) for heading in PARTS)
    assert optional.startswith(("your own code", "your own model"))
    assert len(re.findall(r"/blob/[0-9a-f]{40}/\S+#L\d+", core)) >= 3, "Pin each stop to lines."
    assert f"helpers/{LESSONS[source]}/model" in core and "browse(model)" in code
