"""Scratch memory: temporary bytes that the framework lends to an algorithm for one call."""

import math

import numpy as np
from numpy.typing import DTypeLike

from helpers.algorithm_search.errors import MemoryFault, ScratchRefused
from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.conv.geometry import Shape

DEFAULT_LIMIT = 2**32  # TensorFlow's, unless TF_CUDNN_WORKSPACE_LIMIT_IN_MB says otherwise


class ScratchAllocator:
    """Lends buffers to one convolution call, and holds them all until the call ends."""

    def __init__(self, limit: int = DEFAULT_LIMIT, free: int | None = None) -> None:
        self.limit = whole("limit", limit, 0)  # for each request, not for their total
        self.free = None if free is None else whole("free", free, 0)  # None: there is plenty
        self.held = 0

    def allocate(self, size: int) -> Array:
        """A buffer of `size` bytes."""
        size = whole("The scratch size", size, 0)
        if size > self.limit:
            raise ScratchRefused(f"{size:,} bytes of scratch are over the limit of {self.limit:,}.")
        if self.free is not None and self.held + size > self.free:
            raise ScratchRefused(
                f"{size:,} bytes of scratch are wanted, and {self.free - self.held:,} are free."
            )
        require_room("The scratch buffer", (size,), np.uint8)
        self.held += size
        return np.empty(size, np.uint8)


def carve(scratch: Array, dtype: DTypeLike, *shapes: Shape) -> list[Array]:
    """Arrays of these shapes that lie one after another inside the buffer."""
    arrays: list[Array] = []
    end = 0
    for shape in shapes:
        start, end = end, end + math.prod(shape) * np.dtype(dtype).itemsize
        if end > len(scratch):  # a GPU kernel does not look: it writes past the end
            raise MemoryFault(f"Writing {end:,} bytes into a scratch buffer of {len(scratch):,}.")
        arrays.append(scratch[start:end].view(dtype).reshape(shape))
    return arrays
