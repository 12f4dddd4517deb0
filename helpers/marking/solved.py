"""Recognise a --solved copy by its exercise cells, for when its metadata is gone."""

from collections.abc import Iterable

from helpers.notebooks.cells import checks_in, fingerprint
from helpers.notebooks.manifest import editions

MOST = 0.75  # an honest short answer, such as a number, may well be the reference's too


def solved_note(code: list[str], lesson: str) -> str:
    theirs = fingerprints(code)
    outlines = [edition[lesson] for edition in editions().values() if lesson in edition]
    for outline in reversed(outlines):
        core = [step for step in outline.exercises if not step.optional]
        for steps, kind in [(outline.exercises, "answers"), (core, "core answers")]:
            same = sum(step.solved in theirs for step in steps)
            if same >= MOST * len(steps):
                count = f"{same} of {len(steps)} {kind}"
                return f"looks like a --solved copy: {count} match word for word"
    return ""


def fingerprints(code: Iterable[str]) -> set[str]:
    """A digest of each exercise cell."""
    return {fingerprint(text) for text in code if checks_in(text)}
