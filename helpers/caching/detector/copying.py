"""Copies that an object may edit freely, laid out in memory as the originals were."""

import copy
import inspect
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided


def copied(value: Any) -> Any:
    """A deep copy in which a sliced array is still sliced: a cache may have kept its strides."""
    if is_tensor(value):
        return _tensor_copy(value)
    if _is_plain_array(value):
        return _array_copy(value)
    if type(value) in (list, tuple):
        return type(value)(map(copied, value))
    if type(value) is dict:
        return {key: copied(item) for key, item in value.items()}
    if type(value) is object:  # a bare marker is known by its identity
        return value
    try:
        ready_made = {id(array): copied(array) for array in _arrays_in(value)}
        return copy.deepcopy(value, ready_made)
    except Exception:
        return value


def is_tensor(value: Any) -> bool:
    return hasattr(value, "detach") and hasattr(value, "requires_grad")


def _is_plain_array(value: Any) -> bool:
    return type(value) is np.ndarray and not value.dtype.hasobject


def _array_copy(array: np.ndarray) -> np.ndarray:
    packed = array.copy(order="K")
    if packed.strides == array.strides or not array.size:
        return packed
    # The gaps are copied too, so that wrong strides read the same wrong values on every run.
    reaches = [(size - 1) * stride for size, stride in zip(array.shape, array.strides)]
    corner = tuple(slice(-1, None) if reach < 0 else slice(1) for reach in reaches)
    lowest = array[corner].reshape(1).view(np.uint8)
    memory = as_strided(lowest, (sum(map(abs, reaches)) + array.itemsize,), (1,)).copy()
    start = -sum(reach for reach in reaches if reach < 0)
    return np.ndarray(array.shape, array.dtype, memory, start, array.strides)


def _tensor_copy(tensor: Any) -> Any:
    plain = tensor.detach()  # deepcopy refuses a tensor that has a gradient's history
    # A copy of a result needs a history too, or PyTorch would not let it be changed in place.
    plain.requires_grad_(not tensor.is_leaf)
    twin = plain.clone()
    has_strides = str(plain.layout) == "torch.strided" and not plain.is_nested
    if has_strides and plain.numel() and twin.stride() != plain.stride():
        span = 1 + sum((size - 1) * stride for size, stride in zip(plain.shape, plain.stride()))
        memory = plain.as_strided((span,), (1,)).clone()
        twin = memory.as_strided(plain.shape, plain.stride())
    return twin.requires_grad_(tensor.requires_grad)


def _arrays_in(value: Any, depth: int = 4) -> Iterator[Any]:
    """The arrays and tensors in a holder such as a dataclass or a named tuple."""
    if is_tensor(value) or _is_plain_array(value):
        yield value
    elif depth and not callable(value) and not inspect.ismodule(value):
        parts = (
            value if isinstance(value, Mapping | list | tuple) else getattr(value, "__dict__", {})
        )
        for part in parts.values() if isinstance(parts, Mapping) else parts:
            yield from _arrays_in(part, depth - 1)
