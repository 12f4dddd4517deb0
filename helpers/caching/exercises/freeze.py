"""Freeze a layer's settings into an op."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.caching import Conv1D, Edit, conv1d, convolution, fresh, solutions
from helpers.caching.exercises.shared import DILATE, SAME, STRIDE, without
from helpers.caching.model.histories import DIGITS, ramp
from helpers.caching.model.layer import SETTINGS
from helpers.caching.model.ops import Op
from helpers.kit import Exercise, Mistake, NotYet, Scenario


def cases() -> Iterator[Scenario]:
    def run(freeze: Any, settings: dict[str, Any], edit: Edit | None, kernel: list[int]) -> Array:
        layer = conv1d("after", DIGITS, **settings)
        op = freeze(layer)
        if not callable(op):
            raise NotYet(
                "`freeze` should return a function, to be called later as `op(x, kernel)`."
            )
        if edit:
            setattr(layer, edit.setting, edit.value)
        return op(ramp(6), np.array(kernel))

    plans: list[tuple[dict[str, Any], Edit | None, list[int]]] = [
        ({}, None, DIGITS),
        *(({e.setting: e.value}, None, DIGITS) for e in (STRIDE, SAME, DILATE)),
        *(({}, edit, DIGITS) for edit in (STRIDE, SAME, DILATE)),
        ({"strides": 3, "padding": "same"}, None, [2, -7]),
    ]
    for settings, edit, kernel in plans:
        label = f"op = freeze(layer)  # {conv1d('after', DIGITS, **settings).get_config()}\n"
        label += f"layer.{edit.setting} = {edit.value!r}\n" if edit else ""
        label += f"op([1, 2, 3, 4, 5, 6], {kernel})"
        yield Scenario(label, partial(run, settings=settings, edit=edit, kernel=kernel))

    def two_ops(freeze: Any) -> Array:
        first = freeze(conv1d("after", DIGITS, strides=2))
        freeze(conv1d("after", DIGITS))
        return first(ramp(6), np.array(DIGITS))

    label = "freeze a layer with stride 2, then another with stride 1, then run the first op"
    yield Scenario(label, two_ops)

    def runs_then_edits(freeze: Any, again: bool) -> Array:
        layer = conv1d("after", DIGITS)
        op = freeze(layer)
        op(ramp(6), np.array(DIGITS))
        layer.strides = 2
        if again:
            freeze(layer)
        return op(ramp(6), np.array(DIGITS))

    for again, words in [(False, ""), (True, "freeze the layer again, ")]:
        label = f"freeze a layer, run the op, set the stride to 2, {words}then run the same op"
        yield Scenario(label, partial(runs_then_edits, again=again))

    def in_build(freeze: Any) -> list[Array]:
        class Mine(Conv1D):
            def build(self, length: int) -> None:
                self.op = freeze(self)

            def call(self, x: Array) -> Array:
                return self.op(x, self.kernel)

        layer = Mine([0.5, -2.25])
        return [layer(ramp(4)), layer(ramp(7) / 4)]

    label = "a layer whose `build` calls freeze(self), and whose `call` runs that op, called twice"
    yield Scenario(label, in_build)


def freezes_all_but(setting: str) -> Callable[[Conv1D], Op]:
    return lambda layer: partial(convolution, **{s: getattr(layer, s) for s in without(setting)})


def freezes_kernel_too(layer: Conv1D) -> Op:
    op, weights = solutions.freeze(layer), layer.kernel
    return lambda x, kernel: op(x, weights)


def leaves_live(setting: str) -> Callable[[Conv1D], Op]:
    def freeze(layer: Conv1D) -> Op:
        op = freezes_all_but(setting)(layer)
        return lambda x, kernel: partial(op, **{setting: getattr(layer, setting)})(x, kernel)

    return freeze


def shares_settings(shared: dict[str, Any]) -> Callable[[Conv1D], Op]:
    def freeze(layer: Conv1D) -> Op:
        shared.update(layer.get_config())
        return lambda x, kernel: convolution(x, kernel, **shared)

    return freeze


def keeps_settings_on_the_layer(layer: Any) -> Op:
    layer.snapshot = layer.get_config()
    return lambda x, kernel: convolution(x, kernel, **layer.snapshot)


def freezes_late(layer: Conv1D) -> Op:
    snapshot = cache(layer.get_config)
    return lambda x, kernel: convolution(x, kernel, **snapshot())


def swaps_stride_and_dilation(layer: Conv1D) -> Op:
    swapped = {"strides": layer.dilation_rate, "dilation_rate": layer.strides}
    return partial(convolution, padding=layer.padding, **swapped)


def runs_a_twin(layer: Conv1D) -> Op:
    twin = fresh(layer)

    def op(x: Array, kernel: Array) -> Array:
        twin.kernel = kernel
        return twin(x)

    return op


MISTAKES = [
    Mistake(
        keeps_settings_on_the_layer,
        "Your copy of the settings is kept on the layer, so freezing that layer again changes the "
        "first op. Keep the copies in local variables.",
    ),
    Mistake(
        freezes_late,
        "Your snapshot is taken when the op first runs, so it sees any edit made before then. "
        "Read the three settings in `freeze` itself.",
    ),
    Mistake(
        swaps_stride_and_dilation,
        "The stride and the dilation have changed places. The order is `strides`, `padding`, "
        "`dilation_rate`.",
    ),
    Mistake(
        lambda layer: partial(convolution, *layer.get_config().values()),
        "The settings land in the places of `x` and `kernel`, which come first. Pass them by "
        "name, as in `strides=layer.strides`.",
    ),
    Mistake(
        runs_a_twin,
        "Your op calls a copy of the layer. If the layer's `build` uses `freeze`, as it will in "
        "the next cell, each copy makes another for ever. Call `convolution` instead.",
    ),
    *(
        Mistake(
            leaves_live(name), f"Your op still reads `{name}` from the layer each time it runs."
        )
        for name in SETTINGS
    ),
    Mistake(
        shares_settings({}),
        "All your ops share one copy of the settings, so a second `freeze` changes the first op. "
        "Keep the copies in local variables.",
    ),
    Mistake(
        lambda layer: lambda x, kernel: convolution(x, kernel, **layer.get_config()),
        "Your op looks at the layer each time it runs, so it sees later edits. That is a live "
        "read, not a snapshot: read the three settings in `freeze`, before the op is made.",
    ),
    Mistake(
        freezes_kernel_too,
        "Your op uses the layer's kernel. It should use the `kernel` that it is handed, or "
        "training would never change the output.",
    ),
    *(
        Mistake(freezes_all_but(name), f"Your op leaves out `{name}`, so it gets the default.")
        for name in SETTINGS
    ),
]


freeze = Exercise(
    name="freeze",
    title="Take a snapshot",
    solutions=solutions,
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "Copy the three settings into local variables first. Then define an inner function "
        "`op(x, kernel)` that uses only those copies, and return it.",
        "`functools.partial(f, a=1)` does the same in one step: it gives you `f` with `a` "
        "already filled in.",
    ],
    why="The settings are read once, in `freeze`. The kernel is an argument, so it stays live.",
)
