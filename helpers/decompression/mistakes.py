"""Plausible wrong answers for lesson 4, each with its diagnosis."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.decompression import after, before, ops, solutions
from helpers.decompression.arena import Buffer, align_up
from helpers.decompression.context import MicroContext
from helpers.decompression.graph import Node
from helpers.kit import Mistake

RIGHT_ALIGNED = "The zeros that fill the last byte go on its right, after the last index."
LEADING_ZEROS = "The spare zeros go at the end of the last byte, not at the front of the first."
LOW_FIRST = "That fills each byte from its low end. The first index takes the highest bits."

BY_HAND = [
    Mistake([0b11000110, 0b00000011], RIGHT_ALIGNED),
    Mistake([0b00001100, 0b01100011], LEADING_ZEROS),
    Mistake([0b00001110, 0b00000111], LOW_FIRST),
    Mistake([0x61, 0x43], "You gave each index four bits. Here each gets three, with no gaps."),
    Mistake(
        [0b11000100, 0b10001100],
        "You left the end of the first byte empty. The third index starts there, and its last bit "
        "goes into the second byte.",
    ),
]


def bit_string(numbers: Iterable[int], width: int) -> str:
    return "".join(format(number, f"0{width}b") for number in numbers)


def groups(bits: str, size: int) -> list[str]:
    return [bits[i : i + size] for i in range(0, len(bits), size)]


def numbers_in(bits: str, size: int) -> list[int]:
    return [int(group, 2) for group in groups(bits, size)]


def filled(bits: str, extra: int = 0) -> list[int]:
    return numbers_in(bits + "0" * (extra or -len(bits) % 8), 8)


def packs_from_the_front(indices: list[int], width: int) -> list[int]:
    bits = bit_string(indices, width)
    return numbers_in("0" * (-len(bits) % 8) + bits, 8)


def packs_low_first(indices: list[int], width: int) -> bytes:
    total = sum(index << (width * i) for i, index in enumerate(indices))
    return total.to_bytes(math.ceil(len(indices) * width / 8), "little")


PACK = [
    Mistake(
        lambda indices, w: bytes(int(g) for g in groups(bit_string(indices, w), 8)),
        "`int(piece)` reads the digits as a decimal number. Give it the base, 2.",
    ),
    Mistake(lambda indices, w: numbers_in(bit_string(indices, w), 8), RIGHT_ALIGNED),
    Mistake(packs_from_the_front, LEADING_ZEROS),
    Mistake(packs_low_first, LOW_FIRST),
    Mistake(
        lambda indices, w: filled(bit_string(indices, 1)),
        "A small index has lost its leading zeros. Each takes exactly `bit_width` bits, so at "
        "width 3 the index 1 is `001`.",
    ),
    Mistake(
        lambda indices, w: filled(bit_string(indices, w), 8 - len(indices) * w % 8),
        "When the bits fill their last byte exactly, you add a whole byte of zeros. Add none.",
    ),
    Mistake(
        lambda indices, w: solutions.pack(indices, w)[: len(indices) * w // 8],
        "You drop the last byte when it is not full. Fill it with zeros and keep it.",
    ),
    Mistake(
        lambda indices, w: solutions.pack(indices, 3),
        "That is right for 3 bits only. Use `bit_width`.",
    ),
]


def unpacks_wrongly(
    packed: bytes, count: int, width: int, byte_width: int = 8, step: int = 0
) -> list[int]:
    bits, step = bit_string(packed, byte_width), step or width
    return [int(bits[i * step : i * step + width], 2) for i in range(count)]


UNPACK = [
    Mistake(
        lambda packed, count, w: unpacks_wrongly(packed, count, w, byte_width=w),
        'A byte has eight bits, whatever the width of an index: `format(byte, "08b")`.',
    ),
    Mistake(
        partial(unpacks_wrongly, step=1),
        "Your slices overlap, because each starts one bit after the last. Index `i` starts at "
        "`i * bit_width`.",
    ),
    Mistake(
        lambda packed, count, w: numbers_in(bit_string(packed, 8), w),
        "You read the zeros that fill the last byte as more indices. Stop after `count`.",
    ),
    Mistake(
        lambda packed, count, w: numbers_in(bit_string(packed, 8), w)[: len(packed) * 8 // w],
        "You read as many indices as the bytes could hold. Some of those are only the zeros that "
        "fill the last byte, so stop after `count`.",
    ),
    Mistake(
        partial(unpacks_wrongly, byte_width=1),
        "A small byte has lost its leading zeros, so the bits after it have moved. Every byte "
        'gives eight bits: `format(byte, "08b")`.',
    ),
    Mistake(
        lambda packed, count, w: [
            int.from_bytes(packed, "little") >> (w * i) & (2**w - 1) for i in range(count)
        ],
        "That reads each byte from its low end. The first index is in the highest bits.",
    ),
    Mistake(
        lambda packed, count, w: groups(bit_string(packed, 8), w)[:count],
        "Those are the right bits, still as text. `int(bits, 2)` makes a number of them.",
    ),
    Mistake(
        lambda packed, count, w: solutions.unpack(packed, count, 3),
        "That is right for 3 bits only. Use `bit_width`.",
    ),
]


def in_blocks(indices: Array, tables: Array, axis: int) -> Array:
    return solutions.look_up(indices.reshape(len(tables), -1), tables, 0).reshape(indices.shape)


def channels_in_front(indices: Array, tables: Array, axis: int) -> Array:
    return solutions.look_up(np.moveaxis(indices, axis, 0), tables, 0)


LOOK_UP = [
    Mistake(
        lambda indices, tables, axis: solutions.look_up(indices, tables, 0),
        "This is the depthwise trap. You always take the channel from axis 0, but a depthwise "
        "filter has its channels last. Its axis 0 has length 1, so every weight got table 0.",
    ),
    Mistake(
        lambda indices, tables, axis: np.stack([row[indices[c]] for c, row in enumerate(tables)]),
        "This is the depthwise trap. You look for every channel along axis 0, but a depthwise "
        "filter has its channels last. Use `channel_axis`.",
    ),
    Mistake(
        lambda indices, tables, axis: solutions.look_up(indices, tables, -1),
        "You always take the channel from the last axis. Most filters have it first, so use "
        "`channel_axis`.",
    ),
    Mistake(
        in_blocks,
        "This is the depthwise trap. You give each table one unbroken block of the weights. With "
        "the channels last they take turns: 0, 1, 0, 1 and so on.",
    ),
    Mistake(
        lambda indices, tables, axis: tables[0][indices],
        "Every weight is looked up in table 0. Each channel has its own row of `tables`.",
    ),
    Mistake(
        channels_in_front,
        "The values are right, but you left the channels in front. The result must have the shape "
        "of `indices`, so move that axis back.",
    ),
    Mistake(
        lambda indices, tables, axis: channels_in_front(indices, tables, axis).reshape(
            indices.shape
        ),
        "You gathered the weights channel by channel, and `reshape` does not put them back in "
        "their places. `np.moveaxis` does.",
    ),
    Mistake(
        lambda indices, tables, axis: tables[indices],
        "`tables[indices]` uses each index to pick a whole table. The channel picks the table, "
        "and the index picks one entry of it.",
    ),
]


class KeepsNoHandles(after.FullyConnected):
    eval = before.FullyConnected.eval


class AsksTooLate(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        pass

    def eval(self, context: MicroContext, node: Node) -> Array:
        super().prepare(context, node)
        return super().eval(context, node)


class FilterOnly:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.scratch = context.allocate_decompression_scratch_buffer(node, 1)

    def eval(self, context: MicroContext, node: Node) -> Array:
        x, bias = context.get_tensor_data(node, 0), context.get_tensor_data(node, 2)
        return ops.fully_connected(node, x, context.get_tensor_data(node, 1, self.scratch), bias)


class OneHandle(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        handle = context.allocate_decompression_scratch_buffer(node, 1)
        self.filter_scratch = self.bias_scratch = handle


class Swapped(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        super().prepare(context, node)
        self.filter_scratch, self.bias_scratch = self.bias_scratch, self.filter_scratch


class DecodesOnce(after.FullyConnected):
    w: Any = None

    def eval(self, context: MicroContext, node: Node) -> Array:
        if self.w is None:
            self.w = context.get_tensor_data(node, 1, self.filter_scratch).copy()
        bias = context.get_tensor_data(node, 2, self.bias_scratch)
        return ops.fully_connected(node, context.get_tensor_data(node, 0), self.w, bias)


class LosesItsHandles(after.FullyConnected):
    def eval(self, context: MicroContext, node: Node) -> Array:
        raise NameError("name 'handle' is not defined")  # as a local of prepare would


class SharesItsHandles(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        allocate = context.allocate_decompression_scratch_buffer
        type(self).filter_scratch, type(self).bias_scratch = allocate(node, 1), allocate(node, 2)


KERNEL = [
    Mistake(
        LosesItsHandles,
        "Your code uses a name that is not defined there. If it is a handle, remember that the "
        "local variables of `prepare` are gone by the time of `eval`. Keep it on `self`.",
    ),
    Mistake(
        SharesItsHandles,
        "All layers share your handles, so the last one prepared overwrites the rest. Each layer "
        "has its own kernel object: keep them on `self`.",
    ),
    Mistake(
        before.FullyConnected,
        "This kernel asks for no scratch, and reads the packed bytes as weights, like the old one.",
    ),
    Mistake(
        KeepsNoHandles,
        "You ask for the scratch, but `get_tensor_data` decodes only if you pass it the handle.",
    ),
    Mistake(FilterOnly, "The filter is right. The bias, input 2, can be compressed as well."),
    Mistake(
        AsksTooLate,
        "You ask for scratch in `eval`. By then the memory has been shared out, so ask in "
        "`prepare`, and keep the handles on `self`.",
    ),
    Mistake(
        OneHandle,
        "The filter and the bias share one handle. Both are needed at once, so each needs its own.",
    ),
    Mistake(Swapped, "The two handles are swapped. The filter is input 1, and the bias input 2."),
    Mistake(
        DecodesOnce,
        "You keep the decoded filter between inferences. On the device other operators reuse that "
        "scratch, and a private copy would hold on to RAM for ever. Decode on every `eval`.",
    ),
]


def placing(rival: Callable[[Buffer, Buffer], bool], new: Buffer, placed: list[Buffer]) -> int:
    """The right search for a gap, among the wrong buffers."""
    rivals = [old._replace(first=new.first, last=new.last) for old in placed if rival(new, old)]
    return solutions.place(new, rivals)


def same_time(new: Buffer, placed: list[Buffer]) -> list[Buffer]:
    return [old for old in placed if old.first <= new.last and new.first <= old.last]


def unsorted(new: Buffer, placed: list[Buffer]) -> int:
    offset = 0
    for old in same_time(new, placed):
        if old.offset < offset + new.size and offset < old.offset + old.size:
            offset = old.offset + old.size
    return offset


def looks_at_the_first_byte(new: Buffer, placed: list[Buffer]) -> int:
    return solutions.place(new._replace(size=1), placed)


def steps_back(new: Buffer, placed: list[Buffer]) -> int:
    offset = 0
    for old in sorted(same_time(new, placed), key=lambda buffer: buffer.offset):
        if old.offset < offset + new.size:
            offset = old.offset + old.size
    return offset


def placing_by(
    clash: Callable[[int, int, int, int], bool], new: Buffer, placed: list[Buffer]
) -> int:
    """The right buffers, with a wrong test of whether two ranges of bytes overlap."""
    offset = 0
    for old in sorted(same_time(new, placed), key=lambda buffer: buffer.offset):
        if clash(offset, offset + new.size, old.offset, old.offset + old.size):
            offset = old.offset + old.size
    return offset


PLACE = [
    Mistake(
        partial(placing_by, lambda a, b, low, high: True),
        "You move past a buffer even when it is not in the way. `new` may fit in a gap below it.",
    ),
    Mistake(
        partial(placing, lambda new, old: new.first <= old.last),
        "That is half of the test for a shared step. `old` may also begin after `new` has ended.",
    ),
    Mistake(
        partial(placing, lambda new, old: old.first <= new.last),
        "That is half of the test for a shared step. `old` may also end before `new` begins.",
    ),
    Mistake(
        partial(placing, lambda new, old: any(new.first <= t <= new.last for t in old[1:3])),
        "You miss a placed buffer that begins before `new` and ends after it.",
    ),
    Mistake(
        partial(placing_by, lambda a, b, low, high: low <= a < high or low < b <= high),
        "You test whether either end of `new` lies in `old`. A large `new` can cover all of `old`.",
    ),
    Mistake(
        partial(placing_by, lambda a, b, low, high: a <= low < b),
        "You test only where `old` begins. It may begin below `offset`, and still reach above it.",
    ),
    Mistake(
        partial(placing, lambda new, old: True),
        "You keep clear of every placed buffer. One that shares no step with `new` can share its "
        "bytes, and that is the planner's whole saving.",
    ),
    Mistake(
        partial(placing, lambda new, old: old.first < new.last and new.first < old.last),
        "Both ends of a lifetime count. A buffer whose last step is 2 is still being read while "
        "one whose first step is 2 is written.",
    ),
    Mistake(
        partial(
            placing, lambda new, old: bool({new.first, new.last} & {*range(old[1], old[2] + 1)})
        ),
        "You miss a placed buffer whose whole life lies inside that of `new`.",
    ),
    Mistake(
        lambda new, placed: max((b.offset + b.size for b in same_time(new, placed)), default=0),
        "That is safe, but it always goes on top. Use a gap lower down if `new` fits in it.",
    ),
    Mistake(
        lambda new, placed: solutions.place(new._replace(size=new.size + 1), placed),
        "You pass over a gap of exactly the right size. A buffer may end where the next begins.",
    ),
    Mistake(
        looks_at_the_first_byte,
        "You test only where `new` begins. It may begin in a gap, and still run into `old`.",
    ),
    Mistake(
        unsorted,
        "`placed` is in no useful order, so moving above one buffer can land you on another that "
        "you have already passed. Go through them by rising offset.",
    ),
    Mistake(
        steps_back,
        "Your offset moved down, to the end of a small buffer that lies within the bytes of a "
        "larger one. `old` is not in the way if it ends at or below `offset`.",
    ),
]

WIDTHS = [
    Mistake(
        {"dense1": 3},
        "It fits the flash, but not the RAM. `dense1` needs its 12,288 bytes of scratch at every "
        "width, so the largest layer is the one that you cannot compress.",
    ),
    Mistake(
        {"conv2": 2},
        "RAM and accuracy are fine, but the file is too large. Once `conv2` is as narrow as it "
        "can bear, the rest has to come from the small layers.",
    ),
    Mistake(
        {"conv2": 1},
        "It fits, but it misreads too many digits. Give a bit back to the layer that suffers "
        "most, and look for those bytes in another.",
    ),
]

GROWTH = [
    Mistake(
        lambda old, new, operators: (new - old) * operators,
        "Those are the bytes asked for. Each struct also loses the bytes up to the next multiple "
        "of 16.",
    ),
    Mistake(
        lambda old, new, operators: align_up(new - old) * operators,
        "You round the difference. Round each size instead: new fields may fit in bytes that were "
        "being wasted anyway.",
    ),
    Mistake(
        lambda old, new, operators: align_up(new * operators) - align_up(old * operators),
        "You round the total. Each operator's struct is allocated, and so rounded, on its own.",
    ),
    Mistake(
        lambda old, new, operators: (new // 16 - old // 16) * 16 * operators,
        "A struct's room is its size rounded up, and an exact multiple of 16 stays as it is. "
        "`//` alone does not do that; `math.ceil` does.",
    ),
    Mistake(
        lambda old, new, operators: align_up(new) - align_up(old),
        "That is the growth of one struct. Every operator has its own.",
    ),
    Mistake(
        lambda old, new, operators: (align_up(new) - old) * operators,
        "The old size was rounded up too.",
    ),
]

REVIEW = [
    Mistake(
        [3, 1, 2],
        "This column is stored as it is, so the new code never runs. Look at when `coded` is true.",
    ),
    Mistake(
        [5, 5, 5, 5],
        "The column is coded, but with one value every row is as large as any other.",
    ),
    Mistake(
        [5, 5, 9, 9],
        "The column is coded, and the patch is right by luck: the largest value also has the "
        "largest code. What decides a value's code?",
    ),
]
