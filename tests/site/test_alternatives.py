"""What a figure says to someone who cannot see it. No built site is needed."""

from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup

from helpers.decompression import drawings
from helpers.group_conv import strips
from helpers.kit import Figure, draw
from helpers.kit.draw import Block, Box, shapes
from helpers.kit.draw.words import description

PEAK = [100 - abs(x - 37) for x in range(90)]
CHARTS = {
    "bars": (
        draw.bars({"a<b": 1000, "c": 4000}, "Sizes", unit="bytes", limit=(2500, "free")),
        ["Sizes", "a<b: 1,000 bytes", "c: 4,000 bytes", "at 2,500: free"],
    ),
    "lines": (
        draw.lines({"up": ([1, 2], [5, 7]), "peak": (range(90), PEAK)}, x_label="n", y_label="ms"),
        ["ms against n", "up: 5 at 1; 7 at 2", "peak: 63 at 0", "100 at 37", "48 at 89"],
    ),
    "scatter": (
        draw.scatter(
            {"fft": (8, 3)},
            x_label="MB",
            y_label="ms",
            tone={"fft": "bad"},
            corner=(10, 10),
            x_limit=(4, "limit"),
        ),
        ["ms against MB", "fft: 3 at 8 (red)", "at 4: limit"],
    ),
    "grid": (
        draw.grid([[1, 2], [3, None]], rows="xy", tone=lambda i, j: "bad" if j else "plain"),
        ["Row x: 1, 2 (red). Row y: 3"],
    ),
    "large grid": (draw.grid(np.zeros((50, 50))), ["and 10 more. Row 1", "and 46 more"]),
    "timeline": (
        draw.timeline([Block("too long to draw", 0, 0, (0, 5))], ["add", "mul"], y_label="bytes"),
        ["bytes, over add, mul", "too long to draw, 0 to 5, at add"],
    ),
    "boxes": (
        draw.boxes([[Box("x\n4 kB", name="0")], [Box("y")]], [("0", "y", "saves")]),
        ["x, 4 kB", "Arrows: x to y, saves"],
    ),
    "laid out with bare shapes": (
        draw.column(
            draw.row(draw.image(np.zeros((2, 3))), draw.Drawing(9, 9, shapes.text(0, 0, "loose"))),
            draw.legend({"good": "kept"}),
        ),
        ["3 pixels wide and 2 high. loose. Key, green: kept"],
    ),
}


@pytest.mark.parametrize("kind", CHARTS)
def test_a_chart_gives_its_names_and_values_and_leaves_the_caption_to_the_page(kind):
    drawing, wanted = CHARTS[kind]
    figure = Figure(drawing, "The caption.")
    said = BeautifulSoup(figure.html(), "html.parser").svg["aria-label"]
    assert [words for words in wanted if words not in said] == []
    assert "caption" not in said
    assert ElementTree.fromstring(figure.standalone()).findtext("{*}desc") == said


def test_a_lessons_own_drawings_say_what_goes_with_what():
    weights = np.array([1, 3, 9])
    for drawing, words in [
        (strips.three_pointers().drawing, "call 2 points at 2"),
        (strips.two_strides().drawing, "true stride: 3, from 0 to 3"),
        (drawings.bit_stream(b"\x80", [4], 3), "index 4 is the bits 100"),
        (drawings.decoding(b"\x40", [5, 6], 1, 1), "RAM so far: [5, 6]"),
        (drawings.number_line(weights, np.array([2, 2, 9])), "2 weights, 1 to 3, become 2"),
    ]:
        assert words in description(drawing)
