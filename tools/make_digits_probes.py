"""Ask TFLite Micro which mixes of types it runs, and with what head.

`python -m tools.make_digits_probes` needs what `tools.make_digits_recordings` needs, and `fork`:
some kernels refuse a model by aborting the process. It takes some minutes, so you may name the
operators to record again.
"""

import importlib
import json
import os
import sys
import tempfile
from importlib.metadata import version
from typing import Any

import flatbuffers
import numpy as np
import tflite

from helpers.decompression.tflite_file.graph import Graph, Node, Tensor
from tools.make_digits_recordings import (
    SCHEMA,
    TEST_MODELS,
    allocations,
    micro_interpreter,
    write_json,
)


def file_of(graph: Graph, table: str, options: dict[str, Any]) -> bytes:
    """A .tflite file for a graph of one operator."""
    schema = importlib.import_module(SCHEMA)
    (node,), buffers, tensors = graph.nodes, [schema.BufferT()], []
    for tensor in graph.tensors:
        entry = schema.TensorT()
        entry.shape, entry.type = tensor.shape, getattr(schema.TensorType, tensor.type.upper())
        if q := tensor.quantization:
            entry.quantization = schema.QuantizationParametersT()
            entry.quantization.scale, entry.quantization.zeroPoint = q.scales, [q.zero_point]
        if tensor.data is not None:
            entry.buffer = len(buffers)
            buffers.append(schema.BufferT())
            buffers[-1].data = np.frombuffer(tensor.data, np.uint8)
        tensors.append(entry)

    def numbered(listed: Any) -> list[int]:
        return [graph.tensors.index(tensor) for tensor in listed]

    operator, code = schema.OperatorT(), schema.OperatorCodeT()
    operator.inputs, operator.outputs = numbered(node.inputs), numbered(node.outputs)
    code.builtinCode = getattr(schema.BuiltinOperator, node.op)
    code.deprecatedBuiltinCode = min(code.builtinCode, 127)
    if table:
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{table}Options")
        operator.builtinOptions = getattr(schema, f"{table}OptionsT")()
        vars(operator.builtinOptions).update(options)
    main, model = schema.SubGraphT(), schema.ModelT()
    main.tensors, main.operators = tensors, [operator]
    main.inputs, main.outputs = numbered(graph.inputs), numbered(graph.outputs)
    model.version, model.operatorCodes, model.subgraphs, model.buffers = 3, [code], [main], buffers
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def attempt(file: bytes, inputs: Any = ()) -> tuple[int | None, str]:
    """The head, or None if the model fails to load or to run; and what the runtime said."""
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as result:
        if not (child := os.fork()):
            try:
                os.dup2(log.fileno(), 2)
                interpreter = micro_interpreter(file)
                for i, tensor in enumerate(inputs):
                    if tensor.type != "float16":  # which the Python wrapper cannot set
                        interpreter.set_input(np.ones(tensor.shape, tensor.type), i)
                interpreter.invoke()
                os.write(result.fileno(), str(allocations(file)["head"]).encode())
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        head, said = (os.pread(f.fileno(), 10_000, 0) for f in (result, log))
    return int(head) if head else None, said.decode(errors="replace")


def record(op: str) -> dict[str, Any]:
    probes = importlib.import_module("tests.decompression.probes")

    def head(mix: Any, indices: str = "int32") -> int | None:
        graph, probe = probes.graph_of(op, mix, indices), probes.PROBES[op]
        return attempt(file_of(graph, probe.table, probe.options), graph.inputs)[0]

    heads = {" ".join(mix): found for mix in probes.mixes(op) if (found := head(mix))}
    case = {"op": op, "tried": len(probes.mixes(op)), "heads": heads}
    if any(isinstance(given, list) for given in probes.PROBES[op].inputs):
        case["takes_int64_indices"] = bool(head(next(iter(heads)).split(), "int64"))
    return case


def has_kernel(op: str) -> bool:
    x, y = Tensor((1,), "float32"), Tensor((1,), "float32")
    graph = Graph((x, y), (Node(op, (x,), (y,)),), (x,), (y,))
    return "Failed to get registration" not in attempt(file_of(graph, "", {}))[1]


def main() -> None:
    importlib.import_module("tflite_micro")  # once, and not in each child
    path, every = TEST_MODELS / "probes.json", importlib.import_module("tests.decompression.probes")
    cases = {case["op"]: case for case in json.loads(path.read_bytes())["cases"]}
    for op in tflite.BUILTIN_OPCODE2NAME.values():
        if op not in every.PROBES:
            cases[op] = {"op": op, "has_kernel": has_kernel(op)}
        elif op in (sys.argv[1:] or every.PROBES):
            cases[op] = record(op)
    method = (
        f"tflite-micro {version('tflite-micro')} (x86-64, reference kernels) was given each "
        "one-operator model of probes.py. The heads are of those that loaded and ran. For any "
        "other operator, we asked only whether it has a kernel."
    )
    write_json(path, method, list(cases.values()))


if __name__ == "__main__":
    main()
