"""Build tile's zeros from a shape."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.kit import Exercise, Mistake, Scenario
from helpers.saved_tensors import Engine, solutions
from helpers.saved_tensors.exercises.shared import (
    BLOCK,
    MATRIX,
    VECTOR,
    WRONG_SHAPE,
    counters,
    differentiate,
    left_behind,
    passes_dy_on,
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
    yield Scenario(f"x = {VECTOR}\nmemory between the two passes of sum(tile(neg(x), [2]))", held)
    yield Scenario(f"x = {VECTOR}\nonce the gradient of tile(x, [3]) is disposed", afterwards)


def zeros_made_early(tf: Engine, x: Tensor) -> Callable[[], Tensor]:
    zeros = tf.zeros(x.shape)
    return lambda: zeros


MISTAKES = [
    Mistake(before.tile, "On node, `zeros_like(x)` needs x's buffer. Use only its shape."),
    Mistake(after.tile, "The gradient is right, but a buffer is still held between the passes."),
    Mistake(passes_dy_on, WRONG_SHAPE),
    Mistake(
        tile_from(zeros_made_early),
        "Your zeros are made in the forward pass, and die with the op's scope. Make them inside "
        "the gradient function.",
    ),
    Mistake(
        tile_from(lambda tf, x: lambda: tf.zeros([x.shape[0]])),
        "That suits a vector. The zeros need all of x's shape.",
    ),
    Mistake(
        tile_from(lambda tf, x: lambda: tf.zeros(x)),  # type: ignore[arg-type]
        "`tf.zeros` takes a shape, and you gave it the tensor.",
    ),
]


lean_tile = Exercise(
    name="lean_tile",
    title="Save nothing",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "A dead handle still knows its `.shape`.",
        "Take the old last line of `tile`, and put `tf.zeros(x.shape)` in place of `zeros_like`.",
    ],
    why="A shape is a few integers, and it needs no buffer on any backend.",
)
