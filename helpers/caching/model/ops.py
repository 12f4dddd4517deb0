"""TensorFlow's side: the convolution op that a Keras layer calls."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array, require_room
from helpers.caching.checks import check_settings, vector
from helpers.conv import conv
from helpers.conv.geometry import geometry

Op = Callable[[Array, Array], Array]  # op(x, kernel)


class InvalidArgumentError(ValueError):
    """TensorFlow's error for an op that is handed a shape it cannot use."""


def convolution(
    x: ArrayLike,
    kernel: ArrayLike,
    strides: int = 1,
    padding: str = "valid",
    dilation_rate: int = 1,
) -> Array:
    """`tf.nn.convolution` on one channel. It knows "valid" and "same" padding, not "causal"."""
    check_settings(strides, padding, dilation_rate)
    x, kernel = vector("x", x), vector("kernel", kernel)
    y = conv(
        x[None, None], kernel[None, None], stride=strides, padding=padding, dilation=dilation_rate
    )
    return y[0, 0]


class Convolution:
    """The op of TensorFlow 2.0 to 2.2, which is made for one input length.

    It dilates by dealing the input into `dilation_rate` strands of equal length. The `extra`
    zeros that make the deal come out even are counted here, once.
    """

    def __init__(self, length: int, strides: int, padding: str, dilation_rate: int) -> None:
        check_settings(strides, padding, dilation_rate)
        self.length, self.strides, self.padding = length, strides, padding
        self.dilation_rate = dilation_rate
        self.extra = -length % dilation_rate

    def __call__(self, x: Array, kernel: Array) -> Array:
        rate = self.dilation_rate
        if rate == 1:
            return convolution(x, kernel, self.strides, self.padding)
        ((before, after),) = geometry(x.shape, kernel.shape, 1, self.padding, rate).pads
        strands = space_to_batch(pad(x, before, after + self.extra), rate)
        y = conv(strands[:, None], kernel[None, None])[:, 0].T.ravel()  # convolve each, then merge
        return y[: len(y) - self.extra]


def space_to_batch(x: Array, block: int) -> Array:
    """`x` dealt out like cards into `block` strands."""
    if len(x) % block:
        raise InvalidArgumentError(
            f"SpaceToBatchND cannot deal {len(x)} values into {block} equal strands."
        )
    return x.reshape(-1, block).T


def pad(x: Array, before: int, after: int = 0) -> Array:
    require_room("The padded input", [before + len(x) + after], x.dtype)
    return np.concatenate([np.zeros(before, x.dtype), x, np.zeros(after, x.dtype)])
