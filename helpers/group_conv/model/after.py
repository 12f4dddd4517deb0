"""The pull request: one library call, and set-up only when a shape has changed."""

from helpers.arrays import Array
from helpers.group_conv.model.base import ConvOp
from helpers.group_conv.model.memory import Pointer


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
        needed = {"input": self.x_desc, "weights": self.w_desc, "convolution": self.conv_desc}
        for name, desc in needed.items():
            if desc is None:
                raise ValueError(f"Describe the {name} before the output.")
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
