"""Fill the computed blocks of the teaching guide, docs/teaching*.md.

python -m tools.guide        every page
python -m tools.guide 03     the notes on notebook 03 alone

A block runs from `<!-- computed: KIND -->` to `<!-- end -->`. KIND is `overview`, `outline 03`,
`timetable` or `weeks`. The last two list their steps in the comment, one to a line: minutes, a bar,
and the words to show. Minutes are a sum of numbers and cores, as in `core 01 + 10 | Lesson 1`.
"""

import re
import sys
from functools import cache
from pathlib import Path

from helpers.notebooks import Notebook, checked_in, text_of
from tools.minutes import core_minutes, is_optional, pieces, section_minutes
from tools.sources import SOURCES, built_path, chosen, read_source

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"(<!-- computed: (.+?)\s*-->\n)(.*?)(<!-- end -->|\Z)", re.S)
Row = tuple[object, ...]


@cache
def notebook(number: str) -> Notebook:
    return read_source(chosen([number])[0])


def notes_page(source: Path) -> Path:
    return DOCS / f"teaching-{int(source.name[:2])}.md"


def table(header: str, rows: list[Row]) -> str:
    """A Markdown table, with its columns of numbers to the right."""
    rule = "|".join("--:" if isinstance(value, int) else "---" for value in rows[0])
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([f"| {header} |", f"|{rule}|", *lines])


def overview() -> str:
    rows: list[Row] = []
    for source in SOURCES:
        read = notebook(source.name[:2])
        core = core_minutes(read)
        optional = sum(section_minutes(read).values()) - core
        link = f"[`{source.stem}`](../notebooks/{built_path(source).name})"
        rows.append((link, core, optional, f"[Notes]({notes_page(source).name})"))
    return table("Notebook | Core, minutes | Optional, minutes | To teach it", rows)


def exercises_by_section(read: Notebook) -> dict[str, list[str]]:
    """Each exercise's heading, with the minutes that skipping its cell saves."""
    found: dict[str, list[str]] = {}
    heading = ""
    for section, cell, minutes in pieces(read):
        if checked_in(cell):
            found.setdefault(section, []).append(f"{heading} ({minutes})")
        elif headings := re.findall(r"^### (Exercise .*)", text_of(cell), re.M):
            heading = headings[-1]
    return found


def outline(read: Notebook) -> str:
    """The core with a running total, to pace a room by, and then the optional sections."""
    exercises = exercises_by_section(read)
    rows: list[Row] = []
    optional, clock = [], 0
    for title, minutes in section_minutes(read).items():
        if is_optional(title):
            optional.append(f"{title.removeprefix('Optional: ')} ({minutes})")
        else:
            clock += minutes
            rows.append((title, "<br>".join(exercises.get(title, [])), minutes, clock))
    core = table("Section | Exercises, with their minutes | Minutes | Done by", rows)
    return f"{core}\n\n**Optional, with minutes:** {'; '.join(optional)}." if optional else core


def step(line: str) -> tuple[int, str]:
    """The minutes and the words of a line such as `core 01 + 10 | Lesson 1`."""
    terms, _, words = line.partition("|")
    minutes = 0
    for term in terms.split("+"):
        match term.split():
            case ["core", number]:
                minutes += core_minutes(notebook(number))
            case [number] if number.isdecimal():
                minutes += int(number)
            case _:
                raise ValueError(f"A step begins like 'core 01 + 10 |', and {line!r} does not.")
    return minutes, words.strip()


def hours(minutes: int) -> str:
    return f"{minutes // 60}:{minutes % 60:02}"


def timetable(lines: list[str]) -> str:
    rows: list[Row] = []
    clock = 0
    for minutes, words in map(step, lines):
        rows.append((hours(clock), minutes, words))
        clock += minutes
    rows.append((f"**{hours(clock)}**", f"**{clock}**", "**End**"))
    return table("Start | Minutes | What", rows)


def weeks(lines: list[str]) -> str:
    """A step is a meeting. Its words are two columns: what it holds, and the homework."""
    rows: list[Row] = []
    for week, (minutes, words) in enumerate(map(step, lines), 1):
        meeting, _, homework = words.partition("|")
        rows.append((week, minutes, meeting.strip(), homework.strip()))
    return table("Week | Minutes | In the meeting | Homework", rows)


def computed(request: str) -> str:
    kind, *lines = request.splitlines()
    match kind.split():
        case ["overview"]:
            return overview()
        case ["outline", number]:
            return outline(notebook(number))
        case ["timetable"] if lines:
            return timetable(lines)
        case ["weeks"] if lines:
            return weeks(lines)
    raise ValueError(f"The block {kind!r} is unknown or has no steps: see tools/guide.py.")


def filled(text: str) -> str:
    def fill(block: re.Match[str]) -> str:
        opening, request, body, end = block.groups()
        if not end or "<!-- computed:" in body:  # or the prose that follows would go
            raise ValueError(f"The block {request.splitlines()[0]!r} lacks its <!-- end -->.")
        return f"{opening}\n{computed(request)}\n\n{end}"

    return BLOCK.sub(fill, text)


def pages(prefixes: list[str]) -> list[Path]:
    """The notes on these notebooks, or every page of the guide."""
    if prefixes:
        return [notes_page(source) for source in chosen(prefixes)]
    return sorted(DOCS.glob("teaching*.md"))


def main(*prefixes: str) -> None:
    for page in pages(list(prefixes)):
        if not page.exists():
            sys.exit(f"There is no docs/{page.name} yet. Start from another notebook's notes.")
        page.write_text(filled(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
        print("filled", page.name)


if __name__ == "__main__":
    main(*sys.argv[1:])
