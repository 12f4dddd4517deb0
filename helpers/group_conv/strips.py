"""Pictures of memory as one numbered row, with pointers below it and strides above."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from helpers.arrays import Array
from helpers.group_conv.model.before import ConvOpBefore
from helpers.group_conv.model.memory import Pointer, packed
from helpers.kit import Figure, draw
from helpers.kit.draw.shapes import LINE, SMALL, arrow, colour_of, line, rect, text
from helpers.kit.draw.words import described, listed

LETTERS = np.array(list("abcdefghijkl")).reshape(3, 4)
CHANNELS = [
    f"{image}'s {colour}" for image in ("cat", "coffee") for colour in ("red", "green", "blue")
]
LEFT = 66  # room for the word "address"
LEVEL = 26  # the height of one hop


class Hop(NamedTuple):
    """A step from one box of a strip to another."""

    start: int
    end: int
    label: str
    tone: str = "blue"


def one_pixel_batch(images: int = 2, channels: int = 3) -> Array:
    """Images of one pixel. A value's first digit numbers its image, and its second its channel."""
    values = 10 * np.arange(1, images + 1)[:, None] + np.arange(1, channels + 1)
    return values.reshape(images, channels, 1, 1)


def table_in_memory() -> Figure:
    """A table, and the row of memory that holds it."""
    rows, columns = LETTERS.shape
    tones = ["blue", "plain", "blue"]
    table = draw.grid(
        LETTERS,
        "The table, as you think of it",
        rows=[f"row {i}" for i in range(rows)],
        tone=lambda i, _: tones[i],
        cell=32,
    )
    boxes = [_box(letter, tones[at // columns], 52) for at, letter in enumerate(LETTERS.flat)]
    hops = [Hop(5, 6, "+1"), Hop(5, 5 + columns, f"next row: +{columns}")]
    return Figure(
        draw.column(table, draw.titled("The same table in memory", _strip(boxes, hops=hops))),
        f"The {rows} rows lie end to end. From f, the next column is 1 address further on, and "
        f"the next row is {columns} further on.",
    )


def photos_in_memory(batch: Array) -> Figure:
    """The cat and the coffee as they lie in memory, one colour after another."""
    image_stride, channel_stride, *_ = packed(batch.shape)
    boxes = []
    for name, (n, c) in zip(CHANNELS, np.ndindex(batch.shape[:2])):
        one_colour = batch[n, c, :, :, None] * np.eye(3)[c]
        picture = draw.image(one_colour, zoom=1.14, limits=(0, 1))
        label = text(2 + picture.width / 2, picture.height + 12, name)
        boxes.append(draw.Drawing(picture.width + 4, picture.height + 20, picture.at(2, 0) + label))
    spans = [f"{i * channel_stride:,} to {(i + 1) * channel_stride - 1:,}" for i in range(6)]
    hops = [Hop(0, 1, f"+{channel_stride:,}"), Hop(0, 3, f"next image: +{image_stride:,}")]
    return Figure(
        _strip(boxes, spans, hops),
        f"The batch in memory. Each channel takes {channel_stride:,} addresses, and all three of "
        "the cat's come before any of the coffee's.",
    )


def three_pointers() -> Figure:
    """Where each call of the loop starts, in two photographs of one pixel."""
    pointers = [f"call {g}" for g in range(3)]
    return Figure(
        _strip(_pixel_boxes(["blue"] * 6), pointers=pointers),
        "Two photographs of one pixel each. Each call gets a pointer to its own colour in the "
        "first image.",
    )


def two_strides() -> Figure:
    """What the loop's first call should read, above what it does read."""
    x = one_pixel_batch()
    assumed = ConvOpBefore(group=3).describe_group(x.shape)
    start, found = Pointer(x).addresses(assumed).ravel().tolist()
    wanted = start + packed(x.shape)[0]

    def panel(title: str, second: int, kind: str, tone: str) -> draw.Drawing:
        tones = ["plain"] * x.size
        tones[start], tones[second] = "good", tone
        hop = Hop(start, second, f"{kind} stride: {second - start}", tone)
        return draw.titled(title, _strip(_pixel_boxes(tones), hops=[hop]))

    return Figure(
        draw.column(
            panel("What call 0 should read", wanted, "true", "good"),
            panel("What call 0 does read", found, "assumed", "bad"),
            gap=22,
        ),
        f"Both start at the {CHANNELS[start]}. The true stride between images leads to the "
        f"{CHANNELS[wanted]}, and the assumed one leads to the {CHANNELS[found]}.",
    )


def _pixel_boxes(tones: Sequence[str]) -> list[draw.Drawing]:
    values = one_pixel_batch().flat
    return [_box(f"{name}\n{x}", tone, 116) for name, x, tone in zip(CHANNELS, values, tones)]


def _box(words: str, tone: str, width: float) -> draw.Drawing:
    lines = words.split("\n")
    height = LINE * len(lines) + 14
    body = rect(1.5, 1.5, width - 3, height - 3, tone)
    for i, each in enumerate(lines):
        body += text(width / 2, 7 + LINE * (i + 0.5), each)
    return draw.Drawing(width, height, body)


def _strip(
    boxes: Sequence[draw.Drawing],
    addresses: Sequence[str] = (),
    hops: Sequence[Hop] = (),
    pointers: Sequence[str] = (),
) -> draw.Drawing:
    """Equal boxes in a row. Hops come shortest first, and pointer i points at box i."""
    width, top = boxes[0].width, LEVEL * len(hops) + (10 if hops else 0)
    middles = [LEFT + (i + 0.5) * width for i in range(len(boxes))]
    addresses = addresses or [str(i) for i in range(len(boxes))]
    placed = "".join(box.at(LEFT + i * width, top) for i, box in enumerate(boxes))

    parts = []
    for level, hop in enumerate(hops, 1):
        start = middles[hop.start] - 8 * (level - 1)  # so that two hops from one box stay apart
        end, height = middles[hop.end], top - LEVEL * level + 8
        parts.append(line([(start, top), (start, height), (end, height)], colour_of(hop.tone), 2))
        parts.append(arrow((end, height), (end, top - 1), hop.tone))
        parts.append(text((start + end) / 2, height - 10, hop.label))

    y = top + boxes[0].height + 10
    parts.append(text(LEFT - 8, y, "address", "end", SMALL))
    for middle, address in zip(middles, addresses):
        parts.append(text(middle, y, address, size=SMALL))

    for middle, name in zip(middles, pointers):
        parts.append(arrow((middle, y + 36), (middle, y + 10), "focus"))
        parts.append(text(middle, y + 47, name))
    if pointers:
        parts.append(text(LEFT - 8, y + 47, "pointer", "end", SMALL))
    marks = draw.Drawing(LEFT + width * len(boxes), y + (56 if pointers else 8), "".join(parts))

    told = [f"Their addresses, in order: {listed(addresses)}"]
    told += [f"{hop.label}, from {addresses[hop.start]} to {addresses[hop.end]}" for hop in hops]
    told += [f"{name} points at {address}" for name, address in zip(pointers, addresses)]
    return marks._replace(body=placed + described(". ".join(told), marks).body)
