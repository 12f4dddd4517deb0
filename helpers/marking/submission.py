"""Read a handed-in notebook. Its lesson and edition come from its code, never from its name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from helpers.marking.carried import Carried, carried_by
from helpers.marking.solved import solved_note
from helpers.marking.votes import first_votes
from helpers.notebooks.cells import checks_in, code_cells, edition_in, text_of
from helpers.notebooks.manifest import editions, outlines
from helpers.notebooks.outline import Outline
from helpers.notebooks.reader import STAMP, Notebook, Unreadable, decode


class Submission(NamedTuple):
    lesson: str  # its package, such as "helpers.caching"
    edition: int
    code: list[str]
    votes: dict[str, str]  # the option first chosen, by question
    solved: str  # why it seems to be a --solved copy, if it does
    python: str = ""  # what it was written on, such as "Python 3.12", if it says
    files: Sequence[Carried] = ()  # for each code cell, the files that its checks saved
    refusals: Sequence[str] = ()

    @property
    def outline(self) -> Outline:
        return editions()[self.edition][self.lesson]


def submission(data: bytes) -> Submission:
    notebook = decode(data)
    cells = code_cells(notebook)
    code = list(map(text_of, cells))
    whole = "\n".join(code)
    lesson = _lesson(whole)
    edition = _edition(whole, lesson)
    solved = "a --solved copy" if _stamped_solved(notebook) else solved_note(code, lesson)
    votes = first_votes(cells, lesson, edition)
    found = [carried_by(cell) for cell in cells]
    files = [carried for carried, _ in found]
    refusals = [refusal for _, refused in found for refusal in refused]
    return Submission(lesson, edition, code, votes, solved, _python(notebook), files, refusals)


def _python(notebook: Notebook) -> str:
    match notebook.get("metadata"):
        case {"language_info": {"version": str(text)}} if found := re.match(r"3\.\d{1,2}", text):
            return f"Python {found[0]}"
        case {"colab": _}:
            return "Colab's Python, whose version the file does not give"
    return ""


def _stamped_solved(notebook: Notebook) -> bool:
    match notebook:
        case {"metadata": dict(metadata)} if isinstance(metadata.get(STAMP), dict):
            return metadata[STAMP].get("solved") is True
    return False


def _lesson(code: str) -> str:
    """The lesson whose exercises are imported, or failing that, checked."""
    checked = set(checks_in(code))

    def evidence(lesson: str) -> tuple[bool, int]:
        imports = rf"{re.escape(lesson)}(\.| import (\([^)]*|[^\n]*))\bexercises\b"
        names = {step.name for step in outlines()[lesson].exercises}
        return bool(re.search(imports, code)), len(checked & names)

    lesson = max(outlines(), key=evidence)
    imported, shared = evidence(lesson)
    if not imported and not (shared and "helpers" in code):
        raise Unreadable("it is a notebook, but not one of this course's")
    return lesson


def _edition(code: str, lesson: str) -> int:
    """The edition that the notebook names, or failing that, the one that it is most like."""
    known = {number: each[lesson] for number, each in editions().items() if lesson in each}
    if (stated := edition_in(code)) in known:
        return int(stated)
    if stated and stated > max(known):
        raise Unreadable(f"it is from edition {stated}; mark it with a newer copy of the course")
    used = set(re.findall(r"\b(?:ex|questions)\.(\w+)", code))
    lines = set(code.splitlines())

    def likeness(number: int) -> tuple[int, int]:
        outline = known[number]
        names = {step.name for step in outline.exercises + outline.questions}
        its_lines = set("\n".join(outline.code).splitlines())
        return len(used & names), len(lines & its_lines)

    return max(known, key=likeness)
