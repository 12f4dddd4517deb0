"""Notebooks as learners might hand them in, made from the course's own."""

import csv
import json
from threading import Event

from helpers.marking import supervisor
from helpers.marking.marks import Mark
from helpers.marking.submission import submission
from helpers.notebooks import STAMP, checked_in, originals
from helpers.notebooks.copies import learner_copy


def copy_of(number="01", solved=False, **sources):
    """A copy with no metadata, and with these sources in the cells of the exercises named."""
    notebook = learner_copy(next(p for p in originals() if p.name.startswith(number)), solved)
    notebook["metadata"] = {}
    for name, source in sources.items():
        cell_of(notebook, name)["source"] = source
    return notebook


def cell_of(notebook, name):
    return next(cell for cell in notebook["cells"] if checked_in(cell) == name)


def solved_cell(name):
    return "".join(cell_of(copy_of(solved=True), name)["source"])


def code(source, outputs=()):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": list(outputs)}


def vote(name, question, *chosen):
    """A question's output as the kit saves it, after these choices."""
    facts = {"question": name, "first": chosen[0], "latest": chosen[-1]}
    data = question._still(list(chosen))
    return {"output_type": "display_data", "data": data, "metadata": {STAMP: facts}}


def saved(notebook):
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def marked(notebook):
    work = submission(saved(notebook))
    return Mark("pupil.ipynb", work, *supervisor.run(work, Event()))


def passed(mark):
    return set(mark.row()["passed"].split())


def rows_in(folder):
    with open(folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}
