"""The array type that every model uses, checks on arrays, and the memory behind them."""

import math
import reprlib
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]

MAX_BYTES = 2**30  # the largest single array that a model will make


def numbers(name: str, value: ArrayLike) -> Array:
    """`value` as an array of real numbers."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            return array
    except ValueError:
        pass  # ragged rows get the same message
    raise ValueError(
        f"{name} must be a rectangular array of real numbers, but got {reprlib.repr(value)}."
    )


def require_room(what: str, shape: Sequence[int], dtype: DTypeLike) -> None:
    """Refuse an array that would exhaust a laptop, before it is made."""
    size = math.prod(map(int, shape)) * np.dtype(dtype).itemsize
    if size > MAX_BYTES:
        raise ValueError(
            f"{what} would have shape {tuple(map(int, shape))} and take {size:,} bytes, over "
            f"the limit of {MAX_BYTES / 2**30:g} GiB for one array. Use smaller sizes."
        )


def is_tensor(thing: Any) -> bool:
    return isinstance(thing, getattr(sys.modules.get("torch"), "Tensor", ()))


def buffer_behind(array: np.ndarray) -> tuple[int, int]:
    """The first address of the memory that a chain of views began with, and the end of it."""
    owner: Any = array
    while (base := getattr(owner, "base", None)) is not None:
        owner, array = base, base if isinstance(base, np.ndarray) else array
    if is_tensor(owner):
        storage = owner.untyped_storage()
        return storage.data_ptr(), storage.data_ptr() + storage.nbytes()
    try:
        return byte_bounds(array if owner is array else np.frombuffer(owner, np.uint8))
    except (TypeError, ValueError, BufferError):  # an owner that does not show its memory
        return byte_bounds(array)
