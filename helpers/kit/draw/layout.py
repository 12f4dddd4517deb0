"""Drawings set beside and below one another, with titles, notes and legends."""

from collections.abc import Mapping

from helpers.kit.draw.shapes import LINE, SMALL, Drawing, rect, text, text_width
from helpers.kit.draw.words import colour_name, described


def row(*parts: Drawing, gap: float = 28, centred: bool = False) -> Drawing:
    """Drawings from left to right."""
    height, x, body = max(part.height for part in parts), 0.0, ""
    for part in parts:
        body += part.at(x, (height - part.height) / 2 if centred else 0)
        x += part.width + gap
    return Drawing(x - gap, height, body)


def column(*parts: Drawing, gap: float = 14) -> Drawing:
    """Drawings from top to bottom."""
    y, body = 0.0, ""
    for part in parts:
        body += part.at(0, y)
        y += part.height + gap
    return Drawing(max(part.width for part in parts), y - gap, body)


def note(words: str, bold: bool = False) -> Drawing:
    """A few lines of text."""
    rows = words.split("\n")
    body = "".join(text(0, LINE * (i + 0.5), r, "start", bold=bold) for i, r in enumerate(rows))
    width = max(text_width(r, bold=bold) for r in rows)
    return described(" ".join(rows), Drawing(width, LINE * len(rows), body))


def titled(title: str, drawing: Drawing) -> Drawing:
    return column(note(title, bold=True), drawing, gap=4) if title else drawing


def legend(meanings: Mapping[str, str]) -> Drawing:
    """What each tone stands for."""
    keys = []
    for tone, words in meanings.items():
        body = rect(1, 2, 17, 14, tone) + text(24, 9, words, "start", SMALL)
        key = Drawing(24 + text_width(words, SMALL), LINE, body)
        keys.append(described(f"Key, {colour_name(tone)}: {words}", key))
    return row(*keys, gap=16)
