"""MicroContext: how a kernel asks for memory and gets at its tensors."""

import reprlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from helpers.arguments import whole
from helpers.arrays import Array
from helpers.decompression.model.arena import Buffer, DecompressionMemory, align_up
from helpers.decompression.tflite_file.graph import Node, Tensor

NO_SCRATCH = -1
MAX_SCRATCH_BUFFERS = 12  # for one operator

Decode = Callable[..., Array]


class MicroContext:
    def __init__(self, decode: Decode, decompression_memory: Sequence[int]) -> None:
        self.decode, self.lent = decode, DecompressionMemory(decompression_memory)
        self.step = 0
        self.scratch: list[Buffer] = []  # a handle is an index into this list
        self.offsets: dict[Tensor, int] = {}
        self.arena: Array | None = None  # one row of bytes for each inference; none before Eval

    def begin(self, step: int) -> None:
        """Move on to the next operator."""
        self.step = step
        self.lent.reset()

    def request_scratch_buffer(self, size: int) -> int:
        """A handle to `size` bytes of the arena that last for this operator's step only."""
        if self.arena is not None:
            raise ValueError("Scratch must be requested in prepare: by eval the arena is planned.")
        recent = self.scratch[-MAX_SCRATCH_BUFFERS:]
        if sum(buffer.first == self.step for buffer in recent) == MAX_SCRATCH_BUFFERS:
            raise ValueError(f"An operator may request {MAX_SCRATCH_BUFFERS} scratch buffers only.")
        self.scratch.append(Buffer(align_up(whole("size", size, 0)), self.step, self.step))
        return len(self.scratch) - 1

    def allocate_decompression_scratch_buffer(self, node: Node, index: int) -> int:
        """A handle to room for the whole decoded input, or -1 if it needs none of the arena."""
        tensor = node.input(whole("index", index, 0))
        if tensor is None or tensor.lut is None or self.lent.allocate(tensor.nbytes):
            return NO_SCRATCH
        return self.request_scratch_buffer(tensor.nbytes)

    def get_tensor_data(self, node: Node, index: int, scratch: int | None = None) -> Any:
        """An input as an array, or None if it is absent. Only a handle gets it decompressed."""
        if self.arena is None:
            raise ValueError("Inputs can be read only in eval. In prepare, only ask for scratch.")
        tensor = node.input(whole("index", index, 0))
        if tensor is None:
            return None
        if tensor.data is None:
            return self.activation(tensor)
        if tensor.lut is None or scratch is None:
            return tensor.read()
        return self._decompress(tensor, scratch)

    def activation(self, tensor: Tensor) -> Array:
        """A tensor that lives in the head, at the offset that the planner gave it."""
        return self.view(tensor, self.offsets.get(tensor, 0))

    def view(self, tensor: Tensor, offset: int) -> Array:
        """The arena's bytes from `offset` on, as a stack of this tensor."""
        assert self.arena is not None
        window = self.arena[:, offset : offset + tensor.nbytes]
        return window.view(tensor.type).reshape(len(window), *tensor.shape)

    def _decompress(self, tensor: Tensor, handle: int) -> Array:
        """The whole tensor, decoded afresh: nothing is kept from one inference to the next."""
        assert tensor.lut
        values = self.decode(
            tensor.data,
            tensor.lut.values,
            shape=tensor.shape,
            bit_width=tensor.lut.bit_width,
            channel_axis=tensor.channel_axis,
        )
        if handle == NO_SCRATCH and self.lent.allocate(tensor.nbytes):
            return np.asarray(values, tensor.type)
        known = isinstance(handle, int) and 0 <= handle < len(self.scratch)
        buffer = self.scratch[handle] if known else None
        if buffer is None or buffer.first != self.step or buffer.size < tensor.nbytes:
            raise ValueError(
                f"{tensor} needs {tensor.nbytes:,} bytes of scratch, but the handle "
                f"{reprlib.repr(handle)} does not lead to so many. Pass the handle that prepare "
                "got for this input."
            )
        room = self.view(tensor, buffer.offset)
        room[:] = values
        return room[0]
