"""The five kernels before the pull request.

The interpreter makes one kernel for each operator. It calls `prepare` once, before the arena is
planned, and `eval` on every inference.
"""

from helpers.arrays import Array
from helpers.decompression.arithmetic import ops
from helpers.decompression.model.context import MicroContext
from helpers.decompression.tflite_file.graph import Node


class FullyConnected:
    def prepare(self, context: MicroContext, node: Node) -> None:
        pass

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 0)
        w = context.get_tensor_data(node, 1)
        bias = context.get_tensor_data(node, 2)
        return ops.fully_connected(node, x, w, bias)


class Conv:
    def prepare(self, context: MicroContext, node: Node) -> None:
        pass

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 0)
        w = context.get_tensor_data(node, 1)
        bias = context.get_tensor_data(node, 2)
        return ops.conv_2d(node, x, w, bias)


class DepthwiseConv:
    def prepare(self, context: MicroContext, node: Node) -> None:
        pass

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 0)
        w = context.get_tensor_data(node, 1)
        bias = context.get_tensor_data(node, 2)
        return ops.depthwise_conv_2d(node, x, w, bias)


class TransposeConv:
    def prepare(self, context: MicroContext, node: Node) -> None:
        if node.outputs[0].type == "int8":
            context.request_scratch_buffer(4 * node.outputs[0].size)  # for its int32 sums

    def eval(self, context: MicroContext, node: Node) -> Array:
        x = context.get_tensor_data(node, 2)
        w = context.get_tensor_data(node, 1)
        bias = context.get_tensor_data(node, 3)
        return ops.transpose_conv(node, x, w, bias)


class Concatenation:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.inputs = range(len(node.inputs))

    def eval(self, context: MicroContext, node: Node) -> Array:
        parts = [context.get_tensor_data(node, i) for i in self.inputs]
        return ops.concatenation(node, parts)
