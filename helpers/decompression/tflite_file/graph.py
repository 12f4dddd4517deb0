"""What a .tflite file holds: tensors, and the operators that connect them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from helpers.arrays import Array

# The types that NumPy lacks can be planned for, but not computed with.
BITS = {"int4": 4, "bfloat16": 16, "resource": 32, "string": 8, "variant": 8}


class Quantization(NamedTuple):
    """real = scale * (stored - zero_point), with one scale, or one for each place along `axis`."""

    scales: Array
    zero_point: int = 0
    axis: int = 0


class LookupTable(NamedTuple):
    """What it takes, besides the packed indices, to decode a tensor."""

    values: Array
    bit_width: int


@dataclass(frozen=True, eq=False, repr=False)
class Tensor:
    """Compression leaves the shape, type and quantization alone. Only `data` and `lut` change."""

    shape: tuple[int, ...]
    type: str
    quantization: Quantization | None = None
    # A constant's bytes. Like a pointer into flash, this may run on past the tensor's own end.
    data: bytes | memoryview | None = None
    lut: LookupTable | None = None
    is_variable: bool = False

    def __repr__(self) -> str:
        packed = f", {self.lut.bit_width}-bit indices" if self.lut else ""
        return f"Tensor({self.type}, shape {self.shape}{packed})"

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        """Its size when not compressed."""
        bits = BITS.get(self.type) or 8 * np.dtype(self.type).itemsize
        return -(-self.size * bits // 8)

    @property
    def in_head(self) -> bool:
        """Constants stay in flash. Variables, and the handles that name them, are in the tail."""
        return (
            self.data is None and self.size > 0 and not self.is_variable and self.type != "resource"
        )

    @property
    def channel_axis(self) -> int | None:
        """A tensor has a table for each of its quantization scales."""
        q = self.quantization
        return q.axis if q and len(q.scales) > 1 else None

    def read(self) -> Array:
        """The bytes at its address, taken for plain values. Past the file's end we read zeros."""
        assert self.data is not None, "only a constant has an address in flash"
        found = bytes(self.data[: self.nbytes]).ljust(self.nbytes, b"\0")
        return np.frombuffer(found, self.type).reshape(self.shape)


@dataclass(frozen=True, eq=False)
class Node:
    """One operator of a model. An input that is left out is None."""

    op: str
    inputs: tuple[Tensor | None, ...]
    outputs: tuple[Tensor, ...]
    options: Mapping[str, Any] = field(default_factory=dict)

    def input(self, index: int) -> Tensor | None:
        return self.inputs[index] if index < len(self.inputs) else None


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A model's main subgraph. `offsets` are places in the arena that the file itself fixes."""

    tensors: tuple[Tensor, ...]
    nodes: tuple[Node, ...]
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]
    offsets: Mapping[Tensor, int] = field(default_factory=dict)
    other_subgraphs: int = 0
    setup_subgraphs: int = 0  # those of the others that only give variables their first values
    other_constants: int = 0  # bytes that only the other subgraphs use
    faults: tuple[str, ...] = ()  # what the file uses that TFLite Micro cannot follow
    doubts: tuple[str, ...] = ()  # what it uses that our plan does not follow
