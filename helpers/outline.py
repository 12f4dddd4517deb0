"""What a notebook asks of a learner, and in what order. The notebook is the one source of this."""

import dis
import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from helpers.notebooks import Notebook, checked_in, lesson_of, originals, read, text_of


class Step(NamedTuple):
    """An exercise or a question."""

    name: str
    optional: bool
    heading: str = ""  # such as "Exercise 3. The detector"


class Outline(NamedTuple):
    file: str
    title: str
    exercises: list[Step]
    questions: list[Step]
    code: list[str]  # the text of each code cell

    def cell_of(self, exercise: str) -> int | None:
        ends = (i for i, text in enumerate(self.code) if f"\nex.{exercise}.check(" in text)
        return next(ends, None)

    def names_before(self, cell: int | None = None) -> set[str]:
        """The names that the cells above this one define."""
        compiled = [compile(text, "cell", "exec") for text in self.code[:cell]]
        steps = [step for code in compiled for step in dis.get_instructions(code)]
        return {step.argval for step in steps if step.opname == "STORE_NAME"}


def outline_of(notebook: Notebook, file: str) -> Outline:
    title = text_of(notebook["cells"][0]).partition("\n")[0].lstrip("# ")
    found, optional, heading = Outline(file, title, [], [], []), False, ""
    for cell in notebook["cells"]:
        text = text_of(cell)
        if cell["cell_type"] == "markdown":
            optional = optional or bool(re.search("^## Optional", text, re.M))
            heading = [heading, *re.findall("^### (.*)", text, re.M)][-1]
            continue
        found.code.append(text)
        if name := checked_in(cell):
            found.exercises.append(Step(name, optional, heading))
        found.questions.extend(Step(q, optional) for q in re.findall(r"\bquestions\.(\w+)", text))
    return found


@cache
def outlines() -> dict[str, Outline]:
    """The course, by the name of each notebook's package."""
    notebooks = {path.name: read(path) for path in originals()}
    return {lesson_of(notebook): outline_of(notebook, file) for file, notebook in notebooks.items()}


@cache
def first_edition() -> dict[str, Outline]:
    """The same for release 0.1, whose notebooks learners still have. It holds no code."""
    held = json.loads(Path(__file__).with_name("first_edition.json").read_text(encoding="utf-8"))
    return {
        lesson: Outline(file, title, [Step(*s) for s in exercises], [Step(*s) for s in asked], [])
        for lesson, (file, title, exercises, asked) in held.items()
    }
