"""Convolution run the other way: its gradients, and the transposed convolution."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import whole
from helpers.arrays import Array, numbers, require_room
from helpers.conv.forward import columns, filter_rows
from helpers.conv.geometry import Geometry, Padding, PerAxis, geometry, transposed_geometry
from helpers.conv.operands import add_bias, check_channels, common_type


def conv_backward(
    dy: ArrayLike,
    x: ArrayLike,
    w: ArrayLike,
    *,
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
) -> tuple[Array, Array, Array]:
    """The gradients (dx, dw, db) of `conv(x, w, bias, ...)`, given the gradient of its output."""
    dy, x, w = numbers("dy", dy), numbers("x", x), numbers("w", w)
    groups = whole("groups", groups)
    check_channels(x.shape, w.shape, groups)
    g = geometry(x.shape[2:], w.shape[2:], stride, padding, dilation)
    shape = (len(x), len(w), *g.output)
    if dy.shape != shape:
        raise ValueError(
            f"dy must have the shape of the convolution's output, {shape}, but got {dy.shape}. "
            "Pass the stride, padding and dilation of the forward call."
        )
    dtype = common_type(dy, x, w, terms=max(w[:, 0].size, dy[:, 0].size))
    dy, w = dy.astype(dtype, copy=False), w.astype(dtype, copy=False)
    dx = backward_data(dy, w, g, groups)
    dw = backward_weights(dy, x, g, groups)
    return dx, dw, dy.sum(axis=(0, *range(2, dy.ndim)))


def conv_transpose(
    x: ArrayLike,
    w: ArrayLike,
    bias: ArrayLike | None = None,
    *,
    stride: PerAxis = 1,
    padding: Padding = 0,
    output_padding: PerAxis = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
) -> Array:
    """x (N, C, *size) spread out by w (C, M / groups, *kernel), giving (N, M, *output).

    This is the dx of the convolution with the same settings, so `padding` trims the result. A
    stride maps several sizes to one, and `output_padding` says how far above the smallest of
    them the result should be. With "same" the result is `size * stride` long, as in TensorFlow.
    """
    x, w = numbers("x", x), numbers("w", w)
    groups = whole("groups", groups)
    check_channels(x.shape, w.shape, groups, transposed=True)
    g = transposed_geometry(x.shape[2:], w.shape[2:], stride, padding, output_padding, dilation)
    dtype = common_type(x, w, terms=w[:, 0].size)
    y = backward_data(x.astype(dtype, copy=False), w.astype(dtype, copy=False), g, groups)
    return add_bias(y, bias)


def backward_data(dy: Array, w: Array, g: Geometry, groups: int) -> Array:
    """Each output hands its gradient, weighted, back to the window that it came from."""
    n, channels, positions = len(dy), w.shape[1] * groups, dy.shape[2:]
    shape = (n, channels, *g.kernel, *positions)
    require_room("The unrolled windows", shape, dy.dtype)
    require_room("The result, padding included,", (n, channels, *g.padded), dy.dtype)
    shares = (filter_rows(w, groups).mT @ _by_group(dy, groups)).reshape(shape)
    padded = np.zeros((n, channels, *g.padded), dy.dtype)
    # Windows overlap, so one += on a view of them all would lose terms. One tap's never do.
    for tap in np.ndindex(*g.kernel):
        under_tap: list[Any] = [
            slice(t * d, t * d + count * s, s)
            for t, d, count, s in zip(tap, g.dilation, positions, g.stride)
        ]
        padded[..., *under_tap] += shares[:, :, *tap]
    return np.ascontiguousarray(padded[g.interior])


def backward_weights(dy: Array, x: Array, g: Geometry, groups: int) -> Array:
    """Each weight collects the inputs that it met, weighted by their outputs' gradients."""
    dw = _end_to_end(_by_group(dy, groups)) @ _end_to_end(columns(x, g, groups, dy.dtype)).mT
    return dw.reshape(dy.shape[1], -1, *g.kernel)


def _by_group(y: Array, groups: int) -> Array:
    """(N, M, *output) as (N, groups, M / groups, positions)."""
    return y.reshape(len(y), groups, y.shape[1] // groups, math.prod(y.shape[2:]))


def _end_to_end(a: Array) -> Array:
    """(N, groups, rows, positions) as (groups, rows, N * positions), so a product sums over N."""
    n, groups, rows, positions = a.shape
    return a.transpose(1, 2, 0, 3).reshape(groups, rows, n * positions)
