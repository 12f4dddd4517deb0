"""What several exercises need."""

from collections.abc import Callable, Sequence
from typing import Any

from helpers.arrays import Array
from helpers.kit import Mistake
from helpers.saved_tensors import Engine, solutions
from helpers.saved_tensors.measure import Program
from helpers.saved_tensors.model.tensors import Tensor

VECTOR, MATRIX = [2, -3, 5], [[1, 5, 3, -2], [4, 2, 6, 0]]
BLOCK = [[[0.3, -1.7]], [[2.2, 0.9]], [[-0.4, 1.1]]]
WRONG_SHAPE = "Your gradient has the wrong shape. `dy` is shaped like y, but `dx` must be like x."


def differentiate(tf: Engine, program: Program, x: Tensor) -> Array:
    """A gradient's values, leaving no tensor of ours behind."""
    return tf.tidy(lambda: tf.grad(lambda x: program(tf, x))(x).numpy())


def left_behind(tf: Engine, x: Tensor) -> str:
    """The state of the caller's x, and of the engine's memory."""
    state = "disposed" if x.disposed else "kept for ever" if x.kept else "alive"
    return f"x is {state}; {counters(tf.memory())}"


def counters(memory: tuple[int, ...]) -> str:
    return "tensors={}, buffers={}, bytes={}".format(*memory)


def returns_the_original(tf: Engine, x: Tensor) -> Tensor:
    solutions.save(tf, x)
    return x


def passes_dy_on(tf: Engine, x: Tensor, reps: Sequence[int]) -> Tensor:
    return tf.with_gradient(tf.tile_kernel(x, reps), lambda dy: dy)


def remembers_only_the_last(tf: Any, x: Tensor, reps: Sequence[int]) -> Tensor:
    y = tf.tile_kernel(x, reps)
    tf.last_shape = x.shape
    return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros(tf.last_shape), dy))


def only_zeros(tf: Engine, x: Tensor, reps: Sequence[int]) -> Tensor:
    return tf.with_gradient(tf.tile_kernel(x, reps), lambda dy: tf.zeros(x.shape))


def swaps_the_arguments(tf: Engine, x: Tensor, reps: Sequence[int]) -> Tensor:
    y = tf.tile_kernel(x, reps)
    return tf.with_gradient(y, lambda dy: tf.add_slices(dy, tf.zeros(x.shape)))


def has_no_dy(tf: Engine, x: Tensor, reps: Sequence[int]) -> Tensor:
    raise NameError("name 'dy' is not defined", name="dy")


# Slips that suit both exercises in which the learner writes a `tile`.
TILE_SLIPS = [
    Mistake(passes_dy_on, WRONG_SHAPE),
    Mistake(
        remembers_only_the_last,
        "One `tile` works, but with two, the first gets the second's shape. Each call needs to "
        "remember its own.",
    ),
    Mistake(only_zeros, "Your gradient is all zeros. The slices of `dy` must be added to them."),
    Mistake(
        swaps_the_arguments,
        "`add_slices` got its arguments the wrong way round. The zeros come first, and then `dy`.",
    ),
    Mistake(
        has_no_dy,
        "Your code reads `dy` where that name has no value. It arrives in the backward pass, as "
        "the argument of the gradient function: `lambda dy: ...`.",
    ),
]


def tile_from(start: Callable[[Engine, Tensor], Callable[[], Tensor]]) -> Callable[..., Tensor]:
    """A tile that runs `start` in the forward pass, and its result in the backward pass."""

    def tile(tf: Engine, x: Tensor, reps: Sequence[int]) -> Tensor:
        y, zeros = tf.tile_kernel(x, reps), start(tf, x)
        return tf.with_gradient(y, lambda dy: tf.add_slices(zeros(), dy))

    return tile
