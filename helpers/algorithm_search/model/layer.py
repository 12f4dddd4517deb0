"""Everything about a convolution except its values: TensorFlow's key for its cache."""

from typing import Any, NamedTuple

import numpy as np

from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.conv.geometry import Geometry, Pads, Shape


class ConvParameters(NamedTuple):
    """A layer, with one entry per spatial axis in size, kernel, stride, dilation and padding."""

    batch: int
    channels: int
    size: Shape
    filters: int
    kernel: Shape
    stride: Shape
    dilation: Shape
    padding: Pads
    groups: int
    dtype: str

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.size, self.kernel, self.stride, self.dilation, self.padding)

    @property
    def output(self) -> Shape:
        return self.geometry.output

    @property
    def itemsize(self) -> int:
        return np.dtype(self.dtype).itemsize

    @property
    def settings(self) -> dict[str, Any]:
        """The keyword arguments of a convolution of this kind."""
        return {name: getattr(self, name) for name in ("stride", "padding", "dilation", "groups")}

    @property
    def shapes(self) -> tuple[Shape, Shape, Shape]:
        """The shapes of x, w and y."""
        x = (self.batch, self.channels, *self.size)
        w = (self.filters, self.channels // self.groups, *self.kernel)
        return x, w, (self.batch, self.filters, *self.output)

    def sample(self, seed: int = 0) -> tuple[Array, Array]:
        """A random input and random weights for this layer."""
        rng = np.random.default_rng(whole("seed", seed, 0))
        x, w, _ = self.shapes
        require_room("The input", x, np.float64)
        require_room("The weights", w, np.float64)
        return rng.uniform(-1, 1, x).astype(self.dtype), rng.uniform(-1, 1, w).astype(self.dtype)
