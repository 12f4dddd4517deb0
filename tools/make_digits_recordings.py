"""Record TFLite Micro on lesson 4's classifier: `python -m tools.make_digits_recordings`.

Needs `ai-edge-litert`, for its schema, and a `tflite-micro` built with compression (its wheel
also needs `pyyaml` and `bitarray`).
"""

import hashlib
import json
import os
import re
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np

from helpers.decompression import load_model
from helpers.decompression.runtime.network import Model
from helpers.digits import load_digits

ROOT = Path(__file__).parents[1]
PACKAGE, TEST_MODELS = ROOT / "helpers/decompression/data", ROOT / "tests/decompression/models"
SCHEMA = "tflite_micro.tensorflow.lite.micro.python.schema_py_generated"
LAYERS = ("conv1", "depthwise1", "conv2", "dense1", "dense2")
CHOICES: list[dict[str, int]] = [
    {},
    {"dense1": 3},
    {"dense1": 1},
    {"conv2": 4},
    *(dict.fromkeys(LAYERS, width) for width in (2, 3, 7)),
]


def write_compressed(original: bytes, model: Model) -> bytes:
    """The original file, with the model's compressed tensors in the pull request's format."""
    from ai_edge_litert import schema_py_generated as schema

    def append_buffer(data: bytes) -> int:
        file.buffers.append(schema.BufferT(data=np.frombuffer(data, np.uint8)))
        return len(file.buffers) - 1

    file, entries = schema.ModelT.InitFromPackedBuf(original), []
    for index, tensor in enumerate(model.graph.tensors):
        if tensor.lut and tensor.data:
            buffer = file.buffers[file.subgraphs[0].tensors[index].buffer]
            buffer.data = np.frombuffer(tensor.data, np.uint8)
            entries.append(
                (index, append_buffer(tensor.lut.values.tobytes()), tensor.lut.bit_width)
            )
    if not entries:
        return original
    where = append_buffer(compression_metadata(entries))
    file.metadata.append(schema.MetadataT(name="COMPRESSION_METADATA", buffer=where))
    builder = flatbuffers.Builder()
    builder.Finish(file.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def compression_metadata(*subgraphs: list[tuple[int, int, int]]) -> bytes:
    """The flatbuffer that lists (tensor, value_buffer, index_bitwidth) for each subgraph."""
    builder = flatbuffers.Builder()

    def holder(slot: int, tables: list[int]) -> int:
        builder.StartVector(4, len(tables), 4)
        for table in reversed(tables):
            builder.PrependUOffsetTRelative(table)
        vector = builder.EndVector()
        builder.StartObject(slot + 1)
        builder.PrependUOffsetTRelativeSlot(slot, vector, 0)
        return builder.EndObject()

    def entry(tensor: int, buffer: int, width: int) -> int:
        builder.StartObject(3)
        builder.PrependInt32Slot(0, tensor, 0)
        builder.PrependUint32Slot(1, buffer, 0)
        builder.PrependUint8Slot(2, width, 0)
        return builder.EndObject()

    lists = [holder(0, [entry(*each) for each in entries]) for entries in subgraphs]
    builder.Finish(holder(1, lists))
    return bytes(builder.Output())


def allocations(file: bytes, lent: int = 0) -> dict[str, int]:
    """What the recording allocator reports. It writes to the C library's stderr."""
    interpreter = micro_interpreter(file, lent)
    with tempfile.TemporaryFile() as log:
        stderr = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            interpreter.print_allocations()
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        log.seek(0)
        report = log.read().decode("utf-8")
    found = {name: int(size) for name, size in re.findall(r"allocation (head|tail) (\d+)", report)}
    compression = re.search(r"compression data' used (\d+)", report)
    return {**found, "kCompressionData": int(compression[1]) if compression else 0}


def micro_interpreter(file: bytes, lent: int = 0) -> Any:
    from tflite_micro import runtime

    return runtime.Interpreter.from_bytes(
        file, arena_size=2**20, alt_decompression_memory_size=lent
    )


def micro_outputs(file: bytes, inputs: np.ndarray) -> np.ndarray:
    interpreter, outputs = micro_interpreter(file), []
    for x in inputs:
        interpreter.set_input(x[None], 0)
        interpreter.invoke()
        outputs.append(interpreter.get_output(0))
    return np.concatenate(outputs)


def main() -> None:
    original, model = (
        (PACKAGE / "digits.tflite").read_bytes(),
        load_model(PACKAGE / "digits.tflite"),
    )
    images, labels = load_digits("test")
    cases = []
    for widths in CHOICES:
        file = write_compressed(original, model.cluster(widths).compress(widths))
        outputs = micro_outputs(file, images[..., None].astype(np.float32))
        cases.append(
            {
                "widths": widths,
                "file_bytes": len(file),
                **allocations(file),
                "head_with_lent_memory": allocations(file, lent=2**14)["head"],
                "correct": int((outputs.argmax(1) == labels).sum()),
                "first_outputs": outputs[:2].tolist(),
                "outputs_sha256": hashlib.sha256(outputs.tobytes()).hexdigest(),
            }
        )
        if widths == dict.fromkeys(LAYERS, 3):
            (TEST_MODELS / "digits_3_bits.tflite").write_bytes(file)
    method = (
        f"tflite-micro {version('tflite-micro')} (x86-64, reference kernels, compression built in) "
        "ran digits.tflite on the 500 held-out digits, as it is and with the listed filters "
        "clustered and encoded by our code and written out in the pull request's format. The "
        "digest is of all 5,000 int8 outputs. Lent memory is one region of 16,384 bytes."
    )
    write_json(PACKAGE / "recorded.json", method, cases)


def write_json(path: Path, method: str, cases: list[dict[str, Any]]) -> None:
    lines = ",\n".join(json.dumps(case) for case in cases)
    text = f'{{"method": {json.dumps(method)}, "cases": [\n{lines}\n]}}\n'
    path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
