"""The kit's figures, sized by the site's style sheets in place of Jupyter's."""

import re

from helpers.kit.draw.shapes import FONT

SMALLEST_LABEL = 10.1  # pixels; a figure that has to shrink further offers to be enlarged
FIGURE = re.compile(
    r"<div>(<svg [^>]*?) style=\"[^\"]*\">(.*?</svg>)<div [^>]*>(.*?)</div></div>", re.S
)


def for_web(markup: str) -> str:
    """The same HTML, with each figure in a box that can scroll once it is enlarged."""

    def boxed(figure: re.Match[str]) -> str:
        tag, drawing, caption = figure.groups()
        width, height = re.findall(r'viewBox="0 0 (\d+) (\d+)"', tag)[0]
        label = min([FONT, *map(float, re.findall(r'font-size="([\d.]+)"', drawing))])
        sizes = f"--width:{width};--height:{height};--least:{SMALLEST_LABEL / label:.3f}"
        # When an explorer is redrawn, a screen reader says the caption, and not all the values.
        return (
            f'<figure style="{sizes}"><div class="scroll" aria-live="off">{tag}>{drawing}</div>'
            f"<figcaption>{caption}</figcaption></figure>"
        )

    return FIGURE.sub(boxed, markup)
