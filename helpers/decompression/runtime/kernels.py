"""Which kernel runs which operator, in a build from before the pull request and one from after."""

from collections.abc import Callable
from functools import partial
from types import ModuleType

from helpers.arrays import Array
from helpers.decompression.arithmetic import ops
from helpers.decompression.model import after, before
from helpers.decompression.model.context import MicroContext
from helpers.decompression.model.interpreter import Kernels
from helpers.decompression.tflite_file.graph import Node


class Unary:
    """A kernel with one input and no weights, which the pull request left alone."""

    def __init__(self, op: Callable[[Node, Array], Array]) -> None:
        self.op = op

    def prepare(self, context: MicroContext, node: Node) -> None:
        pass

    def eval(self, context: MicroContext, node: Node) -> Array:
        return self.op(node, context.get_tensor_data(node, 0))


class Add:
    def prepare(self, context: MicroContext, node: Node) -> None:
        pass

    def eval(self, context: MicroContext, node: Node) -> Array:
        return ops.add(node, context.get_tensor_data(node, 0), context.get_tensor_data(node, 1))


def op_resolver(five: ModuleType) -> Kernels:
    return {
        "FULLY_CONNECTED": five.FullyConnected,
        "CONV_2D": five.Conv,
        "DEPTHWISE_CONV_2D": five.DepthwiseConv,
        "TRANSPOSE_CONV": five.TransposeConv,
        "CONCATENATION": five.Concatenation,
        "ADD": Add,
        "AVERAGE_POOL_2D": partial(Unary, ops.average_pool_2d),
        "RESHAPE": partial(Unary, ops.reshape),
        "MAX_POOL_2D": partial(Unary, ops.max_pool_2d),
        "QUANTIZE": partial(Unary, ops.quantize),
        "DEQUANTIZE": partial(Unary, ops.to_float),
        "SOFTMAX": partial(Unary, ops.softmax),
    }


BEFORE, AFTER = op_resolver(before), op_resolver(after)
