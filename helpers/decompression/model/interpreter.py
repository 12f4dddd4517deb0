"""MicroInterpreter: prepare each kernel, plan the head, then run inside it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Protocol

from helpers.arrays import Array
from helpers.decompression.model.arena import UNPLACED, Buffer, Place, align_up, greedy_plan
from helpers.decompression.model.context import MicroContext
from helpers.decompression.tflite_file.graph import Graph, Node, Tensor


class Kernel(Protocol):
    def prepare(self, context: MicroContext, node: Node) -> None: ...
    def eval(self, context: MicroContext, node: Node) -> Array: ...


Kernels = Mapping[str, Callable[[], Kernel]]


class Interpreter:
    """Each operator gets a kernel of its own. The first operator runs at step 1."""

    def __init__(self, graph: Graph, kernels: Kernels, context: MicroContext) -> None:
        self.graph, self.context = graph, context
        self.kernels = {node: kernels[node.op]() for node in graph.nodes if node.op in kernels}

    def prepare(self, step: int, node: Node) -> None:
        """Let an operator's kernel ask for its scratch."""
        self.context.begin(step)
        if node in self.kernels:
            self.kernels[node].prepare(self.context, node)

    def allocate_tensors(self, place: Place) -> list[Buffer]:
        """Prepare every kernel, then give each activation and piece of scratch an offset."""
        for step, node in enumerate(self.graph.nodes, 1):
            self.prepare(step, node)
        spans, fixed = lifetimes(self.graph), self.graph.offsets
        tensors = [Buffer(align_up(t.nbytes), *spans[t], fixed.get(t, UNPLACED)) for t in spans]
        buffers = greedy_plan(tensors + self.context.scratch, place)
        self.context.offsets = {tensor: buffer.offset for tensor, buffer in zip(spans, buffers)}
        self.context.scratch = buffers[len(tensors) :]
        return buffers

    def run(self, arena: Array, inputs: Sequence[Array], nodes: Collection[Node]) -> list[Array]:
        """Copy the inputs into the arena, run these operators in turn, and copy the outputs out."""
        self.context.arena = arena
        for tensor, x in zip(self.graph.inputs, inputs):
            self.context.activation(tensor)[...] = x
        for step, node in enumerate(self.graph.nodes, 1):
            if node in nodes:
                self.context.begin(step)
                self.store(self.kernels[node].eval(self.context, node), node.outputs[0])
        return [self.context.activation(tensor).copy() for tensor in self.graph.outputs]

    def store(self, result: Array, output: Tensor) -> None:
        self.context.activation(output)[...] = result.reshape(output.shape)


def lifetimes(graph: Graph) -> dict[Tensor, tuple[int, int]]:
    """The first and last step of each tensor in the head. Inputs arrive at step 0."""
    first = dict.fromkeys(graph.inputs, 0)
    last = dict(first)
    for step, node in enumerate(graph.nodes, 1):
        for tensor in node.outputs:
            first.setdefault(tensor, step)
        last |= {tensor: step for tensor in (*node.inputs, *node.outputs) if tensor}
    last |= dict.fromkeys(graph.outputs, len(graph.nodes))
    planned = [tensor for tensor in graph.tensors if tensor.in_head]
    return {tensor: (first.get(tensor, -1), last.get(tensor, -1)) for tensor in planned}
