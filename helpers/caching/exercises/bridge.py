"""Add the public method, and keep the private name working."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from helpers.arrays import Array
from helpers.caching import Conv1DAfter, convolution, solutions
from helpers.caching.exercises.shared import layer_cases, live_op
from helpers.caching.model.histories import DIGITS, ramp
from helpers.kit import Exercise, Mistake, Scenario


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

    yield from layer_cases()
    variants: list[dict[str, Any]] = [{}, {"strides": 2}, {"padding": "same", "dilation_rate": 2}]
    for name in ("convolution_op", "_convolution_op"):
        for settings in variants:
            label = f"a subclass whose call returns self.{name}(x, 2 * self.kernel)"
            label += f"\nwith {settings}" if settings else ""
            yield Scenario(label, partial(calling, name=name, settings=settings))
    old = "a subclass whose call returns self._convolution_op(x, 2 * self.kernel)"
    causal = {"padding": "causal"}
    yield Scenario(
        f"{old}\nwith {causal}", partial(calling, name="_convolution_op", settings=causal)
    )
    for padding in ("valid", "causal"):
        label = f"a subclass that overrides convolution_op to double the kernel ({padding} padding)"
        yield Scenario(label, partial(overriding, padding=padding))


class NoOldName(Conv1DAfter):
    convolution_op, call = solutions.BridgeConv1D.convolution_op, solutions.BridgeConv1D.call


class CallGoesRound(solutions.BridgeConv1D):
    call = Conv1DAfter.call


class OwnKernel(solutions.BridgeConv1D):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return live_op(self, x)


class OldNameOwnKernel(solutions.BridgeConv1D):
    def _convolution_op(self, x: Array, kernel: Array) -> Array:
        return live_op(self, x)


class PadsTwice(solutions.BridgeConv1D):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return super().convolution_op(self.pad_causal(x) if self.padding == "causal" else x, kernel)


class OldNameGetsCausal(solutions.BridgeConv1D):
    def _convolution_op(self, x: Array, kernel: Array) -> Array:
        return convolution(x, kernel, **self.get_config())


class NewNameGetsCausal(solutions.BridgeConv1D):
    def convolution_op(self, x: Array, kernel: Array) -> Array:
        return convolution(x, kernel, **self.get_config())


class OpPads(PadsTwice):
    def call(self, x: Array) -> Array:
        return self.convolution_op(x, self.kernel)


MISTAKES = [
    Mistake(
        NewNameGetsCausal,
        "`convolution` does not know causal padding. Hand it `self.op_padding()`.",
    ),
    Mistake(
        OldNameGetsCausal,
        "The old name fails on causal padding, which `convolution` does not know. It used to be "
        "given `self.op_padding()`. Pass the work on to `convolution_op`.",
    ),
    Mistake(
        OpPads,
        "Your `_convolution_op` adds the causal zeros, and the old one did not. An old subclass "
        "adds them itself, so it would get them twice. Leave them to `call`.",
    ),
    Mistake(
        NoOldName,
        "The new name works, but old subclasses still look for `_convolution_op`. This release "
        "would be rolled back too. Keep the old name for now.",
    ),
    Mistake(
        CallGoesRound,
        "`call` does not go through `convolution_op`, so a subclass that overrides it is ignored.",
    ),
    Mistake(
        OwnKernel,
        "`convolution_op` uses `self.kernel`. Subclasses call it to pass a kernel of their own.",
    ),
    Mistake(
        OldNameOwnKernel,
        "`_convolution_op` ignores the kernel that it is given. Pass that kernel on.",
    ),
    Mistake(PadsTwice, "The causal zeros are added twice. `call` adds them; the op should not."),
]


bridge = Exercise(
    name="bridge",
    title="A release that breaks nobody",
    solutions=solutions,
    defines="BridgeConv1D",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "`convolution_op` is the last line of `call` in `Conv1DAfter`, with the kernel "
        "as an argument.",
        "The old name need not be a stored value. Add a method `_convolution_op(self, x, kernel)` "
        "that passes its arguments on.",
    ],
    why="Both names work, and the public one reads the settings live. Each subclass can now move "
    "when its owner is ready.",
)
