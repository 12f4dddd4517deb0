"""A grouped convolution from dense ones."""

from contextlib import suppress
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv
from helpers.group_conv import solutions
from helpers.group_conv.exercises.shared import (
    conv_cases,
    dealt,
    groups_given_to_conv,
    watching_conv,
)
from helpers.group_conv.inspection import sample
from helpers.kit import Call, Exercise, Mistake, Mistakes, NotYet, Scenario

# No two sizes are equal, and a cut along the wrong axis of x still comes out even.
X, W, GROUPS = (9, 6, 4, 5), (12, 2, 1, 1), 3


def pieces_fit(answer: Any) -> str:
    """Say what `conv` was given, since its own error can only guess how that came about."""
    with watching_conv() as spy, suppress(Exception):  # the smaller cases report other errors
        answer(sample(X), sample(W), GROUPS)
    x, w, groups = spy.call_args.args[:3] if spy.called else (X, W, GROUPS)
    if len(x) == len(w) == 4 and groups == 1 and x[1] != w[1]:
        advice = f"One group has {X[1] // GROUPS} channels, in `x` and in each filter."
        if x[0] != X[0] and x[1] == X[1]:
            advice = "`x` has been cut along axis 0, which holds the images. Cut along axis 1."
        raise NotYet(
            f"`conv` raised a `ValueError`. It was given an input of shape {x}, with {x[1]} "
            f"channels, and filters of shape {w}, which read {w[1]}. {advice}"
        )
    return "the pieces fit"


def cases() -> list[Call | Scenario]:
    def dense_calls_only(answer: Any) -> str:
        if max(groups_given_to_conv(answer), default=1) > 1:
            raise NotYet(
                "The values are right, but `conv` did the grouping. Call it without `groups`."
            )
        return "no shortcut"

    label = f"x of shape {X}, w of shape {W}, groups = {GROUPS}"
    return [Scenario(label, pieces_fit), *conv_cases(), Scenario("", dense_calls_only)]


def parts(x: Array, w: Array, groups: int) -> list[Array]:
    return np.split(conv(x, w, groups=groups), groups, axis=1)


mistakes = Mistakes()


@mistakes.known(
    "`w` is cut at the same places as `x`. A group has C/G channels but M/G filters, and "
    "the two need not be equal."
)
def slices_w_like_x(x: Array, w: Array, groups: int) -> Array:
    c = x.shape[1] // groups
    cuts = [slice(g * c, (g + 1) * c) for g in range(groups)]
    return np.concatenate([conv(x[:, cut], w[cut]) for cut in cuts], axis=1)


@mistakes.known(
    "Every group's channels meet all of the filters, so there are too many outputs. Cut `w` too: "
    "each group has M/G filters of its own."
)
def leaves_w_whole(x: Array, w: Array, groups: int) -> Array:
    return np.concatenate([conv(part, w) for part in np.split(x, groups, axis=1)], axis=1)


mistakes += [
    Mistake(
        lambda x, w, groups: np.stack(parts(x, w, groups)),
        "Each group's output is right, but they stand apart, in a list or along a new axis 0. "
        "`np.stack` adds an axis. `np.concatenate(outputs, axis=1)` joins them along the channels.",
    ),
    Mistake(
        lambda x, w, groups: np.stack(parts(x, w, groups), axis=1),
        "The values are right, but the groups have an axis of their own, which makes five. "
        "`np.stack` adds an axis. `np.concatenate` joins along one that is already there.",
    ),
    Mistake(
        lambda x, w, groups: parts(x, w, groups)[0],
        "That is the first group's output alone. Collect the outputs of all groups, and join them.",
    ),
    Mistake(
        lambda x, w, groups: parts(x, w, groups)[-1],
        "That is the last group's output alone. Keep each group's output, and join them all.",
    ),
    Mistake(
        lambda x, w, groups: solutions.sliced(x, w, groups).astype(x.dtype),
        "With a whole-number input, the fractions are cut off. The output should not take its "
        "type from `x`.",
    ),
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
        "Each group gets every G-th channel, and every G-th filter. A group is a run of "
        "neighbours: with 4 channels in 2 groups, group 0 has channels 0 and 1.",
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
    mistakes=mistakes,
    hints=[
        "The channels of `x` are its axis 1. The filters of `w` are its axis 0. Cut each into "
        "`groups` equal parts, and convolve part with part.",
        "`np.split(a, groups, axis=...)` cuts, `zip` pairs the parts, and "
        "`np.concatenate(outputs, axis=1)` joins the results.",
    ],
    why="A grouped convolution is G small ordinary ones that never meet.",
)
