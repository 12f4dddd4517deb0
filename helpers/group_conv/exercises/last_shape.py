"""Skip set-up when the shapes repeat, as the pull request did."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.group_conv import ConvOpAfter, ConvOpNative, solutions
from helpers.group_conv.exercises.shared import Shapes, last_set_up, listed, results
from helpers.kit import Exercise, Mistake, Scenario


def cases() -> Iterator[Scenario]:
    def last(*calls: Shapes, seeds: tuple[int, int] = (0, 0), note: str = "") -> Scenario:
        return Scenario(listed(calls) + note, lambda cls: last_set_up(cls(2), calls, seeds))

    x, w = (2, 4, 3, 5), (2, 2, 1, 1)
    a, fewer, more_filters = (x, w), ((1, 4, 3, 5), w), (x, (4, 2, 1, 1))
    both = ((2, 6, 3, 5), (2, 3, 1, 1))
    yield Scenario(listed([a]), lambda cls: results(cls(2), [a]))
    yield last(a, a)
    yield last(a, a, seeds=(1, 0), note=", with new values in x")
    yield last(a, a, seeds=(0, 1), note=", with new values in w")
    for other in (fewer, more_filters, both):
        yield from (last(a, other), last(a, other, other), last(a, other, a))
    yield from (last(a, (other, w)) for other in [(2, 4, 5, 3), (2, 4, 4, 5), (2, 4, 3, 4)])
    yield from (last(a, (x, other)) for other in [(2, 2, 1, 3), (2, 2, 3, 1)])
    yield last((x, (2, 2, 1, 3)), (x, (2, 2, 3, 1)))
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


class SearchesEarly(ConvOpAfter):
    def describe_output(self) -> None:
        self.search()
        super().describe_output()


def forgetting(name: str) -> type:
    class Wrong(ConvOpAfter):
        def set_up(self, x: Array, w: Array) -> None:
            super().set_up(x, w)
            setattr(self, name, None)

    return Wrong


MISTAKES = [
    *(
        Mistake(
            forgetting(name),
            f"A repeated shape looks new. Is `self.{name}` stored, and then compared with the new "
            "shape of the same tensor?",
        )
        for name in ("input_dims", "weight_dims")
    ),
    Mistake(OutputNeedsBoth, "The output is rebuilt only if both shapes change. One is enough."),
    Mistake(
        searching(lambda x, w: True),
        "`self.search()` runs at every call. It belongs inside the last `if`.",
    ),
    Mistake(
        searching(lambda x, w: x and w),
        "You search only if both shapes change. Either one calls for it.",
    ),
    Mistake(searching(lambda x, w: x), "A new shape of `w` alone brings no search. It should."),
    Mistake(searching(lambda x, w: w), "A new shape of `x` alone brings no search. It should."),
    Mistake(
        solutions.PadsAgain,
        "You also describe the convolution again when `x` changes. That is safe, and cures a "
        "fault that the pull request kept, but here we want only what the table lists.",
    ),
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
        "You remember every shape seen, but the operator holds only one set of descriptors. "
        "After A, B, A it still describes B.",
    ),
    Mistake(
        checking(keeps=lambda seen, key: seen or [key]),
        "The first call's shapes are kept for ever. Store the new ones whenever you rebuild.",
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
    Mistake(
        RebuildsEverything,
        "You rebuild everything when either shape changes. That is safe, and may even be wiser, "
        "but here we want the pull request's rule: only what the table lists.",
    ),
    Mistake(
        searching(lambda x, w: False),
        "The descriptors are right, but `self.search()` is never called.",
    ),
    Mistake(
        SearchesEarly,
        "When the search runs, a descriptor is still missing. It needs all four, the output's too.",
    ),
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
