"""Convolution as a view of all the windows and a matrix product batched over the groups."""

import math
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from helpers.arguments import whole
from helpers.arrays import Array, numbers, require_room
from helpers.conv.geometry import Geometry, Padding, PerAxis, Shape, geometry
from helpers.conv.operands import add_bias, check_channels, common_type

CACHE_BYTES = 2**20


def conv(
    x: ArrayLike,
    w: ArrayLike,
    bias: ArrayLike | None = None,
    *,
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
) -> Array:
    """x (N, C, *size) convolved with w (M, C / groups, *kernel), giving (N, M, *output).

    As in every ML framework the kernel is not flipped. `padding` is a number, one per axis, a
    (before, after) pair per axis, "valid", or "same" by TensorFlow's rule.
    """
    x, w = numbers("x", x), numbers("w", w)
    groups = whole("groups", groups)
    check_channels(x.shape, w.shape, groups)
    g = geometry(x.shape[2:], w.shape[2:], stride, padding, dilation)
    dtype = common_type(x, w, terms=w[0].size)
    shape = (len(x), len(w), *g.output)
    require_room("The output", shape, dtype)
    n, _, depth, positions = columns_shape(x, g, groups, dtype)
    rows = filter_rows(w.astype(dtype, copy=False), groups)
    view = windows(pad(x, g, dtype), g).reshape(n, groups, *w.shape[1:], *g.output)
    y = np.empty((n, *rows.shape[:2], positions), dtype)
    # Unrolling copies each value once per tap. A few groups' worth at a time stays in the cache.
    step = max(1, CACHE_BYTES // max(view[:, 0].nbytes, 1))
    for first in range(0, groups, step):
        some = slice(first, first + step)
        unrolled = view[:, some].reshape(n, len(rows[some]), depth, positions)
        np.matmul(rows[some], unrolled, out=y[:, some])
    return add_bias(y.reshape(shape), bias)


def filter_rows(w: Array, groups: int) -> Array:
    """One row per filter: (groups, filters in a group, weights in a filter)."""
    return w.reshape(groups, len(w) // groups, -1)


def columns(x: Array, g: Geometry, groups: int, dtype: np.dtype) -> Array:
    """One column per window: (N, groups, values in a window, output positions)."""
    shape = columns_shape(x, g, groups, dtype)
    return windows(pad(x, g, dtype), g).reshape(shape)


def columns_shape(x: Array, g: Geometry, groups: int, dtype: np.dtype) -> Shape:
    """The shape of `columns`, if there is room for it."""
    n, channels = x.shape[:2]
    shape = (n, groups, channels // groups * math.prod(g.kernel), math.prod(g.output))
    require_room("The unrolled windows", shape, dtype)
    return shape


def pad(x: Array, g: Geometry, dtype: np.dtype) -> Array:
    """`x` in a frame of zeros."""
    shape = (*x.shape[:2], *g.padded)
    require_room("The padded input", shape, dtype)
    if shape == x.shape:
        return x.astype(dtype, copy=False)
    padded = np.zeros(shape, dtype)
    padded[g.interior] = x
    return padded


def windows(padded: Array, g: Geometry) -> Array:
    """Every window of a padded input, as a view of shape (N, C, *kernel, *output)."""
    # Sliding a block the size of the output, not of the kernel, puts the kernel's axes first.
    block = [(n - 1) * s + 1 for n, s in zip(g.output, g.stride)]
    axes: Any = tuple(range(2, padded.ndim))
    view: Any = sliding_window_view(padded, block, axes)
    taps = [slice(0, k, d) for k, d in zip(g.spans, g.dilation)]
    positions = [slice(None, None, s) for s in g.stride]
    return view[..., *taps, *positions]
