"""What every version of Caffe2's MIOpen convolution operator shares."""

import math
from typing import Any

from numpy.typing import ArrayLike

from helpers.arguments import whole
from helpers.arrays import Array
from helpers.conv.geometry import Geometry, PerAxis, Shape, geometry, per_axis
from helpers.conv.operands import check_channels
from helpers.group_conv.checks import checked_pad, evenly_padded, on_device
from helpers.group_conv.model.memory import FLOAT, Pointer, malloc
from helpers.group_conv.model.miopen import Descriptors, MIOpen


class ConvOp:
    """An operator is made once per layer and called once per batch."""

    def __init__(
        self,
        group: int = 1,
        *,
        stride: PerAxis = 1,
        pad: PerAxis | str = 0,
        dilation: PerAxis = 1,
        miopen: MIOpen | None = None,
    ) -> None:
        self.group = whole("group", group)
        self.stride = per_axis("stride", stride, 2)
        self.dilation = per_axis("dilation", dilation, 2)
        self.pad: Any = checked_pad(pad)
        if not isinstance(miopen, MIOpen | None):
            raise ValueError(f"miopen must be a handle such as MIOpen(), but got {miopen!r}.")
        self.miopen = miopen or MIOpen()
        # All that follows is kept from one call to the next.
        self.x_desc: Any = None
        self.w_desc: Any = None
        self.conv_desc: Any = None
        self.y_desc: Any = None
        self.workspace: Any = None
        self.algorithm = "gemm"
        self.best_algo_found = False
        self.input_dims: Shape | None = None
        self.weight_dims: Shape | None = None
        self.construct()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(group={self.group}, stride={self.stride}, pad={self.pad!r})"

    def __call__(self, x: ArrayLike, w: ArrayLike) -> Array:
        """x (N, C, H, W) convolved with w (M, C / group, R, S), in float32."""
        x, w = on_device("x", x, "N, C, H, W"), on_device("w", w, "M, C/G, R, S")
        check_channels(x.shape, w.shape, self.group)
        shape = (len(x), len(w), *self.geometry(x, w).output)
        y = malloc(FLOAT.itemsize * math.prod(shape)).reshape(shape)
        self.run(x, w, y)
        return y

    def construct(self) -> None:
        """Whatever a version does once, before it has seen any input."""

    def run(self, x: Array, w: Array, y: Array) -> None:
        raise NotImplementedError("Use a version, such as ConvOpBefore or ConvOpAfter.")

    def geometry(self, x: Array, w: Array) -> Geometry:
        """The padding and the output's size that these shapes call for."""
        found = geometry(x.shape[2:], w.shape[2:], self.stride, self.pad, self.dilation)
        return evenly_padded(found, x.shape)

    @property
    def descriptors(self) -> Descriptors:
        return Descriptors(self.x_desc, self.w_desc, self.conv_desc, self.y_desc)

    def search(self) -> None:
        if not self.best_algo_found:
            size = self.miopen.get_workspace_size(self.descriptors)
            if size > 0 and self.workspace is None:
                self.workspace = malloc(size)
            self.algorithm = self.miopen.find_algorithm(self.descriptors, self.workspace)
            self.best_algo_found = True

    def convolve(self, x: Pointer, w: Pointer, y: Pointer) -> None:
        self.miopen.convolution_forward(self.descriptors, x, w, y, self.algorithm, self.workspace)
