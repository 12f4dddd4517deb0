"""Notebook 07 in a real kernel, from the learner's folder to the class report."""

import ast
import copy
import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from helpers.cli import main
from helpers.marking.report import report
from helpers.notebooks import STAMP, checked_in
from helpers.notebooks.copies import imported
from helpers.notebooks.manifest import outlines
from helpers.pull_request.files import edited, original, read, write
from helpers.pull_request.fixes import FIXES, solved
from tests.course import output_of, shown
from tests.marking.pupils import cell_of, copy_of, marked, passed
from tools.build import execute

NAME = "07_your_pull_request.ipynb"
HOSTILE = "<script>alert(1)</script>"


def copied(folder, *flags):
    main([str(folder), "--copy-only", *flags])
    return nbformat.read(folder / NAME, 4)


def only(notebook, name):
    """The notebook with no other exercise than this one, so that it is quick to mark."""
    notebook = json.loads(json.dumps(notebook))
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    notebook["cells"] = [cells[0], cell_of(notebook, name)]
    return notebook


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solved")
    return folder, execute(copied(folder, "--solved"), cwd=folder)


def output_with(notebook, code):
    return shown(next(c for c in notebook.cells if c.cell_type == "code" and code in c.source))


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.\d*|\d+(?=%)", text)]


def test_a_solved_folder_passes_and_each_report_no_longer_shows_its_fault(finished):
    folder, notebook = finished
    assert read(folder / "project") == solved()
    verdicts = [shown(cell) for cell in notebook.cells if checked_in(cell)]
    assert len(verdicts) == 8 and all(text.startswith("Passed.") for text in verdicts), verdicts
    assert len(list(folder.glob("patches/*.patch"))) == 5
    for before in (True, False):

        def seen(code, before=before):
            return numbers(output_of("07", code) if before else output_with(notebook, code))

        first, _, last = seen("after going back")
        assert first > 85 and (last < 40 if before else last == first)
        assert seen("second prediction")[-1] == (0.6 if before else 0.8)
        outputs = seen("equal inputs")
        assert (outputs[:3] != outputs[3:]) == before
        grads = seen("cut at")
        assert grads[:4] == grads[4:8] and (grads[:4] != grads[8:]) == before
        assert [change > 0 for change in seen("outputs change")].count(True) == 2 * before
        weights, _, added = seen("allocates")
        assert added > weights if before else added < weights / 4


def test_the_saved_notebook_alone_is_marked_and_reported_as_text(finished):
    notebook = only(finished[1], "issue_42")
    cell = cell_of(notebook, "issue_42")
    cell["source"] = f"description_42 = {HOSTILE!r}\nex.issue_42.check(description_42)"
    mark = marked(notebook)
    assert passed(mark) == {"issue_42"}
    page = BeautifulSoup(report([mark]), "html.parser")
    (account,) = page.select(".names pre")
    assert HOSTILE in account.text and "+            parameter.assign(" in account.text
    assert not page.select("script")


def test_a_review_comment_reaches_the_report():
    page = report([marked(only(copy_of("07", solved=True), "pull_46"))])
    assert "request changes" in page and "fewer arrays" in page and "+def test_a_snap" in page


def test_saved_files_are_checked_again_and_a_saved_verdict_earns_nothing(finished):
    notebook = only(finished[1], "issue_42")
    del cell_of(notebook, "issue_42")["outputs"][1]["metadata"][STAMP]["files"][
        "project/sprig/module.py"
    ]
    assert "Now mend the library" in marked(notebook).results["issue_42"].words
    del cell_of(notebook, "issue_42")["outputs"][1]
    mark = marked(notebook)
    assert not passed(mark) and "outputs cleared" in mark.notes


def test_a_path_outside_the_project_is_refused(tmp_path):
    notebook = only(copy_of("07", solved=True), "issue_42")
    cell = cell_of(notebook, "issue_42")
    outside = tmp_path / "outside.py"
    paths = [str(outside), f"project/{outside}", "project/../a.py", "project/sprig/../../a.py"]
    paths += ["sprig/ops.py", "project/sprig\\..\\..\\a.py", "project/C:/a.py"]
    outputs = [copy.deepcopy(cell["outputs"][0]) for _ in paths]
    for output, path in zip(outputs, paths):
        output["metadata"][STAMP]["files"][path] = "x = 1"
    cell["outputs"] = outputs
    mark = marked(notebook)
    assert not passed(mark) and not outside.exists()
    assert mark.notes.count("is not a file inside project/") == len(paths)


def test_cells_follow_the_files_and_a_fresh_copy_replaces_nothing(tmp_path):
    notebook = copied(tmp_path)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    small = next(cell.source for cell in cells if "second prediction" in cell.source)
    mended = edited(original(), FIXES[42])["sprig/module.py"]
    mend = f"import pathlib; pathlib.Path('project/sprig/module.py').write_text({mended!r})"
    steps = [small, mend, small, "project.changes()", *["project.fresh_copy()"] * 2]
    steps += ["project.start()", "project.test('tests/test_layers.py')", "project.test('absent')"]
    notebook.cells = [cells[0], *map(new_code_cell, steps)]
    seen = [shown(cell) for cell in execute(notebook, cwd=tmp_path).cells[1:]]
    assert (numbers(seen[0])[-1], numbers(seen[2])[-1]) == (0.6, 0.8)
    assert "+            parameter.assign(" in seen[3]
    assert read(tmp_path / "project-fresh") == read(tmp_path / "project-fresh-2") == original()
    assert read(tmp_path / "project")["sprig/module.py"] == mended
    assert seen[-2:] == ["10 passed, 0 failed.", "There is no `project/absent`."]


@pytest.mark.parametrize("theirs, words", [("sprig/ops.py", "project/\n"), ("a.md", "is not note")])
def test_a_folder_named_project_is_never_touched(tmp_path, capsys, theirs, words):
    write(tmp_path / "project", {theirs: "mine"})
    copied(tmp_path, "--solved")
    held = [path for path in (tmp_path / "project").rglob("*") if path.is_file()]
    assert [path.read_text(encoding="utf-8") for path in held] == ["mine"]
    assert words in capsys.readouterr().out


def test_each_cell_imports_what_it_uses_of_the_library():
    """A name from an earlier cell would still mean the code as it was before an edit."""
    public = set(re.findall(r'^    "(\w+)",', original()["sprig/__init__.py"], re.M))
    for code in outlines()["helpers.pull_request"].code:
        used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
        assert used & public <= imported([{"cell_type": "code", "source": code}]), code
