"""A history is what a layer has been through: a list of edits and calls."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.arguments import T, one_of, whole
from helpers.arrays import Array
from helpers.caching.checks import PADDINGS, checked
from helpers.caching.model.layer import SETTINGS, Conv1D

DIGITS = [1, 10, 100]  # a kernel whose outputs spell out the inputs that they read
MAX_LENGTH = MAX_HISTORIES = 100_000


@dataclass(frozen=True)
class Edit:
    """Assign `value` to one of the three settings."""

    setting: str
    value: Any

    def __post_init__(self) -> None:
        checked(one_of("setting", self.setting, SETTINGS), self.value)

    def __repr__(self) -> str:
        return f"Edit({self.setting!r}, {self.value!r})"


@dataclass(frozen=True)
class Call:
    """Call the layer on the input 1, 2, ..., length."""

    length: int

    def __post_init__(self) -> None:
        whole("length", self.length, 1, MAX_LENGTH)

    def __repr__(self) -> str:
        return f"Call({self.length})"


History = list[Edit | Call]


def ramp(length: int) -> Array:
    return np.arange(1, whole("length", length, 1, MAX_LENGTH) + 1, dtype=np.int64)


def outcome(layer: Conv1D, length: int) -> list[float] | str:
    """The layer's output on 1, 2, ..., length as a list, or the name of the error it raises."""
    x = ramp(length)
    try:
        return list(layer(x).tolist())
    except ValueError as error:
        return type(error).__name__


def calls(layer: Conv1D, history: History) -> Iterator[int]:
    """Make each edit in turn, stopping at each call to yield its length."""
    for step in history:
        if isinstance(step, Edit):
            setattr(layer, step.setting, step.value)
        else:
            yield step.length


def random_histories(count: int, *, edits: bool = True, seed: int = 0) -> list[History]:
    """Histories of eight steps, each a call on 8 to 10 values or, if `edits`, perhaps an edit."""
    rng = random.Random(seed)
    values: dict[str, Any] = {"strides": (1, 2), "padding": PADDINGS, "dilation_rate": (1, 2)}

    def step() -> Edit | Call:
        if edits and rng.random() < 0.4:
            setting = rng.choice(SETTINGS)
            return Edit(setting, rng.choice(values[setting]))
        return Call(rng.choice((8, 9, 10)))

    return [[step() for _ in range(8)] for _ in range(whole("count", count, 0, MAX_HISTORIES))]


def shrink(history: list[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Drop one step after another, for as long as what is left still fails."""
    for i in reversed(range(len(history))):
        shorter = history[:i] + history[i + 1 :]
        if fails(shorter):
            return shrink(shorter, fails)
    return history
