"""Argument checks for every model. An error names the argument, its value and what would work."""

import math
import reprlib
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
T = TypeVar("T")

MAX_BYTES = 2**30  # the largest single array that a model will make


def whole(name: str, value: Any, minimum: int = 1, maximum: int | None = None) -> int:
    """`value` as an int, if it is a whole number in range."""
    is_whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    if is_whole and minimum <= value and (maximum is None or value <= maximum):
        return int(value)
    wanted = f"of at least {minimum}" if maximum is None else f"from {minimum} to {maximum:,}"
    raise ValueError(f"{name} must be a whole number {wanted}, but got {reprlib.repr(value)}.")


def one_of(name: str, value: T, options: Collection[T]) -> T:
    """`value`, if it is among the options."""
    if not any(isinstance(value, type(option)) and value == option for option in options):
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{name} must be one of {listed}, but got {reprlib.repr(value)}.")
    return value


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
