"""Our own fix, never part of tfjs: build the zeros from a shape, and save nothing."""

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
    return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros(x.shape), dy))


def arg_reduce(tf: Engine, x: Tensor, axis: int, kernel: Callable[..., Array]) -> Tensor:
    """arg_max and arg_min, which differ only in their kernel."""
    x = tf.axis_last(x, axis)
    y = tf.run_kernel(lambda v: kernel(v, axis=-1), x, dtype="int32")
    return tf.with_gradient(y, lambda dy: tf.zeros(x.shape))


def greater_equal(tf: Engine, a: TensorLike, b: TensorLike) -> Tensor:
    a, b = tf.match(a, b)
    y = tf.run_kernel(np.greater_equal, a, b, dtype="bool")
    return tf.with_gradient(y, lambda dy: tf.zeros(a.shape), lambda dy: tf.zeros(b.shape))
