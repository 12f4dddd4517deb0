"""Files that use the rarer parts of the schema: `python -m tools.make_digits_unusual`.

Each is one small test model with one edit, and TFLite Micro is recorded on each. Needs
`tflite-micro`, and `fork`.
"""

import importlib
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import flatbuffers
import numpy as np

from helpers.decompression import load_model
from tools.make_digits_probes import attempt
from tools.make_digits_recordings import (
    SCHEMA,
    TEST_MODELS,
    compression_metadata,
    micro_outputs,
    write_json,
)

ORIGINAL, FOLDER = TEST_MODELS / "dilated_int8.tflite", TEST_MODELS / "unusual"
AFTER_THE_FLATBUFFER = 8192
Edit = Callable[[Any], bytes | None]  # it may return bytes to store after the flatbuffer


def new(table: str, **fields: Any) -> Any:
    found = getattr(importlib.import_module(SCHEMA), f"{table}T")()
    vars(found).update(fields)
    return found


def first_filter(file: Any) -> Any:
    main = file.subgraphs[0]
    return main.tensors[main.operators[0].inputs[1]]


def add_buffer(file: Any, data: bytes) -> int:
    file.buffers.append(new("Buffer", data=np.frombuffer(data, np.uint8)))
    return len(file.buffers) - 1


def add_tensor(file: Any, **fields: Any) -> int:
    file.subgraphs[0].tensors.append(new("Tensor", **{"type": 9, "shape": [4000], **fields}))
    return len(file.subgraphs[0].tensors) - 1


def add_plan(file: Any, offsets: dict[int, int], missing: int = 0) -> None:
    count = len(file.subgraphs[0].tensors) - missing
    words = np.array([1, 0, count, *(offsets.get(i, -1) for i in range(count))], "<i4")
    buffer = add_buffer(file, words.tobytes())
    file.metadata.append(new("Metadata", name="OfflineMemoryAllocation", buffer=buffer))


def buffer_offset(file: Any) -> bytes:
    buffer = file.buffers[first_filter(file).buffer]
    data = buffer.data.tobytes()
    buffer.data, buffer.offset, buffer.size = None, AFTER_THE_FLATBUFFER, len(data)
    return data


def external_buffer(file: Any) -> None:
    first_filter(file).buffer, first_filter(file).externalBuffer = 0, 1


def intermediates(file: Any) -> None:
    file.subgraphs[0].operators[0].intermediates = [add_tensor(file)]


def empty_intermediates(file: Any) -> None:
    file.subgraphs[0].operators[0].intermediates = [add_tensor(file, shape=[0])]


def string_tensor(file: Any) -> None:
    add_tensor(file, type=5)


def unused_tensor(file: Any) -> None:
    add_tensor(file)


def int4_in_head(file: Any) -> None:
    add_tensor(file, type=17)


def variable(file: Any) -> None:
    add_tensor(file, isVariable=True)


def dynamic_batch(file: Any) -> None:
    x = file.subgraphs[0].tensors[file.subgraphs[0].inputs[0]]
    x.shapeSignature = [-1, *x.shape[1:]]


def offline_plan(file: Any) -> None:
    add_plan(file, {file.subgraphs[0].inputs[0]: 1024})


def short_offline_plan(file: Any) -> None:
    add_plan(file, {}, missing=1)


def offline_variable(file: Any) -> None:
    add_plan(file, {add_tensor(file, isVariable=True): 1024})


def uncalled_subgraph(file: Any) -> None:
    tensors = [new("Tensor", type=9, shape=[4000])]
    file.subgraphs.append(new("SubGraph", tensors=tensors, inputs=[], outputs=[], operators=[]))


def compressed_input(file: Any) -> None:
    """The first operator's x, which no kernel decodes, becomes a compressed constant."""
    main = file.subgraphs[0]
    x = main.tensors[main.inputs[0]]
    packed = add_buffer(file, b"\x55" * int(np.prod(x.shape)))
    index = add_tensor(file, shape=x.shape, quantization=x.quantization, buffer=packed)
    main.operators[0].inputs = [index, *main.operators[0].inputs[1:]]
    listed = compression_metadata([(index, add_buffer(file, bytes([3, 100])), 1)])
    file.metadata.append(
        new("Metadata", name="COMPRESSION_METADATA", buffer=add_buffer(file, listed))
    )


EDITS: list[Edit] = [
    buffer_offset,
    external_buffer,
    intermediates,
    empty_intermediates,
    string_tensor,
    unused_tensor,
    int4_in_head,
    variable,
    dynamic_batch,
    offline_plan,
    short_offline_plan,
    offline_variable,
    uncalled_subgraph,
    compressed_input,
]


def edited(edit: Edit) -> bytes:
    file = importlib.import_module(SCHEMA).ModelT.InitFromPackedBuf(ORIGINAL.read_bytes())
    appended = edit(file)
    builder = flatbuffers.Builder()
    builder.Finish(file.Pack(builder), b"TFL3")
    raw = bytes(builder.Output())
    return raw.ljust(AFTER_THE_FLATBUFFER, b"\0") + appended if appended else raw


def main() -> None:
    model = load_model(ORIGINAL)
    inputs = importlib.import_module("tests.decompression.cases").inputs_for(model)
    expected = micro_outputs(ORIGINAL.read_bytes(), inputs)
    FOLDER.mkdir(exist_ok=True)
    cases = []
    for edit in EDITS:
        file = edited(edit)
        (FOLDER / f"{edit.__name__}.tflite").write_bytes(file)
        head, _ = attempt(file, model.graph.inputs)
        same = head is not None and np.array_equal(micro_outputs(file, inputs), expected)
        cases.append({"name": edit.__name__, "head": head, "same_outputs": same})
    method = (
        f"tflite-micro {version('tflite-micro')} (x86-64, reference kernels) on {ORIGINAL.name} "
        "with one edit each. A head of null means that it refused the file. same_outputs compares "
        "with the file before the edit, on the inputs of cases.inputs_for."
    )
    write_json(FOLDER / "recorded.json", method, cases)


if __name__ == "__main__":
    main()
