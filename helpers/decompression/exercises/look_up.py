"""Replace each index by its entry in its own channel's table."""

from collections.abc import Iterator

import numpy as np

from helpers.arrays import Array
from helpers.decompression import solutions
from helpers.kit import Call, Exercise, Mistake, Mistakes


def cases() -> Iterator[Call]:
    tables = np.array([[-9, 4], [20, 70]], np.int8)
    yield Call(np.array([[0, 1, 1], [1, 0, 1]]), tables, 0)
    yield Call(np.array([[[[0, 1], [1, 1], [1, 0]]]]), tables, 3)
    random = np.random.RandomState(4)
    for shape, axis, entries in [
        ((3, 3), 0, 4),
        ((2, 3), 1, 2),
        ((3,), 0, 2),
        ((2, 3, 2), 2, 3),
        ((3, 2, 2, 3), 0, 4),
        ((1, 2, 3, 4), 3, 8),
        ((1, 3, 3, 3), 3, 2),
        ((2, 1, 2, 3), 3, 4),
        ((2, 5), 0, 128),
        ((1, 4), 0, 2),
        ((48, 8), 0, 8),  # more entries in all than an int8 can count
    ]:
        tables = random.randint(-128, 128, (shape[axis], entries)).astype(np.int8)
        yield Call(random.randint(entries, size=shape).astype(np.int64), tables, axis)


mistakes = Mistakes()


@mistakes.known(
    "This is the depthwise trap. You give each table one unbroken block of the weights. With "
    "the channels last they take turns: 0, 1, 0, 1 and so on."
)
def in_blocks(indices: Array, tables: Array, axis: int) -> Array:
    return solutions.look_up(indices.reshape(len(tables), -1), tables, 0).reshape(indices.shape)


@mistakes.known(
    "The values are right, but you left the channels in front. The result must have the shape "
    "of `indices`, so move that axis back."
)
def channels_in_front(indices: Array, tables: Array, axis: int) -> Array:
    return solutions.look_up(np.moveaxis(indices, axis, 0), tables, 0)


@mistakes.known(
    "The index picks the table and the channel picks the entry, so the two are swapped."
)
def entry_then_channel(indices: Array, tables: Array, axis: int) -> Array:
    return solutions.look_up(indices, tables.T, axis)


mistakes += [
    Mistake(
        lambda indices, tables, axis: indices,
        "Those are still the indices. Replace each by that entry of its channel's table.",
    ),
    Mistake(
        lambda indices, tables, axis: solutions.look_up(indices, tables, 0),
        "This is the depthwise trap. You always take the channel from axis 0, but a depthwise "
        "filter has its channels last. Use `channel_axis`.",
    ),
    Mistake(
        lambda indices, tables, axis: np.stack([row[indices[c]] for c, row in enumerate(tables)]),
        "This is the depthwise trap. You look for every channel along axis 0, but a depthwise "
        "filter has its channels last. Use `channel_axis`.",
    ),
    Mistake(
        lambda indices, tables, axis: solutions.look_up(indices, tables, -1),
        "You always take the channel from the last axis. Most filters have it first, so use "
        "`channel_axis`.",
    ),
    Mistake(
        lambda indices, tables, axis: tables[0][indices],
        "Every weight is looked up in table 0. Each channel has its own row of `tables`.",
    ),
    Mistake(
        lambda indices, tables, axis: channels_in_front(indices, tables, axis).reshape(
            indices.shape
        ),
        "Those are the right weights, but listed channel by channel. Each belongs in the place of "
        "its own index. `np.moveaxis` can put an axis back, and `reshape` cannot.",
    ),
    Mistake(
        lambda indices, tables, axis: tables[axis][indices],
        "You use table number `channel_axis` for every weight. That is not the channel: it says "
        "which number in `position` is the channel.",
    ),
    Mistake(
        lambda indices, tables, axis: tables[indices],
        "Each index picks a whole table. The channel should pick the table, and the index one "
        "entry of it.",
    ),
    Mistake(
        lambda indices, tables, axis: solutions.look_up(indices, tables, min(axis, 1)),
        "When the channels come last, you take them from axis 1. That is the last axis only in a "
        "2-D filter. Use `channel_axis` itself.",
    ),
]


look_up = Exercise(
    name="look_up",
    title="Look it up",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "`position` is a tuple with one number for each axis. One of those numbers is the channel.",
        "The channel picks the row of `tables`, and `indices[position]` picks the entry in it.",
    ],
    why="The indices stay in the filter's own order, so only a weight's position says which table "
    "is its own. Without the loop: `tables[np.indices(indices.shape)[channel_axis], indices]`.",
)
