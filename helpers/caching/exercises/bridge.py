"""Add the public method, and keep the private name working."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.caching import Conv1DAfter, convolution, solutions
from helpers.caching.exercises.shared import layer_cases, live_op
from helpers.caching.model.histories import DIGITS, ramp
from helpers.kit import Exercise, Mistakes, Scenario


def cases() -> Iterator[Scenario]:
    def calling(cls: Any, name: str, settings: dict[str, Any]) -> Array:
        class Doubled(cls):
            def call(self, x: Array) -> Array:
                return getattr(self, name)(x, 2 * self.kernel)

        return Doubled(DIGITS, **settings)(ramp(6))

    def overriding(cls: Any, padding: str) -> Array:
        class Doubled(cls):
            def convolution_op(self, x: Array, kernel: Array) -> Array:
                return super().convolution_op(x, 2 * kernel)

        return Doubled(DIGITS, padding=padding)(ramp(6))

    def shorter_kernel(cls: Any, name: str) -> Array:
        class Shorter(cls):
            def call(self, x: Array) -> Array:
                return getattr(self, name)(x, np.array([0.5, -7]))

        return Shorter(DIGITS)(ramp(6))

    def after_an_edit(cls: Any) -> Array:
        layer = cls(DIGITS)
        layer(ramp(6))
        layer.strides = 2
        return layer.convolution_op(ramp(6), np.array([2, -7]))

    yield from layer_cases()
    variants: list[dict[str, Any]] = [
        {},
        {"strides": 2},
        {"padding": "same", "dilation_rate": 2},
        {"padding": "causal"},
    ]
    for name in ("convolution_op", "_convolution_op"):
        for settings in variants:
            label = f"a subclass whose call returns self.{name}(x, 2 * self.kernel)"
            label += f"\nwith {settings}" if settings else ""
            yield Scenario(label, partial(calling, name=name, settings=settings))
        label = f"a subclass whose call returns self.{name}(x, [0.5, -7])"
        yield Scenario(label, partial(shorter_kernel, name=name))
    yield Scenario(
        "Call(6), then layer.strides = 2, then layer.convolution_op([1, 2, 3, 4, 5, 6], [2, -7])",
        after_an_edit,
    )
    for padding in ("valid", "causal"):
        label = f"a subclass that overrides convolution_op to double the kernel ({padding} padding)"
        yield Scenario(label, partial(overriding, padding=padding))


mistakes = Mistakes()


@mistakes.known(
    "With causal padding, `convolution_op` raises an error: `convolution` is asked for a padding "
    "that it does not know. Hand it `self.op_padding()`."
)
class NewNameGetsCausal(solutions.BridgeConv1D):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return convolution(x, kernel, **self.get_config())


@mistakes.known(
    "The old name fails on causal padding, which `convolution` does not know. The old op was "
    "given `self.op_padding()`. The simplest cure is to pass the work on to `convolution_op`."
)
class OldNameGetsCausal(solutions.BridgeConv1D):
    def _convolution_op(self, x: Array, kernel: Array) -> Array:
        return convolution(x, kernel, **self.get_config())


@mistakes.known(
    "With causal padding, the zeros are added twice. `call` adds them, so `convolution_op` should "
    "not."
)
class PadsTwice(solutions.BridgeConv1D):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return super().convolution_op(self.pad_causal(x) if self.padding == "causal" else x, kernel)


@mistakes.known(
    "Both of your ops add the causal zeros, and the old one did not. An old subclass adds them "
    "itself, so it would get them twice. Leave them to `call`."
)
class OpPads(PadsTwice):
    def call(self, x: Array) -> Array:
        return self.convolution_op(x, self.kernel)


@mistakes.known(
    "Your `convolution_op` adds the causal zeros. A subclass that moves over from the old name "
    "adds them itself, so it would get them twice. Leave them to `call`."
)
class NewNamePads(OpPads):
    _convolution_op = solutions.BridgeConv1D.convolution_op


@mistakes.known(
    "Your `_convolution_op` adds the causal zeros, and the old one never did. An old subclass that "
    "wants them adds them itself, so it would get them twice."
)
class OldNamePads(solutions.BridgeConv1D):
    def _convolution_op(self, x: Array, kernel: Array) -> Array:
        return self.convolution_op(self.pad_causal(x) if self.padding == "causal" else x, kernel)


@mistakes.known(
    "The new name works, but an old subclass cannot find `_convolution_op`. This release would be "
    "rolled back too. Keep the old name for now."
)
class NoOldName(Conv1DAfter):
    convolution_op, call = solutions.BridgeConv1D.convolution_op, solutions.BridgeConv1D.call


@mistakes.known(
    "A subclass that overrides `convolution_op` makes no difference to your `call`. Have `call` "
    "do its work through `self.convolution_op`."
)
class CallGoesRound(solutions.BridgeConv1D):
    call = Conv1DAfter.call


@mistakes.known(
    "`convolution_op` gives the answer for the layer's own kernel, whatever kernel it is given. "
    "Subclasses call it in order to pass a kernel of their own."
)
class OwnKernel(solutions.BridgeConv1D):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return live_op(self, x)


@mistakes.known(
    "`_convolution_op` ignores the kernel that it is given, and gives the answer for the layer's "
    "own. Pass that kernel on."
)
class OldNameOwnKernel(solutions.BridgeConv1D):
    def _convolution_op(self, x: Array, kernel: Array) -> Array:
        return live_op(self, x)


bridge = Exercise(
    name="bridge",
    title="A release that breaks nobody",
    solutions=solutions,
    defines="BridgeConv1D",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Begin with `convolution_op`. It does what the last line of `call` in `Conv1DAfter` does, "
        "with one difference: it uses the `kernel` that it is given, and not `self.kernel`.",
        "Next, `call`. After the causal zeros, have it return `self.convolution_op(x, "
        "self.kernel)`. Going through `self` is what lets a subclass override that method.",
        "Now look at what an old subclass does: it calls `self._convolution_op(x, kernel)`. That "
        "name used to be a stored value, but the caller cannot tell a stored function from a "
        "method.",
        "So add a method `_convolution_op(self, x, kernel)` that returns `self.convolution_op(x, "
        "kernel)`. Nothing is stored, so nothing can go stale.",
    ],
    why="Both names work, and the public one reads the settings live. Each subclass can now move "
    "when its owner is ready.",
)
