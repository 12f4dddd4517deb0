"""Build tile's zeros from a shape."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.kit import Exercise, Mistake, Mistakes, Scenario
from helpers.saved_tensors import Engine, solutions
from helpers.saved_tensors.exercises.shared import (
    BLOCK,
    MATRIX,
    TILE_SLIPS,
    VECTOR,
    counters,
    differentiate,
    left_behind,
    tile_from,
)
from helpers.saved_tensors.measure import between_passes
from helpers.saved_tensors.model import after, before
from helpers.saved_tensors.model.tensors import Tensor


def cases() -> Iterator[Scenario]:
    def gradient(values: list, reps: list[int], tile: Any) -> Array:
        tf = Engine("before", "node").patch(tile=tile)
        x = tf.tensor(values)
        return differentiate(tf, lambda tf, x: tf.sin(tf.tile(tf.neg(x), reps)), x)

    def of_two_tiles(tile: Any) -> Array:
        def program(tf: Engine, x: Tensor) -> Tensor:
            return tf.sin(tf.tile(tf.tile(tf.neg(x), [2]), [3]))

        tf = Engine("before", "node").patch(tile=tile)
        return differentiate(tf, program, tf.tensor(VECTOR))

    def held(tile: Any) -> str:
        tf = Engine("before", "node").patch(tile=tile)
        x = tf.tensor(VECTOR)
        return counters(between_passes(tf, lambda tf, x: tf.sum(tf.tile(tf.neg(x), [2])), x))

    def afterwards(tile: Any) -> str:
        tf = Engine("before", "node").patch(tile=tile)
        x = tf.tensor(VECTOR)
        differentiate(tf, lambda tf, x: tf.tile(x, [3]), x)
        return left_behind(tf, x)

    inputs: list[tuple[list, list[int]]] = [(VECTOR, [2]), (MATRIX, [3, 2]), (BLOCK, [2, 1, 3])]
    for values, reps in inputs:
        label = f"x = {values}, on node\ngradient of sin(tile(neg(x), {reps}))"
        yield Scenario(label, partial(gradient, values, reps))
    label = f"x = {VECTOR}, on node\ngradient of sin(tile(tile(neg(x), [2]), [3]))"
    yield Scenario(label, of_two_tiles)
    yield Scenario(f"x = {VECTOR}\nmemory between the two passes of sum(tile(neg(x), [2]))", held)
    yield Scenario(f"x = {VECTOR}\nonce the gradient of tile(x, [3]) is disposed", afterwards)


mistakes = Mistakes(TILE_SLIPS)
mistakes += [
    Mistake(before.tile, "Your gradient asks for x's buffer, which is gone. Use only x's shape."),
    Mistake(after.tile, "The gradient is right, but a buffer is still held between the passes."),
]


@mistakes.known(
    "Your zeros are made in the forward pass, and die with the op's scope. Make them inside the "
    "gradient function."
)
@tile_from
def zeros_made_early(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
    zeros = tf.zeros(x.shape)
    return lambda: zeros


@mistakes.known("That suits a vector. The zeros need all of x's shape.")
@tile_from
def first_axis_only(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
    return lambda: tf.zeros([x.shape[0]])


@mistakes.known("A tensor was given where a shape is needed. Its shape is `x.shape`.")
@tile_from
def tensor_for_a_shape(tf: Engine, x: Any) -> Callable[[], Tensor]:
    return lambda: tf.zeros(x)


lean_tile = Exercise(
    name="lean_tile",
    title="Save nothing",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "A dead handle still knows its `.shape`.",
        "Take the old last line of `tile`, and put `tf.zeros(x.shape)` in place of `zeros_like`.",
    ],
    why="A shape is a few integers, and it needs no buffer on any backend.",
)
