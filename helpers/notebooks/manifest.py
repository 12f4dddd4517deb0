"""What the course is, in each edition. It is never read from notebooks, which learners can edit."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from helpers.notebooks.outline import Outline, Step

PACKAGE = Path(__file__).parents[1]
MANIFEST = PACKAGE / "course.json"
Edition = dict[str, Outline]  # by the name of each notebook's package, in the course's order


@cache
def editions() -> dict[int, Edition]:
    held = json.loads(MANIFEST.read_bytes())
    return {
        int(number): {lesson: _outline(**fields) for lesson, fields in lessons.items()}
        for number, lessons in held.items()
    }


def latest_edition() -> int:
    return max(editions())


def outlines() -> Edition:
    """Today's course."""
    return editions()[latest_edition()]


def first_edition() -> Edition:
    return editions()[1]


def originals() -> list[Path]:
    """Today's notebooks: inside the package when it came from a wheel, beside it in a checkout."""
    shipped = PACKAGE / "_notebooks"
    folder = shipped if shipped.is_dir() else PACKAGE.parent / "notebooks"
    return [folder / outline.file for outline in outlines().values()]


def _outline(exercises: list[Any], questions: list[Any], **rest: Any) -> Outline:
    return Outline(
        exercises=[Step(**step) for step in exercises],
        questions=[Step(**step) for step in questions],
        **rest,
    )
