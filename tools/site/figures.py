"""The kit's figures, sized by the site's style sheets in place of Jupyter's."""

import re

from helpers.kit.draw.shapes import FONT

SMALLEST_LABEL = 10.1  # pixels; a figure scrolls in its box rather than shrink further
FIGURE = re.compile(
    r"<div>(<svg [^>]*?) style=\"[^\"]*\">(.*?</svg>)<div [^>]*>(.*?)</div></div>", re.S
)


def for_web(markup: str) -> str:
    """The same HTML, with each figure in a box that can scroll."""

    def boxed(figure: re.Match[str]) -> str:
        tag, drawing, caption = figure.groups()
        width, height = re.findall(r'viewBox="0 0 (\d+) (\d+)"', tag)[0]
        label = min([FONT, *map(float, re.findall(r'font-size="([\d.]+)"', drawing))])
        sizes = f"--width:{width};--height:{height};--least:{SMALLEST_LABEL / label:.3f}"
        # A screen reader already has the caption, as the drawing's name.
        return (
            f'<figure style="{sizes}"><div class="scroll">{tag}>{drawing}</div>'
            f'<figcaption aria-hidden="true">{caption}</figcaption></figure>'
        )

    return FIGURE.sub(boxed, markup)
