"""Make a layer from settings or from arrays, and check them."""

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from helpers.algorithm_search.model.layer import ConvParameters
from helpers.arguments import one_of, whole
from helpers.arrays import Array, numbers, require_room
from helpers.conv.geometry import Padding, PerAxis, Shape, geometry, per_axis
from helpers.conv.operands import check_channels

FLOATS = ("float16", "float32", "float64")


def _float_name(dtype: Any) -> str:
    """The type's name, so that every spelling of it makes the same key."""
    types = (float, np.float16, np.float32, np.float64)
    if isinstance(dtype, np.dtype) or any(dtype is each for each in types):
        dtype = np.dtype(dtype).name
    return one_of("dtype", dtype, FLOATS)


def conv_layer(
    *,
    batch: int = 1,
    channels: int,
    size: Shape,
    filters: int,
    kernel: PerAxis,
    stride: PerAxis = 1,
    padding: Padding = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
    dtype: DTypeLike = "float32",
) -> ConvParameters:
    """Checked parameters for a layer. No array is made, so the layer may be of any size."""
    if not isinstance(size, tuple | list | np.ndarray) or not 1 <= len(size) <= 3:
        raise ValueError(f"size must list 1 to 3 lengths, such as (28, 28), but got {size!r}.")
    batch, channels = whole("batch", batch, 0), whole("channels", channels)
    filters, groups = whole("filters", filters), whole("groups", groups)
    if channels % groups or filters % groups:
        raise ValueError(
            f"groups must divide both channels={channels} and filters={filters}, but got {groups}."
        )
    size, kernel = per_axis("size", size, len(size)), per_axis("kernel", kernel, len(size))
    g = geometry(size, kernel, stride, padding, dilation)
    dtype = _float_name(dtype)
    return ConvParameters(
        batch, channels, size, filters, kernel, g.stride, g.dilation, g.pads, groups, dtype
    )


def check_layers(layers: object) -> None:
    """Refuse anything but {name: conv_layer(...)}."""
    if not isinstance(layers, Mapping) or not layers:
        raise ValueError(
            f"layers must be {{name: conv_layer(...)}}, with at least one, but got "
            f"{reprlib.repr(layers)}. For a PyTorch model, use layers_of(model, x)."
        )
    for name, layer in layers.items():
        if not isinstance(layer, ConvParameters):
            raise ValueError(
                f"layers[{name!r}] must come from conv_layer(), but got {reprlib.repr(layer)}."
            )


def describe(
    x: ArrayLike, w: ArrayLike, groups: int = 1, **settings: Any
) -> tuple[ConvParameters, Array, Array]:
    """The layer that these operands make, and the operands in its type (float64 for integers)."""
    x, w = numbers("x", x), numbers("w", w)
    check_channels(x.shape, w.shape, groups)
    common = np.result_type(x, w).name
    layer = conv_layer(
        batch=len(x),
        channels=x.shape[1],
        size=x.shape[2:],
        filters=len(w),
        kernel=w.shape[2:],
        groups=groups,
        dtype=common if common in FLOATS else "float64",
        **settings,
    )
    for what, shape in zip(["The input", "The weights", "The output"], layer.shapes):
        require_room(what, shape, layer.dtype)
    return layer, x.astype(layer.dtype, copy=False), w.astype(layer.dtype, copy=False)
