"""The five kernels after the pull request.

The interpreter makes one kernel for each operator. It calls `prepare` once, before the arena is
planned, and `eval` on every inference.
"""

from helpers.arrays import Array
from helpers.decompression.arithmetic import ops
from helpers.decompression.model.context import MicroContext
from helpers.decompression.tflite_file.graph import Node


class FullyConnected:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.filter_scratch = context.allocate_decompression_scratch_buffer(node, 1)
        self.bias_scratch = context.allocate_decompression_scratch_buffer(node, 2)

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 0)
        w = context.get_tensor_data(node, 1, self.filter_scratch)
        bias = context.get_tensor_data(node, 2, self.bias_scratch)
        return ops.fully_connected(node, x, w, bias)


class Conv:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.filter_scratch = context.allocate_decompression_scratch_buffer(node, 1)
        self.bias_scratch = context.allocate_decompression_scratch_buffer(node, 2)

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 0)
        w = context.get_tensor_data(node, 1, self.filter_scratch)
        bias = context.get_tensor_data(node, 2, self.bias_scratch)
        return ops.conv_2d(node, x, w, bias)


class DepthwiseConv:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.filter_scratch = context.allocate_decompression_scratch_buffer(node, 1)
        self.bias_scratch = context.allocate_decompression_scratch_buffer(node, 2)

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 0)
        w = context.get_tensor_data(node, 1, self.filter_scratch)
        bias = context.get_tensor_data(node, 2, self.bias_scratch)
        return ops.depthwise_conv_2d(node, x, w, bias)


class TransposeConv:
    def prepare(self, context: MicroContext, node: Node) -> None:
        if node.outputs[0].type == "int8":
            context.request_scratch_buffer(4 * node.outputs[0].size)  # for its int32 sums
        self.filter_scratch = context.allocate_decompression_scratch_buffer(node, 1)
        self.bias_scratch = context.allocate_decompression_scratch_buffer(node, 3)

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 2)
        w = context.get_tensor_data(node, 1, self.filter_scratch)
        bias = context.get_tensor_data(node, 3, self.bias_scratch)
        return ops.transpose_conv(node, x, w, bias)


class Concatenation:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.inputs = range(len(node.inputs))
        allocate = context.allocate_decompression_scratch_buffer
        self.scratch = [allocate(node, i) for i in self.inputs]

    def eval(self, context: MicroContext, node: Node) -> Array:
        parts = [context.get_tensor_data(node, i, self.scratch[i]) for i in self.inputs]
        return ops.concatenation(node, parts)
