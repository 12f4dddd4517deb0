"""Slice a tensor by changing only its pointer and descriptor."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from helpers.conv.geometry import Shape
from helpers.group_conv import solutions
from helpers.group_conv.model.memory import packed
from helpers.group_conv.solutions import Picks
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario


def numbers_in(name: str, values: Any) -> list[int]:
    items = values.tolist() if isinstance(values, np.ndarray) else values
    if not isinstance(items, list | tuple):
        raise NotYet(f"The {name} should be a tuple, with one number for each axis that stays.")
    if not all(isinstance(item, int | np.integer) for item in items):
        raise NotYet(f"The {name} should hold only whole numbers, of type `int`.")
    return [int(item) for item in items]


def run(answer: Any, offset: int, strides: Shape, picks: Picks) -> str:
    found = answer(offset, strides, picks)
    found = tuple(islice(found, 4)) if isinstance(found, Iterator) else found
    if not isinstance(found, tuple | list) or len(found) != 3:
        raise NotYet("Return three things: `offset, shape, strides`.")
    if not isinstance(found[0], int | np.integer):
        raise NotYet("The offset comes first, and is one whole number, of type `int`.")
    shape, steps = numbers_in("shape", found[1]), numbers_in("strides", found[2])
    if len(shape) != len(steps):
        raise NotYet("The shape and the strides should each have one entry for each range.")
    # No step is ever taken along an axis of size 1.
    shown = ["any" if size == 1 else str(step) for size, step in zip(shape, steps)]
    comma = "," if len(shown) == 1 else ""
    return f"offset {found[0]}, shape {tuple(shape)}, strides ({', '.join(shown)}{comma})"


def cases() -> Iterator[Scenario]:
    problems: list[tuple[int, Shape, Picks]] = [
        (0, (1,), (range(2, 5),)),
        (0, (4, 1), (range(1, 3), range(2, 4))),
        (0, (4, 1), (range(3), 2)),
        (0, (4, 1), (range(2), range(2))),  # equal picks
        (0, (12, 4, 1), (2, 2, range(1, 4))),
        (0, (1, 1), (range(1, 4), range(2))),  # equal strides, as in overlapping windows
        (0, (1,), (range(1, 7, 2),)),
        (0, (1,), (range(0, 7, 3),)),
        (5, (1, 6), (range(2, 6), range(1, 5, 2))),
        (0, (4, 1), (range(1, 2), range(4))),
        (3, (20, 5, 1), (1, 2, 3)),
        (0, (4, 1), (range(3), range(3, -1, -1))),
        (11, (-4, -1), (1, range(1, 4))),  # a slice of a reversed view
        (7, (210, 0, 2, 30), (range(4, 0, -3), range(3), 0, range(2, 7, 2))),
    ]
    for offset, strides, picks in problems:
        label = f"view({offset}, {strides}, {picks})"
        yield Scenario(label, partial(run, offset=offset, strides=strides, picks=picks))


def but(
    start: Callable[[int, Shape, list[int]], int] | None = None,
    size: Callable[[range], int] = len,
    stride: Callable[[int, range], int] = lambda stride, pick: stride * pick.step,
) -> Callable[..., Any]:
    """The right answer, with another rule for the offset, a size or a stride."""

    def view(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
        firsts = [pick if isinstance(pick, int) else pick.start for pick in picks]
        kept = [(old, pick) for old, pick in zip(strides, picks) if isinstance(pick, range)]
        right = solutions.view(offset, strides, picks)[0]
        return (
            start(offset, strides, firsts) if start else right,
            tuple(size(pick) for _, pick in kept),
            tuple(stride(*pair) for pair in kept),
        )

    return view


mistakes = Mistakes()


@mistakes.known(
    "Those are the packed strides of the new shape. But nothing has moved in memory, so "
    "neighbours are as far apart as they were."
)
def guesses_packed(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
    offset, shape, _ = solutions.view(offset, strides, picks)
    return offset, shape, packed(shape)


@mistakes.known("A number leaves an axis of size 1. It should drop the axis.")
def keeps_every_axis(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
    ranges = [range(pick, pick + 1) if isinstance(pick, int) else pick for pick in picks]
    return solutions.view(offset, strides, ranges)


@mistakes.known(
    "A number drops its axis, but it moves the offset too, as the start of a range does."
)
def numbers_move_nothing(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
    return solutions.view(offset, strides, [0 if isinstance(p, int) else p for p in picks])


@mistakes.known(
    "The offset points at the lowest index. A range that runs backwards starts at its "
    "highest, which is `pick.start`."
)
def starts_lowest(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
    lowest = [pick if isinstance(pick, int) else min(pick) for pick in picks]
    return solutions.view(offset, strides, lowest)[0], *solutions.view(offset, strides, picks)[1:]


@mistakes.known("A range of one index keeps its axis, with size 1. Only a number drops it.")
def squeezes(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
    picks = [p.start if isinstance(p, range) and len(p) == 1 else p for p in picks]
    return solutions.view(offset, strides, picks)


@mistakes.known(
    "Where two axes have equal picks, both get the stride of the first. A search by value, such "
    "as `picks.index`, finds only the first. `zip(picks, strides)` pairs them by position."
)
def finds_stride_by_pick(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
    return solutions.view(offset, tuple(strides[picks.index(pick)] for pick in picks), picks)


@mistakes.known(
    "Where two axes have equal strides, both get the pick of the first. A search by value, such "
    "as `strides.index`, finds only the first. `zip(picks, strides)` pairs them by position."
)
def finds_pick_by_stride(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
    return solutions.view(offset, strides, [picks[strides.index(step)] for step in strides])


def overwriting(kind: Any, keeps_old_offset: bool) -> Callable[..., Any]:
    """A pick of this kind replaces what the axes before it added to the offset."""

    def view(offset: int, strides: Shape, picks: Picks) -> tuple[int, Shape, Shape]:
        start = offset
        for pick, stride in zip(picks, strides):
            if isinstance(pick, kind):
                start = offset if keeps_old_offset else 0
            start += stride * (pick.start if isinstance(pick, range) else pick)
        return start, *solutions.view(offset, strides, picks)[1:]

    return view


mistakes += [
    Mistake(
        overwriting(kind, keeps_old_offset),
        f"{name} replaces the offset, so what the axes before it added is lost. Every axis adds "
        "its share to one running total, as `offset += ...` does.",
    )
    for kind, name in [(int | range, "Each axis"), (range, "A range"), (int, "A number")]
    for keeps_old_offset in (False, True)
]
mistakes += [
    Mistake(
        but(stride=lambda stride, pick: stride),
        "The strides ignore the step. To take every second element, go twice as far each time.",
    ),
    Mistake(
        but(stride=lambda stride, pick: pick.step),
        "The new stride is the step alone. A step counts places along the axis, and each place "
        "is one old stride further on.",
    ),
    Mistake(
        but(start=lambda offset, strides, firsts: offset),
        "The offset never moves. It should point at the first element that is picked.",
    ),
    Mistake(
        but(start=lambda offset, strides, firsts: offset + sum(firsts)),
        "The offset moves by the indices themselves. Each place along an axis is one stride away.",
    ),
    Mistake(
        but(start=lambda offset, strides, firsts: int(np.dot(strides, firsts))),
        "The old offset is lost. The tensor may itself be a view, which does not start at 0.",
    ),
    Mistake(
        but(size=lambda pick: pick.stop - pick.start),
        "The sizes ignore the step. `len(pick)` counts what a range holds.",
    ),
    Mistake(
        but(size=lambda pick: (pick.stop - pick.start) // pick.step),
        "A size is rounded down: `range(0, 7, 3)` holds 0, 3 and 6. `len(pick)` counts them.",
    ),
    Mistake(
        but(size=lambda pick: (pick.stop - pick.start + pick.step - 1) // pick.step),
        "The size is wrong for a range that runs backwards. `len(pick)` counts either way.",
    ),
    Mistake(
        but(stride=lambda stride, pick: stride * abs(pick.step)),
        "A range that runs backwards steps back through memory. Keep the sign of its step.",
    ),
]

view = Exercise(
    name="view",
    title="Slice without copying",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Take the axes one at a time, with `zip(picks, strides)`. Where is the first element that "
        "is picked? And how far is it from there to the second?",
        "Every axis adds its first index times its stride to the offset. If "
        "`isinstance(pick, range)`, the first index is `pick.start`, and the axis stays, with "
        "size `len(pick)` and a stride that is `pick.step` times the old one.",
    ],
    why="That is all that NumPy and PyTorch do when you slice. The new strides come from the old "
    "strides, and cannot be worked out from the new shape.",
)
