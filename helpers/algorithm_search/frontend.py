"""The ways into the model: each checks its arguments, makes a `Call`, and has it computed."""

import inspect
import reprlib
from abc import ABC
from typing import Any

from numpy.typing import ArrayLike

from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.library import DIRECTIONS, Call
from helpers.algorithm_search.parameters import describe
from helpers.aliases import forward
from helpers.arguments import one_of
from helpers.arrays import Array, numbers

OLD_STEPS = ("launch", "begin", "autotune", "choose", "prepare")


class _OldStep:
    """A method that only earlier releases use. Its code is in this module's retired twin."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> Any:
        return forward(__name__)(self.name).__get__(instance, owner)


class Frontend(ABC):
    log: list[Any]

    def compute(self, call: Call) -> Array | None:
        """One whole convolution. Each platform has its own."""
        raise NotImplementedError(f"{type(self).__name__} must define compute(call).")

    def conv(self, x: ArrayLike, w: ArrayLike, **settings: Any) -> Array:
        """The convolution of x with w. The settings are those of helpers.conv.conv."""
        layer, x, w = describe(x, w, **settings)
        return self._send(Call(layer, "forward", (x, w)))

    def conv_backward(
        self, dy: ArrayLike, x: ArrayLike, w: ArrayLike, **settings: Any
    ) -> tuple[Array, Array]:
        """The gradients of x and of w: two more convolutions, each with its own search."""
        layer, x, w = describe(x, w, **settings)
        dy = numbers("dy", dy)
        if dy.shape != layer.shapes[2]:
            raise ValueError(f"dy must have the output's shape {layer.shapes[2]}, not {dy.shape}.")
        operands = (dy.astype(layer.dtype, copy=False), x, w)
        dx, dw = (self._send(Call(layer, way, operands)) for way in DIRECTIONS[1:])
        return dx, dw

    def plan(self, layer: ConvParameters, direction: str = "forward") -> tuple[str, int]:
        """A call without its arithmetic: the algorithm, and the bytes of scratch that it gets."""
        if not isinstance(layer, ConvParameters):
            raise ValueError(f"layer must come from conv_layer(), but got {reprlib.repr(layer)}.")
        call = Call(layer, one_of("direction", direction, DIRECTIONS))
        if self._overrides_an_old_step():
            algorithm, scratch = self.begin(call)
            return algorithm, scratch.nbytes
        self.compute(call)
        real_run = self.log[-1]
        return real_run.algorithm, real_run.size

    # In releases 0.1 and 0.2, a call took these steps. It still does if one is overridden.
    launch = _OldStep()
    begin = _OldStep()
    autotune = _OldStep()
    choose = _OldStep()
    prepare = _OldStep()

    def _overrides_an_old_step(self) -> bool:
        steps = (inspect.getattr_static(self, name) for name in OLD_STEPS)
        return not all(isinstance(step, _OldStep) for step in steps)

    def _send(self, call: Call) -> Any:
        return self.launch(call) if self._overrides_an_old_step() else self.compute(call)
