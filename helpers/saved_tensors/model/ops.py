"""An op runs a kernel, saves what its gradient needs, and puts that gradient on the tape."""

import numpy as np

from helpers.saved_tensors.model.scopes import op
from helpers.saved_tensors.model.tensors import TF, Tensor


@op
def neg(tf: TF, x: Tensor) -> Tensor:
    y = tf.run_kernel(np.negative, x)
    return tf.with_gradient(y, lambda dy: tf.neg(dy))


@op
def square(tf: TF, x: Tensor) -> Tensor:
    y = tf.run_kernel(np.square, x)
    saved = tf.save(x)
    return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.mul(saved, 2)))


@op
def exp(tf: TF, x: Tensor) -> Tensor:
    y = tf.run_kernel(np.exp, x)
    saved = tf.save(y)  # the output, which is its own slope
    return tf.with_gradient(y, lambda dy: tf.mul(dy, saved))


@op
def clone(tf: TF, x: Tensor) -> Tensor:
    """A new handle on the same buffer."""
    x = tf.to_tensor("x", x)
    y = tf.record(Tensor(tf, x.live_buffer(), x.shape, x.dtype), x)
    return tf.with_gradient(y, tf.clone)


# Whether these two need x alive is up to the backend. In tfjs 1.0 they had no gradient.


@op
def zeros_like(tf: TF, x: Tensor) -> Tensor:
    x = tf.to_tensor("x", x)
    return tf.record(tf.wrap(tf.backend.full_like(x, 0)), x)


@op
def ones_like(tf: TF, x: Tensor) -> Tensor:
    x = tf.to_tensor("x", x)
    return tf.record(tf.wrap(tf.backend.full_like(x, 1)), x)
