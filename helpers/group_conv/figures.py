"""The figures and tables of lesson 2."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.aliases import forward
from helpers.arrays import Array
from helpers.conv import conv
from helpers.group_conv import ConvOpAfter, ConvOpBefore, ConvOpPerImage, MIOpen, outcome, unroll
from helpers.group_conv.data import recorded
from helpers.group_conv.inspection import sample
from helpers.group_conv.layout import layout as layout
from helpers.group_conv.lifetimes import lifetimes
from helpers.group_conv.networks import BLOCKS
from helpers.group_conv.strips import (
    photos_in_memory as photos_in_memory,
    table_in_memory as table_in_memory,
    three_pointers as three_pointers,
    two_strides as two_strides,
)
from helpers.kit import Figure, Shown, draw, table
from helpers.kit.draw.shapes import rect, text


def _photo(image: Array, title: str = "", zoom: float = 1.8) -> draw.Drawing:
    return draw.image(np.moveaxis(np.asarray(image), 0, -1), title, zoom=zoom, limits=(0, 1))


def batches(named: Mapping[str, Sequence[Array] | Array]) -> Figure:
    """Batches of colour images side by side, with a count of the channels never written."""
    panels, counts = [], []
    for name, images in named.items():
        panels.append(draw.titled(name, draw.row(*map(_photo, images), gap=6)))
        blank = np.isnan(images).all(axis=(2, 3))
        counts.append(f"{name}: {blank.size - blank.sum()} of {blank.size} channels have values.")
    return Figure(draw.row(*panels), " ".join(counts))


def readings(named: Mapping[str, Array]) -> Figure:
    """Colour images that were read through one pointer, with different strides."""
    return Figure(
        draw.row(*(_photo(image, name, 4) for name, image in named.items())),
        "The same memory, the same pointer and the same shape. Only the strides differ.",
    )


def channels(photo: Array, y: Array) -> Figure:
    """A colour image and the outputs of a depthwise layer, a column for each colour."""
    multiplier, limits = len(y) // 3, (0, float(np.abs(y).max()) / 2)
    columns = [
        draw.column(
            *(
                draw.image(np.abs(y[m]), f"out {m}, from {colour}", zoom=1.7, limits=limits)
                for m in range(c * multiplier, (c + 1) * multiplier)
            ),
            gap=8,
        )
        for c, colour in enumerate(["red", "green", "blue"])
    ]
    return Figure(
        draw.row(_photo(photo, "Input", 2.2), *columns, gap=14, centred=True),
        f"Three colours become {len(y)} channels, each made from one colour alone. Brighter means "
        "further from zero.",
    )


def products() -> Figure:
    """A small grouped convolution as one matrix product per group."""
    x = np.arange(1, 17).reshape(1, 4, 1, 4)
    w = np.reshape([1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, -1, 0, 0, 2], (4, 2, 1, 2))
    columns, y = unroll(x, (1, 2)).reshape(2, 4, 3), conv(x, w, groups=2).reshape(2, 2, 3)
    lines = []
    for g in range(2):
        pair = [2 * g, 2 * g + 1]
        window = draw.grid(
            x[0, pair, 0],
            f"Group {g} of x",
            rows=[f"in {c}" for c in pair],
            tone=lambda _, j: "focus" if j < 2 else "blue",
        )
        parts = [
            draw.grid(w[pair].reshape(2, 4), "Filters as rows", tone="purple"),
            draw.note("@", bold=True),
            draw.grid(columns[g], "Windows as columns", tone=lambda _, j: "blue" if j else "focus"),
            draw.note("=", bold=True),
            draw.grid(y[g], "Output", tone=lambda _, j: "good" if j else "focus"),
        ]
        lines.append(draw.row(window, draw.row(*parts, gap=14, centred=True), gap=50, centred=True))
    return Figure(
        draw.column(*lines),
        "Four channels, four filters and two groups, with a 1×2 kernel. Each group's first "
        "window is marked: it becomes one column, and gives one column of the output.",
    )


def blocks(cost: Callable[..., tuple[int, int]]) -> Shown:
    """The cost of real networks' blocks, by the given function."""
    rows = []
    for name, layers in BLOCKS.items():
        weights, work = (int(sum(column)) for column in zip(*(cost(*layer) for layer in layers)))
        steps = [
            f"{layer.filters} filters of {layer.kernel}×{layer.kernel}"
            + (f" in {layer.groups} groups" if layer.groups > 1 else "")
            for layer in layers
        ]
        rows.append((name, layers[0].channels, ", then ".join(steps), f"{weights:,}", f"{work:,}"))
    return table(["Block", "Channels in", "Layers", "Weights", "Multiply-adds"], rows)


def _layer_name(groups: int) -> str:
    return f"{groups} groups" if groups > 1 else "dense"


def timings(by_groups: Mapping[int, float], unrolling: float | None = None) -> Figure:
    """Measured milliseconds for a dense layer and for grouped ones."""
    bars = {_layer_name(g): ms for g, ms in by_groups.items()}
    tones = dict.fromkeys(bars, "blue")
    dense, eight = by_groups[1], by_groups[8]
    if not min(dense, eight):
        caption = "The clock here is too coarse to compare these."
    elif dense > 8 * eight:
        caption = "Over 8 times faster, which is unusual. If the machine was busy, measure again."
    elif unrolling is None:
        caption = f"On this CPU, 8 groups ran at {dense / eight:.1f} times the dense layer's speed."
        if dense >= 6 * eight:
            caption += " That is more than usual: einsum, a browser or a busy CPU can cause it."
    elif unrolling > eight:  # a part cannot outlast the whole
        caption = "The machine was busier when unrolling was timed. Run the cell above, then this."
    else:
        bars["unroll alone"], tones["unroll alone"] = unrolling, "focus"
        caption = f"On this CPU, unrolling alone takes {unrolling / eight:.0%} as long as 8 groups."
    limit = (dense / 8, "an eighth of dense")
    return Figure(draw.bars(bars, "Time for one call", unit="ms", tone=tones, limit=limit), caption)


def steps(by_groups: Mapping[int, tuple[float, float]]) -> Figure:
    """Measured milliseconds of (unrolling, multiplying), as the two parts of each call's bar."""
    longest, body = max(map(sum, by_groups.values())) or 1, ""
    for i, (groups, (unrolling, product)) in enumerate(by_groups.items()):
        y, first, second = 26 * i, 340 * unrolling / longest, 340 * product / longest
        body += text(76, y + 13, _layer_name(groups), "end")
        body += rect(84, y + 3, first, 20, "focus") + rect(84 + first, y + 3, second, 20, "blue")
        body += text(92 + first + second, y + 13, f"{unrolling:.2f} + {product:.2f} ms", "start")
    chart = draw.titled("Where one call's time goes", draw.Drawing(570, 26 * len(by_groups), body))
    caption = "The clock here is too coarse to compare these."
    if all(map(all, by_groups.values())):
        shares = [f"{t[0] / sum(t):.0%} ({_layer_name(g)})" for g, t in by_groups.items()]
        caption = f"On this CPU, unrolling's share of the call is {', then '.join(shares)}."
    key = draw.legend({"focus": "unrolling", "blue": "the product"})
    return Figure(draw.column(chart, key, gap=6), caption)


def calls(counts: Mapping[str, int]) -> Figure:
    """How many convolution calls each operator made."""
    return Figure(
        draw.bars(counts, "Calls of convolution_forward", unit=""),
        f"Library calls for the same convolution: {', then '.join(map(str, counts.values()))}.",
    )


def rebuilds(version: Any, order: str) -> Figure:
    """What an operator builds at each call, for inputs A and B that differ in batch size."""
    inputs = {"A": sample((4, 4, 8, 8)), "B": sample((3, 4, 8, 8))}
    if not isinstance(order, str) or not 0 < len(order) <= 7 or set(order) - set(inputs):
        raise ValueError(f"order must be 1 to 7 letters, each A or B, but got {order!r}.")
    drawing, _ = lifetimes(version(2, pad=1), inputs, order, sample((4, 2, 3, 3)), False)
    return Figure(drawing, "A is a batch of 4 images, and B is a batch of 3 of the same size.")


def shifted(version: Any) -> Figure:
    """The windows on a row of 9, for a fresh operator and for one that saw a row of 7 first."""
    w, x = 10 ** np.arange(5).reshape(1, 1, 1, 5), np.arange(1, 10).reshape(1, 1, 1, 9)
    fresh, used = (version(stride=3, pad="same") for _ in range(2))
    used(x[..., :7], w)
    right, pads = fresh(x, w).ravel(), []

    def panel(op: Any, title: str) -> draw.Drawing:
        y, pad = op(x, w).ravel(), op.conv_desc.pads[1]
        padded = np.pad(x.ravel(), pad).tolist()
        rows: list[list[Any]] = [[None] * (2 - pad) + padded]
        rows += [[None] * (2 - pad + 3 * i) + padded[3 * i : 3 * i + 5] for i in range(len(y))]
        pads.append(pad)
        windows = draw.grid(
            rows,
            rows=["input", *(f"window {i + 1}" for i in range(len(y)))],
            tone=lambda i, j: "blue" if rows[i][j] else "empty",
            cell=26,
        )
        outputs = draw.grid(
            [["output"], *([f"{value:05.0f}"] for value in y)],
            tone=lambda i, _: "plain" if not i else "good" if y[i - 1] == right[i - 1] else "bad",
            cell=26,
        )
        return draw.titled(title, draw.row(windows._replace(width=420), outputs))

    panels = [
        panel(fresh, "A fresh operator"),
        panel(used, "An operator that saw a row of 7 first"),
    ]
    return Figure(
        draw.column(*panels),
        f"The row of 9 gets a padding of {pads[0]} from the first operator, and of {pads[1]} from "
        "the second.",
    )


def stress(versions: Mapping[str, Any]) -> Shown:
    """How each version fares on the same 40 inputs of random shapes, with "same" padding."""
    rng, w = random.Random(2), sample((4, 2, 5, 5))
    inputs = [sample((rng.randint(1, 3), 4, *[rng.choice([7, 9, 10, 12])] * 2)) for _ in range(40)]
    rows = []
    for name, version in versions.items():
        op = version(2, stride=3, pad="same", miopen=MIOpen("gemm"))
        seen = Counter(outcome(op, x, w) for x in inputs)
        right, wrong = seen["right"], seen["wrong values"]
        rows.append((name, right, wrong, len(inputs) - right - wrong))
    return table(["Operator", "Right", "Wrong, with no error", "Error"], rows)


def against_pytorch(repaired: Any) -> Shown:
    """How many of PyTorch's recorded results each version reproduces."""
    kinds: dict[bool, list[Any]] = {False: [], True: []}
    for case in recorded()["cases"]:
        kinds[len(case["x"]) > 1 and case["settings"]["group"] > 1].append(case)

    def score(version: Any, cases: list[Any]) -> str:
        same = sum(version(**c["settings"])(c["x"], c["w"]).tolist() == c["y"] for c in cases)
        return f"{same} of {len(cases)}"

    versions = {
        "A call per image and group": ConvOpPerImage,
        "A call per group": ConvOpBefore,
        "A call per group, repaired": repaired,
        "The pull request": ConvOpAfter,
    }
    rows = [(name, *(score(v, cases) for cases in kinds.values())) for name, v in versions.items()]
    return table(["Our operator", "Matches when N = 1 or G = 1", "Matches otherwise"], rows)


def pytorch_calls() -> Shown:
    """The recorded count of inner convolution calls on PyTorch's two CPU paths."""
    rows = [(c["groups"], c["fallback"], c["onednn"]) for c in recorded()["library_calls"]]
    return table(["Groups", "Calls with oneDNN off", "Calls with oneDNN on"], rows)


__getattr__ = forward(__name__)
