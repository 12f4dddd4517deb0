"""Drawings that lesson 2's figures and explorers are made of."""

from collections.abc import Mapping

import numpy as np

from helpers.arrays import Array
from helpers.group_conv import ConvOpNative, outcome
from helpers.group_conv.inspection import DESCRIPTORS, rebuilt
from helpers.group_conv.ops import ConvOp
from helpers.kit import draw
from helpers.kit.draw.shapes import LINE, colour_of, line, rect, text

STATES = {"built": "blue", "kept": "plain", "stale": "bad", "right": "good"}


def wires(reads: Array, poked: int) -> draw.Drawing:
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
    return draw.titled("Who reads whom", body)


def lifetimes(
    op: ConvOp, inputs: Mapping[str, Array], order: str, w: Array, with_search: bool = True
) -> tuple[draw.Drawing, list[str]]:
    """A table of what each call built, kept or left stale, and the calls' outcomes."""
    names = [f"{name} descriptor" for name in DESCRIPTORS]
    names += ["workspace", "algorithm"] * with_search
    columns, results = [], []
    for letter in order:
        states, result = _watch(op, inputs[letter], w)
        columns.append([*states[: len(names)], "error" if ":" in result else result.split()[0]])
        results.append(result if ":" in result else f"{result}.")
    rows = list(zip(*columns))
    table = draw.grid(
        rows,
        rows=[*names, "result"],
        columns=[f"call {i}: {letter}" for i, letter in enumerate(order, 1)],
        tone=lambda i, j: STATES.get(rows[i][j], "bad"),
        min_width=84,
    )
    return table, results


def _watch(op: ConvOp, x: Array, w: Array) -> tuple[list[str], str]:
    """The state of each stored value after one call, judged against a fresh operator's."""
    old, workspace, searches = op.descriptors, op.workspace, op.miopen.calls["find_algorithm"]
    result = outcome(op, x, w)
    fresh = ConvOpNative(op.group, stride=op.stride, pad=op.pad)
    fresh.set_up(x, w)
    built = [name in rebuilt(old, op.descriptors) for name in DESCRIPTORS]
    built += [op.workspace is not workspace, op.miopen.calls["find_algorithm"] > searches]
    sound = [mine == right for mine, right in zip(op.descriptors, fresh.descriptors)]
    sound.append(getattr(op.workspace, "nbytes", 0) >= getattr(fresh.workspace, "nbytes", 0))
    sound.append(op.miopen.has_program(op.algorithm, fresh.descriptors))
    states = ["stale" if not ok else "built" if new else "kept" for ok, new in zip(sound, built)]
    return states, result
