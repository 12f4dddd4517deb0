"""Find the lowest free offset for a buffer."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.decompression import solutions
from helpers.decompression.model.arena import Buffer, first_gap
from helpers.kit import Exercise, Mistake, Mistakes, Scenario


def cases() -> Iterator[Scenario]:
    low, high = Buffer(32, 1, 2, 0), Buffer(48, 1, 3, 64)
    situations = [
        (Buffer(16, 1, 2), []),
        (Buffer(16, 1, 2), [low]),
        (Buffer(16, 3, 4), [low]),
        (Buffer(16, 2, 3), [low]),
        (Buffer(16, 0, 1), [low]),
        (Buffer(16, 0, 0), [low]),
        (Buffer(16, 0, 4), [low]),
        (Buffer(16, 2, 2), [Buffer(32, 0, 4, 0)]),
        (Buffer(64, 1, 1), [Buffer(16, 1, 1, 16)]),
        (Buffer(17, 1, 1), [Buffer(16, 1, 1, 16)]),
        (Buffer(16, 1, 1), [Buffer(1, 1, 1, 0)]),
        (Buffer(16, 1, 2), [Buffer(48, 0, 1, 0), Buffer(32, 2, 3, 32)]),
        (Buffer(16, 1, 2), [low, high]),
        (Buffer(32, 1, 2), [low, high]),
        (Buffer(48, 1, 2), [high, low]),
        (Buffer(16, 1, 2), [Buffer(96, 0, 1, 0), Buffer(16, 2, 3, 32)]),
        (Buffer(48, 6, 7), [Buffer(12_288, 6, 6, 0), Buffer(256, 5, 6, 12_288)]),
    ]
    random = np.random.RandomState(4)
    for _ in range(3):
        placed: list[Buffer] = []
        for size, first, life in random.randint(0, [6, 5, 3], (9, 3)).tolist():
            new = Buffer(16 * (size + 1), first, first + life)
            situations.append((new, list(placed)))
            placed.append(new._replace(offset=first_gap(new, placed)))

    def run(new: Buffer, placed: list[Buffer], answer: Any) -> Any:
        return answer(new, list(placed))  # the planner hands over a copy, so sorting it is harmless

    for new, placed in situations:
        listed = ",\n          ".join(map(repr, placed))
        label = f"new = Buffer(size={new.size}, first={new.first}, last={new.last})"
        yield Scenario(f"{label}\nplaced = [{listed}]", partial(run, new, placed))


def placing(rival: Callable[[Buffer, Buffer], bool], new: Buffer, placed: list[Buffer]) -> int:
    """The right search for a gap, among the wrong buffers."""
    rivals = [old._replace(first=new.first, last=new.last) for old in placed if rival(new, old)]
    return solutions.place(new, rivals)


def same_time(new: Buffer, placed: list[Buffer]) -> list[Buffer]:
    return [old for old in placed if old.first <= new.last and new.first <= old.last]


def placing_by(
    clash: Callable[[int, int, int, int], bool], new: Buffer, placed: list[Buffer]
) -> int:
    """The right buffers, with a wrong test of whether two ranges of bytes overlap."""
    offset = 0
    for old in sorted(same_time(new, placed), key=lambda buffer: buffer.offset):
        if clash(offset, offset + new.size, old.offset, old.offset + old.size):
            offset = old.offset + old.size
    return offset


mistakes = Mistakes()


@mistakes.known("You accept a gap that is too small: `new` begins in it, and then runs into `old`.")
def looks_at_the_first_byte(new: Buffer, placed: list[Buffer]) -> int:
    return solutions.place(new._replace(size=1), placed)


@mistakes.known(
    "`placed` is in no useful order, so moving above one buffer can land you on another that "
    "you have already passed. Go through them by rising offset."
)
def unsorted(new: Buffer, placed: list[Buffer]) -> int:
    offset = 0
    for old in same_time(new, placed):
        if old.offset < offset + new.size and offset < old.offset + old.size:
            offset = old.offset + old.size
    return offset


@mistakes.known(
    "Your offset moved down, to the end of a small buffer that lies within the bytes of a "
    "larger one. `old` is not in the way if it ends at or below `offset`."
)
def steps_back(new: Buffer, placed: list[Buffer]) -> int:
    offset = 0
    for old in sorted(same_time(new, placed), key=lambda buffer: buffer.offset):
        if old.offset < offset + new.size:
            offset = old.offset + old.size
    return offset


mistakes += [
    Mistake(
        lambda new, placed: 0,
        "Every buffer goes at offset 0, even when another is using those bytes at the same step.",
    ),
    Mistake(
        partial(placing_by, lambda a, b, low, high: True),
        "You move past a buffer even when it is not in the way. `new` may fit in a gap below it.",
    ),
    Mistake(
        partial(placing, lambda new, old: new.first <= old.last),
        "You keep clear of a buffer that begins only after `new` has ended. The two share no step.",
    ),
    Mistake(
        partial(placing, lambda new, old: old.first <= new.last),
        "You keep clear of a buffer that has ended before `new` begins. The two share no step.",
    ),
    Mistake(
        partial(placing, lambda new, old: any(new.first <= t <= new.last for t in old[1:3])),
        "You miss a placed buffer that begins before `new` and ends after it.",
    ),
    Mistake(
        partial(placing_by, lambda a, b, low, high: low <= a < high or low < b <= high),
        "You miss a small `old` whose bytes lie wholly inside those of `new`.",
    ),
    Mistake(
        partial(placing_by, lambda a, b, low, high: a <= low < b),
        "You miss an `old` that begins below `offset`, and still reaches above it.",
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
        partial(placing, lambda new, old: old.first <= new.first <= old.last),
        "You keep clear only of buffers in use at the first step of `new`. `old` may begin later, "
        "while `new` is still needed.",
    ),
    Mistake(
        partial(placing, lambda new, old: max(old.first, new.first) < min(old.last, new.last)),
        "You leave out each buffer's last step, at which it is still needed.",
    ),
    Mistake(
        lambda new, placed: placing_by(
            lambda a, b, low, high: low < new.offset + new.size, new, placed
        ),
        "You test `new` at a place that never moves, just below 0. It has no offset of its own "
        "yet: the place to try is `offset`, which rises as the loop goes on.",
    ),
]


place = Exercise(
    name="place",
    title="Place a buffer",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Two buffers share a step if each one's `first` is no later than the other's `last`.",
        "They share a byte if each one begins below the other's end. `new` would end at "
        "`offset + new.size`. That end is not one of its bytes, so use `<` this time.",
    ],
    why="Two buffers may share bytes or steps, but never both.",
)
