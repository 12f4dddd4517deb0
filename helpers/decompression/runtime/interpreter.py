"""The model's interpreter with its arguments checked, and many inferences run side by side."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from helpers.arguments import whole
from helpers.arrays import Array, require_room
from helpers.decompression.model.arena import Buffer, Place, first_gap
from helpers.decompression.model.context import Decode
from helpers.decompression.model.interpreter import Interpreter, Kernels
from helpers.decompression.model.tail import RecordedAllocation, known_tail
from helpers.decompression.runtime import codec, real_kernels
from helpers.decompression.runtime.context import MicroContext
from helpers.decompression.runtime.kernels import AFTER
from helpers.decompression.tflite_file.graph import Graph, Node, Tensor

MAX_HEAD = 2**26  # to run; far more than any microcontroller has
BYTES_AT_ONCE = 2**22  # of arenas, when many inputs run side by side
SHAPE_INPUT = {"RESHAPE": 1, "TRANSPOSE_CONV": 0}  # unread: each output knows its own shape


class Plan(NamedTuple):
    """Where everything goes. `labels` says of each buffer whether it is "tensor" or "scratch"."""

    buffers: list[Buffer]
    labels: list[str]
    known_tail: int  # a lower bound: the runtime's structs and the kernels' own data are not in it
    recorded: dict[str, RecordedAllocation]
    notes: list[str]  # why the real head cannot be worked out
    refusals: Sequence[str] = ()  # why TFLite Micro cannot run the model at all

    @property
    def head(self) -> int:
        """The bytes that activations and scratch need."""
        return max((b.offset + b.size for b in self.buffers), default=0)

    def __repr__(self) -> str:
        summary = f"Plan: a head of {self.head:,} bytes for {len(self.buffers)} buffers."
        if self.refusals:
            return " ".join(["Plan: none, for TFLite Micro cannot run this model.", *self.refusals])
        if self.notes:
            return " ".join([summary, "The real head cannot be known.", *self.notes])
        return summary


class MicroInterpreter(Interpreter):
    """Making one is AllocateTensors. `kernels`, `place` and `decode` may be your own.

    `decompression_memory` lists the sizes of regions lent for scratch, outside the arena.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        kernels: Kernels = AFTER,
        place: Place = first_gap,
        decode: Decode = codec.decode,
        decompression_memory: Sequence[int] | int = (),
        arena_size: int | None = None,
    ) -> None:
        sizes = np.array(decompression_memory, object).ravel()
        lent = [whole("decompression_memory", size, 0) for size in sizes]
        super().__init__(graph, kernels, MicroContext(decode, lent))
        self.plan = self._plan(place)
        needed = self.plan.head + self.plan.known_tail
        if arena_size is not None and needed > whole("arena_size", arena_size):
            raise ValueError(
                f"arena_size={arena_size:,} is too small: the head takes {self.plan.head:,} bytes "
                f"and the tail at least {self.plan.known_tail:,}."
            )

    def prepare(self, step: int, node: Node) -> None:
        self.context.begin(step)
        with self._naming_the_step():
            for size in real_kernels.own_scratch(node):
                self.context.request_scratch_buffer(size)
            super().prepare(step, node)

    def invoke(self, *inputs: Array) -> list[Array]:
        """A stack of each output, given a stack of each input."""
        nodes, runs = self.nodes_to_run(), len(inputs[0]) if inputs else 1
        for output in self.graph.outputs:
            require_room("The output", (runs, output.nbytes), np.uint8)
        # Inferences can run side by side only while they share their filters and biases.
        shared = all(t.data is not None for node in nodes for t in _weights(node))
        at_once = max(BYTES_AT_ONCE // (self.plan.head + 1), 1) if shared else 1
        results = []
        for i in range(0, runs, at_once):
            arena = np.zeros((min(at_once, runs - i), self.plan.head), np.uint8)
            with self._naming_the_step(), np.errstate(all="ignore"):
                results.append(self.run(arena, [x[i : i + at_once] for x in inputs], nodes))
        return [np.concatenate(parts) for parts in zip(*results)]

    def store(self, result: Array, output: Tensor) -> None:
        room = self.context.activation(output)
        if not isinstance(result, np.ndarray) or result.size not in (output.size, room.size):
            got = f"shape {result.shape}" if isinstance(result, np.ndarray) else repr(result)
            raise ValueError(f"eval must return the values of {output}, but gave {got}.")
        room[:] = result.reshape(-1, *output.shape)

    @contextmanager
    def _naming_the_step(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            step = self.context.step
            error.args = (f"Step {step} ({self.graph.nodes[step - 1].op}): {error}",)
            raise

    def _plan(self, place: Place) -> Plan:
        graph, context, buffers = self.graph, self.context, self.allocate_tensors(place)
        labels = ["tensor"] * len(context.offsets) + ["scratch"] * len(context.scratch)
        tail = known_tail(graph, len(context.scratch))
        recorded = {"kCompressionData": RecordedAllocation(), **tail.recorded}
        notes, refusals = real_kernels.doubts(graph), real_kernels.refusals(graph)
        if context.lent.sizes and any(node.op == real_kernels.DECODE for node in graph.nodes):
            notes.append("DECODE may write its outputs in the lent memory, which we do not plan.")
        return Plan(buffers, labels, tail.used, recorded, notes, refusals)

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
            if tensor.type not in (*codec.TYPES, "uint8", "float16"):
                raise ValueError(f"{tensor} has a type that can be planned for, but not run.")
        return nodes


def _weights(node: Node) -> list[Tensor]:
    places = {"ADD": (), "CONCATENATION": (), "RESHAPE": (), "TRANSPOSE_CONV": (1, 3)}.get(
        node.op, (1, 2)
    )
    return [tensor for i in places if (tensor := node.input(i))]
