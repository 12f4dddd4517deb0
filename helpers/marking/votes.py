"""The predictions in a notebook. A choice cannot be run again, so it is read from the outputs."""

import importlib
import re
from string import ascii_uppercase
from typing import Any

from helpers.kit import Question
from helpers.notebooks import STAMP
from helpers.outline import outlines


def questions_of(lesson: str) -> dict[str, Question]:
    """A lesson's questions, in the order of its notebook."""
    names = [step.name for step in outlines()[lesson].questions]
    return {name: getattr(importlib.import_module(f"{lesson}.questions"), name) for name in names}


def first_votes(cells: list[dict[str, Any]], lesson: str) -> dict[str, str]:
    """The option that was first chosen, for each question that has one."""
    questions, votes = questions_of(lesson), dict[str, str]()
    saved = [cell["outputs"] for cell in cells if isinstance(cell.get("outputs"), list)]
    for output in (output for outputs in saved for output in outputs):
        for name, question in questions.items():
            if vote := _noted(output, name, question) or _shown(output, question):
                votes.setdefault(name, vote)
    return votes


def _noted(output: object, name: str, question: Question) -> str:
    match output:
        case {"metadata": dict(metadata)}:
            match metadata.get(STAMP):
                case {"question": asked, "first": str(first)} if asked == name:
                    return first if first in question.options else ""
    return ""


def _shown(output: object, question: Question) -> str:
    """The same from the words on the page, which outlive the stripping of metadata."""
    match output:
        case {"data": {"text/plain": str(lines) | list(lines)}}:
            text = "".join(map(str, lines)).replace("\r\n", "\n")
        case _:
            return ""
    words = rf"{re.escape(repr(question))}\nYou chose ([A-Z])\..*?(?: \(at first, ([A-Z])\))?$"
    found = re.match(words, text, re.M)
    options = dict(zip(ascii_uppercase, question.options))
    return options.get(found[2] or found[1], "") if found else ""
