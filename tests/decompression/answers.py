"""Right answers written differently from the reference, and nearly right ones, for tests/course."""

import math

import numpy as np

from helpers.decompression import solutions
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


def expand_with_loops(indices, tables):
    each = len(indices) // len(tables)
    weights = np.zeros((len(tables), each))
    for place, index in enumerate(indices):
        weights[place // each, place % each] = tables[place // each][index]
    return weights.tolist()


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


def recursive_unpack(packed, count, bit_width):
    if not count:
        return []
    last = int.from_bytes(packed, "big") >> (8 * len(packed) - count * bit_width)
    return [*recursive_unpack(packed, count - 1, bit_width), last % 2**bit_width]


def noisy_look_up(indices, tables, channel_axis):
    weights = np.zeros(indices.shape)
    for position in np.ndindex(indices.shape):
        print(position)
        weights[position] = tables[position[channel_axis]][indices[position]]
    return weights.tolist()


def look_up_by_broadcasting(indices, tables, channel_axis):
    rows = np.moveaxis(indices, channel_axis, 0)
    found = np.take_along_axis(tables, rows.reshape(len(tables), -1), 1)
    return np.moveaxis(found.reshape(rows.shape), 0, channel_axis)


class KeywordsAndNumPy:
    def prepare(self, context, node):
        ask = context.allocate_decompression_scratch_buffer
        self.handles = np.array([ask(node, i=1), ask(node=node, index=np.int64(2))])

    def eval(self, context, node):
        w = context.get_tensor_data(node, i=1, handle=self.handles[0])
        bias = context.get_tensor_data(node, 2, scratch=self.handles[1])
        return fully_connected(node, context.get_tensor_data(node, i=0), w, bias)


def in_the_stub(byte):
    def pack(indices, bit_width):
        bits = "".join(format(index, f"0{bit_width}b") for index in indices)
        return bytes(byte(bits[i : i + 8]) for i in range(0, len(bits), 8))

    return pack


def pieces(packed, count, bit_width, layout="08b"):
    bits = "".join(format(byte, layout) for byte in packed)
    return [bits[i * bit_width : (i + 1) * bit_width] for i in range(count)]


def kernel(prepare, w, bias):
    """A kernel from a learner's own lines."""
    lines = f"""
class FullyConnected:
    def prepare(self, context, node):
        ask = context.allocate_decompression_scratch_buffer
        {prepare}

    def eval(self, context, node):
        get = context.get_tensor_data
        w = {w}
        bias = {bias}
        return fully_connected(node, get(node, 0), w, bias)
"""
    names = {"fully_connected": fully_connected}
    exec(lines, names)
    return names["FullyConnected"]


def in_the_loop(same_time, same_bytes):
    def place(new, placed):
        offset = 0
        for old in sorted(placed, key=lambda buffer: buffer.offset):
            if same_time(new, old) and same_bytes(new, old, offset):
                offset = old.offset + old.size
        return offset

    return place


def share_a_step(new, old):
    return old.first <= new.last and new.first <= old.last


def share_a_range(new, old):
    return set(range(old.first, old.last)) & set(range(new.first, new.last))


def share_a_byte(new, old, offset):
    return offset < old.offset + old.size and old.offset < offset + new.size


def unpack_with_bin(packed, count, bit_width):
    bits = bin(int.from_bytes(packed, "big"))[2:]
    return [int(bits[i * bit_width : (i + 1) * bit_width], 2) for i in range(count)]


def unpack_count_bits(packed, count, bit_width):
    bits = "".join(format(byte, "08b") for byte in packed)
    return [int(bits[i : i + bit_width], 2) for i in range(0, count, bit_width)]


ON_SELF, LOCALS = "self.a, self.b = ask(node, 1), ask(node, 2)", "a, b = ask(node, 1), ask(node, 2)"
FIXED_SIZES = (
    "self.a, self.b = (context.request_scratch_buffer(n) if t.lut else -1 "
    "for n, t in zip((24, 12), node.inputs[1:]))"
)
W, BIAS = "get(node, 1, self.a)", "get(node, 2, self.b)"


def finds_its_table_by_value(indices, tables):
    tables, each = tables.tolist(), len(indices) // len(tables)
    return [[t[i] for i in indices[tables.index(t) * each :][:each]] for t in tables]


WRONG = {
    "by_hand": [
        (["11000110", "00110000"], "holds text"),
        ([11000110, 110000], "with its prefix"),
        ([198], "two bytes"),
        ([48, 198], "wrong order"),
        ([0b11011001, 0b10000000], "leading zeros"),
        ([198, 49], "ending in four zeros"),
        ([198, 0], "The result differs"),  # it reads as a known mistake does, but is not that one
    ],
    "pack": [
        (lambda indices, w: solutions.pack(indices, w).lstrip(b"\0"), "differs"),
        (lambda indices, w: solutions.pack(indices, w).rstrip(b"\0"), "differs"),
        (in_the_stub(int), "in base 2"),
        (in_the_stub(lambda piece: int(piece.ljust(8, "0"))), "above 255"),
        (in_the_stub(lambda piece: int(piece.zfill(8), 2)), "go on its right"),
        (in_the_stub(lambda piece: piece.ljust(8, "0")), "still text"),
    ],
    "unpack": [
        (lambda packed, n, w: solutions.unpack(packed.lstrip(b"\0"), n, w), "raised"),
        (lambda *args: [int(bits, 2) for bits in pieces(*args, "b")], "lost its leading zeros"),
        (lambda *args: [int(bits) for bits in pieces(*args)], "in base 2"),
        (lambda packed, n, w: [*packed][:n], "the bytes themselves"),
        (unpack_with_bin, "front of the first byte"),
        (unpack_count_bits, "after `count` bits"),
        (lambda packed, n, w: solutions.unpack(packed[-math.ceil(n * w / 8) :], n, w), "differs"),
    ],
    "expand": [
        (finds_its_table_by_value, "values differ"),
        (lambda i, t: [t[0][n] for n in i], "all in one row"),
        (lambda i, t: [t[k * len(t) // len(i)][n] for k, n in enumerate(i)], "a row of its own"),
        (lambda i, t: [[row[n] for n in i] for row in t], "all of the indices"),
        (lambda i, t: [[row[n] for n in i[: len(i) // len(t)]] for row in t], "first channel's"),
        (lambda i, t: np.take_along_axis(t, np.reshape(i, (-1, len(t))).T, 1), "take turns"),
        (lambda i, t: [row[i[: len(i) / len(t)]] for row in t], "`//` a whole number"),
        (lambda i, t: np.take_along_axis(t, np.reshape(i, (2, -1)), 1), "raised"),
    ],
    "look_up": [
        (lambda i, tables, axis: i.copy(), "still the indices"),
        (lambda i, tables, axis: solutions.look_up(i, tables, -1 if axis == 3 else 0), "differ"),
        (lambda i, tables, axis: tables[axis, i], "not the channel"),
        (lambda i, tables, axis: tables[i, np.indices(i.shape)[axis]], "swapped"),
        (lambda i, tables, axis: tables[np.indices(i.shape)[1 if axis else 0], i], "2-D filter"),
        (lambda i, t, axis: np.copyto(i, solutions.look_up(i, t, axis)) or i, "changed one of"),
    ],
    "kernel": [
        (kernel(LOCALS, "get(node, 1, a)", "get(node, 2, b)"), "local variable of `prepare`"),
        (kernel(LOCALS, W, BIAS), "local variable of `prepare`"),
        (kernel("w = ask(node, 1)", "get(node, 1, w)", "None"), "local variable of `prepare`"),
        (kernel(ON_SELF, "get(node, 1, typo)", BIAS), "name 'typo' is not defined"),
        (kernel(*(s.replace("self", "context") for s in (ON_SELF, W, BIAS))), "share your handles"),
        (kernel(ON_SELF, W, f"self.c = self.c if hasattr(self, 'c') else {BIAS}.copy()"), "keep a"),
        (kernel(LOCALS, W, BIAS), "AttributeError"),
        (kernel(ON_SELF, "get(node, 1)", BIAS), "The bias is right"),
        (kernel(ON_SELF, W, "None"), "is missing"),
        (kernel(FIXED_SIZES, W, BIAS), "bytes of scratch"),
        (kernel(ON_SELF, "get(1, self.a)", BIAS), "must be the node"),
        (kernel(f"ask(node, 1); {ON_SELF}", W, BIAS), "Ask once for each"),
        (kernel(ON_SELF, W, "get(node, 2)"), "The bias has its scratch too"),
        (
            kernel(
                ON_SELF, f"{W} if self.a else get(node, 1)", f"{BIAS} if self.b else get(node, 2)"
            ),
            "counts as false",
        ),
        (kernel("self.a, self.b = ask(node, 0), ask(node, 1)", W, BIAS), "Input 0 is `x`"),
        (
            kernel("self.a = ask(node, 1); self.a = ask(node, 2)", W, "get(node, 2, self.a)"),
            "different names",
        ),
    ],
    "place": [
        (lambda new, placed: solutions.place(new._replace(size=new.size - 1), placed), "differs"),
        (lambda new, placed: min(solutions.place(new, placed), 9999), "differs"),
        (
            in_the_loop(lambda n, o: o.first <= n.first <= o.last, share_a_byte),
            "at the first step",
        ),
        (in_the_loop(share_a_range, share_a_byte), "last step"),
        (in_the_loop(share_a_step, lambda n, o, _: share_a_byte(n, o, n.offset)), "never moves"),
    ],
    "budgets": [
        ({"dense1": 6}, "so is the scratch"),
        ({"conv2": 2, "dense2": 2}, "as narrow as it can bear"),
        ({"conv2": 4, "dense2": 2}, "How few bits"),
        ({"conv2": 2, "depthwise1": 3, "dense2": 3}, "fewer bits"),
        ({"conv1": 2, "depthwise1": 2, "conv2": 2, "dense2": 2}, "leave plain"),
        ({"conv2": 8}, "from 1 to 7"),
        ({"conv2": 2.0}, "whole number"),
    ],
    "growth": [
        (lambda old, new, n: n * 16 * (new // 16 + 1 - (old // 16 + 1)), "rounded up"),
        (lambda old, new, n: (math.ceil(new / 16) - math.ceil(old / 16)) * n, "counts blocks"),
        (lambda old, new, n: (round(new / 16) - round(old / 16)) * 16 * n, "nearest"),
        (lambda old, new, n: 16 * math.ceil(new / 16) * n, "how much more"),
    ],
    "review": [
        ([9, 5], "stored as it is"),
        ([1e308] * 4, "with one value"),
        ([-math.inf, math.inf] * 2, "right by luck"),
        ([math.nan] * 4, "NaN is not"),
    ],
}

RIGHT = {
    "by_hand": [b"\xc6\x30", (198, 48), np.array([198, 48], np.uint8)],
    "pack": [
        pack_with_shifts,
        pack_with_numpy,
        in_the_stub(lambda piece: int(piece, 2) << 8 - len(piece)),
    ],
    "unpack": [
        unpack_with_shifts,
        unpack_with_numpy,
        recursive_unpack,
        lambda *args: bytes(int(bits, 2) for bits in pieces(*args)),
        lambda *args: [float(int(bits, 2)) for bits in pieces(*args)],
    ],
    "expand": [
        lambda i, tables: np.take_along_axis(tables, np.reshape(i, (len(tables), -1)), 1),
        expand_with_loops,
        lambda i, t: [t[c, part] for c, part in enumerate(np.split(np.array(i), len(t)))],
    ],
    "look_up": [look_up_at_once, look_up_by_channel, noisy_look_up, look_up_by_broadcasting],
    "kernel": [EveryInput, BiasFirst, KeywordsAndNumPy, kernel(ON_SELF, W, BIAS)],
    "place": [place_by_trying_each_end, place_as_upstream_does],
    "budgets": [
        {"conv1": None, "depthwise1": 2, "conv2": 2, "dense1": None, "dense2": 2},
        {"conv1": np.int64(2), "depthwise1": 2, "conv2": 2, "dense2": 3},
    ],
    "growth": [
        lambda old, new, n: n * (new + -new % 16 - old - -old % 16),
        lambda old, new, n: (np.ceil(new / 16) - np.ceil(old / 16)) * 16 * n,
    ],
    "review": [[1, 3, 2, 1, 3, 2], np.array([0.5, -1, 0.5, -1]), [math.inf, 0] * 2],
}

SAME_MEANING = {
    "expand": {
        "rows = np.reshape(indices, (len(tables), -2))": "NumPy takes any negative size as -1",
        "return [table[row] for table, row in zip(tables, rows)]": "the same rows, in a list",
    },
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
