import ast
import copy
import json
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from helpers.kit import Explorer, FindLine
from helpers.kit.ledger import FILE
from helpers.kit.pytorch import RECORDINGS, torch_version
from helpers.kit.real.change import ANOTHER_ROW
from helpers.notebooks import WIDGET, checked_in
from helpers.notebooks.cells import fingerprint, lesson_of
from helpers.notebooks.copies import exercise_cells, learner_copy
from helpers.notebooks.manifest import outlines
from helpers.recorded import recording
from tests.course import (
    LESSONS,
    answers,
    committed,
    each_lesson,
    each_notebook,
    each_notebook_answered_in_cells,
    exercises,
    makers,
    part,
    questions,
    shown,
    steady,
)
from tools.build import build, execute
from tools.record_pytorch import demonstrations, record
from tools.sources import METADATA, built_path, read_source

PARTS = [
    "The change",
    "The real change",
    "It still happens",
    "Review this patch",
    "Take it to work",
]
# A cell that only shows a part of the course. It takes nothing from an answer, and defines nothing.
ONLY_SHOWS = re.compile(r"questions\.\w+|(explorers|figures)\.\w+\(\)|real\.hunk\(.*\)")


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


@each_notebook_answered_in_cells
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
        replies = [reply for reply in question.options.values() if reply != ANOTHER_ROW]
        assert len(set(replies)) == len(replies) > 1, "Each option has a reply of its own."
        assert not any("`" in option for option in question.options), "Options are plain text."
    for make in makers(source, "explorers", Explorer):
        assert f"explorers.{make.__name__}(" in code
    assert "begin(ex, edition=" in code and "progress(" in code and "Run All Above" in prose
    headings = re.findall(r"^### Exercise (.*)", prose, re.M)
    assert headings == [f"{i}. {each.title}" for i, each in enumerate(exercises(source), 1)]
    for cell, _ in exercise_cells(notebook):
        nodes = ast.walk(ast.parse(cell.source))
        assert not any(isinstance(node, ast.alias) for node in nodes), "Import in another cell."
    assert all(picture["width"] <= 852 for picture in pictures(notebook))
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    lengths = sorted(len([line for line in text.splitlines() if line.strip()]) for text in cells)
    assert lengths[-1] <= 22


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
    core, _, optional = prose.partition("## Optional: ")
    for heading in PARTS:
        assert re.search(f"^## .*{heading}", core, re.M), heading
    assert re.findall("## Optional: (.*)", optional)[-1].startswith("sources")
    assert f"helpers/{LESSONS[source]}/model" in prose and "browse(model)" in code
    in_core = {step.name for step in outlines()[lesson_of(notebook)].questions if not step.optional}
    assert any(isinstance(questions(source)[name], FindLine) for name in in_core)
    for name, hunk in part(source, "real").change.hunks.items():
        asked = [q for q in questions(source).values() if isinstance(q, FindLine)]
        in_a_task = any(side in q.sides for q in asked for side in hunk.sides.values())
        assert hunk.title and (f'real.hunk("{name}")' in code or in_a_task), name


@each_lesson
def test_the_recordings_of_pytorch_are_of_the_notebooks_own_code(source):
    held = recording(LESSONS[source], RECORDINGS)["demonstrations"]
    wanted = {name: fingerprint(code) for name, code in demonstrations(source).items()}
    advice = f"Run: python -m tools.record_pytorch {source.stem[:2]}"
    assert wanted and {name: each["code"] for name, each in held.items()} == wanted, advice


@each_lesson
def test_the_recorded_version_of_pytorch_prints_what_was_recorded(source, torch):
    held = recording(LESSONS[source], RECORDINGS)["demonstrations"]
    for name, code in demonstrations(source).items():
        if held[name]["version"] != torch_version():
            pytest.skip("Another version may behave otherwise, and the notebook then says so.")
        assert record(name, code) == held[name]
