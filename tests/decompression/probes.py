"""One-operator models in every mix of types. tools/make_digits_probes.py records them."""

import itertools
from typing import NamedTuple

import numpy as np

from helpers.decompression.tflite_file.graph import Graph, Node, Quantization, Tensor

TYPES = ["float32", "float16", "int8", "uint8", "int16", "int32", "int64", "bool"]
X, HALF = (1, 6, 4, 8), (1, 3, 2, 8)
# These kernels insist on an output scale and zero point of their own.
FIXED = {
    ("SOFTMAX", "int8"): (1 / 256, -128),
    ("SOFTMAX", "int16"): (1 / 32768, 0),
    ("LOG_SOFTMAX", "int8"): (1 / 16, 127),
    ("LOGISTIC", "int8"): (1 / 256, -128),
    ("LOGISTIC", "int16"): (1 / 32768, 0),
    ("TANH", "int16"): (1 / 32768, 0),
}


class Probe(NamedTuple):
    """Each input is a shape (a tuple), whose type varies, or a list of constant indices."""

    inputs: list
    output: tuple
    table: str = ""  # the name of its options in the schema
    options: dict = {}
    outputs: int = 1


def each(names, probe):
    return dict.fromkeys(names.split(), probe)


STEP = {"strideW": 1, "strideH": 1}
POOL = {"strideW": 2, "strideH": 2, "filterWidth": 2, "filterHeight": 2}
SLICE = [[0, 0, 0, 0], list(HALF)]
WEIGHTED = {
    "FULLY_CONNECTED": Probe([(1, 40), (9, 40), (9,)], (1, 9), "FullyConnected"),
    "CONV_2D": Probe([X, (5, 3, 3, 8), (5,)], (1, 6, 4, 5), "Conv2D", STEP),
    "DEPTHWISE_CONV_2D": Probe(
        [X, (1, 3, 3, 8), (8,)], X, "DepthwiseConv2D", {**STEP, "depthMultiplier": 1}
    ),
    "TRANSPOSE_CONV": Probe(
        [[1, 6, 4, 5], (5, 3, 3, 8), X, (5,)], (1, 6, 4, 5), "TransposeConv", STEP
    ),
}
PROBES = {
    **WEIGHTED,
    **each("ABS CAST CEIL COS DEQUANTIZE ELU EXP FLOOR HARD_SWISH LOG LOGISTIC", Probe([X], X)),
    **each("LOGICAL_NOT NEG QUANTIZE RELU RELU6 ROUND RSQRT SIN SQRT SQUARE TANH", Probe([X], X)),
    **each("FLOOR_DIV FLOOR_MOD MAXIMUM MINIMUM PRELU SQUARED_DIFFERENCE", Probe([X, X], X)),
    **each("EQUAL NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL", Probe([X, X], X)),
    **each("LOGICAL_AND LOGICAL_OR ADD_N", Probe([X, X], X)),
    **{op.upper(): Probe([X, X], X, op) for op in ("Add", "Sub", "Mul", "Div")},
    **each("AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D", Probe([X], HALF, "Pool2D", POOL)),
    **each("MEAN SUM REDUCE_MAX", Probe([X, [1, 2]], (1, 8), "Reducer")),
    **each("ARG_MAX ARG_MIN", Probe([X, [3]], X[:3])),
    **each("PAD PADV2", Probe([HALF, [[0, 0], [1, 2], [1, 1], [0, 0]]], X)),
    "MIRROR_PAD": Probe([HALF, [[0, 0], [1, 2], [1, 1], [0, 0]]], X, "MirrorPad"),
    "SOFTMAX": Probe([X], X, "Softmax", {"beta": 1.0}),
    "LOG_SOFTMAX": Probe([X], X),
    "LEAKY_RELU": Probe([X], X, "LeakyRelu", {"alpha": 0.25}),
    "L2_NORMALIZATION": Probe([X], X, "L2Norm"),
    "CONCATENATION": Probe([X, X], (2, *X[1:]), "Concatenation"),
    "PACK": Probe([X[1:], X[1:]], (2, *X[1:]), "Pack", {"valuesCount": 2}),
    "UNPACK": Probe([(2, 40)], (40,), "Unpack", {"num": 2}, outputs=2),
    "SPLIT": Probe([[0], (2, 40)], (1, 40), "Split", {"numSplits": 2}, outputs=2),
    "SPLIT_V": Probe([(2, 40), [1, 1], [0]], (1, 40), "SplitV", {"numSplits": 2}, outputs=2),
    "RESHAPE": Probe([X, [1, 192]], (1, 192)),
    "SQUEEZE": Probe([X], X[1:], "Squeeze"),
    "EXPAND_DIMS": Probe([X[1:], [0]], X),
    "SHAPE": Probe([X], (4,), "Shape"),
    "TRANSPOSE": Probe([X, [0, 2, 1, 3]], (1, 4, 6, 8)),
    "SLICE": Probe([X, *SLICE], HALF),
    "STRIDED_SLICE": Probe([X, *SLICE, [1, 1, 1, 1]], HALF, "StridedSlice"),
    "GATHER": Probe([(3, 40), [0, 2]], (2, 40), "Gather"),
    "RESIZE_BILINEAR": Probe([HALF, [6, 4]], X, "ResizeBilinear"),
    "RESIZE_NEAREST_NEIGHBOR": Probe([HALF, [6, 4]], X, "ResizeNearestNeighbor"),
    "SPACE_TO_DEPTH": Probe([X], (1, 3, 2, 32), "SpaceToDepth", {"blockSize": 2}),
    "DEPTH_TO_SPACE": Probe([(1, 3, 2, 32)], X, "DepthToSpace", {"blockSize": 2}),
    "SPACE_TO_BATCH_ND": Probe([X, [2, 2], [[0, 0], [0, 0]]], (4, 3, 2, 8)),
    "BATCH_TO_SPACE_ND": Probe([(4, 3, 2, 8), [2, 2], [[0, 0], [0, 0]]], X),
}


def mixes(op):
    """The types of each input that varies, and then of the output. "none" is an absent bias."""
    if op not in WEIGHTED:
        count = sum(isinstance(shape, tuple) for shape in PROBES[op].inputs)
        return list(itertools.product(TYPES, repeat=count + 1))
    main, biases = TYPES[:5], ["float32", "float16", "int16", "int32", "int64", "none"]
    sides = [[*main, "int4"], main] if op == "TRANSPOSE_CONV" else [main, [*main, "int4"]]
    return list(itertools.product(*sides, biases, main))


def tensor(op, shape, dtype, constant=False, scale=2**-12, zero_point=0):
    wide_too = constant or op.endswith("QUANTIZE")
    quantized = dtype in ("int4", "int8", "uint8", "int16") or (wide_too and "int" in dtype)
    q = Quantization(np.float32([scale]), zero_point) if quantized else None
    blank = Tensor(shape, dtype, q)
    return Tensor(shape, dtype, q, bytes(blank.nbytes)) if constant else blank


def graph_of(op, mix, indices="int32"):
    probe, types, inputs = PROBES[op], iter(mix), []
    for i, given in enumerate(probe.inputs):
        if isinstance(given, list):
            inputs.append(
                Tensor(np.shape(given), indices, None, np.array(given, indices).tobytes())
            )
        elif (dtype := next(types)) != "none":
            is_bias = op in WEIGHTED and i == len(probe.inputs) - 1
            constant = is_bias or (op in WEIGHTED and i == 1)
            inputs.append(tensor(op, given, dtype, constant, 2**-24 if is_bias else 2**-12))
    fixed = FIXED.get((op, mix[-1]), ())
    if (op, mix[0], mix[-1]) == ("SOFTMAX", "int8", "int16"):
        fixed = (1 / 65536, -32768)
    outputs = tuple(tensor(op, probe.output, mix[-1], False, *fixed) for _ in range(probe.outputs))
    fed = tuple(t for t in inputs if t.data is None)
    return Graph((*inputs, *outputs), (Node(op, tuple(inputs), outputs),), fed, outputs)
