"""Checks on the ops' arguments, kept apart so that the ops stay short."""

import math
import reprlib
from collections.abc import Sequence

import numpy as np

from helpers.arguments import whole, wholes
from helpers.arrays import require_room
from helpers.saved_tensors.model.tensors import Shape

Axes = int | Sequence[int] | None


def sizes(shape: Sequence[int]) -> Shape:
    """The shape of a new tensor."""
    checked = wholes("shape", shape, 1)
    require_room("The result", checked, np.float64)
    return checked


def one_axis(shape: Shape, axis: object) -> int:
    """The axis, counted from the front."""
    if not shape:
        raise ValueError(f"x is a scalar, so it has no axis {axis!r}. Give x at least one axis.")
    return whole("axis", axis, -len(shape), len(shape) - 1) % len(shape)


def axes(shape: Shape, axis: Axes) -> Shape:
    """The axes that a reduction removes. None means all of them."""
    if axis is None:
        return tuple(range(len(shape)))
    listed = axis if isinstance(axis, list | tuple) else [axis]
    return tuple(sorted({one_axis(shape, each) for each in listed}))


def permutation(shape: Shape, perm: Sequence[int] | None) -> Shape:
    """The new order of the axes. None means reversed."""
    every = list(range(len(shape)))
    order = tuple(reversed(every)) if perm is None else wholes("perm", perm, 0)
    if sorted(order) != every:
        raise ValueError(f"perm must hold each of {every} once, but got {reprlib.repr(perm)}.")
    return order


def reshaped(old: Shape, shape: Sequence[int]) -> Shape:
    """The new shape, with a -1 filled in."""
    new, size = wholes("shape", shape, -1), math.prod(old)
    if new.count(-1) == 1 and 0 not in new:
        new = tuple(size // -math.prod(new) if n == -1 else n for n in new)
    if math.prod(new) != size or -1 in new:
        raise ValueError(f"shape must have room for exactly {size} values, but got {shape}.")
    return new


def repeats(shape: Shape, reps: Sequence[int]) -> Shape:
    """How often tile repeats each axis."""
    counts = wholes("reps", reps, 1)
    if len(counts) != len(shape):
        raise ValueError(f"reps must have one entry for each axis of {shape}, but got {reps}.")
    require_room("tile's result", [n * count for n, count in zip(shape, counts)], np.float64)
    return counts


def copies(a: Shape, b: Shape) -> Shape:
    """How often a fits into b along each axis."""
    if len(a) != len(b) or any(n % m for m, n in zip(a, b)):
        raise ValueError(f"b must be a whole number of slices of shape {a}, but got shape {b}.")
    return tuple(n // m for m, n in zip(a, b))


def broadcast(a: Shape, b: Shape) -> None:
    rank = max(len(a), len(b))
    pairs = list(zip((1,) * (rank - len(a)) + a, (1,) * (rank - len(b)) + b))
    if any(m != n and 1 not in (m, n) for m, n in pairs):
        raise ValueError(f"a and b must have shapes that broadcast, but got {a} and {b}.")
    require_room("The result", [max(pair) for pair in pairs], np.float64)


def product(a: Shape, b: Shape) -> None:
    if len(a) != 2 or len(b) != 2 or a[1] != b[0]:
        raise ValueError(f"a and b must be matrices (m, k) and (k, n), but got {a} and {b}.")
    require_room("mat_mul's result", (a[0], b[1]), np.float64)
