"""Teach the dense kernel to decompress."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import replace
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
from helpers.kit import Exercise, Mistake, NotYet, Scenario, Seen

X = np.array([[[-120, -90, -128, -60, -100, -20, -128, -75]], [[9, -70, 4, -128, 30, 0, -99, 1]]])
LOCAL_HANDLE = (
    "`eval` uses a name that is only a local variable of `prepare`, and those are gone when "
    "`prepare` returns. Keep each handle on `self`, in both methods."
)


def dense_layer(x: Tensor, packed: str) -> Node:
    """One int8 layer from the classifier, cut down, with the named inputs compressed."""
    node = CLASSIFIER.graph.nodes[-1]
    old = CLASSIFIER.filters["dense2"].quantization
    assert old
    values = np.array([90, -70, 15, 120], np.int8)
    weights = values[np.random.RandomState(4).randint(4, size=(3, 8))]
    w = Tensor((3, 8), "int8", old._replace(scales=old.scales[:1]), weights.tobytes())
    bias = Tensor((3,), "int32", None, np.array([9000, -7000, 3000], np.int32).tobytes())
    w, bias = (compressed(t, 2) if n in packed else t for n, t in [("filter", w), ("bias", bias)])
    y = Tensor((1, 3), "int8", node.outputs[0].quantization)
    return Node("FULLY_CONNECTED", (x, w, bias), (y,))


def prepared(kernel: Any, *layers: str, **options: Any) -> MicroInterpreter:
    """A model whose layers all read one input, and all use this kernel."""
    x = replace(CLASSIFIER.graph.nodes[-2].outputs[0], shape=(1, 8))
    nodes = tuple(dense_layer(x, packed) for packed in layers)
    tensors = dict.fromkeys(t for node in nodes for t in (*node.inputs, *node.outputs) if t)
    graph = Graph(tuple(tensors), nodes, (x,), tuple(node.outputs[0] for node in nodes))
    return MicroInterpreter(graph, kernels={"FULLY_CONNECTED": kernel}, **options)


def outputs(layers: list[str], x: Array, kernel: Any) -> Array:
    interpreter = prepared(kernel, *layers)
    try:
        return np.concatenate(interpreter.invoke(x)).ravel()
    except (NameError, AttributeError) as error:
        missing = re.findall(r"'(\w+)'", str(error))[-1:]
        code = getattr(inspect.unwrap(kernel.prepare), "__code__", None)
        if code and set(missing) & set(code.co_varnames[code.co_argcount :] + code.co_cellvars):
            raise NotYet(LOCAL_HANDLE).with_traceback(error.__traceback__) from None
        raise


def scratch(layer: str, kernel: Any) -> list[int]:
    plan = prepared(kernel, layer).plan
    sizes = sorted(b.size for b, name in zip(plan.buffers, plan.labels) if name == "scratch")
    if len(sizes) > len(layer.split(" and ")):
        raise NotYet(
            f"You ask for {len(sizes)} pieces of scratch, and each takes RAM. Ask once for each "
            "input."
        )
    return sizes


def second_inference(kernel: Any) -> Seen:
    decoded = set()

    def spy(*args: Any, **kwargs: Any) -> Any:
        decoded.add("filter" if len(kwargs["shape"]) == 2 else "bias")
        return decode(*args, **kwargs)

    interpreter = prepared(kernel, "filter and bias", decode=spy)
    interpreter.invoke(X[:1])
    decoded.clear()
    output = interpreter.invoke(X[1:])[0].ravel().tolist()
    if len(decoded) < 2:
        return Seen("an input is not decoded again", f"Decoded again: {sorted(decoded)}.")
    return Seen(f"both are decoded again, and the output is {output}")


def cases() -> Iterator[Scenario]:
    for packed in ("nothing", "its filter", "its bias", "its filter and bias"):
        label = f"The output of a layer with {packed} compressed."
        yield Scenario(label, partial(outputs, [packed], X[:1]))
    layers = ["filter", "bias", "filter and bias", "nothing"]
    yield Scenario(
        "Four layers in one model, each compressed differently.", partial(outputs, layers, X)
    )
    for packed in ("filter and bias", "filter", "bias"):
        label = f"The sizes of scratch that prepare asks for, with the {packed} compressed."
        yield Scenario(label, partial(scratch, packed))
    yield Scenario("A second inference, with the filter and bias compressed.", second_inference)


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


class BiasWithoutHandle(after.FullyConnected):
    def eval(self, context: MicroContext, node: Node) -> Array:
        x, bias = context.get_tensor_data(node, 0), context.get_tensor_data(node, 2)
        w = context.get_tensor_data(node, 1, self.filter_scratch)
        return ops.fully_connected(node, x, w, bias)


class TakesZeroForNoHandle(after.FullyConnected):
    def eval(self, context: MicroContext, node: Node) -> Array:
        w = context.get_tensor_data(node, 1, self.filter_scratch or None)
        bias = context.get_tensor_data(node, 2, self.bias_scratch or None)
        return ops.fully_connected(node, context.get_tensor_data(node, 0), w, bias)


class CountsFromTheFilter(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        allocate = context.allocate_decompression_scratch_buffer
        self.filter_scratch, self.bias_scratch = allocate(node, 0), allocate(node, 1)


class OverwritesAHandle(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        super().prepare(context, node)
        self.filter_scratch = self.bias_scratch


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
    def prepare(self, context: MicroContext, node: Node) -> None:
        filter_scratch = context.allocate_decompression_scratch_buffer(node, 1)  # noqa: F841


class SharesItsHandles(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        allocate = context.allocate_decompression_scratch_buffer
        type(self).filter_scratch, type(self).bias_scratch = allocate(node, 1), allocate(node, 2)


MISTAKES = [
    Mistake(LosesItsHandles, LOCAL_HANDLE),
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
        "You keep a decoded input between inferences. On the device other operators reuse that "
        "scratch, and a private copy would hold on to RAM for ever. Decode on every `eval`.",
    ),
    Mistake(
        BiasWithoutHandle,
        "The filter is right. The bias has its scratch too, but is decoded only if you pass its "
        "handle to `get_tensor_data`.",
    ),
    Mistake(
        TakesZeroForNoHandle,
        "The handle 0 is a real handle, but counts as false. Always pass the handle, with no test.",
    ),
    Mistake(
        CountsFromTheFilter,
        "Check the numbers in `prepare`. Input 0 is `x`, the filter is 1 and the bias is 2.",
    ),
    Mistake(
        OverwritesAHandle,
        "The filter is read with the bias's handle. Keep the two handles under different names, "
        "and pass each with its own input.",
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
