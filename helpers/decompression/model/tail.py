"""The arena's tail, which grows down from its end and is never freed."""

from typing import NamedTuple

from helpers.decompression.model.arena import ALIGNMENT
from helpers.decompression.tflite_file.graph import Graph

POINTER = 8  # bytes: the recordings are of a 64-bit build


class RecordedAllocation(NamedTuple):
    """`used` is how far the tail moved, so it includes what was lost to alignment."""

    requested: int = 0
    used: int = 0
    allocations: int = 0


class Tail:
    """RecordingMicroAllocator: it books each allocation under a category."""

    def __init__(self) -> None:
        self.used = 0
        self.recorded: dict[str, RecordedAllocation] = {}

    def allocate(self, size: int, alignment: int = ALIGNMENT, category: str = "") -> None:
        address = -self.used - size  # counted from the end, which we take to be aligned
        moved = size + address % alignment
        self.used += moved
        if category:
            requested, used, allocations = self.recorded.get(category, RecordedAllocation())
            new = RecordedAllocation(requested + size, used + moved, allocations + 1)
            self.recorded[category] = new


def allocate_compressed_tensors_list(tail: Tail, graph: Graph) -> None:
    """The records that say how each tensor is compressed. The tables stay in flash."""
    compressed = [tensor for tensor in graph.tensors if tensor.lut]
    if compressed:
        tail.allocate(POINTER * len(graph.tensors), POINTER, "kCompressionData")
    for _ in compressed:
        tail.allocate(16, POINTER, "kCompressionData")  # CompressionTensorData
        tail.allocate(16, POINTER, "kCompressionData")  # LookupTableData


def known_tail(graph: Graph, scratch_buffers: int) -> Tail:
    """The parts of the tail whose sizes follow from the model alone."""
    tail = Tail()
    allocate_compressed_tensors_list(tail, graph)
    tail.allocate(POINTER * scratch_buffers, POINTER)  # their handles belong to no category
    # A variable's padding depends on neighbours that we do not know, so only its bytes count.
    tail.allocate(sum(tensor.nbytes for tensor in graph.tensors if tensor.is_variable), 1)
    return tail
