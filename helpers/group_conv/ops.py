"""Caffe2's MIOpen convolution operator, at three points in the autumn of 2018."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.conv.geometry import Geometry, Padding, PerAxis, Shape, geometry, is_same, per_axis
from helpers.conv.operands import check_channels
from helpers.group_conv.groups import with_axes
from helpers.group_conv.memory import FLOAT, Pointer, TensorDescriptor, malloc
from helpers.group_conv.miopen import Descriptors, MIOpen


class ConvOp:
    """What the versions share. An operator is made once per layer and called once per batch."""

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
        self.pad: Any = _checked_pad(pad)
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
        x, w = _on_device("x", x, "N, C, H, W"), _on_device("w", w, "M, C/G, R, S")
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
        found = geometry(x.shape[2:], w.shape[2:], self.stride, self.pad, self.dilation)
        if any(before != after for before, after in found.pads):
            raise ValueError(
                f"pad='same' needs {found.pads} for x of shape {x.shape}, but MIOpen pads both "
                "sides alike. Use a size that needs an even number of zeros, or a number as pad."
            )
        return found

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


class ConvOpBefore(ConvOp):
    """From 20 September until the pull request: the library is told about one group at a time."""

    def construct(self) -> None:
        if isinstance(self.pad, str):
            raise ValueError(f"pad must be a number in this version's model, not {self.pad!r}.")
        self.conv_desc = self.miopen.init_convolution_descriptor(
            self.pad, self.stride, self.dilation
        )

    def run(self, x: Array, w: Array, y: Array) -> None:
        self.x_desc = self.describe_group(x.shape)
        self.y_desc = self.describe_group(y.shape)
        self.w_desc = self.describe_filters(w.shape)
        self.search()
        for g in range(self.group):
            self.convolve(
                Pointer(x, g * x[0].size // self.group),  # group g of image 0
                Pointer(w, g * w.size // self.group),
                Pointer(y, g * y[0].size // self.group),
            )

    def describe_group(self, shape: Shape) -> TensorDescriptor:
        n, c, h, w = shape
        return self.miopen.set_4d_tensor_descriptor((n, c // self.group, h, w))

    def describe_filters(self, shape: Shape) -> TensorDescriptor:
        m, c, r, s = shape
        return self.miopen.set_4d_tensor_descriptor((m // self.group, c, r, s))


class ConvOpPerImage(ConvOpBefore):
    """Until 20 September: the library is told about one group of one image at a time."""

    def run(self, x: Array, w: Array, y: Array) -> None:
        self.x_desc = self.describe_group((1, *x.shape[1:]))
        self.y_desc = self.describe_group((1, *y.shape[1:]))
        self.w_desc = self.describe_filters(w.shape)
        self.search()
        for n in range(len(x)):
            for g in range(self.group):
                self.convolve(
                    Pointer(x, n * x[0].size + g * x[0].size // self.group),
                    Pointer(w, g * w.size // self.group),
                    Pointer(y, n * y[0].size + g * y[0].size // self.group),
                )


class ConvOpNative(ConvOp):
    """The first half of the pull request by itself: the library is told the group count."""

    def construct(self) -> None:
        if self.group > 1 and self.dilation != (1, 1):
            raise ValueError(
                f"dilation must be 1 when group is above 1, but got {self.dilation}. "
                "Caffe2 would hand this layer to another engine."
            )

    def run(self, x: Array, w: Array, y: Array) -> None:
        self.set_up(x, w)
        self.convolve(Pointer(x), Pointer(w), Pointer(y))

    def set_up(self, x: Array, w: Array) -> None:
        self.describe_input(x)
        self.describe_convolution(x, w)
        self.describe_weights(w)
        self.describe_output()
        self.search()

    def describe_input(self, x: Array) -> None:
        self.x_desc = self.miopen.set_4d_tensor_descriptor(x.shape)

    def describe_convolution(self, x: Array, w: Array) -> None:
        pads = tuple(before for before, _ in self.geometry(x, w).pads)
        self.conv_desc = self.miopen.init_convolution_descriptor(pads, self.stride, self.dilation)
        self.miopen.set_convolution_group_count(self.conv_desc, self.group)

    def describe_weights(self, w: Array) -> None:
        self.w_desc = self.miopen.set_4d_tensor_descriptor(w.shape)

    def describe_output(self) -> None:
        if None in (self.x_desc, self.w_desc, self.conv_desc):
            raise ValueError("Describe the input, weights and convolution before the output.")
        shape = self.miopen.get_forward_output_dim(self.x_desc, self.w_desc, self.conv_desc)
        self.y_desc = self.miopen.set_4d_tensor_descriptor(shape)


class ConvOpAfter(ConvOpNative):
    """The whole pull request: descriptors are set up only when a shape has changed."""

    def set_up(self, x: Array, w: Array) -> None:
        input_changed = x.shape != self.input_dims
        weight_changed = w.shape != self.weight_dims
        if input_changed:
            self.input_dims = x.shape
            self.describe_input(x)
        if weight_changed:
            self.weight_dims = w.shape
            self.describe_convolution(x, w)
            self.describe_weights(w)
        if input_changed or weight_changed:
            self.describe_output()
            self.search()


def _checked_pad(pad: Any) -> Padding:
    if isinstance(pad, str) and not is_same(pad):
        raise ValueError(f"pad must be a number, one number per axis or 'same', but got {pad!r}.")
    return pad if is_same(pad) else per_axis("pad", pad, 2, minimum=0)


def _on_device(name: str, value: ArrayLike, axes: str) -> Array:
    array = with_axes(name, value, axes)
    require_room(name, array.shape, FLOAT)
    return np.ascontiguousarray(array, FLOAT)
