"""The look-up-table format: a tensor stored as packed indices and a table for each channel.

This is the obvious way. `runtime.codec` is the fast way, and is tested against it.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from helpers.arrays import Array


class Encoded(NamedTuple):
    """`table` is flat, as in a file: one run of 2 ** bit_width entries for each channel."""

    packed: bytes
    table: Array


def pack(indices: Iterable[int], bit_width: int) -> bytes:
    """The bits of each index, highest first and with no gaps. Zeros finish the last byte."""
    bits = "".join(format(index, f"0{bit_width}b") for index in indices)
    return bytes(int(bits[i : i + 8].ljust(8, "0"), 2) for i in range(0, len(bits), 8))


def unpack(packed: Iterable[int], count: int, bit_width: int) -> list[int]:
    """The first `count` indices."""
    bits = "".join(format(byte, "08b") for byte in packed)
    return [int(bits[i * bit_width : (i + 1) * bit_width], 2) for i in range(count)]


def channel_of_each(shape: tuple[int, ...], channel_axis: int | None) -> Array:
    """Which table each value uses. With no channel axis, all share table 0."""
    return np.zeros(shape, int) if channel_axis is None else np.indices(shape)[channel_axis]


def encode(tensor: Array, bit_width: int, channel_axis: int | None) -> Encoded:
    """Each table is its channel's distinct values, sorted, and then filled up with zeros."""
    channels = channel_of_each(tensor.shape, channel_axis)
    tables = np.zeros((channels.max() + 1, 2**bit_width), tensor.dtype)
    indices = np.zeros(tensor.shape, int)
    for channel, table in enumerate(tables):
        mine = channels == channel
        values, indices[mine] = np.unique(tensor[mine], return_inverse=True)
        table[: len(values)] = values
    return Encoded(pack(indices.flat, bit_width), tables.ravel())


def decode(
    packed: bytes, table: Array, shape: tuple[int, ...], bit_width: int, channel_axis: int | None
) -> Array:
    """The tensor back again."""
    indices = np.reshape(unpack(packed, math.prod(shape), bit_width), shape)
    channels = channel_of_each(shape, channel_axis)
    tables = table.reshape(channels.max() + 1, -1)  # a file does not store their length
    return tables[channels, indices]
