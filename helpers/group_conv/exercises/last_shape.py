"""Skip set-up when the shapes repeat. After a change, any rule that leaves nothing stale passes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.group_conv import ConvOpAfter, ConvOpNative, solutions
from helpers.group_conv.exercises.shared import Shapes, last_set_up, listed, results
from helpers.group_conv.inspection import DESCRIPTORS, sample
from helpers.kit import Exercise, Mistake, Mistakes, Scenario

GROUPS = 2


def after_a_change(cls: Any, calls: Sequence[Shapes]) -> str:
    """Which descriptors differ from a fresh operator's, and whether the last call searched."""
    op, fresh = cls(GROUPS), ConvOpNative(GROUPS)
    searched = last_set_up(op, calls).rpartition(", ")[2]
    fresh.set_up(*map(sample, calls[-1]))
    pairs = zip(DESCRIPTORS, op.descriptors, fresh.descriptors)
    stale = ", ".join(name for name, found, right in pairs if found != right)
    return f"after the last call, missing or out of date: {stale or 'nothing'}, {searched}"


def cases() -> Iterator[Scenario]:
    def changed(*calls: Shapes) -> Scenario:
        return Scenario(listed(calls), partial(after_a_change, calls=calls))

    def repeated(*calls: Shapes, seeds: tuple[int, int] = (0, 0), note: str = "") -> Scenario:
        return Scenario(listed(calls) + note, lambda cls: last_set_up(cls(GROUPS), calls, seeds))

    x, w = (2, 4, 3, 5), (2, 2, 1, 1)
    a, fewer, more_filters = (x, w), ((1, 4, 3, 5), w), (x, (4, 2, 1, 1))
    both = ((2, 6, 3, 5), (2, 3, 1, 1))
    yield changed(a)
    yield repeated(a, a)
    yield repeated(a, a, seeds=(1, 0), note=", with new values in x")
    yield repeated(a, a, seeds=(0, 1), note=", with new values in w")
    for other in (fewer, more_filters, both):
        yield from (changed(a, other), repeated(a, other, other), changed(a, other, a))
    yield from (changed(a, (other, w)) for other in [(2, 4, 5, 3), (2, 4, 4, 5), (2, 4, 3, 4)])
    yield from (changed(a, (x, other)) for other in [(2, 2, 1, 3), (2, 2, 3, 1)])
    yield changed((x, (2, 2, 1, 3)), (x, (2, 2, 3, 1)))
    yield repeated(*[((2, 2, 1, 1), (2, 1, 1, 1))] * 3)
    yield Scenario(listed([a, fewer, a]), lambda cls: results(cls(GROUPS), [a, fewer, a]))


mistakes = Mistakes()


@mistakes.known(
    "The first call builds no descriptor. Either its shapes do not seem new, as when they are "
    "stored before they are compared, or new shapes do not lead to the work of setting up."
)
class ComparesAfterStoring(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        self.input_dims, self.weight_dims = x.shape, w.shape
        super().set_up(x, w)


@mistakes.known("The output is described again only if both shapes change. One is enough.")
class OutputNeedsBoth(ConvOpNative):
    def set_up(self, x: Array, w: Array) -> None:
        new_x, new_w = x.shape != self.input_dims, w.shape != self.weight_dims
        self.input_dims, self.weight_dims = x.shape, w.shape
        if new_x:
            self.describe_input(x)
        if new_w:
            self.describe_convolution(x, w)
            self.describe_weights(w)
        if new_x and new_w:
            self.describe_output()
            self.search()


@mistakes.known(
    "When the search runs, a descriptor is still missing. It needs all four, the output's too."
)
class SearchesEarly(ConvOpAfter):
    def describe_output(self) -> None:
        self.search()
        super().describe_output()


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


def searching(when: Callable[[bool, bool], bool]) -> type:
    """The check, with another rule for whether a changed x or w calls for a search."""

    class Wrong(ConvOpAfter):
        def set_up(self, x: Array, w: Array) -> None:
            wanted = when(x.shape != self.input_dims, w.shape != self.weight_dims)
            found, self.best_algo_found = self.best_algo_found, True  # holds the right search off
            super().set_up(x, w)
            self.best_algo_found = found
            if wanted:
                self.search()

    return Wrong


def forgetting(name: str) -> type:
    class Wrong(ConvOpAfter):
        def set_up(self, x: Array, w: Array) -> None:
            super().set_up(x, w)
            setattr(self, name, None)

    return Wrong


mistakes += [
    Mistake(
        forgetting(name),
        f"A repeated shape of `{tensor}` is treated as new. Store it for the next call, and "
        f"compare it then with the shape of `{tensor}`.",
    )
    for name, tensor in [("input_dims", "x"), ("weight_dims", "w")]
]
mistakes += [
    Mistake(
        searching(lambda x, w: True),
        "The search runs at every call. It should run only when a shape has changed.",
    ),
    Mistake(
        searching(lambda x, w: x and w),
        "The search runs only if both shapes change. Either one calls for it.",
    ),
    Mistake(searching(lambda x, w: x), "A new shape of `w` alone brings no search. It should."),
    Mistake(searching(lambda x, w: w), "A new shape of `x` alone brings no search. It should."),
    Mistake(searching(lambda x, w: False), "The descriptors are right, but the search never runs."),
    Mistake(
        checking(w_key=lambda w: w.shape[:2]),
        "A new kernel size goes unnoticed. Compare the whole of `w.shape`.",
    ),
    Mistake(
        ConvOpNative,
        "Everything is rebuilt at every call. Are the shapes stored for next time? And are they "
        "compared by value, with `!=`? Each `x.shape` is a new tuple, so `is not` always holds.",
    ),
    Mistake(
        checking(keeps=lambda seen, key: [*seen, key]),
        "A shape that was seen at any earlier call is treated as unchanged. But the operator "
        "holds only one set of descriptors, so after A, B, A it still describes B.",
    ),
    Mistake(
        checking(keeps=lambda seen, key: seen or [key]),
        "Each call is compared with the first call, and not with the last one. Store the new "
        "shapes whenever you rebuild.",
    ),
    Mistake(
        checking(x_key=lambda x: x.shape[1:]),
        "A new batch size goes unnoticed, but the input descriptor holds that too.",
    ),
    Mistake(
        checking(x_key=np.size, w_key=np.size),
        "A new shape with as many elements goes unnoticed. 3×5 and 5×3 need different descriptors.",
    ),
    Mistake(
        checking(w_key=lambda w: (w.shape, w.tobytes())),
        "New values in the weights cause a rebuild. A descriptor holds no values: compare shapes.",
    ),
]

last_shape = Exercise(
    name="last_shape",
    title="The last-shape check",
    solutions=solutions,
    defines="Checked",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Compare `x.shape` with `self.input_dims`, and `w.shape` with `self.weight_dims`. Only "
        "after that, store the new shapes there for the next call.",
        "If either shape differs, `super().set_up(x, w)` builds all four descriptors and searches.",
    ],
    why="While the shapes repeat, comparing them stands in for all the library's set-up calls. "
    "After a change it is safe to rebuild everything. The pull request rebuilds less.",
)
