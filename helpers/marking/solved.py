"""Recognise a --solved copy by its exercise cells, for when its metadata is gone."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from helpers.copies import learner_copy
from helpers.marking.statements import checks_in
from helpers.notebooks import originals, text_of
from helpers.outline import outlines

MOST = 0.75  # an honest short answer, such as a number, may well be the reference's too


def solved_note(code: list[str], lesson: str) -> str:
    theirs = fingerprints(code)
    for known in _solved_editions(lesson):
        if known and (same := len(known & theirs)) >= MOST * len(known):
            return f"looks like a --solved copy: {same} of {len(known)} answers match word for word"
    return ""


def fingerprints(code: Iterable[str]) -> set[str]:
    """A digest of each exercise cell, which takes no notice of spaces."""
    squeezed = ("".join(text.split()) for text in code if checks_in(text))
    return {hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8] for text in squeezed}


@cache
def _solved_editions(lesson: str) -> list[set[str]]:
    original = next(path for path in originals() if path.name == outlines()[lesson].file)
    cells = learner_copy(original, solved=True)["cells"]
    today = fingerprints(text_of(cell) for cell in cells if cell["cell_type"] == "code")
    # The first edition's notebooks are no longer shipped.
    held = Path(__file__).with_name("first_edition_solved.json").read_text(encoding="utf-8")
    return [today, set(json.loads(held).get(lesson, []))]
