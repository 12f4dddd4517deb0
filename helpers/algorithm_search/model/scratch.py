"""Scratch memory: temporary bytes that the framework lends to an algorithm for one call."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from helpers.algorithm_search.model.errors import MemoryFault, ScratchRefused
from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.conv.geometry import Shape

DEFAULT_LIMIT = 2**32  # TensorFlow's, unless TF_CUDNN_WORKSPACE_LIMIT_IN_MB says otherwise


@dataclass
class Buffer:
    """Lent bytes. They are only counted until an algorithm runs, so a plan takes no memory."""

    nbytes: int

    def __len__(self) -> int:
        return self.nbytes

    def __array__(self, *_: object, **__: object) -> Array:
        require_room("The scratch buffer", (self.nbytes,), np.uint8)
        return np.empty(self.nbytes, np.uint8)


Scratch = Buffer | Array  # an array of bytes serves too, and shows what was written


class ScratchAllocator:
    """Lends buffers to one convolution call, and holds them all until the call ends."""

    def __init__(self, limit: int = DEFAULT_LIMIT, free: int | None = None) -> None:
        self.limit = whole("limit", limit, 0)  # for each request, not for their total
        self.free = None if free is None else whole("free", free, 0)  # None: there is plenty
        self.held = 0

    def allocate(self, size: int) -> Buffer:
        """A buffer of `size` bytes."""
        size = whole("The scratch size", size, 0)
        if size > self.limit:
            raise ScratchRefused(f"{size:,} bytes of scratch are over the limit of {self.limit:,}.")
        if self.free is not None and self.held + size > self.free:
            raise ScratchRefused(
                f"{size:,} bytes of scratch are wanted, and {self.free - self.held:,} are free."
            )
        self.held += size
        return Buffer(size)


def carve(scratch: Scratch, dtype: DTypeLike, *shapes: Shape) -> list[Array]:
    """Arrays of these shapes that lie one after another inside the buffer."""
    arrays: list[Array] = []
    memory, end = np.asarray(scratch), 0
    for shape in shapes:
        start, end = end, end + math.prod(shape) * np.dtype(dtype).itemsize
        if end > len(memory):  # a GPU kernel does not look: it writes past the end
            raise MemoryFault(f"Writing {end:,} bytes into a scratch buffer of {len(memory):,}.")
        arrays.append(memory[start:end].view(dtype).reshape(shape))
    return arrays
