"""MicroInterpreter: prepare each kernel, plan the arena, then run inside it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.decompression import lut
from helpers.decompression.arena import (
    UNPLACED,
    Buffer,
    Place,
    Plan,
    RecordedAllocation,
    Tail,
    align_up,
    first_gap,
    greedy_plan,
)
from helpers.decompression.context import Decode, MicroContext
from helpers.decompression.graph import Graph, Node, Tensor
from helpers.decompression.kernels import AFTER, Kernels

POINTER = 8  # the recordings are of a 64-bit build
MAX_HEAD = 2**26  # to run; far more than any microcontroller has
BYTES_AT_ONCE = 2**22  # of arenas, when many inputs run side by side
SHAPE_INPUT = {"RESHAPE": 1, "TRANSPOSE_CONV": 0}  # unread: each output knows its own shape


class MicroInterpreter:
    """Making one is AllocateTensors. `kernels`, `place` and `decode` may be your own.

    `decompression_memory` lists the sizes of regions lent for scratch, outside the arena.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        kernels: Kernels = AFTER,
        place: Place = first_gap,
        decode: Decode = lut.decode,
        decompression_memory: Sequence[int] | int = (),
        arena_size: int | None = None,
    ) -> None:
        sizes = np.array(decompression_memory, object).ravel()
        self.graph = graph
        self.context = MicroContext(decode, [whole("decompression_memory", n, 0) for n in sizes])
        self.kernels = {node: kernels[node.op]() for node in graph.nodes if node.op in kernels}
        for step, node in enumerate(graph.nodes, 1):
            if node in self.kernels:
                with self._at(step, node):
                    self.kernels[node].prepare(self.context, node)
        self.plan = self._plan(place)
        needed = self.plan.head + self.plan.known_tail
        if arena_size is not None and needed > whole("arena_size", arena_size):
            raise ValueError(
                f"arena_size={arena_size:,} is too small: the head takes {self.plan.head:,} bytes "
                f"and the tail at least {self.plan.known_tail:,}."
            )

    def invoke(self, *inputs: Array) -> list[Array]:
        """A stack of each output, given a stack of each input."""
        nodes, runs = self.nodes_to_run(), len(inputs[0]) if inputs else 1
        for output in self.graph.outputs:
            require_room("The output", (runs, output.nbytes), np.uint8)
        # Inferences can run side by side only while they share their filters and biases.
        shared = all(t.data is not None for node in nodes for t in _weights(node))
        at_once = max(BYTES_AT_ONCE // (self.plan.head + 1), 1) if shared else 1
        results = [
            self._invoke(nodes, [x[i : i + at_once] for x in inputs], min(at_once, runs - i))
            for i in range(0, runs, at_once)
        ]
        return [np.concatenate(parts) for parts in zip(*results)]

    def _invoke(self, nodes: set[Node], inputs: list[Array], runs: int) -> list[Array]:
        self.context.arena = np.zeros((runs, self.plan.head), np.uint8)
        for tensor, x in zip(self.graph.inputs, inputs):
            self._view(tensor)[:] = x
        for step, node in enumerate(self.graph.nodes, 1):
            if node in nodes:
                with self._at(step, node), np.errstate(all="ignore"):
                    result = self.kernels[node].eval(self.context, node)
                    self._store(result, node.outputs[0])
        return [self._view(tensor).copy() for tensor in self.graph.outputs]

    def _store(self, result: Array, output: Tensor) -> None:
        room = self._view(output)
        if not isinstance(result, np.ndarray) or result.size not in (output.size, room.size):
            got = f"shape {result.shape}" if isinstance(result, np.ndarray) else repr(result)
            raise ValueError(f"eval must return the values of {output}, but gave {got}.")
        room[:] = result.reshape(len(room) if result.size == room.size else 1, *output.shape)

    def _view(self, tensor: Tensor) -> Array:
        return self.context.view(tensor, self.context.offsets.get(tensor, 0))

    @contextmanager
    def _at(self, step: int, node: Node) -> Iterator[None]:
        """Begin an operator's step, and name the operator in any complaint."""
        self.context.begin(step)
        try:
            yield
        except ValueError as error:
            error.args = (f"Step {step} ({node.op}): {error}",)
            raise

    def _plan(self, place: Place) -> Plan:
        graph, context = self.graph, self.context
        spans = lifetimes(graph)
        tensors = [
            Buffer(align_up(t.nbytes), *spans[t], graph.offsets.get(t, UNPLACED)) for t in spans
        ]
        buffers = greedy_plan(tensors + context.scratch, place)
        context.offsets = {t: buffer.offset for t, buffer in zip(spans, buffers)}
        context.scratch = buffers[len(tensors) :]
        labels = ["tensor"] * len(tensors) + ["scratch"] * len(context.scratch)
        tail = known_tail(graph, len(context.scratch))
        recorded = {"kCompressionData": RecordedAllocation(), **tail.recorded}
        notes = []
        if unknown := sorted({node.op for node in graph.nodes if node not in self.kernels}):
            notes.append(f"Any scratch of their own is unknown for: {', '.join(unknown)}.")
        if graph.other_subgraphs:
            notes.append(f"The memory of {graph.other_subgraphs} more subgraph(s) is unknown.")
        return Plan(buffers, labels, tail.used, recorded, notes)

    def nodes_to_run(self) -> set[Node]:
        """Those that the outputs depend on, which leaves out any that only work out a shape."""
        wanted, nodes = set(self.graph.outputs), set()
        for node in reversed(self.graph.nodes):
            if wanted.intersection(node.outputs):
                nodes.add(node)
                wanted.difference_update(node.outputs)
                read = [t for i, t in enumerate(node.inputs) if i != SHAPE_INPUT.get(node.op)]
                wanted.update(t for t in read if t and t.data is None and t.size)
        if lacking := sorted({node.op for node in nodes if node not in self.kernels}):
            raise ValueError(
                f"This interpreter has no kernel for {', '.join(lacking)}, so the model can be "
                f"planned but not run. It runs {', '.join(AFTER)}."
            )
        if self.plan.head > MAX_HEAD:
            raise ValueError(
                f"The head takes {self.plan.head:,} bytes. That can be planned, but the limit for "
                f"running is {MAX_HEAD:,}."
            )
        if unset := wanted.difference(self.graph.inputs):
            raise ValueError(f"{unset.pop()} is read, but has no data and no operator writes it.")
        for tensor in (t for node in nodes for t in (*node.inputs, *node.outputs) if t):
            if tensor.type not in (*lut.TYPES, "uint8", "float16"):
                raise ValueError(f"{tensor} has a type that can be planned for, but not run.")
        return nodes


def lifetimes(graph: Graph) -> dict[Tensor, tuple[int, int]]:
    """The first and last step of each tensor in the head. Inputs arrive at step 0."""
    first = dict.fromkeys(graph.inputs, 0)
    last = dict(first)
    for step, node in enumerate(graph.nodes, 1):
        for tensor in node.outputs:
            first.setdefault(tensor, step)
        last |= {tensor: step for tensor in (*node.inputs, *node.outputs) if tensor}
    last |= dict.fromkeys(graph.outputs, len(graph.nodes))
    planned = [t for t in graph.tensors if t.data is None and not t.is_variable and t.size]
    return {tensor: (first.get(tensor, -1), last.get(tensor, -1)) for tensor in planned}


def known_tail(graph: Graph, scratch_buffers: int) -> Tail:
    """The parts of the tail whose sizes follow from the model alone."""
    tail = Tail()
    compressed = [tensor for tensor in graph.tensors if tensor.lut]
    if compressed:
        tail.allocate(POINTER * len(graph.tensors), POINTER, "kCompressionData")
    for _ in compressed:
        tail.allocate(16, POINTER, "kCompressionData")  # CompressionTensorData
        tail.allocate(16, POINTER, "kCompressionData")  # LookupTableData
    tail.allocate(POINTER * scratch_buffers, POINTER)  # their handles belong to no category
    # A variable's padding depends on neighbours that we do not know, so only its bytes count.
    tail.allocate(sum(tensor.nbytes for tensor in graph.tensors if tensor.is_variable), 1)
    return tail


def _weights(node: Node) -> list[Tensor]:
    places = {"CONCATENATION": (), "RESHAPE": (), "TRANSPOSE_CONV": (1, 3)}.get(node.op, (1, 2))
    return [tensor for i in places if (tensor := node.input(i))]
