"""Right answers written differently from the reference, for tests/course."""

import numpy as np

from helpers.decompression.arithmetic.ops import fully_connected


def pack_with_shifts(indices, bit_width):
    total, spare = 0, -len(indices) * bit_width % 8
    for index in indices:
        total = total << bit_width | index
    return (total << spare).to_bytes((len(indices) * bit_width + spare) // 8, "big")


def pack_with_numpy(indices, bit_width):
    return np.packbits([int(bit) for i in indices for bit in np.binary_repr(i, bit_width)])


def unpack_with_shifts(packed, count, bit_width):
    total, bits = int.from_bytes(packed, "big"), 8 * len(packed)
    return (total >> (bits - bit_width * (i + 1)) & (2**bit_width - 1) for i in range(count))


def unpack_with_numpy(packed, count, bit_width):
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=count * bit_width)
    return bits.reshape(count, bit_width) @ 2 ** np.arange(bit_width)[::-1]


def look_up_at_once(indices, tables, channel_axis):
    return tables[np.indices(indices.shape)[channel_axis], indices]


def look_up_by_channel(indices, tables, channel_axis):
    parts = [table[indices.take(c, channel_axis)] for c, table in enumerate(tables)]
    return np.stack(parts, channel_axis)


class EveryInput:
    def prepare(self, context, node):
        self.handles = [context.allocate_decompression_scratch_buffer(node, i) for i in range(3)]

    def eval(self, context, node):
        data = [context.get_tensor_data(node, i, h) for i, h in enumerate(self.handles)]
        return fully_connected(node, *data)


class BiasFirst:
    def prepare(self, context, node):
        self.b = context.allocate_decompression_scratch_buffer(node, 2)
        self.w = context.allocate_decompression_scratch_buffer(node, 1)

    def eval(self, context, node):
        bias = context.get_tensor_data(node, 2, self.b)
        w = context.get_tensor_data(node, 1, self.w)
        return fully_connected(node, context.get_tensor_data(node, 0), w, bias)


def place_by_trying_each_end(new, placed):
    steps = set(range(new.first, new.last + 1))
    rivals = [old for old in placed if steps & set(range(old.first, old.last + 1))]
    return min(
        offset
        for offset in [0] + [old.offset + old.size for old in rivals]
        if all(offset + new.size <= o.offset or o.offset + o.size <= offset for o in rivals)
    )


def place_as_upstream_does(new, placed):
    placed.sort(key=lambda buffer: buffer.offset)
    offset = 0
    for old in placed:
        if old.last < new.first or old.first > new.last:
            continue
        if old.offset - offset >= new.size:
            break
        offset = max(offset, old.offset + old.size)
    return offset


RIGHT = {
    "by_hand": [b"\xc6\x30", (198, 48), np.array([198, 48], np.uint8)],
    "pack": [pack_with_shifts, pack_with_numpy],
    "unpack": [unpack_with_shifts, unpack_with_numpy],
    "look_up": [look_up_at_once, look_up_by_channel],
    "kernel": [EveryInput, BiasFirst],
    "place": [place_by_trying_each_end, place_as_upstream_does],
    "budgets": [
        {"conv1": None, "depthwise1": 2, "conv2": 2, "dense1": None, "dense2": 2},
        {"conv1": np.int64(2), "depthwise1": 2, "conv2": 2, "dense2": 3},
    ],
    "growth": [
        lambda old, new, n: n * (new + -new % 16 - old - -old % 16),
        lambda old, new, n: (np.ceil(new / 16) - np.ceil(old / 16)) * 16 * n,
    ],
    "review": [[1, 3, 2, 1, 3, 2], np.array([0.5, -1, 0.5, -1])],
}

SAME_MEANING = {
    "pack": {
        "return (int(bits[i:i + 8].ljust(8, '0'), 2) for i in range(0, len(bits), 8))": (
            "the same bytes, as numbers"
        ),
    },
    "place": {
        "same_bytes = old.offset < offset + new.size and offset <= old.offset + old.size": (
            "at equality the offset is set to what it already is"
        ),
    },
    "budgets": {"widths = {'depthwise1': 2, 'conv2': 2, 'dense2': 2}": "it also meets all three"},
    "review": {f"values = [{n}, 5, 5, 5]": "the largest still comes first" for n in (8, 10)},
}

TYPED = ("by_hand", "by_hand = [0b11000110, 0b011]", "by_hand = [0b11000110, 0b00110000]")
