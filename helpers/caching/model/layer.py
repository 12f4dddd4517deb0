"""What every version of the layer shares: its settings, and building on the first call."""

from typing import Any, TypeVar

from numpy.typing import ArrayLike

from helpers.arrays import Array
from helpers.caching.checks import checked, vector
from helpers.caching.model.ops import Op, convolution, pad

SETTINGS = ("strides", "padding", "dilation_rate")


class Conv1D:
    """A Keras Conv1D with one filter and no bias. Each version supplies `build` and `call`."""

    def __init__(
        self, kernel: ArrayLike, *, strides: int = 1, padding: str = "valid", dilation_rate: int = 1
    ) -> None:
        self.kernel = vector("kernel", kernel).copy()
        self.strides, self.padding, self.dilation_rate = strides, padding, dilation_rate
        self.built = False

    def __call__(self, x: ArrayLike) -> Array:
        x = vector("x", x)
        if not self.built:
            self.build(len(x))
            self.built = True
        return self.call(x)

    def build(self, length: int) -> None:
        """Runs once, at the first call."""

    def call(self, x: Array) -> Array:
        """Runs at every call."""
        raise NotImplementedError(f"{type(self).__name__} needs a call(self, x) method.")

    def get_config(self) -> dict[str, Any]:
        """The settings, as they would be saved."""
        return {name: getattr(self, name) for name in SETTINGS}

    def op_padding(self) -> str:
        """The padding to ask of the op, which has never heard of "causal"."""
        return "valid" if self.padding == "causal" else self.padding

    def pad_causal(self, x: Array) -> Array:
        """`x` behind enough zeros that no output reads a later input."""
        return pad(x, (len(self.kernel) - 1) * self.dilation_rate)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, checked(name, value))

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_config().items())
        return f"{type(self).__name__}({self.kernel.tolist()}, {settings})"


class CachingConv1D(Conv1D):
    """A base for trying out caches. It makes ops on request, and counts them."""

    ops_made = 0

    def make_op(self) -> Op:
        """An op(x, kernel) with all three settings frozen as they are now."""
        self.ops_made += 1
        strides, padding, rate = self.strides, self.op_padding(), self.dilation_rate
        zeros_per_gap = rate if self.padding == "causal" else 0

        def op(x: Array, kernel: Array) -> Array:
            x = pad(x, (len(kernel) - 1) * zeros_per_gap) if zeros_per_gap else x
            return convolution(x, kernel, strides, padding, rate)

        return op


Layer = TypeVar("Layer", bound=Conv1D)


def fresh(layer: Layer) -> Layer:
    """A new layer with the same settings and weights: what saving and loading gives."""
    return type(layer)(layer.kernel, **layer.get_config())
