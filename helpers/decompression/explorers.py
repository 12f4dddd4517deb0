"""The explorers of lesson 4."""

import numpy as np

from helpers.decompression import drawings
from helpers.decompression.device import ACCURACY, CLASSIFIER, FLASH, LABELS, RAM, cost, shrunk
from helpers.decompression.model import lut
from helpers.decompression.model.arena import placing_order
from helpers.decompression.runtime import codec
from helpers.kit import Choice, Explorer, Figure, Slider, draw

LAYERS = list(CLASSIFIER.filters)


def clustering() -> Explorer:
    """One channel of dense1, before and after."""

    def picture(width: int, channel: int) -> Figure:
        before = CLASSIFIER.weights("dense1")[channel]
        after = shrunk({"dense1": width}).weights("dense1")[channel]
        moved = np.abs(before.astype(np.int64) - after).mean()
        return Figure(
            drawings.number_line(before, after),
            f"Channel {channel} goes from {len(set(before))} distinct values to "
            f"{len(set(after))}, and a weight moves by {moved:.1f} on average. With every channel "
            f"of dense1 treated so, accuracy is {cost({'dense1': width}).accuracy:.1%}.",
        )

    return Explorer(
        picture, width=Slider("Bit width", range(1, 6), 3), channel=Slider("Channel", range(48), 0)
    )


def bits() -> Explorer:
    """Indices, their bits and their bytes."""

    def picture(width: int, count: int) -> Figure:
        indices = [4, 7, 2, 5, 0, 3][:count]
        packed = lut.pack(indices, width)
        return Figure(
            drawings.bit_stream(packed, indices, width),
            f"{count}×{width} bits is {count * width} bits. With {-count * width % 8} zeros to "
            f"finish, that makes {_counted(len(packed), 'byte')}.",
        )

    return Explorer(
        picture,
        width=Slider("Bit width", range(3, 6), 3),
        count=Slider("Number of indices", range(1, 7), 4),
    )


def decoding() -> Explorer:
    """The first eight weights of a channel of dense1, decoded one at a time."""
    width, weights = 3, shrunk({"dense1": 3}).weights("dense1")

    def picture(weight: int, channel: int) -> Figure:
        packed, table = lut.encode(weights[channel], width, None)
        index = lut.unpack(packed, 8, width)[weight]
        return Figure(
            drawings.decoding(packed[:width], table.tolist(), width, weight),
            f"Weight {weight} is stored as the bits {index:03b}, which make the index {index}. "
            f"Entry {index} of channel {channel}'s table is {table[index]}, so {table[index]} is "
            "written to RAM.",
        )

    return Explorer(
        picture, weight=Slider("Weight", range(8), 2), channel=Slider("Channel", range(4), 0)
    )


def sizes() -> Explorer:
    """What each width makes of one filter."""

    def picture(layer: str) -> Figure:
        w = CLASSIFIER.filters[layer]
        channels = codec.count_channels(w.shape, w.channel_axis)
        parts = {n: (codec.packed_size(w.size, n), channels * 2**n) for n in range(1, 8)}
        widest = max(n for n in parts if sum(parts[n]) < w.nbytes)
        rows = {_counted(n, "bit"): sizes for n, sizes in parts.items()}
        return Figure(
            draw.column(
                drawings.stacked_bars(rows, w.nbytes, f"Bytes of flash for {layer}"),
                draw.legend({"blue": "packed indices", "focus": "tables"}),
            ),
            f"{layer} has {channels} channels of {w.size // channels} weights each, so "
            f"compression pays up to {widest} bits.",
        )

    return Explorer(picture, layer=Choice("Layer", LAYERS, "conv1"))


def planner() -> Explorer:
    """The plain classifier's buffers, placed one at a time."""
    plan = CLASSIFIER.plan()
    buffers = [plan.buffers[i] for i in placing_order(plan.buffers)]

    def picture(count: int) -> Figure:
        *placed, new = buffers[:count]
        rivals = [old.first <= new.last and new.first <= old.last for old in placed]
        tones = ["blue" if rival else "plain" for rival in rivals] + ["focus"]
        key = {"focus": "being placed", "blue": "shares a step with it", "plain": "does not"}
        steps = f"steps {new.first} to {new.last}" if new.last > new.first else f"step {new.last}"
        total = sum(buffer.size for buffer in buffers[:count])
        head = max(buffer.offset + buffer.size for buffer in buffers[:count])
        return Figure(
            draw.column(drawings.arena(buffers[:count], tones, plan.head), draw.legend(key)),
            f"{new.size} bytes, needed at {steps}, go at offset {new.offset}. So far {total:,} "
            f"bytes of buffers fit in a head of {head}.",
        )

    return Explorer(picture, count=Slider("Buffers placed", range(1, len(buffers) + 1), 4))


def scratch() -> Explorer:
    """The arena with some layers compressed."""

    def picture(layers: str, width: int) -> Figure:
        model = shrunk(dict.fromkeys(layers.split(" and "), width))
        plan = model.plan()
        tones = ["focus" if label == "scratch" else "blue" for label in plan.labels]
        return Figure(
            draw.column(
                drawings.arena(plan.buffers, tones, 13_000, (RAM, f"we have {RAM:,}")),
                draw.legend(
                    {"blue": "activation (thin at this scale; none overlap)", "focus": "scratch"}
                ),
                _gauge("flash", model.flash, FLASH, 33_000, model.flash <= FLASH),
            ),
            f"With {layers} at width {width}, the file is {model.flash:,} bytes and running it "
            f"takes {plan.head:,} bytes of RAM.",
        )

    return Explorer(
        picture,
        width=Slider("Bit width", range(1, 6), 3),
        layers=Choice("Compress", ["dense1", "conv2", "conv2 and dense1", "depthwise1"], "dense1"),
    )


def budgets() -> Explorer:
    """Flash, RAM and accuracy for any choice of widths."""
    allowed = round(len(LABELS) * (1 - ACCURACY))

    def picture(**widths: int) -> Figure:
        found = cost(widths)
        missed, wrong = found.missed(), round(len(LABELS) * (1 - found.accuracy))
        chosen = ", ".join(f'"{name}": {width}' for name, width in widths.items() if width)
        verdict = f"Over budget: {', '.join(missed)}." if missed else "All three budgets are met."
        return Figure(
            draw.column(
                _gauge("flash", found.flash, FLASH, 33_000, "flash" not in missed),
                _gauge("RAM", found.head, RAM, 13_750, "RAM" not in missed),
                _gauge("misread", wrong, allowed, 60, "accuracy" not in missed, "of 500 digits"),
            ),
            f"`{{{chosen}}}` gives {found.accuracy:.1%} accuracy. {verdict}",
        )

    options = {"plain": 0, "4 bits": 4, "3 bits": 3, "2 bits": 2, "1 bit": 1}
    return Explorer(picture, **{name: Slider(name, options, 0) for name in LAYERS})


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _gauge(
    name: str, value: int, budget: int, maximum: int, met: bool, unit: str = "bytes"
) -> draw.Drawing:
    bar = draw.bars(
        {"": value},
        unit=f"{unit}: {'fits' if met else f'{value - budget:,} too many'}",
        tone="good" if met else "bad",
        limit=(budget, f"budget: {budget:,}"),
        maximum=maximum,
    )
    label = draw.Drawing(62, bar.height, draw.shapes.text(62, bar.height - 13, name, "end"))
    return draw.row(label, bar, gap=0)
