"""The programs that figures and explorers run, and the life of their buffers as a timeline."""

import itertools

from helpers.kit import draw
from helpers.saved_tensors.measure import Lifetimes, Program

VECTOR, MATRIX = [1, 2, 3], [[1, 5, 3], [4, 2, 6]]


def tile_of(name: str) -> Program:
    return lambda tf, x: tf.sum(tf.tile(getattr(tf, name)(x), [2]))


PROGRAMS: dict[str, tuple[Program, list]] = {
    "tile(x)": (lambda tf, x: tf.sum(tf.tile(x, [2])), VECTOR),
    **{f"tile({name}(x))": (tile_of(name), VECTOR) for name in ("clone", "neg", "exp", "square")},
    "arg_max(matrix, axis=1)": (lambda tf, x: tf.arg_max(x, 1), MATRIX),
    "arg_max(matrix, axis=0)": (lambda tf, x: tf.arg_max(x, 0), MATRIX),
}
STEP_NAMES = {"forward": "forward\nscope closes", "grad": "grad\nreturns"}


def life(run: Lifetimes, title: str = "") -> draw.Drawing:
    """Each buffer's life as a lane, labelled with whoever holds it."""
    looks = {
        "caller": ("held by the caller", "blue"),
        "scope": ("in a scope", "blue"),
        "returned": ("returned", "good"),
        "saved": ("saved", "focus"),
        "dead": ("shape only", "empty") if run.result else ("needed!", "bad"),
    }
    blocks = []
    for lane, buffer in enumerate(run.names):
        first = 0
        for holder, group in itertools.groupby(held.get(buffer) for _, held in run.steps):
            count = len(list(group))
            if holder:
                label, tone = looks[holder]
                blocks.append(draw.Block(label, first, first + count - 1, lane, tone))
            first += count
    steps = [STEP_NAMES.get(name, name.replace(" of", "\nof")) for name, _ in run.steps]
    return draw.timeline(blocks, steps, title, lanes=list(run.names.values()), min_step=80)
