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
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario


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
        ({"strides": 2, "padding": "same"}, None, DIGITS),
        ({"strides": 3, "padding": "same"}, None, [2, -7]),
        ({"dilation_rate": 3, "padding": "same"}, Edit("padding", "valid"), [2, -7, 3, 5]),
        ({"strides": 2}, Edit("strides", 1), DIGITS),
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

    def used_twice(freeze: Any) -> Array:
        op = freeze(conv1d("after", DIGITS))
        op(ramp(4), np.array(DIGITS))
        return op(np.array([3, -1, 4, 1]), np.array([2, -7, 3]))

    label = f"run one op on [1, 2, 3, 4] and {DIGITS}, then on [3, -1, 4, 1] and [2, -7, 3]"
    yield Scenario(label, used_twice)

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


mistakes = Mistakes()


@mistakes.known(
    "Freezing the same layer again changes the first op, as if the copy of the settings were kept "
    "on the layer. Each op needs a copy of its own, such as local variables of `freeze`."
)
def keeps_settings_on_the_layer(layer: Any) -> Op:
    layer.snapshot = layer.get_config()
    return lambda x, kernel: convolution(x, kernel, **layer.snapshot)


@mistakes.known(
    "Your snapshot is taken when the op first runs, so it sees any edit made before then. Read "
    "the three settings in `freeze` itself."
)
def freezes_late(layer: Conv1D) -> Op:
    snapshot = cache(layer.get_config)
    return lambda x, kernel: convolution(x, kernel, **snapshot())


@mistakes.known(
    "Your op uses the stride as its dilation, and the dilation as its stride. `convolution` takes "
    "them in the order `strides`, `padding`, `dilation_rate`."
)
def swaps_stride_and_dilation(layer: Conv1D) -> Op:
    swapped = {"strides": layer.dilation_rate, "dilation_rate": layer.strides}
    return partial(convolution, padding=layer.padding, **swapped)


@mistakes.known(
    "Your op raises an error, because `convolution` is handed an array where the padding belongs. "
    "Its first two arguments are `x` and `kernel`. It is safest to pass the settings by name, as "
    "in `strides=layer.strides`."
)
def settings_first(layer: Conv1D) -> Op:
    return partial(convolution, *layer.get_config().values())


@mistakes.known(
    "Your op is right by itself. But in a layer whose `build` uses `freeze`, it ends in a "
    "`RecursionError`, as an op does if it calls a copy of the layer: each copy builds another. "
    "Have the op call `convolution`."
)
def runs_a_twin(layer: Conv1D) -> Op:
    twin = fresh(layer)

    def op(x: Array, kernel: Array) -> Array:
        twin.kernel = kernel
        return twin(x)

    return op


@mistakes.known(
    "Your op follows edits that are made after `freeze` has returned. That is a live read, not a "
    "snapshot. The body of a function runs only when it is called, so read the three settings in "
    "`freeze`, before the op is made."
)
def reads_live(layer: Conv1D) -> Op:
    return lambda x, kernel: convolution(x, kernel, **layer.get_config())


@mistakes.known(
    "Your op gives the answer for the layer's kernel, whatever `kernel` it is handed. It should "
    "use the one that it is handed, or training would never change the output."
)
def freezes_kernel_too(layer: Conv1D) -> Op:
    op, weights = solutions.freeze(layer), layer.kernel
    return lambda x, kernel: op(x, weights)


@mistakes.known(
    "Your op goes on using the first kernel that it was handed. Only the settings are to be "
    "frozen: the weights change at every step of training."
)
def keeps_the_first_kernel(layer: Conv1D) -> Op:
    op = solutions.freeze(layer)
    kept: dict[str, Array] = {}
    return lambda x, kernel: op(x, kept.setdefault("kernel", kernel))


def freezes_all_but(setting: str) -> Callable[[Conv1D], Op]:
    return lambda layer: partial(convolution, **{s: getattr(layer, s) for s in without(setting)})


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


mistakes.append(
    Mistake(
        shares_settings({}),
        "Freezing a second layer changes the first op, as if all your ops shared one copy of the "
        "settings. Each op needs a copy of its own, such as local variables of `freeze`.",
    )
)
mistakes.extend(
    Mistake(
        leaves_live(name),
        f"Your op follows a later edit of `{name}`. Read it once, in `freeze` itself.",
    )
    for name in SETTINGS
)
mistakes.extend(
    Mistake(
        freezes_all_but(name),
        f"Your op gives the answer for the default `{name}`, whatever the layer had. Pass the "
        "layer's value on to `convolution`.",
    )
    for name in SETTINGS
)


freeze = Exercise(
    name="freeze",
    title="Take a snapshot",
    solutions=solutions,
    cases=cases,
    mistakes=mistakes,
    hints=[
        "There are two moments here. `freeze` runs now, and the op that it returns runs later, "
        "perhaps after the layer has been edited. So the settings have to be read in `freeze`, "
        "and not in the op.",
        "Begin by copying each of the three settings into a local variable, as in `strides = "
        "layer.strides`. A later edit of the layer does not change a local variable.",
        "Then, still inside `freeze`, define a function `op(x, kernel)`. It returns "
        "`convolution(x, kernel, strides, padding, dilation_rate)`, using your copies. An inner "
        "function remembers the variables around it.",
        "Finish with `return op`. There are no brackets after it, because you are handing back "
        "the function itself and not calling it.",
    ],
    why="The settings are read once, in `freeze`. The kernel is an argument, so it stays live.",
)
