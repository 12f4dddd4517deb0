"""The reference answers for lesson 4."""

import math

import numpy as np

from helpers.arrays import Array
from helpers.decompression.arithmetic.ops import fully_connected
from helpers.decompression.model.arena import Buffer
from helpers.decompression.model.context import MicroContext
from helpers.decompression.tflite_file.graph import Node

by_hand = [0b110_001_10, 0b0_011_0000]


def pack(indices: list[int], bit_width: int) -> bytes:
    bits = "".join(format(index, f"0{bit_width}b") for index in indices)
    return bytes(int(bits[i : i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8))


def unpack(packed: bytes, count: int, bit_width: int) -> list[int]:
    bits = "".join(format(byte, "08b") for byte in packed)
    return [int(bits[i * bit_width : (i + 1) * bit_width], 2) for i in range(count)]


def expand(indices: list[int], tables: Array) -> Array:
    rows = np.reshape(indices, (len(tables), -1))
    return np.array([table[row] for table, row in zip(tables, rows)])


def look_up(indices: Array, tables: Array, channel_axis: int) -> Array:
    weights = np.zeros_like(indices)
    for position in np.ndindex(indices.shape):
        weights[position] = tables[position[channel_axis], indices[position]]
    return weights


class FullyConnected:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.filter_scratch = context.allocate_decompression_scratch_buffer(node, 1)
        self.bias_scratch = context.allocate_decompression_scratch_buffer(node, 2)

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 0)
        w = context.get_tensor_data(node, 1, self.filter_scratch)
        bias = context.get_tensor_data(node, 2, self.bias_scratch)
        return fully_connected(node, x, w, bias)


def place(new: Buffer, placed: list[Buffer]) -> int:
    offset = 0
    for old in sorted(placed, key=lambda buffer: buffer.offset):
        same_time = old.first <= new.last and new.first <= old.last
        same_bytes = old.offset < offset + new.size and offset < old.offset + old.size
        if same_time and same_bytes:
            offset = old.offset + old.size
    return offset


widths = {"depthwise1": 2, "conv2": 2, "dense2": 3}


def growth(old_size: int, new_size: int, operators: int) -> int:
    return operators * 16 * (math.ceil(new_size / 16) - math.ceil(old_size / 16))


values = [9, 5, 5, 5]
