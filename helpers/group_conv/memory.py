"""Memory as a GPU library meets it: a pointer says where to start, a descriptor how to go on."""

import math
from dataclasses import dataclass

import numpy as np

from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.conv.geometry import Shape

FLOAT = np.dtype(np.float32)


class MemoryFault(RuntimeError):
    """An access beyond the end of a buffer. A real device may not notice one; the model does."""


@dataclass(frozen=True)
class TensorDescriptor:
    """A shape, and for each axis its stride: how many elements lie between two neighbours."""

    shape: Shape
    strides: Shape

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", _wholes("shape", self.shape, minimum=1))
        object.__setattr__(self, "strides", _wholes("strides", self.strides, minimum=0))
        if len(self.strides) != len(self.shape):
            raise ValueError(
                f"strides must have one entry per axis of {self.shape}, but got {self.strides}."
            )


def packed(shape: Shape) -> Shape:
    """The strides of a tensor that has its memory to itself, with no gaps."""
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


@dataclass(frozen=True, eq=False, repr=False)
class Pointer:
    """A place in an array's memory, counted in elements. It knows nothing of the shape."""

    array: Array
    offset: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "offset", whole("offset", self.offset, minimum=0))
        if not isinstance(self.array, np.ndarray) or not self.array.flags.c_contiguous:
            raise ValueError(
                "array must be a NumPy array in one unbroken block, but got a "
                f"{type(self.array).__name__} that is not. np.ascontiguousarray makes one."
            )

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
        steps = [np.arange(n, dtype=np.int64) * step for n, step in zip(desc.shape, desc.strides)]
        return np.asarray(self.offset + sum(np.ix_(*steps)))

    def read(self, desc: TensorDescriptor) -> Array:
        return self.array.ravel()[self.addresses(desc)]

    def write(self, desc: TensorDescriptor, values: Array) -> None:
        self.array.ravel()[self.addresses(desc)] = values


def malloc(nbytes: int) -> Array:
    """A new buffer. It is full of NaN, so that whatever is never written shows."""
    count = -(-whole("nbytes", nbytes, minimum=0) // FLOAT.itemsize)
    require_room("The buffer", (count,), FLOAT)
    return np.full(count, np.nan, FLOAT)


def _wholes(name: str, values: Shape, minimum: int) -> Shape:
    if not isinstance(values, tuple | list | np.ndarray):
        raise ValueError(f"{name} must be a tuple with one number per axis, but got {values!r}.")
    return tuple(whole(f"Each entry of {name}", value, minimum) for value in values)
