"""The model's context, with a plain error for each way in which a kernel can misuse it.

It also runs many inferences side by side. Its arena has one row of bytes for each, so whatever
lives there is a stack of tensors.
"""

import reprlib
from typing import Any

import numpy as np

from helpers.arguments import whole
from helpers.arrays import Array
from helpers.decompression.model import context
from helpers.decompression.tflite_file.graph import Node, Tensor

MAX_SCRATCH_BUFFERS = 12  # for one operator


class MicroContext(context.MicroContext):
    """The lesson calls the arguments `i` and `handle`, so those names work too."""

    def request_scratch_buffer(self, size: int) -> int:
        if len(self.arena):
            raise ValueError("Scratch must be requested in prepare: by eval the plan is made.")
        recent = self.scratch[-MAX_SCRATCH_BUFFERS:]
        if sum(buffer.first == self.step for buffer in recent) == MAX_SCRATCH_BUFFERS:
            raise ValueError(f"An operator may request {MAX_SCRATCH_BUFFERS} scratch buffers only.")
        return super().request_scratch_buffer(whole("size", size, 0))

    def allocate_decompression_scratch_buffer(
        self, node: Node, index: Any = None, *, i: Any = None
    ) -> int:
        return super().allocate_decompression_scratch_buffer(node, _number(node, index, i))

    def get_tensor_data(
        self,
        node: Node,
        index: Any = None,
        scratch: Any = None,
        *,
        i: Any = None,
        handle: Any = None,
    ) -> Any:
        if not len(self.arena):
            raise ValueError("Inputs can be read only in eval. In prepare, only ask for scratch.")
        handle = scratch if handle is None else handle
        index = _number(node, index, i)
        found = super().get_tensor_data(node, index, handle)
        tensor = node.input(index)
        if tensor and tensor.lut and handle is not None:
            return found[0]  # every row of the arena got the same weights
        return found

    def scratch_for(self, tensor: Tensor, handle: int) -> Array:
        if not (isinstance(handle, int | np.integer) and self._leads_to(handle, tensor.nbytes)):
            raise ValueError(
                f"{tensor} needs {tensor.nbytes:,} bytes of scratch, but the handle "
                f"{reprlib.repr(handle)} does not lead to so many. Pass the handle that prepare "
                "got for this input. (An input that is not compressed gets the handle -1.)"
            )
        room = super().scratch_for(tensor, handle)
        return room[np.newaxis] if handle == context.NO_SCRATCH else room

    def view(self, tensor: Tensor, offset: int) -> Array:
        window = self.arena[:, offset : offset + tensor.nbytes]
        return window.view(tensor.type).reshape(len(window), *tensor.shape)

    def _leads_to(self, handle: int, size: int) -> bool:
        if handle == context.NO_SCRATCH:
            return self.lent.allocate(size)
        buffer = self.scratch[handle] if 0 <= handle < len(self.scratch) else None
        return buffer is not None and buffer.first == self.step and buffer.size >= size


def _number(node: Node, index: Any, i: Any) -> int:
    if not isinstance(node, Node):
        raise ValueError(f"The first argument must be the node, but is {reprlib.repr(node)}.")
    return whole("The input's number", index if i is None else i, 0)
