"""Turn indices into bytes."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from helpers.decompression import solutions
from helpers.decompression.exercises.shared import (
    LEADING_ZEROS,
    LOW_FIRST,
    RIGHT_ALIGNED,
    bit_string,
    groups,
    in_binary,
    index_lists,
    numbers_in,
)
from helpers.kit import Call, Exercise, Mistake, Mistakes, Scenario


def cases() -> Iterator[Scenario]:
    def run(indices: list[int], width: int, answer: Any) -> str:
        return in_binary(Call(indices, width).run(answer))

    for indices, width in index_lists():
        yield Scenario(f"indices = {indices}\nbit_width = {width}", partial(run, indices, width))


def filled(bits: str, extra: int = 0) -> list[int]:
    return numbers_in(bits + "0" * (extra or -len(bits) % 8), 8)


mistakes = Mistakes()


@mistakes.known(LEADING_ZEROS)
def packs_from_the_front(indices: list[int], width: int) -> list[int]:
    bits = bit_string(indices, width)
    return numbers_in("0" * (-len(bits) % 8) + bits, 8)


@mistakes.known(LOW_FIRST)
def packs_low_first(indices: list[int], width: int) -> bytes:
    total = sum(index << (width * i) for i, index in enumerate(indices))
    return total.to_bytes(math.ceil(len(indices) * width / 8), "little")


mistakes += [
    Mistake(
        lambda indices, w: bytes(int(g) for g in groups(bit_string(indices, w), 8)),
        "Your bytes are what the binary digits give when read as a decimal number. `int(piece, 2)` "
        "reads them in base 2.",
    ),
    Mistake(
        lambda indices, w: bytes(int(g.ljust(8, "0")) for g in groups(bit_string(indices, w), 8)),
        "A byte comes out above 255, which eight bits cannot do. One way to get there is to read "
        "binary digits as a decimal number: `int(piece, 2)` reads them in base 2.",
    ),
    Mistake(
        lambda indices, w: bytes(groups(bit_string(indices, w), 8)),  # type: ignore[arg-type]
        'A piece is still text. `int("101", 2)` makes a number of it.',
    ),
    Mistake(lambda indices, w: numbers_in(bit_string(indices, w), 8), RIGHT_ALIGNED),
    Mistake(
        lambda indices, w: bytes(indices),
        "Each index gets a whole byte, so nothing is saved. It should take `bit_width` bits.",
    ),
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


pack = Exercise(
    name="pack",
    title="Pack",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "The last piece may be short, and its missing bits belong on the right.",
        '`piece.ljust(8, "0")` fills a piece on the right, and `int(piece, 2)` makes it a number.',
    ],
    why="The indices form one stream of bits, and only then is it cut into bytes.",
)
