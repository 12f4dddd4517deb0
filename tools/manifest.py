"""Write today's edition into helpers/course.json. Earlier editions stay as they were released.

python -m tools.manifest
"""

import json
from collections.abc import Mapping
from typing import Any

from helpers.notebooks.cells import edition_in, fingerprint, lesson_of
from helpers.notebooks.copies import solved_cell
from helpers.notebooks.manifest import MANIFEST, editions
from helpers.notebooks.outline import Step, outline_of
from helpers.notebooks.reader import Notebook
from tools.sources import SOURCES, built_path, read_source


def entry(notebook: Notebook, file: str) -> dict[str, Any]:
    outline, lesson = outline_of(notebook, file), lesson_of(notebook)
    exercises = [
        step._replace(solved=fingerprint(solved_cell(lesson, outline, step.name)))
        for step in outline.exercises
    ]
    return outline._asdict() | {
        "exercises": list(map(fields, exercises)),
        "questions": list(map(fields, outline.questions)),
    }


def fields(step: Step) -> dict[str, Any]:
    return {name: value for name, value in step._asdict().items() if value != ""}


def edition_of(entries: Mapping[str, dict[str, Any]]) -> int:
    """The edition that every notebook gives to `begin`."""
    stated = {each["file"]: edition_in("\n".join(each["code"])) for each in entries.values()}
    number, *others = set(stated.values())
    if others or number is None:
        raise ValueError(f"Each source must call begin(ex, edition=N) with one N, not {stated}.")
    return number


def manifest() -> str:
    notebooks = {built_path(source).name: read_source(source) for source in SOURCES}
    today = {lesson_of(notebook): entry(notebook, file) for file, notebook in notebooks.items()}
    held = json.loads(MANIFEST.read_bytes())
    return json.dumps(held | {str(edition_of(today)): today}, indent=1) + "\n"


def main() -> None:
    MANIFEST.write_text(manifest(), encoding="utf-8", newline="\n")
    editions.cache_clear()


if __name__ == "__main__":
    main()
