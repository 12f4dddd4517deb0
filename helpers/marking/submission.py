"""Read a handed-in notebook. Its lesson and edition come from its code, never from its name."""

import json
import re
from typing import Any, NamedTuple

from helpers.marking.solved import solved_note
from helpers.marking.statements import checks_in
from helpers.marking.votes import first_votes
from helpers.notebooks import STAMP
from helpers.outline import Outline, first_edition, outlines


class Unreadable(Exception):
    """A file cannot be marked, for the reason given."""


class Submission(NamedTuple):
    lesson: str  # its package, such as "helpers.caching"
    edition: int
    code: list[str]
    votes: dict[str, str]  # the option first chosen, by question
    solved: str  # why it seems to be a --solved copy, if it does

    @property
    def outline(self) -> Outline:
        return (first_edition() if self.edition == 1 else outlines())[self.lesson]


def submission(data: bytes) -> Submission:
    notebook = _parsed(data)
    cells = [c for c in notebook["cells"] if isinstance(c, dict) and c.get("cell_type") == "code"]
    code = [re.sub(r"\r\n?", "\n", _text(cell.get("source"))) for cell in cells]
    whole = "\n".join(code)
    lesson = _lesson(whole)
    edition = _edition(whole, lesson)
    match notebook:
        case {"metadata": dict(metadata)} if isinstance(metadata.get(STAMP), dict):
            stamped = metadata[STAMP].get("solved") is True
        case _:
            stamped = False
    solved = "a --solved copy" if stamped else solved_note(code, lesson)
    return Submission(lesson, edition, code, first_votes(cells, lesson), solved)


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:  # saved again by an editor on Windows
        text = data.decode("cp1252", errors="replace")
    if text.lstrip().startswith("<"):
        raise Unreadable("it is a web page, not a notebook; ask for the .ipynb file")
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is damaged, or not a notebook (not valid JSON: {error})") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unreadable("it is JSON, but has no list of cells as a notebook has")
    return notebook


def _text(source: object) -> str:
    parts = source if isinstance(source, list) else [source]
    return "".join(part for part in parts if isinstance(part, str))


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
    """The second edition has `begin`, and exercises and questions that the first did not."""
    old, new = first_edition().get(lesson), outlines()[lesson]
    if not old or re.search(r"\bbegin\(ex\)|helpers\.kit import .*\bbegin\b", code):
        return 2
    added = {step.name for step in new.exercises + new.questions}
    added -= {step.name for step in old.exercises + old.questions}
    return 2 if added & set(re.findall(r"\b(?:ex|questions)\.(\w+)", code)) else 1
