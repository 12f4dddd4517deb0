"""The reference answers of lesson 2."""

from collections.abc import Sequence

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv
from helpers.conv.geometry import Shape
from helpers.group_conv import (
    ConvOpAfter,
    ConvOpBefore,
    ConvOpNative,
    TensorDescriptor,
    fold,
    malloc,
    unroll,
)

Picks = Sequence[int | range]


def sliced(x: Array, w: Array, groups: int) -> Array:
    pairs = zip(np.split(x, groups, axis=1), np.split(w, groups))
    return np.concatenate([conv(channels, filters) for channels, filters in pairs], axis=1)


def batched(x: Array, w: Array, groups: int) -> Array:
    windows = unroll(x, w.shape[2:])
    n, c, r, s, oh, ow = windows.shape
    rows = w.reshape(groups, len(w) // groups, c // groups * r * s)
    columns = windows.reshape(n, groups, c // groups * r * s, oh * ow)
    return (rows @ columns).reshape(n, len(w), oh, ow)


def cost(channels: int, filters: int, kernel: int, groups: int, size: int) -> tuple[int, int]:
    weights = filters * (channels // groups) * kernel * kernel
    return weights, weights * size * size


def read(memory: Array, pointer: int, shape: Shape, strides: Shape) -> Array:
    table = []
    for i in range(shape[0]):
        row_start = pointer + i * strides[0]
        table.append([memory[row_start + j * strides[1]] for j in range(shape[1])])
    return np.array(table)


def view(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
    new_shape, new_strides = [], []
    for pick, stride in zip(picks, strides):
        if isinstance(pick, range):
            offset += pick.start * stride
            new_shape.append(len(pick))
            new_strides.append(pick.step * stride)
        else:
            offset += pick * stride
    return offset, tuple(new_shape), tuple(new_strides)


class Repaired(ConvOpBefore):
    def describe_group(self, shape: tuple[int, ...]) -> TensorDescriptor:
        n, c, h, w = shape
        strides = (c * h * w, h * w, w, 1)
        return self.miopen.set_tensor_descriptor((n, c // self.group, h, w), strides)


class Checked(ConvOpNative):
    def set_up(self, x: Array, w: Array) -> None:
        input_changed = x.shape != self.input_dims
        weight_changed = w.shape != self.weight_dims
        self.input_dims, self.weight_dims = x.shape, w.shape
        if input_changed:
            self.describe_input(x)
        if weight_changed:
            self.describe_convolution(x, w)
            self.describe_weights(w)
        if input_changed or weight_changed:
            self.describe_output()
            self.search()


class SearchesAgain(ConvOpAfter):
    def search(self) -> None:
        self.workspace = malloc(self.miopen.get_workspace_size(self.descriptors))
        self.algorithm = self.miopen.find_algorithm(self.descriptors, self.workspace)


class PadsAgain(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        if x.shape != self.input_dims:
            self.describe_convolution(x, w)
        super().set_up(x, w)


clip = np.array([[1, 2], [8, 9]]).T


def gradients(dy: Array, x: Array, w: Array, groups: int) -> tuple[Array, Array, Array]:
    windows = unroll(x, w.shape[2:])
    n, c, r, s, oh, ow = windows.shape
    rows = w.reshape(groups, len(w) // groups, c // groups * r * s)
    columns = windows.reshape(n, groups, c // groups * r * s, oh * ow)
    d_product = dy.reshape(n, groups, len(w) // groups, oh * ow)
    dx = fold((rows.mT @ d_product).reshape(windows.shape))
    dw = (d_product @ columns.mT).sum(axis=0).reshape(w.shape)
    return dx, dw, dy.sum(axis=(0, 2, 3))


def to_pytorch(w: Array) -> Array:
    r, s, c, multiplier = w.shape
    return w.transpose(2, 3, 0, 1).reshape(c * multiplier, 1, r, s)
