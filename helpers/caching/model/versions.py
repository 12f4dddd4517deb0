"""Five versions of one layer. They differ only in what they store, and for how long."""

from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from helpers.arguments import one_of
from helpers.arrays import Array
from helpers.caching.model.layer import Conv1D
from helpers.caching.model.ops import Convolution, convolution


class Conv1DBefore(Conv1D):
    def __init__(self, kernel: ArrayLike, **settings: Any) -> None:
        super().__init__(kernel, **settings)
        self._is_causal = self.padding == "causal"

    def build(self, length: int) -> None:
        self._convolution_op = partial(
            convolution,
            strides=self.strides,
            padding=self.op_padding(),
            dilation_rate=self.dilation_rate,
        )

    def call(self, x: Array) -> Array:
        if self._is_causal:
            x = self.pad_causal(x)
        return self._convolution_op(x, self.kernel)


class Conv1DAfter(Conv1D):
    def call(self, x: Array) -> Array:
        if self.padding == "causal":
            x = self.pad_causal(x)
        return convolution(x, self.kernel, self.strides, self.op_padding(), self.dilation_rate)


class Conv1DKeras27(Conv1D):
    """Keras 2.7: a public method that reads the settings live, and one leftover flag."""

    def __init__(self, kernel: ArrayLike, **settings: Any) -> None:
        super().__init__(kernel, **settings)
        self._is_causal = self.padding == "causal"

    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return convolution(x, kernel, self.strides, self.op_padding(), self.dilation_rate)

    def call(self, x: Array) -> Array:
        if self._is_causal:
            x = self.pad_causal(x)
        return self.convolution_op(x, self.kernel)


class Conv1DTF20(Conv1D):
    """TensorFlow 2.0: one op, made for the first input's length."""

    def build(self, length: int) -> None:
        self._padding_op = self.op_padding()
        self._convolution_op = self._op_for(length)

    def _op_for(self, length: int) -> Convolution:
        return Convolution(length, self.strides, self._padding_op, self.dilation_rate)

    def call(self, x: Array) -> Array:
        if self.padding == "causal":
            x = self.pad_causal(x)
        return self._convolution_op(x, self.kernel)


class Conv1DTF22(Conv1DTF20):
    """TensorFlow 2.1 and 2.2: make a new op when the length has changed."""

    def build(self, length: int) -> None:
        super().build(length)
        self._build_length = length

    def call(self, x: Array) -> Array:
        if len(x) != self._build_length:
            self._convolution_op = self._op_for(len(x))
        return super().call(x)


VERSIONS: dict[str, type[Conv1D]] = {
    "2.0": Conv1DTF20,
    "2.2": Conv1DTF22,
    "before": Conv1DBefore,
    "after": Conv1DAfter,
    "2.7": Conv1DKeras27,
}


def conv1d(
    version: str,
    kernel: ArrayLike,
    *,
    strides: int = 1,
    padding: str = "valid",
    dilation_rate: int = 1,
) -> Conv1D:
    """A layer of one version. Call it on a 1-D array; assign to its three settings."""
    layer = VERSIONS[one_of("version", version, VERSIONS)]
    return layer(kernel, strides=strides, padding=padding, dilation_rate=dilation_rate)
