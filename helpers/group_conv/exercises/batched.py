"""A grouped convolution as one matrix product."""

import sys
from types import FrameType
from typing import Any

from helpers.arrays import Array
from helpers.conv import conv
from helpers.group_conv import solutions, unroll
from helpers.group_conv.exercises.shared import (
    conv_cases,
    dealt,
    groups_given_to_conv,
    irregular,
    is_right,
)
from helpers.group_conv.inspection import sample
from helpers.kit import Call, Exercise, Mistake, Mistakes, NotYet, Scenario


def lines_run(answer: Any, *arguments: Any) -> int:
    """How many lines of the learner's own code one call runs."""
    count, home = 0, getattr(answer, "__module__", None)

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal count
        count += event == "line"
        return trace if frame.f_globals.get("__name__") == home else None

    debugger = sys.gettrace()
    sys.settrace(trace)
    try:
        answer(*arguments)
    finally:
        sys.settrace(debugger)
    return count


def one_product(answer: Any) -> str:
    if groups_given_to_conv(answer):
        raise NotYet(
            "The values are right, but they come from `conv`. Multiply `windows` yourself."
        )
    larger = sample((3, 15, 7, 9)), sample((25, 3, 3, 4)), 5  # in every size
    if is_right(answer, *irregular()) and lines_run(answer, *larger) > lines_run(
        answer, *irregular()
    ):
        raise NotYet(
            "The values are right, but your code loops: it runs more lines for a larger layer. "
            "Give the images and the groups an axis each, and one `@` will do them all."
        )
    return "no loop and no conv"


def cases() -> list[Call | Scenario]:
    return [*conv_cases(), Scenario("", one_product)]


mistakes = Mistakes()
WRONG_COUNT = (
    "A reshape asks for the wrong number of values, unless there is only one group. A row or "
    "a column holds one group's C/G * R * S values, while the output has all M channels."
)


@mistakes.known("The product is right. Now reshape it to (N, M, OH, OW).")
def product(x: Array, w: Array, groups: int) -> Array:
    """The right product, of shape (N, G, M/G, OH * OW)."""
    return conv(x, w, groups=groups).reshape(len(x), groups, len(w) // groups, -1)


def shaped(y: Array, x: Array, w: Array) -> Array:
    return y.reshape(len(x), len(w), x.shape[2] - w.shape[2] + 1, -1)


@mistakes.known(
    "The groups are read as if they came before the images. `reshape` moves no values, and in "
    "memory the image comes first: (N, G, ...)."
)
def groups_first(x: Array, w: Array, groups: int) -> Array:
    columns = unroll(x, w.shape[2:]).reshape(groups, len(x), w[0].size, -1)
    return shaped(w.reshape(groups, 1, -1, w[0].size) @ columns, x, w)


@mistakes.known(
    "You cut the unrolled windows into (OH * OW, C/G * R * S). They lie the other way round "
    "in memory, and `reshape` does not transpose."
)
def reshape_for_transpose(x: Array, w: Array, groups: int) -> Array:
    columns = unroll(x, w.shape[2:]).reshape(len(x), groups, -1, w[0].size).mT
    return shaped(w.reshape(groups, -1, w[0].size) @ columns, x, w)


@mistakes.known(WRONG_COUNT)
def all_channels(x: Array, w: Array, groups: int) -> Array:
    windows = unroll(x, w.shape[2:])
    columns = windows.reshape(len(x), groups, groups * w[0].size, windows[0, 0, 0, 0].size)
    return shaped(w.reshape(groups, -1, w[0].size) @ columns, x, w)


@mistakes.known(WRONG_COUNT)
def one_groups_output(x: Array, w: Array, groups: int) -> Array:
    n, m, oh, ow = conv(x, w, groups=groups).shape
    return product(x, w, groups).reshape(n, m // groups, oh, ow)


mistakes += [
    Mistake(
        lambda x, w, groups: product(x, w, groups).reshape(
            unroll(x, w.shape[2:])[:, :, 0, 0].shape
        ),
        "The output has one channel for each filter. That is M, or `len(w)`, which need not be C.",
    ),
    Mistake(
        lambda x, w, groups: conv(x, w[dealt(len(w), groups)], groups=groups),
        "The filters are dealt out to the groups in turn. A group's filters are neighbours, so "
        "the group axis comes first: (G, M/G, ...).",
    ),
]


batched = Exercise(
    name="batched",
    title="One batched product",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "You need no transpose. In both arrays the values are already in the right order, so "
        "three calls of `reshape` and one `@` will do.",
        "Make `w` into (G, M/G, C/G * R * S) and `windows` into (N, G, C/G * R * S, OH * OW). "
        "Their product is (N, G, M/G, OH * OW), which is the output in another shape.",
    ],
    why="A group's channels are neighbours in memory, so a reshape splits C into (G, C/G) without "
    "moving anything. The loop over groups has become an axis.",
)
