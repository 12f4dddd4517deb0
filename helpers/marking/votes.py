"""The predictions in a notebook. A choice cannot be run again, so it is read from the outputs."""

from typing import Any

from helpers.kit import Question
from helpers.kit.choices import questions_by_name, saved_choices
from helpers.notebooks.manifest import editions, latest_edition


def questions_of(lesson: str, edition: int | None = None) -> dict[str, Question]:
    """A lesson's questions, in the order of its notebook."""
    return questions_by_name(lesson, editions()[edition or latest_edition()][lesson])


def first_votes(
    cells: list[dict[str, Any]], lesson: str, edition: int | None = None
) -> dict[str, str]:
    """The option that was first chosen, for each question that has one."""
    saved = saved_choices(cells, questions_of(lesson, edition))
    return {name: first for name, (first, _latest) in saved.items()}
