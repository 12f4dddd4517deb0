"""Reads a .tflite file, plain or compressed, trusting none of the sizes that it declares."""

import contextlib
import os
import struct
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tflite
from flatbuffers.table import Table

from helpers.arrays import MAX_BYTES
from helpers.decompression.runtime import codec
from helpers.decompression.runtime.kernels import AFTER
from helpers.decompression.runtime.network import Model, values_of
from helpers.decompression.tflite_file import unusual
from helpers.decompression.tflite_file.graph import Graph, LookupTable, Node, Quantization, Tensor

MAX_ITEMS = 4096  # tensors, or operators: the planner's time grows with the square of it
MAX_AXES, MAX_OPERANDS = 8, 256

OPTIONS = {
    "CONV_2D": tflite.Conv2DOptions,
    "DEPTHWISE_CONV_2D": tflite.DepthwiseConv2DOptions,
    "TRANSPOSE_CONV": tflite.TransposeConvOptions,
    "FULLY_CONNECTED": tflite.FullyConnectedOptions,
    "CONCATENATION": tflite.ConcatenationOptions,
    "ADD": tflite.AddOptions,
    "AVERAGE_POOL_2D": tflite.Pool2DOptions,
    "MAX_POOL_2D": tflite.Pool2DOptions,
    "SOFTMAX": tflite.SoftmaxOptions,
}
GETTERS: dict[str, Callable[[Any], Any]] = {
    "padding": lambda o: _name(tflite.Padding, o.Padding()),
    "activation": lambda o: _name(tflite.ActivationFunctionType, o.FusedActivationFunction()),
    "stride": lambda o: (o.StrideH(), o.StrideW()),
    "dilation": lambda o: (o.DilationHFactor(), o.DilationWFactor()),
    "filter": lambda o: (o.FilterHeight(), o.FilterWidth()),
    "axis": lambda o: o.Axis(),
    "beta": lambda o: o.Beta(),
    "weights_format": lambda o: o.WeightsFormat(),
}
REQUIRED = {
    "ADD": [0, 1],
    "CONV_2D": [0, 1],
    "DEPTHWISE_CONV_2D": [0, 1],
    "TRANSPOSE_CONV": [1, 2],
    "FULLY_CONNECTED": [0, 1],
}
# No other metadata changes what TFLite Micro does.
PLANNING_METADATA = (b"COMPRESSION_METADATA", b"OfflineMemoryAllocation")
EMPTY_TABLE = struct.pack("<HHi", 4, 4, 4)  # every field has its default


class Unusable(ValueError):
    """A fault that we can name, as opposed to one that the schema's code stumbles on."""


def load_model(path: str | os.PathLike[str]) -> Model:
    """The model in a .tflite file."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be the path of a .tflite file, not a {type(path).__name__}.")
    file = Path(path).expanduser()
    if not file.is_file():
        found = "is not a file" if file.exists() else "does not exist"
        raise FileNotFoundError(f"path must name a .tflite file, but {file.absolute()} {found}.")
    try:
        if file.stat().st_size > MAX_BYTES:
            raise Unusable(f"it is larger than the limit of {MAX_BYTES:,} bytes")
        raw = file.read_bytes()
        return Model(_graph(raw), len(raw))
    except Unusable as error:
        raise ValueError(f"Cannot load {file.name}: {error}.") from None
    except (struct.error, ValueError, TypeError, IndexError, OverflowError):
        reason = "it is truncated or damaged, for it points at data that is not in it"
        raise ValueError(f"Cannot load {file.name}: {reason}.") from None


def _graph(raw: bytes) -> Graph:
    if not raw:
        raise Unusable("the file is empty")
    if raw[4:8] != b"TFL3":
        raise Unusable(f"it is not a .tflite file: its bytes 4 to 7 are {raw[4:8]!r}, and not TFL3")
    root = tflite.Model.GetRootAs(raw)
    if root.Version() != 3 or not root.SubgraphsLength():
        raise Unusable("it is damaged, for it has no subgraph or a schema version other than 3")
    main, metadata = root.Subgraphs(0), {}
    for entry in _each(root, "Metadata"):
        data, size = _buffer(raw, root, entry.Buffer())
        if entry.Name() in PLANNING_METADATA:
            if entry.Name() in metadata or not root.Buffers(entry.Buffer()).DataLength():
                raise Unusable(
                    f"its {entry.Name().decode('ascii')} is repeated, empty or stored after the "
                    "flatbuffer, so we cannot tell what TFLite Micro would make of it"
                )
            metadata[entry.Name()] = data[:size]
    codes = [_op_name(code) for code in _each(root, "OperatorCodes")]
    tables = _lut_tensors(metadata.get(b"COMPRESSION_METADATA"), main.TensorsLength())
    tensors = [
        _tensor(raw, root, t, i, tables.get(i)) for i, t in enumerate(_each(main, "Tensors"))
    ]
    nodes = [_node(operator, codes, tensors) for operator in _each(main, "Operators")]
    inputs, outputs = (_activations(main, side, tensors) for side in ("Inputs", "Outputs"))
    plan = metadata.get(b"OfflineMemoryAllocation")
    offsets = _offline_plan(plan, tensors)
    if not outputs:
        raise Unusable("it has no output")
    others = _other_subgraphs(raw, root, codes)
    graph = Graph(tuple(tensors), tuple(nodes), inputs, outputs, offsets, *others)
    faults, doubts = unusual.faults(root, plan), unusual.doubts(root, plan)
    if _compresses_other_subgraphs(metadata.get(b"COMPRESSION_METADATA")):
        doubts.append("Another subgraph has compressed tensors, whose scratch we do not plan.")
    return replace(graph, faults=tuple(faults), doubts=tuple(doubts))


def _other_subgraphs(raw: bytes, root: Any, codes: list[str]) -> tuple[int, int, int]:
    """How many there are, how many only set up variables, and their own bytes of constants."""
    main, *others = _each(root, "Subgraphs")
    _limited(
        "the other subgraphs",
        sum(g.TensorsLength() + g.OperatorsLength() for g in others),
        4 * MAX_ITEMS,
    )
    setup, buffers = 0, set()
    for subgraph in others:
        ops = {codes[operator.OpcodeIndex()] for operator in _each(subgraph, "Operators")}
        needs_no_head = all(
            t.Type() == tflite.TensorType.RESOURCE or _buffer(raw, root, t.Buffer())[1]
            for t in _each(subgraph, "Tensors")
        )
        if ops <= {"VAR_HANDLE", "ASSIGN_VARIABLE"} and needs_no_head:
            setup += 1
        buffers |= {tensor.Buffer() for tensor in _each(subgraph, "Tensors")}
    buffers -= {tensor.Buffer() for tensor in _each(main, "Tensors")}
    return len(others), setup, sum(_buffer(raw, root, index)[1] for index in buffers)


def _tensor(raw: bytes, root: Any, entry: Any, index: int, table: tuple[int, int] | None) -> Tensor:
    shape = tuple(_each(entry, "Shape", MAX_AXES))
    tensor = Tensor(shape, _name(tflite.TensorType, entry.Type()).lower())
    if min(shape, default=0) < 0 or max([tensor.nbytes, *shape]) > MAX_BYTES:
        raise Unusable(
            f"tensor {index} declares the absurd shape {shape}; sizes cannot be negative, and the "
            f"limit is {MAX_BYTES:,} bytes"
        )
    if entry.Sparsity():
        raise Unusable(f"tensor {index} is sparse, which TFLite Micro does not support")
    if (q := entry.Quantization()) and q.ScaleLength():
        zero_point = q.ZeroPoint(0) if q.ZeroPointLength() else 0
        found = Quantization(q.ScaleAsNumpy(), zero_point, q.QuantizedDimension())
        # Older converters gave a bias the axis of its filter. The runtime does not look at it.
        tensor = replace(tensor, quantization=found if len(shape) > 1 else found._replace(axis=0))
        # The packed bytes for a DECODE operator keep the scales of the filter that they were.
        axis = None if tensor.type == "uint8" else tensor.channel_axis
        if axis is not None and (axis < 0 or shape[axis : axis + 1] != (len(found.scales),)):
            raise Unusable(f"tensor {index} of shape {shape} has {len(found.scales)} scales")
    data, size = _buffer(raw, root, entry.Buffer())
    if table:
        return _compressed(replace(tensor, data=data), size, _buffer(raw, root, table[0]), table[1])
    if 0 < size < tensor.nbytes:
        raise Unusable(
            f"tensor {index} declares shape {shape}, which takes {tensor.nbytes:,} bytes, but its "
            f"buffer is short, with only {size:,}"
        )
    return replace(tensor, data=data if size else None, is_variable=entry.IsVariable())


def _compressed(tensor: Tensor, size: int, table: tuple[memoryview, int], width: int) -> Tensor:
    """The real runtime checks neither the packed length nor the indices. We decode once, to see."""
    assert tensor.data is not None
    try:
        if tensor.type not in codec.TYPES:
            raise ValueError(f"the format holds only {', '.join(codec.TYPES)}")
        found = LookupTable(np.frombuffer(table[0][: table[1]], tensor.type), width)
        values_of(replace(tensor, data=tensor.data[:size], lut=found))
    except ValueError as error:
        raise Unusable(f"{tensor} cannot be decompressed: {str(error).rstrip('.')}") from None
    return replace(tensor, lut=found)


def _node(operator: Any, codes: list[str], tensors: list[Tensor]) -> Node:
    op, options = codes[operator.OpcodeIndex()], {}
    indices = _each(operator, "Inputs", MAX_OPERANDS)
    inputs = tuple(None if i == -1 else _pick(tensors, i) for i in indices)
    if op in OPTIONS:
        found, table = OPTIONS[op](), operator.BuiltinOptions() or Table(EMPTY_TABLE, 4)
        found.Init(table.Bytes, table.Pos)
        for key, get in GETTERS.items():
            with contextlib.suppress(AttributeError):  # each operator has only some of them
                options[key] = get(found)
    node = Node(op, inputs, _activations(operator, "Outputs", tensors), options)
    if op in AFTER and (len(node.outputs) != 1 or None in map(node.input, REQUIRED.get(op, [0]))):
        raise Unusable(f"it is damaged, for a {op} operator lacks an input or its one output")
    return node


def _lut_tensors(metadata: memoryview | None, count: int) -> dict[int, tuple[int, int]]:
    """{tensor: (value_buffer, index_bitwidth)}. This small schema is in no package."""
    if not metadata:
        return {}
    root = Table(metadata, struct.unpack_from("<I", metadata)[0])
    if (version := _field(root, 0, "<I", default=1)) != 1:
        raise Unusable(f"its compression metadata has version {version}, and only 1 is known")
    subgraphs, found = _tables(root, 1), {}
    if not subgraphs:
        raise Unusable("its compression metadata lists no subgraph")
    for entry in _tables(subgraphs[0], 0):
        index = _field(entry, 0, "<i")
        if index in found or not 0 <= index < count:
            raise Unusable(f"its compression metadata lists tensor {index} twice, or in error")
        found[index] = _field(entry, 1, "<I"), _field(entry, 2, "<B")
    return found


def _compresses_other_subgraphs(metadata: memoryview | None) -> bool:
    if not metadata:
        return False
    root = Table(metadata, struct.unpack_from("<I", metadata)[0])
    return any(_tables(subgraph, 0) for subgraph in _tables(root, 1)[1:])


def _field(table: Table, slot: int, layout: str, default: int = 0) -> int:
    at = table.Offset(4 + 2 * slot)
    return struct.unpack_from(layout, table.Bytes, table.Pos + at)[0] if at else default


def _tables(table: Table, slot: int) -> list[Table]:
    at = table.Offset(4 + 2 * slot)
    count = _limited("compressed tensors", table.VectorLen(at) if at else 0, MAX_ITEMS)
    return [Table(table.Bytes, table.Indirect(table.Vector(at) + 4 * i)) for i in range(count)]


def _offline_plan(metadata: memoryview | None, tensors: list[Tensor]) -> dict[Tensor, int]:
    """A version, a subgraph, a count, and then each tensor's offset or -1."""
    offsets = np.frombuffer(metadata or b"", "<i4")[3:].tolist()
    return {tensor: offset for tensor, offset in zip(tensors, offsets) if offset >= 0}


def _buffer(raw: bytes, root: Any, index: int) -> tuple[memoryview, int]:
    """The file from a buffer's first byte on, and the buffer's own length."""
    if index >= root.BuffersLength():
        raise Unusable(f"it is damaged, for it names buffer {index} of {root.BuffersLength()}")
    entry = root.Buffers(index)
    start, size = entry.Offset(), entry.Size()  # set if the data lies after the flatbuffer
    if entry.DataLength():
        start, size = entry._tab.Vector(entry._tab.Offset(4)), entry.DataLength()
    if start + size > len(raw):
        raise Unusable(
            f"it is truncated, or buffer {index} declares an absurd size ({size:,} bytes)"
        )
    return memoryview(raw)[start:], size


def _activations(owner: Any, side: str, tensors: list[Tensor]) -> tuple[Tensor, ...]:
    found = tuple(_pick(tensors, i) for i in _each(owner, side, MAX_OPERANDS))
    if any(tensor.data is not None for tensor in found):
        raise Unusable(f"it has a constant among its {side.lower()}, which must be writable")
    return found


def _pick(tensors: list[Tensor], index: int) -> Tensor:
    if not 0 <= index < len(tensors):
        raise Unusable(f"it is damaged, for it names tensor {index} of {len(tensors)}")
    return tensors[index]


def _each(owner: Any, vector: str, limit: int = MAX_ITEMS) -> list[Any]:
    count = _limited(vector, getattr(owner, f"{vector}Length")(), limit)
    return [getattr(owner, vector)(i) for i in range(count)]


def _limited(what: str, count: int, limit: int) -> int:
    if count > limit:
        raise Unusable(
            f"it declares an absurd length for {what}: {count:,}, over the limit {limit:,}"
        )
    return count


def _op_name(code: Any) -> str:
    # The package's BuiltinCode() ignores the newer field whenever it is below 127.
    number = max(_field(code._tab, 3, "<i"), code.DeprecatedBuiltinCode())
    custom = (code.CustomCode() or b"")[:60].decode("ascii", "backslashreplace")
    name = tflite.BUILTIN_OPCODE2NAME.get(number, f"operator {number}")
    return f"CUSTOM {custom}" if name == "CUSTOM" else name


def _name(enumeration: type, number: int) -> str:
    for name, value in vars(enumeration).items():
        if value == number and name.isupper():
            return name
    raise Unusable(f"it has the unknown {enumeration.__name__} {number}")
