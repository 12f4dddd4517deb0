"""Pack four indices by hand."""

from collections.abc import Iterator
from typing import Any

from helpers.decompression import solutions
from helpers.decompression.exercises.shared import (
    LEADING_ZEROS,
    LOW_FIRST,
    RIGHT_ALIGNED,
    in_binary,
)
from helpers.decompression.model import lut
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen

INDICES = [6, 1, 4, 3]


def cases() -> Iterator[Scenario]:
    def run(answer: Any) -> Seen:
        bits, right = in_binary(answer), in_binary(lut.pack(INDICES, 3))
        if bits == right:
            return Seen("bytes that hold 6, 1, 4, 3")
        read = ", ".join(map(str, lut.unpack([*answer, 0, 0], len(INDICES), 3)))
        if len(answer) != 2 or read == "6, 1, 4, 3":
            raise NotYet(f"Twelve bits make two bytes, ending in four zeros, but you have {bits}.")
        return Seen(f"{bits}, which hold {read}")

    yield Scenario("Reading four 3-bit indices back from your bytes.", run)


MISTAKES = [
    Mistake([0b11000110, 0b00000011], RIGHT_ALIGNED),
    Mistake([0b00001100, 0b01100011], LEADING_ZEROS),
    Mistake([0b00001110, 0b00000111], LOW_FIRST),
    Mistake([0x61, 0x43], "You gave each index four bits. Here each gets three, with no gaps."),
    Mistake(
        [0b11000100, 0b10001100],
        "You left the end of the first byte empty. The third index starts there, and its last bit "
        "goes into the second byte.",
    ),
    Mistake([0b00110000, 0b11000110], "Those are the right bytes, in the wrong order."),
    Mistake(
        [0b11011001, 0b10000000],
        "A small index has lost its leading zeros. Each takes three bits, so 1 is `001`.",
    ),
]


by_hand = Exercise(
    name="by_hand",
    title="Pack by hand",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Write each index as three binary digits: 6 is `110`, and 1 is `001`.",
        "Join the twelve digits, add four zeros on the right, and cut after the eighth.",
    ],
    why="The indices are 110, 001, 100 and 011. The third is split between the two bytes.",
)
