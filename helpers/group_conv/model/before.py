"""Before the pull request: a loop, with one library call for each group."""

from helpers.arrays import Array
from helpers.conv.geometry import Shape
from helpers.group_conv.model.base import ConvOp
from helpers.group_conv.model.memory import Pointer, TensorDescriptor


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
        x_offset = x[0].size // self.group  # how many values one group of one image has
        y_offset = y[0].size // self.group
        w_offset = w.size // self.group
        for g in range(self.group):
            self.convolve(
                Pointer(x, g * x_offset), Pointer(w, g * w_offset), Pointer(y, g * y_offset)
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
