"""Skip set-up when the shapes repeat, as the pull request did."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.group_conv import ConvOpAfter, ConvOpNative, solutions
from helpers.group_conv.exercises.shared import Shapes, last_rebuilds, listed, results
from helpers.group_conv.inspection import sample
from helpers.kit import Exercise, Mistake, Scenario


def searches(cls: Any, calls: Sequence[Shapes]) -> str:
    op, log = cls(2), []
    op.search = lambda: log.append("search")
    for x, w in calls:
        op.set_up(sample(x), sample(w))
    return f"calls of search: {len(log)}"


def cases() -> Iterator[Scenario]:
    x, w = (2, 4, 3, 5), (2, 2, 1, 1)
    a, fewer, turned = (x, w), ((1, 4, 3, 5), w), ((2, 4, 5, 3), w)
    more_filters, both = (x, (4, 2, 1, 1)), ((1, 4, 3, 5), (4, 2, 1, 1))
    yield Scenario(listed([a]), lambda cls: results(cls(2), [a]))
    yield Scenario(listed([a, a]), partial(last_rebuilds, calls=[a, a]))
    for name, seeds in {"x": (1, 0), "w": (0, 1)}.items():
        label = f"{listed([a, a])}, with new values in {name}"
        yield Scenario(label, partial(last_rebuilds, calls=[a, a], seeds=seeds))
    changes = [[a, other] for other in (turned, fewer, more_filters, both)]
    repeats = [[a, other, other] for other in (fewer, more_filters, both)]
    for calls in [*changes, *repeats, [a, fewer, a], [a, more_filters, a]]:
        yield Scenario(listed(calls), partial(last_rebuilds, calls=calls))
    wide, tall = (x, (2, 2, 1, 3)), (x, (2, 2, 3, 1))
    yield Scenario(listed([wide, tall]), partial(last_rebuilds, calls=[wide, tall]))
    yield Scenario(listed([a, a]), partial(searches, calls=[a, a]))
    yield Scenario(listed([a, fewer, a]), lambda cls: results(cls(2), [a, fewer, a]))


def checking(
    x_key: Callable[[Array], Any] = np.shape,
    w_key: Callable[[Array], Any] = np.shape,
    keeps: Callable[[list[Any], Any], list[Any]] = lambda seen, key: [key],
) -> type:
    """The check with another key, or another rule for which keys it remembers."""

    class Wrong(ConvOpNative):
        seen_x: list[Any] = []
        seen_w: list[Any] = []

        def set_up(self, x: Array, w: Array) -> None:
            self.input_dims = x.shape if x_key(x) in self.seen_x else None
            self.weight_dims = w.shape if w_key(w) in self.seen_w else None
            self.seen_x, self.seen_w = keeps(self.seen_x, x_key(x)), keeps(self.seen_w, w_key(w))
            ConvOpAfter.set_up(self, x, w)  # type: ignore[arg-type]

    return Wrong


class RebuildsEverything(ConvOpNative):
    def set_up(self, x: Array, w: Array) -> None:
        if (x.shape, w.shape) != (self.input_dims, self.weight_dims):
            self.input_dims, self.weight_dims = x.shape, w.shape
            super().set_up(x, w)


class NeverSearches(ConvOpAfter):
    def search(self) -> None:
        self.best_algo_found = False


class AlwaysSearches(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        repeated = (x.shape, w.shape) == (self.input_dims, self.weight_dims)
        super().set_up(x, w)
        if repeated:
            self.search()


class OutputNeedsBoth(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        old, both = self.y_desc, x.shape != self.input_dims and w.shape != self.weight_dims
        super().set_up(x, w)
        self.y_desc = self.y_desc if both else old


def forgetting(name: str) -> type:
    class Wrong(ConvOpAfter):
        def set_up(self, x: Array, w: Array) -> None:
            super().set_up(x, w)
            setattr(self, name, None)

    return Wrong


MISTAKES = [
    *(
        Mistake(forgetting(name), f"`self.{name}` is never updated, so every call looks new.")
        for name in ("input_dims", "weight_dims")
    ),
    Mistake(OutputNeedsBoth, "The output is rebuilt only if both shapes change. One is enough."),
    Mistake(AlwaysSearches, "`self.search()` runs at every call. It belongs inside the last `if`."),
    Mistake(
        checking(w_key=lambda w: w.shape[:2]),
        "A new kernel size goes unnoticed. Compare the whole of `w.shape`.",
    ),
    Mistake(
        ConvOpNative,
        "Everything is rebuilt at every call. Compare the shapes, then store them for next time.",
    ),
    Mistake(
        checking(keeps=lambda seen, key: [*seen, key]),
        "You remember every shape seen, but the operator holds only one set of descriptors. "
        "After A, B, A it still describes B.",
    ),
    Mistake(
        checking(keeps=lambda seen, key: seen or [key]),
        "You compare with the first shapes for ever. Store the new ones whenever you rebuild.",
    ),
    Mistake(
        checking(x_key=lambda x: x.shape[1:]),
        "A new batch size goes unnoticed, but the input descriptor holds that too.",
    ),
    Mistake(
        checking(x_key=np.size, w_key=np.size),
        "You compare the number of elements. 3×5 and 5×3 have equally many, and different "
        "descriptors.",
    ),
    Mistake(
        checking(w_key=lambda w: (w.shape, w.tobytes())),
        "New values in the weights cause a rebuild. A descriptor holds no values: compare shapes.",
    ),
    Mistake(
        RebuildsEverything,
        "You rebuild everything when either shape changes. That is safe, and may even be wiser, "
        "but here we want the pull request's rule: only what the table lists.",
    ),
    Mistake(NeverSearches, "The descriptors are right, but `self.search()` is never called."),
]


last_shape = Exercise(
    name="last_shape",
    title="The last-shape check",
    solutions=solutions,
    defines="Checked",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Begin with two flags, such as `input_changed = x.shape != self.input_dims`. Then store "
        "the new shapes.",
        "Write one `if` for each row of the table, in that order. The output comes last because "
        "it is worked out from the other three.",
    ],
    why="Two comparisons of tuples now stand in for all the library's set-up calls.",
)
