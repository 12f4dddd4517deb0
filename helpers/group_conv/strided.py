"""A real array or tensor as a pointer and a descriptor, and what follows from those."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from helpers.arrays import buffer_behind, is_tensor
from helpers.conv.geometry import Shape
from helpers.group_conv.model.memory import packed


class View(NamedTuple):
    """Every distance here is in bytes."""

    offset: int  # of the first element, from the start of the memory
    shape: Shape
    strides: Shape
    itemsize: int
    memory: int  # the size of the whole buffer, which other views may share
    value_at: Callable[[int], Any]
    source: str


def address(view: View, index: Shape) -> int:
    """Where one element lies."""
    return view.offset + sum(i * stride for i, stride in zip(index, view.strides))


def assumed_packed(view: View) -> View:
    """The view of a reader that is given the pointer and the shape, and guesses the strides."""
    return view._replace(strides=tuple(view.itemsize * step for step in packed(view.shape)))


def bounds(view: View) -> tuple[int, int]:
    """The lowest byte that the view touches, and the one after its highest."""
    reach = [(size - 1) * stride for size, stride in zip(view.shape, view.strides)]
    back, on = sum(r for r in reach if r < 0), sum(r for r in reach if r > 0)
    return view.offset + back, view.offset + on + view.itemsize


def touched(view: View, unit: int) -> int:
    """A bit for each `unit` bytes from the view's lowest on, which is set if they are touched."""
    bits = (1 << view.itemsize // unit) - 1
    for size, stride in zip(view.shape, view.strides):
        done = 1
        while done < size:  # doubling, so that an axis of a million takes twenty turns
            more = min(done, size - done)
            bits |= bits << more * abs(stride) // unit
            done += more
    return bits


def view_of(array: Any) -> View:
    """The view that a NumPy array or a CPU tensor has of its memory. Nothing is copied."""
    if isinstance(array, View):
        return array
    if is_tensor(array):
        return _from_pytorch(array)
    if not isinstance(array, np.ndarray):
        raise ValueError(
            f"array must be a NumPy array or a PyTorch tensor, but got a {type(array).__name__}, "
            "which has no strides. np.asarray makes an array of it."
        )
    return _from_numpy(array)


def _from_pytorch(tensor: Any) -> View:
    if tensor.is_meta:
        raise ValueError("The tensor must be on the CPU, but is on meta, where it has no memory.")
    if tensor.is_conj() or tensor.is_neg():
        raise ValueError(
            "PyTorch conjugates or negates this tensor as it reads it, so its memory holds other "
            "values. Pass the tensor from before .conj(), which has the same layout."
        )
    if tensor.device.type != "cpu":
        raise ValueError(
            f"The tensor must be on the CPU, but is on {tensor.device}. Moving a view can change "
            "its strides, so call .cpu() on the tensor that it was cut from, and cut it again."
        )
    if str(tensor.layout) != "torch.strided" or tensor.is_nested or tensor.is_quantized:
        raise ValueError("The tensor must be an ordinary one: not sparse, nested or quantised.")
    size, memory = tensor.element_size(), tensor.untyped_storage().nbytes()
    flat = tensor.detach().as_strided((memory // size,), (1,), 0)
    return View(
        offset=size * tensor.storage_offset(),
        shape=tuple(tensor.shape),
        strides=tuple(size * step for step in tensor.stride()),  # PyTorch counts elements
        itemsize=size,
        memory=memory,
        value_at=lambda at: flat[at // size].item(),
        source=f"A PyTorch tensor of {str(tensor.dtype).removeprefix('torch.')}",
    )


def _from_numpy(array: np.ndarray) -> View:
    if array.dtype.hasobject or not array.itemsize:
        raise ValueError(f"array must hold its values itself, but has dtype {array.dtype}.")
    low, high = buffer_behind(array)
    # NumPy's own way to say "the bytes at this address". `base` keeps them alive.
    interface = {"data": (low, True), "shape": (high - low,), "typestr": "|u1", "version": 3}
    raw = np.asarray(SimpleNamespace(__array_interface__=interface, base=array))
    view = View(
        offset=array.__array_interface__["data"][0] - low,
        shape=array.shape,
        strides=array.strides,
        itemsize=array.itemsize,
        memory=high - low,
        value_at=lambda at: raw[at : at + array.itemsize].view(array.dtype)[0],
        source=f"A NumPy array of {array.dtype if array.dtype.names is None else 'records'}",
    )
    if math.prod(view.shape) and not 0 <= bounds(view)[0] <= bounds(view)[1] <= view.memory:
        raise ValueError(
            f"The array reaches bytes {bounds(view)[0]:,} to {bounds(view)[1] - 1:,} of a buffer "
            f"that has {view.memory:,}. Check the shape and strides given to as_strided."
        )
    return view
