"""The reference answers for lesson 5."""

from collections.abc import Callable, Sequence

import numpy as np

from helpers.saved_tensors import DisposedError, Engine, op
from helpers.saved_tensors.all_but_tile import AllButTile
from helpers.saved_tensors.model.tensors import Tensor


def tile_gradient(dy: np.ndarray, length: int) -> np.ndarray:
    return dy.reshape(-1, length).sum(axis=0)


needs = {
    "add": "nothing",
    "sin": "input",
    "exp": "output",
    "relu": "output",
    "sum": "shape",
    "tile": "shape",
}


def save(tf: Engine, x: Tensor) -> Tensor:
    if tf.tape is None:
        return x
    saved = tf.keep(tf.clone(x))
    tf.tape.saved.append(saved)
    return saved


class Repaired(AllButTile):
    @op
    def tile(tf, x: Tensor, reps: Sequence[int]) -> Tensor:
        y = tf.tile_kernel(x, reps)
        saved = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros_like(saved), dy))


def survives(tf: Engine, f: Callable, x: Tensor) -> bool:
    try:
        tf.grad(lambda x: f(tf.neg(x)))(x)
    except DisposedError:
        return False
    return True


def lean_tile(tf: Engine, x: Tensor, reps: Sequence[int]) -> Tensor:
    y = tf.tile_kernel(x, reps)
    return tf.with_gradient(y, lambda dy: tf.add_slices(tf.zeros(x.shape), dy))


def step(tf: Engine, w: Tensor, gradient: Callable, rate: float) -> Tensor:
    new_w = tf.tidy(lambda: tf.sub(w, tf.mul(rate, gradient(w))))
    w.dispose()
    return new_w


def exposing_loss(tf: Engine, x: Tensor) -> Tensor:
    return tf.log_sigmoid(tf.neg(x))


def checkpoint(tf: Engine, f: Callable, x: Tensor) -> Tensor:
    y = tf.using(None, lambda: tf.tidy(lambda: f(x)))
    tf.record(y, x)
    saved = tf.save(x)
    return tf.with_gradient(y, lambda dy: tf.grad(f)(saved, dy))
