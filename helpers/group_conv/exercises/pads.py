"""Renew the padding."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.group_conv import ConvOpAfter, solutions
from helpers.group_conv.exercises.shared import Shapes, last_set_up, listed, results
from helpers.group_conv.inspection import sample
from helpers.kit import Exercise, Mistake, Mistakes, Scenario, Seen


def cases() -> Iterator[Scenario]:
    def run(cls: Any, calls: Sequence[Shapes]) -> Seen:
        return results(cls(2, stride=3, pad="same"), calls)

    # Sizes 7 and 9 give equally many outputs, so these calls need no new search.
    for sizes in [[(7, 7)], [(7, 7), (7, 9)], [(9, 9), (7, 9)], [(7, 9), (9, 7), (7, 9)]]:
        calls: Sequence[Shapes] = [((1, 2, *size), (2, 1, 5, 5)) for size in sizes]
        label = f"group=2, stride=3, pad='same'\n{listed(calls)}"
        yield Scenario(label, partial(run, calls=calls))
    a, b = ((1, 2, 7, 7), (2, 1, 5, 5)), ((1, 2, 9, 9), (2, 1, 5, 5))

    def repeated(cls: Any, calls: Sequence[Shapes], pad: int | str) -> str:
        return last_set_up(cls(2, stride=3, pad=pad), calls, seeds=(1, 1))

    repeats: list[Any] = [("same", [a, a]), ("same", [a, b, b]), (0, [a, a])]
    for pad, calls in repeats:
        label = f"group=2, stride=3, pad={pad!r}\n{listed(calls)}, with new values"
        yield Scenario(label, partial(repeated, calls=calls, pad=pad))

    def still_searches(cls: Any) -> str:
        op = cls(2, stride=3, pad="same")
        for other in [((1, 2, 10, 12), a[1]), ((3, 2, 7, 7), a[1]), (a[0], (4, 1, 5, 5))]:
            if last_set_up(op, [a, other]).endswith("did not search"):
                return "no search after a change of shape"
        return "a search after each change of shape"

    yield Scenario("a new image size, then a new batch size, then new filters", still_searches)

    def follows_weights(cls: Any) -> str:
        op = cls(2, pad="same")
        for kernel in (3, 5):
            op.set_up(sample((1, 2, 7, 7)), sample((2, 1, kernel, kernel)))
        return f"padding {op.conv_desc.pads}, weights {op.w_desc.shape}"

    label = "pad='same': what the descriptors say after a 3×3 kernel and then a 5×5"
    yield Scenario(label, follows_weights)


mistakes = Mistakes()


@mistakes.known(
    "The results are right, but the convolution descriptor is rebuilt at every call. Leave "
    "it alone when the shapes are unchanged."
)
class PadsEveryCall(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        self.describe_convolution(x, w)
        super().set_up(x, w)


@mistakes.known(
    "The new padding comes too late: the output descriptor was worked out from the old one. "
    "Describe the convolution first."
)
class PadsLast(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        changed = x.shape != self.input_dims
        super().set_up(x, w)
        if changed:
            self.describe_convolution(x, w)


@mistakes.known(
    "The output is described although the input never was. `super().set_up` describes the input "
    "only if it finds an old shape in `self.input_dims`. Leave the storing to it."
)
class StoresTooEarly(solutions.PadsAgain):
    def set_up(self, x: Array, w: Array) -> None:
        self.input_dims = x.shape
        super().set_up(x, w)


@mistakes.known(
    "A new shape of `w` goes unnoticed unless `x` changes too. `super().set_up` would notice "
    "it, so let that run at every call."
)
class IgnoresWeights(solutions.PadsAgain):
    def set_up(self, x: Array, w: Array) -> None:
        if x.shape != self.input_dims:
            super().set_up(x, w)


@mistakes.known("The library never gets all four descriptors. `super().set_up` builds the rest.")
class OnlyPads(ConvOpAfter):
    def set_up(self, x: Array, w: Array) -> None:
        self.describe_convolution(x, w)


def follows_only(axis: int) -> type:
    class Wrong(ConvOpAfter):
        def set_up(self, x: Array, w: Array) -> None:
            if self.input_dims is None or x.shape[axis] != self.input_dims[axis]:
                self.describe_convolution(x, w)
            super().set_up(x, w)

    return Wrong


mistakes += [
    Mistake(follows_only(2), "A new width leaves the padding stale. Compare all of `x.shape`."),
    Mistake(follows_only(3), "A new height leaves the padding stale. Compare all of `x.shape`."),
    Mistake(
        ConvOpAfter,
        "The padding is still the first input's. A new shape of `x` can be noticed only before "
        "`super().set_up` runs, because that stores it.",
    ),
]


pads = Exercise(
    name="pads",
    title="Pad again",
    solutions=solutions,
    defines="PadsAgain",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "`self.describe_convolution(x, w)` works out the padding for this `x`. When should it run?",
        "Compare `x.shape` with `self.input_dims` before you call `super().set_up(x, w)`, which "
        "stores the new shape and describes the output.",
    ],
    why="The convolution descriptor is made from both shapes, so it has to follow both.",
)
