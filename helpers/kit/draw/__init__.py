"""The few kinds of picture that every lesson shares, as SVG that follows the theme."""

from helpers.kit.draw.charts import bars, lines, scatter
from helpers.kit.draw.diagrams import Block, Box, boxes, timeline
from helpers.kit.draw.figure import Figure
from helpers.kit.draw.grids import grid, image
from helpers.kit.draw.layout import column, legend, note, row, titled
from helpers.kit.draw.shapes import Drawing

__all__ = [
    "Block",
    "Box",
    "Drawing",
    "Figure",
    "bars",
    "boxes",
    "column",
    "grid",
    "image",
    "legend",
    "lines",
    "note",
    "row",
    "scatter",
    "timeline",
    "titled",
]
