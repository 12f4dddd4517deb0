"""Checks on the values that the model is given."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import wholes
from helpers.arrays import Array, numbers, require_room
from helpers.conv.geometry import Geometry, Padding, Shape, is_same, per_axis


def with_axes(name: str, value: ArrayLike, axes: str) -> Array:
    """`value` as an array with these axes, none of them empty."""
    array = numbers(name, value)
    if array.ndim != len(axes.split(",")) or not array.size:
        raise ValueError(f"{name} must have shape ({axes}), all above 0, but got {array.shape}.")
    return array


def on_device(name: str, value: ArrayLike, axes: str) -> Array:
    """`value` as Caffe2 holds a tensor: packed, and in float32."""
    array = with_axes(name, value, axes)
    require_room(name, array.shape, np.float32)
    return np.ascontiguousarray(array, np.float32)


def checked_pad(pad: Any) -> Padding:
    if isinstance(pad, str) and not is_same(pad):
        raise ValueError(f"pad must be a number, one number per axis or 'same', but got {pad!r}.")
    return pad if is_same(pad) else per_axis("pad", pad, 2, minimum=0)


def evenly_padded(found: Geometry, shape: Shape) -> Geometry:
    if any(before != after for before, after in found.pads):
        raise ValueError(
            f"pad='same' needs {found.pads} for x of shape {shape}, but MIOpen pads both "
            "sides alike. Use a size that needs an even number of zeros, or a number as pad."
        )
    return found


def checked_layout(shape: Shape, strides: Shape) -> tuple[Shape, Shape]:
    shape, strides = wholes("shape", shape, minimum=1), wholes("strides", strides, minimum=0)
    if len(strides) != len(shape):
        raise ValueError(f"strides must have one entry per axis of {shape}, but got {strides}.")
    return shape, strides


def check_buffer(array: Array) -> None:
    if not isinstance(array, np.ndarray) or not array.flags.c_contiguous:
        raise ValueError(
            "array must be a NumPy array in one unbroken block, but got a "
            f"{type(array).__name__} that is not. np.ascontiguousarray makes one."
        )
