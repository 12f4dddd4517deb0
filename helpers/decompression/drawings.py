"""Drawings that lesson 4's figures and explorers share."""

from collections.abc import Mapping, Sequence

import numpy as np

from helpers.arrays import Array
from helpers.decompression.device import CLASSIFIER
from helpers.decompression.model import lut
from helpers.decompression.model.arena import Buffer
from helpers.kit import draw
from helpers.kit.draw.shapes import SMALL, Drawing, arrow, line, rect, text
from helpers.kit.draw.words import described, listed

STEPS = ["0\ninput"] + [
    f"{step}\n{CLASSIFIER.layer_names.get(node, node.op.lower())}"
    for step, node in enumerate(CLASSIFIER.graph.nodes, 1)
]


def bit_stream(packed: bytes, indices: Sequence[int] = (), width: int = 0) -> Drawing:
    """Indices above the bits that they become, and the bytes that those are cut into."""
    left, cell, top = 64, 22, 32 if indices else 0
    parts = [text(left - 8, top + 13, "bits", "end"), text(left - 8, top + 45, "bytes", "end")]
    if indices:
        parts.append(text(left - 8, 13, "indices", "end"))

    def box(start: int, bits: int, y: float, words: str, tone: str) -> None:
        parts.append(rect(left + start * cell + 1, y, bits * cell - 2, 26, tone))
        parts.append(text(left + (start + bits / 2) * cell, y + 13, words))

    tones = [("blue", "purple")[i % 2] for i in range(len(indices))]
    for i, index in enumerate(indices):
        box(i * width, width, 0, str(index), tones[i])
    for i, bit in enumerate("".join(f"{byte:08b}" for byte in packed)):
        tone = "plain" if not indices else tones[i // width] if i < width * len(tones) else "empty"
        box(i, 1, top, bit, tone)
    for i, byte in enumerate(packed):
        box(8 * i, 8, top + 32, f"0b{byte:08b} = {byte}", "good")
    told = [f"index {index} is the bits {index:0{width}b}" for index in indices]
    told += [f"byte {i} is 0b{byte:08b} = {byte}" for i, byte in enumerate(packed)]
    return described(listed(told), Drawing(left + 8 * len(packed) * cell, top + 58, "".join(parts)))


def decoding(packed: bytes, table: Sequence[int], width: int, current: int) -> Drawing:
    """Eight weights on their way from flash to RAM. Those after `current` are not written yet."""
    indices = lut.unpack(packed, 8, width)
    left, wide, tall = 130, 66, 26
    names = ["packed bytes", "their bits", "indices", "the table", "weights"]
    tops = [0, 32, 82, 160, 224]
    places = ["in flash", "", "", "in flash", "in RAM, one byte each"]
    parts = [text(left - 10, y + tall / 2, name, "end") for name, y in zip(names, tops)]
    parts += [text(left + 8 * wide + 10, y + tall / 2, p, "start") for p, y in zip(places, tops)]

    def box(row: int, start: float, span: float, words: object, tone: str) -> None:
        parts.append(rect(left + start * wide + 1, tops[row], span * wide - 2, tall, tone))
        parts.append(text(left + (start + span / 2) * wide, tops[row] + tall / 2, str(words)))

    def middle(place: int) -> float:
        return left + (place + 0.5) * wide

    for i, byte in enumerate(packed):
        box(0, 8 * i / width, 8 / width, f"0b{byte:08b}", "plain")
    for i, bit in enumerate("".join(f"{byte:08b}" for byte in packed)):
        box(1, i / width, 1 / width, bit, "focus" if i // width == current else "plain")
    for i, index in enumerate(indices):
        box(2, i, 1, index, "focus" if i == current else "blue")
        tone = "focus" if i == current else "purple" if i < current else "empty"
        box(4, i, 1, table[index] if i <= current else "", tone)
    entry = indices[current]
    for i, value in enumerate(table):
        parts.append(text(middle(i), tops[3] - 9, f"entry {i}", size=SMALL))
        box(3, i, 1, value, "focus" if i == entry else "purple")
    parts.append(arrow((middle(current), tops[1] + tall + 2), (middle(current), tops[2] - 2)))
    parts.append(arrow((middle(current), tops[2] + tall + 2), (middle(entry), tops[3] - 18)))
    parts.append(arrow((middle(entry), tops[3] + tall + 2), (middle(current), tops[4] - 4)))
    told = (
        f"Packed bytes, in flash: {listed(f'{byte:08b}' for byte in packed)}. Their indices: "
        f"{list(indices)}. The table, in flash: {list(table)}. Weights written to RAM so far: "
        f"{[table[index] for index in indices[: current + 1]]}"
    )
    return described(told, Drawing(left + 8 * wide + 170, tops[4] + tall, "".join(parts)))


def number_line(before: Array, after: Array) -> Drawing:
    """Each weight's move, from where it was to the value of its cluster."""
    left, scale = 74, 2.6

    def x(value: int) -> float:
        return left + (value + 128) * scale

    values, first, counts = np.unique(before, return_index=True, return_counts=True)
    parts = [text(left - 12, 48, "before", "end"), text(left - 12, 132, "after", "end")]
    colour = draw.shapes.colour_of("purple")
    for value, target, count in zip(values.tolist(), after[first].tolist(), counts.tolist()):
        parts.append(line([(x(value), 60), (x(value), 60 - 56 * count / counts.max())], colour, 2))
        parts.append(line([(x(value), 62), (x(target), 122)], opacity=0.25))
    parts += [rect(x(value) - 3, 124, 6, 16, "good") for value in np.unique(after).tolist()]
    parts.append(line([(x(-128), 144), (x(127), 144)], opacity=0.6))
    parts += [text(x(tick), 156, str(tick), size=SMALL) for tick in (-128, -64, 0, 64, 127)]
    parts.append(text(x(0), 175, "value of the weight (a taller line means more weights)"))
    clusters = {value: before[after == value] for value in np.unique(after).tolist()}
    told = [f"{len(w)} weights, {w.min()} to {w.max()}, become {v}" for v, w in clusters.items()]
    return described(listed(told), Drawing(x(127) + 14, 184, "".join(parts)))


def stacked_bars(rows: Mapping[str, tuple[int, int]], plain: int, title: str) -> Drawing:
    """Bytes of indices and of tables, end to end, against the size before compression."""
    left, length = 56, 400
    scale, parts = length / max(plain, *map(sum, rows.values())), []
    for i, (name, (indices, tables)) in enumerate(rows.items()):
        y, total = 20 + 24 * i, indices + tables
        parts.append(text(left - 8, y + 10, name, "end"))
        parts.append(rect(left, y, indices * scale, 19, "blue"))
        parts.append(rect(left + indices * scale, y, tables * scale, 19, "focus"))
        verdict = "smaller" if total < plain else "larger" if total > plain else "no gain"
        sums = f"{indices:,} + {tables:,} = {total:,}: {verdict}"
        parts.append(text(left + length + 10, y + 10, sums, "start"))
    height, x = 20 + 24 * len(rows), left + plain * scale
    parts.append(line([(x, 16), (x, height)], width=1.5, dashes="5 3"))
    parts.append(text(max(x, 70), 7, f"plain: {plain:,} bytes", size=SMALL))
    return draw.titled(title, Drawing(left + length + 270, height, "".join(parts)))


def arena(
    buffers: Sequence[Buffer],
    tones: Sequence[str],
    maximum: int,
    limit: tuple[float, str] | None = None,
) -> Drawing:
    """The head over one inference of the classifier. Each block shows its size."""
    blocks = [
        draw.Block(f"{b.size:,}", b.first, b.last, (b.offset, b.offset + b.size), tone)
        for b, tone in zip(buffers, tones)
    ]
    label = "place in RAM (bytes from the start)"
    return draw.timeline(blocks, STEPS, y_label=label, y_limit=limit, maximum=maximum, height=240)
