"""The arena, a microcontroller's one block of working memory: here, the plan of its head."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

ALIGNMENT = 16
UNPLACED = -1


def align_up(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


class Buffer(NamedTuple):
    """`size` bytes that are in use from step `first` to step `last`, both included."""

    size: int
    first: int
    last: int
    offset: int = UNPLACED


Place = Callable[[Buffer, list[Buffer]], int]


def first_gap(new: Buffer, placed: list[Buffer]) -> int:
    """The lowest offset where `new` is clear of each placed buffer that is in use when it is."""
    rivals = [old for old in placed if old.first <= new.last and new.first <= old.last]
    offset = 0
    for start, size in sorted((old.offset, old.size) for old in rivals):
        if start - offset >= new.size:
            break
        offset = max(offset, start + size)
    return offset


def placing_order(buffers: Sequence[Buffer]) -> list[int]:
    """Largest first, and of two equal ones the later."""
    return sorted(range(len(buffers)), key=lambda i: (buffers[i].size, i), reverse=True)


def greedy_plan(buffers: Sequence[Buffer], place: Place = first_gap) -> list[Buffer]:
    """GreedyMemoryPlanner: the buffers, each with an offset. Any that has one keeps it."""
    placed = {i: buffer for i, buffer in enumerate(buffers) if buffer.offset != UNPLACED}
    for i in placing_order(buffers):
        if i not in placed:
            placed[i] = buffers[i]._replace(offset=int(place(buffers[i], list(placed.values()))))
    return [placed[i] for i in range(len(buffers))]


class DecompressionMemory:
    """Regions outside the arena, lent for decompressed tensors and emptied after each operator."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = sizes
        self.reset()

    def reset(self) -> None:
        self.taken = [0] * len(self.sizes)

    def allocate(self, size: int) -> bool:
        """Take `size` bytes from the first region with room, if there is one."""
        for i, room in enumerate(self.sizes):
            end = align_up(self.taken[i]) + size
            if end <= room:
                self.taken[i] = end
                return True
        return False
