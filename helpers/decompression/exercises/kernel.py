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
from helpers.kit import Exercise, Mistake, Mistakes, NotYet, Scenario, Seen

X = np.array([[[-120, -90, -128, -60, -100, -20, -128, -75]], [[9, -70, 4, -128, 30, 0, -99, 1]]])
LOCAL_HANDLE = (
    "That name is a local variable of `prepare`, and those are gone when `prepare` returns. Keep "
    "each handle on `self`, in both methods."
)


def dense_layer(x: Tensor, packed: str, number: int = 0) -> Node:
    """A small int8 layer, with the named inputs compressed. Each `number` gives another layer."""
    node = CLASSIFIER.graph.nodes[-1]
    old = CLASSIFIER.filters["dense2"].quantization
    assert old
    values = np.array([90, -70, 15, 120], np.int8)
    channels, width = 3 + 2 * number, 2 + number
    weights = values[np.random.RandomState(4 + number).randint(4, size=(channels, 8))]
    scales = old.scales[: channels if number else 1]  # a table for each channel, or one for all
    w = Tensor(weights.shape, "int8", old._replace(scales=scales), weights.tobytes())
    biases = np.resize(np.array([9000, -7000, 3000], np.int32) // (1 + number), channels)
    bias = Tensor((channels,), "int32", None, biases.tobytes())
    if "filter" in packed:
        w = compressed(w, width)
    if "bias" in packed:
        bias = compressed(bias, width)
    y = Tensor((1, channels), "int8", node.outputs[0].quantization)
    return Node("FULLY_CONNECTED", (x, w, bias), (y,))


def prepared(kernel: Any, *layers: str, **options: Any) -> MicroInterpreter:
    """A model whose layers all read one input, and all use this kernel."""
    x = replace(CLASSIFIER.graph.nodes[-2].outputs[0], shape=(1, 8))
    nodes = tuple(dense_layer(x, packed, i) for i, packed in enumerate(layers))
    tensors = dict.fromkeys(t for node in nodes for t in (*node.inputs, *node.outputs) if t)
    graph = Graph(tuple(tensors), nodes, (x,), tuple(node.outputs[0] for node in nodes))
    return MicroInterpreter(graph, kernels={"FULLY_CONNECTED": kernel}, **options)


def outputs(layers: list[str], x: Array, kernel: Any) -> Array:
    interpreter = prepared(kernel, *layers)
    try:
        return np.concatenate([y.ravel() for y in interpreter.invoke(x)])
    except (NameError, AttributeError) as error:
        missing = re.findall(r"'(\w+)'", str(error))[-1:]
        code = getattr(inspect.unwrap(kernel.prepare), "__code__", None)
        if code and set(missing) & set(code.co_varnames[code.co_argcount :] + code.co_cellvars):
            words = f"Your code raised {type(error).__name__}: {error}. {LOCAL_HANDLE}"
            raise NotYet(words).with_traceback(error.__traceback__) from None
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
        "Four layers of different sizes, each compressed differently.", partial(outputs, layers, X)
    )
    for packed in ("filter and bias", "filter", "bias"):
        label = f"The sizes of scratch that prepare asks for, with the {packed} compressed."
        yield Scenario(label, partial(scratch, packed))
    yield Scenario("A second inference, with the filter and bias compressed.", second_inference)


mistakes = Mistakes()


@mistakes.known(
    "The bias is right, but the filter's packed bytes are read as weights. An input is decoded "
    "only if you pass its handle to `get_tensor_data`."
)
class FilterWithoutHandle(after.FullyConnected):
    def eval(self, context: MicroContext, node: Node) -> Array:
        x, w = context.get_tensor_data(node, 0), context.get_tensor_data(node, 1)
        return ops.fully_connected(node, x, w, context.get_tensor_data(node, 2, self.bias_scratch))


@mistakes.known("The bias, input 2, is missing from your result.")
class NoBias(after.FullyConnected):
    def eval(self, context: MicroContext, node: Node) -> Array:
        w = context.get_tensor_data(node, 1, self.filter_scratch)
        return ops.fully_connected(node, context.get_tensor_data(node, 0), w, None)


@mistakes.known(
    "All layers share your handles, so the last one prepared overwrites the rest. Each layer "
    "has its own kernel object: keep them on `self`."
)
class SharesItsHandles(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        allocate = context.allocate_decompression_scratch_buffer
        type(self).filter_scratch, type(self).bias_scratch = allocate(node, 1), allocate(node, 2)


@mistakes.known(
    "You ask for the scratch, but `get_tensor_data` decodes only if you pass it the handle."
)
class KeepsNoHandles(after.FullyConnected):
    eval = before.FullyConnected.eval


@mistakes.known("The filter is right. The bias, input 2, can be compressed as well.")
class FilterOnly:
    def prepare(self, context: MicroContext, node: Node) -> None:
        self.scratch = context.allocate_decompression_scratch_buffer(node, 1)

    def eval(self, context: MicroContext, node: Node) -> Array:
        x, bias = context.get_tensor_data(node, 0), context.get_tensor_data(node, 2)
        return ops.fully_connected(node, x, context.get_tensor_data(node, 1, self.scratch), bias)


@mistakes.known(
    "You ask for scratch in `eval`. By then the memory has been shared out, so ask in "
    "`prepare`, and keep the handles on `self`."
)
class AsksTooLate(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        pass

    def eval(self, context: MicroContext, node: Node) -> Array:
        super().prepare(context, node)
        return super().eval(context, node)


@mistakes.known(
    "The filter and the bias share one handle. Both are needed at once, so each needs its own."
)
class OneHandle(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        handle = context.allocate_decompression_scratch_buffer(node, 1)
        self.filter_scratch = self.bias_scratch = handle


@mistakes.known("The two handles are swapped. The filter is input 1, and the bias input 2.")
class Swapped(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        super().prepare(context, node)
        self.filter_scratch, self.bias_scratch = self.bias_scratch, self.filter_scratch


@mistakes.known(
    "You keep a decoded input between inferences. On the device other operators reuse that "
    "scratch, and a private copy would hold on to RAM for ever. Decode on every `eval`."
)
class DecodesOnce(after.FullyConnected):
    w: Any = None

    def eval(self, context: MicroContext, node: Node) -> Array:
        if self.w is None:
            self.w = context.get_tensor_data(node, 1, self.filter_scratch).copy()
        bias = context.get_tensor_data(node, 2, self.bias_scratch)
        return ops.fully_connected(node, context.get_tensor_data(node, 0), self.w, bias)


@mistakes.known(
    "The filter is right. The bias has its scratch too, but is decoded only if you pass its "
    "handle to `get_tensor_data`."
)
class BiasWithoutHandle(after.FullyConnected):
    def eval(self, context: MicroContext, node: Node) -> Array:
        x, bias = context.get_tensor_data(node, 0), context.get_tensor_data(node, 2)
        w = context.get_tensor_data(node, 1, self.filter_scratch)
        return ops.fully_connected(node, x, w, bias)


@mistakes.known(
    "The input whose handle is 0 is not decoded. 0 is a real handle, though in Python it "
    "counts as false. You can always pass the handle, with no test."
)
class TakesZeroForNoHandle(after.FullyConnected):
    def eval(self, context: MicroContext, node: Node) -> Array:
        w = context.get_tensor_data(node, 1, self.filter_scratch or None)
        bias = context.get_tensor_data(node, 2, self.bias_scratch or None)
        return ops.fully_connected(node, context.get_tensor_data(node, 0), w, bias)


@mistakes.known(
    "Each handle is for the input before the one that it is used with. Input 0 is `x`, the "
    "filter is 1 and the bias is 2."
)
class CountsFromTheFilter(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        allocate = context.allocate_decompression_scratch_buffer
        self.filter_scratch, self.bias_scratch = allocate(node, 0), allocate(node, 1)


@mistakes.known(
    "The filter is read with the bias's handle. Keep the two handles under different names, "
    "and pass each with its own input."
)
class OverwritesAHandle(after.FullyConnected):
    def prepare(self, context: MicroContext, node: Node) -> None:
        super().prepare(context, node)
        self.filter_scratch = self.bias_scratch


mistakes += [
    Mistake(
        before.FullyConnected,
        "This kernel asks for no scratch, and reads the packed bytes as weights, like the old one.",
    ),
]


kernel = Exercise(
    name="kernel",
    title="Teach one kernel",
    solutions=solutions,
    defines="FullyConnected",
    cases=cases,
    mistakes=mistakes,
    hints=[
        "Memory is planned between `prepare` and the first `eval`. So which of the two methods has "
        "to ask for scratch? And where can it leave a handle for the other to find?",
        "The filter is input 1 and the bias is input 2. In `prepare`, ask for scratch for each, "
        "and keep both handles on `self`.",
        "In `eval`, the filter is `context.get_tensor_data(node, 1, self.filter_scratch)`. "
        "You need no `if`: a tensor that is not compressed comes back as it is.",
    ],
    why="Ask in `prepare`, and decode in every `eval`. The arithmetic never learns that anything "
    "was compressed.",
)
