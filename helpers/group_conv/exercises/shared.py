"""Inputs and trials that several exercises use."""

from collections.abc import Iterator, Sequence
from typing import Any
from unittest import mock

import numpy as np

from helpers.arrays import Array
from helpers.conv import conv, forward
from helpers.conv.geometry import Shape
from helpers.group_conv import outcome
from helpers.group_conv.inspection import rebuilt, sample
from helpers.kit import Call, NotYet, Scenario, Seen

Shapes = tuple[Shape, Shape]  # of x and w


def four_numbers() -> tuple[Array, Array]:
    """Two images of two one-pixel channels, and a weight for each channel."""
    return np.reshape([1.0, 2, 3, 4], (2, 2, 1, 1)), np.reshape([10.0, 100], (2, 1, 1, 1))


def fractions(shape: Shape) -> Array:
    """Irregular values that are not whole, and yet multiply and add exactly in float32."""
    return sample(shape) + sample(shape, 1) / 32


def irregular() -> tuple[Array, Array, int]:
    return fractions((2, 6, 4, 6)), fractions((12, 2, 2, 3)), 3


def grouped_problems() -> Iterator[tuple[Array, Array, int]]:
    x, w = four_numbers()
    yield x[:1], w, 2
    yield x.reshape(1, 4, 1, 1), np.reshape([1.0, 10, 100, 1000], (2, 2, 1, 1)), 2
    yield x[:1], np.reshape([1.0, 10, 100, 1000], (4, 1, 1, 1)), 2
    yield x, w, 2
    yield x[:1] / 8, w, 2
    yield sample((2, 4, 3, 4)), sample((6, 2, 2, 2)), 2
    yield irregular()
    yield fractions((3, 2, 5, 3)), fractions((3, 2, 3, 1)), 1
    yield fractions((5, 4, 12, 3)).T, fractions((2, 3, 3, 8)).T, 4  # not packed


def conv_cases() -> Iterator[Call | Scenario]:
    yield from (Call(*problem) for problem in grouped_problems())
    yield Call(fractions((1, 3, 3, 4)), sample((6, 1, 3, 3)).astype(int), 3)  # as the cat's edges
    yield Call(sample((2, 4, 2, 3)).astype(int), fractions((2, 2, 1, 2)), 2)
    yield Scenario("", keeps_groups_apart)
    yield Scenario("", lambda answer: not_lazy(answer(*irregular())))


def is_right(answer: Any, x: Array, w: Array, groups: int) -> bool:
    y, right = answer(x.copy(), w.copy(), groups), conv(x, w, groups=groups)
    return np.shape(y) == right.shape and np.allclose(y, right, equal_nan=True)


def keeps_groups_apart(answer: Any) -> str:
    x, w, groups = irregular()
    was_right = is_right(answer, x, w, groups)
    x[:, 0] = np.nan  # it spreads to whatever it is multiplied by, even a zero
    if was_right and not is_right(answer, x, w, groups):
        raise NotYet(
            "Ordinary values come out right, but a `nan` in one group's input should spoil that "
            "group's outputs and no others. A filter should never meet another group's channels, "
            "even to multiply them by zero: that is the work that groups save."
        )
    return "the groups never meet"


def not_lazy(result: Any) -> str:
    if isinstance(result, Iterator):
        raise NotYet("Return one array. Later cells cannot use a generator or a `map`.")
    return "an array"


def watching_conv() -> Any:
    """A spy that gets (x.shape, w.shape, groups) from each call of `conv`, under any name."""
    # Every call passes through this check. A profile hook would quarrel with the learner's %prun.
    return mock.patch.object(forward, "check_channels", wraps=vars(forward)["check_channels"])


def groups_given_to_conv(answer: Any) -> list[int]:
    """The `groups` of each call of `conv` behind a right result."""
    with watching_conv() as spy:
        answer(*irregular())
    return [call.args[2] for call in spy.call_args_list] if is_right(answer, *irregular()) else []


def dealt(count: int, groups: int) -> Array:
    """0, groups, 2 * groups, ..., then 1, 1 + groups, ...: the order of dealing cards."""
    return np.arange(count).reshape(-1, groups).T.ravel()


def listed(calls: Sequence[Shapes]) -> str:
    return "\n".join(f"call {i}: x {x}, w {w}" for i, (x, w) in enumerate(calls, 1))


def last_set_up(op: Any, calls: Sequence[Shapes], seeds: tuple[int, int] = (0, 0)) -> str:
    """What the last call did again. A seed of 1 gives that call's x or w new values."""
    for x, w in calls[:-1]:
        op.set_up(sample(x), sample(w))
    old = op.descriptors
    op.best_algo_found, op.workspace = False, None  # so that a search reaches the library
    op.miopen.calls.clear()
    op.set_up(*map(sample, calls[-1], seeds))
    names = ", ".join(rebuilt(old, op.descriptors)) or "nothing"
    searched = "searched" if op.miopen.calls["find_algorithm"] else "did not search"
    return f"the last call rebuilt: {names}, and it {searched}"


def results(op: Any, calls: Sequence[Shapes]) -> Seen:
    """Each call's outcome in brief, with the library's full message as a note."""
    found = [outcome(op, sample(x), sample(w)) for x, w in calls]
    story = "\n".join(f"call {i}: {words}" for i, words in enumerate(found, 1))
    return Seen([words.split(":")[0] for words in found], story)
