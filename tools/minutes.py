"""How long a notebook takes, estimated from what is in it.

python -m tools.minutes [01 02 ...]
"""

import re
import sys
from collections.abc import Iterator
from typing import Any

from helpers.notebooks import Notebook, checked_in, text_of

WORDS_A_MINUTE = 130
EXERCISE, STUDY, OTHER = 4, 2, 1  # minutes for a code cell; STUDY has an explorer or a listing
OPENING = "Opening"  # what comes before the first heading


def cell_minutes(cell: dict[str, Any]) -> float:
    text = text_of(cell)
    if cell["cell_type"] == "markdown":
        return len(text.split()) / WORDS_A_MINUTE
    if checked_in(cell):
        return EXERCISE
    return STUDY if re.search(r"\bexplorers\.|\b(source|diff|browse)\(", text) else OTHER


def _pieces(notebook: Notebook) -> Iterator[tuple[str, float]]:
    """The minutes of each cell, or part of one, with the title of its section."""
    title = OPENING
    for cell in notebook["cells"]:
        if cell["cell_type"] != "markdown":
            yield title, cell_minutes(cell)
            continue
        unmarked = re.sub(r"^(## .*) \(\d+ minutes?\)$", r"\1", text_of(cell), flags=re.M)
        for text in re.split(r"^(?=## )", unmarked, flags=re.M):
            if text.startswith("## "):
                title = text.partition("\n")[0][3:]
            yield title, cell_minutes({**cell, "source": text})


def section_minutes(notebook: Notebook) -> dict[str, int]:
    """Whole minutes for each section, rounded so that no error piles up along the notebook."""
    ends, elapsed = {}, 0.0
    for title, minutes in _pieces(notebook):
        elapsed += minutes
        ends[title] = round(elapsed)
    return {title: end - start for (title, end), start in zip(ends.items(), [0, *ends.values()])}


def core_minutes(notebook: Notebook) -> int:
    sections = section_minutes(notebook).items()
    return sum(minutes for title, minutes in sections if not title.startswith("Optional"))


def main() -> None:
    from tools.sources import chosen, read_source  # which itself needs this module

    for source in chosen(sys.argv[1:]):
        notebook = read_source(source)
        print(f"{source.stem}: the core path is {core_minutes(notebook)} minutes")
        for title, minutes in section_minutes(notebook).items():
            print(f"{minutes:5}  {title}")


if __name__ == "__main__":
    main()
