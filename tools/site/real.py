"""The real change on pages and slides. Only our own reading is built in, never a download."""

import math
import re
from collections.abc import Sequence

from markupsafe import Markup

from helpers.kit.real.find_line import FindLine
from helpers.kit.real.hunks import Row, Side
from helpers.kit.real.table import table

# What a slide holds in text of about 19 pixels. slides.js then makes it as large as will fit.
LINES_A_SLIDE, LETTERS_A_LINE = 25, 134
PADDING, HEAD = 0.15, 1.5  # in lines: round each row, and above each run of rows
RIGHT = "five-prs-row answer"
FOLD = re.compile(r"<details .*?</details>", re.S)


def choices(question: FindLine, name: str) -> Markup:
    """The rows as radio buttons, each with its reply just below it."""

    def radio(row: Row) -> str:
        return f'<input type="radio" name="{name}" value="{row.name}">'

    *rows, rest = table(question.sides, pick=radio).split("</label>")
    replied = [
        f'{row}</label><div class="reply" role="status">{question.reply(option)}</div>'
        for row, option in zip(rows, question.options, strict=True)
    ]
    return Markup("".join(replied) + rest)


def row_named(question: FindLine, option: str) -> Row:
    return next(row for side in question.sides for row in side.rows if row.name == option)


def for_slides(sides: Sequence[Side], words: str, right: frozenset[str] = frozenset()) -> list[str]:
    """One table for each slide, with room left for `words`. The `right` rows are marked."""
    room = LINES_A_SLIDE - 1 - lines_of(words)
    if are_paired(sides):
        needed = max(height(side.rows, LETTERS_A_LINE // 2) for side in sides)
    else:
        needed = sum(height(side.rows) for side in sides)
    if needed <= room:
        return [on_a_slide(sides, right)]
    return [on_a_slide([part], right) for side in sides for part in in_parts(side, room)]


def are_paired(sides: Sequence[Side]) -> bool:
    """Whether these are a before and an after, which stand side by side."""
    return len({side.label for side in sides}) > 1


def in_parts(side: Side, room: float) -> list[Side]:
    """The fewest even runs of rows that each fit."""
    rows = side.rows
    for count in range(1, len(rows) + 1):
        size = math.ceil(len(rows) / count)
        runs = [rows[i : i + size] for i in range(0, len(rows), size)]
        if max(map(height, runs)) <= room:
            break
    return [side._replace(rows=run) for run in runs if not all(row.fold for row in run)]


def height(rows: list[Row], letters: int = LETTERS_A_LINE) -> float:
    lines = HEAD
    for row in (row for row in rows if not row.fold):
        words = f"{row.says} (ours: {row.ours})" if row.ours else row.says
        margin = 14 + 3 * row.depth  # the line numbers, the mark and the indent
        lines += lines_of(words, letters - margin) + PADDING
    return lines


def lines_of(words: str, letters: int = LETTERS_A_LINE) -> int:
    return sum(math.ceil(len(paragraph) / letters) for paragraph in words.split("\n"))


def on_a_slide(sides: Sequence[Side], right: frozenset[str]) -> str:
    """Without its folds, which a slide has no room to open."""
    markup = FOLD.sub("", table(sides))
    if any(row.fold for side in sides for row in side.rows):
        markup = markup.removesuffix("</div>") + " Rows that do not matter here are left out.</div>"
    if are_paired(sides):
        markup = markup.replace("five-prs-sides", "five-prs-sides paired")
    for row in (row for side in sides for row in side.rows if row.name in right):
        start = f'" data-first="{row.first}"'
        markup = markup.replace(f"five-prs-row{start}", f"{RIGHT}{start}")
    return markup
