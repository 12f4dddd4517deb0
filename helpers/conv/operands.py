"""Whether an input, its weights and a bias fit together, and the type to compute in."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import whole
from helpers.arrays import Array, numbers, require_room
from helpers.conv.geometry import Shape


def check_axes(x: Shape, w: Shape) -> None:
    """Refuse shapes that are not (batch, channels, *size) and a kernel with as many axes."""
    if not 3 <= len(x) <= 5:
        raise ValueError(
            f"x must have shape (batch, channels, *size) with 1 to 3 spatial axes, but got {x}."
        )
    if len(w) != len(x):
        raise ValueError(
            f"w must have as many axes as x, two for channels and one per spatial axis, "
            f"but w has shape {w} and x has shape {x}."
        )
    if 0 in x[1:] or 0 in w:
        raise ValueError(f"Only the batch axis may be empty, but x is {x} and w is {w}.")


def check_channels(x: Shape, w: Shape, groups: int, transposed: bool = False) -> None:
    """Refuse channel counts that the weights and the groups do not account for."""
    check_axes(x, w)
    groups = whole("groups", groups)
    wanted = w[0] if transposed else w[1] * groups
    layout = "(in, out / groups, *kernel)" if transposed else "(out, in / groups, *kernel)"
    problem = ""
    if x[1] % groups:
        problem = f"x has {x[1]} input channels, which do not divide by groups={groups}."
    elif x[1] != wanted:
        problem = (
            f"x has {x[1]} input channels (shape {x}), but w of shape {w} with groups={groups} "
            f"needs {wanted}: w is {layout}."
        )
    if problem and x[-1] == wanted > 1:
        problem += " If x is channels-last, np.moveaxis(x, -1, 1) puts the channels first."
    if not problem and w[0] % groups:
        problem = f"w has {w[0]} output channels, which do not divide by groups={groups}."
    if problem:
        raise ValueError(problem)


def common_type(*arrays: Array, terms: int) -> np.dtype[Any]:
    """The type for sums of `terms` products: a float keeps its width, integers widen to int64."""
    floating = any(array.dtype.kind == "f" for array in arrays)
    dtype = np.result_type(*arrays) if floating else np.dtype(np.int64)
    for array in arrays:
        require_room("An operand", array.shape, dtype)
    if floating:
        return dtype
    *_, second, largest = sorted(_magnitude(array) for array in arrays)
    if largest * max(second, 1) * terms >= 2**62:  # half the range, to leave room for a bias
        raise ValueError(
            f"Integers as large as {largest:,} could overflow int64 in a sum of {terms:,} "
            "products. Convert the arrays to float64."
        )
    return dtype


def add_bias(y: Array, bias: ArrayLike | None) -> Array:
    """`y` with one number added to each channel."""
    if bias is None:
        return y
    bias = numbers("bias", bias)
    if bias.shape != (y.shape[1],):
        raise ValueError(
            f"bias must have shape ({y.shape[1]},), one number per output channel, "
            f"but got {bias.shape}."
        )
    if y.dtype.kind == "f":
        bias = bias.astype(y.dtype)
    elif bias.dtype.kind != "f":
        bias = bias.astype(common_type(bias, np.array(1), terms=1))
    return y + bias.reshape(-1, *[1] * (y.ndim - 2))


def _magnitude(array: Array) -> int:
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))
