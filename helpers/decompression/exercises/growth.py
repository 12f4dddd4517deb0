"""Work out what alignment adds to the tail."""

from collections.abc import Iterator

from helpers.decompression import solutions
from helpers.decompression.model.arena import align_up
from helpers.kit import Call, Exercise, Mistake


def cases() -> Iterator[Call]:
    for sizes in [(16, 20, 1), (4, 12, 1), (16, 32, 1), (20, 36, 2), (64, 72, 5), (72, 80, 2)]:
        yield Call(*sizes)
    yield from (Call(15, 17, 3), Call(33, 97, 7), Call(48, 48, 4), Call(250, 1001, 2))
    yield from (Call(8, 9, 6), Call(24, 25, 3), Call(32, 33, 11))  # tells 16 from 8 and from 32


MISTAKES = [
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
        "Your room steps up when a size reaches a multiple of 16, which is one byte too soon. A "
        "struct's room is its size rounded up, so 16 bytes take 16, and 17 take 32.",
    ),
    Mistake(
        lambda old, new, operators: align_up(new) - align_up(old),
        "That is the growth of one struct. Every operator has its own.",
    ),
    Mistake(
        lambda old, new, operators: (align_up(new) - old) * operators,
        "You round up the new size only. The old one was rounded up too.",
    ),
    Mistake(
        lambda old, new, operators: align_up(new) * operators,
        "That is all the room that the new structs take. Give how much more it is than before.",
    ),
    Mistake(
        lambda old, new, operators: (align_up(old) - align_up(new)) * operators,
        "The size is right, and the sign is wrong. Growth is the new room less the old.",
    ),
    Mistake(
        lambda old, new, operators: (align_up(new) - align_up(old)) // 16 * operators,
        "That counts blocks of 16 bytes. Give the bytes.",
    ),
    Mistake(
        lambda old, new, operators: (round(new / 16) - round(old / 16)) * 16 * operators,
        "You round to the nearest multiple of 16. A struct needs all its bytes, so round up.",
    ),
]


growth = Exercise(
    name="growth",
    title="The missing bytes",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "A struct of 20 bytes takes 32 bytes of room, and so does one of 32.",
        "The room for one struct is `(size + 15) // 16 * 16`. Compare the new with the old.",
    ],
    why="A struct that crosses a multiple of 16 pays for all 16 bytes. One that does not, pays "
    "nothing.",
)
