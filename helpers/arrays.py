"""The array type that every model uses, and checks on arrays."""

import math
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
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
