"""The four ops as the pull request left them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from helpers.arrays import Array
from helpers.saved_tensors.model.tensors import Tensor, TensorLike

if TYPE_CHECKING:
    from helpers.saved_tensors.model.engine import Engine


def tile(tf: Engine, x: Tensor, reps: Sequence[int]) -> Tensor:
    y = tf.tile_kernel(x, reps)
    saved = tf.save(x)
    return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros_like(saved), dy))


def arg_reduce(tf: Engine, x: Tensor, axis: int, kernel: Callable[..., Array]) -> Tensor:
    """arg_max and arg_min, which differ only in their kernel."""
    x = tf.axis_last(x, axis)
    y = tf.run_kernel(lambda v: kernel(v, axis=-1), x, dtype="int32")
    saved = tf.save(x)
    return tf.with_gradient(y, lambda dy: tf.zeros_like(saved))


def greater_equal(tf: Engine, a: TensorLike, b: TensorLike) -> Tensor:
    a, b = tf.match(a, b)
    y = tf.run_kernel(np.greater_equal, a, b, dtype="bool")
    saved_a, saved_b = tf.save(a), tf.save(b)
    return tf.with_gradient(y, lambda dy: tf.zeros_like(saved_a), lambda dy: tf.zeros_like(saved_b))
