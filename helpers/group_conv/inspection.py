"""Watching an operator from outside: whether it is right, and what it rebuilt."""

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv
from helpers.conv.geometry import Shape
from helpers.group_conv.model.base import ConvOp
from helpers.group_conv.model.memory import MemoryFault
from helpers.group_conv.model.miopen import Descriptors, MIOpenError

DESCRIPTORS = ("input", "weights", "convolution", "output")  # in the order of `Descriptors`


def outcome(op: ConvOp, x: Array, w: Array) -> str:
    """Call the operator, and say "right", "wrong values" or what the library raised."""
    try:
        y = op(x, w)
    except (MIOpenError, MemoryFault) as error:
        return f"{type(error).__name__}: {error}"
    right = conv(x, w, stride=op.stride, padding=op.pad, dilation=op.dilation, groups=op.group)
    return "right" if np.allclose(y, right, 1e-4, 1e-4) else "wrong values"


def rebuilt(old: Descriptors, new: Descriptors) -> list[str]:
    """The descriptors that were made again, even if they came out the same."""
    return [name for name, a, b in zip(DESCRIPTORS, old, new) if a is not b]


def sample(shape: Shape, seed: int = 0) -> Array:
    """Small irregular whole numbers, as floats, so that sums are exact."""
    return np.random.default_rng([seed, *shape]).choice([-3.0, -2, -1, 1, 2, 3, 4, 5], shape)
