"""A patch to review. It adds three ops, and one of them has a fault."""

import numpy as np

from helpers.saved_tensors import Engine, op
from helpers.saved_tensors.model.tensors import Tensor


class NewOps(Engine):
    @op
    def flatten(tf, x: Tensor) -> Tensor:
        y = tf.run_kernel(np.ravel, x)
        return tf.with_gradient(y, lambda dy: tf.reshape(dy, x.shape))

    @op
    def log_sigmoid(tf, x: Tensor) -> Tensor:
        y = tf.run_kernel(lambda v: -np.logaddexp(0, -v), x)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.sigmoid(tf.neg(x))))

    @op
    def softplus(tf, x: Tensor) -> Tensor:
        y = tf.run_kernel(lambda v: np.logaddexp(0, v), x)
        x = tf.save(x)
        return tf.with_gradient(y, lambda dy: tf.mul(dy, tf.sigmoid(x)))
