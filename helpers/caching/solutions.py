"""The reference answers for lesson 1."""

from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.caching import (
    CachingConv1D,
    Call,
    Conv1D,
    Conv1DAfter,
    Conv1DBefore,
    Edit,
    convolution,
    fresh,
    outcome,
)
from helpers.caching.model.histories import History
from helpers.caching.model.ops import Op


def freeze(layer: Conv1D) -> Op:
    return partial(
        convolution, strides=layer.strides, padding=layer.padding, dilation_rate=layer.dilation_rate
    )


sneaky = [Edit("padding", "same"), Call(8), Edit("dilation_rate", 2), Call(8)]


def agrees(layer: Conv1D, history: History) -> bool:
    for step in history:
        if isinstance(step, Edit):
            setattr(layer, step.setting, step.value)
        elif outcome(layer, step.length) != outcome(fresh(layer), step.length):
            return False
    return True


class KeyedConv1D(CachingConv1D):
    key: Any = None

    def call(self, x: Array) -> Array:
        key = (self.strides, self.padding, self.dilation_rate)
        if key != self.key:
            self.key, self.op = key, self.make_op()
        return self.op(x, self.kernel)


class WatchfulConv1D(CachingConv1D):
    op: Op | None = None

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in ("strides", "padding", "dilation_rate"):
            self.op = None

    def call(self, x: Array) -> Array:
        if self.op is None:
            self.op = self.make_op()
        return self.op(x, self.kernel)


class LiveConv1D(Conv1DBefore):
    def call(self, x: Array) -> Array:
        if self.padding == "causal":
            x = self.pad_causal(x)
        return convolution(x, self.kernel, self.strides, self.op_padding(), self.dilation_rate)


class BridgeConv1D(Conv1DAfter):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return convolution(x, kernel, self.strides, self.op_padding(), self.dilation_rate)

    def call(self, x: Array) -> Array:
        if self.padding == "causal":
            x = self.pad_causal(x)
        return self.convolution_op(x, self.kernel)

    def _convolution_op(self, x: Array, kernel: Array) -> Array:
        return self.convolution_op(x, kernel)


prompts = [8, 3]
