"""The explorers of lesson 2."""

from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv
from helpers.group_conv import (
    ConvOpAfter,
    ConvOpBefore,
    MemoryFault,
    MIOpen,
    Pointer,
    TensorDescriptor,
    block_diagonal,
)
from helpers.group_conv.inspection import sample
from helpers.group_conv.lifetimes import lifetimes
from helpers.group_conv.strips import LETTERS, one_pixel_batch
from helpers.kit import Choice, Explorer, Figure, Slider, draw
from helpers.kit.draw.shapes import LINE, colour_of, line, rect, text
from helpers.kit.draw.words import described, listed

CHANNELS = 6


def groups() -> Explorer:
    """Which input channels each of 12 filters reads."""

    def picture(groups: int, poked: int) -> Figure:
        w = np.ones((12, CHANNELS // groups, 1, 1))
        reads = block_diagonal(w, groups)[:, :, 0, 0] != 0
        moved = np.flatnonzero(reads[:, poked])
        kind = "One group is an ordinary layer" if groups == 1 else f"{groups} groups"
        return Figure(
            _wires(reads, poked),
            f"{kind}: {w.size} wires. Changing input {poked} moves outputs {moved[0]} to "
            f"{moved[-1]}.",
        )

    return Explorer(
        picture,
        groups=Slider("Groups", [1, 2, 3, 6], 3),
        poked=Slider("Changed input", range(CHANNELS), 2),
    )


def wiring() -> Explorer:
    """Which filters read which channels, from dense to depthwise."""

    def picture(groups: int, filters: int, poked: int) -> Figure:
        w = np.ones((filters, CHANNELS // groups, 1, 1))
        reads = block_diagonal(w, groups)[:, :, 0, 0] != 0
        poke = np.eye(CHANNELS)[poked].reshape(1, -1, 1, 1)
        moved = np.flatnonzero(conv(poke, w, groups=groups)).tolist()
        matrix = draw.grid(
            np.where(reads, "k", "0"),
            "The same, as a table",
            rows=[f"filter {m}" for m in range(filters)],
            columns=[f"in {c}" for c in range(CHANNELS)],
            tone=lambda m, c: "empty" if not reads[m, c] else "focus" if c == poked else "purple",
            cell=23,
        )
        key = {"purple": "k: a kernel", "empty": "0: none", "focus": "reached by the change"}
        kinds = {1: "Dense", CHANNELS: "Depthwise"}
        span = f"outputs {moved[0]} to {moved[-1]}" if moved[1:] else f"output {moved[0]}"
        return Figure(
            draw.column(draw.row(_wires(reads, poked), matrix, gap=50), draw.legend(key)),
            f"{kinds.get(groups, f'{groups} groups')}: {w.size} kernels, in weights of shape "
            f"({filters}, {w.shape[1]}, R, S). Changing input {poked} moves {span}.",
        )

    return Explorer(
        picture,
        groups=Slider("Groups", [1, 2, 3, 6], 3),
        filters=Slider("Filters", [6, 12], 12),
        poked=Slider("Changed input", range(CHANNELS), 2),
    )


def _wires(reads: Array, poked: int) -> draw.Drawing:
    """Inputs on the left and outputs on the right, joined wherever `reads[output, input]`."""
    outputs, inputs = reads.shape
    step, wide, right = 23, 58, 230
    left_y = LINE + (np.arange(inputs) + 0.5) * step * outputs / inputs
    right_y = LINE + (np.arange(outputs) + 0.5) * step
    parts = []
    for m, c in sorted(np.argwhere(reads).tolist(), key=lambda pair: pair[1] == poked):
        tone, width = ("focus", 2.5) if c == poked else ("purple", 1)
        parts.append(line([(wide, left_y[c]), (right, right_y[m])], colour_of(tone), width))
    for c, y in enumerate(left_y):
        parts.append(rect(0, y - 10, wide, 20, "focus" if c == poked else "blue"))
        parts.append(text(wide / 2, y, f"in {c}"))
    for m, y in enumerate(right_y):
        parts.append(rect(right, y - 10, wide, 20, "focus" if reads[m, poked] else "good"))
        parts.append(text(right + wide / 2, y, f"out {m}"))
    body = draw.Drawing(right + wide, LINE + step * outputs, "".join(parts))
    told = [f"out {m} reads in {np.flatnonzero(row).tolist()}" for m, row in enumerate(reads)]
    return draw.titled("Who reads whom", described(listed(told), body))


def descriptor() -> Explorer:
    """One stretch of memory, read in many ways."""
    letters = LETTERS.ravel()

    def picture(offset: int, row_stride: int, column_stride: int) -> Figure:
        pointer = Pointer(letters, offset)
        desc = TensorDescriptor((2, 3), (row_stride, column_stride))
        try:
            addresses, seen = pointer.addresses(desc), pointer.read(desc)
        except MemoryFault as fault:
            raise ValueError(f"{fault} A GPU might read whatever lies there.") from None
        strip = draw.grid(
            letters,
            "Memory, with its addresses",
            columns=range(len(letters)),
            tone=lambda _, j: "focus" if j in addresses else "plain",
            cell=34,
        )
        sums = [
            [
                f"{offset} + {i}×{row_stride} + {j}×{column_stride} = {at}"
                for j, at in enumerate(row)
            ]
            for i, row in enumerate(addresses)
        ]
        below = draw.row(
            draw.grid(sums, "Pointer + row × row stride + column × column stride", min_width=165),
            draw.grid(seen, "What is read", tone="focus"),
        )
        return Figure(
            draw.column(strip, below),
            f"From address {offset}, shape (2, 3) with strides {desc.strides} reads the rows "
            f"{' '.join(seen[0])} and {' '.join(seen[1])}.",
        )

    return Explorer(
        picture,
        offset=Slider("Pointer", range(7), 0),
        row_stride=Slider("Row stride", range(7), 3),
        column_stride=Slider("Column stride", range(5), 1),
    )


def memory(version: Any = ConvOpBefore) -> Explorer:
    """Which memory each of an operator's library calls touches."""

    class Watched(version):
        writes: list[dict[int, float]]

        def convolve(self, x: Pointer, w: Pointer, y: Pointer) -> None:
            super().convolve(x, w, y)
            self.writes.append(dict(zip(y.addresses(self.y_desc).flat, y.read(self.y_desc).flat)))

    def picture(images: int, groups: int) -> Figure:
        size = images * groups
        x = one_pixel_batch(images, groups)
        w = 10 ** np.arange(groups).reshape(groups, 1, 1, 1)
        op = Watched(groups)
        op.writes = []
        y, right = op(x, w).ravel(), conv(x, w, groups=groups).ravel()
        calls = [[call.get(j) for j in range(size)] for call in op.writes]
        rows: list[Any] = [range(size), x.ravel(), *calls, y, right]
        names = ["address", "x", *(f"call {i} writes" for i in range(len(calls)))]

        def tone(i: int, j: int) -> str:
            return "plain" if i == 0 else "blue" if i == 1 else _verdict(rows[i][j], right[j])

        key = {"good": "right", "bad": "another group's weight", "empty": "never written"}
        table = draw.grid(
            rows, rows=[*names, "y at the end", "y should be"], tone=tone, min_width=48
        )
        unwritten, outputs = int(np.isnan(y).sum()), "output" if size == 1 else "outputs"
        return Figure(
            draw.column(table, draw.legend(key)),
            f"The calls have the weights {w.ravel().tolist()}, in turn. Each multiplies the "
            "values of x above it by its weight, and writes the results into y. "
            f"Of {size} {outputs}: {(y == right).sum()} right, "
            f"{(y != right).sum() - unwritten} wrong, {unwritten} never written.",
        )

    return Explorer(
        picture, images=Slider("Images", range(1, 4), 2), groups=Slider("Groups", range(1, 5), 3)
    )


def _verdict(value: float, right: float) -> str:
    return "empty" if np.isnan(value) else "good" if value == right else "bad"


def stored(version: Any = ConvOpAfter) -> Explorer:
    """What an operator keeps as its input changes from shape A to shape B and back."""

    def picture(batch: int, size: int, fastest: str) -> Figure:
        a, b, w = sample((2, 4, 8, 8)), sample((batch, 4, size, size)), sample((4, 2, 3, 3))
        op = version(2, pad=1, miopen=MIOpen(fastest))
        table, results = lifetimes(op, {"A": a, "B": b}, "ABA", w)
        return Figure(
            table, f"A is {a.shape}, B is {b.shape}, and {fastest} won. The call on B: {results[1]}"
        )

    return Explorer(
        picture,
        batch=Slider("Batch of B", range(1, 4), 2),
        size=Slider("Image size of B", range(4, 17, 4), 16),
        fastest=Choice("Fastest algorithm", ["gemm", "direct"], "gemm"),
    )
