import copy
import json
import re

import nbformat

from helpers.copies import exercise_cells, learner_copy
from helpers.kit import Explorer, Question
from helpers.notebooks import WIDGET
from tests.course import LESSONS, committed, each_notebook, exercises, makers, part, shown, steady
from tools.build import build, execute
from tools.sources import METADATA, built_path, read_source

PARTS = ["The change", "Against the real thing", "Review this patch", "Take it to work"]


def twice(cell):
    return [cell, nbformat.from_dict({**copy.deepcopy(cell), "id": cell.id + "-again"})]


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
def test_unsolved_each_cell_can_be_run_twice_in_a_row(source):
    notebook = read_source(source)
    notebook.cells = [again for cell in notebook.cells for again in twice(cell)]
    cells = execute(notebook).cells
    for first, second in zip(cells[::2], cells[1::2]):
        assert shown(first) == shown(second) or not steady(first), first.source


@each_notebook
def test_solved_it_passes_everything_twice_over_in_one_kernel(source, tmp_path):
    notebook = nbformat.reads(json.dumps(learner_copy(built_path(source), solved=True)), 4)
    count = len(notebook.cells)
    notebook.cells += [twice(cell)[1] for cell in notebook.cells]
    execute(notebook, cwd=tmp_path)
    for cell, _ in exercise_cells(notebook):
        assert shown(cell).startswith("Passed."), shown(cell)
    assert not any("Using the reference" in shown(cell) for cell in notebook.cells)
    for first, second in zip(notebook.cells[:count], notebook.cells[count:]):
        assert shown(first) == shown(second) or not steady(first) or "progress(ex)" in first.source
    assert not list(tmp_path.iterdir()), "A lesson should leave no files behind."


@each_notebook
def test_it_has_the_form_of_a_lesson(source):
    notebook = committed(source)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    text = "\n".join(cell.source for cell in code)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    asked = {n: q for n, q in vars(part(source, "questions")).items() if isinstance(q, Question)}
    explorers = makers(source, "explorers", Explorer)
    for name, question in asked.items():
        assert f"questions.{name}" in text
        assert len(set(question.options.values())) == len(question.options) >= 3
        assert not any("`" in option for option in question.options), "Options are plain text."
    assert all(f"explorers.{make.__name__}(" in text for make in explorers)
    assert "progress(ex)" in text
    headings = re.findall(r"^### Exercise (.*)", prose, re.M)
    titles = [exercise.title.removesuffix(" (optional)") for exercise in exercises(source)]
    assert headings == [f"{i}. {title}" for i, title in enumerate(titles, 1)]
    pictures = [o for cell in code for o in cell.outputs if "image/png" in o.get("data", {})]
    assert all(o.metadata["image/png"]["width"] <= 852 for o in pictures)
    lengths = sorted(len([line for line in c.source.splitlines() if line.strip()]) for c in code)
    assert lengths[-1] <= 22 and lengths[len(lengths) // 2] <= 8
    if LESSONS[source] != "start":
        assert len(exercises(source)) >= 6 and len(asked) >= 4
        assert len(explorers) >= 3 and len(pictures) >= 6
        assert all(re.search(f"^## .*{heading}", prose, re.M) for heading in PARTS)
        core = re.findall(r"^## (?!Optional).*\((\d+) minutes?\)$", prose, re.M)
        assert 55 <= sum(map(int, core)) <= 65
