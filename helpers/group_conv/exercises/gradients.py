"""The way back through a grouped convolution."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv, conv_backward
from helpers.group_conv import solutions
from helpers.group_conv.exercises.shared import fractions, grouped_problems
from helpers.kit import Call, Exercise, Mistake, Mistakes


def cases() -> Iterator[Call]:
    for x, w, groups in grouped_problems():
        yield Call(fractions(conv(x, w, groups=groups).shape), x, w, groups)


def gradients_but(which: int, change: Callable[..., Array]) -> Callable[..., Any]:
    def gradients(dy: Array, x: Array, w: Array, groups: int) -> list[Array]:
        found = list(conv_backward(dy, x, w, groups=groups))
        found[which] = change(found[which], dy, x, w, groups)
        return found

    return gradients


def unfolded(dx: Array, dy: Array, x: Array, w: Array, groups: int) -> Array:
    rows = w.reshape(groups, -1, w[0].size)
    d_columns = rows.mT @ dy.reshape(len(x), *rows.shape[:2], -1)
    return d_columns.reshape(*x.shape[:2], *w.shape[2:], *dy.shape[2:])


mistakes = Mistakes()


def one_for_each_image(dw: Array, dy: Array, *_: Any) -> Array:
    return np.stack([dw] * len(dy)).reshape(dw.shape)


mistakes += [
    Mistake(
        gradients_but(1, one_for_each_image),
        "What is reshaped into `dw` is too large, by the number of images. Every image gives a "
        "share of its own, so add the shares up first.",
    ),
    Mistake(
        lambda dy, x, w, groups: [solutions.gradients(dy, x, w, groups)[i] for i in (1, 0, 2)],
        "The values are right, but the order is (dx, dw, db).",
    ),
    Mistake(
        gradients_but(1, lambda dw, dy, *_: dw / len(dy)),
        "`dw` is averaged over the images. Every image uses the same weights, so add them up.",
    ),
    Mistake(
        gradients_but(1, lambda _, dy, x, w, g: solutions.gradients(dy[:1], x[:1], w, g)[1]),
        "`dw` comes from the first image alone. Add up the shares of all the images.",
    ),
    Mistake(
        gradients_but(2, lambda _, dy, *__: dy[0].sum(axis=(1, 2))),
        "`db` comes from the first image alone. Add up the shares of all the images.",
    ),
    Mistake(
        gradients_but(2, lambda _, dy, *__: dy.mean(axis=(0, 2, 3))),
        "`db` is an average. The bias is added to every output of its channel, so add them up.",
    ),
    Mistake(
        gradients_but(2, lambda _, dy, *__: dy.sum(axis=(2, 3))),
        "`db` has a row for each image. One bias serves them all, so sum over axis 0 too.",
    ),
    Mistake(
        gradients_but(
            0, lambda _, dy, x, w, g: solutions.gradients(dy, x, np.flip(w, (2, 3)), g)[0]
        ),
        "`dx` is what flipped kernels would give. `fold` already sends each share back to "
        "where it came from.",
    ),
    Mistake(
        gradients_but(2, lambda db, *_: db.reshape(1, -1, 1, 1)),
        "The values of `db` are right, but it keeps the axes that were summed. Its shape is (M,).",
    ),
    Mistake(
        gradients_but(
            1, lambda dw, dy, x, w, g: dw.reshape(g, len(w) // g, -1).mT.reshape(w.shape)
        ),
        "Each group's matrix in `dw` is transposed. The order matters: `dy @ columns.mT`.",
    ),
    Mistake(
        gradients_but(0, unfolded),
        "`dx` is still the gradient of the windows. `fold` adds it up into the shape of `x`.",
    ),
]


gradients = Exercise(
    name="gradients",
    title="The gradients",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Reshape `w` into `rows`, `windows` into `columns`, and `dy` to the shape of their "
        "product, (N, G, M/G, OH * OW). None of them needs a transpose first.",
        "The gradient of the rows comes out once per image, so sum it over axis 0. The gradient "
        "of the columns is reshaped to `windows.shape`, and then goes to `fold`.",
    ],
    why="Forward, a value is used in many places. Backward, it collects from all of them: a "
    "pixel from its windows, and a weight from every position of every image.",
)
