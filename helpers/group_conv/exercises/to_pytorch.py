"""Depthwise weights, from TensorFlow's layout to PyTorch's."""

from collections.abc import Iterator

import numpy as np

from helpers.group_conv import solutions
from helpers.group_conv.exercises.shared import fractions, not_lazy
from helpers.kit import Call, Exercise, Mistake, Scenario


def cases() -> Iterator[Call | Scenario]:
    for shape in [(1, 1, 2, 1), (1, 1, 2, 2), (1, 2, 3, 1), (2, 3, 4, 5)]:
        yield Call(np.arange(1, np.prod(shape) + 1).reshape(shape))
    yield Call(fractions((2, 3, 3, 3)).T)  # not packed, like the ported filters in the notebook
    yield Scenario("", lambda answer: not_lazy(answer(fractions((1, 1, 2, 1)))))


MISTAKES = [
    Mistake(
        lambda w: w.reshape(-1, 1, *w.shape[:2]),
        "The shape is right, but `reshape` moves no values. Transpose first.",
    ),
    Mistake(
        lambda w: w.transpose(3, 2, 0, 1).reshape(-1, 1, *w.shape[:2]),
        "That is the order for a dense layer, and it is right only with a multiplier of 1. One "
        "channel's filters must be neighbours, so the channel comes before the multiplier.",
    ),
    Mistake(
        lambda w: w.transpose(2, 3, 0, 1),
        "The values are in the right order. Now merge the first two axes: each filter reads one "
        "channel.",
    ),
    Mistake(
        lambda w: w.transpose(2, 3, 1, 0).reshape(-1, 1, *w.shape[:2]),
        "The filters are in the right order, but each kernel's rows and columns are swapped.",
    ),
    Mistake(
        lambda w: w.T.reshape(-1, 1, *w.shape[:2]),
        "All four axes are reversed, as `.T` does. That puts the multiplier before the channel, "
        "and a kernel's columns before its rows.",
    ),
    Mistake(
        lambda w: solutions.to_pytorch(w)[:, 0],
        "The values are right. Add an axis 1 of size 1, for the one channel that a filter reads.",
    ),
]


to_pytorch = Exercise(
    name="to_pytorch",
    title="From TensorFlow to PyTorch",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Transpose until the values are in the right order, and only then reshape.",
        "The order you want is (C, multiplier, R, S).",
    ],
    why="Filter c * multiplier + k is the k-th filter of channel c. The dense layer's order, "
    "(3, 2, 0, 1), agrees only at a multiplier of 1, which is where most tests stop.",
)
