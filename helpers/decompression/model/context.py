"""MicroContext: how a kernel asks for memory and gets at its tensors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.decompression.model.arena import Buffer, DecompressionMemory, align_up
from helpers.decompression.tflite_file.graph import Node, Tensor

NO_SCRATCH = -1

Decode = Callable[..., Array]  # such as lut.decode


class MicroContext:
    def __init__(self, decode: Decode, decompression_memory: Sequence[int]) -> None:
        self.decode = decode
        self.lent = DecompressionMemory(decompression_memory)
        self.step = 0
        self.scratch: list[Buffer] = []  # a handle is an index into this list
        self.offsets: dict[Tensor, int] = {}
        self.arena: Array = np.zeros(0, np.uint8)  # the head's bytes, once they are planned

    def begin(self, step: int) -> None:
        """Move on to the next operator."""
        self.step = step
        self.lent.reset()

    def request_scratch_buffer(self, size: int) -> int:
        """A handle to `size` bytes of the arena that last for this operator's step only."""
        self.scratch.append(Buffer(align_up(size), first=self.step, last=self.step))
        return len(self.scratch) - 1

    def allocate_decompression_scratch_buffer(self, node: Node, index: int) -> int:
        """A handle to room for the whole decoded input, or -1 if it needs none of the arena."""
        tensor = node.input(index)
        if tensor is None or tensor.lut is None or self.lent.allocate(tensor.nbytes):
            return NO_SCRATCH
        return self.request_scratch_buffer(tensor.nbytes)

    def get_tensor_data(self, node: Node, index: int, scratch: int | None = None) -> Any:
        """An input as an array, or None if it is absent. Only a handle gets it decompressed."""
        tensor = node.input(index)
        if tensor is None:
            return None
        if tensor.data is None:
            return self.activation(tensor)
        if tensor.lut is None or scratch is None:
            return tensor.read()  # straight from flash, packed or not
        values = self.decode(
            tensor.data,
            tensor.lut.values,
            shape=tensor.shape,
            bit_width=tensor.lut.bit_width,
            channel_axis=tensor.channel_axis,
        )
        room = self.scratch_for(tensor, scratch)
        room[:] = values  # afresh on every inference: other operators use these bytes in between
        return room

    def scratch_for(self, tensor: Tensor, handle: int) -> Array:
        if handle == NO_SCRATCH:  # so it fitted in the lent memory, outside the arena
            return np.empty(tensor.shape, tensor.type)
        return self.view(tensor, self.scratch[handle].offset)

    def activation(self, tensor: Tensor) -> Array:
        """A tensor that lives in the head, at the offset that the planner gave it."""
        return self.view(tensor, self.offsets.get(tensor, 0))

    def view(self, tensor: Tensor, offset: int) -> Array:
        """The arena's bytes from `offset` on, seen as this tensor."""
        window = self.arena[offset : offset + tensor.nbytes]
        return window.view(tensor.type).reshape(tensor.shape)
