"""Store nothing, as the pull request did."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.caching import Conv1D, Conv1DBefore, convolution, solutions
from helpers.caching.exercises.shared import layer_cases, live_op
from helpers.caching.model.histories import DIGITS, ramp
from helpers.kit import Exercise, Mistake, NotYet, Scenario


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


class LeftoverFlag(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, self.pad_causal(x) if self._is_causal else x)


class LeftoverOp(Conv1DBefore):
    def call(self, x: Array) -> Array:
        x = self.pad_causal(x) if self.padding == "causal" else x
        return self._convolution_op(x, self.kernel)


class NoCausalZeros(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, x)


class AlwaysPads(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return live_op(self, self.pad_causal(x))


class CausalPassedOn(Conv1DBefore):
    def call(self, x: Array) -> Array:
        return convolution(x, self.kernel, **self.get_config())


class NoDilation(Conv1DBefore):
    def call(self, x: Array) -> Array:
        x = self.pad_causal(x) if self.padding == "causal" else x
        return convolution(x, self.kernel, self.strides, self.op_padding())


MISTAKES = [
    Mistake(NoDilation, "`convolution` is not given `self.dilation_rate`, so it uses 1."),
    Mistake(AlwaysPads, "`pad_causal` always adds zeros. Call it only when the padding is causal."),
    Mistake(
        LeftoverFlag,
        "The op is live now, but `_is_causal` is a stored value too, worked out in the "
        "constructor. Keras 2.7 shipped with this very leftover.",
    ),
    Mistake(LeftoverOp, "You still call the stored `_convolution_op`. Call `convolution` itself."),
    Mistake(
        NoCausalZeros,
        "Causal padding never gets its zeros. Run `x = self.pad_causal(x)` when `self.padding` is "
        "causal. (`self.op_padding()` never is.)",
    ),
    Mistake(
        CausalPassedOn,
        "`convolution` does not know causal padding. Add those zeros yourself, and hand it "
        "`self.op_padding()`.",
    ),
]


no_cache = Exercise(
    name="no_cache",
    title="No cache",
    solutions=solutions,
    defines="LiveConv1D",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "The old `call` reads two stored values. Replace each with what it was worked out from.",
        "Add the causal zeros if `self.padding` is causal now. Then call `convolution` with the "
        "arguments that `build` used to freeze.",
    ],
    why="Nothing is stored, so nothing can go stale: not the op, and not the causal flag either.",
)
