"""The long list of ops. Each has the form of `neg`, `square` and `exp` in model/engine.py."""

# These methods only ever run as part of an Engine, so each calls its `tf` one.
# mypy: disable-error-code="misc"

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from helpers.aliases import forward
from helpers.arguments import one_of
from helpers.saved_tensors import shapes
from helpers.saved_tensors.model.scopes import op
from helpers.saved_tensors.model.tensors import DTYPES, Shape, Tensor, TensorLike

if TYPE_CHECKING:
    from helpers.saved_tensors.model.engine import Engine


class MoreOps:
    """The ops that Engine inherits, because the lesson does not need them to be read."""

    # Ops that save nothing. Some remember a shape, which costs no buffer.

    @op
    def floor(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.floor, x)
        return tf.with_gradient(y, lambda dy: tf.zeros_like(dy))

    @op
    def step(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(lambda v: np.heaviside(v, 0), x)
        return tf.with_gradient(y, lambda dy: tf.zeros_like(dy))

    @op
    def add(tf: Engine, a: TensorLike, b: TensorLike) -> Tensor:
        a, b = tf.match(a, b)
        y = tf.run_kernel(np.add, a, b, dtype=a.dtype)
        return tf.with_gradient(
            y, lambda dy: tf.sum_to(dy, a.shape), lambda dy: tf.sum_to(dy, b.shape)
        )

    @op
    def sub(tf: Engine, a: TensorLike, b: TensorLike) -> Tensor:
        a, b = tf.match(a, b)
        y = tf.run_kernel(np.subtract, a, b, dtype=a.dtype)
        return tf.with_gradient(
            y, lambda dy: tf.sum_to(dy, a.shape), lambda dy: tf.sum_to(tf.neg(dy), b.shape)
        )

    @op
    def sum(tf: Engine, x: Tensor, axis: shapes.Axes = None, keep_dims: bool = False) -> Tensor:
        x = tf.to_tensor("x", x)
        axes = shapes.axes(x.shape, axis)
        dtype = "int32" if x.dtype == "bool" else x.dtype
        y = tf.run_kernel(lambda v: v.sum(axes, keepdims=bool(keep_dims)), x, dtype=dtype)
        spread = [1 if i in axes else n for i, n in enumerate(x.shape)]
        return tf.with_gradient(y, lambda dy: tf.mul(tf.reshape(dy, spread), np.ones(x.shape)))

    @op
    def mean(tf: Engine, x: Tensor, axis: shapes.Axes = None, keep_dims: bool = False) -> Tensor:
        x = tf.to_tensor("x", x)
        axes = shapes.axes(x.shape, axis)
        y = tf.run_kernel(lambda v: v.mean(axes, keepdims=bool(keep_dims)), x)
        spread = [1 if i in axes else n for i, n in enumerate(x.shape)]
        share = math.prod(spread) / math.prod(x.shape)
        return tf.with_gradient(
            y, lambda dy: tf.mul(tf.reshape(dy, spread), np.full(x.shape, share))
        )

    @op
    def reshape(tf: Engine, x: Tensor, shape: Sequence[int]) -> Tensor:
        x = tf.to_tensor("x", x)
        shape = shapes.reshaped(x.shape, shape)
        y = tf.record(Tensor(tf, tf.backend.convert(x, x.dtype), shape, x.dtype), x)
        return tf.with_gradient(y, lambda dy: tf.reshape(dy, x.shape))

    @op
    def cast(tf: Engine, x: Tensor, dtype: str) -> Tensor:
        x = tf.to_tensor("x", x)
        one_of("dtype", dtype, DTYPES)
        y = tf.record(Tensor(tf, tf.backend.convert(x, dtype), x.shape, dtype), x)
        return tf.with_gradient(y, lambda dy: tf.clone(dy))

    @op
    def transpose(tf: Engine, x: Tensor, perm: Sequence[int] | None = None) -> Tensor:
        x = tf.to_tensor("x", x)
        order = shapes.permutation(x.shape, perm)
        if len(order) <= 1:
            return tf.clone(x)
        y = tf.run_kernel(lambda v: v.transpose(order), x, dtype=x.dtype)
        return tf.with_gradient(y, lambda dy: tf.transpose(dy, np.argsort(order).tolist()))

    # Ops that save their inputs.

    @op
    def log(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.log, x)
        saved = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.div(dy, saved))

    @op
    def sin(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.sin, x)
        saved = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.cos(saved)))

    @op
    def cos(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.cos, x)
        saved = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.neg(tf.sin(saved))))

    @op
    def relu(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(lambda v: np.maximum(v, 0), x)
        saved = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.step(saved)))

    @op
    def log_sigmoid(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(lambda v: -np.logaddexp(0, -v), x)
        saved = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.sigmoid(tf.neg(saved))))

    @op
    def mul(tf: Engine, a: TensorLike, b: TensorLike) -> Tensor:
        a, b = tf.match(a, b)
        y = tf.run_kernel(np.multiply, a, b, dtype=a.dtype)
        saved_a, saved_b = tf.save(a), tf.save(b)
        return tf.with_gradient(
            y,
            lambda dy: tf.sum_to(tf.mul(dy, saved_b), a.shape),
            lambda dy: tf.sum_to(tf.mul(dy, saved_a), b.shape),
        )

    @op
    def div(tf: Engine, a: TensorLike, b: TensorLike) -> Tensor:
        a, b = tf.match(a, b)
        y = tf.run_kernel(np.divide, a, b)
        top, bottom = tf.save(a), tf.save(b)
        return tf.with_gradient(
            y,
            lambda dy: tf.sum_to(tf.div(dy, bottom), a.shape),
            lambda dy: tf.sum_to(tf.div(tf.mul(tf.neg(dy), top), tf.square(bottom)), b.shape),
        )

    @op
    def mat_mul(
        tf: Engine,
        a: TensorLike,
        b: TensorLike,
        transpose_a: bool = False,
        transpose_b: bool = False,
    ) -> Tensor:
        a, b = tf.to_tensor("a", a), tf.to_tensor("b", b)
        if transpose_a:
            a = tf.transpose(a)
        if transpose_b:
            b = tf.transpose(b)
        shapes.product(a.shape, b.shape)
        y = tf.run_kernel(np.matmul, a, b)
        saved_a, saved_b = tf.save(a), tf.save(b)
        return tf.with_gradient(
            y,
            lambda dy: tf.mat_mul(dy, tf.transpose(saved_b)),
            lambda dy: tf.mat_mul(tf.transpose(saved_a), dy),
        )

    # Ops that save their output.

    @op
    def tanh(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.tanh, x)
        saved = tf.save(y)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.sub(1, tf.square(saved))))

    @op
    def sigmoid(tf: Engine, x: Tensor) -> Tensor:
        y = tf.run_kernel(lambda v: 1 / (1 + np.exp(-v)), x)
        saved = tf.save(y)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.mul(saved, tf.sub(1, saved))))

    # Ops that had no gradient in tfjs 1.0.

    @op
    def ones_like(tf: Engine, x: Tensor) -> Tensor:
        x = tf.to_tensor("x", x)
        return tf.record(tf.wrap(tf.backend.full_like(x, 1)), x)

    @op
    def less(tf: Engine, a: TensorLike, b: TensorLike) -> Tensor:
        return tf.run_kernel(np.less, *tf.match(a, b), dtype="bool")

    @op
    def zeros(tf: Engine, shape: Sequence[int]) -> Tensor:
        return tf.tensor(np.zeros(shapes.sizes(shape)))

    # Pieces that several ops share.

    def match(tf: Engine, a: TensorLike, b: TensorLike) -> tuple[Tensor, Tensor]:
        """The operands of an elementwise op, as tensors of one dtype."""
        a, b = tf.to_tensor("a", a), tf.to_tensor("b", b)
        shapes.broadcast(a.shape, b.shape)
        if a.dtype == b.dtype:
            return a, b
        dtype = max(a.dtype, b.dtype, key=DTYPES.index)
        return tf.cast(a, dtype), tf.cast(b, dtype)

    def sum_to(tf: Engine, dy: Tensor, shape: Shape) -> Tensor:
        """dy, summed over the axes along which an input of this shape was broadcast."""
        if dy.shape == shape:
            return tf.clone(dy)
        padded = (1,) * (len(dy.shape) - len(shape)) + shape
        axes = [i for i, n in enumerate(padded) if n != dy.shape[i]]
        return tf.reshape(tf.sum(dy, axes), shape)

    def axis_last(tf: Engine, x: Tensor, axis: int) -> Tensor:
        """x itself if this axis is already its last, and otherwise a transposed copy."""
        axis = shapes.one_axis(x.shape, axis)
        others = [i for i in range(len(x.shape)) if i != axis]
        if axis == len(others):
            return x
        return tf.transpose(x.live_handle(), [*others, axis])

    # What the four ops of the pull request are built from.

    @op
    def arg_max(tf: Engine, x: Tensor, axis: int = 0) -> Tensor:
        return tf.arg_reduce(tf.to_tensor("x", x), axis, np.argmax)

    @op
    def arg_min(tf: Engine, x: Tensor, axis: int = 0) -> Tensor:
        return tf.arg_reduce(tf.to_tensor("x", x), axis, np.argmin)

    def tile_kernel(tf: Engine, x: Tensor, reps: Sequence[int]) -> Tensor:
        """tile's forward rule alone."""
        x = tf.to_tensor("x", x)
        counts = shapes.repeats(x.shape, reps)
        return tf.run_kernel(lambda v: np.tile(v, counts), x, dtype=x.dtype)

    @op
    def add_slices(tf: Engine, a: TensorLike, b: TensorLike) -> Tensor:
        """a plus every slice of b that has a's shape. In tfjs this is a loop of slice and add."""
        a, b = tf.to_tensor("a", a), tf.to_tensor("b", b)
        reps = shapes.copies(a.shape, b.shape)
        split = [n for pair in zip(reps, a.shape) for n in pair]
        across = tuple(range(0, len(split), 2))
        y = tf.run_kernel(lambda start, v: start + v.reshape(split).sum(across), a, b)
        return tf.with_gradient(y, lambda dy: tf.clone(dy), lambda dy: tf.tile(dy, reps))


__getattr__ = forward(__name__)  # names that earlier releases had here
