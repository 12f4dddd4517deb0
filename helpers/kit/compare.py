"""How a result differs from the expected one: its kind first, then its shape, then its values."""

from collections.abc import Mapping, Set, Sized
from typing import Any

import numpy as np

NUMERIC = (np.ndarray, np.number, np.bool_, int, float)
NO_RETURN = " Is a `return` missing?"
MAX_RANGE = 1_000_000  # a longer range is never written out


def difference(expected: Any, actual: Any, tolerance: float = 0) -> str:
    """One sentence on the first difference, or "" if there is none."""
    if actual is None and expected is not None:
        return f"Your code gave `None` where {kind(expected)} was expected.{NO_RETURN}"
    if isinstance(actual, range) and actual[MAX_RANGE:] and not isinstance(expected, range):
        return f"Your code gave a range of more than {MAX_RANGE:,} numbers, which is far too many."
    if isinstance(expected, np.ndarray) and as_numbers(expected) is None:
        plain = actual.tolist() if isinstance(actual, np.ndarray) else actual
        return difference(expected.tolist(), plain, tolerance)
    if isinstance(expected, int) and isinstance(actual, int):  # these may be wider than 64 bits
        return "" if expected == actual else "The result differs."
    if isinstance(expected, NUMERIC):
        return _between_numbers(expected, actual, tolerance)
    if isinstance(expected, list | tuple):
        if not isinstance(actual, list | tuple | range) and not _is_rows(actual):
            return _wrong_kind(expected, actual)
        if len(actual) != len(expected):
            return f"The length is {len(actual)}, but should be {len(expected)}."
        for i, (want, got) in enumerate(zip(expected, actual), 1):
            if found := _inside(want, got, tolerance):
                several = isinstance(expected, tuple) and isinstance(want, np.ndarray)
                return f"Look at item {i} of {len(expected)}. {found}" if several else found
        return ""
    if isinstance(expected, Mapping):
        if not isinstance(actual, Mapping):
            return _wrong_kind(expected, actual)
        if set(actual) != set(expected):
            return f"The keys are {list(actual)}, but should be {list(expected)}."
        return next(
            filter(None, (_inside(expected[k], actual[k], tolerance) for k in expected)), ""
        )
    if not isinstance(actual, _family(expected)):
        return _wrong_kind(expected, actual)
    return "" if expected == actual else "The result differs."


def kind(value: object) -> str:
    """What sort of thing a value is, with its article."""
    if value is None:
        return "`None`"
    if isinstance(value, np.ndarray):
        return "an array"
    if isinstance(value, bool | np.bool_):
        return "`True` or `False`"
    if isinstance(value, NUMERIC):
        return "a number"
    name = type(value).__name__
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} `{name}`"


def mismatches(expected: np.ndarray, actual: np.ndarray, tolerance: float) -> np.ndarray:
    """Where two arrays of one shape differ. Whole numbers must be exact; NaN equals NaN."""
    if expected.dtype.kind != "f":
        return np.asarray(expected != actual)
    return np.asarray(~np.isclose(actual, expected, tolerance, tolerance, equal_nan=True))


def as_numbers(value: object) -> np.ndarray | None:
    """`value` as a numeric array, if it is one or could pass for one."""
    if not isinstance(value, (*NUMERIC, list, tuple, range)):
        return None
    if _holds_huge_range(value):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, OverflowError):
        return None
    return array if array.dtype.kind in "biuf" else None


def _holds_huge_range(value: object, depth: int = 8) -> bool:
    if isinstance(value, list | tuple):
        return depth > 0 and any(_holds_huge_range(part, depth - 1) for part in value)
    return isinstance(value, range) and bool(value[MAX_RANGE:])


def _between_numbers(expected: Any, actual: Any, tolerance: float) -> str:
    want, got = np.asarray(expected), as_numbers(actual)
    if got is None and isinstance(actual, int):
        return "Your code gave a whole number that is far too large."
    if got is None:
        return _wrong_kind(expected, actual)
    if got.shape != want.shape:
        if want.ndim == 0:
            return f"Your code gave something of shape {got.shape}, not one value."
        return f"The shape is {got.shape}, but should be {want.shape}."
    wrong = int(mismatches(want, got, tolerance).sum())
    if wrong and want.size > 1:
        return f"The shape is right, but values differ in {wrong} of {want.size} places."
    return "The result differs." if wrong else ""


def _wrong_kind(expected: object, actual: object) -> str:
    if isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray):
        return f"Your array holds `{actual.dtype}` values. It should hold ints or floats."
    if (
        isinstance(expected, np.ndarray)
        and isinstance(actual, Sized)
        and not isinstance(actual, list | tuple | str)
    ):
        return f"Your code gave {kind(actual)}. Convert it to a NumPy array."
    if isinstance(expected, np.ndarray) and isinstance(actual, list | tuple):
        return "Your result is not a rectangular array of real numbers."
    return f"Your code gave {kind(actual)} where {kind(expected)} was expected."


def _family(value: object) -> type | tuple[type, ...]:
    if isinstance(value, bytes | bytearray):
        return (bytes, bytearray)
    return Set if isinstance(value, Set) else type(value)


def _is_rows(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 0


def _inside(expected: Any, actual: Any, tolerance: float) -> str:
    return difference(expected, actual, tolerance).removesuffix(NO_RETURN)
