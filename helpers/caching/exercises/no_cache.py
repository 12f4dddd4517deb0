"""Store nothing, as the pull request did."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.caching import Conv1D, Conv1DBefore, convolution, solutions
from helpers.caching.exercises.shared import layer_cases, live_op
from helpers.caching.model.histories import DIGITS, ramp
from helpers.caching.model.ops import pad
from helpers.kit import Exercise, Mistakes, NotYet, Scenario


def cases() -> Iterator[Scenario]:
    def held(layer: Conv1D) -> dict[str, str]:
        return {name: repr(value) for name, value in {**vars(type(layer)), **vars(layer)}.items()}

    def stored_by_call(cls: Any) -> str:
        layer = cls(DIGITS)
        layer.build(6)
        for strides, padding in [(1, "valid"), (2, "causal")]:
            layer.strides, layer.padding = strides, padding
            before = held(layer)
            layer.call(ramp(6))
            if new := [name for name, value in held(layer).items() if before.get(name) != value]:
                raise NotYet(f"The answers are right, but `call` stores `{new[0]}`. Store nothing.")
        return "nothing is stored"

    def without_stored_values(cls: Any) -> Array:
        layer = cls(DIGITS, padding="causal")
        layer(ramp(5))
        expected = layer(ramp(5))
        vars(layer).update(_is_causal=False, _convolution_op=lambda x, *rest, **named: x)
        if not np.array_equal(layer(ramp(5)), expected):
            raise NotYet(
                "The answers are right, but `call` still relies on `_is_causal` or "
                "`_convolution_op`. Read the settings themselves."
            )
        return expected

    yield from layer_cases()
    yield Scenario("", stored_by_call)
    yield Scenario("", without_stored_values)


mistakes = Mistakes()


@mistakes.known(
    "Your layer gives the answers for a dilation of 1, whatever `self.dilation_rate` is. "
    "`convolution` takes the dilation as its fifth argument."
)
class NoDilation(Conv1DBefore):
    def call(self, x: Array) -> Array:
        x = self.pad_causal(x) if self.padding == "causal" else x
        return convolution(x, self.kernel, self.strides, self.op_padding())


@mistakes.known(
    "Your layer adds the causal zeros whatever its padding is. They belong only to causal "
    "padding, and `pad_causal` does not test that for you."
)
class AlwaysPads(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, self.pad_causal(x))


@mistakes.known(
    "Your layer follows most edits, but it adds the causal zeros only if it was made with causal "
    "padding. That is how `_is_causal` behaves: it is a stored value too, worked out in the "
    "constructor."
)
class LeftoverFlag(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, self.pad_causal(x) if self._is_causal else x)


@mistakes.known(
    "Your layer goes on using the stride, dilation and op padding that it had at its first call, "
    "as the stored `_convolution_op` does. Hand `convolution` the settings as they are now."
)
class LeftoverOp(Conv1DBefore):
    def call(self, x: Array) -> Array:
        x = self.pad_causal(x) if self.padding == "causal" else x
        return self._convolution_op(x, self.kernel)


@mistakes.known(
    "With causal padding, your layer adds no zeros. They are needed when `self.padding` is "
    "causal, which `self.op_padding()` never is. And `self.pad_causal(x)` returns a new array: it "
    "does not change `x`."
)
class NoCausalZeros(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, x)


@mistakes.known(
    "With causal padding, your layer raises an error: `convolution` is asked for a padding that "
    "it does not know. The layer has to add those zeros itself, and then ask for "
    "`self.op_padding()`."
)
class CausalPassedOn(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return convolution(x, self.kernel, **self.get_config())


@mistakes.known(
    "Your layer adds the right number of causal zeros only for a kernel of three weights. A "
    "kernel needs `dilation_rate` zeros for each gap between its weights. `self.pad_causal(x)` "
    "counts them for you."
)
class ZerosForThreeWeights(Conv1DBefore):
    def call(self, x: Array) -> Array:
        if self.padding == "causal":
            x = pad(x, 2 * self.dilation_rate)
        return live_op(self, x)


@mistakes.known(
    "Your layer adds the right number of causal zeros only at a dilation of 1. A dilated kernel "
    "reaches further back, so it needs more. `self.pad_causal(x)` counts them for you."
)
class ZerosForNoDilation(Conv1DBefore):
    def call(self, x: Array) -> Array:
        if self.padding == "causal":
            x = pad(x, len(self.kernel) - 1)
        return live_op(self, x)


no_cache = Exercise(
    name="no_cache",
    title="No cache",
    solutions=solutions,
    defines="LiveConv1D",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Look at `call` in `Conv1DBefore`. It reads two stored values, `_is_causal` and "
        "`_convolution_op`. For each one, find the line that stored it, and see what it was "
        "worked out from.",
        "Begin with the flag. It stood for `self.padding == 'causal'`, so make that test in "
        "`call` itself. When it is true, put the zeros in front with `x = self.pad_causal(x)`.",
        "Now the op. It was `convolution` with three settings filled in. Call `convolution` "
        "yourself, with `x`, the layer's kernel, and those three settings read from `self`.",
        "One of the three needs care. `convolution` does not know causal padding, so give it "
        "`self.op_padding()` and not `self.padding`. The order is `x, kernel, strides, padding, "
        "dilation_rate`. Return the result.",
    ],
    why="It reads nothing that was stored, so nothing can be stale: not the op, nor the flag.",
)
