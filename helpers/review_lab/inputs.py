"""What may be passed to a patch. A difference on anything else would be no fault of the patch."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from helpers.arrays import Array

MOST = 100  # calls in an answer, items in a list, letters in a text


class Kind(NamedTuple):
    """A kind of argument: its description, a test for it, and how to hand it over."""

    description: str
    fits: Callable[[Any], bool]
    prepare: Callable[[Any], Any]


def is_short_list(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0 and 0 < len(value) <= MOST
    return isinstance(value, list | tuple | range) and bool(value) and not value[MOST:]


def whole(low: int, high: int) -> Kind:
    def fits(value: Any) -> bool:
        return isinstance(value, int | np.integer) and bool(low <= value <= high)

    return Kind(f"a whole number from {low} to {high}", fits, int)


def list_of(item: Kind) -> Kind:
    return Kind(
        f"a list of 1 to {MOST} items, each {item.description}",
        lambda value: is_short_list(value) and all(map(item.fits, value)),
        lambda value: [item.prepare(each) for each in value],
    )


def _text(description: str, pattern: str) -> Kind:
    def fits(value: Any) -> bool:
        return isinstance(value, str) and len(value) <= MOST and bool(re.fullmatch(pattern, value))

    return Kind(description, fits, str)


def _is_array(value: Any) -> bool:
    if not is_short_list(value):
        return False
    if isinstance(value, np.ndarray) and value.dtype.kind not in "iuf":
        return False
    items = [x.item() if isinstance(x, np.generic) else x for x in value]
    return all(isinstance(x, int | float) and abs(x) <= 1e6 for x in items)


def _with_room(value: Any) -> Array:
    """An array with its strides kept, placed so that a wrong step cannot leave its memory."""
    given = np.asarray(value)
    if given.strides[0] >= given.itemsize:
        return given
    reach = len(given) * max(-given.strides[0], given.itemsize)
    moved: Array = np.ndarray(given.shape, given.dtype, bytearray(2 * reach), reach, given.strides)
    moved[...] = given
    return moved


words = _text(f"one line of text, of up to {MOST} characters", r"[^\0-\x1f\ud800-\udfff]*")
lines_of_marks = _text(f"a string of up to {MOST} digits and line breaks", r"[0-9 \n]*")
array = Kind(
    f"a NumPy array with one axis and 1 to {MOST} numbers, all within a million of 0",
    _is_array,
    _with_room,
)
