"""Read a table out of memory, as a library does."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.conv.geometry import Shape
from helpers.group_conv import solutions
from helpers.group_conv.exercises.shared import not_lazy
from helpers.kit import Call, Exercise, Mistake, Mistakes, Scenario


def cases() -> Iterator[Call | Scenario]:
    memory = np.arange(100, 124)  # with room to spare, so that a wrong address shows as a value
    yield Call(memory, 0, (2, 3), (3, 1))
    yield Call(memory, 0, (2, 3), (4, 1))
    yield Call(memory, 5, (2, 3), (4, 1))
    yield Call(memory, 1, (3, 2), (5, 2))
    yield Call(memory, 2, (4, 3), (1, 4))  # a transpose
    yield Call(memory, 3, (1, 2), (7, 3))
    yield Call(memory[:12], 7, (2, 1), (4, 1))  # it ends on the last value
    yield Call(np.sqrt(np.arange(20.0)), 3, (2, 2), (6, 6))
    yield Call(np.arange(40, dtype=np.float32) / 8, 1, (2, 3), (5, 2))  # as in our photographs
    yield Scenario("", lambda answer: not_lazy(answer(memory.copy(), 0, (2, 3), (4, 1))))


mistakes = Mistakes()
GUESSED = (
    "The step to the next row comes from the shape. That is right only if no gap lies between "
    "the rows. The true step is `strides[0]`."
)


def rule(address: Callable[..., int]) -> Callable[..., Any]:
    """A reader with another rule, from (pointer, row, column, shape, strides) to an address."""

    def read(memory: Array, pointer: int, shape: Shape, strides: Shape) -> Any:
        rows, columns = map(range, shape)
        return [[memory[address(pointer, i, j, shape, strides)] for j in columns] for i in rows]

    return read


@mistakes.known("Those are the right addresses. Now look up the value in `memory` at each one.")
def gives_addresses(memory: Array, pointer: int, shape: Shape, strides: Shape) -> Any:
    return solutions.read(np.arange(len(memory)), pointer, shape, strides)


@mistakes.known(
    "Each row runs on until the next one starts. But there may be a gap between them: a row has "
    "only `shape[1]` values."
)
def reads_to_the_next_row(memory: Array, pointer: int, shape: Shape, strides: Shape) -> Any:
    starts = [pointer + i * strides[0] for i in range(shape[0])]
    return [memory[start : start + strides[0] : strides[1]] for start in starts]


@mistakes.known(
    "Each row stops where the next one starts. But when the row stride is the smaller of the two, "
    "the rows interleave in memory. Take `shape[1]` values, however far they reach."
)
def stops_at_the_next_row(memory: Array, pointer: int, shape: Shape, strides: Shape) -> Any:
    return [row[: shape[1]] for row in reads_to_the_next_row(memory, pointer, shape, strides)]


mistakes += [
    Mistake(rule(lambda p, i, j, shape, strides: p + (i * shape[1] + j) * strides[1]), GUESSED),
    Mistake(rule(lambda p, i, j, shape, strides: p + i * shape[1] + j * strides[1]), GUESSED),
    Mistake(
        rule(lambda p, i, j, shape, strides: p + i * shape[1] + j),
        "That reads values that lie side by side, whatever the strides say. It is right only for "
        "a packed table. One row down is `strides[0]` addresses further on.",
    ),
    Mistake(
        rule(lambda p, i, j, shape, strides: i * strides[0] + j * strides[1]),
        "The reading always starts at address 0. It should start at the pointer.",
    ),
    Mistake(
        rule(lambda p, i, j, shape, strides: p + i * strides[0] + j),
        "Each row starts in the right place, but its values are taken side by side. One column "
        "along is `strides[1]` addresses further on, and that need not be 1.",
    ),
    Mistake(
        rule(lambda p, i, j, shape, strides: p + i * strides[1] + j * strides[0]),
        "The two strides are swapped. The first is the step to the next row, and the second is "
        "the step to the next column.",
    ),
    Mistake(
        lambda *arguments: np.ravel(solutions.read(*arguments)),
        "The values are right, but they come as one flat list. Make a list for each row.",
    ),
    Mistake(
        lambda *arguments: np.transpose(solutions.read(*arguments)),
        "The values are right, but each of your rows holds a column of the table.",
    ),
    Mistake(
        lambda *arguments: np.array(solutions.read(*arguments), int),
        "The fractions are cut off. Memory need not hold whole numbers.",
    ),
]

read = Exercise(
    name="read",
    title="Read like a library",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Start with one value. At what address is the value in row `i` and column `j`?",
        "It is `memory[pointer + i * strides[0] + j * strides[1]]`. Loop over `i` for the rows, "
        "and inside that over `j` for the columns.",
    ],
    why="Your function believes the strides that it is given. It has nothing to check them "
    "against, and neither has a library.",
)
