"""The primitives: rectangle, text, line and arrow.

They are plain strings because an explorer makes hundreds of them on each move of a slider.
"""

import html
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from helpers.kit.markup import COLOURS

FONT, SMALL, LINE = 13, 11, 18

# Colour, wash, outline width, dashes. Tones that carry a verdict differ in outline as well,
# so that they can be told apart without colour.
TONES = {
    "plain": ("grey", 0.08, 1, ""),
    "empty": ("grey", 0, 1, "2 3"),
    "blue": ("blue", 0.2, 1, ""),
    "purple": ("purple", 0.2, 1, ""),
    "good": ("green", 0.22, 1.5, ""),
    "focus": ("orange", 0.4, 2, ""),
    "bad": ("red", 0.25, 2.5, "5 3"),
}


class Drawing(NamedTuple):
    """A piece of SVG and the room that it takes, in pixels."""

    width: float
    height: float
    body: str

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.1f} {y:.1f})">{self.body}</g>'


def colour_of(tone: str) -> str:
    if tone not in TONES:
        raise KeyError(f"tone must be one of {list(TONES)}, but got {tone!r}.")
    return "#{:02x}{:02x}{:02x}".format(*COLOURS[TONES[tone][0]])


def rect(x: float, y: float, width: float, height: float, tone: str = "plain") -> str:
    colour, (_, wash, outline, dashes) = colour_of(tone), TONES[tone]
    edge = "currentColor" if tone == "focus" else colour  # orange is too pale to stand out in grey
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{max(width, 1):.1f}" height="{max(height, 1):.1f}" '
        f'rx="2" fill="{colour}" fill-opacity="{wash}" stroke="{edge}" '
        f'stroke-width="{outline}"{_dashed(dashes)}/>'
    )


def text(
    x: float, y: float, words: str, anchor: str = "middle", size: int = FONT, bold: bool = False
) -> str:
    """One line of text, centred on the height `y`."""
    if not words:
        return ""
    extras = "" if size == FONT else f' font-size="{size}"'
    if bold:
        extras += ' font-weight="bold"'
    return (
        f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" text-anchor="{anchor}"{extras}>'
        f"{html.escape(words)}</text>"
    )


def line(
    points: Sequence[tuple[float, float]],
    colour: str = "currentColor",
    width: float = 1,
    dashes: str = "",
    opacity: float = 1,
) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return (
        f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
        f'stroke-opacity="{opacity}"{_dashed(dashes)}/>'
    )


def arrow(start: tuple[float, float], end: tuple[float, float], tone: str = "plain") -> str:
    angle = math.atan2(end[1] - start[1], end[0] - start[0])
    left, right = (
        (end[0] - 8 * math.cos(angle + turn), end[1] - 8 * math.sin(angle + turn))
        for turn in (-0.4, 0.4)
    )
    colour, (_, _, outline, dashes) = colour_of(tone), TONES[tone]
    width = max(outline, 1.4)
    return line([start, end], colour, width, dashes) + line([left, end, right], colour, width)


def text_width(words: str, size: int = FONT, bold: bool = False) -> float:
    """The room that text needs in a wide sans-serif font, so that any narrower one fits."""
    # In hundredths of an em: a sum of floats rounds differently from Python 3.12 on.
    units = sum(
        36 if c in " .,:;'ijlIft()[]|/-" else 98 if c in "mwMW%@=+<>" else 66 for c in words
    )
    return units * size * (1.13 if bold else 1) / 100


def label_of(value: Any) -> str:
    """A value as a short label. Floats keep three significant digits or their whole part."""
    if isinstance(value, float | np.floating):
        whole = 100 <= abs(float(value)) < 1e7
        return f"{value:.0f}" if whole else f"{value + 0.0:.3g}"
    return str(value)


def _dashed(dashes: str) -> str:
    return f' stroke-dasharray="{dashes}"' if dashes else ""
