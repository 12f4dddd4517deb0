"""Turn bytes back into indices."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from helpers.decompression import solutions
from helpers.decompression.exercises.shared import (
    bit_string,
    groups,
    in_binary,
    index_lists,
    numbers_in,
)
from helpers.decompression.model import lut
from helpers.kit import Call, Exercise, Mistake, Mistakes, Scenario


def cases() -> Iterator[Scenario]:
    def run(call: Call, answer: Any) -> Any:
        indices = call.run(answer)
        return list(indices) if isinstance(indices, bytes | bytearray) else indices

    whole_streams = [(indices, width, indices) for indices, width in index_lists()]
    beginnings = [([6, 0], 3, [6, 0, 5, 7, 1, 2]), ([17], 5, [17, 30, 9]), ([1], 1, [1] * 9)]
    for indices, width, stored in whole_streams + beginnings:
        packed = lut.pack(stored, width)
        label = f"packed = {in_binary(packed)[:200]}\ncount = {len(indices)}\nbit_width = {width}"
        yield Scenario(label, partial(run, Call(packed, len(indices), width)))


def unpacks_wrongly(
    packed: bytes, count: int, width: int, byte_width: int = 8, step: int = 0
) -> list[int]:
    bits, step = bit_string(packed, byte_width), step or width
    return [int(bits[i * step : i * step + width], 2) for i in range(count)]


mistakes = Mistakes()


@mistakes.known(
    "You start afresh at each byte. An index may begin in one byte and end in the next."
)
def unpacks_each_byte_alone(packed: bytes, count: int, width: int) -> list[int]:
    return [n for byte in packed for n in numbers_in(f"{byte:08b}", width)][:count]


@mistakes.known(
    "The zeros at the front of the first byte are lost, so every bit has moved. There are "
    "`8 * len(packed)` bits in all."
)
def unpacks_one_number(packed: bytes, count: int, width: int) -> list[int]:
    bits = format(int.from_bytes(packed, "big"), "b")
    return [int(bits[i * width : (i + 1) * width], 2) for i in range(count)]


mistakes += [
    Mistake(
        lambda packed, count, w: list(packed)[:count],
        "Those are the bytes themselves. An index is only `bit_width` bits of them.",
    ),
    Mistake(
        lambda packed, count, w: solutions.unpack(packed, count, w)[:1],
        "You give only the first index. All `count` of them are needed.",
    ),
    Mistake(
        lambda packed, count, w: solutions.unpack(packed, count, w)[0],
        "You give the first index alone. Give a list of all `count` of them.",
    ),
    Mistake(
        lambda packed, count, w: unpacks_wrongly(packed, count, w, byte_width=w),
        "A small byte gives you fewer than eight bits. Every byte has eight, whatever the width of "
        'an index: `format(byte, "08b")`.',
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
        lambda packed, count, w: [int(bits) for bits in groups(bit_string(packed, 8), w)[:count]],
        "Those are the right bits, read as decimal numbers. `int(bits, 2)` reads them in base 2.",
    ),
    Mistake(
        lambda packed, count, w: solutions.unpack(packed, count, 3),
        "That is right for 3 bits only. Use `bit_width`.",
    ),
    Mistake(
        lambda packed, count, w: solutions.unpack(packed, len(range(0, count, w)), w),
        "You stop after `count` bits. `count` indices take `count * bit_width` bits.",
    ),
]


unpack = Exercise(
    name="unpack",
    title="Unpack",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "An index may begin in one byte and end in the next. So first join all the bytes into one "
        "string of digits, eight for each byte.",
        "Index `i` is the slice of that string from `i * bit_width` to `(i + 1) * bit_width`. Turn "
        "each slice into a number.",
    ],
    why="The bytes alone do not say how many indices they hold, or how wide. Those two numbers "
    "have to be stored elsewhere.",
)
