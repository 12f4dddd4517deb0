"""The choices that a saved notebook holds in its outputs."""

import contextlib
import importlib
import os
import re
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from helpers.kit.ledger import FOLDER, ledger
from helpers.notebooks.cells import code_cells, questions_in, text_of
from helpers.notebooks.outline import Outline
from helpers.notebooks.reader import STAMP, Unreadable, read

if TYPE_CHECKING:
    from helpers.kit.question import Question

Chosen = tuple[str, str]  # the first option and the latest


def questions_by_name(lesson: str, outline: Outline) -> dict[str, "Question"]:
    names = [step.name for step in outline.questions]
    return {name: getattr(importlib.import_module(f"{lesson}.questions"), name) for name in names}


def recover_choices(lesson: str, outline: Outline) -> None:
    """Note the choices of a notebook that came with no progress file, before a run wipes them."""
    if ledger().started_afresh(lesson):
        return
    cells = []
    for path in _saved_as(outline):
        with contextlib.suppress(Unreadable):
            cells += code_cells(read(path))
    questions, noted = questions_by_name(lesson, outline), ledger().history(lesson, "choice")
    for name, chosen in saved_choices(cells, questions).items():
        for option in dict.fromkeys(chosen) if name not in noted else ():
            questions[name].note(option)


def _saved_as(outline: Outline) -> list[Path]:
    """The files that may be the running notebook."""
    opened_as = os.environ.get("JPY_SESSION_NAME")  # Jupyter's variable, which misses a rename
    path = FOLDER / PurePath(opened_as or outline.file).name
    return sorted(FOLDER.glob("*.ipynb")) if opened_as and not path.exists() else [path]


def saved_choices(
    cells: list[dict[str, Any]], questions: Mapping[str, "Question"]
) -> dict[str, Chosen]:
    """What was chosen, for each of these questions that has been answered."""
    found: dict[str, Chosen] = {}
    for cell in cells:
        outputs, asked = cell.get("outputs"), questions_in(text_of(cell))
        for output in outputs if isinstance(outputs, list) else []:
            for name, question in questions.items():
                chosen = _noted(output, name, question)
                if not chosen and asked == [name]:
                    chosen = _shown(output, question)
                if chosen:
                    found.setdefault(name, chosen)
    return found


def _noted(output: object, name: str, question: "Question") -> Chosen | None:
    match output:
        case {"metadata": dict(metadata)}:
            match metadata.get(STAMP):
                case {"question": asked, "first": str(first), "latest": str(latest)}:
                    if asked == name and {first, latest} <= set(question.options):
                        return first, latest
    return None


def _shown(output: object, question: "Question") -> Chosen | None:
    """The same from the words on the page, which outlive the stripping of metadata."""
    match output:
        case {"data": {"text/plain": str(lines) | list(lines)}}:
            text = "".join(map(str, lines)).replace("\r\n", "\n")
        case _:
            return None
    found = re.search(r"^You chose ([^.\n]+).*?(?: \(at first, ([^)]+)\))?$", text, re.M)
    if not found:
        return None
    options = {question.label(option): option for option in question.options}
    first, latest = options.get(found[2] or found[1]), options.get(found[1])
    return (first, latest) if first and latest else None
