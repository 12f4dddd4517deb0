"""The parts of the schema and the metadata that a plan does not follow, each with its cause.

TFLite Micro reads only part of the schema. A file that uses the rest may load there, and then
compute on bytes that nothing wrote.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from flatbuffers.number_types import Uint32Flags

EXTERNAL_BUFFER = 4 + 2 * 10  # a tensor's field that is newer than the `tflite` package
ONLINE = -1  # in an offline plan: leave this tensor to the planner


def faults(root: Any, offline_plan: memoryview | None) -> list[str]:
    """Why TFLite Micro cannot run this file. The reader has already bounded its lists."""
    found = [
        sentence
        for i in range(root.SubgraphsLength())
        for sentence in _in_subgraph(root, root.Subgraphs(i))
    ]
    if offline_plan is not None:
        count = sum(root.Subgraphs(i).TensorsLength() for i in range(root.SubgraphsLength()))
        words = np.frombuffer(offline_plan, "<i4").tolist()
        if words[2:3] != [count] or len(words) < 3 + count:
            found.append(
                f"Its `OfflineMemoryAllocation` metadata does not give one offset for each of its "
                f"{count} tensors. Make that plan again, as the last step."
            )
    return list(dict.fromkeys(found))


def doubts(root: Any, offline_plan: memoryview | None) -> list[str]:
    """Why TFLite Micro's head may not be the one that we work out."""
    offsets = np.frombuffer(offline_plan or b"", "<i4")[3:].tolist()
    main = root.Subgraphs(0)
    for i, offset in enumerate(offsets):
        if offset == ONLINE:
            continue
        if offset < 0 or i >= main.TensorsLength() or main.Tensors(i).IsVariable():
            return [
                "Its `OfflineMemoryAllocation` metadata places a variable or another subgraph's "
                "tensor in the head, or has a negative offset. We do not plan those."
            ]
    return []


def _in_subgraph(root: Any, subgraph: Any) -> Iterator[str]:
    for i in range(subgraph.TensorsLength()):
        tensor = subgraph.Tensors(i)
        buffer, quantization = root.Buffers(tensor.Buffer()), tensor.Quantization()
        if buffer.Size() and not buffer.DataLength():
            yield (
                "Its constants are stored after the flatbuffer (`Buffer.offset`). TFLite Micro "
                "does not look there: it gives them room in the head, and never fills it. Convert "
                "the model again with its buffers inside the flatbuffer."
            )
        if tensor._tab.GetSlot(EXTERNAL_BUFFER, 0, Uint32Flags):
            yield (
                "Its constants are stored in another file (`Tensor.external_buffer`). TFLite Micro "
                "does not look there: it gives them room in the head, and never fills it."
            )
        if quantization and quantization.DetailsType():
            yield "It has block-wise or custom quantization, which TFLite Micro ignores."
    for i in range(subgraph.OperatorsLength()):
        operator = subgraph.Operators(i)
        if operator.IntermediatesLength() and _any_has_values(subgraph, operator):
            yield "An operator has `intermediates` that are not empty, which TFLite Micro refuses."


def _any_has_values(subgraph: Any, operator: Any) -> bool:
    listed = {*operator.IntermediatesAsNumpy().tolist()}
    tensors = [subgraph.Tensors(i) for i in range(subgraph.TensorsLength()) if i in listed]
    return any(not t.ShapeLength() or t.ShapeAsNumpy().all() for t in tensors)
