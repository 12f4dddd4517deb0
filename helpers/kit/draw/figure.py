"""A drawing with its caption and its text alternative."""

import html
import math
from dataclasses import dataclass

from helpers.kit.draw.shapes import FONT, Drawing
from helpers.kit.draw.words import ACCOUNT, description
from helpers.kit.markup import TEXT_SIZE, rich

MARGIN = 6


@dataclass(frozen=True, repr=False)
class Figure:
    """`caption` is one sentence that says what the drawing shows."""

    drawing: Drawing
    caption: str

    def __repr__(self) -> str:
        return self.caption

    def html(self) -> str:
        """The figure in the theme's colours, growing with its text and shrinking to fit."""
        width = f"calc({math.ceil(self.drawing.width + 2 * MARGIN)} * {TEXT_SIZE} / 14)"
        style = f'style="width:{width};max-width:100%;height:auto;display:block"'
        svg = self._svg(description(self.drawing) or self.caption, style)
        return f"<div>{svg}{caption_html(self.caption)}</div>"

    def standalone(self) -> str:
        """Dark on white, for use as an image, where the theme is out of reach."""
        words = f"<desc>{html.escape(description(self.drawing))}</desc>"
        paper = '<rect width="100%" height="100%" fill="white"/>'
        return self._svg(self.caption, 'color="#1a1a1a"', words + paper)

    def _svg(self, name: str, attributes: str, first: str = "") -> str:
        shapes = ACCOUNT.sub("", self.drawing.at(MARGIN, MARGIN))
        width, height = (math.ceil(side + 2 * MARGIN) for side in self.drawing[:2])
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" aria-label="{html.escape(name)}" '
            f'font-family="sans-serif" font-size="{FONT}" fill="currentColor" {attributes}>'
            f"{first}{shapes}</svg>"
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {
            "text/html": self.html(),
            "image/svg+xml": self.standalone(),
            "text/plain": self.caption,
        }


def caption_html(caption: str) -> str:
    style = "max-width:56em;margin:4px 6px;line-height:1.5"
    return f'<div style="{style}">{rich(caption)}</div>'
