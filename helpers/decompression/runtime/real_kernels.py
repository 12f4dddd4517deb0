"""What TFLite Micro's portable kernels accept, and what scratch they ask for.

A head depends on both, for operators that we cannot run as much as for those that we can.
"""

from collections.abc import Iterable

from helpers.decompression.tflite_file.graph import Graph, Node, Tensor

Mix = tuple[str, ...]  # the types of an operator's inputs, indices aside, and then of its output

F32, I8, I16, I32, I64 = "float32", "int8", "int16", "int32", "int64"
# Operators whose inputs and output all share one type, and the types that it may be.
ONE_TYPE = {
    "CEIL COS EXP FLOOR FLOOR_DIV FLOOR_MOD L2_POOL_2D LOG NEG ROUND SIN SQRT SQUARE": [F32],
    "ADD_N BATCH_TO_SPACE_ND DEPTH_TO_SPACE ELU GATHER HARD_SWISH L2_NORMALIZATION LOG_SOFTMAX "
    "MIRROR_PAD REDUCE_MAX RESIZE_BILINEAR SPACE_TO_BATCH_ND SPACE_TO_DEPTH": [F32, I8],
    "ABS AVERAGE_POOL_2D EXPAND_DIMS LEAKY_RELU LOGISTIC MAX_POOL_2D MEAN RELU RELU6 "
    "RESIZE_NEAREST_NEIGHBOR RSQRT SUM TANH TRANSPOSE": [F32, I8, I16],
    "DIV": [F32, I8, I32],
    "ADD MUL PAD PADV2 SPLIT SPLIT_V SQUARED_DIFFERENCE SUB UNPACK": [F32, I8, I16, I32],
    "MAXIMUM MINIMUM PACK": [F32, I8, I16, I32, I64],
    "SLICE STRIDED_SLICE": [F32, I8, I16, I32, "bool"],
    "CONCATENATION": [F32, I8, I16, I32, I64, "bool"],
    "LOGICAL_AND LOGICAL_NOT LOGICAL_OR": ["bool"],
}
SHARED = {op: types for ops, types in ONE_TYPE.items() for op in ops.split()}


def _names(words: str) -> list[str]:
    return words.split()


def _pairs(inputs: Iterable[str], *outputs: str) -> list[Mix]:
    return [(x, y) for x in inputs for y in outputs]


def _compared(*types: str) -> list[Mix]:
    return [(t, t, "bool") for t in (F32, I8, I32, I64, *types)]


WEIGHTED: list[Mix] = [(F32, F32, F32), (I8, I8, I8), (I16, I8, I16)]  # input, filter, output
BIASES = {F32: [F32], I8: [I32], I16: [I16, I32, I64]}  # by the input's type
MIXES: dict[str, list[Mix]] = {
    **dict.fromkeys(
        ["FULLY_CONNECTED", "CONV_2D", "DEPTHWISE_CONV_2D"], [*WEIGHTED, (I8, "int4", I8)]
    ),
    "TRANSPOSE_CONV": WEIGHTED,
    "QUANTIZE": [*_pairs([F32, I8, I16, I32], I8, I16), *_pairs([I8, I16], I32)]
    + [(I8, "uint8"), ("uint8", I8)],
    "DEQUANTIZE": _pairs([I8, "uint8", I16], F32),
    "CAST": _pairs([F32, I8, I16, I32, "bool"], F32, I8, I16, I32, "bool"),
    "SOFTMAX": [(F32, F32), (I8, I8), (I8, I16), (I16, I16)],
    "PRELU": WEIGHTED,
    **dict.fromkeys(["ARG_MAX", "ARG_MIN"], _pairs([F32, I8], I32)),
    **dict.fromkeys(["EQUAL", "NOT_EQUAL"], _compared("bool")),
    **dict.fromkeys(["LESS", "LESS_EQUAL", "GREATER_EQUAL"], _compared()),
    "GREATER": _compared(I16),
}
FILTERED = ("FULLY_CONNECTED", "CONV_2D", "DEPTHWISE_CONV_2D", "TRANSPOSE_CONV")
# These take indices, such as axes or paddings, after their one input. The first group needs int32.
NARROW_INDICES = _names(
    "ARG_MAX ARG_MIN BATCH_TO_SPACE_ND EXPAND_DIMS GATHER MEAN PAD PADV2 REDUCE_MAX "
    "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR SPACE_TO_BATCH_ND STRIDED_SLICE SUM"
)
INDICES = [*NARROW_INDICES, "MIRROR_PAD", "RESHAPE", "SLICE", "SPLIT_V", "TRANSPOSE"]
COPIES = ("RESHAPE", "SQUEEZE")  # of any type
DECODE = "CUSTOM TFLM_DECODE"  # the later design, whose outputs are ordinary tensors
# These take any type, and ask for no scratch.
PLAIN = ("ASSIGN_VARIABLE", "CALL_ONCE", "READ_VARIABLE", "SHAPE", "VAR_HANDLE", DECODE)
# There is a kernel for each of these, and we have not modelled its types or its scratch.
UNMODELLED = _names(
    "BATCH_MATMUL BROADCAST_ARGS BROADCAST_TO CUMSUM DYNAMIC_UPDATE_SLICE EMBEDDING_LOOKUP FILL "
    "GATHER_ND IF REDUCE_ALL REDUCE_MIN REVERSE_V2 SELECT_V2 SVDF UNIDIRECTIONAL_SEQUENCE_LSTM "
    "WHILE ZEROS_LIKE"
)


def is_modelled(node: Node) -> bool:
    """Whether we know what TFLite Micro does with this operator."""
    untried = node.op == "CAST" and "uint32" in mix_of(node)
    foreign = node.op.startswith(("CUSTOM", "operator")) and node.op != DECODE
    return not (untried or foreign or node.op in UNMODELLED)


def mix_of(node: Node) -> Mix:
    places = {"TRANSPOSE_CONV": [2, 1], "SPLIT": [1]}.get(node.op, range(len(node.inputs)))
    count = 1 if node.op in INDICES else 2 if node.op in FILTERED else None
    tensors = [*map(node.input, places[:count]), *node.outputs[:1]]
    return tuple(tensor.type for tensor in tensors if tensor)


def fault(node: Node) -> str:
    """Why TFLite Micro cannot run an operator, or "" if it can or we do not know."""
    op, mix = node.op, mix_of(node)
    if not is_modelled(node):
        return ""
    if op in PLAIN:
        return "must give int32" if op == "SHAPE" and mix[-1:] != (I32,) else ""
    if op not in (*SHARED, *MIXES, *COPIES):
        return "has no kernel"
    if len(mix) < 2:
        return "lacks an input or an output"
    if op in MIXES and mix not in MIXES[op]:
        return f"is {_written(mix)}, but its kernel is for {'; '.join(map(_written, MIXES[op]))}"
    if op not in MIXES and len(set(mix)) > 1:
        return f"is {_written(mix)}, but its kernel needs one type throughout"
    if op in SHARED and mix[0] not in SHARED[op]:
        return f"is {mix[0]}, but its kernel is for {', '.join(SHARED[op])}"
    if op in NARROW_INDICES and (indices := node.input(1)) and indices.type != I32:
        return f"has {indices.type} indices, but its kernel needs int32"
    if op in FILTERED and (bias := _bias(node)):
        allowed = [t for t in BIASES[mix[0]] if t != I16 or op == "TRANSPOSE_CONV"]
        if bias.type not in allowed:
            return f"has a bias of {bias.type}, but with {mix[0]} it needs {' or '.join(allowed)}"
    return _fault_in_joining(node) if op == "CONCATENATION" else ""


def own_scratch(node: Node) -> list[int]:
    """The sizes that a kernel asks for, besides any that the model's own kernels ask for."""
    x, second = node.input(0), node.input(1)
    if not (x and second and node.outputs) or fault(node):
        return []
    y, bias = node.outputs[0], _bias(node)
    match node.op:
        case "TRANSPOSE_CONV" if y.type == I16:  # int64 sums, and the bias widened to match
            return [8 * y.size, 8 * bias.size] if bias and bias.type == I16 else [8 * y.size]
        case op if op in FILTERED and second.type == "int4":  # unpacked to a byte each
            return [second.size]
        case "MEAN" | "SUM" if x.type != F32:  # int32 sums, and counters for the axes
            return [4 * y.size, 4 * len(x.shape), 4 * second.size]
        case "MEAN" | "SUM" | "REDUCE_MAX":
            return [4 * len(x.shape), 4 * second.size]
        case "MIRROR_PAD":
            return [4 * len(x.shape)] * 2
        case "ADD_N":  # a pointer to each input
            return [8 * len(node.inputs)]
    return []


def refusals(graph: Graph) -> list[str]:
    """One sentence for each distinct reason why TFLite Micro cannot run a model."""
    steps: dict[tuple[str, str], list[int]] = {}
    for step, node in enumerate(graph.nodes, 1):
        if reason := fault(node) or _cannot_decompress(node):
            steps.setdefault((node.op, reason), []).append(step)
    sentences = [*graph.faults]
    if sizeless := sorted({t.type for t in graph.tensors} & {"string", "variant"}):
        sentences.append(f"It has tensors of type {' and '.join(sizeless)}, which have no size.")
    for (op, reason), (first, *others) in steps.items():
        more = f" and {len(others)} more" if others else ""
        sentences.append(f"{op} (step {first}{more}) {reason}.")
    mixes = {mix_of(node) for node in graph.nodes if fault(node)}
    if any("float16" in mix for mix in mixes):
        sentences.append("That comes of float16 quantization: convert with full int8, or none.")
    if (F32, I8, F32) in mixes:
        sentences.append(
            "That comes of dynamic-range quantization: convert with full int8, or none."
        )
    return sentences


def doubts(graph: Graph) -> list[str]:
    """One sentence for each reason why the real head cannot be worked out."""
    found = [*graph.doubts]
    if any(node.op == "ASSIGN_VARIABLE" and _packed_inputs(node) for node in graph.nodes):
        found.append("A variable is set from a compressed tensor, whose scratch we do not plan.")
    if any(t.in_head and t.type == "int4" for t in graph.tensors):
        found.append("An int4 tensor is in the head, where we do not know the room that it gets.")
    if unknown := sorted({node.op for node in graph.nodes if not is_modelled(node)}):
        found.append(
            f"We do not model {', '.join(unknown)}, so we do not know what scratch "
            f"{'they ask' if len(unknown) > 1 else 'it asks'} for."
        )
    if busy := graph.other_subgraphs - graph.setup_subgraphs:
        found.append(f"We plan only the main subgraph, and {busy} more may need room in the head.")
    return found


def _packed_inputs(node: Node) -> set[int]:
    return {i for i, tensor in enumerate(node.inputs) if tensor and tensor.lut}


def _cannot_decompress(node: Node) -> str:
    if node.op in ("CONCATENATION", "ASSIGN_VARIABLE") or not is_modelled(node):
        return ""
    decoded = {1, 3} if node.op == "TRANSPOSE_CONV" else {1, 2} if node.op in FILTERED else set()
    if _packed_inputs(node) - decoded:
        return "has a compressed input that its kernel does not decode"
    return ""


def _fault_in_joining(node: Node) -> str:
    if len(node.inputs) > 10:
        return f"joins {len(node.inputs)} inputs, but its kernel takes at most 10"
    tensors = [t for t in (*node.inputs, *node.outputs) if t and t.type in (I8, I16)]
    scales = {(q.scales.tobytes(), q.zero_point) for t in tensors if (q := t.quantization)}
    return "needs one scale and zero point throughout" if len(scales) > 1 else ""


def _bias(node: Node) -> Tensor | None:
    return node.input(3 if node.op == "TRANSPOSE_CONV" else 2)


def _written(mix: Mix) -> str:
    return f"{' with '.join(mix[:-1])} to {mix[-1]}"
