"""Inputs and trials that several exercises use."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv
from helpers.conv.geometry import Shape
from helpers.group_conv import outcome
from helpers.group_conv.inspection import rebuilt, sample
from helpers.kit import Call, NotYet, Scenario, Seen

Shapes = tuple[Shape, Shape]  # of x and w


def four_numbers() -> tuple[Array, Array]:
    """Two images of two one-pixel channels, and a weight for each channel."""
    return np.reshape([1.0, 2, 3, 4], (2, 2, 1, 1)), np.reshape([10.0, 100], (2, 1, 1, 1))


def grouped_problems() -> Iterator[tuple[Array, Array, int]]:
    x, w = four_numbers()
    yield x[:1], w, 2
    yield x.reshape(1, 4, 1, 1), np.reshape([1.0, 10, 100, 1000], (2, 2, 1, 1)), 2
    yield x[:1], np.reshape([1.0, 10, 100, 1000], (4, 1, 1, 1)), 2
    yield x, w, 2
    yield sample((2, 4, 3, 4)), sample((6, 2, 2, 2)), 2
    yield sample((2, 6, 4, 6)), sample((12, 2, 2, 3)), 3
    yield sample((3, 2, 5, 3)), sample((3, 2, 3, 1)), 1


def conv_cases() -> Iterator[Call]:
    return (Call(*problem) for problem in grouped_problems())


def without_conv(forbidden_from: int, refusal: str) -> Scenario:
    """Refuses a right answer that leaves the work to `conv` with this many groups or more."""

    def run(answer: Any) -> str:
        x, w, seen = sample((2, 6, 4, 6)), sample((12, 2, 2, 3)), [0]

        def watch(frame: Any, event: str, _: Any) -> None:
            if event == "call" and frame.f_code is conv.__code__:
                seen.append(frame.f_locals["groups"])

        profiler = sys.getprofile()
        sys.setprofile(watch)
        try:
            y = answer(x, w, 3)
        finally:
            sys.setprofile(profiler)
        if max(seen) >= forbidden_from and np.array_equal(y, conv(x, w, groups=3)):
            raise NotYet(f"The values are right, but {refusal}")
        return "no shortcut"

    return Scenario("", run)


def dealt(count: int, groups: int) -> Array:
    """0, groups, 2 * groups, ..., then 1, 1 + groups, ...: the order of dealing cards."""
    return np.arange(count).reshape(-1, groups).T.ravel()


def listed(calls: Sequence[Shapes]) -> str:
    return "\n".join(f"call {i}: x {x}, w {w}" for i, (x, w) in enumerate(calls, 1))


def last_rebuilds(cls: Any, calls: Sequence[Shapes], seeds: tuple[int, int] = (0, 0)) -> str:
    """What the last call rebuilt. A seed of 1 gives that call's x or w new values."""
    op = cls(2)
    for x, w in calls[:-1]:
        op.set_up(sample(x), sample(w))
    old = op.descriptors
    op.set_up(*map(sample, calls[-1], seeds))
    return f"the last call rebuilt: {', '.join(rebuilt(old, op.descriptors)) or 'nothing'}"


def results(op: Any, calls: Sequence[Shapes]) -> Seen:
    """Each call's outcome in brief, with the library's full message as a note."""
    found = [outcome(op, sample(x), sample(w)) for x, w in calls]
    story = "\n".join(f"call {i}: {words}" for i, words in enumerate(found, 1))
    return Seen([words.split(":")[0] for words in found], story)
