"""The layers that models are built from. `seed` decides a layer's starting weights."""

import math

import numpy as np

from sprig import conv, ops
from sprig.module import Module
from sprig.tensor import Parameter, Tensor, needs_grad


def _random_weight(shape: tuple[int, ...], seed: int) -> Parameter:
    """Weights of a size that keeps a signal's strength about level from layer to layer."""
    spread = math.sqrt(2 / math.prod(shape[1:]))
    return Parameter(np.random.default_rng(seed).normal(0, spread, shape))


class Linear(Module):
    """Each output is a weighted sum of the inputs, plus a bias. It has one row of `weight`."""

    def __init__(self, inputs: int, outputs: int, seed: int = 0) -> None:
        self.weight = _random_weight((outputs, inputs), seed)
        self.bias = Parameter(np.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        return ops.linear(x, self.weight, self.bias)


class NormalizedLinear(Module):
    """Like `Linear`, with each row of weights scaled to length 1, so that no output dominates."""

    def __init__(self, inputs: int, outputs: int, seed: int = 0) -> None:
        self.weight = _random_weight((outputs, inputs), seed)
        self.bias = Parameter(np.zeros(outputs))
        self._cached_rows = Tensor([])
        self._cache_key: tuple[Tensor, int] | None = None

    def forward(self, x: Tensor) -> Tensor:
        return ops.linear(x, self._unit_rows(), self.bias)

    def _unit_rows(self) -> Tensor:
        if needs_grad(self.weight):
            return ops.normalize(self.weight)
        # For one input, normalizing costs more than the product does. So predictions share it.
        key = (self.weight, self.weight.version)
        if key != self._cache_key:
            self._cached_rows = ops.normalize(self.weight)
            self._cache_key = key
        return self._cached_rows


class Conv2d(Module):
    """A convolution with square filters, no padding and no bias."""

    def __init__(self, channels: int, filters: int, size: int, seed: int = 0) -> None:
        self.weight = _random_weight((filters, channels, size, size), seed)

    def forward(self, x: Tensor) -> Tensor:
        return conv.conv2d(x, self.weight)


class AvgPool2d(Module):
    def __init__(self, size: int) -> None:
        self.size = size

    def forward(self, x: Tensor) -> Tensor:
        return conv.avg_pool2d(x, self.size)


class ReLU(Module):
    def forward(self, x: Tensor) -> Tensor:
        return ops.relu(x)


class Flatten(Module):
    def forward(self, x: Tensor) -> Tensor:
        return ops.flatten(x)


class Sequential(Module):
    """Layers that run one after another. `layers` is a plain list, which you may edit."""

    def __init__(self, *layers: Module) -> None:
        self.layers = list(layers)

    def append(self, layer: Module) -> None:
        self.layers.append(layer)

    def children(self) -> dict[str, Module]:
        return {str(place): layer for place, layer in enumerate(self.layers)}

    def forward(self, x: Tensor) -> Tensor:
        for layer in self.layers:
            x = layer(x)
        return x
