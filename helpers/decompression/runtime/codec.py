"""The format of `model.lut`, made fast and with every argument checked."""

import math
import reprlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import is_whole, whole
from helpers.arrays import Array, numbers, require_room
from helpers.decompression.model.lut import Encoded

TYPES = ("float32", "int8", "int16", "int32", "int64", "bool")
MAX_BIT_WIDTH = 7
MAX_VALUES = 2**27  # 1 GiB of the widest type
BLOCK = 2**17  # values decoded at a time: few enough to stay in the cache, and whole bytes

Packed = bytes | bytearray | memoryview | Array


def encode(tensor: ArrayLike, *, bit_width: int, channel_axis: int | None = None) -> Encoded:
    """The tensor as upstream's tool stores it: each table sorted, then filled up with zeros."""
    tensor, bit_width = _typed("tensor", tensor), checked_width(bit_width)
    rows = by_channel(tensor, channel_axis)
    require_room("The table", (len(rows), 2**bit_width), tensor.dtype)
    table = np.zeros((len(rows), 2**bit_width), tensor.dtype)
    indices = np.zeros(tensor.shape, np.uint8)
    for channel, (row, places) in enumerate(zip(rows, by_channel(indices, channel_axis))):
        values, inverse = np.unique(row, return_inverse=True)
        if len(values) > 2**bit_width:
            where = "tensor" if channel_axis is None else f"channel {channel} of tensor"
            raise ValueError(_too_many(where, len(values), bit_width))
        table[channel, : len(values)], places[:] = values, inverse
    return Encoded(pack(indices, bit_width), table.ravel())


def decode(
    packed: Packed,
    table: ArrayLike,
    *,
    shape: Sequence[int],
    bit_width: int,
    channel_axis: int | None = None,
) -> Array:
    """The tensor back again. `table` may be flat, or have one row for each channel."""
    shape, table = _shape(shape), _typed("table", table)
    channels = count_channels(shape, channel_axis)
    if not table.size or table.size % channels or (table.ndim > 1 and len(table) != channels):
        raise ValueError(
            f"table must hold the same number of entries, at least one, for each of the "
            f"{channels} channel(s) that shape={shape} has with channel_axis={channel_axis}, "
            f"but it has shape {table.shape}."
        )
    stride = table.size // channels  # a file does not store it
    count, width = math.prod(shape), checked_width(bit_width)
    stream, values = _stream(packed, count, width), np.empty(count, table.dtype)
    starts = _table_starts(shape, channel_axis, stride) if channels > 1 else None
    for at in range(0, count, BLOCK):
        indices = unpack(stream[at * width // 8 :], min(BLOCK, count - at), width)
        if indices.max() >= stride:
            raise ValueError(
                f"packed holds the index {indices.max()}, which is beyond a table of {stride} "
                "entries. Is the table complete, and are bit_width and channel_axis right?"
            )
        block = slice(at, at + BLOCK)
        values[block] = table.take(indices if starts is None else starts[block] + indices)
    return values.reshape(shape)


def pack(indices: Array, bit_width: int) -> bytes:
    """The low bits of each index, highest first and with no gaps. Zeros finish the last byte."""
    bits = np.unpackbits(indices.reshape(-1, 1), axis=1)
    return np.packbits(bits[:, 8 - bit_width :]).tobytes()


def unpack(stream: Array, count: int, bit_width: int) -> Array:
    """The first `count` indices in an array of bytes."""
    # Eight indices fill exactly bit_width bytes, so one 64-bit word holds each group of eight.
    groups = -(-count // 8)
    padded = np.concatenate([stream[: packed_size(count, bit_width)], np.zeros(16, np.uint8)])
    words: Array = np.ndarray(groups, ">u8", padded, strides=(bit_width,)).astype(np.uint64)
    indices = np.empty((groups, 8), np.uint8)
    for i in range(8):
        indices[:, i] = words >> (64 - bit_width * (i + 1))
    indices &= 2**bit_width - 1
    return indices.ravel()[:count]


def packed_size(count: int, bit_width: int) -> int:
    """Whole bytes for `count` indices."""
    return -(-count * bit_width // 8)


def by_channel(tensor: Array, channel_axis: int | None) -> Array:
    """One row for each table: a view, if the tensor is contiguous."""
    channels = count_channels(_shape(tensor.shape), channel_axis)
    return tensor.reshape(channels, -1) if channel_axis == 0 else tensor.reshape(-1, channels).T


def count_channels(shape: tuple[int, ...], channel_axis: int | None) -> int:
    """How many tables a tensor has."""
    if channel_axis is None:
        return 1
    if not (is_whole(channel_axis) and shape and channel_axis in (0, -1, len(shape) - 1)):
        raise ValueError(
            f"channel_axis must be None (one table), or the first or last axis of shape {shape}, "
            f"but got {reprlib.repr(channel_axis)}. The format has no middle channel axis."
        )
    return shape[channel_axis]


def checked_width(bit_width: int) -> int:
    return whole("bit_width", bit_width, 1, MAX_BIT_WIDTH)


def _too_many(where: str, distinct: int, bit_width: int) -> str:
    needed = (distinct - 1).bit_length()
    wider = f", or use bit_width={needed}" if needed <= MAX_BIT_WIDTH else ""
    return (
        f"Too many distinct values: {where} has {distinct:,}, but bit_width={bit_width} can index "
        f"only {2**bit_width}. Cluster the values first{wider}."
    )


def _typed(name: str, value: ArrayLike) -> Array:
    array = numbers(name, value)
    if array.dtype.name not in TYPES:
        raise ValueError(
            f"{name} must have one of the types {', '.join(TYPES)}, but got {array.dtype}. "
            f"Convert it, as in np.asarray({name}, dtype=np.float32)."
        )
    return array


def _shape(shape: Sequence[int]) -> tuple[int, ...]:
    if not isinstance(shape, tuple | list | np.ndarray):
        shape = [shape]  # type: ignore[list-item]
    sizes = tuple(whole(f"Each size in shape {reprlib.repr(shape)}", size) for size in shape)
    if math.prod(sizes) > MAX_VALUES:
        raise ValueError(f"shape {sizes} is too large: the limit is {MAX_VALUES:,} values.")
    return sizes


def _table_starts(shape: tuple[int, ...], channel_axis: int | None, stride: int) -> Array:
    """For each value in turn, where its channel's table begins."""
    starts = np.empty(shape, np.int32)
    rows = by_channel(starts, channel_axis)
    rows[:] = stride * np.arange(len(rows), dtype=np.int32)[:, None]
    return starts.ravel()


def _stream(packed: Packed, count: int, bit_width: int) -> Array:
    if isinstance(packed, bytes | bytearray | memoryview):
        packed = np.frombuffer(packed, np.uint8)
    if not isinstance(packed, np.ndarray) or packed.dtype != np.uint8:
        raise ValueError(f"packed must be bytes or a uint8 array, but got {reprlib.repr(packed)}.")
    if packed.size < packed_size(count, bit_width):
        raise ValueError(
            f"packed is too short: {count:,} indices of {bit_width} bits need "
            f"{packed_size(count, bit_width):,} bytes, but it has {packed.size:,}."
        )
    return packed.ravel()
