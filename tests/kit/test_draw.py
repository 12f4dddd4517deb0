import base64
import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, strategies as st

from helpers.kit import Figure, draw
from helpers.kit.draw.axes import Scale
from helpers.kit.draw.shapes import TONES


def elements(drawing, tag):
    root = ElementTree.fromstring(Figure(drawing, 'A "caption" <&>').standalone())
    assert root.get("aria-label") == 'A "caption" <&>'
    return list(root.iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def test_a_grid_writes_every_value_and_leaves_gaps():
    drawing = draw.grid([[1, None, 2.5], ["<b>"]])
    assert [text.text for text in elements(drawing, "text")] == ["1", "2.5", "<b>"]


def test_bars_are_as_long_as_their_values_and_carry_the_unit():
    drawing = draw.bars({"a": 1000, "b": 4000}, unit="bytes")
    _, short, long = (rect.get("width") for rect in elements(drawing, "rect"))
    assert float(long) == 4 * float(short)
    assert "4,000 bytes" in [text.text for text in elements(drawing, "text")]


@given(st.lists(st.floats(1e-6, 1e12), min_size=1))
def test_a_scale_holds_all_its_values_with_few_ticks(values):
    scale = Scale(values)
    assert 2 <= len(scale.ticks) <= 8
    assert all(-1e-6 <= scale(value) <= 1 + 1e-6 for value in values)


def test_timeline_blocks_stand_where_they_are_placed():
    blocks = [draw.Block("a", 0, 1, (0, 50)), draw.Block("b", 1, 1, (50, 100))]
    _, a, b = elements(draw.timeline(blocks, ["x", "y"], y_label="bytes"), "rect")
    assert float(b.get("y")) + float(b.get("height")) == float(a.get("y"))
    assert float(a.get("x")) < float(b.get("x"))


def test_an_image_holds_its_pixels():
    body = draw.image(np.array([[0, 1, 5]])).body
    png = base64.b64decode(re.search('base64,([^"]+)', body)[1])
    assert zlib.decompress(png[png.index(b"IDAT") + 4 : -16]) == bytes([0, 0, 51, 255])


def test_tones_that_carry_a_verdict_differ_without_colour():
    outlines = [TONES[tone][2:] for tone in ("plain", "empty", "good", "focus", "bad")]
    assert len(set(outlines)) == len(outlines)
    with pytest.raises(KeyError, match="tone must be one of"):
        draw.grid([1], tone="pink")
