"""Other right answers to lesson 2's exercises, for the shared tests."""

import numpy as np

from helpers.conv import conv, conv_backward
from helpers.group_conv import (
    ConvOpAfter,
    ConvOpBefore,
    ConvOpNative,
    TensorDescriptor,
    malloc,
    unroll,
)


def with_slices(x, w, groups):
    c, m = x.shape[1] // groups, len(w) // groups
    parts = [conv(x[:, g * c : (g + 1) * c], w[g * m : (g + 1) * m]) for g in range(groups)]
    return np.hstack(parts)


def filter_by_filter(x, w, groups):
    starts = [m // (len(w) // groups) * w.shape[1] for m in range(len(w))]
    planes = [conv(x[:, c : c + w.shape[1]], f[None])[:, 0] for c, f in zip(starts, w)]
    return np.stack(planes, axis=1)


def with_einsum(x, w, groups):
    windows = unroll(x, w.shape[2:])
    windows = windows.reshape(len(x), groups, -1, *windows.shape[2:])
    y = np.einsum("gmcrs,ngcrshw->ngmhw", w.reshape(groups, -1, *w.shape[1:]), windows)
    return y.reshape(len(x), len(w), *y.shape[3:])


def windows_as_rows(x, w, groups):
    windows = unroll(x, w.shape[2:])
    y = windows.reshape(len(x), groups, w[0].size, -1).mT @ w.reshape(groups, -1, w[0].size).mT
    return y.mT.reshape(len(x), -1, *windows.shape[4:])


def cost_per_group(c, m, kernel, groups, size):
    weights = groups * (c / groups) * (m / groups) * kernel**2
    return [weights, weights * size**2]


def cost_by_shape(c, m, kernel, groups, size):
    return np.prod([m, c // groups, kernel, kernel]) * np.array([1, size * size])


class AsksNumPy(ConvOpBefore):
    def describe_group(self, shape):
        view = np.empty(shape, np.int8)[:, : shape[1] // self.group]
        return TensorDescriptor(view.shape, view.strides)


class BorrowsStrides(ConvOpBefore):
    def describe_group(self, shape):
        whole = self.miopen.set_4d_tensor_descriptor(shape)
        part = list(super().describe_group(shape).shape)
        return self.miopen.set_tensor_descriptor(part, whole.strides)


class ReturnsEarly(ConvOpNative):
    last = (None, None)

    def set_up(self, x, w):
        (old_x, old_w), self.last = self.last, (x.shape, w.shape)
        if (old_x, old_w) == self.last:
            return
        if old_w != w.shape:
            self.describe_weights(w)
            self.describe_convolution(x, w)
        if old_x != x.shape:
            self.describe_input(x)
        self.describe_output()
        self.search()


class ResetsBoth(ConvOpAfter):
    def search(self):
        self.best_algo_found, self.workspace = False, None
        super().search()


class OnlyGrows(ConvOpAfter):
    def search(self):
        size = self.miopen.get_workspace_size(self.descriptors)
        if self.workspace is None or self.workspace.nbytes < size:
            self.workspace = malloc(size)
        self.algorithm = self.miopen.find_algorithm(self.descriptors, self.workspace)


class ForgetsTheWeights(ConvOpAfter):
    def set_up(self, x, w):
        if x.shape != self.input_dims:
            self.weight_dims = None
        super().set_up(x, w)


class OneKey(ConvOpAfter):
    key = None

    def set_up(self, x, w):
        if self.key != (x.shape, w.shape):
            self.key = (x.shape, w.shape)
            ConvOpNative.set_up(self, x, w)


def gradients_by_group(dy, x, w, groups):
    parts = map(conv_backward, np.hsplit(dy, groups), np.hsplit(x, groups), np.split(w, groups))
    return [np.concatenate(each, axis) for each, axis in zip(zip(*parts), (1, 0, 0))]


def gradients_by_tap(dy, x, w, groups):
    dx, dw = np.zeros(x.shape), np.zeros(w.shape)
    for m, c, i, j in np.ndindex(w.shape):
        channel = m // (len(w) // groups) * w.shape[1] + c
        under = np.s_[:, channel, i : i + dy.shape[2], j : j + dy.shape[3]]
        dx[under] += w[m, c, i, j] * dy[:, m]
        dw[m, c, i, j] = np.sum(x[under] * dy[:, m])
    return dx, dw, np.einsum("nmhw->m", dy)


RIGHT = {
    "sliced": [with_slices, filter_by_filter],
    "batched": [with_einsum, windows_as_rows],
    "cost": [cost_per_group, cost_by_shape],
    "strides": [AsksNumPy, BorrowsStrides],
    "last_shape": [ReturnsEarly, ConvOpAfter],
    "search": [ResetsBoth, OnlyGrows],
    "pads": [ForgetsTheWeights, OneKey],
    "review": [np.asfortranarray([[0.1, -0.9], [0.2, 0.5], [0, 0]]), np.arange(12).reshape(3, 4).T],
    "gradients": [gradients_by_group, gradients_by_tap],
    "to_pytorch": [
        lambda w: np.moveaxis(w.reshape(*w.shape[:2], -1), -1, 0)[:, None],
        lambda w: [[w[:, :, c, k]] for c, k in np.ndindex(w.shape[2:])],
    ],
}

# Changed lines of a reference that leave it right, each with the reason.
SAME_MEANING = {
    "cost": {"weights = filters * (channels / groups) * kernel * kernel": "the division is exact"},
    "review": {
        f"clip = np.array({(np.array([[1, 2], [8, 9]]) + nudge).tolist()}).T": "one is still louder"
        for nudge in np.vstack([np.eye(4, dtype=int), -np.eye(4, dtype=int)]).reshape(8, 2, 2)
    },
}

# An exercise, a known mistake and a right answer, as typed into the browser.
TYPED = (
    "cost",
    "def cost(c, m, k, groups, size):\n    return m * c * k * k, m * c * k * k * size**2",
    "def cost(c, m, k, groups, size):\n    n = m * c * k * k // groups\n    return n, n * size**2",
)
