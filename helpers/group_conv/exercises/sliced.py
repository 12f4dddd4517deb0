"""A grouped convolution from dense ones."""

from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv
from helpers.group_conv import solutions
from helpers.group_conv.exercises.shared import conv_cases, dealt, groups_given_to_conv
from helpers.kit import Call, Exercise, Mistake, NotYet, Scenario


def cases() -> list[Call | Scenario]:
    def dense_calls_only(answer: Any) -> str:
        if max(groups_given_to_conv(answer), default=1) > 1:
            raise NotYet(
                "The values are right, but `conv` did the grouping. Call it without `groups`."
            )
        return "no shortcut"

    return [*conv_cases(), Scenario("", dense_calls_only)]


def parts(x: Array, w: Array, groups: int) -> list[Array]:
    return np.split(conv(x, w, groups=groups), groups, axis=1)


def slices_w_like_x(x: Array, w: Array, groups: int) -> Array:
    c = x.shape[1] // groups
    cuts = [slice(g * c, (g + 1) * c) for g in range(groups)]
    return np.concatenate([conv(x[:, cut], w[cut]) for cut in cuts], axis=1)


MISTAKES = [
    Mistake(
        lambda x, w, groups: np.concatenate(parts(x, w, groups)),
        "The groups' outputs are joined along axis 0, as if they were more images. They are "
        "more channels: join them along axis 1.",
    ),
    Mistake(
        lambda x, w, groups: sum(parts(x, w, groups)),
        "The groups' outputs are added up. Each group makes output channels of its own, so they "
        "go side by side.",
    ),
    Mistake(
        lambda x, w, groups: conv(np.tile(x[:, : w.shape[1]], (1, groups, 1, 1)), w, groups=groups),
        "Every group reads the first group's input channels. Group g starts at channel g * C/G.",
    ),
    Mistake(
        lambda x, w, groups: conv(x[:, dealt(x.shape[1], groups)], w, groups=groups),
        "The channels are dealt out in turn, like cards. A group is a run of neighbours: with 4 "
        "channels in 2 groups, group 0 has channels 0 and 1.",
    ),
    Mistake(
        lambda x, w, groups: conv(
            x[:, dealt(x.shape[1], groups)], w[dealt(len(w), groups)], groups=groups
        ),
        "A slice such as `g::groups` takes every G-th channel and filter. A group is a run of "
        "neighbours: with 4 channels in 2 groups, group 0 has channels 0 and 1.",
    ),
    Mistake(
        slices_w_like_x,
        "You cut `w` at the same places as `x`. A group has C/G channels but M/G filters, and "
        "the two need not be equal.",
    ),
    Mistake(
        lambda x, w, groups: solutions.sliced(x, w, groups).astype(int),
        "The fractions are cut off. Somewhere the values are turned into whole numbers.",
    ),
    Mistake(
        lambda x, w, groups: solutions.sliced(x, w, groups).astype(w.dtype),
        "With whole-number weights, the fractions are cut off. The output should not take its "
        "type from `w`.",
    ),
    Mistake(
        lambda x, w, groups: conv(x, w, groups=groups)[:, dealt(len(w), len(w) // groups)],
        "The output channels are right, but the groups take turns. Put all of group 0's first, "
        "then all of group 1's.",
    ),
]


sliced = Exercise(
    name="sliced",
    title="Groups by slicing",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "The channels of `x` are its axis 1. The filters of `w` are its axis 0. Cut each into "
        "`groups` equal parts, and convolve part with part.",
        "`np.split(a, groups, axis=...)` cuts, `zip` pairs the parts, and "
        "`np.concatenate(outputs, axis=1)` joins the results.",
    ],
    why="A grouped convolution is G small dense ones that never meet.",
)
