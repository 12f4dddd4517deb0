"""What may be passed to a patch. A difference on anything else would be no fault of the patch."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided

from helpers.arrays import Array, buffer_behind

LONGEST = 10_000  # items in a list, letters in a text
LARGEST = 1_000_000


class Kind(NamedTuple):
    """A kind of argument: its description, a test for it, and how to hand it over."""

    description: str
    fits: Callable[[Any], bool]
    prepare: Callable[[Any], Any]


def is_short_list(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0 and 0 < len(value) <= LONGEST
    return isinstance(value, list | tuple | range) and bool(value) and not value[LONGEST:]


def whole(low: int, high: int) -> Kind:
    def fits(value: Any) -> bool:
        return isinstance(value, int | np.integer) and bool(low <= value <= high)

    return Kind(f"a whole number from {low:,} to {high:,}", fits, int)


def number(low: int = -LARGEST) -> Kind:
    """A measurement, which need not be whole."""

    def fits(value: Any) -> bool:
        return isinstance(_plain(value), int | float) and low <= _plain(value) <= LARGEST

    return Kind(f"a number from {low:,} to {LARGEST:,}", fits, _plain)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def list_of(item: Kind) -> Kind:
    return Kind(
        f"a list of 1 to {LONGEST:,} items, each {item.description}",
        lambda value: is_short_list(value) and all(map(item.fits, value)),
        lambda value: [item.prepare(each) for each in value],
    )


def _text(description: str, pattern: str) -> Kind:
    def fits(value: Any) -> bool:
        is_short_text = isinstance(value, str) and len(value) <= LONGEST
        return is_short_text and bool(re.fullmatch(pattern, value))

    return Kind(description, fits, str)


def _is_array(value: Any) -> bool:
    if not is_short_list(value):
        return False
    if isinstance(value, np.ndarray) and value.dtype.kind not in "iuf":
        return False
    return all(map(number().fits, value))


def _with_room(value: Any) -> Array:
    """A copy with the same strides and neighbours, and zeros where its memory would have ended."""
    given = np.asarray(value)
    if given.strides[0] >= given.itemsize:
        return given
    reach = len(given) * max(-given.strides[0], given.itemsize)
    memory = bytearray(2 * reach)
    ahead = _ahead(given)
    np.ndarray(ahead.shape, ahead.dtype, memory, reach)[...] = ahead
    moved: Array = np.ndarray(given.shape, given.dtype, memory, reach, given.strides)
    moved[...] = given
    return moved


def _ahead(view: Array) -> Array:
    """What lies side by side from a view's first value on, for as long as that is safe to read."""
    room = (buffer_behind(view)[1] - byte_bounds(view[:1])[0]) // view.itemsize
    return as_strided(view, (min(len(view), room),), (view.itemsize,))


words = _text(
    f"one line of printable text, of up to {LONGEST:,} characters", r"[^\0-\x1f\ud800-\udfff]*"
)
lines_of_marks = _text(f"a string of up to {LONGEST:,} characters", r"[^\ud800-\udfff]*")
array = Kind(
    f"a NumPy array with one axis and 1 to {LONGEST:,} numbers, with no NaN and all within a "
    "million of 0",
    _is_array,
    _with_room,
)
