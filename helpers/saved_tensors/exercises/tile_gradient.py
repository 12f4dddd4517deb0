"""Add up the gradients of the copies."""

from collections.abc import Iterator
from functools import wraps
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.kit import Call, Exercise, Mistakes
from helpers.saved_tensors import solutions


def cases() -> Iterator[Call]:
    yield Call(np.array([1, 2, 3, 10, 20, 30]), 3)
    rng = np.random.default_rng(5)
    for length, copies in [(2, 3), (1, 4), (4, 1), (3, 5)]:
        yield Call(rng.integers(-90, 90, length * copies) / 4, length)
    yield Call(rng.normal(size=77), 7)


mistakes = Mistakes()
WHOLE = "Your totals are whole numbers, and a gradient need not be. Add them up as floats."


@mistakes.known(WHOLE)
def rounds_first(dy: Array, length: int) -> Array:
    return dy.reshape(-1, length).astype(int).sum(axis=0)


@mistakes.known(WHOLE)
def rounds_as_it_adds(dy: Array, length: int) -> Array:
    total = np.zeros(length, int)
    for i, value in enumerate(dy):
        total[i % length] += value
    return total


@mistakes.known(
    "That is the first copy's share alone. Every copy affects the loss, so add them all."
)
def first_copy(dy: Array, length: int) -> Array:
    return dy[:length]


@mistakes.known(
    "That is the last copy's share alone. Every copy affects the loss, so add them all."
)
def last_copy(dy: Array, length: int) -> Array:
    return dy[-length:]


@mistakes.known(
    "That adds up neighbours, as if [a, b] had become [a, a, b, b]. It became [a, b, a, b]."
)
def adds_neighbours(dy: Array, length: int) -> Array:
    return dy.reshape(length, -1).sum(axis=1)


@mistakes.known(
    "That averages the copies. A nudge to x moves all of them at once, so their effects add."
)
def averages(dy: Array, length: int) -> Array:
    return dy.reshape(-1, length).mean(axis=0)


@mistakes.known("That gives one total for each copy. You need one for each value of x.")
def totals_each_copy(dy: Array, length: int) -> Array:
    return dy.reshape(-1, length).sum(axis=1)


@mistakes.known("That cuts `dy` into `length` pieces. Each piece should be `length` long.")
def swaps_the_sizes(dy: Array, length: int) -> Array:
    return dy.reshape(length, -1).sum(axis=0)


@mistakes.known("That is one total for all of `dy`. You need one for each value of x.")
def totals_everything(dy: Array, length: int) -> Array:
    return dy.sum()


@mistakes.known("That adds two copies, but there can be any number of them.")
def first_two_copies(dy: Array, length: int) -> Array:
    return dy[:length] + dy[length : 2 * length]


@mistakes.known("That suits exactly two copies. There can be one, or five.")
def two_halves(dy: Array, length: int) -> Array:
    return dy[:length] + dy[length:]


class TileGradient(Exercise):
    def use(self) -> Any:
        """A list, a tuple or an iterator passes too, but the next rule on a tape needs an array."""
        answer = super().use()
        if answer is self.reference:  # `check` knows the reference by its identity
            return answer

        @wraps(answer)
        def as_array(*args: Any, **kwargs: Any) -> Array:
            return np.array(list(answer(*args, **kwargs)))

        return as_array


tile_gradient = TileGradient(
    name="tile_gradient",
    title="The gradient of tile",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Cut `dy` into pieces as long as x. Each piece is the gradient for one copy.",
        "`dy.reshape(-1, length)` puts one piece in each row. Add up the rows.",
    ],
    why="A value that is used several times gets the sum of its gradients. Notice that you needed "
    "x's length, and none of its values.",
)
