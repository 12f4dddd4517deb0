"""Memory as a GPU library meets it: a pointer says where to start, a descriptor how to go on."""

import math
from dataclasses import dataclass

import numpy as np

from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.conv.geometry import Shape
from helpers.group_conv.checks import check_buffer, checked_layout

FLOAT = np.dtype(np.float32)


class MemoryFault(RuntimeError):
    """An access beyond the end of a buffer. A real device may not notice one; the model does."""


@dataclass(frozen=True)
class TensorDescriptor:
    """A shape, and for each axis its stride: how many elements lie between two neighbours."""

    shape: Shape
    strides: Shape

    def __post_init__(self) -> None:
        shape, strides = checked_layout(self.shape, self.strides)
        vars(self).update(shape=shape, strides=strides)  # as tuples, so that == works


def packed(shape: Shape) -> Shape:
    """The strides of a tensor that has its memory to itself, with no gaps."""
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


@dataclass(frozen=True, eq=False, repr=False)
class Pointer:
    """A place in an array's memory, counted in elements. It knows nothing of the shape."""

    array: Array
    offset: int = 0

    def __post_init__(self) -> None:
        check_buffer(self.array)
        vars(self).update(offset=whole("offset", self.offset, minimum=0))

    def __repr__(self) -> str:
        return f"Pointer(to element {self.offset} of {self.array.size})"

    def addresses(self, desc: TensorDescriptor) -> Array:
        """Where each element lies: the offset, plus index times stride on every axis."""
        last = self.offset + sum((n - 1) * step for n, step in zip(desc.shape, desc.strides))
        if last >= self.array.size:
            raise MemoryFault(
                f"The descriptor reaches element {last:,}, but the buffer ends at "
                f"{self.array.size - 1:,}."
            )
        require_room("The tensor's addresses", desc.shape, np.int64)
        addresses = np.array(self.offset, np.int64)
        for size, stride in zip(desc.shape, desc.strides):  # each turn adds an axis
            addresses = addresses[..., None] + np.arange(size, dtype=np.int64) * stride
        return addresses

    def read(self, desc: TensorDescriptor) -> Array:
        return self.array.ravel()[self.addresses(desc)]

    def write(self, desc: TensorDescriptor, values: Array) -> None:
        self.array.ravel()[self.addresses(desc)] = values


def malloc(nbytes: int) -> Array:
    """A new buffer. It is full of NaN, so that whatever is never written shows."""
    count = -(-whole("nbytes", nbytes, minimum=0) // FLOAT.itemsize)
    require_room("The buffer", (count,), FLOAT)
    return np.full(count, np.nan, FLOAT)
