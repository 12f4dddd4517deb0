"""How long a notebook takes, estimated from what is in it.

python -m tools.minutes [01 02 ...]
"""

import importlib
import math
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from helpers.kit import Exercise
from helpers.notebooks import Notebook, checked_in, lesson_of, text_of

WORDS_A_MINUTE = 130
EXERCISE, STUDY, OTHER = 4, 2, 1  # minutes for a code cell; EXERCISE is for a small one
SMALL, LINES_A_MINUTE = 3, 2  # the lines of a small answer, and the pace of writing any more
TO_STUDY = re.compile(r"\bexplorers\.|\b(source|diff|browse|real\.hunk)\(")
NOT_TO_WRITE = re.compile(r'""".*?"""|^ *(#|import |from \S+ import )[^\n]*', re.S | re.M)
OPENING = "Opening"  # what comes before the first heading


class Piece(NamedTuple):
    """A cell, or the part of one that lies in one section."""

    section: str
    cell: dict[str, Any]
    minutes: float


def exercise_minutes(exercise: Exercise, stub: str = "") -> int:
    """By the lines of the reference answer that `stub`, the learner's cell, does not hold already.

    A short answer that takes long thought counts as small.
    """
    answer = exercise.solution().text.removesuffix(exercise.why)
    given = set(_code_lines(stub))
    to_write = [line for line in _code_lines(answer) if line not in given]
    beyond_small = max(len(to_write) - SMALL, 0)
    return EXERCISE + math.ceil(beyond_small / LINES_A_MINUTE)


def _code_lines(code: str) -> list[str]:
    lines = NOT_TO_WRITE.sub("", code).splitlines()
    return [line.strip() for line in lines if line.strip()]


def cell_minutes(cell: dict[str, Any], notebook: Notebook) -> float:
    text = text_of(cell)
    if cell["cell_type"] == "markdown":
        return len(text.split()) / WORDS_A_MINUTE
    if not (name := checked_in(cell)):
        return STUDY if TO_STUDY.search(text) else OTHER
    if not any("exercises as ex" in text_of(each) for each in notebook["cells"]):
        return EXERCISE  # a draft, with no answers to measure
    exercises = importlib.import_module(f"{lesson_of(notebook)}.exercises")
    return exercise_minutes(getattr(exercises, name), text)


def pieces(notebook: Notebook) -> Iterator[Piece]:
    title = OPENING
    for cell in notebook["cells"]:
        if cell["cell_type"] != "markdown":
            yield Piece(title, cell, cell_minutes(cell, notebook))
            continue
        unmarked = re.sub(r"^(## .*) \(\d+ minutes?\)$", r"\1", text_of(cell), flags=re.M)
        for text in re.split(r"^(?=## )", unmarked, flags=re.M):
            if text.startswith("## "):
                title = text.partition("\n")[0][3:]
            part = {**cell, "source": text}
            yield Piece(title, part, cell_minutes(part, notebook))


def section_minutes(notebook: Notebook) -> dict[str, int]:
    """Whole minutes for each section, rounded so that no error piles up along the notebook."""
    sections: dict[str, int] = {}
    elapsed = 0.0
    for title, _, minutes in pieces(notebook):
        sections[title] = sections.get(title, 0) + round(elapsed + minutes) - round(elapsed)
        elapsed += minutes
    return sections


def is_optional(title: str) -> bool:
    return title.startswith("Optional")


def core_minutes(notebook: Notebook) -> int:
    sections = section_minutes(notebook).items()
    return sum(minutes for title, minutes in sections if not is_optional(title))


def main() -> None:
    from tools.sources import chosen, read_source  # which itself needs this module

    for source in chosen(sys.argv[1:]):
        notebook = read_source(source)
        print(f"{source.stem}: the core path is {core_minutes(notebook)} minutes")
        for title, minutes in section_minutes(notebook).items():
            print(f"{minutes:5}  {title}")


if __name__ == "__main__":
    main()
