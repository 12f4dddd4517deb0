"""The figures and tables of lesson 4."""

import hashlib
import inspect
import re
from types import ModuleType

import numpy as np

from helpers.aliases import forward
from helpers.decompression import drawings, encode
from helpers.decompression.device import CLASSIFIER, FLASH, IMAGES, LABELS, shrunk
from helpers.decompression.model import after, before, lut
from helpers.decompression.model.arena import align_up
from helpers.decompression.runtime.kernels import BEFORE
from helpers.decompression.runtime.network import Model
from helpers.decompression.survey import survey as survey
from helpers.kit import Figure, diff, draw, table
from helpers.kit.draw.shapes import SMALL, line, rect, text
from helpers.kit.draw.words import described, listed
from helpers.kit.markup import Shown
from helpers.recorded import recording

# The keyword model's persistent buffers in upstream's memory_arena_threshold_test.cc, in bytes.
WITHOUT_COMPRESSION, WITH_COMPRESSION, BAND = 840, 920, 0.03


def _digits(guesses: list[int]) -> draw.Drawing:
    tiles = [
        draw.column(
            draw.image(16 - image, zoom=5, limits=(0, 16)),
            draw.grid([guess], tone="good" if guess == label else "bad", cell=26, min_width=40),
            gap=3,
        )
        for image, label, guess in zip(IMAGES, LABELS, guesses)
    ]
    return draw.row(*tiles, gap=8)


def classifier() -> Figure:
    """Some digits, and where the file's bytes go."""
    sizes = {f"{name} {w.shape}": w.nbytes for name, w in CLASSIFIER.filters.items()}
    weights = sum(sizes.values())
    sizes["everything else"] = CLASSIFIER.flash - weights
    tones = {name: "purple" if "(" in name else "plain" for name in sizes}
    sizes["the whole file"], tones["the whole file"] = CLASSIFIER.flash, "bad"
    room = (FLASH, f"room in flash: {FLASH:,}")
    guesses = CLASSIFIER.run(IMAGES[:12]).argmax(axis=1).tolist()
    return Figure(
        draw.column(
            draw.note("Some test digits, and the model's answers", bold=True),
            _digits(guesses),
            draw.bars(sizes, "What is in the file", unit="bytes", tone=tones, limit=room),
        ),
        f"The file takes {CLASSIFIER.flash:,} bytes, and there is room for {FLASH:,}. The five "
        f"filters account for {weights:,}, most of them in conv2 and dense1.",
    )


def table_and_indices(model: Model) -> Figure:
    """The first weights of dense1, as places in their channel's table."""
    row = model.weights("dense1")[0]
    values = encode(row, bit_width=3).table.tolist()
    weights = row[:14].tolist()
    indices = [values.index(weight) for weight in weights]

    def tone(i: int, j: int) -> str:
        return "focus" if j == 0 else "blue" if i else "purple"

    return Figure(
        draw.column(
            draw.grid(
                [values],
                "The table of channel 0",
                columns=range(len(values)),
                tone=lambda i, j: "focus" if j == indices[0] else "purple",
            ),
            draw.grid([weights, indices], "Its first weights", rows=["weight", "index"], tone=tone),
        ),
        f"The first weight, {weights[0]}, is entry {indices[0]} of the table, so we store the "
        f"index {indices[0]}.",
    )


def two_bytes() -> Figure:
    packed = lut.pack([5, 3, 6], 3)
    return Figure(
        drawings.bit_stream(packed), f"Two packed bytes: {packed[0]:08b} {packed[1]:08b}."
    )


def channel_axes() -> Figure:
    """Which table each weight belongs to, in the order of storage."""

    def strip(shape: tuple[int, ...], axis: int, name: str) -> draw.Drawing:
        channels = np.indices(shape)[axis].ravel().tolist()
        title = f"{name} filter of shape {shape}, channel_axis={axis}"
        tones = ("blue", "purple", "plain")
        return draw.grid([channels], title, rows=["channel"], tone=lambda i, j: tones[channels[j]])

    return Figure(
        draw.column(strip((3, 2, 2, 1), 0, "A conv"), strip((1, 2, 2, 3), 3, "A depthwise")),
        "Twelve weights in the order in which they are stored. With channels first, each channel "
        "is one block. With channels last, they take turns.",
    )


def misread(model: Model) -> Figure:
    """What a kernel from before the change takes for the weights of dense1."""
    right, seen = model.weights("dense1"), model.filters["dense1"].read()
    guesses = model.run(IMAGES[:12], kernels=BEFORE).argmax(axis=1).tolist()
    shown = [("The weights of dense1", right), ("What the old kernel reads", seen)]
    return Figure(
        draw.column(
            draw.row(*(draw.image(w, name, zoom=1.4, limits=(-128, 127)) for name, w in shown)),
            draw.note("The model's answers", bold=True),
            _digits(guesses),
        ),
        "Each row of dots is a channel. The old kernel takes the packed bytes for weights, and "
        "then reads on past their end. There our runtime gives it zeros (the flat grey), and a "
        "device gives it whatever comes next in flash.",
    )


def memories() -> Figure:
    """What lives in flash, and what in the arena."""

    def strip(title: str, parts: list[tuple[str, str, int]]) -> draw.Drawing:
        x, body = 0, ""
        for words, tone, width in parts:
            body += rect(x + 1, 0, width - 2, 32, tone) + text(x + width / 2, 16, words)
            x += width
        return draw.column(draw.note(title, bold=True), draw.Drawing(x, 32, body), gap=4)

    flash = [("the program", "plain", 290), ("the model: filters, plain or packed", "purple", 330)]
    ram = [
        ("head: activations and scratch", "blue", 290),
        ("free", "empty", 130),
        ("tail: lasting records", "plain", 200),
    ]
    return Figure(
        draw.column(strip("Flash", flash), strip("The arena, in RAM", ram)),
        "The head starts at one end of the arena and the tail at the other. If they would meet, "
        "the model cannot start. Plain weights are read straight from flash, and take no RAM.",
    )


def plain_plan() -> Figure:
    """Where the uncompressed classifier's activations go, and when."""
    plan = CLASSIFIER.plan()
    total = sum(buffer.size for buffer in plan.buffers)
    return Figure(
        drawings.arena(plan.buffers, ["blue"] * len(plan.buffers), plan.head),
        f"The plan for the uncompressed classifier. Its {len(plan.buffers)} activations add up to "
        f"{total:,} bytes, and fit in {plan.head} because they take turns. The last holds "
        "the 10 scores, rounded up to 16 bytes.",
    )


def handles() -> Figure:
    """What a kernel and the runtime say to each other, from start-up to an inference."""
    Box = draw.Box
    times = [Box("1. prepare\nonce, at start-up"), Box("2. the plan\nonce, at start-up")]
    times.append(Box("3. eval\nat every inference"))
    kernel = [Box("I will need\n100 bytes of scratch.", "blue", "asks"), None]
    kernel.append(Box("Give me the scratch\nfor handle 0.", "blue", "returns"))
    runtime = [
        Box("I do not know where yet.\nYour handle is 0.", "purple", "notes"),
        Box("Every request is in.\nHandle 0 goes at byte 320.", "purple", "plans"),
        Box("Here are bytes\n320 to 419.", "purple", "gives"),
    ]
    arrows = [("asks", "notes"), ("notes", "plans"), ("plans", "gives"), ("returns", "gives")]
    return Figure(
        draw.boxes(
            [times, kernel, runtime], arrows, headings=["When", "A kernel", "The runtime"], gap=36
        ),
        "A kernel asks before the plan exists, so it gets a number. Later it exchanges the number "
        "for the memory. The sizes here are only an example.",
    )


def structs() -> Figure:
    """Five structs in the tail, before and after they gain two handles."""
    left, scale, parts = 110, 1.4, []
    for i, (name, size) in enumerate([("64 bytes each", 64), ("72 bytes each", 72)]):
        y, room = 34 * i, align_up(size)
        parts.append(text(left - 8, y + 13, name, "end"))
        for start in range(0, 5 * room, room):
            pieces = [(0, 64, "plain"), (64, size, "focus"), (size, room, "empty")]
            for low, high, tone in (piece for piece in pieces if piece[0] < piece[1]):
                parts.append(rect(left + (start + low) * scale, y, (high - low) * scale, 26, tone))
        parts.append(text(left + 5 * room * scale + 8, y + 13, f"{5 * room} bytes", "start"))
    key = {"plain": "the old fields", "focus": "two handles", "empty": "wasted"}
    return Figure(
        draw.column(draw.Drawing(left + 400 * scale + 90, 60, "".join(parts)), draw.legend(key)),
        "The keyword model's five structs. Each gains 8 bytes of handles, and 8 more are lost "
        "before the next can start.",
    )


def five_kernels() -> Shown:
    """The diff of before.py and after.py: the headings, and the lines that differ."""

    def outline(module: ModuleType, other: ModuleType) -> str:
        source = re.sub(r"\(self.*:", "(...):", inspect.getsource(module))
        shared = {*inspect.getsource(other).splitlines(), " " * 8 + "pass"}
        rows = source[source.index("class ") :].splitlines()
        return "\n".join(row for row in rows if row.startswith("class ") or row not in shared)

    return diff(outline(before, after), outline(after, before))


def bands() -> Figure:
    """The figures that each version of the arena test accepts."""
    old, new = WITHOUT_COMPRESSION, WITH_COMPRESSION
    rows = {
        "as it was": [(old, BAND)],
        "a band of 10%": [(old, 0.1)],
        "two expected values": [(old, BAND), (new, BAND)],
    }

    def x(size: float) -> float:
        return 160 + (size - 740) * 2.4

    parts, told = [], [f"{old} bytes are used without compression, and {new} with it"]
    for i, (name, accepted) in enumerate(rows.items()):
        parts.append(text(150, 38 + 32 * i, name, "end"))
        for middle, share in accepted:
            low, high = x(middle * (1 - share)), x(middle * (1 + share))
            parts.append(rect(low, 26 + 32 * i, high - low, 24, "blue"))
            told.append(f"{name}: accepts {middle * (1 - share):.0f} to {middle * (1 + share):.0f}")
    for size, words in [(old, "without compression"), (new, "with it")]:
        parts.append(line([(x(size), 18), (x(size), 122)], width=1.5, dashes="5 3"))
        parts.append(text(x(size), 8, f"{words}: {size}", size=SMALL))
    parts.append(line([(x(740), 122), (x(960), 122)], opacity=0.6))
    parts += [text(x(tick), 134, str(tick), size=SMALL) for tick in range(750, 951, 50)]
    parts.append(text(x(850), 153, "bytes that the test accepts"))
    return Figure(
        described(listed(told), draw.Drawing(x(960), 162, "".join(parts))),
        f"A band of 10% lets any build use from {old * 0.9:.0f} to {old * 1.1:.0f} bytes. Two "
        "expected values keep each build within 3% of its own figure.",
    )


def recorded() -> Shown:
    """Our runtime beside the recordings of TFLite Micro."""
    rows = []
    for case in recording("decompression")["cases"]:
        widths, model = case["widths"], shrunk(case["widths"])
        plan = model.plan()
        names = "every layer" if len(widths) > 1 else "".join(widths)
        same = hashlib.sha256(model.run(IMAGES).tobytes()).hexdigest() == case["outputs_sha256"]
        rows.append(
            (
                f"{names}, width {max(widths.values())}" if widths else "nothing",
                "identical" if same else "DIFFERENT",
                f"{plan.head:,} / {case['head']:,}",
                f"{model.flash:,} / {case['file_bytes']:,}",
                f"{plan.recorded['kCompressionData'].used} / {case['kCompressionData']}",
            )
        )
    header = [
        "Compressed",
        "5,000 outputs",
        "Head: ours / real",
        "File: ours / real",
        "kCompressionData: ours / real",
    ]
    return table(header, rows)


__getattr__ = forward(__name__)
