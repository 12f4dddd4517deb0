"""Teach the dense kernel to decompress."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from helpers.arrays import Array
from helpers.decompression import decode, solutions
from helpers.decompression.arithmetic import ops
from helpers.decompression.device import CLASSIFIER
from helpers.decompression.model import after, before
from helpers.decompression.model.context import MicroContext
from helpers.decompression.runtime.interpreter import MicroInterpreter
from helpers.decompression.runtime.network import compressed
from helpers.decompression.tflite_file.graph import Graph, Node, Tensor
from helpers.kit import Exercise, Mistake, Scenario


def dense_layer(kernel: Any, packed: str, **options: Any) -> MicroInterpreter:
    """One int8 layer from the classifier, cut down, with the named inputs compressed."""
    node = CLASSIFIER.graph.nodes[-1]
    old_x, old_w, old_bias = (t for t in node.inputs if t)
    assert old_w.quantization and old_bias.quantization
    q = old_w.quantization._replace(scales=old_w.quantization.scales[:1])
    weights = np.array([90, -70, 15, 120], np.int8)[
        np.random.RandomState(4).randint(4, size=(3, 8))
    ]
    w = Tensor((3, 8), "int8", q, weights.tobytes())
    bias = Tensor((3,), "int32", None, np.array([9000, -7000, 3000], np.int32).tobytes())
    x = Tensor((1, 8), "int8", old_x.quantization)
    y = Tensor((1, 3), "int8", node.outputs[0].quantization)
    w, bias = (compressed(t, 2) if n in packed else t for n, t in [("filter", w), ("bias", bias)])
    graph = Graph((x, w, bias, y), (Node("FULLY_CONNECTED", (x, w, bias), (y,)),), (x,), (y,))
    return MicroInterpreter(graph, kernels={"FULLY_CONNECTED": kernel}, **options)


def cases() -> Iterator[Scenario]:
    x = np.array([[[-120, -90, -128, -60, -100, -20, -128, -75]]], np.int8)

    def output(packed: str, kernel: Any) -> Any:
        return dense_layer(kernel, packed).invoke(x)[0].ravel()

    def two_layers(kernel: Any) -> Any:
        first, second = dense_layer(kernel, "filter"), dense_layer(kernel, "bias")
        return np.concatenate([first.invoke(x)[0].ravel(), second.invoke(x)[0].ravel()])

    def scratch(kernel: Any) -> list[int]:
        plan = dense_layer(kernel, "filter, bias").plan
        return sorted(b.size for b, name in zip(plan.buffers, plan.labels) if name == "scratch")

    def decodings(kernel: Any) -> str:
        calls = []

        def counting(*args: Any, **kwargs: Any) -> Any:
            calls.append(args)
            return decode(*args, **kwargs)

        interpreter = dense_layer(kernel, "filter", decode=counting)
        interpreter.invoke(x)
        first = len(calls)
        interpreter.invoke(x)
        return "decoded on the second inference" if len(calls) > first else "not decoded again"

    yield Scenario("The output of a layer with nothing compressed.", partial(output, ""))
    for packed in ("filter", "bias", "filter and bias"):
        yield Scenario(
            f"The output of a layer with its {packed} compressed.", partial(output, packed)
        )
    yield Scenario("Two layers, both prepared before either runs.", two_layers)
    yield Scenario("The sizes of scratch that prepare asks for, with both compressed.", scratch)
    yield Scenario("Two inferences in a row, with the filter compressed.", decodings)


class KeepsNoHandles(after.FullyConnected):
    eval = before.FullyConnected.eval


class AsksTooLate(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        pass

    def eval(self, context: MicroContext, node: Node) -> Array:
        super().prepare(context, node)
        return super().eval(context, node)


class FilterOnly:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.scratch = context.allocate_decompression_scratch_buffer(node, 1)

    def eval(self, context: MicroContext, node: Node) -> Array:
        x, bias = context.get_tensor_data(node, 0), context.get_tensor_data(node, 2)
        return ops.fully_connected(node, x, context.get_tensor_data(node, 1, self.scratch), bias)


class OneHandle(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        handle = context.allocate_decompression_scratch_buffer(node, 1)
        self.filter_scratch = self.bias_scratch = handle


class Swapped(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        super().prepare(context, node)
        self.filter_scratch, self.bias_scratch = self.bias_scratch, self.filter_scratch


class DecodesOnce(after.FullyConnected):
    w: Any = None

    def eval(self, context: MicroContext, node: Node) -> Array:
        if self.w is None:
            self.w = context.get_tensor_data(node, 1, self.filter_scratch).copy()
        bias = context.get_tensor_data(node, 2, self.bias_scratch)
        return ops.fully_connected(node, context.get_tensor_data(node, 0), self.w, bias)


class LosesItsHandles(after.FullyConnected):
    def eval(self, context: MicroContext, node: Node) -> Array:
        raise NameError("name 'handle' is not defined")  # as a local of prepare would


class SharesItsHandles(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        allocate = context.allocate_decompression_scratch_buffer
        type(self).filter_scratch, type(self).bias_scratch = allocate(node, 1), allocate(node, 2)


MISTAKES = [
    Mistake(
        LosesItsHandles,
        "Your code uses a name that is not defined there. If it is a handle, remember that the "
        "local variables of `prepare` are gone by the time of `eval`. Keep it on `self`.",
    ),
    Mistake(
        SharesItsHandles,
        "All layers share your handles, so the last one prepared overwrites the rest. Each layer "
        "has its own kernel object: keep them on `self`.",
    ),
    Mistake(
        before.FullyConnected,
        "This kernel asks for no scratch, and reads the packed bytes as weights, like the old one.",
    ),
    Mistake(
        KeepsNoHandles,
        "You ask for the scratch, but `get_tensor_data` decodes only if you pass it the handle.",
    ),
    Mistake(FilterOnly, "The filter is right. The bias, input 2, can be compressed as well."),
    Mistake(
        AsksTooLate,
        "You ask for scratch in `eval`. By then the memory has been shared out, so ask in "
        "`prepare`, and keep the handles on `self`.",
    ),
    Mistake(
        OneHandle,
        "The filter and the bias share one handle. Both are needed at once, so each needs its own.",
    ),
    Mistake(Swapped, "The two handles are swapped. The filter is input 1, and the bias input 2."),
    Mistake(
        DecodesOnce,
        "You keep the decoded filter between inferences. On the device other operators reuse that "
        "scratch, and a private copy would hold on to RAM for ever. Decode on every `eval`.",
    ),
]


kernel = Exercise(
    name="kernel",
    title="Teach one kernel",
    solutions=solutions,
    defines="FullyConnected",
    cases=cases,
    mistakes=MISTAKES,
    hints=[
        "The filter is input 1 and the bias is input 2. In `prepare`, ask for scratch for each, "
        "and keep both handles on `self`.",
        "In `eval`, the filter is `context.get_tensor_data(node, 1, self.filter_scratch)`. "
        "You need no `if`: a tensor that is not compressed comes back as it is.",
    ],
    why="Ask in `prepare`, and decode in every `eval`. The arithmetic never learns that anything "
    "was compressed.",
)
