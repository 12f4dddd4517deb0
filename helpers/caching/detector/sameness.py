"""When two results count as the same. Rounding is no difference; a shape or a type is."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from helpers.caching.detector.copying import copied, is_tensor

ROUNDING = {2: 1e-2, 4: 1e-5}  # by a float's bytes; wider ones get 1e-7


def result(function: Callable[[Any], Any], argument: Any) -> Any:
    """What a call gives, or the error that it raises. Nothing in it is shared with the caller."""
    try:
        value = function(copied(argument))
        return copied(list(value) if isinstance(value, Iterator) else value)
    except Exception as error:
        return error


def same(a: Any, b: Any, depth: int = 30) -> bool:
    """`depth` ends the search in an object that refers to itself."""
    if a is b or not depth:
        return True
    if is_tensor(a) and is_tensor(b):
        alike = (a.dtype, a.device) == (b.dtype, b.device)
        return alike and _close(as_array(a), as_array(b), a.element_size())
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        if (a.dtype, a.shape) == (b.dtype, b.shape) and a.tobytes() == b.tobytes():
            return True  # the usual case, and much quicker to tell
        if a.dtype.kind in "fc":
            return a.dtype == b.dtype and _close(a, b, a.real.itemsize)
        return a.dtype == b.dtype and a.shape == b.shape and same(a.tolist(), b.tolist(), depth - 1)
    if isinstance(a, float | complex | np.inexact) and isinstance(b, float | complex | np.inexact):
        return _close(np.asarray(a), np.asarray(b), np.asarray(a).real.itemsize)
    if type(a) is not type(b):
        return False
    if isinstance(a, Exception):  # its message may hold an address
        return True
    if isinstance(a, Mapping):
        return a.keys() == b.keys() and all(same(a[key], b[key], depth - 1) for key in a)
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(same(x, y, depth - 1) for x, y in zip(a, b))
    if not dataclasses.is_dataclass(a) and type(a).__eq__ is not object.__eq__:
        try:
            return bool(np.all(a == b))
        except (ValueError, RuntimeError):
            pass  # it holds arrays, whose `==` is not one truth
    return same(a.__getstate__(), b.__getstate__(), depth - 1)


def as_array(tensor: Any) -> np.ndarray:
    plain = tensor.detach().cpu().to_dense().resolve_conj()
    return np.asarray((plain.double() if plain.is_floating_point() else plain).numpy())


def _close(a: np.ndarray, b: np.ndarray, size: int) -> bool:
    if a.shape != b.shape or a.dtype.kind not in "fc":
        return bool(np.array_equal(a, b))
    return bool(np.allclose(a, b, *tolerance(b, size), equal_nan=True))


def tolerance(want: np.ndarray, size: int) -> tuple[float, float]:
    """Relative and absolute, for floats of `size` bytes."""
    # The median sets the scale, so that one huge value, as in a mask, hides nothing.
    sizes, rounding = np.abs(want[np.isfinite(want) & (want != 0)]), ROUNDING.get(size, 1e-7)
    return rounding, rounding * float(np.median(sizes)) if sizes.size else 0


def parting(a: Any, b: Any, depth: int = 10) -> tuple[str, Any, Any]:
    """The way in to where two results differ, such as ".out[0]", and what each has there."""
    ours, theirs = _parts(a), _parts(b)
    if depth and type(a) is type(b) and ours.keys() == theirs.keys():
        for way in ours:
            if not same(ours[way], theirs[way]):
                rest, x, y = parting(ours[way], theirs[way], depth - 1)
                return way + rest, x, y
    return "", a, b


def _parts(value: Any) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return {f"[{key!r}]": item for key, item in value.items() if type(key) in (str, int)}
    if isinstance(value, list | tuple):
        return {f"[{i}]": item for i, item in enumerate(value)}
    if dataclasses.is_dataclass(value):
        return {f".{f.name}": getattr(value, f.name, None) for f in dataclasses.fields(value)}
    return {f".{name}": item for name, item in getattr(value, "__dict__", {}).items()}
