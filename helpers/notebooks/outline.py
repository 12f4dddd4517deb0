"""What a notebook asks of a learner, and in what order."""

import re
import symtable
from typing import NamedTuple

from helpers.notebooks.cells import checked_in, checks_in, questions_in, text_of
from helpers.notebooks.reader import Notebook


class Step(NamedTuple):
    """An exercise or a question."""

    name: str
    optional: bool
    heading: str = ""  # such as "Exercise 3. The detector"
    solved: str = ""  # the fingerprint of an exercise's cell in a --solved copy


class Outline(NamedTuple):
    file: str
    title: str
    exercises: list[Step]
    questions: list[Step]
    code: list[str]  # the text of each code cell

    def cell_of(self, exercise: str) -> int | None:
        places = (i for i, text in enumerate(self.code) if exercise in checks_in(text))
        return next(places, None)

    def names_before(self, cell: int | None = None) -> set[str]:
        """The names that the cells above this one define."""
        symbols = _symbols(self.code[:cell])
        return {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}

    def variables(self) -> set[str]:
        """The names that the cells assign, apart from the cells of exercises."""
        symbols = _symbols([text for text in self.code if not checks_in(text)])
        return {each.get_name() for each in symbols if each.is_assigned()}


def _symbols(cells: list[str]) -> list[symtable.Symbol]:
    tables = [symtable.symtable(text, "cell", "exec") for text in cells]
    return [symbol for table in tables for symbol in table.get_symbols()]


def outline_of(notebook: Notebook, file: str) -> Outline:
    """For the build. At run time, outlines come from the manifest."""
    title = text_of(notebook["cells"][0]).partition("\n")[0].lstrip("# ")
    found = Outline(file, title, [], [], [])
    optional, heading = False, ""
    for cell in notebook["cells"]:
        text = text_of(cell)
        if cell["cell_type"] == "markdown":
            optional = optional or bool(re.search("^## Optional", text, re.M))
            heading = [heading, *re.findall("^### (.*)", text, re.M)][-1]
            continue
        found.code.append(text)
        if name := checked_in(cell):
            found.exercises.append(Step(name, optional, heading))
        found.questions.extend(Step(name, optional) for name in questions_in(text))
    return found
